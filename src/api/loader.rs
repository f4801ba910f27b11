//! Loads and checks a target with its house rules.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Error, ErrorKind, Rulebook};
use crate::{
    load::{BookFiles, Files, Loading, book_folder, characters_in},
    source::Origin,
};

/// Loads books. A *target* is a file, a book's folder, or the name of a bundled book such as `gamma`.
#[derive(Clone)]
pub struct Loader<'a> {
    files: &'a dyn Files,
    house_rules: Vec<PathBuf>,
    character: Option<String>,
    /// Whether the program lists where each name is used, as editors need.
    pub(crate) references: bool,
}

impl<'a> Loader<'a> {
    /// A loader that reads from these files, and from the bundled books.
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, house_rules: Vec::new(), character: None, references: false }
    }

    /// Loads this book on top of the target, as `--with` does.
    #[must_use]
    pub fn with(mut self, house_rules: impl AsRef<Path>) -> Self {
        self.house_rules.push(house_rules.as_ref().to_owned());
        self
    }

    /// Also loads the file in the target's `examples/` that has this character, if there is one.
    #[must_use]
    pub fn example(mut self, character: &str) -> Self {
        self.character = Some(character.to_owned());
        self
    }

    /// Loads and checks a target. Mistakes in it are no failure: they are the result's [`Rulebook::diagnostics`].
    ///
    /// # Errors
    /// The target or a house rule is not there.
    pub fn load(&self, target: impl AsRef<Path>) -> Result<Rulebook, Error> {
        let (named, first) = Loading::new(self.files)
            .target(target.as_ref())
            .map_err(|missing| Error::new(ErrorKind::NotFound, [*missing]))?;
        self.load_unit(named, &first)
    }

    /// Loads, one after the other, every book and every file that is a unit of its own in a folder. For a file, that
    /// is its one unit.
    ///
    /// # Errors
    /// The path is not there, or holds no rule file.
    pub fn load_all(&self, path: impl AsRef<Path>) -> Result<impl Iterator<Item = Result<Rulebook, Error>>, Error> {
        let (book_files, path) = (BookFiles(self.files), path.as_ref());
        let folder = book_files
            .inside(&Origin::Typed, path)
            .ok()
            .filter(|found| book_files.is_folder(found) && !book_files.rule_files(found, false).is_empty());
        let named = folder
            .map_or_else(|| Loading::new(self.files).target(path).map(|(named, _)| named), Ok)
            .map_err(|missing| Error::new(ErrorKind::NotFound, [*missing]))?;
        let files =
            if book_files.is_folder(&named) { book_files.rule_files(&named, false) } else { vec![named.clone()] };
        let units = files.into_iter().map(|file| book_files.unit(&file).unwrap_or(file)).unique().collect_vec();
        Ok(units.into_iter().map(move |first| self.load_unit(named.clone(), &first)))
    }

    pub(crate) fn load_unit(&self, named: Origin, first: &Origin) -> Result<Rulebook, Error> {
        let mut loading = Loading::new(self.files);
        let root = loading.unit(first);
        let examples = self.character.as_ref().map(|_| loading.examples()).unwrap_or_default();
        let has_it = |file: &&Origin| {
            characters_in(BookFiles(self.files), file)
                .iter()
                .any(|name| Some(name.as_str()) == self.character.as_deref())
        };
        let is_loaded = self.character.as_ref().is_some_and(|name| loading.has_character(name));
        // An example is usually named after its character, so that file is tried first.
        let is_namesake = |file: &&Origin| {
            file.path()
                .file_stem()
                .zip(self.character.as_ref())
                .is_some_and(|(stem, name)| stem.eq_ignore_ascii_case(name))
        };
        let example = examples.iter().filter(|_| !is_loaded).sorted_by_key(|file| !is_namesake(file)).find(has_it);
        let others = match example {
            Some(file) => {
                loading.unit(file);
                Vec::new()
            }
            None if is_loaded => Vec::new(),
            None => examples.iter().flat_map(|file| characters_in(BookFiles(self.files), file)).collect(),
        };
        for house_rules in &self.house_rules {
            let (_, first) =
                loading.target(house_rules).map_err(|missing| Error::new(ErrorKind::NotFound, [*missing]))?;
            loading.on_top(&first);
        }
        let is_whole_book = book_folder(first).is_some_and(|folder| folder == named);
        Ok(Rulebook::new(loading.finish(), root, named, is_whole_book, others, self.references))
    }
}
