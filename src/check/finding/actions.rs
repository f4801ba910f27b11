//! Actions, and the lines that do them, that cannot stand as they are.

use smol_str::SmolStr;

use crate::{
    program::{ActionId, BookId, DefinitionId, Owner},
    source::Span,
};

/// What is wrong with an action or with its use.
pub(in crate::check) enum ActionFinding {
    /// An action stands in a choice or in a `for` block.
    Misplaced,
    ChangesParameters(ActionId),
    /// These versions do each other in a circle, each at its place.
    Loop(Vec<(ActionId, Owner, Span)>),
    /// One book amends an action twice, and the second does not do the first.
    AmendedTwice {
        action: ActionId,
        first: Span,
    },
    /// An amendment would undo that of a book which it does not use.
    Conflict {
        action: ActionId,
        later: BookId,
        first: BookId,
        other: Span,
    },
    /// An amendment of a kind's action takes the place of an entry's own.
    Discards {
        action: ActionId,
        owner: Owner,
        lost: Span,
    },
    /// What follows `do` names an action, and has no parentheses.
    WithoutParentheses {
        /// The parameters that have to be given.
        needed: Vec<SmolStr>,
    },
    /// What follows `do` names no action at all.
    NoCall,
    OfNoPick {
        action: SmolStr,
    },
    OfOptionalPick {
        action: SmolStr,
    },
    MissingArguments {
        action: ActionId,
        missing: Vec<SmolStr>,
    },
    NoPrevious,
    /// A formula calls an action as if it were a function.
    InFormula {
        name: SmolStr,
    },
    /// Dice stand where a number is needed.
    DiceNotThrown,
    ThrowOutsideAction,
    /// `throw` stands in a parameter's `in` or default, or in a formula that is computed many times over.
    ThrowNotOnce,
    /// A line sets a parameter, or a name of `let` or `for`.
    SetsLocal,
    /// A line sets what is no input and no choice; `inputs` are those that its formula reads.
    SetsComputed {
        definition: DefinitionId,
        inputs: Vec<DefinitionId>,
    },
    SetsEachLevel(DefinitionId),
    ReplacesListChoice,
    /// `+=` or `-=` on what is neither a number nor a list.
    ChangesSingleValue {
        is_optional_number: bool,
    },
    ButtonWithArguments,
    DoOutsideTest,
    DoInLevel,
    /// `expect said` or `expect refused` comes before any `do`.
    NothingDone,
    /// `expect said` or `expect refused` lacks its text.
    WithoutText,
}
