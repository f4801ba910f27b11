//! Copies into a program what it must know of the books that it names and does not use: their names and types.

use std::{hash::Hash, sync::Arc};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{
    load::Named,
    order::Ordered,
    program::{
        About, Book, BookId, Choice, Definition, DefinitionId, Entry, EntryId, Id, Imported, Kind, KindId, Names,
        Namespace, Owner, Program, Role, Type,
    },
    source::Span,
};

/// The books that one load names. Books come first, since annotations name them; their declarations are numbered after
/// all of the program's own.
pub(super) struct Import<'a> {
    /// Each naming, with the checked books that it leads to; nothing where those are the program's own.
    named: Vec<(Option<Span>, &'a Named, Option<&'a Program>)>,
    /// Each program with those of its books that were new.
    new_books: Vec<(&'a Program, Vec<BookId>)>,
}

impl<'a> Import<'a> {
    /// For these namings. One that is typed has no span.
    pub fn new(named: impl Iterator<Item = (Option<Span>, &'a Named, Option<&'a Program>)>) -> Self {
        Self { named: named.collect(), new_books: Vec::new() }
    }

    /// Adds the books that are new, and says which books each naming stands for.
    pub fn add_books(&mut self, program: &mut Program) {
        let others = self.named.iter().filter_map(|(.., other)| *other);
        for other in others.unique_by(|other| std::ptr::from_ref(*other)) {
            let new = other.known_books().filter(|book| program.same_book(other, *book).is_none()).collect_vec();
            let first = program.books.len() + program.imported.books.len();
            let count = first + new.len();
            let here = |book: BookId| {
                let position = new.iter().position(|new| *new == book);
                position.map(|position| BookId::at(first + position)).or_else(|| program.same_book(other, book))
            };
            let copy = |(position, id): (usize, &BookId)| {
                let mut sees = vec![false; count];
                other
                    .books_seen_by(*id)
                    .iter()
                    .filter_map(|seen| here(*seen))
                    .for_each(|it| sees[it.position()] = true);
                let about = About { book: BookId::at(first + position), ..other[*id].about.clone() };
                Arc::new(Book { about, files: Vec::new(), sees, ..other[*id].clone() })
            };
            let copies = new.iter().enumerate().map(copy).collect_vec();
            if !copies.is_empty() {
                Arc::make_mut(&mut program.imported).books.extend(copies);
                self.new_books.push((other, new));
            }
        }
        for &(span, named, other) in &self.named {
            let source = other.unwrap_or(program);
            // The checked books of a file with only characters may have been those of another such file.
            let unit = source.ids().find(|book: &BookId| source[*book].has_rules && source[*book].origin == named.unit);
            let viewer = unit.filter(|_| named.character.is_none()).unwrap_or(source.top());
            let books = program.books_seen_in(source, viewer);
            if let Some(span) = span {
                Arc::make_mut(&mut program.imported).named.insert(span, (books, named.character.clone()));
            }
        }
    }

    /// Adds the kinds, entries and definitions of those books.
    pub fn add_declarations(self, program: &mut Program) {
        for (other, books) in self.new_books {
            let mut imported = Imported::clone(&program.imported);
            Copying::new(program, other, &books).add_to(&mut imported);
            program.imported = imported.into();
        }
    }
}

/// The numbers that the declarations of another program's new books get here.
struct Copying<'a> {
    program: &'a Program,
    other: &'a Program,
    books: FxHashMap<BookId, BookId>,
    kinds: Numbers<KindId>,
    entries: Numbers<EntryId>,
    definitions: Numbers<DefinitionId>,
}

type Numbers<I> = indexmap::IndexMap<I, I, rustc_hash::FxBuildHasher>;

/// Numbers the items that are wanted, of `counts[1]` there, from `counts[0]` on.
fn numbered<I: Id + Eq + Hash>(counts: [usize; 2], is_wanted: impl Fn(I) -> bool) -> Numbers<I> {
    (0..counts[1]).map(I::at).filter(|id| is_wanted(*id)).zip((counts[0]..).map(I::at)).collect()
}

impl<'a> Copying<'a> {
    fn new(program: &'a Program, other: &'a Program, new: &[BookId]) -> Self {
        let (both, is_new) = ([program, other], |about: &About| new.contains(&about.book));
        let is_read = |it: &Definition| is_new(&it.about) && !it.private && it.table().is_none();
        Self {
            program,
            other,
            books: other.known_books().filter_map(|book| Some((book, program.same_book(other, book)?))).collect(),
            kinds: numbered(both.map(|it| it.kinds.len() + it.imported.kinds.len()), |id: KindId| {
                is_new(&other[id].about)
            }),
            entries: numbered(both.map(|it| it.entries.len() + it.imported.entries.len()), |id: EntryId| {
                is_new(&other[id].about)
            }),
            definitions: numbered(
                both.map(|it| it.definitions.len() + it.imported.definitions.len()),
                |id: DefinitionId| is_read(&other[id]),
            ),
        }
    }

