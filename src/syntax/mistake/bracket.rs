//! Quotes, braces and brackets that have lost their partner.

use super::{Mistake, error, open_text};
use crate::{
    diagnostic::Problem,
    source::Span,
    syntax::{grammar::Rule, lexer::TokenKind},
};

/// A text without its closing or its opening quote.
pub fn lost_quote(it: &Mistake<'_>) -> Option<Problem> {
    let open = it.tokens.iter().position(|token| token.kind == TokenKind::OpenText)?;
    let ends_words = open > 0 && it.touches_next(open - 1) && it.kind(open - 1) != TokenKind::Equal;
    if ends_words
        && !it.kind(open - 1).opens_bracket()
        && !it.word(open).chars().nth(1).is_some_and(char::is_alphanumeric)
    {
        let quote =
            Span::new(it.file, it.span(open).range().start..it.span(open).range().start + quote_length(it.word(open)));
        return Some(error(quote, "This quote closes no text").help("Add `\"` where the text starts."));
    }
    Some(open_text(it.text, it.span(open)))
}

fn quote_length(text: &str) -> usize {
    text.chars().next().map_or(0, char::len_utf8)
}

/// A `}` that closes nothing.
pub fn stray_brace(it: &Mistake<'_>) -> Option<Problem> {
    let brace = it.tokens.iter().position(|token| token.kind == TokenKind::StrayBrace)?;
    if it.at() < brace && it.at() > 0 && it.expects(Rule::block) {
        let problem = error(it.span(it.before()), format!("A `{{` is missing after `{}`", it.shown(it.before())))
            .related(it.span(brace), "the block ends here")
            .help("Add `{` to open the block.");
        return Some(problem.likely_fix(it.after(it.before()), " {"));
    }
    let problem = error(it.span(brace), "This `}` closes nothing");
    Some(problem.help("Take it out, or add the `{` that it belongs to.").likely_fix(it.span(brace), ""))
}

/// A `(` or `[` that is not closed, or closed by the other kind, or a `)` or `]` too many.
pub fn unmatched(it: &Mistake<'_>) -> Option<Problem> {
    let mut open = Vec::new();
    let mut open_at_mistake = None;
    for index in 0..=it.tokens.len() {
        if index == it.at() {
            open_at_mistake = open.last().copied();
        }
        if it.kind(index).opens_bracket() {
            open.push(index);
        } else if it.kind(index).closes_bracket() && open.pop().is_none() && index >= it.at() {
            let (written, partner) = (it.word(index), if it.word(index) == ")" { '(' } else { '[' });
            return Some(
                error(it.span(index), format!("This `{written}` closes nothing"))
                    .help(format!("Take it out, or add the `{partner}` that it belongs to.")),
            );
        }
    }
    let innermost = open_at_mistake?;
    let (opener, closer) = (it.word(innermost), if it.word(innermost) == "(" { ")" } else { "]" });
    if it.kind(it.at()).closes_bracket() && it.word(it.at()) != closer && open.is_empty() {
        let problem = error(it.span(it.at()), format!("`{}` cannot close a `{opener}`", it.word(it.at())))
            .related(it.span(innermost), "opened here")
            .help(format!("Write `{closer}` in its place."));
        return Some(problem.likely_fix(it.span(it.at()), closer));
    }
    if open.is_empty() {
        return None;
    }
    let problem = error(it.span(innermost), format!("This `{opener}` is never closed"))
        .help(format!("Add `{closer}` where it ends."));
    let end = it.after(it.before());
    Some(if it.is_mended_by(end, closer) { problem.likely_fix(end, closer) } else { problem })
}
