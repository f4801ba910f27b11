//! An explanation as a tree for the terminal.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::style;
pub(super) use crate::explain::outline::{change, figure};
use crate::{
    Explanation,
    explain::outline::{Line, Tone, outline},
    text::{printable, shorten},
};

/// The explanation as a tree, in `width` columns.
pub fn text(explanation: &Explanation, width: usize) -> String {
    let value = explanation.value.as_ref().map_or("?".into(), |value| shorten(&figure(value), 400).into_owned());
    let mut lines = vec![style::title(&textwrap::fill(&printable(&format!("{} = {value}", explanation.label)), width))];
    if let Some(description) = &explanation.description {
        lines.push(style::faint(&textwrap::fill(&printable(&description.replace('\n', " ")), width)));
    }
    lay_out(&outline(explanation), "", width, &mut lines);
    lines.join("\n")
}

fn lay_out(siblings: &[Line], indent: &str, width: usize, out: &mut Vec<String>) {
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
        let figure = paint(&line.figure) + &" ".repeat(column - line.figure.width());
        let hang = format!("{indent}{stem}{:column$}", if line.below.is_empty() || column == 0 { "" } else { "│" });
        let mark = if line.house_rule.is_some() { "  (house rule)" } else { "" };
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
