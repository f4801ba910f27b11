//! `rules build`

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
};

use heck::ToTitleCase;
use serde::Serialize;

use super::{
    Format, Status, fresh,
    output::{self, WithDiagnostics},
    progress,
    refusal::{refusal, unreplaced},
    roll::fresh_seed,
    target::{Target, TargetOptions, has_errors},
    view::style,
};
use crate::{
    DiskFiles, Error, ErrorKind, Loader, Value,
    api::LoadCache,
    builder::{Builder, Edit, EditError, StartOptions},
    disk::atomic,
    edit::quoted,
    load::way_between,
    search::{self, Built, Goal, Remark, Wishes},
    syntax::{self, ItemKind},
    text::printable,
    words::counted,
};

const EXAMPLES: &str = "Examples:
  rules build srd5 --level 8 -o foe.rules
  rules build srd5 --level 5 --require 'has(Wizard)' --set 'race = Elf'
  rules build gamma --level 8 --maximize defense --vary base --with house.rules
  rules build hero.rules --level 4 -o hero.rules";

/// Make a complete, legal character: any, or the best for a goal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Build {
    /// A book to make a character of, or a character to complete
    target: PathBuf,
    /// Which character to complete, where there are several; a book's examples count too
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// Load these house rules on top (repeatable)
    #[arg(long, value_name = "BOOK")]
    with: Vec<PathBuf>,
    /// A line that the character has from the start, such as 'race = Elf' (repeatable)
    #[arg(long, value_name = "LINE")]
    set: Vec<String>,
    /// Its level [default: the one that it has]
    #[arg(long, value_name = "N")]
    level: Option<u16>,
    /// What has to hold, such as 'has(Wizard)' or 'hp >= 50' (repeatable)
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    require: Vec<String>,
    /// A number or a roll to make as high as can be
    #[arg(long, value_name = "FORMULA", conflicts_with = "minimize", allow_hyphen_values = true)]
    maximize: Option<String>,
    /// A number or a roll to make as low as can be
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    minimize: Option<String>,
    /// An input that it may set although no budget limits it, such as 'base' or 'Str.base' (repeatable)
    #[arg(long, value_name = "NAME")]
    vary: Vec<String>,
    /// The same seed gives the same character
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Search so many times as long
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    effort: u32,
    /// What the character is called [default: after the file of -o]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// Write the character to this file, which must be new or its own
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to give the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Document<'a> {
    character: Option<&'a str>,
    level: Option<u16>,
    seed: u64,
    text: &'a str,
    value: Option<&'a Value>,
    optimum: bool,
    judged: u64,
    notes: &'a [String],
}

impl Build {
    pub fn run(self) -> Status {
        let (json, seed) = (self.format == Format::Json, self.seed.unwrap_or_else(fresh_seed));
        let (mut built, text) = match self.built(seed) {
            Ok(result) => result,
            Err(error) => return output::fail(&error, json),
        };
        let notes: Vec<_> = built.remarks.iter().map(note).collect();
        let character = &mut built.completion.character;
        let diagnostics = character.diagnostics();
        if json {
            let (value, optimum, judged) =
                (built.value.as_ref(), built.is_optimum && built.value.is_some(), built.judged);
            let (character, level) = (character.name(), character.level());
            let result = Document { character, level, seed, text: &text, value, optimum, judged, notes: &notes };
            output::print_json(&WithDiagnostics { result, diagnostics: &diagnostics });
            return Status::Fine;
        }
        match &self.output {
            Some(path) => output::print(&printable(&format!("Wrote {}", path.display()))),
            None => output::print_file(&text),
        }
        if let Some(goal) = self.goal() {
            output::tell(&style::title(&printable(&verdict(&goal, &built))));
        }
        let warnings = diagnostics.iter().map(|warning| format!("{}.", warning.message.trim_end_matches('.')));
        notes.into_iter().chain(warnings).for_each(|note| output::tell(&style::faint(&printable(&note))));
        if std::io::stderr().is_terminal() {
            if built.value.is_some() && !built.is_optimum {
                output::tell(&style::faint("Another `--seed`, or `--effort 5`, may find better."));
            }
            // Where the text goes into a file or a pipe, it is saved already.
            if self.output.is_none() && std::io::stdout().is_terminal() {
                output::tell(&style::faint(&format!(
                    "Nothing is saved. Add `--seed {seed} -o FILE` to save this character."
                )));
            } else if self.seed.is_none() {
                output::tell(&style::faint(&format!("--seed {seed} builds the same again")));
            }
        }
        Status::Fine
    }

    fn goal(&self) -> Option<Goal> {
        self.maximize.clone().map(Goal::Highest).or(self.minimize.clone().map(Goal::Lowest))
    }

