//! Reads the keys of a spreadsheet's table.

use itertools::Itertools;

use super::SavedCell;
use crate::{
    check::{
        finding::{CellDoubt, CellFault},
        lower::Lower,
    },
    number::Number,
    program::{KeyRange, Type},
    spreadsheet::{CellStyle, Notation, Unreadable, check_intact, ordinal_digits},
    syntax::{Expr, ExprKind, Key, Prefix, parse_key},
};

impl Lower<'_, '_> {
    /// The type of what these keys are looked up by.
    pub(in crate::check) fn saved_key_type(&mut self, cells: &[&SavedCell]) -> Type {
        let Some(first) = cells.first() else { return Type::Text };
        // A grid's line gives the type of its cells, and not that of the keys in its header.
        if let Some(annotation) =
            first.column.line().and_then(|line| line.annotation.as_ref()).filter(|_| first.row > 0)
        {
            return self.resolver().annotation(annotation).widened();
        }
        let ty = self.guess_key_type(first, cells);
        if first.row > 0 {
            first.column.inferred.get_or_init(|| ty.clone());
        }
        ty
    }

    fn guess_key_type(&mut self, first: &SavedCell, cells: &[&SavedCell]) -> Type {
        let is_number = |cell: &SavedCell, anew| {
            ordinal_digits(&cell.raw().text).is_some() || range(cell, cell.style(anew)).is_ok()
        };
        let are_numbers = |anew| cells.iter().filter(|cell| is_number(cell, anew)).count() * 2 >= cells.len();
        let anew = first.column.has_block_readings();
        if are_numbers(anew) || (first.row > 0 && first.column.words.has_numbers()) {
            return Type::Number;
        }
        let filled = cells.iter().copied().filter(|cell| !cell.is_empty()).collect_vec();
        let ty = self.guess_type(&filled, anew);
        if ty == Type::Text && are_numbers(true) {
            for cell in cells.iter().filter(|cell| is_number(cell, true) && !is_number(cell, false)) {
                self.checker.report.cell_doubt(cell, CellDoubt::ReadAsText(Type::Number));
            }
        } else if ty == Type::Text {
            self.doubt_dates(&filled);
        }
        ty
    }

    /// The key in a cell that is not empty. Its fault, or a doubt about it, is reported.
    pub(in crate::check) fn saved_key(&mut self, cell: &SavedCell, ty: &Type) -> Option<KeyRange> {
        if !matches!(ty, Type::Int | Type::Number) {
            return self.saved_cell(cell, ty).map(KeyRange::One);
        }
        let is_backward = |key: &KeyRange| matches!(key, KeyRange::Between(Some(low), Some(high)) if low > high);
        let kept = (!cell.column.has_block_readings()).then(|| range(cell, cell.style(false)).ok()).flatten();
        let read = match kept.filter(|key| !is_backward(key)) {
            Some(kept) => {
                if top_of_die(cell).is_some() {
                    self.checker.report.cell_doubt(cell, CellDoubt::ZerosAsZero);
                }
                Ok(kept)
            }
            None => top_of_die(cell).map_or_else(|| range(cell, cell.style(true)), |top| Ok(KeyRange::One(top.into()))),
        };
        match &read {
            Ok(_) => self.note_doubts(cell, &Type::Number),
            Err(why) => self.checker.report.cell_fault(cell, &cell.raw().text, CellFault::Unreadable(why.clone())),
        }
        read.ok()
    }
}

/// The 100 that a key `00` stands for after a key that ends in 99.
fn top_of_die(cell: &SavedCell) -> Option<Number> {
    let (zeros, top) = (&cell.raw().text, meant_by_zeros(&cell.raw().text)?);
    let before = match cell.row {
        0 => SavedCell { position: cell.position.checked_sub(1)?, ..cell.clone() },
        row => SavedCell { row: row - 1, ..cell.clone() },
    };
    before.raw().text.ends_with(&"9".repeat(zeros.len())).then_some(top)
}

/// 100 for `00`, and 1,000 for `000`.
fn meant_by_zeros(text: &str) -> Option<Number> {
    matches!(text, "00" | "000").then(|| 10_i64.pow(text.len() as u32).into())
}

/// A number or a range of numbers.
fn range(cell: &SavedCell, style: CellStyle) -> Result<KeyRange, Unreadable> {
    let text = cell.raw().text.as_str();
    style.number(text).map(|number| KeyRange::One(number.into())).or_else(|why| {
        check_intact(text)?;
        let of_cells = || style.has_block_readings.then(|| range_of_cells(text, style)).flatten();
        let of_formulas = || (style.notation != Notation::Comma).then(|| range_of_literals(cell)).flatten();
        of_cells().or_else(of_formulas).ok_or(why)
    })
}

/// A range whose ends are written as whole cells may be, such as `1st-3rd`, `1,000+` and `96-00`.
fn range_of_cells(text: &str, style: CellStyle) -> Option<KeyRange> {
    let is_dash = |&(at, _): &(usize, &str)| at > 0;
    let by_dash = || {
        text.match_indices(['-', '−', '–', '—']).find(is_dash).map(|(at, dash)| (&text[..at], &text[at + dash.len()..]))
    };
    let open = || Some((text.strip_suffix('+')?, ""));
    let (low, high) = text.split_once("..").or_else(|| by_dash().filter(|(_, high)| !high.is_empty())).or_else(open)?;
    let end = |text: &str| if text.trim().is_empty() { Some(None) } else { style.number(text).ok().map(Some) };
    let low = end(low)?;
    let top = meant_by_zeros(high.trim()).filter(|top| low.as_ref().is_some_and(|low| *low > 0.into() && low <= top));
    let high = top.map(Some).or_else(|| end(high))?;
    (low.is_some() || high.is_some()).then_some(KeyRange::Between(low, high))
}

/// A range as it is written in a rule file.
fn range_of_literals(cell: &SavedCell) -> Option<KeyRange> {
    fn literal(end: &Expr) -> Option<Number> {
        match &end.kind {
            ExprKind::Int(whole) => Some((*whole).into()),
            ExprKind::Number(number) => Some(number.clone()),
            ExprKind::Unary(Prefix::Plus, inner) => literal(inner),
            ExprKind::Unary(Prefix::Minus, inner) => literal(inner).map(|number| number.negate()),
            _ => None,
        }
    }
    let text = Some(&cell.raw().text).filter(|text| text.contains(['.', '+', '-', '−', '–']))?;
    let Key::Range(low, high) = parse_key(cell.raw().span.file, text)? else { return None };
    let [low, high] = [low, high].map(|end| end.map_or(Some(None), |end| literal(&end).map(Some)));
    Some(KeyRange::Between(low?, high?))
}
