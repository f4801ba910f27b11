//! An entry's table by level or by copies, such as a class's: all that follows from those alone.

use itertools::Itertools;

use super::Reference;
use crate::{
    eval::Supposition,
    program::{Datum, DefinitionId, EntryId, KindId, Owner, Role, TermKind},
    words::label_with_owner,
};

/// The most rows of a table.
const MOST_ROWS: i64 = 100;
/// The rows of an entry that may be taken without limit, where nothing suggests another number.
const SAMPLE_ROWS: i64 = 5;
/// The rows by level in a game that has no last one.
const USUAL_LEVELS: i64 = 20;

/// Values for the levels or the copies 1, 2, 3…
pub(super) struct Progression {
    pub heading: String,
    /// Whether the entry is taken once, so that only the level changes, and rows that are alike can be one.
    pub is_taken_once: bool,
    pub columns: Vec<Column>,
    /// For each row, what is granted there for the first time.
    pub gains: Vec<Vec<Datum>>,
}

/// A field of the entry or of one that it grants, or a value of the sheet.
pub(super) struct Column {
    pub label: String,
    pub owner: Option<EntryId>,
    pub definition: DefinitionId,
    pub values: Vec<Option<Datum>>,
}

impl Progression {
    /// Whether a field is a column with a value in each row.
    pub fn has(&self, entry: EntryId, field: DefinitionId) -> bool {
        let is_it = |column: &Column| column.owner == Some(entry) && column.definition == field;
        self.columns.iter().any(|column| is_it(column) && column.values.iter().all(Option::is_some))
    }
}

