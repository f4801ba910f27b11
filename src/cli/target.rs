//! The target of a command, read from the disk.

use std::path::PathBuf;

pub(super) use crate::target::{Target, TargetOptions, has_errors, with_the_books};
use crate::{Character, DiskFiles, Error, Loader, Rulebook};

impl Target {
    /// The character that the options describe. An error has the books' own diagnostics too.
    pub fn character(&self) -> Result<Character, Error> {
        self.character_for(&[])
    }

    /// The same, with the other characters that these formulas name.
    pub fn character_for(&self, formulas: &[String]) -> Result<Character, Error> {
        self.character_with(Loader::new(&DiskFiles::new()), formulas)
    }

    /// The same, by this loader.
    pub fn character_with(&self, loader: Loader, formulas: &[String]) -> Result<Character, Error> {
        let rulebook = self.load(loader, formulas)?;
        // The process ends soon after, which frees a large book far more quickly than dropping it piece by piece.
        std::mem::forget(rulebook.clone());
        self.options.character_of(&rulebook).map_err(|error| with_the_books(&rulebook, error))
    }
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
