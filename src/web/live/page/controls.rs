//! The inputs and choices of one step.

use maud::{Markup, html};
use serde_json::json;

use super::{checklist::beside, choice::choice, editor::editor, steps};
use crate::{
    builder::{
        NOW,
        form::{ControlGroup, InputControl, InputGroup, OwnerControls, StepForm},
    },
    web::prose,
};

/// The controls that belong to a step, and folded away all the others.
pub(super) fn controls(form: &StepForm) -> Markup {
    html! {
        div #builder {
            @if let Some(levels) = &form.levels { (steps::heading(levels, form.step)) }
            @if form.step == 1 {
                div.fields #named { div.field.wide {
                    label for="name" { "Name" }
                    input #name value=[&form.name] placeholder="Who is this?" maxlength="200" autocomplete="off"
                        data-rename;
                } }
            }
            div #own { (groups(&form.own, form, "own")) }
            @if form.own.is_empty() && form.step > 1 { p.faint #nothing-here { "Nothing is asked for here." } }
            @if !form.in_play.is_empty() {
                section #in-play aria-label="Now" {
                    header { h2 { "Now" } p.faint { "What is true today." } }
                    (groups(&form.in_play, form, "in-play"))
                }
            }
            @if !form.others.is_empty() {
                details #others {
                    summary {
                        @match form.step {
                            NOW => "What is usually settled at a level",
                            1 => "Everything else",
                            level => { "Change something else from level " (level) " on" }
                        }
                    }
                    (groups(&form.others, form, "others"))
                }
            }
        }
    }
}

/// Groups of controls. `part` tells them from the same input's controls elsewhere on the page.
pub(super) fn groups(groups: &[ControlGroup], form: &StepForm, part: &str) -> Markup {
    html! {
        @for one in groups {
            @match one {
                ControlGroup::Choice(control) => (choice(control, form, part)),
                ControlGroup::Owner(controls) => (owner(controls, form, part)),
                ControlGroup::OfEntries(inputs) => (group(inputs, form, part)),
                ControlGroup::Inputs(inputs) => div.fields id=[inputs.first().map(|one| format!("fields-{}", one.key))] {
                    @for input in inputs.chunks(1) { (fields(input)) (tasks(input, form)) }
                },
            }
        }
    }
}

/// The controls that a pick has of its own, under its name.
pub(super) fn owner(owner: &OwnerControls, form: &StepForm, part: &str) -> Markup {
    html! {
        section.owner id={ "owner-" (owner.key) "-" (part) } aria-label=(owner.label) {
            h3 { (owner.label) }
            (groups(&owner.groups, form, part))
        }
    }
}

fn group(group: &InputGroup, form: &StepForm, part: &str) -> Markup {
    let id = format!("group-{}-{part}", group.number);
    html! {
        @if let Some(title) = &group.title {
            fieldset.group id=(id) {
                legend { (title) }
                @if let Some(description) = &group.description { p.faint { (prose(description)) } }
                div.fields.narrow { (fields(&group.inputs)) }
                (tasks(&group.inputs, form))
            }
        } @else {
            div.fields id=(id) { (fields(&group.inputs)) (tasks(&group.inputs, form)) }
        }
    }
}

fn tasks(inputs: &[InputControl], form: &StepForm) -> Markup {
    let keys: Vec<_> = inputs.iter().map(|input| input.key.as_str()).collect();
    beside(&form.checklist, form.step, &keys, true)
}

fn fields(inputs: &[InputControl]) -> Markup {
    html! {
        @for input in inputs {
            @let (key, description, is_figure) = (&input.key, input.description.as_ref(), input.is_figure);
            @let id = format!("input-{key}");
            div.field.figure[is_figure].wide[!is_figure || description.is_some()].given[input.is_set]
                id={ "field-" (key) } data-input=(key) {
                label for=(id) { (input.label) }
                (editor(&input.editor, &id, &input.label))
                @if let Some(description) = description { p.faint { (prose(description)) } }
                @if input.is_set {
                    button.reset id={ "reset-" (key) } tabindex="-1"
                        data-change=(json!({ "do": "reset", "input": key }))
                        data-focus=(id) aria-label={ "Reset " (input.full_label) } title="Reset" { "↺" }
                }
            }
        }
    }
}
