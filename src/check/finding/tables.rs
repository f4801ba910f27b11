//! Headers, keys and cells of tables, written or saved by a spreadsheet.

use std::rc::Rc;

use smol_str::SmolStr;

use crate::{
    limit::Limit,
    number::Number,
    program::{DefinitionId, EntryId, KindId, Type},
    source::Span,
    spreadsheet::{CellError, RawCell},
};

/// What is wrong in a table. `saved` is the cell, if it is a spreadsheet's.
pub(in crate::check) enum TableFinding {
    NoFirstHeader,
    UnnamedColumn,
    /// A column of `entries` has cells and no header.
    UnheadedColumn,
    /// A spreadsheet's column matches none of the kind's `fields`.
    UnusedColumn {
        kind: KindId,
        fields: Vec<DefinitionId>,
        meant: Option<SmolStr>,
    },
    ColumnTwice {
        field: DefinitionId,
        first: Span,
    },
    RowWithoutName {
        saved: Option<Rc<RawCell>>,
    },
    /// A row's name would be dice or a reserved word.
    ReservedRowName {
        saved: Option<Rc<RawCell>>,
        name: SmolStr,
    },
    EmptyCell {
        saved: Option<Rc<RawCell>>,
        expected: Option<Type>,
        in_grid: bool,
    },
    UnreadableCell {
        cell: Rc<RawCell>,
        fault: CellFault,
    },
    EmptyKey {
        saved: Option<Rc<RawCell>>,
    },
    KeyNotConstant,
    BackwardRange {
        low: Number,
        high: Number,
    },
    Overlap {
        earlier: Span,
        key: SharedKey,
    },
    /// No row holds the whole numbers `from` to `to`.
    Gap {
        earlier: Span,
        from: Number,
        to: Number,
    },
}

/// What two keys both hold.
pub(in crate::check) enum SharedKey {
    Value,
    Number(Number),
    AnyNumber,
}

/// Why the text of a spreadsheet's cell, or one item of it, is no value of its column's type.
pub(in crate::check) enum CellFault {
    /// The spreadsheet reader refuses it.
    Refused(CellError),
    TooLong {
        text: SmolStr,
        limit: Limit,
    },
    NotDice {
        text: SmolStr,
    },
    /// `known` are the kind's entries, unless there are too many mistakes to search for them.
    NoSuchEntry {
        text: SmolStr,
        kind: KindId,
        meant: Option<SmolStr>,
        known: Option<Vec<SmolStr>>,
    },
    SeveralEntries {
        text: SmolStr,
        entries: Vec<EntryId>,
    },
}

impl From<CellError> for CellFault {
    fn from(error: CellError) -> Self {
        Self::Refused(error)
    }
}
