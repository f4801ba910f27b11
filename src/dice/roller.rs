//! Throws the dice of a roll, and keeps what each showed.

use itertools::Itertools;
use rand_pcg::{
    Pcg64,
    rand_core::{Rng, SeedableRng},
};

use super::{
    Branch, Cases, Change, Dice, Die, End, Part, Pool, Reading, Rolled, RolledDie, Successes, chain, handful::Member,
};

/// After so many dice, a `roll(… if …)` stops rolling again and draws its result by the exact chances.
const PATIENCE: usize = 1_000;

/// Rolls dice. The same seed gives the same rolls, on every machine.
#[derive(Clone, Debug)]
pub struct Roller(Pcg64);

/// What counts as one die of a pool, after it was thrown.
struct Throw {
    total: i64,
    /// How it is shown, such as `1→6!+2`.
    text: String,
    /// Every die that was thrown for it.
    dice: Vec<RolledDie>,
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
        (total, roll.written_with(&mut |_| shown.next()))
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
            Part::Pool(pool) => self.pool(pool, dice),
            Part::Successes(counted) => self.successes(counted, dice),
            Part::Reading(reading) => self.reading(reading, dice),
            Part::Cases(cases) => self.cases(cases, dice),
        };
        shown.push(text);
        result
    }

    fn pool(&mut self, pool: &Pool, dice: &mut Vec<RolledDie>) -> (i64, String) {
        let mut throws = (0..pool.count).map(|_| self.die(&pool.die)).collect_vec();
        let (end, kept) = pool.kept();
        let mut best_first =
            throws.iter_mut().sorted_by_key(|it| if end == End::Lowest { it.total } else { !it.total });
        let result = best_first.by_ref().take(kept as usize).map(|throw| throw.total).sum();
        best_first.for_each(Throw::mark_dropped);
        (result, in_brackets(throws, dice))
    }

    fn successes(&mut self, counted: &Successes, dice: &mut Vec<RolledDie>) -> (i64, String) {
        let (mut throws, mut result) = (Vec::new(), 0);
        for member in counted.handful.members().flat_map(|(member, count)| std::iter::repeat_n(member, count)) {
            for throws_left in (0..chain::LONGEST).rev() {
                let mut throw = self.member(member);
                if counted.faces.contains(throw.total) {
                    throw.mark_counted();
                    result += 1;
                }
                let adds_a_die = throws_left > 0 && counted.again.contains(throw.total);
                throw.text += if adds_a_die { "!" } else { "" };
                throws.push(throw);
                if !adds_a_die {
                    break;
                }
            }
        }
        (result, in_brackets(throws, dice))
    }

    fn reading(&mut self, reading: &Reading, dice: &mut Vec<RolledDie>) -> (i64, String) {
        let results = &reading.results;
        let members = results.handful.members().flat_map(|(member, count)| std::iter::repeat_n(member, count));
        let mut throws = members.map(|member| self.member(member)).sorted_by_key(|throw| !throw.total).collect_vec();
        let outcome = reading.outcomes[results.result_of(&throws.iter().map(|throw| throw.total).collect_vec())];
        for (throw, is_kept) in throws.iter_mut().zip(results.kept_places()) {
            if !is_kept {
                throw.mark_dropped();
            } else if results.is_counted(throw.total) {
                throw.mark_counted();
            }
        }
        (outcome, in_brackets(throws, dice))
    }

    fn member(&mut self, member: Member) -> Throw {
        match member {
            Member::Die(die) => self.die(die),
            Member::Roll(part) => {
                let (mut dice, mut shown) = (Vec::new(), Vec::new());
                let (total, mut shown) = (self.part(part, &mut dice, &mut shown), shown.into_iter());
                Throw { total, text: part.written_with(&mut |_| shown.next()), dice }
            }
        }
    }

    fn die(&mut self, die: &Die) -> Throw {
        let sides = die.sides();
        let mut side = || self.below(sides.unsigned_abs()) as i64 + 1;
        let faces = match die {
            Die::Numbered { .. } => (0..die.throws()).map(|_| side()).take_while_inclusive(|it| *it == sides).collect(),
            Die::Listed(faces) => vec![faces[side() as usize - 1]],
            Die::Changed(changed) => {
                let most = if changed.change == Change::Reroll { 2 } else { chain::LONGEST };
                let throws = (0..most).map(|_| self.die(&changed.die));
                let throws = throws.take_while_inclusive(|throw| changed.faces.contains(throw.total));
                return throws.reduce(|first, next| first.followed_by(next, changed.change)).expect("a die is thrown");
            }
        };
        let die = RolledDie { sides, faces, kept: true, rerolled: false, counted: false };
        Throw { total: die.total(), text: die.to_string(), dice: vec![die] }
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

impl Throw {
    /// The die after it was thrown again. The die that stands is the last of its dice.
    fn followed_by(mut self, mut next: Self, change: Change) -> Self {
        if change == Change::Reroll {
            self.dice.iter_mut().for_each(|die| (die.kept, die.rerolled) = (false, true));
        } else if let Some((earlier, later)) = self.dice.pop().zip(next.dice.last_mut()) {
            later.faces.splice(0..0, earlier.faces);
        }
        self.dice.append(&mut next.dice);
        let (carried, sign) = if change == Change::Reroll { (0, "→") } else { (self.total, "!+") };
        Self { total: carried + next.total, text: self.text + sign + &next.text, dice: self.dice }
    }

    fn mark_dropped(&mut self) {
        self.text = format!("({})", self.text);
        self.dice.iter_mut().for_each(|die| die.kept = false);
    }

    fn mark_counted(&mut self) {
        self.text.push('*');
        self.dice.iter_mut().for_each(|die| die.counted = die.kept);
    }
}

/// The throws as they are shown. Their dice are added to `dice`.
fn in_brackets(throws: Vec<Throw>, dice: &mut Vec<RolledDie>) -> String {
    let text = format!("[{}]", throws.iter().map(|throw| &throw.text).format(", "));
    dice.extend(throws.into_iter().flat_map(|throw| throw.dice));
    text
}
