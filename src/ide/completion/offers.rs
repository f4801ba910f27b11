//! Turns what the checker saw at the cursor into a list, the likeliest first.

use itertools::Itertools;

use super::{Completion, site::Site};
use crate::{
    check::THROW,
    ide::{
        Category,
        built_ins::built_in_functions,
        describe::{category, signature},
    },
    order::Reorder,
    program::{
        BookId, CURSOR, CursorContext, DefinitionId, EntryId, KindId, Namespace, Owner, Program, Role, Symbol, Type,
    },
    syntax::Context,
};

/// How likely an offer is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// An entry or a word that is expected, or nothing else can stand here.
    Fitting,
    /// A local or a field that has the type that is expected.
    NearOfType,
    /// A value or a function that has it.
    OfType,
    /// A local, or a field of the entry that the formula stands in.
    Near,
    Usual,
    Unlikely,
}

/// The list in the making.
pub(super) struct Offers<'a> {
    program: &'a Program,
    book: BookId,
    site: &'a Site,
    found: Vec<(Rank, Completion)>,
}

impl<'a> Offers<'a> {
    /// What can stand at a site of this book.
    pub fn gather(program: &'a Program, book: BookId, site: &'a Site) -> Vec<Completion> {
        let mut offers = Self { program, book, site, found: Vec::new() };
        let names = &program.names;
        match (site.context, site.words_before().as_slice()) {
            (Context::Top, []) => {
                offers.keywords(Rank::Fitting, &[Context::Top.keywords(), &["action"]].concat());
                offers.all_of(Rank::Near, &names.kinds, Symbol::Kind);
            }
            (Context::Top, ["amend"]) => {
                let keywords = ["kind", "choice", "input", "fn", "table", "grid", "section", "action", "levels"];
                offers.keywords(Rank::Fitting, &keywords);
                offers.all_of(Rank::Near, &names.kinds, Symbol::Kind);
                offers.all_of(Rank::Near, &names.values, Symbol::Definition);
            }
            (Context::Top, ["replace" | "remove" | "entries"]) => {
                offers.all_of(Rank::Fitting, &names.kinds, Symbol::Kind)
            }
            (Context::Top, words @ ["amend", "action"]) => {
                offers.at_cursor(&CursorContext::Actions(vec![Owner::Sheet]), words);
                offers.within_statement(words);
            }
            (Context::Top, ["amend", "table" | "grid"]) => offers.all_of(Rank::Fitting, &names.tables, Symbol::Table),
            (Context::Members, []) if site.block == "choice" => {
                offers.keywords(Rank::Fitting, &["budget", "cost", "require"])
            }
            (Context::Members, ["remove"]) => offers.keywords(Rank::Fitting, &["require", "effect"]),
            (Context::Shows, []) => offers.keywords(Rank::Fitting, &["show", "for"]),
            (Context::Reading, []) => {
                program.cursor_contexts().iter().for_each(|cursor| offers.at_cursor(cursor, &[]));
                offers.keywords(Rank::Near, Context::Reading.keywords());
            }
            (Context::Reading, ["decimal"]) => offers.keywords(Rank::Fitting, &["\",\"", "\".\""]),
            (Context::Reading, [first, ..]) if site.follows_operand() || site.words_before().last() == Some(&"?") => {
                let is_open = !Context::Reading.keywords().contains(first) && !site.words_before().contains(&"from");
                match site.awaits_header() {
                    true => program.cursor_contexts().iter().for_each(|cursor| offers.at_cursor(cursor, &[])),
                    false => offers.keywords(Rank::Fitting, if is_open { &["from"] } else { &[] }),
                }
            }
            (Context::Words, [_, "="]) => offers.keywords(Rank::Fitting, &["none"]),
            (Context::Words, _) => {}
            (_, words) => offers.within_statement(words),
        }
        offers.found.reorder_by(|(left_rank, left), (right_rank, right)| {
            (left_rank, &left.text).cmp(&(right_rank, &right.text))
        });
        let found = offers.found.into_iter().map(|(_, offer)| offer).filter(|offer| !offer.text.contains(CURSOR));
        found.unique_by(|offer| offer.text.clone()).collect()
    }

