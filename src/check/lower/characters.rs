//! Other characters: their names, and what follows the dot after one.

use std::sync::Arc;

use itertools::Itertools;

use super::{Lower, Typed, names::Meaning};
use crate::{
    check::finding::{CallFinding, Callee, CharacterFinding, Finding, Sought, TypeFinding},
    diagnostic::Problem,
    load::CharacterName,
    order::{Ordered, Reorder},
    program::{
        BookId, Books, Builtin, Candidates, CursorContext, DefinitionId, EntryId, Member, NamedCharacter, Names,
        Namespace, Owner, Role, Symbol, Term, TermKind, Type,
    },
    source::Span,
    syntax::{Argument, Expr, ExprKind, Name, NamedBook},
};

/// What tells which entry a name means, where several kinds have one.
#[derive(Clone, Copy)]
pub(super) struct Sequel<'a> {
    pub hint: Option<&'a Type>,
    /// The field that is read from it.
    pub field: Option<&'a str>,
}

impl Lower<'_, '_> {
    /// `NAME from BOOK`
    pub(super) fn character_from(&mut self, span: Span, name: &Name, book: &NamedBook) -> Typed {
        let program = self.program;
        if program.sources.has(span.file) {
            return match program.imported.named.get(&book.span) {
                Some((books, Some(character))) => self.character(span, name, character.clone(), books.clone()),
                // The loader has reported what it could not find, but it does not read the cells of spreadsheets.
                _ if program.books.iter().any(|it| it.files.contains(&span.file)) => self.invalid(span),
                _ => self.fail(CharacterFinding::NotLoaded { name: name.text.clone() }.at(span)),
            };
        }
        match program.typed_character(&name.text, book) {
            Some(Ok(character)) if let Some(position) = program.others.characters.get_index_of(character) => {
                let (home, _) = program.other_character(position);
                self.character(span, name, character.clone(), program.books_seen_in(home, home.top()))
            }
            Some(Err(problem)) => {
                let again =
                    Problem { help: problem.help.clone(), ..Problem::error(problem.code, span, &problem.message) };
                self.checker.report.problems.push(again);
                self.invalid(span)
            }
            _ => self.fail(CharacterFinding::NotLoaded { name: name.text.clone() }.at(span)),
        }
    }

    /// The character that a name means which means nothing else. Where one is needed, a missing one is reported.
    pub(super) fn bare_character(&mut self, name: &Name, hint: Option<&Type>) -> Option<Typed> {
        let (program, all) = (self.program, &self.program.character_names);
        let nearest = program.nearest(self.book, all.get(&name.text));
        let Some(&(book, mut id)) = nearest.first() else {
            let is_meant = matches!(hint?.innermost(), Type::Character(_)) && name.text.starts_with(char::is_uppercase);
            return is_meant.then(|| {
                let mut resolver = self.resolver();
                match resolver.suggestion(name, &Sought::Character, resolver.visible(all)) {
                    Some(suggestion) => self
                        .fail(CharacterFinding::NoSuchCharacter { name: name.text.clone(), suggestion }.at(name.span)),
                    None => self.invalid(name.span),
                }
            });
        };
        if nearest.iter().any(|(other, _)| *other != book) {
            match self.resolver().settle_clash(name, &nearest, Symbol::Character) {
                Some(own) => id = own,
                None => return Some(self.invalid(name.span)),
            }
        }
        // It is computed with all that is loaded with it.
        Some(self.character(name.span, name, program.character_name(id), program.books_seen_by(program.top())))
    }

    fn character(&mut self, span: Span, written: &Name, name: CharacterName, books: Books) -> Typed {
        let character = Arc::new(NamedCharacter { name, books: books.clone() });
        // A book is checked before its characters have their numbers, so its notes on them are taken later.
        if self.program.editing.is_empty() {
            self.checker.report.characters.push((written.span, character.clone()));
        } else {
            self.checker.report.refer_to_character(self.program, written.span, &character.name);
        }
        Typed::new(span, TermKind::Character(character), Type::Character(books))
    }

