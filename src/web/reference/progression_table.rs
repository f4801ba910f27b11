//! Draws an entry's table by level or by copies.

use itertools::Itertools;
use maud::{Markup, html};

use super::{
    Reference,
    grid::grid,
    printed::is_blank,
    progression::{Column, Progression, without},
    with_commas,
};
use crate::program::{Datum, Symbol};

/// The most entries that a cell names.
const MOST_NAMED: usize = 6;

impl Reference<'_> {
    pub(super) fn progression_table(&self, table: &Progression) -> Markup {
        let has_gains = table.gains.iter().any(|gains| !gains.is_empty());
        let heading = |column: &Column| {
            html! { th scope="col" {
                (self.linked(Symbol::Definition(column.definition), &column.label))
                @if let Some(owner) = column.owner { (self.field_mark(owner, column.definition)) }
            } }
        };
        let headings =
            [html! { th scope="col" { (table.heading) } }].into_iter().chain(table.columns.iter().map(heading));
        let headings = headings.chain(has_gains.then(|| html! { th scope="col" { "Gains" } })).collect_vec();
        let is_like_the_last = |row: usize| {
            table.is_taken_once
                && table.gains[row].is_empty()
                && table.columns.iter().all(|it| it.values[row] == it.values[row - 1])
        };
        let starts = (0..table.gains.len()).filter(|row| *row == 0 || !is_like_the_last(*row));
        let cells = |(row, end): (usize, usize)| {
            let name = html! { th scope="row" { (row + 1) @if end > row + 1 { "–" (end) } } };
            let gains =
                html! { td.prose { (with_commas(table.gains[row].iter().map(|pick| self.value(pick, false)))) } };
            let values = table.columns.iter().map(|column| {
                let is_list = matches!(column.values[row], Some(Datum::List(_)));
                html! { td.list[is_list] { (self.progression_cell(column, row)) } }
            });
            [name].into_iter().chain(values).chain(has_gains.then_some(gains)).collect_vec()
        };
        grid(false, &headings, &starts.chain([table.gains.len()]).tuple_windows().map(cells).collect_vec())
    }

    /// A long list of entries is given by what it adds to the row above, or else by its length. A list of numbers,
    /// such as spell slots, ends with the last that is not 0.
    fn progression_cell(&self, column: &Column, row: usize) -> Markup {
        let Some(value) = &column.values[row] else { return html! { "varies" } };
        let (items, above) = (value.items(), row.checked_sub(1).and_then(|above| column.values[above].as_ref()));
        let without_last_zeros = items.iter().rposition(|item| *item != Datum::Int(0)).map_or(0, |last| last + 1);
        if is_blank(value) || items.len() > 1 && without_last_zeros == 0 {
            return html! { "—" };
        } else if items.len() > 1 && without_last_zeros < items.len() {
            return with_commas(items[..without_last_zeros].iter().map(|item| self.value(item, false)));
        } else if items.len() <= MOST_NAMED || items[0].pick().is_none() {
            return self.value(value, column.owner.is_some_and(|owner| self.is_signed(owner, column.definition)));
        }
        let above = above.map_or(&[][..], Datum::items);
        let new = without(items, above);
        html! {
            (items.len()) " in all"
            @if (1..=MOST_NAMED).contains(&new.len()) { ", now with " (with_commas(new.iter().map(|it| self.value(it, false)))) }
        }
    }
}
