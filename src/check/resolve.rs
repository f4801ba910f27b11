//! Finds kinds, entries and other declarations by name, and words the error where there is none.

use itertools::Itertools;

use super::Report;
use crate::{
    diagnostic::{Code, Problem},
    load::bundled_book_declaring,
    program::{
        BookId, Candidates, CursorContext, DefinitionId, EntryId, KindId, Namespace, Owner, Program, Symbol, Type,
    },
    source::Span,
    suggest,
    syntax::{Name, TypeExpr, TypeKind},
    words::with_article,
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
            TypeKind::Named(text) => Name { text: text.clone(), span: annotation.span },
        };
        let kinds = &self.program.names.kinds;
        if let Some(kind) = self.find(kinds, &name, Symbol::Kind) {
            return Type::Entry(kind, None);
        }
        if let Some((_, plain)) = PLAIN_TYPES.iter().find(|(plain, _)| *plain == name.text) {
            return plain.clone();
        }
        let problem = Problem::error(Code::UnknownName, name.span, format!("There is no type `{}`", name.text));
        match FOREIGN_TYPES.iter().find(|(foreign, _)| name.text.eq_ignore_ascii_case(foreign)) {
            Some((_, meant)) => self.report.add(suggest::did_you_mean(problem, name.span, &name.text, meant)),
            None => {
                let help = "A type is `Int`, `Number`, `Bool`, `Text`, `Dice` or a kind. `[Int]` is a list of `Int`.";
                let known = self.visible(kinds).into_iter().chain(PLAIN_TYPES.map(|(name, _)| name));
                self.unknown(problem.help(help), &name, known);
            }
        }
        Type::Invalid
    }

    /// The kind with this name.
    pub fn kind(&mut self, name: &Name) -> Option<KindId> {
        let help = format!("To make a new kind, write `kind {} {{ … }}` with its fields.", name.text);
        self.require(&self.program.names.kinds, name, Symbol::Kind, "kind", &help)
    }

    /// The declaration with this name. Where there is none, that is reported: there is no such `noun`.
    pub fn require<T: Copy>(
        &mut self,
        namespace: &Namespace<T>,
        name: &Name,
        symbol: fn(T) -> Symbol,
        noun: &str,
        help: &str,
    ) -> Option<T> {
        self.find(namespace, name, symbol).or_else(|| {
            let problem = Problem::error(Code::UnknownName, name.span, format!("There is no {noun} `{}`", name.text));
            self.unknown(problem.help(help), name, self.visible(namespace));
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

    /// The first of the nearest declarations; it is an error if they are of several books.
    pub fn settle<T: Copy>(&mut self, nearest: &[(BookId, T)], name: &Name, symbol: fn(T) -> Symbol) -> Option<T> {
        let &(book, first) = nearest.first()?;
        if nearest.iter().any(|(other, _)| *other != book) {
            self.clash(name, nearest.iter().map(|(_, thing)| symbol(*thing)));
        }
        self.report.refer(name.span, symbol(first));
        Some(first)
    }

    /// Reports a name that books which do not use each other both declare.
    pub fn clash(&mut self, name: &Name, symbols: impl Iterator<Item = Symbol>) {
        let problem = Problem::error(Code::AmbiguousName, name.span, format!("Two books declare `{}`", name.text))
            .note("this could be either")
            .help("Rename one of them, or let one book `use` the other, whose name then wins.");
        let declared = |problem: Problem, symbol| problem.related(self.program.about(symbol).span, "declared here");
        self.report.add(symbols.fold(problem, declared));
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
            let noun = &program[kind].about.name;
            let problem = Problem::error(Code::UnknownName, name.span, format!("There is no {noun} `{}`", name.text));
            match program.nearest(self.book, all).first() {
                Some((_, other)) => {
                    let other = with_article(&format!("`{}`", program[program[*other].kind].about.name));
                    self.report.add(problem.help(format!(
                        "`{}` is {other}, not {}.",
                        name.text,
                        with_article(&format!("`{noun}`"))
                    )));
                }
                None => {
                    let help = format!("To make a new one, write `{noun} {}`.", name.text);
                    self.unknown(problem.help(help), name, self.entry_names(kind));
                }
            }
            None
        })
    }

    /// Reports a bare entry name that several kinds hold.
    pub fn several_kinds(&mut self, name: &Name, entries: &[EntryId]) {
        let program = self.program;
        let kinds = entries.iter().map(|entry| &program[program[*entry].kind].about.name);
        let spellings = kinds.clone().map(|kind| format!("{kind}::{}", name.text));
        let could_be = suggest::enumeration(kinds.map(|kind| with_article(kind)), "or");
        let problem = Problem::error(Code::AmbiguousName, name.span, format!("`{}` could be {could_be}", name.text));
        self.report.add(problem.help(format!("Say which: {}.", suggest::listing(spellings, "or"))));
    }

    /// Reports a field that a holder lacks, and gives the one that was probably meant.
    pub fn unknown_field(&mut self, holder: Owner, name: &Name, help: Option<String>) -> Option<DefinitionId> {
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
        let subject = with_article(&kind.map_or("entry".into(), |kind| format!("`{}`", program[kind].about.name)));
        let message = format!("A{} has no field `{}`", &subject[1..], name.text);
        let mut declared = fields.clone();
        declared.retain(|field| program[*field].owner != Owner::EveryKind);
        let has = match suggest::listing(declared.iter().map(|field| &program[*field].about.name), "and") {
            none if none.is_empty() => "It has no fields of its own.".to_owned(),
            listing => format!("It has {listing}."),
        };
        let more = match kind.map(|kind| &program[kind].about) {
            _ if matches!(name.text.as_str(), "level" | "levels") => {
                " How often it is taken, as a class is at each level, is `copies`.".into()
            }
            Some(kind) if kind.book == self.book => format!(" A new field is declared in `kind {}`.", kind.name),
            Some(kind) => format!(" A new field is declared in `amend kind {} {{ … }}`.", kind.name),
            None => String::new(),
        };
        let problem = Problem::error(Code::UnknownField, name.span, message);
        if let Some(help) = help.filter(|_| !self.is_excused(name)) {
            self.report.add(problem.help(help));
            return None;
        }
        self.unknown(problem.help(has + &more), name, names.clone());
        let meant = suggest::nearest(&name.text, names)?;
        fields.into_iter().find(|field| program[*field].about.name == meant)
    }

    /// Whether a name may be missing only because of an error that is already reported.
    pub fn is_excused(&self, name: &Name) -> bool {
        let may_be_lost_entry = self.program.lacks_entries && !name.text.starts_with(char::is_lowercase);
        may_be_lost_entry || self.program[self.book].incomplete || self.program.suspect_names.contains(&name.text)
    }

    /// Reports an unknown name with the best advice there is; `problem` has the advice of last resort.
    pub fn unknown<'n>(&mut self, problem: Problem, name: &Name, known: impl IntoIterator<Item = &'n str>) {
        if self.report.is_cursor(name) {
            self.report.note_cursor(name, || CursorContext::Words(known.into_iter().map(Into::into).collect()));
            return;
        }
        if self.is_excused(name) {
            return;
        }
        if !self.report.worth_suggesting() {
            return self.report.add(problem);
        }
        let known = known.into_iter().unique().collect_vec();
        self.report.searched += known.len();
        let meant = suggest::nearest(&name.text, known.iter().copied());
        let by_case = known.iter().filter(|known| suggest::same_but_for_case(&name.text, known)).count();
        let in_spreadsheet = self.program.sources.iter().any(|(id, file)| {
            id == name.span.file && file.text.get(name.span.range()).is_some_and(|text| text != name.text)
        });
        let elsewhere = (problem.code == Code::UnknownName && by_case == 0).then(|| self.book_having(name)).flatten();
        let problem = match (meant, elsewhere) {
            (Some(meant), None) if in_spreadsheet => problem.help(format!("Did you mean `{meant}`?")),
            (Some(meant), None) if by_case == 1 => {
                suggest::did_you_mean(problem, name.span, &name.text, meant).certain_fix(name.span, meant)
            }
            (Some(meant), None) => suggest::did_you_mean(problem, name.span, &name.text, meant),
            (Some(meant), Some(advice)) => {
                problem.help(format!("Did you mean `{meant}`?\n{advice}")).likely_fix(name.span, meant)
            }
            (None, Some(advice)) => {
                let help = std::iter::once(advice).chain(problem.help.clone()).join("\n");
                problem.help(help)
            }
            (None, None) => problem,
        };
        self.report.add(problem);
    }

    /// Advice to use a book that has this name. A book that is built on one game is not sent to another.
    fn book_having(&self, name: &Name) -> Option<String> {
        let used = || self.program.ids().filter(|book| self.program.sees(self.book, *book));
        let is_used = |name: &str| used().any(|book| self.program[book].about.name == name);
        let books = bundled_book_declaring(&name.text).iter().filter(|book| !is_used(book));
        let books = books.filter(|book| book.contains('.') || !self.program[self.book].is_house_rule).collect_vec();
        let first = books.first()?;
        let verb = if books.len() == 1 { "has" } else { "have" };
        let line = if books.len() == 1 { "the line" } else { "a line such as" };
        let holders = suggest::listing(&books, "and");
        Some(format!("{holders} {verb} `{}`. If you mean that, add {line} `use {first}` at the top.", name.text))
    }

    /// The names of a namespace that this book sees.
    pub fn visible<'n, T: Copy>(&self, namespace: &'n Namespace<T>) -> Vec<&'n str> {
        let seen = namespace.iter().filter(|(_, book, _)| self.program.sees(self.book, *book));
        if self.report.worth_suggesting() { seen.map(|(name, ..)| name).collect() } else { Vec::new() }
    }

    /// Reports a second declaration of a name in one book, or warns of one that hides a used book's.
    /// Says whether the declaration may stand.
    pub fn is_free(&mut self, name: &Name, earlier: impl Iterator<Item = Symbol>, amendment: &str) -> bool {
        let seen = earlier.map(|symbol| self.program.about(symbol));
        let seen = seen.filter(|about| self.program.sees(self.book, about.book));
        let Some(about) = seen.max_by_key(|about| about.book) else { return true };
        if about.book == self.book {
            self.report.add(declared_twice(name, about.span));
        } else if about.book == BookId::default() {
            self.hides_built_in(name);
        } else {
            let message = format!("`{}` hides the `{0}` of {}", name.text, self.program[about.book].about.label());
            let problem = Problem::warning(Code::Hides, name.span, message)
                .note("this is a new, separate declaration")
                .related(about.span, "that book goes on using its own");
            self.report.add(problem.help(format!(
                "To change the book's rule, {amendment}. If this is something new, choose another name."
            )));
        }
        about.book != self.book
    }

    /// Warns of a declaration that hides a built-in name.
    pub fn hides_built_in(&mut self, name: &Name) {
        let message = format!("`{}` hides the built-in `{0}`", name.text);
        let help = match name.text.as_str() {
            "max_copies" => "To set the built-in field, leave out the type: `max_copies = 3`.",
            _ => "Choose another name, unless you never need the built-in one.",
        };
        self.report.add(Problem::warning(Code::Hides, name.span, message).help(help));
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
pub(super) fn declared_twice(name: &Name, first: Span) -> Problem {
    Problem::error(Code::Duplicate, name.span, format!("`{}` is declared twice", name.text))
        .note("the second time")
        .related(first, "the first time")
        .help("Keep one of the two, or give this one another name.")
}
