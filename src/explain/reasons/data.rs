//! Reasons as plain data.

use serde::Serialize;

use crate::{source::Place, value::Value};

/// One line of an explanation in a player's words.
///
/// Where all the counted reasons of a number are [`ReasonOperation::Add`], their values add up to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// The words. They may be put differently in a later release.
    pub label: String,
    /// Its value, unless that is unknown or has an error, or the line only states a condition. What is added has its
    /// sign.
    pub value: Option<Value>,
    /// What it does to the value that it is a reason of.
    pub operation: ReasonOperation,
    /// Whether it counts.
    pub counted: bool,
    /// The condition under which it counts, or why it does not.
    pub because: Option<String>,
    /// Where it stands.
    #[serde(flatten, serialize_with = "crate::explain::tree::file_and_line")]
    pub place: Option<Place>,
    /// The house rule that made it.
    pub house_rule: Option<String>,
    /// Whether its own reasons stand earlier in this explanation, and so not here.
    pub repeated: bool,
    /// Whether a greater depth would show reasons under it.
    pub has_more: bool,
    /// Its own reasons.
    pub reasons: Vec<Reason>,
    #[serde(skip)]
    pub(super) look: Look,
}

/// What a [`Reason`] does to the value above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReasonOperation {
    /// It is added.
    Add,
    /// It multiplies the lines before it.
    Multiply,
    /// It is the value, or takes the place of the starting value.
    Set,
    /// It is a minimum.
    Raise,
    /// It is a maximum.
    Cap,
    /// The value is computed from it in another way.
    From,
}

/// How a line is laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Look {
    /// How many bytes at the start of the label name what the line is about.
    pub subject_length: usize,
    /// Whether its figure shows its operation: `+2`, `= 2`.
    pub is_signed: bool,
    /// Whether its label sums up its own reasons, so that those wait one level longer.
    pub is_summed_up: bool,
    /// Whether it is words alone, and has no value by design.
    pub is_remark: bool,
}
