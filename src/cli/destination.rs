//! `-o FILE`, for every command that makes a page or a table. Some shells re-encode what `>` writes.

use std::{
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
};

use clap::{CommandFactory, Parser};

use super::{
    Arguments, Status, output,
    refusal::{refusal, unwritable},
};
use crate::{Error, disk::atomic::Draft, load::is_rule_file, text::printable};

// A command whose result may go to a file. The command prints as usual, and keeps its own help, which a doc comment
// here would replace.
#[derive(clap::Args)]
pub(super) struct WithDestination<C: clap::Args> {
    #[command(flatten)]
    command: C,
    /// Write the result to this file, in UTF-8. Without --format, the file's ending chooses the format
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    destination: Option<PathBuf>,
}

impl<C: clap::Args> WithDestination<C> {
    /// Runs the command. If it comes to no result, the file stays as it was.
    pub fn run(self, run: impl FnOnce(C) -> Status) -> Status {
        let Some(path) = self.destination.filter(|path| path != Path::new("-")) else { return run(self.command) };
        let (status, result) = output::collect(|| run(self.command));
        if result.is_empty() {
            return status;
        }
        if let Err(error) = write(&path, result.as_bytes()) {
            return output::fail(&error, false);
        }
        output::print(&format!("Wrote {}.", printable(&path.to_string_lossy())));
        status
    }
}

/// The process's arguments, in which the ending of `-o FILE` is the default of `--format` where it names one.
pub(super) fn parse_arguments() -> Result<Arguments, clap::Error> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let mut program = Arguments::command();
    let matches = program.try_get_matches_from_mut(&arguments)?;
    if let Some((name, given)) = matches.subcommand()
        && let Ok(Some(path)) = given.try_get_one::<PathBuf>("destination")
        && let Some(ending) = path.extension().map(|ending| ending.to_string_lossy().to_lowercase())
        && let Some(format) = program
            .find_subcommand(name)
            .into_iter()
            .flat_map(clap::Command::get_arguments)
            .find(|it| it.get_id() == "format")
        && given.value_source("format") == Some(clap::parser::ValueSource::DefaultValue)
        && format.get_possible_values().iter().any(|known| known.get_name() == ending)
    {
        arguments.insert(2, format!("--format={ending}").into());
        return Arguments::try_parse_from(arguments);
    }
    clap::FromArgMatches::from_arg_matches(&matches)
}

/// Writes the whole file or nothing, and never over a rule file.
fn write(path: &Path, contents: &[u8]) -> Result<(), Error> {
    let name = path.to_string_lossy();
    let draft = match fs::canonicalize(path) {
        Ok(real) if is_rule_file(path) || is_rule_file(&real) => {
            let message = format!("`{name}` is a rule file, which a result never replaces");
            return Err(refusal(&name, message, "Nothing was written. After `-o`, name another file."));
        }
        Ok(real) if !real.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(real) => fs::read(&real).and_then(|old| Draft::replacing(&real, &old, contents)),
        Err(_) => Draft::new(path, contents),
    };
    let help = "After `-o`, name a file in a folder that exists, that you may write to, and that has room.";
    draft.and_then(Draft::finish).map_err(|error| unwritable(&name, &error, help))
}
