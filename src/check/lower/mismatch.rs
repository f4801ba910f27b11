//! Values that are of another type than their place needs.

use super::{Lower, Typed};
use crate::{
    check::finding::{Alternatives, Finding, Mismatch, TypeFinding},
    program::{Owner, Term, TermKind, Type},
    syntax::Infix,
};

impl Lower<'_, '_> {
    /// The term, if its type serves as `needed`.
    pub fn coerce(&mut self, typed: Typed, needed: &Type) -> Term {
        self.broken |= *needed == Type::Invalid;
        if self.program.serves(&typed.ty, needed) {
            return typed.term;
        }
        self.fail(self.mismatch(&typed, needed)).term
    }

    /// The error for a value that does not serve as `needed`.
    pub fn mismatch(&self, typed: &Typed, needed: &Type) -> Finding {
        let (span, found, program) = (typed.term.span, &typed.ty, self.program);
        if found.is_optional() && *found.required() != Type::Nothing && program.serves(found.required(), needed) {
            return TypeFinding::MaybeNone { field: None, ty: found.clone() }.at(span);
        }
        if let Some(finding) = self.lacks_book(typed, needed) {
            return finding;
        }
        if self.may_throw && *found == Type::Dice && program.serves(&Type::Int, needed) {
            return crate::check::finding::ActionFinding::DiceNotThrown.at(span);
        }
        let is_constant = matches!(typed.term.kind, TermKind::Constant(_));
        if *found == Type::Number && *needed.required() == Type::Int {
            let divides = matches!(&typed.term.kind, TermKind::Chain(_, steps) if steps.iter().any(|step| step.operator == Infix::Divide));
            return TypeFinding::NeedsRounding { is_constant, divides }.at(span);
        }
        if *found.innermost() == Type::Number && *needed.innermost() == Type::Int && found.depth() == needed.depth() {
            return TypeFinding::EachNeedsRounding.at(span);
        }
        if let (TermKind::List(items), Some(wanted)) = (&typed.term.kind, needed.required().item())
            && let Some((item, entry)) = items.iter().find_map(|item| Some((item, item.constant_entry()?)))
            && !program.serves(&program.entry_type(entry), wanted)
        {
            return self.mismatch(&Typed::new(item.span, TermKind::Broken, program.entry_type(entry)), wanted);
        }
        let (mut fields, mut choices) = Default::default();
        if let Type::Entry(kind, _) = *found {
            let own = program
                .fields_of(Owner::Kind(kind))
                .into_iter()
                .rev()
                .filter(|id| program[*id].owner != Owner::EveryKind);
            fields =
                own.filter(|id| program[*id].ty.get().is_none_or(|ty| program.serves(ty, needed))).take(4).collect();
            choices = if self.constant.is_some() { self.choices_taking(kind) } else { Vec::new() };
        }
        TypeFinding::Mismatch(Mismatch { found: found.clone(), needed: needed.clone(), is_constant, fields, choices })
            .at(span)
    }

    /// The nearest type that `so_far` and one more branch or item both serve as.
    pub fn unite(&mut self, so_far: &Type, next: &Typed, among: Alternatives) -> Type {
        self.program.common_type(so_far, &next.ty).unwrap_or_else(|| {
            let finding = TypeFinding::Disagreement { among, earlier: so_far.clone(), found: next.ty.clone() };
            self.fail(finding.at(next.term.span)).ty
        })
    }
}
