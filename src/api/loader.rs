//! Loads and checks a target with its house rules.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use itertools::Itertools;

use super::{Error, ErrorKind, Rulebook};
use crate::{
    check::{BookCache, check},
    load::{BookFiles, Files, Loading, ParseCache, book_folder, characters_in},
    order::Ordered,
    source::Origin,
};

/// Loads books. A *target* is a file, a book's folder, or the name of a bundled book such as `gamma`.
///
/// A loader reads the files anew for each load, but remembers what it has parsed and checked. Books that are
/// unchanged are checked once, however many characters are loaded with them.
#[derive(Clone)]
pub struct Loader<'a> {
    pub(crate) files: &'a dyn Files,
    house_rules: Vec<PathBuf>,
    character: Option<String>,
    /// Lines and formulas that will be typed, and may name other characters.
    typed: Vec<String>,
    /// Whether the program lists where each name is used, as editors need.
    pub(crate) references: bool,
    /// Whether a house rule for another game is left out.
    is_for_a_party: bool,
    cache: LoadCache,
}

/// What recent loads have parsed and checked. Its clones share it.
#[derive(Clone, Default)]
pub(crate) struct LoadCache(Arc<Mutex<(ParseCache, BookCache)>>);

impl<'a> Loader<'a> {
    /// A loader that reads from these files, and from the bundled books.
    pub fn new(files: &'a dyn Files) -> Self {
        let (house_rules, typed, cache) = Default::default();
        Self { files, house_rules, character: None, typed, references: false, is_for_a_party: false, cache }
    }

    /// Shares what other loaders have parsed and checked.
    pub(crate) fn reusing(self, cache: &LoadCache) -> Self {
        Self { cache: cache.clone(), ..self }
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

    /// Also loads the characters that these lines or formulas name with `from`.
    #[cfg(feature = "target")]
    pub(crate) fn for_typed(mut self, texts: &[String]) -> Self {
        self.typed.extend_from_slice(texts);
        self
    }

    /// Leaves out the house rules that are written for none of a target's books.
    pub(crate) fn for_a_party(self) -> Self {
        Self { is_for_a_party: true, ..self }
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
        // Whatever is in the caches is whole, even if a load has panicked.
        let (parsed, checked) = &mut *self.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut loading = Loading::new(self.files);
        loading.cache = std::mem::take(parsed);
        loading.cache.begin_load();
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
        let example = examples.iter().filter(|_| !is_loaded).ordered_by_key(|file| !is_namesake(file)).find(has_it);
        let others = match example {
            Some(file) => {
                loading.unit(file);
                Vec::new()
            }
            None if is_loaded => Vec::new(),
            None => examples.iter().flat_map(|file| characters_in(BookFiles(self.files), file)).collect(),
        };
        let is_whole_book = book_folder(first).is_some_and(|folder| folder == named);
        let loads;
        (loads, *parsed) = (loading.finish_with_named(root, &self.house_rules, &self.typed, self.is_for_a_party))
            .map_err(|missing| Error::new(ErrorKind::NotFound, [*missing]))?;
        Ok(Rulebook::new(check(&loads, self.references, checked), root, named, is_whole_book, others))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MemoryFiles, Value};

    const GAME: &str = "input might: Int = 1\npunch = 2 * might";

    fn hero(name: &str, might: &str) -> String {
        format!("use \"game.rules\"\ncharacter {name} {{ might = {might} }}")
    }

    fn load(cache: &LoadCache, game: &str, path: &str, text: &str) -> Rulebook {
        let files = MemoryFiles::new().with("game.rules", game).with(path, text);
        Loader::new(&files).reusing(cache).load(path).unwrap()
    }

    fn share_their_books(one: &Rulebook, other: &Rulebook) -> bool {
        one.program().has_the_books_of(other.program())
    }

    fn punch(rulebook: &Rulebook) -> Value {
        rulebook.default_character().unwrap().get("punch").unwrap()
    }

    #[test]
    fn characters_share_the_books_that_have_not_changed() {
        let cache = LoadCache::default();
        let ada = load(&cache, GAME, "ada.rules", &hero("Ada", "3"));
        let bob = load(&cache, GAME, "bob.rules", &hero("Bob", "4"));
        assert!(share_their_books(&ada, &bob));
        assert_eq!([punch(&ada), punch(&bob)], [Value::Int(6), Value::Int(8)]);
        assert_eq!(bob.characters(), ["Bob"]);

        for half_typed in [hero("Bob", "4 +"), hero("Bob", "mihgt"), hero("Bob", "4") + "\ncharac"] {
            let typing = load(&cache, GAME, "bob.rules", &half_typed);
            assert!(share_their_books(&ada, &typing), "{half_typed}");
            assert_eq!(typing.diagnostics(), load(&LoadCache::default(), GAME, "bob.rules", &half_typed).diagnostics());
            assert_eq!(typing.diagnostics()[0].place.file(), "bob.rules");
        }
    }

    #[test]
    fn a_changed_book_and_a_characters_own_rule_are_checked() {
        let cache = LoadCache::default();
        load(&cache, GAME, "ada.rules", &hero("Ada", "3"));
        assert_eq!(punch(&load(&cache, &GAME.replace('2', "5"), "ada.rules", &hero("Ada", "3"))), Value::Int(15));
        let blessed = hero("Ada", "3") + "\nrule Blessed { punch += 1 }";
        assert_eq!(punch(&load(&cache, GAME, "ada.rules", &blessed)), Value::Int(7));
        assert_eq!(punch(&load(&cache, GAME, "ada.rules", &hero("Ada", "3"))), Value::Int(6));
    }

    #[test]
    fn a_party_checks_its_book_once() {
        let files = MemoryFiles::new().with("game.rules", GAME);
        let member = |name| hero(name, "2").replace("game", "../game");
        let files = files.with("party/ada.rules", member("Ada")).with("party/bob.rules", member("Bob"));
        let party: Vec<_> = Loader::new(&files).load_all("party").unwrap().map(Result::unwrap).collect();
        assert!(share_their_books(&party[0], &party[1]));
    }
}
