//! Choices, with their budgets and costs.

use super::{Declarer, relabel};
use crate::{
    check::{
        finding::{AmendmentFinding, DeclarationFinding, Sought},
        pending::{PendingClause, Source},
        resolve::Resolver,
    },
    program::{About, Choice, DefinitionId, Owner, Role, Symbol, Type},
    syntax::{self, ChoiceDecl, Item, MemberKind, ValueDecl},
};

impl<'a> Declarer<'a> {
    pub(super) fn declare_choice(&mut self, item: &Item, choice: &'a ChoiceDecl) {
        let (budget, spent, cost, requirements) = Default::default();
        let role = Role::Choice(Box::new(Choice { budget, spent, cost, requirements }));
        let Some(id) = self.define_named(&choice.name, choice.label.as_ref(), &item.doc, Owner::Sheet, role) else {
            return;
        };
        let mut part = |name: &str, role| {
            let about = &self.program[id].about;
            let (name, label) = (format!("{}.{name}", about.name), format!("{} {name}", about.label()));
            let about = About { name: name.into(), label: Some(label.into()), doc: None, ..*about };
            let part = self.define(about, Owner::Sheet, role);
            self.program[part].ty = Type::Number.into();
            part
        };
        let (budget, spent, cost) =
            (part("budget", Role::Budget), part("spent", Role::Spent(id)), part("cost", Role::Cost(id)));
        self.program[id].role = Role::Choice(Box::new(Choice { budget, spent, cost, requirements: Vec::new() }));
        self.program[id].each_level = choice.each_level;
        self.program[id].ty = self.choice_type(choice).into();
        self.declare_choice_body(id, false, choice);
    }

    fn choice_type(&mut self, choice: &ChoiceDecl) -> Type {
        let ty = choice.annotation.as_ref().map(|annotation| self.resolver().annotation(annotation));
        let one = ty.as_ref().map(|ty| ty.item().unwrap_or(ty.required()));
        if matches!(one, Some(Type::Entry(..) | Type::Invalid)) {
            return ty.unwrap_or(Type::Invalid);
        }
        let span = choice.annotation.as_ref().map_or(choice.name.span, |annotation| annotation.span);
        self.report.add(DeclarationFinding::ChoiceOfNoKind.at(span));
        Type::Invalid
    }

    pub(super) fn amend_choice(&mut self, item: &Item, choice: &'a ChoiceDecl) {
        let Self { program, report, book, .. } = self;
        let name = &choice.name;
        let mut resolver = Resolver { program, book: *book, report };
        let Some(id) = resolver.require(&program.names.values, name, Symbol::Definition, Sought::AmendedChoice) else {
            return;
        };
        if program[id].choice().is_none() {
            return report.add(AmendmentFinding::NotAChoice { name: name.text.clone() }.at(name.span));
        }
        if choice.each_level && !program[id].each_level {
            report.add(AmendmentFinding::NotChosenEachLevel { name: name.text.clone() }.at(name.span));
        }
        self.keep_type(id, choice.annotation.as_ref());
        relabel(&mut self.program[id].about, choice.label.as_ref(), &item.doc);
        self.declare_choice_body(id, true, choice);
    }

    fn declare_choice_body(&mut self, id: DefinitionId, amends: bool, choice: &'a ChoiceDecl) {
        self.put_in_play(id, Owner::Sheet, choice.now);
        if let Some(allowed) = &choice.allowed {
            self.allow(id, Owner::Sheet, amends, allowed);
        }
        for member in &choice.body {
            match &member.kind {
                MemberKind::Value(value) => self.declare_choice_part(id, amends, value),
                MemberKind::Broken(broken) => self.excuse(broken),
                _ => {
                    let (book, owner) = (self.book, Owner::Sheet);
                    self.pending.clauses.push(PendingClause { member, book, amends, owner, choice: Some(id) });
                }
            }
        }
    }

    fn declare_choice_part(&mut self, id: DefinitionId, amends: bool, value: &'a ValueDecl) {
        let (name, Some(choice)) = (&value.name, self.program[id].choice()) else { return };
        let part = match (name.text.as_str(), value.role) {
            ("budget", syntax::Role::Formula) => choice.budget,
            ("cost", syntax::Role::Formula) => choice.cost,
            _ => {
                self.resolver().unknown(name, Sought::ChoicePart, ["budget", "cost"]);
                self.program.suspect_names.insert("budget".into());
                return;
            }
        };
        match &value.formula {
            Some(formula) if !amends && self.program[part].formula.is_none() => {
                self.program[part].about.span = name.span;
                self.program[part].formula = Some(self.formula(part, Owner::Sheet, false, Source::Expression(formula)));
            }
            _ => self.change_value(part, Owner::Sheet, amends, value, &None),
        }
    }
}
