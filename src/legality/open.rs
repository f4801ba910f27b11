//! What a character has still to give.

use itertools::Itertools;

use super::{Finding, Judge, MissingLevels, Slots};
use crate::{
    eval::{Awaited, ChoiceSlot},
    order::Ordered,
    program::{DefinitionId, PickId, Role, Type},
};

impl Judge<'_, '_> {
    /// Warns of each empty exactly-one choice, and of each input and option that something waits for. What
    /// belongs to play is never left to choose.
    pub(super) fn note_what_is_open(&mut self, slots: &Slots) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        if history.broken {
            return;
        }
        for &ChoiceSlot { choice, owner } in
            slots.iter().filter(|slot| matches!(program[slot.choice].ty(), Type::Entry(..)))
        {
            for step in history.steps().filter(|step| program[choice].each_level || *step == history.now) {
                let (world, span) = (self.evaluator.at_step(step), program[choice].about.span);
                if let Err(fault) =
                    self.evaluator.ask(world, span, |evaluator| evaluator.value(world, choice, owner, span)).0
                {
                    self.note_fault(&fault);
                }
            }
        }
        let awaited = self.awaited.iter().filter_map(|awaited| match *awaited {
            Awaited::Value(id, whose, level) => (!program[id].in_play).then_some(((id, whose), level)),
            Awaited::Owner(_) | Awaited::EarlierLevel | Awaited::Elsewhere(_) => None,
        });
        for ((id, whose), levels) in awaited.into_group_map().into_iter().ordered() {
            let given_at = levels.iter().flatten().copied().filter(|level| *level > 0).ordered().collect_vec();
            let levels = match given_at.is_empty() {
                false => MissingLevels::Levels(given_at),
                true if levels.contains(&None) => MissingLevels::NotByLevel,
                true => MissingLevels::LevelZero,
            };
            self.note_not_given(id, whose, levels);
        }
    }

    /// Warns at the pick that lacks an option, or else where the missing line would stand.
    fn note_not_given(&mut self, definition: DefinitionId, whose: Option<PickId>, levels: MissingLevels) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let entry = whose
            .filter(|_| matches!(program[definition].role, Role::Option))
            .map(|pick| self.evaluator.entry_of(pick));
        let lacks_it = |pick| self.evaluator.arguments_of(pick).contains(&None);
        let copy = history.chosen.iter().find(|copy| Some(copy.entry) == entry && lacks_it(copy.pick));
        let own_line = levels.first().and_then(|level| history.heads.get(&level).copied()).or(self.subject.span);
        let place = copy.map(|copy| copy.span).or(own_line).unwrap_or(program[definition].about.span);
        self.findings.push(Finding::NotGiven { definition, whose, levels, place });
    }
}
