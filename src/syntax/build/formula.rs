//! Formulas, their operands, and types.

use super::{
    Builder, Built,
    operator::{Precedence, with_stack},
};
use crate::{
    limit::Limit,
    syntax::{
        Argument, Clause, Expr, ExprKind, Name, Piece, TypeExpr, TypeKind,
        grammar::{self, Node, Parts, Rule},
        lexer::{Token, TokenKind},
        mistake,
    },
};

impl Builder<'_> {
    /// The formula that these tokens spell, without comments or line ends; an invalid one after an error.
    pub fn formula_of(&mut self, tokens: &[Token]) -> Expr {
        match grammar::read(Rule::formula, self.text, tokens, self.depth) {
            Ok(parse) => self.formula(parse.root()),
            Err(failure) => {
                self.report(Rule::formula, tokens, &failure);
                self.invalid(tokens)
            }
        }
    }

    /// A whole formula; an invalid one after an error.
    pub(super) fn formula(&mut self, node: Node<'_>) -> Expr {
        let built = self.expression(node, self.depth);
        self.or_invalid(built, node)
    }

    /// The formula that comes next, if one does.
    pub(super) fn optional_formula(&mut self, parts: &mut Parts<'_>) -> Option<Expr> {
        parts.optional(Rule::expression).map(|node| self.formula(node))
    }

    /// The formula of the clause that comes next, if it is of this rule.
    pub(super) fn clause_formula(&mut self, parts: &mut Parts<'_>, rule: Rule) -> Option<Expr> {
        parts.optional(rule).map(|clause| self.formula(clause.parts().required()))
    }

    /// The operand that a statement starts with.
    pub(super) fn target(&mut self, parts: &mut Parts<'_>) -> Expr {
        let first = parts.clone().required();
        let built = self.operand(parts, self.depth);
        while parts.optional(Rule::suffix).is_some() {}
        self.or_invalid(built, first)
    }

    fn or_invalid(&mut self, built: Built<Expr>, node: Node<'_>) -> Expr {
        built.unwrap_or_else(|problem| {
            self.problems.push(*problem);
            self.invalid(node.tokens())
        })
    }

    /// A formula whose error is reported.
    pub(super) fn invalid(&self, tokens: &[Token]) -> Expr {
        Expr { span: self.span_of(tokens), kind: ExprKind::Invalid }
    }

    /// A formula or a part of one, at this level of nesting.
    pub(super) fn expression(&self, node: Node<'_>, depth: usize) -> Built<Expr> {
        self.operation(&mut node.parts(), Precedence::Or, depth)
    }

    /// The level of nesting inside a match, unless it is past the limit.
    pub(super) fn deeper(&self, depth: usize, node: Node<'_>) -> Built<usize> {
        Limit::Nesting.check(depth + 1).map_err(|_| mistake::too_deep(self.span(node.token())))?;
        Ok(depth + 1)
    }

    /// Reads an operand with its suffixes. Each suffix is one level of nesting around all that is before it.
    pub(super) fn operand(&self, parts: &mut Parts<'_>, mut depth: usize) -> Built<Expr> {
        let node = parts.required();
        for suffix in parts.clone().take_while(|next| next.rule() == Rule::suffix) {
            depth = self.deeper(depth, suffix)?;
        }
        let kind = match node.rule() {
            Rule::atom if node.tokens().len() > 1 => self.character_from(node)?,
            Rule::atom => self.atom(node.token())?,
            _ => with_stack(|| self.bracketed(node, self.deeper(depth, node)?))?,
        };
        let mut operand = Expr { span: self.span_of(node.tokens()), kind };
        while let Some(suffix) = parts.optional(Rule::suffix) {
            let span = operand.span.to(self.span_of(suffix.tokens()));
            operand = Expr { span, kind: with_stack(|| self.suffixed(operand, suffix, depth))? };
            depth -= 1;
        }
        Ok(operand)
    }

    fn bracketed(&self, node: Node<'_>, depth: usize) -> Built<ExprKind> {
        let mut parts = node.parts();
        match node.rule() {
            Rule::group => {
                let group = ExprKind::Group(Box::new(self.expression(parts.required(), depth)?));
                let Some(sides) = parts.next() else { return Ok(group) };
                let span = self.span_of(&node.tokens()[..node.tokens().len() - 1]);
                self.dice(sides.token(), Some(Expr { span, kind: group }))
            }
            Rule::list => match parts.clone().nth(1).filter(|second| second.rule() == Rule::clauses) {
                Some(_) => Ok(self.comprehension(self.expression(parts.required(), depth)?, &mut parts, depth)?.kind),
                None => self.items(parts, depth).map(ExprKind::List),
            },
            _ => {
                let mut pieces = Vec::from_iter(self.piece(node.token(), node.token())?);
                for part in parts {
                    pieces.extend(match part.rule() {
                        Rule::expression => Some(Piece::Formula(self.expression(part, depth)?)),
                        _ => self.piece(part.token(), node.token())?,
                    });
                }
                Ok(ExprKind::Text(pieces))
            }
        }
    }

    /// The items of a list, each with its `when`.
    fn items(&self, mut parts: Parts<'_>, depth: usize) -> Built<Vec<Expr>> {
        let mut items = Vec::with_capacity(parts.clone().count());
        while let Some(node) = parts.next() {
            let item = self.expression(node, depth)?;
            items.push(match parts.optional(Rule::condition) {
                Some(when) => {
                    let condition = Box::new(self.expression(when.parts().required(), depth)?);
                    let span = item.span.to(condition.span);
                    Expr { span, kind: ExprKind::Conditional { item: Box::new(item), condition } }
                }
                None => item,
            });
        }
        Ok(items)
    }

    fn suffixed(&self, owner: Expr, suffix: Node<'_>, depth: usize) -> Built<ExprKind> {
        let mut parts = suffix.parts();
        Ok(match suffix.token().kind {
            TokenKind::OpenBracket => {
                let keys = parts.map(|key| self.expression(key, depth)).collect::<Built<_>>()?;
                ExprKind::Index { owner: Box::new(owner), keys }
            }
            TokenKind::OpenParenthesis => {
                ExprKind::Call { callee: Box::new(owner), arguments: self.arguments(parts, depth)? }
            }
            TokenKind::ColonColon => match owner.kind {
                ExprKind::Name(text) => {
                    ExprKind::Qualified(Box::new((Name { text, span: owner.span }, self.name(parts.required()))))
                }
                // `master.spell::Fire` is an entry of another character, whose name has its kind before it.
                ExprKind::Field { owner, name: kind, optional } if !kind.text.contains(':') => {
                    let entry = self.name(parts.required());
                    let name =
                        Name { text: format!("{}::{}", kind.text, entry.text).into(), span: kind.span.to(entry.span) };
                    ExprKind::Field { owner, name: Box::new(name), optional }
                }
                _ => return Err(mistake::not_a_kind(self.span(suffix.token())).into()),
            },
            dot => {
                let name = Box::new(self.name(parts.required()));
                ExprKind::Field { owner: Box::new(owner), name, optional: dot == TokenKind::QuestionDot }
            }
        })
    }

    fn arguments(&self, mut parts: Parts<'_>, depth: usize) -> Built<Vec<Argument>> {
        let mut arguments = Vec::with_capacity(parts.clone().count());
        while let Some(node) = parts.next() {
            let (mut name, mut value) = (None, self.expression(node, depth)?);
            if let Some(given) = parts.optional(Rule::argument_value) {
                if !matches!(value.kind, ExprKind::Name(_) | ExprKind::Field { optional: false, .. }) {
                    return Err(mistake::single_equals(self.span(given.token())).into());
                }
                name = Some(Box::new(std::mem::replace(&mut value, self.expression(given.parts().required(), depth)?)));
                if parts.peek().is_some_and(|next| next.rule() == Rule::clauses) {
                    return Err(mistake::single_equals(self.span(given.token())).into());
                }
            }
            if parts.peek().is_some_and(|next| next.rule() == Rule::clauses) {
                value = self.comprehension(value, &mut parts, depth)?;
            }
            arguments.push(Argument { name, value });
        }
        Ok(arguments)
    }

    /// Reads the clauses and the `by` that follow an item.
    fn comprehension(&self, item: Expr, parts: &mut Parts<'_>, depth: usize) -> Built<Expr> {
        let (clauses, order) = (parts.required(), parts.optional(Rule::order));
        let span = item.span.to(self.span_of(order.unwrap_or(clauses).tokens()));
        let clauses = self.clauses(clauses, depth)?;
        let key = order.map(|order| self.expression(order.parts().required(), depth)).transpose()?.map(Box::new);
        Ok(Expr { span, kind: ExprKind::Comprehension { item: Box::new(item), clauses, key } })
    }

    /// The `for` and `if` of a list or a block. Each `for` after the first is one more level of nesting.
    pub(super) fn clauses(&self, node: Node<'_>, mut depth: usize) -> Built<Vec<Clause>> {
        let clauses = node.parts().enumerate().map(|(index, clause)| {
            let mut parts = clause.parts();
            Ok(match parts.optional(Rule::name) {
                Some(name) => {
                    depth = if index > 0 { self.deeper(depth, clause)? } else { depth };
                    Clause::For(self.name(name), self.expression(parts.required(), depth)?)
                }
                None => Clause::If(self.expression(parts.required(), depth)?),
            })
        });
        clauses.collect()
    }

    /// The `: Type` that comes next, if one does.
    pub(super) fn annotation(&self, parts: &mut Parts<'_>) -> Option<TypeExpr> {
        parts.optional(Rule::annotation).map(|node| self.annotated_type(node))
    }

    /// The type of a `: Type`.
    pub(super) fn annotated_type(&self, annotation: Node<'_>) -> TypeExpr {
        self.type_name(annotation.parts().required())
    }

    fn type_name(&self, node: Node<'_>) -> TypeExpr {
        let mut parts = node.parts();
        let inner = parts.required();
        let kind = match inner.rule() {
            Rule::name => TypeKind::Named(self.name(inner).text),
            Rule::book_name | Rule::label => self.character_type(inner),
            _ => TypeKind::List(Box::new(self.type_name(inner))),
        };
        let (tokens, marks) = (node.tokens(), parts.next().map_or(0, |marks| marks.tokens().len()));
        let plain = TypeExpr { span: self.span_of(&tokens[..tokens.len() - marks]), kind };
        match marks {
            0 => plain,
            _ => TypeExpr { span: self.span_of(tokens), kind: TypeKind::Optional(Box::new(plain)) },
        }
    }
}
