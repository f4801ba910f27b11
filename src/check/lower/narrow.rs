//! What a condition teaches about types: that something is not `none`, or which kind or entry it is.

use super::{Lower, Typed};
use crate::{
    program::{Datum, DefinitionId, Owner, Term, TermKind, Type},
    source::Span,
    syntax::{Expr, Infix},
};

/// Something that is known while a condition holds.
#[derive(Clone)]
pub(super) struct Narrowing {
    /// The formula that it is known of, as [`Lower::spelling`] gives it.
    subject: String,
    /// How many locals there were. A later one may hide a name of the subject.
    locals: usize,
    /// Its narrower type; without one, it is only not `none`.
    ty: Option<Type>,
    is_local: bool,
    /// The value of the sheet that the subject is, if it is just that.
    value: Option<DefinitionId>,
}

impl Lower<'_, '_> {
    /// Checks a condition.
    pub fn condition(&mut self, expression: &Expr) -> Term {
        self.outside_chance(|this| this.expect(expression, &Type::Bool))
    }

    /// Learns, until the scope ends, what follows from a condition being `truth`.
    pub fn assume(&mut self, condition: &Term, truth: bool) {
        match &condition.kind {
            TermKind::Not(inner) => self.assume(inner, !truth),
            // `if armor then armor.weight` is one mistake, which is reported at the condition.
            TermKind::Broken if truth => self.learn(condition, None),
            TermKind::IsKind(subject, kind) if truth => self.learn(subject, Some(Type::Entry(*kind, None))),
            TermKind::Chain(first, steps) => {
                let [step, ..] = steps.as_slice() else { return };
                let is_none = |term: &Term| matches!(term.kind, TermKind::Constant(Datum::None));
                match (step.operator, truth) {
                    (Infix::And, true) | (Infix::Or, false) => {
                        let operands = steps.iter().map(|step| &step.operand);
                        std::iter::once(&**first).chain(operands).for_each(|operand| self.assume(operand, truth));
                    }
                    (Infix::NotEqual, true) | (Infix::Equal, false) if is_none(&step.operand) => {
                        self.learn(first, None)
                    }
                    (Infix::NotEqual, true) | (Infix::Equal, false) if is_none(first) => {
                        self.learn(&step.operand, None)
                    }
                    (Infix::Is | Infix::Equal, true) if let Some(entry) = step.operand.constant_entry() => {
                        self.learn(first, Some(self.program.entry_type(entry)));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn learn(&mut self, subject: &Term, ty: Option<Type>) {
        let is_local = matches!(subject.kind, TermKind::Local(_) | TermKind::This);
        self.narrowings.push(Narrowing {
            subject: self.spelling(subject.span),
            locals: self.locals.len(),
            ty,
            is_local,
            value: if let TermKind::Read(id) = subject.kind { Some(id) } else { None },
        });
        if let TermKind::Field(owner, _) | TermKind::OfCharacter(owner, _) = &subject.kind
            && owner.span != subject.span
        {
            self.learn(owner, None);
        }
    }

    /// Forgets what is known of the sheet, which an action's line has changed, but for the values that `stay`.
    pub fn forget_the_sheet(&mut self, stay: impl Fn(DefinitionId) -> bool) {
        let outdated = self.narrowings.iter_mut().filter(|known| !known.is_local && !known.value.is_some_and(&stay));
        // Scopes count the narrowings, so these keep their places, with a subject that no formula has.
        outdated.for_each(|known| known.subject = "#".into());
    }

    /// The type, as narrow as the conditions around it make it.
    pub(super) fn narrowed(&self, mut typed: Typed) -> Typed {
        if self.narrowings.is_empty() || !matches!(typed.ty, Type::Optional(_) | Type::Entry(..)) {
            return typed;
        }
        let spelling = self.spelling(typed.term.span);
        let mentions =
            |name: &str| spelling.split(|letter| !unicode_ident::is_xid_continue(letter)).any(|word| word == name);
        let latest = self.narrowings.iter().rev().take(256).filter(|known| known.subject == spelling);
        for known in latest.filter(|known| !self.locals[known.locals..].iter().any(|local| mentions(&local.name))) {
            let required = typed.ty.required();
            let is_narrower =
                |ty: &&Type| self.program.serves(ty, required) && !matches!(required, Type::Entry(_, Some(_)));
            typed.ty = known.ty.as_ref().filter(is_narrower).unwrap_or(required).clone();
        }
        typed
    }

    /// Runs `check` for another level or other inputs, where only what is known of locals still holds.
    pub(super) fn elsewhere<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let all = std::mem::take(&mut self.narrowings);
        self.narrowings = all.iter().filter(|known| known.is_local).cloned().collect();
        let result = self.outside_chance(check);
        self.narrowings = all;
        result
    }

    /// Runs `check` in a column of a section, where bare names first mean the fields of `holder`. What is known of a
    /// value of the sheet does not hold of a field with its name.
    pub fn in_row_of<T>(&mut self, holder: Owner, item: &Type, check: impl FnOnce(&mut Self) -> T) -> T {
        let all = std::mem::take(&mut self.narrowings);
        let is_field = |path: &str| {
            let name = path.split('.').next().unwrap_or_default();
            let is_field = holder != Owner::Sheet && !self.program.known_fields(holder, name).is_empty();
            !self.is_local(name) && (is_field || self.is_of_row(item, name))
        };
        let parts_paths = |letter: char| letter != '.' && !unicode_ident::is_xid_continue(letter);
        let kept = all.iter().filter(|known| !known.subject.split(parts_paths).any(is_field)).cloned().collect();
        (self.narrowings, self.holder, self.fields_first) = (kept, holder, true);
        let result = self.scoped(check);
        (self.narrowings, self.holder, self.fields_first) = (all, Owner::Sheet, false);
        result
    }

    /// A formula's text without what makes no difference to its value.
    fn spelling(&self, span: Span) -> String {
        let text = self.source(span);
        let text =
            if text.contains('"') { text.to_owned() } else { text.split_whitespace().collect::<Vec<_>>().join(" ") };
        text.replace("?.", ".")
    }
}
