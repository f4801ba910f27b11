//! Named tables, grids, and unnamed tables that define one value a column.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Declarer, relabel};
use crate::{
    check::{
        finding::{AmendmentFinding, HowToAmend, Sought, TableFinding},
        pending::{PendingTable, Source},
        resolve::{Resolver, declared_twice},
        rows::{Grid, Heading},
        saved::Purpose,
    },
    program::{DefinitionId, Owner, Role, Symbol, Table, TableId, Type},
    source::Span,
    spreadsheet::column_key,
    syntax::{ColumnReading, Item, Rows, TableDecl, TypeExpr},
};

impl<'a> Declarer<'a> {
    pub(super) fn declare_table(&mut self, item: &Item, table: &'a TableDecl) {
        let (name, amend) = (&table.name, if table.is_grid { HowToAmend::Grid } else { HowToAmend::Table });
        let earlier = self.program.names.tables.get(&name.text).iter().map(|(_, id)| Symbol::Table(*id));
        if !self.is_free(name, earlier.collect(), amend) {
            return;
        }
        let Some(grid) = Grid::read(&table.rows, purpose_of(table), self.loaded, &mut self.report) else {
            self.program.suspect_names.insert(name.text.clone());
            return;
        };
        let about = self.about(name, table.label.as_ref(), &item.doc);
        let written = || self.program.sources.text(grid.header[0].span());
        let key_label = grid.header[0].saved().map_or_else(written, |cell| &cell.raw().text).into();
        let id =
            self.program.add(Table { about: about.clone(), is_grid: table.is_grid, key_label, ..Table::default() });
        self.program.names.tables.declare(&name.text, self.book, id);
        if table.is_grid {
            let cells = self.define(about, Owner::Sheet, Role::Column(id, Vec::new()));
            self.program[id].columns.push(cells);
            if let Some(annotation) = type_of_cells(table) {
                self.program[cells].ty = self.resolver().annotation(annotation).into();
            }
        }
        self.refer_to_grid(id, table);
        self.add_rows(id, false, grid);
    }

    pub(super) fn amend_table(&mut self, table: &'a TableDecl) {
        let Self { program, report, book, .. } = self;
        let name = &table.name;
        let mut resolver = Resolver { program, book: *book, report };
        let Some(id) = resolver.require(&program.names.tables, name, Symbol::Table, Sought::AmendedTable) else {
            return;
        };
        let is_grid = program[id].is_grid;
        if is_grid != table.is_grid {
            return report.add(AmendmentFinding::WrongTableWord { name: name.text.clone(), is_grid }.at(name.span));
        }
        if table.is_grid {
            self.keep_type(self.program[id].columns[0], type_of_cells(table));
        }
        relabel(&mut self.program[id].about, table.label.as_ref(), &None);
        if let Some(grid) = Grid::read(&table.rows, purpose_of(table), self.loaded, &mut self.report) {
            self.refer_to_grid(id, table);
            self.add_rows(id, true, grid);
        }
    }

    fn refer_to_grid(&mut self, id: TableId, table: &TableDecl) {
        for span in line_of_cells(table).iter().flat_map(|line| &line.mentions) {
            self.report.refer(*span, Symbol::Table(id));
        }
    }

    fn refer_to_column(&mut self, id: DefinitionId, heading: &Heading) {
        heading.mentions.iter().for_each(|span| self.report.refer(*span, Symbol::Definition(id)));
    }

    fn add_rows(&mut self, table: TableId, amends: bool, grid: Grid<'a>) {
        let mut cells = Vec::new();
        let mut seen = FxHashMap::default();
        for column in 1..grid.header.len() {
            let id = match self.program[table].is_grid {
                true => Some(self.program[table].columns[0]),
                false => self
                    .heading(&grid, column)
                    .and_then(|heading| self.table_column(table, amends, &heading, &mut seen)),
            };
            let Some(id) = id else { continue };
            for (row, cell) in grid.column(column).enumerate() {
                cells.push((id, row, column, self.formula(id, Owner::Sheet, amends, Source::Cell(cell.clone()))));
            }
        }
        self.pending.tables.push(PendingTable { table, book: self.book, amends, grid: Rc::new(grid), cells });
    }

