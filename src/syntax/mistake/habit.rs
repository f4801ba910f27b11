//! Habits from other languages, from spreadsheets and from print.

use super::{Mistake, error, excerpt};
use crate::{
    diagnostic::Problem,
    source::Span,
    syntax::{grammar::Rule, lexer::TokenKind},
};

/// `'text'`
pub fn single_quotes(it: &Mistake<'_>) -> Option<Problem> {
    let is_quote = |index| matches!(it.word(index), "'" | "‘" | "’" | "`" | "«" | "»");
    if !is_quote(it.at()) {
        return None;
    }
    if it.kind(it.before()) == TokenKind::Name && it.touches_next(it.before()) {
        return Some(
            error(it.span(it.at()), "A name cannot have an apostrophe in it")
                .help("Leave it out of the name. A label can have it: `ComradesDrive \"Comrade's Drive\"`."),
        );
    }
    let close = (it.at() + 1..it.tokens.len()).find(|&index| is_quote(index) && it.kind(index + 1) != TokenKind::Name);
    let span = it.spans(it.at(), close.unwrap_or(it.at()));
    let problem = error(span, "A text is written between double quotes");
    let Some(close) = close else { return Some(problem.help("Write it like `\"this\"`.")) };
    let inside = Span { start: it.span(it.at()).end, end: it.span(close).start, ..span };
    let problem = problem.help(format!("Write `\"{}\"`.", excerpt(it.text, inside)));
    let written = &it.text[inside.range()];
    Some(match written.contains(['"', '{', '\\', '\n', '\r']) {
        true => problem,
        false if it.word(it.at()) == "`" && it.is_mended_by(span, written) => problem
            .help(format!(
                "For a text, write `\"{0}\"`. A name or a formula needs no marks: `{0}`.",
                excerpt(it.text, inside)
            ))
            .likely_fix(span, format!("\"{written}\""))
            .other_fix(span, written),
        false => it.with_fix(problem, span, &format!("\"{written}\"")),
    })
}

/// Signs that this language writes in another way: each with its own way, and whether that surely means the same.
const OPERATORS: &[(&str, &str, bool)] = &[
    ("&&", "and", true),
    ("||", "or", true),
    ("<>", "!=", true),
    ("!==", "!=", true),
    ("===", "==", true),
    ("=>", ">=", false),
    ("=<", "<=", true),
    ("=!", "!=", false),
    ("~=", "!=", false),
    ("**", "^", true),
    ("...", "..", false),
    ("≥", ">=", true),
    ("≤", "<=", true),
    ("≠", "!=", true),
    ("÷", "/", true),
    ("·", "*", true),
    ("…", "..", false),
    ("—", "-", false),
    ("‐", "-", true),
    ("‑", "-", true),
    ("!", "not", false),
    ("&", "and", false),
    ("|", "or", false),
];

/// `&&`, `<>`, `**`, `%` and the like.
pub fn operator(it: &Mistake<'_>) -> Option<Problem> {
    if it.at() == 0 && it.context().is_some() || it.keyword() == "kind" {
        return None;
    }
    let is_percentage = it.word(it.before()).ends_with('%') && it.kind(it.before()) == TokenKind::Fraction;
    if it.word(it.at()) == "%" || is_percentage && it.kind(it.at()) == TokenKind::Integer {
        return Some(percent(it));
    }
    let starts = [it.before(), it.at()].into_iter().filter(|&index| index < it.tokens.len());
    let found = OPERATORS.iter().find_map(|&(written, own, is_same)| {
        let start = starts.clone().map(|index| it.span(index).range().start).find(|&start| {
            it.text[start..].starts_with(written) && start + written.len() > it.span(it.at()).range().start
        });
        start.filter(|_| it.at() < it.tokens.len()).map(|start| (start, written, own, is_same))
    });
    let (start, written, own, is_same) = found?;
    let span = Span::new(it.file, start..start + written.len());
    let replacement = if own.starts_with(char::is_alphabetic) { it.spaced(span, own) } else { own.to_owned() };
    if written == "!" && it.follows_operand() || !is_same && !it.is_mended_by(span, &replacement) && written != "!" {
        return None;
    }
    let help = match own {
        "and" | "or" | "not" => "Conditions are written with the words `and`, `or` and `not`.",
        "^" => "`2^3` is 2 to the power of 3.",
        ".." => "A range has two dots, as in `1..20`.",
        "/" | "*" | "-" => "The signs of arithmetic are `+`, `-`, `*`, `/`, `//` and `^`.",
        _ => "The comparisons are `==`, `!=`, `<`, `<=`, `>` and `>=`.",
    };
    let problem = error(span, format!("Write `{own}` in place of `{written}`")).help(help);
    let problem = if is_same && it.follows_operand() {
        problem.certain_fix(span, replacement)
    } else if is_same || written == "!" {
        it.with_fix(problem, span, &replacement)
    } else {
        problem.likely_fix(span, replacement)
    };
    let is_sign = |next: char| "&|=<>!*/÷·".contains(next);
    let is_in_longer_sign = it.text[..start].ends_with(is_sign) || it.text[span.range().end..].starts_with(is_sign);
    Some(match own {
        "not" if negates_more_than_one_operand(it) => problem
            .doubtful_if(true)
            .help("Write `not`, and show with parentheses how far it reaches: `not (a == b)`, or `(not a) == b`."),
        "-" if it.stands_between(span, char::is_alphanumeric) => problem
            .doubtful_if(true)
            .help("To subtract, write `-`. A range is written `1..3`, and the words of a name are joined by `_`."),
        _ => problem.doubtful_if(is_in_longer_sign && own != "not"),
    })
}

