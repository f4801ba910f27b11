//! Entries: declared one by one or by the rows of a table, amended, replaced and removed.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Declarer, relabel, saved_entries::SavedEntries};
use crate::{
    check::{
        amendments::{AmendedThing, Amendment},
        finding::{HowToAmend, TableFinding},
        pending::Source,
        rows::{CellRef, Grid, Heading},
    },
    program::{BookId, DefinitionId, Entry, EntryId, KindId, Owner, Role, Symbol},
    syntax::{EntryDecl, Item, ItemKind, Member, MemberKind, Mode, Name, Row, Rows, Text, is_name},
    words::entry_name,
};

/// The bodies of kinds and entries that are still to be declared.
#[derive(Default)]
pub(super) struct Bodies<'a> {
    pub kinds: Vec<KindBody<'a>>,
    /// How many generations of child kinds each kind has.
    pub depth_below: FxHashMap<KindId, usize>,
    /// The declaration or the `replace` of each entry, and then its amendments.
    entries: BTreeMap<EntryId, Vec<EntryBody<'a>>>,
    tables: Vec<EntryTable<'a>>,
    pub spreadsheets: Vec<SavedEntries>,
}

/// The body of an entry, with the book that gives it and how.
type EntryBody<'a> = (BookId, Mode, &'a [Member]);

/// The body of a kind or of an `amend kind`.
pub(super) struct KindBody<'a> {
    pub kind: KindId,
    pub book: BookId,
    pub amends: bool,
    pub members: &'a [Member],
}

/// An `entries` table that is written in a rule file.
struct EntryTable<'a> {
    kind: KindId,
    book: BookId,
    grid: Grid<'a>,
    /// The column of the labels.
    labels: Option<usize>,
    /// The entry of each row.
    entries: Vec<Option<EntryId>>,
}

