//! Computes a character's sheet by the book's sections.

mod data;
mod faults;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod wording;

pub use data::{Cell, Part, Row, Section, Sheet};
pub(crate) use faults::faults;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::{
    eval::{Evaluator, Fault, Frame, Outcome},
    explain::{Depths, Explanation, explain_with_reasons},
    program::{self, Datum, DefinitionId, Program, SectionId, Shown, Term, TermKind, Type},
    source::Span,
    value::Value,
    words::{label_of, one_line},
};

/// Where a cell's value comes from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Position {
    /// A value of the sheet.
    Value(DefinitionId),
    /// A section, one of its `show` lines, a value or column of that, and a table row's item.
    Shown(SectionId, usize, usize, Option<Datum>),
    /// The list of a table.
    List(SectionId, usize),
}

/// The values and the sections of a sheet, with the faults of those that have no value.
pub(crate) struct Contents {
    pub values: IndexMap<String, Option<Value>>,
    pub sections: Vec<Section>,
    pub faults: Vec<Fault>,
}

/// Computes every value and every section.
pub(crate) fn contents(evaluator: &mut Evaluator) -> Contents {
    let program = evaluator.program;
    let mut layout = Layout { evaluator, faults: Vec::new() };
    let cells =
        program.sheet_values().map(|id| (program[id].about.name.to_string(), layout.sheet_value(id))).collect_vec();
    let values = cells.iter().map(|(name, cell)| (name.clone(), cell.value.clone())).collect();
    let mut sections = visible_sections(program).map(|id| layout.section(id)).collect_vec();
    if sections.is_empty() {
        let parts = vec![Part::Values { values: cells.into_iter().map(|(_, cell)| cell).collect() }];
        sections.push(Section { name: "Values".into(), label: "Values".into(), parts });
    }
    Contents { values, sections, faults: layout.faults }
}

/// The sections that no nearer book hides.
pub(crate) fn visible_sections(program: &Program) -> impl Iterator<Item = SectionId> {
    program.ids().filter(|id: &SectionId| {
        let seen = program.nearest(program.top(), program.names.sections.get(&program[*id].about.name));
        seen.iter().any(|(_, seen)| seen == id)
    })
}

/// Explains the value at a position of the sheet.
pub(crate) fn explain_position(evaluator: &mut Evaluator, position: &Position, depths: Depths) -> Option<Explanation> {
    let (program, frame) = (evaluator.program, Frame::of_sheet(evaluator.now()));
    let (shown, item) = match position {
        Position::Value(id) => {
            let read = Term::new(program.definitions.get(id.0 as usize)?.about.span, TermKind::Read(*id));
            return Some(explain_with_reasons(evaluator, &read, program[*id].ty(), frame, &[], depths));
        }
        Position::Shown(section, part, column, item) => {
            match program.sections.get(section.0 as usize)?.parts.get(*part)? {
                program::Part::Values(all) | program::Part::Table(_, all) => (all.get(*column)?, item.as_ref()),
            }
        }
        Position::List(section, part) => match program.sections.get(section.0 as usize)?.parts.get(*part)? {
            program::Part::Table(list, _) => (list, None),
            program::Part::Values(_) => return None,
        },
    };
    let frame = Frame { this: item.and_then(Datum::pick), ..frame };
    let mut explanation =
        explain_with_reasons(evaluator, &shown.term, &shown.ty, frame, item.map_or(&[], std::slice::from_ref), depths);
    if shown.definition.is_none() {
        explanation.label.clone_from(&shown.label);
    }
    Some(explanation)
}

/// The different items of a table's list, each with how often it is there.
fn rows_of(evaluator: &mut Evaluator, list: &Shown) -> Outcome<Vec<(Datum, usize)>> {
    let world = evaluator.now();
    let count = |evaluator: &mut Evaluator| {
        let mut counted = IndexMap::<_, (Datum, usize), FxBuildHasher>::default();
        for item in evaluator.run(&list.term, Frame::of_sheet(world), &[])?.items() {
            counted.entry(evaluator.canonical_datum(item)?).or_insert((item.clone(), 0)).1 += 1;
        }
        Ok(counted.into_values().collect())
    };
    evaluator.ask(world, list.term.span, count).0
}

