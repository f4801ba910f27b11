//! Explanations as plain data.

use serde::{Serialize, ser::SerializeMap};

use super::Reason;
use crate::{diagnostic::Diagnostic, source::Place, value::Value};

/// How far down an explanation goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// So many levels of values under the one that is explained.
    Levels(usize),
    /// Down to the inputs, or to 100 levels.
    All,
}

impl Depth {
    pub(super) fn levels(self) -> usize {
        const MOST: usize = 100;
        if let Self::Levels(levels) = self { levels.min(MOST) } else { MOST }
    }
}

impl Default for Depth {
    fn default() -> Self {
        Self::Levels(2)
    }
}

/// A value, and where it comes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// What it is, in the book's words.
    pub label: String,
    /// Its value, unless it is unknown or has an error.
    pub value: Option<Value>,
    /// Its formula, as it is written.
    pub formula: Option<String>,
    /// The formula with its numbers put in, where that differs.
    pub numbers: Option<String>,
    /// What it is before its effects, where it has any.
    pub base: Option<Value>,
    /// Where it comes from if not from a formula, or why it has no value.
    pub note: Option<String>,
    /// The `##` lines of its declaration.
    pub description: Option<String>,
    /// Where its formula stands, or the line that sets it.
    #[serde(flatten, serialize_with = "file_and_line")]
    pub place: Option<Place>,
    /// The house rule that wrote its formula.
    pub house_rule: Option<String>,
    /// Whether it is expanded earlier in this explanation, and so not here.
    pub repeated: bool,
    /// Whether a greater depth would show more of it.
    pub has_more: bool,
    /// The values that its formula reads.
    pub inputs: Vec<Explanation>,
    /// Every effect on it of a taken pick, whether it counts or not.
    pub effects: Vec<EffectExplanation>,
    /// The same in a player's words, without formulas. Only the root of an explanation has them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<Reason>,
    /// The error for the limit that was met while explaining, so that some lines may be missing. Only on the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<Diagnostic>,
}

/// One effect on a value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EffectExplanation {
    /// The pick that has it, as a formula writes it.
    pub source: String,
    /// That pick's label.
    pub label: String,
    /// `:=`, `raise base`, `+=`, `-=`, `*=`, `raise` or `cap`.
    pub operation: String,
    /// Its amount, unless that cannot be computed.
    pub amount: Option<Value>,
    /// The amount's formula, unless that is a constant.
    pub formula: Option<String>,
    /// That formula with its numbers put in.
    pub numbers: Option<String>,
    /// Its type of bonus.
    #[serde(rename = "type")]
    pub bonus: Option<String>,
    /// Whether it counts.
    pub applied: bool,
    /// Why it does not count.
    pub reason: Option<String>,
    /// Where it stands.
    #[serde(flatten)]
    pub place: Place,
    /// The house rule that wrote it.
    pub house_rule: Option<String>,
    /// The values that its amount reads.
    pub inputs: Vec<Explanation>,
}

impl Explanation {
    /// Says where the value comes from, unless the note says why there is none.
    pub(super) fn remark(&mut self, note: impl Into<String>) {
        self.note.get_or_insert_with(|| note.into());
    }
}

pub(super) fn file_and_line<S: serde::Serializer>(place: &Option<Place>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(2))?;
    map.serialize_entry("file", &place.as_ref().map(Place::file))?;
    map.serialize_entry("line", &place.as_ref().map(Place::line))?;
    map.end()
}
