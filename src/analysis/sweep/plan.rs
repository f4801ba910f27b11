//! Checks a sweep's formulas and axes against each of its characters, before any point is computed.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Sweep, SweepAxis, SweepColumn, SweepRow, SweepTable};
use crate::{
    Character, Error, ErrorKind, Value,
    diagnostic::{Code, Problem},
    eval::{Frame, Style},
    limit::Limit,
    program::{Term, Type},
    source::Sources,
    syntax::{self, TokenKind},
};

/// What messages call the text of an axis.
pub(super) const OVER: &str = "--over";

/// A sweep that is ready to run.
pub(super) struct Plan {
    pub characters: Vec<(Option<String>, Character)>,
    pub axes: Vec<Axis>,
    pub columns: Vec<Column>,
    pub points: usize,
}

/// An axis. Its items pass between characters as text, because each has its own books.
pub(super) struct Axis {
    name: String,
    /// `=`, `+=` or `-=`.
    operator: &'static str,
    /// Each item as a formula writes it, and as a value.
    pub items: Vec<(String, Value)>,
    /// What it does to each character.
    pub effects: Vec<Effect>,
}

/// What an axis does to one character.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    GoesToLevel,
    Sets,
    /// Only the books of another character have this name.
    Nothing,
}

/// A formula, checked for one character.
pub(super) struct Column {
    formula: String,
    pub character: usize,
    pub checked: Arc<(Term, Type)>,
}

impl Plan {
    pub fn new(Sweep { mut characters, formulas, axes: lines }: Sweep) -> Result<Self, Error> {
        let mut columns = Vec::new();
        for formula in &formulas {
            let checked = of_any(characters.iter_mut().map(|(_, character)| character.formula(formula)))?;
            let column = |(character, checked): (usize, Option<_>)| {
                Some(Column { formula: formula.clone(), character, checked: checked? })
            };
            columns.extend(checked.into_iter().enumerate().filter_map(column));
        }
        let (mut axes, mut points) = (Vec::<Axis>::new(), 1_usize);
        for line in &lines {
            let axis = Axis::new(line, &mut characters, points)?;
            if axis.operator == "=" && axes.iter().any(|earlier| earlier.name == axis.name) {
                return Err(refusal(
                    line,
                    Code::Duplicate,
                    format!("`{}` is varied twice", axis.name),
                    "Keep one of the two.",
                ));
            }
            points *= axis.items.len();
            axes.push(axis);
        }
        Ok(Self { characters, axes, columns, points })
    }

    pub fn into_table(self, rows: Vec<SweepRow>) -> SweepTable {
        let axis =
            |axis: Axis| SweepAxis { name: axis.name, values: axis.items.into_iter().map(|item| item.1).collect() };
        let column =
            |column: Column| SweepColumn { formula: column.formula, with: self.characters[column.character].0.clone() };
        SweepTable {
            over: self.axes.into_iter().map(axis).collect(),
            columns: self.columns.into_iter().map(column).collect(),
            rows,
        }
    }
}

