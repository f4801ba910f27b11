//! Finds the type of a spreadsheet's column that has none written.

use itertools::Itertools;

use super::SavedCell;
use crate::{
    check::{finding::CellDoubt, lower::Lower},
    program::Type,
    spreadsheet::{self, Unreadable, ordinal_digits},
    words::entry_name,
};

impl Lower<'_, '_> {
    /// The type of the cells of one column. A lone dash among them makes it optional.
    pub(in crate::check) fn saved_column_type(&mut self, cells: &[&SavedCell]) -> Type {
        let filled = cells.iter().copied().filter(|cell| !cell.is_empty()).collect_vec();
        let ty = self.type_of_filled(&filled, filled.len() < cells.len());
        if ty == Type::Text {
            self.doubt_dates(&filled);
        }
        let has_dash = cells.iter().any(|cell| cell.is_empty() && !cell.raw().text.is_empty());
        let ty = if has_dash && ty.item().is_none() { ty.optional() } else { ty };
        if let Some(first) = cells.first() {
            first.column.inferred.get_or_init(|| ty.clone());
        }
        ty
    }

    fn type_of_filled(&mut self, cells: &[&SavedCell], has_empty_cells: bool) -> Type {
        let Some(column) = cells.first().map(|cell| &cell.column) else { return Type::Text };
        let has_slashed_list = |cell: &&SavedCell| cell.style(true).has_slashed_list(&cell.raw().text);
        let list = Some(Type::Int.list()).filter(|_| cells.iter().any(has_slashed_list));
        let list = list.filter(|list| self.count_readable(cells, list, true) == cells.len());
        let anew = list.unwrap_or_else(|| self.guess_type(cells, true));
        let is_read_anew = |cell: &&&SavedCell| has_slashed_list(cell) || is_ordinal(cell);
        if column.has_block_readings() || !cells.iter().any(|cell| is_read_anew(&cell)) {
            return anew;
        }
        let kept = self.guess_type(cells, false);
        if has_empty_cells || self.count_readable(cells, &kept, false) < cells.len() {
            column.is_typed_anew.set(true);
            return anew;
        }
        for cell in cells.iter().filter(is_read_anew).filter(|_| kept == Type::Text && anew != Type::Text) {
            self.checker.report.cell_doubt(cell, CellDoubt::ReadAsText(anew.clone()));
        }
        kept
    }

    /// The first type that reads all of these cells, none of which is empty. One that reads most of them as numbers
    /// counts too, so that the odd cell out is an error and does not turn all into texts.
    pub(super) fn guess_type(&mut self, cells: &[&SavedCell], has_block_readings: bool) -> Type {
        let Some(first) = cells.first() else { return Type::Text };
        let named = self.program.nearest(self.book, self.program.names.entries.get(&entry_name(&first.raw().text)));
        let kinds = named.iter().flat_map(|(_, entry)| self.program.lineage(self.program[*entry].kind));
        let plain = [Type::Int, Type::Number, Type::Dice, Type::Bool];
        let types = plain.into_iter().chain(kinds.map(|kind| Type::Entry(kind, None))).collect_vec();
        let reads_all = |ty: &&Type| {
            cells.iter().all(|cell| self.saved_value(&cell.raw().text, cell.style(has_block_readings), ty).is_ok())
        };
        if let Some(ty) = types.iter().find(reads_all) {
            return ty.clone();
        }
        let figures = cells.iter().filter(|cell| spreadsheet::is_figures(&cell.raw().text)).count();
        let otherwise = if figures * 2 >= cells.len() { Type::Number } else { Type::Text };
        let counts = types.iter().take(3).map(|ty| (self.count_readable(cells, ty, has_block_readings), ty));
        let best = counts.rev().max_by_key(|(count, _)| *count);
        let is_enough = |(count, _): &(usize, _)| count * 2 >= cells.len() || first.column.words.has_numbers();
        best.filter(is_enough).map_or(otherwise, |(_, ty)| ty.clone())
    }

    /// Reports the dates among cells that are texts only because nothing else reads them.
    pub(super) fn doubt_dates(&mut self, cells: &[&SavedCell]) {
        for cell in cells.iter().filter(|cell| !spreadsheet::is_accidental_date(&cell.raw().text)) {
            if spreadsheet::check_intact(&cell.raw().text) == Err(Unreadable::Date) {
                self.checker.report.cell_doubt(cell, CellDoubt::Date);
            }
        }
    }

    fn count_readable(&mut self, cells: &[&SavedCell], ty: &Type, has_block_readings: bool) -> usize {
        cells
            .iter()
            .filter(|cell| self.saved_value(&cell.raw().text, cell.style(has_block_readings), ty).is_ok())
            .count()
    }
}

fn is_ordinal(cell: &SavedCell) -> bool {
    let text = &cell.raw().text;
    text.starts_with(|first: char| first.is_ascii_digit()) && ordinal_digits(&text.to_lowercase()).is_some()
}