    /// The formula before a call's dot, checked, if it is a character. One with an error counts too, unless it is a
    /// name that may need its field. The caller checks any other again and fails, so nested calls are checked twice at most.
    pub(super) fn as_character(&mut self, formula: &Expr) -> Option<Typed> {
        let (first, was_broken) = (self.checker.report.findings.len(), std::mem::take(&mut self.broken));
        let typed = self.expression(formula, None);
        let has_error = std::mem::replace(&mut self.broken, was_broken);
        if matches!(typed.ty.required(), Type::Character(_))
            || (has_error && !matches!(formula.kind, ExprKind::Name(_)))
        {
            self.broken |= has_error;
            return Some(typed);
        }
        // Findings elsewhere are those of formulas that were checked for their types.
        let later = self.checker.report.findings.split_off(first);
        self.checker.report.findings.extend(later.into_iter().filter(|finding| !formula.span.contains(finding.span)));
        None
    }

    /// What a bare name means in a section's row whose item is another character's, or another character.
    pub(super) fn of_foreign_row(&mut self, name: &Name, sequel: Sequel) -> Option<Typed> {
        let position = self.locals.iter().rposition(|local| local.name == "it").filter(|_| self.fields_first)?;
        let row = self.local_at(Span { end: name.span.start, ..name.span }, position);
        if self.is_of_row(&row.ty, &name.text) {
            return Some(self.of_character(name.span, row, name, false, sequel));
        }
        let field = self.field_of_another_book(&row.term, self.holder, name)?;
        let this = self.this(name.span);
        Some(self.read_field(name.span, this, field))
    }

    /// Whether a bare name means a value of a row's item, if that is a character.
    pub(super) fn is_of_row(&self, row: &Type, name: &str) -> bool {
        let Type::Character(books) = row else { return false };
        name == "name"
            || self.program.known_as(|names| Some(&names.values), name).iter().any(|(book, _)| books.contains(book))
    }

    /// `character.name`: a value, an entry, or the character's name.
    pub(super) fn of_character(
        &mut self,
        span: Span,
        owner: Typed,
        name: &Name,
        optional: bool,
        sequel: Sequel,
    ) -> Typed {
        let Type::Character(books) = owner.ty.required().clone() else { return self.invalid(span) };
        let program = self.program;
        let values = program.known_as(|names| Some(&names.values), &name.text);
        let values =
            values.into_iter().filter(|(_, id)| !program[*id].private).map(|(book, id)| (book, Meaning::Value(id)));
        let entries = self.entries_of_character(&books, name, sequel).into_iter();
        let all = values.chain(entries.map(|(book, entry)| (book, Meaning::Entry(entry)))).collect_vec();
        let (member, ty) = match self.one_meaning(name, program.nearest_among(&books, &all)) {
            Ok(Some(Meaning::Value(id) | Meaning::Field(id))) => (Member::Value(id), self.type_read_at(name.span, id)),
            Ok(Some(Meaning::Entry(entry))) => (Member::Entry(entry, None), program.entry_type(entry)),
            Ok(None) if name.text == "name" => (Member::Name, Type::Text),
            Ok(None) => return self.no_such_member(&books, name, false),
            Err(()) => return self.invalid(span),
        };
        self.member(span, owner, (name, optional), member, ty)
    }

