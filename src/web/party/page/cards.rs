//! One character on the game master's screen.

use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::Form;
use crate::{
    builder::play::{Active, Ending, Glance, PlacedCell, dice_of},
    web::{
        party::{card::Card, seat::Seat},
        sheet,
    },
};

/// A character's meters, figures and states, with the way to its sheet.
pub(super) fn card(seat: &Seat, card: &Card) -> Markup {
    let (id, first_meter) = (&seat.id, card.glance.as_ref().and_then(|glance| glance.meters.first()));
    let is_spent =
        first_meter.and_then(|meter| meter.cell.value.as_ref()?.number()).is_some_and(|it| it.to_f64() <= 0.0);
    html! {
        article.character.spent[is_spent] id={ "card-" (id) } data-id=(id) aria-label=(card.title) {
            header {
                @if card.glance.is_some() {
                    label.choose data-local { input type="checkbox" value=(id) aria-label={ "Choose " (card.title) }; }
                }
                h3 { a href={ "sheets/" (id) "/" } title="Open the sheet" { (card.title) } }
                @if let Some(level) = card.level { span.faint { "Level " (level) } }
                button.quiet.more id={ "more-" (id) } aria-label={ "More about " (card.title) }
                    data-form=(json!(Form::Character { of: id.clone() })) { "⋯" }
            }
            @if let Some(error) = card.errors.first() { p.bad { (error.place.file()) " has an error." } }
            @if let Some(shown) = &card.glance { (glance(id, shown)) }
            @if card.problems > 0 {
                a.bad href={ "sheets/" (id) "/#build" } {
                    (card.problems) @if card.problems == 1 { " problem" } @else { " problems" } " with the rules"
                }
            }
        }
    }
}

/// A small meter that is full takes no room.
fn glance(id: &str, glance: &Glance) -> Markup {
    let drawn_on: Vec<_> = glance.pools.iter().filter(|pool| pool.cell.value != pool.cell.of).collect();
    html! {
        div.meters { @for meter in &glance.meters { div.gauge { (amount(meter)) (sheet::meter(&meter.cell)) } } }
        div.figures { @for placed in &glance.figures { (figure(id, placed)) } }
        div.states { @for one in &glance.active { (active(id, one)) } }
        p.small-print {
            @for fact in &glance.facts { span { (fact.label) " " b { (sheet::text_of(&fact.cell)) } } }
            @for pools in drawn_on.chunk_by(|one, next| one.table == next.table) {
                @for (turn, pool) in pools.iter().enumerate() {
                    span {
                        @if let Some(table) = pool.table.as_ref().filter(|_| turn == 0) { (table) ": " }
                        (pool.label) " " b { (pool.cell.text.replace(" of ", "/")) }
                    }
                }
            }
        }
    }
}

fn amount(PlacedCell { label, cell, .. }: &PlacedCell) -> Markup {
    let (amount, rest) = cell.text.split_at(cell.text.find(" of ").unwrap_or(cell.text.len()));
    html! { span.label title=(label) { (label) } " " span.amount { b { (amount) } small { (rest) } } }
}

/// A figure that has dice is rolled by a tap.
fn figure(id: &str, PlacedCell { id: cell_id, label, cell, .. }: &PlacedCell) -> Markup {
    let contents = html! { b { (sheet::text_of(cell)) } " " span.label { (label) } };
    html! {
        @if let Some(dice) = dice_of(cell) {
            button.figure title={ "Roll " (dice.in_brief(false)) } aria-label={ "Roll " (label) ", " (cell.text) }
                data-deed=(for_one(id, &json!({ "do": "roll", "cell": cell_id }))) { (contents) }
        } @else {
            div.figure title=(label) { (contents) }
        }
    }
}

fn active(id: &str, Active { label, detail, ending }: &Active) -> Markup {
    let change = ending.as_ref().and_then(|ending| match ending {
        Ending::Action(action) => action.parameters.is_empty().then(|| json!({ "do": "act", "action": action.name })),
        Ending::Drop { choice, pick } => Some(json!({ "do": "drop", "choice": choice, "pick": pick })),
        Ending::SwitchOff(input) => Some(json!({ "do": "set", "input": input, "value": false })),
    });
    let verb = if let Some(Ending::Action(action)) = ending { action.title() } else { format!("End {label}") };
    html! {
        span.state {
            span { (label) @if !detail.is_empty() { " " small { (detail) } } }
            @if let Some(change) = change { button data-deed=(for_one(id, &change)) aria-label=(verb) title=(verb) { "×" } }
        }
    }
}

fn for_one(id: &str, change: &Json) -> Json {
    json!({ "do": "change", "each": { id: change } })
}
