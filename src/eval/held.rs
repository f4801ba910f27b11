//! What the character has taken: chosen, granted, or had as a `rule`.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{
    Chosen, Evaluator, Outcome, WorldId,
    graph::{Answer, Key, Question},
    world::mark,
};
use crate::{
    program::{DefinitionId, EntryId, KindId, Owner, PickId},
    source::Span,
};

/// A pick that is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Holding {
    pub pick: PickId,
    pub canonical: PickId,
    pub copies: i64,
}

/// Taken picks, in declared order.
pub(crate) struct Held(Option<Arc<Vec<Holding>>>);

impl std::ops::Deref for Held {
    type Target = [Holding];

    fn deref(&self) -> &[Holding] {
        self.0.as_ref().map_or(&[], |holdings| holdings)
    }
}

impl Evaluator<'_> {
    /// The taken picks of an entry, or of a kind.
    pub fn held(&mut self, world: WorldId, owner: Owner, span: Span) -> Outcome<Held> {
        self.demand_character(world, span)?;
        let question = match owner {
            Owner::Entry(entry) => Question::Held(entry),
            Owner::Kind(kind) => Question::HeldOfKind(kind),
            Owner::Sheet | Owner::EveryKind => return Ok(Held(None)),
        };
        let held =
            Held(if let Answer::Held(holdings) = self.read(Key(world, question), span)? { holdings } else { None });
        self.spend(held.len() / 8, span)?;
        Ok(held)
    }

    /// How many times a pick is taken; for a bare entry, all of its picks together.
    pub fn copies(&mut self, world: WorldId, pick: PickId, span: Span) -> Outcome<i64> {
        if self.is_printed(world)
            && let Some((_, copies)) =
                self.world(world).printed_copies.filter(|(entry, _)| *entry == self.entry_of(pick))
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

    pub(super) fn compute_held(&mut self, world: WorldId, entry: EntryId, span: Span) -> Outcome<Vec<Holding>> {
        let mut holdings = self.ungranted(world, entry, span)?;
        if self.program[entry].grantable {
            for granted in self.granted(world, span)?.iter().flat_map(|grants| grants.of_entry(entry)) {
                self.spend(1, span)?;
                holdings.entry(granted.canonical).or_insert(Holding { copies: 0, ..granted }).copies += granted.copies;
            }
        }
        Ok(holdings.into_values().collect())
    }

    /// The picks of an entry that are taken without a grant, by their canonical forms.
    pub(super) fn ungranted(
        &mut self,
        world: WorldId,
        entry: EntryId,
        span: Span,
    ) -> Outcome<IndexMap<PickId, Holding, FxBuildHasher>> {
        let mut holdings = IndexMap::default();
        if self.program[entry].removed.is_some() {
            return Ok(holdings);
        }
        if self.program.descends(self.program[entry].kind, self.program.built_in.rule) {
            let (pick, canonical) = (self.concrete(entry.into())?, self.canonical(entry.into())?);
            holdings.insert(canonical, Holding { pick, canonical, copies: 1 });
        }
        let positions = self.history.by_entry.get(&entry).map_or(&[][..], Vec::as_slice);
        for Chosen { pick, canonical, .. } in self.chosen_among(world, positions, |_, added| added == entry, span)? {
            holdings.entry(canonical).or_insert(Holding { pick, canonical, copies: 0 }).copies += 1;
        }
        Ok(holdings)
    }

    pub(super) fn compute_held_of_kind(&mut self, world: WorldId, kind: KindId, span: Span) -> Outcome<Vec<Holding>> {
        let program = self.program;
        let mut entries = self.maybe_held(world, program[kind].grantable, span)?;
        entries.retain(|entry| program.descends(program[*entry].kind, kind));
        let mut holdings = Vec::new();
        for entry in entries {
            holdings.extend(self.held(world, Owner::Entry(entry), span)?.iter());
        }
        Ok(holdings)
    }

    /// Every entry that may be taken in this world, in declared order.
    pub(super) fn maybe_held(&mut self, world: WorldId, with_grants: bool, span: Span) -> Outcome<Vec<EntryId>> {
        self.consult_character();
        let granted = if with_grants { self.granted(world, span)? } else { None };
        let added = self.world(world).trial.added.map(|(_, pick)| self.entry_of(pick));
        let rules = &self.program[self.program.built_in.rule].entries;
        let entries = self.history.by_entry.keys().chain(rules).copied().chain(added);
        let entries =
            entries.chain(granted.iter().flat_map(|grants| grants.entries())).sorted_unstable().dedup().collect_vec();
        self.spend(entries.len() / 4, span)?;
        Ok(entries)
    }

    /// The copies at these positions of the history that a world has, and its added one if `wants` that.
    pub(super) fn chosen_among(
        &mut self,
        world: WorldId,
        positions: &[usize],
        wants: impl Fn(DefinitionId, EntryId) -> bool,
        span: Span,
    ) -> Outcome<Vec<Chosen>> {
        self.consult_character();
        self.spend(positions.len() / 4, span)?;
        let (history, program, world_id, world) = (self.history, self.program, world, self.world(world));
        let (step, trial) = (world.step, &world.trial);
        let gives_way = |copy: &Chosen| {
            let choice = &program[copy.choice];
            let shares_its_place =
                choice.ty().item().is_none() && (!choice.each_level || copy.from == history.level_at(step));
            shares_its_place && trial.added.is_some_and(|(added_to, _)| added_to == copy.choice)
        };
        let is_there = |copy: &&Chosen| {
            let is_given_up_at = |step| matches!(copy.until, Some((until, Some(_))) if until == step);
            let is_kept = trial.keeps_given_up && is_given_up_at(step);
            (copy.is_held_at(step) || is_kept)
                && !(copy.step() == step && trial.absent.contains(&copy.canonical))
                && !trial.forgets_given_up.is_some_and(is_given_up_at)
                && !gives_way(copy)
        };
        let mut chosen =
            positions.iter().map(|position| &history.chosen[*position]).filter(is_there).copied().collect_vec();
        let added = trial.added.filter(|(choice, pick)| wants(*choice, self.entry_of(*pick)));
        self.depend_on_marks(
            chosen.iter().filter(|copy| copy.step() == step).fold(0, |marks, copy| marks | mark(copy.entry)),
        );
        if let Some((choice, pick)) = added {
            chosen.push(self.added_copy(self.step_of(world_id), choice, pick)?);
        }
        Ok(chosen)
    }

    /// The copy that a choice would take if it took this pick at this step.
    pub fn added_copy(&mut self, step: super::Step, choice: DefinitionId, pick: PickId) -> Outcome<Chosen> {
        let (entry, pick, canonical) = (self.entry_of(pick), self.concrete(pick)?, self.canonical(pick)?);
        let history = self.history;
        let earlier = history.by_entry.get(&entry).into_iter().flatten().map(|position| &history.chosen[*position]);
        let definition = &self.program[choice];
        let from = if definition.each_level { history.level_at(step) } else { step };
        let gives_way = |copy: &Chosen| {
            copy.choice == choice && definition.ty().item().is_none() && (!definition.each_level || copy.from == from)
        };
        let stays = |copy: &&Chosen| copy.canonical == canonical && copy.is_held_at(step) && !gives_way(copy);
        let nth = 1 + earlier.filter(stays).count() as i64;
        Ok(Chosen { choice, entry, pick, canonical, nth, from, until: None, span: self.program[entry].about.span })
    }
}
