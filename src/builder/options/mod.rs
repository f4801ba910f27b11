//! What a character can choose next, and why it cannot choose the rest.

mod arguments;
mod data;
pub(super) mod names;
mod search;

pub(crate) use arguments::allowed_values;
pub use data::{Candidate, ChoiceOptions, ChoiceShape, EntryOption};
use itertools::Itertools;
pub(crate) use names::open_choices;

use super::keys::InputOrChoice;
use crate::{
    api::{Character, Error, ErrorKind},
    diagnostic::Problem,
    eval::{ChoiceSlot, Evaluator, NOW, Step, Style, Trial},
    legality::{self, CandidateTrials, Messages, Refusal, Wording},
    limit::Limit,
    number::Number,
    program::{Datum, EntryId, PickId, Type},
    value::Value,
};

impl Character {
    /// What each choice, or the one with this name, can take next. A choice that a taken pick owns goes by a name
    /// such as `Wizard.spellbook`.
    ///
    /// "Next" is the character's last level, or *now* for a choice that belongs to play or that its `now` lines
    /// change. For a choice of one
    /// pick at each level, such as a class, it is the level after the last once the last has its pick.
    ///
    /// ```
    /// # use rules::{Loader, MemoryFiles};
    /// let game = "input might: Int = 12\nkind feat\nfeat Cleave { require might >= 13 }\nchoice feats: [feat]";
    /// let rulebook = Loader::new(&MemoryFiles::new().with("game.rules", game)).load("game.rules")?;
    /// let cleave = &rulebook.blank_character().options(Some("feats"))?[0].candidates[0];
    /// assert!(!cleave.available);
    /// assert_eq!(cleave.reasons[0].facts.as_deref(), Some("might is 12"));
    /// # Ok::<(), rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// There is no choice with that name, its owner is not taken, or trying the candidates of one takes more work than a character may.
    pub fn options(&mut self, choice: Option<&str>) -> Result<Vec<ChoiceOptions>, Error> {
        // The trials are made on a copy, so that this character does not grow by them.
        let mut copy = self.clone();
        let slots = match choice {
            Some(name) => vec![names::choice_named(&mut copy, name)?],
            None => open_choices(&mut copy.evaluator()),
        };
        let all = slots.into_iter().map(|slot| copy.options_of(slot)).try_collect();
        all.map_err(|limit: Box<Problem>| Error::new(ErrorKind::Invalid, [limit.locate(self.sources())]))
    }

    /// Each entry of a choice's kind, tried at this step on a copy of the character.
    pub(crate) fn candidates_at(
        &self,
        choice: ChoiceSlot,
        step: Step,
    ) -> Result<Vec<(EntryId, Candidate)>, Box<Problem>> {
        let mut copy = self.clone();
        CandidateTrials::new(&mut copy.evaluator(), &self.subject, choice, step, Messages::Checked).all_entries()
    }

    /// These picks, tried at this step on a copy of the character.
    pub(crate) fn picks_tried_at(&self, choice: ChoiceSlot, step: Step, picks: &[PickId]) -> Vec<Candidate> {
        let mut copy = self.clone();
        let mut evaluator = copy.evaluator();
        let mut trials = CandidateTrials::new(&mut evaluator, &self.subject, choice, step, Messages::Checked);
        picks.iter().map(|pick| trials.candidate(*pick)).collect()
    }

    /// Whether more than a budget speaks against each of these picks at this step. Past the limit of work,
    /// nothing is known to.
    pub(crate) fn are_barred_at(&self, choice: ChoiceSlot, step: Step, picks: &[PickId]) -> Vec<bool> {
        let mut copy = self.clone();
        let mut evaluator = copy.evaluator();
        let mut trials = CandidateTrials::new(&mut evaluator, &self.subject, choice, step, Messages::Skipped);
        let is_barred = |pick: &PickId| {
            !trials.try_pick(*pick).obstacles.iter().all(legality::Obstacle::is_budget)
                && !trials.evaluator.has_run_out_of_work()
        };
        picks.iter().map(is_barred).collect()
    }

