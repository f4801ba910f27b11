//! Comments as other languages write them.

use super::{Mistake, error, excerpt};
use crate::{
    diagnostic::Problem,
    source::Span,
    syntax::{KEYWORDS, lexer::TokenKind},
};

/// How many empty lines and comments may stand between a value and the `//` that divides it.
const MOST_LINES_SEARCHED: usize = 100;

/// `// note`, `/* note */`, `-- note`
pub fn foreign(it: &Mistake<'_>) -> Option<Problem> {
    let problem = |span| error(span, "A comment starts with `#`");
    if it.kind(it.at()) == TokenKind::ForeignComment {
        let (span, written) = (it.span(it.at()), it.word(it.at()));
        let problem = problem(Span { end: span.start + 2, ..span }).help("Put `#` before each line of the comment.");
        let ends_line =
            it.at() + 1 == it.tokens.len() && !it.text[span.range().end..].trim_start().starts_with([';', '}']);
        let words = written[2..].trim_end_matches("*/").trim();
        let is_simple = ends_line && !words.contains(['\n', '\r']);
        return Some(if is_simple { problem.likely_fix(span, format!("# {words}")) } else { problem });
    }
    let is_word = |index| it.kind(index) == TokenKind::Name || it.kind(index).is_reserved();
    let mark = (0..=it.at()).rev().take(6).find_map(|index| match it.kind(index) {
        TokenKind::SlashSlash => Some((index, index)),
        TokenKind::Minus if it.kind(index + 1) == TokenKind::Minus && it.touches_next(index) => {
            Some((index, index + 1))
        }
        _ => None,
    });
    let (first, last) = mark?;
    let is_prose = (last + 1..=it.at().max(last + 2)).all(is_word);
    let is_divisor = matches!(it.kind(1), TokenKind::Integer | TokenKind::OpenParenthesis);
    (if first == 0 { !is_divisor } else { is_prose && last < it.at() }).then(|| {
        let span = it.spans(first, last);
        let problem = problem(span).help(format!("Write `#` in place of `{}`.", excerpt(it.text, span)));
        match (first == 0).then(|| dividend_line(it)).flatten() {
            Some(above) => comment_or_division(it, problem, above),
            None => problem.certain_fix(span, "#").doubtful_if(first > 0 || !is_prose),
        }
    })
}

/// The line above a statement that starts with `//`, up to its last character, if the statement may be meant to
/// continue it as a division.
fn dividend_line<'a>(it: &Mistake<'a>) -> Option<&'a str> {
    let before = &it.text[..it.span(0).range().start];
    let mut lines = before.rsplit(['\n', '\r']);
    let own_indent = lines.next()?;
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let above = lines.take(MOST_LINES_SEARCHED).find(is_code)?.trim_end();
    let is_open = above.contains('#') || !above.ends_with(['{', '}', ';']);
    let is_indented = own_indent.len() > above.len() - above.trim_start().len();
    // No formula has two names in a row.
    let is_plain_name = |index| it.kind(index) == TokenKind::Name && !KEYWORDS.contains(&it.word(index));
    let is_sentence = (1..it.tokens.len()).any(|index| it.kind(index) == TokenKind::Name && is_plain_name(index + 1));
    (it.kind(0) == TokenKind::SlashSlash && is_open && (is_indented || !is_sentence)).then_some(above)
}

/// Offers both readings of a `//` at the start of a line.
fn comment_or_division(it: &Mistake<'_>, problem: Problem, above: &str) -> Problem {
    let (mark, before) = (it.span(0), it.text[..it.span(0).range().start].trim_end());
    let problem = problem
        .help("For a comment, write `#` in place of `//`. To divide, put the `//` at the end of the line before.")
        .likely_fix(mark, "#");
    match before.ends_with(above) && !above.contains('#') {
        true => {
            let gap = Span::new(it.file, before.len()..mark.range().start);
            problem.other_fix(gap.to(mark), format!(" //{}", &it.text[gap.range()]))
        }
        false => problem,
    }
}
