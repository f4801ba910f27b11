//! The rows and headers of tables.

use heck::ToSnakeCase;

use super::{Mistake, error, excerpt};
use crate::{
    diagnostic::Problem,
    source::Span,
    syntax::{grammar::Rule, is_name, lexer::TokenKind},
};

/// A table without rows.
pub fn empty_table(brace: Span) -> Problem {
    error(brace, "This table has no rows")
        .help("Start with a header, such as `| name | cost |`, and write a row a line.")
}

/// A line of a table that is not a row.
pub fn not_a_row(text: &str, span: Span) -> Problem {
    let written = &text[span.range()];
    if written.contains('|') && !written.starts_with('|') {
        return error(span, "This row does not start with `|`")
            .help("Put `|` before its first cell.")
            .likely_fix(Span { end: span.start, ..span }, "| ");
    }
    let first_line = written.find(['\n', '\r']).map_or(span.end, |length| span.start + length as u32);
    error(Span { end: first_line, ..span }, "This line is not a row of the table")
        .help("A table holds only rows, such as `| Dagger | 2 |`. Anything else goes after its closing `}`.")
}

/// A row that is shorter or longer than the header.
pub fn row_length(row: Span, length: usize, header: Span, wanted: usize) -> Problem {
    let help = match length < wanted {
        true => "Give the row a cell for each column. A cell may be empty, but it needs its `|`.",
        false => {
            "Take out what is too much, or add a column to the header. A `|` inside a text needs quotes around it."
        }
    };
    error(row, format!("This row has {}, but the header has {wanted}", cells(length)))
        .related(header, "the header")
        .help(help)
}

/// A header that is shorter or longer than all other rows.
pub fn header_length(header: Span, length: usize, wanted: usize) -> Problem {
    error(header, format!("This header has {}, but each row has {wanted}", cells(length)))
        .help("Give the header a cell for each column, with `|` between them.")
}

fn cells(count: usize) -> String {
    if count == 1 { "1 cell".to_owned() } else { format!("{count} cells") }
}

/// A header that is not a field's name, with or without a label and a type.
pub(super) fn wrong_header(it: &Mistake<'_>) -> Option<Problem> {
    let has_type = it.tokens[..it.at()].iter().any(|token| token.kind == TokenKind::Colon);
    if it.rule != Rule::header_cell || has_type || it.tokens.len() == 1 && it.kind(0).is_reserved() {
        return None;
    }
    let span = it.spans(0, usize::MAX);
    let written = excerpt(it.text, span);
    let (name, label) = (written.to_snake_case(), written.replace(['"', '{', '}', '\\'], ""));
    let problem = error(span, format!("`{written}` cannot be the name of a column"));
    Some(match is_name(&name) {
        true => problem
            .help(format!("A header is one word. Write `{name}`, or with a label `{name} \"{label}\"`."))
            .likely_fix(span, name),
        false => problem
            .help("A header is one word that starts with a letter. For a table with numbers as headers, write `grid`."),
    })
}
