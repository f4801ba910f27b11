//! Rolls that are made.

use itertools::Itertools;

use super::*;

#[test]
fn frequencies_are_close_to_the_exact_odds() -> Result<(), MathError> {
    const TIMES: usize = 10_000;
    let mut roller = Roller::new(7);
    for roll in [
        d(1, 20),
        keeping(4, 6, Keep::DropLowest(1)),
        Dice::pool(2, 4, Keep::Lowest(1), true)?,
        d(1, 4).multiply(&d(1, 4))?.subtract(&d(1, 6))?.floor_divide(2)?.maximum(&d(1, 2))?,
        keeping(3, 4, Keep::Highest(2)).changed(Change::Reroll, &Faces::of([1]), &mut Work::new())?,
        Dice::with_faces(1, vec![-1, 2, 2, 5])?.changed(Change::Explode, &Faces::of([-1]), &mut Work::new())?,
        d(2, 4).as_handful().unwrap().successes(Faces::of([3, 4]), Faces::of([4]), &mut Work::new())?,
        strike(),
        unequal_pair(),
    ] {
        let mut counts = (0..TIMES).map(|_| roller.roll(&roll).total).counts();
        for Outcome { value, chance } in roll.odds().unwrap().outcomes {
            let (seen, expected) = (counts.remove(&value).unwrap_or(0) as f64, chance.to_f64() * TIMES as f64);
            assert!((seen - expected).abs() <= 4.0 * expected.sqrt() + 2.0, "{roll} gave {value} {seen} times");
        }
        assert!(counts.is_empty(), "{roll} gave the impossible {counts:?}");
    }
    Ok(())
}

#[test]
fn each_die_is_shown() {
    let roll = keeping(4, 6, Keep::Highest(3)).add(&int(2)).unwrap();
    let rolled = Roller::new(3).roll(&roll);
    let faces = rolled.dice.iter().map(RolledDie::total).collect_vec();
    let lowest = faces.iter().rposition(|face| Some(face) == faces.iter().min()).unwrap();
    let shown =
        (0..4).map(|at| if at == lowest { format!("({})", faces[at]) } else { faces[at].to_string() }).join(", ");
    let total = faces.iter().sum::<i64>() - faces[lowest] + 2;
    assert_eq!(rolled.to_string(), format!("4d6kh3 + 2: [{shown}] + 2 = {total}"));
    assert_eq!(Roller::new(3).roll(&exploding(1, 1)).to_string(), "1d1!: [1!+1!+1!+1!+1!+1!+1!+1!+1!+1] = 10");
    assert_eq!(
        serde_json::to_value(Roller::new(3).roll(&d(1, 1))).unwrap(),
        serde_json::json!({"roll": "1d1", "total": 1, "working": "[1]", "dice": [{"sides": 1, "faces": [1], "kept": true, "rerolled": false, "counted": false}]})
    );
}

#[test]
fn a_seed_repeats_its_rolls() {
    let roll = |seed| Roller::new(seed).roll(&d(20, 20));
    assert_eq!(roll(1), roll(1));
    assert_ne!(roll(1), roll(2));
}

#[test]
fn a_condition_that_is_hardly_ever_met_still_ends() {
    let rare = built(each(&d(100, 6), |r| if r < 599 { Branch::Again } else { Branch::Result(int(r)) }));
    let mut roller = Roller::new(5);
    // 599 comes up in 100 ways, and 600 in one.
    let counts = (0..100).map(|_| roller.roll(&rare).total).counts();
    assert!(counts[&599] >= 95 && counts.keys().all(|total| *total >= 599), "{counts:?}");
}