    /// The heading of a column. One that has none is reported, unless it is empty or has a syntax error.
    fn heading(&mut self, grid: &Grid, column: usize) -> Option<Heading> {
        let header = &grid.header[column];
        let heading = header.heading();
        if header.is_broken() {
            let words =
                self.program.sources.text(header.span()).split(|letter: char| !unicode_ident::is_xid_continue(letter));
            self.program.suspect_names.extend(words.map(Into::into).collect::<Vec<_>>());
        } else if heading.is_none() && grid.column(column).any(|cell| !cell.is_empty()) {
            self.report.add(TableFinding::UnnamedColumn.at(header.span()));
        }
        heading
    }

    fn table_column(
        &mut self,
        table: TableId,
        amends: bool,
        heading: &Heading,
        seen: &mut FxHashMap<SmolStr, Span>,
    ) -> Option<DefinitionId> {
        let name = &heading.name;
        if let Some(first) = seen.insert(name.text.clone(), name.span) {
            self.report.add(declared_twice(name, first));
            return None;
        }
        if !amends {
            let id = self.define(
                self.about(name, heading.label.as_ref(), &None),
                Owner::Sheet,
                Role::Column(table, Vec::new()),
            );
            self.program[table].columns.push(id);
            self.annotate(id, heading);
            return Some(id);
        }
        let Self { program, report, book, .. } = self;
        let columns = program[table].columns.iter().map(|column| (*column, program[*column].about.name.as_str()));
        let matches =
            |known: &str| known == name.text || (heading.saved && column_key(known) == column_key(&name.text));
        let Some((id, _)) = columns.clone().find(|(_, known)| matches(known)) else {
            Resolver { program, book: *book, report }.unknown(
                name,
                Sought::AmendedColumn(table),
                columns.map(|(_, known)| known),
            );
            return None;
        };
        self.report.refer(name.span, Symbol::Definition(id));
        self.refer_to_column(id, heading);
        self.keep_type(id, heading.annotation.as_ref());
        Some(id)
    }

    fn annotate(&mut self, id: DefinitionId, heading: &Heading) {
        self.refer_to_column(id, heading);
        if let Some(annotation) = &heading.annotation {
            let ty: Type = self.resolver().annotation(annotation);
            self.program[id].ty = ty.into();
        }
    }

    /// Declares, or gives a formula to, the value of each column of an unnamed table.
    pub(super) fn declare_columns(&mut self, owner: Owner, amends: bool, rows: &'a Rows) {
        let Some(grid) = Grid::read(rows, Purpose::Values, self.loaded, &mut self.report).map(Rc::new) else {
            self.program[self.book].incomplete = true;
            self.pending.excused.insert((owner, None));
            return;
        };
        for column in 1..grid.header.len() {
            let Some(heading) = self.heading(&grid, column) else {
                self.pending.excused.insert((owner, None));
                continue;
            };
            let (name, source) = (&heading.name, Source::Column(grid.clone(), column));
            let known = if owner == Owner::Sheet { None } else { self.existing_field(owner, name) };
            match (owner, known) {
                (_, Some(field)) => {
                    self.refer_to_column(field, &heading);
                    self.keep_type(field, heading.annotation.as_ref());
                    if self.may_be_given(field, name.span) {
                        // A kind may declare a field, with its label and description, and fill it from a table.
                        if self.program[field].owner == owner && self.program[field].formula.is_none() && !amends {
                            self.program[field].formula = Some(self.formula(field, owner, false, source));
                        } else {
                            self.give(field, owner, amends, name.span, source);
                        }
                    }
                }
                (Owner::Entry(_), None) => self.report_unknown_field(owner, name, None),
                _ => {
                    let Some(id) = self.define_named(name, heading.label.as_ref(), &None, owner, Role::Value) else {
                        continue;
                    };
                    self.annotate(id, &heading);
                    self.program[id].formula = Some(self.formula(id, owner, false, source));
                }
            }
        }
    }
}

fn purpose_of(table: &TableDecl) -> Purpose<'_> {
    if table.is_grid { Purpose::Grid(&table.name) } else { Purpose::Table(&table.name) }
}

/// What the block after `from` says of a grid's cells.
fn line_of_cells(table: &TableDecl) -> Option<&ColumnReading> {
    let Rows::From(source) = &table.rows else { return None };
    source.block.as_ref()?.columns.iter().find(|line| table.is_grid && line.name.text == table.name.text)
}

/// The type of a grid's cells, after its name or in its block.
fn type_of_cells(table: &TableDecl) -> Option<&TypeExpr> {
    table.annotation.as_ref().or_else(|| line_of_cells(table)?.annotation.as_ref())
}
