//! `rules doc`

use std::path::PathBuf;

use super::{
    Status, output,
    refusal::{refusal, unwritable},
    target::{Target, has_errors, with_the_books},
};
use crate::{
    DiskFiles, Error, Loader, Rulebook,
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
        let files = match reference::files(&rulebook).whole() {
            Ok(files) => files,
            Err(limit) => {
                output::draw(&[rulebook.locate(&limit)]);
                output::tell("Nothing was written, since not every value could be computed.");
                return Status::Errors;
            }
        };
        let error = match reference::write(&self.output, &files) {
            Ok(()) => {
                let index = self.output.join(reference::INDEX);
                let count = counted(files.len() as u64, "file", "files");
                output::print(&format!("Wrote {count}. Open {} in a browser.", printable(&index.to_string_lossy())));
                return Status::Fine;
            }
            Err(Refusal::Foreign(path)) => {
                let name = path.to_string_lossy();
                let message =
                    format!("`{name}` is in the way: `rules doc` did not write it, or it has been edited since");
                refusal(&name, message, "Nothing was written. Move that file away, or name another folder after `-o`.")
            }
            Err(Refusal::Unwritable(path, error)) => unwritable(
                &path.to_string_lossy(),
                &error,
                "After `-o`, name a folder that you may write to, and that has room.",
            ),
        };
        output::fail(&error, false)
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
