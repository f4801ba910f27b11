//! Computes a character's sheet by the book's sections.

mod actions;
mod data;
mod faults;
mod layout;
mod lines;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod wording;

#[cfg_attr(not(feature = "cli"), allow(unused_imports))]
pub(crate) use actions::Standing;
pub use actions::{Action, ActionParameter};
pub(crate) use actions::{action_of, actions};
pub use data::{Cell, Part, Row, Section, Sheet};
pub(crate) use faults::faults;
use indexmap::IndexMap;
use itertools::Itertools;
use layout::Layout;
pub(crate) use lines::{LineScope, lines_of};

use crate::{
    eval::{Evaluator, Fault, Frame},
    explain::{Depths, Explanation, explain_with_reasons},
    program::{self, DefinitionId, Program, SectionId, Term, TermKind},
    value::Value,
};

/// Where a cell's value comes from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Position {
    /// A value of the sheet.
    Value(DefinitionId),
    /// A section, one of its `show` lines, what in that line, and the line's scope.
    Shown(SectionId, usize, Piece, LineScope),
}

/// One formula of a `show` line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Piece {
    /// The value or the column at this position.
    Item(usize),
    /// What follows the `of` of that.
    Maximum(usize),
    /// The list of a table.
    List,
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
        sections.push(Section {
            name: "Values".into(),
            label: "Values".into(),
            parts,
            actions: Vec::new(),
            is_apart: false,
        });
    }
    sections.retain(|section| !(section.parts.is_empty() && section.actions.is_empty()));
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
    let program = evaluator.program;
    let (part, piece, scope) = match position {
        Position::Value(id) => {
            let read = Term::new(program.definitions.get(id.0 as usize)?.about.span, TermKind::Read(*id));
            let frame = Frame::of_sheet(evaluator.now());
            return Some(explain_with_reasons(evaluator, &read, program[*id].ty(), frame, &[], depths));
        }
        Position::Shown(section, part, piece, scope) => {
            (program.sections.get(section.0 as usize)?.parts.get(*part)?, *piece, scope)
        }
    };
    let (program::Part::Values(items) | program::Part::Table(_, items)) = part;
    let shown = match (piece, part) {
        (Piece::Item(item), _) => items.get(item)?,
        (Piece::Maximum(item), _) => items.get(item)?.maximum.as_deref()?,
        (Piece::List, program::Part::Table(list, _)) => &**list,
        (Piece::List, program::Part::Values(_)) => return None,
    };
    let frame = scope.frame(evaluator);
    let mut explanation = explain_with_reasons(evaluator, &shown.term, &shown.ty, frame, &scope.locals, depths);
    if shown.definition.is_none() {
        explanation.label.clone_from(&shown.label);
    }
    Some(explanation)
}
