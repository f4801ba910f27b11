//! A pick whose options are being set, and what would come of taking it.

use std::num::NonZeroU16;

use rustc_hash::FxHashSet;

use super::{Budget, CharacterAtStep, ChoiceControl, EntryFacts, OptionControl, description};
use crate::{
    api::Character,
    builder::{
        Builder, Edit, EditError, FormValue,
        keys::{InputOrChoice, entry_key, with_labels},
        values,
    },
    eval::{ChoiceSlot, Step, Style},
    legality::{Finding, Wording},
    load::Files,
    number::Number,
    program::{Datum, DefinitionId, EntryId, PickId, Type},
};

/// The most entries that an option is tried with.
const MOST_TRIED: usize = 500;

/// A pick that is not taken yet.
pub(crate) struct Draft {
    pub pick: FormValue,
    pub copies: Option<NonZeroU16>,
    /// The pick whose place it is to take.
    pub replaces: Option<FormValue>,
}

/// The options of a drafted pick, with what would come of taking it.
pub(crate) struct DraftForm {
    pub choice: ChoiceControl,
    /// The key of the pick's entry.
    pub entry: String,
    pub entry_label: String,
    pub description: Option<String>,
    /// The label of the pick, with its arguments.
    pub pick_label: String,
    pub facts: EntryFacts,
    pub options: Vec<OptionControl>,
    /// Whether several copies can be taken at once.
    pub takes_copies: bool,
    /// Whether every option has its argument. Only then is the pick tried.
    pub is_complete: bool,
    /// The errors that taking it would bring.
    pub reasons: Vec<String>,
    pub budget_afterwards: Option<Budget>,
    /// What taking it would add to what the choice has spent.
    pub cost: Option<Number>,
}

impl Builder {
    /// The form of a drafted pick; nothing if the choice cannot be made at this step.
    pub fn draft_form(
        &mut self,
        files: &dyn Files,
        key: &str,
        step: Step,
        draft: Draft,
    ) -> Result<Option<DraftForm>, EditError> {
        let Some(choice) = self.choice_at(key, step) else { return Ok(None) };
        let character = &mut self.built.character;
        let (rulebook, subject) = (character.rulebook().clone(), character.subject.clone());
        let (program, Draft { pick: sent, copies, replaces }) = (rulebook.program(), draft);
        let pick = values::read_pick(character, &sent, program[choice.definition].ty())?;
        // Beside the pick that it is to replace, any other would seem to be one too many.
        let barred = if replaces.is_none() {
            barred_arguments(character, choice.slot(), step, pick)
        } else {
            FxHashSet::default()
        };
        let mut at_step = CharacterAtStep { barred, ..CharacterAtStep::new(character.evaluator(), &subject, step) };
        let (entry, options) = (at_step.evaluator.entry_of(pick), at_step.options(pick));
        let mut form = DraftForm {
            choice: at_step.choice(choice),
            entry: entry_key(program, entry),
            entry_label: program[entry].about.label(),
            description: description(&program[entry].about),
            pick_label: at_step.evaluator.brief(&Datum::Pick(pick), Style::Words),
            facts: at_step.facts(entry, Some(Datum::Pick(pick))),
            takes_copies: replaces.is_none()
                && program[choice.definition].ty().item().is_some()
                && at_step.is_repeatable(entry),
            is_complete: !options.iter().any(|option| option.is_missing),
            options,
            reasons: Vec::new(),
            budget_afterwards: None,
            cost: None,
        };
        if !form.is_complete {
            return Ok(Some(form));
        }
        let known: FxHashSet<_> = self.built.findings.iter().map(|finding| at_step.in_words(finding)).collect();
        let edit = Edit::Take { choice: key.into(), pick: sent, copies, replaces, through: None };
        match self.edited(files, &edit, step).and_then(|version| self.following_owners(files, &edit, version)) {
            Err(EditError::Invalid(message) | EditError::BrokenFiles(message)) => form.reasons.push(message),
            Ok((_, mut character)) => {
                let (_, findings) = character.sheet_and_findings();
                let mut afterwards = CharacterAtStep::new(character.evaluator(), &subject, step);
                let errors = findings
                    .iter()
                    .filter(|finding| finding.is_error() || matches!(finding, Finding::AlreadyGranted { .. }));
                form.reasons =
                    errors.filter_map(|error| afterwards.new_reason(error, &known, &form.pick_label)).collect();
                // The picks of the new character have other numbers.
                if let Some(choice) = InputOrChoice::named(&mut afterwards.evaluator, key) {
                    form.budget_afterwards = afterwards.budget(choice, step);
                    let spent = afterwards.spent(choice).zip(form.choice.spent.as_ref());
                    form.cost = spent.and_then(|(after, before)| after.subtract(before).ok());
                }
            }
        }
        Ok(Some(form))
    }
}

impl CharacterAtStep<'_> {
    /// An error in words, unless it is among the `known`. Of one that refuses the drafted pick, only the reason.
    fn new_reason(&mut self, error: &Finding, known: &FxHashSet<String>, drafted: &str) -> Option<String> {
        let words = Some(self.in_words(error)).filter(|words| !known.contains(words))?;
        let refused = error.refused_copy().map(|copy| self.evaluator.brief(&Datum::Pick(copy.pick), Style::Words));
        let reason = Wording::new(&mut self.evaluator, self.subject).statement_and_reason(error).1;
        let reason = reason.filter(|_| refused.as_deref() == Some(drafted));
        Some(reason.map_or(words, |reason| with_labels(self.evaluator.program, &reason)))
    }
}

/// Each option that takes one entry, with each entry that would break a rule there if the other options stay.
fn barred_arguments(
    character: &mut Character,
    choice: ChoiceSlot,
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
