//! Says what is wrong with a statement, in the reader's words, and what to write instead.
//!
//! The grammar only says where it got stuck. Each guess here knows one mistake; the first that fits is reported.

mod action;
mod bracket;
mod comment;
mod condition;
mod declaration;
mod fixed;
mod foreign_dice;
mod habit;
mod name;
mod number;
mod order;
mod place;
mod plain;
mod reading;
mod row;

pub(crate) use action::arguments_without_parentheses;
pub(super) use fixed::*;
pub(crate) use foreign_dice::foreign_dice;
pub(crate) use place::misplaced_keyword;
pub(super) use reading::*;
pub(super) use row::*;

use super::{
    grammar::{self, Failure, Rule},
    lexer::{Token, TokenKind, lex},
    outline::{Context, mark_formula_keywords, mark_keywords},
};
use crate::{
    diagnostic::{Code, Problem},
    source::{FileId, Span},
};

/// Tokens that do not follow the grammar.
pub(super) struct Mistake<'a> {
    pub file: FileId,
    pub text: &'a str,
    /// The statement or cell, without comments or line ends, and with its block as one `{`.
    pub tokens: &'a [Token],
    /// The rule that they were read by.
    pub rule: Rule,
    pub failure: &'a Failure,
}

/// A longer statement is not read again for each edit that might mend it.
const MOST_TOKENS_TO_TRY: usize = 2_000;

