//! An explanation as a tree for the terminal.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::style;
pub(super) use crate::explain::outline::{change, figure};
use crate::{
    Explanation,
    explain::{
        outline::{Line, Tone, outline},
        reasons::outline as reasons,
    },
    text::{printable, shorten},
};

/// The formulas of an explanation as a tree, in `width` columns.
pub fn text(explanation: &Explanation, width: usize) -> String {
    let value = explanation.value.as_ref().map_or("?".into(), |value| shorten(&figure(value), 400).into_owned());
    let description = explanation.description.as_ref().map(|description| description.replace('\n', " "));
    let mut lines = heading(explanation, &value, description, width);
    lay_out(&outline(explanation), "", width, View::Formulas, &mut lines);
    with_its_limit(lines, explanation, width)
}

/// The reasons of an explanation as a tree, in `width` columns.
pub fn reasons(explanation: &Explanation, width: usize) -> String {
    let mut lines = heading(explanation, &reasons::answer(explanation), reasons::description(explanation), width);
    lay_out(&reasons::outline(&explanation.reasons), "", width, View::Reasons, &mut lines);
    with_its_limit(lines, explanation, width)
}

/// Reasons have their figures flush right, as in a sum, and name their house rules.
#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Reasons,
    Formulas,
}

fn heading(explanation: &Explanation, value: &str, description: Option<String>, width: usize) -> Vec<String> {
    let fill = |text: &str| textwrap::fill(&printable(text), width);
    let title = style::title(&fill(&format!("{} = {value}", explanation.label)));
    [title].into_iter().chain(description.map(|description| style::faint(&fill(&description)))).collect()
}

fn with_its_limit(lines: Vec<String>, explanation: &Explanation, width: usize) -> String {
    let limit = explanation.incomplete.iter().map(|limit| style::bad(&textwrap::fill(&limit.message, width)));
    lines.into_iter().chain(limit).join("\n")
}

fn lay_out(siblings: &[Line], indent: &str, width: usize, view: View, out: &mut Vec<String>) {
    let column = siblings.iter().map(|line| line.figure.width()).max().unwrap_or_default();
    for (position, line) in siblings.iter().enumerate() {
        let (branch, stem) = if position + 1 == siblings.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        let column = if line.figure.is_empty() { 0 } else { column + 2 };
        let lead = indent.width() + 3 + column;
        let paint = match line.tone {
            Tone::Plain => style::title,
            Tone::Gain => style::good,
            Tone::Loss => style::bad,
            Tone::Idle => style::faint,
        };
        let padding = column - line.figure.width();
        let before = if view == View::Reasons { padding.saturating_sub(2) } else { 0 };
        let figure = " ".repeat(before) + &paint(&line.figure) + &" ".repeat(padding - before);
        let hang = format!("{indent}{stem}{:column$}", if line.below.is_empty() || column == 0 { "" } else { "│" });
        let mark = &match &line.house_rule {
            Some(name) if view == View::Reasons && !line.words.starts_with(name) => {
                format!("  (house rule: {})", shorten(&printable(name), 40))
            }
            Some(_) => "  (house rule)".into(),
            None => String::new(),
        };
        let (room, place_width) = (width.saturating_sub(lead).max(30), line.place.width() + mark.width());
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
        lay_out(&line.below, &format!("{indent}{stem}"), width, view, out);
    }
}
