//! Plants one fault at a time in a copy of a bundled book, and counts those that `rules explore` finds at its default
//! effort. A finding counts only if the book without the fault does not have it. Arguments choose books.

use std::{fs, path::Path, process::Command, time::Instant};

use itertools::Itertools;
use serde_json::Value;

/// What has to be reported.
#[derive(Clone, Copy, Debug)]
enum Sign {
    Error,
    DeadEnd,
    NeverTaken(&'static str),
}
use Sign::{DeadEnd, Error, NeverTaken};

/// The file, a text in it, what takes its place, and how that shows. An empty text stands for the file's end.
const FAULTS: [(&str, &str, &str, Sign); 20] = [
    ("srd5/classes/warlock.rules", "| 19+    | 15", "| 19     | 15", Error),
    ("srd5/classes/druid.rules", "| 8+           | 1 ", "| 8-17         | 1 ", Error),
    ("srd5/races.rules", "subrace RockGnome {", "subrace RockGnome {\n  speed += 10 // (Int.mod - 3)", Error),
    ("srd5/improvements.rules", "require Str.score >= 13", "require Str.score >= 33", NeverTaken("Grappler")),
    (
        "srd5/book.rules",
        "  require level == 1 or it",
        "  require level < 12 or race != Tiefling\n  require level == 1 or it",
        DeadEnd,
    ),
    (
        "gamma/classes/engineer.rules",
        "    | 10+    | +5     | +5        | +3       | +3        | +3  | +3  |\n",
        "",
        Error,
    ),
    ("gamma/classes/engineer.rules", "Ranks(Crafts, 1)", "Ranks(Crafts, 100)", NeverTaken("Engineer")),
    ("gamma/encumbrance.rules", "| 25+                       |", "| 25-30                     |", Error),
    ("gamma/races.rules", "origins = [Aristocratic, Expert, Magical]", "origins = []", DeadEnd),
    ("gamma/defense.rules", "| 1-5        | +1 ", "| 1-5        | 3 // (resistance - 3) ", Error),
    ("ffrpg/experienced.rules", "| 65..                   | 65 ", "| 65..90                 | 65 ", Error),
    (
        "ffrpg/magic.rules",
        "| 57..                   | —                          |\n}\n\nextra",
        "| 57..60                 | —                          |\n}\n\nextra",
        Error,
    ),
    ("ffrpg/advantages.rules", "gil_share *= 1 + extra / 100", "gil_share *= 1 + extra / (100 * (5 - points))", Error),
    ("mcs/treasure.rules", "| 66..   |", "| 66..90 |", Error),
    ("mcs/statistics.rules", "size.hp_per_level + Vit.score // 2", "size.hp_per_level + 20 // (20 - Vit.score)", Error),
    (
        "mcs/abilities/movement.rules",
        "Teleport { min_level = 15;",
        "Teleport { min_level = 15; require level < 10;",
        NeverTaken("Teleport"),
    ),
    ("besm/attributes.rules", "  | 6..  | \"100 mph\"        |\n", "", Error),
    ("besm/classes/monk.rules", "  | 17    | [TimelessBody, TongueOfSunAndMoon]                       |\n", "", Error),
    (
        "ffd20/languages.rules",
        "  require not any(known",
        "  require Linguistics.ranks < 1\n  require not any(known",
        NeverTaken("OtherLanguage"),
    ),
    ("ffd20/piloting.rules", "", "\nstall_share = 100 // (Pilot.ranks - 7)\n", Error),
];

fn rules(folder: &Path, arguments: &[&str]) -> Vec<u8> {
    Command::new(env!("CARGO_BIN_EXE_rules")).current_dir(folder).args(arguments).output().unwrap().stdout
}

/// What a playtest of a copy finds, and its seconds.
fn explore(book: &str, plant: impl FnOnce(&Path)) -> (Value, f64) {
    let folder = tempfile::tempdir().unwrap();
    rules(folder.path(), &["books", book, "--export", "copy"]);
    plant(&folder.path().join("copy"));
    let start = Instant::now();
    let found: Value = serde_json::from_slice(&rules(folder.path(), &["explore", "copy", "--format", "json"])).unwrap();
    assert!(found["characters"].is_u64(), "the copy of {book} does not load: {found:#}");
    (found, start.elapsed().as_secs_f64())
}

fn shows(found: &Value, sign: Sign) -> bool {
    let list = |key: &str| found[key].as_array().unwrap();
    match sign {
        Error => !list("errors").is_empty(),
        DeadEnd => !list("dead_ends").is_empty(),
        NeverTaken(name) => list("never_taken").contains(&name.into()),
    }
}

fn main() {
    let chosen = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect_vec();
    let (mut planted, mut found) = (0, 0);
    println!("| file | sign | found | characters | time |\n|---|---|---|---|---|");
    for (book, faults) in &FAULTS.iter().chunk_by(|(path, ..)| path.split_once('/').unwrap().0) {
        if !chosen.is_empty() && !chosen.iter().any(|name| name == book) {
            continue;
        }
        let (sound, seconds) = explore(book, |_| {});
        println!("| {book} as it is | | | {} | {seconds:.1} s |", sound["characters"]);
        for &(path, old, new, sign) in faults {
            let (report, seconds) = explore(book, |copy| {
                let file = copy.join(path.split_once('/').unwrap().1);
                let text = fs::read_to_string(&file).unwrap();
                assert!(text.contains(old), "{path} no longer has `{old}`");
                fs::write(file, if old.is_empty() { text + new } else { text.replacen(old, new, 1) }).unwrap();
            });
            let is_found = shows(&report, sign) && !shows(&sound, sign);
            (planted, found) = (planted + 1, found + usize::from(is_found));
            println!("| {path} | {sign:?} | {is_found} | {} | {seconds:.1} s |", report["characters"]);
        }
    }
    println!("\n{found} of {planted} planted faults were found.");
}
