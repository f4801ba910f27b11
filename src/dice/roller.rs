//! Throws the dice of a roll, and keeps what each showed.

use std::fmt;

use itertools::Itertools;
use rand_pcg::{
    Pcg64,
    rand_core::{Rng, SeedableRng},
};
use serde::Serialize;

use super::{Branch, Cases, Dice, End, Part, Pool};

/// After so many dice, a `roll(… if …)` stops rolling again and draws its result by the exact chances.
const PATIENCE: usize = 1_000;

/// Rolls dice. The same seed gives the same rolls, on every machine.
#[derive(Clone, Debug)]
pub struct Roller(Pcg64);

/// A roll that was made. It is shown as `4d6kh3: [6, 5, 3, (1)] = 14`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rolled {
    /// What was rolled.
    pub roll: Dice,
    /// The result.
    pub total: i64,
    /// The roll with the dice put in, such as `[6, 5, 3, (1)] + 2`.
    pub working: String,
    /// Every die, in the order in which it was thrown.
    pub dice: Vec<RolledDie>,
}

/// A die that was thrown. It is shown as `5`, as `(1)` if it was dropped, and as `6!+2` if it exploded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RolledDie {
    /// How many sides it has.
    pub sides: i64,
    /// What it showed: one face, and one more for each time that it exploded.
    pub faces: Vec<i64>,
    /// False if it was dropped, or rolled again.
    pub kept: bool,
}

impl Roller {
    /// A roller that starts from this seed.
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    /// Makes the roll.
    pub fn roll(&mut self, roll: &Dice) -> Rolled {
        let mut dice = Vec::new();
        let (total, working) = self.work_out(roll, &mut dice);
        Rolled { roll: roll.clone(), total, working, dice }
    }

    /// The result of a roll, and its text with the dice put in.
    fn work_out(&mut self, roll: &Dice, dice: &mut Vec<RolledDie>) -> (i64, String) {
        let mut shown = Vec::new();
        let total = self.sum(roll, dice, &mut shown);
        let mut shown = shown.into_iter();
        (total, roll.written_with(&mut || shown.next()))
    }

    fn sum(&mut self, roll: &Dice, dice: &mut Vec<RolledDie>, shown: &mut Vec<String>) -> i64 {
        roll.0.terms.iter().fold(roll.0.constant, |sum, term| {
            let result = self.part(&term.part, dice, shown);
            if term.negative { sum - result } else { sum + result }
        })
    }

    fn part(&mut self, part: &Part, dice: &mut Vec<RolledDie>, shown: &mut Vec<String>) -> i64 {
        let (result, text) = match part {
            Part::Product(left, right) => return self.sum(left, dice, shown) * self.sum(right, dice, shown),
            Part::Quotient(dividend, by) => return self.sum(dividend, dice, shown).div_euclid(*by),
            Part::Extreme(end, rolls) => return end.of(rolls.iter().map(|roll| self.sum(roll, dice, shown))),
            Part::Pool(pool) => self.pool(*pool, dice),
            Part::Cases(cases) => self.cases(cases, dice),
        };
        shown.push(text);
        result
    }

    fn pool(&mut self, pool: Pool, dice: &mut Vec<RolledDie>) -> (i64, String) {
        let mut thrown = (0..pool.count).map(|_| self.die(pool)).collect_vec();
        let (end, kept) = pool.kept();
        let best_first =
            thrown.iter_mut().sorted_by_key(|die| if end == End::Lowest { die.total() } else { -die.total() });
        best_first.skip(kept as usize).for_each(|die| die.kept = false);
        let result = thrown.iter().filter(|die| die.kept).map(RolledDie::total).sum();
        let text = format!("[{}]", thrown.iter().join(", "));
        dice.append(&mut thrown);
        (result, text)
    }

    fn die(&mut self, pool: Pool) -> RolledDie {
        let throws = (0..pool.throws()).map(|_| self.below(pool.sides.unsigned_abs()) as i64 + 1);
        RolledDie {
            sides: pool.sides,
            faces: throws.take_while_inclusive(|face| *face == pool.sides).collect(),
            kept: true,
        }
    }

    fn cases(&mut self, cases: &Cases, dice: &mut Vec<RolledDie>) -> (i64, String) {
        let (mut branch, mut first_die, mut text) = (&cases.tree, dice.len(), String::new());
        let result = loop {
            match branch {
                Branch::Result(result) => break result,
                Branch::Roll(roll, branches) => {
                    let (outcome, working) = self.work_out(roll, dice);
                    text += &format!("{working} → ");
                    branch = &branches[branches.partition_point(|(last, _)| *last < outcome)].1;
                }
                Branch::Again => {
                    dice[first_die..].iter_mut().for_each(|die| die.kept = false);
                    (branch, first_die) = (&cases.tree, dice.len());
                    text += "again, ";
                    if dice.len() >= PATIENCE {
                        text += "… → ";
                        break self.draw(cases);
                    }
                }
            }
        };
        let (total, working) = self.work_out(result, dice);
        (total, format!("({text}{working})"))
    }

    /// One of the results, each as likely as its chance, to 53 bits.
    fn draw<'a>(&mut self, cases: &'a Cases) -> &'a Dice {
        let mut left = self.below(1 << 53) as f64 / (1_u64 << 53) as f64;
        let drawn = cases.results.iter().position(|(_, chance)| {
            left -= chance.to_f64();
            left < 0.0
        });
        &cases.results[drawn.unwrap_or(0)].0
    }

    /// A fair number below the bound. Only the generator's own stream is stable across releases, and the ranges
    /// that `rand` makes of it are not.
    fn below(&mut self, bound: u64) -> u64 {
        let fair = u64::MAX - u64::MAX % bound;
        loop {
            let drawn = self.0.next_u64();
            if drawn < fair {
                return drawn % bound;
            }
        }
    }
}

impl RolledDie {
    /// The sum of its faces.
    pub fn total(&self) -> i64 {
        self.faces.iter().sum()
    }
}

impl fmt::Display for Rolled {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.dice.is_empty() {
            true => write!(out, "{}", self.total),
            false => write!(out, "{}: {} = {}", self.roll, self.working, self.total),
        }
    }
}

impl fmt::Display for RolledDie {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faces = self.faces.iter().join("!+");
        if self.kept { out.write_str(&faces) } else { write!(out, "({faces})") }
    }
}
