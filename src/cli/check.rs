//! `rules check`

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
};

use indexmap::IndexSet;
use itertools::Itertools;
use serde::Serialize;

use super::{Format, Status, codes, fix, output, view::style};
use crate::disk::watch::WatchedFiles;
use crate::{Diagnostic, DiskFiles, Files, Loader, source::Origin, words::counted};

/// Report every mistake in books and characters
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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
    /// Mend the mistakes that have only one possible meaning, in these files
    #[arg(long)]
    fix: bool,
    /// Check again whenever a file changes
    #[arg(long, conflicts_with = "fix")]
    watch: bool,
    /// Explain a kind of mistake, such as `needs-rounding`, with a wrong and a mended example
    #[arg(long, value_name = "CODE", conflicts_with_all = ["paths", "with", "deny_warnings", "fix", "watch"])]
    explain: Option<String>,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

const EXAMPLES: &str = "Examples:
  rules check
  rules check house.rules --deny-warnings
  rules check --watch
  rules check --fix
  rules check --explain needs-rounding";

/// How often `--fix` checks again. One fix may uncover the next, as a statement that can now be read is checked.
const MOST_ROUNDS_OF_FIXES: usize = 20;

/// What a check found, and with `--fix` what it changed first.
#[derive(Serialize)]
struct Findings {
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed: Option<Vec<fix::Change>>,
    diagnostics: Vec<Diagnostic>,
}

impl Check {
    pub fn run(self) -> Status {
        match &self.explain {
            Some(code) => codes::explain(code, self.format),
            None if self.watch => self.keep_checking(),
            None if self.fix => self.report(&self.mend()),
            None => self.report(&self.look(&DiskFiles::new())),
        }
    }

    fn look(&self, files: &dyn Files) -> Findings {
        let loader = self.with.iter().fold(Loader::new(files), Loader::with);
        let mut diagnostics = IndexSet::new();
        for path in &self.paths {
            match loader.load_all(path) {
                Ok(units) => diagnostics
                    .extend(units.flat_map(|unit| unit.map_or_else(|error| error.diagnostics, |book| book.check()))),
                Err(error) => diagnostics.extend(error.diagnostics),
            }
        }
        Findings { fixed: None, diagnostics: diagnostics.into_iter().collect() }
    }

    fn mend(&self) -> Findings {
        let (files, is_own) = (DiskFiles::new(), self.own_files());
        let (mut fixed, mut failures) = (Vec::new(), IndexSet::new());
        let mut diagnostics = self.look(&files).diagnostics;
        for _ in 0..MOST_ROUNDS_OF_FIXES {
            let (changes, errors) = fix::apply(&diagnostics, &is_own);
            failures.extend(errors);
            if changes.is_empty() {
                break;
            }
            fixed.extend(changes);
            diagnostics = self.look(&files).diagnostics;
        }
        diagnostics.extend(failures);
        Findings { fixed: Some(fixed), diagnostics }
    }

    /// Tells the files at or under the paths that were named from those that they only use.
    fn own_files(&self) -> impl Fn(&Origin) -> bool {
        let named = self.paths.iter().chain(&self.with).filter_map(|path| Path::canonicalize(path).ok()).collect_vec();
        move |origin| matches!(origin, Origin::Disk(file) if named.iter().any(|path| file.starts_with(path)))
    }

    /// Checks until the process is stopped or nobody reads its results. In JSON each result is one line.
    fn keep_checking(&self) -> Status {
        loop {
            let files = WatchedFiles::default();
            let findings = self.look(&files);
            match self.format {
                Format::Json => output::print_json_line(&findings),
                Format::Text => {
                    if std::io::stdout().is_terminal() {
                        output::clear_screen();
                    }
                    self.report(&findings);
                    output::print(&style::faint("Watching for changes. Ctrl+C stops.\n"));
                }
            }
            if output::is_closed() {
                return Status::Fine;
            }
            files.wait_for_change();
        }
    }

    fn report(&self, findings: &Findings) -> Status {
        let Findings { fixed, diagnostics } = findings;
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let warnings = diagnostics.len() - errors;
        match self.format {
            Format::Json => output::print_json(findings),
            Format::Text => {
                fixed.iter().flatten().for_each(|change| output::print(&change.describe()));
                output::draw(diagnostics);
                output::print(&self.summary(diagnostics, errors, warnings));
            }
        }
        Status::failed_if(errors > 0 || (self.deny_warnings && warnings > 0))
    }

    fn summary(&self, diagnostics: &[Diagnostic], errors: usize, warnings: usize) -> String {
        let counts = [(errors, "error", "errors"), (warnings, "warning", "warnings")].into_iter();
        let counts = counts.filter(|(count, ..)| *count > 0).map(|(count, one, many)| counted(count as u64, one, many));
        let (counts, is_own) = (counts.collect_vec().join(" and "), self.own_files());
        let fixes = diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref());
        match fixes.filter(|fix| !self.fix && fix.certain && is_own(&fix.place.source.origin)).count() {
            _ if diagnostics.is_empty() => style::good("No problems found."),
            0 => format!("Found {counts}."),
            fixable => format!("Found {counts}. `--fix` can mend {fixable}."),
        }
    }
}
