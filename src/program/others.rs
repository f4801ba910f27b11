//! The characters that a program's formulas and lines can name. Each is computed with a program of its own.

use std::{path::Path, sync::Arc};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{BookId, CharacterId, DefinitionId, EntryId, Program, Term};
use crate::{
    diagnostic::Problem,
    load::{CharacterName, tidy},
    source::Origin,
    syntax::{NamedBook, Naming},
};

/// Books in rising order, with all that they use.
pub(crate) type Books = Arc<Vec<BookId>>;

/// A character where it is named.
#[derive(Debug)]
pub(crate) struct NamedCharacter {
    pub name: CharacterName,
    /// The books that it is known to load.
    pub books: Books,
}

/// What is read of a character. Its numbers are those of the reader's program.
#[derive(Debug)]
pub(crate) enum Member {
    Name,
    Value(DefinitionId),
    Base(DefinitionId),
    /// An entry, with these options given these arguments. Without parentheses it is bare.
    Entry(EntryId, Option<(Vec<DefinitionId>, Vec<Term>)>),
    Call(DefinitionId, Vec<Term>),
}

/// Every character that can be reached from a target.
#[derive(Debug, Default)]
pub(crate) struct Others {
    /// The programs of the units that are named, however indirectly.
    pub programs: Vec<Program>,
    /// Each character with its program; nothing stands for the target's own.
    pub characters: IndexMap<CharacterName, (Option<usize>, CharacterId), FxBuildHasher>,
    /// What the `from` of typed lines and formulas can mean.
    pub typed: Vec<(Naming, Result<CharacterName, Problem>)>,
    /// Whether something that is named could not be loaded.
    pub is_incomplete: bool,
}

impl Member {
    /// The formulas between its parentheses.
    pub fn arguments(&self) -> &[Term] {
        match self {
            Self::Entry(_, Some((_, arguments))) | Self::Call(_, arguments) => arguments,
            _ => &[],
        }
    }
}

impl Program {
    /// What tells a character of this program from all others.
    pub fn character_name(&self, id: CharacterId) -> CharacterName {
        let about = &self[id].about;
        CharacterName { file: self.sources.file(about.span.file).origin.clone(), name: about.name.clone() }
    }

    /// The program and the declaration of the character at a position of [`Others::characters`].
    pub fn other_character(&self, position: usize) -> (&Program, CharacterId) {
        let (program, id) = self.others.characters[position];
        (program.map_or(self, |program| &self.others.programs[program]), id)
    }

    /// The character that a typed `name from book` means, among those that are loaded.
    pub fn typed_character(&self, name: &str, book: &NamedBook) -> Option<Result<&CharacterName, &Problem>> {
        let is_written_alike = |naming: &Naming| {
            (&naming.book.text, naming.book.is_path) == (&book.text, book.is_path)
                && naming.character.as_ref().is_some_and(|character| character.text == name)
        };
        if let Some((_, found)) = self.others.typed.iter().find(|(naming, _)| is_written_alike(naming)) {
            return Some(found.as_ref());
        }
        let of_characters = self.characters.iter().rev().map(|it| &self.sources.file(it.about.span.file).origin);
        let mut users = of_characters.chain(self.books.iter().rev().map(|book| &book.origin));
        let namesakes = || self.others.characters.keys().filter(|character| character.name == name);
        users
            .find_map(|user| {
                namesakes().find(|it| written_after_from(user, &it.file) == (book.text.to_string(), book.is_path))
            })
            .map(Ok)
    }
}

/// How the file `user` names a character's file after `from`, and whether that is a path.
pub(crate) fn written_after_from(user: &Origin, file: &Origin) -> (String, bool) {
    if let Origin::Bundled(path) = file {
        return (path.iter().next().unwrap_or_default().to_string_lossy().into_owned(), false);
    }
    let folder = if let Origin::Disk(path) = user { tidy(path.parent().unwrap_or(path)) } else { Default::default() };
    let (up, shared) = folder.ancestors().enumerate().find(|(_, above)| file.path().starts_with(above)).unzip();
    let down = file.path().strip_prefix(shared.unwrap_or(Path::new(""))).unwrap_or(file.path());
    ("../".repeat(up.unwrap_or(0)) + &down.to_string_lossy().replace('\\', "/"), true)
}
