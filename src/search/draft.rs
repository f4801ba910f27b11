//! A character under construction: the lines that a search has added, as data and without any text.

use std::sync::Arc;

use itertools::Itertools;

use super::{
    budgets::{Budget, BudgetedNumber},
    judging::Judgement,
    random::Random,
    space::{SearchSpace, is_list_choice, is_one_of_each_level},
    taste::Taste,
};
use crate::{
    api::Character,
    builder::{additions::stands_outside, keys::InputOrChoice},
    diagnostic::Problem,
    eval::{ChoiceSlot, Evaluator, NOW, ScriptLayer, Step},
    program::{Change, Datum, PickId, Program, Script, ScriptLine, Setting, Term, TermKind, When},
    source::{FileId, Span},
};

/// With more answers than this, a draft forgets them all.
const MOST_ANSWERS: usize = 300_000;

/// Something that a search has set or chosen.
#[derive(Clone, PartialEq)]
pub(super) struct Line {
    pub target: InputOrChoice,
    /// A level from 1 on, or *now*.
    pub step: Step,
    /// An input's value, or a choice's pick.
    pub value: Datum,
    /// How often a list takes the pick; else 1.
    pub copies: usize,
}

/// All that a search can change and take back. Its picks are numbered by one draft and its clones.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub lines: Vec<Line>,
    pub level: Step,
    /// The numbers that a budget limits, with the picks that these lines have made.
    pub budgeted: Vec<BudgetedNumber>,
    /// The requirements and choices among which those were found.
    pub budgets: Option<Vec<Budget>>,
    pub(super) judgement: Option<Arc<Judgement>>,
}

/// The character that was given, with the search's lines on top.
#[derive(Clone)]
pub(super) struct Draft<'s> {
    pub space: &'s SearchSpace<'s>,
    pub program: &'s Program,
    pub state: Snapshot,
    pub random: Random,
    pub taste: Taste,
    /// How much it has computed, in a unit that is the same on every machine.
    pub work: u64,
    /// How many characters it has judged.
    pub judged: u64,
    /// The limit of work that the books have run past. No verdict counts after that.
    pub limit: Option<Problem>,
    character: Character,
    given_layers: usize,
    /// The inputs that the given character sets.
    pub given_inputs: Vec<InputOrChoice>,
    /// The file that the lines are said to stand in. Each has the span of its position.
    file: FileId,
    /// Whether the character has yet to learn of a change.
    is_stale: bool,
}

impl<'s> Draft<'s> {
    /// A draft that has added nothing yet.
    pub fn new(space: &'s SearchSpace<'s>, mut character: Character, random: Random) -> Self {
        let file = character.empty_file("the search");
        let (given_layers, history) = (character.layer_count(), character.evaluator().history);
        let given_inputs =
            history.inputs.keys().map(|&(definition, whose)| InputOrChoice { definition, whose }).collect();
        let state =
            Snapshot { lines: Vec::new(), level: history.level, budgeted: Vec::new(), budgets: None, judgement: None };
        let (program, taste) = (space.program, Taste::default());
        let (work, judged, limit, is_stale) = Default::default();
        Self {
            space,
            program,
            state,
            random,
            taste,
            work,
            judged,
            limit,
            character,
            given_layers,
            given_inputs,
            file,
            is_stale,
        }
    }

    /// The same draft with chance of its own, and no work done.
    pub fn branch(&self, random: Random) -> Self {
        Self { random, work: 0, judged: 0, ..self.clone() }
    }

    /// The same draft without what it has computed, to keep.
    pub fn without_answers(&self) -> Self {
        let mut kept = self.clone();
        kept.evaluator().forget_answers();
        // A clone has none of the room that the answers took.
        kept.clone()
    }

    /// The character with all the lines.
    pub fn character(&mut self) -> &mut Character {
        if std::mem::take(&mut self.is_stale) {
            let layer = ScriptLayer { script: Arc::new(self.script()), always_applies: false };
            drop(self.character.replace_layers(self.given_layers, vec![layer], None));
            let mut evaluator = self.character.evaluator();
            self.work += 4 + (self.state.lines.len() + evaluator.history.chosen.len() / 4) as u64 / 2;
            if evaluator.answers_kept() > MOST_ANSWERS {
                evaluator.forget_answers();
            }
        }
        &mut self.character
    }

