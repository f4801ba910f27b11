//! The lines of sections.

use indexmap::IndexMap;

use super::{
    Checker, Pending,
    finding::TypeFinding,
    lower::{Lower, Typed},
};
use crate::{
    program::{
        Button, Generator, Member, Notation, Owner, Part, Placement, Program, SectionId, Shown, Term, TermKind, Type,
    },
    syntax::{self, Expr, Show, Statement},
    words::{label_with_owner, one_line},
};

/// The checked lines of a section and of its amendments.
pub(super) struct SectionLines {
    section: SectionId,
    when: Option<Generator>,
    parts: Vec<Part>,
    layout: Vec<Placement>,
    buttons: Vec<(usize, Button)>,
}

impl SectionLines {
    /// Puts the lines into their section.
    pub(super) fn store(self, program: &mut Program) {
        let section = &mut program[self.section];
        (section.when, section.parts, section.layout) = (self.when, self.parts, self.layout);
        section.buttons = self.buttons;
    }
}

impl<'a> Checker<'a> {
    pub(super) fn check_sections(&mut self, pending: &Pending<'a>) -> Vec<SectionLines> {
        let mut all = IndexMap::new();
        for pending in &pending.sections {
            let (section, written) = (pending.section, pending.written);
            let empty =
                || SectionLines { section, when: None, parts: Vec::new(), layout: Vec::new(), buttons: Vec::new() };
            let (lines, mut lower) = (all.entry(section).or_insert_with(empty), self.lower(pending.book, Owner::Sheet));
            let when = written.when.as_ref().map(|when| lower.guard(when));
            let layout = lower.section_lines(&written.body, lines);
            match when {
                Some(when) if pending.amends => lines.layout.push(Placement::Group(vec![when], layout)),
                when => {
                    lines.when = lines.when.take().or(when);
                    lines.layout.extend(layout);
                }
            }
        }
        all.into_values().collect()
    }
}

impl Lower<'_, '_> {
    /// Checks the lines of a block, adds those that show something to `section`, and gives their layout.
    fn section_lines(&mut self, lines: &[Statement<Show>], section: &mut SectionLines) -> Vec<Placement> {
        let placement =
            |line: &Statement<Show>| self.scoped(|this| crate::stack::deeper(|| this.section_line(line, section)));
        lines.iter().filter_map(placement).collect()
    }

    fn section_line(&mut self, line: &Statement<Show>, section: &mut SectionLines) -> Option<Placement> {
        let (when, (part, buttons)) = match &line.kind {
            Show::Values { values, buttons, when } => {
                let (when, bound_names) = (when.as_ref().map(|when| self.guard(when)), self.locals.len());
                let values = values.iter().map(|value| self.shown(value, bound_names)).collect();
                (when, (Part::Values(values), buttons.iter().filter_map(|button| self.button(button)).collect()))
            }
            Show::Table { list, label, columns, buttons, when } => (
                when.as_ref().map(|when| self.guard(when)),
                self.shown_table(list, label.as_deref(), columns, buttons)?,
            ),
            Show::For { clauses, body } => {
                self.broken = false;
                let (generators, is_broken) = (self.generators(clauses, false), self.broken);
                let inside = self.section_lines(body, section);
                return (!is_broken).then_some(Placement::Group(generators, inside));
            }
            Show::Broken => return None,
        };
        let placement = Placement::Part(section.parts.len());
        section.buttons.extend(buttons.into_iter().map(|button| (section.parts.len(), button)));
        section.parts.push(part);
        Some(match when {
            Some(when) => Placement::Group(vec![when], vec![placement]),
            None => placement,
        })
    }

    /// Checks a `when`. What it tests is known until the scope ends.
    fn guard(&mut self, when: &Expr) -> Generator {
        self.broken = false;
        let condition = self.condition(when);
        self.assume(&condition, true);
        Generator::If(self.unless_broken(condition))
    }

