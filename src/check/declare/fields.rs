//! The statements inside kinds and entries: which declare a field, and which give one a formula.

use smol_str::SmolStr;

use super::{Declarer, relabel};
use crate::{
    check::{
        amendments::{AmendedThing, Amendment},
        finding::{AmendmentFinding, DeclarationFinding, FieldAdvice, WrittenEffect, WrittenRole},
        pending::{PendingClause, Source},
    },
    program::{DefinitionId, Owner, Role, Type},
    source::Span,
    syntax::{self, ExprKind, Member, MemberKind, Name, TypeExpr, ValueDecl},
};

impl<'a> Declarer<'a> {
    /// Declares the statements of a kind or an entry, or of an amendment of one.
    pub(super) fn declare_members(&mut self, owner: Owner, amends: bool, members: &'a [Member]) {
        for member in members {
            match &member.kind {
                MemberKind::Value(value) => self.declare_field(owner, amends, value, &member.doc),
                MemberKind::Columns(rows) => self.declare_columns(owner, amends, rows),
                MemberKind::Choice(mode, choice) => self.declare_owned_choice(owner, *mode, choice, &member.doc),
                MemberKind::Action(syntax::Mode::Amend, action) => self.amend_action(owner, member, action),
                MemberKind::Action(_, action) => self.declare_action(owner, amends, member, action),
                MemberKind::Broken(broken) => {
                    self.excuse(broken);
                    // A field that has lost its name could be any that is missed later.
                    self.program[self.book].incomplete |= broken.may_be_use && matches!(owner, Owner::Kind(_));
                    self.pending.excused.insert((owner, None));
                }
                _ => self.pending.clauses.push(PendingClause { member, book: self.book, amends, owner, choice: None }),
            }
        }
    }

    fn declare_field(&mut self, owner: Owner, amends: bool, value: &'a ValueDecl, doc: &Option<SmolStr>) {
        let known = self.existing_field(owner, &value.name);
        let has_type = value.annotation.is_some();
        let declares = match (owner, value.role, known) {
            (_, syntax::Role::Let, Some(field)) => !(amends && self.program[field].private),
            (_, syntax::Role::Input | syntax::Role::Option, Some(_)) | (Owner::Kind(_), _, Some(_)) => has_type,
            (Owner::Entry(_), syntax::Role::Formula, None) => amends && has_type,
            _ => known.is_none(),
        };
        match known {
            _ if declares => drop(self.define_value(owner, value, doc)),
            Some(field) => self.change_value(field, owner, amends, value, doc),
            None => {
                let is_of_sheet =
                    !self.program.nearest(self.book, self.program.names.values.get(&value.name.text)).is_empty();
                let advice = is_of_sheet.then(|| FieldAdvice::SheetValue(as_effect(value)));
                self.report_unknown_field(owner, &value.name, advice);
            }
        }
    }

    /// The field that a name in the body of `owner` gives a formula to.
    pub(super) fn existing_field(&mut self, owner: Owner, name: &Name) -> Option<DefinitionId> {
        let nearest = self.program.nearest(self.book, &self.program.fields_named(owner, &name.text));
        nearest.first().and_then(|_| self.resolver().find_field(owner, name))
    }

    /// Reports a field that an entry's kind lacks. The field that was meant is then not missed as well.
    pub(super) fn report_unknown_field(&mut self, owner: Owner, name: &Name, advice: Option<FieldAdvice>) {
        if let Some(meant) = self.resolver().unknown_field(owner, name, advice) {
            self.pending.excused.insert((owner, Some(meant)));
        }
        self.program.suspect_names.insert(name.text.clone());
    }

