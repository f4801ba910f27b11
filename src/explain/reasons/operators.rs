//! Derives the operators between terms.

use super::{
    Reasoner,
    chances::opposite_chance,
    derivation::{Condition, Derivation, Form, Item, Piece, Scope, Shared},
    terms::{Parts, called, made},
};
use crate::{
    eval::Trace,
    program::{Datum, Domain, Infix, Role, Step, Term, TermKind},
};

impl Reasoner<'_, '_> {
    /// Derives operands with operators of one rank between them.
    pub(super) fn chain(&mut self, first: &Term, steps: &[Step], trace: &Trace, scope: &mut Scope) -> Option<Shared> {
        let parts = &mut trace.parts.iter();
        let operands = self.operands(first, steps, parts, scope);
        let form = match (steps.first()?.operator, operands.as_slice()) {
            (Infix::Otherwise, [missing @ .., found]) => {
                let conditions = missing.iter().map(|missing| self.is_missing(missing)).collect();
                return Some(found.under(conditions));
            }
            (operator @ (Infix::And | Infix::Or), _) => junction(operator, operands, trace),
            (Infix::Add, _) if steps.iter().any(|step| step.domain == Domain::List) => {
                Form::List(operands.iter().map(|list| self.items_of(list)).collect::<Option<Vec<_>>>()?.concat())
            }
            (Infix::Subtract, [whole, chance]) if let Some(opposite) = opposite_chance(whole, chance) => opposite,
            // `2d6 + 1` is one roll, as a book prints it.
            (Infix::Add | Infix::Subtract, _)
                if steps[0].domain == Domain::Dice && operands.iter().all(is_written_out) =>
            {
                Form::Constant
            }
            (Infix::Add | Infix::Subtract, _) => {
                let signs = [false].into_iter().chain(steps.iter().map(|step| step.operator == Infix::Subtract));
                let item = |(operand, is_subtracted)| Item { is_subtracted, ..Item::unnamed(operand) };
                Form::Sum(operands.into_iter().zip(signs).map(item).collect())
            }
            (Infix::Divide, [_, _]) if is_number(first) && is_number(&steps[0].operand) => Form::Constant,
            (Infix::Multiply | Infix::Divide | Infix::FloorDivide | Infix::Power, _) => {
                return self.product(&operands, steps, trace, scope);
            }
            (operator, [left, right]) => Form::Comparison(operator, left.clone(), right.clone()),
            _ => return None,
        };
        Some(made(form, trace, scope))
    }

    /// A product, a quotient or a power as one phrase. A constant 1 and a single copy change nothing, and are left out.
    fn product(&mut self, operands: &[Shared], steps: &[Step], trace: &Trace, scope: &Scope) -> Option<Shared> {
        let program = self.evaluator.program;
        let is_one = |operand: &Shared| {
            let is_copies = operand.key().is_some_and(|key| matches!(program[key.definition].role, Role::Copies));
            operand.is_constant(1) || (is_copies && operand.value == Ok(Datum::Int(1)))
        };
        let skipped = usize::from(operands.first()?.is_constant(1) && steps[0].operator == Infix::Multiply);
        let (first, rest) = operands[skipped..].split_first()?;
        let (mut pieces, mut is_rounded, mut conditions) = (vec![Piece::Operand(first.clone())], false, Vec::new());
        for (step, operand) in steps[skipped..].iter().zip(rest) {
            if step.operator == Infix::Multiply && is_one(operand) && !(first.is_fixed && operand.key().is_some()) {
                continue;
            }
            if step.operator == Infix::FloorDivide && step.domain == Domain::Int && operand.is_constant(1) {
                conditions.extend(operand.conditions.iter().cloned());
                continue;
            }
            pieces.extend(is_rounded.then_some(Piece::Words(", then")));
            is_rounded = step.operator == Infix::FloorDivide;
            let sign = match step.operator {
                Infix::Power if operand.is_constant(2) => {
                    pieces.push(Piece::Words(", squared"));
                    continue;
                }
                Infix::Power => " to the power of ",
                Infix::Multiply => " × ",
                _ => " ÷ ",
            };
            pieces.extend([Piece::Words(sign), Piece::Operand(operand.clone())]);
            pieces.extend(is_rounded.then_some(Piece::Words(", rounded down")));
        }
        let product = match (&first.form, pieces.len()) {
            // A sum that the formula keeps together as a factor stays one line.
            (Form::Sum(_), 1) if conditions.is_empty() => {
                called(made(Form::phrase([Piece::Whole(first.clone())]), trace, scope), first.name.clone())
            }
            (_, 1) => first.clone(),
            _ => made(Form::phrase(pieces), trace, scope),
        };
        Some(product.under(conditions))
    }

    /// The operands that were computed; `and`, `or` and `??` skip those that they do not need.
    fn operands(&mut self, first: &Term, steps: &[Step], parts: &mut Parts, scope: &mut Scope) -> Vec<Shared> {
        let terms = [first].into_iter().chain(steps.iter().map(|step| &step.operand));
        terms.map_while(|term| self.next(term, parts, scope)).collect()
    }

    /// The condition that the left side of `??` is `none`. It is worth saying only of what the character gives.
    fn is_missing(&mut self, missing: &Shared) -> Condition {
        let none = Derivation::new(Ok(Datum::None), Form::Constant, missing.span, None);
        let form = Form::Comparison(Infix::Equal, missing.clone(), none);
        let test = Derivation::new(Ok(Datum::Bool(true)), form, missing.span, missing.house_rule);
        Condition::Test { test, is_routine: !self.is_given_by_the_character(missing) }
    }
}

/// An `and` or an `or` of these conditions. Where one of them settled it, the others do not matter.
pub(super) fn junction(operator: Infix, mut conditions: Vec<Shared>, trace: &Trace) -> Form {
    let settling = Ok(Datum::Bool(operator == Infix::Or));
    if let Some(position) = conditions.iter().position(|condition| condition.value == settling)
        && trace.outcome == settling
    {
        conditions = vec![conditions.swap_remove(position)];
    } else if matches!(trace.outcome, Ok(Datum::Int(_) | Datum::Number(_))) {
        // Beside a chance, what is certain and settles nothing plays no part.
        conditions.retain(|condition| condition.value != Ok(Datum::Bool(operator == Infix::And)));
    }
    Form::Junction(operator, conditions)
}

fn is_written_out(operand: &Shared) -> bool {
    matches!(operand.form, Form::Constant) && operand.is_fixed && operand.name.is_none() && operand.house_rule.is_none()
}

fn is_number(term: &Term) -> bool {
    matches!(term.kind, TermKind::Constant(Datum::Int(_)))
}
