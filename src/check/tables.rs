//! The keys and the columns of tables.

use std::rc::Rc;

use itertools::Itertools;

use super::{
    Checker,
    amendments::{AmendedThing, Amendment},
    finding::{Alternatives, Finding, TableFinding},
    keys::CheckedKeys,
    lower::{Lower, Typed},
    pending::PendingTable,
    rows::{CellRef, Grid},
};
use crate::{
    dice::Dice,
    order::Ordered,
    program::{Case, Datum, DefinitionId, Id, KeyRange, Owner, Program, Role, TableId, Term, TermKind, Type},
    syntax::{Content, Expr, ExprKind},
};

/// What checking found out about one table, or about an amendment of one.
pub(super) struct CheckedTable {
    /// The keys of the rows, and in a grid those of the columns.
    keys: Vec<CheckedKeys>,
    has_whole_keys: bool,
    dice: Option<Dice>,
}

impl<'a> Checker<'a> {
    /// The types of what a table is looked up by.
    pub(super) fn key_types(&mut self, table: TableId) -> Vec<Type> {
        match self.declaration(table) {
            Some(position) => self.checked_table(position).keys.iter().map(|keys| keys.ty.clone()).collect(),
            None => self.program[table].key_types.clone(),
        }
    }

    /// Whether no row that a table is declared with has a fraction in its key.
    pub(super) fn has_whole_keys(&mut self, table: TableId) -> bool {
        self.declaration(table).is_some_and(|position| self.checked_table(position).has_whole_keys)
    }

    /// Whether a table has dice as its first header.
    pub(super) fn is_random(&mut self, table: TableId) -> bool {
        match self.declaration(table) {
            Some(position) => {
                self.checked_table(position).dice.is_some() || self.tables[position].grid.header[0].is_broken()
            }
            None => self.program[table].dice.is_some(),
        }
    }

    fn declaration(&self, table: TableId) -> Option<usize> {
        // No table is declared before those with lower numbers, so it stands at its number or after it.
        let after = self.tables.get(table.position()..)?;
        after.iter().position(|pending| pending.table == table).map(|offset| table.position() + offset)
    }

    /// Checks the keys of every table.
    pub(super) fn check_tables(&mut self) -> Vec<Rc<CheckedTable>> {
        (0..self.tables.len()).map(|position| self.checked_table(position)).collect()
    }

    fn checked_table(&mut self, position: usize) -> Rc<CheckedTable> {
        let pending = &self.tables[position];
        let is_grid = self.program[pending.table].is_grid;
        if let Some(checked) = self.checked_tables.get(&position) {
            return checked.clone();
        }
        // A key that looks its own table up is no constant, and finds this in its place.
        let keys = (0..=usize::from(is_grid)).map(|_| CheckedKeys { ty: Type::Invalid, keys: Vec::new() }).collect();
        self.checked_tables.insert(position, Rc::new(CheckedTable { keys, has_whole_keys: false, dice: None }));
        let declared = pending.amends.then(|| self.key_types(pending.table));
        let mut lower = self.lower(pending.book, Owner::Sheet);
        let dice = (!is_grid).then(|| lower.header_dice(&pending.grid.header[0])).flatten();
        let sides = [pending.grid.column(0).collect_vec(), pending.grid.header[1..].iter().collect_vec()];
        let check = |(side, cells): (usize, &Vec<&CellRef>)| {
            lower.keys(cells, declared.as_ref().and_then(|types| types.get(side)), !pending.amends)
        };
        let keys = sides.iter().take(1 + usize::from(is_grid)).enumerate().map(check).collect_vec();
        let bounds = keys[0].keys.iter().flatten().filter_map(KeyRange::bounds);
        let has_whole_keys = bounds.flat_map(|(low, high)| [low, high]).flatten().all(|end| end.to_integer().is_some());
        let checked = Rc::new(CheckedTable { keys, has_whole_keys, dice });
        self.checked_tables.insert(position, checked.clone());
        checked
    }

    /// The nearest common type of the cells that a column is declared with.
    pub(super) fn infer_column(&mut self, table: TableId, column: DefinitionId) -> Type {
        let Some(pending) = self.declaration(table).map(|position| &self.tables[position]) else {
            return Type::Invalid;
        };
        // A declaration lists its cells column by column.
        let first = pending.cells.partition_point(|(id, ..)| *id < column);
        let cells = pending.cells[first..].iter().take_while(|(id, ..)| *id == column);
        let cells =
            cells.map(|&(_, row, column, formula)| (&pending.grid.rows[row].cells[column], formula)).collect_vec();
        if matches!(pending.grid.header[0], CellRef::Saved(..)) {
            let saved = cells.iter().filter_map(|(cell, _)| cell.saved()).collect_vec();
            return self.lower(pending.book, Owner::Sheet).saved_column_type(&saved);
        }
        let mut ty = Type::Nothing;
        // Names that several kinds hold come last, and take the kind of the other cells.
        let mut needs_hint = |cell: &CellRef| {
            formula_of(cell).is_some_and(|formula| self.lower(pending.book, Owner::Sheet).needs_hint(formula))
        };

        let cells = cells
            .into_iter()
            .map(|(cell, formula)| (needs_hint(cell), cell, formula))
            .ordered_by_key(|(late, ..)| *late);
        let (reported, spans) =
            (self.report.findings.len(), cells.clone().map(|(_, cell, _)| cell.span()).collect_vec());
        for (late, cell, formula) in cells {
            let Some(source) = self.formulas[formula.position()].take() else { continue };
            let own = self.check_pending(formula, &source, Some(&ty.widened()).filter(|_| late && ty.kind().is_some()));
            let typed = Typed::new(cell.span(), TermKind::Broken, own);
            ty = self.lower(pending.book, Owner::Sheet).unite(&ty, &typed, Alternatives::Cells);
        }
        super::follow_on::merge_bare_words(&mut self.report.findings, reported, &spans);
        ty
    }
}

