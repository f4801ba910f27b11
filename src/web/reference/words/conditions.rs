//! Conditions in words: "you have Dodge", "Strength score is at least 13".

use maud::{Markup, html};

use super::{Grip, Wording, Words};
use crate::{
    explain::reasons::{lower_case, reads_as_an_adjective},
    program::{Builtin, Datum, DefinitionId, Infix, Role, Symbol, Term, TermKind, Type},
};

impl Wording<'_, '_> {
    /// What an `in` allows, without the value that it is asked of.
    pub fn allowed(&self, condition: &Term) -> Option<Markup> {
        match &condition.kind {
            TermKind::Within(_, low, high, _) => Some(self.bounds(low.as_deref(), high.as_deref())),
            TermKind::Chain(_, steps) if let [step] = &steps[..] => Some(self.whole(&step.operand)),
            _ => None,
        }
    }

    /// That a condition is so, or is not. Nothing for a term that has no such words of its own.
    pub(super) fn statement(&self, term: &Term, truth: bool) -> Option<Words> {
        let (program, is) = (self.reference.program, if truth { " is " } else { " is not " });
        let subject = |term| self.part(term, Grip::Sum);
        let words = match &term.kind {
            TermKind::Not(inner) => crate::stack::deeper(|| self.statement(inner, !truth))
                .map(|(words, _)| words)
                .or_else(|| truth.then(|| html! { "it is not so that " (self.part(inner, Grip::Name)) }))?,
            TermKind::Builtin(Builtin::Has, arguments) => {
                html! { (if truth { "you have " } else { "you do not have " }) (self.listed(arguments, "or")) }
            }
            TermKind::Read(id) if *program[*id].ty() == Type::Bool => self.flag(None, *id, truth),
            TermKind::Field(owner, id) if *program[*id].ty() == Type::Bool => self.flag(Some(owner), *id, truth),
            TermKind::IsKind(entry, kind) => html! { (subject(entry)) (is) "of the kind " (self.kind(*kind)) },
            TermKind::Within(value, low, high, _) => {
                html! { (subject(value)) (is) (self.bounds(low.as_deref(), high.as_deref())) }
            }
            TermKind::Chain(left, steps) if let [step] = &steps[..] => {
                let is_nothing = match &step.operand.kind {
                    TermKind::Constant(value) => {
                        matches!(value, Datum::None | Datum::List(_)) && value.items().is_empty()
                    }
                    other => matches!(other, TermKind::List(items) if items.is_empty()),
                };
                let relation = match (step.operator, truth) {
                    (Infix::NotEqual, true) | (Infix::Equal, false) if is_nothing => {
                        return Some((html! { (subject(left)) " is given" }, Grip::Phrase));
                    }
                    (Infix::NotEqual | Infix::Equal, _) if is_nothing => {
                        return Some((html! { (subject(left)) " is none" }, Grip::Phrase));
                    }
                    (Infix::Equal | Infix::Is, true) | (Infix::NotEqual, false) => "is",
                    (Infix::Equal | Infix::Is, false) | (Infix::NotEqual, true) => "is not",
                    (Infix::Less, true) | (Infix::AtLeast, false) => "is below",
                    (Infix::Less, false) | (Infix::AtLeast, true) => "is at least",
                    (Infix::Greater, true) | (Infix::AtMost, false) => "is above",
                    (Infix::Greater, false) | (Infix::AtMost, true) => "is at most",
                    (Infix::In, true) => "is among",
                    (Infix::In, false) => "is not among",
                    _ => return None,
                };
                html! { (self.part(left, Grip::Phrase)) " " (relation) " " (self.part(&step.operand, Grip::Phrase)) }
            }
            _ => return None,
        };
        Some((words, Grip::Phrase))
    }

    fn bounds(&self, low: Option<&Term>, high: Option<&Term>) -> Markup {
        html! {
            @match [low, high].map(|end| end.map(|end| self.part(end, Grip::Sum))) {
                [Some(low), Some(high)] => { "from " (low) " to " (high) }
                [Some(low), None] => { (low) " or more" }
                [None, Some(high)] => { (high) " or less" }
                [None, None] => "any number",
            }
        }
    }

    /// "you are not flat-footed", "“Fast track” applies".
    fn flag(&self, owner: Option<&Term>, id: DefinitionId, truth: bool) -> Markup {
        let (reference, flag) = (self.reference, &self.reference.program[id]);
        let (label, is_a_switch) = (flag.about.label(), owner.is_none() && matches!(flag.role, Role::Input));
        let other = owner.filter(|owner| !matches!(owner.kind, TermKind::This)).map(|it| self.part(it, Grip::Name));
        html! {
            @if reads_as_an_adjective(&label, is_a_switch) {
                @match (owner, other) { (_, Some(other)) => { (other) " is " } (Some(_), None) => "it is ", (None, None) => "you are " }
                @if !truth { "not " }
                (reference.linked(Symbol::Definition(id), &lower_case(&label)))
            } @else {
                "“" (reference.link(Symbol::Definition(id))) "” " (if truth { "applies" } else { "does not apply" })
                @if let Some(other) = other { " to " (other) }
            }
        }
    }
}
