//! A hover as Markdown or as plain text. What a book's author wrote stays text.

use gen_lsp_types::MarkupKind;
use itertools::Itertools;
use serde_json::{Value, json};

use super::Draw;
use crate::{ide::Hover, text::printable, words::pieces_of_prose};

/// The contents of a hover.
pub(super) fn hover(hover: &Hover, draw: Draw, format: Option<MarkupKind>) -> Value {
    let as_markdown = format == Some(MarkupKind::Markdown);
    let lines = |text: &str| text.lines().map(printable).join("\n");
    let code = |language, text: &str| if as_markdown { fenced(language, &lines(text)) } else { lines(text) };
    let words = |text: &str| if as_markdown { escaped(&lines(text)) } else { lines(text) };
    let parts = [
        Some(code("rules", &hover.signature)),
        hover.label.as_deref().filter(|_| hover.explanation.is_none()).map(words),
        hover.description.as_deref().map(words),
        hover.whose.as_ref().map(|whose| words(&format!("For {whose}:"))),
        hover.explanation.as_ref().map(|explanation| code("text", &draw(explanation))),
        (!hover.lines.is_empty()).then(|| code("rules", &hover.lines.join("\n"))),
    ];
    let value = parts.into_iter().flatten().join("\n\n");
    // An editor that knows of no formats takes a bare text for Markdown, but shows a block of code as it is.
    format.map_or(json!({ "language": "text", "value": value }), |kind| json!({ "kind": kind, "value": value }))
}

/// A block of code, in a fence that is longer than any within.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// The text with a backslash before whatever Markdown would take for a link, an image, a tag, emphasis or a heading.
/// What stands between backticks within one line stays code, in which Markdown acts on nothing.
fn escaped(text: &str) -> String {
    let escape = |character| "\\`*_[]<>#|~&".contains(character).then_some('\\').into_iter().chain([character]);
    let plain = |words: &str| words.chars().flat_map(escape).collect::<String>();
    let piece = |(piece, is_code): (&str, bool)| if is_code { format!("`{piece}`") } else { plain(piece) };
    let line = |line: &str| match line.matches('`').count().is_multiple_of(2) && !line.contains("``") {
        true => pieces_of_prose(line).map(piece).collect(),
        false => plain(line),
    };
    text.split('\n').map(line).join("\n")
}
