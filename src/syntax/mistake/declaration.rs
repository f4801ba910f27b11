//! The heads of statements.

use super::{Mistake, error, excerpt, single_equals};
use crate::{
    diagnostic::Problem,
    source::Span,
    syntax::{Context, grammar::Rule, lexer::TokenKind},
};

/// `levels 1-20`, `level 1 to 4`, `levels 20`
pub fn range_of_levels(it: &Mistake<'_>) -> Option<Problem> {
    if !matches!(it.keyword(), "levels" | "level") || it.kind(it.before()) != TokenKind::Integer {
        return None;
    }
    let gap = Span { end: it.span(it.at() + 1).start, ..it.after(it.before()) };
    let is_range = matches!(it.word(it.at()), "to" | "-" | "–" | "−" | "—") && it.is_mended_by(gap, "..");
    is_range.then(|| {
        error(it.span(it.at()), "A range of levels is written with `..`")
            .help(format!("Write `{}..{}`.", it.shown(it.before()), it.shown(it.at() + 1)))
            .certain_fix(gap, "..")
    })
}

/// A parameter without a type, `->`, or a function without `fn`.
pub fn function(it: &Mistake<'_>) -> Option<Problem> {
    let start = Span { end: it.span(0).start, ..it.span(0) };
    let is_defined = it.tokens.iter().any(|token| token.kind == TokenKind::Equal);
    if it.context() == Some(Context::Top) && it.at() == 1 && it.kind(1) == TokenKind::OpenParenthesis && is_defined {
        let problem = error(it.span(0), "A function starts with `fn`")
            .help(format!("Write `fn {}(score: Int) = …`, with a type for each parameter.", it.shown(0)));
        return Some(if it.is_mended_by(start, "fn ") { problem.certain_fix(start, "fn ") } else { problem });
    }
    if it.keyword() != "fn" {
        return None;
    }
    if it.kind(it.at()) == TokenKind::Minus && it.kind(it.at() + 1) == TokenKind::Greater {
        let arrow = it.spans(it.at(), it.at() + 1);
        let problem =
            error(arrow, "The type of a function's result follows `:`").help("Write `fn name(a: Int): Int = …`.");
        return Some(it.with_fix(problem, it.after(it.before()).to(arrow), ":"));
    }
    let is_untyped =
        it.expects(Rule::annotation) && matches!(it.kind(it.at()), TokenKind::Comma | TokenKind::CloseParenthesis);
    (is_untyped && it.kind(it.before()) == TokenKind::Name).then(|| {
        let name = it.shown(it.before());
        error(it.span(it.before()), format!("The parameter `{name}` needs a type"))
            .help(format!("Write it as in `{name}: Int`."))
    })
}

/// `name: 3`, `name == 3`, `=` in a condition, and `=` on another entry's field.
pub fn sign(it: &Mistake<'_>) -> Option<Problem> {
    let (at, span) = (it.at(), it.span(it.at()));
    let first_sign = it
        .tokens
        .iter()
        .position(|token| matches!(token.kind, TokenKind::Colon | TokenKind::EqualEqual) || token.kind.is_assignment());
    let wrong =
        first_sign.filter(|&sign| sign <= at && matches!(it.kind(sign), TokenKind::Colon | TokenKind::EqualEqual));
    let is_type =
        |sign: usize| it.kind(sign) == TokenKind::Colon && matches!(it.keyword(), "input" | "option" | "choice");
    if let Some(sign) = wrong.filter(|&sign| sign > 0 && it.context().is_some() && !(is_type(sign) && at > sign + 1)) {
        let replacement = it.spaced(it.span(sign), "=");
        if it.is_mended_by(it.span(sign), &replacement) && !is_generic_type(it) {
            let mended = format!(
                "{} = {}",
                excerpt(it.text, it.spans(0, sign - 1)),
                excerpt(it.text, it.spans(sign + 1, usize::MAX))
            );
            let other = if it.word(sign) == ":" {
                "A type follows `:`, as in `cost: Int`"
            } else {
                if it.context() == Some(Context::Lines) {
                    "To check a value in a test, start the line with `expect`"
                } else {
                    "`==` compares two things"
                }
            };
            return Some(
                error(it.span(sign), format!("A value is given with `=`, not `{}`", it.word(sign)))
                    .help(format!("Write `{mended}`. {other}."))
                    .likely_fix(it.span(sign), replacement),
            );
        }
    }
    if it.kind(at) == TokenKind::Equal && it.follows_operand() {
        let is_second_statement = two_statements(it).is_some();
        return (!is_second_statement).then(|| single_equals(span));
    }
    let is_field = it.kind(1) == TokenKind::Dot && it.kind(2) == TokenKind::Name && it.kind(3) == TokenKind::Equal;
    let (target, field) = (excerpt(it.text, it.spans(0, 2)), it.shown(2));
    let help = match it.context() {
        Some(Context::Top) => format!(
            "An input is set inside `character Name {{ … }}`. A house rule changes a field with \
             `amend its_kind {} {{ {field} = … }}`.",
            it.shown(0)
        ),
        Some(Context::Members) => {
            format!("Write `{target} := …` to replace its formula, or `{target} += …` to add to it.")
        }
        _ => return None,
    };
    is_field.then(|| error(it.spans(0, 3), format!("`{target}` cannot be set with `=` here")).help(help))
}

