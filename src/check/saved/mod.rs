//! The tables that spreadsheets have saved, read as the block after `from "…"` says.
//!
//! Without a block, a cell that can be read without the block's readings keeps that value, and a doubt about it is a
//! warning. Any other cell is read as if there were a block.

mod faults;
mod keys;
mod open;
mod types;
mod values;

use std::{
    cell::{Cell, OnceCell},
    rc::Rc,
};

pub(super) use faults::{ColumnFaults, add_problems, blame_headers};
use heck::ToSnakeCase;
pub(super) use open::Purpose;
use smol_str::SmolStr;

use super::rows::Heading;
use crate::{
    program::Type,
    source::{FileId, Span},
    spreadsheet::{self, CellStyle, ForeignFormat, MarkEvidence, RawCell, Spreadsheet, Words},
    syntax::{ColumnReading, Name, ReadingBlock, Text, TypeExpr, TypeKind},
};

/// The table that one `from "…"` names.
pub(super) struct SavedTable {
    pub file: FileId,
    pub path: Text,
    pub block: Option<ReadingBlock>,
    /// The name of its page, if it is in a workbook.
    pub page: Option<SmolStr>,
    pub cells: Spreadsheet,
    /// Whether the readings of a block hold for every cell.
    has_block_readings: bool,
    /// Whether its header looks like one more row.
    pub seems_headless: bool,
    /// What the file is, although it could be read as a table.
    foreign: Option<ForeignFormat>,
    mark_evidence: MarkEvidence,
}

/// One use of a table's column. All cells of a grid are one such.
pub(super) struct SavedColumn {
    pub table: Rc<SavedTable>,
    /// What the block calls it, or would.
    pub name: SmolStr,
    /// The position of its line in the block.
    line: Option<usize>,
    words: Words,
    /// Whether its type was found by the readings of a block, which then hold for all its cells.
    is_typed_anew: Cell<bool>,
    /// Its type, if that was found from its cells.
    inferred: OnceCell<Type>,
}

/// A cell of a column, or its header.
#[derive(Clone)]
pub(super) struct SavedCell {
    pub column: Rc<SavedColumn>,
    /// Its row among those of the table, where the header is 0.
    row: usize,
    /// Its column among those of the table.
    pub position: usize,
}

impl SavedTable {
    /// The lines of the block that are about columns.
    pub fn lines(&self) -> &[ColumnReading] {
        self.block.as_ref().map_or(&[], |block| &block.columns)
    }

    /// The line of the block that starts with this name.
    pub fn line(&self, name: &str) -> Option<&ColumnReading> {
        self.lines().iter().find(|line| line.name.text == name)
    }

    /// The whole header.
    pub fn header_span(&self) -> Span {
        let header = &self.cells.header;
        header[0].span.to(header[header.len() - 1].span)
    }

    /// The name that a column has by its header: `MP Cost: Int` is `mp_cost`.
    pub fn own_name(&self, position: usize) -> SmolStr {
        split_header(&self.cells.header[position].text).0.to_snake_case().into()
    }

    /// A column under this name, read as the block's line for that name says.
    pub fn column(self: &Rc<Self>, name: &str) -> Rc<SavedColumn> {
        let line = self.lines().iter().position(|line| line.name.text == name);
        let meanings = line.iter().flat_map(|line| &self.lines()[*line].words).flat_map(|words| &words.meanings);
        let words = Words::new(meanings.map(|(word, number)| (word.text.as_str(), number.clone())));
        let (is_typed_anew, inferred) = Default::default();
        Rc::new(SavedColumn { table: self.clone(), name: name.into(), line, words, is_typed_anew, inferred })
    }
}

impl SavedColumn {
    /// What the block says of it.
    pub fn line(&self) -> Option<&ColumnReading> {
        Some(&self.table.lines()[self.line?])
    }

    /// The header at this position.
    pub fn header(self: &Rc<Self>, position: usize) -> SavedCell {
        SavedCell { column: self.clone(), row: 0, position }
    }

    /// The cells under that header.
    pub fn cells(self: &Rc<Self>, position: usize) -> impl Iterator<Item = SavedCell> + use<> {
        let column = self.clone();
        (1..=self.table.cells.rows.len()).map(move |row| SavedCell { column: column.clone(), row, position })
    }

    /// Whether its type was found from its cells, so that the block can give it another.
    pub fn is_inferred(&self) -> bool {
        self.inferred.get().is_some()
    }

    /// The type that was found from its cells.
    pub fn inferred_type(&self) -> Option<&Type> {
        self.inferred.get()
    }

    fn has_block_readings(&self) -> bool {
        self.table.has_block_readings || self.is_typed_anew.get()
    }

    /// Whether the block gives its type, and so settles what its cells are meant as.
    fn has_stated_type(&self) -> bool {
        self.line().is_some_and(|line| line.annotation.is_some())
    }
}

impl SavedCell {
    /// Its text and its place.
    pub fn raw(&self) -> &RawCell {
        let cells = &self.column.table.cells;
        &self.row.checked_sub(1).map_or(&cells.header, |row| &cells.rows[row])[self.position]
    }

    /// Whether it holds nothing, a lone dash, or a word that stands for an empty cell.
    pub fn is_empty(&self) -> bool {
        spreadsheet::is_blank(&self.raw().text) || self.column.words.means_empty(&self.raw().text)
    }

    /// Whether it names an entry.
    pub fn is_name(&self) -> bool {
        self.column.name == "name" && !self.column.is_inferred()
    }

    /// How it is read, with or without the readings of a block.
    pub fn style(&self, has_block_readings: bool) -> CellStyle<'_> {
        let notation = self.raw().notation(self.column.table.cells.notation);
        CellStyle { notation, words: &self.column.words, has_block_readings }
    }

    /// The column that it heads.
    pub fn heading(&self) -> Option<Heading> {
        let (RawCell { text, span, .. }, line) = (self.raw(), self.column.line());
        let renaming = line.and_then(|line| Some((&line.name, line.headers.first()?)));
        // A colon that the block quotes is a part of the header's words.
        let is_plain = renaming.is_some_and(|(_, header)| header.text.contains(':'));
        let (words, ty) = if is_plain { (text.as_str(), "") } else { split_header(text) };
        let name =
            renaming.map_or_else(|| Name { text: self.column.name.clone(), span: *span }, |(name, _)| name.clone());
        let label = (name.text != words && !words.is_empty()).then(|| Text { text: words.into(), span: *span });
        let stated = line.and_then(|line| line.annotation.clone());
        let annotation = stated.or_else(|| (!ty.is_empty()).then(|| header_type(ty, *span, 8)));
        let mentions = line.iter().flat_map(|line| &line.mentions).copied().filter(|span| *span != name.span).collect();
        (!name.text.is_empty()).then_some(Heading { name, label, annotation, saved: true, mentions })
    }
}

/// The words of a header, and the type after its colon.
fn split_header(text: &str) -> (&str, &str) {
    text.split_once(':').map_or((text, ""), |(words, ty)| (words.trim(), ty.trim()))
}

/// The type after the colon of a header, to a depth that no sensible type passes.
fn header_type(text: &str, span: Span, depth: usize) -> TypeExpr {
    let inner = |text| Box::new(header_type(text, span, depth - 1));
    let listed = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let kind = match (text.strip_suffix('?'), listed) {
        (Some(required), _) if depth > 0 => TypeKind::Optional(inner(required)),
        (_, Some(item)) if depth > 0 => TypeKind::List(inner(item)),
        _ => TypeKind::Named(text.trim().into()),
    };
    TypeExpr { span, kind }
}
