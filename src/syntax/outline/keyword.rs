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
    "action", "amend", "apart", "at", "book", "by", "cap", "character", "choice", "columns", "decimal", "do", "each",
    "effect", "entries", "expect", "fn", "from", "grant", "grid", "illegal", "input", "kind", "legal", "level", "levels",
    "now", "of", "option", "page", "percent", "pick", "raise", "refused", "remove", "replace", "require", "rolls",
    "said", "say", "section", "show", "signed", "table", "test", "throws", "to", "use", "warn", "warned",
];

/// The words that may follow an item of a section.
pub(crate) const ITEM_WORDS: &[&str] = &["signed", "percent", "decimal", "of", "rolls"];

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
            Self::Members => &[
                "input", "option", "choice", "table", "grant", "require", "warn", "raise", "cap", "amend", "remove",
            ],
            Self::Lines => &["level", "now", "expect", "do"],
            Self::Action => &["require", "say", "do"],
            Self::Shows => &["show"],
            Self::Reading => &["columns", "decimal", "page"],
            Self::Rows | Self::Words => &[],
        }
    }
}

/// Marks the keywords of one statement, and gives the context of its block. `has_rows` says that a row starts it.
pub(in crate::syntax) fn mark_keywords(text: &str, head: &mut [Token], context: Context, has_rows: bool) -> Context {
    if matches!(context, Context::Reading | Context::Words) {
        mark_reading(text, head, context);
        return Context::Words;
    }
    let mut first = 0;
    let mut keyword = mark_first(text, head, context);
    if keyword == "amend" {
        first = 1;
        keyword = mark_first(text, &mut head[1..], context);
    }
    if !keyword.is_empty() || has_for(head) {
        mark_clauses(text, &mut head[first..], keyword, has_rows);
    }
    if let ("remove", Context::Members, [_, second, ..]) = (keyword, context, &mut *head)
        && second.text(text) == "effect"
    {
        second.kind = TokenKind::Keyword;
    }
    let is_from = |token: &Token| token.kind == TokenKind::Keyword && token.text(text) == "from";
    let has_source = matches!(keyword, "entries" | "table" | "grid") && head.iter().any(is_from);
    // In `spell from "Label"`, an entry is declared with the name `from`.
    let kind_of_entry =
        (context == Context::Top).then_some(if matches!(keyword, "replace" | "remove") { 1 } else { first });
    mark_other_characters(text, head, kind_of_entry, keyword != "show");
    match keyword {
        _ if has_source => Context::Reading,
        "entries" | "table" | "grid" => Context::Rows,
        "section" => Context::Shows,
        "action" => Context::Action,
        "character" | "test" => Context::Lines,
        _ if context == Context::Top => Context::Members,
        _ => context,
    }
}

/// Marks the keywords of a formula that stands alone.
pub(in crate::syntax) fn mark_formula_keywords(text: &str, tokens: &mut [Token]) {
    if has_for(tokens) {
        mark_clauses(text, tokens, "", false);
    }
    mark_other_characters(text, tokens, None, false);
}

/// Marks the `from` after a character's name and, where types may stand, the `character` of `character(BOOK)`.
fn mark_other_characters(text: &str, head: &mut [Token], kind_of_entry: Option<usize>, has_types: bool) {
    use TokenKind::{Colon, Dice, Dot, Keyword, Name, OpenBracket, OpenParenthesis, Text};
    for index in 1..head.len().saturating_sub(1) {
        let book = match (head[index].kind, head[index + 1].kind) {
            (Name, Name | Text) if head[index - 1].kind == Name && kind_of_entry != Some(index - 1) => {
                (head[index].text(text) == "from").then_some(index + 1)
            }
            (Name, OpenParenthesis) if has_types && head[index].text(text) == "character" => {
                let before = head[..index].iter().rfind(|token| token.kind != OpenBracket && !token.kind.is_trivia());
                before.is_some_and(|before| before.kind == Colon).then_some(index + 2)
            }
            _ => None,
        };
        let Some(mut part) = book else { continue };
        head[index].kind = Keyword;
        // A part of a book's name may look like dice, as in `std.d20`.
        while head.get(part + 2).is_some() && head[part + 1].kind == Dot {
            part += 2;
            if head[part].kind == Dice && !head[part].text(text).contains(['%', '!']) {
                head[part].kind = Name;
            }
        }
    }
}

fn has_for(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.kind == TokenKind::For)
}

