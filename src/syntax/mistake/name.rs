//! Names that cannot be, and keywords that are misspelt.

use heck::ToUpperCamelCase;

use super::{Mistake, error, excerpt};
use crate::{
    diagnostic::Problem,
    order::Reorder,
    source::Span,
    syntax::{Context, KEYWORDS, RESERVED, grammar::Rule, is_name, lexer::TokenKind},
};

/// What other languages write for a keyword.
pub const OTHER_WORDS: &[(&str, &str)] = &[
    ("def", "fn"),
    ("func", "fn"),
    ("function", "fn"),
    ("import", "use"),
    ("include", "use"),
    ("using", "use"),
    ("enum", "kind"),
    ("assert", "expect"),
    ("display", "show"),
    ("print", "show"),
    ("print", "say"),
    ("tell", "say"),
    ("call", "do"),
];

/// The keywords that a word may be meant as, the nearest first.
pub fn keywords_like(word: &str, keywords: &[&'static str]) -> Vec<&'static str> {
    let lower = word.to_lowercase();
    let distance = |keyword: &str| match OTHER_WORDS.contains(&(&lower, keyword)) {
        true => 1,
        false if lower.len() > 12 => usize::MAX,
        false => strsim::osa_distance(&lower, keyword),
    };
    let is_near = |keyword: &&str| *keyword != word && distance(keyword) <= if keyword.len() > 5 { 2 } else { 1 };
    let mut near: Vec<_> = keywords.iter().copied().filter(is_near).collect();
    near.reorder_by_key(|keyword| distance(keyword));
    near
}

/// The error for a word that is meant as a keyword.
pub fn did_you_mean(span: Span, word: &str, keyword: &str) -> Problem {
    match word.to_lowercase() == keyword {
        true => error(span, format!("`{keyword}` is written in small letters"))
            .help(format!("Write `{keyword}` in place of `{word}`."))
            .certain_fix(span, keyword),
        false => error(span, format!("`{word}` is not a keyword"))
            .help(format!("Did you mean `{keyword}`?"))
            .likely_fix(span, keyword),
    }
}

/// `Input hp: Int`, `requier x > 3`
pub fn misspelt_keyword(it: &Mistake<'_>) -> Option<Problem> {
    let index = usize::from(it.keyword() == "amend");
    let keywords = [it.context()?.keywords(), &["for", "let"]].concat();
    let mut near = keywords_like(it.word(index), &keywords).into_iter().filter(|_| it.kind(index) == TokenKind::Name);
    let keyword = near.find(|keyword| it.is_mended_by(it.span(index), keyword))?;
    Some(did_you_mean(it.span(index), it.word(index), keyword))
}

/// `a AND b`, `If a then`, `each Level`
pub fn misspelt_word(it: &Mistake<'_>) -> Option<Problem> {
    let words = [RESERVED, KEYWORDS].concat();
    let candidates = [it.at(), it.before(), it.at() + 1].into_iter().filter(|&index| it.kind(index) == TokenKind::Name);
    candidates.into_iter().find_map(|index| {
        let (span, word) = (it.span(index), it.word(index));
        let is_capitalised = |keyword: &str| word.to_lowercase() == keyword;
        let is_long_enough =
            |keyword: &str| word.len() > 2 && keyword.len() > 2 && (index >= it.at() || word.len() > 3);
        let keyword = keywords_like(word, &words).into_iter().find(|keyword| {
            is_capitalised(keyword) && RESERVED.contains(keyword) && (1..=it.at()).contains(&index)
                || (is_capitalised(keyword) || is_long_enough(keyword)) && it.is_mended_by(span, keyword)
        })?;
        let problem = did_you_mean(span, word, keyword);
        let is_title = |word: &str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        if is_capitalised(keyword) && [index.wrapping_sub(1), index, index + 1].iter().all(|&at| is_title(it.word(at)))
        {
            let (words, name) =
                (it.spans(index - 1, index + 1), [it.word(index - 1), word, it.word(index + 1)].concat());
            let help = format!("Write `{keyword}` in place of `{word}`. If these words are one name, write `{name}`.");
            return Some(problem.help(help).other_fix(words, name));
        }
        Some(problem.doubtful_if(!it.is_mended_by(span, keyword)))
    })
}

/// A reserved word, dice, a number or a text where a name should be.
pub fn impossible_name(it: &Mistake<'_>) -> Option<Problem> {
    let is_declared =
        it.context().is_some() && matches!(it.kind(1), TokenKind::Equal | TokenKind::Colon) && it.at() <= 1;
    let is_read = it.kind(it.at()).is_reserved() && it.expects(Rule::expression) && it.at() + 1 == it.tokens.len();
    let index = if is_declared { 0 } else { it.at() };
    let (span, word) = (it.span(index), it.shown(index));
    if it.kind(index) == TokenKind::Name || is_read || !it.is_mended_by(span, "name") {
        return None;
    }
    let wants_name =
        is_declared || it.expects(Rule::name) || it.expects(Rule::parameter) || it.expects(Rule::book_name);
    let may_be_value = it.kind(it.before()) == TokenKind::Colon || index == 1 && it.keyword().is_empty();
    match it.kind(index) {
        _ if !wants_name => None,
        TokenKind::Integer | TokenKind::Dice | TokenKind::Text
            if may_be_value && it.kind(index + 1) != TokenKind::OpenBrace =>
        {
            None
        }
        TokenKind::True | TokenKind::False | TokenKind::None if may_be_value => None,
        kind if kind.is_reserved() => Some(
            error(span, format!("`{word}` is a reserved word, so it cannot be a name"))
                .help(format!("Choose another name, such as `{word}_value`. A label can still say \"{word}\".")),
        ),
        TokenKind::Dice => Some(
            error(span, format!("`{word}` is dice, so it cannot be a name"))
                .help("Choose a name that does not look like dice, such as `hit_die`."),
        ),
        TokenKind::NumberedWord | TokenKind::Integer if it.kind(it.before()) != TokenKind::Dot => Some(
            error(span, "A name cannot start with a digit")
                .help(format!("Start it with a letter or with `_`, as in `_{word}`. A label can say anything.")),
        ),
        TokenKind::Text if it.kind(it.before()) != TokenKind::Dot => {
            let name = Some(word.replace('\'', "").to_upper_camel_case()).filter(|name| is_name(name));
            let name = name.unwrap_or_else(|| "Name".into());
            let name = if is_declared { heck::AsSnakeCase(name).to_string() } else { name };
            let problem = error(span, "A name must come before this label")
                .help(format!("Formulas use the name, and sheets show the label. Write `{name} {word}`."));
            Some(problem.likely_fix(Span { end: span.start, ..span }, format!("{name} ")))
        }
        _ => None,
    }
}

/// `hit points = 3`, `spell Magic Missile`, `hit-points = 3`, `var x = 3`
pub fn spaced_declaration(it: &Mistake<'_>) -> Option<Problem> {
    let is_top = it.context()? == Context::Top;
    let start = (0..).find(|&index| it.kind(index) != TokenKind::Keyword)?;
    let is_word =
        |index| matches!(it.kind(index), TokenKind::Name | TokenKind::Integer) || it.kind(index).is_reserved();
    let is_hyphen =
        |index: usize| it.kind(index) == TokenKind::Minus && it.touches_next(index - 1) && it.touches_next(index);
    if !matches!(it.kind(start), TokenKind::Name | TokenKind::Let) || it.follows_operand() {
        return None;
    }
    let is_needless = ["var", "const"].contains(&it.word(0)) || it.word(0) == "let" && is_top;
    if is_needless && it.kind(2).is_assignment() {
        let word = Span { end: it.span(1).start, ..it.span(0) };
        let problem = error(it.span(0), format!("A value needs no `{}` here", it.word(0)));
        let (help, may_be_let) =
            (format!("Write just `{} = …`.", it.shown(1)), !is_top && it.is_mended_by(word, "let "));
        let problem = it.with_fix(problem, word, "");
        return Some(match may_be_let {
            true => problem
                .help(format!("{help} For a name that only this block uses, write `let`."))
                .other_fix(word, "let "),
            false => problem.help(help),
        });
    }
    let start = start + usize::from(it.kind(start) == TokenKind::Let);
    let end = (start + 1..).find(|&index| !is_word(index) && !is_hyphen(index))?;
    let is_entry = is_top && matches!(it.keyword(), "" | "amend" | "replace" | "remove");
    let is_entry =
        is_entry && !(end..end + 2).any(|index| matches!(it.kind(index), TokenKind::Equal | TokenKind::Colon));
    let first = start + usize::from(is_entry);
    let words: Vec<&str> = (first..end).filter(|&index| is_word(index)).map(|index| it.word(index)).collect();
    let is_value = it.kind(end - 1) == TokenKind::Integer && !is_entry && it.kind(end) == TokenKind::LineEnd;
    let has_type = matches!(it.keyword(), "input" | "option" | "choice") && it.kind(end) != TokenKind::Colon;
    if has_type && it.is_mended_by(it.after(first), ":") {
        return None;
    }
    if words.len() < 2 || words.len() > 5 || it.at() >= end + usize::from(is_top) || is_value {
        return None;
    }
    let span = it.spans(first, end - 1);
    let name = joined(&words);
    let mark = if (first + 1..end).any(is_hyphen) { "hyphen" } else { "space" };
    let is_sentence =
        words.len() > 2 && it.kind(end) == TokenKind::LineEnd && !words[0].starts_with(char::is_uppercase);
    (!is_sentence && it.is_mended_by(span, &name)).then(|| {
        let label = if words[0].starts_with(char::is_uppercase) || mark == "hyphen" || words.len() > 2 {
            format!(" A label after the name can have one: `{name} \"{}\"`.", excerpt(it.text, span))
        } else {
            String::new()
        };
        error(span, format!("A name cannot have a {mark} in it"))
            .help(format!("Write `{name}`.{label}"))
            .likely_fix(span, name)
    })
}

/// Words as one name, in the style that the first of them suggests.
pub fn joined(words: &[&str]) -> String {
    let name = words.join("_");
    if name.starts_with(char::is_uppercase) { name.to_upper_camel_case() } else { name }
}
