//! Times `rules build`, and holds the best value that it finds against that of random characters in the same time.

use std::{process::Command, time::Instant};

use itertools::Itertools;
use rules::{Loader, MemoryFiles};
use serde_json::Value;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const LEVEL: u16 = 8;

/// Each book and goal, with the highest value that there is, where arithmetic shows it.
const GOALS: [(&str, &str, &str); 7] = [
    // A hill dwarf barbarian with Constitution 20: 12 + 7 × 7 + 8 × (5 + 1).
    ("srd5", "hp", "109"),
    // Without armor, which belongs to play: 13 + 5 for a draconic sorcerer, or 10 + 4 + 4 for a barbarian or a monk.
    ("srd5", "armor_class", "18"),
    // Dexterity 20 and expertise: 5 + 2 × 3.
    ("srd5", "Stealth.total", "11"),
    ("gamma", "defense", ""),
    ("gamma", "mp", ""),
    // A hardened Yeti with a d12, whose Vitality of 15 rises at every second level: 51 + 7 × 6 + 57 + 2 × 8.
    ("ffrpg", "hp", "166"),
    // The 41 points that five scores of 1 leave buy Vitality 23: (10 + 11) × 8.
    ("mcs", "hp", "168"),
];

/// What the command gives, and the seconds of its whole process.
fn build(book: &str, seed: u64, more: &[&str]) -> (Value, f64) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rules"));
    command.args(["build", book, "--level", &LEVEL.to_string(), "--seed", &seed.to_string(), "--format", "json"]);
    let (start, output) = (Instant::now(), command.args(more).output().unwrap());
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stdout));
    (serde_json::from_slice(&output.stdout).unwrap(), start.elapsed().as_secs_f64())
}

fn main() {
    println!("| a level {LEVEL} character of | median of 21 seeds | slowest |\n|---|---|---|");
    for book in rules::bundled_books().into_iter().filter(|book| !book.examples.is_empty()) {
        let times =
            (1..=21).map(|seed| 1e3 * build(&book.book.name, seed, &[]).1).sorted_by(f64::total_cmp).collect_vec();
        println!("| {} | {:.0} ms | {:.0} ms |", book.book.name, times[10], times[20]);
    }
    println!(
        "\n| goal | optimum | best found, seeds 1 to 3 | time | judged a second | best at random | random characters |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (book, goal, optimum) in GOALS {
        let runs = (1..=3).map(|seed| build(book, seed, &["--maximize", goal])).collect_vec();
        let seconds = runs.iter().map(|(_, seconds)| seconds).sum::<f64>() / 3.0;
        let judged = runs.iter().map(|(built, _)| built["judged"].as_f64().unwrap()).sum::<f64>() / 3.0;
        let (blank, start) = (Loader::new(&MemoryFiles::new()).load(book).unwrap().blank_character(), Instant::now());
        let go_on = || start.elapsed().as_secs_f64() < seconds;
        let (best, characters) = rules::cli::best_at_random(blank, LEVEL, goal, &go_on).unwrap();
        let (found, rate) = (runs.iter().map(|(built, _)| &built["value"]).join(", "), judged / seconds);
        println!(
            "| {book} `{goal}` | {optimum} | {found} | {seconds:.1} s | {rate:.0} | {} | {characters} |",
            best.unwrap()
        );
    }
}
