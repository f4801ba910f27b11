//! `rules new`

use std::path::{Path, PathBuf};

use heck::{ToSnakeCase, ToUpperCamelCase};

use super::{Status, fresh, output, refusal::refusal, target::has_errors, view::style};
use crate::{
    Character, DiskFiles, Error, ErrorKind, Loader, MemoryFiles, Rulebook,
    builder::starter,
    bundled_books,
    edit::quoted,
    load::{BOOK_FILE, Bundled, Loading, STD},
    source::Origin,
    syntax::is_name,
    text::printable,
    words::{entry_name, label_of},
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
    let Names { file: folder, declared } = Names::of(typed, str::to_snake_case)?;
    if folder == STD || Bundled::names().contains(&folder) {
        let help = format!("Choose another, such as `my_{folder}`. For a copy to change, see `rules books --help`.");
        return Err(refusal(typed, format!("`{folder}` is the name of a bundled book"), &help));
    }
    // A book takes in the files of its folder, so the folder must be new too.
    if Path::new(&folder).read_dir().map_or(Path::new(&folder).exists(), |mut files| files.next().is_some()) {
        return Err(fresh::exists(Path::new(&folder)));
    }
    let text = match used.map(|used| load(used, "..")).transpose()? {
        Some((rulebook, use_line)) => starter::house_rules(&rulebook, &declared, &use_line),
        None => include_str!("game.rules").replacen("NAME", &declared, 1),
    };
    let path = Path::new(&folder).join(BOOK_FILE);
    fresh::write_all(&[(path.clone(), text.into())])?;
    Ok((path, format!("rules new character Ann --use {folder}")))
}

/// Writes a character, and gives its file and a command to try.
fn character(typed: &str, used: &Path) -> Result<(PathBuf, String), Error> {
    let Names { file, declared } = Names::of(typed, str::to_upper_camel_case)?;
    let (rulebook, use_line) = load(used, "")?;
    let file = format!("{file}.rules");
    let text = starter::character(&rulebook, &mut examples_of(&rulebook), &declared, &use_line, &file);
    fresh::write_all(&[(file.clone().into(), text.into())])?;
    Ok((file.clone().into(), format!("rules serve {file}")))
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

/// What a typed name such as `Sir Robin` becomes.
struct Names {
    /// `sir_robin`
    file: String,
    /// `SirRobin`, and then a label if the name alone would not show as it was typed.
    declared: String,
}

impl Names {
    fn of(typed: &str, in_its_case: fn(&str) -> String) -> Result<Self, Error> {
        let words = typed.trim().trim_end_matches(".rules");
        if words.contains(['/', '\\']) {
            let help = "Go to the folder where it should be, and give the name alone.";
            return Err(refusal(typed, format!("`{typed}` is a path, and no name"), help));
        }
        let letters = words.replace(['\'', '’'], "");
        let parts = in_its_case(&letters).split('_').map(entry_name).collect::<Vec<_>>();
        let name = if is_name(words) { words.to_owned() } else { parts.join("_").replace("__", "_") };
        let file = letters.to_snake_case();
        if file.is_empty() || !is_name(&name) || printable(words) != words {
            let help = "A name needs a letter or a digit. It cannot be dice such as `d20`, or a word such as `if`.";
            return Err(refusal(typed, format!("`{typed}` cannot be a name"), help));
        }
        let is_own_label = words == name || words == label_of(&name);
        Ok(Self { file, declared: if is_own_label { name } else { format!("{name} {}", quoted(words)) } })
    }
}

/// A book without errors, and the `use` line that names it from a folder whose way back to this one is `back`.
fn load(used: &Path, back: &str) -> Result<(Rulebook, String), Error> {
    let files = DiskFiles::new();
    let rulebook = Loader::new(&files).load(used)?;
    if has_errors(rulebook.diagnostics()) {
        return Err(Error::new(ErrorKind::Invalid, rulebook.diagnostics().iter().cloned()));
    }
    let named = match Loading::new(&files).target(used) {
        Ok((Origin::Disk(_), _)) => {
            quoted(&Path::new(back).join(used).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
        }
        _ => used.display().to_string(),
    };
    Ok((rulebook, format!("use {named}")))
}