    fn within_statement(&mut self, words: &[&str]) {
        let cursor_contexts = self.program.cursor_contexts();
        let context = self.site.context;
        cursor_contexts.iter().for_each(|cursor| self.at_cursor(cursor, words));
        match words {
            [] if context == Context::Members => {
                self.keywords(Rank::Near, &[context.keywords(), &["let", "for", "action"]].concat())
            }
            [] if context == Context::Action => {
                self.keywords(Rank::Near, &[context.keywords(), &["let", "for"]].concat())
            }
            ["do"] if context == Context::Action && self.site.is_in_amendment => {
                self.keywords(Rank::Fitting, &["previous"])
            }
            ["show"] | ["show", .., "," | ":"] if self.site.callee().is_none() => {
                self.keywords(Rank::Unlikely, &["do"])
            }
            [] if context == Context::Lines => {
                self.keywords(Rank::Near, &["level", "now", "let"]);
                self.keywords(Rank::Near, if self.site.block == "test" { &["expect", "do"] } else { &[] });
            }
            ["expect"] => self.keywords(Rank::Near, &["legal", "illegal", "warned", "said", "refused"]),
            _ if !cursor_contexts.is_empty() => {}
            [first, ..] if self.site.follows_operand() => {
                let in_formula =
                    self.site.follows_assignment() || ["require", "warn", "say", "expect", "grant"].contains(first);
                self.keywords(
                    Rank::Usual,
                    if in_formula { &["and", "or", "then", "else", "in", "is", "for"] } else { &[] },
                );
                self.keywords(Rank::Usual, if words.contains(&"for") { &["by"] } else { &[] });
                self.keywords(
                    Rank::Fitting,
                    match (context, *first) {
                        (Context::Members, "raise") => &["to", "when"],
                        (Context::Members, "warn") => &["when"],
                        (Context::Members, "cap") => &["at", "when"],
                        (Context::Members, _) if in_formula => &["as", "when"],
                        (Context::Shows, "show") => &["signed", "percent", "decimal", "of", "rolls", "when"],
                        (Context::Action, "let" | "for") => &[],
                        (Context::Action, _) => &["when"],
                        (Context::Lines, "do") => &["throws"],
                        (Context::Top, "section") => &["when"],
                        (Context::Members, "input") if !in_formula => &["each level", "each pick", "now", "in"],
                        (_, "input" | "choice") if !in_formula => &["each level", "now", "in"],
                        _ => &[],
                    },
                );
            }
            [.., "." | "?." | "::"] => {}
            // The line is past mending, but the sheet's names are the same everywhere.
            _ if self.site.follows_assignment() => self.formula(Owner::Sheet, None, true),
            _ => {}
        }
        self.named_arguments();
    }

