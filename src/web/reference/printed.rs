//! Values as a book prints them: for no character, with the effects that hold for everybody.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::{Reference, with_commas};
use crate::{
    eval::{Frame, Style, Supposition},
    program::{Datum, DefinitionId, EntryId, Owner, Symbol, Term, TermKind, Type},
};

/// How many different items of a list are shown.
const MOST_ITEMS: usize = 300;

impl Reference<'_> {
    /// A field of an entry, or a value of the sheet; nothing if it needs more of a character than is supposed.
    pub(super) fn printed(&self, entry: Option<EntryId>, id: DefinitionId, supposition: Supposition) -> Option<Datum> {
        let (mut evaluator, span) = (self.evaluator.borrow_mut(), self.program[id].about.span);
        let world = evaluator.as_printed(supposition);
        evaluator.ask(world, span, |evaluator| evaluator.value(world, id, entry.map(Into::into), span)).0.ok()
    }

    /// A field of an entry; nothing if it needs a character. A figure is given as it is before other entries' bonuses.
    pub(super) fn field_value(&self, entry: EntryId, field: DefinitionId) -> Option<Datum> {
        let is_figure = |value: &Datum| value.number().is_some() || matches!(value, Datum::Dice(_));
        let before_bonuses = || self.printed(Some(entry), field, Supposition::BEFORE_BONUSES).filter(is_figure);
        self.printed(Some(entry), field, Supposition::default()).or_else(before_bonuses)
    }

    /// The value of a term without locals, in the entry whose copies are supposed; nothing if it needs a character.
    pub(super) fn term_value(&self, term: &Term, supposition: Supposition) -> Option<Datum> {
        self.value_with_locals(term, supposition, &[])
    }

    fn value_with_locals(&self, term: &Term, supposition: Supposition, locals: &[Datum]) -> Option<Datum> {
        let mut evaluator = self.evaluator.borrow_mut();
        let this = supposition.copies.map(|(entry, _)| entry.into());
        let frame = Frame { this, ..Frame::of_sheet(evaluator.as_printed(supposition)) };
        evaluator.ask(frame.world, term.span, |evaluator| evaluator.run(term, frame, locals)).0.ok()
    }

    /// A cell of a table: its value, or else its formula. Its first locals are the `keys` that look it up.
    pub(super) fn cell(&self, term: &Term, keys: usize, holder: Owner) -> Markup {
        let is_fixed = !(matches!(term.kind, TermKind::KindDefault(_)) || keys > 0 && reads_key(term));
        let value =
            is_fixed.then(|| self.value_with_locals(term, Supposition::default(), &vec![Datum::None; keys])).flatten();
        match (value, &term.kind) {
            (_, TermKind::RollOn(table)) => self.link(Symbol::Table(*table)),
            (Some(value), _) => self.value(&value, self.is_written_signed(term)),
            (None, _) => self.said(term, holder),
        }
    }

    /// Whether the book writes an entry's field with a plus sign.
    pub(super) fn is_signed(&self, entry: EntryId, field: DefinitionId) -> bool {
        let formula = self.program.formula_under(field, Owner::Entry(entry), 1);
        formula.and_then(|(_, formula)| self.term(formula)).is_some_and(|term| self.is_written_signed(term))
    }

    fn is_written_signed(&self, term: &Term) -> bool {
        match &term.kind {
            TermKind::Match(_, cases) => cases.iter().any(|(_, cell)| self.is_written_signed(cell)),
            _ => self.program.sources.text(term.span).starts_with('+'),
        }
    }

    /// A value in words, with a link on each entry.
    pub(super) fn value(&self, value: &Datum, signed: bool) -> Markup {
        match value {
            Datum::Pick(pick) => {
                let mut evaluator = self.evaluator.borrow_mut();
                self.linked(Symbol::Entry(evaluator.entry_of(*pick)), &evaluator.show(value, Style::Words))
            }
            Datum::List(list) if matches!(list.items.first(), Some(Datum::Pick(_))) => {
                let mut counts = IndexMap::<_, usize>::new();
                list.items.iter().for_each(|item| *counts.entry(item).or_default() += 1);
                let items = counts.iter().take(MOST_ITEMS);
                let items =
                    items.map(|(item, count)| html! { (self.value(item, signed)) @if *count > 1 { " ×" (count) } });
                html! { (with_commas(items)) @if counts.len() > MOST_ITEMS { " and " (counts.len() - MOST_ITEMS) " more" } }
            }
            _ => html! { (crate::text::shorten(&self.words(value, signed), 5000)) },
        }
    }

    /// A value in words.
    pub(super) fn words(&self, value: &Datum, signed: bool) -> String {
        self.evaluator.borrow_mut().export(value, &Type::Nothing).to_words(signed)
    }
}

/// Whether a cell of a named table reads `it`.
fn reads_key(term: &Term) -> bool {
    let mut found = matches!(term.kind, TermKind::Local(0));
    term.for_each_part(|part, _| found |= reads_key(part));
    found
}

/// Whether a value says nothing: `none`, `false`, an empty list or an empty text.
pub(super) fn is_blank(value: &Datum) -> bool {
    match value {
        Datum::Text(text) => text.is_empty(),
        Datum::Bool(truth) => !truth,
        other => other.items().is_empty(),
    }
}
