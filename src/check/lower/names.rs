//! What a bare name means: a local, a field, a value of the sheet or an entry.

use itertools::Itertools;

use super::{Lower, Typed, built_in::is_built_in_function};
use crate::{
    check::{
        finding::{Confidence, NameFinding, OtherSense, Sought, Suggestion, TableFinding},
        resolve::unknown_name,
    },
    order::Reorder,
    program::{Candidates, CursorContext, DefinitionId, EntryId, KindId, Owner, Role, Symbol, TableId, TermKind, Type},
    source::Span,
    suggest,
    syntax::{Expr, ExprKind, Name},
};

/// What a name that is no local can mean, in the order of precedence within one book.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    Field(DefinitionId),
    Value(DefinitionId),
    Entry(EntryId),
}

impl Meaning {
    pub(super) fn symbol(self) -> Symbol {
        match self {
            Self::Field(id) | Self::Value(id) => Symbol::Definition(id),
            Self::Entry(id) => Symbol::Entry(id),
        }
    }
}

impl Lower<'_, '_> {
    /// Checks a bare name. Which entry it means is settled by `hint`, or by the `field` that is read from it.
    pub(super) fn name(&mut self, name: &Name, hint: Option<&Type>, field: Option<&str>) -> Typed {
        if let Some(local) = self.local(name.span, &name.text) {
            return local;
        }
        let context = || CursorContext::Formula {
            holder: self.holder,
            locals: self.locals.iter().map(|local| (local.name.clone(), local.ty.clone())).collect(),
            expected: hint.cloned(),
            reads_sheet: self.constant.is_none(),
            amends: self.amends.is_some(),
        };
        if self.checker.report.note_cursor(name, context) {
            return self.invalid(name.span);
        }
        if let Some(of_row) = self.of_foreign_row(name, super::characters::Sequel { hint, field }) {
            return of_row;
        }
        // Most names are a value of the sheet and nothing else, which needs no ranking.
        let names = &self.program.names;
        if let (&[(book, id)], Owner::Sheet) = (names.values.get(&name.text), self.holder)
            && self.program.sees(self.book, book)
            && names.entries.get(&name.text).is_empty()
        {
            self.checker.report.refer(name.span, Symbol::Definition(id));
            return self.read_named_value(name, id);
        }
        let meanings = self.meanings(&name.text, hint.and_then(Type::kind), field);
        match self.settle(name, &meanings) {
            Some(Meaning::Field(id)) => {
                let this = self.this(name.span);
                self.read_field(name.span, this, id)
            }
            Some(Meaning::Value(id)) => self.read_named_value(name, id),
            Some(Meaning::Entry(entry)) => self.bare_entry(name.span, entry),
            None if meanings.is_empty() => {
                self.bare_character(name, hint).unwrap_or_else(|| self.unknown_name(name, hint))
            }
            None => self.invalid(name.span),
        }
    }

    pub fn is_local(&self, name: &str) -> bool {
        self.locals.iter().any(|local| local.name == name)
    }

    pub(super) fn local(&mut self, span: Span, name: &str) -> Option<Typed> {
        let position = self.locals.iter().rposition(|local| local.name == name)?;
        if let Some(bound_at) = self.locals[position].span {
            self.checker.report.refer_to_local(span, bound_at, &self.locals[position].ty);
        }
        Some(self.local_at(span, position))
    }

    /// Reads the local at this position.
    pub fn local_at(&mut self, span: Span, position: usize) -> Typed {
        self.locals[position].read = true;
        Typed::new(span, TermKind::Local(position), self.locals[position].ty.clone())
    }

    /// What the nearest books declare under a name, by precedence.
    pub(super) fn meanings(&self, name: &str, kind: Option<KindId>, field: Option<&str>) -> Candidates<Meaning> {
        let program = self.program;
        let mut all: Candidates<_> =
            program.names.values.get(name).iter().map(|&(book, id)| (book, Meaning::Value(id))).collect();
        if self.holder != Owner::Sheet {
            for (book, id) in program.nearest(self.book, &program.fields_named(self.holder, name)) {
                let always_near = self.fields_first || program[id].owner == Owner::EveryKind;
                all.push((if always_near { self.book } else { book }, Meaning::Field(id)));
            }
        }
        all.extend(
            self.entries_named(name, kind, field).into_iter().map(|(book, entry)| (book, Meaning::Entry(entry))),
        );
        let mut nearest = program.nearest(self.book, &all);
        nearest.reorder_by_key(|(_, meaning)| *meaning);
        nearest
    }

