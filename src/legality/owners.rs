//! The picks that own choices: when their lines wake, and lines that never do.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Finding, Judge};
use crate::{
    eval::{Chosen, Step},
    program::{Owner, PickId},
};

/// The chosen copies that have not been taken yet, by their owners.
#[derive(Default)]
pub(super) struct Sleeping(IndexMap<PickId, Vec<Chosen>, FxBuildHasher>);

impl Judge<'_, '_> {
    /// The copies that are first taken at a step: those that the step chooses, and those whose owner it wakes.
    pub(super) fn first_taken_at(&mut self, step: Step, chosen: &[Chosen], sleeping: &mut Sleeping) -> Vec<Chosen> {
        let mut taken = Vec::with_capacity(chosen.len());
        for copy in chosen.iter().filter(|copy| copy.step() == step) {
            match copy.owner {
                Some(owner) => sleeping.0.entry(owner).or_default().push(*copy),
                None => taken.push(*copy),
            }
        }
        let world = self.evaluator.at_step(step);
        sleeping.0.retain(|owner, copies| {
            let wakes = self.evaluator.is_awake(world, Some(*owner));
            taken.extend(copies.iter().filter(|_| wakes).map(|copy| Chosen { from: step, ..*copy }));
            !wakes
        });
        taken.retain(|copy| copy.is_held_at(step));
        taken
    }

    /// Reports picks that hold themselves. If there are none, warns of the lines for picks that are never taken.
    pub(super) fn judge_owners(&mut self) {
        let (history, objections) = (self.evaluator.history, self.objections);
        for circle in &history.circles {
            if self.is_ever_taken(circle.last_owner, circle.closed_by.step()) {
                self.report(Finding::HoldsItself { copy: circle.closed_by, through: circle.through.clone() }, None);
            }
        }
        if self.objections > objections || history.broken || history.is_cut_short || !history.failed_choices.is_empty()
        {
            return;
        }
        for &(definition, owner, place) in &history.lines_for_picks {
            // An input can be read of a pick that nobody takes, so only a likely slip in its options is told.
            let is_choice = self.evaluator.program[definition].choice().is_some();
            if !self.is_ever_taken(owner, 1)
                && let other = self.other_pick_taken(owner)
                && (is_choice || other.is_some())
                && !self.evaluator.has_run_out_of_work()
            {
                self.report(Finding::NotTaken { owner, other, place }, None);
            }
        }
    }

    fn is_ever_taken(&mut self, pick: PickId, from: Step) -> bool {
        let history = self.evaluator.history;
        [history.now].into_iter().chain(history.steps().filter(|step| *step >= from)).any(|step| {
            let world = self.evaluator.at_step(step);
            self.evaluator.is_awake(world, Some(pick))
        })
    }

    /// A pick of the same entry that the character has now.
    fn other_pick_taken(&mut self, pick: PickId) -> Option<PickId> {
        let (world, entry) = (self.evaluator.now(), self.evaluator.entry_of(pick));
        let span = self.evaluator.program[entry].about.span;
        let (held, _) = self.evaluator.ask(world, span, |evaluator| evaluator.held(world, Owner::Entry(entry), span));
        Some(held.ok()?.first()?.pick)
    }
}
