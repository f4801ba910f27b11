//! `rules doc`

use std::path::PathBuf;

use super::{
    Status, output,
    target::{Target, has_errors, with_the_books},
};
use crate::{
    Code, DiskFiles, Error, Loader, Rulebook,
    diagnostic::Problem,
    source::Sources,
    text::printable,
    web::reference::{self, Refusal},
    words::counted,
};

/// Write a book as a searchable, linked reference for a browser
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rules doc gamma -o reference\n  rules doc gamma --with house.rules -o reference")]
pub(super) struct Doc {
    #[command(flatten)]
    target: Target,
    /// The folder to write to. Files in it that `rules doc` did not write are left alone
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Doc {
    pub fn run(self) -> Status {
        let rulebook = match self.load() {
            Ok(rulebook) => rulebook,
            Err(error) => return output::fail(&error, false),
        };
        output::draw(rulebook.diagnostics());
        if has_errors(rulebook.diagnostics()) {
            output::tell("Nothing was written, since the rules have errors.");
            return Status::Errors;
        }
        let files = reference::files(&rulebook);
        let (path, message, help) = match reference::write(&self.output, &files) {
            Ok(()) => {
                let index = self.output.join(reference::INDEX);
                let count = counted(files.len() as u64, "file", "files");
                output::print(&format!("Wrote {count}. Open {} in a browser.", printable(&index.to_string_lossy())));
                return Status::Fine;
            }
            Err(Refusal::Foreign(path)) => (
                path,
                "is in the way: `rules doc` did not write it, or it has been edited since".to_owned(),
                "Nothing was written. Move that file away, or name another folder after `-o`.",
            ),
            Err(Refusal::Unwritable(path, error)) => {
                (path, format!("cannot be written: {error}"), "After `-o`, name a folder that you may write to.")
            }
        };
        let name = path.to_string_lossy();
        let (sources, span) = Sources::of_typed(&name, "");
        output::draw(&[Problem::error(Code::File, span, format!("`{name}` {message}")).help(help).locate(&sources)]);
        Status::Errors
    }

    /// The books, with the place of each name in them. A reference is the same for every character, but one that
    /// the options ask for must be there.
    fn load(&self) -> Result<Rulebook, Error> {
        let (files, options) = (DiskFiles::new(), &self.target.options);
        let mut loader = options.with.iter().fold(Loader::new(&files), Loader::with);
        loader.references = true;
        let rulebook =
            options.character.iter().fold(loader, |loader, name| loader.example(name)).load(&self.target.target)?;
        if options.character.is_some() || options.at_level.is_some() || !options.set.is_empty() {
            options.character_of(&rulebook).map_err(|error| with_the_books(&rulebook, error))?;
        }
        Ok(rulebook)
    }
}
