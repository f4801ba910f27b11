//! Picks that are chosen although they are granted.

use super::{Finding, Judge};
use crate::{
    eval::{Chosen, ChosenCopies, Grants, NOW, Trial, WorldId},
    number::Number,
    program::Type,
};

impl Judge<'_, '_> {
    /// Warns if a copy uses up a budget or a choice of one pick, and leaves the character with no more than these grants
    /// give it anyway.
    pub(super) fn judge_granted(&mut self, world: WorldId, copy: &Chosen, grants: &Grants) {
        let program = self.evaluator.program;
        let mut granted = grants.granted_copies.iter().filter(|_| program[copy.entry].grantable);
        let Some(granted) = granted.find(|granted| granted.canonical == copy.canonical) else { return };
        let absent = [copy.canonical].into_iter().collect();
        let without = self.evaluator.on_trial(copy.step(), Trial::of(ChosenCopies::Without { absent, kept: None }));
        let [with, without] = [world, without]
            .map(|world| self.evaluator.ask(world, copy.span, |this| this.copies(world, copy.pick, copy.span)).0.ok());
        if with.is_some() && with == without && self.uses_something_up(world, copy) {
            self.report(Finding::AlreadyGranted { copy: *copy, grant: granted.grant, giver: granted.giver }, None);
        }
    }

    fn uses_something_up(&mut self, world: WorldId, copy: &Chosen) -> bool {
        let program = self.evaluator.program;
        if !matches!(program[copy.choice].ty(), Type::List(_)) {
            // What is merely in use today, such as the weapon in hand, may well be granted.
            return copy.step() != NOW;
        }
        let cost = self.evaluator.ask(world, copy.span, |evaluator| evaluator.cost_of(world, copy)).0;
        self.evaluator.has_budget(copy.slot())
            && cost.ok().and_then(|cost| cost.number()).is_some_and(|cost| cost > Number::from(0))
    }
}
