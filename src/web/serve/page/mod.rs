//! Draws the live sheet. A control says in its `data-change` and `data-view` what the page's script is to send.

mod builder;
mod choice;
mod draft;
mod editor;
mod facts;
mod picker;
mod roll;
mod steps;
mod troubles;

use maud::{Markup, html};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Refused, session::Session, values::Slot};
use crate::{
    Depth, Number, Value,
    eval::{Evaluator, NOW, Step, WorldId},
    legality::{self, Subject},
    program::{DefinitionId, EntryId},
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
    draft: Option<Draft>,
}

/// A pick that is not taken yet.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Draft {
    pick: Json,
    copies: Option<std::num::NonZeroU16>,
    replaces: Option<Json>,
    /// Whether the choice's list comes back afterwards.
    #[serde(default)]
    from_list: bool,
}

impl View {
    /// A level, or *now*, with nothing open.
    pub fn at(level: Option<u16>) -> Self {
        Self { level, ..Self::default() }
    }
}

/// The page before its script has asked for its contents.
pub(super) fn shell(session: &Session) -> Markup {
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
                p.faint { "In " code { (session.document.path.parent().unwrap_or(&session.document.path).display()) } }
                p.bad #saving-error role="alert" {}
                p.buttons { button.primary { "Save" } button #cancel-saving type="button" { "Cancel" } }
            }
        }
    };
    web::document(&session.loaded.sheet.title, head, body)
}

/// All that changes on the page. A view of something that is gone falls back to what is there.
pub(super) fn contents(session: &mut Session, view: &mut View) -> Result<Markup, Refused> {
    let step = session.loaded.step_of(view.level);
    view.level = session.loaded.character.level().and((step != NOW).then_some(step));
    let program = session.loaded.character.rulebook().program();
    let choice = view.choice.as_ref().and_then(|name| Slot::named(program, name).ok()).map(|slot| slot.definition);
    let is_here = |id: &DefinitionId| program[*id].choice().is_some() && !(program[*id].each_level && step == NOW);
    let overlay = match (choice.filter(|choice| is_here(choice) && session.broken.is_empty()), &view.draft) {
        (Some(choice), Some(draft)) => Some(draft::form(session, step, choice, draft)?),
        (Some(choice), None) => Some(picker::list(&mut session.loaded.character, step, choice)),
        (None, _) => None,
    };
    if overlay.is_none() {
        *view = View::at(view.level);
    }
    let (loaded, is_broken) = (&mut session.loaded, !session.broken.is_empty());
    let (subject, rulebook) = (loaded.character.subject.clone(), loaded.character.rulebook().clone());
    let mut scene = Scene::new(loaded.character.evaluator(), &subject, step);
    let troubles = scene.troubles(rulebook.diagnostics(), &loaded.findings);
    let (steps, builder) = (scene.steps(&troubles), scene.builder(&troubles));
    let (_, shown) = loaded.at(step);
    let (heading, sections) = (sheet::heading(shown), sheet::sections(shown));
    Ok(html! {
        (toolbar(session))
        (alerts(session))
        div #panes {
            section #build aria-label="Choices" {
                div #controls inert[overlay.is_some() || is_broken] { (steps) (builder) }
                @if let Some(overlay) = overlay { (overlay) }
            }
            main #sheet tabindex="-1" aria-label="Sheet" { div.sheet { (heading) (sections) } }
            (troubles::summary(&troubles))
        }
    })
}

/// Where a value of the sheet comes from; for dice, after a roll and its odds.
pub(super) fn explanation(session: &mut Session, level: Option<u16>, id: &str) -> Result<Markup, Refused> {
    let gone = || Refused::invalid("That value is no longer on the sheet.");
    let (character, shown) = session.loaded.at(session.loaded.step_of(level));
    let (_, cell) = sheet::cells(shown).into_iter().find(|(own, _)| own == id).ok_or_else(gone)?;
    let explanation = character.explain_cell(cell, Depth::Levels(4)).ok_or_else(gone)?;
    Ok(html! {
        @if let Some(Value::Dice(dice)) = cell.value.as_ref() && dice.as_constant().is_none() { (roll::roll(dice, id)) }
        (sheet::explanation(&explanation))
    })
}

