//! The values that differ.

use super::{
    AFTER, BEFORE, ValueChange,
    blame::{Blame, comparable},
    readings::{Address, Reading, Readings},
};
use crate::program::{Datum, Type};

/// Compares the readings of both sides. A field or a cell counts if both have it, a value of the sheet if either has.
pub(super) fn compare(blame: &mut Blame, readings: &[Readings; 2]) -> Vec<ValueChange> {
    let only_before = readings[BEFORE].keys().filter(|address| !readings[AFTER].contains_key(*address));
    let addresses = readings[AFTER].keys().chain(only_before);
    addresses
        .filter_map(|address| change(blame, address, [BEFORE, AFTER].map(|side| readings[side].get(address))))
        .collect()
}

fn change(blame: &mut Blame, address: &Address, both: [Option<&Reading>; 2]) -> Option<ValueChange> {
    let (side, reading) = [AFTER, BEFORE].into_iter().find_map(|side| Some((side, both[side]?)))?;
    let is_plain = |datum: &Datum| !matches!(datum, Datum::Pick(_) | Datum::List(_) | Datum::Character(_));
    match both {
        [Some(before), Some(after)]
            if before.outcome.as_ref().is_ok_and(is_plain) && before.outcome == after.outcome =>
        {
            return None;
        }
        // The diff says that it is incomplete, and does not take the limit for a difference.
        _ if both
            .iter()
            .flatten()
            .any(|reading| reading.outcome.as_ref().is_err_and(|fault| fault.out_of_work().is_some())) =>
        {
            return None;
        }
        [None, _] | [_, None] if reading.item.is_some() => return None,
        _ => {}
    }
    let [before, after] = [BEFORE, AFTER]
        .map(|side| both[side].map(|reading| comparable(&mut blame.evaluators[side], &reading.outcome, reading.ty)));
    if before == after {
        return None;
    }
    let causes = blame.search(|blame, found| {
        for (side, reading) in both.iter().enumerate().filter_map(|(side, reading)| Some((side, (*reading)?))) {
            let (world, this) = (blame.evaluators[side].now(), reading.item.as_ref().and_then(Datum::pick));
            match (reading.definition, reading.shown) {
                (Some(id), _) => blame.value(side, world, id, this, found),
                (None, Some((_, shown))) => {
                    let frame = reading.scope.frame(&mut blame.evaluators[side]);
                    blame.statement(side, shown.term.span, found);
                    blame.terms(side, &[], &[&shown.term], frame, &reading.scope.locals, found);
                }
                (None, None) => {}
            }
        }
    });
    let (evaluator, [kind, _, name]) = (&mut blame.evaluators[side], address);
    let (program, shown) = (evaluator.program, reading.shown.map(|(_, shown)| shown));
    let [before_text, after_text] = [&before, &after].map(|value| {
        value.as_ref().map(|value| match value {
            Ok(value) => shown.map_or_else(|| value.to_words(false), |shown| value.in_notation(shown.notation)),
            Err(is_unknown) => if *is_unknown { "?" } else { "error" }.into(),
        })
    });
    let own_label = reading.definition.filter(|_| reading.item.is_some() || shown.is_none());
    // A table's list has no label but its formula; its kind says more.
    let label_of = |shown: &crate::program::Shown| match shown.ty.kind().filter(|_| shown.label == name.as_str()) {
        Some(kind) => program[kind].about.label(),
        None => shown.label.clone(),
    };
    Some(ValueChange {
        name: name.to_string(),
        label: own_label.map(|id| program[id].about.label()).or(shown.map(label_of))?,
        entry: reading.item.as_ref().map(|item| evaluator.export(item, &Type::Nothing)),
        kind: (!kind.is_empty()).then(|| kind.to_string()),
        section: reading.shown.map(|(section, _)| program[section].about.label()),
        table: reading.table.as_ref().map(ToString::to_string),
        before: before.and_then(Result::ok),
        after: after.and_then(Result::ok),
        before_text,
        after_text,
        causes,
    })
}