    /// `character.name(arguments)`: a function's result, or an entry with its options.
    pub(super) fn call_of_character(
        &mut self,
        span: Span,
        owner: Typed,
        (name, optional): (&Name, bool),
        arguments: &[Argument],
        hint: Option<&Type>,
    ) -> Typed {
        let Type::Character(books) = owner.ty.required().clone() else { return self.invalid(span) };
        let program = self.program;
        let functions = program.known_as(|names| Some(&names.functions), &name.text);
        let mut all = functions.into_iter().map(|(book, id)| (book, Meaning::Value(id))).collect_vec();
        all.retain(|(book, _)| books.contains(book));
        if all.is_empty() {
            let field = arguments.iter().find_map(|argument| Some(self.source(argument.name.as_ref()?.span)));
            let entries = self.entries_of_character(&books, name, Sequel { hint, field });
            all.extend(entries.into_iter().map(|(book, entry)| (book, Meaning::Entry(entry))));
        }
        let (member, ty) = match self.one_meaning(name, program.nearest_among(&books, &all)) {
            Ok(Some(Meaning::Value(id) | Meaning::Field(id))) => {
                let arguments = self.function_arguments(span, id, arguments);
                (Member::Call(id, arguments), self.type_read_at(name.span, id))
            }
            Ok(Some(Meaning::Entry(entry))) if let Some(given) = self.options_given(&books, entry, arguments) => {
                (Member::Entry(entry, Some(given)), program.entry_type(entry))
            }
            Ok(None) => return self.no_such_member(&books, name, true),
            _ => return self.invalid(span),
        };
        self.member(span, owner, (name, optional), member, ty)
    }

    fn member(&mut self, span: Span, owner: Typed, (name, optional): (&Name, bool), member: Member, ty: Type) -> Typed {
        if owner.ty.is_optional() && !optional {
            return self.fail(TypeFinding::MaybeNone { field: Some(name.text.clone()), ty }.at(owner.term.span));
        }
        let ty = if owner.ty.is_optional() { ty.optional() } else { ty };
        self.of_the_character(span, TermKind::OfCharacter(Box::new(owner.term), Box::new(member)), ty)
    }

    /// The entries of these books that a name may mean; if some fit what follows, only those.
    fn entries_of_character(&self, books: &[BookId], name: &Name, sequel: Sequel) -> Candidates<EntryId> {
        let program = self.program;
        let (kind, own) =
            name.text.split_once("::").map_or((None, name.text.as_str()), |(kind, own)| (Some(kind), own));
        let is_of_kind = |entry: EntryId| {
            kind.is_none_or(|name| program.lineage(program[entry].kind).any(|it| program[it].about.name == name))
        };
        let mut entries = program.known_as(|names| Some(&names.entries), own);
        entries.retain(|(book, entry)| books.contains(book) && is_of_kind(*entry));
        let mut prefer = |fits: &dyn Fn(EntryId) -> bool| {
            if entries.iter().any(|(_, entry)| fits(*entry)) {
                entries.retain(|(_, entry)| fits(*entry));
            }
        };
        let expected = sequel.hint.and_then(Type::kind);
        prefer(&|entry| expected.is_some_and(|kind| program.descends(program[entry].kind, kind)));
        prefer(&|entry| sequel.field.is_some_and(|field| !program.known_fields(Owner::Entry(entry), field).is_empty()));
        entries
    }

    /// The one meaning that counts, if there is any. Several of equal rank are reported.
    fn one_meaning(&mut self, name: &Name, mut nearest: Candidates<Meaning>) -> Result<Option<Meaning>, ()> {
        nearest.reorder_by_key(|(_, meaning)| *meaning);
        let Some(&(book, first)) = nearest.first() else { return Ok(None) };
        let entry = |(_, meaning): &(_, Meaning)| if let Meaning::Entry(entry) = meaning { Some(*entry) } else { None };
        if let Some(entries) = nearest.iter().map(entry).collect::<Option<Vec<_>>>().filter(|all| all.len() > 1) {
            self.fail(CharacterFinding::SeveralEntries { name: name.text.clone(), entries }.at(name.span));
            return Err(());
        }
        if nearest.iter().any(|(other, _)| *other != book) {
            return self.resolver().settle_clash(name, &nearest, Meaning::symbol).map(Some).ok_or(());
        }
        if self.program.is_loaded(book) && !name.text.contains(':') {
            self.checker.report.refer(name.span, first.symbol());
        }
        Ok(Some(first))
    }

