//! Finds kinds, entries and other declarations by name, and what may have been meant where there is none.

use itertools::Itertools;

use super::{
    Report,
    finding::{Confidence, DeclarationFinding, FieldAdvice, Finding, HowToAmend, NameFinding, Sought, Suggestion},
};
use crate::{
    load::bundled_books_declaring,
    program::{
        ActionId, BookId, Candidates, CursorContext, DefinitionId, EntryId, KindId, Namespace, Owner, Program, Symbol,
        Type,
    },
    source::{Origin, Span},
    suggest,
    syntax::{Name, TypeExpr, TypeKind},
};

/// The types that are no kinds.
pub(super) const PLAIN_TYPES: [(&str, Type); 5] =
    [("Int", Type::Int), ("Number", Type::Number), ("Bool", Type::Bool), ("Text", Type::Text), ("Dice", Type::Dice)];

/// What other languages call those types.
const FOREIGN_TYPES: [(&str, &str); 8] = [
    ("integer", "Int"),
    ("string", "Text"),
    ("str", "Text"),
    ("boolean", "Bool"),
    ("float", "Number"),
    ("decimal", "Number"),
    ("fraction", "Number"),
    ("die", "Dice"),
];

/// Looks names up as one book sees them.
pub(super) struct Resolver<'a, 'r> {
    pub program: &'a Program,
    pub book: BookId,
    pub report: &'r mut Report,
}

impl Resolver<'_, '_> {
    /// The type that an annotation names.
    pub fn annotation(&mut self, annotation: &TypeExpr) -> Type {
        let name = match &annotation.kind {
            TypeKind::List(item) => return self.annotation(item).list(),
            TypeKind::Optional(inner) => return self.annotation(inner).optional(),
            TypeKind::Character(book) => {
                let named = self.program.imported.named.get(&book.span);
                return named.map_or(Type::Invalid, |(books, _)| Type::Character(books.clone()));
            }
            TypeKind::Named(text) => Name { text: text.clone(), span: annotation.span },
        };
        let kinds = &self.program.names.kinds;
        if let Some(kind) = self.find(kinds, &name, Symbol::Kind) {
            return Type::Entry(kind, None);
        }
        if name.text == "character" {
            return Type::Character(self.program.books_seen_by(self.book));
        }
        if let Some((_, plain)) = PLAIN_TYPES.iter().find(|(plain, _)| *plain == name.text) {
            return plain.clone();
        }
        match FOREIGN_TYPES.iter().find(|(foreign, _)| name.text.eq_ignore_ascii_case(foreign)) {
            Some((_, meant)) => self.report.add(unknown_name(&name, Sought::Type, Suggestion::likely(*meant))),
            None => {
                let known =
                    self.visible(kinds).into_iter().chain(PLAIN_TYPES.map(|(name, _)| name)).chain(["character"]);
                self.unknown(&name, Sought::Type, known);
            }
        }
        Type::Invalid
    }

    /// The kind with this name.
    pub fn kind(&mut self, name: &Name) -> Option<KindId> {
        self.require(&self.program.names.kinds, name, Symbol::Kind, Sought::Kind)
    }

    /// The declaration with this name. Where there is none, that is reported.
    pub fn require<T: Copy>(
        &mut self,
        namespace: &Namespace<T>,
        name: &Name,
        symbol: fn(T) -> Symbol,
        sought: Sought,
    ) -> Option<T> {
        self.find(namespace, name, symbol).or_else(|| {
            self.unknown(name, sought, self.visible(namespace));
            None
        })
    }

    /// The declaration with this name, if there is one.
    pub fn find<T: Copy>(&mut self, namespace: &Namespace<T>, name: &Name, symbol: fn(T) -> Symbol) -> Option<T> {
        self.report
            .note_cursor(name, || CursorContext::Symbols(namespace.iter().map(|(.., thing)| symbol(thing)).collect()));
        self.settle(&self.program.nearest(self.book, namespace.get(&name.text)), name, symbol)
    }

    /// The field of this name that a holder has, if there is one.
    pub fn find_field(&mut self, holder: Owner, name: &Name) -> Option<DefinitionId> {
        let nearest = self.program.nearest(self.book, &self.program.fields_named(holder, &name.text));
        self.settle(&nearest, name, Symbol::Definition)
    }

    /// The action of this name that a holder has, if there is one.
    pub fn find_action(&mut self, holder: Owner, name: &Name) -> Option<ActionId> {
        let nearest = self.program.nearest(self.book, &self.program.actions_named(holder, &name.text));
        self.settle(&nearest, name, Symbol::Action)
    }

    /// Reports an action that none of these holders has.
    pub fn unknown_action(&mut self, holders: &[Owner], name: &Name, sought: Sought) {
        let program = self.program;
        let known = holders.iter().flat_map(|holder| program.actions_of(*holder, self.book)).collect_vec();
        let offered = || CursorContext::Actions(holders.to_vec());
        if !self.report.note_cursor(name, offered) && !holders.iter().any(|holder| program.is_orphaned(*holder)) {
            self.unknown(name, sought, known.iter().map(|action| program[*action].about.name.as_str()));
        }
    }