    /// What one choice can take next, or else the limit that trying its candidates ran past.
    pub(crate) fn options_of(&mut self, choice: impl Into<ChoiceSlot>) -> Result<ChoiceOptions, Box<Problem>> {
        let choice = choice.into();
        let (options, step) = state_of(&mut self.evaluator(), choice);
        let is_next_level = options.level > self.level();
        let fill = |character: &mut Self| character.with_candidates(options, choice, step);
        if is_next_level { self.at_next_level(fill) } else { fill(self) }
    }

    fn with_candidates(
        &mut self,
        mut options: ChoiceOptions,
        choice: ChoiceSlot,
        step: Step,
    ) -> Result<ChoiceOptions, Box<Problem>> {
        let (subject, mut evaluator) = (self.subject.clone(), self.evaluator());
        if let Some(balance) = legality::balance(&mut evaluator, step, choice) {
            options.left = balance.left().map(Value::of_number);
            (options.spent, options.budget) =
                (Some(Value::of_number(balance.spent)), Some(Value::of_number(balance.budget)));
        }
        if !options.finished {
            let tried =
                CandidateTrials::new(&mut evaluator, &subject, choice, step, Messages::Checked).all_entries()?;
            options.candidates = tried.into_iter().map(|(_, candidate)| candidate).collect();
        }
        Ok(options)
    }
}

/// A choice without its budget and its candidates, and the step at which they are to be found.
fn state_of(evaluator: &mut Evaluator, choice: ChoiceSlot) -> (ChoiceOptions, Step) {
    let (program, history) = (evaluator.program, evaluator.history);
    let definition = &program[choice.choice];
    let shape = ChoiceShape::of(definition.ty());
    let copies = || history.by_choice.get(&choice).into_iter().flatten().map(|position| &history.chosen[*position]);
    let last_level = evaluator.at_step(history.level);
    let now = ((definition.in_play || !evaluator.is_awake(last_level, choice.owner)) && program.levels.is_some())
        || copies().any(|copy| copy.from == NOW || copy.until.is_some_and(|(until, _)| until == NOW));
    let moves_on = program.levels.is_some()
        && definition.each_level
        && shape == ChoiceShape::Single
        && copies().any(|copy| copy.from == history.level);
    let last = program.levels.as_ref().and_then(|levels| levels.last).unwrap_or(Limit::Levels.maximum() as i64);
    let finished = moves_on && i64::from(history.level) >= last;
    let level = history.level + Step::from(moves_on && !finished);
    let is_unspent =
        |earlier: &Step| legality::balance(evaluator, *earlier, choice).is_some_and(|it| it.spent < it.budget);
    let unspent_levels = (1..if definition.each_level { level } else { 1 }).filter(is_unspent).collect();
    let held = copies().filter(|copy| copy.is_held_at(history.now));
    let options = ChoiceOptions {
        name: InputOrChoice::from(choice).code(evaluator),
        label: evaluator.slot_label(choice),
        description: definition.about.doc.as_ref().map(ToString::to_string),
        shape,
        each_level: definition.each_level,
        level: program.levels.as_ref().map(|_| level),
        now,
        finished,
        budget: None,
        spent: None,
        left: None,
        unspent_levels,
        chosen: held.map(|copy| evaluator.export(&Datum::Pick(copy.pick), definition.ty().innermost())).collect(),
        candidates: Vec::new(),
    };
    (options, if now { NOW } else { level })
}

impl CandidateTrials<'_, '_> {
    /// Each entry of the choice's kind. Past the limit of work no verdict can be trusted, so there is none.
    fn all_entries(&mut self) -> Result<Vec<(EntryId, Candidate)>, Box<Problem>> {
        let (program, about) = (self.evaluator.program, &self.evaluator.program[self.choice.choice].about);
        let entries = program[self.choice.choice].ty().kind().into_iter().flat_map(|kind| &program[kind].entries);
        let tried = entries.map(|entry| {
            let candidate = self.entry(*entry);
            if self.evaluator.has_run_out_of_work() { Err(Limit::CharacterWork) } else { Ok((*entry, candidate)) }
        });
        tried.try_collect().map_err(|limit| {
            let message = format!("Trying all that `{}` could take is past the limit of {limit}", about.name);
            let help = "Make the requirements cheaper. What they all compute can be a value of the sheet, which is computed once.";
            Box::new(Problem { message, ..Problem::past_limit(limit, about.span) }.help(help))
        })
    }

