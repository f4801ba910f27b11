//! The statements of the top level.

use super::Builder;
use crate::syntax::{
    ChoiceDecl, EntryDecl, Expr, ExprKind, FunctionDecl, Item, ItemKind, KindDecl, Mode, Name, Role, SectionDecl,
    TableDecl, ValueDecl,
    grammar::{Node, Parts, Rule},
    mistake,
    outline::{Block, StatementTokens},
};

impl Builder<'_> {
    /// A statement at the top level.
    pub fn item(&mut self, statement: &StatementTokens) -> Item {
        let build = |builder: &mut Self, node: Node<'_>, block: Option<&Block>| match node.rule() {
            Rule::amendment => builder.declaration(Mode::Amend, node.parts().required(), block),
            Rule::replacement => builder.declaration(Mode::Replace, node.parts().required(), block),
            _ => builder.declaration(Mode::Declare, node, block),
        };
        self.statement(statement, Rule::item, build, ItemKind::Broken)
    }

    fn declaration(&mut self, mode: Mode, node: Node<'_>, block: Option<&Block>) -> ItemKind {
        let parts = &mut node.parts();
        match node.rule() {
            Rule::value => ItemKind::Value(mode, self.sheet_value(node)),
            Rule::input => ItemKind::Value(mode, self.value(Role::Input, node)),
            Rule::book => ItemKind::Book { name: self.book_name(parts.required()), label: self.label(parts) },
            Rule::use_book => match self.label(parts) {
                Some(path) => ItemKind::UsePath(path),
                None => ItemKind::UseBook(self.book_name(parts.required())),
            },
            Rule::levels => {
                let first = self.level_number(parts.required());
                ItemKind::Levels { mode, first, last: parts.next().map(|last| self.level_number(last)) }
            }
            Rule::function => ItemKind::Function(mode, Box::new(self.function(parts))),
            Rule::kind => ItemKind::Kind(mode, Box::new(self.kind(parts, block))),
            Rule::entry => {
                let (kind, name, label) = (self.name(parts.required()), self.name(parts.required()), self.label(parts));
                ItemKind::Entry(mode, Box::new(EntryDecl { kind, name, label, body: self.body(block, Self::member) }))
            }
            Rule::entries => {
                ItemKind::Entries { kind: self.name(parts.required()), rows: self.rows(Rule::entries, parts, block) }
            }
            Rule::table | Rule::grid => {
                let (name, label, annotation) =
                    (self.name(parts.required()), self.label(parts), self.annotation(parts));
                let (is_grid, rows) = (node.rule() == Rule::grid, self.rows(node.rule(), parts, block));
                ItemKind::Table(mode, Box::new(TableDecl { is_grid, name, label, annotation, rows }))
            }
            Rule::columns => ItemKind::Columns(self.rows(Rule::columns, parts, block)),
            Rule::choice => ItemKind::Choice(mode, Box::new(self.choice(parts, block))),
            Rule::section => {
                let (name, label) = (self.name(parts.required()), self.label(parts));
                let is_apart = parts.optional(Rule::apart).is_some();
                let when = self.clause_formula(parts, Rule::condition);
                ItemKind::Section(
                    mode,
                    Box::new(SectionDecl { name, label, is_apart, when, body: self.body(block, Self::show) }),
                )
            }
            Rule::action => ItemKind::Action(mode, self.action(parts, block)),
            Rule::character => {
                let (name, label) = (self.name(parts.required()), self.label(parts));
                ItemKind::Character { name, label, body: self.body(block, Self::line) }
            }
            Rule::test => {
                let title = self.plain_text(parts.required());
                let character = parts.optional(Rule::name).map(|name| self.name(name));
                ItemKind::Test { title, character, body: self.body(block, Self::line) }
            }
            _ => ItemKind::Remove { kind: self.name(parts.required()), name: self.name(parts.required()) },
        }
    }

    /// A value, an input, an option or a helper.
    pub(super) fn value(&mut self, role: Role, node: Node<'_>) -> ValueDecl {
        let parts = &mut node.parts();
        let (name, label, annotation) = (self.name(parts.required()), self.label(parts), self.annotation(parts));
        let each_level = parts.optional(Rule::each_level).is_some();
        let each_pick = parts.optional(Rule::each_pick).map(|each| self.span_of(each.tokens()));
        ValueDecl {
            role,
            name,
            label,
            annotation: annotation.map(Box::new),
            each_level: each_level || parts.optional(Rule::each_level).is_some(),
            each_pick,
            now: parts.optional(Rule::in_play).map(|now| self.span(now.token())),
            allowed: self.clause_formula(parts, Rule::allowed).map(Box::new),
            formula: self.optional_formula(parts),
        }
    }

    /// A value of the sheet, which unlike a field needs its formula.
    fn sheet_value(&mut self, node: Node<'_>) -> ValueDecl {
        let mut value = self.value(Role::Formula, node);
        if let Some(annotation) = value.annotation.take_if(|_| value.formula.is_none()) {
            self.problems.push(mistake::missing_formula(self.text, &value.name, annotation.span));
            value.formula = Some(Expr { span: annotation.span, kind: ExprKind::Invalid });
        }
        value
    }

    pub(super) fn book_name(&self, node: Node<'_>) -> Name {
        let text = node.tokens().iter().map(|token| token.text(self.text)).collect();
        Name { text, span: self.span_of(node.tokens()) }
    }

    fn function(&mut self, parts: &mut Parts<'_>) -> FunctionDecl {
        let (name, label) = (self.name(parts.required()), self.label(parts));
        let parameters = std::iter::from_fn(|| {
            let mut parameter = parts.optional(Rule::parameter)?.parts();
            Some((self.name(parameter.required()), self.annotated_type(parameter.required())))
        });
        let parameters = parameters.collect();
        FunctionDecl { name, label, parameters, result: self.annotation(parts), body: self.formula(parts.required()) }
    }

    fn kind(&mut self, parts: &mut Parts<'_>, block: Option<&Block>) -> KindDecl {
        let (name, label) = (self.name(parts.required()), self.label(parts));
        let parent = parts.optional(Rule::parent).map(|parent| self.name(parent.parts().required()));
        let mut entries = Vec::new();
        if let Some(mut listed) = parts.optional(Rule::kind_entries).map(Node::parts) {
            while let Some(entry) = listed.next() {
                entries.push((self.name(entry), self.label(&mut listed)));
            }
        }
        KindDecl { name, label, parent, entries, body: self.body(block, Self::member) }
    }

    pub(super) fn choice(&mut self, parts: &mut Parts<'_>, block: Option<&Block>) -> ChoiceDecl {
        ChoiceDecl {
            name: self.name(parts.required()),
            label: self.label(parts),
            annotation: self.annotation(parts),
            each_level: parts.optional(Rule::each_level).is_some(),
            now: parts.optional(Rule::in_play).map(|now| self.span(now.token())),
            allowed: self.clause_formula(parts, Rule::allowed),
            body: self.body(block, Self::member),
        }
    }
}
