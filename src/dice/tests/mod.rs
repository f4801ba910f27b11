mod enumeration;
mod limits;
mod rolling;

use std::cmp::Ordering;

use super::*;
use crate::{limit::Work, number::Number};

fn d(count: i64, sides: i64) -> Dice {
    keeping(count, sides, Keep::All)
}

fn keeping(count: i64, sides: i64, keep: Keep) -> Dice {
    Dice::pool(count, sides, keep, false).unwrap()
}

fn exploding(count: i64, sides: i64) -> Dice {
    Dice::pool(count, sides, Keep::All, true).unwrap()
}

fn int(constant: i64) -> Dice {
    Dice::constant(constant)
}

fn ratio(above: i64, below: i64) -> Number {
    Number::from(above).divide(&below.into()).unwrap()
}

fn mean(roll: &Dice) -> Number {
    roll.mean(&mut Work::new()).unwrap()
}

/// The step that makes a roll and goes on by its outcome.
fn each(roll: &Dice, branch: impl Fn(i64) -> Branch) -> Branch {
    let distribution = roll.distribution(&mut Work::new()).unwrap();
    Branch::Roll(roll.clone(), distribution.outcomes().map(|outcome| (outcome, branch(outcome))).collect())
}

fn built(branch: Branch) -> Dice {
    Dice::from_branches(branch, None, &mut Work::new()).unwrap()
}

/// A d20 that misses below 10 and deals double dice on 20.
fn strike() -> Dice {
    built(each(&d(1, 20), |r| Branch::Result(d(i64::from(r >= 10) + i64::from(r == 20), 8))))
}

/// A d3, then a die of that many sides, all again if both show the same.
fn unequal_pair() -> Dice {
    let second = |r| move |s| if r == s { Branch::Again } else { Branch::Result(int(r * 10 + s)) };
    built(each(&d(1, 3), |r| each(&d(1, r), second(r))))
}

#[test]
fn rolls_are_shown_as_they_would_be_written() -> Result<(), MathError> {
    let sword = d(1, 8).add(&int(7))?;
    let half = d(1, 6).floor_divide(2)?;
    for (roll, text) in [
        (int(3).add(&d(3, 6))?.add(&int(4))?.add(&d(4, 6))?, "7d6 + 7"),
        (d(1, 8).add(&d(1, 6))?.add(&d(1, 8))?.subtract(&int(1))?, "2d8 + 1d6 - 1"),
        (d(1, 6).subtract(&d(1, 6))?, "1d6 - 1d6"),
        (int(5).subtract(&d(1, 6))?, "5 - 1d6"),
        (d(0, 6), "0"),
        (int(-7).floor_divide(2)?, "-4"),
        (int(2).multiply(&sword)?, "(1d8 + 7) * 2"),
        (sword.multiply(&int(2))?.multiply(&int(-3))?, "-((1d8 + 7) * 6)"),
        (sword.scale(&ratio(3, 2))?, "(1d8 + 7) * 3 // 2"),
        (half.negate()?, "-(1d6 // 2)"),
        (d(1, 6).floor_divide(-2)?, "(-1d6) // 2"),
        (half.multiply(&half)?, "1d6 // 2 * (1d6 // 2)"),
        (keeping(4, 6, Keep::Highest(3)).add(&keeping(4, 6, Keep::Highest(3)))?, "4d6kh3 + 4d6kh3"),
        (keeping(2, 6, Keep::Highest(3)), "2d6"),
        (keeping(2, 6, Keep::DropLowest(2)), "0"),
        (exploding(1, 6).add(&exploding(1, 6))?.add(&d(1, 6))?, "2d6! + 1d6"),
        (d(1, 20).maximum(&d(1, 20))?, "max(1d20, 1d20)"),
        (int(2).maximum(&d(1, 4))?.maximum(&int(3))?.maximum(&d(1, 6))?, "max(1d4, 3, 1d6)"),
        (int(1).maximum(&sword)?, "1d8 + 7"),
        (int(4).minimum(&int(4))?, "4"),
        (strike(), "roll(if r <= 9 then 0 else if r <= 19 then 1d8 else 2d8 for r in 1d20)"),
        (built(each(&d(2, 6), |r| Branch::Result(int(r + 1)))), "2d6 + 1"),
    ] {
        assert_eq!(roll.to_string(), text);
    }
    assert_eq!(
        unequal_pair().to_string(),
        "roll(if r <= 2 then 21 else if r2 <= 1 then 31 else 32 for r in 1d3 for r2 in (if r <= 2 then 1d2 else 1d3) \
         if (if r <= 1 then false else if r <= 2 then (if r2 <= 1 then true else false) else if r2 <= 2 then true \
         else false))"
    );
    Ok(())
}

