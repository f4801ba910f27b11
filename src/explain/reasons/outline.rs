//! Reasons line by line, for a terminal or a page to lay out.

use itertools::Itertools;

use super::{
    data::{Reason, ReasonOperation},
    wording::{dice_in_words, number_in_words},
};
use crate::{
    Explanation, Value,
    explain::outline::{Line, Tone, line},
};

/// The lines under an explanation's title.
pub(crate) fn outline(reasons: &[Reason]) -> Vec<Line> {
    reasons.iter().map(line_of).collect()
}

/// The value of an explanation as its sheet shows it.
pub(crate) fn answer(explanation: &Explanation) -> String {
    match &explanation.value {
        None => "?".into(),
        Some(value @ Value::Number(_)) => value.to_words(false),
        Some(value) => in_words(value),
    }
}

/// The sentences of an explanation's description that quote no code.
pub(crate) fn description(explanation: &Explanation) -> Option<String> {
    let text = explanation.description.as_ref()?.replace('\n', " ");
    Some(text.split_inclusive(". ").filter(|sentence| !sentence.contains('`')).join("").trim().to_owned())
        .filter(|text| !text.is_empty())
}

/// A reason's amount with its operation: `+2`, `×3`, `≥ 1`. Nothing unless its value is a number or a roll.
pub(crate) fn figure(reason: &Reason) -> String {
    let amount = match &reason.value {
        Some(value @ (Value::Int(_) | Value::Number(_) | Value::Dice(_))) => in_words(value),
        None if !reason.look.is_remark => return "?".into(),
        _ => return String::new(),
    };
    match reason.operation {
        _ if !reason.look.is_signed => amount,
        ReasonOperation::Add => crate::eval::signed(amount),
        ReasonOperation::Multiply => format!("×{amount}"),
        ReasonOperation::Set => format!("= {amount}"),
        ReasonOperation::Raise => format!("≥ {amount}"),
        ReasonOperation::Cap => format!("≤ {amount}"),
        ReasonOperation::From => amount,
    }
}

/// A reason's label and condition, with its value if that is no figure, and how many bytes name its subject.
pub(crate) fn words(reason: &Reason) -> (String, usize) {
    let (subject, detail) = reason.label.split_at_checked(reason.look.subject_length).unwrap_or(("", &reason.label));
    let (mut words, subject_length) = match reason.value.as_ref().filter(|_| figure(reason).is_empty()) {
        None => (reason.label.clone(), subject.len()),
        Some(value) if value.to_words(false) == reason.label => (in_words(value), in_words(value).len()),
        Some(value) if subject.is_empty() && in_words(value) == "nothing" => (detail.to_owned(), 0),
        Some(value) if subject == in_words(value) => (reason.label.clone(), subject.len()),
        Some(value) if subject.is_empty() => (format!("{}, {detail}", in_words(value)), in_words(value).len()),
        Some(value) => (format!("{subject}: {}{detail}", in_words(value)), subject.len()),
    };
    if let Some(because) = reason.because.as_ref().filter(|_| !(reason.look.is_remark && reason.counted)) {
        words += &format!("{}{because}", if reason.counted { ", because " } else { ": " });
    }
    (words + if reason.repeated { " (see above)" } else { "" }, subject_length)
}

fn line_of(reason: &Reason) -> Line {
    let (figure, (words, subject_length)) = (figure(reason), words(reason));
    let tone = match figure.chars().next() {
        _ if !reason.counted => Tone::Idle,
        Some('+') => Tone::Gain,
        Some('-') if reason.look.is_signed => Tone::Loss,
        _ => Tone::Plain,
    };
    let figure = if reason.counted { figure } else { format!("✗ {figure}").trim_end().to_owned() };
    let line = line(figure, words.clone(), reason.place.as_ref(), &reason.house_rule, outline(&reason.reasons));
    Line {
        tone,
        is_summed_up: reason.look.is_summed_up,
        has_more: reason.has_more,
        ..line.of(&words[..subject_length])
    }
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Number(number) => number_in_words(number),
        Value::Dice(dice) => dice_in_words(dice),
        Value::None => "nothing".into(),
        Value::List(items) if items.is_empty() => "nothing".into(),
        Value::Text(text) if text.trim().is_empty() => "nothing".into(),
        _ => crate::text::shorten(&value.to_words(false), 400).into_owned(),
    }
}