fn is_generic_type(it: &Mistake<'_>) -> bool {
    it.expects(Rule::optional) && matches!(it.kind(it.at()), TokenKind::Less | TokenKind::OpenBracket)
}

/// Clauses in the wrong order, a list type of another language, and a title or a label that is none.
pub fn clause(it: &Mistake<'_>) -> Option<Problem> {
    let (at, span) = (it.at(), it.span(it.at()));
    let has = |kind| it.tokens[..at].iter().any(|token| token.kind == kind);
    if is_generic_type(it) {
        return Some(
            error(it.spans(it.before(), at), "A list's type is written in square brackets")
                .help("Write it as in `[Int]` or `[spell]`."),
        );
    }
    if it.kind(at) == TokenKind::TextStart && it.expects(Rule::label) {
        return Some(
            error(span, "A label, a title or a path cannot have a formula in it")
                .help(r"Take out the `{…}`, or write `\{` and `\}` for the braces themselves."),
        );
    }
    if it.expects(Rule::label) && it.kind(it.before()) == TokenKind::Keyword && matches!(it.keyword(), "test") {
        return Some(
            error(span, "A test needs a title in double quotes").help("Write `test \"what it shows\" { … }`."),
        );
    }
    if it.keyword() == "use" && it.tokens.iter().any(|token| token.kind == TokenKind::Slash) {
        let path = it.spans(1, usize::MAX);
        let problem = error(path, "A path is written between double quotes")
            .help(format!("Write `use \"{}\"`.", excerpt(it.text, path)));
        return Some(problem.likely_fix(path, format!("\"{}\"", &it.text[path.range()])));
    }
    match it.kind(at) {
        TokenKind::Name if matches!((it.keyword(), it.word(at)), ("cap", "to") | ("raise", "at")) => {
            let own = if it.keyword() == "cap" { "at" } else { "to" };
            let problem = error(span, format!("`{}` goes with `{own}`", it.keyword()));
            Some(
                problem
                    .help("Write `raise damage to 1` for the least that it can be, and `cap speed at 20` for the most.")
                    .likely_fix(span, own),
            )
        }
        _ if it.kind(0) == TokenKind::For
            && it.follows_operand()
            && it.kind(it.tokens.len() - 1) != TokenKind::OpenBrace =>
        {
            Some(
                error(it.span(0), "What `for` repeats is written between braces")
                    .help("Write it as in `for s in all(skill) { s.total += 1 }`."),
            )
        }
        TokenKind::As if has(TokenKind::When) => Some(
            error(span, "`as` comes before `when`")
                .help("Write the effect as in `defense += 1 as Dodge when guarding`."),
        ),
        TokenKind::As if it.follows_operand() => Some(
            error(span, "Only `+=`, `-=` and `*=` can have a type of bonus")
                .help("Take out `as` and the name after it."),
        ),
        TokenKind::When if it.follows_operand() && !has(TokenKind::When) => {
            let help = match it.keyword() {
                "require" => "Make it a part of the condition, as in `require not armored or Str.score >= 13`.",
                _ => "A formula chooses with `if`, as in `if raging then 2 else 0`.",
            };
            Some(error(span, "Only an effect or a `grant` can end with `when`").help(help))
        }
        _ if it.word(at) == "each" && it.word(at + 1) == "pick" && it.keyword() == "input" && it.follows_operand() => {
            Some(
                error(it.spans(at, at + 1), "`each pick` comes right after the type")
                    .help("The order is `input charges: Int each pick in 0..3 = 3`."),
            )
        }
        TokenKind::Keyword if it.word(at) == "each" && it.follows_operand() && it.keyword() != "require" => Some(
            error(it.spans(at, at + 1), "`each level` comes right after the type")
                .help("The order is `input name: Int each level in 1..8 = 4`."),
        ),
        TokenKind::In if it.keyword().is_empty() && it.expects(Rule::optional) => Some(
            error(span, "Only an input, an option or a choice can be limited by `in`")
                .help("If the player fills it in, start the line with `input`."),
        ),
        _ => None,
    }
}

