//! Entries that lack a field which their kind demands.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{
    Pending, Report,
    finding::{CellFault, DeclarationFinding, LackPlace},
    rows::CellRef,
};
use crate::{
    program::{DefinitionId, EntryId, KindId, Layer, Owner, Program, Role, Type},
    source::Span,
};

/// The search ends after so many. Each of many entries may lack each of many fields.
const MOST_LACKS: usize = 200_000;

/// Reports each lack once, at the place to mend it.
pub(super) fn report_missing_fields(program: &Program, pending: &Pending, report: &mut Report) {
    let demanded = |kind: KindId| {
        let mut fields = program.fields_of(Owner::Kind(kind));
        fields.retain(|field| {
            let (definition, ty) = (&program[*field], program[*field].ty());
            let needs_value = !matches!(ty, Type::Optional(_) | Type::List(_) | Type::Invalid);
            matches!(definition.role, Role::Value) && definition.formula.is_none() && needs_value
        });
        fields
    };
    let demanded = program.ids().map(demanded).collect_vec();
    let mut lacks = IndexMap::<(LackPlace, Span), (Vec<EntryId>, Vec<DefinitionId>)>::new();
    let mut lacking = 0;
    for entry in program.ids::<EntryId>().filter(|entry| program[*entry].removed.is_none()) {
        if lacking > MOST_LACKS {
            break;
        }
        for &field in &demanded[program[entry].kind.0 as usize] {
            let excuses = |owner| [None, Some(field)].iter().any(|meant| pending.excused.contains(&(owner, *meant)));
            let is_left_empty = pending.empty_cells.contains_key(&(entry, field));
            if is_given(program, field, entry) || (!is_left_empty && program.owners(Owner::Entry(entry)).any(excuses)) {
                continue;
            }
            let (about, declared) = (&program[entry].about, &program[field].about);
            let mend = match (pending.empty_cells.get(&(entry, field)), pending.headers.get(&entry)) {
                _ if !program.sees(about.book, declared.book) && program[entry].replaced.is_none() => {
                    (LackPlace::NewField, declared.span)
                }
                (Some(CellRef::Saved(cell)), _) => {
                    report.cell_fault(cell, &cell.raw().text, CellFault::EmptyField { entry, field });
                    continue;
                }
                (Some(cell), _) => (LackPlace::Cell, cell.span()),
                (None, Some(header)) => (LackPlace::Header, *header),
                (None, None) => (LackPlace::Entry, program[entry].replaced.unwrap_or(about.span)),
            };
            let (entries, fields) = lacks.entry(mend).or_default();
            lacking += 1;
            entries.push(entry);
            fields.push(field);
        }
    }
    for ((place, span), (entries, fields)) in lacks {
        let fields = fields.into_iter().unique().collect_vec();
        if report.takes_notes && place != LackPlace::NewField {
            report.editing.missing_fields.push((span, fields.clone()));
        }
        report.add(DeclarationFinding::MissingFields { place, entries, fields }.at(span));
    }
}

/// Whether the entry has a formula for the field, and one for each `previous` in that.
fn is_given(program: &Program, field: DefinitionId, entry: EntryId) -> bool {
    let mut below = Layer::MAX;
    while let Some((layer, formula)) = program.formula_under(field, Owner::Entry(entry), below) {
        if !program[formula].body.get().is_some_and(|body| body.reads_previous) {
            return true;
        }
        below = layer;
    }
    false
}
