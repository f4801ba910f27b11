//! Works out exact odds with the project, icepool and `eurydice_engine`, checks that the answers agree, and prints the
//! ratios. `benches/run` installs the peers and starts this.

#[allow(dead_code, reason = "other benchmarks use the rest")]
#[path = "support/process.rs"]
mod process;

use std::process::Command;

use process::{costs, median, rules, time};
use rules::{Chances, Loader, MemoryFiles, Number};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Its name in `icepool_odds.py`, our formula, and the quickest AnyDice program that we found for it. For sets and runs
/// that language has to try every sorted result, of which the large pools have billions.
const WORK: [(&str, &str, Option<&str>); 9] = [
    ("100d20kh50", "100d20kh50", Some("output [highest 50 of 100d20]")),
    ("100d6", "100d6", Some("output 100d6")),
    ("20d6kh10", "20d6kh10", Some("output [highest 10 of 20d6]")),
    (
        "tens again",
        "chance(successes(30d10, 8.., again = [10]) >= 12)",
        Some("D: d10 >= 8 loop I over {1..9} { D: [choose 1 + D if d10 = 10 else d9 >= 8] } output 30dD >= 12"),
    ),
    (
        "glitch",
        "chance(count(f for f in p if f == 1) > 10 and count(f for f in p if f >= 5) == 0 for p in pool(20d6))",
        Some("function: glitch N:n { result: N > 10 & N < 100 } output [glitch 20d{1, 0, 0, 0, 100, 100}]"),
    ),
    ("sets", "chance(largest_set(p) >= 8 for p in pool(40d10))", None),
    (
        "small sets",
        "chance(largest_set(p) >= 3 for p in pool(8d10))",
        Some(
            "function: triple P:s { loop I over {1..6} { if I@P = (I + 2)@P { result: 1 } } result: 0 } \
             output [triple 8d10]",
        ),
    ),
    ("runs", "chance(longest_run(p) >= 8 for p in pool(20d20))", None),
    (
        "wild die",
        "chance(p[3] >= 8 for p in pool(3d8! + d6!))",
        Some("set \"explode depth\" to 9 output 3d([explode d8] >= 8) + ([explode d6] >= 8) >= 3"),
    ),
];

fn main() {
    let (Ok(python), Ok(eurydice)) = (std::env::var("ICEPOOL_PYTHON"), std::env::var("EURYDICE_PEER")) else {
        return println!("Start this with benches/run.");
    };
    let book = Loader::new(&MemoryFiles::new().with("dice.rules", "")).load("dice.rules").unwrap();
    println!("| work | rules | as a process | icepool | ratio | eurydice | ratio |\n|---|---|---|---|---|---|---|");
    for (name, formula, program) in WORK {
        // A new character has not yet read or checked the formula.
        let odds = |_| book.blank_character().odds(formula).unwrap();
        let mean = mean_of(odds(0));
        let ours = median(41, odds, |_, chances| assert_eq!(mean_of(chances), mean));
        let [whole] = costs(21, [rules(&["odds", formula, "--format", "json"])]);

        let icepool = |_| {
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/icepool_odds.py");
            let (milliseconds, theirs) = peer(Command::new(&python).args([script, name]));
            assert_eq!(theirs, mean.to_string(), "icepool's mean of {name}");
            milliseconds
        };
        let mut icepool = [0, 1, 2, 3, 4].map(icepool);
        icepool.sort_by(f64::total_cmp);
        let eurydice = program.map(|program| {
            let (milliseconds, theirs) =
                peer(Command::new(&eurydice).args([program, if ours > 3.0 { "3" } else { "41" }]));
            assert!((theirs.parse::<f64>().unwrap() / mean.to_f64() - 1.0).abs() < 1e-9, "eurydice's mean of {name}");
            milliseconds
        });
        let beside = |theirs: f64| format!("{} | {:.1}x", time(theirs), theirs / ours);
        let (icepool, eurydice) = (beside(icepool[2]), eurydice.map_or(" | ".into(), beside));
        println!("| `{formula}` | {} | {} | {icepool} | {eurydice} |", time(ours), time(whole.milliseconds));
    }
}

fn mean_of(chances: Chances) -> Number {
    match chances {
        Chances::Dice { odds, .. } => odds.mean,
        Chances::Probability { chance, .. } => chance,
        other => panic!("{other:?} has no mean"),
    }
}

/// The milliseconds and the mean that a peer prints.
fn peer(command: &mut Command) -> (f64, String) {
    let output = command.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let failed = || panic!("{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    let (milliseconds, mean) = printed.trim().split_once(' ').unwrap_or_else(failed);
    (milliseconds.parse().unwrap(), mean.into())
}
