//! The character's problems and open choices, each leading to the control that settles it.

use maud::{Markup, html};
use serde_json::{Value as Json, json};

use crate::{
    builder::{
        NOW,
        form::{BuildProblem, Control, ControlPlace},
    },
    words::counted,
};

/// How many problems, and how many open choices, are listed.
const MOST_LISTED: usize = 50;

/// The view that shows a control, and the id of what gets the focus there.
fn link(ControlPlace { step, control }: &ControlPlace) -> (Json, String) {
    let (list, focus) = match control {
        Control::Input(key) => (None, format!("input-{key}")),
        Control::Choice(key) => (None, format!("open-{key}")),
        Control::Candidates(key) => (Some(key), "search".into()),
    };
    (json!({ "level": (*step != NOW).then_some(step), "choice": list, "draft": null }), focus)
}

/// The box that keeps the problems and open choices in view.
pub(super) fn summary(all: &[BuildProblem]) -> Markup {
    let (open, problems): (Vec<_>, Vec<_>) = all.iter().partition(|problem| problem.is_open_choice);
    let errors = problems.iter().filter(|problem| problem.is_error).count() as i64;
    let warnings = problems.len() as i64 - errors;
    let list = |class: &str, all: &[&BuildProblem]| {
        html! {
            ul class=(class) {
                @for problem in all.iter().take(MOST_LISTED) {
                    li.bad[problem.is_error] {
                        @if let Some((view, focus)) = problem.place.as_ref().map(link) {
                            button data-view=(view) data-focus=(focus) data-pane="build" { (problem.words) }
                        } @else {
                            span { (problem.words) }
                        }
                    }
                }
                @if all.len() > MOST_LISTED { li { span { "and " (all.len() - MOST_LISTED) " more" } } }
            }
        }
    };
    html! {
        details #troubles {
            summary {
                @if errors > 0 { b.bad { (counted(errors, "problem", "problems")) } } @else { b.good { "No problems" } }
                @if warnings > 0 { " · " (counted(warnings, "warning", "warnings")) }
                " · "
                @if open.is_empty() { "nothing left to choose" } @else {
                    b.open { (counted(open.len() as i64, "open choice", "open choices")) }
                }
            }
            div.scroller { (list("problems", &problems)) (list("open", &open)) }
        }
    }
}
