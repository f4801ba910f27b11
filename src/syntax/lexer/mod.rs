//! Cuts a text into tokens. Every character but a space belongs to exactly one of them.

mod row;
mod text;
mod token;

use std::ops::Range;

use logos::Logos;
pub(crate) use token::{Token, TokenKind, is_space};
use unicode_ident::{is_xid_continue, is_xid_start};

/// The tokens of a whole text. Keywords that are not reserved are still names here.
pub(super) fn lex(text: &str) -> Vec<Token> {
    lex_part(text, 0..text.len())
}

/// The tokens of some bytes of a text, with their places in the whole.
pub(super) fn lex_part(text: &str, range: Range<usize>) -> Vec<Token> {
    let mut lexer = Lexer::new(&text[..range.end]);
    lexer.logos.bump(range.start);
    lexer.tokens.reserve(range.len() / 3);
    while lexer.advance() {}
    lexer.tokens
}

/// The tokens of the first line that has more than a comment.
pub(super) fn lex_first_line(text: &str) -> Vec<Token> {
    let mut lexer = Lexer::new(text);
    while lexer.advance() {
        match lexer.tokens.as_slice() {
            [only] if only.kind.is_trivia() => lexer.tokens.clear(),
            [.., last] if last.kind.is_trivia() => break,
            _ => {}
        }
    }
    lexer.tokens.retain(|token| !token.kind.is_trivia());
    lexer.tokens
}

/// logos, and what it cannot know by itself: whether it is inside a text or a table.
struct Lexer<'a> {
    logos: logos::Lexer<'a, TokenKind>,
    tokens: Vec<Token>,
    /// The texts whose formulas are being read, the outermost first.
    open_texts: Vec<text::OpenText>,
    table: row::TableState,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str) -> Self {
        Self { logos: TokenKind::lexer(text), tokens: Vec::new(), open_texts: Vec::new(), table: Default::default() }
    }

    /// Reads on, unless the text has ended.
    fn advance(&mut self) -> bool {
        let Some(kind) = self.logos.next() else {
            self.abandon_open_texts(self.logos.source().len());
            return false;
        };
        let in_text = !self.open_texts.is_empty();
        match kind.unwrap_or(TokenKind::Unknown) {
            TokenKind::LineEnd => {
                self.abandon_open_texts(self.logos.span().start);
                self.table.in_row = false;
                self.push(TokenKind::LineEnd);
            }
            TokenKind::Text => self.start_text(),
            TokenKind::CloseBrace if in_text => self.resume_text(),
            TokenKind::Comment | TokenKind::OpenBrace | TokenKind::Semicolon | TokenKind::Bar if in_text => {
                self.push(TokenKind::Unknown);
            }
            TokenKind::Comment => self.comment(),
            TokenKind::ForeignComment if !in_text => self.foreign_comment(),
            TokenKind::Bar => self.bar(),
            kind @ (TokenKind::Semicolon | TokenKind::CloseBrace) => {
                self.table.in_row = false;
                self.push(kind);
            }
            kind => {
                let kind = self.finish_word(kind);
                self.push(kind);
            }
        }
        true
    }

    fn push(&mut self, kind: TokenKind) {
        self.tokens.push(Token::new(kind, self.logos.span()));
    }

    fn comment(&mut self) {
        let rest = self.logos.remainder();
        let starts_line = self.tokens.last().is_none_or(|token| token.kind == TokenKind::LineEnd);
        let is_doc = starts_line && rest.starts_with('#') && !rest.starts_with("##");
        self.logos.bump(rest_of_line(rest).len());
        self.push(if is_doc { TokenKind::Doc } else { TokenKind::Comment });
    }

    /// Reads on to the `*/`, or to the end of the line if there is none before the next `/*`.
    fn foreign_comment(&mut self) {
        let rest = self.logos.remainder();
        let rest = &rest[..rest.find("/*").unwrap_or(rest.len())];
        self.logos.bump(rest.find("*/").map_or_else(|| rest_of_line(rest).len(), |end| end + 2));
        self.push(TokenKind::ForeignComment);
    }

    /// Takes in the letters of other scripts, letters after digits, and the `!` of dice.
    fn finish_word(&mut self, kind: TokenKind) -> TokenKind {
        let (word, rest) = (self.logos.slice(), self.logos.remainder());
        let is_word = match kind {
            TokenKind::Unknown => word.starts_with(is_xid_start),
            TokenKind::Name | TokenKind::Integer => true,
            TokenKind::Fraction | TokenKind::Dice => !word.contains(['%', '!']),
            _ => kind.is_reserved(),
        };
        if is_word && (kind == TokenKind::Unknown || rest.starts_with(is_xid_continue)) {
            self.logos.bump(rest.len() - rest.trim_start_matches(is_xid_continue).len());
            let is_numbered = word.starts_with(|first: char| first.is_ascii_digit());
            return if is_numbered { TokenKind::NumberedWord } else { TokenKind::Name };
        }
        let explodes = || rest.starts_with('!') && (!rest.starts_with("!=") || rest.starts_with("!=="));
        if kind == TokenKind::Dice && explodes() && !word.contains('!') {
            self.logos.bump(1);
        }
        kind
    }
}

/// How the first line of a text ends; LF if it does not.
pub(crate) fn line_end(text: &str) -> &'static str {
    let end = &text[rest_of_line(text).len()..];
    ["\r\n", "\r"].into_iter().find(|candidate| end.starts_with(candidate)).unwrap_or("\n")
}

/// The text up to its first line end.
fn rest_of_line(text: &str) -> &str {
    &text[..text.find(['\n', '\r']).unwrap_or(text.len())]
}
