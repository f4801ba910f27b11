//! CSV for spreadsheets.

use itertools::Itertools;

use crate::{Number, Value, text::printable};

/// These rows, without a line break after the last.
pub fn rows(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    // Writing to memory cannot fail.
    rows.into_iter().for_each(|row| drop(writer.write_record(row)));
    let mut written = String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default();
    written.pop();
    written
}

/// A value as a cell. A fraction is a decimal, because a spreadsheet takes `7/2` for a date.
pub fn value(value: &Value) -> String {
    match value {
        Value::None => String::new(),
        Value::Bool(_) | Value::Int(_) => value.to_string(),
        Value::Number(number) => decimal(number),
        _ => text(&value.to_string()),
    }
}

/// A number as closely as a spreadsheet holds it.
pub fn decimal(number: &Number) -> String {
    number.to_decimal(15)
}

/// A text as a cell. It gets an apostrophe where a spreadsheet would take it for a formula, a number or a date.
pub fn text(text: &str) -> String {
    let clean = text.split('\n').map(printable).join("\n");
    let start = clean.trim_start();
    let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_figure = start.contains(|letter: char| letter.is_ascii_digit())
        && !start.starts_with('[')
        && (!start.contains(char::is_alphabetic) || start.parse::<f64>().is_ok());
    if is_formula || is_figure { format!("'{clean}") } else { clean }
}
