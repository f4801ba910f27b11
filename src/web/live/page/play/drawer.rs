//! What slides over the play screen: the log, or all that can be set, chosen and done *now*.

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::{controls::button, report::report};
use crate::{
    Action,
    builder::play::LogEntry,
    sheet::Standing,
    web::live::{
        Refused,
        page::{View, controls, overlay, view::Drawer},
        session::Session,
    },
};

/// The drawer that a view has open. A choice's list lies over it, or stands alone.
pub(super) fn drawer(session: &mut Session, view: &mut View) -> Result<Option<Markup>, Refused> {
    if view.drawer == Some(Drawer::Log) {
        return Ok(Some(log(session.log.entries(), session.role.is_none())));
    }
    if view.drawer.is_none() && view.choice.is_none() {
        return Ok(None);
    }
    let form = session.builder.form(session.builder.step_of(None), None);
    let overlay = overlay(session, view, &form)?;
    if overlay.is_none() {
        (view.choice, view.draft) = (None, None);
    }
    let of_play = if form.levels.is_some() { &form.own } else { &form.in_play };
    let more = view.drawer.is_some().then(|| session.builder.actions());
    Ok((overlay.is_some() || more.is_some()).then(|| {
        html! {
            section #build.drawer aria-label="Now" {
                @if let Some(all) = &more {
                    div #controls inert[overlay.is_some()] {
                        (heading("Now", "open-more"))
                        div #builder { (controls::groups(of_play, &form, "play")) (actions(all)) }
                    }
                }
                @if let Some(overlay) = overlay { (overlay) }
            }
        }
    }))
}

/// The change of a view that closes every drawer.
pub(super) fn closed() -> Json {
    json!({ "drawer": null, "choice": null, "draft": null })
}

fn heading(title: &str, opener: &str) -> Markup {
    html! {
        header.drawer-heading {
            h2 { (title) }
            button #close-drawer data-view=(closed()) data-focus=(opener) { "Done" }
        }
    }
}

/// Every action, also those for which no section has a button. Those that are of no use at present are folded away.
fn actions(all: &[Action]) -> Markup {
    let (offered, others): (Vec<_>, Vec<_>) = all.iter().partition(|action| action.standing == Standing::Offered);
    let buttons = |actions: &[&Action]| {
        html! {
            @for (pick, own) in &actions.iter().chunk_by(|action| action.pick.as_ref()) {
                p.buttons {
                    @if let Some(pick) = pick { span { (pick.label) } }
                    @for action in own { (button("all", action, &action.label)) }
                }
            }
        }
    };
    html! {
        @if !all.is_empty() {
            section #all-actions {
                h3 { "Actions" }
                (buttons(&offered))
                @if !others.is_empty() {
                    details #other-actions { summary { "Not possible now, or only a step of another" } (buttons(&others)) }
                }
            }
        }
    }
}

/// The page's script writes each time as the player's own clock has it.
fn log(entries: &[LogEntry], can_be_cleared: bool) -> Markup {
    html! {
        section #log.drawer aria-label="Log" {
            (heading("Log", "open-log"))
            div.scroller tabindex="0" {
                ol {
                    @for entry in entries.iter().rev() {
                        li id={ "logged-" (entry.time) } data-local {
                            h3 { (entry.report.title) " " time data-time=(entry.time) {} }
                            (report(&entry.report))
                        }
                    }
                }
                @if entries.is_empty() { p.faint { "Rolls and actions will be listed here." } }
                @else if can_be_cleared { button #clear-log data-change=(json!({ "do": "clear_log" })) { "Clear the log" } }
            }
        }
    }
}
