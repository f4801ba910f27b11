//! An explanation as markup.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::{
    Explanation,
    explain::{
        outline::{Line, Tone, outline},
        reasons::outline as reasons,
    },
    web::house_rule_mark,
};

/// How many rows of text the reasons may take on a phone before anything is unfolded, and how many characters make one.
const MOST_OPEN_ROWS: usize = 14;
const ROW_WIDTH: usize = 36;

/// A value with its reasons, and a switch to its formulas. The switch needs no script.
pub(crate) fn explanation(explanation: &Explanation) -> Markup {
    let lines = reasons::outline(&explanation.reasons);
    let second_level = lines.iter().filter(|line| starts_open(line, View::Reasons)).flat_map(|line| &line.below);
    let rows: usize = lines.iter().chain(second_level).map(|line| line.words.width().div_ceil(ROW_WIDTH)).sum();
    html! {
        div.explanation {
            h2 { (explanation.label) " = " b { (reasons::answer(explanation)) } }
            @if let Some(limit) = &explanation.incomplete { p.incomplete role="alert" { (limit.message) "." } }
            div.reasons {
                @if let Some(description) = reasons::description(explanation) { p { (description) } }
                (list(&lines, View::Reasons, rows <= MOST_OPEN_ROWS))
            }
            div.formulas {
                @if let Some(description) = &explanation.description { p { (description) } }
                (list(&outline(explanation), View::Formulas, true))
            }
            label.view { input type="checkbox" role="switch"; " Show the formulas" }
        }
    }
}

/// A value with its formulas alone, for their author.
#[cfg(feature = "app")]
pub(crate) fn formulas(explanation: &Explanation) -> Markup {
    html! {
        div.explanation {
            h2 { (explanation.label) " = " b { (reasons::answer(explanation)) } }
            div { (list(&outline(explanation), View::Formulas, true)) }
        }
    }
}

/// Only the formulas name files and lines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Reasons,
    Formulas,
}

/// Whether what stands under a line of the first level is shown at once, where there is room.
fn starts_open(line: &Line, view: View) -> bool {
    if view == View::Formulas { line.tone == Tone::Plain } else { line.tone != Tone::Idle && !line.is_summed_up }
}

fn list(lines: &[Line], view: View, is_open: bool) -> Markup {
    html! {
        ul {
            @for line in lines {
                @let tone = match line.tone {
                    Tone::Plain => None,
                    Tone::Gain => Some("gain"),
                    Tone::Loss => Some("loss"),
                    Tone::Idle => Some("idle"),
                };
                li class=[tone] {
                    @if line.below.is_empty() {
                        div { (words(line, view)) }
                    } @else {
                        details open[is_open && starts_open(line, view)] {
                            summary { (words(line, view)) }
                            (list(&line.below, view, false))
                        }
                    }
                }
            }
        }
    }
}

fn words(line: &Line, view: View) -> Markup {
    let (subject, rest) = line.words.split_at(line.subject_length);
    html! {
        b { (line.figure) }
        span {
            @if !subject.is_empty() { strong { (subject) } }
            (rest)
            @if line.tone == Tone::Idle { " " em { "does not count" } }
            @if let Some(house_rule) = &line.house_rule { " " (house_rule_mark(house_rule)) }
        }
        @if view == View::Formulas && !line.place.is_empty() { small { (line.place) } }
    }
}
