//! The first text of a new file, made from the book that it uses.

mod character;
mod house_rules;
mod names;
mod samples;

use std::path::Path;

pub(crate) use character::character;
pub(crate) use house_rules::house_rules;
pub(crate) use names::{BadName, Names};

use crate::{
    load::{Files, Loading},
    source::Origin,
    syntax::quoted,
    text::printable,
};

/// A character for the `examples` folder of [`game`].
#[cfg(feature = "app")]
pub(crate) const EXAMPLE_OF_GAME: &str = include_str!("thief.rules");

/// Where a new book will be worked on, which its comments speak of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    Terminal,
    #[cfg_attr(not(feature = "app"), allow(dead_code))]
    App,
}

/// A whole small game.
pub(crate) fn game(declared: &str, reader: Reader) -> String {
    let (description, how) = match reader {
        Reader::Terminal => (
            "## One sentence about your game. Lines with two marks, like this one, show in explanations and in editors.",
            "`rules check` finds mistakes, and `rules test` runs the test below.",
        ),
        Reader::App => (
            "# A line with two marks describes what follows it. The next one shows on the first screen.\n\
             ## Our table's own game.",
            "Change a number, and watch the sheet follow.",
        ),
    };
    include_str!("game.rules")
        .replacen("DESCRIPTION", description, 1)
        .replacen("HOW", how, 1)
        .replacen("NAME", declared, 1)
}

/// The `use` line that names a book from a folder whose way back to the current one is `back`.
pub(crate) fn use_line(files: &dyn Files, used: &Path, back: &str) -> String {
    let named = match Loading::new(files).target(used) {
        Ok((Origin::Disk(_), _)) => {
            quoted(&Path::new(back).join(used).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
        }
        _ => used.display().to_string(),
    };
    format!("use {named}")
}

/// Words as comment lines.
fn comment(words: &str, indent: &str) -> String {
    let mark = format!("{indent}# ");
    let options = textwrap::Options::new(116).initial_indent(&mark).subsequent_indent(&mark);
    textwrap::fill(&printable(&words.replace(['\n', '\r'], " ")), options)
}
