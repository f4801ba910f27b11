//! Runs the grammar over the tokens of one statement or cell.

use pest::{
    Parser,
    error::{ErrorVariant, InputLocation},
};

use super::lexer::{Token, TokenKind};
use crate::limit::Limit;

mod generated {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/rules.pest"]
    pub struct Grammar;
}

pub(super) use generated::Rule;

/// More stack than the grammar needs for one level of nesting, also in a debug build.
const STACK_PER_LEVEL: usize = 48 << 10;

/// Reads tokens, without comments or line ends, by a rule that ends at their end. `depth` counts the blocks around.
pub(super) fn recognize<'a>(rule: Rule, text: &str, tokens: &'a [Token], depth: usize) -> Result<Parse<'a>, Failure> {
    if let Some(at) = too_deep_at(tokens, depth) {
        return Err(Failure { at, expected: Vec::new(), is_too_deep: true });
    }
    let (spelling, owners) = spell(text, tokens);
    let stack = STACK_PER_LEVEL * (4 + tokens.len().min(Limit::Nesting.maximum()));
    let pairs =
        stacker::maybe_grow(stack, 2 * stack, || generated::Grammar::parse(rule, &spelling)).map_err(|error| {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            let at = owners[at] as usize;
            match error.variant {
                ErrorVariant::ParsingError { positives, .. } => Failure { at, expected: positives, is_too_deep: false },
                ErrorVariant::CustomError { .. } => Failure { at, expected: Vec::new(), is_too_deep: true },
            }
        })?;
    let mut matches: Vec<Match> = Vec::with_capacity(tokens.len() * 3 / 2 + 2);
    // While a match is open, its `after` holds the match around it.
    let mut innermost = 0;
    for event in pairs.tokens() {
        match event {
            pest::Token::Start { rule, .. } | pest::Token::End { rule, .. } if is_punctuation(rule) => {}
            pest::Token::Start { rule, pos } => {
                let first = owners[pos.pos()];
                matches.push(Match { rule, first, last: first, after: innermost });
                innermost = matches.len() as u32 - 1;
            }
            pest::Token::End { pos, .. } => {
                let after = matches.len() as u32;
                let closed = &mut matches[innermost as usize];
                closed.last = owners[pos.pos().saturating_sub(1)];
                innermost = std::mem::replace(&mut closed.after, after);
            }
        }
    }
    Ok(Parse { tokens, matches })
}

/// Where and why tokens do not follow the grammar.
pub(super) struct Failure {
    /// The first token that cannot be read; their count if more should follow.
    pub at: usize,
    /// What could stand there.
    pub expected: Vec<Rule>,
    pub is_too_deep: bool,
}

/// The rules that matched, each before those inside it.
pub(super) struct Parse<'a> {
    tokens: &'a [Token],
    matches: Vec<Match>,
}

struct Match {
    rule: Rule,
    /// Its first and last token.
    first: u32,
    last: u32,
    /// The next match that is not inside it.
    after: u32,
}

impl Parse<'_> {
    /// The outermost match.
    pub fn root(&self) -> Node<'_> {
        Node { parse: self, index: 0 }
    }
}

/// One rule where it matched.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    parse: &'a Parse<'a>,
    index: usize,
}

impl<'a> Node<'a> {
    /// The rule that matched.
    pub fn rule(self) -> Rule {
        self.parse.matches[self.index].rule
    }

    /// Its tokens; there is at least one.
    pub fn tokens(self) -> &'a [Token] {
        let found = &self.parse.matches[self.index];
        &self.parse.tokens[found.first as usize..=found.last as usize]
    }

    /// Its first token.
    pub fn token(self) -> Token {
        self.tokens()[0]
    }

    /// The matches right inside it.
    pub fn parts(self) -> Parts<'a> {
        Parts { parse: self.parse, next: self.index + 1, end: self.parse.matches[self.index].after as usize }
    }
}

/// The matches right inside a [`Node`] that are still to be read.
#[derive(Clone)]
pub(super) struct Parts<'a> {
    parse: &'a Parse<'a>,
    next: usize,
    end: usize,
}

impl<'a> Parts<'a> {
    /// The next match, which stays unread.
    pub fn peek(&self) -> Option<Node<'a>> {
        (self.next < self.end).then_some(Node { parse: self.parse, index: self.next })
    }

    /// The next match, if it is of this rule.
    pub fn optional(&mut self, rule: Rule) -> Option<Node<'a>> {
        self.peek().filter(|node| node.rule() == rule).and_then(|_| self.next())
    }

    /// The next match, where the grammar has one.
    pub fn required(&mut self) -> Node<'a> {
        self.next().expect("the grammar demands this part")
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let node = self.peek()?;
        self.next = self.parse.matches[self.next].after as usize;
        Some(node)
    }
}

/// Whether a rule has a name only so that a message can ask for it.
fn is_punctuation(rule: Rule) -> bool {
    use Rule::*;
    matches!(
        rule,
        EOI | equals | dots | open_parenthesis | close_parenthesis | close_bracket | then | otherwise | among | to | at
    )
}

/// The tokens as the grammar spells them, and for each byte of that, and for its end, the number of its token.
fn spell(text: &str, tokens: &[Token]) -> (String, Vec<u32>) {
    let mut spelling = String::with_capacity(tokens.len() + 16);
    let mut owners = Vec::with_capacity(tokens.len() + 17);
    let mut previous = Token::new(TokenKind::LineEnd, 0..0);
    for (number, &token) in (0..).zip(tokens) {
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
            kind if kind == TokenKind::Keyword || kind.is_reserved() => token.text(text),
            kind => kind.sign().unwrap_or("#"),
        };
        if would_join(previous.kind, word) {
            // No statement has these two in a row, and no rule reads a space.
            spelling.push(' ');
        }
        spelling.push_str(word);
        owners.resize(spelling.len(), number);
        previous = token;
    }
    owners.push(tokens.len() as u32);
    (spelling, owners)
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

/// The token at which the grammar would recurse past the limit on nesting.
fn too_deep_at(tokens: &[Token], depth: usize) -> Option<usize> {
    if Limit::Nesting.check(depth + tokens.len()).is_ok() {
        return None;
    }
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let follows_operand = index > 0 && tokens[index - 1].kind.ends_operand();
        match token.kind {
            TokenKind::OpenParenthesis | TokenKind::OpenBracket | TokenKind::TextStart => open.push(token.kind),
            TokenKind::If if !follows_operand => open.push(token.kind),
            TokenKind::Let if index > 0 => open.push(token.kind),
            TokenKind::CloseParenthesis | TokenKind::CloseBracket | TokenKind::TextEnd => drop(open.pop()),
            TokenKind::Else => drop(open.pop_if(|kind| *kind == TokenKind::If)),
            TokenKind::Then => drop(open.pop_if(|kind| *kind == TokenKind::Let)),
            _ => {}
        }
        if Limit::Nesting.check(depth + open.len()).is_err() {
            return Some(index);
        }
    }
    None
}