    pub fn evaluator(&mut self) -> Evaluator<'_> {
        self.character().evaluator()
    }

    pub fn snapshot(&self) -> Snapshot {
        self.state.clone()
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.is_stale |= (&self.state.lines, self.state.level) != (&snapshot.lines, snapshot.level);
        self.state.clone_from(snapshot);
    }

    /// The lines, to change.
    pub fn lines_mut(&mut self) -> &mut Vec<Line> {
        (self.is_stale, self.state.judgement) = (true, None);
        &mut self.state.lines
    }

    /// Goes to a level, and drops what was chosen above it.
    pub fn set_level(&mut self, level: Step) {
        self.lines_mut().retain(|line| line.step <= level || line.step == NOW);
        self.state.level = level;
    }

    /// The step that the sheet shows.
    pub fn now(&self) -> Step {
        if self.program.levels.is_some() { NOW } else { 1 }
    }

    /// Sets an input, in place of what the search has set it to at that step.
    pub fn set(&mut self, target: InputOrChoice, step: Step, value: Datum) {
        self.lines_mut().retain(|line| (line.target, line.step) != (target, step));
        self.lines_mut().push(Line { target, step, value, copies: 1 });
    }

    /// Adds copies of a pick to a list, or makes it the one pick of another choice.
    pub fn take(&mut self, slot: ChoiceSlot, step: Step, pick: PickId, copies: usize) {
        let (program, target, value) = (self.program, InputOrChoice::from(slot), Datum::Pick(pick));
        let lines = self.lines_mut();
        if !is_list_choice(program, slot.choice) {
            lines.retain(|line| line.target != target || (program[slot.choice].each_level && line.step != step));
            return lines.push(Line { target, step, value, copies: 1 });
        }
        match lines.iter_mut().find(|line| (line.target, line.step, &line.value) == (target, step, &value)) {
            Some(line) => line.copies += copies,
            None => lines.push(Line { target, step, value, copies }),
        }
    }

    /// A line for each pick that the search has taken in a choice of each level.
    pub fn picks_of_each_level(&self) -> Vec<Line> {
        let lines = self.state.lines.iter().filter(|line| is_one_of_each_level(self.program, line.target.definition));
        lines.unique_by(|line| (line.target, line.value.clone())).cloned().collect()
    }

    /// Puts a line's pick in the place of the others that the search has taken in its choice.
    pub fn take_throughout(&mut self, kept: &Line) {
        self.lines_mut()
            .iter_mut()
            .filter(|line| line.target == kept.target)
            .for_each(|line| line.value = kept.value.clone());
    }

    /// Takes copies out of the line at a position, and the line with its last.
    pub fn drop_copies(&mut self, position: usize, copies: usize) {
        let lines = self.lines_mut();
        lines[position].copies = lines[position].copies.saturating_sub(copies);
        lines.retain(|line| line.copies > 0);
    }

    /// The position of the line that a finding points at, unless the given character has that line.
    pub fn line_at(&self, span: Span) -> Option<usize> {
        (span.file == self.file).then_some(span.start as usize).filter(|position| *position < self.state.lines.len())
    }

    /// Whether the given character sets an input.
    pub fn is_given(&self, input: InputOrChoice) -> bool {
        self.given_inputs.contains(&input)
    }

    /// Whether a choice of one pick has it at a step, and if so, whether from the given character.
    pub fn chooser_of(&mut self, slot: ChoiceSlot, step: Step) -> Option<Chooser> {
        let (each_level, file, history) = (self.program[slot.choice].each_level, self.file, self.evaluator().history);
        let mut copies = history.by_choice.get(&slot)?.iter().map(|position| &history.chosen[*position]);
        let copy = copies.find(|copy| !each_level || copy.from == step)?;
        Some(if copy.span.file == file { Chooser::Search } else { Chooser::Player })
    }

    /// The choices of the sheet and of the picks that are taken at a step, without those of play.
    pub fn slots(&mut self, step: Step) -> Vec<ChoiceSlot> {
        let (program, mut evaluator) = (self.program, self.evaluator());
        let world = evaluator.at_step(step);
        evaluator.slots(world).into_iter().filter(|slot| !program[slot.choice].in_play).collect()
    }

    /// Whether the character has a choice at a step, which is so unless its owner is not taken there.
    pub fn has_slot(&mut self, slot: ChoiceSlot, step: Step) -> bool {
        let mut evaluator = self.evaluator();
        let world = evaluator.at_step(step);
        evaluator.is_awake(world, slot.owner)
    }

    fn script(&self) -> Script {
        let span_of = |position: usize| Span::new(self.file, position..position + 1);
        let line = |(position, line): (usize, &Line)| {
            let (span, id) = (span_of(position), line.target.definition);
            let constant = |value| Term::new(span, TermKind::Constant(value));
            let value = match line.copies {
                1 => line.value.clone(),
                copies => Datum::list(vec![line.value.clone(); copies]).unwrap_or(Datum::None),
            };
            let entry = line.target.whose.map(|pick| constant(Datum::Pick(pick)));
            let when = match line.step {
                NOW => When::Now,
                1 if stands_outside(self.program, id) => When::Outside,
                level => When::Levels(level.into()..=level.into()),
            };
            let change = if is_list_choice(self.program, id) { Change::Add } else { Change::Set };
            ScriptLine { span, when, change, setting: Setting { entry, input: id, value: constant(value) }, lets: 0 }
        };
        let last_level = (span_of(self.state.lines.len()), self.state.level.into()..=self.state.level.into());
        let blocks = self.program.levels.iter().map(|_| last_level.clone()).collect();
        Script { lines: self.state.lines.iter().enumerate().map(line).collect(), blocks, ..Script::default() }
    }
}

/// Who has made a choice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Chooser {
    Player,
    Search,
}