    /// The character, and its text for the place where it is written.
    fn built(&self, seed: u64) -> Result<(Built, String), Error> {
        let options =
            TargetOptions { character: self.character.clone(), with: self.with.clone(), ..Default::default() };
        let (files, cache) = (DiskFiles::new(), LoadCache::default());
        let target = Target { target: self.target.clone(), options };
        let character = target.character_with(Loader::new(&files).reusing(&cache), &[])?;
        if has_errors(character.rulebook().diagnostics()) {
            return Err(Error::new(ErrorKind::Invalid, character.rulebook().diagnostics().to_vec()));
        }
        let start = StartOptions { target: &self.target, house_rules: &self.with, lines: &[] };
        let (mut builder, stored) = Builder::start(&files, &character, &start, cache)?;
        let is_own_file = |path: &PathBuf| path.canonicalize().is_ok_and(|path| path == builder.path());
        let own_file = self.output.clone().filter(is_own_file).zip(stored);
        if let Some(path) = self.output.as_ref().filter(|path| own_file.is_none() && path.symlink_metadata().is_ok()) {
            return Err(fresh::exists(path));
        }
        let stem = self.output.as_ref().filter(|_| builder.is_unnamed()).and_then(|path| path.file_stem());
        if let Some(name) = self.name.clone().or(stem.map(|stem| stem.to_string_lossy().to_title_case())) {
            builder.apply(&files, &Edit::Rename { name: name.clone() }, 1).map_err(
                |(EditError::Invalid(why) | EditError::BrokenFiles(why))| {
                    refusal("--name", format!("`{name}` cannot be a name"), &why)
                },
            )?;
        }
        if !self.set.is_empty() {
            builder.give_from_the_start(&files, &self.set, self.level.or(builder.level()).unwrap_or(1).max(1))?;
        }
        let (conditions, varied) = (self.require.clone(), self.vary.clone());
        let wishes = Wishes { level: self.level, seed, effort: self.effort, conditions, goal: self.goal(), varied };
        let built =
            progress::with_bar("searching, {eta} left", |progress| search::build(&builder, &files, &wishes, progress))?;
        let home = self.output.as_ref().and_then(|path| path.parent()).unwrap_or(Path::new(""));
        let text = moved(built.completion.text(), builder.path().parent().unwrap_or(Path::new("")), &absolute(home));
        match (&self.output, own_file) {
            (_, Some((path, old))) => {
                atomic::replace(&path, &old, &text).map_err(|error| unreplaced(&path.to_string_lossy(), &error))?;
            }
            (Some(path), None) => fresh::write_all(&[(path.clone(), text.clone().into())])?,
            (None, None) => {}
        }
        Ok((built, text))
    }
}

fn verdict(goal: &Goal, built: &Built) -> String {
    let value = built.value.as_ref().map_or("none".into(), ToString::to_string);
    let (formula, best) = (goal.formula(), if matches!(goal, Goal::Highest(_)) { "highest" } else { "lowest" });
    match built.is_optimum {
        true => format!("{formula} = {value}: the {best} of all legal characters"),
        false => format!("{formula} = {value}: the best found in {}", counted(built.judged, "try", "tries")),
    }
}

fn note(remark: &Remark) -> String {
    match remark {
        Remark::NoLevels => "These books have no levels, so --level changes nothing.".into(),
        Remark::ScoresLeft { name, label } => {
            format!(
                "Each \"{label}\" stays at its default: these books have no points to buy it with. \
                 `--vary {name}` chooses it too."
            )
        }
        Remark::PlayLeft(names) => format!(
            "What belongs to play is left empty: `{}`. Add it in `rules serve`, or with `--set '{} = …'`.",
            names.join("`, `"),
            names[0]
        ),
        Remark::NumberMadeUp { name, label, value } => {
            format!("{label} has no default, and is taken to be {value}. `--set '{name} = …'` gives another.")
        }
    }
}

/// A path from the root, through the real folders as far as they exist.
fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
    let real =
        path.ancestors().find_map(|folder| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?)));
    real.unwrap_or(path)
}

/// The text of a file in another folder, with each `use` leading where it did.
fn moved(text: &str, from: &Path, to: &Path) -> String {
    let mut text = text.to_owned();
    for item in syntax::parse_file(Default::default(), &text).0.items.iter().rev().filter(|_| from != to) {
        let ItemKind::UsePath(used) = &item.kind else { continue };
        if Path::new(used.text.as_str()).is_absolute() {
            continue;
        }
        let book = absolute(&from.join(used.text.as_str()));
        text.replace_range(used.span.range(), &quoted(&way_between(to, &book)));
    }
    text
}
