//! The list of what is wrong or open, and the button that leads from each of its tasks to the next.

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::json;

use super::View;
use crate::{
    builder::{
        NOW, Step,
        form::{Checklist, ControlPlace, StepForm, Task, TaskKind},
    },
    words::counted,
};

/// How many tasks are listed.
const MOST_LISTED: usize = 60;

/// The bar that keeps the tasks in view. `finish` stands in it once nothing is left to do.
pub(super) fn guide(form: &StepForm, view: &View, finish: Markup) -> Markup {
    let (checklist, has_levels) = (&form.checklist, form.levels.is_some());
    let (errors, open): (Vec<_>, Vec<_>) = checklist.to_do().partition(|task| task.kind == TaskKind::Error);
    let (left, notes): (Vec<_>, Vec<_>) =
        checklist.tasks.iter().filter(|task| !task.is_to_do()).partition(|task| task.is_left);
    let is_complete = errors.is_empty() && open.is_empty();
    let step_of = |task: &&&Task| task.places.first().map(|place| place.step);
    html! {
        section #guide.complete[is_complete] aria-label="What is left to do" {
            details #troubles {
                summary {
                    @if is_complete { b.good { "✓ Complete" } }
                    @if !errors.is_empty() { b.bad { (counted(errors.len() as i64, "problem", "problems")) } " " }
                    @if !open.is_empty() { b.open { (open.len()) " to do" } }
                    @if is_complete && !left.is_empty() { " " small { (left.len()) " left open" } }
                    @if !notes.is_empty() { " " small { (counted(notes.len() as i64, "note", "notes")) } }
                }
                div.scroller {
                    (sentences("problems", &errors))
                    @if !open.is_empty() {
                        p { button #choose-the-rest data-change=(json!({ "do": "choose_the_rest" })) { "Choose the rest for me" } }
                    }
                    @for (step, tasks) in &open.iter().take(MOST_LISTED).chunk_by(step_of) {
                        @if let Some(step) = step.filter(|_| has_levels) { h3 { (step_title(step)) } }
                        ul.open { @for task in tasks { li { (leading(task, false)) } } }
                    }
                    @if open.len() > MOST_LISTED { p.faint { "and " (open.len() - MOST_LISTED) " more" } }
                    @if is_complete { p { "Nothing is missing, and no rule is broken." } }
                    @if !left.is_empty() {
                        h3 { "Left as it is" }
                        ul.open { @for task in left.iter().take(MOST_LISTED) { li { (leading(task, has_levels)) } } }
                    }
                    @if !form.untouched.is_empty() {
                        h3 { "If you like" }
                        ul.optional { @for place in &form.untouched { li { (link(place, &place.label)) } } }
                    }
                    @if !notes.is_empty() { h3 { "Notes" } (sentences("notes", &notes)) }
                }
            }
            @if is_complete { (finish) } @else if let Some(task) = checklist.next(view.control()) {
                @let place = &task.places[0];
                button #next.primary data-change=(json!({ "do": "next" })) data-pane="build" {
                    "Next: " @if task.kind == TaskKind::Error { "mend " } (place.label)
                    @if has_levels && place.step != form.step { ", " (step_title(place.step).to_lowercase()) }
                }
            }
        }
    }
}

/// The tasks of the controls with these keys, to stand beside them. What a control shows by itself is not repeated.
pub(super) fn beside(checklist: &Checklist, step: Step, keys: &[&str], offers_to_leave: bool) -> Markup {
    let is_here = |task: &&Task| keys.iter().any(|key| task.is_at(step, key));
    html! {
        @for task in checklist.tasks.iter().filter(is_here).take(3) {
            @let is_told = matches!(task.kind, TaskKind::Error | TaskKind::Advice | TaskKind::Note);
            @if is_told || (offers_to_leave && task.can_be_left() && !task.is_left) {
                p.task.bad[task.kind == TaskKind::Error] {
                    span { (task.words) } " "
                    @for place in &task.places[1..] { (link(place, &format!("Change {}", place.label))) " " }
                    @if task.can_be_left() && !task.is_left {
                        button.leave data-change=(json!({ "do": "leave", "task": task.id() })) { "Leave it so" }
                    }
                }
            }
        }
    }
}

/// "Level 3" or "Now".
pub(super) fn step_title(step: Step) -> String {
    if step == NOW { "Now".into() } else { format!("Level {step}") }
}

fn sentences(class: &str, tasks: &[&Task]) -> Markup {
    html! {
        ul class=(class) {
            @for task in tasks.iter().take(MOST_LISTED) { li.bad[task.kind == TaskKind::Error] { (leading(task, false)) } }
            @if tasks.len() > MOST_LISTED { li { span { "and " (tasks.len() - MOST_LISTED) " more" } } }
        }
    }
}

/// A task, as a button if it has a control.
fn leading(task: &Task, names_its_step: bool) -> Markup {
    html! {
        @if let Some(place) = task.places.first() {
            @let (view, focus) = View::of(place);
            button data-view=(json!(view)) data-focus=(focus) data-pane="build" {
                (task.words) @if names_its_step { " " small { (step_title(place.step)) } }
            }
        } @else {
            span { (task.words) }
        }
    }
}

fn link(place: &ControlPlace, words: &str) -> Markup {
    let (view, focus) = View::of(place);
    html! { button data-view=(json!(view)) data-focus=(focus) data-pane="build" { (words) } }
}
