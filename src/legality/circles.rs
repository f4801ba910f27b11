//! Picks of one step may qualify each other, but not in a circle.

use itertools::Itertools;

use super::{Judge, Occasion};
use crate::eval::{Chosen, Step, Trial};

impl Judge<'_, '_> {
    /// Looks for an order in which the picks that passed could have been taken one after the other. Each comes with
    /// the marks of the step's picks that its requirements depend on.
    pub(super) fn judge_circles(&mut self, step: Step, mut waiting: Vec<(Chosen, u64)>) {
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
            let absent = others().map(|other| other.canonical).collect();
            let world = self.world_for(step, copy, &Trial { absent, ..Trial::default() });
            for asked in self.requirements_of(copy.pick, Some(copy.choice), false) {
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
        let absent = others.map(|other| other.canonical).filter(|other| *other != copy.canonical).sorted().collect();
        let world = self.world_for(step, copy, &Trial { absent, ..Trial::default() });
        self.requirements_of(copy.pick, Some(copy.choice), false)
            .into_iter()
            .any(|asked| asked.fails(self.evaluator, world))
    }
}
