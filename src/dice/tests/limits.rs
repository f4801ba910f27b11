//! Every roll gets an answer, or the name of a limit.

use super::*;

fn repeated(times: usize, step: impl Fn(&Dice) -> Result<Dice, MathError>) -> Result<Dice, MathError> {
    (0..times).try_fold(d(1, 6), |roll, _| step(&roll))
}

fn refusal(roll: &Dice) -> Option<MathError> {
    roll.distribution(&mut Work::new()).err()
}

#[test]
fn impossible_pools_are_refused() {
    for (count, sides, keep) in [(-1, 6, Keep::All), (1, 0, Keep::All), (2, 6, Keep::Highest(-1))] {
        assert!(matches!(Dice::pool(count, sides, keep, false), Err(MathError::Impossible(_))));
    }
    assert_eq!(Dice::pool(10_001, 6, Keep::All, false), Err(Limit::Dice.into()));
    assert_eq!(Dice::pool(1, 1_000_001, Keep::All, false), Err(Limit::Sides.into()));
    assert_eq!(d(1, 6).floor_divide(0), Err(MathError::DivisionByZero));
    let never = Dice::from_branches(each(&d(1, 6), |_| Branch::Again), None, &mut Work::new());
    assert!(matches!(never, Err(MathError::Impossible(_))));
}

#[test]
fn a_roll_cannot_grow_without_end() {
    assert_eq!(repeated(40, |roll| roll.add(roll)), Err(Limit::Dice.into()));
    assert_eq!(repeated(40, |roll| roll.maximum(roll)), Err(Limit::Dice.into()));
    assert_eq!(repeated(40, |roll| roll.multiply(roll)), Err(MathError::Overflow));
    assert_eq!(repeated(40, |roll| roll.multiply(roll)?.minimum(&int(5))), Err(Limit::Dice.into()));
    assert_eq!(repeated(100_000, |roll| roll.add(&d(1, 6))), Err(Limit::Dice.into()));
    assert_eq!(repeated(1_000, |roll| roll.add(&int(1))?.floor_divide(2)), Err(Limit::Nesting.into()));
    let branching = |roll: &Dice| {
        Dice::from_branches(each(&d(1, 6), |r| Branch::Result(roll.add(&int(r)).unwrap())), None, &mut Work::new())
    };
    assert_eq!(repeated(40, branching), Err(Limit::Outcomes.into()));
}

#[test]
fn overflow_is_refused_when_the_roll_is_built() {
    assert_eq!(d(1, 6).add(&int(i64::MAX - 5)), Err(MathError::Overflow));
    assert_eq!(d(1, 6).multiply(&int(i64::MAX / 5)), Err(MathError::Overflow));
    let wide = d(1, 3).subtract(&int(2)).unwrap().multiply(&int(i64::MAX)).unwrap();
    assert_eq!(wide.odds().unwrap().mean, 0.into());
    assert_eq!(d(1, 6).add(&int(i64::MAX - 6)).unwrap().odds().unwrap().max, i64::MAX);
}

#[test]
fn large_rolls_within_the_limits_have_odds() {
    for (roll, outcomes) in [
        (keeping(100, 20, Keep::Highest(50)), 951),
        (d(100, 100), 9_901),
        (d(1_000, 6), 5_001),
        (d(1, 1_000_000), 1_000_000),
    ] {
        assert_eq!(roll.odds().map(|odds| odds.outcomes.len()), Ok(outcomes), "{roll}");
    }
}

#[test]
fn a_distribution_past_a_limit_is_refused_by_name() {
    let error = d(10_000, 1_000_000).odds().unwrap_err();
    assert_eq!(error.to_string(), "the exact odds of this roll pass the limit of 1 million outcomes of a roll");
    assert_eq!(refusal(&keeping(10_000, 1_000, Keep::Highest(1))), Some(Limit::FractionBits.into()));
    assert_eq!(refusal(&d(10_000, 20)), Some(Limit::ValueWork.into()));
    assert_eq!(refusal(&keeping(1_000, 100, Keep::Highest(500))), Some(Limit::ValueWork.into()));
    assert_eq!(refusal(&d(1, 100_000).multiply(&d(1, 100_000)).unwrap()), Some(Limit::ValueWork.into()));
}
