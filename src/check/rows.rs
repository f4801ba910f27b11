//! The rows of a table behind one face, whether they are written in the file or saved by a spreadsheet.

use std::{cell::OnceCell, rc::Rc};

use heck::ToSnakeCase;
use smol_str::SmolStr;

use super::{Report, keys::CheckedKeys};
use crate::{
    load::Loaded,
    source::Span,
    spreadsheet::{self, RawCell},
    syntax::{Cell, Content, ExprKind, Name, Rows, Text, TypeExpr, TypeKind},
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
    /// A cell of a CSV file, and that file's separator.
    Saved(Rc<RawCell>, u8),
}

/// A header cell that names a column.
pub(super) struct Heading {
    pub name: Name,
    pub label: Option<Text>,
    pub annotation: Option<TypeExpr>,
    /// Whether it comes from a CSV file, where case and spacing do not count.
    pub saved: bool,
}

impl<'a> Grid<'a> {
    /// The rows, unless they cannot be read. `expected` has names that a CSV file's header is likely to hold.
    pub fn read(rows: &'a Rows, loaded: &Loaded, expected: &[&str], report: &mut Report) -> Option<Self> {
        let (header, rows) = match rows {
            Rows::Written(rows) => {
                let (header, rows) = rows.split_first()?;
                let cells = |cells: &'a [Cell]| cells.iter().map(CellRef::Written).collect::<Vec<_>>();
                let rows = rows.iter().map(|row| GridRow { doc: row.doc.clone(), cells: cells(&row.kind) });
                (cells(&header.kind), rows.collect())
            }
            Rows::From(path) => {
                let file = *loaded.spreadsheets.get(&path.span)?;
                let read = spreadsheet::read(file, &loaded.sources.file(file).text, expected);
                let sheet = read.map_err(|problem| report.problems.push(problem)).ok()?;
                let saved = |cell| CellRef::Saved(Rc::new(cell), sheet.separator);
                let cells = |cells: Vec<RawCell>| cells.into_iter().map(saved).collect::<Vec<_>>();
                let rows = sheet.rows.into_iter().map(|row| GridRow { doc: None, cells: cells(row) });
                (cells(sheet.header), rows.collect())
            }
        };
        (!header.is_empty()).then(|| Self { header, rows, keys: OnceCell::new() })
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
            Self::Saved(cell, _) => cell.span,
        }
    }

    /// The cell, if it is a spreadsheet's.
    pub fn saved(&self) -> Option<Rc<RawCell>> {
        match self {
            Self::Written(_) => None,
            Self::Saved(cell, _) => Some(cell.clone()),
        }
    }

    /// Whether it holds nothing, or a lone dash.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Written(cell) => matches!(cell.content, Content::Empty),
            Self::Saved(cell, _) => spreadsheet::is_blank(&cell.text),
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
            Self::Saved(cell, _) => (!self.is_empty()).then(|| cell.text.as_str().into()),
        }
    }

    /// The column that it heads.
    pub fn heading(&self) -> Option<Heading> {
        match self {
            Self::Written(Cell { content: Content::Column { name, label, annotation }, .. }) => {
                Some(Heading { name: name.clone(), label: label.clone(), annotation: annotation.clone(), saved: false })
            }
            Self::Written(_) => None,
            Self::Saved(cell, _) => {
                let (words, ty) = cell.text.split_once(':').unwrap_or((&cell.text, ""));
                let name = Name { text: words.to_snake_case().into(), span: cell.span };
                let label = (name.text != words.trim()).then(|| Text { text: words.trim().into(), span: cell.span });
                let annotation = (!ty.trim().is_empty()).then(|| saved_type(ty.trim(), cell.span, 8));
                (!name.text.is_empty()).then_some(Heading { name, label, annotation, saved: true })
            }
        }
    }
}

/// The type after the colon of a CSV header, to a depth that no sensible type passes.
fn saved_type(text: &str, span: Span, depth: usize) -> TypeExpr {
    let inner = |text| Box::new(saved_type(text, span, depth - 1));
    let listed = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let kind = match (text.strip_suffix('?'), listed) {
        (Some(required), _) if depth > 0 => TypeKind::Optional(inner(required)),
        (_, Some(item)) if depth > 0 => TypeKind::List(inner(item)),
        _ => TypeKind::Named(text.trim().into()),
    };
    TypeExpr { span, kind }
}
