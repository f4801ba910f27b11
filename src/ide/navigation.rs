//! From a name to its declaration, and to its other uses.

use std::{collections::BTreeSet, ops::Range};

use itertools::Itertools;

use super::{
    Workspace,
    analysis::{Analysis, Document},
    names::Occurrence,
};
use crate::{
    Place,
    load::{Loading, book_folder, is_rule_file},
    order::Reorder,
    source::{Origin, SourceFile, Span},
    syntax::{ItemKind, Rows, TableDecl},
    words::entry_name,
};

/// The character of the `NAME from BOOK` at a place, or the book of the `character(BOOK)`.
fn named_at(document: &Document, cursor: Span) -> Option<Place> {
    let program = document.program();
    let mut namings = crate::syntax::parse_file(document.file, document.text()).0.namings.into_iter();
    let naming = namings
        .find(|it| it.character.as_ref().map_or(it.book.span, |name| name.span.to(it.book.span)).contains(cursor))?;
    let (books, character) = program.imported.named.get(&naming.book.span)?;
    if let Some(character) = character {
        let (home, id) = program.other_character(program.others.characters.get_index_of(character)?);
        return Some(home.sources.place(home[id].about.span));
    }
    let book = &program[*books.iter().find(|book| books.iter().all(|other| program.sees(**book, *other)))?];
    let mut files = program.others.programs.iter().chain([program]).flat_map(|program| program.sources.iter());
    files.find(|(_, file)| file.origin == book.origin).map(|(_, file)| Place { source: file.clone(), range: 0..0 })
}

impl Workspace {
    /// Where the name at this byte is declared, or the file that a `use` or a `from` names.
    pub fn definition(&self, file: &Origin, offset: usize) -> Option<Place> {
        let document = self.document(file)?;
        if let Some(name) = document.name_at(offset) {
            let span = name.declared_at;
            return (span.start < span.end).then(|| document.program().sources.place(span));
        }
        let cursor = document.span(offset..offset);
        if let Some(place) = named_at(&document, cursor) {
            return Some(place);
        }
        let item = document.items().into_iter().find(|item| item.span.contains(cursor))?;
        let named = match &item.kind {
            ItemKind::UseBook(name) => Loading::new(&self.files).named_book(file, &name.text, name.span).ok()?,
            ItemKind::UsePath(path) => self.unit_of(&self.book_files().beside(file, &path.text).ok()?),
            ItemKind::Entries { rows: Rows::From(source), .. } | ItemKind::Columns(Rows::From(source)) => {
                self.book_files().beside(file, &source.path.text).ok()?
            }
            ItemKind::Table(_, table) if let TableDecl { rows: Rows::From(source), .. } = &**table => {
                self.book_files().beside(file, &source.path.text).ok()?
            }
            _ => return None,
        };
        (!crate::load::is_workbook(&named.path().to_string_lossy())).then(|| Place {
            source: SourceFile::new(self.book_files().name(&named), named, String::new()).into(),
            range: 0..0,
        })
    }

    /// The uses, in this file, of what the name at this byte means.
    pub fn highlights(&self, file: &Origin, offset: usize) -> Vec<Range<usize>> {
        let Some(document) = self.document(file) else { return Vec::new() };
        let Some(wanted) = document.name_at(offset).map(|name| Identity::of(&document, name)) else {
            return Vec::new();
        };
        let uses = wanted.uses(&document.analysis).into_iter();
        uses.filter(|name| name.span.file == document.file).map(|name| name.span.range()).collect()
    }

