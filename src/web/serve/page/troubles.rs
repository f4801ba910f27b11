//! The character's problems and open choices, each leading to the control that settles it.

use itertools::Itertools;
use maud::{Markup, html};
use serde_json::{Value as Json, json};

use super::Scene;
use crate::{
    Code, Diagnostic, Number,
    eval::{NOW, Step, at_step},
    program::{Program, ScriptLine, Term, When},
    web::serve::values::Slot,
    words::counted,
};

/// How many problems, and how many open choices, are listed.
const MOST_LISTED: usize = 50;

/// A problem or an open choice.
pub(super) struct Trouble {
    pub is_error: bool,
    is_open_choice: bool,
    words: String,
    /// The input or choice that it is about, and the step at which that is changed.
    pub slot: Option<Slot>,
    pub step: Option<Step>,
    /// The view that shows it, and the id of its control.
    link: Option<(Json, String)>,
}

impl Scene<'_> {
    /// The character's diagnostics, in the player's words.
    pub(super) fn troubles(&mut self, diagnostics: &[Diagnostic]) -> Vec<Trouble> {
        diagnostics.iter().map(|diagnostic| self.trouble(diagnostic)).collect()
    }

    fn trouble(&mut self, diagnostic: &Diagnostic) -> Trouble {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let is_open_choice = diagnostic.code == Code::OpenChoice;
        let is_there = |span: crate::source::Span| {
            std::sync::Arc::ptr_eq(program.sources.file(span.file), &diagnostic.place.source)
                && span.range().contains(&diagnostic.place.range.start)
        };
        let line =
            program.characters.iter().flat_map(|character| &character.script.lines).find(|line| is_there(line.span));
        let named = diagnostic.message.rsplit('`').nth(1).and_then(|name| Slot::named(program, name).ok());
        let of_line = |line: &ScriptLine| Slot {
            definition: line.setting.input,
            entry: line.setting.entry.as_ref().and_then(Term::constant_entry),
        };
        let slot = line.map(of_line).filter(|_| diagnostic.code != Code::OverBudget).or(named);
        let balance = named.filter(|_| is_open_choice).and_then(|slot| self.balance(slot.definition, history.now));
        let left = balance.map(|balance| balance.left).filter(|left| *left > Number::from(0));
        let said = history.steps().find(|step| diagnostic.message.ends_with(&format!(" {}", at_step(*step))));
        let asked_for = diagnostic.message.rsplit('`').next().and_then(|rest| {
            rest.strip_prefix(" for level")?
                .split([' ', ','])
                .find_map(|word| word.parse().ok())
                .filter(|level| *level > 0)
        });
        let step = said.or(asked_for).or(match (line.map(|line| &line.when), slot) {
            (_, None) => None,
            _ if program.levels.is_none() => Some(1),
            (Some(When::Levels(levels)), _) => Step::try_from(*levels.start()).ok(),
            (Some(When::Now), _) => Some(NOW),
            (None, Some(slot)) if left.is_some() => {
                let is_left_before_now =
                    self.balance(slot.definition, history.level).map(|balance| balance.left) == left;
                let has_some_left = |level: &Step| {
                    self.balance(slot.definition, *level).is_some_and(|balance| balance.left > Number::from(0))
                };
                // What is left is spent best at the level that brought it.
                Some(
                    (1..=history.level)
                        .rev()
                        .take_while(has_some_left)
                        .last()
                        .filter(|_| is_left_before_now)
                        .unwrap_or(NOW),
                )
            }
            _ => Some(1),
        });
        let words = match (named.filter(|_| is_open_choice && line.is_none()), left) {
            (Some(slot), Some(left)) => format!("{}: {left} left", slot.label(program)),
            (Some(slot), None) if history.level == 1 => slot.label(program),
            (Some(slot), None) => {
                format!("{}{}", slot.label(program), diagnostic.message.rsplit('`').next().unwrap_or_default())
            }
            (None, _) => in_words(program, diagnostic),
        };
        let link = slot.zip(step).map(|(slot, step)| {
            let (key, is_choice) = (slot.key(program), program[slot.definition].choice().is_some());
            let opens = (is_choice && is_open_choice && line.is_none()).then_some(&key);
            let view = json!({ "level": (step != NOW).then_some(step), "choice": opens, "draft": null });
            (
                view,
                if opens.is_some() {
                    "search".into()
                } else {
                    format!("{}-{key}", if is_choice { "open" } else { "input" })
                },
            )
        });
        Trouble { is_error: diagnostic.is_error(), is_open_choice, words, slot, step, link }
    }
}

/// A diagnostic in one line, with labels for the names of inputs and choices.
pub(super) fn in_words(program: &Program, diagnostic: &Diagnostic) -> String {
    let mut words = [diagnostic.message.clone()].into_iter().chain(reason_of(diagnostic)).join(": ");
    for name in words.clone().split('`').skip(1).step_by(2) {
        if let Ok(label) = Slot::named(program, name).map(|slot| slot.label(program)) {
            words = words.replace(&format!("`{name}` ({label})"), &label).replace(&format!("`{name}`"), &label);
        }
    }
    words.replace('`', "")
}

/// The words under a diagnostic's place. A requirement without a message of its own has the character's numbers too.
pub(super) fn reason_of(diagnostic: &Diagnostic) -> Option<String> {
    let note = diagnostic.labels.first().map(|label| label.message.as_str()).filter(|note| !note.is_empty())?;
    let facts = diagnostic.labels.get(1).filter(|facts| note.starts_with("needs ") && facts.message.contains(" is "));
    Some(facts.map_or_else(|| note.into(), |facts| format!("{note} ({})", facts.message)))
}

/// The box that keeps the troubles in view.
pub(super) fn summary(troubles: &[Trouble]) -> Markup {
    let (open, problems): (Vec<_>, Vec<_>) = troubles.iter().partition(|trouble| trouble.is_open_choice);
    let errors = problems.iter().filter(|trouble| trouble.is_error).count() as i64;
    let warnings = problems.len() as i64 - errors;
    let list = |class: &str, all: &[&Trouble]| {
        html! {
            ul class=(class) {
                @for trouble in all.iter().take(MOST_LISTED) {
                    li.bad[trouble.is_error] {
                        @if let Some((view, focus)) = &trouble.link {
                            button data-view=(view) data-focus=(focus) data-pane="build" { (trouble.words) }
                        } @else {
                            span { (trouble.words) }
                        }
                    }
                }
                @if all.len() > MOST_LISTED { li { span { "and " (all.len() - MOST_LISTED) " more" } } }
            }
        }
    };
    html! {
        details #troubles {
            summary {
                @if errors > 0 { b.bad { (counted(errors, "problem", "problems")) } } @else { b.good { "No problems" } }
                @if warnings > 0 { " · " (counted(warnings, "warning", "warnings")) }
                " · "
                @if open.is_empty() { "nothing left to choose" } @else {
                    b.open { (counted(open.len() as i64, "open choice", "open choices")) }
                }
            }
            div.scroller { (list("problems", &problems)) (list("open", &open)) }
        }
    }
}