    /// Gives an existing value a formula, a default or an `in`, for `owner`.
    pub(super) fn change_value(
        &mut self,
        id: DefinitionId,
        owner: Owner,
        amends: bool,
        value: &'a ValueDecl,
        doc: &Option<SmolStr>,
    ) {
        let (name, definition) = (&value.name, &self.program[id]);
        let role = match value.role {
            syntax::Role::Input if !matches!(definition.role, Role::Input) => Some(WrittenRole::Input),
            syntax::Role::Option if !matches!(definition.role, Role::Option) => Some(WrittenRole::Option),
            _ => (value.each_level && !definition.each_level).then_some(WrittenRole::EachLevelInput),
        };
        if let Some(role) = role {
            let finding = AmendmentFinding::ChangesRole { definition: id, name: name.text.clone(), role };
            return self.report.add(finding.at(name.span));
        }
        if !self.may_be_given(id, name.span) {
            return;
        }
        self.keep_type(id, value.annotation.as_deref());
        self.give_to_each_pick(id, owner, value.each_pick);
        self.put_in_play(id, owner, value.now);
        if self.program[id].owner == owner {
            relabel(&mut self.program[id].about, value.label.as_ref(), doc);
        }
        if let Some(allowed) = &value.allowed {
            self.allow(id, owner, amends, allowed);
        }
        match &value.formula {
            Some(formula) => self.give(id, owner, amends, name.span, Source::Expression(formula)),
            None if value.allowed.is_none() && value.label.is_none() && value.now.or(value.each_pick).is_none() => {
                self.report.add(DeclarationFinding::GivenNoValue { name: name.text.clone() }.at(name.span));
                self.pending.excused.insert((owner, Some(id)));
            }
            None => {}
        }
    }

    /// Whether a definition can have a formula; if not, that is reported.
    pub(super) fn may_be_given(&mut self, id: DefinitionId, span: Span) -> bool {
        let is_computed = matches!(self.program[id].role, Role::Copies | Role::Entry | Role::Level | Role::Choice(_));
        if is_computed {
            self.report.add(DeclarationFinding::CannotBeGiven(id).at(span));
        }
        !is_computed
    }

    /// Reports an annotation that differs from the type that a definition has.
    pub(super) fn keep_type(&mut self, id: DefinitionId, annotation: Option<&TypeExpr>) {
        if let Some(annotation) = annotation {
            let written = self.resolver().annotation(annotation);
            if written != Type::Invalid {
                self.pending.amendments_made.push(Amendment::outright(
                    AmendedThing::Type(id, written),
                    self.book,
                    annotation.span,
                ));
            }
        }
    }

    /// Adds a formula of an existing definition, for `owner`; `span` is where it is named.
    pub(super) fn give(&mut self, id: DefinitionId, owner: Owner, amends: bool, span: Span, source: Source<'a>) {
        let formula = self.formula(id, owner, amends, source);
        if amends {
            let amendment = Amendment::outright(AmendedThing::Formula(id, owner), self.book, span);
            self.pending.amendments_made.push(Amendment { formula: Some(formula), ..amendment });
            return self.program[id].extras_mut().amendments.push((owner, formula));
        }
        let definition = &mut self.program[id];
        let first = match definition.owner == owner {
            true => Some(definition.about.span),
            false => definition.extras_mut().overrides.insert(owner, formula).map(|first| self.program[first].span),
        };
        if let Some(first) = first {
            self.report.add(DeclarationFinding::GivenTwice { definition: id, first }.at(span));
        }
    }

    /// Adds an `in`.
    pub(super) fn allow(&mut self, id: DefinitionId, owner: Owner, amends: bool, allowed: &'a syntax::Expr) {
        if !matches!(self.program[id].role, Role::Input | Role::Option | Role::Choice(_)) {
            return self.report.add(DeclarationFinding::AllowedOnComputed.at(allowed.span));
        }
        if amends {
            self.pending.amendments_made.push(Amendment::outright(
                AmendedThing::Allowed(id, owner),
                self.book,
                allowed.span,
            ));
        }
        let formula = self.formula(id, owner, false, Source::Allowed(allowed));
        self.program[id].extras_mut().allowed.push((owner, formula));
    }
}

/// The effect that a formula such as `defense = defense + 1` is probably meant as.
pub(super) fn as_effect(value: &ValueDecl) -> Option<WrittenEffect> {
    let ExprKind::Chain { first, links } = &value.formula.as_ref()?.kind else { return None };
    let (ExprKind::Name(read), [link]) = (&first.kind, links.as_slice()) else { return None };
    let usable = matches!(link.operator, syntax::Infix::Add | syntax::Infix::Subtract | syntax::Infix::Multiply);
    (usable && *read == value.name.text).then_some(WrittenEffect { sign: link.span, amount: link.operand.span })
}
