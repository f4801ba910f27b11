//! Turns a character's values into the cells, rows and sections of its sheet.

use itertools::Itertools;

use super::{Action, Cell, LineScope, Part, Piece, Position, Row, Section, lines_of};
use crate::{
    eval::{Evaluator, Fault, Outcome, Style},
    program::{self, DefinitionId, Notation, SectionId, Shown, Term, Type},
    source::Span,
    value::Value,
    words::{label_of, label_with_owner, one_line},
};

/// Makes the parts of one sheet, and gathers the faults of what has no value.
pub(super) struct Layout<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    pub faults: Vec<Fault>,
}

/// One `show` line where it stands on the sheet.
struct PlacedLine {
    section: SectionId,
    part: usize,
    scope: LineScope,
}

impl PlacedLine {
    fn position(&self, piece: Piece) -> Position {
        Position::Shown(self.section, self.part, piece, self.scope.clone())
    }
}

impl Layout<'_, '_> {
    pub fn sheet_value(&mut self, id: DefinitionId) -> Cell {
        let (world, definition) = (self.evaluator.now(), &self.evaluator.program[id]);
        let span = definition.about.span;
        let (outcome, _) = self.evaluator.ask(world, span, |evaluator| evaluator.value(world, id, None, span));
        let cell = self.cell(outcome, span, definition.ty(), Notation::Plain, Position::Value(id));
        Cell { label: definition.about.label(), formula: definition.about.name.to_string(), ..cell }
    }

    pub fn section(&mut self, id: SectionId) -> Section {
        let (section, mut joined, mut actions) = (&self.evaluator.program[id], Vec::new(), Vec::new());
        for (part, scope) in lines_of(self.evaluator, section, &section.layout, &mut self.faults) {
            let line = PlacedLine { section: id, part, scope };
            let part = match &section.parts[part] {
                program::Part::Values(all) => {
                    actions.extend(self.buttons(&line));
                    (!all.is_empty()).then(|| Part::Values { values: self.cells(all, &line) })
                }
                program::Part::Table(list, columns) => self.table(list, columns, &line),
            };
            match (joined.last_mut(), part) {
                (Some(Part::Values { values }), Some(Part::Values { values: more })) => values.extend(more),
                (_, part) => joined.extend(part),
            }
        }
        Section {
            name: section.about.name.to_string(),
            label: section.about.label(),
            parts: joined,
            actions,
            is_apart: section.is_apart,
        }
    }

    fn table(&mut self, list: &Shown, columns: &[Shown], line: &PlacedLine) -> Option<Part> {
        let counted = match line.scope.rows_of(self.evaluator, list) {
            Ok(counted) => Some(counted).filter(|counted| !counted.is_empty())?,
            Err(fault) => return Some(Part::Values { values: vec![self.shown(list, Err(fault), line, Piece::List)] }),
        };
        let label = self.label_of_table(list, line);
        let is_mixed = !counted.iter().map(|(item, _)| self.evaluator.whose_pick(item)).all_equal();
        let rows = counted.into_iter().map(|(item, count)| {
            let whose = self.evaluator.whose_pick(&item).filter(|_| is_mixed).map(|whose| format!("{whose}'s "));
            let value = self.evaluator.export(&item, list.ty.item().unwrap_or(&list.ty));
            let row = PlacedLine { scope: line.scope.with_row(&item), ..*line };
            let (cells, actions) = (self.cells(columns, &row), self.buttons(&row));
            Row {
                label: whose.unwrap_or_default() + &value.in_notation(Notation::Plain),
                item: value,
                count,
                cells,
                actions,
            }
        });
        let rows = rows.collect_vec();
        Some(Part::Table { label, columns: columns.iter().map(|column| column.label.clone()).collect(), rows })
    }

    /// The actions that a line's `do` items are buttons for.
    fn buttons(&mut self, line: &PlacedLine) -> Vec<Action> {
        let buttons = self.evaluator.program[line.section].buttons_of(line.part);
        let action = |button| {
            super::actions::of_button(self.evaluator, button, &line.scope).map_err(|fault| self.faults.push(fault))
        };
        buttons.map(action).filter_map(|action| action.ok().flatten()).collect()
    }

