//! What files declare, found without loading them as books.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{BookFiles, Bundled, Loading, MemoryFiles};
use crate::{
    diagnostic::Diagnostic,
    order::Reorder,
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

fn characters_of(file: File) -> Vec<SmolStr> {
    let name = |kind| if let ItemKind::Character { name, .. } = kind { Some(name.text) } else { None };
    file.items.into_iter().filter_map(|item| name(item.kind)).collect()
}

/// The bundled books that declare this name at their top level, the standard library first.
pub(crate) fn bundled_book_declaring(name: &str) -> &'static [String] {
    static BOOKS_BY_NAME: OnceLock<FxHashMap<SmolStr, Vec<String>>> = OnceLock::new();
    BOOKS_BY_NAME.get_or_init(books_by_name).get(name).map_or(&[], Vec::as_slice)
}

fn books_by_name() -> FxHashMap<SmolStr, Vec<String>> {
    let files = MemoryFiles::new();
    let loading = Loading::new(&files);
    let mut books = Bundled::names();
    books.reorder_by_key(|book| !book.contains('.'));
    let mut index = FxHashMap::<_, Vec<String>>::default();
    for book in books {
        let Ok((_, first)) = loading.target(book.as_ref()) else { continue };
        for file in std::iter::once(first.clone()).chain(loading.book_files.members(&first)) {
            for name in
                parse_alone(loading.book_files, &file).items.into_iter().flat_map(|item| declared_names(item.kind))
            {
                let holders = index.entry(name).or_default();
                if !holders.contains(&book) {
                    holders.push(book.clone());
                }
            }
        }
    }
    index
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
