//! A character as one of a party, whom several people change, and of whom copies are made.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Builder, CharacterSource, Deed, EditError, Version, Versions, editing::by_formula, errors_of_files};
use crate::{
    api::{Error, LoadCache},
    edit::quoted,
    load::Files,
    sheet::wording::in_one_line,
    source::Origin,
    syntax::{self, Item, ItemKind},
};

/// What all characters of a party are opened with.
pub(crate) struct PartyOptions {
    pub house_rules: Vec<PathBuf>,
    /// Whether each sheet gets only values from the others: no working, no errors, and no characters to choose from.
    pub is_private: bool,
    /// The books, which are checked once for all.
    pub cache: LoadCache,
}

impl Builder {
    /// Opens the character of this name in a file that has this text.
    pub fn of_a_party(
        files: &dyn Files,
        (path, text): (&Path, String),
        name: &str,
        options: &PartyOptions,
    ) -> Result<Self, Error> {
        let source = CharacterSource {
            path: path.into(),
            is_stored: true,
            target: None,
            house_rules: options.house_rules.clone(),
            cache: options.cache.clone(),
            is_of_a_party: true,
            are_others_private: options.is_private,
        };
        Self::new(files, source, Versions::new(Version { text, name: name.into() }))
    }

    /// Whether the sheet is that of the character with this name in this file.
    pub fn shows(&self, path: &Path, name: &str) -> bool {
        let character = &self.built.character;
        character.name() == Some(name)
            && character.place().is_some_and(|place| place.source.origin == Origin::Disk(path.into()))
    }

    /// Says who makes the changes from here on. Undo and redo stop at those of anybody else.
    pub fn sign_as(&mut self, author: &str) {
        self.versions.author = author.into();
    }

    /// Says whether explanations lead into other sheets even where those are private.
    pub fn explain_others(&mut self, is_allowed: bool) {
        self.explains_others = is_allowed;
    }

    /// Whether there is an undone change to make again, of the one who signs.
    pub fn can_redo_own_change(&self) -> bool {
        self.nearest_deeds()[1].is_some_and(|deed| deed.author == self.versions.author)
    }

    /// The change that an undo would take back, and the one that a redo would make again.
    pub fn nearest_deeds(&self) -> [Option<&Deed>; 2] {
        self.versions.nearest_deeds()
    }

    /// Whether the file has nothing but this character, its `use` lines and tests.
    pub fn is_alone_in_its_file(&self) -> bool {
        let is_own =
            |item: &Item| is_use(item) || self.is_declared_by(item) || matches!(item.kind, ItemKind::Test { .. });
        syntax::parse_file(Default::default(), self.text()).0.items.iter().all(is_own)
    }

    /// The text of a new file in the same folder, with the character as it is under another name and label.
    pub fn text_of_a_copy(&self, files: &dyn Files, path: &Path, name: &str, label: &str) -> Result<String, EditError> {
        self.demand_sound_files()?;
        let (text, items) = (self.text(), syntax::parse_file(Default::default(), self.text()).0.items);
        let written = |item: &Item| text[item.span.range()].trim_end().to_owned();
        // The character may name whatever else its file declares.
        let own_file = self.path().file_name().filter(|_| !self.is_alone_in_its_file());
        let own_file = own_file.map(|file| format!("use {}", quoted(&file.to_string_lossy())));
        let uses = items.iter().filter(|item| is_use(item)).map(written).chain(own_file).join("\n");
        let declaration = items.iter().find(|item| self.is_declared_by(item)).map(written).ok_or_else(by_formula)?;
        let same = Version { text: format!("{uses}\n\n{declaration}\n"), name: self.name().into() };
        let copy = Version { text: same.character().rename(name, label).ok_or_else(by_formula)?, name: name.into() };
        let loaded = CharacterSource { path: path.into(), is_stored: false, ..self.source.clone() }.load(files, &copy);
        match loaded.map_or_else(|error| error.diagnostics, |character| errors_of_files(&character)).first() {
            Some(error) => Err(EditError::invalid(format!("A copy would have an error. {}", in_one_line(error)))),
            None => Ok(copy.text),
        }
    }

    fn is_declared_by(&self, item: &Item) -> bool {
        matches!(&item.kind, ItemKind::Character { name, .. } if name.text == self.name())
    }
}

fn is_use(item: &Item) -> bool {
    matches!(item.kind, ItemKind::UseBook(_) | ItemKind::UsePath(_))
}
