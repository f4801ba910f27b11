//! Effects, grants and the lines of characters and tests that cannot stand as they are.

use smol_str::SmolStr;

use crate::{program::DefinitionId, source::Span};

/// What is wrong with a statement inside a block.
pub(in crate::check) enum StatementFinding {
    NothingToRemove {
        is_effect: bool,
    },
    RemoveOutsideAmend,
    NotInChoice,
    NotInForBlock,
    BonusTypeOnOtherEffect,
    /// No effect can change this definition.
    Unchangeable(DefinitionId),
    /// What an effect changes or a line sets is no value and no field. If it is an entry, `fields` would do.
    NoTarget {
        of_effect: bool,
        fields: Option<Vec<DefinitionId>>,
    },
    /// A character's file uses no book; `book` is the bundled one that has most of its names.
    CharacterWithoutBook {
        name: SmolStr,
        first_line: Span,
        book: Option<&'static str>,
    },
    NestedBlock,
    ExpectOutsideTest,
    ExpectInLevel,
    /// `+=` or `-=` on an input or a choice that holds one value.
    ChangesSingleValue,
    /// A line names one pick, and sets an input that all picks of the entry share.
    SetsSharedInput(DefinitionId),
    SetsLevel,
    SetsOption(DefinitionId),
    /// A character sets a computed value; `inputs` are those of the same kind or entry.
    SetsComputed {
        inputs: Vec<DefinitionId>,
    },
}
