//! Which declaration a name means, seen from a book.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{ActionId, BookId, CharacterId, DefinitionId, EntryId, KindId, Owner, Program, SectionId, TableId};
use crate::order::Reorder;

/// The namespaces of what books declare.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub kinds: Namespace<KindId>,
    /// The entries of all kinds.
    pub entries: Namespace<EntryId>,
    pub values: Namespace<DefinitionId>,
    pub fields: FxHashMap<Owner, Namespace<DefinitionId>>,
    pub functions: Namespace<DefinitionId>,
    pub tables: Namespace<TableId>,
    pub sections: Namespace<SectionId>,
    /// The actions of the sheet, and those that each kind and entry declares.
    pub actions: FxHashMap<Owner, Namespace<ActionId>>,
}

/// Declarations, each with its book.
pub(crate) type Candidates<T> = SmallVec<[(BookId, T); 2]>;

/// The declarations of each name, in all books.
#[derive(Clone, Debug)]
pub(crate) struct Namespace<T>(FxHashMap<SmolStr, Candidates<T>>);

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Copy> Namespace<T> {
    /// Adds a declaration.
    pub fn declare(&mut self, name: &SmolStr, book: BookId, thing: T) {
        self.0.entry(name.clone()).or_default().push((book, thing));
    }

    /// Every declaration of a name.
    pub fn get(&self, name: &str) -> &[(BookId, T)] {
        self.0.get(name).map_or(&[], |found| found)
    }

    /// Every declaration, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, BookId, T)> {
        self.0.iter().flat_map(|(name, all)| all.iter().map(move |&(book, thing)| (name.as_str(), book, thing)))
    }
}

/// Anything that has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Kind(KindId),
    Entry(EntryId),
    Definition(DefinitionId),
    Table(TableId),
    Section(SectionId),
    Action(ActionId),
    Character(CharacterId),
}

impl Program {
    /// Whether `viewer` is `book` or uses it, however indirectly.
    pub fn sees(&self, viewer: BookId, book: BookId) -> bool {
        self[viewer].sees.get(book.0 as usize).is_some_and(|seen| *seen)
    }

    /// The declarations that `viewer` sees and that no nearer one hides.
    pub fn nearest<T: Copy>(&self, viewer: BookId, all: &[(BookId, T)]) -> Candidates<T> {
        let seen = || all.iter().filter(|(book, _)| self.sees(viewer, *book));
        let hidden = |book: BookId| seen().any(|(other, _)| *other != book && self.sees(*other, book));
        seen().filter(|(book, _)| !hidden(*book)).copied().collect()
    }

    /// The holder itself and then all whose fields it has.
    pub fn owners(&self, holder: Owner) -> impl Iterator<Item = Owner> {
        let (entry, kind) = match holder {
            Owner::Entry(entry) => (Some(holder), Some(self[entry].kind)),
            Owner::Kind(kind) => (None, Some(kind)),
            Owner::Sheet | Owner::EveryKind => (None, None),
        };
        let kinds = kind.into_iter().flat_map(|kind| self.lineage(kind)).map(Owner::Kind);
        entry.into_iter().chain(kinds).chain(kind.map(|_| Owner::EveryKind))
    }

    /// Whether a holder may have fields that nobody knows, because a kind's parent is unknown.
    pub fn is_orphaned(&self, holder: Owner) -> bool {
        self.owners(holder).any(|owner| matches!(owner, Owner::Kind(kind) if self.orphans.contains(&kind)))
    }

    /// Every field of this name that a holder has, in any book.
    pub fn fields_named(&self, holder: Owner, name: &str) -> Candidates<DefinitionId> {
        let namespaces = self.owners(holder).filter_map(|owner| self.names.fields.get(&owner));
        namespaces.flat_map(|fields| fields.get(name)).copied().collect()
    }

    /// Every field that a holder has, in declared order.
    pub fn fields_of(&self, holder: Owner) -> Vec<DefinitionId> {
        let namespaces = self.owners(holder).filter_map(|owner| self.names.fields.get(&owner));
        let mut fields: Vec<_> = namespaces.flat_map(|fields| fields.iter().map(|(.., field)| field)).collect();
        fields.reorder();
        fields.dedup();
        fields
    }
}
