//! The keys of a table: constants and ranges, which may not overlap and should leave no gaps.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    finding::{Alternatives, CellFault, ConstantPlace, Finding, SharedKey, TableFinding},
    lower::{Lower, Typed},
    rows::CellRef,
};
use crate::{
    number::Number,
    program::{Datum, KeyRange, TermKind, Type},
    source::Span,
    spreadsheet::{CellError, RawCell},
    syntax::{Content, Expr, ExprKind, Key, Prefix, parse_key},
};

/// The keys of a column or a header; one with an error is `None`.
pub(super) struct CheckedKeys {
    /// The type of what they are looked up by.
    pub ty: Type,
    pub keys: Vec<Option<KeyRange>>,
}

impl Lower<'_, '_> {
    /// Checks keys that are looked up by a value of type `expected`, if that is known.
    pub(super) fn keys(&mut self, cells: &[&CellRef], expected: Option<&Type>, warn_of_gaps: bool) -> CheckedKeys {
        let is_number = |cell: &&&CellRef| matches!(cell, CellRef::Saved(raw, separator) if is_ordinal(&raw.text) || saved_range(raw, *separator).is_ok());
        let guessed = match cells.first() {
            Some(CellRef::Saved(..))
                if expected.is_none() && cells.iter().filter(is_number).count() * 2 >= cells.len() =>
            {
                Some(Type::Number)
            }
            Some(CellRef::Saved(..)) if expected.is_none() => Some(self.guess_type(cells.iter().copied())),
            _ => None,
        };
        let expected = expected.or(guessed.as_ref());
        let mut ty = expected.cloned().unwrap_or(Type::Nothing);
        let mut keys = vec![None; cells.len()];
        // Names that several kinds hold come last, and take the kind of the other keys.
        let is_late = |cell: &CellRef| matches!(cell, CellRef::Written(cell) if matches!(&cell.content, Content::Key(Key::Value(key)) if self.needs_hint(key)));
        for position in (0..cells.len()).sorted_by_key(|position| is_late(cells[*position])) {
            let Some((key, own)) = self.key_cell(cells[position], &ty.widened()) else { continue };
            let typed = Typed::new(cells[position].span(), TermKind::Broken, own);
            let fits =
                self.program.common_type(&ty, &typed.ty).filter(|_| typed.ty != Type::Dice || ty != Type::Number);
            match (fits, expected) {
                (Some(common), _) => {
                    ty = if expected.is_some() { ty } else { common };
                    keys[position] = Some(key);
                }
                (None, Some(expected)) => drop(self.fail(self.mismatch(&typed, expected))),
                (None, None) => drop(self.unite(&ty, &typed, Alternatives::Keys)),
            }
        }
        let spanned = keys.iter().zip(cells).filter_map(|(key, cell)| Some((key.as_ref()?, cell.span()))).collect_vec();
        self.checker.report.findings.extend(overlaps_and_gaps(&spanned, warn_of_gaps && spanned.len() == keys.len()));
        CheckedKeys { ty: if ty == Type::Int { Type::Number } else { ty.widened() }, keys }
    }

    fn key_cell(&mut self, cell: &CellRef, hint: &Type) -> Option<(KeyRange, Type)> {
        let span = cell.span();
        if cell.is_empty() {
            self.fail(TableFinding::EmptyKey { saved: cell.saved() }.at(span));
            return None;
        }
        let (key, ty) = match cell {
            CellRef::Saved(..) if *hint == Type::Invalid => return None,
            CellRef::Saved(raw, separator) => {
                let read = match hint {
                    Type::Int | Type::Number => saved_range(raw, *separator).map_err(CellFault::from),
                    _ => self.saved_value(&raw.text, *separator, hint).map(KeyRange::One),
                };
                let unreadable = |fault| TableFinding::UnreadableCell { cell: raw.clone(), fault }.at(span);
                (read.map_err(|fault| self.fail(unreadable(fault))).ok()?, hint.clone())
            }
            CellRef::Written(written) => match &written.content {
                Content::Key(Key::Value(key)) => {
                    self.constant_key(key, Some(hint)).map(|(key, ty)| (KeyRange::One(key), ty))?
                }
                Content::Key(Key::Range(low, high)) => {
                    let [low, high] =
                        [low, high].map(|end| end.as_ref().map_or(Some(None), |end| self.range_end(end).map(Some)));
                    (KeyRange::Between(low?, high?), Type::Int)
                }
                _ => return None,
            },
        };
        if let KeyRange::Between(Some(low), Some(high)) = &key
            && low > high
        {
            self.fail(TableFinding::BackwardRange { low: low.clone(), high: high.clone() }.at(span));
            return None;
        }
        Some((key, ty))
    }

