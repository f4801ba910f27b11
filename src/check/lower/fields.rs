//! `owner.name` and `owner[key]`: fields of entries, dice and choices, cells of tables, and items of lists.

use super::{Lower, Typed, characters::Sequel, names::Meaning};
use crate::{
    check::finding::{FieldAdvice, FormulaFinding, NameFinding, Sought, TypeFinding},
    program::{Builtin, CursorContext, DefinitionId, Member, Owner, Role, Symbol, TableId, Term, TermKind, Type},
    source::Span,
    syntax::{Expr, ExprKind, Name},
};

const DICE_FIELDS: [(&str, Builtin, Type); 7] = [
    ("min", Builtin::DiceMin, Type::Int),
    ("max", Builtin::DiceMax, Type::Int),
    ("mean", Builtin::DiceMean, Type::Number),
    ("count", Builtin::DiceCount, Type::Int),
    ("sides", Builtin::DiceSides, Type::Int),
    ("dice", Builtin::DiceAlone, Type::Dice),
    ("flat", Builtin::DiceFlat, Type::Int),
];

impl Lower<'_, '_> {
    pub(super) fn field(
        &mut self,
        span: Span,
        owner: &Expr,
        name: &Name,
        optional: bool,
        hint: Option<&Type>,
    ) -> Typed {
        self.field_before(span, owner, name, optional, Sequel { hint, field: None })
    }

    fn field_before(&mut self, span: Span, owner: &Expr, name: &Name, optional: bool, sequel: Sequel) -> Typed {
        if self.is_the_sheet(owner, name) {
            let values = &self.program.names.values;
            let found = self.resolver().require(values, name, Symbol::Definition, Sought::SheetValue);
            return if let Some(id) = found { self.read_value(span, id) } else { self.invalid(span) };
        }
        let may_lack_owner = matches!(owner.ungrouped().kind, ExprKind::Field { optional: true, .. });
        let owner = match &owner.kind {
            ExprKind::Index { owner: table, keys }
                if let Some(table) = self.table_named(table).filter(|id| !self.program[*id].is_grid) =>
            {
                return self.table_cell(span, table, keys, name);
            }
            ExprKind::Name(text) => {
                let typed = self.name(&Name { text: text.clone(), span: owner.span }, None, Some(&name.text));
                self.narrowed(typed)
            }
            ExprKind::Field { owner: inner, name: first, optional } => {
                let sequel = Sequel { hint: None, field: Some(&name.text) };
                let typed = crate::stack::deeper(|| self.field_before(owner.span, inner, first, *optional, sequel));
                self.broken |= typed.ty == Type::Invalid;
                self.narrowed(typed)
            }
            _ => self.expression(owner, None),
        };
        if let Some(part) = self.part_of_choice(&owner, name) {
            let typed = self.read_part_of_choice(span, owner.term, part, name);
            return if may_lack_owner { Typed { ty: typed.ty.optional(), ..typed } } else { typed };
        }
        let field = match owner.ty.required() {
            Type::Invalid => return self.invalid(span),
            Type::Character(_) => return self.of_character(span, owner, name, optional, sequel),
            Type::Entry(kind, entry) => {
                let holder = entry.map_or(Owner::Kind(*kind), Owner::Entry);
                self.field_of_another_book(&owner.term, holder, name).or_else(|| self.entry_field(holder, name)).map(Ok)
            }
            Type::Dice => self.dice_field(name).map(Err),
            _ => {
                let finding =
                    FormulaFinding::NoFields { owner: owner.term.span, ty: owner.ty, field: name.text.clone() };
                return self.fail(finding.at(name.span));
            }
        };
        match field {
            Some(field) if owner.ty.is_optional() && !optional => {
                let ty = field.map_or_else(|(_, ty)| ty, |id| self.checker.type_of(id));
                self.fail(TypeFinding::MaybeNone { field: Some(name.text.clone()), ty }.at(owner.term.span))
            }
            Some(Ok(id)) => self.read_field(span, owner, id),
            Some(Err((built_in, ty))) => {
                let ty = if owner.ty.is_optional() { ty.optional() } else { ty };
                Typed::new(span, TermKind::Builtin(built_in, vec![owner.term]), ty)
            }
            None => self.invalid(span),
        }
    }

