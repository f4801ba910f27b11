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
    order::Ordered,
    program::{Datum, KeyRange, TermKind, Type},
    source::Span,
    syntax::{Content, Expr, Key},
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
        let saved = cells.iter().filter_map(|cell| cell.saved()).collect_vec();
        let guessed = (expected.is_none() && !saved.is_empty()).then(|| self.saved_key_type(&saved));
        let expected = expected.or(guessed.as_ref());
        let mut ty = expected.cloned().unwrap_or(Type::Nothing);
        let mut keys = vec![None; cells.len()];
        // Names that several kinds hold come last, and take the kind of the other keys.
        let is_late = |cell: &CellRef| matches!(cell, CellRef::Written(cell) if matches!(&cell.content, Content::Key(Key::Value(key)) if self.needs_hint(key)));
        for position in (0..cells.len()).ordered_by_key(|position| is_late(cells[*position])) {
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
            match cell {
                CellRef::Saved(saved) => self.checker.report.cell_fault(saved, &saved.raw().text, CellFault::EmptyKey),
                CellRef::Written(_) => self.checker.report.add(TableFinding::EmptyKey.at(span)),
            }
            self.broken = true;
            return None;
        }
        let (key, ty) = match cell {
            CellRef::Saved(..) if *hint == Type::Invalid => return None,
            CellRef::Saved(saved) => {
                let key = self.saved_key(saved, hint);
                self.broken |= key.is_none();
                (key?, hint.clone())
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

fn overlaps_and_gaps(keys: &[(&KeyRange, Span)], warn_of_gaps: bool) -> Vec<Finding> {
    let overlap =
        |one: Span, other: Span, key| TableFinding::Overlap { earlier: one.min(other), key }.at(one.max(other));
    let mut findings = Vec::new();
    let mut seen = FxHashMap::default();
    for (key, span) in keys.iter().filter(|(key, _)| key.bounds().is_none()) {
        findings.extend(seen.insert(key, *span).map(|first| overlap(*span, first, SharedKey::Value)));
    }
    let warn_of_gaps = warn_of_gaps && keys.iter().any(|(key, _)| matches!(key, KeyRange::Between(..)));
    let mut numbers = keys.iter().filter_map(|(key, span)| Some((key.bounds()?, *span))).ordered();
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
