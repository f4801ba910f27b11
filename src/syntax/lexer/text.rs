//! Texts in quotes, and the formulas in them. A text ends on the line where it starts.

use super::{Lexer, Token, TokenKind, is_space};

/// A text whose closing quote is still to come.
pub(super) struct OpenText {
    /// The number of its first token.
    first_token: usize,
    /// Whether it was opened by a curly quote, so that a curly quote closes it too.
    is_curly: bool,
}

impl Lexer<'_> {
    /// Reads on after an opening quote.
    pub(super) fn start_text(&mut self) {
        self.open_texts.push(OpenText { first_token: self.tokens.len(), is_curly: self.logos.slice() != "\"" });
        self.text_part(TokenKind::Text, TokenKind::TextStart);
    }

    /// Reads on after the `}` of a formula.
    pub(super) fn resume_text(&mut self) {
        self.text_part(TokenKind::TextEnd, TokenKind::TextMiddle);
    }

    fn text_part(&mut self, at_quote: TokenKind, at_brace: TokenKind) {
        let is_curly = self.open_texts.last().is_some_and(|text| text.is_curly);
        let rest = self.logos.remainder();
        let mut is_escaped = false;
        let stop = rest.char_indices().find(|&(_, character)| {
            let was_escaped = is_escaped;
            is_escaped = character == '\\' && !was_escaped;
            matches!(character, '\n' | '\r')
                || !was_escaped && (matches!(character, '"' | '{') || is_curly && matches!(character, '“' | '”'))
        });
        let (length, kind) = match stop {
            None => (rest.len(), TokenKind::OpenText),
            Some((at, '\n' | '\r')) => (at, TokenKind::OpenText),
            Some((at, '{')) => (at + 1, at_brace),
            Some((at, quote)) => {
                self.open_texts.pop();
                (at + quote.len_utf8(), at_quote)
            }
        };
        self.logos.bump(length);
        self.push(kind);
    }

    /// Makes one token of a text that is still open where its line ends. A block's brace at the end is left out of it.
    pub(super) fn abandon_open_texts(&mut self, line_end: usize) {
        let Some(first_token) = self.open_texts.first().map(|text| text.first_token) else { return };
        self.open_texts.clear();
        let start = self.tokens[first_token].range().start;
        self.tokens.truncate(first_token);
        let written = self.logos.source()[start..line_end].trim_end_matches(is_space);
        let mut end = start + written.len();
        let mut braces = Vec::new();
        let mut code = written.rfind(" #").map_or(written, |comment| written[..comment].trim_end_matches(is_space));
        let mut unopened = code.matches('}').count().saturating_sub(code.matches('{').count());
        if let Some(before) = code.strip_suffix('{') {
            end = start + before.len();
            braces.push(Token::new(TokenKind::OpenBrace, end..end + 1));
        }
        while let Some(before) = code.strip_suffix('}').filter(|_| unopened > 0) {
            end = start + before.len();
            braces.push(Token::new(TokenKind::CloseBrace, end..end + 1));
            (code, unopened) = (before.trim_end_matches(is_space), unopened - 1);
        }
        self.tokens.push(Token::new(TokenKind::OpenText, start..end));
        self.tokens.extend(braces.iter().rev());
        let after_braces = braces.first().map_or(end, |last| last.range().end);
        if let Some(comment) = self.logos.source()[after_braces..line_end].find('#') {
            self.tokens.push(Token::new(TokenKind::Comment, after_braces + comment..line_end));
        }
    }
}
