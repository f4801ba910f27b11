//! Turns files into sources.

use std::{io, sync::Arc};

use super::{Loaded, Loading};
use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    source::{FileId, Origin, SourceFile, Sources, Span},
    spreadsheet::{self, ForeignFormat},
    syntax::{File, SpreadsheetSource, Text},
};

/// How the names of the workbooks end that cannot be read.
const OTHER_WORKBOOK_ENDINGS: [&str; 2] = ["xls", "numbers"];

impl Loading<'_> {
    /// Reads the files of the unit that starts with this one, and says whether all of them could be read.
    pub(super) fn read_unit(&mut self, first: &Origin) -> (Vec<FileId>, bool) {
        if let Some(known) = self.cache.bundled_units.get(first) {
            return (known.iter().map(|file| self.loaded.sources.add(file.clone())).collect(), true);
        }
        let origins: Vec<_> = std::iter::once(first.clone()).chain(self.book_files.members(first)).collect();
        let readable: Vec<_> = origins.iter().filter_map(|origin| self.read(origin, None)).collect();
        let is_whole = readable.len() == origins.len();
        if is_whole && matches!(first, Origin::Bundled(_)) {
            let files = readable.iter().map(|id| self.loaded.sources.file(*id).clone());
            self.cache.bundled_units.insert(first.clone(), files.collect());
        }
        (readable, is_whole)
    }

    /// Reads a file as text. What goes wrong is reported at `named_at`, or else at the file's start.
    pub(super) fn read(&mut self, origin: &Origin, named_at: Option<Span>) -> Option<FileId> {
        let (name, bytes) = (self.book_files.name(origin), self.book_files.read(origin));
        let added = add_source(&mut self.loaded.sources, &name, origin, bytes, named_at);
        added.map_err(|problem| self.loaded.problems.push(*problem)).ok()
    }

    /// Reads each spreadsheet that a rule file names after `from`.
    pub(super) fn read_spreadsheets(&mut self, origin: &Origin, file: &File) {
        for source in file.spreadsheets() {
            match self.file_beside(origin, &source.path).and_then(|found| self.read_spreadsheet(&found, source)) {
                Ok(_) if source.block.as_ref().is_some_and(|block| block.is_broken) => {}
                Ok(id) => drop(self.loaded.spreadsheets.insert(source.path.span, id)),
                Err(problem) => self.loaded.problems.push(*problem),
            }
        }
    }

    /// The text of a CSV file, or that which stands for a workbook's page.
    fn read_spreadsheet(&mut self, file: &Origin, source: &SpreadsheetSource) -> Result<FileId, Box<Problem>> {
        let (path, page) = (&source.path, source.block.as_ref().and_then(|block| block.page.as_ref()));
        let is_workbook = is_workbook(&path.text);
        if has_ending(&path.text, &OTHER_WORKBOOK_ENDINGS) {
            let message = format!("\"{}\" is a kind of workbook that cannot be read", path.text);
            let help = "In the spreadsheet, save it as `.xlsx`, `.ods` or \"CSV UTF-8\", and name that file here.";
            return Err(Problem::error(Code::File, path.span, message).help(help).into());
        }
        if let Some(page) = page.filter(|_| !is_workbook) {
            let problem = Problem::error(Code::NotAllowed, page.span, format!("\"{}\" has no pages", path.text));
            return Err(problem.help("Only `.xlsx` and `.ods` files have them. Remove this line.").into());
        }
        let Loaded { sources, spreadsheets, pages, .. } = &mut self.loaded;
        let is_same_page = |id: &FileId| match pages.get(id) {
            Some(known) => page.is_some_and(|page| page.text == known.name),
            None => !is_workbook,
        };
        if let Some(id) = spreadsheets.values().find(|id| sources.file(**id).origin == *file && is_same_page(id)) {
            return Ok(*id);
        }
        let name = self.book_files.name(file);
        match self.book_files.read(file) {
            Ok(bytes) if is_workbook && Limit::FileBytes.check(bytes.len()).is_ok() => {
                let (page, text) = spreadsheet::read_workbook(&bytes, path, page)?;
                let id = sources.add(Arc::new(SourceFile::new(name, file.clone(), text)));
                pages.insert(id, page);
                Ok(id)
            }
            Ok(bytes)
                if let Some(foreign) =
                    ForeignFormat::of(&bytes).filter(|_| !is_workbook && str::from_utf8(&bytes).is_err()) =>
            {
                Err(foreign.problem(&path.text, path.span).into())
            }
            bytes => add_source(sources, &name, file, bytes, Some(path.span)),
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
#[cfg(feature = "target")]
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

/// Whether a path is that of a workbook, which is no text.
pub(crate) fn is_workbook(path: &str) -> bool {
    has_ending(path, &["xlsx", "xlsm", "ods"])
}

/// Whether a path has one of these endings, in any letter case.
pub(super) fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}
