//! Spends the budgets of numeric inputs, and moves free inputs about.

use itertools::Itertools;

use super::{draft::Draft, inputs::InputAt, judging::Judgement, space::is_number};
use crate::{builder::order, legality::Finding, order::Ordered};

/// After so many changes that bring nothing, tuning gives up.
const PATIENCE: usize = 60;

/// How often blank scores are drawn at most.
const MOST_SPREADS: usize = 8;

impl Draft<'_> {
    /// Changes one or two of these inputs at random.
    pub fn nudge(&mut self, inputs: &[InputAt]) {
        let Some((one, other)) = self.random.one_of(inputs).zip(self.random.one_of(inputs)) else { return };
        let ty = self.program[one.target.definition].ty();
        if !is_number(ty) {
            let usual = self.value_of(one);
            if let Some(value) = self.draw_value(one.blank(), ty, usual.as_ref()) {
                self.set(one.target, one.step, value);
            }
            return;
        }
        let by = if self.random.percent(55) { 1 } else { 1 << self.random.between(0, 4).max(1) };
        match self.random.below(10) {
            0..3 => drop(self.shift(one, by)),
            3..5 => drop(self.shift(one, -by)),
            5..7 if one.target.definition == other.target.definition => drop(self.swap(one, other)),
            _ => {
                // A point may cost more where it goes than it brought where it was.
                let paid = by + self.random.between(-1, 2).max(0);
                self.shift(other, -paid);
                self.shift(one, by);
            }
        }
    }

    /// Gives each of two inputs the value of the other, and says whether both had one.
    pub fn swap(&mut self, one: InputAt, other: InputAt) -> bool {
        let Some((first, second)) = self.value_of(one).zip(self.value_of(other)) else { return false };
        self.set(one.target, one.step, second);
        self.set(other.target, other.step, first);
        true
    }

    /// Changes these inputs for as long as that brings the draft nearer to being legal.
    pub fn tune(&mut self, inputs: &[InputAt]) {
        let mut idle = 0;
        while idle < PATIENCE.min(20 * inputs.len()) && self.judge().illegality > 0.0 && self.limit.is_none() {
            let (before, snapshot) = (self.judge(), self.snapshot());
            self.nudge(inputs);
            idle = if self.judge().illegality < before.illegality { 0 } else { idle + 1 };
            if self.judge().illegality > before.illegality {
                self.restore(&snapshot);
            }
        }
    }

    /// Sets the scores that are still blank although they are varied, or although the book warns of that. They are drawn
    /// together, since a fixed array allows no change of one alone. Lucky draws must not serve a goal unasked.
    pub fn draw_blank_scores(&mut self) {
        let space = self.space;
        for (id, _) in order::scores(self.program) {
            let scores = self.inputs_of(id, 1);
            if !scores.iter().all(|score| !self.is_given(score.target) && self.is_at_its_default(*score)) {
                continue;
            }
            let warns_of_them = |finding: &Finding| match finding {
                Finding::Advice { line, .. } => space.reads_of_advice(*line).is_some_and(|reads| reads.is_about(id)),
                _ => false,
            };
            let is_varied = scores.iter().all(|score| self.is_varied(score.target));
            let may_heed = space.aims.goal.is_none() && !space.is_playtest;
            if !(is_varied || may_heed && self.judge().findings.iter().any(warns_of_them)) {
                continue;
            }
            let draw = |draft: &mut Self| {
                scores.iter().for_each(|score| _ = draft.set_at_random(*score));
                draft.tune(&scores);
                draft.arrange_numbers(scores.clone());
                is_varied || !draft.judge().findings.iter().any(warns_of_them)
            };
            (0..MOST_SPREADS).any(|_| self.attempt(draw, Judgement::is_as_legal_as));
        }
    }

    fn numbers_to_spend_on(&self) -> Vec<InputAt> {
        self.state.budgeted.iter().filter(|number| number.is_to_be_spent).map(|number| number.input).collect()
    }

    /// Raises the budgeted numbers until nothing is left, the liked ones the most.
    pub fn spend_on_numbers(&mut self) {
        let inputs = self.numbers_to_spend_on();
        if inputs.is_empty() {
            return;
        }
        self.raise_while_legal(&inputs);
        // What is left may be too little for any one step, so another spread is tried while the book warns.
        for _ in 0..inputs.len() {
            let (before, snapshot) = (self.judge(), self.snapshot());
            let Some(lowered) = self.random.one_of(&inputs).filter(|_| before.chores > 0) else { break };
            self.shift(lowered, -1);
            self.raise_while_legal(&inputs.iter().copied().filter(|input| *input != lowered).collect_vec());
            let after = self.judge();
            if after.chores >= before.chores || !after.keeps_up_with(&before) {
                self.restore(&snapshot);
            }
        }
    }

    fn raise_while_legal(&mut self, inputs: &[InputAt]) {
        let mut open = inputs.iter().map(|input| (*input, 1.0 + 2.0 * self.random.fraction())).collect_vec();
        let mut raised = 0;
        while let Some(position) = self.random.weighted(&open, |(_, weight)| *weight).filter(|_| self.limit.is_none()) {
            // A large budget is spent in larger steps, and its end in small ones again.
            let by = 1 + raised / 50;
            if self.attempt(|draft| draft.shift(open[position].0, by), Judgement::keeps_up_with) {
                raised += by;
            } else if by > 1 {
                raised = 0
            } else {
                open.swap_remove(position);
            }
        }
    }

    /// Gives the highest numbers to the entries that the character likes best, as far as the rules allow.
    pub fn arrange_numbers(&mut self, mut inputs: Vec<InputAt>) {
        inputs.retain(|input| input.target.whose.is_some() && is_number(self.program[input.target.definition].ty()));
        let ranked = inputs.into_iter().map(|input| {
            let liking = input.target.whose.map_or(1.0, |pick| self.weight_of(pick));
            (input, liking * (1.0 + self.random.fraction()))
        });
        let ranked =
            ranked.ordered_by(|one, other| other.1.total_cmp(&one.1)).map(|(input, _)| input).take(20).collect_vec();
        for (position, &liked) in ranked.iter().enumerate() {
            for &other in
                ranked[position + 1..].iter().filter(|other| other.target.definition == liked.target.definition)
            {
                let [own, others] = [liked, other].map(|input| self.value_of(input).and_then(|value| value.number()));
                if own < others {
                    self.attempt(|draft| draft.swap(liked, other), Judgement::keeps_up_with);
                }
            }
        }
    }
}