    /// The label that a table is given, or else that of its list, or of the kind of its rows.
    fn label_of_table(&mut self, list: &Shown, line: &PlacedLine) -> String {
        let program = self.evaluator.program;
        if let Some(title) = list.title.as_ref().and_then(|title| self.value_of(title, &Type::Text, line)) {
            return title.to_string();
        }
        match list.ty.kind().map(|kind| &program[kind].about) {
            _ if list.definition.is_some() => self.label(list, line),
            Some(kind) => kind.label.as_ref().map_or_else(|| label_of(&kind.name), ToString::to_string),
            None => String::new(),
        }
    }

    fn label(&mut self, shown: &Shown, line: &PlacedLine) -> String {
        match shown.owner_in_label.and_then(|local| line.scope.locals.get(local)) {
            Some(owner) => label_with_owner(&self.evaluator.brief(owner, Style::Words), &shown.label),
            None => shown.label.clone(),
        }
    }

    fn cells(&mut self, all: &[Shown], line: &PlacedLine) -> Vec<Cell> {
        all.iter().enumerate().map(|(position, shown)| self.item(shown, position, line)).collect()
    }

    /// The cell of a value or a column, with its maximum and its dice.
    fn item(&mut self, shown: &Shown, position: usize, line: &PlacedLine) -> Cell {
        let outcome = line.scope.run(self.evaluator, &shown.term);
        let mut cell = self.shown(shown, outcome, line, Piece::Item(position));
        if let Some(maximum) = &shown.maximum {
            let outcome = line.scope.run(self.evaluator, &maximum.term);
            let maximum = self.shown(maximum, outcome, line, Piece::Maximum(position));
            if cell.value != Some(Value::None) && maximum.value != Some(Value::None) {
                if cell.value.is_some() || maximum.value.is_some() {
                    cell.text = format!("{} of {}", cell.text, maximum.text);
                }
                cell.waits_for = cell.waits_for.iter().chain(&maximum.waits_for).unique().cloned().collect();
                (cell.of, cell.maximum) = (maximum.value.clone(), Some(Box::new(maximum)));
            }
        }
        if let Some(Value::Dice(dice)) = shown.rolls.as_ref().and_then(|dice| self.value_of(dice, &Type::Dice, line)) {
            cell.rolls = (cell.value != Some(Value::None)).then_some(dice);
        }
        cell
    }

    /// The value of a formula that has no cell of its own.
    fn value_of(&mut self, term: &Term, ty: &Type, line: &PlacedLine) -> Option<Value> {
        let outcome = line.scope.run(self.evaluator, term);
        self.exported(outcome, term.span, ty).ok()
    }

    fn exported(&mut self, outcome: Outcome, span: Span, ty: &Type) -> Outcome<Value> {
        let outcome = outcome.and_then(|datum| self.evaluator.count_copies(&datum, span).map(|()| datum));
        outcome.map(|datum| self.evaluator.export(&datum, ty)).inspect_err(|fault| self.faults.push(fault.clone()))
    }

    fn shown(&mut self, shown: &Shown, outcome: Outcome, line: &PlacedLine, piece: Piece) -> Cell {
        let (label, formula) = (self.label(shown, line), one_line(self.evaluator.sources.text(shown.term.span)));
        Cell { label, formula, ..self.cell(outcome, shown.term.span, &shown.ty, shown.notation, line.position(piece)) }
    }

    fn cell(&mut self, outcome: Outcome, span: Span, ty: &Type, notation: Notation, position: Position) -> Cell {
        let value = self.exported(outcome, span, ty);
        let awaited = value.as_ref().err().map_or(&[][..], Fault::awaited);
        let text = match &value {
            Ok(value) => value.in_notation(notation),
            Err(_) => if awaited.is_empty() { "error" } else { "?" }.into(),
        };
        let waits_for = awaited.iter().map(|awaited| self.evaluator.awaited_name(*awaited)).collect();
        let (label, formula, of, rolls, maximum) = Default::default();
        Cell { label, formula, value: value.ok(), text, waits_for, of, rolls, position, maximum }
    }
}
