//! Entries that lack a field which their kind demands.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Pending, Report};
use crate::{
    diagnostic::{Code, Problem},
    program::{DefinitionId, EntryId, KindId, Layer, Owner, Program, Role, Type},
    source::Span,
    suggest::listing,
};

/// The search ends after so many. Each of many entries may lack each of many fields.
const MOST_LACKS: usize = 200_000;

/// Where a lack is best mended.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mend {
    Entry(Span),
    Cell(Span),
    Header(Span),
    /// A later book added the field, without a default.
    Field(Span),
}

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
    let mut lacks = IndexMap::<Mend, (Vec<EntryId>, Vec<DefinitionId>)>::new();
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
                    Mend::Field(declared.span)
                }
                (Some(cell), _) => Mend::Cell(*cell),
                (None, Some(header)) => Mend::Header(*header),
                (None, None) => Mend::Entry(program[entry].replaced.unwrap_or(about.span)),
            };
            let (entries, fields) = lacks.entry(mend).or_default();
            lacking += 1;
            entries.push(entry);
            fields.push(field);
        }
    }
    for (mend, (entries, fields)) in lacks {
        report.add(lack(program, mend, &entries, &fields.into_iter().unique().collect_vec()));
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

fn lack(program: &Program, mend: Mend, entries: &[EntryId], fields: &[DefinitionId]) -> Problem {
    let (entry, field) = (&program[entries[0]], &program[fields[0]]);
    let (name, ty, kind) = (&field.about.name, program.type_name(field.ty()), &program[entry.kind].about.name);
    let names = listing(fields.iter().map(|field| &program[*field].about.name), "and");
    let optional = format!("give `{name}` a default in the kind, or the type `{ty}?`");
    let (span, message, help) = match mend {
        Mend::Entry(span) => {
            (span, format!("`{}` does not give {names}", entry.about.name), format!("Add `{name} = …` to it."))
        }
        Mend::Cell(span) => {
            let message = format!("The `{name}` of `{}` is empty", entry.about.name);
            (span, message, format!("Fill it in. If it may be empty, {optional}."))
        }
        Mend::Header(span) => {
            (span, format!("This table has no column for {names}"), format!("Add one, or {optional}."))
        }
        Mend::Field(span) => {
            let lacking = listing(entries.iter().map(|entry| &program[*entry].about.name), "and");
            let problem =
                Problem::error(Code::MissingField, span, format!("The new field `{name}` is not given by {lacking}"));
            return problem.help(format!("Give it a default, as in `{name}: {ty} = …`, or the type `{ty}?`."));
        }
    };
    let problem = Problem::error(Code::MissingField, span, message).help(help);
    problem.related(field.about.span, format!("every {kind} needs this"))
}
