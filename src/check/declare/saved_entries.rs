//! The entries that the rows of a spreadsheet declare.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Declarer;
use crate::{
    check::{
        finding::{CellFault, SpreadsheetFinding, TableFinding},
        rows::CellRef,
        saved::{Purpose, SavedCell, SavedTable},
    },
    program::{BookId, CursorContext, DefinitionId, EntryId, KindId, Owner, Role, Symbol},
    spreadsheet::{column_key, is_blank},
    suggest,
    syntax::{self, ColumnReading, MemberKind, Name, SpreadsheetSource, Text, TypeKind, ValueDecl, is_name},
    words::entry_name,
};

/// An `entries … from "…"` whose entries are declared, but not yet their fields.
pub(super) struct SavedEntries {
    kind: KindId,
    pub book: BookId,
    table: Rc<SavedTable>,
    /// The positions of the columns that give the names and the labels.
    naming: Vec<usize>,
    /// Whether a line for `label` is about the labels, and not about a field.
    has_labels: bool,
    /// The entry of each row.
    entries: Vec<Option<EntryId>>,
}

impl Declarer<'_> {
    /// Declares an entry for each row.
    pub(super) fn declare_saved_rows(&mut self, kind: &Name, source: &SpreadsheetSource) {
        let members = self.written_members(&kind.text);
        let values =
            members.iter().filter_map(|member| if let MemberKind::Value(value) = member { Some(value) } else { None });
        let fields = values.clone().map(|value| &*value.name.text).collect_vec();
        let has_formula = |name: &&str| values.clone().any(|value| value.name.text == *name && value.formula.is_some());
        let mut demanded =
            values.clone().filter(|value| needs_cell(value)).map(|value| &*value.name.text).collect_vec();
        demanded.retain(|name| !has_formula(name) && !members.iter().any(|it| matches!(it, MemberKind::Columns(_))));
        let purpose = Purpose::Entries { fields: &fields, demanded: &demanded };
        let has_labels = !fields.contains(&"label");
        let opened = SavedTable::open(source, purpose, self.loaded, &mut self.report).and_then(|table| {
            let names = self.naming_columns(&table, "name")?;
            let labels = if has_labels { self.naming_columns(&table, "label")? } else { Vec::new() };
            Some((table, if names.is_empty() { vec![0] } else { names }, labels))
        });
        let Some((table, names, labels)) = opened else {
            self.program.lacks_entries = true;
            return;
        };
        let words = |row: usize, columns: &[usize]| -> SmolStr {
            let texts = columns.iter().map(|position| table.cells.rows[row][*position].text.as_str());
            texts.filter(|text| !is_blank(text)).join(" ").into()
        };
        let declared = (0..table.cells.rows.len()).map(|row| entry_name(&words(row, &names)));
        let Some(kind) = self.entry_kind(kind, declared) else { return };
        let mut seen = FxHashMap::default();
        let entries = table.column("name").cells(names[0]).enumerate().map(|(row, cell)| {
            let (own, label) = (words(row, &names), words(row, &labels));
            let name = self.saved_name(&cell, &own)?;
            let first = *seen.entry(name.text.clone()).or_insert(name.span);
            if first != name.span {
                self.report.cell_fault(&cell, &name.text, CellFault::NameTwice { first, naming: names.clone() });
                return None;
            }
            let label = Text { text: if label.is_empty() { own } else { label }, span: name.span };
            let entry = self.declare_entry(kind, &name, Some(&label), &None)?;
            self.pending.headers.insert(entry, table.header_span());
            Some(entry)
        });
        let (entries, naming) = (entries.collect(), [names, labels].concat());
        self.bodies.spreadsheets.push(SavedEntries { kind, book: self.book, table, naming, has_labels, entries });
    }

    /// The positions of the columns for `name` or for `label`, unless the block's line for them has an error.
    fn naming_columns(&mut self, table: &Rc<SavedTable>, word: &str) -> Option<Vec<usize>> {
        match table.line(word) {
            Some(line) if line.annotation.is_some() || line.words.is_some() => {
                self.report.add(SpreadsheetFinding::NamesAreTexts.at(line.name.span));
                None
            }
            Some(line) => line.headers.iter().map(|header| table.find_header(header, &mut self.report)).collect(),
            None => Some(
                (0..table.cells.header.len()).find(|position| table.own_name(*position) == word).into_iter().collect(),
            ),
        }
    }

    fn saved_name(&mut self, cell: &SavedCell, words: &str) -> Option<Name> {
        let name = Name { text: entry_name(words), span: cell.raw().span };
        if is_name(&name.text) {
            self.report.doubt_spoilt_text(cell);
            return Some(name);
        }
        // A formula may name the entry that this row was meant to be.
        self.program[self.book].incomplete |= name.text.is_empty();
        self.report.cell_fault(
            cell,
            &name.text,
            if name.text.is_empty() { CellFault::NoName } else { CellFault::ReservedName },
        );
        None
    }

    /// Gives each entry the cells of its row.
    pub(super) fn declare_saved_cells(&mut self, saved: &SavedEntries) {
        let (table, holder) = (&saved.table, Owner::Kind(saved.kind));
        let is_naming =
            |line: &&ColumnReading| line.name.text == "name" || (saved.has_labels && line.name.text == "label");
        let mut lines = Vec::new();
        for line in table.lines().iter().filter(|line| !is_naming(line)) {
            let field = self.field_of_line(holder, line);
            let position = table.find_only_header(line, &mut self.report);
            match (field, position) {
                (Ok(field), Some(position)) => self.fill_field(saved, field, position),
                (Ok(field), None) if line.headers.is_empty() => lines.push((field, line)),
                (Ok(field), None) => self.excuse_rows(&saved.entries, Some(field)),
                (Err(meant), _) => self.excuse_rows(&saved.entries, meant),
            }
        }
        let mut fields = self.program.fields_of(holder);
        fields.retain(|field| {
            self.program.sees(self.book, self.program[*field].about.book)
                && !matches!(self.program[*field].role, Role::Entry | Role::Copies)
        });
        let mut seen = FxHashMap::default();
        for (position, header) in table.cells.header.iter().enumerate() {
            let is_plain_name = table.block.is_none() || matches!(&*table.own_name(position), "name" | "label");
            if saved.naming.contains(&position) && is_plain_name {
                continue;
            }
            let Some(field) = self.field_of_header(saved, position, &fields) else { continue };
            if let Some(first) = seen.insert(field, header.span) {
                self.report.add(TableFinding::ColumnTwice { field, first }.at(header.span));
            } else {
                self.fill_field(saved, field, position);
            }
        }
        for (field, line) in lines.into_iter().filter(|(field, _)| !seen.contains_key(field)) {
            let finding = SpreadsheetFinding::NoColumnForField { table: table.clone(), name: line.name.text.clone() };
            self.report.add(finding.at(line.name.span));
            self.excuse_rows(&saved.entries, Some(field));
        }
    }

    /// The field that a line of the block is about, or else the one that it may have meant.
    fn field_of_line(&mut self, holder: Owner, line: &ColumnReading) -> Result<DefinitionId, Option<DefinitionId>> {
        if self.report.note_cursor(&line.name, || CursorContext::Fields(holder)) {
            return Err(None);
        }
        let Some(field) = self.resolver().find_field(holder, &line.name) else {
            return Err(self.resolver().unknown_field(holder, &line.name, None));
        };
        line.mentions[1..].iter().for_each(|span| self.report.refer(*span, Symbol::Definition(field)));
        self.may_be_given(field, line.name.span).then_some(field).ok_or(Some(field))
    }

    /// The one of `fields` that a column gives by its header, unless the block names another column for that field.
    fn field_of_header(
        &mut self,
        saved: &SavedEntries,
        position: usize,
        fields: &[DefinitionId],
    ) -> Option<DefinitionId> {
        let (table, name, program) = (&saved.table, saved.table.own_name(position), &self.program);
        let (key, known) = (column_key(&name), || fields.iter().map(|field| &program[*field].about));
        let by_name = known().find(|field| field.name == name);
        let by_name = by_name.or_else(|| known().find(|field| column_key(&field.name) == key));
        let field = by_name.or_else(|| known().find(|field| column_key(&field.label()) == key));
        let span = table.cells.header[position].span;
        let Some(field) = field.filter(|_| !name.is_empty()) else {
            if table.block.is_some() || table.seems_headless {
                return None;
            }
            if name.is_empty() {
                let first = table.cells.rows.iter().map(|row| &row[position]).find(|cell| !is_blank(&cell.text));
                self.report.findings.extend(first.map(|cell| TableFinding::UnheadedColumn.at(cell.span)));
            } else {
                let meant = suggest::nearest(&name, known().map(|field| field.name.as_str())).map(Into::into);
                let (table, kind, fields) = (table.clone(), saved.kind, fields.to_vec());
                self.report.add(SpreadsheetFinding::UnusedColumn { table, position, kind, fields, meant }.at(span));
            }
            return None;
        };
        if table.line(&field.name).is_some_and(|line| !line.headers.is_empty() || line.name.text == "name") {
            return None;
        }
        let name = Name { text: field.name.clone(), span };
        let field = self.resolver().find_field(Owner::Kind(saved.kind), &name)?;
        self.may_be_given(field, span).then_some(field)
    }

    fn fill_field(&mut self, saved: &SavedEntries, field: DefinitionId, position: usize) {
        let column = saved.table.column(&self.program[field].about.name);
        let annotation = column.header(position).heading().and_then(|heading| heading.annotation);
        self.keep_type(field, annotation.as_ref());
        self.give_cells(field, column.cells(position).map(CellRef::Saved), &saved.entries);
    }
}

/// Whether a field has no value unless a cell or a formula gives one.
fn needs_cell(field: &ValueDecl) -> bool {
    field.role == syntax::Role::Formula
        && field.annotation.as_ref().is_some_and(|ty| matches!(ty.kind, TypeKind::Named(_)))
}
