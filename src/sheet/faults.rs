//! What cannot be computed on a sheet, for those who judge a character without showing it.

use super::{LineScope, lines_of, visible_sections};
use crate::{
    eval::{Check, Evaluator, Fault, Outcome},
    program::{Part, Section, Shown, Term},
    source::Span,
};

/// The faults of [`super::contents`]. A line or block that had none is not computed again until a change touches it.
pub(crate) fn faults(evaluator: &mut Evaluator) -> Vec<Fault> {
    let (program, world, mut faults) = (evaluator.program, evaluator.now(), Vec::new());
    for id in program.sheet_values() {
        let span = program[id].about.span;
        let (outcome, _) = evaluator.ask(world, span, |evaluator| evaluator.value(world, id, None, span));
        faults.extend(fault_of(evaluator, outcome, span));
    }
    for section in visible_sections(program) {
        for (position, placement) in program[section].layout.iter().enumerate() {
            let (check, before) = (Check::Shown(section, position), faults.len());
            if evaluator.has_passed(check).is_some() {
                continue;
            }
            for (part, scope) in lines_of(evaluator, &program[section], std::slice::from_ref(placement), &mut faults) {
                of_line(evaluator, &program[section], part, &scope, &mut faults);
            }
            evaluator.end_check(check, faults.len() == before);
        }
        if program[section].layout.is_empty() {
            lines_of(evaluator, &program[section], &[], &mut faults);
        }
    }
    faults
}

fn of_line(evaluator: &mut Evaluator, section: &Section, part: usize, scope: &LineScope, faults: &mut Vec<Fault>) {
    let owners = || section.buttons_of(part).filter_map(|button| button.owner.as_ref());
    match &section.parts[part] {
        Part::Values(values) => of_terms(evaluator, owners().chain(terms_of(values)), scope, faults),
        Part::Table(list, columns) => match scope.rows_of(evaluator, list) {
            Ok(rows) => {
                of_terms(evaluator, list.title.iter().filter(|_| !rows.is_empty()), scope, faults);
                rows.iter().for_each(|(item, _)| {
                    of_terms(evaluator, terms_of(columns).chain(owners()), &scope.with_row(item), faults)
                });
            }
            Err(fault) => faults.push(fault),
        },
    }
}

fn terms_of(cells: &[Shown]) -> impl Iterator<Item = &Term> {
    cells.iter().flat_map(Shown::terms)
}

fn of_terms<'t>(
    evaluator: &mut Evaluator,
    terms: impl Iterator<Item = &'t Term>,
    scope: &LineScope,
    faults: &mut Vec<Fault>,
) {
    for term in terms {
        let outcome = scope.run(evaluator, term);
        faults.extend(fault_of(evaluator, outcome, term.span));
    }
}

/// Why a value cannot be shown, if it cannot.
fn fault_of(evaluator: &mut Evaluator, outcome: Outcome, span: Span) -> Option<Fault> {
    outcome.and_then(|datum| evaluator.count_copies(&datum, span)).err()
}
