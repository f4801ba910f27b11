//! `rules explore`

use std::path::PathBuf;

use serde::Serialize;

use super::{
    Status,
    output::{self, WithDiagnostics},
    progress,
    target::has_errors,
    view,
};
use crate::{
    Code, Diagnostic, DiskFiles, Error, ErrorKind, Loader,
    api::LoadCache,
    builder::{Builder, StartOptions},
    diagnostic::Problem,
    search::{self, Exploration, Playtest},
    source::Sources,
};

const EXAMPLES: &str = "Examples:
  rules explore my_game
  rules explore srd5 --with house.rules -o playtest.html
  rules explore gamma --level 10 --vary base --effort 3";

/// Playtest a book with many characters: its errors, dead ends, untaken entries and ranges
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Explore {
    /// A file, a book's folder, or the name of a bundled book
    target: PathBuf,
    /// Load these house rules on top, and show what they change (repeatable)
    #[arg(long, value_name = "BOOK")]
    with: Vec<PathBuf>,
    /// The highest level to try [default: the book's last, or 30 if it has none]
    #[arg(long, value_name = "N")]
    level: Option<u16>,
    /// An input that varies in the ranges although no budget limits it, such as 'base' (repeatable)
    #[arg(long, value_name = "NAME")]
    vary: Vec<String>,
    /// Another seed builds other characters
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Search so many times as long
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    effort: u32,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum ReportFormat {
    #[default]
    Text,
    Json,
    Html,
}

#[derive(Serialize)]
struct Document<'a> {
    seed: u64,
    #[serde(flatten)]
    exploration: &'a Exploration,
}

impl Explore {
    pub fn run(self) -> Status {
        let (exploration, mut diagnostics) = match self.exploration() {
            Ok(result) => result,
            Err(error) => return output::fail(&error, self.format == ReportFormat::Json),
        };
        if self.format != ReportFormat::Json {
            output::draw(&diagnostics);
        }
        diagnostics.extend(exploration.errors.iter().chain(&exploration.dead_ends).map(|met| met.diagnostic.clone()));
        match self.format {
            ReportFormat::Text => output::print(&view::explore::text(&exploration, output::width())),
            ReportFormat::Html => output::print(&view::explore::page(&exploration)),
            ReportFormat::Json => {
                let result = Document { seed: self.seed, exploration: &exploration };
                output::print_json(&WithDiagnostics { result, diagnostics: &diagnostics });
            }
        }
        Status::failed_if(has_errors(&diagnostics))
    }

    /// What the playtest finds, and the books' own warnings.
    fn exploration(&self) -> Result<(Exploration, Vec<Diagnostic>), Error> {
        let files = DiskFiles::new();
        let builder = self.blank(&files, &self.with)?;
        // Books that need their house rules have nothing to be compared with.
        let plain = (!self.with.is_empty()).then(|| self.blank(&files, &[]).ok()).flatten();
        let playtest = Playtest { level: self.level, seed: self.seed, effort: self.effort, varied: self.vary.clone() };
        let exploration = progress::with_bar("playtesting, {eta} left", |progress| {
            search::explore(&builder, plain.as_ref(), &files, &playtest, progress)
        })?;
        let mut diagnostics = builder.character().rulebook().diagnostics().to_vec();
        if exploration.characters == 0 && exploration.dead_ends.is_empty() {
            let (sources, span) = Sources::of_typed("rules explore", "");
            let problem = Problem::error(Code::Requirement, span, "No legal character was found");
            diagnostics
                .push(problem.help("`rules build` with the same target says what stands in the way.").locate(&sources));
        }
        Ok((exploration, diagnostics))
    }

    /// A blank character of the target with these house rules.
    fn blank(&self, files: &DiskFiles, house_rules: &[PathBuf]) -> Result<Builder, Error> {
        let cache = LoadCache::default();
        let rulebook = house_rules.iter().fold(Loader::new(files).reusing(&cache), Loader::with).load(&self.target)?;
        if has_errors(rulebook.diagnostics()) {
            return Err(Error::new(ErrorKind::Invalid, rulebook.diagnostics().to_vec()));
        }
        let start = StartOptions { target: &self.target, house_rules, lines: &[] };
        Ok(Builder::start(files, &rulebook.blank_character(), &start, cache)?.0)
    }
}
