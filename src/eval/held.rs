//! What the character has taken: chosen, granted, or had as a `rule`.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    ChoiceSlot, Chosen, ChosenCopies, Evaluator, Outcome, Step, WorldId,
    changes::HistoryPart,
    graph::{Answer, Key, Question},
    world::mark,
};
use crate::{
    program::{EntryId, Group, Owner, PickId},
    source::Span,
};

/// A pick that is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Holding {
    pub entry: EntryId,
    pub pick: PickId,
    pub canonical: PickId,
    pub copies: i64,
}

/// Taken picks, in declared order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Held(Option<Arc<[Holding]>>);

impl std::ops::Deref for Held {
    type Target = [Holding];

    fn deref(&self) -> &[Holding] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl From<Vec<Holding>> for Held {
    fn from(holdings: Vec<Holding>) -> Self {
        Self((!holdings.is_empty()).then(|| holdings.into()))
    }
}

impl Evaluator<'_> {
    /// The taken picks of an entry, or of a kind.
    pub fn held(&mut self, world: WorldId, owner: Owner, span: Span) -> Outcome<Held> {
        if let Some(held) = self.supposed_held(world, owner) {
            return Ok(held);
        }
        self.demand_character(world, span)?;
        match owner {
            Owner::Entry(entry) => self.held_in(world, Group::Entry(entry), span),
            Owner::Kind(kind) => self.held_in(world, Group::Kind(kind), span),
            Owner::Sheet | Owner::EveryKind => Ok(Held::default()),
        }
    }

    /// The taken picks of a group of entries.
    pub(super) fn held_in(&mut self, world: WorldId, group: Group, span: Span) -> Outcome<Held> {
        if self.program.is_grantable(group) && self.situation(world).round != Some(0) {
            self.read_held(Key(world, Question::Held(group)), span)
        } else {
            self.ungranted(world, group, span)
        }
    }

    /// The picks of a group of entries that are taken without a grant or an owner.
    pub(super) fn ungranted(&mut self, world: WorldId, group: Group, span: Span) -> Outcome<Held> {
        self.read_held(Key(self.graph.worlds.summary(world).same_chosen, Question::Ungranted(group)), span)
    }

    pub(super) fn read_held(&mut self, key: Key, span: Span) -> Outcome<Held> {
        let held = if let Answer::Held(held) = self.read(key, span)? { held } else { Held::default() };
        self.spend(held.len() / 8, span)?;
        Ok(held)
    }

    /// How many times a pick is taken; for a bare entry, all of its picks together.
    pub fn copies(&mut self, world: WorldId, pick: PickId, span: Span) -> Outcome<i64> {
        if let Some((entry, copies)) = self.supposition(world).and_then(|supposition| supposition.copies)
            && entry == self.entry_of(pick)
        {
            return Ok(copies);
        }
        let canonical = (!self.is_bare(pick)).then(|| self.canonical(pick)).transpose()?;
        let held = self.held(world, Owner::Entry(self.entry_of(pick)), span)?;
        Ok(held
            .iter()
            .filter(|holding| canonical.is_none_or(|pick| holding.canonical == pick))
            .map(|holding| holding.copies)
            .sum())
    }

    pub(super) fn compute_held(&mut self, world: WorldId, group: Group, span: Span) -> Outcome<Held> {
        let (program, ungranted) = (self.program, self.ungranted(world, group, span)?);
        let Some(grants) = self.granted(world, span)? else { return Ok(ungranted) };
        if let Some(limit) = grants.limit().filter(|_| self.situation(world).round.is_none()) {
            return Err(limit.clone().settled());
        }
        let granted = if let Group::Entry(entry) = group { grants.of_entry(entry) } else { grants.all() };
        self.spend(granted.len() / 2, span)?;
        let mut granted = granted.iter().filter(|holding| program.is_in_group(holding.entry, group)).peekable();
        if granted.peek().is_none() {
            return Ok(ungranted);
        }
        let positions: FxHashMap<_, _> = ungranted.iter().map(|holding| holding.canonical).zip(0..).collect();
        let mut holdings = ungranted.to_vec();
        for holding in granted {
            match positions.get(&holding.canonical) {
                Some::<&usize>(position) => holdings[*position].copies += holding.copies,
                None => holdings.push(*holding),
            }
        }
        holdings.sort_by_key(|holding| holding.entry);
        Ok(holdings.into())
    }

