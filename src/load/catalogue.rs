//! What files declare, found without loading them as books.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{BookFiles, Bundled, Loading, MemoryFiles};
use crate::{
    diagnostic::Diagnostic,
    order::Ordered,
    source::{FileId, Origin, SourceFile, Sources},
    syntax::{Content, File, ItemKind, Mode, Rows, parse_file},
    words::entry_name,
};

/// The names of the characters that a file declares.
pub(crate) fn characters_in(book_files: BookFiles, file: &Origin) -> Vec<SmolStr> {
    characters_of(parse_alone(book_files, file))
}

/// The same, and the file's syntax errors.
pub(crate) fn characters_and_syntax_errors(book_files: BookFiles, file: &Origin) -> (Vec<SmolStr>, Vec<Diagnostic>) {
    let text = String::from_utf8_lossy(&book_files.read(file).unwrap_or_default()).into_owned();
    let mut sources = Sources::default();
    let id = sources.add(SourceFile::new(book_files.name(file), file.clone(), text).into());
    let (parsed, problems) = parse_file(id, &sources.file(id).text);
    let errors = problems.iter().map(|problem| problem.locate(&sources)).filter(Diagnostic::is_error);
    (characters_of(parsed), errors.collect())
}

/// The text of a bundled book's example, if it is in the file of its own name.
#[cfg(feature = "app")]
pub(crate) fn bundled_example(files: &dyn super::Files, book: &std::path::Path, name: &str) -> Option<String> {
    let (book_files, Ok((folder @ Origin::Bundled(_), _))) = (BookFiles(files), Loading::new(files).target(book))
    else {
        return None;
    };
    let file = book_files.inside(&folder, format!("examples/{}.rules", name.to_lowercase())).ok()?;
    let has_it = characters_in(book_files, &file).iter().any(|own| own == name);
    String::from_utf8(book_files.read(&file).ok()?).ok().filter(|_| has_it)
}

fn characters_of(file: File) -> Vec<SmolStr> {
    let name = |kind| if let ItemKind::Character { name, .. } = kind { Some(name.text) } else { None };
    file.items.into_iter().filter_map(|item| name(item.kind)).collect()
}

/// The bundled books that declare this name at their top level, the standard library first. Only those that are
/// `wanted` are parsed for that, each of them once.
pub(crate) fn bundled_books_declaring(name: &str, wanted: impl Fn(&str) -> bool) -> Vec<&'static str> {
    static BOOKS: LazyLock<Vec<(String, OnceLock<FxHashSet<SmolStr>>)>> = LazyLock::new(|| {
        let books = Bundled::names().into_iter().ordered_by_key(|book| !book.contains('.'));
        books.map(|book| (book, OnceLock::new())).collect()
    });
    let books =
        BOOKS.iter().filter(|(book, names)| wanted(book) && names.get_or_init(|| names_in(book)).contains(name));
    books.map(|(book, _)| book.as_str()).collect()
}

fn names_in(book: &str) -> FxHashSet<SmolStr> {
    let files = MemoryFiles::new();
    let loading = Loading::new(&files);
    let Ok((_, first)) = loading.target(book.as_ref()) else { return FxHashSet::default() };
    let members = loading.book_files.members(&first);
    let items = std::iter::once(first).chain(members).flat_map(|file| parse_alone(loading.book_files, &file).items);
    items.flat_map(|item| declared_names(item.kind)).collect()
}

/// A file by itself, without its syntax errors.
pub(crate) fn parse_alone(book_files: BookFiles, file: &Origin) -> File {
    parse_file(FileId::default(), &String::from_utf8_lossy(&book_files.read(file).unwrap_or_default())).0
}

fn declared_names(item: ItemKind) -> Vec<SmolStr> {
    match item {
        ItemKind::Value(Mode::Declare, value) => vec![value.name.text],
        ItemKind::Function(Mode::Declare, function) => vec![function.name.text],
        ItemKind::Entry(Mode::Declare, entry) => vec![entry.name.text],
        ItemKind::Table(Mode::Declare, table) => vec![table.name.text],
        ItemKind::Choice(Mode::Declare, choice) => vec![choice.name.text],
        ItemKind::Kind(Mode::Declare, kind) => {
            kind.entries.into_iter().map(|(name, _)| name.text).chain([kind.name.text]).collect()
        }
        ItemKind::Entries { rows: Rows::Written(rows), .. } => {
            let name =
                |content: &Content| if let Content::Words(words) = content { Some(entry_name(words)) } else { None };
            rows.iter().skip(1).filter_map(|row| name(&row.kind.first()?.content)).collect()
        }
        _ => Vec::new(),
    }
}