impl<'a> Declarer<'a> {
    /// Declares a book's entries in their order, and then finds those that it amends, replaces or removes.
    pub(super) fn declare_entries(&mut self, items: &[&'a Item]) {
        for item in items {
            match &item.kind {
                ItemKind::Kind(_, kind) => {
                    let known = self.program.nearest(self.book, self.program.names.kinds.get(&kind.name.text));
                    let Some(&(_, id)) = known.first() else { continue };
                    for (name, label) in &kind.entries {
                        self.declare_entry(id, name, label.as_ref(), &None);
                    }
                }
                ItemKind::Entry(Mode::Declare, entry) => {
                    let kind = self.entry_kind(&entry.kind, [entry.name.text.clone()]);
                    let id =
                        kind.and_then(|kind| self.declare_entry(kind, &entry.name, entry.label.as_ref(), &item.doc));
                    if let Some(id) = id.filter(|_| !entry.body.is_empty()) {
                        self.bodies.entries.insert(id, vec![(self.book, Mode::Declare, &entry.body)]);
                    }
                }
                ItemKind::Entries { kind, rows: Rows::Written(rows) } => self.declare_rows(kind, rows),
                ItemKind::Entries { kind, rows: Rows::From(source) } => self.declare_saved_rows(kind, source),
                _ => {}
            }
        }
        for wanted in [Mode::Replace, Mode::Amend] {
            for item in items {
                match &item.kind {
                    ItemKind::Entry(mode, entry) if *mode == wanted => self.change_entry(item, *mode, entry),
                    ItemKind::Remove { kind, name } if wanted == Mode::Amend => {
                        if let Some(entry) = self.existing_entry(kind, name) {
                            self.program[entry].removed.get_or_insert(item.span);
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    /// The kind that entries are declared with. If it is unknown, that is said once, and their names are excused.
    pub(super) fn entry_kind(&mut self, kind: &Name, names: impl IntoIterator<Item = SmolStr>) -> Option<KindId> {
        let misplaced = self
            .program
            .names
            .kinds
            .get(&kind.text)
            .is_empty()
            .then(|| crate::syntax::misplaced_keyword(kind))
            .flatten();
        let found = match misplaced {
            Some(problem) => {
                self.report.problems.push(problem);
                self.program[self.book].incomplete = true;
                None
            }
            None => self.resolver().kind(kind),
        };
        found.or_else(|| {
            self.program.suspect_names.extend(names.into_iter().chain([kind.text.clone()]));
            None
        })
    }

    fn existing_entry(&mut self, kind: &Name, name: &Name) -> Option<EntryId> {
        let kind = self.resolver().kind(kind)?;
        self.resolver().entry(kind, name)
    }

    pub(super) fn declare_entry(
        &mut self,
        kind: KindId,
        name: &Name,
        label: Option<&Text>,
        doc: &Option<SmolStr>,
    ) -> Option<EntryId> {
        let program = &self.program;
        let rivals = program.names.entries.get(&name.text).iter().filter(|(book, entry)| {
            let other = program[*entry].kind;
            other == kind || (*book != self.book && (program.descends(other, kind) || program.descends(kind, other)))
        });
        let earlier = rivals.map(|(_, entry)| Symbol::Entry(*entry)).collect_vec();
        if !earlier.is_empty() {
            self.is_free(name, earlier, HowToAmend::Entry(kind)).then_some(())?;
        }
        let id = self.program.add(Entry { about: self.about(name, label, doc), kind, ..Entry::default() });
        self.program.names.entries.declare(&name.text, self.book, id);
        Some(id)
    }

    fn change_entry(&mut self, item: &Item, mode: Mode, entry: &'a EntryDecl) {
        let Some(id) = self.existing_entry(&entry.kind, &entry.name) else { return };
        let amendment = Amendment::outright(AmendedThing::Body(id), self.book, entry.name.span);
        self.pending.amendments_made.push(Amendment { builds_on_previous: mode == Mode::Amend, ..amendment });
        let bodies = self.bodies.entries.entry(id).or_default();
        if mode == Mode::Replace {
            bodies.clear();
            self.pending.headers.remove(&id);
            self.program[id].replaced = Some(entry.name.span);
            self.program[id].about.doc = None;
        }
        bodies.push((self.book, mode, &entry.body));
        relabel(&mut self.program[id].about, entry.label.as_ref(), &item.doc);
    }

    fn declare_rows(&mut self, kind: &Name, rows: &'a [Row]) {
        let Some(grid) = Grid::written(rows) else {
            self.program.lacks_entries = true;
            return;
        };
        let is_label = |member: &&MemberKind| matches!(member, MemberKind::Value(value) if value.name.text == "label");
        let has_label_field = self.written_members(&kind.text).iter().any(is_label);
        let labels = grid.header.iter().position(|cell| cell.heading().is_some_and(|head| head.name.text == "label"));
        let labels = labels.filter(|_| !has_label_field);
        let declared = grid.column(0).filter_map(|cell| Some(entry_name(&cell.words()?)));
        let Some(kind) = self.entry_kind(kind, declared) else { return };
        let entries = grid.rows.iter().map(|row| {
            let (name, words) = self.row_name(&row.cells[0])?;
            let text = labels.and_then(|column| row.cells[column].words()).unwrap_or(words);
            let entry = self.declare_entry(kind, &name, Some(&Text { text, span: name.span }), &row.doc)?;
            self.pending.headers.insert(entry, grid.header[0].span().to(grid.header[grid.header.len() - 1].span()));
            Some(entry)
        });
        let entries = entries.collect();
        self.bodies.tables.push(EntryTable { kind, book: self.book, grid, labels, entries });
    }

    /// What is written in a kind and its parents.
    pub(super) fn written_members(&self, kind: &str) -> Vec<&'a MemberKind> {
        let nearest = self.program.nearest(self.book, self.program.names.kinds.get(kind));
        let is_own = |body: &&KindBody| nearest.iter().any(|(_, kind)| self.program.descends(*kind, body.kind));
        self.bodies.kinds.iter().filter(is_own).flat_map(|body| body.members).map(|member| &member.kind).collect()
    }

    fn row_name(&mut self, cell: &CellRef) -> Option<(Name, SmolStr)> {
        let words = cell.words().unwrap_or_default();
        let name = Name { text: entry_name(&words), span: cell.span() };
        if is_name(&name.text) {
            return Some((name, words));
        }
        let finding = match name.text.as_str() {
            _ if cell.is_broken() => return None,
            "" => TableFinding::RowWithoutName,
            _ => TableFinding::ReservedRowName { name: name.text.clone() },
        };
        // A formula may name the entry that this row was meant to be.
        self.program[self.book].incomplete |= name.text.is_empty();
        self.report.add(finding.at(name.span));
        None
    }

    /// Declares what this book's entries give, and then applies its amendments of entries.
    pub(super) fn declare_entry_bodies(&mut self) {
        for table in self.bodies.tables.extract_if(.., |table| table.book == self.book).collect_vec() {
            self.declare_table_cells(&table);
        }
        for saved in self.bodies.spreadsheets.extract_if(.., |saved| saved.book == self.book).collect_vec() {
            self.declare_saved_cells(&saved);
        }
        let bodies = self.bodies.entries.iter().flat_map(|(entry, bodies)| bodies.iter().map(|body| (*entry, *body)));
        for (entry, (_, mode, members)) in bodies.filter(|(_, (book, ..))| *book == self.book).collect_vec() {
            self.declare_members(Owner::Entry(entry), mode == Mode::Amend, members);
            if mode == Mode::Replace {
                self.show_fields_to_first_book(entry);
                self.show_actions_to_first_book(entry);
            }
        }
    }

    /// Lets the book that declared a replaced entry, and its other users, read the fields of the new body.
    fn show_fields_to_first_book(&mut self, entry: EntryId) {
        let first = self.program[entry].about.book;
        let fields = self.program.names.fields.get_mut(&Owner::Entry(entry)).filter(|_| first != self.book);
        let Some(fields) = fields else { return };
        for (name, field) in fields.iter().map(|(name, _, field)| (SmolStr::from(name), field)).collect_vec() {
            fields.declare(&name, first, field);
        }
    }

    fn declare_table_cells(&mut self, table: &EntryTable<'a>) {
        let mut seen = FxHashMap::default();
        for column in (1..table.grid.header.len()).filter(|column| table.labels != Some(*column)) {
            let header = &table.grid.header[column];
            let field = match header.heading() {
                Some(heading) => self.column_field(table, &heading),
                None => {
                    self.unheaded_column(table, column);
                    None
                }
            };
            let Some(field) = field else { continue };
            if let Some(first) = seen.insert(field, header.span()) {
                self.report.add(TableFinding::ColumnTwice { field, first }.at(header.span()));
                continue;
            }
            self.give_cells(field, table.grid.column(column).cloned(), &table.entries);
        }
    }

    /// Gives a field of each row's entry its cell.
    pub(super) fn give_cells(
        &mut self,
        field: DefinitionId,
        cells: impl Iterator<Item = CellRef<'a>>,
        entries: &[Option<EntryId>],
    ) {
        for (cell, entry) in cells.zip(entries) {
            let Some(entry) = entry.filter(|entry| self.program[*entry].replaced.is_none()) else { continue };
            if cell.is_empty() {
                self.pending.empty_cells.insert((entry, field), cell);
            } else {
                self.give(field, Owner::Entry(entry), false, cell.span(), Source::Cell(cell));
            }
        }
    }

    /// Keeps the entries of a table from being reported for the lack of a field, or of any, after an error.
    pub(super) fn excuse_rows(&mut self, entries: &[Option<EntryId>], field: Option<DefinitionId>) {
        self.pending.excused.extend(entries.iter().flatten().map(|entry| (Owner::Entry(*entry), field)));
    }

    fn unheaded_column(&mut self, table: &EntryTable, column: usize) {
        let header = &table.grid.header[column];
        if header.is_broken() {
            self.excuse_rows(&table.entries, None);
        } else if let Some(cell) = table.grid.column(column).find(|cell| !cell.is_empty()) {
            self.report.add(TableFinding::UnheadedColumn.at(cell.span()));
        }
    }

    /// The field that a column of `entries` gives.
    fn column_field(&mut self, table: &EntryTable, heading: &Heading) -> Option<DefinitionId> {
        let holder = Owner::Kind(table.kind);
        let name = &heading.name;
        let Some(field) = self.resolver().find_field(holder, name) else {
            let meant = self.resolver().unknown_field(holder, name, None);
            self.excuse_rows(&table.entries, meant);
            return None;
        };
        self.keep_type(field, heading.annotation.as_ref());
        self.may_be_given(field, name.span).then_some(field)
    }

    /// Lists each kind's entries and each entry's options and choices, and finds the built-in declarations.
    pub(super) fn finish_entries(&mut self) {
        let is_option = |field: &DefinitionId| matches!(self.program[*field].role, Role::Option);
        let options = self.program.ids().filter(is_option).collect_vec();
        let is_owned = |id: &DefinitionId| self.program[*id].each_pick && self.program[*id].choice().is_some();
        let choices = self.program.ids().filter(is_owned).collect_vec();
        for entry in self.program.ids::<EntryId>() {
            let (program, holder) = (&self.program, Owner::Entry(entry));
            let is_its_own = |id: &&DefinitionId| {
                let unhidden =
                    || program.nearest(program.top(), &program.fields_named(holder, &program[**id].about.name));
                program.reaches(program[**id].owner, holder) && unhidden().iter().any(|(_, found)| found == *id)
            };
            self.program[entry].choices = choices.iter().filter(is_its_own).copied().collect();
            let reaches =
                |option: &&DefinitionId| self.program.reaches(self.program[**option].owner, Owner::Entry(entry));
            self.program[entry].options = options.iter().filter(reaches).copied().collect();
            if self.program[entry].removed.is_none() {
                for kind in self.program.lineage(self.program[entry].kind).collect_vec() {
                    self.program[kind].entries.push(entry);
                }
            }
        }
        let kind = |name| self.program.names.kinds.get(name)[0].1;
        let (rule, bonus) = (kind("rule"), kind("bonus"));
        let field = |name| self.program.fields_named(Owner::Kind(bonus), name)[0].1;
        let (bonuses, penalties, factors) = (field("bonuses"), field("penalties"), field("factors"));
        self.program.built_in =
            crate::program::BuiltIn { rule, bonus, bonuses, penalties, factors, ..self.program.built_in };
    }
}
