//! The user's files and the bundled ones behind one face, and which book a file belongs to.

use std::{
    io,
    path::{Path, PathBuf},
};

use rustc_hash::FxHashSet;

use super::{Bundled, Files, is_rule_file};
use crate::{
    limit::Limit,
    order::Reorder,
    source::Origin,
    syntax::{UnitHeader, unit_header},
};

/// The file that makes its folder a book.
pub(crate) const BOOK_FILE: &str = "book.rules";

/// Every file that can be loaded.
#[derive(Clone, Copy)]
pub(crate) struct BookFiles<'a>(pub &'a dyn Files);

impl Origin {
    /// The path within its source of files.
    pub(crate) fn path(&self) -> &Path {
        match self {
            Self::Disk(path) | Self::Bundled(path) => path,
            Self::Typed => Path::new(""),
        }
    }

    /// Another path within the same source of files.
    fn with_path(&self, path: PathBuf) -> Self {
        if matches!(self, Self::Bundled(_)) { Self::Bundled(path) } else { Self::Disk(path) }
    }

    /// The folders above, nearest first.
    pub(crate) fn folders_above(&self) -> impl Iterator<Item = Self> {
        self.path().ancestors().skip(1).map(|path| self.with_path(path.to_owned()))
    }
}

impl BookFiles<'_> {
    fn files(&self, origin: &Origin) -> &dyn Files {
        if matches!(origin, Origin::Bundled(_)) { &Bundled } else { self.0 }
    }

    /// What lies at `relative` within a folder.
    pub fn inside(&self, folder: &Origin, relative: impl AsRef<Path>) -> io::Result<Origin> {
        Ok(folder.with_path(self.files(folder).canonical(&folder.path().join(relative))?))
    }

    /// What lies at `relative` from the folder of a file. Windows' backslashes count as slashes.
    pub fn beside(&self, file: &Origin, relative: &str) -> io::Result<Origin> {
        self.inside(&file.folders_above().next().unwrap_or(Origin::Typed), relative.replace('\\', "/"))
    }

    /// Whether this is a folder.
    pub fn is_folder(&self, origin: &Origin) -> bool {
        self.files(origin).is_folder(origin.path())
    }

    /// The name that messages show.
    pub fn name(&self, origin: &Origin) -> String {
        self.files(origin).name(origin.path())
    }

    /// The bytes of a file, or one more than the limit allows.
    pub fn read(&self, origin: &Origin) -> io::Result<Vec<u8>> {
        self.files(origin).read(origin.path(), Limit::FileBytes.maximum() + 1)
    }

    /// How a file starts. One that cannot be read is reported when it is loaded.
    pub fn header(&self, origin: &Origin) -> UnitHeader {
        // Nearly every file is UTF-8, which is far quicker to confirm than to mend.
        match String::from_utf8(self.read(origin).unwrap_or_default()) {
            Ok(text) => unit_header(&text),
            Err(error) => unit_header(&String::from_utf8_lossy(error.as_bytes())),
        }
    }

    /// What lies directly in a folder, by path, without hidden files.
    pub fn list(&self, folder: &Origin) -> Vec<Origin> {
        let mut paths = self.files(folder).list(folder.path()).unwrap_or_default();
        paths.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
        paths.reorder();
        paths.into_iter().map(|path| folder.with_path(path)).collect()
    }

    /// The rule files under a folder, by path. With `one_book`, folders that are books themselves are left out.
    pub fn rule_files(&self, folder: &Origin, one_book: bool) -> Vec<Origin> {
        let mut seen = FxHashSet::from_iter([folder.clone()]);
        let (mut found, mut waiting) = (Vec::new(), self.list(folder));
        waiting.reverse();
        while let Some(next) = waiting.pop() {
            let is_folder = self.is_folder(&next);
            if !is_folder && !is_rule_file(next.path()) {
                continue;
            }
            let canonical = self.files(&next).canonical(next.path());
            let canonical = canonical.map_or_else(|_| next.clone(), |path| next.with_path(path));
            // A link to a folder above would take in the whole disk.
            if folder.path().starts_with(canonical.path()) || !seen.insert(canonical.clone()) {
                continue;
            }
            if !is_folder {
                found.push(canonical);
            } else if !(one_book && self.inside(&canonical, BOOK_FILE).is_ok()) {
                waiting.extend(self.list(&canonical).into_iter().rev());
            }
        }
        found
    }

    /// The first file of the unit that a file or a book's folder belongs to.
    pub fn unit(&self, origin: &Origin) -> io::Result<Origin> {
        if self.is_folder(origin) {
            let missing = || io::Error::other(format!("it is a folder without a {BOOK_FILE}"));
            return self.inside(origin, BOOK_FILE).map_err(|_| missing());
        }
        let belongs_above = is_rule_file(origin.path()) && matches!(self.header(origin), UnitHeader::None);
        let above = || origin.folders_above().find_map(|folder| self.inside(&folder, BOOK_FILE).ok());
        Ok(belongs_above.then(above).flatten().unwrap_or_else(|| origin.clone()))
    }

    /// The other files of the unit that starts with this file.
    pub fn members(&self, first: &Origin) -> Vec<Origin> {
        let starts_it = |folder: &Origin| {
            first.path().ends_with(BOOK_FILE) || self.inside(folder, BOOK_FILE).is_ok_and(|found| found == *first)
        };
        let Some(folder) = book_folder(first).filter(starts_it) else { return Vec::new() };
        let mut files = self.rule_files(&folder, true);
        files.retain(|file| file != first && matches!(self.header(file), UnitHeader::None));
        files
    }

    /// The folder of the book with this name, if it holds the file.
    pub fn enclosing_book(&self, file: &Origin, name: &str) -> Option<Origin> {
        file.folders_above().find(|folder| {
            let first = self.inside(folder, BOOK_FILE);
            first.is_ok_and(|first| matches!(self.header(&first), UnitHeader::Book(found) if found == name))
        })
    }
}

/// The folder of a unit that starts with a `book.rules`, which Windows and macOS also find as `Book.Rules`.
pub(crate) fn book_folder(first: &Origin) -> Option<Origin> {
    first.path().file_name()?.eq_ignore_ascii_case(BOOK_FILE).then(|| first.folders_above().next())?
}
