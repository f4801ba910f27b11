//! Choices, with their budgets and costs.

use smol_str::SmolStr;

use super::{Declarer, relabel};
use crate::{
    check::{
        finding::{AmendmentFinding, DeclarationFinding, Sought},
        pending::{PendingClause, Source},
        resolve::Resolver,
    },
    program::{About, Choice, DefinitionId, Owner, Role, Symbol, Type},
    syntax::{self, ChoiceDecl, Item, MemberKind, Mode, ValueDecl},
};

impl<'a> Declarer<'a> {
    /// Declares a choice of the sheet, or one that each pick of a kind or an entry owns.
    pub(super) fn declare_choice(&mut self, owner: Owner, choice: &'a ChoiceDecl, doc: &Option<SmolStr>) {
        let (budget, spent, cost, requirements) = Default::default();
        let role = Role::Choice(Box::new(Choice { budget, spent, cost, requirements }));
        let Some(id) = self.define_named(&choice.name, choice.label.as_ref(), doc, owner, role) else {
            return;
        };
        let mut part = |name: &str, role| {
            let about = &self.program[id].about;
            let (name, label) = (format!("{}.{name}", about.name), format!("{} {name}", about.label()));
            let about = About { name: name.into(), label: Some(label.into()), doc: None, ..*about };
            let part = self.define(about, owner, role);
            self.program[part].ty = Type::Number.into();
            part
        };
        let (budget, spent, cost) =
            (part("budget", Role::Budget), part("spent", Role::Spent(id)), part("cost", Role::Cost(id)));
        self.program[id].role = Role::Choice(Box::new(Choice { budget, spent, cost, requirements: Vec::new() }));
        self.program[id].each_level = choice.each_level;
        self.program[id].each_pick = owner != Owner::Sheet;
        self.program[id].ty = self.choice_type(choice).into();
        self.declare_choice_body(id, owner, false, choice);
    }

    /// Declares a choice in a kind or an entry. One that `owner` has already is changed, unless it is given a type anew.
    pub(super) fn declare_owned_choice(
        &mut self,
        owner: Owner,
        mode: Mode,
        choice: &'a ChoiceDecl,
        doc: &Option<SmolStr>,
    ) {
        match self.existing_field(owner, &choice.name) {
            Some(id) if mode == Mode::Amend || choice.annotation.is_none() => {
                self.change_choice(id, owner, choice, doc)
            }
            None if mode == Mode::Amend => self.report_unknown_field(owner, &choice.name, None),
            _ => self.declare_choice(owner, choice, doc),
        }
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
        if let Some(id) = resolver.require(&program.names.values, name, Symbol::Definition, Sought::AmendedChoice) {
            self.change_choice(id, Owner::Sheet, choice, &item.doc);
        }
    }

    /// Amends a choice, for `owner`.
    fn change_choice(&mut self, id: DefinitionId, owner: Owner, choice: &'a ChoiceDecl, doc: &Option<SmolStr>) {
        let (Self { program, report, .. }, name) = (&mut *self, &choice.name);
        if program[id].choice().is_none() {
            return report.add(AmendmentFinding::NotAChoice { name: name.text.clone() }.at(name.span));
        }
        if choice.each_level && !program[id].each_level {
            report.add(AmendmentFinding::NotChosenEachLevel { name: name.text.clone() }.at(name.span));
        }
        self.keep_type(id, choice.annotation.as_ref());
        if self.program[id].owner == owner {
            relabel(&mut self.program[id].about, choice.label.as_ref(), doc);
        }
        self.declare_choice_body(id, owner, true, choice);
    }

    fn declare_choice_body(&mut self, id: DefinitionId, owner: Owner, amends: bool, choice: &'a ChoiceDecl) {
        self.put_in_play(id, owner, choice.now);
        if let Some(allowed) = &choice.allowed {
            self.allow(id, owner, amends, allowed);
        }
        for member in &choice.body {
            match &member.kind {
                MemberKind::Value(value) => self.declare_choice_part(id, owner, amends, value),
                MemberKind::Broken(broken) => self.excuse(broken),
                _ => {
                    let book = self.book;
                    self.pending.clauses.push(PendingClause { member, book, amends, owner, choice: Some(id) });
                }
            }
        }
    }

    fn declare_choice_part(&mut self, id: DefinitionId, owner: Owner, amends: bool, value: &'a ValueDecl) {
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
                self.program[part].formula = Some(self.formula(part, owner, false, Source::Expression(formula)));
            }
            _ => self.change_value(part, owner, amends, value, &None),
        }
    }
}
