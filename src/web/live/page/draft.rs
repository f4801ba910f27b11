//! The form for one pick's options.

use maud::{Markup, html};
use serde_json::json;

use super::{
    editor::options,
    picker::{later_levels, title},
    view::DraftView,
};
use crate::{
    ChoiceShape,
    builder::{
        Step,
        form::{DraftForm, amount},
    },
    web::prose,
};

/// The options of a pick, with what would come of taking it. `step` is nothing in a book without levels.
pub(super) fn form(form: &DraftForm, draft: &DraftView, step: Option<Step>) -> Markup {
    let (DraftForm { choice, is_complete, reasons, .. }, name) = (form, form.choice.key.as_str());
    let back = json!({ "choice": draft.from_list.then_some(name), "draft": null });
    let after =
        json!({ "choice": (draft.from_list && choice.shape == ChoiceShape::List).then_some(name), "draft": null });
    let verb = if draft.replaces.is_some() { "Change" } else { "Take" };
    html! {
        section.overlay id={ "draft-" (name) } aria-labelledby="overlay-title" data-opener={ "open-" (name) } {
            header {
                (title(&form.entry_label, step))
                button #close-overlay data-view=(back) { "Cancel" }
                (later_levels(choice, step.unwrap_or(1)))
            }
            div.scroller {
                @if let Some(description) = &form.description { p.faint { (prose(description)) } }
                div #draft.fields data-shape="pick" data-entry=(form.entry) { (options(&form.options, "draft")) }
                @if form.takes_copies {
                    div.fields { div.field {
                        label for="draft-copies" { "Copies" }
                        input #draft-copies type="number" min="1" max=(u16::MAX)
                            value=(draft.copies.map_or(1, |copies| copies.get()));
                    } }
                }
                div #verdict aria-live="polite" {
                    @if *is_complete { p { b { (form.pick_label) } } (form.facts) }
                    @if let Some(cost) = &form.cost { p { span.cost { "costs " (amount(cost)) } } }
                    @if let Some(budget) = &form.budget_afterwards { p { (choice.full_label) " afterwards: " (budget) } }
                    @for reason in reasons { p.bad { (reason) } }
                }
                button #take-draft.primary[reasons.is_empty()] aria-disabled=(!is_complete) data-view=(after)
                    data-change=(json!({ "do": "take", "choice": name, "replaces": draft.replaces })) {
                    (verb) @if !reasons.is_empty() { " anyway" }
                }
            }
        }
    }
}
