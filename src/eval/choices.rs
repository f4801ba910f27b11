//! The values of choices: what is chosen, and what it has cost.

use super::{Awaited, Chosen, Evaluator, Fault, Frame, Outcome, WorldId, fault::Waiting};
use crate::{
    program::{Datum, DefinitionId, Domain, Infix, Type, arithmetic},
    source::Span,
};

impl Evaluator<'_> {
    /// The copies that make up a choice's value in a world: for an `each level` choice, only that level's.
    pub fn chosen_in(&mut self, world: WorldId, choice: DefinitionId, span: Span) -> Outcome<Vec<Chosen>> {
        let (history, step) = (self.history, self.step_of(world));
        let mut positions = history.by_choice.get(&choice).map_or(&[][..], Vec::as_slice);
        if self.program[choice].each_level {
            let from = |level| positions.partition_point(|position| history.chosen[*position].from < level);
            positions = &positions[from(history.level_at(step))..from(history.level_at(step) + 1)];
        }
        let chosen = self.chosen_among(world, positions, |added_to, _| added_to == choice, span)?;
        match history.failed_choices.get(&choice) {
            Some((from, fault)) if *from <= step => Err(fault.clone()),
            _ => Ok(chosen),
        }
    }

    pub(super) fn choice_value(&mut self, world: WorldId, choice: DefinitionId, span: Span) -> Outcome {
        let mut picks = self.chosen_in(world, choice, span)?.into_iter().map(|copy| Datum::Pick(copy.pick));
        let definition = &self.program[choice];
        match definition.ty() {
            Type::List(_) => Datum::list(picks.collect()).map_err(|limit| Fault::math(limit, span)),
            Type::Optional(_) => Ok(picks.next_back().unwrap_or(Datum::None)),
            Type::Invalid => Err(Fault::Broken),
            _ => {
                let level = definition.each_level.then(|| self.history.level_at(self.step_of(world)));
                picks.next_back().ok_or_else(|| Fault::awaiting(Awaited::Value(choice, None, level)))
            }
        }
    }

    /// What a choice's copies have cost. Where nothing was given up, the earlier ones are not added up again.
    pub(super) fn spent(&mut self, world: WorldId, choice: DefinitionId, span: Span) -> Outcome {
        let (history, definition, step) = (self.history, &self.program[choice], self.step_of(world));
        let mut copies = self.chosen_in(world, choice, span)?;
        let ends_here = |position: &usize| history.chosen[*position].until.is_some_and(|(until, _)| until == step);
        let only_grew = definition.ty().item().is_some()
            && !definition.each_level
            && !history.by_choice.get(&choice).into_iter().flatten().any(ends_here);
        let (mut total, mut waiting) = (Datum::Int(0), Waiting::default());
        if let Some((before, parts)) = history.step_before(step).zip(definition.choice()).filter(|_| only_grew) {
            let before = self.at_step(before);
            total = waiting.known(self.value(before, parts.spent, None, span))?.unwrap_or(total);
            copies.retain(|copy| copy.step() == step);
        }
        for copy in copies {
            if let Some(cost) = waiting.known(self.cost_of(world, &copy))? {
                total =
                    arithmetic(Infix::Add, Domain::Number, &total, &cost).map_err(|error| Fault::math(error, span))?;
            }
        }
        waiting.finish().map(|()| total)
    }

    /// What one copy costs, at the step where it is chosen; `world` is used if it is that step.
    pub fn cost_of(&mut self, world: WorldId, copy: &Chosen) -> Outcome {
        let Some(choice) = self.program[copy.choice].choice() else { return Err(Fault::Broken) };
        let world = if self.step_of(world) > copy.step() { self.at_step(copy.step()) } else { world };
        let span = self.program[choice.cost].about.span;
        self.formula_value(Frame::of_sheet(world), choice.cost, &[Datum::Pick(copy.pick), Datum::Int(copy.nth)], span)
    }
}
