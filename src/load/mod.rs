//! Finds, reads and parses the books that a target needs.

mod book_files;
mod bundled;
mod cache;
mod catalogue;
mod files;
mod lookup;
mod named;
mod read;
mod units;

use std::{path::Path, sync::Arc};

pub(crate) use book_files::{BOOK_FILE, BookFiles, book_folder};
pub(crate) use bundled::{Bundled, STD};
pub(crate) use cache::{ParseCache, Parsed};
#[cfg(feature = "app")]
pub(crate) use catalogue::bundled_example;
pub(crate) use catalogue::{bundled_books_declaring, characters_and_syntax_errors, characters_in, parse_alone};
pub use files::{Files, MemoryFiles};
pub(crate) use files::{tidy, way_between};
pub(crate) use named::{CharacterName, Named, book_key};
#[cfg(feature = "ide")]
pub(crate) use read::is_workbook;
#[cfg(feature = "target")]
pub(crate) use read::text_of;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    source::{FileId, Origin, SourceFile, Sources, Span},
    syntax::{Item, ItemKind},
};

/// Books, read and parsed. The built-in book is the first, and each book comes after those it uses.
#[derive(Default)]
pub(crate) struct Loaded {
    pub sources: Sources,
    pub books: Vec<LoadedBook>,
    /// The CSV file or the page that each `from "path"` names, by the span of its path.
    pub spreadsheets: FxHashMap<Span, FileId>,
    /// The pages of workbooks, by the texts that stand for them.
    pub pages: FxHashMap<FileId, crate::spreadsheet::Page>,
    pub problems: Vec<Problem>,
    /// What each `character(BOOK)` and `NAME from BOOK` leads to, by the span of its book; nothing after an error.
    pub named: std::collections::BTreeMap<Span, Option<Named>>,
    /// The same for those in typed lines and formulas, by their names and books.
    pub typed: Vec<(crate::syntax::Naming, Result<Named, Problem>)>,
}

/// One unit: a file, or a folder with a `book.rules`.
pub(crate) struct LoadedBook {
    /// Its first file.
    pub origin: Origin,
    pub name: Option<SmolStr>,
    pub files: Vec<(FileId, Arc<Parsed>)>,
    /// The books it names in `use`, by their positions.
    pub uses: Vec<usize>,
    /// Whether one of its files or books could not be read, so that any name may be missing.
    pub incomplete: bool,
    /// Whether it was loaded on top of a target.
    pub on_top: bool,
}

/// Loads books one after the other, each once.
pub(crate) struct Loading<'a> {
    book_files: BookFiles<'a>,
    loaded: Loaded,
    /// The files that earlier loads have parsed.
    pub cache: ParseCache,
    /// The books whose `use` lines are being followed, outermost first, each with the line that is being followed.
    open: Vec<(Origin, Span)>,
}

impl<'a> Loading<'a> {
    /// Starts with the built-in book.
    pub fn new(files: &'a dyn Files) -> Self {
        let mut loaded = Loaded::default();
        let origin = Origin::Bundled("built_in.rules".into());
        let text = include_str!("built_in.rules");
        let id = loaded.sources.add(Arc::new(SourceFile::new("built_in.rules".into(), origin.clone(), text.into())));
        let files_of_book = vec![(id, Arc::new(Parsed::new(id, text)))];
        loaded.books.push(LoadedBook::new(origin, files_of_book));
        Self { book_files: BookFiles(files), loaded, cache: ParseCache::default(), open: Vec::new() }
    }

    /// The files in the `examples/` of the books loaded so far.
    pub fn examples(&self) -> Vec<Origin> {
        let folders = self.loaded.books.iter().rev().filter_map(|book| book_folder(&book.origin));
        let folders = folders.filter_map(|folder| self.book_files.inside(&folder, "examples").ok());
        folders.flat_map(|folder| self.book_files.rule_files(&folder, true)).collect()
    }

    /// Whether a book loaded so far declares this character.
    pub fn has_character(&self, wanted: &str) -> bool {
        self.loaded.books.iter().flat_map(LoadedBook::characters).any(|name| name.text == wanted)
    }

    /// Loads house rules. If they use nothing, they are taken to be written for the books loaded so far.
    pub fn on_top(&mut self, first: &Origin) {
        let before = self.loaded.books.len();
        let position = self.unit(first);
        let book = &mut self.loaded.books[position];
        if position >= before {
            book.on_top = true;
            if book.uses.is_empty() {
                book.uses = (1..before).collect();
            }
        }
    }

