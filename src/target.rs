//! What a command or a call of the app is about: a target, and the options that say which of its characters.

use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    ActionOutcome, Character, Diagnostic, Error, ErrorKind, Loader, Rulebook, Throws, api::Party, source::Sources,
};

/// A target with its options.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct Target {
    /// A file, a book's folder, or the name of a bundled book
    pub target: PathBuf,
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub options: TargetOptions,
}

/// The options of every command that takes a target.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
pub(crate) struct TargetOptions {
    /// Which character, where there are several; a book's examples count too
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub character: Option<String>,
    /// Load these house rules on top (repeatable)
    #[cfg_attr(feature = "cli", arg(long, value_name = "BOOK"))]
    pub with: Vec<PathBuf>,
    /// One more line for the character, such as 'flat_footed = true' (repeatable)
    #[cfg_attr(feature = "cli", arg(long, value_name = "LINE"))]
    pub set: Vec<String>,
    /// The character as it was at this level
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub at_level: Option<u16>,
}

impl Target {
    /// The books, with the other characters that the options and these formulas name.
    pub fn load(&self, loader: Loader, formulas: &[String]) -> Result<Rulebook, Error> {
        let loader = self.options.with.iter().fold(loader, Loader::with);
        let loader = loader.for_typed(&self.options.set).for_typed(formulas);
        let loader = self.options.character.iter().fold(loader, |loader, name| loader.example(name));
        let files = loader.files;
        match (Party::in_folder(files, &self.target), &self.options.character) {
            (Some(party), Some(name)) => loader.for_a_party().load(&party.member(files, name)?.path),
            (Some(party), None) => Err(party.is_not_one()),
            (None, _) => loader.load(&self.target),
        }
    }

    /// The character as its file has it, for the live sheet. Of books with errors, there is one only if its declaration
    /// can be read.
    #[cfg(feature = "pages")]
    pub fn character_to_edit(&self, loader: Loader) -> Result<Character, Error> {
        let options = TargetOptions { set: Vec::new(), at_level: None, ..self.options.clone() };
        let rulebook = Self { target: self.target.clone(), options: options.clone() }.load(loader, &[])?;
        let character = options.character_of(&rulebook).map_err(|error| with_the_books(&rulebook, error))?;
        if character.name().is_none() && has_errors(rulebook.diagnostics()) {
            return Err(Error::new(ErrorKind::Invalid, rulebook.diagnostics().iter().cloned()));
        }
        self.options.character_of(&rulebook).map(|_| character)
    }
}

impl TargetOptions {
    /// The character of loaded books that these options describe.
    pub fn character_of(&self, rulebook: &Rulebook) -> Result<Character, Error> {
        let mut character =
            self.character.as_ref().map_or_else(|| rulebook.default_character(), |name| rulebook.character(name))?;
        if !self.set.is_empty() {
            character.set_all(&self.set)?;
        }
        self.at_level.map_or(Ok(()), |level| character.go_to_level(level))?;
        Ok(character)
    }
}

/// An error with the books' diagnostics before its own.
pub(crate) fn with_the_books(rulebook: &Rulebook, error: Error) -> Error {
    Error::new(error.kind, rulebook.diagnostics().iter().cloned().chain(error.diagnostics).unique())
}

/// Whether any of these is an error.
pub(crate) fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

/// Does actions up to the first that is refused. Without a seed, their throws come to these totals.
pub(crate) fn do_all(
    character: &mut Character,
    actions: &[String],
    seed: Option<u64>,
    totals: &[i64],
) -> Result<Vec<ActionOutcome>, Error> {
    let mut throws = seed.map_or_else(|| Throws::given(totals.iter().copied()), Throws::seeded);
    let mut outcomes = Vec::new();
    for action in actions {
        let outcome = character.do_action(action, &mut throws)?;
        let is_refused = outcome.refusal.is_some();
        outcomes.push(outcome);
        if is_refused {
            return Ok(outcomes);
        }
    }
    let (sources, span) = Sources::of_typed("--throws", &totals.iter().join(","));
    throws
        .too_many(span)
        .map_or(Ok(outcomes), |problem| Err(Error::new(ErrorKind::Invalid, [problem.locate(&sources)])))
}

/// A result with diagnostics as one more key.
#[derive(Serialize)]
pub(crate) struct WithDiagnostics<'a, T> {
    #[serde(flatten)]
    pub result: T,
    pub diagnostics: &'a [Diagnostic],
}
