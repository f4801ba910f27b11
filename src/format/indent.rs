//! The indent of the later lines of a statement.

use crate::syntax::TokenKind;

/// Follows the brackets and the `if`s of one statement, token by token.
pub(super) struct Indenter {
    /// The indent of the statement's first line.
    first_line: usize,
    /// The indent of the line so far.
    line: usize,
    open: Vec<Open>,
    previous: TokenKind,
    /// The indent of the `if` or `let` whose last part starts with the next token.
    just_closed: Option<usize>,
}

/// Something whose inside is one step further right than `indent`.
struct Open {
    /// A bracket, `If`, `Let`, or `Else` for what follows an `else` that ends its line.
    kind: TokenKind,
    indent: usize,
}

impl Indenter {
    /// For a statement at this indent.
    pub fn new(indent: usize) -> Self {
        Self { first_line: indent, line: indent, open: Vec::new(), previous: TokenKind::LineEnd, just_closed: None }
    }

    /// Takes the next token, and gives the indent of its line.
    pub fn advance(&mut self, kind: TokenKind, starts_line: bool) -> usize {
        let is_clause = kind == TokenKind::For || kind == TokenKind::If && self.previous.ends_operand();
        let is_first = self.previous == TokenKind::LineEnd;
        let chained = self.just_closed.take();
        if let Some(indent) = chained.filter(|_| starts_line && self.previous == TokenKind::Else) {
            self.open.push(Open { kind: TokenKind::Else, indent });
        }
        let aligned = self.close(kind, is_clause);
        if starts_line {
            self.line =
                aligned.or(chained.filter(|_| self.previous == TokenKind::Then)).unwrap_or_else(|| self.inside());
        }
        match kind {
            TokenKind::OpenParenthesis | TokenKind::OpenBracket | TokenKind::TextStart => {
                self.open.push(Open { kind, indent: self.line });
            }
            TokenKind::If | TokenKind::Let if !is_clause && !is_first => {
                let indent = if starts_line { self.line } else { chained.unwrap_or_else(|| self.inside()) };
                self.open.push(Open { kind, indent });
            }
            _ => {}
        }
        self.previous = kind;
        self.line
    }

    /// The indent of a line that goes on with what is open.
    fn inside(&self) -> usize {
        self.open.last().map_or(self.first_line, |open| open.indent) + 1
    }

    /// Ends what a token ends, and gives the indent of the bracket, `if` or `let` that the token belongs to.
    fn close(&mut self, kind: TokenKind, is_clause: bool) -> Option<usize> {
        use TokenKind::{As, Comma, Else, If, Let, TextEnd, TextMiddle, Then, When};
        let is_closer = kind.closes_bracket() || kind == TextEnd;
        if is_closer || is_clause || matches!(kind, Then | Else | Comma | When | As | TextMiddle) {
            while self.open.pop_if(|open| open.kind == Else).is_some() {}
        }
        let &Open { kind: opener, indent } = self.open.last()?;
        match (opener, kind) {
            (If, Then) => {}
            (If, Else) | (Let, Then) => self.just_closed = self.open.pop().map(|open| open.indent),
            _ if is_closer => drop(self.open.pop()),
            _ => return None,
        }
        Some(indent)
    }
}
