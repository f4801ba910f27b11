//! `rules diff`

use std::path::PathBuf;

use itertools::Itertools;

use super::{
    Format, Status,
    output::{self, WithDiagnostics},
    target::{Target, TargetOptions, has_errors},
    view,
};

/// Show what house rules change, or how two characters differ
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rules diff gamma --with house.rules
  rules diff hero.rules --with house.rules
  rules diff hero.rules rival.rules
  rules diff gamma --character Vivi --character Tellah")]
pub(super) struct Diff {
    /// A file, a book's folder, or the name of a bundled book
    target: PathBuf,
    /// A second target, to compare with the first
    other: Option<PathBuf>,
    /// Which character, where there are several; given twice, the first and the second to compare
    #[arg(long, value_name = "NAME")]
    character: Vec<String>,
    /// The house rules to try (repeatable); two targets or two characters both get them
    #[arg(long, value_name = "BOOK")]
    with: Vec<PathBuf>,
    /// One more line for both characters, such as 'flat_footed = true' (repeatable)
    #[arg(long, value_name = "LINE")]
    set: Vec<String>,
    /// Both characters as they were at this level
    #[arg(long, value_name = "N")]
    at_level: Option<u16>,
    /// List every entry, where many change alike
    #[arg(long)]
    all: bool,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Diff {
    pub fn run(self) -> Status {
        let (json, are_two) = (self.format == Format::Json, self.other.is_some() || self.character.len() > 1);
        if self.character.len() > 2 {
            return wrong_usage("`--character` may be given twice at most: a diff compares two.");
        } else if !are_two && self.with.is_empty() {
            return wrong_usage(
                "there is nothing to compare with.\n\n  \
                 To see what house rules change:  rules diff gamma --with house.rules\n  \
                 To compare two characters:       rules diff hero.rules rival.rules",
            );
        }
        let target = |target: &PathBuf, character: Option<&String>, with: &[PathBuf]| {
            let (character, with, set) = (character.cloned(), with.to_vec(), self.set.clone());
            Target { target: target.clone(), options: TargetOptions { character, with, set, at_level: self.at_level } }
        };
        let before = target(&self.target, self.character.first(), if are_two { &self.with } else { &[] });
        let after = target(self.other.as_ref().unwrap_or(&self.target), self.character.last(), &self.with);
        let (before, after) = match rayon::join(|| before.character(), || after.character()) {
            (Ok(before), Ok(after)) => (before, after),
            (_, Err(error)) | (Err(error), _) => return output::fail(&error, json),
        };
        let of_books = [&before, &after].into_iter().flat_map(|character| character.rulebook().diagnostics());
        let mut diagnostics = of_books.unique().cloned().collect_vec();
        // What a broken book changes would be a list of errors.
        if has_errors(&diagnostics) {
            output::report(&diagnostics, json);
            return Status::Errors;
        }
        let diff = before.diff(&after);
        diagnostics.extend(diff.incomplete.clone());
        if json {
            output::print_json(&WithDiagnostics { result: &diff, diagnostics: &diagnostics });
        } else {
            output::print(&view::diff::text(&diff, self.all, output::width()));
            output::draw(&diagnostics);
        }
        Status::failed_if(has_errors(&diagnostics))
    }
}

fn wrong_usage(message: &str) -> Status {
    output::tell(&format!("{} {message}", view::style::bad("error:")));
    Status::WrongUsage
}
