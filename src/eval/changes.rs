//! Which parts of a character's history have changed, and when, so that a change disturbs only what looked at them.

use rustc_hash::FxHashMap;

use super::{Chosen, History, Step, history::Set};
use crate::program::{DefinitionId, Group, PickId, Program};

/// A part of the history that a computation can look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum HistoryPart {
    /// The character's level.
    Level,
    /// The lines that set an input or a choice.
    Lines(DefinitionId),
    /// The chosen copies of these entries.
    Copies(Group),
    /// The copies in the choices of this pick.
    OwnedBy(PickId),
    /// Stands for several parts, and for an answer that holds only until the next change, whatever that is.
    Any,
}

impl HistoryPart {
    /// What stands for this part and another together. A new level counts as a change of every part.
    pub fn with(self, other: Option<Self>) -> Self {
        match (self, other) {
            (_, None | Some(Self::Level)) => self,
            (Self::Level, Some(other)) => other,
            (_, Some(other)) if other == self => self,
            _ => Self::Any,
        }
    }
}

/// The revisions in which the parts of the history last changed.
#[derive(Clone, Default)]
pub(super) struct Changes {
    of_parts: FxHashMap<HistoryPart, u32>,
    of_all_parts: u32,
    /// The first step that each change reached, for the changes that no later one has covered. Both numbers rise.
    first_steps: Vec<(Step, u32)>,
}

impl Changes {
    /// Notes that anything from a step on may be different in this revision.
    pub fn note_everything(&mut self, from: Step, revision: u32) {
        self.of_all_parts = revision;
        self.note_step(from, revision);
    }

    /// Notes what is different in the history of this revision.
    pub fn note_differences(&mut self, program: &Program, [old, new]: [&History; 2], revision: u32) {
        if old.now != new.now {
            return self.note_everything(0, revision);
        }
        if old.level != new.level {
            self.note_everything(old.level.min(new.level) + 1, revision);
        }
        let mut note = |part, step| {
            self.of_parts.insert(part, revision);
            self.note_step(step, revision);
        };
        for (one, other) in [(old, new), (new, old)] {
            // What both have is compared the first time round.
            let is_first = std::ptr::eq(one, old);
            for (target, sets) in &one.inputs {
                let others = other.inputs.get(target);
                if (is_first || others.is_none())
                    && let Some(step) = first_other_set(sets, others.map_or(&[], Vec::as_slice))
                {
                    note(HistoryPart::Lines(target.0), step);
                }
            }
            for (slot, failure) in &one.failed_choices {
                if other.failed_choices.get(slot) != Some(failure) {
                    note(HistoryPart::Lines(slot.choice), failure.0);
                }
            }
            for (slot, positions) in &one.by_choice {
                let others = other.by_choice.get(slot);
                if (is_first || others.is_none())
                    && let Some(step) = first_other_copy([one, other], [Some(positions), others])
                {
                    note(HistoryPart::Lines(slot.choice), step);
                }
            }
            for (owner, positions) in &one.by_owner {
                let others = other.by_owner.get(owner);
                if (is_first || others.is_none())
                    && let Some(step) = first_other_copy([one, other], [Some(positions), others])
                {
                    note(HistoryPart::OwnedBy(*owner), step);
                }
            }
            for (entry, positions) in &one.by_entry {
                let others = other.by_entry.get(entry);
                if (is_first || others.is_none())
                    && let Some(step) = first_other_copy([one, other], [Some(positions), others])
                {
                    program.groups_of(*entry).for_each(|group| note(HistoryPart::Copies(group), step));
                }
            }
        }
    }

    fn note_step(&mut self, step: Step, revision: u32) {
        if self.first_steps.last().is_none_or(|last| last.1 != revision || last.0 > step) {
            self.first_steps.truncate(self.first_steps.partition_point(|(earlier, _)| *earlier < step));
            self.first_steps.push((step, revision));
        }
    }

    /// Whether anything up to a step has changed after a revision.
    #[inline]
    pub fn reach(&self, step: Step, after: u32) -> bool {
        self.first_steps.iter().rev().take_while(|(_, revision)| *revision > after).any(|(first, _)| *first <= step)
    }

    /// Whether a part has changed after a revision.
    #[inline]
    pub fn touch(&self, part: HistoryPart, after: u32) -> bool {
        part == HistoryPart::Any
            || self.of_all_parts > after
            || self.of_parts.get(&part).is_some_and(|revision| *revision > after)
    }
}

/// The first step at which an input is set differently.
fn first_other_set(one: &[Set], other: &[Set]) -> Option<Step> {
    let same = one.iter().zip(other).take_while(|(one, other)| (one.step, &one.value) == (other.step, &other.value));
    let same = same.count();
    [one, other].iter().filter_map(|sets| Some(sets.get(same)?.step)).min()
}

/// The first step at which the copies at these positions of two histories differ. Where they stand does not count.
fn first_other_copy(histories: [&History; 2], positions: [Option<&Vec<usize>>; 2]) -> Option<Step> {
    let copy = |side: usize, at: usize| Some(&histories[side].chosen[*positions[side]?.get(at)?]);
    let facts = |copy: &Chosen| {
        let until = copy.until.map(|(step, line)| (step, line.is_some()));
        (copy.slot(), copy.pick, copy.nth, copy.from, copy.surely_taken, until)
    };
    let pairs = (0..).map(|at| [copy(0, at), copy(1, at)]);
    let mut pairs = pairs.take_while(|pair| pair.iter().any(Option::is_some));
    pairs.find(|[one, other]| one.map(facts) != other.map(facts))?.iter().flatten().map(|copy| copy.from).min()
}
