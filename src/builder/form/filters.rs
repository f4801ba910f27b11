//! What a long list of candidates can be narrowed by: the fields in which its entries state plain facts.

use itertools::Itertools;

use super::CharacterAtStep;
use crate::{
    order::Ordered,
    program::{Datum, DefinitionId, EntryId, Owner, Role, Term, TermKind, Type},
    text::shorten,
};

/// A list of so few rows is taken in at a glance.
const FEW_ROWS: usize = 20;

/// The most values that one filter offers.
const MOST_VALUES: usize = 24;

/// The most filters of one list.
const MOST_FILTERS: usize = 6;

/// The most fields that describe one row.
const MOST_FIGURES: usize = 6;

/// One way to narrow a list.
pub(crate) struct Filter {
    pub label: String,
    pub values: Vec<String>,
    /// For each row of the list, the positions of its values.
    pub rows: Vec<Vec<usize>>,
}

impl CharacterAtStep<'_> {
    /// The fields that most of these entries have, and that may hold a number, a yes or no, a word or an entry.
    pub(super) fn plain_fields(&self, entries: &[EntryId]) -> Vec<DefinitionId> {
        let program = self.evaluator.program;
        let is_common = |id: &DefinitionId| {
            let field = &program[*id];
            let has_it = |entry: &&EntryId| program.reaches(field.owner, Owner::Entry(**entry));
            matches!((&field.role, field.owner), (Role::Value, Owner::Kind(_)))
                && !field.private
                && matches!(field.ty().innermost(), Type::Int | Type::Bool | Type::Text | Type::Dice | Type::Entry(..))
                && 2 * entries.iter().filter(has_it).count() >= entries.len()
        };
        program.ids().filter(is_common).collect()
    }

    /// The filters for a list of these entries, by their kinds and by these fields.
    pub(super) fn filters(&mut self, fields: &[DefinitionId], entries: &[EntryId]) -> Vec<Filter> {
        let program = self.evaluator.program;
        if entries.len() <= FEW_ROWS {
            return Vec::new();
        }
        let kinds = entries.iter().map(|entry| vec![(0, program[program[*entry].kind].about.label())]).collect();
        let of_fields = fields.iter().filter_map(|&field| {
            filter(program[field].about.label(), entries.iter().map(|entry| self.stated(field, *entry)).collect())
        });
        filter("Kind".into(), kinds).into_iter().chain(of_fields).take(MOST_FILTERS).collect()
    }

    /// What an entry itself gives for some of these fields, each after its label.
    pub(super) fn stated_figures(&mut self, fields: &[DefinitionId], entry: EntryId) -> Vec<(String, String)> {
        let program = self.evaluator.program;
        let gives = |field: &&DefinitionId| {
            program[**field].extras.as_ref().is_some_and(|extras| extras.overrides.contains_key(&Owner::Entry(entry)))
        };
        let figure = |&field: &DefinitionId| {
            let words = self.stated(field, entry).into_iter().map(|(_, words)| words).join(", ");
            (!words.is_empty()).then(|| (program[field].about.label(), shorten(&words, 60).into_owned()))
        };
        fields.iter().filter(gives).filter_map(figure).take(MOST_FIGURES).collect()
    }

    /// What an entry states in a field, each value with the number that orders it. Nothing if the field is computed.
    fn stated(&mut self, field: DefinitionId, entry: EntryId) -> Vec<(i64, String)> {
        let (program, world, span) = (self.evaluator.program, self.world, self.evaluator.program[entry].about.span);
        let formula = program.formula_for(field, Owner::Entry(entry)).and_then(|(_, id)| program[id].body.get());
        if !program.reaches(program[field].owner, Owner::Entry(entry))
            || !formula.is_some_and(|body| is_plain(&body.term))
        {
            return Vec::new();
        }
        let (value, _) = self.evaluator.ask(world, span, |evaluator| {
            let pick = evaluator.concrete(entry.into())?;
            evaluator.value(world, field, Some(pick), span)
        });
        let worded = |item: &Datum| {
            let words = self.evaluator.export(item, program[field].ty().innermost()).to_words(false);
            let order = if let Datum::Int(number) = item { *number } else { 0 };
            (!words.is_empty()).then(|| (order, shorten(&words, 40).into_owned()))
        };
        value.iter().flat_map(Datum::items).filter_map(worded).collect()
    }
}

/// The filter for rows with these values, if most rows have one, and they fall into a few groups of some size.
fn filter(label: String, rows: Vec<Vec<(i64, String)>>) -> Option<Filter> {
    let values = rows.iter().flatten().unique().ordered().collect_vec();
    let is_telling = (2..=MOST_VALUES.min(rows.len() / 2)).contains(&values.len())
        && 2 * rows.iter().filter(|row| !row.is_empty()).count() >= rows.len();
    let positions = |row: &Vec<_>| row.iter().filter_map(|value| values.binary_search(&value).ok()).collect();
    is_telling.then(|| Filter {
        label,
        values: values.iter().map(|(_, words)| words.clone()).collect(),
        rows: rows.iter().map(positions).collect(),
    })
}

/// Whether a formula is written out, and so is the same for every character.
fn is_plain(term: &Term) -> bool {
    match &term.kind {
        TermKind::Constant(_) | TermKind::KindDefault(_) => true,
        TermKind::List(items) | TermKind::Text(items) => items.iter().all(is_plain),
        _ => false,
    }
}
