//! Recognizes cells that can be read, but perhaps not as they were meant.

use itertools::Itertools;
use num_integer::Integer;

use super::{Notation, RawCell, Spreadsheet, cell::FOREIGN_TRUTHS, number::MINUS_SIGNS};

/// What the cells of a file tell of its decimal mark.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MarkEvidence {
    /// A number such as `2.5`.
    for_point: bool,
    /// A number such as `2,5`, or a word such as `WAHR`.
    for_comma: bool,
    /// Numbers such as `1.125`.
    has_unclear_point: bool,
    /// Numbers such as `1,125`.
    has_unclear_comma: bool,
    /// A number such as `1.200`, which a spreadsheet would write as `1.2` if it meant that.
    has_round_thousands: bool,
}

impl MarkEvidence {
    /// Looks at every cell.
    pub fn of(spreadsheet: &Spreadsheet) -> Self {
        let mut evidence = Self::default();
        for cell in spreadsheet.rows.iter().flatten().filter(|cell| !cell.is_number) {
            evidence.for_comma |= FOREIGN_TRUTHS.iter().any(|(word, _)| cell.text.eq_ignore_ascii_case(word));
            let Some(figures) = only_number(&cell.text) else { continue };
            let Some((before, after)) = figures.rsplit_once(['.', ',']) else { continue };
            let is_point = figures[before.len()..].starts_with('.');
            if has_unclear_mark(figures) {
                evidence.has_unclear_point |= is_point;
                evidence.has_unclear_comma |= !is_point;
                evidence.has_round_thousands |= is_point && after.ends_with('0');
            } else if is_point != before.contains(if is_point { '.' } else { ',' }) {
                evidence.for_point = true;
            } else {
                // `1,2,3` is a list.
                evidence.for_comma |= is_point || !before.contains(',');
                evidence.for_point |= !is_point && before.contains(',') && after.len() == 3;
            }
        }
        evidence
    }

    /// Whether a number of this cell could as well be a thousand times as large, or as small.
    pub fn leaves_doubt(self, cell: &RawCell, notation: Notation) -> bool {
        let is_open = match notation {
            Notation::Point | Notation::Comma => false,
            _ if self.for_comma => true,
            _ if self.for_point => false,
            Notation::BetweenSemicolons => true,
            Notation::Unstated => self.has_round_thousands || (self.has_unclear_point && self.has_unclear_comma),
        };
        is_open && !cell.is_number && unclear_number(&cell.text).is_some()
    }
}

/// The first number in a text that is like `1,125` or `1.125`.
pub(crate) fn unclear_number(text: &str) -> Option<&str> {
    numbers(text).find(|figures| has_unclear_mark(figures))
}

/// Whether a text is like `40/20` or `+6/+1`, which nobody would write for a fraction.
pub(crate) fn is_slashed_list(text: &str) -> bool {
    if !text.contains('/') {
        return false;
    }
    let parts = text.split('/').map(str::trim).collect_vec();
    let unsigned = |part: &&str| part.trim_start_matches(MINUS_SIGNS).trim_start_matches('+').parse::<u64>().ok();
    match parts.iter().map(unsigned).collect::<Option<Vec<_>>>().as_deref() {
        Some([above, below]) => {
            *below == 1 || above.gcd(below) > 1 || !parts[1].starts_with(|first: char| first.is_ascii_digit())
        }
        Some(_) => !(parts.len() == 3 && parts.iter().any(|part| part.len() == 4) && super::cell::is_date(text)),
        None => false,
    }
}

/// Whether a text is like `4-Mar` or `Mar-04`, as a spreadsheet shows what it took for a date.
pub(crate) fn is_accidental_date(text: &str) -> bool {
    text.len() <= 6 && text.matches('-').count() == 1 && super::cell::is_date(text)
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|character: char| !character.is_ascii_digit() && !".,".contains(character));
    runs.map(|run| run.trim_matches(['.', ','])).filter(|run| !run.is_empty())
}

/// The figures of a cell that is one number, with a sign or a unit at most.
fn only_number(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(MINUS_SIGNS).trim_start_matches('+');
    let is_short_number = text.len() <= 24 && text.starts_with(|first: char| first.is_ascii_digit());
    is_short_number.then(|| numbers(text).exactly_one().ok())?
}

fn has_unclear_mark(figures: &str) -> bool {
    figures.split_once(['.', ',']).is_some_and(|(before, after)| {
        before.len() <= 3 && !before.starts_with('0') && after.len() == 3 && !after.contains(['.', ','])
    })
}