    fn range_end(&mut self, end: &Expr) -> Option<Number> {
        let (datum, ty) = self.constant_key(end, None)?;
        datum.number().or_else(|| {
            self.fail(self.mismatch(&Typed::new(end.span, TermKind::Broken, ty), &Type::Number));
            None
        })
    }

    /// The value and type of a formula that must be constant.
    pub(super) fn constant_key(&mut self, key: &Expr, hint: Option<&Type>) -> Option<(Datum, Type)> {
        let was = self.constant.replace(ConstantPlace::TableKey);
        let typed = self.expression(key, hint);
        self.constant = was;
        let folded = typed.term.folded();
        if folded.is_none() && typed.ty != Type::Invalid {
            self.fail(TableFinding::KeyNotConstant.at(key.span));
        }
        folded.map(|datum| (datum, typed.ty))
    }
}

/// Whether a text is like `1st`. Such a key is meant as a number, and is refused as one rather than taken for a text.
fn is_ordinal(text: &str) -> bool {
    let ending = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    ending.len() < text.len() && ["st", "nd", "rd", "th"].contains(&ending)
}

/// A number or a range of numbers in a spreadsheet's cell.
fn saved_range(cell: &RawCell, separator: u8) -> Result<KeyRange, CellError> {
    fn literal(end: &Expr) -> Option<Number> {
        match &end.kind {
            ExprKind::Int(whole) => Some((*whole).into()),
            ExprKind::Number(number) => Some(number.clone()),
            ExprKind::Unary(Prefix::Plus, inner) => literal(inner),
            ExprKind::Unary(Prefix::Minus, inner) => literal(inner).map(|number| number.negate()),
            _ => None,
        }
    }
    crate::spreadsheet::read_number(&cell.text, separator).map(|number| KeyRange::One(number.into())).or_else(|error| {
        crate::spreadsheet::check_intact(&cell.text)?;
        let Some(Key::Range(low, high)) = parse_key(cell.span.file, &cell.text) else { return Err(error) };
        let [low, high] = [low, high].map(|end| end.map_or(Some(None), |end| literal(&end).map(Some)));
        low.zip(high).map(|(low, high)| KeyRange::Between(low, high)).ok_or(error)
    })
}

fn overlaps_and_gaps(keys: &[(&KeyRange, Span)], warn_of_gaps: bool) -> Vec<Finding> {
    let overlap =
        |one: Span, other: Span, key| TableFinding::Overlap { earlier: one.min(other), key }.at(one.max(other));
    let mut findings = Vec::new();
    let mut seen = FxHashMap::default();
    for (key, span) in keys.iter().filter(|(key, _)| key.bounds().is_none()) {
        findings.extend(seen.insert(key, *span).map(|first| overlap(*span, first, SharedKey::Value)));
    }
    let warn_of_gaps = warn_of_gaps && keys.iter().any(|(key, _)| matches!(key, KeyRange::Between(..)));
    let mut numbers = keys.iter().filter_map(|(key, span)| Some((key.bounds()?, *span))).sorted();
    let Some(((_, mut reach), mut furthest)) = numbers.next() else { return findings };
    for ((low, high), span) in numbers {
        match (&reach, &low) {
            (Some(reach), Some(low)) if reach < low => {
                let between = reach.to_integer().zip(low.to_integer()).map(|(reach, low)| (reach + 1, low - 1));
                if let Some((from, to)) = between.filter(|(from, to)| warn_of_gaps && from <= to) {
                    let gap = TableFinding::Gap { earlier: span.min(furthest), from: from.into(), to: to.into() };
                    findings.push(gap.at(span.max(furthest)));
                }
            }
            _ => {
                let key = low.as_ref().or(high.as_ref()).cloned().map_or(SharedKey::AnyNumber, SharedKey::Number);
                findings.push(overlap(span, furthest, key));
            }
        }
        if reach.as_ref().is_some_and(|reach| high.as_ref().is_none_or(|high| high > reach)) {
            (reach, furthest) = (high, span);
        }
    }
    findings
}
