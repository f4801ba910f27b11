//! Words of a clause that stand in the wrong place, or in the wrong order.

use super::{Mistake, error};
use crate::{
    diagnostic::Problem,
    syntax::{ITEM_WORDS, grammar::Rule, lexer::TokenKind},
};

const ORDER_OF_AN_ITEM: &str = "After its label an item may have `signed`, `percent` or `decimal`, then `of`, then \
                                `rolls`, as in `show hp \"Health\" of max_hp, attack signed rolls d20 + attack`.";

/// A misplaced `by`, `now` or `when`, or a misplaced word of a section's item.
pub fn misplaced_word(it: &Mistake<'_>) -> Option<Problem> {
    let (at, span, word) = (it.at(), it.span(it.at()), it.word(it.at()));
    let is_keyword = |index| it.kind(index) == TokenKind::Keyword;
    let follows = |word| (0..at).any(|index| is_keyword(index) && it.word(index) == word);
    let lacks_value = it.expects(Rule::expression) && !it.follows_operand();
    let (message, help) = match (it.keyword(), word) {
        _ if lacks_value => return None,
        (_, "by") if is_keyword(at) => (
            "`by` stands once, at the end of a list that is made with `for`".to_owned(),
            "Write it as in `[s for s in spells if s.known by s.level]`. For several keys, write `by [s.level, s.name]`.",
        ),
        (_, "if" | "for") if follows("by") && it.expects(Rule::infix) => (
            format!("`{word}` cannot come after `by`"),
            "`by` comes last, as in `[s for s in spells if s.known by s.level]`.",
        ),
        (_, "for") if it.expects(Rule::close_bracket) && (0..at).any(|index| it.kind(index) == TokenKind::When) => (
            "A list cannot have both `when` and `for`".to_owned(),
            "After `for`, write the condition with `if`: `[s for s in spells if s.known]`.",
        ),
        (_, "when") if it.expects(Rule::order) => {
            ("After `for`, a condition starts with `if`".to_owned(), "Write it as in `[s for s in spells if s.known]`.")
        }
        ("input" | "choice", "now") if is_keyword(at) => (
            "`now` stands once, right after the type".to_owned(),
            "Write it as in `input wounds: Int now in 0.. = 0` or `choice effects: [effect] now`.",
        ),
        ("choice", "each") if it.word(at + 1) == "pick" => (
            "A choice needs no `each pick`".to_owned(),
            "Leave it out. In a kind or an entry, each pick has a choice of its own anyway.",
        ),
        ("input", "each") if follows("now") && it.word(at + 1) == "pick" => (
            "`each pick` comes before `now`".to_owned(),
            "Write it as in `input charges: Int each pick now in 0..7 = 7`.",
        ),
        ("input" | "choice", "each") if follows("now") => {
            ("This cannot be both `now` and `each level`".to_owned(), "Leave out one of the two.")
        }
        ("show", _) if is_keyword(at) && ITEM_WORDS.contains(&word) => {
            (format!("`{word}` cannot stand here"), ORDER_OF_AN_ITEM)
        }
        ("show", _)
            if it.kind(at) == TokenKind::Text && (is_keyword(it.before()) || follows("of") || follows("rolls")) =>
        {
            ("A label stands right after its value".to_owned(), ORDER_OF_AN_ITEM)
        }
        ("show", "," | ":") if it.expects(Rule::EOI) && (0..at).any(|index| it.kind(index) == TokenKind::When) => (
            "`when` ends a `show` line".to_owned(),
            "It holds for the whole line. Give what is shown under another condition a `show` line of its own.",
        ),
        ("show", _) if is_at_label_with_formula(it) => (
            "Only the label of a table can have a formula in it".to_owned(),
            r"Take out the `{…}`, or write `\{` and `\}` for the braces themselves.",
        ),
        _ => return None,
    };
    Some(error(span, message).help(help))
}

/// Whether the grammar got stuck at the start or at the end of a text with a formula that stands for a label.
fn is_at_label_with_formula(it: &Mistake<'_>) -> bool {
    let start = (1..=it.at()).rfind(|&index| it.kind(index) == TokenKind::TextStart);
    let is_stuck = match it.kind(it.at()) {
        TokenKind::TextStart => it.expects(Rule::label),
        kind => kind == TokenKind::TextEnd && it.kind(it.at() + 1) != TokenKind::Colon,
    };
    is_stuck && start.is_some_and(|start| it.kind(start - 1).ends_operand())
}