/// `size = Tiny | Small`
pub fn missing_kind(it: &Mistake<'_>) -> Option<Problem> {
    let start = Span { end: it.span(0).start, ..it.span(0) };
    let is_list = it.kind(it.at()) == TokenKind::Bar && it.word(it.at() + 1).starts_with(char::is_uppercase);
    (is_list && it.is_mended_by(start, "kind ")).then(|| {
        error(it.span(0), "A list of entries starts with `kind`")
            .help(format!("Write `kind {}`.", excerpt(it.text, it.spans(0, usize::MAX))))
            .likely_fix(start, "kind ")
    })
}

/// `kind size = Tiny, Small`
pub fn list_of_entries(it: &Mistake<'_>) -> Option<Problem> {
    let is_list = it.keyword() == "kind" && it.tokens[..it.at()].iter().any(|token| token.kind == TokenKind::Equal);
    let is_apart =
        it.expects(Rule::label) && it.kind(it.at()) != TokenKind::LineEnd || it.kind(it.at()).opens_bracket();
    (is_list && is_apart).then(|| {
        error(it.span(it.at()), "The entries of a kind are names with `|` between them")
            .help("Write them as in `kind size = Tiny | Small | VeryLarge \"Very large\"`.")
    })
}

/// A block where none can be, and `:` or `=` before one.
pub fn block(it: &Mistake<'_>) -> Option<Problem> {
    let (at, span) = (it.at(), it.span(it.at()));
    let sign =
        [at, it.before()].into_iter().find(|&index| matches!(it.kind(index), TokenKind::Colon | TokenKind::Equal));
    if let Some(sign) = sign.filter(|&sign| sign > 0 && it.context().is_some()) {
        let with_gap = it.after(sign - 1).to(it.span(sign));
        if it.kind(sign + 1) == TokenKind::OpenBrace && it.is_mended_by(with_gap, "") {
            let problem = error(it.span(sign), format!("No `{}` stands before a block", it.word(sign)));
            return Some(problem.help("Take it out.").likely_fix(with_gap, ""));
        }
        if it.word(sign) == ":"
            && sign + 1 == it.tokens.len()
            && it.is_mended_by(with_gap, "{")
            && !it.expects(Rule::type_name)
        {
            let problem = error(it.span(sign), "A block is written between `{` and `}`");
            return Some(problem.help("Write `{` in place of the colon, and `}` after the block's last line."));
        }
    }
    if it.kind(at) != TokenKind::OpenBrace || it.context().is_none() {
        return None;
    }
    if it.expects(Rule::expression) && it.kind(it.before()).is_assignment() || it.keyword() == "fn" {
        return Some(
            error(span, "A formula is not written between braces")
                .help("It follows its `=` as it is. A list has square brackets, as in `[Fire, Ice]`."),
        );
    }
    (at == 1 && it.kind(0) == TokenKind::Name).then(|| match it.context() {
        Some(Context::Top) => error(it.span(0), "A block needs a kind and a name before it").help(format!(
            "Write two words, as in `spell Fire {{ … }}`, `character Vivi {{ … }}` or `kind spell {{ … }}`; \
             `{}` is only one.",
            it.shown(0)
        )),
        _ => super::plain::unexpected(it),
    })
}

/// `a = 1, b = 2` and `a = 1 b = 2`
pub fn two_statements(it: &Mistake<'_>) -> Option<Problem> {
    let has_comma = it.kind(it.at()) == TokenKind::Comma;
    let next = it.at() + usize::from(has_comma);
    if it.at() < 2 || it.context().is_none() || !(has_comma || it.follows_operand() || it.keyword().is_empty()) {
        return None;
    }
    let first = Span { end: it.span(next).start, ..it.span(0) };
    let rest = Span { end: it.span(usize::MAX).end, ..it.after(it.before()) };
    let is_last = next == it.tokens.len();
    let has_sign = it.tokens[next..].iter().any(|token| token.kind.is_assignment() || token.kind == TokenKind::Colon);
    let has_keyword = it.context().is_some_and(|context| context.keywords().contains(&it.word(next)));
    if !it.is_mended_by(rest, "") || !(has_comma && is_last || (has_sign || has_keyword) && it.is_mended_by(first, ""))
    {
        return None;
    }
    Some(match has_comma {
        true => error(it.span(it.at()), "Statements are not separated by commas")
            .help("Start a new line, or write `;` in place of the comma.")
            .likely_fix(it.span(it.at()), if is_last { "" } else { ";" }),
        false => error(it.span(next), "A second statement starts here")
            .help("Start a new line, or put `;` between the two.")
            .likely_fix(it.after(it.before()), ";"),
    })
}
