//! `rules diff`

use std::{cmp::Ordering, path::PathBuf};

use itertools::Itertools;

use super::{
    Format, Status,
    output::{self, WithDiagnostics},
    party::{self, OfMember, OfParty},
    target::{Target, TargetOptions, has_errors},
    view,
};
use crate::{Character, Diagnostic, Error, api::Party};

/// Show what house rules change, or how two characters differ
#[derive(clap::Args)]
#[command(after_help = "Examples:
  rules diff gamma --with house.rules
  rules diff hero.rules --with house.rules
  rules diff party --with house.rules
  rules diff hero.rules rival.rules
  rules diff gamma --character Vivi --character Tellah")]
pub(super) struct Diff {
    /// A file, a book's folder, a folder of characters, or the name of a bundled book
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
        if let Some(party) = party::of(&self.target, &after.options).filter(|_| !are_two) {
            return self.run_for_party(&party, [&before.options, &after.options]);
        }
        let (before, after) = rayon::join(|| before.character(), || after.character());
        let (diff, mut diagnostics) = match compared(before, after) {
            Ok(compared) => compared,
            Err(error) => return output::fail(&error, json),
        };
        diagnostics.extend(diff.incomplete.clone());
        if json {
            output::print_json(&WithDiagnostics { result: &diff, diagnostics: &diagnostics });
        } else {
            output::print(&view::diff::text(&diff, self.all, output::width()));
            output::draw(&diagnostics);
        }
        Status::failed_if(has_errors(&diagnostics))
    }

    fn run_for_party(&self, party: &Party, options: [&TargetOptions; 2]) -> Status {
        let (mut characters, mut diagnostics) = (Vec::new(), party.unread.clone());
        let [before, after] = options.map(|options| party::characters(party, options));
        for ((file, before), (_, after)) in before.into_iter().zip(after) {
            match compared(before, after) {
                Ok((diff, warnings)) => {
                    diagnostics.extend(warnings.into_iter().chain(diff.incomplete.clone()));
                    characters.push(OfMember { file, result: MemberDiff::new(diff) });
                }
                Err(error) => diagnostics.extend(error.diagnostics),
            }
        }
        let diagnostics = diagnostics.into_iter().unique().collect_vec();
        if self.format == Format::Json {
            output::print_json(&OfParty { characters: &characters, diagnostics: &diagnostics });
        } else {
            let diffs = characters.iter().map(|member| &member.result.diff).collect_vec();
            if !diffs.is_empty() {
                output::print(&view::diff::party::text(&party.name, &diffs, self.all, output::width()));
            }
            output::draw(&diagnostics);
        }
        Status::failed_if(has_errors(&diagnostics))
    }
}

/// The differences of one member of a party, with the names of the values on its sheet that go up and down.
#[derive(serde::Serialize)]
struct MemberDiff {
    higher: Vec<String>,
    lower: Vec<String>,
    #[serde(flatten)]
    diff: crate::Diff,
}

impl MemberDiff {
    fn new(diff: crate::Diff) -> Self {
        let [higher, lower] = [Ordering::Greater, Ordering::Less].map(|direction| {
            let name = |change: &crate::ValueChange| match &change.entry {
                Some(entry) => format!("{entry}.{}", change.name),
                None => change.name.clone(),
            };
            diff.shown_values_that_go(direction).map(name).collect()
        });
        Self { higher, lower, diff }
    }
}

/// The differences of two characters, and the warnings of their books. What a broken book changes would be a list of
/// errors, so it is not compared.
fn compared(
    before: Result<Character, Error>,
    after: Result<Character, Error>,
) -> Result<(crate::Diff, Vec<Diagnostic>), Error> {
    let (after, before) = (after?, before?);
    let of_books = [&before, &after].into_iter().flat_map(|character| character.rulebook().diagnostics());
    let diagnostics = of_books.unique().cloned().collect_vec();
    if has_errors(&diagnostics) {
        return Err(Error::new(crate::ErrorKind::Invalid, diagnostics));
    }
    Ok((before.diff(&after), diagnostics))
}

fn wrong_usage(message: &str) -> Status {
    output::tell(&format!("{} {message}", view::style::bad("error:")));
    Status::WrongUsage
}
