//! The cells of tables. A written cell is a formula; a spreadsheet's cell is read by its column's type.

use super::{
    finding::{CellFault, TableFinding},
    lower::{Lower, Typed},
    rows::CellRef,
};
use crate::{
    program::{Datum, Type},
    syntax::Content,
};

impl Lower<'_, '_> {
    /// Checks a cell whose column may have the type `expected`.
    pub(super) fn cell(&mut self, cell: &CellRef, expected: Option<&Type>) -> Typed {
        let span = cell.span();
        match (cell, expected) {
            (_, Some(Type::Invalid)) if !matches!(cell, CellRef::Written(_)) || cell.is_empty() => self.invalid(span),
            (_, Some(ty @ Type::Optional(_))) if cell.is_empty() => Typed::constant(span, Datum::None, ty.clone()),
            (_, Some(ty @ Type::List(_))) if cell.is_empty() => Typed::constant(span, Datum::empty_list(), ty.clone()),
            (CellRef::Saved(saved), _) if cell.is_empty() => {
                let fault = CellFault::Empty(expected.cloned().unwrap_or(Type::Int));
                self.checker.report.cell_fault(saved, &saved.raw().text, fault);
                self.invalid(span)
            }
            _ if cell.is_empty() => {
                self.fail(TableFinding::EmptyCell { expected: expected.cloned(), in_grid: self.in_grid }.at(span))
            }
            (CellRef::Written(written), _) => match &written.content {
                Content::Formula(formula) => self.expression(formula, expected),
                _ => self.invalid(span),
            },
            (CellRef::Saved(saved), _) => {
                let ty = expected.cloned().unwrap_or_else(|| self.saved_column_type(&[saved]));
                match self.saved_cell(saved, &ty) {
                    Some(datum) => Typed::constant(span, datum, ty),
                    None => self.invalid(span),
                }
            }
        }
    }
}
