//! Groups a flat run of operands and operators by precedence.

use super::{Builder, Built};
use crate::syntax::{
    Expr, ExprKind, Infix, Link, Prefix,
    grammar::{Node, Parts, Rule},
    lexer::TokenKind,
    mistake,
};

/// How tightly an operator binds, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Otherwise,
    Range,
    Sum,
    Product,
    Sign,
    Power,
}

impl Precedence {
    /// The loosest operator that can stand in the right operand of this one.
    fn on_the_right(self) -> Self {
        match self {
            Self::Or => Self::And,
            Self::And | Self::Not => Self::Not,
            Self::Comparison => Self::Otherwise,
            Self::Otherwise => Self::Range,
            Self::Range => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product | Self::Sign | Self::Power => Self::Sign,
        }
    }
}

/// What an operator between operands is, and how tightly it binds; `..` is no [`Infix`].
fn infix(kind: TokenKind) -> (Option<Infix>, Precedence) {
    let (operator, precedence) = match kind {
        TokenKind::Caret => (Infix::Power, Precedence::Power),
        TokenKind::Star => (Infix::Multiply, Precedence::Product),
        TokenKind::Slash => (Infix::Divide, Precedence::Product),
        TokenKind::SlashSlash => (Infix::FloorDivide, Precedence::Product),
        TokenKind::Plus => (Infix::Add, Precedence::Sum),
        TokenKind::Minus => (Infix::Subtract, Precedence::Sum),
        TokenKind::QuestionQuestion => (Infix::Otherwise, Precedence::Otherwise),
        TokenKind::EqualEqual => (Infix::Equal, Precedence::Comparison),
        TokenKind::NotEqual => (Infix::NotEqual, Precedence::Comparison),
        TokenKind::Less => (Infix::Less, Precedence::Comparison),
        TokenKind::LessEqual => (Infix::AtMost, Precedence::Comparison),
        TokenKind::Greater => (Infix::Greater, Precedence::Comparison),
        TokenKind::GreaterEqual => (Infix::AtLeast, Precedence::Comparison),
        TokenKind::In => (Infix::In, Precedence::Comparison),
        TokenKind::Is => (Infix::Is, Precedence::Comparison),
        TokenKind::And => (Infix::And, Precedence::And),
        TokenKind::Or => (Infix::Or, Precedence::Or),
        _ => return (None, Precedence::Range),
    };
    (Some(operator), precedence)
}

