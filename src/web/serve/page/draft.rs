//! The form for one pick's options.

use itertools::Itertools;
use maud::{Markup, html};
use rustc_hash::FxHashSet;
use serde_json::json;

use super::{Draft, Scene, picker::title, prose, troubles::with_labels};
use crate::{
    Character,
    eval::{Step, Style},
    legality::Wording,
    program::{Datum, DefinitionId, EntryId, PickId, Type},
    web::serve::{Refused, changes::Change, session::Session, values},
};

/// The most entries that an option is tried with.
const MOST_TRIED: usize = 500;

/// The options of a pick, with what would come of taking it.
pub(super) fn form(session: &mut Session, step: Step, choice: DefinitionId, draft: &Draft) -> Result<Markup, Refused> {
    let rulebook = session.loaded.character.rulebook().clone();
    let (program, definition) = (rulebook.program(), &rulebook.program()[choice]);
    let name = definition.about.name.as_str();
    let pick = values::read(&mut session.loaded.character, &draft.pick, definition.ty().innermost())?;
    let pick = pick.and_then(|pick| pick.pick()).ok_or_else(|| Refused::invalid("Say what to choose."))?;
    let subject = session.loaded.character.subject.clone();
    // Beside the pick that it is to replace, any other would seem to be one too many.
    let barred = match draft.replaces {
        None => barred_arguments(&mut session.loaded.character, choice, step, pick),
        Some(_) => FxHashSet::default(),
    };
    let mut scene = Scene { barred, ..Scene::new(session.loaded.character.evaluator(), &subject, step) };
    let (entry, options) = (scene.evaluator.entry_of(pick), scene.options(pick, "draft"));
    let (label, facts) =
        (scene.evaluator.brief(&Datum::Pick(pick), Style::Words), scene.facts(entry, Some(Datum::Pick(pick))));
    let whole = values::canonical(&mut scene.evaluator, pick);
    let is_complete = !scene.evaluator.arguments_of(whole).contains(&None);

    let has_copies = draft.replaces.is_none() && definition.ty().item().is_some() && scene.is_repeatable(entry);

    let change = Change::Take {
        choice: name.into(),
        pick: draft.pick.clone(),
        copies: draft.copies,
        replaces: draft.replaces.clone(),
    };
    let outcome = is_complete.then(|| change.edited(session, step).and_then(|version| session.try_out(&version)));
    let (reasons, balance) = match outcome {
        None => (Vec::new(), None),
        Some(Err(refused)) => (vec![refused.message], None),
        Some(Ok(mut character)) => {
            let mut scene = Scene::new(session.loaded.character.evaluator(), &subject, step);
            let before = session.loaded.findings.iter().map(|finding| scene.in_words(finding)).collect_vec();
            let (_, findings) = character.sheet_and_findings();
            let (mut scene, mut reasons) = (Scene::new(character.evaluator(), &subject, step), Vec::new());
            for error in findings.iter().filter(|found| found.is_error()) {
                let words = scene.in_words(error);
                let refused =
                    error.refused_copy().map(|copy| scene.evaluator.brief(&Datum::Pick(copy.pick), Style::Words));
                let (_, reason) = Wording::new(&mut scene.evaluator, &subject).statement_and_reason(error);
                if !before.contains(&words) {
                    let reason = reason.filter(|_| refused.as_ref() == Some(&label));
                    reasons.push(reason.map_or(words, |reason| with_labels(program, &reason)));
                }
            }
            (reasons, scene.balance(choice, step))
        }
    };
    let back = json!({ "choice": draft.from_list.then_some(name), "draft": null });
    let after =
        json!({ "choice": (draft.from_list && definition.ty().item().is_some()).then_some(name), "draft": null });
    let verb = if draft.replaces.is_some() { "Change" } else { "Take" };
    Ok(html! {
        section.overlay id={ "draft-" (name) } aria-labelledby="overlay-title" data-opener={ "open-" (name) } {
            header {
                (title(program, &program[entry].about.label(), step))
                button #close-overlay data-view=(back) { "Cancel" }
            }
            div.scroller {
                @if let Some(doc) = &program[entry].about.doc { p.faint { (prose(doc)) } }
                div #draft.fields data-shape="pick" data-entry=(values::entry_key(program, entry)) { (options) }
                @if has_copies {
                    div.fields { div.field {
                        label for="draft-copies" { "Copies" }
                        input #draft-copies type="number" min="1" max=(u16::MAX)
                            value=(draft.copies.map_or(1, |copies| copies.get()));
                    } }
                }
                div #verdict aria-live="polite" {
                    @if is_complete { p { b { (label) } } (facts) }
                    @if let Some(balance) = balance { p { (definition.about.label()) " afterwards: " (balance) } }
                    @for reason in &reasons { p.bad { (reason) } }
                }
                button #take-draft.primary[reasons.is_empty()] aria-disabled=(!is_complete) data-view=(after)
                    data-change=(json!({ "do": "take", "choice": name, "replaces": draft.replaces })) {
                    (verb) @if !reasons.is_empty() { " anyway" }
                }
            }
        }
    })
}

/// Each option that takes one entry, with each entry that would break a rule there if the other options stay.
fn barred_arguments(
    character: &mut Character,
    choice: DefinitionId,
    step: Step,
    pick: PickId,
) -> FxHashSet<(DefinitionId, EntryId)> {
    let mut evaluator = character.evaluator();
    let (program, world, pick) = (evaluator.program, evaluator.now(), values::canonical(&mut evaluator, pick));
    let (entry, arguments) = (evaluator.entry_of(pick), evaluator.arguments_of(pick).to_vec());
    let (span, mut tried, mut picks) = (program[entry].about.span, Vec::new(), Vec::new());
    for (position, &option) in program[entry].options.iter().enumerate() {
        let Type::Entry(kind, _) = program[option].ty().required() else { continue };
        for &argument in program[*kind].entries.iter().take(MOST_TRIED) {
            let mut arguments = arguments.clone();
            arguments[position] = Some(argument.into());
            if let Ok(other) = evaluator.ask(world, span, |evaluator| evaluator.make_pick(entry, arguments, span)).0 {
                tried.push((option, argument));
                picks.push(other);
            }
        }
    }
    let barred = if picks.is_empty() { Vec::new() } else { character.are_barred_at(choice, step, &picks) };
    tried.into_iter().zip(barred).filter(|(_, is_barred)| *is_barred).map(|(tried, _)| tried).collect()
}
