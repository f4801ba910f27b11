//! The arguments of `odds` and `roll`: a formula, with or without a target.

use std::path::PathBuf;

use super::target::{Target, TargetOptions, with_the_books};
use crate::{
    Character, Code, Diagnostic, Error, ErrorKind, Loader, MemoryFiles, load::bundled_books_declaring, text::shorten,
};

/// `[TARGET] EXPR`
#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
pub(super) struct Rollable {
    /// A file, a book's folder, or the name of a bundled book; plain dice need none
    #[arg(value_name = "TARGET", allow_hyphen_values = true, value_parser = no_option)]
    first: Option<String>,
    /// Dice such as '4d6kh3' or 'Fira.damage', or the name of a random table
    #[arg(value_name = "EXPR", allow_hyphen_values = true, value_parser = no_option, required_unless_present = "first")]
    second: Option<String>,
    #[command(flatten)]
    options: TargetOptions,
}

impl Rollable {
    /// The formula, which is the last of the two.
    pub fn formula(&self) -> &str {
        self.second.as_deref().or(self.first.as_deref()).unwrap_or_default()
    }

    fn target(&self) -> Option<PathBuf> {
        self.second.as_ref().and(self.first.as_ref()).map(PathBuf::from)
    }

    /// The answer to a question about the formula, with the diagnostics of the books.
    pub fn ask<T>(
        &self,
        question: impl FnOnce(&mut Character, &str) -> Result<T, Error>,
    ) -> Result<(T, Vec<Diagnostic>), Error> {
        let mut character = self.character()?;
        let answer = question(&mut character, self.formula());
        let answer = answer.map_err(|error| with_the_books(character.rulebook(), self.with_advice(error)))?;
        Ok((answer, character.diagnostics_with_those_of(self.formula())))
    }

    fn character(&self) -> Result<Character, Error> {
        let mut options = self.options.clone();
        // Without a target, the first house rule is the book.
        match self.target().or_else(|| (!options.with.is_empty()).then(|| options.with.remove(0))) {
            Some(target) => Target { target, options }.character_for(&[self.formula().to_owned()]),
            None => options.character_of(&Loader::new(&MemoryFiles::new().with("dice.rules", "")).load("dice.rules")?),
        }
    }

    /// Without a target, a name that is not known most likely needs one.
    fn with_advice(&self, mut error: Error) -> Error {
        let is_lost = self.target().is_none() && error.kind == ErrorKind::Invalid;
        for unknown in error.diagnostics.iter_mut().filter(|found| is_lost && found.code == Code::UnknownName) {
            let name = unknown.place.text();
            if let Some(book) = bundled_books_declaring(name, |book| book.starts_with("std.")).first() {
                let formula = shorten(self.formula(), 60);
                unknown.help =
                    Some(format!("`{book}` has `{name}`. Name it before the formula: `{book} '{formula}'`."));
            } else if unknown.fix.is_none() {
                unknown.help =
                    Some("Give a book or a character's file, and then the formula: `gamma Fira.damage`.".into());
            }
        }
        error
    }
}

/// A formula may start with a minus sign, but two start a mistyped option.
fn no_option(argument: &str) -> Result<String, &'static str> {
    if argument.starts_with("--") { Err("there is no such option") } else { Ok(argument.into()) }
}
