//! The character's level, and its steps, of which one is being changed.

use maud::{Markup, html};
use serde_json::json;

use super::checklist::step_title;
use crate::builder::{
    NOW, Step,
    form::{Levels, TaskKind},
};

/// The character's level to type, and its steps to choose from.
pub(super) fn steps(levels: &Levels, shown: Step) -> Markup {
    let last = levels.last;
    let to_level = |level: Step| json!({ "do": "set_level", "level": level });
    html! {
        div #steps {
            p.buttons {
                label for="level" { "Character level" }
                input #level type="number" inputmode="numeric" min="1" max=(levels.highest) value=(last);
                @if i64::from(last) < levels.highest {
                    button #add-level data-change=(to_level(last + 1)) data-view=(json!({ "level": last + 1 })) {
                        "Add level " (last + 1)
                    }
                }
            }
            div.levels role="radiogroup" aria-label="The level to change" {
                span.faint aria-hidden="true" { "Show" }
                @for &(step, task) in &levels.steps {
                    label.wrong[task == Some(TaskKind::Error)].open[task.is_some()] id={ "step-label-" (step) } {
                        input type="radio" name="step" id={ "step-" (step) } checked[step == shown]
                            aria-label=(step_title(step))
                            data-view=(json!({ "level": (step != NOW).then_some(step), "led_to": null }));
                        span { @if step == NOW { "Now" } @else { (step) } }
                    }
                }
            }
        }
    }
}

/// What the step that is shown is for.
pub(super) fn heading(levels: &Levels, shown: Step) -> Markup {
    html! {
        header #step-heading {
            h2 { (step_title(shown)) }
            p.faint {
                @match shown {
                    NOW => "What is true today.",
                    1 => "What the character starts with.",
                    _ => "What was gained here.",
                }
            }
            @if shown > 1 && shown == levels.last {
                button #remove-level.quiet data-change=(json!({ "do": "set_level", "level": shown - 1 })) {
                    "Remove level " (shown)
                }
            }
        }
    }
}
