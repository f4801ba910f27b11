//! What the game master's screen asks before a deed.

use std::sync::Arc;

use itertools::Itertools;
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::qr_code::qr_code;
use crate::{
    Action,
    builder::{form::Standing, play::ArgumentEditor},
    order::Ordered,
    web::{
        live::{Refused, page::play::asking},
        party::{
            ServedParty,
            copies::{MOST_COPIES, REMOVED},
            log::Sender,
            seat::{Seat, absent, outcome},
        },
    },
};

/// A form, and the characters that it is `of`, by the ids of their seats.
#[derive(Deserialize, Serialize)]
#[serde(tag = "form", rename_all = "snake_case", deny_unknown_fields)]
pub(in crate::web::party) enum Form {
    /// The arguments of an action.
    Action { name: String, of: Vec<String> },
    /// What a choice of states, such as conditions, can take.
    State { choice: String, of: Vec<String> },
    /// Copies, and taking it out of the party.
    Character { of: String },
    /// The list of links, with one of them shown. The game master's own goes by an empty id.
    Links { of: Option<String> },
}

impl Form {
    /// The form with its heading.
    pub async fn draw(self, party: &ServedParty, sender: Sender) -> Result<Markup, Refused> {
        let seat_of = |id: &String| party.seat_where(|seat| seat.id == *id).ok_or_else(absent);
        let (title, body) = match self {
            Self::Action { name, of } => action(&name, &of.iter().map(seat_of).collect::<Result<Vec<_>, _>>()?)?,
            Self::State { choice, of } => {
                states(choice, &of.iter().map(seat_of).collect::<Result<Vec<_>, _>>()?, sender).await?
            }
            Self::Character { of } => character(party, &*seat_of(&of)?),
            Self::Links { of } => ("Links".into(), links(party, of.as_deref())),
        };
        Ok(html! { div.form { header { h2 #form-title { (title) } button #close-form { "Close" } } (body) } })
    }
}

fn action(name: &str, seats: &[Arc<Seat>]) -> Result<(String, Markup), Refused> {
    let own = |seat: &Arc<Seat>| seat.card()?.actions.iter().find(|action| action.name == name).cloned();
    let (able, unable): (Vec<_>, Vec<_>) = seats.iter().partition(|seat| own(seat).is_some());
    // Books may give one name to actions that ask for more or less. Each character takes the arguments that it knows.
    let action: Option<Action> = seats.iter().filter_map(own).min_by_key(|it| std::cmp::Reverse(it.parameters.len()));
    let action = action.ok_or_else(|| Refused::invalid("None of those who are chosen can do that."))?;
    let amount =
        action.parameters.iter().find(|it| matches!(ArgumentEditor::of(it), ArgumentEditor::WholeNumber { .. }));
    let amount = amount.filter(|_| able.len() > 1);
    let body = html! {
        (asking::arguments(&action))
        ul #targets data-amount=[amount.map(|amount| &amount.name)] {
            @for seat in &able {
                li data-id=(seat.id) {
                    b { (seat.title()) }
                    @if let Some(amount) = amount {
                        button type="button" data-halve aria-pressed="false"
                            aria-label={ "Half for " (seat.title()) } title="Half, rounded down" { "½" }
                        input type="number" form={ "arguments-" (name) } autocomplete="off"
                            aria-label={ (amount.label) " for " (seat.title()) };
                    }
                }
            }
        }
        @if !unable.is_empty() { p.faint { "This is not on the sheet of " (titles(unable)) "." } }
    };
    Ok((action.label, body))
}

/// A button for each state that needs no options. It starts that for those who do not have it.
async fn states(choice: String, seats: &[Arc<Seat>], sender: Sender) -> Result<(String, Markup), Refused> {
    let glance_has = |seat: &Seat, has: &dyn Fn(&crate::builder::play::Glance) -> bool| {
        seat.card().is_some_and(|card| card.glance.as_ref().is_some_and(has))
    };
    let has_choice = |seat: &&Arc<Seat>| glance_has(seat, &|it| it.state_choices.iter().any(|(key, _)| *key == choice));
    let (able, key) = (seats.iter().filter(has_choice).collect_vec(), choice.clone());
    let listed = able.first().ok_or_else(absent)?.ask(move |sitting| {
        let builder = &mut sitting.session_for(&sender)?.builder;
        builder.candidates(&key, builder.step_of(None)).ok_or_else(absent)
    });
    let list = outcome(listed).await?;
    let rows = list.rows.iter().filter(|row| !row.needs_options && row.standing != Standing::NotOffered);
    let body = html! {
        p.faint { "For " (titles(able.clone())) "." }
        input #narrow type="search" placeholder="Search" aria-label="Search" autocomplete="off";
        p.buttons #states {
            @for row in rows.ordered_by_key(|row| &row.label) {
                @let lacks = |seat: &&&Arc<Seat>| !glance_has(seat, &|it| it.active.iter().any(|it| it.label == row.label));
                @let change = json!({ "do": "take", "choice": choice, "pick": row.pick });
                @let each: serde_json::Map<_, _> = able.iter().filter(lacks).map(|it| (it.id.clone(), change.clone())).collect();
                button disabled[each.is_empty()] title=[&row.description]
                    data-deed=(json!({ "do": "change", "each": each })) { (row.label) }
            }
        }
    };
    Ok((list.choice.label.clone(), body))
}

fn character(party: &ServedParty, seat: &Seat) -> (String, Markup) {
    let (id, title) = (&seat.id, seat.title());
    let body = html! {
        p.buttons {
            a.button href={ "sheets/" (id) "/" } { "Open the sheet" }
            @if party.shared_at.is_some() {
                button #show-link data-form=(json!(Form::Links { of: Some(id.clone()) })) { "Show the player's link" }
            }
        }
        form #copying data-deed=(json!({ "do": "copy", "of": id })) {
            label for="copies" { "Copies" }
            input #copies type="number" inputmode="numeric" min="1" max=(MOST_COPIES) value="1" required;
            button.primary { "Add" }
        }
        p.faint { "Each gets a number and a file of its own, and starts as " (title) " is now." }
        p.buttons { button #remove data-deed=(json!({ "do": "remove", "character": id })) { "Take out of the party" } }
        p.faint { "The file is moved to the folder " code { (REMOVED) } " beside it." }
    };
    (title, body)
}

/// One link at a time is shown, so that a phone cannot catch another's.
fn links(party: &ServedParty, shown: Option<&str>) -> Markup {
    let own = party.shared_at.map(|address| format!("http://{address}{}", party.path_of_the_screen()));
    let of_players = party.seats().into_iter().map(|seat| (seat.id.clone(), seat.title(), party.link_of(&seat)));
    let all = of_players.chain([(String::new(), "Your own screen".into(), own)]).collect_vec();
    let open = all.iter().find(|(id, ..)| Some(id.as_str()) == shown);
    html! {
        p.buttons #whose {
            @for (id, title, _) in &all {
                button id={ "link-" (id) } aria-pressed=(Some(id.as_str()) == shown)
                    data-form=(json!(Form::Links { of: Some(id.clone()) })) { (title) }
            }
        }
        @if let Some((id, title, Some(link))) = open {
            (qr_code(link))
            p #address { a href=(link) { (link) } }
            p.faint {
                @if id.is_empty() { "Whoever has this link sees and changes everyone. Keep it to yourself." }
                @else { "Whoever has this link sees and changes " (title) ", and no other." }
            }
            p.buttons {
                @let secret = link.trim_end_matches('/').rsplit('/').next();
                button #revoke data-deed=(json!({ "do": "renew", "secret": secret }))
                    data-then=(json!(Form::Links { of: Some(id.clone()) })) { "Revoke it, and make a new one" }
            }
        } @else {
            p.faint { "Choose a character, and let its player scan the code. The phone has to be on the same network." }
        }
    }
}

fn titles(seats: Vec<&Arc<Seat>>) -> String {
    crate::suggest::enumeration(seats.iter().map(|seat| seat.title()), "and")
}
