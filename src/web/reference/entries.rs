//! One entry: its fields, its table by copies, and what it requires and does.

use maud::{Markup, html};

use super::{Reference, definitions::role_in_words, fact, printed::is_blank};
use crate::{
    eval::Supposition,
    program::{BookId, Datum, DefinitionId, EffectId, EntryId, FormulaId, Owner, Role, Symbol, Term, TermKind},
};

impl Reference<'_> {
    pub(super) fn entry(&self, id: EntryId) -> Markup {
        let (entry, fields) = (&self.program[id], self.fields(Owner::Entry(id)));
        let progression = self.progression(id, &fields);
        let content = html! {
            @if let Some(removal) = entry.removed { p.removed { "Removed: nobody may take it." (self.mark(self.book_at(removal))) } }
            @if let Some(replacement) = entry.replaced { p { "Rewritten." (self.mark(self.book_at(replacement))) } }
            @if let Some(progression) = &progression { (self.progression_table(progression)) }
            dl {
                @for &field in &fields {
                    @let in_table = progression.as_ref().is_some_and(|table| table.has(id, field));
                    (fact(&self.program[field].about.label(), self.field(id, field, in_table)))
                }
                (self.clauses(Owner::Entry(id)))
                (self.own_actions(Owner::Entry(id)))
            }
        };
        self.article(Symbol::Entry(id), content)
    }

    /// The fields that a book can set.
    pub(super) fn fields(&self, holder: Owner) -> Vec<DefinitionId> {
        let mut fields = self.program.fields_of(holder);
        fields.retain(|field| {
            matches!(self.program[*field].role, Role::Value | Role::Input | Role::Option | Role::Choice(_))
        });
        fields
    }

    /// The formula that an entry itself gives for a field, before any amendment of its kind.
    pub(super) fn own_formula(&self, entry: EntryId, field: DefinitionId) -> Option<FormulaId> {
        let (definition, holder) = (&self.program[field], Owner::Entry(entry));
        let amended = definition.amendments().iter().rfind(|(owner, _)| *owner == holder).map(|(_, formula)| *formula);
        let given = || definition.extras.as_ref()?.overrides.get(&holder).copied();
        let own = amended.or_else(given).or(definition.formula.filter(|_| definition.owner == holder));
        own.filter(|formula| !matches!(self.term(*formula).map(|term| &term.kind), Some(TermKind::KindDefault(_))))
    }

    /// The mark of the house rule that gave an entry's field its formula, or has an effect on it for everybody.
    pub(super) fn field_mark(&self, entry: EntryId, field: DefinitionId) -> Markup {
        let book = self.program.formula_for(field, Owner::Entry(entry)).map(|(_, formula)| self.program[formula].book);
        let is_added = |book: &BookId| *book != self.program[entry].about.book && self.program[*book].is_house_rule;
        let books_of = |effects: &[EffectId]| effects.iter().map(|it| self.program[*it].clause.book).rfind(is_added);
        let of_effect = books_of(self.program[field].effects()).and_then(|_| {
            let mut evaluator = self.evaluator.borrow_mut();
            let world = evaluator.as_printed(Supposition::BEFORE_BONUSES);
            books_of(&evaluator.printed_effects(world, field, entry))
        });
        html! { @if let Some(book) = of_effect.or(book.filter(is_added)) { (self.mark(book)) } }
    }

    /// What there is to say of one field. What all entries of the kind share is said there.
    fn field(&self, entry: EntryId, field: DefinitionId, in_table: bool) -> Markup {
        let (definition, holder) = (&self.program[field], Owner::Entry(entry));
        let own = self.own_formula(entry, field);
        if let Some(choice) = definition.choice() {
            let amends = |part: DefinitionId| self.program[part].amendments().iter().any(|(owner, _)| *owner == holder);
            let is_own = definition.owner == holder
                || [choice.budget, choice.cost].into_iter().any(amends)
                || definition.extras.iter().flat_map(|extras| &extras.allowed).any(|(owner, _)| *owner == holder)
                || choice.requirements.iter().any(|id| self.program[*id].clause.owner == holder);
            return html! { @if is_own { dl { (self.choice(field, choice, holder)) } } };
        }
        if !matches!(definition.role, Role::Value) {
            let is_own = own.is_some() || definition.owner == holder;
            return html! { @if is_own { (role_in_words(&definition.role)) ": " (self.given(field, holder)) } };
        }
        let Some((layer, formula)) = self.program.formula_for(field, holder) else { return html! {} };
        let kind = self.term(formula).map(|term| &term.kind);
        let is_default = |value: &Datum| {
            let default = self.program.kind_default(field, holder).and_then(|formula| self.term(formula));
            definition.private
                || is_blank(value)
                || *value == Datum::Int(0)
                || default
                    .is_some_and(|term| layer == 0 && matches!(term.kind, TermKind::Constant(_) | TermKind::All(_)))
        };
        match self.field_value(entry, field).filter(|_| !in_table) {
            Some(value) if own.is_none() && is_default(&value) && !self.is_changed_by_an_effect(entry, field) => {
                html! {}
            }
            Some(value) => {
                let (words, mark) = (self.words(&value, false), self.field_mark(entry, field));
                let adds_to_value =
                    |formula: &FormulaId| self.term(*formula).is_some_and(|term| !self.spells_out(term, &words));
                let is_unlimited = field == self.program.built_in.max_copies && value == Datum::None;
                html! {
                    @if is_unlimited { "no limit" } @else { (self.value(&value, self.is_signed(entry, field))) }
                    (mark)
                    @if let Some(own) = own.filter(adds_to_value) { div.earlier.formula { (self.code(self.program[own].span)) } }
                    @if own == Some(formula) { (self.earlier_formulas(field, holder, layer)) }
                }
            }
            None if own.is_none() || (in_table && layer == 0 && matches!(kind, Some(TermKind::Match(..)))) => html! {},
            None => self.formulas(field, holder),
        }
    }

    fn is_changed_by_an_effect(&self, entry: EntryId, field: DefinitionId) -> bool {
        let mut evaluator = self.evaluator.borrow_mut();
        let world = evaluator.as_printed(Supposition::BEFORE_BONUSES);
        !self.program[field].effects().is_empty() && !evaluator.printed_effects(world, field, entry).is_empty()
    }

    /// Whether a formula is no more than its value, which has these words.
    pub(super) fn spells_out(&self, term: &Term, words: &str) -> bool {
        matches!(term.kind, TermKind::Constant(_) | TermKind::List(_) | TermKind::Pick(..) | TermKind::Negate(..))
            || [words, words.strip_prefix('1').unwrap_or(words)].contains(&self.program.sources.text(term.span))
    }
}
