//! The top of the play screen, which fits a phone.

use maud::{Markup, html};
use serde_json::json;

use super::controls::{button, value};
use crate::{
    builder::play::{Active, Ending, Glance, PlacedCell},
    web::{live::page::view::Drawer, sheet},
};

/// The meters, the first actions, the main figures, and what is active.
pub(super) fn glance(glance: &Glance) -> Markup {
    let (first, others) = glance.actions.split_at(glance.actions.len().min(2));
    html! {
        section #glance aria-label="At a glance" {
            div #meters {
                @for meter in &glance.meters {
                    div.meter id={ "meter-" (meter.id) } { (control(meter, &amount(meter))) (sheet::meter(&meter.cell)) }
                }
            }
            p #facts { @for fact in &glance.facts { (labelled(fact)) } }
            div #first-actions { @for action in first { (button("top", action, &action.label)) } }
            div #figures { @for figure in &glance.figures { (labelled(figure)) } }
            div #active role="group" aria-label="Active" {
                @for (turn, one) in glance.active.iter().enumerate() { (active(turn, one)) }
                @for (key, label) in &glance.state_choices {
                    button.add id={ "add-" (key) } aria-label={ "Change " (label) }
                        data-view=(json!({ "choice": key, "tray": null })) { "+ " (label) }
                }
            }
            div #other-actions {
                @for action in others { (button("top", action, &action.label)) }
                button #open-more data-view=(json!({ "drawer": Drawer::More, "tray": null })) { "More…" }
            }
            div #pools {
                @for pools in glance.pools.chunk_by(|one, next| one.table == next.table) {
                    div role="group" aria-label=[&pools[0].table] {
                        @if let Some(table) = &pools[0].table { span.label aria-hidden="true" { (table) } }
                        @for pool in pools { div.pool { (control(pool, &amount(pool))) (sheet::meter(&pool.cell)) } }
                    }
                }
            }
        }
    }
}

/// A meter for the bar that is always in sight.
pub(super) fn small_meter(meter: &PlacedCell) -> Markup {
    html! { span.small-meter aria-hidden="true" { b { (halves(meter).0) } (sheet::meter(&meter.cell)) } }
}

/// A meter's amount, and what follows it.
fn halves(meter: &PlacedCell) -> (&str, &str) {
    meter.cell.text.split_at(meter.cell.text.find(" of ").unwrap_or(meter.cell.text.len()))
}

fn amount(meter: &PlacedCell) -> Markup {
    let (amount, rest) = halves(meter);
    html! { span.label { (meter.label) } " " span.amount { b { (amount) } small { (rest) } } }
}

fn labelled(placed: &PlacedCell) -> Markup {
    control(placed, &html! { span.label { (placed.label) } " " b { (sheet::text_of(&placed.cell)) } })
}

fn control(PlacedCell { id, label, cell, .. }: &PlacedCell, contents: &Markup) -> Markup {
    value(&format!("top-{id}"), id, label, cell, contents)
}

fn active(turn: usize, Active { label, detail, ending }: &Active) -> Markup {
    let end = |change: serde_json::Value| {
        html! { button id={ "end-" (turn) } data-change=(change) aria-label={ "End " (label) } { "×" } }
    };
    html! {
        span.state {
            span { (label) @if !detail.is_empty() { " " small { (detail) } } }
            @match ending {
                Some(Ending::Action(action)) => (button("active", action, &action.label)),
                Some(Ending::Drop { choice, pick }) => (end(json!({ "do": "drop", "choice": choice, "pick": pick }))),
                Some(Ending::SwitchOff(input)) => (end(json!({ "do": "set", "input": input, "value": false }))),
                None => {},
            }
        }
    }
}
