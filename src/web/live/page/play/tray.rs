//! The tray of the play screen, which shows what has just happened or asks what is still needed.

use maud::{Markup, html};
use serde_json::json;

use super::{asking, report::report};
use crate::{
    Dice,
    builder::play::{OwnThrow, TargetOdds},
    web::{
        live::{
            page::{View, view::Tray},
            session::Session,
        },
        sheet,
    },
};

/// What a tray holds.
struct Filling {
    /// It changes whenever there is something new to look at.
    key: String,
    title: String,
    body: Markup,
}

/// The view's tray. One whose action or cell is gone is closed.
pub(super) fn tray(session: &mut Session, view: &mut View) -> Option<Markup> {
    let Some(Filling { key, title, body }) = filling(session, view) else {
        (view.tray, view.odds) = (None, false);
        return None;
    };
    Some(html! {
        section #tray role="dialog" aria-labelledby="tray-title" tabindex="-1" data-key=(key) {
            h2 #tray-title { (title) }
            div id={ "tray-" (key) } { (body) }
            button #close-tray.quiet data-view=(json!({ "tray": null })) aria-label="Close" { "×" }
        }
    })
}

fn filling(session: &mut Session, view: &View) -> Option<Filling> {
    Some(match view.tray.as_ref()? {
        Tray::Report { time } => {
            let told = &session.log.entry(*time)?.report;
            let rolled = told.cell.as_ref().and_then(|cell| Some((cell, session.builder.rollable(cell).ok()?.1)));
            let body = html! {
                div #told { (report(told)) }
                @if let Some((cell, dice)) = rolled {
                    (about_a_roll(cell, dice, told.throws.first().map(|throw| throw.total), view))
                }
            };
            Filling { key: time.to_string(), title: told.title.clone(), body }
        }
        Tray::Action { name } => {
            let action = session.builder.action(name).ok()?;
            Filling { key: format!("action-{name}"), title: action.title(), body: asking::arguments(&action) }
        }
        Tray::Throw { action, arguments, shown, asked } => {
            let key = format!("{action}-{}", shown.len());
            let change = json!({ "do": "act", "action": action, "arguments": arguments, "shown": shown });
            let body = asking::own_throw(asked, &key, &change);
            Filling { key, title: session.builder.action(action).ok()?.title(), body }
        }
        Tray::OwnRoll { cell } => {
            let (title, dice) = session.builder.rollable(cell).ok()?;
            let form = asking::own_throw(&OwnThrow::of(dice), cell, &json!({ "do": "roll", "cell": cell }));
            Filling { key: cell.clone(), title, body: html! { (form) (about_a_roll(cell, dice, None, view)) } }
        }
    })
}

/// What a player can do next with a cell's dice, which have come to a `total` unless they are still to be thrown.
fn about_a_roll(cell: &str, dice: &Dice, total: Option<i64>, view: &View) -> Markup {
    html! {
        p.buttons {
            @if total.is_some() {
                button #roll-anew data-change=(json!({ "do": "roll", "cell": cell })) { "Again" }
                @if !view.own_dice {
                    button #type-dice data-view=(json!({ "tray": Tray::OwnRoll { cell: cell.into() } })) { "Type mine" }
                }
            }
            button #show-odds aria-expanded=(view.odds) data-view=(json!({ "odds": !view.odds })) { "Odds" }
            button #show-why data-cell=(cell) { "Why?" }
        }
        @if view.odds { (odds(dice, total, view.target)) }
    }
}

fn odds(dice: &Dice, total: Option<i64>, target: Option<i64>) -> Markup {
    let against = target.and_then(|target| Some((target, TargetOdds::of(&dice.odds().ok()?, target))));
    html! {
        div #odds.roll {
            div #against {
                label for="target" { "Target" }
                input #target type="number" value=[target] autocomplete="off" data-local;
                p #chances role="status" {
                    @if let Some((target, odds)) = against {
                        span { b { (odds.at_least.to_percent()) } " for " (target) " or more" } " "
                        span { b { (odds.at_most.to_percent()) } " for " (target) " or less" }
                    }
                }
            }
            (sheet::odds(dice, total))
        }
    }
}