    fn at_cursor(&mut self, cursor: &CursorContext, words: &[&str]) {
        let program = self.program;
        // Left of a character's `=` stands only what a character gives.
        let sets = match self.site.context {
            Context::Lines => !self.site.follows_assignment() && !matches!(words, ["expect" | "do", ..]),
            Context::Action => matches!(words, [] | [_, "."]),
            _ => false,
        };
        match cursor {
            CursorContext::Actions(holders) => {
                let actions = holders.iter().flat_map(|holder| program.actions_of(*holder, self.book));
                self.symbols(Rank::Fitting, actions.map(Symbol::Action).collect_vec());
                let has_action = |entry: &EntryId| !program.actions_of(Owner::Entry(*entry), self.book).is_empty();
                let owners = self.entries(None).into_iter().filter(|it| words.last() == Some(&"do") && has_action(it));
                self.symbols(Rank::Usual, owners.map(Symbol::Entry).collect_vec());
            }
            CursorContext::Formula { holder, .. } if sets => {
                let own = self.fields(*holder).into_iter().filter(|id| self.is_given(*id)).collect_vec();
                self.symbols(Rank::Fitting, own.into_iter().map(Symbol::Definition));
                let given = self.seen(&program.names.values).into_iter().filter(|id| self.is_given(*id)).collect_vec();
                self.symbols(Rank::Fitting, given.into_iter().map(Symbol::Definition));
                let inputs = program.ids().filter(|id: &DefinitionId| self.is_given(*id)).collect_vec();
                let has_input =
                    |entry: &EntryId| inputs.iter().any(|id| program.reaches(program[*id].owner, Owner::Entry(*entry)));
                self.symbols(Rank::Usual, self.entries(None).into_iter().filter(has_input).map(Symbol::Entry));
            }
            CursorContext::Formula { holder, .. } if words.is_empty() && self.site.context == Context::Members => {
                let is_settable = |id: &DefinitionId| !matches!(program[*id].role, Role::Copies | Role::Entry);
                self.symbols(
                    Rank::Fitting,
                    self.fields(*holder).into_iter().filter(is_settable).map(Symbol::Definition),
                );
                self.all_of(Rank::Usual, &program.names.values, Symbol::Definition);
                self.symbols(Rank::Unlikely, self.entries(None).into_iter().map(Symbol::Entry));
            }
            CursorContext::Formula { holder, locals, expected, reads_sheet, amends } => {
                for (name, ty) in locals.iter().rev().filter(|(name, _)| !name.is_empty()) {
                    // A local entry is there for its fields, which may have any type.
                    let rank = match self.rank(ty, expected.as_ref(), Rank::Near) {
                        rank if rank == Rank::Unlikely && ty.kind().is_none() => rank,
                        _ => Rank::NearOfType,
                    };
                    self.found.push((rank, Completion::new(name.as_str(), Category::Local, program.type_name(ty))));
                }
                self.keywords(Rank::Fitting, if *amends { &["previous"] } else { &[] });
                self.formula(*holder, expected.as_ref(), *reads_sheet);
            }
            CursorContext::Fields(holder) => {
                let is_open = |id: &DefinitionId| if sets { self.is_given(*id) } else { !program[*id].private };
                let fields = self.fields(*holder).into_iter().filter(is_open).collect_vec();
                let (built_in, own): (Vec<_>, Vec<_>) =
                    fields.into_iter().partition(|id| program[*id].owner == Owner::EveryKind);
                self.symbols(Rank::Fitting, own.into_iter().map(Symbol::Definition));
                self.symbols(Rank::Near, built_in.into_iter().map(Symbol::Definition));
            }
            CursorContext::Entries(kind) => {
                self.symbols(Rank::Fitting, self.entries(Some(*kind)).into_iter().map(Symbol::Entry))
            }
            CursorContext::Symbols(all) => {
                let book = self.book;
                let seen = all.iter().copied().filter(|symbol| program.sees(book, program.about(*symbol).book));
                self.symbols(Rank::Near, seen);
            }
            CursorContext::OfCharacter(all) => {
                let (entries, values): (Vec<_>, Vec<_>) = all.iter().partition(|it| matches!(it, Symbol::Entry(_)));
                self.symbols(Rank::Near, values);
                self.symbols(Rank::Unlikely, entries);
            }
            CursorContext::Words(known) if !sets => {
                let category = if words.last().is_some_and(|last| last.ends_with('.')) {
                    Category::Field
                } else {
                    Category::Keyword
                };
                self.found.extend(known.iter().map(|word| (Rank::Near, Completion::new(word.as_str(), category, ""))));
            }
            CursorContext::Words(_) => {}
        }
    }

    /// The names that a formula can start with. Where an entry is expected, those of other kinds are left out.
    fn formula(&mut self, holder: Owner, expected: Option<&Type>, reads_sheet: bool) {
        let (program, kind) = (self.program, expected.and_then(Type::kind));
        let values = if reads_sheet { self.seen(&program.names.values) } else { Vec::new() };
        let site = self.site;
        let defines = matches!(site.context, Context::Top | Context::Members) && site.follows_assignment();
        let being_defined = site.words_before().into_iter().find(|word| *word != "amend").filter(|_| defines);
        let fields = self.fields(holder).into_iter().map(|id| (id, Rank::Near));
        for (id, rank) in fields.chain(values.into_iter().map(|id| (id, Rank::Usual))).collect_vec() {
            let needs_itself = being_defined == Some(program[id].about.name.as_str());
            let rank = if needs_itself { Rank::Unlikely } else { self.rank(program[id].ty(), expected, rank) };
            self.symbols(rank, [Symbol::Definition(id)]);
        }
        let entries = self.entries(kind).into_iter().map(Symbol::Entry);
        self.symbols(if kind.is_some() { Rank::Fitting } else { Rank::Unlikely }, entries);
        if expected.is_some_and(Type::is_optional) {
            self.keywords(Rank::Near, &["none"]);
        }
        if expected.is_some_and(|expected| *expected.required() == Type::Bool) {
            self.keywords(Rank::Fitting, &["true", "false"]);
        }
        if kind.is_some() && !reads_sheet {
            return;
        }
        for id in self.seen(&program.names.functions) {
            self.symbols(self.rank(program[id].ty(), expected, Rank::Usual), [Symbol::Definition(id)]);
        }
        self.all_of(Rank::Usual, &program.names.tables, Symbol::Table);
        for function in built_in_functions().filter(|it| it.name != THROW.0 || site.context == Context::Action) {
            // The book's own names come before built-in ones of the same type.
            let rank = function.result.map_or(Rank::Usual, |ty| self.rank(&ty, expected, Rank::Usual).max(Rank::Near));
            let offer = Completion::new(function.name, Category::Function, function.usage);
            self.found.push((rank, Completion { description: Some(function.description.into()), ..offer }));
        }
        self.keywords(Rank::Unlikely, &["if", "let", "not", "true", "false", "none"]);
        self.keywords(Rank::Usual, if holder == Owner::Sheet { &[] } else { &["this", "sheet"] });
    }

