//! Draws a diagnostic with its source lines.

use std::fmt;

use super::Diagnostic;

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {} at {:?}", self.code, self.message, self.place)
    }
}
