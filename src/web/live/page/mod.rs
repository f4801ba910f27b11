//! Draws the live sheet. A control says in its `data-change` and `data-view` what the page's script is to send.

mod alerts;
mod checklist;
mod choice;
mod controls;
mod draft;
mod editor;
mod picker;
pub(crate) mod play;
mod roll;
mod steps;
mod view;

use alerts::alerts;
use maud::{Markup, html};
use serde_json::json;
pub(crate) use view::{Drawer, Tray, View};

use super::{Refused, Role, session::Session};
use crate::{
    Depth,
    builder::{NOW, form::StepForm, play::dice_of},
    web::{self, sheet},
};

/// The page before its script has asked for its contents.
pub(super) fn shell(session: &mut Session) -> Markup {
    let (screen, path) = (if session.opens_in_play() { "play" } else { "build" }, session.builder.path());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let head = html! {
        link rel="stylesheet" href="assets/live.css";
        link rel="stylesheet" href="assets/play.css";
        script type="module" src="assets/live.js" {}
        @if session.role.is_some() { script type="module" src="assets/seat.js" {} }
    };
    let body = html! {
        @if session.role == Some(Role::GameMaster) { a #to-party href="../../" { "← The party" } }
        div #live data-opens=(screen) {}
        noscript { "The live sheet needs JavaScript. `rules sheet --format html` writes one that does not." }
        p #offline role="alert" hidden { "The server does not answer. Is " code { "rules serve" } " still running?" }
        p #notice role="status" {}
        p #spoken.unseen role="status" {}
        dialog.why #why aria-label="Explanation" {
            form method="dialog" { button.close { "Close" } }
            div #explained {}
        }
        dialog.why #saving aria-labelledby="saving-title" {
            form #save-as {
                h2 #saving-title { "Save as a new file" }
                label for="file-name" { "File name" }
                p { input #file-name required autocomplete="off" spellcheck="false"; " .rules" }
                @if let Some(folder) = folder.filter(|_| session.role.is_none()) { p.faint { "In " code { (folder.display()) } } }
                p.bad #saving-error role="alert" {}
                p.buttons { button.primary { "Save" } button #cancel-saving type="button" { "Cancel" } }
            }
        }
    };
    web::document(&session.builder.sheet().title, head, body)
}

/// All that changes on the page. A view of something that is gone falls back to what is there.
pub(super) fn contents(session: &mut Session, view: &mut View) -> Result<Markup, Refused> {
    if view.playing {
        return play::contents(session, view);
    }
    let step = session.builder.step_of(view.level);
    view.level = session.builder.level().and((step != NOW).then_some(step));
    if let Some(choice) = &view.choice {
        view.led_to = Some((step, choice.clone()));
    }
    let form = session.builder.form(step, view.control().filter(|(at, _)| *at == step).map(|(_, key)| key));
    let (overlay, is_broken) = (overlay(session, view, &form)?, !session.builder.file_errors().is_empty());
    if overlay.is_none() {
        (view.choice, view.draft) = (None, None);
    }
    let shown = session.builder.sheet_at(step);
    let (heading, sections) = (sheet::heading(shown), sheet::sections(shown));
    Ok(html! {
        (toolbar(session))
        (alerts(session))
        div #panes {
            section #build aria-label="Choices" {
                div #controls inert[overlay.is_some() || is_broken] {
                    @if let Some(levels) = &form.levels { (steps::steps(levels, step)) }
                    (controls::controls(&form))
                }
                @if let Some(overlay) = overlay { (overlay) }
            }
            main #sheet tabindex="-1" aria-label="Sheet" { div.sheet { (heading) (sections) } }
            (checklist::guide(&form, view, finish(session)))
        }
    })
}

/// The list or the draft that a view has open, if its choice can be made at this step.
fn overlay(session: &mut Session, view: &View, at: &StepForm) -> Result<Option<Markup>, Refused> {
    let (step, has_levels) = (at.step, at.levels.is_some());
    Ok(match (&view.choice, &view.draft) {
        (Some(choice), Some(drafted)) => {
            let form = session.builder.draft_form(&*session.files, choice, step, drafted.draft())?;
            form.map(|form| draft::form(&form, drafted, has_levels.then_some(step)))
        }
        (Some(choice), None) => session.builder.candidates(choice, step).map(|list| picker::list(&list, at)),
        (None, _) => None,
    })
}

/// Where a value of the sheet comes from; for dice, if there is a seed, after a roll and its odds.
pub(super) fn explanation(
    session: &mut Session,
    level: Option<u16>,
    id: &str,
    seed: Option<u64>,
) -> Result<Markup, Refused> {
    let gone = || Refused::invalid("That value is no longer on the sheet.");
    let step = session.builder.step_of(level);
    let (_, cell) =
        sheet::cells(session.builder.sheet_at(step)).into_iter().find(|(own, _)| own == id).ok_or_else(gone)?;
    let cell = cell.clone();
    let explanation = session.builder.explain(step, &cell, Depth::Levels(4)).ok_or_else(gone)?;
    let of_maximum = cell.maximum.as_ref().and_then(|maximum| session.builder.explain(step, maximum, Depth::Levels(4)));
    Ok(html! {
        @if let Some((dice, seed)) = dice_of(&cell).zip(seed) { (roll::roll(dice, id, seed)) }
        @for explanation in [explanation].iter().chain(&of_maximum) { (sheet::explanation(explanation)) }
    })
}

/// The button that ends the building of a complete character.
fn finish(session: &Session) -> Markup {
    let suggested = heck::ToSnakeCase::to_snake_case(session.builder.name());
    html! {
        @if !session.builder.has_own_file() {
            button #next.primary data-save-as=(suggested) { "Save the character…" }
        } @else if session.has_unsaved_changes() {
            button #next.primary data-change=(json!({ "do": "save" })) { "Save the character" }
        } @else {
            button #next.to-sheet data-screen="play" { "Start playing" }
        }
    }
}

fn toolbar(session: &Session) -> Markup {
    let builder = &session.builder;
    let (is_new, is_unsaved) = (!builder.has_own_file(), session.has_unsaved_changes());
    let suggested = heck::ToSnakeCase::to_snake_case(builder.name());
    html! {
        header #toolbar {
            div #tabs role="group" aria-label="Show" data-local {
                button #show-build data-pane="build" { "Choices" }
                button #show-sheet data-pane="sheet" { "Sheet" }
            }
            a #skip href="#sheet" { "Skip to the sheet" }
            p #file.unsaved[is_new || is_unsaved] {
                @if is_new { "Not saved yet" }
                @else if is_unsaved { "Unsaved changes to " (session.file_name()) }
                @else { "Saved in " (session.file_name()) }
            }
            button #to-play data-screen="play" { "Play" }
            button #undo data-change=(json!({ "do": "undo" })) aria-disabled=(!builder.can_undo()) { "Undo" }
            button #redo data-change=(json!({ "do": "redo" })) aria-disabled=(!session.offers_redo()) { "Redo" }
            @if is_new {
                button #save data-save-as=(suggested) { "Save…" }
            } @else {
                button #save.unsaved[is_unsaved] hidden[!is_unsaved && session.host.saves_at_once()] data-change=(json!({ "do": "save" })) { "Save" }
            }
        }
    }
}
