//! All that a player can set and choose at one step, and all that is wrong or open, as plain data.

mod candidates;
mod causes;
mod checklist;
mod choices;
mod controls;
mod draft;
mod editors;
mod facts;
mod filters;
mod in_play;
mod owners;
mod places;

pub(crate) use candidates::{CandidateList, CandidateRow, Standing};
pub(crate) use checklist::{Checklist, Task, TaskKind};
pub(crate) use choices::{Budget, ChoiceControl, HeldPick, amount};
pub(crate) use controls::{ControlGroup, InputControl, InputGroup};
pub(crate) use draft::{Draft, DraftForm};
pub(crate) use editors::{Editor, MenuItem, OptionControl, PickEditor};
pub(crate) use facts::EntryFacts;
pub(crate) use filters::Filter;
pub(super) use in_play::{CellsOfPlay, InPlay};
pub(crate) use owners::OwnerControls;
pub(crate) use places::{Control, ControlPlace};
use rustc_hash::FxHashSet;

use super::{Builder, editing::highest_level, keys::InputOrChoice};
use crate::{
    eval::{Evaluator, NOW, Step, WorldId},
    legality::Subject,
    program::{DefinitionId, EntryId},
};

/// A character at one step.
pub(crate) struct StepForm {
    pub step: Step,
    /// The character's label, unless it has none yet.
    pub name: Option<String>,
    /// The character's levels, in a book that has them.
    pub levels: Option<Levels>,
    /// The controls that a player is likely to look for at this step.
    pub own: Vec<ControlGroup>,
    /// In a book without levels, the controls that belong to play.
    pub in_play: Vec<ControlGroup>,
    /// All other controls that can be changed at this step.
    pub others: Vec<ControlGroup>,
    /// What is wrong or open, at all steps.
    pub checklist: Checklist,
    /// The choices that ask for nothing and hold nothing yet, such as gear.
    pub untouched: Vec<ControlPlace>,
}

/// The levels of a character.
pub(crate) struct Levels {
    /// Each level and then *now*, with the gravest kind of task that is to do there.
    pub steps: Vec<(Step, Option<TaskKind>)>,
    pub last: Step,
    /// The highest that the books allow.
    pub highest: i64,
}

impl Builder {
    /// The controls of a step, and what is wrong or open. The control with the key `shown` is among them for certain.
    pub fn form(&mut self, step: Step, shown: Option<&str>) -> StepForm {
        let (checklist, is_unnamed, character) = (self.checklist(), self.is_unnamed(), &mut self.built.character);
        let subject = character.subject.clone();
        let mut at_step = CharacterAtStep::new(character.evaluator(), &subject, step);
        let (program, history) = (at_step.evaluator.program, at_step.evaluator.history);
        let gravest = |step| checklist.to_do().find(|task| task.places.first().is_some_and(|place| place.step == step));
        let levels = highest_level(program).map(|highest| Levels {
            steps: history.steps().map(|step| (step, gravest(step).map(|task| task.kind))).collect(),
            last: history.level,
            highest,
        });
        let places = checklist.tasks.iter().filter_map(|task| task.places.first()).filter(|place| place.step == step);
        let shown = shown.and_then(|key| InputOrChoice::named(&mut at_step.evaluator, key));
        let [others, own, in_play] = at_step.controls(&places.filter_map(|place| place.target).chain(shown).collect());
        let (name, untouched) = ((!is_unnamed).then(|| subject.name.clone()), at_step.untouched_choices());
        StepForm { step, name, levels, own, in_play, others, checklist, untouched }
    }

    /// The choice with this key, if it can be made at this step and the files have no error.
    fn choice_at(&mut self, key: &str, step: Step) -> Option<InputOrChoice> {
        let evaluator = &mut self.built.character.evaluator();
        let choice = InputOrChoice::named(evaluator, key)?;
        let definition = &evaluator.program[choice.definition];
        let is_here = definition.choice().is_some() && !(definition.each_level && step == NOW);
        (is_here && self.file_errors.is_empty()).then_some(choice)
    }
}

/// A character at the step that is being changed.
pub(super) struct CharacterAtStep<'a> {
    evaluator: Evaluator<'a>,
    subject: &'a Subject,
    step: Step,
    world: WorldId,
    /// The entries with which an option of the drafted pick would break a rule.
    barred: FxHashSet<(DefinitionId, EntryId)>,
}

impl<'a> CharacterAtStep<'a> {
    /// The character of an evaluator at a step.
    pub fn new(mut evaluator: Evaluator<'a>, subject: &'a Subject, step: Step) -> Self {
        Self { world: evaluator.at_step(step), evaluator, subject, step, barred: FxHashSet::default() }
    }
}

/// The `##` lines of a declaration.
fn description(about: &crate::program::About) -> Option<String> {
    about.doc.as_ref().map(ToString::to_string)
}

/// A book's message with a capital letter at its start.
fn as_a_sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
