//! What a character has set and chosen, step by step.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Fault, LineMistake, Outcome, nesting::HoldingCircle};
use crate::{
    program::{DefinitionId, EntryId, Group, PickId, Program},
    source::Span,
};

/// A level from 0 on, or [`NOW`]. A book without levels has step 1 alone.
pub(crate) type Step = u16;

/// The step after the last level.
pub(crate) const NOW: Step = Step::MAX;

/// A character's lines, worked out.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// The character's level.
    pub level: Step,
    /// The step that the sheet shows.
    pub now: Step,
    /// Whether the character is taken back to an earlier level.
    pub is_cut_short: bool,
    /// What each input is set to, in the order of the steps. An entry's input is kept for the bare entry, unless each
    /// pick has its own.
    pub inputs: FxHashMap<(DefinitionId, Option<PickId>), Vec<Set>>,
    /// Every copy that was ever chosen, in the order of the steps.
    pub chosen: Vec<Chosen>,
    /// Positions in `chosen`.
    pub by_entry: FxHashMap<EntryId, Vec<usize>>,
    pub by_choice: FxHashMap<ChoiceSlot, Vec<usize>>,
    pub by_owner: FxHashMap<PickId, Vec<usize>>,
    /// The lines that set a choice or an input of one pick.
    pub lines_for_picks: Vec<(DefinitionId, PickId, Span)>,
    pub circles: Vec<HoldingCircle>,
    /// The positions of the copies that are given up or replaced.
    pub ending: Vec<usize>,
    /// The entries of each group of several that are ever chosen or are rules, in declared order.
    pub by_group: FxHashMap<Group, Vec<EntryId>>,
    /// The choices that have a line without a value, from that line's step on.
    pub failed_choices: FxHashMap<ChoiceSlot, (Step, Fault)>,
    /// The head of the first block that names each level.
    pub heads: BTreeMap<Step, Span>,
    /// Whether a line has an error that the checker reported.
    pub broken: bool,
    /// Whether it is not even known what such a line sets.
    pub has_lost_lines: bool,
    /// The lines that cannot be carried out.
    pub mistakes: Vec<LineMistake>,
    pub company: super::sheets::Company,
}

/// An input's value from a step on.
#[derive(Clone, Debug)]
pub(crate) struct Set {
    pub step: Step,
    pub value: Outcome,
    pub span: Span,
}

/// A choice of the sheet, or of one pick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ChoiceSlot {
    pub choice: DefinitionId,
    /// The pick, in its canonical form.
    pub owner: Option<PickId>,
}

impl From<DefinitionId> for ChoiceSlot {
    fn from(choice: DefinitionId) -> Self {
        Self { choice, owner: None }
    }
}

/// One copy of a pick, taken by a choice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chosen {
    pub choice: DefinitionId,
    /// The pick whose choice that is. The copy is taken only while that pick is.
    pub owner: Option<PickId>,
    pub entry: EntryId,
    pub pick: PickId,
    pub canonical: PickId,
    /// Which copy of its pick it is, from 1: in its own choice if that has an owner, and else in those of the sheet.
    pub nth: i64,
    /// The first step that has it. A line outside any block is there at level 0, and counts for level 1.
    pub from: Step,
    /// A step by which it has been taken for certain, or else *now*.
    pub surely_taken: Step,
    /// The first step that no longer has it, and the `-=` line if it was given up.
    pub until: Option<(Step, Option<Span>)>,
    pub span: Span,
}

impl Chosen {
    /// The step at which it is paid for and checked.
    pub fn step(&self) -> Step {
        self.from.max(1)
    }

    /// Its choice, with the owner.
    pub fn slot(&self) -> ChoiceSlot {
        ChoiceSlot { choice: self.choice, owner: self.owner }
    }

    /// The choice within which its copies are counted. Those of the sheet count together.
    pub fn counted_in(&self) -> Option<ChoiceSlot> {
        self.owner.map(|_| self.slot())
    }

    /// Whether this may be the first step at which it is taken.
    pub fn may_be_new_at(&self, step: Step) -> bool {
        (self.step()..=self.surely_taken).contains(&step)
    }

    /// Whether its choice has it at this step.
    pub fn is_held_at(&self, step: Step) -> bool {
        self.from <= step && self.until.is_none_or(|(until, _)| step < until)
    }
}

impl History {
    /// Fills in what follows from the chosen copies.
    pub(super) fn index(&mut self, program: &Program) {
        self.ending = (0..self.chosen.len()).filter(|position| self.chosen[*position].until.is_some()).collect();
        self.find_when_surely_taken();
        let mut entries: Vec<_> = self.by_entry.keys().chain(&program[program.built_in.rule].entries).collect();
        entries.sort_unstable();
        entries.dedup();
        for &entry in entries {
            for group in program.groups_of(entry).filter(|group| !matches!(group, Group::Entry(_))) {
                self.by_group.entry(group).or_default().push(entry);
            }
        }
    }

    /// An owned copy is taken for certain once a choice of the sheet has its owner.
    fn find_when_surely_taken(&mut self) {
        let mut owners = FxHashMap::<PickId, Chosen>::default();
        for copy in
            self.chosen.iter().filter(|copy| copy.owner.is_none() && self.by_owner.contains_key(&copy.canonical))
        {
            owners.entry(copy.canonical).or_insert(*copy);
        }
        for copy in &mut self.chosen {
            let Some(owner) = copy.owner.map(|owner| owners.get(&owner)) else { continue };
            let together = owner.map(|owner| (owner, owner.step().max(copy.step())));
            copy.surely_taken = together.filter(|(owner, step)| owner.is_held_at(*step)).map_or(NOW, |(_, step)| step);
        }
    }

    /// The level that a step belongs to.
    pub fn level_at(&self, step: Step) -> Step {
        if step == NOW { self.level } else { step }
    }

    /// The step before, leaving level 0 out.
    pub fn step_before(&self, step: Step) -> Option<Step> {
        if step == NOW { Some(self.level) } else { step.checked_sub(1).filter(|before| *before > 0) }
    }

    /// Level 1, level 2 and so on, and then *now*.
    pub fn steps(&self) -> impl Iterator<Item = Step> + use<> {
        (1..=self.level).chain((self.now == NOW).then_some(NOW))
    }

    /// The line that gives an input its value at a step.
    pub fn input(&self, input: DefinitionId, whose: Option<PickId>, step: Step, each_level: bool) -> Option<&Set> {
        let sets = self.inputs.get(&(input, whose))?;
        let latest = sets[..sets.partition_point(|set| set.step <= step)].last()?;
        (!each_level || latest.step == self.level_at(step)).then_some(latest)
    }
}
