//! Statements that are right in themselves, but stand in the wrong kind of block.

use super::{
    Mistake, error, excerpt,
    name::{did_you_mean, keywords_like},
};
use crate::{
    diagnostic::Problem,
    source::Span,
    syntax::{Context, Name, lexer::TokenKind},
};

/// The error for an entry whose kind is unknown because the word is a misspelt or misplaced keyword, if it is one.
///
/// Any two words at the top level read as an entry, so only the checker can tell that `knid spell` is none.
pub(crate) fn misplaced_keyword(kind: &Name) -> Option<Problem> {
    if kind.text == "action" {
        return Some(
            error(kind.span, "An action has parentheses after its name").help(
                "Write it as in `action rest() { … }`. If this is meant as an entry, declare `kind action` first.",
            ),
        );
    }
    if let Some(problem) = belongs_elsewhere(kind.span, &kind.text, "…") {
        return Some(problem);
    }
    let keyword = *keywords_like(&kind.text, Context::Top.keywords()).first()?;
    // `Book Grimoire` and `Table Oak` may be entries of a kind that is still to be declared.
    Some(did_you_mean(kind.span, &kind.text, keyword).doubtful_if(!matches!(keyword, "use" | "kind" | "input")))
}

/// A statement that would be right in another kind of block.
pub fn wrong_block(it: &Mistake<'_>) -> Option<Problem> {
    let here = it.context()?;
    let start = Span { end: it.span(0).start, ..it.span(0) };
    let is_effect = it.tokens.iter().any(|token| token.kind.is_effect());
    let mut others = [Context::Members, Context::Lines, Context::Shows, Context::Action, Context::Top]
        .into_iter()
        .filter(|&other| {
            let is_its_own = match it.kind(0) {
                TokenKind::For => other == Context::Members,
                _ => {
                    other.keywords().contains(&it.word(0))
                        && !it.kind(1).is_assignment()
                        && it.kind(1) != TokenKind::Colon
                }
            };
            other != here && (is_its_own || is_effect && other == Context::Members)
        });
    let home = others.find(|&other| it.reads_as(Some(other), start, ""))?;
    let (word, whole) = (it.word(0), it.spans(0, it.tokens.len() - 1));
    let in_rule = excerpt(it.text, whole);
    if is_effect {
        return Some(match here {
            Context::Top => error(whole, "An effect cannot stand at the top level").help(format!(
                "Put it in the entry that gives it. If it holds for everyone, put it in a rule: \
                 `rule MyRule {{ {in_rule} }}`."
            )),
            Context::Lines => error(whole, "A character has no effects of its own").help(
                "Set an input or a choice with `=`. \
                 An effect goes in an entry that the character takes, or in a `rule`.",
            ),
            _ => error(whole, "An effect cannot stand in a section").help("Put it in an entry, or in a `rule`."),
        });
    }
    if home == Context::Top || here != Context::Members && word == "input" {
        let help = match word {
            "table" if here == Context::Members => "Move it after the closing `}`. A table inside a block has no name.",
            _ => "Move it after the closing `}`. If it is meant to be there already, that brace is missing.",
        };
        return Some(error(it.spans(0, 1), format!("This `{word}` cannot stand inside a block")).help(help));
    }
    belongs_elsewhere(it.span(0), word, &excerpt(it.text, it.spans(1, it.tokens.len() - 1)))
}

/// A statement that is right once a keyword is put before it, or `=` after its name.
pub fn missing_keyword(it: &Mistake<'_>) -> Option<Problem> {
    let context = it.context().filter(|_| it.keyword().is_empty())?;
    let (start, whole) = (Span { end: it.span(0).start, ..it.span(0) }, it.spans(0, usize::MAX));
    let has = |kind| it.tokens.iter().any(|token| token.kind == kind);
    if it.kind(1).opens_bracket() && !it.touches_next(0) && it.is_mended_by(it.after(0), " =") {
        let problem = error(it.span(0), format!("`=` is missing after `{}`", it.shown(0)));
        let help = format!("Write `{} = {}`.", it.shown(0), excerpt(it.text, it.spans(1, usize::MAX)));
        return Some(problem.help(help).likely_fix(it.after(0), " ="));
    }
    if context == Context::Top
        && it.kind(0) == TokenKind::Name
        && it.kind(1) == TokenKind::Text
        && it.at() == 2
        && matches!(it.kind(2), TokenKind::LineEnd | TokenKind::OpenBrace)
    {
        return Some(error(it.spans(0, 1), "A name and a label alone declare nothing").help(
            "An entry has a kind and a name, as in `ability Str \"Strength\"`. \
             A value has a formula, as in `hp \"Hit points\" = 10`.",
        ));
    }
    let compares = matches!(it.word(it.at()), "<" | "<=" | ">" | ">=" | "!=");
    let keyword = match context {
        Context::Top if has(TokenKind::Colon) && has(TokenKind::OpenBrace) => "choice",
        Context::Top | Context::Members if it.word(it.at()) == "each" => "input",
        Context::Top if it.kind(0) == TokenKind::Text => "test",
        Context::Top if it.kind(0) == TokenKind::Integer => "levels",
        Context::Members if compares => "require",
        Context::Lines if compares => "expect",
        Context::Action if compares => "require",
        Context::Action if matches!(it.kind(0), TokenKind::Text | TokenKind::TextStart) => "say",
        Context::Action | Context::Lines
            if has(TokenKind::OpenParenthesis)
                && !it.tokens.iter().any(|token| token.kind.is_assignment() || token.kind.is_infix()) =>
        {
            "do"
        }
        Context::Lines if it.kind(0) == TokenKind::Integer => "level",
        _ => return None,
    };
    it.is_mended_by(start, &format!("{keyword} ")).then(|| {
        error(it.span(0), format!("`{keyword}` is missing at the start of this statement"))
            .help(format!(
                "Write `{keyword} {}{}`.",
                excerpt(it.text, whole),
                if has(TokenKind::OpenBrace) { " … }" } else { "" }
            ))
            .likely_fix(start, format!("{keyword} "))
    })
}

fn belongs_elsewhere(span: Span, keyword: &str, rest: &str) -> Option<Problem> {
    let (home, help) = match keyword {
        "require" | "warn" | "grant" | "raise" | "cap" => (
            "an entry, a kind or a rule",
            format!("If it holds for everyone, put it in a rule: `rule MyRule {{ {keyword} {rest} }}`."),
        ),
        "for" => ("an entry, a kind or a rule", "If it holds for everyone, put it inside `rule MyRule { … }`.".into()),
        "option" => {
            ("a kind or an entry", "For something that the player fills in on the sheet, write `input`.".into())
        }
        "say" => ("an action", format!("Put it in one, which has parentheses: `action rest() {{ say {rest} }}`.")),
        "do" => ("an action or a test", format!("Put it in one, as in `action rest() {{ do {rest} }}`.")),
        "show" => ("a section", format!("Put it in one: `section Main {{ show {rest} }}`.")),
        "expect" => ("a test", format!("Put it in one: `test \"what it shows\" {{ expect {rest} }}`.")),
        "level" | "now" => (
            "a character or a test",
            "Put it inside `character Name { … }`. \
             A book gives its range of levels as `levels 1..20`."
                .into(),
        ),
        _ => return None,
    };
    Some(error(span, format!("`{keyword}` belongs in {home}")).help(help))
}
