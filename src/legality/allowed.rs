//! `in`, bans and `max_copies`.

use rustc_hash::FxHashSet;

use super::{Finding, Judge, Restriction};
use crate::{
    diagnostic::Code,
    eval::{Awaited, Chosen, Evaluator, Fault, Frame, WorldId},
    order::Ordered,
    program::{Datum, DefinitionId, PickId},
    source::Span,
};

/// The `max_copies` of a pick or of a bare entry, unless that is `none`. One that cannot be computed counts as 1.
pub(crate) fn most_copies(evaluator: &mut Evaluator, world: WorldId, pick: PickId) -> Option<i64> {
    let (id, span) = (evaluator.program.built_in.max_copies, evaluator.program[evaluator.entry_of(pick)].about.span);
    let (most, _) = evaluator.ask(world, span, |evaluator| {
        let pick = evaluator.concrete(pick)?;
        evaluator.value(world, id, Some(pick), span)
    });
    match most {
        Ok(Datum::None) => None,
        Ok(Datum::Int(most)) => Some(most),
        _ => Some(1),
    }
}

impl Judge<'_, '_> {
    /// Reports a copy that is banned, or outside its choice's `in`, or has an argument outside its option's.
    /// Says whether its requirements are still worth asking.
    pub(super) fn judge_choosing(&mut self, world: WorldId, copy: &Chosen) -> bool {
        if let Some(ban) = self.evaluator.program[copy.entry].removed {
            self.report(Finding::PickNotAllowed { copy: *copy, restriction: Restriction::Ban(ban) }, None);
            return false;
        }
        if let Some((restriction, _)) = self.outside(world, copy.choice, copy.owner, &Datum::Pick(copy.pick)) {
            self.report(Finding::PickNotAllowed { copy: *copy, restriction }, None);
        }
        self.judge_arguments(world, copy.pick, copy.span);
        true
    }

    fn judge_arguments(&mut self, world: WorldId, pick: PickId, span: Span) {
        let entry = self.evaluator.entry_of(pick);
        let arguments = self.evaluator.arguments_of(pick).to_vec();
        for (&option, argument) in self.evaluator.program[entry].options.iter().zip(arguments) {
            match argument {
                Some(argument) => self.judge_value(world, option, Some(pick), &argument, span),
                None => self.note_fault(&Fault::awaiting(Awaited::Value(option, Some(entry.into()), None))),
            }
        }
    }

    /// Reports each input that is set to something outside its `in`, or to a banned entry.
    pub(super) fn judge_inputs(&mut self) {
        let inputs = self.evaluator.history.inputs.iter().ordered_by_key(|(target, _)| **target);
        for (&(input, whose), sets) in inputs {
            // A line outside any block that gives way to one of level 1 is judged where it holds.
            let gives_way = sets.get(1).is_some_and(|next| next.step == 1);
            for set in sets {
                let world = self.evaluator.at_step(if gives_way { set.step } else { set.step.max(1) });
                match &set.value {
                    Ok(value) => self.judge_value(world, input, whose, value, set.span),
                    Err(fault) => self.note_fault(fault),
                }
            }
        }
    }

    fn judge_value(&mut self, world: WorldId, id: DefinitionId, whose: Option<PickId>, value: &Datum, span: Span) {
        let program = self.evaluator.program;
        let mut seen = FxHashSet::default();
        let is_new = |item: &&Datum| value.items().len() == 1 || seen.insert((*item).clone());
        for item in value.items().iter().filter(|item| **item != Datum::None).filter(is_new) {
            let ban = item
                .pick()
                .filter(|pick| !pick.is_foreign())
                .and_then(|pick| program[self.evaluator.entry_of(pick)].removed);
            let ban = ban.map(|ban| (Restriction::Ban(ban), ban));
            if let Some((restriction, cause)) = ban.or_else(|| self.outside(world, id, whose, item)) {
                let (item, step) = (item.clone(), self.evaluator.step_of(world).max(1));
                let finding = Finding::ValueNotAllowed { definition: id, whose, item, step, restriction, place: span };
                return self.report(finding, Some(cause));
            }
            if let Some(pick) = item.pick().filter(|pick| !self.evaluator.is_bare(*pick)) {
                self.judge_arguments(world, pick, span);
            }
        }
    }

    /// If an item is outside a definition's `in`: that `in`, and where it stands.
    fn outside(
        &mut self,
        world: WorldId,
        id: DefinitionId,
        whose: Option<PickId>,
        item: &Datum,
    ) -> Option<(Restriction, Span)> {
        let program = self.evaluator.program;
        let formula = program.allowed_for(id, self.evaluator.holder_of(whose))?;
        let (frame, span, item) =
            (Frame { this: whose, ..Frame::of_sheet(world) }, program[formula].span, std::slice::from_ref(item));
        match self.evaluator.ask(world, span, |evaluator| evaluator.run_formula(formula, frame, item)).0 {
            Ok(Datum::Bool(false)) => Some((Restriction::Allowed { formula, world, whose }, span)),
            outcome => outcome.map_err(|fault| self.note_fault(&fault)).ok().and(None),
        }
    }

    /// Reports the first copy beyond its pick's `max_copies`.
    pub(super) fn judge_copies(&mut self, world: WorldId, copy: &Chosen) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let max_copies = program.built_in.max_copies;
        if program.suspect_names.contains("max_copies") {
            return;
        }
        let most = match self
            .evaluator
            .ask(world, copy.span, |evaluator| evaluator.value(world, max_copies, Some(copy.pick), copy.span))
            .0
        {
            Ok(Datum::Int(most)) if copy.nth > most && program[copy.entry].removed.is_none() => most,
            Ok(_) => return,
            Err(fault) => return self.note_fault(&fault),
        };
        let cause = (
            Code::TooManyCopies,
            copy.counted_in().map_or(program[copy.entry].about.span, |slot| program[slot.choice].about.span),
            Some(Span { start: copy.canonical.0, end: copy.owner.map_or(0, |owner| owner.0), ..Span::default() }),
        );
        let same = history.by_entry.get(&copy.entry).into_iter().flatten().map(|position| &history.chosen[*position]);
        let others = same.filter(|other| {
            (other.canonical, other.counted_in()) == (copy.canonical, copy.counted_in())
                && other.is_held_at(copy.step())
                && other.nth != copy.nth
        });
        if self.reported.contains(&cause) || (others.count() as i64) < most {
            return;
        }
        self.reported.insert(cause);
        self.report(Finding::TooManyCopies { copy: *copy, most }, None);
    }
}