/// The guesses, from the most particular.
const GUESSES: &[fn(&Mistake<'_>) -> Option<Problem>] = &[
    comment::foreign,
    bracket::lost_quote,
    bracket::stray_brace,
    reading::wrong_line,
    action::wrong_head,
    action::wrong_line,
    action::wrong_use,
    place::wrong_block,
    order::misplaced_word,
    name::misspelt_keyword,
    row::wrong_header,
    name::impossible_name,
    name::spaced_declaration,
    number::separator,
    foreign_dice::of_other_tools,
    number::dice,
    number::letters_after_digits,
    number::open_range,
    number::count_before_entry,
    action::bare_arguments,
    habit::single_quotes,
    declaration::missing_kind,
    habit::operator,
    habit::word,
    condition::conditional,
    place::missing_keyword,
    declaration::range_of_levels,
    declaration::function,
    declaration::sign,
    declaration::clause,
    declaration::list_of_entries,
    declaration::block,
    declaration::two_statements,
    name::misspelt_word,
    habit::character,
    bracket::unmatched,
    plain::first_token,
    plain::bare_sign,
    plain::missing_word,
    plain::missing_value,
    plain::two_values,
];

impl Mistake<'_> {
    /// The one error that the tokens get.
    pub fn describe(&self) -> Problem {
        if self.failure.is_too_deep {
            return too_deep(self.span(self.at()));
        }
        GUESSES.iter().find_map(|guess| guess(self)).unwrap_or_else(|| plain::unexpected(self))
    }

    /// The number of the first token that cannot be read.
    fn at(&self) -> usize {
        self.failure.at
    }

    /// The number of the token before that, or of no token.
    fn before(&self) -> usize {
        self.at().wrapping_sub(1)
    }

    /// What a token is; outside the statement, a line's end.
    fn kind(&self, index: usize) -> TokenKind {
        self.tokens.get(index).map_or(TokenKind::LineEnd, |token| token.kind)
    }

    /// What is written at a token; outside the statement, nothing.
    fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| token.text(self.text))
    }

    /// A token as a message shows it.
    fn shown(&self, index: usize) -> String {
        excerpt(self.text, self.span(index))
    }

    /// Where a token is; past the end, the last one that is written.
    fn span(&self, index: usize) -> Span {
        let token = self.tokens.iter().take(index.saturating_add(1)).rfind(|token| !token.range().is_empty());
        Span::new(self.file, token.map_or(0..0, |token| token.range()))
    }

    /// From one token to another.
    fn spans(&self, first: usize, last: usize) -> Span {
        self.span(first).to(self.span(last))
    }

    /// The place right after a token.
    fn after(&self, index: usize) -> Span {
        let span = self.span(index);
        Span { start: span.end, ..span }
    }

    /// Whether the next token follows this one with no space between.
    fn touches_next(&self, index: usize) -> bool {
        matches!(self.tokens.get(index..), Some([first, second, ..]) if first.touches(*second))
    }

    /// Whether the grammar could have gone on with this rule.
    fn expects(&self, rule: Rule) -> bool {
        self.failure.expected.contains(&rule)
    }

    /// Whether the grammar got stuck right after an operand in a formula.
    fn follows_operand(&self) -> bool {
        self.expects(Rule::infix) && self.kind(self.before()).ends_operand()
    }

    /// The keyword that the statement starts with, after any `amend`; or nothing.
    fn keyword(&self) -> &str {
        let index = usize::from(self.word(0) == "amend" && self.kind(1) == TokenKind::Keyword);
        if self.kind(index) == TokenKind::Keyword { self.word(index) } else { "" }
    }

    /// The kind of block that the tokens stand in, unless they are a formula or a cell.
    fn context(&self) -> Option<Context> {
        [
            Context::Top,
            Context::Members,
            Context::Lines,
            Context::Shows,
            Context::Action,
            Context::Reading,
            Context::Words,
        ]
        .into_iter()
        .find(|&it| rule_of(it) == self.rule)
    }

    /// Whether the tokens would follow the grammar after an edit.
    fn is_mended_by(&self, span: Span, replacement: &str) -> bool {
        self.reads_as(self.context(), span, replacement)
    }

    /// Whether the tokens, after an edit, would follow the grammar in this kind of block.
    fn reads_as(&self, context: Option<Context>, span: Span, replacement: &str) -> bool {
        let (Some(first), Some(last)) = (self.tokens.first(), self.tokens.last()) else { return false };
        if self.tokens.len() > MOST_TOKENS_TO_TRY {
            return false;
        }
        let before = self.text.get(first.range().start..span.range().start).unwrap_or_default();
        let after = self.text.get(span.range().end..last.range().end).unwrap_or_default();
        let brace = if last.range().is_empty() { "{" } else { "" };
        let edited = [before, replacement, after, brace].concat();
        let mut tokens = lex(&edited);
        tokens.retain(|token| !token.kind.is_trivia());
        let has_block = tokens.last().is_some_and(|token| token.kind == TokenKind::OpenBrace);
        if let Some(context) = context {
            let head = tokens.len() - usize::from(has_block);
            mark_keywords(&edited, &mut tokens[..head], context, has_block);
        } else {
            mark_formula_keywords(&edited, &mut tokens);
        }
        grammar::read(context.map_or(self.rule, rule_of), &edited, &tokens, 0).is_ok()
    }

    /// Adds an edit that means the same as what was written. It is certain if it leaves no other mistake.
    fn with_fix(&self, problem: Problem, span: Span, replacement: &str) -> Problem {
        match self.is_mended_by(span, replacement) {
            true => problem.certain_fix(span, replacement),
            false => problem.likely_fix(span, replacement),
        }
    }

    /// Whether the statement ends its line, and the next line is indented further, as if it went on there.
    fn may_run_on(&self) -> bool {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let own_line = self.text[..self.span(0).range().start].rsplit(['\n', '\r']).next().unwrap_or_default();
        let mut after = self.text[self.span(usize::MAX).range().end..].split(['\n', '\r']);
        after.next().is_some_and(|rest| rest.trim().is_empty())
            && after.find(|line| !line.trim().is_empty()).is_some_and(|line| indent(line) > indent(own_line))
    }

    /// Whether the characters on both sides of a span pass a test.
    fn stands_between(&self, span: Span, test: impl Fn(char) -> bool + Copy) -> bool {
        self.text[..span.range().start].ends_with(test) && self.text[span.range().end..].starts_with(test)
    }

    /// A word to put in place of a span, with a space on each side that has none.
    fn spaced(&self, span: Span, word: &str) -> String {
        let is_tight = |next: char| !next.is_whitespace() && !"([{".contains(next);
        let before = if self.text[..span.range().start].ends_with(is_tight) { " " } else { "" };
        let after = if self.text[span.range().end..].starts_with(char::is_whitespace) { "" } else { " " };
        [before, word, after].concat()
    }
}

fn rule_of(context: Context) -> Rule {
    match context {
        Context::Top => Rule::item,
        Context::Members => Rule::member,
        Context::Lines => Rule::line,
        Context::Shows => Rule::section_line,
        Context::Action => Rule::action_line,
        Context::Rows => Rule::formula,
        Context::Reading => Rule::reading_line,
        Context::Words => Rule::word_line,
    }
}

fn error(span: Span, message: impl Into<String>) -> Problem {
    Problem::error(Code::Syntax, span, message)
}

/// What is written at a span, on one line and cut short if it is long.
fn excerpt(text: &str, span: Span) -> String {
    let written = text.get(span.range()).unwrap_or_default();
    let mut kept: String = written.chars().take_while(|character| !matches!(character, '\n' | '\r')).take(60).collect();
    if kept.len() < written.len() {
        kept.push('…');
    }
    kept.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
