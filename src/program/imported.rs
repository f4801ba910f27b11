//! The declarations of books that a program names and does not use, and how two programs find the same declaration.
//!
//! They have types and no formulas. Their numbers follow the program's own, and no list of the program has them.

use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Book, BookId, Books, Candidates, Definition, DefinitionId, Entry, EntryId, Id, Kind, KindId, Names, Namespace,
    Owner, Program, Role,
};
use crate::{
    load::{CharacterName, book_key},
    order::Ordered,
    source::{Origin, Span},
};

/// The interfaces of the books that are named and not used.
#[derive(Clone, Debug, Default)]
pub(crate) struct Imported {
    pub books: Vec<Arc<Book>>,
    pub kinds: Vec<Arc<Kind>>,
    pub entries: Vec<Arc<Entry>>,
    pub definitions: Vec<Arc<Definition>>,
    pub names: Names,
    /// The choices among them that have no budget.
    pub without_budget: FxHashSet<DefinitionId>,
    /// The books of each `character(BOOK)` and `NAME from BOOK` that has no error, by the span of its book.
    pub named: FxHashMap<Span, (Books, Option<CharacterName>)>,
}

/// Stands for the entry of another character's pick, where no book here declares that.
pub(crate) const UNKNOWN_ENTRY: EntryId = EntryId(u32::MAX >> 1);

impl Imported {
    #[cold]
    pub(super) fn book(&self, position: usize) -> &Book {
        &self.books[position]
    }

    #[cold]
    pub(super) fn kind(&self, position: usize) -> &Kind {
        &self.kinds[position]
    }

    #[cold]
    pub(super) fn entry(&self, position: usize) -> &Entry {
        static UNKNOWN: LazyLock<Entry> =
            LazyLock::new(|| Entry { removed: Some(Span::default()), ..Entry::default() });
        self.entries.get(position).map_or(&UNKNOWN, |entry| entry)
    }

    #[cold]
    pub(super) fn definition(&self, position: usize) -> &Definition {
        &self.definitions[position]
    }
}

impl Book {
    /// What tells it from other books, whoever loads it.
    pub fn key(&self) -> Origin {
        let has_book_line = self.about.span.start < self.about.span.end;
        book_key(has_book_line.then_some(&self.about.name), &self.origin)
    }
}

impl Program {
    /// Whether something is declared by a book that this program uses.
    pub fn is_loaded<I: Id>(&self, id: I) -> bool {
        id.position() < I::list(self).len()
    }

    /// The books that have rules, used or imported.
    pub fn known_books(&self) -> impl Iterator<Item = BookId> {
        (0..self.books.len() + self.imported.books.len()).map(BookId::at).filter(|book| self[*book].has_rules)
    }

    /// The books of a character who uses this one.
    pub fn books_seen_by(&self, viewer: BookId) -> Books {
        self.known_books().filter(|book| self.sees(viewer, *book)).collect_vec().into()
    }

    /// The books that `viewer` sees in another program, as far as they are known here.
    pub fn books_seen_in(&self, other: &Program, viewer: BookId) -> Books {
        let seen = other.books_seen_by(viewer);
        seen.iter().filter_map(|book| self.same_book(other, *book)).ordered().dedup().collect_vec().into()
    }

    /// The names of those of these books that no other of them uses.
    pub fn names_of_books(&self, books: &[BookId]) -> Vec<&str> {
        let is_used = |book: BookId| books.iter().any(|other| *other != book && self.sees(*other, book));
        let outermost = books.iter().filter(|book| **book != BookId::default() && !is_used(**book));
        outermost.map(|book| self[*book].about.name.as_str()).collect()
    }

    /// The declarations of a name in one namespace, used or imported.
    pub fn known_as<T: Copy>(&self, namespace: impl Fn(&Names) -> Option<&Namespace<T>>, name: &str) -> Candidates<T> {
        let both = [&*self.names, &self.imported.names].into_iter().filter_map(namespace);
        both.flat_map(|namespace| namespace.get(name)).copied().collect()
    }

    /// The fields of a name that a holder has, used or imported.
    pub fn known_fields(&self, holder: Owner, name: &str) -> Candidates<DefinitionId> {
        self.owners(holder).flat_map(|owner| self.known_as(|names| names.fields.get(&owner), name)).collect()
    }