    /// The entries of this name; if some are of the `kind` or have the `field`, only those.
    pub(super) fn entries_named(&self, name: &str, kind: Option<KindId>, field: Option<&str>) -> Candidates<EntryId> {
        let program = self.program;
        let all = program.names.entries.get(name).iter().copied();
        let mut entries: Candidates<_> = all.filter(|(book, _)| program.sees(self.book, *book)).collect();
        let mut prefer = |fits: &dyn Fn(EntryId) -> bool| {
            if entries.len() > 1 && entries.iter().any(|(_, entry)| fits(*entry)) {
                entries.retain(|(_, entry)| fits(*entry));
            }
        };
        if let Some(kind) = kind {
            prefer(&|entry| program.descends(program[entry].kind, kind));
            prefer(&|entry| program.descends(kind, program[entry].kind) || program.descends(program[entry].kind, kind));
        }
        if let Some(field) = field {
            prefer(&|entry| !program.fields_named(Owner::Entry(entry), field).is_empty());
            prefer(&|entry| !program.actions_named(Owner::Entry(entry), field).is_empty());
        }
        entries
    }

    /// The one meaning that counts. Several of equal rank are reported.
    pub(super) fn settle(&mut self, name: &Name, meanings: &[(crate::program::BookId, Meaning)]) -> Option<Meaning> {
        let &(book, mut first) = meanings.first()?;
        if meanings.len() > 1 {
            let entry =
                |(_, meaning): &(_, Meaning)| if let Meaning::Entry(entry) = meaning { Some(*entry) } else { None };
            let entries = meanings.iter().map(entry).collect::<Option<Vec<_>>>();
            if let Some(entries) =
                entries.filter(|entries| entries.iter().map(|entry| self.program[*entry].kind).all_unique())
            {
                self.resolver().several_kinds(name, &entries);
                return None;
            }
            if meanings.iter().any(|(other, _)| *other != book) {
                first = self.resolver().settle_clash(name, meanings, Meaning::symbol)?;
            }
        }
        self.checker.report.refer(name.span, first.symbol());
        Some(first)
    }

    /// Whether this is a bare name that several kinds hold, so that it needs a hint.
    pub fn needs_hint(&self, expression: &Expr) -> bool {
        match &expression.kind {
            ExprKind::Name(name) => !self.is_local(name) && self.entries_named(name, None, None).len() > 1,
            ExprKind::Call { callee: inner, .. }
            | ExprKind::Group(inner)
            | ExprKind::Conditional { item: inner, .. } => self.needs_hint(inner),
            ExprKind::List(items) => !items.is_empty() && items.iter().all(|item| self.needs_hint(item)),
            _ => false,
        }
    }

    pub(super) fn bare_entry(&self, span: Span, entry: EntryId) -> Typed {
        Typed::constant(span, entry, self.program.entry_type(entry))
    }

    pub(super) fn read_value(&mut self, span: Span, id: DefinitionId) -> Typed {
        if !self.may_read_sheet(span) {
            return self.invalid(span);
        }
        Typed::new(span, TermKind::Read(id), self.checker.type_of(id))
    }

    pub(super) fn read_field(&mut self, span: Span, owner: Typed, id: DefinitionId) -> Typed {
        let ty = match self.program[id].role {
            Role::Entry => owner.ty.required().clone(),
            Role::Input | Role::Choice(_) | Role::Copies if !self.may_read_sheet(span) => return self.invalid(span),
            _ => self.type_read_at(span, id),
        };
        let ty = if owner.ty.is_optional() { ty.optional() } else { ty };
        Typed::new(span, TermKind::Field(Box::new(owner.term), id), ty)
    }

    pub(super) fn this(&mut self, span: Span) -> Typed {
        match self.holder {
            Owner::Kind(kind) => Typed::new(span, TermKind::This, Type::Entry(kind, None)),
            Owner::Entry(entry) => Typed::new(span, TermKind::This, self.program.entry_type(entry)),
            Owner::Sheet | Owner::EveryKind => self.fail(NameFinding::ThisOutsideEntry.at(span)),
        }
    }

    pub(super) fn it(&mut self, span: Span) -> Typed {
        if let Some(table) = self.table_of_cell() {
            self.locals[0].ty = self.type_of_key(table);
            return self.local_at(span, 0);
        }
        self.local(span, "it").unwrap_or_else(|| self.fail(NameFinding::ItOutsideChoice.at(span)))
    }

    /// The type of `it` in a cell. Whole keys make it an `Int`, unless the column is one of fractions.
    fn type_of_key(&mut self, table: TableId) -> Type {
        let column = self.definition.and_then(|column| self.program[column].ty.get());
        match self.checker.key_types(table).into_iter().next().unwrap_or(Type::Invalid) {
            Type::Number if column.map(Type::required) != Some(&Type::Number) && self.checker.has_whole_keys(table) => {
                Type::Int
            }
            ty => ty,
        }
    }

    /// Whether the formula is a cell that has read `it` as a whole number.
    pub fn reads_whole_key(&self) -> bool {
        self.table_of_cell().is_some() && self.locals[0].ty == Type::Int
    }

    /// The named table, other than a grid, whose written cell the formula is.
    fn table_of_cell(&self) -> Option<TableId> {
        self.program[self.definition?].table().filter(|_| !self.in_grid && !self.locals.is_empty())
    }

