//! Finds the book that a `use` or a command names.

use std::path::Path;

use super::{BOOK_FILE, Bundled, Loading, STD, book_folder, read::unreadable};
use crate::{
    diagnostic::{Code, Diagnostic, Problem},
    source::{Origin, Sources, Span},
    suggest,
    syntax::Text,
};

impl Loading<'_> {
    /// What a command's target names, a file or a folder, together with the first file of its unit.
    pub fn target(&self, target: &Path) -> Result<(Origin, Origin), Box<Diagnostic>> {
        let name = target.to_string_lossy();
        let (sources, span) = Sources::of_typed(&name, "");
        let on_disk = self.book_files.inside(&Origin::Typed, target);
        let error = match on_disk.and_then(|origin| Ok((self.book_files.unit(&origin)?, origin))) {
            Ok((first, origin)) => return Ok((origin, first)),
            Err(error) => error,
        };
        let is_path = name.contains(['/', '\\']) || super::is_rule_file(target);
        let problem = match self.named_book(&Origin::Typed, &name, span) {
            Ok(first) if !is_path => return Ok((book_folder(&first).unwrap_or_else(|| first.clone()), first)),
            Err(problem) if !is_path && error.kind() == std::io::ErrorKind::NotFound => {
                Problem { fix: None, ..*problem }
            }
            _ => unreadable(span, &name, &error),
        };
        Err(Box::new(problem.locate(&sources)))
    }

    /// The unit that `use "path"` names.
    pub(super) fn book_at(&self, user: &Origin, path: &Text) -> Result<Origin, Box<Problem>> {
        let origin = self.file_beside(user, path).map_err(|problem| {
            let name = path.text.as_str();
            if self.named_book(user, name, path.span).is_err() {
                return problem;
            }
            let help = format!("A bundled book is named without quotes: `use {name}`.");
            Box::new(problem.help(help).likely_fix(path.span, name))
        })?;
        if super::read::has_ending(&path.text, &["csv", "tsv"]) || super::read::is_workbook(&path.text) {
            let problem = Problem::error(Code::File, path.span, "`use` loads rule files, and this is a spreadsheet");
            let help = format!("Say what its rows are, as in `entries spell from \"{}\"`.", path.text);
            return Err(Box::new(problem.help(help)));
        }
        let readable = self.book_files.unit(&origin).and_then(|first| self.book_files.read(&first).map(|_| first));
        readable.map_err(|error| Box::new(unreadable(path.span, &path.text, &error)))
    }

    /// The unit that `use gamma`, `use gamma.regulated_hp` or `use std.d20` names.
    pub(crate) fn named_book(&self, user: &Origin, name: &str, span: Span) -> Result<Origin, Box<Problem>> {
        let (book, part) = name.split_once('.').map_or((name, None), |(book, part)| (book, Some(part)));
        let loaded = self.loaded.books.iter().filter(|loaded| loaded.name.as_deref() == Some(book));
        let folder = (self.book_files.enclosing_book(user, book))
            .or_else(|| loaded.filter_map(|loaded| book_folder(&loaded.origin)).next())
            .or_else(|| self.book_files.inside(&Origin::Bundled(Default::default()), book).ok());
        let parts = folder.as_ref().and_then(|folder| match book {
            STD => Some(folder.clone()),
            _ => self.book_files.inside(folder, "options").ok(),
        });
        let found = match part {
            None => folder.and_then(|folder| self.book_files.inside(&folder, BOOK_FILE).ok()),
            Some(part) => parts.as_ref().and_then(|parts| self.book_files.inside(parts, format!("{part}.rules")).ok()),
        };
        found.ok_or_else(|| Box::new(self.unknown_book(user, name, span, parts.map(|parts| (book, parts)))))
    }

    fn unknown_book(&self, user: &Origin, name: &str, span: Span, parts: Option<(&str, Origin)>) -> Problem {
        let what = if *user == Origin::Typed { "file or bundled book" } else { "bundled book" };
        let problem = Problem::error(Code::File, span, format!("There is no {what} `{name}`"));
        let file = if super::is_rule_file(Path::new(name)) { name.to_owned() } else { format!("{name}.rules") };
        if let Some(path) = [file.as_str(), name].into_iter().find(|path| self.book_files.beside(user, path).is_ok()) {
            return match user {
                Origin::Typed => problem.help(format!("Did you mean {path}?")),
                _ => (problem.help(format!("A book of your own is named by its path, in quotes: `use \"{path}\"`.")))
                    .likely_fix(span, format!("\"{path}\"")),
            };
        }
        let names = match parts {
            None => Bundled::names(),
            Some((book, parts)) => {
                let files = self.book_files.list(&parts).into_iter().filter(|file| super::is_rule_file(file.path()));
                files.filter_map(|file| Some(format!("{book}.{}", file.path().file_stem()?.to_str()?))).collect()
            }
        };
        let in_library = names.iter().map(String::as_str).find(|known| *known == format!("{STD}.{name}"));
        match in_library.or_else(|| suggest::nearest(name, names.iter().map(String::as_str))) {
            Some(meant) => suggest::did_you_mean(problem, span, name, meant),
            None => problem.help(format!("There are {}.", suggest::listing(&names, "and"))),
        }
    }
}
