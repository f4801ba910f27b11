//! An entry's table by copies, such as a class's by level: the fields and the grants that follow from its copies alone.

use itertools::Itertools;
use maud::{Markup, html};

use super::{Reference, printed::is_blank, with_commas};
use crate::program::{Datum, DefinitionId, EntryId, Owner, Role, TermKind};

/// The most rows of a table.
const MOST_ROWS: i64 = 100;
/// The rows of an entry that may be taken without limit, where nothing suggests another number.
const SAMPLE_ROWS: i64 = 5;

/// Values for 1, 2, 3… copies.
pub(super) struct Progression {
    heading: String,
    columns: Vec<(DefinitionId, Vec<Option<Datum>>)>,
    /// For each row, what is granted there for the first time.
    gains: Vec<Vec<Datum>>,
}

impl Progression {
    /// Whether a field is a column with a value in each row.
    pub fn has(&self, field: DefinitionId) -> bool {
        self.columns.iter().any(|(own, values)| *own == field && values.iter().all(Option::is_some))
    }
}

impl Reference<'_> {
    /// The entry's table, if anything but its number of copies changes from row to row.
    pub(super) fn progression(&self, entry: EntryId, fields: &[DefinitionId]) -> Option<Progression> {
        let program = self.program;
        let follows_copies = |field: &DefinitionId| {
            matches!(program[*field].role, Role::Value)
                && self.field_value(entry, *field, None).is_none()
                && self.field_value(entry, *field, Some(1)).is_some()
        };
        let fields = fields.iter().copied().filter(follows_copies).collect_vec();
        let rows = self.row_count(entry, &fields).filter(|rows| *rows > 1)?.min(MOST_ROWS);
        let column =
            |field| (field, (1..=rows).map(|copies| self.field_value(entry, field, Some(copies))).collect_vec());
        let is_count = |(field, values): &(_, Vec<_>)| {
            self.own_formula(entry, *field).is_none()
                && values.iter().zip(1..).all(|(value, copies)| *value == Some(Datum::Int(copies)))
        };
        let (counts, mut columns): (Vec<_>, Vec<_>) = fields.into_iter().map(column).partition(is_count);
        // A kind's yes-or-no fields and helpers are the workings of its rules, and no part of a book's table.
        columns.retain(|(field, values)| {
            let is_working = program[*field].private || matches!(values[0], Some(Datum::Bool(_)));
            self.own_formula(entry, *field).is_some() || !(is_working || values.iter().all_equal())
        });
        let gains = self.gains(entry, rows);
        let heading = match counts.first() {
            _ if self.is_taken_each_level(entry) => "Level".into(),
            Some((field, _)) => program[*field].about.label(),
            None => "Copies".into(),
        };
        (!columns.is_empty() || gains[1..].iter().any(|gains| !gains.is_empty())).then_some(Progression {
            heading,
            columns,
            gains,
        })
    }

    /// As many rows as copies are allowed; else as its unnamed tables have, or the game has levels, or a sample.
    fn row_count(&self, entry: EntryId, fields: &[DefinitionId]) -> Option<i64> {
        if let Some(Datum::Int(most)) = self.field_value(entry, self.program.built_in.max_copies, None) {
            return Some(most);
        }
        let terms =
            fields.iter().filter_map(|field| self.term(self.program.formula_for(*field, Owner::Entry(entry))?.1));
        let cases = terms.flat_map(|term| if let TermKind::Match(_, cases) = &term.kind { &cases[..] } else { &[] });
        let highest =
            cases.filter_map(|(key, _)| key.bounds().and_then(|(low, high)| high.or(low)?.to_integer())).max();
        let levels = self.program.levels.as_ref().filter(|_| self.is_taken_each_level(entry));
        let has_own = fields.iter().any(|field| self.own_formula(entry, *field).is_some());
        levels.map(|levels| levels.last.or(highest).unwrap_or(20)).or(highest).or(has_own.then_some(SAMPLE_ROWS))
    }

    fn is_taken_each_level(&self, entry: EntryId) -> bool {
        self.mentions.kinds_of_levels.iter().any(|kind| self.program.descends(self.program[entry].kind, *kind))
    }

    fn gains(&self, entry: EntryId, rows: i64) -> Vec<Vec<Datum>> {
        let grants = self.program[entry].grants.iter().map(|grant| &self.program[*grant]);
        let grants = grants.filter(|grant| grant.clause.generators.is_empty() && grant.clause.removed.get().is_none());
        let granted = |copies| {
            let value = |term| self.term_value(term, Some((entry, copies)));
            let holding =
                grants.clone().filter(|grant| grant.when.iter().all(|when| value(when) == Some(Datum::Bool(true))));
            let picks = holding.flat_map(|grant| &grant.picks).filter_map(value);
            picks.flat_map(|picks| picks.items().to_vec()).collect_vec()
        };
        let newly = |(earlier, mut now): (Vec<Datum>, Vec<Datum>)| {
            let mut had = earlier.into_iter().counts();
            now.retain(|pick| had.get_mut(pick).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
            now
        };
        [Vec::new()].into_iter().chain((1..=rows).map(granted)).tuple_windows().map(newly).collect()
    }

    pub(super) fn progression_table(&self, entry: EntryId, table: &Progression) -> Markup {
        let has_gains = table.gains.iter().any(|gains| !gains.is_empty());
        let signs = table.columns.iter().map(|(field, _)| self.is_signed(entry, *field)).collect_vec();
        html! {
            div.rows { table {
                thead { tr {
                    th scope="col" { (table.heading) }
                    @for (field, _) in &table.columns {
                        th scope="col" { (self.program[*field].about.label()) (self.field_mark(entry, *field)) }
                    }
                    @if has_gains { th scope="col" { "Gains" } }
                } }
                tbody { @for (row, gains) in table.gains.iter().enumerate() { tr {
                    th scope="row" { (row + 1) }
                    @for ((_, values), signed) in table.columns.iter().zip(&signs) {
                        td { @match &values[row] {
                            Some(value) if is_blank(value) => "—",
                            Some(value) => (self.value(value, *signed)),
                            None => "varies",
                        } }
                    }
                    @if has_gains { td { (with_commas(gains.iter().map(|pick| self.value(pick, false)))) } }
                } } }
            } }
        }
    }
}