    /// Whether this is the word `sheet`, and nothing that has that name.
    fn is_the_sheet(&self, owner: &Expr, field: &Name) -> bool {
        let ExprKind::Name(name) = &owner.kind else { return false };
        let is_value = || !self.program.names.values.get(&field.text).is_empty();
        name == "sheet" && !self.is_local(name) && (self.meanings(name, None, None).is_empty() || is_value())
    }

    /// `choice.budget` or `choice.spent`, if that is what this is.
    fn part_of_choice(&mut self, owner: &Typed, name: &Name) -> Option<DefinitionId> {
        let id = match &owner.term.kind {
            TermKind::Read(id) | TermKind::Field(_, id) => *id,
            TermKind::OfCharacter(_, member) if let Member::Value(id) = **member => id,
            _ => return None,
        };
        let choice = self.program[id].choice()?;
        self.checker.report.note_cursor(name, || CursorContext::Words(vec!["budget".into(), "spent".into()]));
        let part =
            [("budget", choice.budget), ("spent", choice.spent)].into_iter().find(|(part, _)| *part == name.text)?.1;
        let is_a_field = matches!(owner.ty.required(), Type::Entry(kind, _)
            if !self.program.fields_named(Owner::Kind(*kind), &name.text).is_empty());
        (!is_a_field).then_some(part)
    }

    /// Reads the budget of a choice, or what it has spent.
    fn read_part_of_choice(&mut self, span: Span, choice: Term, part: DefinitionId, name: &Name) -> Typed {
        let (id, pick) = match choice.kind {
            TermKind::Read(id) => (id, None),
            TermKind::Field(pick, id) if self.program.is_loaded(id) => (id, Some(pick)),
            TermKind::Field(pick, id) => return self.part_of_other_choice(span, id, name, TermKind::Field(pick, part)),
            TermKind::OfCharacter(character, member) if let Member::Value(id) = *member => {
                let read = TermKind::OfCharacter(character, Member::Value(part).into());
                return self.part_of_other_choice(span, id, name, read);
            }
            _ => return self.invalid(span),
        };
        let holder = match pick.as_deref() {
            Some(Term { kind: TermKind::This, .. }) if self.program.reaches(self.program[id].owner, self.holder) => {
                self.holder
            }
            Some(Term { kind: TermKind::Pick(entry, _), .. }) => Owner::Entry(*entry),
            other => other.and_then(Term::constant_entry).map_or(self.program[id].owner, Owner::Entry),
        };
        if matches!(self.program[part].role, Role::Budget) && !self.program.has_budget(id, holder) {
            self.resolver().unknown(name, Sought::Budget { choice: id }, []);
            return self.invalid(span);
        }
        match pick {
            Some(pick) => Typed::new(span, TermKind::Field(pick, part), Type::Number),
            None => self.read_value(span, part),
        }
    }

    fn entry_field(&mut self, holder: Owner, name: &Name) -> Option<DefinitionId> {
        let program = self.program;
        let Some(id) = self.resolver().find_field(holder, name) else {
            let has_it = |owner: &&Owner| {
                program.reaches(holder, **owner) && !program.names.fields[*owner].get(&name.text).is_empty()
            };
            let narrower = program.names.fields.keys().filter(has_it).filter_map(|owner| match owner {
                Owner::Kind(kind) => Some(&program[*kind].about.name),
                Owner::Entry(entry) => Some(&program[*entry].about.name),
                Owner::Sheet | Owner::EveryKind => None,
            });
            self.resolver().unknown_field(holder, name, narrower.min().cloned().map(FieldAdvice::Narrower));
            return None;
        };
        if program[id].private && !program.reaches(program[id].owner, self.holder) {
            self.fail(NameFinding::PrivateField { field: id }.at(name.span));
            return None;
        }
        Some(id)
    }