#[test]
fn count_and_sides_are_those_of_the_first_dice_term() -> Result<(), MathError> {
    let roll = int(2).multiply(&d(3, 8).add(&d(1, 4))?)?.add(&d(2, 6))?;
    assert_eq!((roll.count(), roll.sides(), roll.as_constant()), (3, 8, None));
    assert_eq!((int(5).count(), int(5).sides(), int(5).as_constant()), (0, 0, Some(5)));
    Ok(())
}

#[test]
fn known_means() {
    assert_eq!(mean(&keeping(4, 6, Keep::DropLowest(1))), ratio(15869, 1296));
    assert_eq!(mean(&d(10_000, 1_000_000)), Number::from(5_000_005_000));
    assert_eq!(mean(&strike()), ratio(27, 10));
    // 21 has 1/3 * 1/2, and 31 and 32 have 1/3 * 1/3 each: 3 to 2 to 2.
    assert_eq!(mean(&unequal_pair()), ratio(3 * 21 + 2 * 31 + 2 * 32, 7));
}

#[test]
fn known_chances() -> Result<(), MathError> {
    let chance = |roll: Dice, test, other: Dice| roll.chance(&other, test, &mut Work::new());
    assert_eq!(chance(keeping(2, 20, Keep::Highest(1)), Ordering::is_ge, int(10))?, ratio(319, 400));
    assert_eq!(chance(d(1, 6), Ordering::is_eq, d(1, 6))?, ratio(1, 6));
    assert_eq!(chance(d(100, 6), Ordering::is_eq, int(600))?, ratio(1, 6).power(100)?);
    assert_eq!(chance(exploding(1, 6), Ordering::is_eq, int(6))?, ratio(0, 1));
    assert_eq!(chance(exploding(1, 6), Ordering::is_eq, int(60))?, ratio(1, 6).power(10)?);
    assert_eq!(chance(keeping(100, 20, Keep::Highest(50)), Ordering::is_eq, int(50))?, ratio(1, 20).power(100)?);
    assert_eq!(chance(d(10_000, 1_000_000), Ordering::is_gt, int(0))?, ratio(1, 1));
    assert_eq!(d(1, 20).distribution(&mut Work::new())?.chance_where(&mut Work::new(), |r| r > 16)?, ratio(1, 5));
    Ok(())
}

#[test]
fn rolls_that_are_written_differently_can_have_the_same_odds() -> Result<(), MathError> {
    let same = |one: &Dice, other: &Dice| one.same_odds(other, &mut Work::new());
    assert!(same(&d(1, 20).maximum(&d(1, 20))?, &keeping(2, 20, Keep::Highest(1)))?);
    assert!(same(&d(1, 6).add(&int(1))?.floor_divide(2)?, &d(1, 3))?);
    assert!(!same(&d(1, 6).multiply(&int(2))?, &d(2, 6))?);
    assert!(!same(&d(1, 11).add(&int(1))?, &d(2, 6))?);
    Ok(())
}

#[test]
fn odds_are_serialized_as_exact_fractions() {
    assert_eq!(
        serde_json::to_value(d(2, 2).odds().unwrap()).unwrap(),
        serde_json::json!({
            "mean": 3, "min": 2, "max": 4,
            "outcomes": [{"value": 2, "chance": "1/4"}, {"value": 3, "chance": "1/2"}, {"value": 4, "chance": "1/4"}],
            "at_least": [{"value": 2, "chance": 1}, {"value": 3, "chance": "3/4"}, {"value": 4, "chance": "1/4"}],
        })
    );
}

#[test]
fn large_odds_are_in_lowest_terms() {
    for roll in [d(90, 6), keeping(40, 20, Keep::Highest(3)), exploding(5, 4)] {
        let odds = roll.odds().unwrap();
        for outcome in odds.outcomes.iter().chain(&odds.at_least) {
            let chance = outcome.chance.big();
            assert_eq!(chance.denom(), chance.reduced().denom(), "{roll} at {}", outcome.value);
        }
    }
}
