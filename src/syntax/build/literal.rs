//! Names, numbers, dice and texts.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Pow;

use super::{Builder, Built};
use crate::{
    dice::Keep,
    limit::Limit,
    number::Number,
    source::Span,
    syntax::{
        Expr, ExprKind, Name, Piece, Text,
        grammar::{Node, Parts, Rule},
        lexer::{Token, TokenKind},
        mistake,
    },
    text::composed,
};

impl Builder<'_> {
    /// The name that a match spells.
    pub(super) fn name(&self, node: Node<'_>) -> Name {
        Name { text: composed(node.token().text(self.text)).into(), span: self.span(node.token()) }
    }

    /// The label that comes next, if one does.
    pub(super) fn label(&mut self, parts: &mut Parts<'_>) -> Option<Text> {
        parts.optional(Rule::label).map(|node| self.plain_text(node))
    }

    /// A text without formulas. One with a wrong escape is kept as it was written.
    pub(super) fn plain_text(&mut self, node: Node<'_>) -> Text {
        let token = node.token();
        let text = self.characters(token, token).unwrap_or_else(|problem| {
            self.problems.push(*problem);
            without_ends(token.text(self.text)).to_owned()
        });
        Text { text: text.into(), span: self.span(token) }
    }

    /// A level's number. One that is too large is reported, and is 1.
    pub(super) fn level_number(&mut self, node: Node<'_>) -> i64 {
        self.integer(self.span(node.token())).unwrap_or_else(|problem| {
            self.problems.push(*problem);
            1
        })
    }

    /// An operand of one token.
    pub(super) fn atom(&self, token: Token) -> Built<ExprKind> {
        Ok(match token.kind {
            TokenKind::Name => ExprKind::Name(composed(token.text(self.text)).into()),
            TokenKind::Integer => ExprKind::Int(self.integer(self.span(token))?),
            TokenKind::Fraction => ExprKind::Number(self.fraction(token)?),
            TokenKind::Dice => self.dice(token, None)?,
            TokenKind::Text => ExprKind::Text(self.piece(token, token)?.into_iter().collect()),
            TokenKind::True => ExprKind::Bool(true),
            TokenKind::False => ExprKind::Bool(false),
            TokenKind::None => ExprKind::None,
            TokenKind::This => ExprKind::This,
            TokenKind::It => ExprKind::It,
            TokenKind::Previous => ExprKind::Previous,
            _ => ExprKind::Invalid,
        })
    }

    fn integer(&self, span: Span) -> Built<i64> {
        let mut digits = self.text[span.range()].bytes().filter(u8::is_ascii_digit);
        let value = digits.try_fold(0_i64, |value, digit| value.checked_mul(10)?.checked_add((digit - b'0').into()));
        value.ok_or_else(|| mistake::integer_too_large(span).into())
    }

    fn fraction(&self, token: Token) -> Built<Number> {
        let written = token.text(self.text);
        let refuse = || Box::new(mistake::past_limit(self.span(token), "This number", Limit::FractionBits));
        Limit::FractionBits.check(written.len()).map_err(|_| refuse())?;
        let digits: Vec<u8> = written.bytes().filter(u8::is_ascii_digit).collect();
        let decimals = written.split_once('.').map_or(0, |(_, part)| part.bytes().filter(u8::is_ascii_digit).count());
        let places = decimals + if written.ends_with('%') { 2 } else { 0 };
        let numerator = BigInt::parse_bytes(&digits, 10).unwrap_or_default();
        Number::from_big(BigRational::new(numerator, BigInt::from(10).pow(places))).map_err(|_| refuse())
    }

    /// Dice, whose count is either a part of the token or the formula before it.
    pub(super) fn dice(&self, token: Token, count: Option<Expr>) -> Built<ExprKind> {
        let (written, start) = (token.text(self.text), token.range().start);
        let span = |from: usize, to: usize| Span::new(self.file, start + from..start + to);
        let letter = written.find('d').unwrap_or_default();
        let count = match letter {
            0 => count,
            _ => Some(Expr { span: span(0, letter), kind: ExprKind::Int(self.integer(span(0, letter))?) }),
        };
        let keep_at = written[letter + 1..].find(['k', 'd']).map_or(written.len(), |at| letter + 1 + at);
        let sides = if written.contains('%') { 100 } else { self.integer(span(letter, keep_at))? };
        let is_counted = written[keep_at..].contains(|character: char| character.is_ascii_digit());
        let kept = if is_counted { self.integer(span(keep_at, written.len()))? } else { 1 };
        let keep = match written.get(keep_at..keep_at + 2) {
            Some("kh") => Keep::Highest(kept),
            Some("kl") => Keep::Lowest(kept),
            Some("dh") => Keep::DropHighest(kept),
            Some("dl") => Keep::DropLowest(kept),
            _ => Keep::All,
        };
        Ok(ExprKind::Dice { count: count.map(Box::new), sides, keep, explodes: written.contains('!') })
    }

    /// The characters of one token of the text that starts with `first`, unless there are none.
    pub(super) fn piece(&self, token: Token, first: Token) -> Built<Option<Piece>> {
        let characters = self.characters(token, first)?;
        Ok((!characters.is_empty()).then_some(Piece::Plain(characters)))
    }

    pub(super) fn characters(&self, token: Token, first: Token) -> Built<String> {
        let is_pasted = !first.text(self.text).starts_with('"');
        let written = token.text(self.text);
        let start = token.range().start + written.chars().next().map_or(0, char::len_utf8);
        let mut characters = without_ends(written).char_indices();
        let mut resolved = String::with_capacity(written.len());
        while let Some((at, character)) = characters.next() {
            resolved.push(match character {
                '\\' => match characters.next().map_or('\\', |(_, escaped)| escaped) {
                    'n' => '\n',
                    escaped @ ('"' | '\\' | '{' | '}') => escaped,
                    '“' | '”' if is_pasted => '"',
                    other => {
                        let span = Span::new(self.file, start + at..start + at + 1 + other.len_utf8());
                        return Err(mistake::unknown_escape(span, other).into());
                    }
                },
                '−' | '–' if is_pasted => '-',
                '×' if is_pasted => '*',
                other => other,
            });
        }
        Ok(resolved)
    }
}

/// A text's token without the quote or brace at each end.
pub(super) fn without_ends(written: &str) -> &str {
    let mut characters = written.chars();
    characters.next();
    characters.next_back();
    characters.as_str()
}
