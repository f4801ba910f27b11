//! Spreadsheets, and the blocks that say how they are read.

use std::rc::Rc;

use smol_str::SmolStr;

use crate::{
    check::saved::{SavedCell, SavedTable},
    program::{BookId, DefinitionId, EntryId, KindId, Type},
    source::Span,
    spreadsheet::Unreadable,
};

/// What is wrong with a spreadsheet as a whole, or with a line of its block.
pub(in crate::check) enum SpreadsheetFinding {
    /// Its first row is read as the header, and looks like the others.
    NoHeader(Rc<SavedTable>),
    /// Its cells seem to be separated by `|`, and are not read so.
    UnreadBars(Rc<SavedTable>),
    /// Its entries need these fields, and no column gives them.
    MissingColumns {
        table: Rc<SavedTable>,
        fields: Vec<DefinitionId>,
    },
    /// A column matches none of the kind's `fields`.
    UnusedColumn {
        table: Rc<SavedTable>,
        position: usize,
        kind: KindId,
        fields: Vec<DefinitionId>,
        meant: Option<SmolStr>,
    },
    NoSuchHeader {
        table: Rc<SavedTable>,
        header: SmolStr,
    },
    /// A text after `from` fits both of these headers.
    HeaderTwice([Span; 2]),
    /// A line other than that for `name` has several texts after `from`.
    SeveralHeaders {
        name: SmolStr,
    },
    /// A line starts with a name that none of the `known` columns of a table has.
    NoSuchColumn {
        name: SmolStr,
        known: Vec<SmolStr>,
    },
    /// A line is about a field that no column gives.
    NoColumnForField {
        table: Rc<SavedTable>,
        name: SmolStr,
    },
    /// The line for `name` or `label` has a type or words.
    NamesAreTexts,
}

/// One fault, and the cells of a column that have it.
pub(in crate::check) struct ColumnFinding {
    /// As the first cell has it.
    pub fault: CellFault,
    /// Never empty. Each with its text, or with that of its item which has the fault.
    pub cells: Vec<(SavedCell, SmolStr)>,
}

/// What is wrong with a cell.
pub(in crate::check) enum CellFault {
    Unreadable(Unreadable),
    NoSuchEntry {
        kind: KindId,
        viewer: BookId,
    },
    SeveralEntries(Vec<EntryId>),
    /// Its column is one of characters.
    Character,
    /// The block gives numbers to the words of a column of this type.
    WordsAreNoNumbers(Type),
    /// It is empty, in a table's column of this type.
    Empty(Type),
    /// It is empty, and each entry needs this field.
    EmptyField {
        entry: EntryId,
        field: DefinitionId,
    },
    EmptyKey,
    NoName,
    /// The row's name would be dice or a reserved word.
    ReservedName,
    /// The row at `first` has this name too. The columns that name the rows are at `naming`.
    NameTwice {
        first: Span,
        naming: Vec<usize>,
    },
    Doubt(CellDoubt),
}

/// Why the value of a cell may not be what was meant.
pub(in crate::check) enum CellDoubt {
    /// `1,125` or `1.125`
    UnclearMark,
    /// `40/20` is read as 2.
    ReadAsFraction { may_be_fraction: bool },
    /// `a; b` is read as one item.
    UnpartedList,
    /// `8d4kh4!` is read as `8d4!kh4`.
    ExplodesAfterKeeping,
    /// `1st` is read as a text, and with a block would be of this type.
    ReadAsText(Type),
    /// The key `00` is read as 0.
    ZerosAsZero,
    /// `4-Mar` is read as a text.
    Date,
    /// `#REF!` is read as a text.
    SpreadsheetError,
}
