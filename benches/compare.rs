//! Runs the project and its peers on the same work, checks that their answers agree, and prints the ratios.
//! `benches/run` installs the peers and starts this.

#[path = "support/graph.rs"]
mod graph;
#[path = "support/process.rs"]
mod process;

use std::{fs, path::Path, process::Command};

use process::{Cost, costs, median, row, rules, time, time_and_memory};
use serde_json::{Value, json};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    if std::env::var_os("ICEPOOL_PYTHON").is_none() {
        return println!("Start this with benches/run.");
    }
    let folder = tempfile::tempdir().unwrap();
    println!("| work | rules | against | ratio |\n|---|---|---|---|");
    // A child's peak memory is at least its parent's, so these come while this process is still small.
    books();
    growth(folder.path());
    engines(folder.path());
    widest_odds();
    sweep();
}

fn books() {
    let yuna = |command: &[&str]| rules(&[command, &["--character", "Yuna"]].concat());
    let commands = [
        rules(&["sheet", "gamma", "--character", "Vivi"]),
        yuna(&["sheet", "gamma"]),
        yuna(&["options", "gamma"]),
        yuna(&["diff", "gamma", "--with", "gamma.regulated_hp"]),
    ];
    let works = ["Vivi's sheet", "the level 20 Gamma sheet", "`options` on it", "`diff` on it"];
    works.iter().zip(costs(21, commands)).for_each(|(work, cost)| row(work, &time_and_memory(&cost), "", None));

    let ilvane = rules(&["sheet", "srd5", "--character", "Ilvane"]);
    let [wizard, largest] = costs(21, [ilvane, yuna(&["sheet", "gamma"])]);
    let against = format!("Gamma: {}", time(largest.milliseconds));
    row(
        "the level 20 wizard of srd5",
        &time_and_memory(&wizard),
        &against,
        Some(wizard.milliseconds / largest.milliseconds),
    );

    let steiner =
        |level| rules(&["sheet", "ffrpg", "--character", "Steiner", "--at-level", level, "--set", "gil_earned = 9000"]);
    let [high, low] = costs(21, [steiner("99"), steiner("10")]);
    let against = format!("level 10: {}", time(low.milliseconds));
    row("an FFRPG sheet at level 99", &time(high.milliseconds), &against, Some(high.milliseconds / low.milliseconds));
}

/// The command that computes every rule of a graph, and the right answer.
fn whole_graph(folder: &Path, size: usize) -> (Command, String) {
    let (graph, file) = (graph::graph(size), folder.join(format!("graph_{size}.rules")));
    fs::write(&file, graph::book(&graph)).unwrap();
    (
        rules(&["eval", file.to_str().unwrap(), "total"]),
        format!("{}\n", graph::values(&graph, None).iter().sum::<i64>()),
    )
}

fn growth(folder: &Path) {
    let [(small, small_total), (large, large_total)] = [10_000, 100_000].map(|size| whole_graph(folder, size));
    let [small, large] = costs(11, [small, large]);
    assert_eq!([&small.stdout, &large.stdout], [&small_total, &large_total]);
    let (ours, against) = (time(large.milliseconds), format!("10,000: {}", time(small.milliseconds)));
    row("100,000 rules, time", &ours, &against, Some(large.milliseconds / small.milliseconds));
    let (ours, against) = (format!("{:.0} MB", large.megabytes), format!("10,000: {:.0} MB", small.megabytes));
    row("100,000 rules, memory", &ours, &against, Some(large.megabytes / small.megabytes));
}

fn engines(folder: &Path) {
    let (graph, input_of) = (graph::graph(10_000), |run: i64| 1 + run % 20);
    let block = |run| graph::values(&graph[..graph::BLOCK], Some(input_of(run)));
    let updates: Vec<_> = (0..41).map(|run| json!({ "input": input_of(run), "values": block(run) })).collect();
    let workload = folder.join("workload.json");
    fs::write(
        &workload,
        json!({ "rules": graph, "values": graph::values(&graph, None), "updates": updates }).to_string(),
    )
    .unwrap();

    let (command, total) = whole_graph(folder, graph.len());
    let [load] = costs(21, [command]);
    assert_eq!(load.stdout, total);
    let (mut character, names) = (graph::character(&graph::book(&graph)), graph::names(graph::BLOCK));
    character.get("total").unwrap();
    let update = median(
        41,
        |run| graph::update(&mut character, input_of(run), &names),
        |run, values| assert_eq!(values, block(run)),
    );

    for peer in ["HyperFormula", "Publicodes"] {
        let mut node = Command::new("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/engines.mjs")).arg(peer).arg(&workload);
        let [Cost { stdout, .. }] = costs(1, [node]);
        let times: Value = serde_json::from_str(&stdout).unwrap();
        for (work, key, ours) in [
            ("load, check and compute 10,000 rules", "load", load.milliseconds),
            ("change one input, read 200 values", "update", update),
        ] {
            let theirs = times[key].as_f64().unwrap();
            row(work, &time(ours), &format!("{peer}: {}", time(theirs)), Some(theirs / ours));
        }
    }
    let plain = median(41, block, |_, _| {});
    row(
        "change one input, read 200 values",
        &time(update),
        &format!("plain Rust: {}", time(plain)),
        Some(plain / update),
    );
}

fn widest_odds() {
    let [widest] = costs(5, [rules(&["odds", "100d100", "--format", "json"])]);
    row("exact `100d100`", &time_and_memory(&widest), "", None);
}

fn sweep() {
    let on_cores = |cores: &str| {
        let mut command = rules(&["sweep", "gamma", "hp", "mp", "defense", "--character", "Vivi", "--format", "csv"]);
        command.args(["--over", "Con.base = 1..25", "--over", "Dex.base = 1..20", "--over", "Int.base = 1..20"]);
        command.env("RAYON_NUM_THREADS", cores);
        command
    };
    let [one, two] = costs(3, [on_cores("1"), on_cores("2")]);
    assert_eq!((one.stdout.lines().count(), &one.stdout), (10_001, &two.stdout));
    let against = format!("one core: {}", time(one.milliseconds));
    row(
        "a sweep of 10,000 points on two cores",
        &time(two.milliseconds),
        &against,
        Some(one.milliseconds / two.milliseconds),
    );
}