    /// The uses of what the name at this byte means, in its books and in every unit nearby.
    pub fn references(&self, file: &Origin, offset: usize, with_declaration: bool) -> Vec<Place> {
        let Some(document) = self.document(file) else { return Vec::new() };
        let Some(wanted) = document.name_at(offset).map(|name| Identity::of(&document, name)) else {
            return Vec::new();
        };
        let mut places = Vec::new();
        for unit in self.units_that_may_use(file, &wanted, &[]) {
            let Some(analysis) = Analysis::new(&self.files, &self.cache, &unit, None) else { continue };
            let uses = wanted.uses(&analysis).into_iter().filter(|name| with_declaration || !name.is_declaration());
            places.extend(uses.map(|name| analysis.program().sources.place(name.span)));
        }
        in_order(places)
    }

    /// The unit of `file`, and each unit nearby that mentions the name or one of `other_names`.
    pub(super) fn units_that_may_use(
        &self,
        file: &Origin,
        wanted: &Identity,
        other_names: &[&str],
    ) -> BTreeSet<Origin> {
        let names = other_names.iter().copied().chain([wanted.name.as_str()]).collect_vec();
        // A spreadsheet may name a thing in other words, such as "MP Cost".
        let mentions = |text: String| text.contains("from ") || names.iter().any(|name| text.contains(name));
        let nearby = self.files_nearby([file, &wanted.file]).into_iter();
        let users = nearby.filter(|file| self.text(file).is_some_and(mentions));
        users.chain([file.clone()]).map(|file| self.unit_of(&file)).collect()
    }

    /// The user's rule files: those in the editor's folders, the open ones, and those beside or in a book with `files`.
    pub(super) fn files_nearby<'a>(&self, files: impl IntoIterator<Item = &'a Origin>) -> BTreeSet<Origin> {
        let book_files = self.book_files();
        let roots = self.files.roots.iter().flat_map(|root| book_files.rule_files(&Origin::Disk(root.clone()), false));
        let mut found: BTreeSet<_> = roots.chain(self.files.buffers.keys().cloned().map(Origin::Disk)).collect();
        for file in files.into_iter().filter(|file| matches!(file, Origin::Disk(_))) {
            let book = book_folder(&self.unit_of(file));
            found.extend(book.iter().flat_map(|folder| book_files.rule_files(folder, false)));
            let beside = book.as_ref().unwrap_or(file).folders_above().next();
            let beside = beside.iter().flat_map(|folder| book_files.list(folder));
            found.extend(beside.map(|file| Origin::Disk(self.canonical(file.path()))));
        }
        found.retain(|file| is_rule_file(file.path()));
        found
    }
}

/// A declaration, in a way that holds in every unit that loads it.
pub(super) struct Identity {
    pub file: Origin,
    pub range: Range<usize>,
    pub name: String,
}

impl Identity {
    /// What this name of the document means.
    pub fn of(document: &Document, name: &Occurrence) -> Self {
        let file = document.program().sources.file(name.declared_at.file).origin.clone();
        Self { file, range: name.declared_at.range(), name: declared_name(&document.analysis, name).to_owned() }
    }

    /// Its declaration and its uses in a unit.
    pub fn uses<'a>(&self, analysis: &'a Analysis) -> Vec<&'a Occurrence> {
        let Some(span) = analysis.file(&self.file).map(|file| Span::new(file, self.range.clone())) else {
            return Vec::new();
        };
        let is_use = |name: &&Occurrence| name.declared_at == span && declared_name(analysis, name) == self.name;
        analysis.occurrences().iter().filter(is_use).collect()
    }

    /// Whether this text spells its name as a table's row may.
    pub fn is_spelled_by(&self, words: &str) -> bool {
        entry_name(words) == self.name
    }
}

fn declared_name<'a>(analysis: &'a Analysis, name: &Occurrence) -> &'a str {
    let program = analysis.program();
    name.symbol().map_or_else(|| program.sources.text(name.declared_at), |symbol| &program.about(symbol).name)
}

/// The places by file and position, each once.
fn in_order(mut places: Vec<Place>) -> Vec<Place> {
    let key = |place: &Place| (place.source.origin.clone(), place.range.start);
    places.reorder_by_key(key);
    places.dedup_by_key(|place| key(place));
    places
}
