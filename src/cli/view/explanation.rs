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

/// The mark of a line that has more beneath it.
const MORE: &str = "▸";

/// Past this depth, no option shows more.
const DEEPEST_HINTED: usize = 99;

/// How much text a phone's screen holds.
const PHONE_ROWS: usize = 20;
const PHONE_COLUMNS: usize = 40;

/// The formulas of an explanation as a tree, in `width` columns.
pub fn text(explanation: &Explanation, width: usize) -> String {
    let value = explanation.value.as_ref().map_or("?".into(), |value| shorten(&figure(value), 400).into_owned());
    let description = explanation.description.as_ref().map(|description| description.replace('\n', " "));
    let mut lines = heading(explanation, &value, description, width);
    lay_out(&outline(explanation), "", width, View::Formulas, &mut lines);
    with_its_limit(lines, explanation, width)
}

/// The reasons of an explanation that was made to this `depth`, as a tree in `width` columns.
pub fn reasons(explanation: &Explanation, depth: usize, width: usize) -> String {
    let mut lines = heading(explanation, &reasons::answer(explanation), reasons::description(explanation), width);
    let outline = reasons::outline(&explanation.reasons);
    lay_out(&outline, "", width, View::Reasons, &mut lines);
    if has_more(&outline) && depth < DEEPEST_HINTED {
        // A line that sums up its reasons takes two levels to open.
        let hint = format!("{MORE} has more beneath it: add --depth {} or --all", depth + 2);
        lines.push(style::faint(&textwrap::fill(&hint, width)));
    }
    with_its_limit(lines, explanation, width)
}

/// Whether the reasons of an explanation fit on a phone's screen.
pub fn fits_a_phone(explanation: &Explanation) -> bool {
    rows(&reasons::outline(&explanation.reasons)) <= PHONE_ROWS
}

/// Whether an explanation leaves half of a phone's screen empty, and has a line whose words do not tell its reasons.
pub fn has_room_for_more(explanation: &Explanation) -> bool {
    fn is_unexplained(line: &Line) -> bool {
        (line.has_more && !line.is_summed_up) || line.below.iter().any(is_unexplained)
    }
    let lines = reasons::outline(&explanation.reasons);
    explanation.incomplete.is_none() && rows(&lines) <= PHONE_ROWS / 2 && lines.iter().any(is_unexplained)
}

fn rows(lines: &[Line]) -> usize {
    lines.iter().map(|line| line.words.width().div_ceil(PHONE_COLUMNS) + rows(&line.below)).sum()
}

fn has_more(lines: &[Line]) -> bool {
    lines.iter().any(|line| line.has_more || has_more(&line.below))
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
        let words = if line.has_more { format!("{} {MORE}", line.words) } else { line.words.clone() };
        let mut rows = textwrap::wrap(&words, room).into_iter().map(|row| row.into_owned()).collect_vec();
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
