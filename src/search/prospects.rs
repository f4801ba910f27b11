//! Finds the picks that would help the aims, by trying them on a draft whether they are legal or not.

use itertools::Itertools;

use super::{
    draft::{Chooser, Draft},
    space::{is_list_choice, must_be_made},
};
use crate::{
    eval::{ChoiceSlot, Step},
    order::Ordered,
    program::{EntryId, PickId},
};

/// How many picks of one entry are tried.
const MOST_PICKS: usize = 12;

/// A pick that would help.
#[derive(Clone)]
struct Prospect {
    pick: PickId,
    gain: f64,
    /// How often it has been tried in vain.
    failures: u32,
}

/// What one line of search has learned of the picks. They are numbered by its draft.
#[derive(Clone)]
pub(super) struct Prospects {
    /// The entries that may be taken, each with how likely it is to matter.
    entries: Vec<(EntryId, f64)>,
    known: Vec<Prospect>,
    /// The picks whose number of copies may matter: all those of an entry, once it has mattered for one.
    pub counted: Vec<PickId>,
}

impl Prospects {
    pub fn new(draft: &Draft) -> Self {
        let space = draft.space;
        let reads = draft.taste.sought.map_or_else(|| space.reads_of_aims(), |entry| space.reads_of_way_to(entry));
        let weight = |entry| 0.02 + space.nearness(reads, entry) + if space.is_single(entry) { 0.3 } else { 0.0 };
        let entries = space.offered.iter().map(|&entry| (entry, weight(entry))).collect();
        Self { entries, known: Vec::new(), counted: Vec::new() }
    }

    /// Any entry that may be taken.
    pub fn draw_entry(&self, draft: &mut Draft) -> Option<PickId> {
        Some(self.entries[draft.random.weighted(&self.entries, |(_, weight)| *weight)?].0.into())
    }

    /// A pick that is known to help, and has not often failed to.
    pub fn draw_known(&self, draft: &mut Draft) -> Option<PickId> {
        let weight = |known: &Prospect| known.gain.sqrt() / f64::from(1 + known.failures);
        Some(self.known[draft.random.weighted(&self.known, weight)?].pick)
    }

    /// Notes what has come of taking a pick.
    pub fn note(&mut self, pick: PickId, has_helped: bool) {
        if let Some(known) = self.known.iter_mut().find(|known| known.pick == pick) {
            known.failures = if has_helped { 0 } else { known.failures + 1 };
        }
    }

    /// Forgets the picks that are known to help, and gives them, the best first.
    pub fn take_known(&mut self) -> Vec<PickId> {
        self.known.drain(..).ordered_by(|one, other| other.gain.total_cmp(&one.gain)).map(|known| known.pick).collect()
    }

    /// Tries so many entries, mostly those that are likely to matter.
    pub fn scan(&mut self, draft: &mut Draft, count: usize) {
        let (space, level) = (draft.space, draft.state.level);
        let (slots, merit) = (draft.slots(level), draft.merit());
        let drawn = self.entries.iter().filter_map(|&(entry, weight)| {
            let slot = slots.iter().find(|slot| space.takers(entry).contains(&slot.choice))?;
            Some((entry, *slot, draft.random.fraction() / weight))
        });
        for (entry, slot, _) in drawn.ordered_by(|one, other| one.2.total_cmp(&other.2)).take(count) {
            let (picks, mut is_counted) = (draft.picks_to_try(entry), false);
            for &pick in &picks {
                let counts = is_list_choice(draft.program, slot.choice) && draft.is_repeatable(pick, level);
                let slope = if counts { draft.slope_of_copies(slot, pick, merit) } else { 0.0 };
                let gain = if slope > 0.0 { slope } else { draft.gain_of(slot, pick, 1, merit).unwrap_or(0.0) };
                is_counted |= slope > 0.0;
                if gain > 0.0 && !self.known.iter().any(|known| known.pick == pick) {
                    self.known.push(Prospect { pick, gain, failures: 0 });
                }
            }
            if is_counted {
                self.counted = self.counted.drain(..).chain(picks).unique().collect();
            }
        }
    }
}

impl Draft<'_> {
    /// The picks of an entry with one option, if there are few, and else any two.
    fn picks_to_try(&mut self, entry: EntryId) -> Vec<PickId> {
        let level = self.state.level;
        let all = (self.program[entry].options.len() == 1).then(|| self.every_pick(entry, Vec::new(), level)).flatten();
        let mut picks = all.unwrap_or_else(|| {
            [false, true]
                .into_iter()
                .filter_map(|is_bold| self.draw_pick(entry.into(), level, is_bold))
                .dedup()
                .collect()
        });
        self.random.shuffle(&mut picks);
        picks.truncate(MOST_PICKS);
        picks
    }

    /// What copies of a pick would add to the `merit` that the draft has. Giving it one where it had none counts as 1.
    pub fn gain_of(&mut self, slot: ChoiceSlot, pick: PickId, copies: usize, merit: Option<f64>) -> Option<f64> {
        let is_of_any_level = self.program[slot.choice].each_level && must_be_made(self.program, slot.choice);
        let step = if is_of_any_level { self.random.between(1, self.state.level.into()) as Step } else { 1 };
        if self.limit.is_some()
            || (!is_list_choice(self.program, slot.choice) && self.chooser_of(slot, step) == Some(Chooser::Player))
        {
            return None;
        }
        let snapshot = self.snapshot();
        self.take(slot, step, pick, copies);
        let with = self.merit();
        self.restore(&snapshot);
        with.map(|with| merit.map_or(1.0, |without| with - without))
    }
}