    /// Loads the unit that starts with this file, and gives its position.
    pub fn unit(&mut self, first: &Origin) -> usize {
        if let Some(position) = self.loaded.books.iter().position(|book| book.origin == *first) {
            return position;
        }
        let (readable, is_whole) = self.read_unit(first);
        let mut book = LoadedBook::new(first.clone(), self.parse(&readable));
        book.incomplete = !is_whole;
        for (id, file) in &book.files {
            let origin = self.loaded.sources.file(*id).origin.clone();
            self.read_spreadsheets(&origin, file);
            for item in &file.items {
                let found = match &item.kind {
                    ItemKind::UseBook(name) => self.named_book(&origin, &name.text, name.span),
                    ItemKind::UsePath(path) => self.book_at(&origin, path),
                    _ => continue,
                };
                match found.and_then(|used| self.follow(first, &used, item.span)) {
                    Ok(position) => book.uses.push(position),
                    Err(problem) => {
                        book.incomplete = true;
                        self.loaded.problems.push(*problem);
                    }
                }
            }
        }
        self.loaded.books.push(book);
        self.loaded.books.len() - 1
    }

    /// Loads a book that `user` names at `span`, unless that goes round in a circle.
    fn follow(&mut self, user: &Origin, used: &Origin, span: Span) -> Result<usize, Box<Problem>> {
        self.open.push((user.clone(), span));
        let result = if let Some(start) = self.open.iter().position(|(origin, _)| origin == used) {
            let message = if used == user { "This book uses itself" } else { "These books use each other" };
            let problem = Problem::error(Code::Loop, span, message)
                .note(format!("this leads back to {}", self.book_files.name(used)))
                .help("Remove one `use`. What two books both need can stand in a third, which both use.");
            let steps = self.open[start..self.open.len() - 1].iter();
            Err(Box::new(
                steps.fold(problem, |problem, (_, span)| problem.related(*span, "this leads to the other book")),
            ))
        } else if let Err(limit) = Limit::Nesting.check(self.open.len()) {
            let message = format!("These books use each other past the limit of {limit}");
            Err(Box::new(Problem::error(Code::Limit, span, message)))
        } else {
            Ok(self.unit(used))
        };
        self.open.pop();
        result
    }

    fn parse(&mut self, ids: &[FileId]) -> Vec<(FileId, Arc<Parsed>)> {
        let files: Vec<_> = ids.iter().map(|id| (*id, self.loaded.sources.file(*id))).collect();
        let parsed = self.cache.parse(&files);
        self.loaded.problems.extend(parsed.iter().flat_map(|parsed| &parsed.problems).cloned());
        ids.iter().copied().zip(parsed).collect()
    }
}

impl Loaded {
    /// Whether the unit at this position is a file that declares nothing for a book to read: it has only characters
    /// and tests, and a statement with a syntax error only if no book uses it.
    pub fn has_only_characters(&self, position: usize) -> bool {
        let [(_, file)] = self.books[position].files.as_slice() else { return false };
        let is_used = self.books.iter().any(|book| book.uses.contains(&position));
        let declares_nothing = |(number, item): (usize, &Item)| match &item.kind {
            ItemKind::UseBook(_) | ItemKind::UsePath(_) | ItemKind::Character { .. } | ItemKind::Test { .. } => true,
            ItemKind::Book { .. } => number == 0 && !is_used,
            ItemKind::Broken(_) => !is_used,
            _ => false,
        };
        file.items.iter().enumerate().all(declares_nothing)
    }
}

impl LoadedBook {
    /// The names of the characters that it declares.
    pub fn characters(&self) -> impl Iterator<Item = &crate::syntax::Name> {
        let items = self.files.iter().flat_map(|(_, file)| &file.items);
        items.filter_map(|item| if let ItemKind::Character { name, .. } = &item.kind { Some(name) } else { None })
    }

    fn new(origin: Origin, files: Vec<(FileId, Arc<Parsed>)>) -> Self {
        let name = files.first().and_then(|(_, file)| match &file.items.first()?.kind {
            ItemKind::Book { name, .. } => Some(name.text.clone()),
            _ => None,
        });
        Self { origin, name, files, uses: Vec::new(), incomplete: false, on_top: false }
    }
}

/// Whether the path ends in `.rules`, in either case.
pub(crate) fn is_rule_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rules"))
}
