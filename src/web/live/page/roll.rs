//! A roll of dice, with its odds.

use maud::{Markup, html};

use crate::{Dice, Roller, text::shorten, web::sheet::odds};

/// Rolls the dice of the cell with this id.
pub(super) fn roll(dice: &Dice, id: &str, seed: u64) -> Markup {
    let rolled = Roller::new(seed).roll(dice);
    html! {
        section.roll aria-label="Roll" {
            p aria-live="polite" {
                output #rolled { (rolled.total) }
                span { b { (dice.in_brief(false)) } br; (shorten(&rolled.working, 300)) }
            }
            button #roll-again.primary data-cell=(id) { "Roll again" }
            (odds(dice, Some(rolled.total)))
        }
    }
}
