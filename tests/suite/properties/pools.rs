//! Holds `for p in pool(…)` equal to trying its dice in every order, whatever the formula reads of it.

use itertools::Itertools;
use proptest::{collection::vec, prelude::*, sample::select};
use rules::{Roller, Value};

use super::runner;
use crate::support::character;

const BOOK: &str = "
input target: Int = 2
fn hits(shown: [Int], least: Int): Int = count(f for f in shown if f >= least)
fn lowest(shown: [Int]): Int = shown[count(shown)]";

const DICE: &[&str] = &[
    "d2",
    "d3",
    "d3",
    "d4",
    "d4",
    "dice(1, [-1, 0, 0, 3])",
    "reroll(d3, [1])",
    "max(d2, d3)",
    "(d2 * 3)",
    "successes(2d3, [3])",
];

/// Whole numbers that are read of `p`, in each form that has a way of its own and in some that have none.
const READINGS: &[&str] = &[
    "count(p)",
    "sum(p)",
    "p[1]",
    "p[count(p)]",
    "(p[1] + p[min(2, count(p))] - p[count(p)])",
    "sum(p[i] for i in 1..count(p) if i != 2)",
    "sum(p[i] for i in 1..count(p) if p[i] != 2)",
    "p[clamp(p[1], 1, count(p))]",
    "(max(p) ?? 9)",
    "(last(p) ?? 9)",
    "count(f for f in p if f == 1)",
    "count(f for f in p if f >= target)",
    "count(f for f in p if f == p[1])",
    "count(g for f in p for g in 1..f)",
    "sum(f * f - 2 for f in p if f != 2)",
    "sum(s * f for s in [1, -1] for f in p if f > s)",
    "floor(sum(f / 3 for f in p))",
    "(let high = [f for f in p if f != 2] then first(high) ?? count(high))",
    "([f for f in p by abs(f - 2)][1])",
    "largest_set(p)",
    "longest_run(p)",
    "largest_set([f // 2 for f in p])",
    "count(v for v in 1..4 if v in p)",
    "count(distinct(p))",
    "hits(p, 3)",
    "(let q = p then lowest(q))",
    "given(hits(p, target), target = 3)",
    "(if any(f == 3 for f in p) then 1 else 0)",
    "(if every(f > 1 for f in p) then p[1] else 2)",
    "(if target > 5 then count(distinct(p)) else 1)",
    "floor(4 * chance(r > p[1] for r in d4))",
];

/// A whole number, or a condition as one, that is made of readings.
fn formula() -> impl Strategy<Value = String> {
    let comparison = select(&["<", "<=", "==", "!=", ">=", ">"][..]);
    let part = (select(READINGS), proptest::option::of((comparison, -1..5))).prop_map(|(reading, compared)| {
        compared.map_or(reading.to_owned(), |(sign, bound)| format!("(if {reading} {sign} {bound} then 1 else 0)"))
    });
    vec(part, 1..=3)
        .prop_map(|parts| parts.iter().zip([1, 50, 2500]).map(|(part, by)| format!("{part} * {by}")).join(" + "))
}

/// The clauses that throw these dice one after the other, and their sorted list.
fn in_every_order(name: &str, dice: &[&str]) -> (String, String) {
    let clauses = dice.iter().enumerate().map(|(at, die)| format!("for {name}{at} in {die}")).join(" ");
    (clauses, format!("[x for x in [{}] by -x]", (0..dice.len()).map(|at| format!("{name}{at}")).join(", ")))
}

#[test]
fn a_pool_has_the_odds_of_its_dice_in_every_order() {
    let outcome = runner(200).run(&(vec(select(DICE), 1..=4), formula()), |(dice, formula)| {
        let (mut character, (clauses, sorted)) = (character(BOOK), in_every_order("die", &dice));
        let (pool, plain) =
            (format!("for p in pool({})", dice.join(" + ")), format!("let p = {sorted} then {formula}"));
        let [Value::Dice(pooled), Value::Dice(tried)] =
            [format!("roll({formula} {pool})"), format!("roll({plain} {clauses})")]
                .map(|it| character.get(&it).unwrap())
        else {
            panic!("`roll` gives dice")
        };
        let odds = tried.odds().unwrap();
        prop_assert_eq!(&pooled.odds().unwrap(), &odds);
        let middle = &odds.at_least[odds.at_least.len() / 2];
        let chance = character.get(&format!("chance({formula} >= {} {pool})", middle.value)).unwrap();
        prop_assert_eq!(chance, Value::Number(middle.chance.clone()));

        // The result of a throw is the formula's value for the dice that it shows.
        let rolled = Roller::new(1).roll(&pooled);
        if !rolled.dice.is_empty() && dice.iter().all(|die| !die.contains(['x', '*', '2'])) {
            let shown = rolled.dice.iter().filter(|die| !die.rerolled).map(|die| die.total()).collect_vec();
            prop_assert_eq!(
                character.get(&format!("let p = {shown:?} then {formula}")).unwrap(),
                Value::Int(rolled.total)
            );
        }
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn two_pools_and_a_condition_have_the_odds_of_their_dice_in_every_order() {
    let against = select(
        &["q[1]", "count(f for f in q if f >= p[1])", "count(i for i in 1..min(count(p), count(q)) if p[i] > q[i])"][..],
    );
    let cases = (vec(select(DICE), 1..=2), vec(select(DICE), 1..=2), select(READINGS), against);
    let outcome = runner(60).run(&cases, |(first, second, reading, against)| {
        let ((own, p), (other, q)) = (in_every_order("own", &first), in_every_order("other", &second));
        let pools =
            format!("for p in pool({}) for q in pool({}) if sum(q) != 3", first.join(" + "), second.join(" + "));
        let (named, clauses) =
            (format!("let p = {p} then let q = {q} then"), format!("{own} {other} if sum({q}) != 3"));
        let mut character = character(BOOK);
        for same in [
            format!("chance({reading} > {against} {pools}) == chance({named} {reading} > {against} {clauses})"),
            format!(
                "roll({reading} + ({against}) * d2 {pools}) == roll({named} {reading} + ({against}) * d2 {clauses})"
            ),
        ] {
            prop_assert_eq!(character.get(&same).unwrap(), Value::Bool(true));
        }
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
}
