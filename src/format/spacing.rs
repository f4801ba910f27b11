//! How each token is written, and whether a space stands before it.

use std::borrow::Cow;

use crate::syntax::{Token, TokenKind};

/// Goes through the tokens of one statement or cell, which has no comments or line ends.
pub(super) struct Spacer<'a> {
    text: &'a str,
    tokens: &'a [Token],
    /// Whether the tokens are a table's key, in which `3-4` and `31+` are ranges.
    is_key: bool,
    next: usize,
    /// The number of open brackets.
    depth: usize,
    /// Whether the tokens so far end inside a type.
    in_type: bool,
    /// For each open text, whether a curly quote opened it.
    open_texts: Vec<bool>,
}

impl<'a> Spacer<'a> {
    /// For these tokens of a text.
    pub fn new(text: &'a str, tokens: &'a [Token], is_key: bool) -> Self {
        Self { text, tokens, is_key, next: 0, depth: 0, in_type: false, open_texts: Vec::new() }
    }

    /// All the tokens on one line.
    pub fn joined(mut self) -> String {
        let mut line = String::new();
        while self.next < self.tokens.len() {
            let (has_space, word) = self.advance();
            line.extend([if has_space && !line.is_empty() { " " } else { "" }, &word]);
        }
        line
    }

    /// Whether a space stands before the next token, and how that token is written.
    pub fn advance(&mut self) -> (bool, Cow<'a, str>) {
        let (index, token) = (self.next, self.tokens[self.next]);
        let has_space = index == 0 || !(self.clings_to_next(index - 1) || self.clings_to_previous(index));
        match token.kind {
            TokenKind::Colon => self.in_type = !self.is_show(),
            TokenKind::Equal | TokenKind::In => self.in_type = false,
            kind if kind.opens_bracket() => self.depth += 1,
            kind if kind.closes_bracket() => self.depth -= 1,
            _ => {}
        }
        self.next += 1;
        (has_space, self.written(token))
    }

    fn is_show(&self) -> bool {
        self.tokens[0].kind == TokenKind::Keyword && self.tokens[0].text(self.text) == "show"
    }

    /// What a token is; outside the statement, a line's end.
    fn kind(&self, index: usize) -> TokenKind {
        self.tokens.get(index).map_or(TokenKind::LineEnd, |token| token.kind)
    }

    fn follows_operand(&self, index: usize) -> bool {
        self.kind(index.wrapping_sub(1)).ends_operand()
    }

    fn clings_to_next(&self, index: usize) -> bool {
        use TokenKind::*;
        let next = self.kind(index + 1);
        match self.kind(index) {
            OpenParenthesis | OpenBracket | TextStart | TextMiddle | Dot | QuestionDot | ColonColon | Caret => true,
            Plus | Minus => !self.follows_operand(index) || self.is_range(index),
            DotDot => next.is_atom() || next.opens_bracket() || matches!(next, Plus | Minus | TextStart),
            Slash => self.is_fraction(index),
            _ => false,
        }
    }

    fn clings_to_previous(&self, index: usize) -> bool {
        use TokenKind::*;
        match self.kind(index) {
            CloseParenthesis | CloseBracket | TextMiddle | TextEnd | Comma | Colon | Question => true,
            Dot | QuestionDot | ColonColon | Caret => true,
            OpenParenthesis if self.kind(index - 1) == Keyword => self.tokens[index - 1].text(self.text) == "character",
            OpenParenthesis | OpenBracket | Dice | DotDot => self.follows_operand(index),
            QuestionQuestion => self.in_type,
            Plus | Minus => self.is_range(index),
            Slash => self.is_fraction(index),
            _ => false,
        }
    }

    /// Whether a `-` or a `+` makes a key a range.
    fn is_range(&self, index: usize) -> bool {
        let is_between = self.kind(index) == TokenKind::Minus || index + 1 == self.tokens.len();
        self.is_key && self.depth == 0 && self.open_texts.is_empty() && self.follows_operand(index) && is_between
    }

    /// Whether a `/` stands between two whole numbers that can be read as one fraction, as in `level * 3/4`.
    fn is_fraction(&self, index: usize) -> bool {
        use TokenKind::{Caret, Integer, Slash, SlashSlash};
        let is_signed = |before: usize| {
            matches!(self.kind(before), TokenKind::Plus | TokenKind::Minus) && !self.follows_operand(before)
        };
        let before = index.wrapping_sub(2);
        let before = if is_signed(before) { before.wrapping_sub(1) } else { before };
        [self.kind(index - 1), self.kind(index + 1)] == [Integer; 2]
            && !matches!(self.kind(before), Caret | Slash | SlashSlash)
            && self.kind(index + 2) != Caret
    }

    /// A token without pasted characters, other than those that a text in straight quotes keeps.
    fn written(&mut self, token: Token) -> Cow<'a, str> {
        let word = token.text(self.text);
        if matches!(token.kind, TokenKind::Text | TokenKind::TextStart) {
            self.open_texts.push(!word.starts_with('"'));
        }
        let is_pasted = match token.kind {
            TokenKind::Text | TokenKind::TextEnd => self.open_texts.pop() == Some(true),
            TokenKind::TextStart | TokenKind::TextMiddle => self.open_texts.last() == Some(&true),
            kind => return kind.sign().unwrap_or(word).into(),
        };
        if is_pasted {
            word.replace(['“', '”'], "\"").replace(['−', '–'], "-").replace('×', "*").into()
        } else {
            word.into()
        }
    }
}
