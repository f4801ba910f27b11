//! The `rules` command. It is no part of the library's API.

mod books;
mod build;
mod check;
mod codes;
mod completions;
mod destination;
mod diff;
#[cfg(feature = "web")]
mod doc;
mod eval;
mod explain;
mod explore;
mod fix;
mod fmt;
mod fresh;
#[cfg(feature = "lsp")]
mod lsp;
mod new;
mod odds;
mod options;
mod output;
mod party;
mod play;
mod progress;
mod refusal;
mod roll;
mod rollable;
#[cfg(feature = "web")]
mod serve;
mod sheet;
mod sweep;
mod target;
mod test;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use destination::WithDestination;

/// Checks tabletop rules, computes character sheets and explains every number.
#[derive(Parser)]
#[command(name = "rules", version, max_term_width = 100, after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  rules sheet gamma --character Vivi
  rules explain gamma defense --character Vivi
  rules check my_house_rules.rules";

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Sheet(WithDestination<sheet::Sheet>),
    Explain(WithDestination<explain::Explain>),
    Eval(eval::Eval),
    Test(test::Test),
    Options(WithDestination<options::Options>),
    Diff(WithDestination<diff::Diff>),
    Fmt(fmt::Fmt),
    Odds(WithDestination<odds::Odds>),
    Roll(WithDestination<roll::Roll>),
    Do(play::Do),
    Sweep(WithDestination<sweep::Sweep>),
    Build(build::Build),
    Explore(WithDestination<explore::Explore>),
    #[cfg(feature = "web")]
    Serve(serve::Serve),
    #[cfg(feature = "web")]
    Doc(doc::Doc),
    New(new::New),
    Books(books::Books),
    #[cfg(feature = "lsp")]
    Lsp(lsp::Lsp),
    Completions(completions::Completions),
}

/// How a command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine,
    /// Errors, or failed tests.
    Errors,
    WrongUsage,
}

impl Status {
    fn failed_if(failed: bool) -> Self {
        if failed { Self::Errors } else { Self::Fine }
    }
}

/// The formats that every command with results has.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

/// The formats of a command whose result is a table of figures.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum ChartFormat {
    #[default]
    Text,
    Json,
    Csv,
    Svg,
}

/// For `benches/searching.rs`: the highest value of a formula among random characters, and how many those were.
pub fn best_at_random(
    character: crate::Character,
    level: u16,
    formula: &str,
    go_on: &(dyn Fn() -> bool + Sync),
) -> Result<(Option<crate::Number>, usize), crate::Error> {
    crate::search::best_at_random(character, level, formula, go_on)
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // A write past the limit on a file's size then fails as on a full disk, and does not kill the process.
    #[cfg(unix)]
    drop(signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::<std::sync::atomic::AtomicBool>::default(),
    ));
    let status = match destination::parse_arguments() {
        Ok(arguments) => run(arguments.command),
        Err(answer) => output::print_usage(&answer),
    };
    ExitCode::from(status.max(output::status()) as u8)
}

fn run(command: Command) -> Status {
    match command {
        Command::Check(check) => check.run(),
        Command::Sheet(sheet) => sheet.run(sheet::Sheet::run),
        Command::Explain(explain) => explain.run(explain::Explain::run),
        Command::Eval(eval) => eval.run(),
        Command::Test(test) => test.run(),
        Command::Options(options) => options.run(options::Options::run),
        Command::Diff(diff) => diff.run(diff::Diff::run),
        Command::Fmt(fmt) => fmt.run(),
        Command::Odds(odds) => odds.run(odds::Odds::run),
        Command::Roll(roll) => roll.run(roll::Roll::run),
        Command::Do(play) => play.run(),
        Command::Sweep(sweep) => sweep.run(sweep::Sweep::run),
        Command::Build(build) => build.run(),
        Command::Explore(explore) => explore.run(explore::Explore::run),
        #[cfg(feature = "web")]
        Command::Serve(serve) => serve.run(),
        #[cfg(feature = "web")]
        Command::Doc(doc) => doc.run(),
        Command::New(new) => new.run(),
        Command::Books(books) => books.run(),
        #[cfg(feature = "lsp")]
        Command::Lsp(lsp) => lsp.run(),
        Command::Completions(completions) => completions.run(),
    }
}
