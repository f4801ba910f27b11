//! The block after `from "…"`, which says how a spreadsheet is read.

use super::{Name, Text, TypeExpr};
use crate::{number::Number, source::Span};

/// `from "path"` and its block.
#[derive(Clone, Debug)]
pub(crate) struct SpreadsheetSource {
    pub path: Text,
    pub block: Option<ReadingBlock>,
}

/// What the lines of the block say together.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadingBlock {
    /// From its `{` to its `}`.
    pub span: Span,
    /// Whether a line ends right after its `{`.
    pub starts_own_line: bool,
    /// `page "Spells"`
    pub page: Option<Text>,
    /// `decimal ","`; it is a comma or a point.
    pub decimal_mark: Option<Text>,
    /// `columns "A", "B"`; empty if the file has a header of its own.
    pub given_header: Vec<Text>,
    /// One for each name that a line starts with.
    pub columns: Vec<ColumnReading>,
    /// Whether a line has an error, so that the spreadsheet cannot be read as it was meant to be.
    pub is_broken: bool,
}

/// `price: Int? from "Cost" { gp = 100 }`, whose parts may also stand on several lines.
#[derive(Clone, Debug)]
pub(crate) struct ColumnReading {
    pub name: Name,
    /// The name where each of its lines has it.
    pub mentions: Vec<Span>,
    pub annotation: Option<TypeExpr>,
    /// The headers after `from`.
    pub headers: Vec<Text>,
    pub words: Option<WordBlock>,
}

/// `{ gp = 100; Free = 0 }`
#[derive(Clone, Debug)]
pub(crate) struct WordBlock {
    /// From its `{` to its `}`.
    pub span: Span,
    /// Each word and its number. A cell that holds a word which is `none` counts as empty.
    pub meanings: Vec<(Text, Option<Number>)>,
}
