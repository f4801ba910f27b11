//! An explanation in words, line by line, for a terminal or a page to lay out.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{EffectExplanation, Explanation};
use crate::{
    source::Place,
    text::{printable, shorten},
    value::Value,
};

/// A value wider than this stands after its label, and not in the column of values.
const WIDEST_FIGURE: usize = 12;

/// The lines under an explanation's title: its formula, and then its effects.
pub(crate) fn outline(explanation: &Explanation) -> Vec<Line> {
    [start(explanation)].into_iter().chain(explanation.effects.iter().map(effect)).collect()
}

/// One line of an explanation.
pub(crate) struct Line {
    /// The value or the change; empty if it is too long for a column, and so ends the words.
    pub figure: String,
    pub tone: Tone,
    pub words: String,
    /// How many bytes at the start of the words name the value or the pick that the line is about.
    pub subject_length: usize,
    /// The file and line; empty if there is none.
    pub place: String,
    pub house_rule: Option<String>,
    pub below: Vec<Line>,
    /// Whether its words say in short what stands below it.
    pub is_summed_up: bool,
    /// Whether it has reasons that a greater depth would show.
    pub has_more: bool,
}

/// What a line does to the value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Gain,
    Loss,
    /// An effect that does not count.
    Idle,
}

impl Line {
    /// Notes the label with which the words start.
    pub(super) fn of(self, subject: &str) -> Self {
        Self { subject_length: if self.words.starts_with(subject) { subject.len() } else { 0 }, ..self }
    }
}

/// A value as a short figure.
pub(crate) fn figure(value: &Value) -> String {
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
        return line(figure, node.label.clone(), None, &None, below).of(&node.label);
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
    .of(&node.label)
}

/// An effect's amount with its operation: `+2`, `×3`, `≥ 1`.
pub(crate) fn change(effect: &EffectExplanation) -> String {
    let amount = effect.amount.as_ref().map_or("?".into(), |amount| {
        if let Value::Number(number) = amount { number.to_string() } else { figure(amount) }
    });
    match (effect.operation.as_str(), amount.strip_prefix('-')) {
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
    let tone = if !effect.applied {
        Tone::Idle
    } else if change.starts_with('-') {
        Tone::Loss
    } else {
        Tone::Gain
    };
    let figure = if effect.applied { change } else { format!("✗ {change}") };
    Line {
        tone,
        ..line(figure, words, Some(&effect.place), &effect.house_rule, effect.inputs.iter().map(input).collect())
            .of(&effect.label)
    }
}

pub(super) fn line(
    figure: String,
    words: String,
    place: Option<&Place>,
    house_rule: &Option<String>,
    below: Vec<Line>,
) -> Line {
    let (figure, words) = match figure.width() > WIDEST_FIGURE {
        true if words.is_empty() => (String::new(), figure),
        // A list whose items stand on the lines below need not be spelled out.
        true if figure == format!("[{}]", below.iter().map(|item| &item.figure).format(", ")) => (String::new(), words),
        true => (String::new(), format!("{words}  →  {}", shorten(&figure, 200))),
        false => (figure, words),
    };
    let [figure, words, place] = [figure, words, place.map(Place::to_string).unwrap_or_default()]
        .map(|text| printable(&shorten(&text, 1000)).into_owned());
    Line {
        figure,
        tone: Tone::Plain,
        words,
        subject_length: 0,
        place,
        house_rule: house_rule.clone(),
        below,
        is_summed_up: false,
        has_more: false,
    }
}
