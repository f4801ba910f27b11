//! The options of an entry, and the arguments that they allow.

use itertools::Itertools;

use super::EntryOption;
use crate::{
    eval::{Evaluator, Frame, Step},
    program::{Datum, DefinitionId, EntryId, PickId, Term, TermKind, Type},
};

/// An entry is tried with each of its arguments if they make no more picks than this.
const MOST_TRIED: usize = 100;

/// An entry's options and, if those without a default allow few arguments, its pick with each.
pub(super) fn of_entry(evaluator: &mut Evaluator, step: Step, entry: EntryId) -> (Vec<EntryOption>, Vec<PickId>) {
    let (program, world) = (evaluator.program, evaluator.at_step(step));
    let span = program[entry].about.span;
    let Ok(pick) = evaluator.ask(world, span, |evaluator| evaluator.concrete(entry.into())).0 else {
        return Default::default();
    };
    let frame = Frame { this: Some(pick), ..Frame::of_sheet(world) };
    let (mut options, mut to_try) = (Vec::new(), Vec::new());
    for (&id, default) in program[entry].options.iter().zip(evaluator.arguments_of(pick).to_vec()) {
        let (option, allowed) = (&program[id], allowed_values(evaluator, frame, id, MOST_TRIED));
        let mut export = |value: &Datum| evaluator.export(value, option.ty().innermost());
        options.push(EntryOption {
            name: option.about.name.to_string(),
            label: option.about.label(),
            type_name: program.type_name(option.ty()),
            required: default.is_none(),
            allowed: allowed.as_ref().map(|values| values.iter().map(&mut export).collect()),
            default: default.as_ref().map(|default| evaluator.export(default, option.ty())),
        });
        to_try.push(match default {
            Some(_) => vec![None],
            None => allowed.into_iter().flatten().map(Some).collect(),
        });
    }
    let count = to_try.iter().fold(1, |count: usize, values| count.saturating_mul(values.len()));
    if count > MOST_TRIED || !options.iter().any(|option| option.required) {
        return (options, Vec::new());
    }
    let pick_of = |arguments| evaluator.ask(world, span, |this| this.make_pick(entry, arguments, span)).0.ok();
    (options, to_try.into_iter().multi_cartesian_product().filter_map(pick_of).collect())
}

/// The values that an option allows, or its items if it is a list. Where that is not known yet, a value counts.
/// Numbers and texts are listed only if there are about `most` at the most.
pub(crate) fn allowed_values(
    evaluator: &mut Evaluator,
    frame: Frame,
    id: DefinitionId,
    most: usize,
) -> Option<Vec<Datum>> {
    let program = evaluator.program;
    let formula = program.allowed_for(id, evaluator.holder_of(frame.this));
    let mut values = match program[id].ty().innermost() {
        Type::Bool => vec![Datum::Bool(false), Datum::Bool(true)],
        Type::Entry(kind, _) => program[*kind].entries.iter().map(|entry| Datum::from(*entry)).collect(),
        ty => named_by(evaluator, frame, &program[formula?].body.get().filter(|body| !body.broken)?.term, ty, most)?,
    };
    if let Some(formula) = formula {
        values.retain(|value| {
            let ask = |evaluator: &mut Evaluator| evaluator.run_formula(formula, frame, std::slice::from_ref(value));
            evaluator.ask(frame.world, program[formula].span, ask).0 != Ok(Datum::Bool(false))
        });
    }
    Some(values)
}

/// The values that an `in` names: those of its list, or of its short range of whole numbers.
fn named_by(evaluator: &mut Evaluator, frame: Frame, allowed: &Term, ty: &Type, most: usize) -> Option<Vec<Datum>> {
    let mut value_of =
        |term: &Term| evaluator.ask(frame.world, term.span, |this| this.run(term, frame, &[Datum::None])).0.ok();
    match &allowed.kind {
        TermKind::Within(_, Some(low), Some(high), _) if *ty == Type::Int => match (value_of(low)?, value_of(high)?) {
            (Datum::Int(low), Datum::Int(high)) if high.saturating_sub(low) <= most as i64 => {
                Some((low..=high).map(Datum::Int).collect())
            }
            _ => None,
        },
        TermKind::Chain(_, steps) => {
            let values = value_of(&steps.first()?.operand)?;
            (values.items().len() <= most).then(|| values.items().iter().unique().cloned().collect())
        }
        _ => None,
    }
}
