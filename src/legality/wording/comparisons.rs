//! By how much a requirement fails.

use super::Comparison;
use crate::{
    eval::{Evaluator, Frame},
    legality::FailedRequirement,
    program::{Datum, Infix, Term, TermKind},
    value::Value,
    words::one_line,
};

/// The comparisons of numbers that make a requirement fail.
pub(super) fn failing(evaluator: &mut Evaluator, failure: &FailedRequirement) -> Vec<Comparison> {
    let requirement = &evaluator.program[failure.asked.requirement];
    let (frame, mut found) = (failure.asked.setting(requirement, failure.world).0, Vec::new());
    for locals in &failure.turns {
        gather(evaluator, &requirement.condition, frame, locals, &mut found);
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
    if let [Some(has), Some(needs)] = [own, other].map(|side| value_of(evaluator, side)?.number().map(Value::of_number))
    {
        let formula = one_line(evaluator.sources.text(own.span));
        found.push(Comparison { formula, has, operator: operator.into(), needs });
    }
}

/// Whether a side of a comparison is the needed number for certain.
fn is_fixed(term: &Term) -> bool {
    matches!(term.kind, TermKind::Constant(_))
}
