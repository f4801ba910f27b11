//! `rules test`

use std::path::PathBuf;

use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::json;

use super::{
    Format, Status, output,
    target::{for_each_unit, has_errors},
    view::{self, style},
};
use crate::{TestResult, text::printable};

/// Run the `test` blocks of files and folders
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rules test\n  rules test gamma")]
pub(super) struct Test {
    /// Files, folders or bundled books
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Load these house rules on top of each (repeatable)
    #[arg(long, value_name = "BOOK")]
    with: Vec<PathBuf>,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Test {
    pub fn run(self) -> Status {
        let (mut diagnostics, mut results) = (IndexSet::new(), Vec::new());
        for_each_unit(&self.paths, &self.with, |unit| match unit {
            Ok(rulebook) => {
                diagnostics.extend(rulebook.diagnostics().iter().cloned());
                results.extend(rulebook.test());
            }
            Err(error) => diagnostics.extend(error.diagnostics),
        });
        let diagnostics = diagnostics.into_iter().collect_vec();
        let results =
            results.into_iter().unique_by(|result| (result.place.to_string(), result.place.column())).collect_vec();
        let failed = results.iter().filter(|result| !result.failures.is_empty()).count();
        let passed = results.len() - failed;
        match self.format {
            Format::Json => output::print_json(
                &json!({ "passed": passed, "failed": failed, "tests": results, "diagnostics": diagnostics }),
            ),
            Format::Text => {
                output::draw(&diagnostics);
                results.iter().filter(|result| !result.failures.is_empty()).for_each(print_failure);
                output::print(&format!("{passed} passed, {failed} failed"));
            }
        }
        Status::failed_if(failed > 0 || has_errors(&diagnostics))
    }
}

fn print_failure(result: &TestResult) {
    output::print(&format!(
        "{} {}  {}\n",
        style::bad("FAILED"),
        printable(&result.title),
        style::faint(&printable(&result.place.to_string()))
    ));
    for failure in &result.failures {
        failure.diagnostics.iter().take(10).for_each(|diagnostic| output::print(&(diagnostic.draw(true) + "\n")));
        if let Some(explanation) = &failure.explanation {
            output::print(&(view::explanation::text(explanation, output::width()) + "\n"));
        }
    }
}
