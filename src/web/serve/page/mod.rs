//! Draws the live sheet. A control says in its `data-change` and `data-view` what the page's script is to send.

mod choice;
mod controls;
mod draft;
mod editor;
mod picker;
mod problems;
mod roll;
mod steps;

use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Refused, session::Session};
use crate::{
    Depth, Value,
    builder::{FormValue, NOW, Step, form::Draft},
    web::{self, sheet},
};

/// How many errors of broken files are drawn.
const MOST_ERRORS: usize = 5;

/// What one page is looking at. It is no part of the character.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct View {
    /// The level that is shown and changed; nothing for *now*.
    pub level: Option<u16>,
    /// The choice whose list is open.
    choice: Option<String>,
    /// The pick of that choice whose options are being set.
    draft: Option<DraftView>,
}

/// A pick that is not taken yet, as the page sent it and gets it back.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct DraftView {
    pick: Json,
    copies: Option<std::num::NonZeroU16>,
    replaces: Option<Json>,
    /// Whether the choice's list comes back afterwards.
    #[serde(default)]
    from_list: bool,
}

impl DraftView {
    fn draft(&self) -> Draft {
        let read = |sent: &Json| FormValue::deserialize(sent).unwrap_or(FormValue::Empty);
        Draft { pick: read(&self.pick), copies: self.copies, replaces: self.replaces.as_ref().map(read) }
    }
}

impl View {
    /// A level, or *now*, with nothing open.
    pub fn at(level: Option<u16>) -> Self {
        Self { level, ..Self::default() }
    }
}

/// The page before its script has asked for its contents.
pub(super) fn shell(session: &Session) -> Markup {
    let path = session.builder.path();
    let head = html! {
        link rel="stylesheet" href="/assets/live.css";
        script type="module" src="/assets/live.js" {}
    };
    let body = html! {
        div #live {}
        noscript { "The live sheet needs JavaScript. `rules sheet --format html` writes one that does not." }
        p #offline role="alert" hidden { "The server does not answer. Is " code { "rules serve" } " still running?" }
        p #notice role="status" {}
        dialog.why #why aria-label="Explanation" {
            form method="dialog" { button.close { "Close" } }
            div #explained {}
        }
        dialog.why #saving aria-labelledby="saving-title" {
            form #save-as {
                h2 #saving-title { "Save as a new file" }
                label for="file-name" { "File name" }
                p { input #file-name required autocomplete="off" spellcheck="false"; " .rules" }
                p.faint { "In " code { (path.parent().unwrap_or(path).display()) } }
                p.bad #saving-error role="alert" {}
                p.buttons { button.primary { "Save" } button #cancel-saving type="button" { "Cancel" } }
            }
        }
    };
    web::document(&session.builder.sheet().title, head, body)
}

/// All that changes on the page. A view of something that is gone falls back to what is there.
pub(super) fn contents(session: &mut Session, view: &mut View) -> Result<Markup, Refused> {
    let step = session.builder.step_of(view.level);
    view.level = session.builder.level().and((step != NOW).then_some(step));
    let overlay = overlay(session, view, step)?;
    if overlay.is_none() {
        *view = View::at(view.level);
    }
    let (form, is_broken) = (session.builder.form(step), !session.builder.file_errors().is_empty());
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
            (problems::summary(&form.problems))
        }
    })
}

/// The list or the draft that a view has open, if its choice can be made at this step.
fn overlay(session: &mut Session, view: &View, step: Step) -> Result<Option<Markup>, Refused> {
    let has_levels = session.builder.level().is_some();
    Ok(match (&view.choice, &view.draft) {
        (Some(choice), Some(drafted)) => {
            let form = session.builder.draft_form(&session.files, choice, step, drafted.draft())?;
            form.map(|form| draft::form(&form, drafted, has_levels.then_some(step)))
        }
        (Some(choice), None) => {
            session.builder.candidates(choice, step).map(|list| picker::list(&list, step, has_levels))
        }
        (None, _) => None,
    })
}

/// Where a value of the sheet comes from; for dice, after a roll and its odds.
pub(super) fn explanation(session: &mut Session, level: Option<u16>, id: &str) -> Result<Markup, Refused> {
    let gone = || Refused::invalid("That value is no longer on the sheet.");
    let step = session.builder.step_of(level);
    let (_, cell) =
        sheet::cells(session.builder.sheet_at(step)).into_iter().find(|(own, _)| own == id).ok_or_else(gone)?;
    let cell = cell.clone();
    let explanation = session.builder.explain(step, &cell, Depth::Levels(4)).ok_or_else(gone)?;
    let of_maximum = cell.maximum.as_ref().and_then(|maximum| session.builder.explain(step, maximum, Depth::Levels(4)));
    let own_dice = if let Some(Value::Dice(dice)) = &cell.value { Some(dice) } else { None };
    let dice = cell.rolls.as_ref().or(own_dice).filter(|dice| dice.as_constant().is_none());
    Ok(html! {
        @if let Some(dice) = dice { (roll::roll(dice, id)) }
        @for explanation in [explanation].iter().chain(&of_maximum) { (sheet::explanation(explanation)) }
    })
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
            button #undo data-change=(json!({ "do": "undo" })) aria-disabled=(!builder.can_undo()) { "Undo" }
            button #redo data-change=(json!({ "do": "redo" })) aria-disabled=(!builder.can_redo()) { "Redo" }
            @if is_new {
                button #save.primary data-save-as=(suggested) { "Save…" }
            } @else {
                button #save.primary[is_unsaved] data-change=(json!({ "do": "save" })) { "Save" }
            }
        }
    }
}

fn alerts(session: &Session) -> Markup {
    let errors = session.builder.file_errors();
    let stem = session.builder.path().file_stem().unwrap_or_default().to_string_lossy();
    html! {
        div #alerts role="alert" {
            @if session.is_outdated {
                div #outdated {
                    p {
                        b { (session.file_name()) " has changed on disk." }
                            " It will not be overwritten, and your changes are still here."
                    }
                    p.buttons {
                        button #save-copy data-save-as={ (stem) "_copy" } { "Save mine under a new name…" }
                        button #revert data-change=(json!({ "do": "revert" })) { "Load the file from disk" }
                    }
                }
            }
            @if let Some(first) = errors.first() {
                div #broken tabindex="0" {
                    p {
                        b { (first.place.file()) " has an error." }
                            " The sheet stays as it was until the file is mended."
                    }
                    @for error in errors.iter().take(MOST_ERRORS) { pre { (error.draw(false)) } }
                    @if errors.len() > MOST_ERRORS {
                        p { "… and " (errors.len() - MOST_ERRORS) " more." }
                    }
                }
            }
        }
    }
}
