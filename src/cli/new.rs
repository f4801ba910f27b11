//! `rules new`

use std::path::{Path, PathBuf};

use super::{Status, fresh, output, refusal::refusal, target::has_errors, view::style};
use crate::{
    Character, DiskFiles, Error, ErrorKind, Loader, MemoryFiles, Rulebook,
    builder::starter::{self, BadName, Names, Reader},
    bundled_books,
    load::BOOK_FILE,
};

/// Start a book or a character
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rules new book thursday --use gamma\n  rules new character Ann --use thursday")]
pub(super) struct New {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// Start a game of your own, or house rules for a book, in a new folder
    #[command(after_help = "Examples:\n  rules new book 'Sky Pirates'\n  rules new book thursday --use gamma")]
    Book {
        /// What it is called
        name: String,
        /// The book that it changes: a bundled one, a file or a folder
        #[arg(long = "use", value_name = "BOOK")]
        used: Option<PathBuf>,
    },
    /// Start a character, in a new file
    #[command(
        after_help = "Examples:\n  rules new character Ann --use gamma\n  rules new character 'Sir Robin' --use thursday"
    )]
    Character {
        /// What it is called
        name: String,
        /// Its book: a bundled one, a file or a folder
        #[arg(long = "use", value_name = "BOOK")]
        used: PathBuf,
    },
}

impl New {
    pub fn run(self) -> Status {
        let written = match &self.what {
            What::Book { name, used } => book(name, used.as_deref()),
            What::Character { name, used } => character(name, used),
        };
        match written {
            Ok((path, next)) => {
                output::print(&format!("Wrote {}\n{}", path.display(), style::faint(&format!("Next: {next}"))));
                Status::Fine
            }
            Err(error) => output::fail(&error, false),
        }
    }
}

/// Writes a book, and gives its file and a command to try.
fn book(typed: &str, used: Option<&Path>) -> Result<(PathBuf, String), Error> {
    let Names { file: folder, declared } = Names::of_book(typed).map_err(|bad| refused(typed, bad))?;
    // A book takes in the files of its folder, so the folder must be new too.
    if Path::new(&folder).read_dir().map_or(Path::new(&folder).exists(), |mut files| files.next().is_some()) {
        return Err(fresh::exists(Path::new(&folder)));
    }
    let text = match used.map(|used| load(used, "..")).transpose()? {
        Some((rulebook, use_line)) => starter::house_rules(&rulebook, &declared, &use_line, Reader::Terminal),
        None => starter::game(&declared, Reader::Terminal),
    };
    let path = Path::new(&folder).join(BOOK_FILE);
    fresh::write_all(&[(path.clone(), text.into())])?;
    Ok((path, format!("rules new character Ann --use {folder}")))
}

/// Writes a character, and gives its file and a command to try.
fn character(typed: &str, used: &Path) -> Result<(PathBuf, String), Error> {
    let Names { file, declared } = Names::of_character(typed).map_err(|bad| refused(typed, bad))?;
    let (rulebook, use_line) = load(used, "")?;
    let file = format!("{file}.rules");
    let text = starter::character(&rulebook, &mut examples_of(&rulebook), &declared, &use_line, &file);
    fresh::write_all(&[(file.clone().into(), text.into())])?;
    Ok((
        file.clone().into(),
        format!("rules serve {file}\n  or, to have the rest chosen for you: rules build {file} -o {file}"),
    ))
}

/// The examples of the bundled books that a book is or uses, as they were at level 1.
fn examples_of(rulebook: &Rulebook) -> Vec<Character> {
    let (files, titles) = (MemoryFiles::new(), rulebook.titles());
    let example = |book: &str, name: &str| {
        let mut character = Loader::new(&files).example(name).load(book).ok()?.character(name).ok()?;
        (character.level().is_none() || character.go_to_level(1).is_ok()).then_some(character)
    };
    let used = bundled_books().into_iter().filter(|bundled| titles.contains(&bundled.book.label));
    used.flat_map(|used| used.examples.iter().filter_map(|one| example(&used.book.name, &one.name)).collect::<Vec<_>>())
        .collect()
}

/// A book without errors, and the `use` line that names it from a folder whose way back to this one is `back`.
fn load(used: &Path, back: &str) -> Result<(Rulebook, String), Error> {
    let files = DiskFiles::new();
    let rulebook = Loader::new(&files).load(used)?;
    if has_errors(rulebook.diagnostics()) {
        return Err(Error::new(ErrorKind::Invalid, rulebook.diagnostics().iter().cloned()));
    }
    Ok((rulebook, starter::use_line(&files, used, back)))
}

fn refused(typed: &str, BadName { message, help }: BadName) -> Error {
    refusal(typed, message, &help)
}
