//! What a playtest has found, as plain data.

use serde::Serialize;

use crate::{diagnostic::Diagnostic, number::Number, source::Place, value::Value};

/// What many characters have shown of some books.
#[derive(Serialize)]
pub(crate) struct Exploration {
    /// The title of the game, and then those of its house rules.
    pub books: Vec<String>,
    /// How many legal characters were looked at.
    pub characters: u64,
    /// The highest level that was aimed at, where there are levels.
    pub level: Option<u16>,
    pub errors: Vec<Trouble>,
    pub dead_ends: Vec<Trouble>,
    /// How many entries some choice offers.
    pub offered: usize,
    /// The names of those that no legal character had.
    pub never_taken: Vec<String>,
    /// The same entries, each with what stopped it.
    pub obstacles: Vec<NeverTaken>,
    pub ranges: Vec<NumberRange>,
    /// What the house rules change, if there are any.
    pub changes: Option<Changes>,
}

/// An error or a dead end, with the smallest character that was found to meet it.
#[derive(Serialize)]
pub(crate) struct Trouble {
    pub diagnostic: Diagnostic,
    /// The character's file.
    pub character: String,
    /// Whether there are house rules, and it was not met without them.
    pub is_new: bool,
}

/// An entry that no legal character had.
#[derive(Serialize)]
pub(crate) struct NeverTaken {
    pub name: String,
    pub label: String,
    pub kind: String,
    /// What stopped the character that came nearest.
    pub reasons: Vec<Obstacle>,
}

/// A reason why an entry was not taken.
#[derive(Serialize)]
pub(crate) struct Obstacle {
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
}

/// The values that one number of the sheet had. A roll counts by its mean.
#[derive(Serialize)]
pub(crate) struct NumberRange {
    /// Its formula, as the sheet has it.
    pub formula: String,
    pub label: String,
    pub levels: Vec<LevelRange>,
    pub lowest: Extreme,
    pub highest: Extreme,
    /// Its values without the house rules, if there are any and the sheet has it there too.
    pub by_the_book: Option<Vec<LevelRange>>,
}

/// The lowest and the highest value at a level.
#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct LevelRange {
    pub level: Option<u16>,
    #[serde(serialize_with = "as_value")]
    pub low: Number,
    #[serde(serialize_with = "as_value")]
    pub high: Number,
}

/// The lowest or the highest value of all.
#[derive(Serialize)]
pub(crate) struct Extreme {
    #[serde(serialize_with = "as_value")]
    pub value: Number,
    pub level: Option<u16>,
    /// The picks and inputs without which it would be another, those that matter most first.
    pub picks: Vec<String>,
}

/// What house rules make possible, and what they break besides errors.
#[derive(Serialize)]
pub(crate) struct Changes {
    /// The entries that were taken only with them.
    pub newly_taken: Vec<String>,
    /// The entries that were taken only without them.
    pub no_longer_taken: Vec<String>,
    /// The errors and dead ends that were met only without them.
    pub mended: Vec<Diagnostic>,
}

impl NumberRange {
    /// Whether the house rules move it at some level that was seen both with and without them.
    pub fn has_moved(&self) -> bool {
        let mut before = self.by_the_book.iter().flatten();
        before.any(|before| self.levels.iter().any(|after| after.level == before.level && after != before))
    }
}

fn as_value<S: serde::Serializer>(number: &Number, serializer: S) -> Result<S::Ok, S::Error> {
    Value::of_number(number.clone()).serialize(serializer)
}
