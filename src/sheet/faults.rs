//! What cannot be computed on a sheet, for those who judge a character without showing it.

use super::{rows_of, value_shown, visible_sections};
use crate::{
    eval::{Check, Evaluator, Fault, Outcome},
    program::{Datum, Part, Shown},
    source::Span,
};

/// The faults of [`super::contents`]. A `show` line that had none is not computed again until a change touches it.
pub(crate) fn faults(evaluator: &mut Evaluator) -> Vec<Fault> {
    let (program, world, mut faults) = (evaluator.program, evaluator.now(), Vec::new());
    for id in program.sheet_values() {
        let span = program[id].about.span;
        let (outcome, _) = evaluator.ask(world, span, |evaluator| evaluator.value(world, id, None, span));
        faults.extend(fault_of(evaluator, outcome, span));
    }
    for section in visible_sections(program) {
        for (position, part) in program[section].parts.iter().enumerate() {
            let (check, before) = (Check::Shown(section, position), faults.len());
            if evaluator.has_passed(check).is_some() {
                continue;
            }
            match part {
                Part::Values(values) => of_cells(evaluator, values, None, &mut faults),
                Part::Table(list, columns) => match rows_of(evaluator, list) {
                    Ok(rows) => rows.iter().for_each(|(item, _)| of_cells(evaluator, columns, Some(item), &mut faults)),
                    Err(fault) => faults.push(fault),
                },
            }
            evaluator.end_check(check, faults.len() == before);
        }
    }
    faults
}

fn of_cells(evaluator: &mut Evaluator, cells: &[Shown], item: Option<&Datum>, faults: &mut Vec<Fault>) {
    for shown in cells {
        let outcome = value_shown(evaluator, shown, item);
        faults.extend(fault_of(evaluator, outcome, shown.term.span));
    }
}

/// Why a value cannot be shown, if it cannot.
fn fault_of(evaluator: &mut Evaluator, outcome: Outcome, span: Span) -> Option<Fault> {
    outcome.and_then(|datum| evaluator.count_copies(&datum, span)).err()
}
