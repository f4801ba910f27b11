//! The levels and *now*, of which one is being changed.

use maud::{Markup, html};
use serde_json::json;

use super::{Scene, troubles::Trouble};
use crate::{eval::NOW, web::serve::editing::highest_level};

impl Scene<'_> {
    /// The character's steps to choose from; nothing in a book without levels.
    pub(super) fn steps(&self, troubles: &[Trouble]) -> Markup {
        let (history, Some(highest)) = (self.evaluator.history, highest_level(self.evaluator.program)) else {
            return Markup::default();
        };
        let last = history.level;
        html! {
            div #steps {
                div.levels role="radiogroup" aria-label="The level to change" {
                    span.faint aria-hidden="true" { "Level" }
                    @for step in history.steps() {
                        @let is_wrong = troubles.iter().any(|trouble| trouble.is_error && trouble.step == Some(step));
                        @let level = (step != NOW).then_some(step);
                        label.wrong[is_wrong] id={ "step-label-" (step) } {
                            input type="radio" name="step" id={ "step-" (step) } checked[step == self.step]
                                aria-label=(level.map_or("Now".into(), |level| format!("Level {level}")))
                                data-view=(json!({ "level": level }));
                            span { @if step == NOW { "Now" } @else { (step) } }
                        }
                    }
                }
                p.buttons {
                    @if i64::from(last) < highest {
                        button #add-level data-change=(json!({ "do": "add_level" })) { "Add level " (last + 1) }
                    }
                    @if last > 1 && self.step == last {
                        button #remove-level.quiet data-change=(json!({ "do": "remove_level" })) {
                            "Remove level " (last)
                        }
                    }
                }
                p.faint {
                    @match self.step {
                        NOW => "What is true today, and never touched the past.",
                        1 if last == 1 => "What the character starts with. What is only true today belongs under Now.",
                        level => { "What happened at level " (level) ". The sheet is as it was then." }
                    }
                }
            }
        }
    }
}
