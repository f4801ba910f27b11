//! All that a player can set and choose at one step, and all that is wrong or open, as plain data.

mod candidates;
mod choices;
mod controls;
mod draft;
mod editors;
mod facts;
mod problems;

pub(crate) use candidates::{CandidateList, CandidateRow};
pub(crate) use choices::{Budget, ChoiceControl, HeldPick};
pub(crate) use controls::{Controls, InputControl, InputGroup};
pub(crate) use draft::{Draft, DraftForm};
pub(crate) use editors::{Editor, MenuItem, OptionControl, PickEditor};
pub(crate) use facts::EntryFacts;
pub(crate) use problems::{BuildProblem, Control, ControlPlace};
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
    /// The character's label.
    pub name: String,
    /// The character's levels, in a book that has them.
    pub levels: Option<Levels>,
    /// The controls that a player is likely to look for at this step.
    pub own: Controls,
    /// All other controls that can be changed at this step.
    pub others: Controls,
    /// The problems and open choices of all steps.
    pub problems: Vec<BuildProblem>,
}

/// The levels of a character.
pub(crate) struct Levels {
    /// Each level and then *now*, with whether an error is settled there.
    pub steps: Vec<(Step, bool)>,
    pub last: Step,
    /// Whether the books allow a level after the last.
    pub can_add: bool,
}

impl Builder {
    /// The controls of a step, and the character's problems.
    pub fn form(&mut self, step: Step) -> StepForm {
        let character = &mut self.built.character;
        let (subject, rulebook) = (character.subject.clone(), character.rulebook().clone());
        let mut at_step = CharacterAtStep::new(character.evaluator(), &subject, step);
        let (history, problems) =
            (at_step.evaluator.history, at_step.problems(rulebook.diagnostics(), &self.built.findings));
        let wrong_steps: FxHashSet<_> =
            problems.iter().filter(|problem| problem.is_error).filter_map(|problem| problem.step).collect();
        let levels = highest_level(rulebook.program()).map(|highest| Levels {
            steps: history.steps().map(|step| (step, wrong_steps.contains(&step))).collect(),
            last: history.level,
            can_add: i64::from(history.level) < highest,
        });
        let [others, own] = at_step.controls(&problems);
        StepForm { step, name: subject.name.clone(), levels, own, others, problems }
    }

    /// The choice with this key, if it can be made at this step and the files have no error.
    fn choice_at(&self, key: &str, step: Step) -> Option<DefinitionId> {
        let program = self.built.character.rulebook().program();
        let choice = InputOrChoice::named(program, key)?.definition;
        let is_here = program[choice].choice().is_some() && !(program[choice].each_level && step == NOW);
        (is_here && self.file_errors.is_empty()).then_some(choice)
    }
}

/// A character at the step that is being changed.
struct CharacterAtStep<'a> {
    evaluator: Evaluator<'a>,
    subject: &'a Subject,
    step: Step,
    world: WorldId,
    /// The entries with which an option of the drafted pick would break a rule.
    barred: FxHashSet<(DefinitionId, EntryId)>,
}

impl<'a> CharacterAtStep<'a> {
    fn new(mut evaluator: Evaluator<'a>, subject: &'a Subject, step: Step) -> Self {
        Self { world: evaluator.at_step(step), evaluator, subject, step, barred: FxHashSet::default() }
    }
}

/// The `##` lines of a declaration.
fn description(about: &crate::program::About) -> Option<String> {
    about.doc.as_ref().map(ToString::to_string)
}
