//! The errors of commands that are about a file or a name as a whole.

use std::io;

use crate::{Code, Error, ErrorKind, diagnostic::Problem, source::Sources};

/// The error for a path or a name that a command does nothing with.
pub(super) fn refusal(name: &str, message: String, help: &str) -> Error {
    let (sources, span) = Sources::of_typed(name, "");
    Error::new(ErrorKind::Invalid, [Problem::error(Code::File, span, message).help(help).locate(&sources)])
}

/// The error for a file that cannot be written.
pub(super) fn unwritable(name: &str, error: &io::Error, help: &str) -> Error {
    refusal(name, format!("`{name}` cannot be written: {error}"), help)
}

/// The error for a rule file that cannot be replaced.
pub(super) fn unreplaced(name: &str, error: &io::Error) -> Error {
    refusal(name, format!("\"{name}\" cannot be written: {error}"), "The file is as it was.")
}
