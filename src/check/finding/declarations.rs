//! Declarations and amendments that cannot stand as they are.

use smol_str::SmolStr;

use super::WrittenEffect;
use crate::{
    check::amendments::AmendedThing,
    limit::Limit,
    program::{BookId, Circle, DefinitionId, EntryId, FormulaId, KindId},
    source::Span,
    syntax,
};

/// What is wrong with a declaration.
pub(in crate::check) enum DeclarationFinding {
    DeclaredTwice {
        name: SmolStr,
        first: Span,
    },
    /// A second formula for a value of the same book.
    SecondFormula {
        name: SmolStr,
        first: Span,
        effect: Option<WrittenEffect>,
    },
    GivenTwice {
        definition: DefinitionId,
        first: Span,
    },
    Hides {
        name: SmolStr,
        older: Span,
        book: BookId,
        amend: HowToAmend,
    },
    HidesBuiltIn {
        name: SmolStr,
    },
    /// A new value reads `previous`; `statement` lacks an `amend` before it.
    PreviousWithoutAmend {
        name: SmolStr,
        statement: Span,
    },
    BookLineNotFirst,
    LevelsTwice {
        first: Span,
    },
    LevelsOfOtherBook {
        first: Span,
    },
    LevelsNotFromOne,
    TooManyLevels(Limit),
    KindNamedAsKeyword {
        name: SmolStr,
    },
    KindIsOwnParent(KindId),
    KindsTooDeep(Limit),
    OptionOfSheet,
    EachLevelOnComputed,
    NowAndEachLevel,
    EachPickOfSheet,
    EachPickAndEachLevel,
    /// `each pick` for one entry or child kind, on an input that its kind declares without.
    EachPickOnInherited(DefinitionId),
    /// `now` for one entry or child kind, on an input that its kind declares without.
    NowOnInherited(DefinitionId),
    AllowedOnComputed,
    ChoiceOfNoKind,
    NoFormula {
        name: SmolStr,
    },
    NoTypeOrValue {
        name: SmolStr,
        role: syntax::Role,
    },
    GivenNoValue {
        name: SmolStr,
    },
    /// A formula for something that the language computes itself.
    CannotBeGiven(DefinitionId),
    /// These entries do not give these fields, which their kind demands.
    MissingFields {
        place: LackPlace,
        entries: Vec<EntryId>,
        fields: Vec<DefinitionId>,
    },
    /// The formula is only `[]` or `none`.
    TypeUnknown {
        definition: DefinitionId,
        is_list: bool,
    },
    TypeDependsOnItself(DefinitionId),
    ChainTooLong {
        first: DefinitionId,
        limit: Limit,
    },
    Loop(Circle),
}

/// What is wrong with an amendment.
pub(in crate::check) enum AmendmentFinding {
    NoLevels,
    ChangesParent,
    NotAChoice {
        name: SmolStr,
    },
    NotChosenEachLevel {
        name: SmolStr,
    },
    /// `amend table` for a grid, or `amend grid` for a table.
    WrongTableWord {
        name: SmolStr,
        is_grid: bool,
    },
    ChangesRole {
        definition: DefinitionId,
        name: SmolStr,
        role: WrittenRole,
    },
    ChangesParameters(DefinitionId),
    ChangesType(DefinitionId),
    Twice {
        thing: AmendedThing,
        first: Span,
    },
    /// The book `later` would undo what the book `first`, which it does not use, does at `other`.
    Conflict {
        thing: AmendedThing,
        later: BookId,
        first: BookId,
        other: Span,
        has_formula: bool,
    },
    /// An `amend kind` takes the place of these entries' own formulas, of which this is the first.
    Discards {
        field: DefinitionId,
        entries: Vec<EntryId>,
        formula: FormulaId,
    },
}

/// Which amendment would change the declaration that a new one hides.
#[derive(Clone, Copy)]
pub(in crate::check) enum HowToAmend {
    Value,
    Input,
    Choice,
    Field,
    Function,
    Kind,
    Entry(KindId),
    Table,
    Grid,
    Section,
    Action,
    Character,
}

/// What a line says that an existing value is.
pub(in crate::check) enum WrittenRole {
    Input,
    Option,
    EachLevelInput,
}

/// Where a missing field is best supplied.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::check) enum LackPlace {
    Entry,
    Cell,
    Header,
    /// A later book added the field, without a default.
    NewField,
}
