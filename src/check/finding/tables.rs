//! Headers, keys and cells of tables.

use smol_str::SmolStr;

use crate::{
    number::Number,
    program::{DefinitionId, Type},
    source::Span,
};

/// What is wrong in a table.
pub(in crate::check) enum TableFinding {
    NoFirstHeader,
    UnnamedColumn,
    /// A column of `entries` has cells and no header.
    UnheadedColumn,
    ColumnTwice {
        field: DefinitionId,
        first: Span,
    },
    RowWithoutName,
    /// A row's name would be dice or a reserved word.
    ReservedRowName {
        name: SmolStr,
    },
    EmptyCell {
        expected: Option<Type>,
        in_grid: bool,
    },
    EmptyKey,
    /// A cell reads the value of the sheet that has the name of its table's first column.
    ReadsNamesakeOfKey,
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
