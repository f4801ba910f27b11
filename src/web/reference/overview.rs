//! The first page: the books, what each house rule touches, and the kinds.

use itertools::Itertools;
use maud::{Markup, html};

use super::{Reference, description, fact, with_commas};
use crate::{
    order::Ordered,
    program::{BookId, Clause, DefinitionId, EntryId, Owner, Role, Symbol},
};

impl Reference<'_> {
    pub(super) fn overview(&self) -> Markup {
        let program = self.program;
        let books = program.ids::<BookId>().filter(|book| *book != BookId(0) && *book != program.top());
        let (house_rules, games): (Vec<BookId>, Vec<BookId>) = books.partition(|book| program[*book].is_house_rule);
        let (game, libraries): (Vec<BookId>, Vec<BookId>) =
            games.into_iter().partition(|book| program[*book].about.label() == self.title);
        html! {
            h1 { (self.title) }
            @for book in game { (description(&program[book].about)) }
            @if let Some(levels) = &program.levels {
                p { "Characters have levels from 1" @if let Some(last) = levels.last { " to " (last) } "." (self.mark(levels.book)) }
            }
            @for book in house_rules {
                @let changes = self.changes(book);
                @if !changes.0.is_empty() {
                    article {
                        header { h2 { (program[book].about.label()) } span.house-rule { "House rule" } }
                        (description(&program[book].about))
                        dl { (changes) }
                    }
                }
            }
            @if self.addresses.kinds().next().is_some() {
                div.rows { table.sortable {
                    thead { tr { th scope="col" { "Kind" } th scope="col" { "Entries" } th scope="col" { "Description" } } }
                    tbody { @for (kind, _) in self.addresses.kinds() { @let count = program[kind].entries.len(); tr {
                        th scope="row" { (self.link(Symbol::Kind(kind))) (self.mark(program[kind].about.book)) }
                        td data-order=(count) { (count) }
                        td.prose { (description(&program[kind].about)) }
                    } } }
                } }
            }
            @if !libraries.is_empty() {
                h2 { "It builds on" }
                dl { @for book in libraries { dt { (program[book].about.label()) } dd { (description(&program[book].about)) } } }
            }
        }
    }

    /// What a house rule adds, changes and removes, as lines of a list of facts.
    fn changes(&self, book: BookId) -> Markup {
        let program = self.program;
        let is_here = |span: &crate::source::Span| program[book].files.contains(&span.file);
        let entries = || program.ids::<EntryId>();
        let added = self.addresses.symbols().filter(|symbol| program.about(*symbol).book == book).collect_vec();
        let removed =
            entries().filter(|entry| program[*entry].removed.as_ref().is_some_and(is_here)).map(Symbol::Entry);
        let replaced =
            entries().filter(|entry| program[*entry].replaced.as_ref().is_some_and(is_here)).map(Symbol::Entry);
        let is_touched = |clause: &&Clause| clause.book == book || clause.removed.get().is_some_and(is_here);
        let clauses = (program.effects.iter().map(|effect| &effect.clause))
            .chain(program.advice.iter().map(|advice| &advice.clause))
            .chain(program.grants.iter().map(|grant| &grant.clause))
            .chain(program.requirements.iter().map(|requirement| &requirement.clause));
        let with_clauses = clauses.filter(is_touched).filter_map(|clause| match clause.owner {
            Owner::Entry(entry) => Some(Symbol::Entry(entry)),
            Owner::Kind(kind) => Some(Symbol::Kind(kind)),
            Owner::Sheet | Owner::EveryKind => None,
        });
        let amended = program.ids().flat_map(|id: DefinitionId| {
            let mut touched = self.amended(id, book);
            if let Some(choice) = program[id].choice()
                && (choice.requirements.iter().any(|requirement| is_touched(&&program[*requirement].clause))
                    || [choice.budget, choice.cost].into_iter().any(|part| !self.amended(part, book).is_empty()))
            {
                touched.push(Symbol::Definition(id));
            }
            touched
        });
        let with_actions = program.ids().flat_map(|id: crate::program::ActionId| {
            let own = program[id].versions.iter().filter(move |version| version.about.book == book);
            own.map(move |version| match version.owner {
                Owner::Entry(entry) => Symbol::Entry(entry),
                Owner::Kind(kind) if version.owner != program[id].owner => Symbol::Kind(kind),
                _ => Symbol::Action(id),
            })
        });
        let changed = replaced.chain(with_clauses).chain(amended).chain(with_actions).unique();
        let changed =
            changed.filter(|symbol| program.about(*symbol).book != book && self.addresses.of(*symbol).is_some());
        let links =
            |all: Vec<Symbol>| with_commas(all.into_iter().map(|symbol| self.linked(symbol, &self.full_label(symbol))));
        html! {
            (fact("Adds", links(added)))
            (fact("Changes", links(changed.collect())))
            (fact("Removes", links(removed.collect())))
        }
    }

    /// Where the reference shows the formulas that a book gives to a definition.
    fn amended(&self, id: DefinitionId, book: BookId) -> Vec<Symbol> {
        let (program, definition) = (self.program, &self.program[id]);
        if let Role::Column(table, cases) = &definition.role {
            return cases
                .iter()
                .find(|case| program[case.formula].book == book)
                .map(|_| Symbol::Table(*table))
                .into_iter()
                .collect();
        }
        let later = definition.extras.iter().flat_map(|extras| {
            let given = extras.overrides.iter().map(|(owner, formula)| (*owner, *formula));
            given.chain(extras.amendments.iter().chain(&extras.allowed).copied())
        });
        let formulas = definition.formula.map(|formula| (definition.owner, formula)).into_iter().chain(later);
        let own =
            formulas.filter(|(_, formula)| program[*formula].book == book).ordered_by_key(|(_, formula)| *formula);
        let shown_at = |(holder, _)| match holder {
            Owner::Entry(entry) => Symbol::Entry(entry),
            Owner::Kind(kind) if holder != definition.owner => Symbol::Kind(kind),
            _ => Symbol::Definition(id),
        };
        own.map(shown_at).collect()
    }
}
