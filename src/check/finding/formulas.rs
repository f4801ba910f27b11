//! Formulas that cannot be computed.

use smol_str::SmolStr;

use super::{Callee, Finding};
use crate::{
    limit::Limit,
    program::{DefinitionId, TableId, Type},
    source::Span,
    syntax::Infix,
};

/// A part of a formula that may not stand where it does.
pub(in crate::check) enum FormulaFinding {
    ReadsSheet(ConstantPlace),
    NeedsLevels(LevelUse),
    NoPrevious,
    NoPreviousBudget,
    /// `given` sets something that is no input.
    GivenNoInput(DefinitionId),
    ArgumentTwice {
        name: SmolStr,
    },
    /// A field is read of `owner`, whose type has none.
    NoFields {
        owner: Span,
        ty: Type,
        field: SmolStr,
    },
    ListsTooDeep(Limit),
    /// `by` stands inside `roll` or `chance`.
    OrderOfRolls,
    /// Dice with several outcomes are asked to equal a whole number, outside `chance`.
    RollIsNeverNumber,
    /// The formula of a pick's `name` reads that name.
    NameReadsItself,
    /// `2 * Potion` in a list.
    CountBeforeEntry {
        count: Span,
        entry: Span,
    },
}

/// A value that is of another type than its place needs.
pub(in crate::check) enum TypeFinding {
    Mismatch(Mismatch),
    /// Something of type `ty` may be `none`, and is used, perhaps to read its `field`.
    MaybeNone {
        field: Option<SmolStr>,
        ty: Type,
    },
    /// One fraction stands for a whole number; `divides` says whether it is made by `/`.
    NeedsRounding {
        is_constant: bool,
        divides: bool,
    },
    /// A list of fractions, or an optional one, stands for whole numbers.
    EachNeedsRounding,
    Disagreement {
        among: Alternatives,
        earlier: Type,
        found: Type,
    },
    NotAList(Type),
    /// A section has this word after or before something that is no number.
    ShownIsNoNumber {
        word: &'static str,
        found: Type,
    },
    /// The key after `by` is of a type that has no order.
    KeyWithoutOrder(Type),
    OpenRange,
    IfOnDice,
    /// `culprit` is what would be wrong with the odd operand if a number were needed of it.
    WrongOperands {
        operator: Infix,
        sign: Span,
        left: Type,
        right: Type,
        culprit: Box<Finding>,
    },
    ComparesDice,
    ComparesUnordered {
        left: Type,
        right: Type,
    },
    ComparesListWithItem {
        left: Type,
        right: Type,
        list: Span,
        item: Span,
        equality: bool,
    },
    /// `culprit` is what would be wrong with the odd side if the other side's type were needed of it.
    ComparesUnlike {
        left: Type,
        right: Type,
        culprit: Box<Finding>,
    },
    IsOnNoEntry(Type),
    GrantsNoEntry(Type),
    EffectOnNoNumber(Type),
    WholeRow(TableId),
    SeveralPositions,
    WrongKeyCount {
        table: TableId,
        keys: usize,
    },
}

/// A value of type `found` that stands where `needed` is.
pub(in crate::check) struct Mismatch {
    pub found: Type,
    pub needed: Type,
    pub is_constant: bool,
    /// If it is an entry, its fields that may be of the needed type.
    pub fields: Vec<DefinitionId>,
    /// If it is an entry in a character's line, the choices that take it.
    pub choices: Vec<DefinitionId>,
}

/// Arguments that are of other types or another number than a function or an entry takes.
pub(in crate::check) enum CallFinding {
    NotCallable,
    MissingArguments { function: DefinitionId, missing: Vec<SmolStr> },
    TooManyArguments { callee: Callee, names: Vec<SmolStr>, given: usize },
    WrongArguments { built_in: SmolStr },
    CountsConditions,
    ItemsMaybeNone,
    NeedsConditions { built_in: SmolStr, found: Type },
    NeedsNumbers { built_in: SmolStr, found: Type },
    HasOfNoEntry(Type),
    AllOfConditions,
    BaseOfNoValue,
    RollWithoutName,
    NotARandomTable(TableId),
}

/// A place where a formula may not read the sheet.
#[derive(Clone, Copy)]
pub(in crate::check) enum ConstantPlace {
    TableKey,
    CharacterLine,
    OptionDefault,
}

/// Something that only a game with levels has.
#[derive(Clone, Copy)]
pub(in crate::check) enum LevelUse {
    EachLevel,
    LevelBlock,
    PerLevel,
    Before,
}

/// Values that must be of one type.
pub(in crate::check) enum Alternatives {
    Items,
    Branches,
    Fallbacks,
    Keys,
    Cells,
    /// The arguments of this built-in function.
    Arguments(SmolStr),
}