/// In the block after `from "…"` a word is a keyword only before a text, and any word can be given a number.
fn mark_reading(text: &str, head: &mut [Token], context: Context) {
    for index in 1..head.len() {
        let (token, next) = (head[index - 1], head[index].kind);
        let keywords = if index == 1 { context.keywords() } else { &["from"] };
        if context == Context::Reading && next == TokenKind::Text && keywords.contains(&token.text(text)) {
            head[index - 1].kind = TokenKind::Keyword;
        } else if context == Context::Words && index == 1 && token.kind.is_reserved() {
            head[0].kind = TokenKind::Name;
        }
    }
}

/// Marks the first word if it is a keyword, and gives it.
fn mark_first<'a>(text: &'a str, head: &mut [Token], context: Context) -> &'a str {
    let Some((first, rest)) = head.split_first_mut() else { return "" };
    if starts_action(text, *first, rest, context) {
        first.kind = TokenKind::Keyword;
        return first.text(text);
    }
    let mut following = rest.iter().map(|token| token.kind).filter(|kind| !kind.is_trivia());
    let is_name = match following.next() {
        Some(TokenKind::Text) => matches!(following.next(), Some(TokenKind::Equal | TokenKind::Colon)),
        Some(TokenKind::Colon | TokenKind::ColonColon | TokenKind::Dot | TokenKind::QuestionDot) => true,
        Some(TokenKind::OpenParenthesis | TokenKind::OpenBracket) => {
            matches!(
                (context, first.text(text)),
                (Context::Members, "choice" | "amend") | (Context::Lines, "do") | (_, "warn")
            )
        }
        next => next.is_some_and(TokenKind::is_assignment),
    };
    if is_name || first.kind != TokenKind::Name || !context.keywords().contains(&first.text(text)) {
        return "";
    }
    first.kind = TokenKind::Keyword;
    first.text(text)
}

/// Whether a statement declares or amends an action. At the top level, `action Dodge` is an entry of the kind `action`.
fn starts_action(text: &str, first: Token, rest: &[Token], context: Context) -> bool {
    let mut following = rest.iter().map(|token| token.kind).filter(|kind| !kind.is_trivia());
    match (first.text(text), context) {
        ("action", Context::Top) => {
            following.next() == Some(TokenKind::Name)
                && following.find(|kind| *kind != TokenKind::Text) == Some(TokenKind::OpenParenthesis)
        }
        ("action", _) => following.next() == Some(TokenKind::Name),
        _ => false,
    }
}

fn mark_clauses(text: &str, head: &mut [Token], keyword: &str, has_rows: bool) {
    let (mut previous, mut follows_for, mut in_formula) = (head[0], head[0].kind == TokenKind::For, false);
    for index in 1..head.len() {
        let token = head[index];
        if token.kind.is_trivia() {
            continue;
        }
        follows_for = token.kind == TokenKind::For || follows_for && token.kind != TokenKind::RowBar;
        in_formula |= matches!(token.kind, TokenKind::In | TokenKind::Equal);
        let follows = |words: &[&str]| previous.kind == TokenKind::Keyword && words.contains(&previous.text(text));
        let next = head.get(index + 1).copied();
        let next_kind = next.map(|next| next.kind);
        let is_keyword = token.kind == TokenKind::Name
            && match (keyword, token.text(text)) {
                ("input" | "choice", "each") => next.is_some_and(|next| matches!(next.text(text), "level" | "pick")),
                ("require", "each") => next.is_some_and(|next| next.text(text) == "level"),
                (_, "level" | "pick") => follows(&["each"]),
                ("input" | "choice", "now") => {
                    let follows_type = matches!(previous.kind, TokenKind::Question | TokenKind::QuestionQuestion);
                    previous.kind.ends_operand() || follows(&["level", "pick"]) || follows_type && !in_formula
                }
                ("section", "apart") => previous.kind.ends_operand(),
                (_, "by") => follows_for && previous.kind.ends_operand(),
                // `table from "Label" { | … | }` is a table with the name `from`.
                ("entries" | "table" | "grid", "from") => {
                    next_kind == Some(TokenKind::Text) && !(has_rows && index == 1)
                }
                ("raise", "to") | ("cap", "at") => previous.kind.ends_operand(),
                ("show", word) if ITEM_WORDS.contains(&word) => {
                    previous.kind.ends_operand() || follows(&["signed", "percent", "decimal"])
                }
                ("show", "do") => {
                    let starts_item = index == 1 || matches!(previous.kind, TokenKind::Comma | TokenKind::Colon);
                    let names_action = |next: Token| {
                        matches!(next.kind, TokenKind::Name | TokenKind::It | TokenKind::This)
                            && !ITEM_WORDS.contains(&next.text(text))
                    };
                    starts_item && next.is_some_and(names_action)
                }
                ("do", "throws") => previous.kind.ends_operand(),
                ("expect", "said" | "refused" | "warned") => {
                    index == 1 && matches!(next_kind, Some(TokenKind::Text | TokenKind::TextStart))
                }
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
