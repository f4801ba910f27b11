//! What the library's calls fail with.

use std::fmt;

use itertools::Itertools;

use crate::diagnostic::Diagnostic;

/// Why a call has no result. Its `Display` draws its diagnostics.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What sort of failure it is.
    pub kind: ErrorKind,
    /// What is wrong, and where; at least one is an error.
    pub diagnostics: Vec<Diagnostic>,
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a book, a character or a level is not there.
    NotFound,
    /// There are several characters, and none was named.
    Ambiguous,
    /// A formula or a line has an error, or computing it meets one.
    Invalid,
    /// The value waits for something that the character has not given.
    Unknown,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        Self { kind, diagnostics: diagnostics.into_iter().collect() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics.iter().format("\n").fmt(out)
    }
}

impl std::error::Error for Error {}
