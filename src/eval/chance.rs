//! `chance(…)` and `roll(…)`. Inside `chance`, a condition on dice has its probability as its value. Every use of dice
//! is a roll of its own, so conditions are independent and their probabilities multiply.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{
    Evaluator, Fault, Frame, Outcome,
    compare::test_of,
    pools::{KnownPools, Rest},
};
use crate::{
    dice::{Branch, Dice, Distribution},
    number::{MathError, Number},
    program::{Datum, Generator, Infix, MISTYPED, Term},
    source::Span,
};

/// A condition's value as a probability.
fn probability(condition: &Datum) -> Result<Number, MathError> {
    if let Datum::Bool(truth) = condition { Ok(i64::from(*truth).into()) } else { condition.number().ok_or(MISTYPED) }
}

impl Evaluator<'_> {
    pub(super) fn compare_by_chance(&mut self, operator: Infix, left: &Datum, right: &Datum, span: Span) -> Outcome {
        let test = test_of(operator);
        match (left.dice(), right.dice(), left.number().or_else(|| right.number())) {
            (Some(dice), ..) if operator == Infix::In => {
                self.spend(right.size(), span)?;
                let wanted: FxHashSet<_> = right.items().iter().collect();
                self.chance_where(&dice, |outcome| wanted.contains(&Datum::Int(outcome)), span)
            }
            (Some(left), Some(right), _) => {
                left.chance(&right, test, &mut self.work).map(Datum::from).map_err(|error| Fault::of_odds(error, span))
            }
            (Some(dice), None, _) if let Some(number) = right.number() => {
                self.chance_where(&dice, |outcome| test(Number::from(outcome).cmp(&number)), span)
            }
            (None, Some(dice), Some(number)) => {
                self.chance_where(&dice, |outcome| test(number.cmp(&outcome.into())), span)
            }
            _ => Err(Fault::math(MISTYPED, span)),
        }
    }

    pub(super) fn chance_where(&mut self, dice: &Dice, test: impl FnMut(i64) -> bool, span: Span) -> Outcome {
        let chance = dice.distribution(&mut self.work).and_then(|odds| odds.chance_where(&mut self.work, test));
        chance.map(Datum::from).map_err(|error| Fault::of_odds(error, span))
    }

    /// The probability that both conditions hold, or that either does.
    pub(super) fn join_chances(&mut self, operator: Infix, left: &Datum, right: &Datum, span: Span) -> Outcome {
        self.spend(crate::program::weight(left) + crate::program::weight(right), span)?;
        let joined = probability(left).and_then(|left| {
            let right = probability(right)?;
            let both = left.multiply(&right)?;
            if operator == Infix::And { Ok(both) } else { left.add(&right)?.subtract(&both) }
        });
        joined.map(Datum::from).map_err(|error| Fault::math(error, span))
    }

    /// The rest of an `if` whose first condition holds with this `chance`.
    pub(super) fn branch_by_chance(
        &mut self,
        chance: &Datum,
        branches: &[(Term, Term)],
        otherwise: &Term,
        frame: Frame,
    ) -> Outcome {
        let math = |error| Fault::math(error, otherwise.span);
        let (mut total, mut rest) = (Number::from(0), Number::from(1));
        let conditions = branches.iter().map(|(condition, value)| (Some(condition), value)).chain([(None, otherwise)]);
        for (position, (condition, value)) in conditions.enumerate() {
            let holds = match condition {
                _ if position == 0 => chance.clone(),
                Some(condition) => self.term(condition, frame)?,
                None => Datum::Bool(true),
            };
            let here = probability(&holds).and_then(|holds| rest.multiply(&holds)).map_err(math)?;
            self.spend(4 * here.weight(), value.span)?;
            if !here.is_zero() {
                let value = self.term(value, frame)?;
                total = probability(&value).and_then(|value| total.add(&here.multiply(&value)?)).map_err(math)?;
                rest = rest.subtract(&here).map_err(math)?;
            }
            if rest.is_zero() {
                break;
            }
        }
        Ok(total.into())
    }

    pub(super) fn chance(&mut self, condition: &Term, generators: &[Generator], frame: Frame, span: Span) -> Outcome {
        let (holds, counts) = self.weigh(condition, generators, frame, &mut KnownPools::default())?;
        if counts.is_zero() {
            return Err(Fault::math(MathError::Impossible("No roll passes the `if` here"), span));
        }
        holds.divide(&counts).map(Datum::from).map_err(|error| Fault::math(error, span))
    }

    /// The probability that the rolls pass their `if` clauses and the condition holds, and that they pass at all.
    fn weigh(
        &mut self,
        condition: &Term,
        generators: &[Generator],
        frame: Frame,
        pools: &mut KnownPools,
    ) -> Outcome<(Number, Number)> {
        let math = |error| Fault::math(error, condition.span);
        let (roll, rest) = match generators {
            [] => return Ok((probability(&self.term(condition, frame)?).map_err(math)?, 1.into())),
            [Generator::If(passes), rest @ ..] if self.truth(passes, frame)? => {
                return crate::stack::deeper(|| self.weigh(condition, rest, frame, pools));
            }
            [Generator::If(_), ..] => return Ok((0.into(), 0.into())),
            [Generator::For(roll), rest @ ..] => (roll, rest),
        };
        if roll.pooled_dice().is_some() {
            let each = |this: &mut Self, pools: &mut KnownPools| this.weigh(condition, rest, frame, pools);
            let (results, turns) =
                self.for_each_result(roll, Rest { generators: rest, body: condition }, frame, pools, each)?;
            return self.weigh_turns(&results.distribution, turns, condition.span, roll.span);
        }
        let (_, odds, turns) = self.for_each_outcome(roll, frame, |this| this.weigh(condition, rest, frame, pools))?;
        self.weigh_turns(&odds, turns, condition.span, roll.span)
    }

    /// Both probabilities over all outcomes of a roll, from those at each.
    fn weigh_turns(
        &mut self,
        odds: &Distribution,
        turns: Vec<(Number, Number)>,
        condition: Span,
        roll: Span,
    ) -> Outcome<(Number, Number)> {
        let math = |error| Fault::math(error, condition);
        let mut alike = IndexSet::<_, FxBuildHasher>::default();
        let classes = turns.into_iter().map(|weights| alike.insert_full(weights).0).collect_vec();
        let chances = odds.chances_of_classes(&classes, alike.len(), &mut self.work).map_err(math)?;
        let mut totals = (Number::from(0), Number::from(0));
        for ((holds, counts), chance) in alike.into_iter().zip(chances) {
            self.spend(4 * (chance.weight() + totals.0.weight()), roll)?;
            let add = |total: &Number, weight: &Number| total.add(&chance.multiply(weight)?);
            totals = (add(&totals.0, &holds).map_err(math)?, add(&totals.1, &counts).map_err(math)?);
        }
        Ok(totals)
    }

    pub(super) fn roll(&mut self, result: &Term, generators: &[Generator], frame: Frame, span: Span) -> Outcome {
        let written = self.written_roll(generators, frame, span)?;
        let branches = self.branch(result, generators, frame, written.as_ref(), &mut KnownPools::default())?;
        Dice::from_branches(branches, written, &mut self.work)
            .map(Datum::from)
            .map_err(|error| Fault::math(error, span))
    }

    /// The steps of a roll. `written` is its text, if a pool is among them.
    fn branch(
        &mut self,
        result: &Term,
        generators: &[Generator],
        frame: Frame,
        written: Option<&Arc<str>>,
        pools: &mut KnownPools,
    ) -> Outcome<Branch> {
        match generators {
            [] => {
                self.term(result, frame)?.dice().map(Branch::Result).ok_or_else(|| Fault::math(MISTYPED, result.span))
            }
            [Generator::If(passes), rest @ ..] if self.truth(passes, frame)? => {
                crate::stack::deeper(|| self.branch(result, rest, frame, written, pools))
            }
            [Generator::If(_), ..] => Ok(Branch::Again),
            [Generator::For(pool), rest @ ..] if let Some(text) = pool.pooled_dice().and(written) => {
                let each = |this: &mut Self, pools: &mut KnownPools| this.branch(result, rest, frame, written, pools);
                let (results, branches) =
                    self.for_each_result(pool, Rest { generators: rest, body: result }, frame, pools, each)?;
                Branch::of_pool(results, branches, text.clone(), &mut self.work)
                    .map_err(|error| Fault::math(error, pool.span))
            }
            [Generator::For(roll), rest @ ..] => self
                .for_each_outcome(roll, frame, |this| this.branch(result, rest, frame, written, pools))
                .map(|(dice, odds, branches)| Branch::Roll(dice, odds.outcomes().zip(branches).collect())),
        }
    }

    /// A roll, its odds, and what `each` gives with each of its outcomes as the next local.
    fn for_each_outcome<T>(
        &mut self,
        roll: &Term,
        frame: Frame,
        mut each: impl FnMut(&mut Self) -> Outcome<T>,
    ) -> Outcome<(Dice, Arc<Distribution>, Vec<T>)> {
        let math = |error| Fault::math(error, roll.span);
        crate::limit::Limit::Nesting.check((self.locals.len() - frame.base) / 2).map_err(|limit| math(limit.into()))?;
        let dice = self.term(roll, frame)?.dice().ok_or(MISTYPED).map_err(math)?;
        let (odds, position) =
            (dice.distribution(&mut self.work).map_err(|error| Fault::of_odds(error, roll.span))?, self.locals.len());
        let turn = |outcome| {
            self.spend(4, roll.span)?;
            self.locals.push(Datum::Int(outcome));
            let result = crate::stack::deeper(|| each(self));
            self.locals.truncate(position);
            result
        };
        let turns = odds.outcomes().map(turn).collect::<Outcome<_>>()?;
        Ok((dice, odds, turns))
    }
}
