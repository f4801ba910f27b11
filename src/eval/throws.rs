//! `throw`, which only an action's own lines can reach, so that no value of the graph depends on it.

use super::{Evaluator, Fault, Outcome};
use crate::{
    diagnostic::{Code, Problem},
    dice::{Dice, Rolled, Roller},
    limit::{Limit, Work},
    program::{Datum, MISTYPED},
    source::Span,
    text::shorten,
};

/// Where the `throw`s of actions get their results: from a seed, or from a player who throws real dice. One of these
/// can serve several actions in turn.
#[derive(Clone, Debug, Default)]
pub struct Throws {
    roller: Option<Roller>,
    given: Vec<i64>,
    /// How many of those are used.
    used: usize,
    missing: Option<Dice>,
    /// What the action under way has thrown, and how many dice that were.
    made: Vec<Rolled>,
    dice: usize,
    /// Whether that action met a given result that is missing or impossible.
    has_failed: bool,
}

impl Throws {
    /// Dice that the computer throws. The same seed gives the same results, on every machine.
    pub fn seeded(seed: u64) -> Self {
        Self { roller: Some(Roller::new(seed)), ..Self::default() }
    }

    /// The result of each `throw` in turn, with the number that is added to its dice.
    pub fn given(results: impl IntoIterator<Item = i64>) -> Self {
        Self { given: results.into_iter().collect(), ..Self::default() }
    }

    /// The given results that no `throw` has asked for.
    pub fn unused(&self) -> &[i64] {
        &self.given[self.used..]
    }

    /// The dice that the last action could not throw because no given result was left. To ask a player throw by throw,
    /// do the action again with one more result until this is `None`.
    pub fn missing(&self) -> Option<&Dice> {
        self.missing.as_ref()
    }

    /// Starts on an action.
    pub(crate) fn begin(&mut self) {
        (self.missing, self.made, self.dice, self.has_failed) = Default::default();
    }

    /// What the action has thrown.
    pub(crate) fn take_made(&mut self) -> Vec<Rolled> {
        std::mem::take(&mut self.made)
    }

    /// Whether the action met a given result that is missing or impossible.
    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// The error for given results that are left over, if there are any.
    pub(crate) fn too_many(&self, span: Span) -> Option<Problem> {
        let left = crate::suggest::enumeration(self.unused().iter().map(i64::to_string), "and");
        let problem = Problem::error(
            Code::NotAllowed,
            span,
            format!("There are more results than throws: nothing asks for {left}"),
        );
        let help = "Give one result for each `throw`: the total of its dice, with the number that is added to them.";
        (!self.unused().is_empty()).then(|| problem.help(help))
    }

    fn next(&mut self, dice: &Dice, work: &mut Work, span: Span) -> Outcome<i64> {
        self.dice += dice.thrown().max(1);
        Limit::ThrownDice.check(self.dice).map_err(|limit| Fault::math(limit, span))?;
        let rolled = match &mut self.roller {
            Some(roller) => roller.roll(dice),
            None => {
                let total = self.next_given(dice, work, span).inspect_err(|_| self.has_failed = true)?;
                Rolled { roll: dice.clone(), total, working: total.to_string(), dice: Vec::new() }
            }
        };
        let total = rolled.total;
        self.made.push(rolled);
        Ok(total)
    }

    fn next_given(&mut self, dice: &Dice, work: &mut Work, span: Span) -> Outcome<i64> {
        let (written, range) = (dice.to_string(), dice.min()..=dice.max());
        let wrong = |message: String| {
            let help =
                format!("Give its total, with the number that is added: from {} to {}.", range.start(), range.end());
            Fault::rising(Problem::error(Code::NotAllowed, span, message).help(help))
        };
        let Some(&result) = self.given.get(self.used) else {
            self.missing = Some(dice.clone());
            return Err(wrong(format!("No result is given for this throw of {}", shorten(&written, 60))));
        };
        // The player is believed about a roll whose outcomes are too many to count.
        let mut is_possible = || dice.distribution(work).map_or(true, |all| all.outcomes().any(|it| it == result));
        if !range.contains(&result) || !is_possible() {
            return Err(wrong(format!("{} cannot come to {result}", shorten(&written, 60))));
        }
        self.used += 1;
        Ok(result)
    }
}

impl Evaluator<'_> {
    /// Asks something in which `throw` may stand.
    pub fn throwing<T>(&mut self, throws: &mut Throws, question: impl FnOnce(&mut Self) -> T) -> T {
        self.throws = Some(Box::new(std::mem::take(throws)));
        let answer = question(self);
        *throws = self.throws.take().map(|throws| *throws).unwrap_or_default();
        answer
    }

    pub(super) fn throw(&mut self, dice: &Datum, span: Span) -> Outcome {
        let dice = dice.dice().ok_or_else(|| Fault::math(MISTYPED, span))?;
        self.spend(100 + 8 * (dice.thrown() + dice.size()), span)?;
        Limit::CharacterWork.check(self.total_work).map_err(|limit| Fault::math(limit, span))?;
        let (throws, mut work) = (self.throws.as_mut().ok_or(Fault::Broken)?, Work::new());
        let result = throws.next(&dice, &mut work, span);
        self.total_work += work.spent();
        result.map(Datum::Int)
    }
}
