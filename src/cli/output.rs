//! Standard output and standard error. Colour follows the terminal and `NO_COLOR`, and a closed pipe is no error.

use std::{
    cell::RefCell,
    io::{ErrorKind, IsTerminal, Write},
    sync::atomic::{AtomicBool, Ordering},
};

use itertools::Itertools;
use serde::Serialize;

use super::Status;
pub(super) use crate::target::WithDiagnostics;
use crate::{Diagnostic, Error};

/// How many diagnostics are drawn. JSON has them all.
const MOST_DRAWN: usize = 100;

static WRITING_FAILED: AtomicBool = AtomicBool::new(false);
static CLOSED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The results so far, while they are meant for a file.
    static COLLECTED: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs a command, and gives what it would have printed into a pipe.
pub(super) fn collect(command: impl FnOnce() -> Status) -> (Status, String) {
    COLLECTED.set(Some(String::new()));
    (command(), COLLECTED.take().unwrap_or_default())
}

fn is_collecting() -> bool {
    COLLECTED.with_borrow(Option::is_some)
}

/// Writes a result and a line break. Users' text in it must be [`crate::text::printable`] already.
pub(super) fn print(text: &str) {
    COLLECTED.with_borrow_mut(|collected| match collected {
        Some(collected) => collected.extend(anstream::adapter::strip_str(text).chain(["\n"])),
        None => note_failure(writeln!(anstream::stdout().lock(), "{text}")),
    });
}

/// Writes the text of a file: exactly, unless a terminal is to show it.
pub(super) fn print_file(text: &str) {
    let mut out = std::io::stdout().lock();
    let shown = |line: &str| line.split('\t').map(crate::text::printable).join("\t");
    note_failure(match out.is_terminal() {
        true => text.trim_start_matches('\u{feff}').lines().try_for_each(|line| writeln!(out, "{}", shown(line))),
        false => out.write_all(text.as_bytes()).and_then(|()| out.flush()),
    });
}

/// Writes the help, the version, or what is wrong with a command's arguments.
pub(super) fn print_usage(answer: &clap::Error) -> Status {
    let written = answer.print();
    if answer.use_stderr() {
        return Status::WrongUsage;
    }
    note_failure(written);
    Status::Fine
}

/// Empties the terminal.
pub(super) fn clear_screen() {
    note_failure(write!(std::io::stdout().lock(), "\x1b[2J\x1b[H").and_then(|()| std::io::stdout().flush()));
}

/// Whether a result could not be written, also because nobody reads any more.
pub(super) fn is_closed() -> bool {
    CLOSED.load(Ordering::Relaxed)
}

fn note_failure(written: std::io::Result<()>) {
    CLOSED.fetch_or(written.is_err(), Ordering::Relaxed);
    if let Some(error) = written.err().filter(|error| error.kind() != ErrorKind::BrokenPipe)
        && !WRITING_FAILED.swap(true, Ordering::Relaxed)
    {
        tell(&format!("error: the result cannot be written: {error}"));
    }
}

/// Writes a line beside the results.
pub(super) fn tell(text: &str) {
    // There is nowhere left to report that standard error is closed.
    drop(writeln!(anstream::stderr().lock(), "{text}"));
}

/// Whether all results could be written.
pub(super) fn status() -> Status {
    Status::failed_if(WRITING_FAILED.load(Ordering::Relaxed))
}

/// Writes the one JSON document of a command.
pub(super) fn print_json(document: &impl Serialize) {
    print_json_text(serde_json::to_string_pretty(document).unwrap_or_default());
}

/// Writes one of a series of JSON documents, on one line.
pub(super) fn print_json_line(document: &impl Serialize) {
    print_json_text(serde_json::to_string(document).unwrap_or_default());
}

fn print_json_text(json: String) {
    // JSON lets some control characters stand raw. A terminal must not see them.
    let is_raw = |letter: char| {
        !letter.is_ascii_graphic()
            && letter > ' '
            && crate::text::printable(letter.encode_utf8(&mut [0; 4])) != letter.to_string()
    };
    match json.contains(is_raw) {
        true => print(
            &json
                .chars()
                .map(|letter| if is_raw(letter) { format!("\\u{:04x}", letter as u32) } else { letter.into() })
                .collect::<String>(),
        ),
        false => print(&json),
    }
}

/// Draws diagnostics on standard error.
pub(super) fn draw(diagnostics: &[Diagnostic]) {
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|diagnostic| diagnostic.is_error());
    let drawn = if diagnostics.len() > MOST_DRAWN {
        errors.into_iter().chain(warnings).collect()
    } else {
        Vec::from_iter(diagnostics)
    };
    drawn.iter().take(MOST_DRAWN).for_each(|diagnostic| tell(&(diagnostic.draw(true) + "\n")));
    if diagnostics.len() > MOST_DRAWN {
        tell(&format!("… and {} more. `--format json` lists them all.\n", diagnostics.len() - MOST_DRAWN));
    }
}

/// Reports diagnostics alone, in JSON or drawn. They are no result, and so never go to a file.
pub(super) fn report(diagnostics: &[Diagnostic], json: bool) {
    if json && !is_collecting() { print_json(&WithDiagnostics { result: (), diagnostics }) } else { draw(diagnostics) }
}

/// Reports an error that ends a command.
pub(super) fn fail(error: &Error, json: bool) -> Status {
    report(&error.diagnostics, json);
    status_of(error)
}

/// How a command ends after this error.
pub(super) fn status_of(error: &Error) -> Status {
    if error.kind == crate::ErrorKind::Ambiguous { Status::WrongUsage } else { Status::Errors }
}

/// The width to lay text out for: the terminal's, between 60 and 120 columns, or else 80.
pub(super) fn width() -> usize {
    let terminal = terminal_size::terminal_size_of(std::io::stdout()).filter(|_| !is_collecting());
    terminal.map_or(80, |(width, _)| usize::from(width.0).clamp(60, 120))
}
