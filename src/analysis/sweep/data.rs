//! What a sweep gives.

use serde::Serialize;

use crate::{Code, Value};

/// Values as a character varies. It is serialized as `rules sweep --format json` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SweepTable {
    /// What varies.
    pub over: Vec<SweepAxis>,
    /// What is computed: each formula, for the character and then for those beside it.
    pub columns: Vec<SweepColumn>,
    /// One for each point of the grid. The last axis changes most often.
    pub rows: Vec<SweepRow>,
}

/// Something that varies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SweepAxis {
    /// An input, a choice, or `level`.
    pub name: String,
    /// What it is set to in turn.
    pub values: Vec<Value>,
}

/// A formula for one of the characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SweepColumn {
    /// The formula.
    pub formula: String,
    /// The name that was given to [`crate::Sweep::beside`]; nothing for the first character.
    pub with: Option<String>,
}

/// One point of the grid.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SweepRow {
    /// The value of each axis.
    pub over: Vec<Value>,
    /// The value of each column, or nothing where a mark says why not.
    pub values: Vec<Option<Value>>,
    /// What is wrong here.
    pub marks: Vec<SweepMark>,
}

/// What is wrong at a point of a sweep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SweepMark {
    /// Whether a value is missing, or a rule broken.
    pub kind: SweepMarkKind,
    /// The kind of mistake.
    pub code: Code,
    /// The mistake in words.
    pub message: String,
    /// Which character it is about, as in [`SweepColumn::with`].
    pub with: Option<String>,
}

/// The sorts of [`SweepMark`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SweepMarkKind {
    /// A value meets an error, or waits for something.
    Failed,
    /// The character breaks a rule. Its values are still computed.
    Illegal,
}
