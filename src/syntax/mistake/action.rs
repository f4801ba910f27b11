//! Mistakes in the head of an action, in its lines, and where a section or a test uses one.

use super::{Mistake, error, excerpt};
use crate::{
    diagnostic::Problem,
    source::Span,
    syntax::{Context, grammar::Rule, is_name, lexer::TokenKind, parse_expression},
};

/// An action in the wrong place, without its parentheses or its block, or with a parameter that has no type.
pub fn wrong_head(it: &Mistake<'_>) -> Option<Problem> {
    if it.keyword() != "action" {
        return None;
    }
    let (at, before) = (it.at(), it.before());
    let name = it.shown(1 + usize::from(it.word(0) == "amend"));
    Some(match it.kind(at) {
        _ if !matches!(it.context()?, Context::Top | Context::Members) => {
            error(it.spans(0, 1), "An action stands at the top level, in a kind or in an entry")
                .help("Move it after the closing `}`. If it is meant to be there already, that brace is missing.")
        }
        TokenKind::Text if it.expects(Rule::open_parenthesis) && it.kind(at + 1) == TokenKind::OpenParenthesis => {
            error(it.span(at), "An action's label stands after its parentheses")
                .help(format!("Write `action {name}(…) {} {{ … }}`.", it.shown(at)))
        }
        _ if it.expects(Rule::open_parenthesis) => {
            let problem = error(it.span(before), "An action has parentheses after its name")
                .help(format!("Write `action {name}()`, also if it asks for nothing."));
            it.with_fix(problem, it.after(before), "()")
        }
        TokenKind::Comma | TokenKind::CloseParenthesis | TokenKind::Equal | TokenKind::In
            if it.expects(Rule::annotation) && it.kind(before) == TokenKind::Name =>
        {
            error(it.span(before), format!("The parameter `{}` needs a type", it.shown(before)))
                .help(format!("For a whole number, write `{}: Int`.", it.shown(before)))
                .likely_fix(it.after(before), ": Int")
        }
        TokenKind::Equal | TokenKind::Colon if it.expects(Rule::block) => {
            error(it.span(at), "An action has lines in braces, and gives no value")
                .help(format!("Write `action {name}(…) {{ … }}`. To compute a value, declare a function with `fn`."))
        }
        TokenKind::When if it.expects(Rule::block) => error(it.span(at), "An action has no `when` of its own")
            .help("Let its first line refuse it: `require condition else \"why not\"`."),
        _ => return None,
    })
}

