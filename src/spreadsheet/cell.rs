//! Reads the cells that are not numbers, and knows what spreadsheets do to cells unasked.

use itertools::Itertools;

use super::Unreadable;

/// What spreadsheets save for a ticked box and an empty one in languages that mark decimals with a comma.
pub(super) const FOREIGN_TRUTHS: [(&str, bool); 8] = [
    ("wahr", true),
    ("vrai", true),
    ("verdadero", true),
    ("verdadeiro", true),
    ("vero", true),
    ("falsch", false),
    ("faux", false),
    ("falso", false),
];

/// Whether the cell is empty or a lone dash.
pub(crate) fn is_blank(text: &str) -> bool {
    matches!(text.trim(), "" | "-" | "–" | "—" | "−")
}

/// Reads `yes` and `no`, and the words that spreadsheets save for a ticked box and an empty one.
pub(crate) fn read_bool(text: &str) -> Result<bool, Unreadable> {
    let text = text.trim();
    match text.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "✓" | "✔" => Ok(true),
        "no" | "n" | "false" | "0" => Ok(false),
        word => match FOREIGN_TRUTHS.iter().find(|(foreign, _)| *foreign == word) {
            Some((_, truth)) => Ok(*truth),
            None => check_intact(text).and(Err(Unreadable::NotYesOrNo)),
        },
    }
}

/// What stands between these signs outside parentheses, trimmed. Empty items are left out.
pub(crate) fn split_list<'a>(text: &'a str, signs: &[char]) -> Vec<&'a str> {
    let mut depth = 0_usize;
    let items = text.split(|character| {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && signs.contains(&character)
    });
    items.map(str::trim).filter(|item| !is_blank(item)).collect()
}

/// Refuses a cell that a spreadsheet has spoilt: the error of a formula, or a date made of `3-4` or `1/2`. It suits
/// any column in which a date makes no sense, such as one of keys or of dice.
pub(crate) fn check_intact(text: &str) -> Result<(), Unreadable> {
    match text {
        _ if is_spreadsheet_error(text) => Err(Unreadable::SpreadsheetError),
        _ if is_date(text) => Err(Unreadable::Date),
        _ => Ok(()),
    }
}

/// Whether this is like `#REF!`, which a spreadsheet shows for a formula that has no result.
pub(crate) fn is_spreadsheet_error(text: &str) -> bool {
    text.starts_with("Err:") || text == "#N/A" || (text.starts_with('#') && text.ends_with(['!', '?', '#']))
}

/// Whether this is like `4-Mar`, `Jan 2`, `3/4/2026` or `2026-03-04 00:00`.
pub(super) fn is_date(text: &str) -> bool {
    const MONTHS: &str = "january february march april may june july august september october november december";
    let is_month =
        |word: &str| word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(&word.to_lowercase()));
    let is_digits = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let is_day = |word: &str| word.len() <= 2 && is_digits(word);
    let is_year = |word: &str| matches!(word.len(), 2 | 4) && is_digits(word);
    let words = text.split(['-', '/', '.', ' ', ',']).filter(|word| !word.is_empty() && !word.contains(':'));
    let has_two = |mark| text.matches(mark).count() == 2;
    match words.take(4).collect_vec()[..] {
        [first, second] | [first, second, _] if is_month(first) => is_digits(second),
        [first, second] | [first, second, _] if is_month(second) => is_digits(first),
        [first, second, third] if has_two('-') || has_two('/') || has_two('.') => {
            is_day(second) && ((is_day(first) && is_year(third)) || (is_year(first) && is_day(third)))
        }
        _ => false,
    }
}
