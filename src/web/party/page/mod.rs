//! Draws the game master's screen. A control says in its `data-form` or `data-deed` what the page's script is to send.

mod cards;
mod forms;
mod log;
mod qr_code;

use std::{path::Path, sync::Arc};

pub(super) use forms::Form;
use itertools::Itertools;
pub(super) use log::outcomes;
use maud::{Markup, html};
use serde_json::json;

use super::{
    ServedParty,
    card::Card,
    locked,
    seat::Seat,
    seating::{MOST_SEATS, Seating},
};
use crate::{order::Ordered, web, words::label_of};

/// How many errors of files are drawn.
const MOST_ERRORS: usize = 3;

/// A character that has been opened.
type Seated<'a> = (&'a Seat, Arc<Card>);

/// The page before its script has asked for its contents.
pub(super) fn shell(party: &ServedParty) -> Markup {
    let head = html! {
        @for style in ["live", "play", "party"] { link rel="stylesheet" href={ "assets/" (style) ".css" }; }
        script type="module" src="assets/party.js" {}
    };
    let body = html! {
        div #screen {}
        section #outcome aria-label="What came of it" aria-live="polite" {}
        noscript { "The party's screen needs JavaScript. `rules sheet --format html` writes a page that does not." }
        p #offline role="alert" hidden { "The server does not answer. Is " code { "rules serve" } " still running?" }
        p #notice role="status" {}
        dialog.why #form aria-labelledby="form-title" {}
    };
    web::document(&title_of(&party.folder), head, body)
}

/// All that changes on the screen.
pub(super) fn contents(party: &ServedParty) -> Markup {
    let seating = locked(&party.seating).clone();
    let seated = seating.seats.iter().filter_map(|seat| Some((&**seat, seat.card()?))).collect_vec();
    let groups = seated.chunk_by(|(one, _), (next, _)| one.path.parent() == next.path.parent()).collect_vec();
    html! {
        header #heading {
            h1 { (title_of(&party.folder)) }
            @if party.shared_at.is_some() {
                @let is_on = locked(&party.links).rolls_openly();
                button #roll-openly role="switch" aria-checked=(is_on) title="Whether the players see your dice"
                    data-deed=(json!({ "do": "roll_openly", "is_on": !is_on })) { "Roll in the open" }
                button #links data-form=(json!(Form::Links { of: None })) { "Links" }
            }
            button #show-log aria-controls="shared-log" { "Log" }
        }
        main #cards {
            (alerts(&seating, &seated))
            @for group in &groups { (self::group(party, group, groups.len() > 1)) }
            @if seated.is_empty() { p.hint { "The folder has no character at present." } }
        }
        (log::log(party))
        (bar(&seated))
    }
}

fn title_of(folder: &Path) -> String {
    label_of(&folder.file_name().unwrap_or_default().to_string_lossy().replace(['-', ' '], "_"))
}

fn alerts(seating: &Seating, seated: &[Seated]) -> Markup {
    let errors = seated.iter().flat_map(|(_, card)| &card.errors).chain(&seating.unread).unique().collect_vec();
    html! {
        div #alerts role="alert" {
            @if let Some(failure) = &seating.failure { div { p { (failure) "." } } }
            @if seating.left_out > 0 {
                div { p { "A party has at most " (MOST_SEATS) " characters, so the last " (seating.left_out) " are left out." } }
            }
            @if let Some(first) = errors.first() {
                div #broken tabindex="0" {
                    p { b { (first.place.file()) " has an error." } " Those who need it stay as they were until it is mended." }
                    @for error in errors.iter().take(MOST_ERRORS) { pre { (error.draw(false)) } }
                    @if errors.len() > MOST_ERRORS { p { "… and " (errors.len() - MOST_ERRORS) " more." } }
                }
            }
        }
    }
}

/// The characters of one folder.
fn group(party: &ServedParty, seated: &[Seated], is_titled: bool) -> Markup {
    let folder = seated[0].0.path.parent().unwrap_or(&party.folder);
    html! {
        section.group-of-cards id={ "group-" (seated[0].0.id) } {
            @if is_titled {
                header {
                    h2 { @if folder == party.folder { "Party" } @else { (title_of(folder)) } }
                    button.link data-choose=(ids_of(seated.iter())) { "Choose these" }
                }
            }
            div.grid { @for (seat, card) in seated { (cards::card(seat, card)) } }
        }
    }
}

/// What can be done to those who are chosen. The script shows a button while one of those that it is `for` is chosen.
fn bar(seated: &[Seated]) -> Markup {
    let actions = seated.iter().flat_map(|(_, card)| card.actions.iter().enumerate());
    let actions = actions.ordered_by_key(|(turn, _)| *turn).map(|(_, action)| action).unique_by(|action| &action.name);
    let states = |card: &Card| card.glance.iter().flat_map(|glance| glance.state_choices.clone()).collect_vec();
    let buttons = actions.map(|action| {
        let name = &action.name;
        let those = seated.iter().filter(|(_, card)| card.actions.iter().any(|own| own.name == *name));
        html! {
            button id={ "do-" (name) } hidden title=[&action.description] data-for=(ids_of(those))
                data-form=(json!(Form::Action { name: name.clone(), of: Vec::new() })) { (action.label) }
        }
    });
    let buttons = buttons.collect_vec();
    let (first, others) = buttons.split_at(buttons.len().min(2));
    html! {
        footer #doing {
            div #chosen {
                button #choose-all data-choose=(ids_of(seated.iter())) { "All" }
                span #count role="status" data-local {}
            }
            div #deeds {
                @for button in first { (button) }
                @for (key, label) in seated.iter().flat_map(|(_, card)| states(card)).unique_by(|(key, _)| key.clone()) {
                    @let those = seated.iter().filter(|(_, card)| states(card).iter().any(|(own, _)| *own == key));
                    button.add id={ "add-" (key) } hidden data-for=(ids_of(those))
                        data-form=(json!(Form::State { choice: key.clone(), of: Vec::new() })) { "+ " (label) }
                }
                @for button in others { (button) }
            }
        }
    }
}

/// The ids of those that are open, with spaces between them.
fn ids_of<'a>(seated: impl Iterator<Item = &'a Seated<'a>>) -> String {
    seated.filter(|(_, card)| card.glance.is_some()).map(|(seat, _)| &seat.id).join(" ")
}
