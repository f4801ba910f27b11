//! An explanation as a tree for the terminal.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::style;
use crate::{
    EffectExplanation, Explanation, Place, Value,
    text::{printable, shorten},
};

/// A value wider than this stands after its label, and not in the column of values.
const WIDEST_FIGURE: usize = 12;

/// One line of the tree, before it is laid out.
#[derive(Default)]
struct Line {
    figure: String,
    paint: Option<fn(&str) -> String>,
    words: String,
    place: String,
    is_house_rule: bool,
    below: Vec<Line>,
}

/// The explanation as a tree, in `width` columns.
pub fn text(explanation: &Explanation, width: usize) -> String {
    let value = explanation.value.as_ref().map_or("?".into(), |value| shorten(&figure(value), 400).into_owned());
    let mut lines = vec![style::title(&textwrap::fill(&printable(&format!("{} = {value}", explanation.label)), width))];
    if let Some(description) = &explanation.description {
        lines.push(style::faint(&textwrap::fill(&printable(&description.replace('\n', " ")), width)));
    }
    let mut below = vec![start(explanation)];
    below.extend(explanation.effects.iter().map(effect));
    lay_out(&below, "", width, &mut lines);
    lines.join("\n")
}

/// A value as a short figure.
pub(super) fn figure(value: &Value) -> String {
    match value {
        Value::Number(_) | Value::Pick(_) => value.to_words(false),
        Value::List(items) => format!(
            "[{}]",
            items
                .iter()
                .take(200)
                .map(|item| if matches!(item, Value::Number(_)) { item.to_string() } else { figure(item) })
                .format(", ")
        ),
        _ => value.to_string(),
    }
}

/// The line of a value's formula, before its effects.
fn start(node: &Explanation) -> Line {
    let value = if node.effects.is_empty() { &node.value } else { &node.base };
    let figure = value.as_ref().map_or_else(|| if node.value.is_some() { "" } else { "?" }.into(), figure);
    let formula = node.formula.iter().filter(|formula| **formula != figure);
    let mut words = formula.chain(node.numbers.iter().filter(|numbers| **numbers != figure)).join("  =  ");
    words = match (&node.note, words.is_empty()) {
        (Some(note), false) => format!("{words}  ({note})"),
        (Some(note), true) => note.clone(),
        (None, true) if !node.effects.is_empty() => "to begin with".into(),
        (None, _) => words,
    };
    line(figure, words, node.place.as_ref(), &node.house_rule, node.inputs.iter().map(input).collect())
}

/// The line of a value that another reads.
fn input(node: &Explanation) -> Line {
    let figure = node.value.as_ref().map_or("?".into(), figure);
    if !node.effects.is_empty() && !node.has_more {
        let below = [start(node)].into_iter().chain(node.effects.iter().map(effect)).collect();
        return line(figure, node.label.clone(), None, &None, below);
    }
    let mut words = node.label.clone();
    let telling =
        [&node.numbers, &node.formula].into_iter().flatten().find(|text| ![&figure, &node.label].contains(text));
    let is_constant = node.numbers.is_none() && node.inputs.is_empty() && !node.has_more && node.note.is_some();
    let applied = node.effects.iter().filter(|effect| effect.applied);
    let mut changes = applied.map(|effect| format!("{} {}", change(effect), effect.label)).peekable();
    match telling.filter(|_| !node.repeated && !is_constant) {
        _ if changes.peek().is_some() => {
            let start = telling.cloned().or_else(|| node.base.as_ref().map(self::figure));
            words += &format!("  =  {}", start.into_iter().chain(changes).join(", "));
        }
        Some(text) if node.value.as_ref().is_none_or(|value| value.to_string() != *text) => {
            words += &format!("  =  {text}")
        }
        _ => {}
    }
    if let Some(note) = node.note.as_deref().filter(|_| !node.repeated).or(node.repeated.then_some("see above")) {
        words += &format!("  ({note})");
    }
    line(
        figure,
        words,
        node.place.as_ref().filter(|_| !node.repeated),
        &node.house_rule,
        node.inputs.iter().map(input).collect(),
    )
}