/// Whether a `not` in place of the `!` would reach past the next operand, to which other languages keep it.
fn negates_more_than_one_operand(it: &Mistake<'_>) -> bool {
    let kinds = (it.at() + 1..it.tokens.len()).map(|index| it.kind(index));
    kinds
        .take_while(|kind| !matches!(kind, TokenKind::And | TokenKind::Or | TokenKind::Then))
        .any(|kind| kind.is_infix())
}

fn percent(it: &Mistake<'_>) -> Problem {
    let next = if it.word(it.at()) == "%" { it.at() + 1 } else { it.at() };
    if it.kind(next).is_atom() || it.kind(next).opens_bracket() {
        return error(it.span(next - 1), "`%` does not give a remainder")
            .help("Write `mod(a, b)` for what is left when `a` is divided by `b`. `25%` is a percentage.");
    }
    let problem = error(it.span(it.at()), "`%` must come right after a number");
    if matches!(it.kind(it.before()), TokenKind::Integer | TokenKind::Fraction) {
        let gap = it.after(it.before()).to(it.span(it.at()));
        let number = it.shown(it.before());
        let runs_on = next == it.tokens.len() && it.may_run_on();
        if !runs_on && !matches!(it.kind(next), TokenKind::Minus | TokenKind::Plus) {
            return it.with_fix(problem.help(format!("Write `{number}%`, without a space.")), gap, "%");
        }
        let help = format!(
            "For a percentage, write `{number}%`, without a space. For what is left when {number} is divided by `b`, \
             write `mod({number}, b)`."
        );
        let problem = problem.help(help).likely_fix(gap, "%");
        let is_whole_formula = it.kind(it.before().wrapping_sub(1)).is_assignment() && next + 2 == it.tokens.len();
        let remainder = format!("mod({}, {}{})", it.word(it.before()), it.word(next), it.word(next + 1));
        return if is_whole_formula { problem.other_fix(it.spans(it.before(), next + 1), remainder) } else { problem };
    }
    problem.help("Write a percentage like `25%`. To make one of a value, divide it by 100.")
}

/// `x` for times, `mod`, `not in`, `++`
pub fn word(it: &Mistake<'_>) -> Option<Problem> {
    let (span, word) = (it.span(it.at()), it.word(it.at()));
    if matches!(it.tokens, [.., one, other] if one.kind == TokenKind::Plus && other.kind == TokenKind::Plus) {
        return Some(
            error(it.spans(it.tokens.len() - 2, usize::MAX), "There is no `++`")
                .help("An effect adds 1 like this: `defense += 1`."),
        );
    }
    if it.kind(it.at()) == TokenKind::Slash && it.kind(it.at() + 1) == TokenKind::Equal {
        return Some(
            error(it.spans(it.at(), it.at() + 1), "There is no `/=`")
                .help("Multiply by a fraction: `speed *= 1/2` halves a value."),
        );
    }
    if !it.follows_operand() {
        return None;
    }
    let factor = word.strip_prefix(['x', 'X']).filter(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
    if let Some(factor) = factor.filter(|_| it.is_mended_by(Span { end: span.start + 1, ..span }, "*")) {
        let problem = error(span, "Times is written `*`").help("Write `*` in place of the letter `x`.");
        return Some(problem.likely_fix(span, format!("* {factor}").trim_end()));
    }
    match (word, it.kind(it.at() + 1)) {
        ("mod", next) if next.is_atom() || next.opens_bracket() => {
            Some(error(span, "`mod` does not stand between two numbers").help(
                "Write `mod(a, b)` for what is left when `a` is divided by `b`. A field needs its dot: `Dex.mod`.",
            ))
        }
        ("not", TokenKind::In) => Some(
            error(it.spans(it.at(), it.at() + 1), "There is no `not in`")
                .help("Put `not` before the whole condition, as in `not x in list`."),
        ),
        _ => None,
    }
}

/// Any other character that the language has no use for.
pub fn character(it: &Mistake<'_>) -> Option<Problem> {
    if !matches!(it.kind(it.at()), TokenKind::Unknown | TokenKind::LongDash) {
        return None;
    }
    let (span, character) = (it.span(it.at()), it.word(it.at()).chars().next()?);
    let fraction = ["½", "1/2", "⅓", "1/3", "⅔", "2/3", "¼", "1/4", "¾", "3/4", "²", "^2", "³", "^3"];
    if let Some(pair) = fraction.chunks(2).find(|pair| pair[0] == it.word(it.at())) {
        return Some(error(span, format!("Write `{}` in place of `{character}`", pair[1])).help(match character {
            '²' | '³' => "`2^3` is 2 to the power of 3.",
            _ => "A fraction is a division: one and a half is `3/2` or `1.5`.",
        }));
    }
    if character.escape_debug().len() > 2 || character.is_control() {
        let problem = error(span, format!("There is an invisible character here, U+{:04X}", u32::from(character)));
        if it.stands_between(span, |next| !next.is_whitespace()) {
            let problem = problem.help("Delete it, or put a space in its place. It may have come with a pasted text.");
            return Some(problem.likely_fix(span, "").other_fix(span, " "));
        }
        return Some(it.with_fix(problem.help("Delete it. It may have come with a pasted text."), span, ""));
    }
    let help = match character {
        '#' | '{' | ';' | '|' => "Between `{` and `}`, a text holds one formula. Write `\\{` for the brace itself.",
        '\\' => "A statement runs on by itself after a line that ends in an operator, `,` or `=`.",
        '—' if it.rule == Rule::formula => "A dash can stand alone for an empty cell. The minus sign is `-`.",
        _ => "Take it out. If it belongs to a text, put the text in double quotes.",
    };
    Some(error(span, format!("`{character}` has no meaning here")).help(help))
}
