//! The `show` lines of sections.

use super::{Checker, Pending, lower::Lower};
use crate::{
    program::{Owner, Part, SectionId, Shown, TermKind, Type},
    syntax::{self, Show},
    words::one_line,
};

impl<'a> Checker<'a> {
    pub(super) fn check_sections(&mut self, pending: &Pending<'a>) -> Vec<(SectionId, Part)> {
        let mut parts = Vec::new();
        for &(section, book, body) in &pending.sections {
            for show in body {
                let part = match &show.kind {
                    Show::Values(values) => {
                        Part::Values(values.iter().map(|value| self.lower(book, Owner::Sheet).shown(value)).collect())
                    }
                    Show::Table { list, columns } => {
                        let mut lower = self.lower(book, Owner::Sheet);
                        let list = lower.shown(&syntax::Shown { formula: list.clone(), label: None, signed: false });
                        let stand_in = super::lower::Typed::new(list.term.span, TermKind::Broken, list.ty.clone());
                        let single = matches!(list.ty.required(), Type::Entry(..));
                        let item = if single { list.ty.required().clone() } else { lower.item_type(&stand_in) };
                        let holder = match item {
                            Type::Invalid => continue,
                            Type::Entry(kind, entry) => entry.map_or(Owner::Kind(kind), Owner::Entry),
                            _ => Owner::Sheet,
                        };
                        let column = |column| {
                            let mut lower = self.lower(book, holder);
                            lower.fields_first = true;
                            lower.bind("it", item.clone());
                            lower.shown(column)
                        };
                        Part::Table(list, columns.iter().map(column).collect())
                    }
                    Show::Broken => continue,
                };
                parts.push((section, part));
            }
        }
        parts
    }
}

impl Lower<'_, '_> {
    fn shown(&mut self, shown: &syntax::Shown) -> Shown {
        let (program, span) = (self.program, shown.formula.span);
        let typed = self.expression(&shown.formula, None);
        let (definition, label) = match &typed.term.kind {
            TermKind::Read(id) => (Some(*id), program[*id].about.label()),
            TermKind::Field(owner, id) => {
                let whose = match owner.kind {
                    TermKind::Read(value) => Some(&program[value].about),
                    _ => owner.constant_entry().map(|entry| &program[entry].about),
                };
                let label = program[*id].about.label();
                (
                    Some(*id),
                    whose.map_or_else(|| label.clone(), |whose| crate::words::label_with_owner(&whose.label(), &label)),
                )
            }
            _ => (None, one_line(self.source(span))),
        };
        let label = shown.label.as_ref().map_or(label, |label| label.text.to_string());
        let term = if self.broken { self.broken_term(span) } else { typed.term };
        Shown { label, term, ty: typed.ty, signed: shown.signed, definition }
    }
}