    fn dice_field(&mut self, name: &Name) -> Option<(Builtin, Type)> {
        let found = DICE_FIELDS.into_iter().find(|(field, ..)| *field == name.text);
        found.map(|(_, built_in, ty)| (built_in, ty)).or_else(|| {
            self.resolver().unknown(name, Sought::DiceField, DICE_FIELDS.map(|(field, ..)| field));
            None
        })
    }

    /// The table that stands before `[`, unless a local has its name.
    pub(super) fn table_named(&mut self, owner: &Expr) -> Option<TableId> {
        let ExprKind::Name(text) = &owner.kind else { return None };
        let (tables, name) = (&self.program.names.tables, Name { text: text.clone(), span: owner.span });
        if self.is_local(text) { None } else { self.resolver().find(tables, &name, Symbol::Table) }
    }

    pub(super) fn index(&mut self, span: Span, owner: &Expr, keys: &[Expr]) -> Typed {
        if let Some(table) = self.table_named(owner) {
            if self.program[table].is_grid {
                return self.lookup(span, table, self.program[table].columns[0], keys);
            }
            return self.fail(TypeFinding::WholeRow(table).at(span));
        }
        if let ExprKind::Name(text) = &owner.kind
            && !self.is_local(text)
            && !self.meanings(text, None, None).iter().any(|(_, meaning)| !matches!(meaning, Meaning::Entry(_)))
        {
            let (program, name) = (self.program, Name { text: text.clone(), span: owner.span });
            let mut resolver = self.resolver();
            let known = [resolver.visible(&program.names.tables), resolver.visible(&program.names.values)].concat();
            resolver.unknown(&name, Sought::TableOrList, known);
            return self.invalid(span);
        }
        let list = self.expression(owner, None);
        let item = self.item_type(&list);
        let [position] = keys else {
            return self.fail(TypeFinding::SeveralPositions.at(span));
        };
        let position = self.expect(position, &Type::Int);
        Typed::new(span, TermKind::Index(Box::new(list.term), Box::new(position)), item)
    }

    fn table_cell(&mut self, span: Span, table: TableId, keys: &[Expr], name: &Name) -> Typed {
        let program = self.program;
        let columns = program[table].columns.iter().map(|column| (*column, program[*column].about.name.as_str()));
        if let Some((column, _)) = columns.clone().find(|(_, known)| *known == name.text) {
            self.checker.report.refer(name.span, Symbol::Definition(column));
            return self.lookup(span, table, column, keys);
        }
        self.resolver().unknown(name, Sought::Column(table), columns.map(|(_, known)| known));
        self.invalid(span)
    }

    fn lookup(&mut self, span: Span, table: TableId, column: DefinitionId, keys: &[Expr]) -> Typed {
        let key_types = self.checker.key_types(table);
        if keys.len() != key_types.len() {
            return self.fail(TypeFinding::WrongKeyCount { table, keys: key_types.len() }.at(span));
        }
        let keys = keys.iter().zip(&key_types).map(|(key, ty)| self.key(key, ty)).collect();
        Typed::new(span, TermKind::Lookup(column, keys), self.checker.type_of(column))
    }

    /// Checks what is looked up among keys of type `ty`. Any entry of a related kind may be.
    pub fn key(&mut self, key: &Expr, ty: &Type) -> Term {
        let typed = self.expression(key, Some(ty));
        let related = matches!(typed.ty, Type::Entry(..)) && self.program.common_type(&typed.ty, ty).is_some();
        if related || *ty == Type::Nothing { typed.term } else { self.coerce(typed, ty) }
    }
}