    fn add_to(&self, imported: &mut Imported) {
        let other = self.other;
        for id in self.kinds.keys() {
            let parent = other[*id].parent.and_then(|parent| self.kind(parent));
            imported.kinds.push(Arc::new(Kind { about: self.about(&other[*id].about), parent, ..Kind::default() }));
        }
        for entry in self.entries.keys().map(|id| &other[*id]) {
            let options = entry.options.iter().filter_map(|option| self.definition(*option)).collect();
            let (about, kind) = (self.about(&entry.about), self.kind(entry.kind).unwrap_or_default());
            imported.entries.push(Arc::new(Entry { about, kind, options, ..Entry::default() }));
        }
        for (id, new) in &self.definitions {
            imported.definitions.push(Arc::new(self.copy_of(&other[*id])));
            if other[*id].choice().is_some() && !other.may_have_budget(*id) {
                imported.without_budget.insert(*new);
            }
        }
        for names in [&*other.names, &other.imported.names] {
            self.declare_all(names, &mut imported.names);
        }
    }

    fn declare_all(&self, names: &Names, here: &mut Names) {
        self.declare(&names.kinds, &self.kinds, &mut here.kinds);
        self.declare(&names.entries, &self.entries, &mut here.entries);
        self.declare(&names.values, &self.definitions, &mut here.values);
        self.declare(&names.functions, &self.definitions, &mut here.functions);
        for (owner, fields) in &names.fields {
            if let Some(owner) = self.owner(*owner) {
                self.declare(fields, &self.definitions, here.fields.entry(owner).or_default());
            }
        }
    }

    fn declare<I: Id + Eq + Hash>(&self, names: &Namespace<I>, numbers: &Numbers<I>, here: &mut Namespace<I>) {
        for (name, book, id) in names.iter() {
            if let Some((book, id)) = self.books.get(&book).zip(numbers.get(&id)) {
                here.declare(&name.into(), *book, *id);
            }
        }
    }

    fn copy_of(&self, definition: &Definition) -> Definition {
        let part = |id: DefinitionId| self.definition(id).unwrap_or_default();
        let role = match &definition.role {
            Role::Input => Role::Input,
            Role::Option => Role::Option,
            Role::Level => Role::Level,
            Role::Budget => Role::Budget,
            Role::Spent(choice) => Role::Spent(part(*choice)),
            Role::Choice(parts) => Role::Choice(Box::new(Choice {
                budget: part(parts.budget),
                spent: part(parts.spent),
                cost: part(parts.cost),
                requirements: Vec::new(),
            })),
            Role::Function(parameters) => {
                Role::Function(parameters.iter().map(|(about, ty)| (self.about(about), self.ty(ty))).collect())
            }
            _ => Role::Value,
        };
        Definition {
            about: self.about(&definition.about),
            owner: self.owner(definition.owner).unwrap_or(Owner::EveryKind),
            role,
            ty: self.ty(definition.ty()).into(),
            formula: None,
            extras: None,
            ..*definition
        }
    }

    /// Its place is in a file that this program does not have.
    fn about(&self, about: &About) -> About {
        About { span: Span::default(), book: self.books.get(&about.book).copied().unwrap_or_default(), ..about.clone() }
    }

    fn ty(&self, ty: &Type) -> Type {
        match ty {
            Type::Entry(kind, _) => self.kind(*kind).map_or(Type::Invalid, |kind| Type::Entry(kind, None)),
            Type::Character(books) => Type::Character(
                books.iter().filter_map(|book| self.books.get(book).copied()).ordered().collect_vec().into(),
            ),
            Type::List(item) => self.ty(item).list(),
            Type::Optional(inner) => self.ty(inner).optional(),
            plain => plain.clone(),
        }
    }

    fn kind(&self, id: KindId) -> Option<KindId> {
        self.kinds.get(&id).copied().or_else(|| self.program.same_kind(self.other, id))
    }

    fn definition(&self, id: DefinitionId) -> Option<DefinitionId> {
        self.definitions.get(&id).copied().or_else(|| self.program.same_definition(self.other, id))
    }

    fn owner(&self, owner: Owner) -> Option<Owner> {
        match owner {
            Owner::Kind(kind) => self.kind(kind).map(Owner::Kind),
            Owner::Entry(entry) if let Some(entry) = self.entries.get(&entry) => Some(Owner::Entry(*entry)),
            _ => self.program.same_owner(self.other, owner),
        }
    }
}