    fn shown_table(
        &mut self,
        list: &Expr,
        label: Option<&Expr>,
        columns: &[syntax::Shown],
        buttons: &[syntax::Button],
    ) -> Option<(Part, Vec<Button>)> {
        let bound_names = self.locals.len();
        let mut list = self.bare_shown(list, bound_names);
        list.title = label.map(|label| self.formula_of_type(label, &Type::Text));
        let stand_in = Typed::new(list.term.span, TermKind::Broken, list.ty.clone());
        let single = matches!(list.ty.required(), Type::Entry(..) | Type::Character(_));
        let item = if single { list.ty.required().clone() } else { self.item_type(&stand_in) };
        let holder = match item {
            Type::Invalid => return None,
            Type::Entry(kind, entry) => entry.map_or(Owner::Kind(kind), Owner::Entry),
            _ => Owner::Sheet,
        };
        self.in_row_of(holder, &item.clone(), |this| {
            this.bind("it", item);
            let columns =
                columns.iter().map(|column| Shown { owner_in_label: None, ..this.shown(column, bound_names) });
            let table = Part::Table(Box::new(list), columns.collect());
            Some((table, buttons.iter().filter_map(|button| this.button(button)).collect()))
        })
    }

    fn shown(&mut self, written: &syntax::Shown, bound_names: usize) -> Shown {
        let mut shown = Shown { notation: written.notation, ..self.bare_shown(&written.formula, bound_names) };
        if let Some(label) = &written.label {
            (shown.label, shown.owner_in_label) = (label.text.to_string(), None);
        }
        match written.notation {
            Notation::Percent => self.demand_number(&shown, shown.ty.innermost(), "percent"),
            Notation::Decimal => self.demand_number(&shown, shown.ty.innermost(), "decimal"),
            Notation::Plain | Notation::Signed => {}
        }
        if let Some(maximum) = &written.maximum {
            let notation = if shown.notation == Notation::Signed { Notation::Plain } else { shown.notation };
            let maximum = Shown { notation, ..self.bare_shown(maximum, bound_names) };
            [&shown, &maximum].into_iter().for_each(|side| self.demand_number(side, side.ty.required(), "of"));
            shown.maximum = Some(Box::new(maximum));
        }
        shown.rolls = written.rolls.as_ref().map(|dice| self.formula_of_type(dice, &Type::Dice.optional()));
        shown
    }

    /// A formula as it is shown without any word after it.
    fn bare_shown(&mut self, formula: &Expr, bound_names: usize) -> Shown {
        self.broken = false;
        let (program, typed) = (self.program, self.expression(formula, None));
        let (definition, label, owner_in_label) = match &typed.term.kind {
            TermKind::Read(id) => (Some(*id), program[*id].about.label(), None),
            TermKind::Field(owner, id) => {
                let whose = match owner.kind {
                    TermKind::Read(value) => Some(&program[value].about),
                    _ => owner.constant_entry().map(|entry| &program[entry].about),
                };
                let label = program[*id].about.label();
                let label = whose.map_or_else(|| label.clone(), |whose| label_with_owner(&whose.label(), &label));
                (Some(*id), label, if let TermKind::Local(local) = owner.kind { Some(local) } else { None })
            }
            TermKind::OfCharacter(character, member) if let Member::Value(_) | Member::Name = **member => {
                let label = if let Member::Value(id) = **member { program[id].about.label() } else { "Name".into() };
                match &character.kind {
                    TermKind::Read(value) => (None, label_with_owner(&program[*value].about.label(), &label), None),
                    TermKind::Character(named) => (None, label_with_owner(&named.name.name, &label), None),
                    TermKind::Local(local) => (None, label, Some(*local)),
                    _ => (None, label, None),
                }
            }
            _ => (None, one_line(self.source(formula.span)), None),
        };
        let term = if self.broken { self.broken_term(formula.span) } else { typed.term };
        let (title, notation, maximum, rolls) = Default::default();
        Shown { label, title, term, ty: typed.ty, notation, maximum, rolls, definition, bound_names, owner_in_label }
    }

    fn formula_of_type(&mut self, formula: &Expr, ty: &Type) -> Term {
        self.broken = false;
        let term = self.expect(formula, ty);
        self.unless_broken(term)
    }

    fn demand_number(&mut self, shown: &Shown, ty: &Type, word: &'static str) {
        if !self.program.serves(ty, &Type::Number) {
            self.fail(TypeFinding::ShownIsNoNumber { word, found: shown.ty.clone() }.at(shown.term.span));
        }
    }
}
