//! A value is computed from a ledger: where it starts, and each effect on it, applied or not. An explanation shows
//! that same ledger.

use std::ops::Range;

use smallvec::SmallVec;

use super::{
    Evaluator, Fault, Frame, Holding, Outcome, Provenance, WorldId,
    changes::HistoryPart,
    fault::Waiting,
    graph::{Key, Question},
    held::Held,
};
use crate::{
    program::{Datum, DefinitionId, Effect, EffectId, Generator, Group, Operation, Owner, PickId, Role, TermKind},
    source::Span,
};

/// How a value came about.
#[derive(Default)]
pub(crate) struct Ledger {
    /// Whether to list what a value does not need to know: each pick's own line, and the effects that a house rule
    /// removed.
    complete: bool,
    /// Where it starts, and with what; nothing if an effect replaces that.
    pub start: Option<(Start, Outcome)>,
    /// The effects on it, stage by stage.
    pub lines: Vec<LedgerLine>,
}

/// The effects that taken picks may have on one value.
#[derive(Default)]
struct TakenEffects {
    groups: SmallVec<[Held; 2]>,
    /// Each effect with the picks that have it, as a part of one of those groups. They are in declared order.
    effects: SmallVec<[(EffectId, usize, Range<usize>); 4]>,
}

/// Where a value starts.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    /// Its formula, or for an input its default.
    Formula,
    /// The character's line.
    Set(Span),
    Given,
    /// What is chosen, or the level.
    History,
}

/// One effect of one taken pick.
pub(crate) struct LedgerLine {
    pub effect: EffectId,
    /// The frame of the effect's formulas, whose `this` is that pick, and the locals of its `for` blocks.
    pub frame: Frame,
    pub locals: Vec<Datum>,
    /// Nothing unless its condition holds.
    pub amount: Option<Datum>,
    pub status: Status,
}

/// What became of an effect.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Status {
    Applied,
    /// Its `when` does not hold.
    Inactive,
    /// The line at this position counts instead.
    Outranked(usize),
    /// A `raise` or a `cap` that this value already keeps to.
    Needless(Datum),
    /// The value is `none`.
    NothingToChange,
    /// This `remove` drops it.
    Removed(Span),
    Failed(Fault),
}

