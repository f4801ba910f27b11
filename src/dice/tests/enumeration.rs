//! Holds the quick ways of counting equal to going through every way in which the dice can fall.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{source::FileId, syntax::parse_expression};

/// The chance of each outcome.
type Chances = BTreeMap<i64, Number>;

fn tally(falls: impl Iterator<Item = (i64, Number)>) -> Chances {
    let mut chances = Chances::new();
    for (outcome, chance) in falls {
        let sum = chances.entry(outcome).or_insert(0.into());
        *sum = sum.add(&chance).unwrap();
    }
    chances
}

fn total<'a>(chances: impl Iterator<Item = &'a Number>) -> Number {
    chances.fold(0.into(), |sum, chance| sum.add(chance).unwrap())
}

fn pairs(left: &Chances, right: &Chances, function: impl Fn(i64, i64) -> i64) -> Chances {
    tally(iproduct!(left, right).map(|((a, p), (b, q))| (function(*a, *b), p.multiply(q).unwrap())))
}

fn one_die(sides: i64, explosions: u32) -> Chances {
    tally((1..=sides).flat_map(|face| {
        let more =
            if face == sides && explosions > 0 { one_die(sides, explosions - 1) } else { [(0, 1.into())].into() };
        more.into_iter().map(move |(more, chance)| (face + more, chance.divide(&sides.into()).unwrap()))
    }))
}

fn pool(count: usize, sides: i64, keep: Keep, explodes: bool) -> (Dice, Chances) {
    let die = one_die(sides, if explodes { 9 } else { 0 });
    (Dice::pool(count as i64, sides, keep, explodes).unwrap(), kept_sum(&die, count, keep))
}

fn kept_sum(die: &Chances, count: usize, keep: Keep) -> Chances {
    let falls = std::iter::repeat_n(die, count).multi_cartesian_product().map(|fall| {
        let rising = fall.iter().map(|(face, _)| **face).sorted();
        let outcome = match keep {
            Keep::All => rising.sum(),
            Keep::Lowest(dice) => rising.take(dice as usize).sum(),
            Keep::Highest(dice) => rising.rev().take(dice as usize).sum(),
            Keep::DropLowest(dice) => rising.skip(dice as usize).sum(),
            Keep::DropHighest(dice) => rising.rev().skip(dice as usize).sum(),
        };
        (outcome, fall.iter().fold(Number::from(1), |all, (_, chance)| all.multiply(chance).unwrap()))
    });
    tally(falls)
}

fn keeps(dice: i64) -> [Keep; 5] {
    [Keep::All, Keep::Highest(dice), Keep::Lowest(dice), Keep::DropHighest(dice), Keep::DropLowest(dice)]
}

/// A small roll, with its chances by enumeration.
fn small_roll() -> impl Strategy<Value = (Dice, Chances)> {
    let leaf = prop_oneof![
        3 => (-4..=4_i64).prop_map(|constant| (int(constant), [(constant, 1.into())].into())),
        5 => (1..=3_usize, 1..=6_i64).prop_map(|(count, sides)| pool(count, sides, Keep::All, false)),
        2 => (0..=3_usize, 2..=4_i64, 0..=2_i64, 0..5_usize)
            .prop_map(|(count, sides, dice, keep)| pool(count, sides, keeps(dice)[keep], false)),
        1 => (1..=2_i64).prop_map(|sides| pool(1, sides, Keep::All, true)),
    ];
    leaf.prop_recursive(3, 6, 2, |inner| {
        (inner.clone(), inner, 0..9, prop_oneof![-3..0_i64, 1..4_i64]).prop_map(|((a, p), (b, q), operation, k)| {
            let changed = |change: &dyn Fn(i64) -> i64| tally(p.iter().map(|(x, chance)| (change(*x), chance.clone())));
            let (roll, chances) = match operation {
                0 | 1 => (a.add(&b), pairs(&p, &q, |x, y| x + y)),
                2 => (a.subtract(&b), pairs(&p, &q, |x, y| x - y)),
                3 => (a.multiply(&b), pairs(&p, &q, |x, y| x * y)),
                4 => (a.minimum(&b), pairs(&p, &q, i64::min)),
                5 => (a.maximum(&b), pairs(&p, &q, i64::max)),
                6 => (a.floor_divide(k), changed(&|x| ratio(x, k).floor().unwrap())),
                7 => (a.scale(&ratio(k, 2)), changed(&|x| ratio(x * k, 2).floor().unwrap())),
                _ => return conditional((a, p), (b, q), k),
            };
            (roll.unwrap(), chances)
        })
    })
}

