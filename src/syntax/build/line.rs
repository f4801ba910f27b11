//! The statements of a character, a test or a section.

use super::Builder;
use crate::syntax::{
    Button, Change, Line, LineKind, Notation, Show, Shown, Statement,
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
                let (target, change) = (self.target(parts), change_of(parts.required()));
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
            Rule::trial => {
                LineKind::Do { call: self.formula(parts.required()), throws: self.clause_formula(parts, Rule::throws) }
            }
            Rule::expect_outcome => match (node.tokens()[1].text(self.text), self.plain_text(parts.required()).text) {
                ("said", text) => LineKind::ExpectSaid(text),
                ("warned", text) => LineKind::ExpectWarned(text),
                (_, text) => LineKind::ExpectRefused(text),
            },
            Rule::expect_legal => LineKind::ExpectLegal,
            Rule::expect_illegal => LineKind::ExpectIllegal(self.label(parts).map(|it| it.text).unwrap_or_default()),
            _ => LineKind::Expect(self.formula(parts.required())),
        }
    }

    /// A statement of a section.
    pub(super) fn show(&mut self, statement: &StatementTokens) -> Statement<Show> {
        self.statement(statement, Rule::section_line, Self::show_kind, |_| Show::Broken)
    }

    fn show_kind(&mut self, node: Node<'_>, block: Option<&Block>) -> Show {
        let parts = &mut node.parts();
        if node.rule() == Rule::repetition {
            let clauses = self.clauses(parts.required(), self.depth).map_err(|problem| self.problems.push(*problem));
            let body = self.body(block, Self::show);
            return clauses.map_or(Show::Broken, |clauses| Show::For { clauses, body });
        }
        if parts.clone().nth(1).is_none_or(|second| second.rule() != Rule::shown_columns) {
            let (values, buttons) = self.all_shown(parts);
            return Show::Values { values, buttons, when: self.clause_formula(parts, Rule::condition) };
        }
        let (list, columns) = (self.formula(parts.required()), &mut parts.required().parts());
        let label = columns.optional(Rule::table_label).map(|label| Box::new(self.target(&mut label.parts())));
        let (columns, buttons) = self.all_shown(columns);
        Show::Table { list, label, columns, buttons, when: self.clause_formula(parts, Rule::condition) }
    }

    fn all_shown(&mut self, parts: &mut Parts<'_>) -> (Vec<Shown>, Vec<Button>) {
        let mut buttons = Vec::new();
        let shown = std::iter::from_fn(|| {
            while let Some(button) = parts.optional(Rule::button) {
                let (span, parts) = (self.span_of(button.tokens()), &mut button.parts());
                buttons.push(Button { span, action: self.formula(parts.required()), label: self.label(parts) });
            }
            Some(Shown {
                formula: self.optional_formula(parts)?,
                label: self.label(parts),
                notation: match parts.optional(Rule::notation).map(|word| word.token().text(self.text)) {
                    None => Notation::Plain,
                    Some("signed") => Notation::Signed,
                    Some("percent") => Notation::Percent,
                    Some(_) => Notation::Decimal,
                },
                maximum: self.clause_formula(parts, Rule::maximum),
                rolls: self.clause_formula(parts, Rule::rolls),
            })
        });
        (shown.collect(), buttons)
    }
}

/// What `=`, `+=` or `-=` does.
pub(super) fn change_of(sign: Node<'_>) -> Change {
    match sign.token().kind {
        TokenKind::PlusEqual => Change::Add,
        TokenKind::MinusEqual => Change::Remove,
        _ => Change::Set,
    }
}
