//! Derives `chance(…)` and `roll(…)`.

use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{Condition, Derivation, Form, Piece, Scope, Shared},
    terms::made,
};
use crate::{
    eval::Trace,
    program::{Datum, Generator, Infix, Term},
};

const THE_CHANCE_THAT: &str = "the chance that ";

/// The words for the outcome that stands as an example.
pub(super) const THE_ROLL: &str = "the roll";

/// A roll with more different results than this is not listed result by result.
const MOST_RESULTS: usize = 12;

impl Reasoner<'_, '_> {
    /// A formula that is worked out for each outcome of a roll: one outcome as an example, what each run of outcomes
    /// gives, and what it reads.
    pub(super) fn roll_by_roll(
        &mut self,
        body: &Term,
        generators: &[Generator],
        trace: &Trace,
        scope: &mut Scope,
    ) -> Option<Shared> {
        if matches!(generators.first(), Some(Generator::For(first)) if first.pooled_dice().is_some()) {
            return self.result_by_result(body, generators, trace, scope);
        }
        let (roll, turns) = trace.parts.split_first()?;
        let (dice, roll) = (roll.outcome.as_ref().ok()?.dice()?, self.value_in_words(roll.outcome.as_ref().ok()?));
        let words = if matches!(trace.outcome, Ok(Datum::Dice(_))) { "the result" } else { "the odds" };
        let whole = self.by_what_it_reads(&format!("{words} of a roll of {roll}"), trace, scope);
        let result_of = |turn: &Trace| match turn.outcome {
            Ok(Datum::Int(chance @ (0 | 1))) if !matches!(trace.outcome, Ok(Datum::Dice(_))) => {
                Ok(Datum::Bool(chance == 1))
            }
            _ => turn.outcome.clone(),
        };
        let runs = turns.chunk_by(|one, other| result_of(one) == result_of(other)).collect_vec();
        let has_no_gaps = i128::from(dice.max()) - i128::from(dice.min()) + 1 == turns.len() as i128;
        let (Form::Described(words, reads), true) = (&whole.form, generators.len() == 1 && has_no_gaps) else {
            return Some(whole);
        };
        let middle = turns.len() / 2;
        let outcome = Datum::Int(dice.min().checked_add(middle as i64)?);
        let rolled = Form::Described(THE_ROLL.into(), Vec::new());
        scope.locals.push(Derivation::new(Ok(outcome), rolled, trace.span, scope.house_rule));
        let example = self.next(body, &mut turns[middle..].iter(), scope);
        scope.locals.pop();
        let example = example.map(|example| example.under(vec![Condition::Remark("for example".into())]));
        let runs = if runs.len() <= MOST_RESULTS { runs } else { Vec::new() };
        let mut first = i128::from(dice.min());
        let results = runs.into_iter().map(|run| {
            let last = first + run.len() as i128 - 1;
            let words = if first == last { format!("on {first}") } else { format!("on {first} to {last}") };
            first = last + 1;
            Derivation::new(result_of(&run[0]), Form::Described(words, Vec::new()), run[0].span, scope.house_rule)
        });
        Some(made(
            Form::Described(words.clone(), example.into_iter().chain(results).chain(reads.iter().cloned()).collect()),
            trace,
            scope,
        ))
    }
}

/// The chance of a condition on dice.
pub(super) fn chance_that(condition: Shared) -> Form {
    Form::phrase([Piece::Words(THE_CHANCE_THAT), Piece::Whole(condition)])
}

/// `1 - chance(…)` of a comparison, as the chance of the opposite one.
pub(super) fn opposite_chance(whole: &Derivation, chance: &Derivation) -> Option<Form> {
    let Form::Phrase(phrase) = &chance.form else { return None };
    let [Piece::Words(THE_CHANCE_THAT), Piece::Whole(condition)] = phrase.pieces.as_slice() else { return None };
    let Form::Comparison(operator, left, right) = &condition.form else { return None };
    let opposite = super::conditions::negated(*operator);
    let form = match (opposite, &right.form, &right.value) {
        // A roll that is below a number and 1 more is at most that number.
        (Infix::Less, Form::Sum(terms), Ok(Datum::Int(limit @ 1..)))
            if let [rest @ .., one] = terms.as_slice()
                && one.derivation.is_constant(1)
                && !one.is_subtracted =>
        {
            let limit =
                Derivation::new(Ok(Datum::Int(limit - 1)), Form::Sum(rest.to_vec()), right.span, right.house_rule);
            Form::Comparison(Infix::AtMost, left.clone(), limit)
        }
        _ => Form::Comparison(opposite, left.clone(), right.clone()),
    };
    let is_sound = whole.is_constant(1)
        && opposite != *operator
        && matches!(condition.value, Ok(Datum::Int(_) | Datum::Number(_)));
    is_sound.then(|| chance_that(condition.changed(|copy| copy.form = form)))
}
