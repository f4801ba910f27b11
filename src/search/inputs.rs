//! Which inputs a search sets: those that the sheet waits for, those under a budget, and those that are varied.

use itertools::Itertools;

use super::{
    draft::Draft,
    gaps::Hint,
    judging::Judgement,
    space::is_number,
    values::{Blank, window},
};
use crate::{
    builder::{
        keys::InputOrChoice,
        order::{self, Stage},
    },
    eval::Step,
    legality::Finding,
    order::Ordered,
    program::{Datum, DefinitionId, Owner, PickId, Type},
};

/// How many values are tried for one input.
const MOST_DRAWS: usize = 30;

/// How far a number without an end may get from where it starts.
pub(super) const REACH: i64 = 100;

/// An input at the step where a line sets it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct InputAt {
    pub target: InputOrChoice,
    pub step: Step,
}

impl InputAt {
    pub fn blank(self) -> Blank {
        Blank { definition: self.target.definition, this: self.target.whose, step: self.step }
    }
}

impl Draft<'_> {
    /// An input of the sheet, or that of each entry which the character has at a step.
    pub fn inputs_of(&mut self, definition: DefinitionId, step: Step) -> Vec<InputAt> {
        let (program, input) = (self.program, &self.program[definition]);
        let is_of_all = self.space.inputs.contains(&(Stage::InputOfAllEntries, definition));
        let own_step = self.step_of_input(definition, step);
        let mut evaluator = self.evaluator();
        let picks = match input.owner {
            Owner::Sheet => vec![None],
            Owner::Kind(kind) if is_of_all => {
                program[kind].entries.iter().map(|entry| Some(PickId::from(*entry))).collect()
            }
            owner => {
                let (world, span) = (evaluator.at_step(step), input.about.span);
                let (held, _) = evaluator.ask(world, span, |evaluator| evaluator.held(world, owner, span));
                held.iter().flat_map(|held| held.iter()).map(|holding| Some(holding.canonical)).collect()
            }
        };
        let targets = picks.into_iter().map(|pick| InputOrChoice::of(&mut evaluator, definition, pick));
        targets.unique().map(|target| InputAt { target, step: own_step }).collect()
    }

    /// The step at which a line has to set an input, for it to count at this one.
    fn step_of_input(&self, definition: DefinitionId, step: Step) -> Step {
        match &self.program[definition] {
            input if input.in_play => self.now(),
            input if input.each_level => step,
            _ => 1,
        }
    }

    /// The value of an input, if it has one.
    pub fn value_of(&mut self, InputAt { target, step }: InputAt) -> Option<Datum> {
        if let Some(line) = self.state.lines.iter().find(|line| (line.target, line.step) == (target, step)) {
            return Some(line.value.clone());
        }
        let (span, mut evaluator) = (self.program[target.definition].about.span, self.evaluator());
        let world = evaluator.at_step(step);
        evaluator.ask(world, span, |this| this.value(world, target.definition, target.whose, span)).0.ok()
    }

    /// Counts as not given the scores that are all written down at their default, as a new file has them.
    pub fn free_blank_scores(&mut self) {
        for (id, _) in order::scores(self.program) {
            let scores = self.inputs_of(id, 1);
            let is_blank = |score: &InputAt| self.is_given(score.target) && self.is_at_its_default(*score);
            if scores.len() > 1 && scores.iter().all(is_blank) {
                self.given_inputs.retain(|given| given.definition != id);
            }
        }
    }

    /// Whether a number has its default, at the first level and *now*.
    pub fn is_at_its_default(&mut self, input: InputAt) -> bool {
        let default = Some(Datum::Int(self.default_of(input)));
        [1, self.now()].into_iter().all(|step| self.value_of(InputAt { step, ..input }) == default)
    }

    /// Whether `--vary` names an input.
    pub fn is_varied(&mut self, target: InputOrChoice) -> bool {
        let entry = target.whose.map(|pick| self.evaluator().entry_of(pick));
        self.space.aims.varied.iter().any(|(id, of)| *id == target.definition && (of.is_none() || *of == entry))
    }

    /// The inputs that `--vary` names, at one level or at all.
    pub fn varied_inputs(&mut self, steps: std::ops::RangeInclusive<Step>) -> Vec<InputAt> {
        let mut all = Vec::new();
        for (definition, _) in &self.space.aims.varied {
            for step in steps.clone() {
                for input in self.inputs_of(*definition, step) {
                    if self.is_varied(input.target) && !all.contains(&input) {
                        all.push(input);
                    }
                }
            }
        }
        all
    }

    /// The inputs that the search may change as it likes: besides the budgeted and the varied ones, those that it has
    /// had to give and that are no numbers.
    pub fn free_inputs(&mut self) -> Vec<InputAt> {
        let program = self.program;
        let mut all = self.varied_inputs(1..=self.state.level);
        let given = self.state.lines.iter().filter(|line| {
            let input = &program[line.target.definition];
            input.choice().is_none() && matches!(input.ty().required(), Type::Entry(..) | Type::Bool)
        });
        let given = given.map(|line| InputAt { target: line.target, step: line.step });
        for input in self.state.budgeted.iter().map(|number| number.input).chain(given) {
            if !all.contains(&input) {
                all.push(input);
            }
        }
        all
    }

    /// Changes an input as a hint says, if the search may. Says whether it did.
    pub fn pull(&mut self, target: InputOrChoice, hint: &Hint) -> bool {
        let input = &self.program[target.definition];
        let at = InputAt { target, step: self.step_of_input(target.definition, hint.step.clamp(1, self.state.level)) };
        let is_free = self.taste.varies_all && !self.space.is_level(target.definition);
        if !is_free && !self.free_inputs().contains(&at) {
            return false;
        }
        if !is_number(input.ty()) {
            self.nudge(&[at]);
            return true;
        }
        let by = hint.gap.clamp(1.0, 1e6).ceil() as i64;
        // Half a point of a modifier may be a whole one of its score.
        let by = if self.random.percent(70) { by } else { self.random.between(1, 2 * by) };
        self.shift_within(at, if hint.wants_more { by } else { -by }, if is_free { 100 * by.max(REACH) } else { REACH })
    }

    fn is_set(&mut self, input: InputAt) -> bool {
        let InputOrChoice { definition, whose } = input.target;
        let (each_level, history) = (self.program[definition].each_level, self.evaluator().history);
        match each_level {
            true => history.input(definition, whose, input.step, true).is_some(),
            false => history.inputs.contains_key(&(definition, whose)),
        }
    }

    /// Gives each input that has no default, and draws those that are varied.
    pub fn give_inputs(&mut self, step: Step) {
        let (space, program) = (self.space, self.program);
        for &(_, id) in space.inputs.iter().filter(|(_, id)| !program[*id].in_play) {
            if program[id].formula.is_some() || matches!(program[id].ty(), Type::List(_) | Type::Optional(_)) {
                continue;
            }
            for input in self.inputs_of(id, step) {
                let holder = self.evaluator().holder_of(input.target.whose);
                if program.formula_for(id, holder).is_none() && !self.is_set(input) {
                    self.give(input);
                }
            }
        }
        for input in self.varied_inputs(step..=step) {
            if !self.state.lines.iter().any(|line| (line.target, line.step) == (input.target, input.step)) {
                self.draw_input(input);
            }
        }
    }

    /// Gives an input that something waits for. A number is put in the middle of its range, or else nearest to 0.
    pub fn give(&mut self, input: InputAt) {
        if !is_number(self.program[input.target.definition].ty()) {
            if !self.draw_input(input)
                && let Some(value) = self.draw_value(input.blank(), self.program[input.target.definition].ty(), None)
            {
                self.set(input.target, input.step, value);
            }
            return;
        }
        let listed =
            self.listed_values(input.blank()).and_then(|all| all.get(all.len().saturating_sub(1) / 2).cloned());
        let value = listed.unwrap_or_else(|| match self.ends_of(input.blank()) {
            [Some(low), Some(high)] => Datum::Int(low.midpoint(high)),
            [low, high] => Datum::Int(low.unwrap_or(0).max(0).min(high.unwrap_or(i64::MAX))),
        });
        self.set(input.target, input.step, value);
    }

    /// Sets an input to a random value, and says whether there was one. Numbers lean to the middle.
    pub fn set_at_random(&mut self, input: InputAt) -> bool {
        let (ty, usual) = (self.program[input.target.definition].ty(), self.value_of(input));
        let draws = (0..3).filter_map(|_| self.draw_value(input.blank(), ty, usual.as_ref()));
        let middle = draws.ordered_by_key(Datum::number).nth(1);
        middle.map(|middle| self.set(input.target, input.step, middle)).is_some()
    }

    /// The same with a value that breaks no rule.
    fn draw_input(&mut self, input: InputAt) -> bool {
        let (before, snapshot) = (self.judge(), self.snapshot());
        for _ in 0..MOST_DRAWS {
            if !self.set_at_random(input) {
                break;
            }
            if self.judge().is_as_legal_as(&before) {
                return true;
            }
            self.restore(&snapshot);
        }
        false
    }

    /// Fills in the entries that the character may name and has not, such as an alignment.
    pub fn fill_blanks(&mut self) {
        let (space, program) = (self.space, self.program);
        for &(_, id) in &space.inputs {
            let input = &program[id];
            let is_blank = input.ty().is_optional() && matches!(input.ty().required(), Type::Entry(..));
            let is_wanted = input.owner != Owner::Sheet || space.aims.goal.is_none();
            if !is_blank || !is_wanted || input.formula.is_some() || input.in_play || input.each_level {
                continue;
            }
            for input in self.inputs_of(id, self.state.level) {
                self.attempt(|draft| !draft.is_set(input) && draft.draw_input(input), Judgement::keeps_up_with);
            }
        }
    }

    /// Adds items to each list input that a warning of the book is about, until the warning is gone.
    pub fn fill_lists_that_are_warned_of(&mut self) {
        let (space, program) = (self.space, self.program);
        for finding in &self.judge().findings {
            let Finding::Advice { line, .. } = finding else { continue };
            let Some(reads) = space.reads_of_advice(*line) else { continue };
            for &(_, id) in space.inputs.iter().filter(|(_, id)| reads.is_about(*id)) {
                let Type::List(item) = program[id].ty() else { continue };
                for input in self.inputs_of(id, self.state.level).into_iter().filter(|_| !program[id].in_play) {
                    let snapshot = self.snapshot();
                    if !self.is_given(input.target) && !self.add_items(input, item, *line) {
                        self.restore(&snapshot);
                    }
                }
            }
        }
    }

    fn add_items(&mut self, input: InputAt, item: &Type, warning: crate::source::Span) -> bool {
        for _ in 0..2 * MOST_DRAWS {
            let (before, snapshot) = (self.judge(), self.snapshot());
            if !before.findings.iter().any(|found| matches!(found, Finding::Advice { line, .. } if *line == warning)) {
                return true;
            }
            let mut items = self.value_of(input).map_or(Vec::new(), |list| list.items().to_vec());
            let Some(more) = self.draw_value(input.blank(), item, None).filter(|new| !items.contains(new)) else {
                continue;
            };
            items.push(more);
            let Ok(list) = Datum::list(items) else { break };
            self.set(input.target, input.step, list);
            if !self.judge().keeps_up_with(&before) {
                self.restore(&snapshot);
            }
        }
        false
    }

    /// Moves a number by an amount, as far as its range goes. Says whether it moved.
    pub fn shift(&mut self, input: InputAt, by: i64) -> bool {
        self.shift_within(input, by, REACH)
    }

    fn shift_within(&mut self, input: InputAt, by: i64, reach: i64) -> bool {
        let Some(old) = self.value_of(input).and_then(|value| value.number()?.floor().ok()) else { return false };
        let new = match self.ends_of(input.blank()) {
            [None, None] if let Some(listed) = self.listed_values(input.blank()) => {
                let whole = listed.iter().filter_map(|value| value.number()?.to_integer());
                whole.filter(|new| (*new > old) == (by > 0) && *new != old).min_by_key(|new| new.abs_diff(old))
            }
            ends => {
                let [low, high] = window(ends, Some(self.default_of(input)), reach);
                Some(old.saturating_add(by).min(high.max(old)).max(low.min(old)))
            }
        };
        new.filter(|new| *new != old).map(|new| self.set(input.target, input.step, Datum::Int(new))).is_some()
    }

    fn default_of(&mut self, input: InputAt) -> i64 {
        let holder = self.evaluator().holder_of(input.target.whose);
        let default = crate::builder::constant_default(self.program, input.target.definition, holder);
        default.and_then(|default| default.number()?.floor().ok()).unwrap_or(0)
    }
}
