//! What ships inside the library.

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use crate::{
    load::{BookFiles, Bundled, Loading, MemoryFiles, book_folder, parse_alone},
    source::Origin,
    syntax::ItemKind,
    words::label_of,
};

/// A bundled book.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BundledBook {
    /// The book itself.
    #[serde(flatten)]
    pub book: BundledPart,
    /// Its optional rules.
    pub options: Vec<BundledPart>,
    /// Its example characters.
    pub examples: Vec<BundledPart>,
}

/// A book, an optional rule or an example character.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BundledPart {
    /// The name that `use` or `--character` takes.
    pub name: String,
    /// Its label.
    pub label: String,
    /// Its `##` lines.
    pub description: Option<String>,
}

/// The rulebooks, and then the books of the standard library.
pub fn bundled_books() -> Vec<BundledBook> {
    let files = MemoryFiles::new();
    let (book_files, loading) = (BookFiles(&files), Loading::new(&files));
    let book = |name: String| {
        let (_, first) = loading.target(Path::new(&name)).ok()?;
        let within = |part| {
            let folder = book_folder(&first).and_then(|folder| book_files.inside(&folder, part).ok());
            folder.map(|folder| book_files.rule_files(&folder, true)).unwrap_or_default()
        };
        let option = |file: &Origin| {
            let name = format!("{name}.{}", file.path().file_stem()?.to_str()?);
            Some(BundledPart { name, ..declared(book_files, file, false).into_iter().next()? })
        };
        let options = within("options").iter().filter_map(option).collect();
        let examples = within("examples").iter().flat_map(|file| declared(book_files, file, true)).collect();
        Some(BundledBook { book: declared(book_files, &first, false).into_iter().next()?, options, examples })
    };
    Bundled::names().into_iter().filter_map(book).collect()
}

/// The characters of a file, or else its `book` line.
pub(crate) fn declared(book_files: BookFiles, file: &Origin, characters: bool) -> Vec<BundledPart> {
    let parts = parse_alone(book_files, file).items.into_iter().filter_map(|item| {
        let (name, label) = match item.kind {
            ItemKind::Character { name, label, .. } if characters => (name.text, label),
            ItemKind::Book { name, label } if !characters => (name.text, label),
            _ => return None,
        };
        let label = label.map_or_else(|| label_of(&name), |label| label.text.into());
        Some(BundledPart { name: name.into(), label, description: item.doc.map(|doc| doc.lines().join(" ")) })
    });
    parts.collect()
}

impl BundledBook {
    /// Its source files, each by its path within the book's folder.
    pub fn files(&self) -> Vec<(std::path::PathBuf, Vec<u8>)> {
        let files = MemoryFiles::new();
        let Ok((named, _)) = Loading::new(&files).target(Path::new(&self.book.name)) else { return Vec::new() };
        let (book_files, mut waiting, mut found) = (BookFiles(&files), vec![named.clone()], Vec::new());
        let root =
            if book_files.is_folder(&named) { named.path() } else { named.path().parent().unwrap_or(named.path()) };
        while let Some(next) = waiting.pop() {
            match book_files.read(&next) {
                Ok(bytes) => found.extend(next.path().strip_prefix(root).ok().map(|path| (path.to_owned(), bytes))),
                Err(_) => waiting.extend(book_files.list(&next).into_iter().rev()),
            }
        }
        found
    }
}