    /// The first of the nearest declarations; it is an error if they are of several books.
    pub fn settle<T: Copy>(&mut self, nearest: &[(BookId, T)], name: &Name, symbol: fn(T) -> Symbol) -> Option<T> {
        let &(book, mut first) = nearest.first()?;
        if nearest.iter().any(|(other, _)| *other != book) {
            first = self.settle_clash(name, nearest, symbol).unwrap_or(first);
        }
        self.report.refer(name.span, symbol(first));
        Some(first)
    }

    /// Reports a name that books which do not use each other both declare. A bundled book may have gained it in a
    /// release, so it gives way to one of the user's.
    pub fn settle_clash<T: Copy>(&mut self, name: &Name, all: &[(BookId, T)], symbol: fn(T) -> Symbol) -> Option<T> {
        let is_own = |(book, _): &&(BookId, T)| !matches!(self.program[*book].origin, Origin::Bundled(_));
        let own = all.iter().filter(is_own).exactly_one().ok();
        let declarations = all.iter().map(|(_, thing)| symbol(*thing)).collect();
        let counts = own.map(|(book, _)| *book);
        self.report.add(NameFinding::InSeveralBooks { name: name.text.clone(), declarations, counts }.at(name.span));
        own.map(|(_, thing)| *thing)
    }

    /// The entry of this kind, or of a child kind, with this name.
    pub fn entry(&mut self, kind: KindId, name: &Name) -> Option<EntryId> {
        let program = self.program;
        self.report.note_cursor(name, || CursorContext::Entries(kind));
        let all = program.names.entries.get(&name.text);
        let of_kind: Candidates<_> =
            all.iter().filter(|(_, entry)| program.descends(program[*entry].kind, kind)).copied().collect();
        let mut nearest = program.nearest(self.book, &of_kind);
        if nearest.iter().any(|(_, entry)| program[*entry].kind == kind) {
            nearest.retain(|(_, entry)| program[*entry].kind == kind);
        }
        if nearest.len() > 1 && nearest.iter().map(|(book, _)| book).all_equal() {
            self.several_kinds(name, &nearest.iter().map(|(_, entry)| *entry).collect_vec());
        }
        self.settle(&nearest, name, Symbol::Entry).or_else(|| {
            match program.nearest(self.book, all).first() {
                Some(&(_, entry)) => {
                    self.report.add(NameFinding::EntryOfOtherKind { entry, wanted: kind }.at(name.span))
                }
                None => self.unknown(name, Sought::Entry(kind), self.entry_names(kind)),
            }
            None
        })
    }

    /// Reports a bare entry name that several kinds hold.
    pub fn several_kinds(&mut self, name: &Name, entries: &[EntryId]) {
        self.report
            .add(NameFinding::InSeveralKinds { name: name.text.clone(), entries: entries.to_vec() }.at(name.span));
    }

    /// Reports a field that a holder lacks, and gives the one that was probably meant.
    pub fn unknown_field(&mut self, holder: Owner, name: &Name, advice: Option<FieldAdvice>) -> Option<DefinitionId> {
        if self.program.is_orphaned(holder) {
            return None;
        }
        let program = self.program;
        self.report.note_cursor(name, || CursorContext::Fields(holder));
        let mut fields = program.fields_of(holder);
        fields.retain(|field| program.sees(self.book, program[*field].about.book) && !program[*field].private);
        let names = fields.iter().map(|field| program[*field].about.name.as_str());
        let kind = match holder {
            Owner::Entry(entry) => Some(program[entry].kind),
            Owner::Kind(kind) => Some(kind),
            Owner::Sheet | Owner::EveryKind => None,
        };
        let mut declared = fields.clone();
        declared.retain(|field| program[*field].owner != Owner::EveryKind);
        let (advice, viewer) = (advice.filter(|_| !self.is_excused(name)), self.book);
        if advice.is_some() {
            self.report.add(unknown_name(
                name,
                Sought::Field { kind, declared, viewer, advice },
                Suggestion::default(),
            ));
            return None;
        }
        self.unknown(name, Sought::Field { kind, declared, viewer, advice }, names.clone());
        let meant = suggest::nearest(&name.text, names)?;
        fields.into_iter().find(|field| program[*field].about.name == meant)
    }

    /// Whether a name may be missing only because of an error that is already reported.
    pub fn is_excused(&self, name: &Name) -> bool {
        let may_be_lost_entry = self.program.lacks_entries && !name.text.starts_with(char::is_lowercase);
        may_be_lost_entry || self.program[self.book].incomplete || self.program.suspect_names.contains(&name.text)
    }