impl Reference<'_> {
    /// The entry's table, if anything but the number of the row changes from row to row.
    pub(super) fn progression(&self, entry: EntryId, fields: &[DefinitionId]) -> Option<Progression> {
        let (program, only_one_of) = (self.program, self.kind_of_levels(Owner::Entry(entry)));
        let most = self.field_value(entry, program.built_in.max_copies);
        let is_taken_once = only_one_of.is_none() && most == Some(Datum::Int(1));
        let at = |row: i64| Supposition {
            copies: Some((entry, if is_taken_once { 1 } else { row })),
            level: (is_taken_once || only_one_of.is_some()).then_some(row as u16),
            only_one_of,
            before_bonuses: true,
        };
        // What a kind says of the level is the same for each of its many entries, unless a character has just one.
        let is_particular = |field: DefinitionId| {
            !is_taken_once
                || self.own_formula(entry, field).is_some()
                || self.mentions.kinds_chosen_once.iter().any(|kind| program.descends(program[entry].kind, *kind))
        };
        let may_change = |field: &DefinitionId| {
            let is_fixed = self.printed(Some(entry), *field, Supposition::BEFORE_BONUSES).is_some();
            let has_own_effect = || {
                program[*field]
                    .effects()
                    .iter()
                    .any(|it| program.reaches(program[*it].clause.owner, Owner::Entry(entry)))
            };
            matches!(program[*field].role, Role::Value) && is_particular(*field) && (!is_fixed || has_own_effect())
        };
        let fields = fields.iter().copied().filter(may_change);
        let fields = fields
            .filter(|field| {
                self.printed(Some(entry), *field, at(1)).is_some() || self.printed(Some(entry), *field, at(2)).is_some()
            })
            .collect_vec();
        let last_level = program.levels.as_ref().map(|levels| levels.last);
        let rows = match most {
            _ if is_taken_once => last_level?.unwrap_or(USUAL_LEVELS),
            Some(Datum::Int(most)) => most,
            _ => self.rows_without_a_limit(entry, &fields, last_level.filter(|_| only_one_of.is_some()))?,
        };
        let rows = (1..=rows.min(MOST_ROWS)).map(at).collect_vec();
        let [_, .., last] = rows[..] else { return None };
        let mut columns = fields.iter().map(|field| self.column_of(Some(entry), *field, &rows)).collect_vec();
        let heading = self.take_heading(entry, &mut columns, rows[0].level.is_some());
        // A kind's yes-or-no fields and helpers are the workings of its rules, and no part of a book's table.
        columns.retain(|column| {
            let is_working = program[column.definition].private || matches!(column.values[0], Some(Datum::Bool(_)));
            let is_own = self.own_formula(entry, column.definition).is_some();
            let is_mostly_known = column.values.iter().flatten().count() * 2 > rows.len();
            let is_the_entrys = is_own || !(is_working || self.is_known_by_accident(entry, column.definition, last));
            !column.values.iter().all_equal() && is_mostly_known && is_the_entrys
        });
        let gains = self.gains(entry, &rows);
        if only_one_of.is_some() {
            columns.extend(self.columns_from_elsewhere(&rows, &gains, &columns));
        }
        let is_list = |column: &Column| matches!(column.values[0], Some(Datum::List(_)));
        let columns =
            columns.into_iter().unique_by(|it| is_list(it).then(|| it.values.clone()).ok_or((it.owner, it.definition)));
        let table = Progression { heading, is_taken_once, columns: columns.collect(), gains };
        (!table.columns.is_empty() || table.gains[1..].iter().any(|gains| !gains.is_empty())).then_some(table)
    }

    /// The kind of which a character chooses one entry at each level, if the holder is of it.
    pub(super) fn kind_of_levels(&self, holder: Owner) -> Option<KindId> {
        self.mentions.kinds_of_levels.iter().copied().find(|kind| self.program.reaches(Owner::Kind(*kind), holder))
    }

    /// Whether a field follows the level only for want of what other entries of the kind read of a character, as the
    /// spell DC of a class without spells does.
    fn is_known_by_accident(&self, entry: EntryId, field: DefinitionId, row: Supposition) -> bool {
        let by_level_alone = Supposition { copies: None, only_one_of: None, ..row };
        let is_known = |entry: EntryId| self.printed(Some(entry), field, by_level_alone).is_some();
        let mut alike = self.program[self.program[entry].kind].entries.iter().filter(|other| {
            self.program.reaches(self.program[field].owner, Owner::Entry(**other))
                && self.own_formula(**other, field).is_none()
        });
        is_known(entry) && alike.any(|other| !is_known(*other))
    }

    fn column_of(&self, owner: Option<EntryId>, definition: DefinitionId, rows: &[Supposition]) -> Column {
        let values = rows.iter().map(|row| self.printed(owner, definition, *row)).collect();
        Column { label: self.program[definition].about.label(), owner, definition, values }
    }

    /// What the rows count. A field that is the book's own name for that is no further column.
    fn take_heading(&self, entry: EntryId, columns: &mut Vec<Column>, counts_levels: bool) -> String {
        let is_count = |column: &Column| {
            let is_named_so = match counts_levels {
                true => matches!(&*column.label.to_lowercase(), "level" | "class level"),
                false => self.own_formula(entry, column.definition).is_none(),
            };
            is_named_so && column.values.iter().zip(1..).all(|(value, row)| *value == Some(Datum::Int(row)))
        };
        let count = columns.iter().position(is_count).map(|position| columns.remove(position).label);
        if counts_levels { "Level".into() } else { count.unwrap_or("Copies".into()) }
    }

    /// As many rows as the game has levels, or as the entry's unnamed tables have, or else a sample.
    fn rows_without_a_limit(
        &self,
        entry: EntryId,
        fields: &[DefinitionId],
        last_level: Option<Option<i64>>,
    ) -> Option<i64> {
        let terms =
            fields.iter().filter_map(|field| self.term(self.program.formula_for(*field, Owner::Entry(entry))?.1));
        let cases = terms.flat_map(|term| if let TermKind::Match(_, cases) = &term.kind { &cases[..] } else { &[] });
        let highest =
            cases.filter_map(|(key, _)| key.bounds().and_then(|(low, high)| high.or(low)?.to_integer())).max();
        let has_own = fields.iter().any(|field| self.own_formula(entry, *field).is_some());
        last_level.map(|last| last.or(highest).unwrap_or(USUAL_LEVELS)).or(highest).or(has_own.then_some(SAMPLE_ROWS))
    }

    /// The figures of the sheet and of the granted entries that follow a class, and not the level alone. One that
    /// only repeats another is left out.
    fn columns_from_elsewhere(&self, rows: &[Supposition], gains: &[Vec<Datum>], own: &[Column]) -> Vec<Column> {
        let (program, last) = (self.program, rows[rows.len() - 1]);
        let follows_the_class = |owner, id: DefinitionId| {
            let is_figure = |value: &Datum| matches!(value, Datum::Int(_) | Datum::Number(_) | Datum::Dice(_));
            matches!(program[id].role, Role::Value)
                && !program[id].private
                && self.printed(owner, id, Supposition { copies: None, only_one_of: None, ..last }).is_none()
                && self.printed(owner, id, last).is_some_and(|value| value.items().iter().all(is_figure))
        };
        let says_more = |column: &Column| {
            let is_the_level = column.values.iter().zip(1..).all(|(value, row)| *value == Some(Datum::Int(row)));
            let is_repeated = own.iter().any(|own| own.label == column.label && own.values == column.values);
            !(column.values.iter().all_equal() || is_the_level || is_repeated)
        };
        let values = program.sheet_values().filter(|id| follows_the_class(None, *id));
        let mut found = values.map(|id| self.column_of(None, id, rows)).filter(says_more).collect_vec();
        let picks = gains.iter().enumerate().flat_map(|(row, picks)| picks.iter().map(move |pick| (row, pick)));
        let granted = picks.filter_map(|(row, pick)| Some((row, self.evaluator.borrow().entry_of(pick.pick()?))));
        for (row, granted) in granted.unique_by(|(_, entry)| *entry).collect_vec() {
            for field in self.fields(Owner::Entry(granted)) {
                let Some(formula) = self.own_formula(granted, field).and_then(|it| self.term(it)) else { continue };
                let is_shown = |id| found.iter().any(|column| column.definition == id);
                if matches!(formula.kind, TermKind::Read(id) if is_shown(id))
                    || !follows_the_class(Some(granted), field)
                {
                    continue;
                }
                let mut column = self.column_of(Some(granted), field, rows);
                if !column.values[row..].iter().all_equal() {
                    column.label = label_with_owner(&program[granted].about.label(), &column.label);
                    column.values[..row].fill(Some(Datum::None));
                    found.push(column);
                }
            }
        }
        found
    }

    fn gains(&self, entry: EntryId, rows: &[Supposition]) -> Vec<Vec<Datum>> {
        let grants = self.program[entry].grants.iter().map(|grant| &self.program[*grant]);
        let grants = grants.filter(|grant| grant.clause.generators.is_empty() && grant.clause.removed.get().is_none());
        let granted = |row: &Supposition| {
            let value = |term| self.term_value(term, Supposition { before_bonuses: false, ..*row });
            let holding =
                grants.clone().filter(|grant| grant.when.iter().all(|when| value(when) == Some(Datum::Bool(true))));
            let picks = holding.flat_map(|grant| &grant.picks).filter_map(value);
            picks.flat_map(|picks| picks.items().to_vec()).collect_vec()
        };
        let all = [Vec::new()].into_iter().chain(rows.iter().map(granted));
        all.tuple_windows().map(|(earlier, now)| without(&now, &earlier)).collect()
    }
}

/// The items of a list, less each of the earlier ones once.
pub(super) fn without(items: &[Datum], earlier: &[Datum]) -> Vec<Datum> {
    let mut had = earlier.iter().counts();
    let is_new = |item: &&Datum| had.get_mut(*item).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
    items.iter().filter(is_new).cloned().collect()
}
