//! The built-in functions that make dice from faces, and those that find sets and runs.

use rustc_hash::FxHashMap;

use super::{Evaluator, Fault, Outcome};
use crate::{
    check::no_pool_problem,
    dice::{Change, Dice, Faces, Handful, longest_run},
    program::{Builtin, Datum, MISTYPED, weight},
    source::Span,
};

impl Evaluator<'_> {
    pub(super) fn dice_function(&mut self, function: Builtin, values: &[Datum], span: Span) -> Outcome {
        self.spend(values.iter().map(weight).sum(), span)?;
        let made = match (function, values) {
            (Builtin::FaceRange, ends) => {
                let range = self.list(ends.to_vec(), span)?;
                return self.list(vec![range], span);
            }
            (Builtin::Pool, [dice]) => return handful(dice, span).map(|_| dice.clone()),
            (Builtin::LargestSet, [list]) => return self.largest_set(list, span),
            (Builtin::LongestRun, [list]) => return Ok(Datum::Int(longest_run(whole_numbers(list)))),
            (Builtin::MakeDice, [Datum::Int(count), faces]) => Dice::with_faces(*count, whole_numbers(faces).collect()),
            (Builtin::Reroll | Builtin::Explode, [dice, on]) if let Some(dice) = dice.dice() => {
                let change = if function == Builtin::Reroll { Change::Reroll } else { Change::Explode };
                dice.changed(change, &faces(on), &mut self.work)
            }
            (Builtin::Successes, [dice, on, again @ ..]) => {
                handful(dice, span)?.successes(faces(on), again.first().map(faces).unwrap_or_default(), &mut self.work)
            }
            _ => Err(MISTYPED),
        };
        made.map(Datum::from).map_err(|error| Fault::math(error, span))
    }

    /// How many items are alike at most, as `distinct` tells them apart.
    fn largest_set(&mut self, list: &Datum, span: Span) -> Outcome {
        // Rolls that are written differently are alike if they have the same odds.
        if super::built_in::has_dice(list) {
            let different = self.distinct(list, span)?;
            let mut by_odds = vec![0; different.items().len()];
            for item in list.items() {
                self.position(different.items(), item, span)?.into_iter().for_each(|position| by_odds[position] += 1);
            }
            return Ok(Datum::Int(by_odds.into_iter().max().unwrap_or(0)));
        }
        let mut counts = FxHashMap::<_, i64>::default();
        for item in list.items() {
            *counts.entry(self.canonical_datum(item)?).or_default() += 1;
        }
        Ok(Datum::Int(counts.into_values().max().unwrap_or(0)))
    }
}

/// The dice of a sum, or the error that says why it is no pool.
pub(super) fn handful(sum: &Datum, span: Span) -> Outcome<Handful> {
    let sum = sum.dice().ok_or_else(|| Fault::math(MISTYPED, span))?;
    sum.as_handful().map_err(|reason| Fault::rising(no_pool_problem(span, reason)))
}

/// The whole number that this is.
pub(super) fn whole_number(value: &Datum) -> Option<i64> {
    if let Datum::Int(whole) = value { Some(*whole) } else { None }
}

fn whole_numbers(list: &Datum) -> impl Iterator<Item = i64> {
    list.items().iter().filter_map(whole_number)
}

/// The faces of a list of whole numbers, or of what [`Builtin::FaceRange`] gives.
fn faces(list: &Datum) -> Faces {
    Faces::new(list.items().iter().filter_map(|item| match item.items() {
        [low, high] => Some((whole_number(low).unwrap_or(i64::MIN), whole_number(high).unwrap_or(i64::MAX))),
        _ => whole_number(item).map(|face| (face, face)),
    }))
}
