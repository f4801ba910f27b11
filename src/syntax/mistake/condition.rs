//! `if`, and what other languages write for it.

use super::{Mistake, error};
use crate::{
    diagnostic::Problem,
    syntax::{grammar::Rule, lexer::TokenKind, outline::ELSE_IF},
};

const FORM: &str = "Write `if condition then one_value else another`.";

/// `elif`, `? :`, `if(a, b, c)`, and an `if` that lacks a part.
pub fn conditional(it: &Mistake<'_>) -> Option<Problem> {
    let (at, span) = (it.at(), it.span(it.at()));
    if ELSE_IF.contains(&it.word(at)) {
        let problem = error(span, format!("Write `else if` in place of `{}`", it.word(at))).help("They are two words.");
        return Some(it.with_fix(problem, span, "else if"));
    }
    if it.kind(at) == TokenKind::Question && it.follows_operand() {
        return Some(match (at..it.tokens.len()).any(|index| it.kind(index) == TokenKind::Colon) {
            true => error(span, "There is no `? :`").help(FORM),
            false => error(span, "One `?` cannot stand in a formula").help(
                "Write `x ?? y` for `y` where `x` is `none`, or `x?.field` for a field of something that may be.",
            ),
        });
    }
    if at == 0 && it.kind(0) == TokenKind::If && it.context().is_some() {
        return Some(error(span, "A statement cannot start with `if`").help(
            "An `if` stands inside a formula: `speed = if hasted then 60 else 30`. \
             An effect ends with its condition: `speed += 30 when hasted`.",
        ));
    }
    if it.kind(at) == TokenKind::If && it.follows_operand() {
        let problem = error(span, "An `if` cannot follow its value");
        return Some(match it.is_mended_by(span, "when") {
            true => {
                let what = match it.keyword() {
                    _ if it.expects(Rule::close_bracket) => "a list's item",
                    "warn" => "a warning",
                    "show" => "a `show` line",
                    _ => "an effect",
                };
                problem.help(format!("Write `when` before the condition of {what}.")).likely_fix(span, "when")
            }
            false => problem.help(FORM),
        });
    }
    if it.kind(at) == TokenKind::Comma && it.kind(innermost_bracket(it).wrapping_sub(1)) == TokenKind::If {
        let bracket = innermost_bracket(it);
        return Some(error(it.spans(bracket - 1, bracket), "`if` is not a function").help(FORM));
    }
    let is_misspelt = |word| strsim::osa_distance(&it.word(at).to_lowercase(), word) <= 1;
    if it.kind(at) == TokenKind::Equal
        || is_misspelt("then") && it.kind(at) != TokenKind::When
        || is_misspelt("else") && it.kind(at) != TokenKind::Else
    {
        return None;
    }
    if it.expects(Rule::then) {
        let owner = owner(it, TokenKind::Then)?;
        let help = if it.kind(owner) == TokenKind::Let { "Write `let name = value then formula`." } else { FORM };
        let problem = error(it.span(owner), format!("This `{}` has no `then`", it.word(owner)))
            .related(it.span(it.before()), "`then` should come after this")
            .help(help);
        let end = it.after(it.before());
        return Some(if it.is_mended_by(end, " then") { problem.likely_fix(end, " then") } else { problem });
    }
    let has_else = || (at..it.tokens.len()).any(|index| it.kind(index) == TokenKind::Else);
    if it.expects(Rule::otherwise) && (!it.kind(at).is_atom() || !has_else()) {
        return Some(
            error(it.span(owner(it, TokenKind::Else)?), "This `if` has no `else`")
                .related(it.span(it.before()), "`else` should come after this")
                .help("A formula always has a value. Say what it is when the condition does not hold, as in `else 0`."),
        );
    }
    None
}

/// The number of the bracket that the mistake lies in, or of no token.
fn innermost_bracket(it: &Mistake<'_>) -> usize {
    let mut depth = 0;
    let found = (0..it.at()).rev().find(|&index| {
        depth += i32::from(it.kind(index).closes_bracket()) - i32::from(it.kind(index).opens_bracket());
        depth < 0
    });
    found.unwrap_or(usize::MAX)
}

/// The `if` or `let` that waits for its `then` or `else`.
fn owner(it: &Mistake<'_>, awaited: TokenKind) -> Option<usize> {
    let mut answered = 0;
    (0..it.at()).rev().find(|&index| {
        let is_clause = it.kind(index.wrapping_sub(1)).ends_operand();
        let asks = it.kind(index) == TokenKind::If && !is_clause
            || it.kind(index) == TokenKind::Let && awaited == TokenKind::Then;
        answered += i32::from(it.kind(index) == awaited) - i32::from(asks);
        answered < 0
    })
}
