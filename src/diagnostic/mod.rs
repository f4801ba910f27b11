//! Errors and warnings, as plain data.

mod code;
mod draw;
mod problem;

pub use code::Code;
pub(crate) use problem::Problem;
use serde::Serialize;

use crate::source::Place;

/// An error or a warning at its place. Its `Display` draws it with its source lines.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it is an error.
    pub severity: Severity,
    /// The kind of mistake.
    pub code: Code,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is wrong.
    #[serde(flatten)]
    pub place: Place,
    /// What to do about it.
    pub help: Option<String>,
    /// The places that belong to it; the first is `place` itself.
    pub labels: Vec<Label>,
    /// An edit that mends it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// The edits for what else may have been meant, which editors offer too.
    #[serde(skip)]
    pub(crate) other_fixes: Vec<Fix>,
}

impl Diagnostic {
    /// Whether this is an error and not a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl std::error::Error for Diagnostic {}

/// How bad a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The book or the character is wrong.
    Error,
    /// Probably not what was meant, or not finished.
    Warning,
}

/// A place with a few words about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Label {
    /// The place.
    #[serde(flatten)]
    pub place: Place,
    /// The words; may be empty.
    pub message: String,
}

/// An edit that mends a mistake.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// The text to replace.
    #[serde(flatten)]
    pub place: Place,
    /// What to write instead.
    pub replacement: String,
    /// Whether it can only be what the author meant.
    pub certain: bool,
}