    /// An entry with its options, tried with each argument that it needs if there are few.
    fn entry(&mut self, entry: EntryId) -> Candidate {
        let (options, mut picks) = arguments::of_entry(self.evaluator, self.step, entry);
        if picks.is_empty() && options.iter().any(|option| option.required) {
            picks = search::telling_picks(self, entry).unwrap_or_default();
        }
        let picks = picks.into_iter().map(|pick| self.candidate(pick)).collect_vec();
        let Some(best) = picks.iter().min_by_key(|pick| pick.reasons.len()) else {
            return Candidate { options, ..self.candidate(entry.into()) };
        };
        let is_shared = |reason: &&Refusal| picks.iter().all(|pick| pick.reasons.contains(reason));
        let shared = best.reasons.iter().filter(is_shared).cloned().collect_vec();
        Candidate {
            cost: picks.iter().map(|pick| &pick.cost).all_equal().then(|| best.cost.clone()).flatten(),
            available: best.available,
            reasons: if shared.is_empty() { best.reasons.clone() } else { shared },
            waits_for: best.waits_for.clone(),
            options,
            picks,
            ..self.untried(entry.into())
        }
    }

    fn candidate(&mut self, pick: PickId) -> Candidate {
        let verdict = self.try_pick(pick);
        let mut wording = Wording::new(self.evaluator, self.subject);
        let reasons =
            verdict.obstacles.iter().map(|obstacle| wording.refusal(obstacle, verdict.cost.as_ref())).collect();
        Candidate {
            price: verdict.cost.clone().or_else(|| self.price_of(pick)),
            cost: verdict.cost.map(Value::of_number),
            available: verdict.obstacles.is_empty(),
            reasons,
            waits_for: verdict.awaited.iter().map(|awaited| self.evaluator.awaited_name(*awaited)).collect(),
            ..self.untried(pick)
        }
    }

    /// What a copy costs in a choice that says so, though it has no budget.
    fn price_of(&mut self, pick: PickId) -> Option<Number> {
        let (program, step, choice) = (self.evaluator.program, self.step, self.choice);
        program.formula_for(program[choice.choice].choice()?.cost, self.evaluator.holder_of(choice.owner))?;
        let (real, span) = (self.evaluator.at_step(step), program[choice.choice].about.span);
        let copy = self.evaluator.ask(real, span, |evaluator| evaluator.added_copy(step, choice, pick)).0.ok()?;
        let world = self.evaluator.on_trial(step, Trial::adding(choice, copy.pick));
        self.evaluator.ask(world, span, |evaluator| evaluator.cost_of(world, &copy)).0.ok()?.number()
    }

    fn untried(&mut self, pick: PickId) -> Candidate {
        let (program, world) = (self.evaluator.program, self.evaluator.at_step(self.step));
        let (id, choice) = (self.evaluator.entry_of(pick), &program[self.choice.choice]);
        let (entry, span) = (&program[id], program[id].about.span);
        let name = self.evaluator.show(&Datum::Pick(pick), Style::Code);
        let namesakes = program.names.entries.get(&entry.about.name).iter();
        let fits = |other: EntryId| choice.ty().kind().is_some_and(|kind| program.descends(program[other].kind, kind));
        let written = match namesakes.filter(|(_, other)| fits(*other)).count() {
            0 | 1 => name.clone(),
            _ => format!("{}::{name}", program[entry.kind].about.name),
        };
        let target = InputOrChoice::from(self.choice).code(self.evaluator);
        let line = match choice.ty() {
            Type::List(_) => format!("{target} += [{written}]"),
            _ => format!("{target} = {written}"),
        };
        let is_in_block = program.levels.is_some() && self.step != NOW;
        Candidate {
            name,
            label: self.evaluator.show(&Datum::Pick(pick), Style::Words),
            description: entry.about.doc.as_ref().map(ToString::to_string),
            kind: program[entry.kind].about.name.to_string(),
            copies: self.evaluator.ask(world, span, |evaluator| evaluator.copies(world, pick, span)).0.unwrap_or(0),
            cost: None,
            price: None,
            available: false,
            reasons: Vec::new(),
            waits_for: Vec::new(),
            line: if is_in_block { format!("level {} {{ {line} }}", self.step) } else { line },
            options: Vec::new(),
            picks: Vec::new(),
            pick,
        }
    }
}
