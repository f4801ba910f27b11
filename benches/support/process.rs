//! Times whole processes, and calls in this one, and prints the figures.

use std::{
    io::Read,
    process::{Command, Stdio},
    time::Instant,
};

use wait4::Wait4;

/// What one command costs: the median of its runs' times, and their greatest resident memory.
pub struct Cost {
    pub milliseconds: f64,
    pub megabytes: f64,
    #[allow(dead_code, reason = "not every benchmark compares answers")]
    pub stdout: String,
}

/// The `rules` command with these arguments.
pub fn rules(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rules"));
    command.args(arguments);
    command
}

/// Runs commands in turns, so that a busy moment hits all of them alike.
pub fn costs<const N: usize>(runs: usize, mut commands: [Command; N]) -> [Cost; N] {
    let mut samples = [(); N].map(|()| Vec::new());
    for _ in 0..runs {
        commands.iter_mut().zip(&mut samples).for_each(|(command, samples)| samples.push(cost(command)));
    }
    samples.map(|mut samples| {
        let megabytes = samples.iter().map(|cost| cost.megabytes).fold(0.0, f64::max);
        samples.sort_by(|left, right| left.milliseconds.total_cmp(&right.milliseconds));
        Cost { megabytes, ..samples.swap_remove(runs / 2) }
    })
}

fn cost(command: &mut Command) -> Cost {
    let (start, mut stdout) = (Instant::now(), String::new());
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    child.stdout.take().unwrap().read_to_string(&mut stdout).unwrap();
    let ended = child.wait4().unwrap();
    assert!(ended.status.success(), "{command:?} failed");
    Cost { milliseconds: start.elapsed().as_secs_f64() * 1e3, megabytes: ended.rusage.maxrss as f64 / 1e6, stdout }
}

/// The median milliseconds of a call, which is given the number of its run. `check` sees each result, untimed.
pub fn median<T>(runs: i64, mut call: impl FnMut(i64) -> T, check: impl Fn(i64, T)) -> f64 {
    let time = |run| {
        let start = Instant::now();
        let result = std::hint::black_box(call(std::hint::black_box(run)));
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        check(run, result);
        milliseconds
    };
    let mut times: Vec<_> = (0..runs).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Prints a row of the table of results.
pub fn row(work: &str, ours: &str, theirs: &str, ratio: Option<f64>) {
    let ratio = ratio.map(|ratio| format!("{ratio:.*}x", if ratio < 1.0 { 3 } else { 1 })).unwrap_or_default();
    println!("| {work} | {ours} | {theirs} | {ratio} |");
}

/// Milliseconds in a fitting unit.
pub fn time(milliseconds: f64) -> String {
    match milliseconds {
        ..1.0 => format!("{:.1} µs", milliseconds * 1e3),
        ..10.0 => format!("{milliseconds:.1} ms"),
        _ => format!("{milliseconds:.0} ms"),
    }
}

/// Both figures of a cost.
pub fn time_and_memory(cost: &Cost) -> String {
    format!("{}, {:.0} MB", time(cost.milliseconds), cost.megabytes)
}