impl Axis {
    /// The axis that a line describes, for a grid that has so many points without it.
    fn new(line: &str, characters: &mut [(Option<String>, Character)], points: usize) -> Result<Self, Error> {
        let help = "Write a name and a list, as in `level = 1..20` or `flat_footed = [true, false]`.";
        let Some((left, list)) = split_at_equals(line).filter(|(left, _)| !left.trim().is_empty()) else {
            return Err(refusal(line, Code::Syntax, "This does not say what varies over what".into(), help));
        };
        let (name, operator) = match (left.strip_suffix('+'), left.strip_suffix('-')) {
            (Some(name), _) => (name.trim(), "+="),
            (_, Some(name)) => (name.trim(), "-="),
            _ => (left.trim(), "="),
        };
        if let Some(range) = crate::suggest::range_for_dash(list.trim_matches([' ', '[', ']'])) {
            let help = format!("Write `{name} {operator} {range}`.");
            return Err(refusal(line, Code::Syntax, "This subtracts, and is no range".into(), &help));
        }
        let lists = of_any(characters.iter_mut().map(|(_, character)| items_of(character, name, list.trim())))?;
        let mut axis = Self { name: name.into(), operator, items: Vec::new(), effects: Vec::new() };
        let firsts = lists.iter().map(|list| Some(list.as_ref()?.first()?.0.clone())).collect_vec();
        // What only a house rule adds to the list comes last.
        for list in lists.into_iter().flatten() {
            let known: FxHashSet<_> = axis.items.iter().map(|(text, _)| text).collect();
            let new = list.into_iter().filter(|(text, _)| !known.contains(text)).collect_vec();
            axis.items.extend(new);
        }
        if let Err(limit) = Limit::Points.check(points.saturating_mul(axis.items.len())) {
            return Err(past(line, limit));
        }
        let Some((first, _)) = axis.items.first() else {
            return Err(refusal(line, Code::NotAllowed, "This list is empty".into(), help));
        };
        let effect = |((_, character), own): (&mut (_, Character), &Option<String>)| {
            if name == "level" && operator == "=" && character.level().is_some() {
                return match axis.items.iter().all(|(_, level)| matches!(level, Value::Int(_))) {
                    true => Ok(Effect::GoesToLevel),
                    false => Err(refusal(line, Code::TypeMismatch, "Levels are whole numbers".into(), help)),
                };
            }
            match own {
                // Its books have the name but not the items, which each row will say.
                None if character.formula(name).is_ok() => Ok(Effect::Sets),
                _ => character.layer_of(OVER, &[axis.line(own.as_ref().unwrap_or(first))]).map(|_| Effect::Sets),
            }
        };
        let effects = of_any(characters.iter_mut().zip(&firsts).map(effect))?;
        axis.effects = effects.into_iter().map(|effect| effect.unwrap_or(Effect::Nothing)).collect();
        Ok(axis)
    }

    /// The character's line that sets an item.
    pub fn line(&self, item: &str) -> String {
        format!("{} {} {item}", self.name, self.operator)
    }
}

/// The items of a list of values for `name`.
fn items_of(character: &mut Character, name: &str, list: &str) -> Result<Vec<(String, Value)>, Error> {
    // The name's type says which `Medium` is meant, where several kinds have one.
    let hint = character.formula(name).ok().map(|checked| checked.1.widened().list());
    let (term, ty) = character.formula_like(OVER, list, hint.as_ref())?;
    let mut evaluator = character.evaluator();
    let world = evaluator.now();
    let datum = match evaluator.ask(world, term.span, |this| this.run(&term, Frame::of_sheet(world), &[])).0 {
        Ok(datum) => datum,
        Err(fault) => return Err(character.failure(&fault, term.span)),
    };
    Limit::Points.check(datum.items().len()).map_err(|limit| past(list, limit))?;
    let ty = ty.required().item().unwrap_or(&ty);
    Ok(datum.items().iter().map(|item| (evaluator.show(item, Style::Code), evaluator.export(item, ty))).collect())
}

/// Each character's result, or the last one's error if none has a result.
fn of_any<T>(results: impl Iterator<Item = Result<T, Error>>) -> Result<Vec<Option<T>>, Error> {
    let mut error = None;
    let found = results.map(|result| result.map_err(|own| error = Some(own)).ok()).collect_vec();
    error.filter(|_| found.iter().all(Option::is_none)).map_or(Ok(found), Err)
}

fn past(line: &str, limit: Limit) -> Error {
    let help = "The lengths of all the lists multiply. Take fewer steps, as in `[5 * n for n in 1..20]`.";
    refusal(line, Code::Limit, format!("This is past the limit of {limit}"), help)
}

fn refusal(line: &str, code: Code, message: String, help: &str) -> Error {
    let (sources, span) = Sources::of_typed(OVER, line);
    Error::new(ErrorKind::Invalid, [Problem::error(code, span, message).help(help).locate(&sources)])
}

/// A line before and after its first `=` outside parentheses, as those of `Wand(tag = "old").charges` are.
fn split_at_equals(line: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    let sign = syntax::tokens(line).into_iter().find(|token| {
        depth +=
            i32::from(token.kind == TokenKind::OpenParenthesis) - i32::from(token.kind == TokenKind::CloseParenthesis);
        depth == 0 && matches!(token.kind, TokenKind::Equal | TokenKind::PlusEqual | TokenKind::MinusEqual)
    })?;
    Some((&line[..sign.range().end - 1], &line[sign.range().end..]))
}