/// A value of a section, or a column's for the item of a row.
fn value_shown(evaluator: &mut Evaluator, shown: &Shown, item: Option<&Datum>) -> Outcome {
    let frame = Frame { this: item.and_then(Datum::pick), ..Frame::of_sheet(evaluator.now()) };
    let locals = item.map_or(&[][..], std::slice::from_ref);
    evaluator.ask(frame.world, shown.term.span, |evaluator| evaluator.run(&shown.term, frame, locals)).0
}

struct Layout<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    faults: Vec<Fault>,
}

impl Layout<'_, '_> {
    fn sheet_value(&mut self, id: DefinitionId) -> Cell {
        let (world, definition) = (self.evaluator.now(), &self.evaluator.program[id]);
        let span = definition.about.span;
        let (outcome, _) = self.evaluator.ask(world, span, |evaluator| evaluator.value(world, id, None, span));
        let cell = self.cell(outcome, span, definition.ty(), false, Position::Value(id));
        Cell { label: definition.about.label(), formula: definition.about.name.to_string(), ..cell }
    }

    fn section(&mut self, id: SectionId) -> Section {
        let section = &self.evaluator.program[id];
        let parts = section.parts.iter().enumerate().filter_map(|(part, shown)| match shown {
            program::Part::Values(all) => Some(Part::Values { values: self.cells(all, id, part, None) }),
            program::Part::Table(list, columns) => self.table(list, columns, id, part),
        });
        let mut joined = Vec::new();
        for part in parts {
            match (joined.last_mut(), part) {
                (Some(Part::Values { values }), Part::Values { values: more }) => values.extend(more),
                (_, part) => joined.push(part),
            }
        }
        Section { name: section.about.name.to_string(), label: section.about.label(), parts: joined }
    }

    fn table(&mut self, list: &Shown, columns: &[Shown], section: SectionId, part: usize) -> Option<Part> {
        let program = self.evaluator.program;
        let counted = match rows_of(self.evaluator, list) {
            Ok(counted) => counted,
            Err(fault) => {
                return Some(Part::Values {
                    values: vec![self.shown(list, Err(fault), Position::List(section, part))],
                });
            }
        };
        let rows = counted.into_iter().map(|(item, count)| {
            let value = self.evaluator.export(&item, list.ty.item().unwrap_or(&list.ty));
            Row {
                label: value.to_words(false),
                item: value,
                count,
                cells: self.cells(columns, section, part, Some(&item)),
            }
        });
        let rows = rows.collect_vec();
        let of_kind = || {
            list.ty.kind().map(|kind| {
                program[kind]
                    .about
                    .label
                    .as_ref()
                    .map_or_else(|| label_of(&program[kind].about.name), ToString::to_string)
            })
        };
        let label = if list.definition.is_some() { list.label.clone() } else { of_kind().unwrap_or_default() };
        (!rows.is_empty()).then(|| Part::Table {
            label,
            columns: columns.iter().map(|column| column.label.clone()).collect(),
            rows,
        })
    }

    fn cells(&mut self, all: &[Shown], section: SectionId, part: usize, item: Option<&Datum>) -> Vec<Cell> {
        let cell = |(column, shown): (usize, &Shown)| {
            let outcome = value_shown(self.evaluator, shown, item);
            self.shown(shown, outcome, Position::Shown(section, part, column, item.cloned()))
        };
        all.iter().enumerate().map(cell).collect()
    }

    fn shown(&mut self, shown: &Shown, outcome: Outcome, position: Position) -> Cell {
        let formula = one_line(self.evaluator.sources.text(shown.term.span));
        Cell {
            label: shown.label.clone(),
            formula,
            ..self.cell(outcome, shown.term.span, &shown.ty, shown.signed, position)
        }
    }

    fn cell(&mut self, outcome: Outcome, span: Span, ty: &Type, signed: bool, position: Position) -> Cell {
        let outcome = outcome.and_then(|datum| self.evaluator.count_copies(&datum, span).map(|()| datum));
        let value = outcome.as_ref().ok().map(|datum| self.evaluator.export(datum, ty));
        let awaited = outcome.as_ref().err().map_or(&[][..], Fault::awaited);
        let text = value
            .as_ref()
            .map_or_else(|| if awaited.is_empty() { "error" } else { "?" }.into(), |value| value.to_words(signed));
        let waits_for = awaited.iter().map(|awaited| self.evaluator.awaited_name(*awaited)).collect();
        self.faults.extend(outcome.err());
        Cell { label: String::new(), formula: String::new(), value, text, waits_for, position }
    }
}
