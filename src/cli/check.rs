//! `rules check`

use std::path::PathBuf;

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Format, Status, output, target::for_each_unit, view::style};
use crate::words::counted;

/// Report every mistake in books and characters
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rules check\n  rules check house.rules --deny-warnings")]
pub(super) struct Check {
    /// Files, folders or bundled books
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Load these house rules on top of each (repeatable)
    #[arg(long, value_name = "BOOK")]
    with: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Check {
    pub fn run(self) -> Status {
        let mut diagnostics = IndexSet::new();
        for_each_unit(&self.paths, &self.with, |unit| {
            diagnostics.extend(unit.map_or_else(|error| error.diagnostics, |rulebook| rulebook.check()))
        });
        let diagnostics = diagnostics.into_iter().collect_vec();
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let warnings = diagnostics.len() - errors;
        output::report(&diagnostics, self.format == Format::Json);
        if self.format == Format::Text {
            let counts = [(errors, "error", "errors"), (warnings, "warning", "warnings")]
                .into_iter()
                .filter(|(count, ..)| *count > 0);
            output::print(&match counts.map(|(count, one, many)| counted(count as u64, one, many)).join(" and ") {
                none if none.is_empty() => style::good("No problems found."),
                counts => format!("Found {counts}."),
            });
        }
        Status::failed_if(errors > 0 || (self.deny_warnings && warnings > 0))
    }
}
