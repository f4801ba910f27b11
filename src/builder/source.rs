//! Where a character comes from, and how a version of its text is loaded.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::Version;
use crate::{
    api::{Character, Error, LoadCache, Loader},
    load::{BOOK_FILE, BookFiles, Files},
    source::Origin,
};

/// The character's file, and what is loaded together with it.
#[derive(Clone, Default)]
pub(super) struct CharacterSource {
    pub path: PathBuf,
    /// Whether a file has ever been saved at that path.
    pub is_stored: bool,
    /// The target, unless it is the character's file.
    pub target: Option<PathBuf>,
    pub house_rules: Vec<PathBuf>,
    /// The checked books, which an edit of the character leaves as they are.
    pub cache: LoadCache,
    /// Whether it is one of a party, whose house rules may be for another game.
    pub is_of_a_party: bool,
    /// Whether other characters' sheets give it only the values that it reads.
    pub are_others_private: bool,
}

impl CharacterSource {
    /// The character that a version of its file is.
    pub fn load(&self, files: &dyn Files, version: &Version) -> Result<Character, Error> {
        let files = FilesWithText { files, path: &self.path, text: &version.text, is_stored: self.is_stored };
        let loader =
            self.house_rules.iter().fold(Loader::new(&files).reusing(&self.cache), Loader::with).example(&version.name);
        let loader = if self.is_of_a_party { loader.for_a_party() } else { loader };
        let rulebook = loader.load(self.target.as_deref().unwrap_or(&self.path))?;
        let is_in_the_file = |character: &Character| {
            let file = character.subject.span.map(|span| &rulebook.program().sources.file(span.file).origin);
            file == Some(&Origin::Disk(self.path.clone()))
        };
        // An editor may have given the file's one character another name.
        let mut character = rulebook
            .character(&version.name)
            .or_else(|error| rulebook.default_character().ok().filter(is_in_the_file).ok_or(error))?;
        character.keep_others_private(self.are_others_private);
        Ok(character)
    }

    /// Whether the file, if it has this text, belongs to the book of its folder.
    pub fn is_part_of_its_book(&self, files: &dyn Files, text: &str) -> bool {
        let (files, origin) = (
            FilesWithText { files, path: &self.path, text, is_stored: self.is_stored },
            Origin::Disk(self.path.clone()),
        );
        self.path.ends_with(BOOK_FILE) || BookFiles(&files).unit(&origin).is_ok_and(|first| first != origin)
    }
}

/// Some files, with this text at this path.
struct FilesWithText<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    text: &'a str,
    is_stored: bool,
}

impl Files for FilesWithText<'_> {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        if path == self.path { Ok(path.into()) } else { self.files.canonical(path) }
    }

    fn is_folder(&self, path: &Path) -> bool {
        path != self.path && self.files.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = self.files.list(folder)?;
        // A file of a book that another program has deleted is still there, with its text.
        if self.is_stored && self.path.parent() == Some(folder) && !paths.iter().any(|path| path == self.path) {
            paths.push(self.path.into());
        }
        Ok(paths)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        if path == self.path { Ok(self.text.into()) } else { self.files.read(path, most) }
    }

    fn name(&self, path: &Path) -> String {
        self.files.name(path)
    }
}
