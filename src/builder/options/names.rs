//! The choices that a character has, and the one that a typed name means.

use itertools::Itertools;

use crate::{
    api::{Character, Error, ErrorKind},
    builder::{keys::InputOrChoice, order::taker_of},
    diagnostic::{Code, Problem},
    eval::{ChoiceSlot, Evaluator, Frame, Style},
    order::Reorder,
    program::{Datum, TermKind},
    source::Sources,
    suggest,
};

/// The choices of the sheet in declared order, each followed by those of the picks that it may have taken.
pub(crate) fn open_choices(evaluator: &mut Evaluator) -> Vec<ChoiceSlot> {
    let now = evaluator.now();
    let mut all = evaluator.slots(now);
    all.reorder_by_key(|slot| {
        let taker =
            slot.owner.map_or(Some(slot.choice), |owner| taker_of(evaluator.program, evaluator.entry_of(owner)));
        (taker.is_none(), taker)
    });
    all
}

/// The choice of the sheet with this name, or the one that a formula such as `Sack("old").contents` reads.
pub(in crate::builder) fn choice_named(character: &mut Character, name: &str) -> Result<ChoiceSlot, Error> {
    let formula = name.contains('.').then(|| character.formula(name).ok()).flatten();
    let evaluator = &mut character.evaluator();
    let (program, now, all) = (evaluator.program, evaluator.now(), open_choices(evaluator));
    if let Some(TermKind::Field(owner, choice)) = formula.as_ref().map(|formula| &formula.0.kind)
        && program[*choice].choice().is_some()
        && let Ok(Datum::Pick(pick)) =
            evaluator.ask(now, owner.span, |this| this.run(owner, Frame::of_sheet(now), &[])).0
    {
        let slot = InputOrChoice::of(evaluator, *choice, Some(pick)).slot();
        let owner = evaluator.brief(&Datum::Pick(pick), Style::Code);
        let asleep = || {
            not_found(
                name,
                format!("The character does not have `{owner}`"),
                "Take that first. Its choices come with it.".into(),
            )
        };
        return if all.contains(&slot) { Ok(slot) } else { Err(asleep()) };
    }
    let known = all.iter().map(|slot| InputOrChoice::from(*slot).code(evaluator)).collect_vec();
    if let Some(position) = known.iter().position(|known| known == name) {
        return Ok(all[position]);
    }
    let owned = known.iter().map(String::as_str).find(|known| known.rsplit('.').next() == Some(name));
    let help = match owned.or_else(|| suggest::nearest(name, known.iter().map(String::as_str))) {
        Some(meant) => format!("Did you mean `{meant}`?"),
        None if known.is_empty() => "These books have no choices.".into(),
        None => {
            let verb = if known.len() == 1 { "is" } else { "are" };
            format!("There {verb} {}.", suggest::listing(known.iter().map(String::as_str), "and"))
        }
    };
    Err(not_found(name, format!("There is no choice `{name}`"), help))
}

fn not_found(name: &str, message: String, help: String) -> Error {
    let (sources, span) = Sources::of_typed("choice", name);
    Error::new(ErrorKind::NotFound, [Problem::error(Code::UnknownName, span, message).help(help).locate(&sources)])
}