    /// The options that arguments give to an entry of these books, and those arguments.
    fn options_given(
        &mut self,
        books: &[BookId],
        entry: EntryId,
        arguments: &[Argument],
    ) -> Option<(Vec<DefinitionId>, Vec<Term>)> {
        let program = self.program;
        let added = program.owners(Owner::Entry(entry)).filter_map(|owner| program.imported.names.fields.get(&owner));
        let added =
            added.flat_map(Namespace::iter).map(|(.., id)| id).filter(|id| matches!(program[*id].role, Role::Option));
        let options = program[entry].options.iter().copied().chain(added.ordered()).unique();
        let options = options.filter(|id| books.contains(&program[*id].about.book)).collect_vec();
        let names = options.iter().map(|option| program[*option].about.name.as_str()).collect_vec();
        let sorted = self.sort_arguments(Callee::Entry(entry), &names, arguments)?;
        let given = options.into_iter().zip(sorted).filter_map(|(option, argument)| {
            let ty = self.type_read_at(argument?.value.span, option);
            Some((option, self.outside_chance(|this| argument.map(|argument| this.expect(&argument.value, &ty)))?))
        });
        Some(given.unzip())
    }

    fn no_such_member(&mut self, books: &Books, name: &Name, is_call: bool) -> Typed {
        fn of_books<'n, T: Copy>(
            books: &[BookId],
            all: &'n Namespace<T>,
            symbol: fn(T) -> Symbol,
        ) -> Vec<(&'n str, Symbol)> {
            all.iter().filter(|(_, book, _)| books.contains(book)).map(|(name, _, it)| (name, symbol(it))).collect()
        }
        let program = self.program;
        let both: [&Names; 2] = [&program.names, &program.imported.names];
        let functions = both.map(|names| of_books(books, &names.functions, Symbol::Definition)).concat();
        let values = both.map(|names| of_books(books, &names.values, Symbol::Definition)).concat();
        let entries = both.map(|names| of_books(books, &names.entries, Symbol::Entry)).concat();
        let offered =
            || CursorContext::OfCharacter(values.iter().chain(&functions).chain(&entries).map(|it| it.1).collect());
        if self.checker.report.note_cursor(name, offered) {
            self.checker.report.note_cursor(name, || CursorContext::Words(vec!["name".into()]));
            return self.invalid(name.span);
        }
        if !is_call && functions.iter().any(|(known, _)| *known == name.text) {
            return self.fail(CharacterFinding::FunctionWithoutArguments { name: name.text.clone() }.at(name.span));
        }
        if is_call && values.iter().any(|(known, _)| *known == name.text) {
            return self.fail(CallFinding::NotCallable.at(name.span));
        }
        let known = if is_call { &functions } else { &values }.iter().chain(&entries).map(|(name, _)| *name);
        match self.resolver().suggestion(name, &Sought::DiceField, known.chain(["name"])) {
            Some(suggestion) => {
                let (books, text) = (books.clone(), name.text.clone());
                self.fail(CharacterFinding::NoSuchMember { name: text, books, is_call, suggestion }.at(name.span))
            }
            None => self.invalid(name.span),
        }
    }

    /// The type of a definition that is read at `span`. That of an imported one cannot be reported anywhere else.
    pub(super) fn type_read_at(&mut self, span: Span, id: DefinitionId) -> Type {
        let (ty, definition) = (self.checker.type_of(id), &self.program[id]);
        let lacks_one =
            matches!(&definition.role, Role::Function(all) if all.iter().any(|(_, ty)| *ty == Type::Invalid));
        if !self.program.is_loaded(id) && (ty == Type::Invalid || lacks_one) {
            return self.fail(CharacterFinding::TypeUnknown(id).at(span)).ty;
        }
        ty
    }

    /// A field that this book does not see, but that the pick has if it comes from another character.
    pub(super) fn field_of_another_book(&mut self, pick: &Term, holder: Owner, name: &Name) -> Option<DefinitionId> {
        let program = self.program;
        let is_ours = match pick.kind {
            TermKind::Read(id) => program[id].choice().is_some(),
            TermKind::Constant(_) | TermKind::This | TermKind::Pick(..) => true,
            _ => false,
        };
        let is_seen = || !program.nearest(self.book, &program.fields_named(holder, &name.text)).is_empty();
        if is_ours || (program.imported.named.is_empty() && program.imported.books.is_empty()) || is_seen() {
            return None;
        }
        let named = program.imported.named.values().flat_map(|(books, _)| books.iter().copied());
        let books = named.chain(program.known_books().filter(|book| !program.is_loaded(*book))).unique().collect_vec();
        let nearest = program.nearest_among(&books, &program.known_fields(holder, &name.text));
        let (_, id) = *nearest.iter().find(|(_, id)| !program[*id].private)?;
        if nearest.len() > 1 {
            return Some(self.resolver().settle_clash(name, &nearest, Symbol::Definition).unwrap_or(id));
        }
        Some(id)
    }

    /// Reads the budget of another character's choice, or what it has spent.
    pub(super) fn part_of_other_choice(
        &mut self,
        span: Span,
        choice: DefinitionId,
        name: &Name,
        read: TermKind,
    ) -> Typed {
        if name.text == "budget" && !self.program.may_have_budget(choice) {
            self.resolver().unknown(name, Sought::Budget { choice }, []);
            return self.invalid(span);
        }
        let may_be_none = |owner: &Term| self.source(Span { start: owner.span.end, ..span }).starts_with("?.");
        let is_optional =
            matches!(&read, TermKind::OfCharacter(owner, _) | TermKind::Field(owner, _) if may_be_none(owner));
        Typed::new(span, read, if is_optional { Type::Number.optional() } else { Type::Number })
    }

    /// `taken(character.Entry)`
    pub(super) fn picks_of_character(&mut self, span: Span, entry: &Expr) -> Typed {
        match self.expression(entry, None) {
            Typed { term: term @ Term { kind: TermKind::OfCharacter(..), .. }, ty: ty @ Type::Entry(_, Some(_)) } => {
                Typed::new(span, TermKind::Builtin(Builtin::PicksOf, vec![term]), ty.list())
            }
            Typed { ty: Type::Invalid, .. } => self.invalid(span),
            _ => self.wrong_arguments(span, "taken"),
        }
    }

    /// Whether a term is sure to be a value, a pick or a field of another character.
    pub fn is_of_another_character(&self, term: &Term) -> bool {
        match &term.kind {
            TermKind::OfCharacter(..) => true,
            TermKind::Field(owner, id) => !self.program.is_loaded(*id) || self.is_of_another_character(owner),
            TermKind::Index(inner, _) | TermKind::Repeat(inner, _) => self.is_of_another_character(inner),
            TermKind::List(items) => items.iter().any(|item| self.is_of_another_character(item)),
            _ => false,
        }
    }

    /// Whether a formula is sure to give another character's picks.
    pub fn is_another_characters_pick(&self, typed: &Typed) -> bool {
        let Type::Entry(kind, entry) = *typed.ty.innermost() else { return false };
        let is_loaded = self.program.is_loaded(kind) && entry.is_none_or(|entry| self.program.is_loaded(entry));
        !is_loaded || self.is_of_another_character(&typed.term)
    }

    /// The error for a character who lacks a book of the type that is needed, alone or in a list.
    pub(super) fn lacks_book(&self, typed: &Typed, needed: &Type) -> Option<Finding> {
        let (Type::Character(has), Type::Character(needed)) = (typed.ty.innermost(), needed.innermost()) else {
            return None;
        };
        let items = if let TermKind::List(items) = &typed.term.kind { items.as_slice() } else { &[] };
        let named = items.iter().filter_map(|item| match &item.kind {
            TermKind::Character(character) => Some((item.span, &character.books)),
            _ => None,
        });
        named.chain([(typed.term.span, has)]).find_map(|(span, has)| {
            let lacking = needed.iter().copied().filter(|book| !has.contains(book)).collect_vec();
            let is_used = |book: &BookId| lacking.iter().any(|other| other != book && self.program.sees(*other, *book));
            let book = *lacking.iter().find(|book| !is_used(book))?;
            Some(CharacterFinding::LacksBook { book, has: has.clone() }.at(span))
        })
    }
}