    /// The rank of something of this type, which is `usual` unless the type that is expected says more.
    fn rank(&self, ty: &Type, expected: Option<&Type>, usual: Rank) -> Rank {
        let Some(expected) = expected else { return usual };
        if ty.innermost().widened() == expected.innermost().widened() && ty.depth() <= expected.depth() {
            if usual == Rank::Near { Rank::NearOfType } else { Rank::OfType }
        } else if matches!(ty.innermost(), Type::Invalid | Type::Nothing) {
            Rank::Usual
        } else if self.program.serves(ty.innermost(), expected.innermost()) {
            usual
        } else {
            Rank::Unlikely
        }
    }

    /// The options of the entry whose argument starts at the cursor.
    fn named_arguments(&mut self) {
        let (program, Some(callee)) = (self.program, self.site.callee()) else { return };
        let entries = program.nearest(self.book, program.names.entries.get(callee));
        for option in entries.iter().flat_map(|(_, entry)| &program[*entry].options) {
            let offer = self.offer(Symbol::Definition(*option));
            self.found.push((Rank::Near, Completion { text: format!("{} = ", offer.text), ..offer }));
        }
    }

    fn is_given(&self, id: DefinitionId) -> bool {
        matches!(self.program[id].role, Role::Input | Role::Choice(_))
    }

    /// The declarations of a namespace that the book sees and that no nearer one hides.
    fn seen<T: Copy>(&self, namespace: &Namespace<T>) -> Vec<T> {
        let names = namespace.iter().map(|(name, ..)| name).unique();
        names.flat_map(|name| self.program.nearest(self.book, namespace.get(name))).map(|(_, thing)| thing).collect()
    }

    fn fields(&self, holder: Owner) -> Vec<DefinitionId> {
        let newest_first = self.program.fields_of(holder).into_iter().rev();
        newest_first.filter(|id| self.program.sees(self.book, self.program[*id].about.book)).collect()
    }

    /// The entries of a kind or of all kinds, without removed ones.
    fn entries(&self, kind: Option<KindId>) -> Vec<EntryId> {
        let program = self.program;
        let is_offered = |id: &EntryId| {
            let entry = &program[*id];
            entry.removed.is_none()
                && program.sees(self.book, entry.about.book)
                && kind.map_or(entry.kind != program.built_in.rule, |kind| program.descends(entry.kind, kind))
        };
        program.ids().rev().filter(is_offered).collect()
    }

    fn all_of<T: Copy>(&mut self, rank: Rank, namespace: &Namespace<T>, symbol: fn(T) -> Symbol) {
        self.symbols(rank, self.seen(namespace).into_iter().map(symbol));
    }

    fn symbols(&mut self, rank: Rank, symbols: impl IntoIterator<Item = Symbol>) {
        for symbol in symbols {
            self.found.push((rank, self.offer(symbol)));
        }
    }

    fn offer(&self, symbol: Symbol) -> Completion {
        let (program, about) = (self.program, self.program.about(symbol));
        let description = about.doc.as_deref().map(str::to_owned);
        Completion {
            description,
            ..Completion::new(about.name.as_str(), category(program, symbol), signature(program, symbol))
        }
    }

    fn keywords(&mut self, rank: Rank, words: &[&str]) {
        self.found.extend(words.iter().map(|word| (rank, Completion::new(*word, Category::Keyword, ""))));
    }
}
