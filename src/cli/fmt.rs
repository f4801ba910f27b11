//! `rules fmt`

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
};

use itertools::Itertools;

use super::{
    Status, output,
    refusal::{refusal, unreplaced},
    view::style,
};
use crate::{
    Diagnostic, DiskFiles,
    disk::atomic,
    limit::Limit,
    load::{BookFiles, Loading, is_rule_file, text_of},
    source::Origin,
    text::printable,
    words::counted,
};

/// Lay out rule files in the one style, with tables aligned
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rules fmt\n  rules fmt --check my_book\n  rules fmt - < house.rules")]
pub(super) struct Fmt {
    /// Files or folders; `-` reads standard input and writes standard output
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing; list the files that are not formatted, and fail if there are any
    #[arg(long)]
    check: bool,
}

/// What messages call standard input.
const STANDARD_INPUT: &str = "standard input";

impl Fmt {
    pub fn run(self) -> Status {
        match &self.paths[..] {
            [only] if only == Path::new("-") => self.standard_input().unwrap_or_else(|errors| {
                output::draw(&errors);
                Status::Errors
            }),
            paths if paths.iter().any(|path| path == Path::new("-")) => {
                output::tell("error: `-` stands for standard input, and cannot be given together with files");
                Status::WrongUsage
            }
            _ => self.files(),
        }
    }

    fn standard_input(&self) -> Result<Status, Vec<Diagnostic>> {
        let mut bytes = Vec::new();
        let read = io::stdin().take(Limit::FileBytes.maximum() as u64 + 1).read_to_end(&mut bytes);
        let text = text_of(STANDARD_INPUT, read.map(|_| bytes))?;
        let formatted = crate::format(STANDARD_INPUT, &text)?;
        if !self.check {
            output::print_file(&formatted);
        } else if formatted != text {
            output::print(&format!("Not formatted: {STANDARD_INPUT}"));
        }
        Ok(Status::failed_if(self.check && formatted != text))
    }

    fn files(&self) -> Status {
        let disk = DiskFiles::new();
        let (found, mut errors): (Vec<_>, Vec<_>) =
            self.paths.iter().map(|path| self.rule_files(&disk, path)).partition_result();
        let (mut changed, mut unchanged, mut skipped) = (0, 0, 0);
        for file in found.into_iter().flatten().unique() {
            match self.file(BookFiles(&disk), &file) {
                Ok(true) => changed += 1,
                Ok(false) => unchanged += 1,
                Err(problems) => {
                    skipped += 1;
                    errors.push(problems);
                }
            }
        }
        output::draw(&errors.concat());
        let files = |count| counted(count, "file", "files");
        if skipped > 0 {
            output::print(&format!("Left {} with errors untouched.", files(skipped)));
        } else if changed == 0 && errors.is_empty() {
            output::print(&style::good(&format!("Nothing to change in {}.", files(unchanged))));
        }
        Status::failed_if(!errors.is_empty() || (self.check && changed > 0))
    }

    /// The rule files at or under a path. A bundled book can only be checked.
    fn rule_files(&self, disk: &DiskFiles, path: &Path) -> Result<Vec<Origin>, Vec<Diagnostic>> {
        let (book_files, name) = (BookFiles(disk), path.to_string_lossy());
        let found = (book_files.inside(&Origin::Typed, path))
            .or_else(|_| Loading::new(disk).target(path).map(|(named, _)| named).map_err(|error| vec![*error]))?;
        if matches!(found, Origin::Bundled(_)) && !self.check {
            let help = "`rules books NAME --export FOLDER` makes a copy of your own.";
            return Err(refusal(&name, format!("`{name}` is a bundled book, and cannot be changed"), help).diagnostics);
        }
        if !book_files.is_folder(&found) {
            let help = "The name of a rule file ends in `.rules`. `rules fmt - < FILE` formats any other.";
            return match is_rule_file(path) || is_rule_file(found.path()) {
                true => Ok(vec![found]),
                false => Err(refusal(&name, format!("\"{name}\" is not a rule file"), help).diagnostics),
            };
        }
        let files = Some(book_files.rule_files(&found, false)).filter(|files| !files.is_empty());
        let help = "The name of a rule file ends in `.rules`.";
        files.ok_or_else(|| refusal(&name, format!("There is no rule file in \"{name}\""), help).diagnostics)
    }

    /// Formats one file, and says whether that makes a difference.
    fn file(&self, book_files: BookFiles, file: &Origin) -> Result<bool, Vec<Diagnostic>> {
        let name = book_files.name(file);
        let text = text_of(&name, book_files.read(file))?;
        let formatted = crate::format(&name, &text)?;
        if formatted == text {
            return Ok(false);
        }
        if !self.check {
            atomic::replace(file.path(), &text, &formatted).map_err(|error| unreplaced(&name, &error).diagnostics)?;
        }
        output::print(&format!("{} {}", if self.check { "Not formatted:" } else { "Formatted" }, printable(&name)));
        Ok(true)
    }
}
