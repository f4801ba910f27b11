//! The first files of a new book.

use std::path::PathBuf;

use serde::Deserialize;

use super::{Engine, Failure};
use crate::{
    Error, ErrorKind,
    builder::starter::{self, Names, Reader},
    load::BOOK_FILE,
    target::has_errors,
};

#[derive(Deserialize)]
pub(super) struct Starting {
    name: String,
    /// The book that it changes.
    used: Option<PathBuf>,
}

impl Engine {
    /// The paths and the texts, those of the book's first file first. Nothing is written.
    pub(super) fn start_book(&mut self, Starting { name, used }: Starting) -> Result<Vec<(String, String)>, Failure> {
        let Names { file: folder, declared } =
            Names::of_book(&name).map_err(|bad| Failure::new(format!("{}. {}", bad.message, bad.help)))?;
        let first = format!("{folder}/{BOOK_FILE}");
        let Some(used) = used else {
            let example = (format!("{folder}/examples/thief.rules"), starter::EXAMPLE_OF_GAME.into());
            return Ok(vec![(first, starter::game(&declared, Reader::App)), example]);
        };
        let rulebook = self.loader().load(&used)?;
        if has_errors(rulebook.diagnostics()) {
            return Err(Error::new(ErrorKind::Invalid, rulebook.diagnostics().iter().cloned()).into());
        }
        let use_line = starter::use_line(&self.store, &used, "..");
        Ok(vec![(first, starter::house_rules(&rulebook, &declared, &use_line, Reader::App))])
    }
}
