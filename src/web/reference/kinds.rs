//! The page of a kind: a sortable table of its entries, each entry in full, and the rules that they share.

use itertools::Itertools;
use maud::{Markup, html};

use super::{Reference, description, fact, grid::grid, printed::is_blank, with_commas};
use crate::{
    order::{Ordered, Reorder},
    program::{Datum, DefinitionId, EntryId, KindId, Owner, Role, Symbol, TermKind},
};

/// The most fields that the table of a kind shows.
const MOST_COLUMNS: usize = 12;
/// A field whose lists are longer than this on average is left to the entries' own articles.
const LONGEST_LISTS: usize = 3;

/// A field, with its value for each entry where that needs no character.
type Column = (DefinitionId, Vec<Option<Datum>>);

impl Reference<'_> {
    pub(super) fn kind(&self, id: KindId) -> Markup {
        let (program, kind, holder) = (self.program, &self.program[id], Owner::Kind(id));
        let entries = program.ids().filter(|entry: &EntryId| program.descends(program[*entry].kind, id)).collect_vec();
        let (own_fields, inherited): (Vec<_>, Vec<_>) =
            self.fields(holder).into_iter().partition(|field| program[*field].owner == holder);
        let formula = |field, holder| program.formula_for(field, holder).map(|(_, formula)| formula);
        let parents = |field: DefinitionId| {
            kind.parent.map_or(program[field].formula, |parent| formula(field, Owner::Kind(parent)))
        };
        let shared = html! {
            @for field in inherited.into_iter().filter(|field| formula(*field, holder) != parents(*field)) {
                (fact(&program[field].about.label(), self.formulas(field, holder)))
            }
            (self.clauses(holder))
            (self.own_actions(holder))
        };
        let has_rules =
            !shared.0.is_empty() || !own_fields.is_empty() || self.actions_declared_by(holder).next().is_some();
        let children = self.addresses.children(Some(id)).iter().map(|child| self.link(Symbol::Kind(*child)));
        html! {
            h1 { (kind.about.label()) (self.mark(kind.about.book)) }
            (description(&kind.about))
            dl {
                (fact("A kind of", with_commas(kind.parent.map(|parent| self.link(Symbol::Kind(parent))))))
                (fact("Its kinds", with_commas(children)))
                (fact("Chosen in", with_commas(self.choices_of(id))))
                @if has_rules { (fact("Rules", html! { a href="#shared-rules" { "What all its entries share" } })) }
            }
            @if entries.is_empty() { p { "No loaded book has an entry of this kind." } } @else { (self.catalogue(id, &entries)) }
            @let own = entries.iter().filter(|entry| program[**entry].kind == id).collect_vec();
            @if !own.is_empty() { h2 { "Entries" } }
            @for entry in own { (self.entry(*entry)) }
            @if has_rules {
                h2 #shared-rules { "What all its entries share" }
                @if !shared.0.is_empty() { article { dl { (shared) } } }
                @for field in own_fields { (self.definition(field)) }
                @for action in self.actions_declared_by(holder) { (self.action(action)) }
            }
        }
    }

    fn choices_of(&self, kind: KindId) -> impl Iterator<Item = Markup> {
        let takes_it = move |id: &DefinitionId| {
            let choice = &self.program[*id];
            choice.choice().and(choice.ty().kind()).is_some_and(|taken| self.program.descends(kind, taken))
        };
        self.program.ids().filter(takes_it).map(|id| self.link(Symbol::Definition(id)))
    }

    fn catalogue(&self, kind: KindId, entries: &[EntryId]) -> Markup {
        let (program, columns) = (self.program, self.columns(kind, entries));
        let has_kinds = entries.iter().any(|entry| program[*entry].kind != kind);
        let has_descriptions = columns.len() < 5 && entries.iter().any(|entry| program[*entry].about.doc.is_some());
        let labels = ["Name".into()].into_iter().chain(has_kinds.then(|| "Kind".to_owned()));
        let labels = labels.chain(columns.iter().map(|(field, _)| program[*field].about.label()));
        let labels = labels.chain(has_descriptions.then(|| "Description".into()));
        let cells = |(row, &id): (usize, &EntryId)| {
            let entry = &program[id];
            let mut cells = vec![html! { th scope="row" {
                @if entry.removed.is_some() { del { (self.link(Symbol::Entry(id))) } } @else { (self.link(Symbol::Entry(id))) }
                (self.mark(entry.removed.or(entry.replaced).map_or(entry.about.book, |span| self.book_at(span))))
            } }];
            cells.extend(has_kinds.then(|| html! { td { (self.link(Symbol::Kind(entry.kind))) } }));
            cells.extend(columns.iter().map(|(field, values)| self.catalogue_cell(id, *field, values[row].as_ref())));
            cells.extend(has_descriptions.then(|| html! { td.prose { (description(&entry.about)) } }));
            cells
        };
        let headings = labels.map(|label| html! { th scope="col" { (label) } }).collect_vec();
        html! {
            (grid(true, &headings, &entries.iter().enumerate().map(cells).collect_vec()))
            @if !columns.is_empty() { p { small { "Numbers are before the bonuses that a character may have." } } }
            @let is_amended = |(field, _): &Column| entries.iter().any(|entry| !self.field_mark(*entry, *field).0.is_empty());
            @if columns.iter().any(is_amended) { p { small { "* A house rule sets this. The entry says which." } } }
        }
    }

    fn catalogue_cell(&self, entry: EntryId, field: DefinitionId, value: Option<&Datum>) -> Markup {
        let Some(value) = value else {
            return html! { td.varies data-order="" { (self.linked(Symbol::Entry(entry), "varies")) } };
        };
        let is_blank = is_blank(value);
        let order = match value {
            _ if is_blank => Some(String::new()),
            Datum::Dice(dice) => dice.mean(&mut crate::limit::Work::new()).ok().map(|mean| mean.to_f64().to_string()),
            _ => value.number().map(|number| number.to_f64().to_string()),
        };
        let is_prose = order.is_none() && self.words(value, false).len() > 24;
        html! {
            td.prose[is_prose].amended[!self.field_mark(entry, field).0.is_empty()] data-order=[order] {
                @if !is_blank { (self.value(value, self.is_signed(entry, field))) }
            }
        }
    }

    /// The fields that tell the entries apart, those that the entries give themselves before the others.
    fn columns(&self, kind: KindId, entries: &[EntryId]) -> Vec<Column> {
        let program = self.program;
        let is_public = |field: &DefinitionId| matches!(program[*field].role, Role::Value) && !program[*field].private;
        let column = |field| (field, entries.iter().map(|entry| self.field_value(*entry, field)).collect_vec());
        let is_telling = |(field, values): &Column| {
            let known = || values.iter().flatten();
            let filled = known().filter(|value| !is_blank(value)).count();
            let is_given = entries.iter().any(|entry| self.own_formula(*entry, *field).is_some());
            known().count() * 3 >= values.len() * 2
                && filled * 8 >= values.len()
                && (is_given || !known().all_equal())
                && *field != program.built_in.max_copies
                && known().map(Datum::size).sum::<usize>() <= LONGEST_LISTS * values.len()
        };
        let mut columns =
            self.fields(Owner::Kind(kind)).into_iter().filter(is_public).map(column).filter(is_telling).collect_vec();
        let is_stated = |field: DefinitionId| {
            program[field]
                .formula
                .and_then(|formula| self.term(formula))
                .is_none_or(|term| matches!(term.kind, TermKind::Constant(_)))
        };
        // A field that only repeats another adds nothing.
        columns.reorder_by_key(|(field, _)| !is_stated(*field));
        let distinct = columns
            .into_iter()
            .unique_by(|(field, values)| (entries.len() < 4).then_some(*field).ok_or(values.clone()));
        let is_labelled = |field: DefinitionId| is_stated(field) || program[field].about.label.is_some();
        let by_weight = distinct.ordered_by_key(|(field, values)| {
            (!is_labelled(*field), std::cmp::Reverse(values.iter().flatten().filter(|value| !is_blank(value)).count()))
        });
        by_weight.take(MOST_COLUMNS).ordered_by_key(|(field, _)| *field).collect()
    }
}
