//! The target of a command, and the options that say which character it is about.

use std::path::PathBuf;

use itertools::Itertools;

use crate::{Character, Diagnostic, DiskFiles, Error, Loader, Rulebook, api::Party};

/// A target with its options.
#[derive(Clone, clap::Args)]
pub(super) struct Target {
    /// A file, a book's folder, or the name of a bundled book
    pub target: PathBuf,
    #[command(flatten)]
    pub options: TargetOptions,
}

/// The options of every command that takes a target.
#[derive(Clone, Default, clap::Args)]
pub(super) struct TargetOptions {
    /// Which character, where there are several; a book's examples count too
    #[arg(long, value_name = "NAME")]
    pub character: Option<String>,
    /// Load these house rules on top (repeatable)
    #[arg(long, value_name = "BOOK")]
    pub with: Vec<PathBuf>,
    /// One more line for the character, such as 'flat_footed = true' (repeatable)
    #[arg(long, value_name = "LINE")]
    pub set: Vec<String>,
    /// The character as it was at this level
    #[arg(long, value_name = "N")]
    pub at_level: Option<u16>,
}

impl Target {
    /// The character that the options describe. An error has the books' own diagnostics too.
    pub fn character(&self) -> Result<Character, Error> {
        self.character_for(&[])
    }

    /// The same, with the other characters that these formulas name.
    pub fn character_for(&self, formulas: &[String]) -> Result<Character, Error> {
        let files = DiskFiles::new();
        let loader = self.options.with.iter().fold(Loader::new(&files), Loader::with);
        let loader = loader.for_typed(&self.options.set).for_typed(formulas);
        let loader = self.options.character.iter().fold(loader, |loader, name| loader.example(name));
        let rulebook = match (Party::in_folder(&files, &self.target), &self.options.character) {
            (Some(party), Some(name)) => loader.for_a_party().load(&party.member(&files, name)?.path)?,
            (Some(party), None) => return Err(party.is_not_one()),
            (None, _) => loader.load(&self.target)?,
        };
        // The process ends soon after, which frees a large book far more quickly than dropping it piece by piece.
        std::mem::forget(rulebook.clone());
        self.options.character_of(&rulebook).map_err(|error| with_the_books(&rulebook, error))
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
pub(super) fn with_the_books(rulebook: &Rulebook, error: Error) -> Error {
    Error::new(error.kind, rulebook.diagnostics().iter().cloned().chain(error.diagnostics).unique())
}

/// Whether any of these is an error.
pub(super) fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

/// Calls `each` with every unit under these paths, or with the error that a path gives.
pub(super) fn for_each_unit(paths: &[PathBuf], with: &[PathBuf], mut each: impl FnMut(Result<Rulebook, Error>)) {
    let files = DiskFiles::new();
    let loader = with.iter().fold(Loader::new(&files), Loader::with);
    for path in paths {
        match loader.load_all(path) {
            Ok(units) => units.for_each(&mut each),
            Err(error) => each(Err(error)),
        }
    }
}
