//! On which page, and where on it, each declaration stands.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    order::Ordered,
    program::{ActionId, BookId, DefinitionId, EntryId, KindId, Owner, Program, Role, Symbol, TableId},
};

/// The pages and anchors of a reference.
#[derive(Default)]
pub(super) struct Addresses {
    /// The kinds that have a page, in the order of their labels.
    kinds: IndexMap<KindId, String>,
    children: FxHashMap<Option<KindId>, Vec<KindId>>,
    members: FxHashMap<Chapter, Vec<Symbol>>,
    /// Each declaration's page and anchor.
    places: IndexMap<Symbol, (String, String)>,
    used: FxHashSet<(String, String)>,
}

/// A page that is not about one kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Chapter {
    Choices,
    Values,
    Tables,
    Functions,
    Actions,
}

impl Chapter {
    pub fn file(self) -> &'static str {
        match self {
            Self::Choices => "choices.html",
            Self::Values => "values.html",
            Self::Tables => "tables.html",
            Self::Functions => "functions.html",
            Self::Actions => "actions.html",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Choices => "Choices and inputs",
            Self::Values => "Values",
            Self::Tables => "Tables",
            Self::Functions => "Functions",
            Self::Actions => "Actions",
        }
    }
}

impl Addresses {
    pub fn new(program: &Program) -> Self {
        let mut addresses = Self::default();
        addresses.place_kinds(program);
        for entry in program.ids::<EntryId>() {
            if let Some(page) = addresses.kinds.get(&program[entry].kind).cloned() {
                addresses.place(Symbol::Entry(entry), page, &program[entry].about.name);
            }
        }
        for id in program.ids::<DefinitionId>() {
            let (definition, symbol) = (&program[id], Symbol::Definition(id));
            match (definition.owner, &definition.role) {
                (Owner::Sheet, Role::Value) => addresses.add(program, Chapter::Values, symbol),
                (Owner::Sheet, Role::Input | Role::Choice(_)) => addresses.add(program, Chapter::Choices, symbol),
                (Owner::Sheet, Role::Function(_)) => addresses.add(program, Chapter::Functions, symbol),
                (Owner::Kind(kind), _) if let Some(page) = addresses.kinds.get(&kind).cloned() => {
                    addresses.place(symbol, page, &format!("field-{}", definition.about.name));
                }
                _ => {}
            }
        }
        program.ids::<TableId>().for_each(|table| addresses.add(program, Chapter::Tables, Symbol::Table(table)));
        program.ids().for_each(|action| addresses.place_action(program, action));
        addresses
    }

    /// Puts an action of the sheet into its chapter, and any other on the page of its kind.
    fn place_action(&mut self, program: &Program, id: ActionId) {
        let (name, symbol) = (&program[id].about.name, Symbol::Action(id));
        let (kind, whose) = match program[id].owner {
            Owner::Kind(kind) => (kind, "action"),
            Owner::Entry(entry) => (program[entry].kind, program[entry].about.name.as_str()),
            Owner::Sheet | Owner::EveryKind => return self.add(program, Chapter::Actions, symbol),
        };
        if let Some(page) = self.kinds.get(&kind).cloned() {
            self.place(symbol, page, &format!("{whose}-{name}"));
        }
    }

    /// Gives a page to each kind, but not to a built-in one of which no book has an entry.
    fn place_kinds(&mut self, program: &Program) {
        let of_books = program.entries.iter().filter(|entry| entry.about.book != BookId(0)).map(|entry| entry.kind);
        let declared = program.ids().filter(|kind: &KindId| program[*kind].about.book != BookId(0));
        let shown = declared.chain(of_books).unique().flat_map(|kind| program.lineage(kind)).unique();
        let mut namesakes = FxHashMap::<String, usize>::default();
        for kind in shown.ordered_by_key(|kind| (program[*kind].about.label().to_lowercase(), *kind)) {
            // Only small ASCII letters are the same on every file system.
            let letters =
                program[kind].about.name.chars().filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_');
            let stem = letters.take(60).collect::<String>().to_ascii_lowercase();
            let count = namesakes.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1);
            let page = if *count == 1 { format!("kind-{stem}.html") } else { format!("kind-{stem}-{count}.html") };
            self.places.insert(Symbol::Kind(kind), (page.clone(), String::new()));
            self.children.entry(program[kind].parent).or_default().push(kind);
            self.kinds.insert(kind, page);
        }
    }

    fn add(&mut self, program: &Program, chapter: Chapter, symbol: Symbol) {
        self.members.entry(chapter).or_default().push(symbol);
        self.place(symbol, chapter.file().into(), &program.about(symbol).name);
    }

    fn place(&mut self, symbol: Symbol, page: String, name: &str) {
        let mut place = (page, name.to_owned());
        for number in 2.. {
            if self.used.insert(place.clone()) {
                break;
            }
            place.1 = format!("{name}-{number}");
        }
        self.places.insert(symbol, place);
    }

    /// The link to a declaration, if the reference shows it.
    pub fn of(&self, symbol: Symbol) -> Option<String> {
        let (page, anchor) = self.places.get(&symbol)?;
        Some(if anchor.is_empty() { page.clone() } else { format!("{page}#{anchor}") })
    }

    /// The id of a declaration on its page.
    pub fn anchor(&self, symbol: Symbol) -> Option<&str> {
        self.places.get(&symbol).map(|(_, anchor)| anchor.as_str())
    }

    /// Every declaration that the reference shows.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.places.keys().copied()
    }

    /// The kinds, each with its page.
    pub fn kinds(&self) -> impl Iterator<Item = (KindId, &str)> {
        self.kinds.iter().map(|(kind, page)| (*kind, page.as_str()))
    }

    /// The kinds that have this parent.
    pub fn children(&self, parent: Option<KindId>) -> &[KindId] {
        self.children.get(&parent).map_or(&[], |children| children)
    }

    /// The chapters that are not empty.
    pub fn chapters(&self) -> impl Iterator<Item = Chapter> {
        let all = [Chapter::Choices, Chapter::Values, Chapter::Tables, Chapter::Functions, Chapter::Actions];
        all.into_iter().filter(|chapter| self.members.contains_key(chapter))
    }

    /// What a chapter holds, in declared order.
    pub fn members(&self, chapter: Chapter) -> &[Symbol] {
        self.members.get(&chapter).map_or(&[], |members| members)
    }
}
