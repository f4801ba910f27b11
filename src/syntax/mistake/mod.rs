//! Says what is wrong with a statement, in the reader's words, and what to write instead.

mod fixed;

pub(super) use fixed::*;

use super::{
    grammar::{Failure, Rule},
    lexer::{Token, TokenKind},
};
use crate::{
    diagnostic::{Code, Problem},
    source::{FileId, Span},
};

/// Tokens that do not follow the grammar.
pub(super) struct Mistake<'a> {
    pub file: FileId,
    pub text: &'a str,
    pub tokens: &'a [Token],
    /// The rule that they were read by.
    pub rule: Rule,
    pub failure: &'a Failure,
}

impl Mistake<'_> {
    /// The one error that the tokens get.
    pub fn describe(&self) -> Problem {
        let token = self.tokens.get(self.failure.at).or(self.tokens.last());
        let span = Span::new(self.file, token.map_or(0..0, |token| token.range()));
        match token.map(|token| token.kind) {
            _ if self.failure.is_too_deep => too_deep(span),
            Some(TokenKind::OpenText) => open_text(self.text, span),
            _ if self.failure.at < self.tokens.len() => {
                error(span, format!("`{}` cannot stand here", excerpt(self.text, span)))
            }
            _ if self.rule == Rule::formula => error(span, "This formula is not finished"),
            _ => error(span, "This statement is not finished"),
        }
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
    kept.replace(char::is_control, "\u{fffd}")
}
