//! The levels and *now*, of which one is being changed.

use maud::{Markup, html};
use serde_json::json;

use crate::builder::{NOW, Step, form::Levels};

/// The character's steps to choose from.
pub(super) fn steps(levels: &Levels, shown: Step) -> Markup {
    let last = levels.last;
    html! {
        div #steps {
            div.levels role="radiogroup" aria-label="The level to change" {
                span.faint aria-hidden="true" { "Level" }
                @for &(step, is_wrong) in &levels.steps {
                    @let level = (step != NOW).then_some(step);
                    label.wrong[is_wrong] id={ "step-label-" (step) } {
                        input type="radio" name="step" id={ "step-" (step) } checked[step == shown]
                            aria-label=(level.map_or("Now".into(), |level| format!("Level {level}")))
                            data-view=(json!({ "level": level }));
                        span { @if step == NOW { "Now" } @else { (step) } }
                    }
                }
            }
            p.buttons {
                @if levels.can_add {
                    button #add-level data-change=(json!({ "do": "add_level" })) { "Add level " (last + 1) }
                }
                @if last > 1 && shown == last {
                    button #remove-level.quiet data-change=(json!({ "do": "remove_level" })) {
                        "Remove level " (last)
                    }
                }
            }
            p.faint {
                @match shown {
                    NOW => "What is true today, and never touched the past.",
                    1 if last == 1 => "What the character starts with. What is only true today belongs under Now.",
                    level => { "What happened at level " (level) ". The sheet is as it was then." }
                }
            }
        }
    }
}
