//! The statements inside kinds and entries: which declare a field, and which give one a formula.

use smol_str::SmolStr;

use super::{Declarer, relabel};
use crate::{
    check::{
        amendments::{AmendedThing, Amendment},
        pending::{PendingClause, Source},
    },
    diagnostic::{Code, Problem},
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
                let help = self.sheet_value_advice(value);
                self.report_unknown_field(owner, &value.name, help);
            }
        }
    }

    /// The field that a name in the body of `owner` gives a formula to.
    pub(super) fn existing_field(&mut self, owner: Owner, name: &Name) -> Option<DefinitionId> {
        let nearest = self.program.nearest(self.book, &self.program.fields_named(owner, &name.text));
        nearest.first().and_then(|_| self.resolver().find_field(owner, name))
    }

    /// Reports a field that an entry's kind lacks. The field that was meant is then not missed as well.
    pub(super) fn report_unknown_field(&mut self, owner: Owner, name: &Name, help: Option<String>) {
        if let Some(meant) = self.resolver().unknown_field(owner, name, help) {
            self.pending.excused.insert((owner, Some(meant)));
        }
        self.program.suspect_names.insert(name.text.clone());
    }

    /// Advice for an entry that gives a formula to a value of the sheet, as in `defense = defense + 1`.
    fn sheet_value_advice(&self, value: &ValueDecl) -> Option<String> {
        let name = &value.name.text;
        self.program.nearest(self.book, self.program.names.values.get(name)).first()?;
        Some(match self.as_effect(value) {
            Some(effect) => format!("To change the sheet's `{name}` while this is taken, write `{name} {effect}`."),
            None => format!(
                "`{name}` is a value of the sheet. Add to it with `{name} += …`, or replace it with `{name} := …`."
            ),
        })
    }

    /// `+= 1` for `defense = defense + 1`.
    pub(super) fn as_effect(&self, value: &ValueDecl) -> Option<String> {
        let name = &value.name.text;
        value.formula.as_ref().and_then(|formula| match &formula.kind {
            ExprKind::Chain { first, links } if matches!(&first.kind, ExprKind::Name(read) if read == name) => {
                let [link] = links.as_slice() else { return None };
                let text = |span| self.program.sources.text(span);
                let usable =
                    matches!(link.operator, syntax::Infix::Add | syntax::Infix::Subtract | syntax::Infix::Multiply);
                usable.then(|| format!("{}= {}", text(link.span), text(link.operand.span)))
            }
            _ => None,
        })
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
            syntax::Role::Input if !matches!(definition.role, Role::Input) => Some("an input"),
            syntax::Role::Option if !matches!(definition.role, Role::Option) => Some("an option"),
            _ => (value.each_level && !definition.each_level).then_some("an `each level` input"),
        };
        if let Some(role) = role {
            let problem = Problem::error(Code::NotAllowed, name.span, format!("`{}` is not {role}", name.text))
                .related(definition.about.span, "declared here")
                .help(format!("It cannot become one. To give it another formula, write `{} = …`.", name.text));
            return self.report.add(problem);
        }
        if !self.may_be_given(id, name.span) {
            return;
        }
        self.keep_type(id, value.annotation.as_deref());
        if self.program[id].owner == owner {
            relabel(&mut self.program[id].about, value.label.as_ref(), doc);
        }
        if let Some(allowed) = &value.allowed {
            self.allow(id, owner, amends, allowed);
        }
        match &value.formula {
            Some(formula) => self.give(id, owner, amends, name.span, Source::Expression(formula)),
            None if value.allowed.is_none() && value.label.is_none() => {
                let problem =
                    Problem::error(Code::MissingField, name.span, format!("`{}` is given no value", name.text));
                self.report.add(problem.help(format!("Write `{} = …`.", name.text)));
                self.pending.excused.insert((owner, Some(id)));
            }
            None => {}
        }
    }

    /// Whether a definition can have a formula; if not, that is reported.
    pub(super) fn may_be_given(&mut self, id: DefinitionId, span: Span) -> bool {
        let name = &self.program[id].about.name;
        let help = match self.program[id].role {
            Role::Copies => "It counts how often the pick is taken. To limit that, set `max_copies`.".to_owned(),
            Role::Entry => "It is always the bare entry.".to_owned(),
            Role::Level => {
                "It is the character's level. To change the last one, write `amend levels 1..30`.".to_owned()
            }
            Role::Choice(_) => format!("It is a choice. Write `amend choice {name} {{ … }}`."),
            _ => return true,
        };
        self.misplaced(span, format!("`{name}` cannot be given a formula"), help);
        false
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
            let message = format!("`{}` is given twice", self.program[id].about.name);
            let problem = Problem::error(Code::Duplicate, span, message).note("the second time");
            self.report.add(problem.related(first, "the first time").help("Keep one of the two."));
        }
    }

    /// Adds an `in`.
    pub(super) fn allow(&mut self, id: DefinitionId, owner: Owner, amends: bool, allowed: &'a syntax::Expr) {
        if !matches!(self.program[id].role, Role::Input | Role::Option | Role::Choice(_)) {
            let help = "To limit a computed value, use `clamp(…)`, or a `require` in a `rule`.";
            return self.misplaced(allowed.span, "Only inputs, options and choices have an `in`", help);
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
