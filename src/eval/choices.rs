//! The values of choices: what is chosen, and what it has cost.

use super::{
    Awaited, ChoiceSlot, Chosen, Evaluator, Fault, Frame, Outcome, Step, WorldId, changes::HistoryPart, fault::Waiting,
};
use crate::{
    program::{Datum, Domain, Infix, Type, arithmetic},
    source::Span,
};

impl Evaluator<'_> {
    /// The copies that make up a choice's value in a world: for an `each level` choice, only that level's.
    pub fn chosen_in(&mut self, world: WorldId, slot: ChoiceSlot, span: Span) -> Outcome<Vec<Chosen>> {
        let is_each_level = self.program[slot.choice].each_level;
        self.chosen_since(world, slot, if is_each_level { self.history.level_at(self.step_of(world)) } else { 0 }, span)
    }

    /// The copies that a choice has in a world, and has taken at the step `first` or later.
    fn chosen_since(&mut self, world: WorldId, slot: ChoiceSlot, first: Step, span: Span) -> Outcome<Vec<Chosen>> {
        self.consult(HistoryPart::Lines(slot.choice));
        let Some(world) = self.world_of_lines(world, slot, span)? else { return Ok(Vec::new()) };
        let (history, step, mut chosen) = (self.history, self.step_of(world), Vec::new());
        let positions = history.by_choice.get(&slot).map_or(&[][..], Vec::as_slice);
        let positions = &positions[positions.partition_point(|position| history.chosen[*position].from < first)..];
        self.for_each_chosen(world, positions, |added_to, _| added_to == slot, span, |copy| chosen.push(*copy))?;
        match history.failed_choices.get(&slot) {
            Some((from, fault)) if *from <= step => Err(fault.clone()),
            _ => Ok(chosen),
        }
    }

    pub(super) fn choice_value(&mut self, world: WorldId, slot: ChoiceSlot, span: Span) -> Outcome {
        let mut picks = self.chosen_in(world, slot, span)?.into_iter().map(|copy| Datum::Pick(copy.pick));
        let (ChoiceSlot { choice, owner }, definition) = (slot, &self.program[slot.choice]);
        match definition.ty() {
            Type::List(_) => Datum::list(picks.collect()).map_err(|limit| Fault::math(limit, span)),
            Type::Optional(_) => Ok(picks.next_back().unwrap_or(Datum::None)),
            Type::Invalid => Err(Fault::Broken),
            _ if let Some(owner) = owner
                && self.world_of_lines(world, slot, span)?.is_none() =>
            {
                Err(Fault::awaiting(Awaited::Owner(owner)))
            }
            _ => {
                let level = definition.each_level.then(|| self.history.level_at(self.step_of(world)));
                picks.next_back().ok_or_else(|| Fault::awaiting(Awaited::Value(choice, owner, level)))
            }
        }
    }

    /// What a choice's copies have cost. Where nothing was given up, the earlier ones are not added up again.
    pub(super) fn spent(&mut self, world: WorldId, slot: ChoiceSlot, span: Span) -> Outcome {
        let (history, definition, step) = (self.history, &self.program[slot.choice], self.step_of(world));
        let ends_here = |position: &usize| {
            let copy = &history.chosen[*position];
            copy.choice == slot.choice && copy.until.is_some_and(|(until, _)| until == step)
        };
        let only_grew = definition.ty().item().is_some()
            && !(definition.each_level || definition.in_play || definition.each_pick)
            && !history.ending.iter().any(ends_here);
        let (mut total, mut waiting) = (Datum::Int(0), Waiting::default());
        let copies = match history.step_before(step).zip(definition.choice()).filter(|_| only_grew) {
            Some((before, parts)) => {
                let (copies, before) = (self.chosen_since(world, slot, step, span)?, self.at_step(before));
                total = waiting.known(self.value(before, parts.spent, None, span))?.unwrap_or(total);
                copies
            }
            None => self.chosen_in(world, slot, span)?,
        };
        for copy in copies {
            if let Some(cost) = waiting.known(self.cost_of(world, &copy))? {
                total =
                    arithmetic(Infix::Add, Domain::Number, &total, &cost).map_err(|error| Fault::math(error, span))?;
            }
        }
        waiting.finish().map(|()| total)
    }

    /// What one copy costs, at the first step where it is taken; `world` is used if it is that step, or if the choice
    /// belongs to play.
    pub fn cost_of(&mut self, world: WorldId, copy: &Chosen) -> Outcome {
        let Some(choice) = self.program[copy.choice].choice() else { return Err(Fault::Broken) };
        let step = self.step_of(world);
        let first = if self.program[copy.choice].in_play { step } else { self.first_step_taken(copy, step)? };
        let world = if first < step { self.at_step(first) } else { world };
        let frame = Frame { this: copy.owner, ..Frame::of_sheet(world) };
        let span = self.program[choice.cost].about.span;
        self.formula_value(frame, choice.cost, &[Datum::Pick(copy.pick), Datum::Int(copy.nth)], span)
    }
}
