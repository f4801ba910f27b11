//! A character with the house rule that is being written, and as it would be without.

use std::{
    io,
    path::{Path, PathBuf},
};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::Engine;
use crate::{
    Character, Error, ErrorKind, Files, Loader,
    load::{BookFiles, STD, parse_alone},
    source::{FileId, Origin},
    syntax::{Item, ItemKind, parse_file},
    target::{Target, has_errors, with_the_books},
};

/// A character, and the book that is tried on it.
#[derive(Deserialize)]
pub(super) struct Trying {
    of: Target,
    /// A file or a folder of the user's.
    unit: PathBuf,
}

impl Engine {
    /// The character with the book. What a broken book gives would be a list of errors, so that is refused.
    pub(super) fn with_the_rule(&self, trying: &Trying, formulas: &[String]) -> Result<Character, Error> {
        let character = self.character(&trying.of, formulas)?;
        let diagnostics = character.rulebook().diagnostics();
        if has_errors(diagnostics) {
            return Err(Error::new(ErrorKind::Invalid, diagnostics.iter().cloned()));
        }
        Ok(character)
    }

    /// The same character if the book said nothing; nothing if the book is no house rule.
    pub(super) fn without_the_rule(&self, Trying { of, unit }: &Trying) -> Result<Option<Character>, Error> {
        let files = BookFiles(&self.store);
        let first = files.unit(&Origin::Disk(unit.clone())).ok().filter(|first| is_house_rule(files, first));
        let Some(first) = first else { return Ok(None) };
        let emptied = |file: Origin| {
            let text = String::from_utf8_lossy(&files.read(&file).unwrap_or_default()).into_owned();
            let kept = parse_file(FileId::default(), &text).0.items.into_iter().filter(is_no_rule);
            (file.path().to_owned(), kept.map(|item| &text[item.span.range()]).join("\n"))
        };
        let texts = files.members(&first).into_iter().chain([first]).map(emptied).collect();
        let files = Emptied { files: &self.store, texts };
        let rulebook = of.load(Loader::new(&files).reusing(&self.author.cache_without), &[])?;
        of.options.character_of(&rulebook).map(Some).map_err(|error| with_the_books(&rulebook, error))
    }
}

/// Whether the unit that starts with this file uses a game, and is more than a character's file.
pub(super) fn is_house_rule(files: BookFiles, first: &Origin) -> bool {
    let items = parse_alone(files, first).items;
    let uses_a_game = |item: &Item| match &item.kind {
        ItemKind::UseBook(name) => name.text.split('.').next() != Some(STD),
        kind => matches!(kind, ItemKind::UsePath(_)),
    };
    let is_character = |item: &Item| matches!(item.kind, ItemKind::Character { .. });
    let is_rule = |item: &Item| !is_no_rule(item) && !matches!(item.kind, ItemKind::Test { .. });
    items.iter().any(uses_a_game) && (items.iter().any(is_rule) || !items.iter().any(is_character))
}

fn is_no_rule(item: &Item) -> bool {
    use ItemKind::{Book, Character, UseBook, UsePath};
    matches!(item.kind, Book { .. } | UseBook(_) | UsePath(_) | Character { .. })
}

/// Files of which some have other texts.
struct Emptied<'a> {
    files: &'a dyn Files,
    texts: FxHashMap<PathBuf, String>,
}

impl Files for Emptied<'_> {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.canonical(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.files.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.list(folder)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        self.texts.get(path).map_or_else(|| self.files.read(path, most), |text| Ok(text.clone().into_bytes()))
    }
}
