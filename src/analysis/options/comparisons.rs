//! By how much a requirement fails.

use super::{Comparison, number_value};
use crate::{
    eval::{Evaluator, Frame, WorldId},
    legality::PickRequirement,
    program::{Datum, Infix, Term, TermKind},
    words::one_line,
};

/// The comparisons of numbers that make a requirement fail.
pub(super) fn failing(evaluator: &mut Evaluator, asked: PickRequirement, world: WorldId) -> Vec<Comparison> {
    let requirement = &evaluator.program[asked.requirement];
    let mut found = Vec::new();
    for locals in asked.failure(evaluator, world).0.unwrap_or_default() {
        gather(evaluator, &requirement.condition, asked.setting(requirement, world).0, &locals, &mut found);
    }
    found
}

fn gather(evaluator: &mut Evaluator, term: &Term, frame: Frame, locals: &[Datum], found: &mut Vec<Comparison>) {
    let TermKind::Chain(first, steps) = &term.kind else { return };
    let value_of = |evaluator: &mut Evaluator, term: &Term| {
        evaluator.ask(frame.world, term.span, |evaluator| evaluator.run(term, frame, locals)).0.ok()
    };
    if value_of(evaluator, term) != Some(Datum::Bool(false)) {
        return;
    }
    if steps.iter().all(|step| matches!(step.operator, Infix::And | Infix::Or)) {
        let parts = [&**first].into_iter().chain(steps.iter().map(|step| &step.operand));
        return parts.for_each(|part| gather(evaluator, part, frame, locals, found));
    }
    let [step] = steps.as_slice() else { return };
    let (as_written, turned) = match step.operator {
        Infix::Less => ("<", ">"),
        Infix::AtMost => ("<=", ">="),
        Infix::Greater => (">", "<"),
        Infix::AtLeast => (">=", "<="),
        Infix::Equal => ("==", "=="),
        Infix::NotEqual => ("!=", "!="),
        _ => return,
    };
    let (own, operator, other) = match is_fixed(first) && !is_fixed(&step.operand) {
        true => (&step.operand, turned, &**first),
        false => (&**first, as_written, &step.operand),
    };
    if let [Some(has), Some(needs)] = [own, other].map(|side| value_of(evaluator, side)?.number().map(number_value)) {
        let formula = one_line(evaluator.sources.text(own.span));
        found.push(Comparison { formula, has, operator: operator.into(), needs });
    }
}

/// Whether a side of a comparison is the needed number for certain.
fn is_fixed(term: &Term) -> bool {
    matches!(term.kind, TermKind::Constant(_))
}