    /// The declarations in these books that no nearer one of them hides.
    pub fn nearest_among<T: Copy>(&self, books: &[BookId], all: &[(BookId, T)]) -> Candidates<T> {
        let seen = || all.iter().filter(|(book, _)| books.contains(book));
        let hidden = |book: BookId| seen().any(|(other, _)| *other != book && self.sees(*other, book));
        seen().filter(|(book, _)| !hidden(*book)).copied().collect()
    }

    /// Whether a choice has a budget for some owner.
    pub fn may_have_budget(&self, choice: DefinitionId) -> bool {
        let has_formula = |budget: &Definition| budget.formula.is_some() || budget.extras.is_some();
        match self.is_loaded(choice) {
            true => self[choice].choice().is_some_and(|parts| has_formula(&self[parts.budget])),
            false => !self.imported.without_budget.contains(&choice),
        }
    }

    /// Whether two programs were made from one check of the same books, so that they number declarations alike.
    pub fn has_the_books_of(&self, other: &Program) -> bool {
        std::ptr::eq(&*self.definitions, &*other.definitions)
    }

    /// A book of another program, as this one knows it.
    pub fn same_book(&self, other: &Program, id: BookId) -> Option<BookId> {
        let key = other[id].key();
        self.known_books().find(|book| self[*book].about.name == other[id].about.name && self[*book].key() == key)
    }

    /// A kind of another program, as this one knows it.
    pub fn same_kind(&self, other: &Program, id: KindId) -> Option<KindId> {
        let about = &other[id].about;
        in_book(&self.known_as(|names| Some(&names.kinds), &about.name), self.same_book(other, about.book)?).next()
    }

    /// An entry of another program, as this one knows it.
    pub fn same_entry(&self, other: &Program, id: EntryId) -> Option<EntryId> {
        if self.has_the_books_of(other) && other.is_loaded(id) {
            return Some(id);
        }
        let (about, kind) = (&other[id].about, &other[other[id].kind].about.name);
        let namesakes = self.known_as(|names| Some(&names.entries), &about.name);
        in_book(&namesakes, self.same_book(other, about.book)?)
            .find(|entry| self[self[*entry].kind].about.name == *kind)
    }

    /// The sheet, a kind or an entry of another program, as this one knows it.
    pub fn same_owner(&self, other: &Program, owner: Owner) -> Option<Owner> {
        match owner {
            Owner::Kind(kind) => self.same_kind(other, kind).map(Owner::Kind),
            Owner::Entry(entry) => self.same_entry(other, entry).map(Owner::Entry),
            Owner::Sheet | Owner::EveryKind => Some(owner),
        }
    }

    /// A definition of another program, as this one knows it.
    pub fn same_definition(&self, other: &Program, id: DefinitionId) -> Option<DefinitionId> {
        if self.has_the_books_of(other) && other.is_loaded(id) {
            return Some(id);
        }
        let (definition, name) = (&other[id], &other[id].about.name);
        let parts_of = |choice| self[self.same_definition(other, choice)?].choice();
        let namesakes = match (&definition.role, self.same_owner(other, definition.owner)?) {
            (Role::Spent(choice), _) => return parts_of(*choice).map(|parts| parts.spent),
            (Role::Budget, _) => {
                // A choice is declared next to its parts.
                let all = 0..other.definitions.len() + other.imported.definitions.len();
                let near = (1..all.end).flat_map(|step| [id.position() + step, id.position().wrapping_sub(step)]);
                let mut near = near.filter(|position| all.contains(position)).map(DefinitionId::at);
                let choice = near.find(|choice| other[*choice].choice().is_some_and(|parts| parts.budget == id))?;
                return parts_of(choice).map(|parts| parts.budget);
            }
            (Role::Function(_), _) => self.known_as(|names| Some(&names.functions), name),
            (_, Owner::Sheet) => self.known_as(|names| Some(&names.values), name),
            (_, owner) => self.known_as(|names| names.fields.get(&owner), name),
        };
        in_book(&namesakes, self.same_book(other, definition.about.book)?).next()
    }
}

fn in_book<T: Copy>(all: &[(BookId, T)], wanted: BookId) -> impl Iterator<Item = T> {
    all.iter().filter(move |(book, _)| *book == wanted).map(|(_, thing)| *thing)
}
