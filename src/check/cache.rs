//! Remembers checked books, so that characters and tests can change or follow each other without a new check.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::CheckedBooks;
use crate::{
    load::Loaded,
    source::{FileId, Origin, SourceFile, Span},
    spreadsheet::Page,
};

/// How many sets of books are remembered.
const MOST_KEPT: usize = 8;

/// The books of recent loads, the latest last.
#[derive(Default)]
pub(crate) struct BookCache(Vec<(BookInputs, Arc<CheckedBooks>)>);

/// All that checking books reads. Of a file with only characters and tests, that is its place and what it uses.
struct BookInputs {
    layout: Layout,
    sources: Vec<Option<Arc<SourceFile>>>,
    spreadsheets: FxHashMap<Span, FileId>,
    pages: FxHashMap<FileId, Page>,
    /// A fingerprint of the books that they name and do not use.
    named: u64,
    /// The characters that their formulas can name.
    characters: Vec<(Origin, smol_str::SmolStr)>,
}

/// Which files are loaded, in which roles.
#[derive(PartialEq)]
struct Layout {
    references: bool,
    books: Vec<BookLayout>,
}

#[derive(PartialEq)]
struct BookLayout {
    origin: Option<Origin>,
    files: Vec<FileId>,
    uses: Vec<usize>,
    incomplete: bool,
    on_top: bool,
}

impl BookCache {
    /// The checked books of a load, if they are those of a recent one. `named` stands for the books that they name.
    pub(super) fn known(&mut self, loaded: &Loaded, references: bool, named: u64) -> Option<Arc<CheckedBooks>> {
        let inputs = BookInputs::of(loaded, references, named);
        let earlier = self.0.remove(self.0.iter().position(|(known, _)| known.layout == inputs.layout)?);
        // Books with the same layout and another text are outdated.
        if !earlier.0.has_the_texts_of(&inputs) {
            crate::memory::drop_aside(earlier);
            return None;
        }
        Some(self.0.push_mut(earlier).1.clone())
    }

    /// Remembers the checked books of a load.
    pub(super) fn keep(&mut self, loaded: &Loaded, references: bool, named: u64, books: Arc<CheckedBooks>) {
        if self.0.len() == MOST_KEPT {
            self.0.remove(0);
        }
        self.0.push((BookInputs::of(loaded, references, named), books));
    }
}

impl BookInputs {
    fn of(loaded: &Loaded, references: bool, named: u64) -> Self {
        let mut sources: Vec<_> = loaded.sources.iter().map(|(_, source)| Some(source.clone())).collect();
        let mut books = Vec::new();
        for (position, book) in loaded.books.iter().enumerate() {
            let files: Vec<_> = book.files.iter().map(|(id, _)| *id).collect();
            let has_rules = !loaded.has_only_characters(position);
            files.iter().filter(|_| !has_rules).for_each(|id| sources[id.0 as usize] = None);
            let (origin, uses) = (has_rules.then(|| book.origin.clone()), book.uses.clone());
            books.push(BookLayout { origin, files, uses, incomplete: book.incomplete, on_top: book.on_top });
        }
        let (spreadsheets, pages) = (loaded.spreadsheets.clone(), loaded.pages.clone());
        let seen = loaded.books.iter().zip(loaded.seen_by_rules()).filter(|(_, is_seen)| *is_seen);
        let characters =
            seen.flat_map(|(book, _)| book.characters().map(|name| (book.origin.clone(), name.text.clone())));
        let characters = characters.collect();
        Self { layout: Layout { references, books }, sources, spreadsheets, pages, named, characters }
    }

    fn has_the_texts_of(&self, other: &Self) -> bool {
        let is_same = |pair: (&Option<Arc<SourceFile>>, &Option<Arc<SourceFile>>)| match pair {
            (Some(one), Some(other)) => {
                (&one.origin, &one.name) == (&other.origin, &other.name) && one.has_the_text_of(other)
            }
            (one, other) => one.is_none() && other.is_none(),
        };
        (self.named, &self.characters) == (other.named, &other.characters)
            && self.spreadsheets == other.spreadsheets
            && self.pages == other.pages
            && self.sources.len() == other.sources.len()
            && self.sources.iter().zip(&other.sources).all(is_same)
    }
}
