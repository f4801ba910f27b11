//! The checked, immutable result of loading books: types, formulas, and effects indexed by their targets.

mod action;
mod circle;
mod datum;
mod definition;
mod editing;
mod groups;
mod imported;
mod names;
mod operate;
mod others;
mod rules;
mod script;
mod section;
mod shared;
mod term;
mod text;
mod types;
mod walk;

use std::ops::{Index, IndexMut};

pub(crate) use action::*;
pub(crate) use circle::{Circle, LoopStep, SelfReading};
pub(crate) use datum::*;
pub(crate) use definition::*;
pub(crate) use editing::*;
pub(crate) use groups::*;
pub(crate) use imported::*;
pub(crate) use names::*;
pub(crate) use operate::*;
pub(crate) use others::*;
pub(crate) use rules::*;
use rustc_hash::FxHashSet;
pub(crate) use script::*;
pub(crate) use section::*;
pub(crate) use shared::Shared;
use smol_str::SmolStr;
pub(crate) use term::*;
pub(crate) use text::{Piece, Text};
pub(crate) use types::Type;

// The operators are the same before and after checking.
pub(crate) use crate::syntax::{Change, Infix, Notation, Operation};
use crate::{
    dice::Dice,
    source::{FileId, Origin, Sources, Span},
    words::label_of,
};

