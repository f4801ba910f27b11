//! The calls that answer as the commands of the same names do with `--format json`.

use std::path::PathBuf;

use indexmap::IndexSet;
use itertools::Itertools;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value as Json, json};

use super::{Engine, Failure};
use crate::{
    Character, Code, Depth, Diagnostic, Error, ErrorKind, Loader, MemoryFiles, Roller, Rulebook, Sheet, TestResult,
    bundled_books,
    target::{Target, TargetOptions, WithDiagnostics, has_errors, with_the_books},
    web::live::Host,
};

/// Files, folders or bundled books, with house rules on top of each.
#[derive(Deserialize)]
pub(super) struct Units {
    paths: Vec<PathBuf>,
    #[serde(default)]
    with: Vec<PathBuf>,
}

/// A formula about a character, or about nobody. Each call reads the details that concern it.
#[derive(Deserialize)]
pub(super) struct Question {
    target: Option<PathBuf>,
    #[serde(flatten)]
    options: TargetOptions,
    formula: String,
    depth: Option<usize>,
    seed: Option<u64>,
    times: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Choosing {
    #[serde(flatten)]
    of: Target,
    choice: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Comparing {
    before: Target,
    after: Target,
}

impl Engine {
    pub(super) fn books(&mut self, _: IgnoredAny) -> Result<Json, Failure> {
        Ok(json!({ "books": bundled_books() }))
    }

    pub(super) fn check(&mut self, units: Units) -> Result<Json, Failure> {
        Ok(json!({ "diagnostics": self.diagnostics_of_each(&units, Rulebook::check) }))
    }

    pub(super) fn test(&mut self, units: Units) -> Result<Json, Failure> {
        let (tests, diagnostics) = self.run_tests(&units);
        let failed = tests.iter().filter(|result| !result.failures.is_empty()).count();
        Ok(json!({ "passed": tests.len() - failed, "failed": failed, "tests": tests, "diagnostics": diagnostics }))
    }

    pub(super) fn sheet(&mut self, of: Target) -> Result<Sheet, Failure> {
        Ok(self.character(&of, &[])?.sheet())
    }

    pub(super) fn eval(&mut self, question: Question) -> Result<Json, Failure> {
        let (value, diagnostics) = self.ask(&question, Character::get)?;
        Ok(json!({ "value": value, "diagnostics": diagnostics }))
    }

    pub(super) fn explain(&mut self, question: Question) -> Result<Json, Failure> {
        let depth = Depth::Levels(question.depth.unwrap_or(2));
        let (result, mut diagnostics) = self.ask(&question, |character, formula| character.explain(formula, depth))?;
        diagnostics.extend(result.incomplete.clone());
        Ok(json!(WithDiagnostics { result, diagnostics: &diagnostics }))
    }

    pub(super) fn odds(&mut self, question: Question) -> Result<Json, Failure> {
        let (result, diagnostics) = self.ask(&question, Character::odds)?;
        Ok(json!(WithDiagnostics { result, diagnostics: &diagnostics }))
    }

    pub(super) fn roll(&mut self, question: Question) -> Result<Json, Failure> {
        let (seed, times) = (question.seed.unwrap_or_else(|| self.store.seed()), question.times.unwrap_or(1));
        let (rolls, diagnostics) =
            self.ask(&question, |character, formula| character.roll(formula, times, &mut Roller::new(seed)))?;
        Ok(json!({ "seed": seed, "rolls": rolls, "diagnostics": diagnostics }))
    }

    pub(super) fn options(&mut self, Choosing { of, choice }: Choosing) -> Result<Json, Failure> {
        let mut character = self.character(&of, &[])?;
        let choices =
            character.options(choice.as_deref()).map_err(|error| with_the_books(character.rulebook(), error))?;
        let mut diagnostics = character.sheet().diagnostics;
        diagnostics.retain(|diagnostic| !matches!(diagnostic.code, Code::OpenChoice | Code::Advice));
        let (name, level) = (character.name(), character.level());
        Ok(json!({ "character": name, "level": level, "choices": choices, "diagnostics": diagnostics }))
    }

    pub(super) fn diff(&mut self, Comparing { before, after }: Comparing) -> Result<Json, Failure> {
        let (before, after) = (self.character(&before, &[])?, self.character(&after, &[])?);
        let of_books = [&before, &after].into_iter().flat_map(|character| character.rulebook().diagnostics());
        let mut diagnostics = of_books.unique().cloned().collect_vec();
        if has_errors(&diagnostics) {
            return Err(Error::new(ErrorKind::Invalid, diagnostics).into());
        }
        let result = before.diff(&after);
        diagnostics.extend(result.incomplete.clone());
        Ok(json!(WithDiagnostics { result, diagnostics: &diagnostics }))
    }

    /// The result of each test once, and the diagnostics of their books.
    pub(super) fn run_tests(&self, units: &Units) -> (Vec<TestResult>, Vec<Diagnostic>) {
        let mut results = Vec::new();
        let diagnostics = self.diagnostics_of_each(units, |rulebook| {
            results.extend(rulebook.test());
            rulebook.diagnostics().to_vec()
        });
        (
            results.into_iter().unique_by(|result| (result.place.to_string(), result.place.column())).collect(),
            diagnostics,
        )
    }

    /// The character of a target, with the other characters that these formulas name.
    pub(super) fn character(&self, of: &Target, formulas: &[String]) -> Result<Character, Error> {
        let rulebook = of.load(self.loader(), formulas)?;
        of.options.character_of(&rulebook).map_err(|error| with_the_books(&rulebook, error))
    }

    fn ask<T>(
        &self,
        Question { target, options, formula, .. }: &Question,
        answer: impl FnOnce(&mut Character, &str) -> Result<T, Error>,
    ) -> Result<(T, Vec<Diagnostic>), Error> {
        let mut character = match target.clone() {
            Some(target) => {
                self.character(&Target { target, options: options.clone() }, std::slice::from_ref(formula))?
            }
            None => Loader::new(&MemoryFiles::new().with("dice.rules", "")).load("dice.rules")?.default_character()?,
        };
        let answer = answer(&mut character, formula).map_err(|error| with_the_books(character.rulebook(), error))?;
        Ok((answer, character.diagnostics_with_those_of(formula)))
    }

    /// What `look` finds in each unit, with the errors of those that cannot be loaded.
    fn diagnostics_of_each(
        &self,
        units: &Units,
        mut look: impl FnMut(&Rulebook) -> Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let (loader, mut found) = (units.with.iter().fold(self.loader(), Loader::with), IndexSet::new());
        for path in &units.paths {
            match loader.load_all(path) {
                Ok(all) => {
                    found.extend(all.flat_map(|unit| unit.map_or_else(|error| error.diagnostics, |it| look(&it))))
                }
                Err(error) => found.extend(error.diagnostics),
            }
        }
        found.into_iter().collect()
    }
}
