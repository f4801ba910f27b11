//! Named tables, grids, and the columns of unnamed tables.

use itertools::Itertools;
use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::{Reference, grid::grid, rows::distinct_keys};
use crate::program::{Case, DefinitionId, KeyRange, Owner, Role, Symbol, TableId, Term};

impl Reference<'_> {
    /// A named table or a grid, as its amendments leave it.
    pub(super) fn table(&self, id: TableId) -> Markup {
        let (program, table) = (self.program, &self.program[id]);
        let cases_of =
            |column: &DefinitionId| if let Role::Column(_, cases) = &program[*column].role { &cases[..] } else { &[] };
        let side = |side| distinct_keys(table.columns.iter().flat_map(cases_of).filter_map(|case| case.keys.get(side)));
        let ((rows, rows_are_split), (across, columns_are_split)) = (side(0), side(1));
        let columns = match table.is_grid {
            true => across.iter().map(|key| (self.key(key), table.columns[0], Some(key))).collect_vec(),
            false => {
                table.columns.iter().map(|column| (html! { (program[*column].about.label()) }, *column, None)).collect()
            }
        };
        let by_keys: FxHashMap<_, _> = (table.columns.iter())
            .flat_map(|column| cases_of(column).iter().map(|case| ((*column, case.keys.clone()), case)))
            .collect();
        let case_at = |column: DefinitionId, keys: Vec<KeyRange>| -> Option<&Case> {
            if !rows_are_split && !columns_are_split {
                return by_keys.get(&(column, keys)).copied();
            }
            cases_of(&column).iter().rfind(|case| case.keys.iter().zip(&keys).all(|(own, key)| own.overlaps(key)))
        };
        let cell = |row: &KeyRange, (_, column, key): &(Markup, DefinitionId, Option<&KeyRange>)| {
            html! { td { @if let Some(case) = case_at(*column, [row].into_iter().chain(*key).cloned().collect()) {
                @let formula = &program[case.formula];
                @match formula.body.get() {
                    Some(body) if body.reads_previous => (self.said(&body.term, Owner::Sheet)),
                    Some(body) => (self.cell(&body.term, case.keys.len(), Owner::Sheet)),
                    None => {}
                }
                @if formula.book != table.about.book { (self.mark(formula.book)) }
            } } }
        };
        let headings = [html! { (table.key_label) }].into_iter().chain(columns.iter().map(|(it, ..)| it.clone()));
        let headings = headings.map(|heading| html! { th scope="col" { (heading) } }).collect_vec();
        let cells = |row: &KeyRange| {
            [html! { th scope="row" { (self.key(row)) } }]
                .into_iter()
                .chain(columns.iter().map(|it| cell(row, it)))
                .collect_vec()
        };
        self.article(Symbol::Table(id), grid(false, &headings, &rows.iter().map(cells).collect_vec()))
    }

    /// One column of an unnamed table, beside its keys.
    pub(super) fn column(&self, id: DefinitionId, holder: Owner, key: &Term, cases: &[(KeyRange, Term)]) -> Markup {
        let headings = [self.said(key, holder), html! { (self.program[id].about.label()) }];
        let row = |(key, cell): &(KeyRange, Term)| {
            vec![html! { th scope="row" { (self.key(key)) } }, html! { td { (self.cell(cell, 0, holder)) } }]
        };
        grid(
            false,
            &headings.map(|heading| html! { th scope="col" { (heading) } }),
            &cases.iter().map(row).collect_vec(),
        )
    }

    fn key(&self, key: &KeyRange) -> Markup {
        html! {
            @match key {
                KeyRange::One(value) => (self.value(value, false)),
                KeyRange::Between(Some(low), Some(high)) if low == high => (low),
                KeyRange::Between(Some(low), Some(high)) if low.is_negative() => { (low) " to " (high) }
                KeyRange::Between(Some(low), Some(high)) => { (low) "–" (high) }
                KeyRange::Between(Some(low), None) => { (low) "+" }
                KeyRange::Between(None, Some(high)) => { "up to " (high) }
                KeyRange::Between(None, None) => "any",
            }
        }
    }
}
