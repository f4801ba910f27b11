//! What `-=` takes away from the picks that stay.

use itertools::Itertools;

use super::{Finding, Judge, Occasion};
use crate::eval::{Chosen, ChosenCopies, PickSet, Step, WorldId};

/// How many picks the search for a circle takes on. It asks each of them once for each other.
const MOST_IN_A_CIRCLE: usize = 200;

impl Judge<'_, '_> {
    /// Reports picks that met a requirement only through what this step gives up.
    pub(super) fn judge_giving_up(&mut self, step: Step) {
        let history = self.evaluator.history;
        let ending = history.ending.iter().map(|position| &history.chosen[*position]);
        let given_up = ending.filter_map(|copy| Some((copy, copy.until.filter(|(until, _)| *until == step)?.1?)));
        let Some((gone, place)) = given_up.clone().next() else { return };
        let given_up = given_up.map(|(copy, _)| copy.pick).unique().collect_vec();
        let (world, remaining) =
            (self.evaluator.at_step(step), history.chosen.iter().filter(|copy| copy.is_held_at(step)));
        let remaining =
            remaining.filter(|copy| copy.step() < step && self.evaluator.is_awake(world, copy.owner)).collect_vec();
        let mut still_qualified = Vec::new();
        for copy in remaining.into_iter().rev().unique_by(|copy| (copy.slot(), copy.canonical)) {
            let (requirements, mut qualifies) = (self.requirements_of(copy.pick, Some(copy.slot()), false), true);
            for &asked in &requirements {
                let without = self.forgetting(step, step, copy, PickSet::default());
                if !asked.fails(self.evaluator, without) {
                    continue;
                }
                qualifies = false;
                let with = self.world_for(step, copy, ChosenCopies::KeepingGivenUp);
                if !asked.fails(self.evaluator, with)
                    && let Err(failure) = self.ask_requirement(asked, without)
                {
                    let occasion = Occasion::GivingUp { step, choice: gone.slot(), given_up: given_up.clone() };
                    self.report_unmet(failure, occasion, place);
                }
            }
            still_qualified
                .extend((qualifies && !requirements.is_empty() && copy.step() >= gone.step()).then_some(copy));
        }
        still_qualified.reverse();
        let circle = self.circle_left_by(step, still_qualified);
        if !circle.is_empty() {
            let circle = circle.iter().map(|copy| copy.pick).collect();
            self.report(Finding::CircleAfterGivingUp { step, given_up, circle, place }, None);
        }
    }

    /// Of the copies that still qualify after a step's `-=`, those that do so only through each other.
    fn circle_left_by<'c>(&mut self, step: Step, mut waiting: Vec<&'c Chosen>) -> Vec<&'c Chosen> {
        // Up to the first copy that needed what is given up, the order in which they were chosen still works.
        let first_in_need = waiting.iter().position(|copy| {
            let as_it_was = self.world_for(copy.step(), copy, ChosenCopies::AsWritten);
            let without = self.forgetting(step, copy.step(), copy, PickSet::default());
            self.fails_in(without, copy) && !self.fails_in(as_it_was, copy)
        });
        let Some(first_in_need) = first_in_need.map(|position| waiting[position]) else { return Vec::new() };
        waiting.retain(|copy| copy.step() >= first_in_need.step());
        while waiting.len() <= MOST_IN_A_CIRCLE {
            let qualifies_alone = waiting.iter().position(|copy| {
                let others = waiting.iter().map(|other| other.canonical).filter(|other| *other != copy.canonical);
                let alone = self.forgetting(step, step, copy, others.collect());
                !self.fails_in(alone, copy)
            });
            match qualifies_alone {
                Some(position) => _ = waiting.remove(position),
                None => return waiting,
            }
        }
        Vec::new()
    }

    /// The world in which a copy is asked at a step as if it had never had what the step `at` gives up.
    fn forgetting(&mut self, at: Step, step: Step, copy: &Chosen, absent: PickSet) -> WorldId {
        self.world_for(step, copy, ChosenCopies::ForgettingGivenUp { at, absent })
    }
}
