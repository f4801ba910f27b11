//! The statements of a character, a test or a section.

use super::Builder;
use crate::syntax::{
    Change, Line, LineKind, Show, Shown, Statement,
    grammar::{Node, Parts, Rule},
    lexer::TokenKind,
    outline::{Block, StatementTokens},
};

impl Builder<'_> {
    /// A statement of a character or a test.
    pub fn line(&mut self, statement: &StatementTokens) -> Line {
        self.statement(statement, Rule::line, Self::line_kind, |_| LineKind::Broken)
    }

    fn line_kind(&mut self, node: Node<'_>, block: Option<&Block>) -> LineKind {
        let parts = &mut node.parts();
        match node.rule() {
            Rule::setting => {
                let target = self.target(parts);
                let change = match parts.required().token().kind {
                    TokenKind::PlusEqual => Change::Add,
                    TokenKind::MinusEqual => Change::Remove,
                    _ => Change::Set,
                };
                LineKind::Set { target, change, value: self.formula(parts.required()) }
            }
            Rule::local => LineKind::Let { name: self.name(parts.required()), value: self.formula(parts.required()) },
            Rule::level => {
                let head = self.span_of(&node.tokens()[..node.tokens().len() - 1]);
                let first = self.level_number(parts.required());
                let last = parts.optional(Rule::integer).map_or(first, |last| self.level_number(last));
                LineKind::Level { head, first, last, body: self.body(block, Self::line) }
            }
            Rule::now => LineKind::Now(self.body(block, Self::line)),
            Rule::expect_legal => LineKind::ExpectLegal,
            Rule::expect_illegal => LineKind::ExpectIllegal(self.label(parts).map(|it| it.text).unwrap_or_default()),
            _ => LineKind::Expect(self.formula(parts.required())),
        }
    }

    /// A statement of a section.
    pub(super) fn show(&mut self, statement: &StatementTokens) -> Statement<Show> {
        let build = |builder: &mut Self, node: Node<'_>, _: Option<&Block>| {
            let parts = &mut node.parts();
            match parts.clone().nth(1).filter(|second| second.rule() == Rule::shown_columns) {
                Some(columns) => {
                    let list = builder.formula(parts.required());
                    Show::Table { list, columns: builder.all_shown(columns.parts()) }
                }
                None => Show::Values(builder.all_shown(node.parts())),
            }
        };
        self.statement(statement, Rule::section_line, build, |_| Show::Broken)
    }

    fn all_shown(&mut self, mut parts: Parts<'_>) -> Vec<Shown> {
        let shown = std::iter::from_fn(|| {
            let formula = self.optional_formula(&mut parts)?;
            Some(Shown { formula, label: self.label(&mut parts), signed: parts.optional(Rule::signed).is_some() })
        });
        shown.collect()
    }
}