    /// Reports a name that is none of the `known` ones, unless it is excused.
    pub fn unknown<'n>(&mut self, name: &Name, sought: Sought, known: impl IntoIterator<Item = &'n str>) {
        if let Some(suggestion) = self.suggestion(name, &sought, known) {
            self.report.add(unknown_name(name, sought, suggestion));
        }
    }

    /// What an unknown name may have been meant as; `None` if it is not to be reported at all.
    pub fn suggestion<'n>(
        &mut self,
        name: &Name,
        sought: &Sought,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Option<Suggestion> {
        if self.report.is_cursor(name) {
            self.report.note_cursor(name, || CursorContext::Words(known.into_iter().map(Into::into).collect()));
            return None;
        }
        if self.is_excused(name) {
            return None;
        }
        if !self.report.worth_suggesting() {
            return Some(Suggestion::default());
        }
        let known = known.into_iter().unique().collect_vec();
        self.report.searched += known.len();
        let by_case = known.iter().filter(|known| suggest::same_but_for_case(&name.text, known)).count();
        let by_label = (by_case == 0).then(|| self.value_labelled(&name.text, &known)).flatten();
        let meant = by_label.or_else(|| suggest::nearest(&name.text, known.iter().copied()));
        let in_spreadsheet = self.program.sources.iter().any(|(id, file)| {
            id == name.span.file && file.text.get(name.span.range()).is_some_and(|text| text != name.text)
        });
        let confidence = match by_case {
            _ if in_spreadsheet => Confidence::NotEditable,
            1 if meant.is_some_and(|meant| suggest::same_numbers(&name.text, meant)) => Confidence::Certain,
            _ => Confidence::Likely,
        };
        let books = if !sought.is_part() && by_case == 0 { self.books_having(name) } else { Vec::new() };
        Some(Suggestion { meant: meant.map(|meant| (meant.into(), confidence)), books })
    }

    /// The one of these names whose value has this name's words as its label, as `hp` has those of `hit_points`.
    fn value_labelled<'n>(&self, written: &str, known: &[&'n str]) -> Option<&'n str> {
        let is_labelled_so = |(_, id): &(_, DefinitionId)| {
            let label = self.program[*id].about.label.as_ref();
            label.is_some_and(|label| suggest::same_but_for_case(written, &label.replace(' ', "")))
        };
        known.iter().copied().find(|name| self.program.names.values.get(name).iter().any(is_labelled_so))
    }

    /// The unused bundled books that have this name. A book that is built on one game is not sent to another.
    fn books_having(&self, name: &Name) -> Vec<&'static str> {
        let used = || self.program.ids().filter(|book| self.program.sees(self.book, *book));
        let is_used = |name: &str| used().any(|book| self.program[book].about.name == name);
        let may_help = |book: &str| book.contains('.') || !self.program[self.book].is_house_rule;
        bundled_books_declaring(&name.text, |book| may_help(book) && !is_used(book))
    }

    /// The names of a namespace that this book sees.
    pub fn visible<'n, T: Copy>(&self, namespace: &'n Namespace<T>) -> Vec<&'n str> {
        let seen = namespace.iter().filter(|(_, book, _)| self.program.sees(self.book, *book));
        if self.report.worth_suggesting() { seen.map(|(name, ..)| name).collect() } else { Vec::new() }
    }

    /// Reports a second declaration of a name in one book, or warns of one that hides a used book's.
    /// Says whether the declaration may stand.
    pub fn is_free(&mut self, name: &Name, earlier: impl Iterator<Item = Symbol>, amend: HowToAmend) -> bool {
        let seen = earlier.map(|symbol| self.program.about(symbol));
        let seen = seen.filter(|about| self.program.sees(self.book, about.book));
        let Some(about) = seen.max_by_key(|about| about.book) else { return true };
        if about.book == self.book {
            self.report.add(declared_twice(name, about.span));
        } else if about.book == BookId::default() {
            self.hides_built_in(name);
        } else {
            let hides =
                DeclarationFinding::Hides { name: name.text.clone(), older: about.span, book: about.book, amend };
            self.report.add(hides.at(name.span));
        }
        about.book != self.book
    }

    /// Warns of a declaration that hides a built-in name.
    pub fn hides_built_in(&mut self, name: &Name) {
        self.report.add(DeclarationFinding::HidesBuiltIn { name: name.text.clone() }.at(name.span));
    }
}

impl<'a> Resolver<'a, '_> {
    /// The names of a kind's entries that this book sees.
    pub fn entry_names(&self, kind: KindId) -> Vec<&'a str> {
        let program = self.program;
        let fits = |entry: &&crate::program::Entry| {
            program.descends(entry.kind, kind) && program.sees(self.book, entry.about.book)
        };
        let entries = if self.report.worth_suggesting() { program.entries.as_slice() } else { &[] };
        entries.iter().filter(fits).map(|entry| entry.about.name.as_str()).collect()
    }
}

/// The error for a name that is declared at `first` already.
pub(super) fn declared_twice(name: &Name, first: Span) -> Finding {
    DeclarationFinding::DeclaredTwice { name: name.text.clone(), first }.at(name.span)
}

/// The error for a name that nothing of the sought sort has.
pub(super) fn unknown_name(name: &Name, sought: Sought, suggestion: Suggestion) -> Finding {
    NameFinding::Unknown { name: name.text.clone(), sought, suggestion }.at(name.span)
}
