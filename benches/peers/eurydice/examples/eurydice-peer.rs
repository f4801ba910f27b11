//! Runs an AnyDice program on `eurydice_engine`, and prints its median milliseconds and the mean of its first output.

use std::time::Instant;

use eurydice_engine::Engine;

/// The allocator that `rules` is timed with.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let [program, runs] = [1, 2].map(|position| std::env::args().nth(position).expect("usage: PROGRAM RUNS"));
    let run = |_| {
        let mut engine = Engine::new();
        let start = Instant::now();
        let report = engine.run_source(&program);
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        assert!(report.diagnostics.first_error().is_none(), "{:?}", report.diagnostics.first_error());
        let shares = report.outputs[0].distribution.entries().map(|(outcome, chance)| f64::from(outcome[0]) * chance);
        (milliseconds, shares.sum::<f64>())
    };
    let mut results: Vec<_> = (0..runs.parse().expect("RUNS is a number")).map(run).collect();
    results.sort_by(|left, right| left.0.total_cmp(&right.0));
    let (milliseconds, mean) = results[results.len() / 2];
    println!("{milliseconds} {mean:e}");
}
