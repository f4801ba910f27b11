//! A folder of characters.

use std::path::{Path, PathBuf};

use super::{Error, ErrorKind};
use crate::{
    diagnostic::{Code, Diagnostic, Problem},
    load::{BookFiles, Files, Loading, characters_and_syntax_errors},
    source::{Origin, Sources},
    suggest,
};

/// The characters of the files in a folder that is no book, and in the folders under it that are no books.
pub(crate) struct Party {
    /// The folder, as messages show it.
    pub name: String,
    /// In the order of their files.
    pub members: Vec<PartyMember>,
    /// The syntax errors of the files in which no character was found, since one may hide behind them.
    pub unread: Vec<Diagnostic>,
}

/// One character of a party.
pub(crate) struct PartyMember {
    /// The canonical path of its file.
    pub path: PathBuf,
    /// Its name in that file.
    pub name: String,
}

impl Party {
    /// The party in a folder; nothing if the path is a target of another sort, or has no character.
    pub fn in_folder(files: &dyn Files, path: &Path) -> Option<Self> {
        let book_files = BookFiles(files);
        let folder = book_files.inside(&Origin::Typed, path).ok().filter(|found| book_files.is_folder(found))?;
        if Loading::new(files).target(path).is_ok() {
            return None;
        }
        let mut party = Self { name: path.display().to_string(), members: Vec::new(), unread: Vec::new() };
        for file in book_files.rule_files(&folder, true) {
            let (names, errors) = characters_and_syntax_errors(book_files, &file);
            party.unread.extend(errors.into_iter().filter(|_| names.is_empty()));
            party
                .members
                .extend(names.iter().map(|name| PartyMember { path: file.path().into(), name: name.to_string() }));
        }
        (!party.members.is_empty()).then_some(party)
    }

    /// The one member with this name.
    ///
    /// # Errors
    /// There is none, or there are several.
    pub fn member(&self, files: &dyn Files, name: &str) -> Result<&PartyMember, Error> {
        let (sources, span) = Sources::of_typed("--character", name);
        let namesakes: Vec<_> = self.members.iter().filter(|member| member.name == name).collect();
        let (kind, problem) = match namesakes[..] {
            [member] => return Ok(member),
            [] => {
                let help = suggest::nearest(name, self.names())
                    .map_or_else(|| self.listed(), |meant| format!("Did you mean `{meant}`?"));
                let message = format!("There is no character `{name}` in {}", self.name);
                (ErrorKind::NotFound, Problem::error(Code::UnknownName, span, message).help(help))
            }
            _ => {
                let places = suggest::listing(namesakes.iter().map(|member| files.name(&member.path)), "or");
                let problem =
                    Problem::error(Code::AmbiguousName, span, format!("Several characters are called `{name}`"));
                (ErrorKind::Ambiguous, problem.help(format!("Name the file instead of the folder: {places}.")))
            }
        };
        Err(Error::new(kind, self.unread.iter().cloned().chain([problem.locate(&sources)])))
    }

    /// The error of asking a party what only one character can answer.
    pub fn is_not_one(&self) -> Error {
        let (sources, span) = Sources::of_typed(&self.name, "");
        let problem =
            Problem::error(Code::File, span, format!("\"{}\" is a folder of characters, and no book", self.name));
        let help = format!("{} Say which: `--character {}`.", self.listed(), self.members[0].name);
        Error::new(ErrorKind::NotFound, [problem.help(help).locate(&sources)])
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| member.name.as_str())
    }

    fn listed(&self) -> String {
        format!("It has {}.", suggest::listing(self.names(), "and"))
    }
}
