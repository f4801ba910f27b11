//! The values and the buttons of the play screen. A tap rolls what has dice, and explains any other value.

use maud::{Markup, html};
use serde_json::json;

use crate::{
    Action, Cell,
    builder::play::{Glance, dice_of},
    web::{
        live::page::view::Tray,
        sheet::{self, SheetControls},
    },
};

/// The controls of the sections in play.
pub(super) struct ForPlay<'a>(pub &'a Glance);

impl SheetControls for ForPlay<'_> {
    fn repeats(&self, section: &str) -> bool {
        self.0.covered.iter().any(|covered| covered == section)
    }

    fn cell(&self, id: &str, label: &str, cell: &Cell) -> Markup {
        html! { (value(id, id, label, cell, &html! { (sheet::text_of(cell)) })) (sheet::meter(cell)) }
    }

    fn buttons(&self, place: &str, actions: &[Action]) -> Option<Markup> {
        (!actions.is_empty()).then(|| html! { @for action in actions { (button(place, action, &action.label)) } })
    }
}

/// The button with this id for the cell with the id `of`.
pub(super) fn value(id: &str, of: &str, label: &str, cell: &Cell, contents: &Markup) -> Markup {
    html! {
        @if let Some(dice) = dice_of(cell) {
            button.value.rolls id=(id) data-change=(json!({ "do": "roll", "cell": of }))
                aria-label={ "Roll " (label) ", " (cell.text) } title={ "Roll " (dice.in_brief(false)) } { (contents) }
        } @else {
            button.value.unknown[cell.value.is_none()] id=(id) data-cell=[(id != of).then_some(of)] { (contents) }
        }
    }
}

/// A button that does an action, or asks for its arguments. `place` tells it from others for the same action.
pub(super) fn button(place: &str, action: &Action, words: &str) -> Markup {
    let (name, asks) = (action.name.clone(), !action.parameters.is_empty());
    html! {
        button.act id={ "do-" (place) "-" (name) } title=[&action.description]
            aria-label=[action.pick.is_some().then(|| action.title())] aria-haspopup=[asks.then_some("dialog")]
            data-change=[(!asks).then(|| json!({ "do": "act", "action": name }))]
            data-view=[asks.then(|| json!({ "tray": Tray::Action { name: name.clone() } }))] { (words) }
    }
}
