//! Operands with operators of one rank between them.

use maud::html;

use super::{Grip, Wording, Words, enumerated};
use crate::program::{Datum, Domain, Infix, Step, Term, TermKind};

impl Wording<'_, '_> {
    pub(super) fn chain(&self, first: &Term, steps: &[Step]) -> Words {
        let operands = |grip| {
            let terms = [first].into_iter().chain(steps.iter().map(|step| &step.operand));
            terms.map(|term| self.part(term, grip)).collect::<Vec<_>>()
        };
        let joined = |word: &str, grip| {
            html! { @for (position, operand) in operands(grip).into_iter().enumerate() { @if position > 0 { (word) } (operand) } }
        };
        match steps.first().map(|step| step.operator) {
            Some(Infix::And) => (joined(" and ", Grip::Phrase), Grip::Junction),
            Some(Infix::Or) => (joined(" or ", Grip::Phrase), Grip::Junction),
            Some(Infix::Otherwise) => (joined(", or else ", Grip::Phrase), Grip::Sentence),
            Some(Infix::Add) if steps.iter().any(|step| step.domain == Domain::List) => {
                (enumerated(operands(Grip::Phrase), "together with"), Grip::Junction)
            }
            Some(Infix::Add | Infix::Subtract) => {
                let words = html! {
                    (self.part(first, Grip::Sum))
                    @for step in steps { (if step.operator == Infix::Add { " + " } else { " − " }) (self.part(&step.operand, Grip::Product)) }
                };
                (words, Grip::Sum)
            }
            _ => self.product(first, steps),
        }
    }

    /// A product, a quotient or a power, read from left to right.
    fn product(&self, first: &Term, steps: &[Step]) -> Words {
        let is_number = |term: &Term| matches!(term.kind, TermKind::Constant(Datum::Int(_)));
        if let [Step { operator: Infix::Divide, operand, .. }] = steps
            && is_number(first)
            && is_number(operand)
        {
            return (html! { (self.whole(first)) "/" (self.whole(operand)) }, Grip::Name);
        }
        let (mut words, mut grip, mut is_rounded) = (self.part(first, Grip::Name), Grip::Product, false);
        for step in steps {
            let operand = self.part(&step.operand, Grip::Name);
            let more = html! {
                @if is_rounded { ", then" }
                @match step.operator {
                    Infix::Power if matches!(step.operand.kind, TermKind::Constant(Datum::Int(2))) => " squared",
                    Infix::Power => { " to the power of " (operand) }
                    Infix::Multiply => { " × " (operand) }
                    Infix::FloorDivide => { " ÷ " (operand) ", rounded down" }
                    _ => { " ÷ " (operand) }
                }
            };
            words.0 += &more.0;
            is_rounded = step.operator == Infix::FloorDivide;
            grip = if is_rounded { Grip::Sentence } else { grip };
        }
        (words, grip)
    }
}
