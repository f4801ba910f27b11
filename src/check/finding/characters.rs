//! Mistakes in reading other characters.

use smol_str::SmolStr;

use super::Suggestion;
use crate::program::{BookId, Books, DefinitionId, EntryId};

/// A character, or something after its dot, that cannot be used as it is.
pub(in crate::check) enum CharacterFinding {
    /// No character that is loaded has this name.
    NoSuchCharacter { name: SmolStr, suggestion: Suggestion },
    /// The books of a character's type have no value or entry, or no function, of this name.
    NoSuchMember { name: SmolStr, books: Books, is_call: bool, suggestion: Suggestion },
    /// A function is read without its parentheses.
    FunctionWithoutArguments { name: SmolStr },
    /// Several kinds of those books have an entry of this name.
    SeveralEntries { name: SmolStr, entries: Vec<EntryId> },
    /// The other book's definition has no type.
    TypeUnknown(DefinitionId),
    /// A character does not load a book that its place asks for.
    LacksBook { book: BookId, has: Books },
    /// An effect, a line or an action sets something of another character.
    Changed,
    /// Another character's pick is chosen or granted.
    Taken,
    /// A typed `NAME from BOOK` means a character that was not loaded.
    NotLoaded { name: SmolStr },
}