macro_rules! arenas {
    ($($id:ident in $list:ident $(or $imported:ident)?: $item:ty,)*) => {$(
        #[doc = concat!("A position in [`Program::", stringify!($list), "`].")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) struct $id(pub u32);

        impl Id for $id {
            type Item = $item;

            fn list(program: &Program) -> &Vec<$item> {
                &program.$list
            }

            fn list_mut(program: &mut Program) -> &mut Vec<$item> {
                &mut program.$list
            }

            $(fn imported(program: &Program, position: usize) -> &$item {
                program.imported.$imported(position)
            })?

            fn at(position: usize) -> Self {
                Self(position as u32)
            }

            fn position(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

/// A position in one of the program's lists.
pub(crate) trait Id: Copy + 'static {
    type Item;
    fn list(program: &Program) -> &Vec<Self::Item>;
    fn list_mut(program: &mut Program) -> &mut Vec<Self::Item>;
    /// The item that lies so far past the end of the list.
    fn imported(program: &Program, position: usize) -> &Self::Item {
        &Self::list(program)[Self::list(program).len() + position]
    }
    fn at(position: usize) -> Self;
    fn position(self) -> usize;
}

arenas! {
    BookId in books or book: Book,
    KindId in kinds or kind: Kind,
    EntryId in entries or entry: Entry,
    DefinitionId in definitions or definition: Definition,
    FormulaId in formulas: Formula,
    TableId in tables: Table,
    EffectId in effects: Effect,
    EffectSourcesId in effect_sources: EffectSources,
    GrantId in grants: Grant,
    RequirementId in requirements: Requirement,
    SectionId in sections: Section,
    ActionId in actions: Action,
    CharacterId in characters: CharacterDecl,
}

/// All loaded books as one. A clone shares what the books declare, and has its own files, characters and tests.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub sources: Sources,
    /// The first is the built-in book. The last has no files and uses all: typed formulas stand in it.
    pub books: Vec<Book>,
    pub kinds: Shared<Vec<Kind>>,
    pub entries: Shared<Vec<Entry>>,
    pub definitions: Shared<Vec<Definition>>,
    pub formulas: Shared<Vec<Formula>>,
    pub tables: Shared<Vec<Table>>,
    pub effects: Shared<Vec<Effect>>,
    pub effect_sources: Shared<Vec<EffectSources>>,
    pub grants: Shared<Vec<Grant>>,
    pub requirements: Shared<Vec<Requirement>>,
    pub advice: Shared<Vec<Advice>>,
    pub sections: Shared<Vec<Section>>,
    pub actions: Shared<Vec<Action>>,
    pub characters: Vec<CharacterDecl>,
    pub tests: Vec<Test>,
    pub names: Shared<Names>,
    pub character_names: Namespace<CharacterId>,
    /// The values, inputs and choices of the sheet that no nearer book hides, in declared order.
    pub sheet_values: Shared<Vec<DefinitionId>>,
    /// Those of them that are choices.
    pub choices: Vec<DefinitionId>,
    /// Whether some entry has a choice.
    pub has_owned_choices: bool,
    pub has_each_level_requirements: bool,
    pub levels: Option<Levels>,
    pub built_in: BuiltIn,
    /// The definitions in loops that the checker has reported.
    pub looping: FxHashSet<DefinitionId>,
    /// The columns of tables that have a key with an error.
    pub broken: FxHashSet<DefinitionId>,
    /// Names that a statement with a syntax error may have declared.
    pub suspect_names: FxHashSet<SmolStr>,
    /// The kinds whose parent is unknown, so that they may have any field.
    pub orphans: FxHashSet<KindId>,
    /// Whether the rows of some `entries` could not be read, so that any entry may be missing.
    pub lacks_entries: bool,
    /// What is known of the books that are named and not used.
    pub imported: std::sync::Arc<Imported>,
    /// The characters that the formulas of books name.
    pub named_in_rules: Shared<Vec<(Span, std::sync::Arc<NamedCharacter>)>>,
    /// Whether a formula of its books may read another character.
    pub reads_others: bool,
    /// Every character that can be named, if this is the program of a target.
    pub others: std::sync::Arc<Others>,
    /// What editors need, if it was asked for: the notes on the books, and those on characters and tests.
    pub editing: Vec<Shared<EditingNotes>>,
}

/// What every declaration has.
#[derive(Clone, Debug, Default)]
pub(crate) struct About {
    pub name: SmolStr,
    pub label: Option<SmolStr>,
    pub doc: Option<SmolStr>,
    /// Where its name stands.
    pub span: Span,
    pub book: BookId,
}

/// One loaded unit.
#[derive(Clone, Debug)]
pub(crate) struct Book {
    pub about: About,
    pub origin: Origin,
    /// Whether it declares anything but characters and tests.
    pub has_rules: bool,
    pub files: Vec<FileId>,
    /// For each book, whether this one is it or uses it.
    pub sees: Vec<bool>,
    /// Whether it builds on another book than the standard library's.
    pub is_house_rule: bool,
    /// Whether it was loaded on top of the character's own books, as `--with` does.
    pub is_on_top: bool,
    /// Whether something that it needs could not be read, so that any name may be missing.
    pub incomplete: bool,
}

/// A kind.
#[derive(Debug, Default)]
pub(crate) struct Kind {
    pub about: About,
    pub parent: Option<KindId>,
    /// Its entries and those of its child kinds, in declared order, without removed ones.
    pub entries: Vec<EntryId>,
    /// Whether a grant or an owned choice may take one of these entries.
    pub grantable: bool,
}

/// An entry. Its lists include what its kinds declare.
#[derive(Debug, Default)]
pub(crate) struct Entry {
    pub about: About,
    pub kind: KindId,
    pub options: Vec<DefinitionId>,
    /// The choices that each of its picks owns.
    pub choices: Vec<DefinitionId>,
    pub effects: Vec<EffectId>,
    /// The groups of sources that its own effects put it in.
    pub effect_sources: Vec<EffectSourcesId>,
    pub grants: Vec<GrantId>,
    pub requirements: Vec<RequirementId>,
    /// Whether a grant or an owned choice may take it.
    pub grantable: bool,
    /// The `remove` that bans it.
    pub removed: Option<Span>,
    /// The `replace` that gave it its body.
    pub replaced: Option<Span>,
}

/// A named table or a grid.
#[derive(Debug, Default)]
pub(crate) struct Table {
    pub about: About,
    pub is_grid: bool,
    /// The text of the first header.
    pub key_label: SmolStr,
    /// The type of the rows' keys, and in a grid that of the columns'.
    pub key_types: Vec<Type>,
    /// The roll of a random table.
    pub dice: Option<Dice>,
    /// A grid has one.
    pub columns: Vec<DefinitionId>,
}

/// The `levels` of the books.
#[derive(Clone, Debug)]
pub(crate) struct Levels {
    pub last: Option<i64>,
    pub span: Span,
    pub book: BookId,
}

/// The built-in declarations that the evaluator knows.
#[derive(Clone, Debug, Default)]
pub(crate) struct BuiltIn {
    pub rule: KindId,
    pub bonus: KindId,
    pub name: DefinitionId,
    pub max_copies: DefinitionId,
    pub bonuses: DefinitionId,
    pub penalties: DefinitionId,
    pub factors: DefinitionId,
}

impl Entry {
    /// Whether other picks may be taken through it, by a grant or by a choice that it owns.
    pub fn brings_picks(&self) -> bool {
        !self.grants.is_empty() || !self.choices.is_empty()
    }
}

impl About {
    /// Its label, or else its name in words.
    pub fn label(&self) -> String {
        self.label.as_ref().map_or_else(|| label_of(&self.name), SmolStr::to_string)
    }
}

impl Program {
    /// Adds an item to its list.
    pub fn add<I: Id>(&mut self, item: I::Item) -> I {
        I::list_mut(self).push(item);
        I::at(I::list(self).len() - 1)
    }

    /// Every position of a list.
    pub fn ids<I: Id>(&self) -> impl DoubleEndedIterator<Item = I> + use<I> {
        (0..I::list(self).len()).map(I::at)
    }

    /// The book that sees all others.
    pub fn top(&self) -> BookId {
        BookId::at(self.books.len() - 1)
    }

    /// A kind, its parent, and so on.
    pub fn lineage(&self, kind: KindId) -> impl Iterator<Item = KindId> {
        std::iter::successors(Some(kind), |kind| self[*kind].parent)
    }

    /// Whether `kind` is `ancestor` or a child kind of it.
    pub fn descends(&self, kind: KindId, ancestor: KindId) -> bool {
        self.lineage(kind).any(|kind| kind == ancestor)
    }

    /// The type of exactly this entry.
    pub fn entry_type(&self, entry: EntryId) -> Type {
        Type::Entry(self[entry].kind, Some(entry))
    }

    /// Works out what is looked up often, once all that the books declare is stored.
    pub fn index(&mut self) {
        self.index_effects();
        let is_on_the_sheet = |id: &DefinitionId| {
            let definition = &self[*id];
            let unhidden = || self.nearest(self.top(), self.names.values.get(&definition.about.name));
            definition.owner == Owner::Sheet && !definition.private && unhidden().iter().any(|(_, found)| found == id)
        };
        self.sheet_values = self.ids().filter(is_on_the_sheet).collect::<Vec<_>>().into();
        self.choices = self.sheet_values().filter(|id| self[*id].choice().is_some()).collect();
        self.has_owned_choices = self.entries.iter().any(|entry| !entry.choices.is_empty());
        self.has_each_level_requirements = self.requirements.iter().any(|requirement| requirement.each_level);
    }

    /// The values, inputs and choices of the sheet that no nearer book hides, in declared order.
    pub fn sheet_values(&self) -> impl Iterator<Item = DefinitionId> {
        self.sheet_values.iter().copied()
    }

    /// The choices of the sheet, in declared order.
    pub fn choices(&self) -> impl Iterator<Item = DefinitionId> {
        self.choices.iter().copied()
    }

    /// The name, label and place of a declaration.
    pub fn about(&self, symbol: Symbol) -> &About {
        match symbol {
            Symbol::Kind(id) => &self[id].about,
            Symbol::Entry(id) => &self[id].about,
            Symbol::Definition(id) => &self[id].about,
            Symbol::Table(id) => &self[id].about,
            Symbol::Section(id) => &self[id].about,
            Symbol::Action(id) => &self[id].about,
            Symbol::Character(id) => &self[id].about,
        }
    }
}

impl<I: Id> Index<I> for Program {
    type Output = I::Item;

    fn index(&self, id: I) -> &I::Item {
        let list = I::list(self);
        list.get(id.position()).unwrap_or_else(|| I::imported(self, id.position() - list.len()))
    }
}

impl<I: Id> IndexMut<I> for Program {
    fn index_mut(&mut self, id: I) -> &mut I::Item {
        &mut I::list_mut(self)[id.position()]
    }
}
