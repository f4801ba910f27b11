//! Says where a word is a keyword and not a name.

use super::Context;
use crate::syntax::lexer::{Token, TokenKind};

/// The words that are never names.
pub(crate) const RESERVED: &[&str] = &[
    "and", "or", "not", "if", "then", "else", "for", "in", "is", "let", "true", "false", "none", "this", "it",
    "previous", "when", "as",
];

/// The words that are keywords only where they start a statement or a clause.
#[rustfmt::skip]
pub(crate) const KEYWORDS: &[&str] = &[
    "amend", "at", "book", "cap", "character", "choice", "each", "effect", "entries", "expect", "fn", "from", "grant",
    "grid", "illegal", "input", "kind", "legal", "level", "levels", "now", "option", "raise", "remove", "replace",
    "require", "section", "show", "signed", "table", "test", "to", "use",
];

/// What other languages write for `else if`.
pub(in crate::syntax) const ELSE_IF: &[&str] = &["elif", "elseif", "elsif"];

impl Context {
    /// The keywords that start a statement here. Those of the top level cannot name a kind.
    #[rustfmt::skip]
    pub fn keywords(self) -> &'static [&'static str] {
        match self {
            Self::Top => &[
                "book", "use", "levels", "input", "fn", "kind", "entries", "table", "grid", "choice", "section",
                "character", "test", "amend", "replace", "remove",
            ],
            Self::Members => &["input", "option", "table", "grant", "require", "raise", "cap", "remove"],
            Self::Lines => &["level", "now", "expect"],
            Self::Shows => &["show"],
            Self::Rows => &[],
        }
    }
}

/// Marks the keywords of one statement, and gives the context of its block.
pub(in crate::syntax) fn mark_keywords(text: &str, head: &mut [Token], context: Context, has_block: bool) -> Context {
    let mut first = 0;
    let mut keyword = mark_first(text, head, context);
    if keyword == "amend" {
        first = 1;
        keyword = mark_first(text, &mut head[1..], context);
    }
    if !keyword.is_empty() {
        mark_clauses(text, &mut head[first..], keyword, has_block);
    }
    if let ("remove", Context::Members, [_, second, ..]) = (keyword, context, head)
        && second.text(text) == "effect"
    {
        second.kind = TokenKind::Keyword;
    }
    match keyword {
        "entries" | "table" | "grid" => Context::Rows,
        "section" => Context::Shows,
        "character" | "test" => Context::Lines,
        _ if context == Context::Top => Context::Members,
        _ => context,
    }
}

/// Marks the first word if it is a keyword, and gives it.
fn mark_first<'a>(text: &'a str, head: &mut [Token], context: Context) -> &'a str {
    let Some((first, rest)) = head.split_first_mut() else { return "" };
    let mut following = rest.iter().map(|token| token.kind).filter(|kind| !kind.is_trivia());
    let is_name = match following.next() {
        Some(TokenKind::Text) => matches!(following.next(), Some(TokenKind::Equal | TokenKind::Colon)),
        Some(TokenKind::Colon | TokenKind::ColonColon | TokenKind::Dot | TokenKind::QuestionDot) => true,
        next => next.is_some_and(TokenKind::is_assignment),
    };
    if is_name || first.kind != TokenKind::Name || !context.keywords().contains(&first.text(text)) {
        return "";
    }
    first.kind = TokenKind::Keyword;
    first.text(text)
}

fn mark_clauses(text: &str, head: &mut [Token], keyword: &str, has_block: bool) {
    let mut previous = head[0];
    for index in 1..head.len() {
        let token = head[index];
        if token.kind.is_trivia() {
            continue;
        }
        let next = head.get(index + 1).copied();
        let next_kind = next.map(|next| next.kind);
        let is_keyword = token.kind == TokenKind::Name
            && match (keyword, token.text(text)) {
                ("input" | "choice" | "require", "each") => next.is_some_and(|next| next.text(text) == "level"),
                (_, "level") => previous.kind == TokenKind::Keyword && previous.text(text) == "each",
                ("entries" | "table" | "grid", "from") => next_kind == Some(TokenKind::Text) && !has_block,
                ("raise", "to") | ("cap", "at") | ("show", "signed") => previous.kind.ends_operand(),
                ("expect", "legal") => index == 1 && next.is_none(),
                ("expect", "illegal") => index == 1 && next_kind.is_none_or(|kind| kind == TokenKind::Text),
                ("remove", "require") => index == 1 && next.is_none(),
                _ => false,
            };
        if is_keyword {
            head[index].kind = TokenKind::Keyword;
        } else if matches!(keyword, "use" | "book") && token.kind == TokenKind::Dice {
            head[index].kind = if token.text(text).contains(['%', '!']) { token.kind } else { TokenKind::Name };
        }
        previous = head[index];
    }
}
