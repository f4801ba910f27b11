//! One choice at one step: what it holds, and what is left to spend.

use maud::{Markup, html};
use serde_json::json;

use super::{checklist::beside, controls::owner};
use crate::{
    ChoiceShape, Number,
    builder::{
        NOW,
        form::{Budget, ChoiceControl, HeldPick, StepForm, amount},
    },
    web::prose,
};

impl maud::Render for Budget {
    fn render(&self) -> Markup {
        let over = self.left.negate();
        html! {
            span.budget.over[self.left.is_negative()].spare[self.left > Number::from(0)] {
                (amount(&self.spent)) " of " (amount(&self.total)) " spent, "
                @if self.spent_later > Number::from(0) { (amount(&self.spent_later)) " more at later levels, " }
                b { @if self.left.is_negative() { (amount(&over)) " too many" } @else { (amount(&self.left)) " left" } }
            }
        }
    }
}

/// What a choice has spent and has left, as far as it counts that.
pub(super) fn spending(choice: &ChoiceControl) -> Markup {
    html! {
        @if let Some(budget) = &choice.budget { (budget) }
        @else if let Some(spent) = &choice.spent { span.budget { (amount(spent)) " spent" } }
    }
}

/// A choice with its picks, and the button that opens its list.
pub(super) fn choice(choice: &ChoiceControl, form: &StepForm, part: &str) -> Markup {
    let step = form.step;
    let (ChoiceControl { key: name, label, held: picks, .. }, is_list) = (choice, choice.shape == ChoiceShape::List);
    let is_empty = picks.iter().all(|held| held.own + held.earlier == 0);
    let verb = if is_list {
        "Add"
    } else if is_empty {
        "Choose"
    } else {
        "Change"
    };
    let is_wanted = form.checklist.to_do().any(|task| task.is_at(step, name));
    let earlier = || picks.iter().filter(|held| held.earlier > 0);
    html! {
        section.choice.single[!is_list] id={ "choice-" (name) } aria-label=(choice.full_label) {
            div.heading { h3 { (label) } (spending(choice)) }
            button.opener.wanted[is_wanted] id={ "open-" (name) }
                data-view=(json!({ "choice": name, "draft": null }))
                aria-label={ (verb) " " (choice.full_label) } { (verb) "…" }
            ul.picks {
                @for held in picks {
                    @if held.own > 0 { (chip(choice, held, held.own, true)) }
                    @if held.earlier > 0 && !is_list { (chip(choice, held, 1, false)) }
                    @if held.given_up > 0 {
                        li.given-up {
                            span { "Given up: " (held.label) (times(held.given_up)) }
                            button data-change=(json!({ "do": "take", "choice": name, "pick": held.pick }))
                                aria-label={ "Keep " (held.label) } { "↺" }
                        }
                    }
                }
            }
            @if let Some(description) = choice.description.as_ref().filter(|_| is_empty) { p.faint { (prose(description)) } }
            (beside(&form.checklist, step, &[name], false))
            @if is_list && earlier().next().is_some() {
                details.earlier id={ "earlier-" (name) } {
                    summary {
                        (earlier().count()) @if step == NOW { " from the levels" } @else {
                            " from earlier levels"
                        }
                    }
                    ul.picks { @for held in earlier() { (chip(choice, held, held.earlier, false)) } }
                }
            }
        }
        @for one in &choice.owners { (owner(one, form, part)) }
    }
}

fn chip(choice: &ChoiceControl, held: &HeldPick, copies: usize, is_own: bool) -> Markup {
    let (name, pick) = (&choice.key, &held.pick);
    let can_go = is_own || (held.own == 0 && choice.shape != ChoiceShape::Single);
    let verb = if is_own { "Remove" } else { "Give up" };
    html! {
        li.own[is_own] {
            @if is_own && held.has_options {
                button.name data-view=(json!({ "choice": name, "draft": { "pick": pick, "replaces": pick } }))
                    aria-label={ "Options of " (held.label) } { (held.label) (times(copies)) }
            } @else {
                span { (held.label) (times(copies)) }
            }
            @if can_go {
                button data-change=(json!({ "do": "drop", "choice": name, "pick": pick })) title=(verb)
                    aria-label={ (verb) @if copies > 1 { " one" } " " (held.label) } {
                        @if copies > 1 { "−" } @else { "×" }
                    }
            }
        }
    }
}

fn times(copies: usize) -> Markup {
    html! { @if copies > 1 { " " b { "×" (copies) } } }
}
