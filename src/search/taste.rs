//! Which picks a draft leans to. It knows no game: a character likes what its race and its class name.

use super::{draft::Draft, space::must_be_made};
use crate::program::EntryId;

/// How much likelier an entry is that is asked for. What it names in turn gets a tenth of that, and so on.
const LONGING: f64 = 3_000.0;

/// An entry that names more than this is a list of many things, and no path to one of them.
const MOST_FOLLOWED: usize = 12;

/// The leanings of one draft.
#[derive(Clone, Default)]
pub(super) struct Taste {
    /// How many times in a hundred a choice of each level turns to another pick than the last.
    pub fickleness: usize,
    /// Whether it tries unusual options and costly picks as readily as the usual ones.
    pub is_bold: bool,
    /// Whether it may set any input to meet a requirement, as a player may.
    pub varies_all: bool,
    /// An entry that it has to have, besides what the aims ask.
    pub sought: Option<EntryId>,
    /// How much likelier each entry is because it is asked for. It may be empty.
    pub longings: Vec<f64>,
    /// How often the picks that define the character name each entry.
    mentions: Vec<u8>,
}

impl Draft<'_> {
    /// Draws the leanings of a new character. It longs for each entry that the conditions name, so many times in a
    /// hundred.
    pub fn draw_taste(&mut self, longing_percent: usize) {
        let fickleness = if self.random.percent(80) { 0 } else { 20 };
        self.taste = Taste { fickleness, sought: self.taste.sought, ..Taste::default() };
        let named = self.taste.sought.into_iter().chain(self.space.aims.named_entries());
        for entry in named.filter(|entry| (entry.0 as usize) < self.program.entries.len()) {
            if self.random.percent(longing_percent) {
                self.long_for(entry, LONGING);
            }
        }
    }

    /// Makes an entry likelier, with what it needs and with one of the entries that lead to it.
    fn long_for(&mut self, entry: EntryId, strength: f64) {
        self.taste.longings.resize(self.program.entries.len(), 1.0);
        let (space, known) = (self.space, &mut self.taste.longings[entry.0 as usize]);
        if *known >= strength {
            return;
        }
        *known = strength;
        let is_alike = |other: &EntryId| space.program[*other].kind == space.program[entry].kind;
        let is_single = space.is_single(entry);
        if !is_single && space.mentions(entry).len() <= MOST_FOLLOWED {
            space.mentions(entry).iter().for_each(|named| self.long_for(*named, strength / 10.0));
        }
        let leading: Vec<_> = space.mentioned_by(entry).iter().copied().filter(|other| !is_alike(other)).collect();
        if let Some(leader) = self.random.one_of(&leading).filter(|_| !is_single) {
            self.long_for(leader, strength / 10.0);
        }
    }

    /// Notes what the picks of the single choices name. A pick of each level counts the most.
    pub fn refresh_taste(&mut self) {
        let (space, mut mentions) = (self.space, vec![0u8; self.program.entries.len()]);
        let mut seen = Vec::new();
        for copy in self.evaluator().history.chosen.iter().filter(|copy| must_be_made(space.program, copy.choice)) {
            if !seen.contains(&copy.entry) {
                seen.push(copy.entry);
                let weight = 1 + u8::from(space.program[copy.choice].each_level);
                for named in space.mentions(copy.entry) {
                    mentions[named.0 as usize] = mentions[named.0 as usize].saturating_add(weight);
                }
            }
        }
        self.taste.mentions = mentions;
    }

    /// How likely an entry is to be drawn, beside one that nothing speaks for.
    pub fn liking(&self, entry: EntryId) -> f64 {
        let mentions = self.taste.mentions.get(entry.0 as usize).map_or(0.0, |count| f64::from(*count));
        (1.0 + mentions * mentions) * self.taste.longings.get(entry.0 as usize).unwrap_or(&1.0)
    }
}
