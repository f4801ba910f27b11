//! The rows of a table behind one face, whether they are written in the file or saved by a spreadsheet.

use std::cell::OnceCell;

use itertools::Itertools;
use smol_str::SmolStr;

use super::{
    Report,
    keys::CheckedKeys,
    saved::{Purpose, SavedCell, SavedTable},
};
use crate::{
    load::Loaded,
    source::Span,
    syntax::{Cell, Content, ExprKind, Name, Row, Rows, Text, TypeExpr},
};

/// A header and rows of its length.
pub(super) struct Grid<'a> {
    pub header: Vec<CellRef<'a>>,
    pub rows: Vec<GridRow<'a>>,
    /// The checked keys of an unnamed table, which all its columns share.
    pub keys: OnceCell<CheckedKeys>,
}

/// One row.
pub(super) struct GridRow<'a> {
    pub doc: Option<SmolStr>,
    pub cells: Vec<CellRef<'a>>,
}

/// One cell.
#[derive(Clone)]
pub(super) enum CellRef<'a> {
    Written(&'a Cell),
    Saved(SavedCell),
}

/// A header cell that names a column.
pub(super) struct Heading {
    pub name: Name,
    pub label: Option<Text>,
    pub annotation: Option<TypeExpr>,
    /// Whether it comes from a spreadsheet, where case and spacing do not count.
    pub saved: bool,
    /// The other places where the block after `from` names the column.
    pub mentions: Vec<Span>,
}

impl<'a> Grid<'a> {
    /// The rows of a table or a grid, unless they cannot be read.
    pub fn read(rows: &'a Rows, purpose: Purpose, loaded: &Loaded, report: &mut Report) -> Option<Self> {
        let source = match rows {
            Rows::Written(rows) => return Self::written(rows),
            Rows::From(source) => source,
        };
        let table = SavedTable::open(source, purpose, loaded, report)?;
        let columns = table.table_columns(purpose, report)?;
        let header = columns.iter().map(|(position, column)| CellRef::Saved(column.header(*position))).collect();
        let mut columns = columns.iter().map(|(position, column)| column.cells(*position)).collect_vec();
        let row = |_| GridRow {
            doc: None,
            cells: columns.iter_mut().filter_map(Iterator::next).map(CellRef::Saved).collect(),
        };
        Some(Self { header, rows: table.cells.rows.iter().map(row).collect(), keys: OnceCell::new() })
    }

    /// The rows that are written in a rule file, unless there are none.
    pub fn written(rows: &'a [Row]) -> Option<Self> {
        let (header, rows) = rows.split_first().filter(|(header, _)| !header.kind.is_empty())?;
        let cells = |cells: &'a [Cell]| cells.iter().map(CellRef::Written).collect();
        let rows = rows.iter().map(|row| GridRow { doc: row.doc.clone(), cells: cells(&row.kind) }).collect();
        Some(Self { header: cells(&header.kind), rows, keys: OnceCell::new() })
    }

    /// The cells of a column, without its header.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &CellRef<'a>> + Clone {
        self.rows.iter().map(move |row| &row.cells[column])
    }
}

impl CellRef<'_> {
    /// Where it stands.
    pub fn span(&self) -> Span {
        match self {
            Self::Written(cell) => cell.span,
            Self::Saved(cell) => cell.raw().span,
        }
    }

    /// The cell, if it is a spreadsheet's.
    pub fn saved(&self) -> Option<&SavedCell> {
        match self {
            Self::Written(_) => None,
            Self::Saved(cell) => Some(cell),
        }
    }

    /// Whether it holds nothing, or a lone dash.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Written(cell) => matches!(cell.content, Content::Empty),
            Self::Saved(cell) => cell.is_empty(),
        }
    }

    /// Whether it has a syntax error.
    pub fn is_broken(&self) -> bool {
        matches!(self, Self::Written(Cell { content: Content::Formula(formula), .. })
            if matches!(formula.kind, ExprKind::Invalid))
    }

    /// Its free text, or the text in its quotes.
    pub fn words(&self) -> Option<SmolStr> {
        match self {
            Self::Written(Cell { content: Content::Words(words), .. }) => Some(words.clone()),
            Self::Written(Cell { content: Content::Formula(formula), .. }) => match &formula.kind {
                ExprKind::Text(pieces) => match pieces.as_slice() {
                    [crate::syntax::Piece::Plain(text)] => Some(text.into()),
                    _ => None,
                },
                _ => None,
            },
            Self::Written(_) => None,
            Self::Saved(cell) => (!self.is_empty()).then(|| cell.raw().text.as_str().into()),
        }
    }

    /// The column that it heads.
    pub fn heading(&self) -> Option<Heading> {
        match self {
            Self::Written(Cell { content: Content::Column { name, label, annotation }, .. }) => Some(Heading {
                name: name.clone(),
                label: label.clone(),
                annotation: annotation.clone(),
                saved: false,
                mentions: Vec::new(),
            }),
            Self::Written(_) => None,
            Self::Saved(cell) => cell.heading(),
        }
    }
}
