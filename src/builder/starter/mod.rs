//! The first text of a new file, made from the book that it uses.

mod character;
mod house_rules;
mod samples;

pub(crate) use character::character;
pub(crate) use house_rules::house_rules;

use crate::text::printable;

/// Words as comment lines.
fn comment(words: &str, indent: &str) -> String {
    let mark = format!("{indent}# ");
    let options = textwrap::Options::new(116).initial_indent(&mark).subsequent_indent(&mark);
    textwrap::fill(&printable(&words.replace(['\n', '\r'], " ")), options)
}