fn toolbar(session: &Session) -> Markup {
    let document = &session.document;
    let (is_new, is_unsaved) = (document.saved.is_none(), document.has_unsaved_changes());
    let suggested = heck::ToSnakeCase::to_snake_case(document.current.name.as_str());
    html! {
        header #toolbar {
            div #tabs role="group" aria-label="Show" data-local {
                button #show-build data-pane="build" { "Choices" }
                button #show-sheet data-pane="sheet" { "Sheet" }
            }
            a #skip href="#sheet" { "Skip to the sheet" }
            p #file.unsaved[is_new || is_unsaved] {
                @if is_new { "Not saved yet" }
                @else if is_unsaved { "Unsaved changes to " (document.name()) }
                @else { "Saved in " (document.name()) }
            }
            button #undo data-change=(json!({ "do": "undo" })) aria-disabled=(!document.can_undo()) { "Undo" }
            button #redo data-change=(json!({ "do": "redo" })) aria-disabled=(!document.can_redo()) { "Redo" }
            @if is_new {
                button #save.primary data-save-as=(suggested) { "Save…" }
            } @else {
                button #save.primary[is_unsaved] data-change=(json!({ "do": "save" })) { "Save" }
            }
        }
    }
}

fn alerts(session: &Session) -> Markup {
    let document = &session.document;
    let stem = document.path.file_stem().unwrap_or_default().to_string_lossy();
    html! {
        div #alerts role="alert" {
            @if document.is_outdated {
                div #outdated {
                    p {
                        b { (document.name()) " has changed on disk." }
                            " It will not be overwritten, and your changes are still here."
                    }
                    p.buttons {
                        button #save-copy data-save-as={ (stem) "_copy" } { "Save mine under a new name…" }
                        button #revert data-change=(json!({ "do": "revert" })) { "Load the file from disk" }
                    }
                }
            }
            @if let Some(first) = session.broken.first() {
                div #broken tabindex="0" {
                    p {
                        b { (first.place.file()) " has an error." }
                            " The sheet stays as it was until the file is mended."
                    }
                    @for error in session.broken.iter().take(MOST_ERRORS) { pre { (error.draw(false)) } }
                    @if session.broken.len() > MOST_ERRORS {
                        p { "… and " (session.broken.len() - MOST_ERRORS) " more." }
                    }
                }
            }
        }
    }
}

/// A description, with what it has between backticks as code.
fn prose(text: &str) -> Markup {
    html! {
        @for (turn, part) in text.split('`').enumerate() { @if turn % 2 == 0 { (part) } @else { code { (part) } } }
    }
}

/// A character at the step that is being changed.
struct Scene<'a> {
    evaluator: Evaluator<'a>,
    subject: &'a Subject,
    step: Step,
    world: WorldId,
    /// The entries with which an option of the drafted pick would break a rule.
    barred: FxHashSet<(DefinitionId, EntryId)>,
}

/// What is left of a budget, and the budget.
struct Balance {
    left: Number,
    budget: Number,
}

impl<'a> Scene<'a> {
    fn new(mut evaluator: Evaluator<'a>, subject: &'a Subject, step: Step) -> Self {
        Self { world: evaluator.at_step(step), evaluator, subject, step, barred: FxHashSet::default() }
    }

    /// How a choice's budget stands at a step, if it has one that is known.
    fn balance(&mut self, choice: DefinitionId, step: Step) -> Option<Balance> {
        let balance = legality::balance(&mut self.evaluator, step, choice)?;
        Some(Balance { left: balance.left()?, budget: balance.budget })
    }
}

impl maud::Render for Balance {
    fn render(&self) -> Markup {
        let over = Number::from(0).subtract(&self.left).ok().filter(|_| self.left.is_negative());
        html! {
            span.budget.over[over.is_some()].spare[self.left > Number::from(0)] {
                @if let Some(over) = over { (over) " over " (self.budget) } @else {
                    (self.left) " of " (self.budget) " left"
                }
            }
        }
    }
}