/// An effect's amount with its operation: `+2`, `×3`, `≥ 1`.
pub(super) fn change(effect: &EffectExplanation) -> String {
    let amount = effect.amount.as_ref().map_or("?".into(), |amount| {
        if let Value::Number(number) = amount { number.to_string() } else { figure(amount) }
    });
    match (effect.operation, amount.strip_prefix('-')) {
        ("+=", Some(_)) => amount,
        ("-=", Some(positive)) if !amount.contains(' ') => format!("+{positive}"),
        ("+=", None) => format!("+{amount}"),
        ("-=", _) if amount.contains(' ') => format!("-({amount})"),
        ("-=", _) => format!("-{amount}"),
        ("*=", _) => format!("×{amount}"),
        (":=", _) => format!("= {amount}"),
        ("cap", _) => format!("≤ {amount}"),
        _ => format!("≥ {amount}"),
    }
}

fn effect(effect: &EffectExplanation) -> Line {
    let change = change(effect);
    let mut words =
        [&effect.label].into_iter().cloned().chain(effect.bonus.as_deref().map(crate::words::label_of)).join(", ");
    let amount = effect.amount.as_ref().map(Value::to_string);
    match (&effect.reason, &effect.formula) {
        (Some(reason), _) => words += &format!(": {reason}"),
        (None, Some(formula)) => {
            words += &format!(
                ": {}",
                [formula]
                    .into_iter()
                    .chain(effect.numbers.iter().filter(|numbers| Some(*numbers) != amount.as_ref()))
                    .join("  =  ")
            )
        }
        (None, None) => {}
    }
    let paint = if !effect.applied {
        style::faint
    } else if change.starts_with('-') {
        style::bad
    } else {
        style::good
    };
    let figure = if effect.applied { change } else { format!("✗ {change}") };
    Line {
        paint: Some(paint),
        ..line(figure, words, Some(&effect.place), &effect.house_rule, effect.inputs.iter().map(input).collect())
    }
}

fn line(figure: String, words: String, place: Option<&Place>, house_rule: &Option<String>, below: Vec<Line>) -> Line {
    let (figure, words) = match figure.width() > WIDEST_FIGURE {
        true if words.is_empty() => (String::new(), figure),
        // A list whose items stand on the lines below need not be spelled out.
        true if figure == format!("[{}]", below.iter().map(|item| &item.figure).format(", ")) => (String::new(), words),
        true => (String::new(), format!("{words}  →  {}", shorten(&figure, 200))),
        false => (figure, words),
    };
    let [figure, words, place] = [figure, words, place.map(Place::to_string).unwrap_or_default()]
        .map(|text| printable(&shorten(&text, 1000)).into_owned());
    Line { figure, paint: None, words, place, is_house_rule: house_rule.is_some(), below }
}

fn lay_out(siblings: &[Line], indent: &str, width: usize, out: &mut Vec<String>) {
    let column = siblings.iter().map(|line| line.figure.width()).max().unwrap_or_default();
    for (position, line) in siblings.iter().enumerate() {
        let (branch, stem) = if position + 1 == siblings.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        let column = if line.figure.is_empty() { 0 } else { column + 2 };
        let lead = indent.width() + 3 + column;
        let figure = line.paint.unwrap_or(style::title)(&line.figure) + &" ".repeat(column - line.figure.width());
        let hang = format!("{indent}{stem}{:column$}", if line.below.is_empty() || column == 0 { "" } else { "│" });
        let mark = if line.is_house_rule { "  (house rule)" } else { "" };
        let (room, place_width) = (width.saturating_sub(lead).max(30), line.place.width() + mark.len());
        let mut rows = textwrap::wrap(&line.words, room).into_iter().map(|row| row.into_owned()).collect_vec();
        if place_width > 0 && rows.last().is_none_or(|last| last.width() + 2 + place_width > room) {
            rows.push(String::new());
        }
        for (number, row) in rows.iter().enumerate() {
            let start =
                if number == 0 { style::faint(&format!("{indent}{branch}")) + &figure } else { style::faint(&hang) };
            let gap = " ".repeat(room.saturating_sub(row.width() + place_width));
            let place = if number + 1 == rows.len() && place_width > 0 {
                gap + &style::faint(&line.place) + &style::notable(mark)
            } else {
                String::new()
            };
            out.push(format!("{start}{row}{place}").trim_end().to_owned());
        }
        lay_out(&line.below, &format!("{indent}{stem}"), width, out);
    }
}
