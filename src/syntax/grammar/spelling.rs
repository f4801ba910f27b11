//! Spells tokens as the grammar reads them.

use crate::syntax::lexer::{Token, TokenKind};

/// The spelling of each token, in two parts.
pub(super) fn spell<'a>(text: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = [&'a str; 2]> {
    let mut previous = Token::new(TokenKind::LineEnd, 0..0);
    tokens.iter().map(move |&token| {
        let follows_parenthesis = previous.kind == TokenKind::CloseParenthesis && previous.touches(token);
        let word = match token.kind {
            TokenKind::Name => "N",
            TokenKind::Integer | TokenKind::Invalid => "I",
            TokenKind::Fraction => "F",
            TokenKind::Dice if follows_parenthesis && token.text(text).starts_with('d') => "S",
            TokenKind::Dice => "D",
            TokenKind::Text => "T",
            TokenKind::TextStart => "{",
            TokenKind::TextMiddle => "&",
            TokenKind::TextEnd => "}",
            TokenKind::OpenBrace => "B",
            TokenKind::Comma
                if previous.kind == TokenKind::Integer && previous.touches(token) && is_thousands(text, token) =>
            {
                "#"
            }
            kind if kind == TokenKind::Keyword || kind.is_reserved() => token.text(text),
            kind => kind.sign().unwrap_or("#"),
        };
        // No statement has two such signs in a row, and no rule reads a space.
        let gap = if would_join(previous.kind, word) { " " } else { "" };
        previous = token;
        [gap, word]
    })
}

/// Whether a comma after digits is that of `1,000`, which would otherwise read as two items of a list.
fn is_thousands(text: &str, comma: Token) -> bool {
    let after = &text[comma.range().end..];
    after.starts_with('0') && after.bytes().take_while(u8::is_ascii_digit).count() == 3
}

/// Whether two signs in a row would read as one.
fn would_join(first: TokenKind, second: &str) -> bool {
    use TokenKind::{Colon, Dot, Equal, Greater, Less, Minus, Plus, Question, Slash, Star};
    match second.as_bytes().first() {
        Some(b'=') => matches!(first, Equal | Less | Greater | Colon | Plus | Minus | Star),
        Some(b'.') => matches!(first, Dot | Question),
        Some(b'?') => first == Question,
        Some(b'/') => first == Slash,
        Some(b':') => first == Colon,
        _ => false,
    }
}