    /// Reads a value of the sheet by its bare name, which in a cell may be meant as the table's key.
    fn read_named_value(&mut self, name: &Name, id: DefinitionId) -> Typed {
        if self.table_of_cell().is_some_and(|table| self.program[table].key_label == name.text) {
            self.checker.report.add(TableFinding::ReadsNamesakeOfKey.at(name.span));
        }
        self.read_value(name.span, id)
    }

    fn unknown_name(&mut self, name: &Name, hint: Option<&Type>) -> Typed {
        let (program, text) = (self.program, name.text.as_str());
        if self.resolver().is_excused(name) || program.is_orphaned(self.holder) {
            return self.invalid(name.span);
        }
        if !self.checker.report.worth_suggesting() {
            return self.fail(unknown_name(name, Sought::Anything, Suggestion::default()));
        }
        if let Some(finding) = self.wrongly_joined(name).or_else(|| self.foreign_dice(name)) {
            return self.fail(finding);
        }
        let word = match text.to_lowercase().as_str() {
            "true" | "yes" => Some("true"),
            "false" | "no" => Some("false"),
            "none" | "null" | "nil" | "nothing" => Some("none"),
            "self" => Some("this"),
            _ => None,
        };
        let fields = program.fields_of(self.holder).into_iter().map(|field| program[field].about.name.as_str());
        let locals = self.locals.iter().map(|local| local.name.clone()).filter(|name| !name.is_empty()).collect_vec();
        let mut known = locals.iter().map(|name| name.as_str()).chain(fields).collect_vec();
        if self.constant.is_none() {
            known.extend(self.resolver().visible(&program.names.values));
        }
        if hint.is_none() {
            known.extend(self.resolver().visible(&program.character_names));
        }
        let expected = hint.and_then(Type::kind);
        let resolver = self.resolver();
        let mut entries =
            expected.map_or_else(|| resolver.visible(&program.names.entries), |kind| resolver.entry_names(kind));
        let differs_in_case = known.iter().chain(&entries).any(|known| suggest::same_but_for_case(text, known));
        if let Some(word) = word.filter(|_| !differs_in_case) {
            let is_certain =
                word.eq_ignore_ascii_case(text) && word != "none" && hint.is_none_or(|ty| *ty == Type::Bool);
            let confidence = if is_certain { Confidence::Certain } else { Confidence::Likely };
            return self
                .fail(NameFinding::ForeignWord { name: name.text.clone(), keyword: word, confidence }.at(name.span));
        }
        if let Some(sense) = self.other_sense(text).filter(|_| !differs_in_case) {
            return self.fail(NameFinding::CannotStandAlone { name: name.text.clone(), sense }.at(name.span));
        }
        let sought = match (expected, hint.map(Type::required)) {
            (Some(kind), _) if !entries.is_empty() => {
                Sought::ValueOfKind { kind, entries: entries.iter().copied().map_into().collect() }
            }
            (_, Some(Type::Text)) => {
                // No entry is a text, so only a value could be meant instead.
                entries.clear();
                Sought::Text
            }
            _ => Sought::Anything,
        };
        let Some(mut suggestion) = self.resolver().suggestion(name, &sought, known.into_iter().chain(entries)) else {
            return self.invalid(name.span);
        };
        // The word may lack its quotes; and in `strength = Strength * 2`, a small letter would only make a loop.
        let computed = self.definition.map(|id| &program[id]);
        let is_untyped_cell = hint.is_none() && computed.is_some_and(|computed| computed.table().is_some());
        let own_name = computed.map(|computed| &computed.about.name);
        if let Some((meant, confidence @ Confidence::Certain)) = &mut suggestion.meant
            && (matches!(sought, Sought::Text) || is_untyped_cell || own_name == Some(meant))
        {
            *confidence = Confidence::Likely;
        }
        self.fail(unknown_name(name, sought, suggestion))
    }

    /// What a name means that is declared, but as nothing that can stand alone in a formula.
    pub(super) fn other_sense(&self, name: &str) -> Option<OtherSense> {
        let (program, names) = (self.program, &self.program.names);
        if let Some((_, table)) = program.nearest(self.book, names.tables.get(name)).first() {
            return Some(OtherSense::Table(*table));
        }
        if !program.nearest(self.book, names.kinds.get(name)).is_empty() {
            return Some(OtherSense::Kind);
        }
        let has_field =
            |kind: &KindId| names.fields.get(&Owner::Kind(*kind)).is_some_and(|own| !own.get(name).is_empty());
        if let Some(kind) =
            program.ids().filter(|kind: &KindId| program.sees(self.book, program[*kind].about.book)).find(has_field)
        {
            return Some(OtherSense::Field { kind, has_it: self.is_local("it") });
        }
        match name {
            "level" if program.levels.is_none() => Some(OtherSense::Level),
            "nth" => Some(OtherSense::Nth),
            "copies" => Some(OtherSense::Copies),
            _ if is_built_in_function(name) || !program.nearest(self.book, names.functions.get(name)).is_empty() => {
                Some(OtherSense::Function)
            }
            _ if self.has_action_named(name) => Some(OtherSense::Action),
            _ => None,
        }
    }
}
