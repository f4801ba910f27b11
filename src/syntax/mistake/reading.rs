//! The lines of the block that says how a spreadsheet is read.

use heck::ToSnakeCase;

use super::{Mistake, error, excerpt, name::keywords_like};
use crate::{
    diagnostic::{Code, Problem},
    source::Span,
    syntax::{Context, is_name, lexer::TokenKind},
    text::shorten,
};

/// A line or a word that the block has already.
pub fn said_twice(word: &str, span: Span, earlier: Span) -> Problem {
    Problem::error(Code::Duplicate, span, format!("`{}` stands twice in this block", shorten(word, 40)))
        .related(earlier, "the first")
        .help("Keep one of the two.")
}

/// A text after `decimal` that is neither a comma nor a point.
pub fn no_decimal_mark(span: Span) -> Problem {
    error(span, "A decimal mark is a comma or a point")
        .help("Write `decimal \",\"` if one and a half is `1,5` in the file, or `decimal \".\"` if it is `1.5`.")
}

/// A fraction that is no number.
pub fn no_quotient(divisor: Span) -> Problem {
    Problem::error(Code::Arithmetic, divisor, "A word's number cannot be divided by this")
        .help("Write a number other than 0 after the `/`.")
}

/// Any line that cannot be read in the block, or among a column's words.
pub(super) fn wrong_line(it: &Mistake<'_>) -> Option<Problem> {
    match it.context()? {
        Context::Reading => Some(wrong_reading(it)),
        Context::Words => Some(wrong_word(it)),
        _ => None,
    }
}

fn wrong_reading(it: &Mistake<'_>) -> Problem {
    let (whole, first) = (it.spans(0, usize::MAX), it.shown(0));
    if matches!(it.kind(0), TokenKind::RowBar | TokenKind::Divider) {
        return error(whole, "A table that is read from a file has no rows of its own")
            .help("Put the row in the file, or remove `from` and its path. This block says how the file is read.");
    }
    let has_sign = matches!(it.kind(1), TokenKind::Equal | TokenKind::Colon);
    let rest = 1 + usize::from(has_sign || it.word(1) == "from");
    let keyword = match &*first.to_lowercase() {
        "sheet" | "tab" | "worksheet" => Some("page"),
        "header" | "headers" => Some("columns"),
        word => {
            let own = Context::Reading.keywords();
            own.iter().copied().find(|own| *own == word).or_else(|| keywords_like(word, own).first().copied())
        }
    };
    if rest < it.tokens.len() && it.kind(0) == TokenKind::Name {
        let written = excerpt(it.text, it.spans(rest, usize::MAX));
        let is_quoted = it.kind(rest) == TokenKind::Text;
        let texts = if is_quoted { written.clone() } else { format!("\"{}\"", written.trim_matches('\'')) };
        let meant = match keyword {
            Some(keyword) if it.word(1) != "from" => Some(format!("{keyword} {texts}")),
            _ => (is_quoted || it.word(1) == "from").then(|| format!("{first} from {texts}")),
        };
        if let Some(meant) = meant.filter(|meant| !meant.contains('…') && it.is_mended_by(whole, meant)) {
            let message =
                if is_quoted { "This line does not say how to read the file" } else { "Quotes are missing here" };
            return error(whole, message).help(format!("Write `{meant}`.")).likely_fix(whole, meant);
        }
    }
    if it.kind(1) == TokenKind::Equal && matches!(it.kind(2), TokenKind::Integer | TokenKind::Fraction) {
        return error(whole, format!("Nothing says which column has the word `{first}`")).help(format!(
            "Put it in braces after the column's name, as in `price {{ {} }}`.",
            excerpt(it.text, whole)
        ));
    }
    if it.kind(0) == TokenKind::Text {
        let name = Some(first.to_snake_case()).filter(|name| is_name(name)).unwrap_or_else(|| "price".into());
        return error(it.span(0), "A line of this block starts with a name, not with a header")
            .help(format!("Write the name of the field or the column first: `{name} from {first}`."));
    }
    let message = match it.at() {
        1 if it.tokens.len() == 1 => format!("`{first}` alone says nothing about the file"),
        at if at >= it.tokens.len() => format!("Something is missing after `{}`", it.shown(it.before())),
        at => format!("`{}` cannot stand here", it.shown(at)),
    };
    let help = match it.keyword() {
        "columns" => "Write the names in quotes, with commas between them: `columns \"Name\", \"Price\"`.",
        "page" => "Write the name of one page: `page \"Spells\"`.",
        "decimal" => "Write `decimal \",\"` or `decimal \".\"`.",
        _ => {
            "Give a column its type, its header or its words, in this order: \
             `price: Int from \"Cost\" { gp = 1 }`. The other lines start with `columns`, `decimal` and `page`."
        }
    };
    error(it.span(it.at()), message).help(help)
}

fn wrong_word(it: &Mistake<'_>) -> Problem {
    const FORM: &str = "Write it as in `gp = 100` or `oz = 1/16`. A word that stands for an empty cell is `= none`.";
    let (at, sign) = (it.at(), it.tokens.iter().position(|token| token.kind == TokenKind::Equal));
    match sign {
        Some(1) if it.kind(at) == TokenKind::Comma && !matches!(it.kind(at + 1), TokenKind::Integer) => {
            let problem = error(it.span(at), "A comma cannot stand between two words");
            problem.help("Write `;` between them, or give each a line of its own.").likely_fix(it.span(at), ";")
        }
        Some(1) if at >= 2 && it.tokens.len() == 3 && matches!(it.word(2), "…" | "?") => {
            error(it.span(2), format!("The number for `{}` is still to be filled in", it.shown(0))).help(FORM)
        }
        Some(1) if at >= 2 => error(it.span(at), format!("`{}` must stand for one number", it.shown(0))).help(FORM),
        Some(sign @ 1..) if it.kind(0) != TokenKind::Text && it.kind(1) != TokenKind::Colon => {
            let word = it.spans(0, sign - 1);
            let written = excerpt(it.text, word);
            error(word, format!("`{written}` needs quotes, as it is no plain word"))
                .help(format!("Write `\"{written}\"`."))
                .likely_fix(word, format!("\"{written}\""))
        }
        _ => error(it.span(at), "This line does not give a word its number").help(FORM),
    }
}