/// A line in an action that is written as an effect, or with an `if`.
pub fn wrong_line(it: &Mistake<'_>) -> Option<Problem> {
    if it.context()? != Context::Action {
        return None;
    }
    let (at, span) = (it.at(), it.span(it.at()));
    let has_block = it.kind(it.tokens.len() - 1) == TokenKind::OpenBrace;
    let starts_with = |words: &[&str]| words.contains(&it.word(0)) && at <= 1 && !it.kind(1).is_assignment();
    let target = || excerpt(it.text, it.spans(0, it.before()));
    Some(match it.kind(at) {
        TokenKind::If | TokenKind::When | TokenKind::Else if at == 0 => {
            let help = match has_block {
                true => "End each of its lines with `when`, as in `say \"You are down.\" when hp <= 0`.",
                false => "Put the condition at the end, as in `say \"You are down.\" when hp <= 0`.",
            };
            error(span, format!("A line of an action cannot start with `{}`", it.word(0))).help(help)
        }
        TokenKind::If if it.expects(Rule::condition) && it.is_mended_by(span, "when") => {
            error(span, "The condition of a line starts with `when`")
                .help("Write `when` in place of `if`.")
                .certain_fix(span, "when")
        }
        TokenKind::When if it.kind(0) == TokenKind::Let && it.follows_operand() => {
            error(span, "`let` has no `when`").help("Give it a value either way: `let x = if condition then a else b`.")
        }
        TokenKind::When if it.kind(0) == TokenKind::For && it.follows_operand() => {
            let problem = error(span, "After `for`, a condition starts with `if`");
            it.with_fix(problem.help("Write it as in `for w in taken(wand) if w.charges == 0 { … }`."), span, "if")
        }
        TokenKind::ColonEqual if it.expects(Rule::sets) => {
            it.with_fix(error(span, "An action sets a value with `=`").help("`:=` is for effects."), span, "=")
        }
        TokenKind::StarEqual if it.expects(Rule::sets) => {
            error(span, "An action has only `=`, `+=` and `-=`").help(format!("Write `{0} = {0} * …`.", target()))
        }
        TokenKind::As if it.follows_operand() => error(span, "A change by an action has no type of bonus")
            .help("Leave out `as …`. For a bonus that lasts, add an entry with that effect to a choice."),
        _ if starts_with(&["grant"]) => error(it.span(0), "An action cannot `grant`")
            .help("Add the pick to a choice instead, as in `effects += [Haste]`."),
        _ if starts_with(&["raise", "cap"]) => error(it.span(0), format!("An action cannot `{}`", it.word(0)))
            .help("Set the input with `min` or `max`, as in `temp_hp = max(temp_hp, 5)`."),
        _ if starts_with(&["warn"]) => error(it.span(0), "An action tells the player with `say`")
            .help("Write `say` in place of `warn`.")
            .likely_fix(it.span(0), "say"),
        _ if it.keyword() == "do" && it.word(at) == "throws" => error(span, "`throws` stands only in a test")
            .help("To give the other action a roll, pass it as an argument: `do heal(throw(d8))`."),
        _ => return None,
    })
}

/// A button without its `show`, or a test's line about an action that has too much in it.
pub fn wrong_use(it: &Mistake<'_>) -> Option<Problem> {
    let (at, span) = (it.at(), it.span(it.at()));
    let start = Span { end: it.span(0).start, ..it.span(0) };
    Some(match (it.context()?, it.word(0)) {
        (Context::Shows, "do") if it.kind(1) == TokenKind::Name => {
            let problem = error(it.span(0), "A button is an item of a `show` line");
            it.with_fix(problem.help(format!("Write `show do {}`.", it.shown(1))), start, "show ")
        }
        (Context::Lines, "do") if it.kind(at) == TokenKind::When && it.follows_operand() => {
            error(span, "In a test, `do` has no `when`").help("Leave it out. A test says exactly what happens.")
        }
        (Context::Lines, "expect")
            if at == 2 && it.kind(1) == TokenKind::Keyword && it.kind(at) == TokenKind::TextStart =>
        {
            error(span, format!("The text after `{}` cannot have a formula in it", it.word(1)))
                .help("Write the words as the player would read them. A part of them is enough.")
        }
        _ => return None,
    })
}

/// `do hurt 5`
pub fn bare_arguments(it: &Mistake<'_>) -> Option<Problem> {
    (it.keyword() == "do").then(|| arguments_without_parentheses(it.text, it.spans(1, usize::MAX)))?
}

/// The error for the call at this span, if it is written as `hurt 5`.
pub(crate) fn arguments_without_parentheses(text: &str, span: Span) -> Option<Problem> {
    let written = text.get(span.range()).filter(|written| written.len() <= 200)?.trim();
    let reads = |call: &String| parse_expression(span.file, call).1.is_empty();
    let (action, arguments) = written.match_indices(' ').map(|(at, _)| written.split_at(at)).find(|(action, _)| {
        let name = action.rsplit('.').next().unwrap_or_default();
        is_name(name) && name.starts_with(char::is_lowercase)
    })?;
    let words = arguments.split_whitespace().collect::<Vec<_>>();
    if words.iter().any(|word| ["throws", "when", "if"].contains(word)) {
        return None;
    }
    let meant = [" ", ", "].map(|between| format!("{action}({})", words.join(between))).into_iter().find(reads)?;
    Some(
        error(span, "An action's arguments stand in parentheses")
            .help(format!("Write `{meant}`."))
            .likely_fix(span, meant),
    )
}