impl Builder<'_> {
    /// Reads an operand and every operator after it that binds at least as tightly as `loosest`.
    pub(super) fn operation(&self, parts: &mut Parts<'_>, loosest: Precedence, depth: usize) -> Built<Expr> {
        let mut left = match parts.optional(Rule::prefix) {
            Some(prefix) => self.prefixed(prefix, parts, loosest, depth)?,
            None => self.operand(parts, depth)?,
        };
        while let Some(node) = parts.peek() {
            let (operator, precedence) = infix(node.token().kind);
            if precedence < loosest {
                break;
            }
            if matches!(left.kind, ExprKind::Range(..)) && precedence >= Precedence::Range {
                return Err(mistake::operator_after_range(self.text, self.span(node.token())).into());
            }
            left = match operator {
                Some(_) => self.chain(left, parts, precedence, depth)?,
                None => {
                    let dots = parts.required();
                    self.range(Some(left), dots, parts, depth)?
                }
            };
        }
        Ok(left)
    }

    /// Reads the operators of one precedence that follow `first`.
    fn chain(&self, first: Expr, parts: &mut Parts<'_>, precedence: Precedence, depth: usize) -> Built<Expr> {
        let mut links: Vec<Link> = Vec::with_capacity(1);
        while let Some(node) = parts.peek()
            && let (Some(operator), found) = infix(node.token().kind)
            && found == precedence
        {
            parts.next();
            let span = self.span(node.token());
            let depth = if precedence == Precedence::Power { self.deeper(depth, node)? } else { depth };
            let operand = self.operation(parts, precedence.on_the_right(), depth)?;
            let link = Link { operator, span, operand };
            match (precedence, links.first(), &link.operand.kind) {
                (Precedence::Comparison, Some(earlier), _) => {
                    return Err(mistake::chained_comparison(self.text, &first, earlier, &link).into());
                }
                (Precedence::Otherwise, _, ExprKind::Chain { first: fallback, .. }) => {
                    return Err(mistake::arithmetic_after_otherwise(self.text, &first, fallback, &link.operand).into());
                }
                _ => links.push(link),
            }
        }
        let span = links.last().map_or(first.span, |last| first.span.to(last.operand.span));
        Ok(Expr { span, kind: ExprKind::Chain { first: Box::new(first), links } })
    }

    /// Reads what follows the `..` of a range.
    fn range(&self, start: Option<Expr>, dots: Node<'_>, parts: &mut Parts<'_>, depth: usize) -> Built<Expr> {
        let is_closed = parts.peek().is_some_and(|next| !matches!(next.rule(), Rule::infix | Rule::range));
        let end = is_closed.then(|| self.operation(parts, Precedence::Sum, depth)).transpose()?;
        let span = |side: &Option<Expr>| side.as_ref().map_or(self.span(dots.token()), |side| side.span);
        Ok(Expr { span: span(&start).to(span(&end)), kind: ExprKind::Range(start.map(Box::new), end.map(Box::new)) })
    }

    /// Reads what follows a sign, a `not`, a `..`, or the head of an `if` or a `let`.
    fn prefixed(&self, prefix: Node<'_>, parts: &mut Parts<'_>, loosest: Precedence, depth: usize) -> Built<Expr> {
        let (start, depth) = (self.span(prefix.token()), self.deeper(depth, prefix)?);
        let (operator, precedence) = match prefix.token().kind {
            TokenKind::If => return with_stack(|| self.conditional(prefix, parts, depth)),
            TokenKind::Let => return with_stack(|| self.local(prefix, parts, depth)),
            TokenKind::Plus => (Some(Prefix::Plus), Precedence::Sign),
            TokenKind::Minus => (Some(Prefix::Minus), Precedence::Sign),
            TokenKind::Not => (Some(Prefix::Not), Precedence::Not),
            _ => (None, Precedence::Range),
        };
        if let Some(least) = self.least_integer(prefix, parts) {
            return Ok(least);
        }
        let built = match operator {
            None => with_stack(|| self.range(None, prefix, parts, depth))?,
            Some(operator) => {
                let operand = with_stack(|| self.operation(parts, precedence, depth))?;
                Expr { span: start.to(operand.span), kind: ExprKind::Unary(operator, Box::new(operand)) }
            }
        };
        if precedence < loosest {
            return Err(mistake::needs_parentheses(self.text, start, built.span).into());
        }
        Ok(built)
    }

    /// Reads the one whole number whose digits fit in 64 bits only together with its sign.
    fn least_integer(&self, prefix: Node<'_>, parts: &mut Parts<'_>) -> Option<Expr> {
        let mut ahead = parts.clone();
        let digits = ahead.optional(Rule::atom).filter(|_| prefix.token().kind == TokenKind::Minus)?.token();
        let is_least = digits.text(self.text).bytes().filter(|&byte| byte != b'_').eq(*b"9223372036854775808");
        let is_whole =
            ahead.peek().is_none_or(|next| next.rule() != Rule::suffix && next.token().kind != TokenKind::Caret);
        (is_least && is_whole).then(|| {
            *parts = ahead;
            Expr { span: self.span_of(&[prefix.token(), digits]), kind: ExprKind::Int(i64::MIN) }
        })
    }

    fn conditional(&self, first: Node<'_>, parts: &mut Parts<'_>, depth: usize) -> Built<Expr> {
        let mut branches = Vec::with_capacity(1);
        let mut next = Some(first);
        while let Some(head) = next {
            let mut inner = head.parts();
            branches.push((self.expression(inner.required(), depth)?, self.expression(inner.required(), depth)?));
            next = parts.peek().filter(|node| node.token().kind == TokenKind::If).and_then(|_| parts.next());
        }
        let otherwise = Box::new(self.operation(parts, Precedence::Or, depth)?);
        Ok(Expr { span: self.span(first.token()).to(otherwise.span), kind: ExprKind::If { branches, otherwise } })
    }

    fn local(&self, head: Node<'_>, parts: &mut Parts<'_>, depth: usize) -> Built<Expr> {
        let mut inner = head.parts();
        let name = Box::new(self.name(inner.required()));
        let value = Box::new(self.expression(inner.required(), depth)?);
        let body = Box::new(self.operation(parts, Precedence::Or, depth)?);
        Ok(Expr { span: self.span(head.token()).to(body.span), kind: ExprKind::Let { name, value, body } })
    }
}

/// Runs one more level of nesting, on a new stack if this one is nearly used up.
pub(super) fn with_stack<T>(build: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 2 << 20, build)
}
