//! The forms that ask for an action's arguments, and for what the player's own dice show.

use maud::{Markup, html};
use serde_json::{Value as Json, json};

use crate::{
    Action, ActionParameter, Value,
    builder::play::{ArgumentEditor, OwnThrow},
    web::prose,
};

/// So many values at most stand side by side, and not in a menu.
const MOST_SIDE_BY_SIDE: usize = 10;

/// The form for an action's arguments.
pub(crate) fn arguments(action: &Action) -> Markup {
    html! {
        form.asking id={ "arguments-" (action.name) } data-local
            data-change=(json!({ "do": "act", "action": action.name })) {
            @if let Some(description) = &action.description { p.faint { (prose(description)) } }
            @for parameter in &action.parameters { (argument(parameter)) }
            button.primary { (action.label) }
        }
    }
}

/// The form for one throw of the player's own dice. It sends this change, and `key` tells it from the form before.
pub(super) fn own_throw(OwnThrow { dice, low, high, added }: &OwnThrow, key: &str, change: &Json) -> Markup {
    html! {
        form.asking id={ "throw-" (key) "-" (dice) "-" (added) } data-local data-change=(change) {
            label.argument {
                span { "Throw " b { (dice) } @if *added != 0 { ", without the " (format!("{added:+}")) } }
                (whole_number("own-throw", None, (Some(*low), Some(*high)), true))
            }
            button.primary { "Done" }
        }
    }
}

fn argument(parameter: &ActionParameter) -> Markup {
    let ActionParameter { name, label, default, .. } = parameter;
    let is_needed = parameter.required && !parameter.type_name.ends_with(['?', ']']);
    let is_default = |value: &Value| match default {
        Some(Value::List(items)) => items.contains(value),
        default => default.as_ref().unwrap_or(&Value::None) == value,
    };
    let id = format!("argument-{name}");
    html! {
        @match ArgumentEditor::of(parameter) {
            ArgumentEditor::Among { values, is_list } if is_list || values.len() <= MOST_SIDE_BY_SIDE => {
                fieldset.argument data-argument=(name) data-list[is_list] {
                    legend { (label) }
                    @for value in &values {
                        label.option {
                            input type=(if is_list { "checkbox" } else { "radio" }) name=(id) value=(value)
                                checked[is_default(value)] required[is_needed];
                            span { (value.to_words(false)) }
                        }
                    }
                    @if values.is_empty() { p.faint { "There is nothing to choose from." } }
                }
            }
            editor => div.argument data-argument=(name) {
                label for=(id) { (label) }
                @match editor {
                    ArgumentEditor::Among { values, .. } => select id=(id) required[is_needed] {
                        @if !values.iter().any(is_default) { option value="" { "Choose…" } }
                        @for value in &values {
                            option value=(value) selected[is_default(value)] { (value.to_words(false)) }
                        }
                    },
                    ArgumentEditor::WholeNumber { low, high } => {
                        (whole_number(&id, default.as_ref().filter(|it| **it != Value::None), (low, high), is_needed))
                    }
                    ArgumentEditor::Typed => {
                        input id=(id) autocomplete="off" required[is_needed]
                            placeholder=[default.as_ref().map(|value| value.to_words(false))];
                    }
                }
            },
        }
    }
}

/// A phone's keys for digits have no minus, so they are asked for only where none is needed.
fn whole_number(id: &str, value: Option<&Value>, (low, high): (Option<i64>, Option<i64>), is_needed: bool) -> Markup {
    html! {
        input id=(id) type="number" inputmode=[low.is_some_and(|low| low >= 0).then_some("numeric")] min=[low] max=[high]
            value=[value] required[is_needed] autocomplete="off" enterkeyhint="done";
    }
}
