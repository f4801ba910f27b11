//! Reads the cells that are not numbers, and knows what spreadsheets do to cells unasked.

use itertools::Itertools;

use crate::text::shorten;

/// Why a cell cannot be read as its column's type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CellError {
    /// A clause that quotes the cell, such as "`1st` is not a plain number".
    pub cause: String,
    /// What to write instead, in whole sentences.
    pub help: String,
}

impl CellError {
    /// The error that this cell "is" or "has" something.
    pub fn new(cell: &str, predicate: &str, help: impl Into<String>) -> Self {
        Self { cause: format!("`{}` {predicate}", shorten(cell, 40)), help: help.into() }
    }
}

/// Whether the cell is empty or a lone dash.
pub(crate) fn is_blank(text: &str) -> bool {
    matches!(text.trim(), "" | "-" | "–" | "—" | "−")
}

/// Reads `yes` and `no`, and the words that spreadsheets save for a ticked box and an empty one.
pub(crate) fn read_bool(text: &str) -> Result<bool, CellError> {
    let text = text.trim();
    match text.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "✓" | "✔" | "wahr" | "vrai" | "verdadero" | "verdadeiro" | "vero" => Ok(true),
        "no" | "n" | "false" | "0" | "falsch" | "faux" | "falso" => Ok(false),
        _ => check_intact(text).and(Err(CellError::new(text, "is neither yes nor no", "Write `yes` or `no`."))),
    }
}

/// The items of a list: what stands between commas outside parentheses, trimmed. Empty items are left out.
pub(crate) fn split_list(text: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let items = text.split(|character| {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    });
    items.map(str::trim).filter(|item| !is_blank(item)).collect()
}

/// Refuses a cell that a spreadsheet has spoilt: the error of a formula, or a date made of `3-4` or `1/2`. It suits
/// any column in which a date makes no sense, such as one of keys or of dice.
pub(crate) fn check_intact(text: &str) -> Result<(), CellError> {
    if text.starts_with("Err:") || text == "#N/A" || (text.starts_with('#') && text.ends_with(['!', '?', '#'])) {
        let help = "Mend the cell in the spreadsheet, so that it shows its value, and save the file again.";
        return Err(CellError::new(text, "is a spreadsheet's error, not a value", help));
    }
    if is_date(text) {
        let help = "Spreadsheets turn `3-4` and `1/2` into dates. Format the column as text and type the value again.";
        return Err(CellError::new(text, "looks like a date", help));
    }
    Ok(())
}

/// Whether this is like `4-Mar`, `Jan 2`, `3/4/2026` or `2026-03-04 00:00`.
fn is_date(text: &str) -> bool {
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
