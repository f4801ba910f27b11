//! Draws the play screen: what to keep in sight, the sections with their dice and buttons, and a tray for what happens.

pub(crate) mod asking;
mod controls;
mod drawer;
mod glance;
pub(crate) mod report;
mod tray;

use maud::{Markup, html};
use serde_json::json;

use super::{
    View, alerts,
    view::{Drawer, Tray},
};
use crate::{
    Part, Section,
    builder::play::{Glance, dice_of},
    web::{
        live::{Refused, session::Session},
        sheet,
    },
};

/// All that changes on the play screen.
pub(super) fn contents(session: &mut Session, view: &mut View) -> Result<Markup, Refused> {
    view.level = None;
    let (drawer, tray) = (drawer::drawer(session, view)?, tray::tray(session, view));
    let glance = session.builder.glance();
    let (shown, is_covered) = (session.builder.sheet(), drawer.is_some());
    let uncovered = shown.sections.iter().filter(|section| !glance.covered.contains(&section.name));
    let errors = shown.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    Ok(html! {
        (alerts(session))
        div #play {
            div #table.covered[is_covered] {
                div #top {
                    (heading(session))
                    @if errors > 0 {
                        button #problems data-screen="build" {
                            (errors) @if errors == 1 { " problem" } @else { " problems" } " with the rules"
                        }
                    }
                    (glance::glance(&glance))
                    nav #contents aria-label="Sections" {
                        @for section in uncovered.filter(|section| has_something_to_do(section)) {
                            a href={ "#section-" (section.name) } { (section.label) }
                        }
                    }
                }
                main #sheet tabindex="-1" aria-label="Sheet" { (sheet::sections_with(shown, &controls::ForPlay(&glance))) }
            }
            @if let Some(drawer) = drawer { (drawer) }
            @if let Some(tray) = tray { (tray) }
            (bar(session, view, &glance))
        }
    })
}

fn heading(session: &Session) -> Markup {
    let (builder, shown) = (&session.builder, session.builder.sheet());
    html! {
        header #who {
            div {
                h1 { (shown.title) }
                p {
                    @if let Some(level) = shown.level { "Level " (level) span { " · " } }
                    span #file.unsaved[!builder.has_own_file() || session.has_unsaved_changes()] {
                        @if !builder.has_own_file() { "Not saved yet" }
                        @else if session.has_unsaved_changes() { "Not saved" }
                        @else { "Saved in " (session.file_name()) }
                    }
                }
                p #books { (shown.books.join(" · ")) }
            }
            @if !builder.has_own_file() {
                button #save.unsaved data-save-as=(heck::ToSnakeCase::to_snake_case(builder.name())) { "Save…" }
            } @else {
                button #save.unsaved hidden[!session.has_unsaved_changes()] data-change=(json!({ "do": "save" })) { "Save" }
            }
            button #to-build data-screen="build" { "Build" }
        }
    }
}

/// What stays under the thumb.
fn bar(session: &Session, view: &View, glance: &Glance) -> Markup {
    let (builder, is_log) = (&session.builder, view.drawer == Some(Drawer::Log));
    // A question that is open was asked for the other dice.
    let tray = view.tray.as_ref().filter(|tray| matches!(tray, Tray::Report { .. } | Tray::Action { .. }));
    html! {
        footer #bar {
            button #to-top title="Back to the top" data-view=[view.drawer.is_some().then(drawer::closed)] {
                @for meter in glance.meters.iter().take(2) { (glance::small_meter(meter)) }
                @if glance.meters.is_empty() { "Top" } @else { span.unseen { "Back to the top" } }
            }
            button #own-dice role="switch" aria-checked=(view.own_dice)
                data-view=(json!({ "own_dice": !view.own_dice, "tray": tray })) { "My dice" }
            button #open-log aria-expanded=(is_log)
                data-view=(json!({ "drawer": (!is_log).then_some(Drawer::Log), "choice": null, "tray": null })) { "Log" }
            // Undo stays where it is when Redo appears, so that it can be tapped again.
            button #redo data-change=(json!({ "do": "redo" })) hidden[!session.offers_redo()] { "Redo" }
            button #undo data-change=(json!({ "do": "undo" })) aria-disabled=(!builder.can_undo()) { "Undo" }
        }
    }
}

/// Whether a section has dice or buttons.
fn has_something_to_do(section: &Section) -> bool {
    let in_part = |part: &Part| match part {
        Part::Values { values } => values.iter().any(|cell| dice_of(cell).is_some()),
        Part::Table { rows, .. } => {
            rows.iter().any(|row| !row.actions.is_empty() || row.cells.iter().any(|cell| dice_of(cell).is_some()))
        }
    };
    !section.actions.is_empty() || section.parts.iter().any(in_part)
}