/// `roll(if r is even then b else r * k for r in a if r is the lowest or no multiple of 3)`
fn conditional((a, p): (Dice, Chances), (b, q): (Dice, Chances), k: i64) -> (Dice, Chances) {
    let counts = |r: i64| r == a.min() || r % 3 != 0;
    let roll = built(each(&a, |r| match counts(r) {
        true => Branch::Result(if r % 2 == 0 { b.clone() } else { int(r * k) }),
        false => Branch::Again,
    }));
    let any = total(p.iter().filter(|(r, _)| counts(**r)).map(|(_, chance)| chance));
    let given = tally(p.iter().filter(|(r, _)| counts(**r)).map(|(r, chance)| (*r, chance.divide(&any).unwrap())));
    (roll, pairs(&given, &q, |r, y| if r % 2 == 0 { y } else { r * k }))
}

/// The chances of a chain of throws, each of which adds something and may lead on, with so many more to come at most.
fn chain_of(die: &Chances, throw: &dyn Fn(i64) -> (i64, bool), more: u32) -> Chances {
    let nothing: Chances = [(0, 1.into())].into();
    let later = if more > 0 { chain_of(die, throw, more - 1) } else { nothing.clone() };
    tally(die.iter().flat_map(|(face, chance)| {
        let (added, leads_on) = throw(*face);
        let rest = if leads_on { &later } else { &nothing };
        rest.iter().map(move |(rest, of_rest)| (added + rest, chance.multiply(of_rest).unwrap()))
    }))
}

fn some_faces() -> impl Strategy<Value = Faces> {
    prop::collection::vec(-1..=5_i64, 0..=3).prop_map(Faces::of)
}

/// Up to three equal dice of any faces, which may be kept, rerolled and exploded; and the chances of one of them.
fn changed_dice(may_keep: bool) -> impl Strategy<Value = (Dice, usize, Keep, Chances)> {
    let faces = prop_oneof![
        (1..=4_i64).prop_map(|sides| (1..=sides).collect_vec()),
        prop::collection::vec(prop::sample::select(vec![-1, 0, 2, 3, 100]), 1..=3)
    ];
    let changes = prop::sample::subsequence(vec![Change::Reroll, Change::Explode, Change::Reroll], 0..=2);
    (1..=3_usize, faces, 0..5_usize, changes, [some_faces(), some_faces()]).prop_map(
        move |(count, faces, keep, changes, on)| {
            let (sides, count) =
                (faces.len() as i64, if changes.contains(&Change::Explode) { count.min(2) } else { count });
            let keep = if may_keep && faces.iter().copied().eq(1..=sides) { keeps(1)[keep] } else { Keep::All };
            let mut die = tally(faces.iter().map(|face| (*face, ratio(1, sides))));
            let mut roll = Dice::of_equal_dice(count as i64, Die::listed(faces), keep).unwrap();
            for (change, on) in changes.into_iter().zip(on) {
                roll = roll.changed(change, &on, &mut Work::new()).unwrap();
                die = match change {
                    Change::Reroll => {
                        pairs(&die, &die, |first, second| if on.contains(first) { second } else { first })
                    }
                    Change::Explode => chain_of(&die, &|face| (face, on.contains(face)), 9),
                };
            }
            (roll, count, keep, die)
        },
    )
}

