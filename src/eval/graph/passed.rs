//! Remembers the checks that found nothing wrong, so that a change repeats only those that it touches.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Read;
use crate::{
    eval::{ChoiceSlot, Evaluator, Step, WorldId, changes::HistoryPart},
    program::{PickId, RequirementId, SectionId},
};

/// Up to this many reads, it is quicker to check one twice than to find the repeats.
const MOST_READS_WITH_REPEATS: usize = 256;

/// A check of a character, made of questions from outside the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Check {
    /// Whether a choice may take a pick at a step: its `in`, and the pick's arguments.
    Allowed(Step, ChoiceSlot, PickId),
    /// Whether a pick, and the choice that takes it, have their requirements met in a world.
    Requirements(WorldId, ChoiceSlot, PickId),
    /// Whether one requirement of a pick, in a choice with this owner, is met at a level.
    EachLevel(Step, RequirementId, PickId, Option<PickId>),
    /// Whether a choice keeps to its budget at every step, and uses it up.
    Budget(ChoiceSlot),
    /// Whether each cell of one line or block of a section has a value.
    Shown(SectionId, usize),
}

/// What questions from outside the graph have depended on.
#[derive(Clone, Default)]
pub(in crate::eval) struct Dependencies {
    pub reads: Vec<Read>,
    pub consulted: Option<HistoryPart>,
    /// The marks of the entries, chosen in the questions' own step, that they depend on.
    pub marks: u64,
}

/// The checks that have passed, each with the revision in which that was last known.
pub(in crate::eval) type PassedChecks = FxHashMap<Check, (Dependencies, u32)>;

impl Evaluator<'_> {
    /// If a check has passed before and all that it read is as it was: the marks that it depends on. Otherwise starts
    /// to note what it reads, until [`Self::end_check`].
    pub fn has_passed(&mut self, check: Check) -> Option<u64> {
        let now = self.graph.revision + 1;
        if let Some((dependencies, verified)) = self.graph.passed.get_mut(&check) {
            let (reads, since) = (std::mem::take(&mut dependencies.reads), std::mem::replace(verified, now));
            let (marks, changes) = (dependencies.marks, &self.graph.changes);
            let last_step_seen = match check {
                Check::Allowed(step, ..) | Check::EachLevel(step, ..) => step,
                Check::Requirements(world, ..) => self.graph.worlds.summary(world).last_step_seen,
                Check::Budget(_) | Check::Shown(..) => Step::MAX,
            };
            let holds = !changes.reach(last_step_seen, since)
                || (!dependencies.consulted.is_some_and(|part| changes.touch(part, since))
                    && reads.iter().all(|read| self.is_unchanged(*read, since)));
            if holds && let Some((dependencies, _)) = self.graph.passed.get_mut(&check) {
                dependencies.reads = reads;
                return Some(marks);
            }
            self.graph.passed.remove(&check);
        }
        self.watch_reads();
        None
    }

    /// Ends a check, and remembers it if it has passed. What it found out must depend on nothing but its questions and
    /// the character's level.
    pub fn end_check(&mut self, check: Check, has_passed: bool) {
        if let Some(mut dependencies) = self.graph.watched.take().filter(|_| has_passed) {
            if dependencies.reads.len() > MOST_READS_WITH_REPEATS {
                let mut seen = FxHashSet::default();
                dependencies.reads.retain(|(id, _)| seen.insert(*id));
                dependencies.reads.shrink_to_fit();
            }
            dependencies.consulted = Some(HistoryPart::Level.with(dependencies.consulted));
            self.graph.passed.insert(check, (dependencies, self.graph.revision + 1));
        }
    }

    /// Starts to note what questions from outside the graph depend on.
    pub fn watch_reads(&mut self) {
        self.graph.watched = Some(Dependencies::default());
    }
}
