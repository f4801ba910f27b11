//! The inputs and choices of one step.

use maud::{Markup, html};
use serde_json::json;

use super::{choice::choice, editor::editor};
use crate::{
    builder::{
        NOW, Step,
        form::{Controls, InputControl, InputGroup, StepForm},
    },
    web::prose,
};

/// The controls that belong to a step, and folded away all the others.
pub(super) fn controls(form: &StepForm) -> Markup {
    let (own, others) = (in_order(&form.own, form.step, true), in_order(&form.others, form.step, false));
    html! {
        div #builder {
            @if form.step == 1 {
                div.fields #named { div.field.wide {
                    label for="name" { "Name" }
                    input #name value=(form.name) maxlength="200" autocomplete="off" data-rename;
                } }
            }
            div #own { (own) }
            @if !others.0.is_empty() {
                details #others {
                    summary {
                        @match form.step {
                            NOW => "What is usually settled at a level",
                            1 => "Everything else",
                            level => { "Change something else from level " (level) " on" }
                        }
                    }
                    (others)
                }
            }
        }
    }
}

fn in_order(controls: &Controls, step: Step, are_own: bool) -> Markup {
    html! {
        @for one in &controls.of_all_entries { (group(one, are_own)) }
        @for one in controls.single_choices.iter().chain(&controls.level_choices) { (choice(one, step)) }
        @if !controls.each_level.is_empty() { div.fields.rolled { (fields(&controls.each_level)) } }
        @for one in controls.budgets.iter().chain(&controls.list_choices) { (choice(one, step)) }
        @for one in &controls.of_taken_entries { (group(one, are_own)) }
        @if !controls.inputs.is_empty() { div.fields.details { (fields(&controls.inputs)) } }
    }
}

fn group(group: &InputGroup, is_own: bool) -> Markup {
    let id = format!("group-{}-{is_own}", group.number);
    html! {
        @if let Some(title) = &group.title {
            fieldset.group id=(id) {
                legend { (title) }
                @if let Some(description) = &group.description { p.faint { (prose(description)) } }
                div.fields.narrow { (fields(&group.inputs)) }
            }
        } @else {
            div.fields id=(id) { (fields(&group.inputs)) }
        }
    }
}

fn fields(inputs: &[InputControl]) -> Markup {
    html! {
        @for input in inputs {
            @let (key, description, is_wide) = (&input.key, input.description.as_ref(), !input.is_figure);
            @let id = format!("input-{key}");
            div.field.wide[is_wide].given[input.is_set]
                id={ "field-" (key) } data-input=(key) title=[description.filter(|_| !is_wide)] {
                label for=(id) { (input.label) }
                (editor(&input.editor, &id, &input.label))
                @if let Some(description) = description.filter(|_| is_wide) { p.faint { (prose(description)) } }
                @if input.is_set {
                    button.reset id={ "reset-" (key) } tabindex="-1"
                        data-change=(json!({ "do": "reset", "input": key }))
                        data-focus=(id) aria-label={ "Reset " (input.full_label) } title="Reset" { "↺" }
                }
            }
        }
    }
}