fn assert_agrees(roll: &Dice, chances: &Chances) {
    let odds = roll.odds().unwrap();
    let listed = odds.outcomes.iter().map(|outcome| (&outcome.value, &outcome.chance));
    assert_eq!(listed.collect_vec(), chances.iter().collect_vec(), "{roll}");
    let middle = &odds.at_least[odds.at_least.len() / 2];
    assert_eq!(middle.chance, total(chances.range(middle.value..).map(|(_, chance)| chance)), "{roll}");
    assert_eq!((Some(&roll.min()), Some(&roll.max())), (chances.keys().next(), chances.keys().last()), "{roll}");
    let shares = chances.iter().map(|(outcome, chance)| chance.multiply(&(*outcome).into()).unwrap()).collect_vec();
    assert_eq!([mean(roll), odds.mean], [total(shares.iter()), total(shares.iter())], "{roll}");
}

#[test]
fn every_small_pool_agrees_with_enumeration() {
    let plain = iproduct!(0..=5, 1..=4, [false]);
    let exploding = iproduct!(1..=2, 1..=3, [true]).chain([(3, 2, true)]);
    for ((count, sides, explodes), dice) in iproduct!(plain.chain(exploding), 0..=3) {
        for keep in keeps(dice) {
            let (roll, chances) = pool(count, sides, keep, explodes);
            assert_agrees(&roll, &chances);
        }
    }
}

#[test]
fn wide_dice_that_are_added_one_by_one_agree_with_enumeration() {
    let [(a, p), (b, q), (c, r)] =
        [(2, 20), (1, 50), (2, 30)].map(|(count, sides)| pool(count, sides, Keep::All, false));
    let roll = a.add(&b).unwrap().subtract(&c).unwrap();
    assert_agrees(&roll, &pairs(&pairs(&p, &q, |x, y| x + y), &r, |x, y| x - y));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Default::default() })]

    #[test]
    fn small_rolls_agree_with_enumeration((roll, chances) in small_roll()) {
        assert_agrees(&roll, &chances);
        prop_assert!(chances.contains_key(&Roller::new(1).roll(&roll).total));
    }

    #[test]
    fn a_roll_is_shown_in_the_syntax_of_the_language((roll, _) in small_roll()) {
        let text = roll.add(&unequal_pair()).unwrap().to_string();
        prop_assert_eq!(parse_expression(FileId(0), &text).1, [], "{}", text);
    }

    #[test]
    fn comparisons_agree_with_enumeration((a, p) in small_roll(), (b, q) in small_roll()) {
        for test in [Ordering::is_lt, Ordering::is_eq, Ordering::is_ge] {
            let expected = pairs(&p, &q, |x, y| test(x.cmp(&y)).into()).remove(&1).unwrap_or(0.into());
            prop_assert_eq!(a.chance(&b, test, &mut Work::new()), Ok(expected));
        }
        prop_assert_eq!(a.same_odds(&b, &mut Work::new()), Ok(p == q));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rerolled_and_exploded_dice_agree_with_enumeration((roll, count, keep, die) in changed_dice(true)) {
        prop_assume!(die.len() <= 40);
        let chances = kept_sum(&die, count, keep);
        assert_agrees(&roll, &chances);
        let rolled = Roller::new(1).roll(&roll);
        prop_assert!(chances.contains_key(&rolled.total));
        prop_assert_eq!(rolled.dice.iter().filter(|die| die.kept).map(RolledDie::total).sum::<i64>(), rolled.total);
        prop_assert_eq!(parse_expression(FileId(0), &roll.to_string()).1, []);
    }

    #[test]
    fn successes_agree_with_enumeration(
        (first, count, _, die) in changed_dice(false), faces in some_faces(), again in some_faces()
    ) {
        let of_one = |die: &Chances| chain_of(die, &|face| (faces.contains(face).into(), again.contains(face)), 9);
        let (other, of_other) = (d(1, 2).maximum(&d(1, 3)).unwrap(), pairs(&one_die(2, 0), &one_die(3, 0), i64::max));
        let each = of_one(&die);
        let chances = (0..count).fold(of_one(&of_other), |sum, _| pairs(&sum, &each, |x, y| x + y));
        let handful = first.add(&other).unwrap().as_handful().unwrap();
        let roll = handful.successes(faces.clone(), again.clone(), &mut Work::new()).unwrap();
        assert_agrees(&roll, &chances);
        prop_assert!(chances.contains_key(&Roller::new(1).roll(&roll).total));
    }
}
