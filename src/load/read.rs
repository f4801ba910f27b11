//! Turns files into sources.

use std::{io, sync::Arc};

use super::Loading;
use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    source::{FileId, Origin, SourceFile, Sources, Span},
    syntax::{File, ItemKind, Member, MemberKind, Rows, Text},
};

/// How the names of spreadsheets' own files end.
const WORKBOOK_ENDINGS: [&str; 5] = ["xlsx", "xlsm", "xls", "ods", "numbers"];

impl Loading<'_> {
    /// Reads a file as text. What goes wrong is reported at `named_at`, or else at the file's start.
    pub(super) fn read(&mut self, origin: &Origin, named_at: Option<Span>) -> Option<FileId> {
        let (name, bytes) = (self.book_files.name(origin), self.book_files.read(origin));
        let added = add_source(&mut self.loaded.sources, &name, origin, bytes, named_at);
        added.map_err(|problem| self.loaded.problems.push(*problem)).ok()
    }

    /// Reads each CSV file that a rule file names after `from`.
    pub(super) fn read_spreadsheets(&mut self, origin: &Origin, file: &File) {
        for item in &file.items {
            match &item.kind {
                ItemKind::Entries { rows, .. } | ItemKind::Columns(rows) => self.read_rows(origin, rows),
                ItemKind::Table(_, table) => self.read_rows(origin, &table.rows),
                ItemKind::Kind(_, kind) => self.read_members(origin, &kind.body),
                ItemKind::Entry(_, entry) => self.read_members(origin, &entry.body),
                _ => {}
            }
        }
    }

    fn read_members(&mut self, origin: &Origin, members: &[Member]) {
        for member in members {
            if let MemberKind::Columns(rows) = &member.kind {
                self.read_rows(origin, rows);
            }
        }
    }

    fn read_rows(&mut self, origin: &Origin, rows: &Rows) {
        let Rows::From(path) = rows else { return };
        match self.file_beside(origin, path) {
            Ok(_) if has_ending(&path.text, &WORKBOOK_ENDINGS) => self.loaded.problems.push(
                Problem::error(Code::File, path.span, format!("\"{}\" is a workbook, not a CSV file", path.text))
                    .help("In the spreadsheet, save the sheet as \"CSV UTF-8\", and name that file here."),
            ),
            Err(problem) => self.loaded.problems.push(*problem),
            Ok(found) => {
                let known = self.loaded.sources.iter().find(|(_, file)| file.origin == found).map(|(id, _)| id);
                let usable = known.filter(|id| self.loaded.spreadsheets.values().any(|read| read == id));
                if let Some(id) = usable.or_else(|| self.read(&found, Some(path.span))) {
                    self.loaded.spreadsheets.insert(path.span, id);
                }
            }
        }
    }

    /// The file or folder that a path in a rule file names.
    pub(super) fn file_beside(&self, origin: &Origin, path: &Text) -> Result<Origin, Box<Problem>> {
        self.book_files.beside(origin, &path.text).map_err(|error| {
            let problem = unreadable(path.span, &path.text, &error);
            let folder = origin.folders_above().next().unwrap_or(Origin::Typed);
            // The file is looked for in the folder that the path names, or else in the one that it starts from.
            let (way, file) = path.text.split_at(path.text.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
            let (way, folder) = self.book_files.beside(origin, way).map_or(("", folder), |named| (way, named));
            let neighbours = self.book_files.list(&folder);
            let names = neighbours.iter().filter_map(|file| file.path().file_name()?.to_str());
            let with_ending = format!("{file}.rules");
            let completed = names.clone().find(|name| *name == with_ending || *name == file);
            Box::new(
                match completed
                    .or_else(|| crate::suggest::nearest(file, names))
                    .map(|name| format!("{way}{name}"))
                    .filter(|name| *name != path.text)
                {
                    Some(name) => {
                        problem.help(format!("Did you mean \"{name}\"?")).likely_fix(path.span, format!("\"{name}\""))
                    }
                    None => problem.help("A path starts from the folder of the file that names it."),
                },
            )
        })
    }
}

/// The text of a file that was read outside any book.
#[cfg(feature = "cli")]
pub(crate) fn text_of(name: &str, bytes: io::Result<Vec<u8>>) -> Result<String, Vec<crate::Diagnostic>> {
    let mut sources = Sources::default();
    match add_source(&mut sources, name, &Origin::Typed, bytes, None) {
        Ok(file) => Ok(sources.file(file).text.clone()),
        Err(problem) => Err(vec![problem.locate(&sources)]),
    }
}

fn add_source(
    sources: &mut Sources,
    name: &str,
    origin: &Origin,
    bytes: io::Result<Vec<u8>>,
    named_at: Option<Span>,
) -> Result<FileId, Box<Problem>> {
    let mut add = |text: String| sources.add(Arc::new(SourceFile::new(name.into(), origin.clone(), text)));
    let mut place = || named_at.unwrap_or_else(|| Span::new(add(String::new()), 0..0));
    Err(Box::new(match bytes {
        Err(error) => unreadable(place(), name, &error),
        Ok(bytes) if bytes.len() > Limit::FileBytes.maximum() => {
            let message = format!("{name} is past the limit of {}", Limit::FileBytes);
            Problem::error(Code::Limit, place(), message).help("Split it into several files.")
        }
        Ok(bytes) => match String::from_utf8(bytes) {
            Ok(text) => return Ok(add(text)),
            Err(error) => {
                let at = error.utf8_error().valid_up_to();
                let file = add(String::from_utf8_lossy(error.as_bytes()).into_owned());
                let span = Span::new(file, at..at + char::REPLACEMENT_CHARACTER.len_utf8());
                Problem::error(Code::File, span, format!("{name} is not saved as UTF-8"))
                    .note("this character cannot be read")
                    .help("Save it again with the encoding UTF-8. In a spreadsheet, save as \"CSV UTF-8\".")
            }
        },
    }))
}

/// The error for a file that cannot be read.
pub(super) fn unreadable(span: Span, name: &str, error: &io::Error) -> Problem {
    let message = match error.kind() {
        io::ErrorKind::NotFound => format!("There is no file \"{name}\""),
        _ => format!("\"{name}\" cannot be read: {error}"),
    };
    Problem::error(Code::File, span, message)
}

/// Whether a path has one of these endings, in any letter case.
pub(super) fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}