    pub(super) fn compute_ungranted(&mut self, world: WorldId, group: Group, span: Span) -> Outcome<Held> {
        self.consult(HistoryPart::Copies(group));
        let (program, history) = (self.program, self.history);
        let mut entries = match group {
            Group::Entry(entry) => vec![entry],
            _ => history.by_group.get(&group).cloned().unwrap_or_default(),
        };
        if let ChosenCopies::With(ChoiceSlot { owner: None, .. }, pick) = self.situation(world).trial.chosen
            && program.is_in_group(self.entry_of(pick), group)
            && let Err(position) = entries.binary_search(&self.entry_of(pick))
        {
            entries.insert(position, self.entry_of(pick));
        }
        self.spend(entries.len() / 4, span)?;
        let mut holdings = IndexMap::<_, _, FxBuildHasher>::default();
        for entry in entries.into_iter().filter(|entry| program[*entry].removed.is_none()) {
            if program.descends(program[entry].kind, program.built_in.rule) {
                let (pick, canonical) = (self.concrete(entry.into())?, self.canonical(entry.into())?);
                holdings.insert(canonical, Holding { entry, pick, canonical, copies: 1 });
            }
            let positions = history.by_entry.get(&entry).map_or(&[][..], Vec::as_slice);
            let mut count = |&Chosen { pick, canonical, owner, .. }: &Chosen| match holdings.last_mut() {
                _ if owner.is_some() => {}
                Some((last, holding)) if *last == canonical => holding.copies += 1,
                _ => holdings.entry(canonical).or_insert(Holding { entry, pick, canonical, copies: 0 }).copies += 1,
            };
            self.for_each_chosen(world, positions, |_, added| added == entry, span, &mut count)?;
        }
        Ok(holdings.into_values().collect::<Vec<_>>().into())
    }

    /// Calls `each` with the copies at these positions of the history that a world has, and with its added one if
    /// `wants` that.
    pub(super) fn for_each_chosen(
        &mut self,
        world: WorldId,
        positions: &[usize],
        wants: impl Fn(ChoiceSlot, EntryId) -> bool,
        span: Span,
        mut each: impl FnMut(&Chosen),
    ) -> Outcome<()> {
        let (history, step) = (self.history, self.step_of(world));
        let positions = &positions[..positions.partition_point(|position| history.chosen[*position].from <= step)];
        self.spend(positions.len() / 8, span)?;
        let (supposed, mut marks) = (&self.situation(world).trial.chosen, 0);
        let is_given_up_at = |copy: &Chosen, step| matches!(copy.until, Some((until, Some(_))) if until == step);
        for copy in positions.iter().map(|position| &history.chosen[*position]) {
            let is_held = copy.is_held_at(step);
            let is_there = match supposed {
                ChosenCopies::AsWritten => is_held,
                ChosenCopies::With(choice, _) => is_held && !self.gives_way(copy, *choice, step),
                ChosenCopies::Without { absent, kept } => {
                    is_held
                        && !(copy.may_be_new_at(step)
                            && absent.contains(copy.canonical)
                            && Some(copy.canonical) != *kept)
                }
                ChosenCopies::KeepingGivenUp => is_held || is_given_up_at(copy, step),
                ChosenCopies::ForgettingGivenUp { at, absent } => {
                    is_held && !is_given_up_at(copy, *at) && !absent.contains(copy.canonical)
                }
            };
            if is_there {
                marks |= if copy.may_be_new_at(step) { mark(copy.entry) } else { 0 };
                each(copy);
            }
        }
        if let ChosenCopies::With(choice, pick) = *supposed
            && wants(choice, self.entry_of(pick))
        {
            each(&self.added_copy(step, choice, pick)?);
        }
        self.depend_on_marks(marks);
        Ok(())
    }

    /// Whether a copy loses its place if a choice takes another pick at a step, as it does in a choice of one pick.
    pub fn gives_way(&self, copy: &Chosen, slot: ChoiceSlot, step: Step) -> bool {
        let definition = &self.program[slot.choice];
        copy.slot() == slot
            && definition.ty().item().is_none()
            && (!definition.each_level || copy.from == self.history.level_at(step))
    }

    /// The copy that a choice would take if it took this pick at this step.
    pub fn added_copy(&mut self, step: Step, slot: ChoiceSlot, pick: PickId) -> Outcome<Chosen> {
        let ChoiceSlot { choice, owner } = slot;
        let (entry, pick, canonical) = (self.entry_of(pick), self.concrete(pick)?, self.canonical(pick)?);
        let history = self.history;
        let earlier = history.by_entry.get(&entry).into_iter().flatten().map(|position| &history.chosen[*position]);
        let from = if self.program[choice].each_level { history.level_at(step) } else { step };
        let stays = |copy: &&Chosen| {
            (copy.canonical, copy.counted_in()) == (canonical, owner.map(|_| slot))
                && copy.is_held_at(step)
                && !self.gives_way(copy, slot, step)
        };
        let nth = 1 + earlier.filter(stays).count() as i64;
        let (surely_taken, span) = (from.max(1), self.program[entry].about.span);
        Ok(Chosen { choice, owner, entry, pick, canonical, nth, from, surely_taken, until: None, span })
    }
}
