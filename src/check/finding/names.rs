//! Names that mean nothing, or several things.

use smol_str::SmolStr;

use crate::{
    program::{ActionId, BookId, DefinitionId, EntryId, KindId, Owner, Symbol, TableId},
    source::Span,
};

/// What is wrong with the use of a name.
pub(in crate::check) enum NameFinding {
    Unknown {
        name: SmolStr,
        sought: Sought,
        suggestion: Suggestion,
    },
    /// As `max-hp`, where there is a `max_hp`.
    Hyphenated {
        meant: String,
    },
    /// As `Hit points`, which is how sheets show the formula `meant`.
    Label {
        meant: String,
    },
    /// As `yes`, where the language says `true`.
    ForeignWord {
        name: SmolStr,
        keyword: &'static str,
        confidence: Confidence,
    },
    /// The name is declared, but as nothing that can stand alone in a formula.
    CannotStandAlone {
        name: SmolStr,
        sense: OtherSense,
    },
    EntryOfOtherKind {
        entry: EntryId,
        wanted: KindId,
    },
    InSeveralBooks {
        name: SmolStr,
        declarations: Vec<Symbol>,
        /// The user's book, if the others are bundled.
        counts: Option<crate::program::BookId>,
    },
    InSeveralKinds {
        name: SmolStr,
        entries: Vec<EntryId>,
    },
    /// An effect's target could be either.
    FieldAndValue {
        field: DefinitionId,
        value: DefinitionId,
    },
    PrivateField {
        field: DefinitionId,
    },
    ThisOutsideEntry,
    ItOutsideChoice,
}

/// What an unknown name should have been the name of.
pub(in crate::check) enum Sought {
    /// Anything that can stand in a formula.
    Anything,
    /// Something that gives a text.
    Text,
    /// A value or an entry where this kind is needed; `entries` are the kind's.
    ValueOfKind {
        kind: KindId,
        entries: Vec<SmolStr>,
    },
    Type,
    Kind,
    Entry(KindId),
    Character,
    RandomTable,
    TableOrList,
    /// What follows `sheet.`.
    SheetValue,
    /// What a character's line sets; `settable` are the inputs and choices.
    Settable {
        settable: Vec<SmolStr>,
        sense: Option<OtherSense>,
    },
    /// A function, or an entry with options where a kind is needed.
    Function {
        kind: Option<KindId>,
        table: Option<TableId>,
        foreign: Option<ForeignFunction>,
    },
    AmendedValue {
        field_of: Option<KindId>,
    },
    AmendedChoice,
    AmendedFunction,
    AmendedSection,
    AmendedTable,
    AmendedAction,
    /// An action of the sheet or of a pick, as the book `viewer` sees them.
    Action {
        holder: Owner,
        viewer: BookId,
    },
    /// A field, as the book `viewer` sees the kind; `declared` are those that are not built in.
    Field {
        kind: Option<KindId>,
        declared: Vec<DefinitionId>,
        viewer: BookId,
        advice: Option<FieldAdvice>,
    },
    DiceField,
    Column(TableId),
    AmendedColumn(TableId),
    /// What stands left of `=` in a choice.
    ChoicePart,
    Budget {
        choice: DefinitionId,
    },
    Argument {
        callee: Callee,
        names: Vec<SmolStr>,
    },
}

impl Sought {
    /// Whether it is a part of something else, so that no further book would supply it.
    pub fn is_part(&self) -> bool {
        matches!(
            self,
            Self::Field { .. }
                | Self::Action { holder: Owner::Kind(_) | Owner::Entry(_), .. }
                | Self::DiceField
                | Self::Column(_)
                | Self::AmendedColumn(_)
                | Self::ChoicePart
                | Self::Budget { .. }
                | Self::Argument { .. }
        )
    }
}

/// What an unknown name may have been meant as.
#[derive(Default)]
pub(in crate::check) struct Suggestion {
    /// The known name that is nearest to it.
    pub meant: Option<(SmolStr, Confidence)>,
    /// The bundled books that have the name as it is written, and are not used.
    pub books: Vec<&'static str>,
}

impl Suggestion {
    /// A guess at one name.
    pub fn likely(meant: impl Into<SmolStr>) -> Self {
        Self { meant: Some((meant.into(), Confidence::Likely)), books: Vec::new() }
    }
}

/// How far a suggested name can be acted on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Confidence {
    /// Nothing else can be meant, so `check --fix` writes it.
    Certain,
    /// Editors offer it.
    Likely,
    /// The name is made from a spreadsheet's words, so there is no text to put it in place of.
    NotEditable,
}

/// What a name means that cannot stand alone in a formula.
pub(in crate::check) enum OtherSense {
    Table(TableId),
    Kind,
    /// A field of this kind; `has_it` says whether there is an `it` to read it of.
    Field {
        kind: KindId,
        has_it: bool,
    },
    /// An input or a choice of a pick, by its name or by the kind that it takes.
    Owned(DefinitionId),
    /// `level`, in a game without levels.
    Level,
    Nth,
    Copies,
    Function,
    Action,
}

/// Where the name of an unknown field does exist.
pub(in crate::check) enum FieldAdvice {
    /// It is a value of the sheet, which the formula may mean to change by this effect.
    SheetValue(Option<WrittenEffect>),
    /// A child kind or an entry of this name has it.
    Narrower(SmolStr),
}

/// The `+` and the `1` of `defense = defense + 1`.
pub(in crate::check) struct WrittenEffect {
    pub sign: Span,
    pub amount: Span,
}

/// What is given arguments.
#[derive(Clone, Copy)]
pub(in crate::check) enum Callee {
    Function(DefinitionId),
    Entry(EntryId),
    Action(ActionId),
}

/// A function of spreadsheets or of other languages.
#[derive(Clone, Copy)]
pub(in crate::check) enum ForeignFunction {
    Length,
    RoundDown,
    RoundUp,
    Power,
    Average,
    LookUp,
    If,
}
