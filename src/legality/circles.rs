//! Picks of one step may qualify each other, but not in a circle.

use super::{Judge, Occasion};
use crate::eval::{Check, Chosen, ChosenCopies, PickSet, Step, WorldId};

/// Among more picks than this, the marks no longer tell which depend on each other.
const MOST_TOLD_BY_MARKS: usize = 64;

impl Judge<'_, '_> {
    /// Looks for an order in which the picks that passed could have been taken one after the other. Each comes with
    /// the marks of the step's picks that its requirements depend on.
    pub(super) fn judge_circles(&mut self, step: Step, mut waiting: Vec<(Chosen, u64)>) {
        if waiting.len() > MOST_TOLD_BY_MARKS {
            // A pick that qualifies without any of the others is in no circle, and that is quick to ask.
            let all = picks_of(waiting.iter().map(|(copy, _)| copy));
            waiting.retain(|(copy, marks)| *marks != 0 && self.fails_among(step, copy, all.clone()));
        }
        loop {
            let before = waiting.len();
            let mut position = 0;
            while let Some(&(copy, marks)) = waiting.get(position) {
                let mut others =
                    waiting.iter().map(|(other, _)| other).filter(|other| other.canonical != copy.canonical);
                let depends_on_others = others.any(|other| self.evaluator.mark_of(other.pick) & marks != 0);
                if depends_on_others && self.fails_without(step, &copy, waiting.iter().map(|(other, _)| other)) {
                    position += 1;
                } else {
                    waiting.remove(position);
                }
            }
            if waiting.len() == before {
                break;
            }
        }
        let circle = self.without_dependents(step, waiting.into_iter().map(|(copy, _)| copy).collect());
        for copy in &circle {
            let others = || circle.iter().filter(|other| other.canonical != copy.canonical);
            let world = self.world_for(step, copy, ChosenCopies::Without { absent: picks_of(others()), kept: None });
            for asked in self.requirements_of(copy.pick, Some(copy.slot()), false) {
                if let Err(failure) = self.ask_requirement(asked, world) {
                    let others = others().map(|other| other.pick).collect();
                    self.report_unmet(failure, Occasion::Circle { copy: *copy, others }, copy.span);
                }
            }
        }
    }

    /// Leaves out the picks that merely depend on a circle: those that no other of them needs.
    fn without_dependents(&mut self, step: Step, stuck: Vec<Chosen>) -> Vec<Chosen> {
        const MOST_TO_TELL_APART: usize = 32;
        let mut circle = stuck.clone();
        while circle.len() <= MOST_TO_TELL_APART {
            let mut needs = |copy: &Chosen, helper: &Chosen| {
                let rest = stuck.iter().filter(|other| other.canonical != helper.canonical);
                copy.canonical != helper.canonical
                    && (self.fails_without(step, copy, [helper].into_iter()) || !self.fails_without(step, copy, rest))
            };
            match circle.iter().position(|helper| !circle.iter().any(|copy| needs(copy, helper))) {
                Some(unneeded) => drop(circle.remove(unneeded)),
                None => break,
            }
        }
        if circle.is_empty() { stuck } else { circle }
    }

    /// Whether a copy fails a requirement if these others are not chosen at this step.
    fn fails_without<'c>(&mut self, step: Step, copy: &Chosen, others: impl Iterator<Item = &'c Chosen>) -> bool {
        self.fails_among(step, copy, picks_of(others))
    }

    /// Whether a copy fails a requirement if, of these picks, this step chooses none but its own.
    fn fails_among(&mut self, step: Step, copy: &Chosen, absent: PickSet) -> bool {
        let world = self.world_for(step, copy, ChosenCopies::Without { absent, kept: Some(copy.canonical) });
        self.fails_in(world, copy)
    }

    /// Whether a copy is known to fail a requirement in a world.
    pub(super) fn fails_in(&mut self, world: WorldId, copy: &Chosen) -> bool {
        let requirements = self.requirements_of(copy.pick, Some(copy.slot()), false);
        let met = self.unless_passed(Check::Requirements(world, copy.slot(), copy.pick), |judge| {
            (!requirements.iter().any(|asked| asked.fails(judge.evaluator, world))).then_some(0)
        });
        met.is_none()
    }
}

/// The picks of these copies.
fn picks_of<'c>(copies: impl Iterator<Item = &'c Chosen>) -> PickSet {
    copies.map(|copy| copy.canonical).collect()
}