/// The formula of a written cell.
fn formula_of<'a>(cell: &CellRef<'a>) -> Option<&'a Expr> {
    match cell {
        CellRef::Written(crate::syntax::Cell { content: Content::Formula(formula), .. }) => Some(formula),
        _ => None,
    }
}

impl Lower<'_, '_> {
    fn header_dice(&mut self, header: &CellRef) -> Option<Dice> {
        let datum = match header {
            CellRef::Saved(saved) => self.saved_dice(&saved.raw().text).ok(),
            CellRef::Written(_) => self.constant_key(formula_of(header)?, None).map(|(datum, _)| datum),
        };
        if let Datum::Dice(dice) = datum? { Some(dice) } else { None }
    }

    /// Checks one column of an unnamed table, as a formula of `definition`.
    pub(super) fn column(
        &mut self,
        grid: &Grid,
        column: usize,
        definition: DefinitionId,
        expected: Option<&Type>,
    ) -> Typed {
        // The first header and the keys are the same for all columns, so only the first column reports on them.
        let reported = self.checker.report.findings.len();
        let key = self.looked_up_by(&grid.header[0]);
        if grid.keys.get().is_some() {
            let repeats = |finding: &mut Finding| grid.header[0].span().contains(finding.span);
            self.checker.report.findings.extract_if(reported.., repeats).for_each(drop);
        }
        let keys = match grid.keys.get() {
            Some(keys) => keys,
            None => {
                let ty = if key.ty == Type::Int { Type::Number } else { key.ty.widened() };
                let keys = self.keys(&grid.column(0).collect_vec(), Some(&ty), true);
                grid.keys.get_or_init(|| keys)
            }
        };
        let saved = matches!(grid.header[0], CellRef::Saved(..));
        let guessed = (saved && expected.is_none())
            .then(|| self.saved_column_type(&grid.column(column).filter_map(CellRef::saved).collect_vec()));
        let expected = expected.or(guessed.as_ref());
        let default = self.program.kind_default(definition, self.holder);
        let (mut ty, mut cases) = (expected.cloned().unwrap_or(Type::Nothing), Vec::new());
        for (cell, key) in grid.column(column).zip(&keys.keys) {
            let term = if let Some(default) = default.filter(|_| cell.is_empty()) {
                Term::new(cell.span(), TermKind::KindDefault(default))
            } else if let Some(expected) = expected {
                let typed = self.cell(cell, Some(expected));
                self.coerce(typed, expected)
            } else {
                let typed = self.cell(cell, None);
                ty = self.unite(&ty, &typed, Alternatives::Cells);
                typed.term
            };
            self.broken |= key.is_none();
            cases.extend(key.clone().map(|key| (key, term)));
        }
        Typed::new(grid.header[column].span(), TermKind::Match(Box::new(key.term), cases), ty)
    }

    /// Checks the first header of an unnamed table. In a spreadsheet it is the name of a value.
    fn looked_up_by(&mut self, header: &CellRef) -> Typed {
        let span = header.span();
        let named =
            header.heading().map(|heading| Expr { span: heading.name.span, kind: ExprKind::Name(heading.name.text) });
        match formula_of(header).or(named.as_ref()) {
            Some(formula) => self.expression(formula, None),
            None => self.fail(TableFinding::NoFirstHeader.at(span)),
        }
    }
}

/// Puts the checked tables into the program, and claims the cells that amendments take over.
pub(super) fn store(
    program: &mut Program,
    tables: &[PendingTable],
    checked: &[Rc<CheckedTable>],
    amendments_made: &mut Vec<Amendment>,
) {
    for (pending, checked) in tables.iter().zip(checked) {
        let table = &mut program[pending.table];
        table.dice = checked.dice.clone().or(table.dice.take());
        if !pending.amends {
            table.key_types = checked.keys.iter().map(|keys| keys.ty.clone()).collect();
        }
        for &(id, row, column, formula) in &pending.cells {
            let keys = checked.keys.iter().zip([row, column - 1]).map(|(keys, position)| keys.keys[position].clone());
            let Some(keys) = keys.collect::<Option<Vec<_>>>() else {
                program.broken.insert(id);
                continue;
            };
            if pending.amends {
                let amendment =
                    Amendment::outright(AmendedThing::Cell(id, keys.clone()), pending.book, program[formula].span);
                amendments_made.push(Amendment { formula: Some(formula), ..amendment });
            }
            if let Role::Column(_, cases) = &mut program[id].role {
                cases.push(Case { keys, formula });
            }
        }
    }
}