impl Evaluator<'_> {
    /// A value of the sheet, or a field of a pick.
    #[inline]
    pub fn value(&mut self, world: WorldId, id: DefinitionId, pick: Option<PickId>, span: Span) -> Outcome {
        let Some(pick) = pick else {
            if !self.can_print(world, id) {
                self.demand_character(world, span)?;
            }
            self.provenance(|| Provenance::Value { world, definition: id, pick, base: false });
            return self.read_datum(Key(world, Question::Value(id, None)), span);
        };
        if pick.is_foreign() || !self.program.is_loaded(id) {
            return self.field_elsewhere(world, id, pick, false, span);
        }
        let role = &self.program[id].role;
        let pick = if matches!(role, Role::Copies) { pick } else { self.concrete(pick)? };
        self.provenance(|| Provenance::Value { world, definition: id, pick: Some(pick), base: false });
        match role {
            Role::Copies => self.copies(world, pick, span).map(Datum::Int),
            Role::Entry => Ok(self.entry_of(pick).into()),
            Role::Option => {
                let position = self.program[self.entry_of(pick)].options.iter().position(|option| *option == id);
                let argument = position.and_then(|position| self.arguments_of(pick).get(position)?.clone());
                argument
                    .ok_or_else(|| Fault::awaiting(super::Awaited::Value(id, Some(self.entry_of(pick).into()), None)))
            }
            Role::Input | Role::Choice(_) | Role::Spent(_) => self
                .demand_character(world, span)
                .and_then(|()| self.read_datum(Key(world, Question::Value(id, Some(pick))), span)),
            _ => self.read_datum(Key(world, Question::Value(id, Some(pick))), span),
        }
    }

    /// `base(…)` of a value.
    pub fn base_value(&mut self, world: WorldId, id: DefinitionId, pick: Option<PickId>, span: Span) -> Outcome {
        if let Some(pick) = pick.filter(|pick| pick.is_foreign()) {
            return self.field_elsewhere(world, id, pick, true, span);
        }
        if self.program[id].effects().is_empty() {
            return self.value(world, id, pick, span);
        }
        let is_plain_field = pick.is_some() && matches!(self.program[id].role, Role::Value);
        if !(self.can_print(world, id) || is_plain_field && self.supposition(world).is_some()) {
            self.demand_character(world, span)?;
        }
        let pick = pick.map(|pick| self.concrete(pick)).transpose()?;
        self.provenance(|| Provenance::Value { world, definition: id, pick, base: true });
        self.read_datum(Key(world, Question::Base(id, pick)), span)
    }

    #[inline]
    pub(super) fn compute_value(
        &mut self,
        world: WorldId,
        id: DefinitionId,
        pick: Option<PickId>,
        base: bool,
    ) -> Outcome {
        if self.program[id].effects().is_empty() {
            return self.start(world, id, pick).1;
        } else if self.supposition(world).is_some() {
            return self.printed_value(world, id, pick, base, &mut Vec::new());
        }
        self.fill_ledger(world, id, pick, base, &mut Ledger::default())
    }

    /// The ledger of a value, for an explanation.
    pub fn ledger(&mut self, world: WorldId, id: DefinitionId, pick: Option<PickId>, base: bool) -> Ledger {
        let mut ledger = Ledger { complete: true, ..Ledger::default() };
        drop(self.ask(world, self.program[id].about.span, |this| this.fill_ledger(world, id, pick, base, &mut ledger)));
        ledger
    }

    fn fill_ledger(
        &mut self,
        world: WorldId,
        id: DefinitionId,
        pick: Option<PickId>,
        base: bool,
        ledger: &mut Ledger,
    ) -> Outcome {
        let mut waiting = Waiting::default();
        let effects = self.taken_effects(world, id, pick, ledger.complete)?;
        self.gather(world, &effects, pick, Operation::Replace..=Operation::Replace, ledger, &mut waiting)?;
        let start = match self.replacement(id, &mut ledger.lines)? {
            Some(replacement) => Some(replacement),
            None => {
                let (start, outcome) = self.start(world, id, pick);
                ledger.start = Some((start, outcome.clone()));
                waiting.known(outcome)?
            }
        };
        let last = if base { Operation::RaiseBase } else { Operation::Cap };
        self.gather(world, &effects, pick, Operation::RaiseBase..=last, ledger, &mut waiting)?;
        waiting.finish()?;
        self.apply_stages(world, id, start.ok_or(Fault::Broken)?, &mut ledger.lines)
    }

    #[inline]
    pub(super) fn start(&mut self, world: WorldId, id: DefinitionId, pick: Option<PickId>) -> (Start, Outcome) {
        let definition = &self.program[id];
        let span = definition.about.span;
        match definition.role {
            Role::Input => {
                let (whose, step) = match pick.map(|pick| self.keeper_of(id, pick)).transpose() {
                    Ok(whose) => (whose, self.step_of(world)),
                    Err(fault) => return (Start::History, Err(fault)),
                };
                if let Some((_, value)) = self.situation(world).givens.iter().find(|(target, _)| *target == (id, whose))
                {
                    return (Start::Given, Ok(value.clone()));
                }
                self.consult(HistoryPart::Lines(id));
                if let Some(set) = self.history.input(id, whose, step, definition.each_level) {
                    return (Start::Set(set.span), set.value.clone());
                }
            }
            Role::Choice(_) => {
                return (Start::History, self.slot(id, pick).and_then(|slot| self.choice_value(world, slot, span)));
            }
            Role::Spent(choice) => {
                return (Start::History, self.slot(choice, pick).and_then(|slot| self.spent(world, slot, span)));
            }
            Role::Level => return (Start::History, self.level_in(world, span).map(|level| Datum::Int(level.into()))),
            _ => {}
        }
        (Start::Formula, self.formula_value(Frame { this: pick, ..Frame::of_sheet(world) }, id, &[], span))
    }

    /// The effects that taken picks may have on a value, in declared order, each with its picks.
    fn taken_effects(
        &mut self,
        world: WorldId,
        id: DefinitionId,
        pick: Option<PickId>,
        with_removed: bool,
    ) -> Outcome<TakenEffects> {
        let (program, span, mut taken) = (self.program, self.program[id].about.span, TakenEffects::default());
        let Some(extras) = program[id].extras.as_ref().filter(|_| self.has_character(world)) else { return Ok(taken) };
        let (index, counts) =
            (&extras.effect_index, |effect: &EffectId| with_removed || program[*effect].clause.removed.get().is_none());
        let targets = std::iter::once(None).chain(pick.map(|pick| Some(self.entry_of(pick))));
        for &sources in targets.filter_map(|target| index.of_entries.get(&target)) {
            let (held, mut end) = (self.held_in(world, Group::EffectSources(sources), span)?, 0);
            while let Some(first) = held.get(end) {
                let picks = end..end + held[end..].partition_point(|holding| holding.entry == first.entry);
                let effects = program[sources].effects[&first.entry].iter().copied().filter(counts);
                let effects = effects.filter(|effect| self.possible_sources(&program[*effect], pick).is_some());
                taken.effects.extend(effects.map(|effect| (effect, taken.groups.len(), picks.clone())));
                end = picks.end;
            }
            taken.groups.push(held);
        }
        self.spend(index.of_kinds.len() / 8, span)?;
        for effect in index.of_kinds.iter().copied().filter(counts) {
            if let Some(owner) = self.possible_sources(&program[effect], pick) {
                let held = self.held(world, owner, program[effect].clause.span)?;
                taken.effects.push((effect, taken.groups.len(), 0..held.len()));
                taken.groups.push(held);
            }
        }
        taken.effects.sort_unstable_by_key(|(effect, ..)| *effect);
        Ok(taken)
    }

    /// Lists the taken effects of these stages. For each it asks: what is its target, does `when` hold, how much. Any
    /// other order would find loops that are not there.
    fn gather(
        &mut self,
        world: WorldId,
        taken: &TakenEffects,
        pick: Option<PickId>,
        stages: std::ops::RangeInclusive<Operation>,
        ledger: &mut Ledger,
        waiting: &mut Waiting,
    ) -> Outcome<()> {
        let program = self.program;
        for (id, group, picks) in taken.effects.iter().filter(|(id, ..)| stages.contains(&program[*id].operation)) {
            let mut sources = &taken.groups[*group][picks.clone()];
            if !ledger.complete && sources.len() > 1 {
                sources = self.gather_alike(world, *id, sources, &mut ledger.lines)?;
            }
            for source in sources {
                let outcome = self.gather_one(world, *id, source, pick, &mut ledger.lines)?;
                waiting.known(if program[*id].clause.removed.get().is_some() { Ok(()) } else { outcome })?;
            }
        }
        Ok(())
    }

    /// Lists the turns of one pick's effect. The inner outcome is that of the effect's own formulas.
    pub(super) fn gather_one(
        &mut self,
        world: WorldId,
        id: EffectId,
        source: &Holding,
        pick: Option<PickId>,
        lines: &mut Vec<LedgerLine>,
    ) -> Outcome<Outcome<()>> {
        let effect = &self.program[id];
        let Some(world) = self.acting_world(world, source, effect.clause.span)? else { return Ok(Ok(())) };
        let frame = Frame { this: Some(source.pick), base: self.locals.len(), ..Frame::of_sheet(world) };
        let bound_to_target = pick.zip(effect.target.as_ref()).and_then(|(pick, (target, _))| match target.kind {
            TermKind::Local(position) => Some((position, pick)),
            _ => None,
        });
        let listed = lines.len();
        let outcome = self.generate(&effect.clause.generators, frame, bound_to_target, &mut |this| {
            this.ledger_line(id, frame, pick, lines)
        });
        if let Err(fault) = &outcome
            && !lines[listed..].iter().any(|line| matches!(line.status, Status::Failed(_)))
        {
            let status = Status::Failed(fault.clone());
            lines.push(LedgerLine { effect: id, frame, locals: Vec::new(), amount: None, status });
        }
        Ok(outcome)
    }

    /// Where many picks add the same plain number to a value of the sheet, lists one line for all of them. Gives the
    /// picks that still need lines of their own.
    fn gather_alike<'h>(
        &mut self,
        world: WorldId,
        id: EffectId,
        sources: &'h [Holding],
        lines: &mut Vec<LedgerLine>,
    ) -> Outcome<&'h [Holding]> {
        let effect = &self.program[id];
        let is_plain = matches!(effect.operation, Operation::Add | Operation::Subtract)
            && effect.clause.generators.is_empty()
            && matches!((&effect.target, &effect.when, effect.bonus), (None, None, None));
        let (TermKind::Constant(Datum::Int(each)), true) = (&effect.amount.kind, is_plain) else { return Ok(sources) };
        let held_back = self.situation(world).trial.held_back;
        let apart = held_back.and_then(|(pick, _)| sources.iter().position(|source| source.canonical == pick));
        let apart = apart.map_or(&[][..], |position| &sources[position..=position]);
        let Some(total) = each.checked_mul((sources.len() - apart.len()) as i64) else { return Ok(sources) };
        self.spend(4, effect.clause.span)?;
        let (frame, amount) = (Frame::of_sheet(world), Some(Datum::Int(total)));
        lines.push(LedgerLine { effect: id, frame, locals: Vec::new(), amount, status: Status::Applied });
        Ok(apart)
    }

    /// Whose picks an effect on this pick could come from, judging by its text alone.
    #[inline]
    fn possible_sources(&self, effect: &Effect, pick: Option<PickId>) -> Option<Owner> {
        let Some(((target, kind), pick)) = effect.target.as_ref().zip(pick) else { return Some(effect.clause.owner) };
        let entry = self.entry_of(pick);
        match target.kind {
            TermKind::Constant(Datum::Pick(other)) => (other == entry.into()).then_some(effect.clause.owner),
            TermKind::This => {
                self.program.reaches(effect.clause.owner, Owner::Entry(entry)).then_some(Owner::Entry(entry))
            }
            _ => self.program.descends(self.program[entry].kind, *kind).then_some(effect.clause.owner),
        }
    }

    fn ledger_line(
        &mut self,
        id: EffectId,
        frame: Frame,
        pick: Option<PickId>,
        lines: &mut Vec<LedgerLine>,
    ) -> Outcome<()> {
        let effect = &self.program[id];
        let holds = |this: &mut Self| effect.when.as_ref().map_or(Ok(true), |when| this.truth(when, frame));
        if let Some(((target, _), pick)) = effect.target.as_ref().zip(pick) {
            let place = target.span;
            let target = match self.term(target, frame) {
                // A `when` may guard the way to the target, as in `table[worn.weight].row.x += 1 when worn != none`.
                Err(Fault::Rising(_) | Fault::Broken) if holds(self) == Ok(false) => return Ok(()),
                target => target?,
            };
            if !target.pick().map_or(Ok(false), |target| self.covers(target, pick))? {
                return Ok(());
            }
            if let Err(fault) = self.demand_own(&target, place) {
                return if holds(self) == Ok(false) { Ok(()) } else { Err(fault) };
            }
        }
        self.spend(3, effect.clause.span)?;
        let (amount, status) = match effect.clause.removed.get() {
            Some(removal) => (None, Status::Removed(*removal)),
            None => match holds(self).and_then(|holds| holds.then(|| self.term(&effect.amount, frame)).transpose()) {
                Ok(None) => (None, Status::Inactive),
                Ok(amount) => (amount, Status::Applied),
                Err(fault) => (None, Status::Failed(fault)),
            },
        };
        let outcome = if let Status::Failed(fault) = &status { Err(fault.clone()) } else { Ok(()) };
        lines.push(LedgerLine { effect: id, frame, locals: self.locals[frame.base..].to_vec(), amount, status });
        outcome
    }

    /// Calls `each` with the locals of every turn of these generators. With `only`, the local at that position takes
    /// just the items that stand for that pick, so that later clauses are not asked about any other.
    pub fn generate(
        &mut self,
        generators: &[Generator],
        frame: Frame,
        only: Option<(usize, PickId)>,
        each: &mut dyn FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let (list, rest) = match generators {
            [] => return each(self),
            [Generator::If(condition), rest @ ..] => {
                return if self.truth(condition, frame)? {
                    crate::stack::deeper(|| self.generate(rest, frame, only, each))
                } else {
                    Ok(())
                };
            }
            [Generator::For(list), rest @ ..] => (list, rest),
        };
        let position = self.locals.len();
        let wanted = only.filter(|(local, _)| frame.base + local == position).map(|(_, pick)| pick);
        let items = match (&list.kind, wanted.map(|wanted| self.entry_of(wanted))) {
            // Of a whole catalogue, only the entry of the wanted pick can stand for it.
            (TermKind::All(kind), Some(entry)) if self.program.is_listed(entry, *kind) => entry.into(),
            (TermKind::All(_), Some(_)) => Datum::None,
            _ => self.term(list, frame)?,
        };
        self.spend(items.items().len() / if wanted.is_some() { 8 } else { 1 }, list.span)?;
        let mut waiting = Waiting::default();
        crate::stack::deeper(|| {
            for item in items.items() {
                if let Some(wanted) = wanted
                    && !item.pick().map_or(Ok(false), |item| self.covers(item, wanted))?
                {
                    continue;
                }
                self.locals.push(item.clone());
                let outcome = self.generate(rest, frame, only, each);
                self.locals.truncate(position);
                waiting.known(outcome)?;
            }
            waiting.finish()
        })
    }

    /// Calls `each` with a frame for every turn of a clause's generators; `parameters` are its first locals.
    pub fn for_each_turn(
        &mut self,
        generators: &[Generator],
        frame: Frame,
        parameters: &[Datum],
        each: &mut dyn FnMut(&mut Self, &[Datum]) -> Outcome<()>,
    ) -> Outcome<()> {
        let base = self.locals.len();
        self.locals.extend_from_slice(parameters);
        let outcome = self.generate(generators, Frame { base, ..frame }, None, &mut |this| {
            let locals = this.locals[base..].to_vec();
            each(this, &locals)
        });
        self.locals.truncate(base);
        outcome
    }
}
