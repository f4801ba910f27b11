//! Builds a character level by level, as a player would.

use super::{
    draft::Draft,
    repair::Licence,
    singles::DeadEnd,
    space::{is_list_choice, must_be_made},
};
use crate::{
    eval::{ChoiceSlot, Step},
    order::Reorder,
};

/// How many starts are drawn at most, in search of one that the book has no warning for.
const MOST_STARTS: usize = 6;

/// How often the choices of a step are gone through, since one may open another or raise its budget.
const ROUNDS: usize = 5;

/// How much of a character is filled in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// Only what has to be given.
    Needed,
    /// Its budgets too.
    Whole,
}

impl Draft<'_> {
    /// Fills in each level up to this one, and mends what is then wrong.
    pub fn fill_up_to(&mut self, level: Step, extent: Extent) {
        for step in 1..=level {
            if self.limit.is_none() {
                self.fill_level(step, extent);
            }
        }
        if extent == Extent::Whole {
            self.spend_on_numbers();
            self.fill_blanks();
        }
        if !self.judge_with_sheet().is_acceptable() {
            self.repair(&mut Licence::to_change(Vec::new()));
        }
    }

    /// Fills in one level, which may be the one after the last. Gives a choice for which nothing was legal.
    pub fn fill_level(&mut self, step: Step, extent: Extent) -> Option<DeadEnd> {
        if step > self.state.level {
            self.set_level(step);
        }
        let mut dead_end = if step == 1 { self.start(extent) } else { self.make_single_choices(step) };
        self.give_inputs(step);
        // Each choice with what it had left when it was last filled.
        let mut filled = Vec::<(ChoiceSlot, Option<f64>)>::new();
        for _ in (0..ROUNDS).filter(|_| extent == Extent::Whole) {
            self.fill_lists_that_are_warned_of();
            let (lines, mut slots) = (self.state.lines.clone(), self.slots(step));
            slots.retain(|slot| !must_be_made(self.program, slot.choice));
            slots.reorder_by_key(|slot| is_list_choice(self.program, slot.choice));
            slots.into_iter().for_each(|slot| self.fill_choice(slot, step, &mut filled));
            if lines == self.state.lines {
                break;
            }
            dead_end = dead_end.or(self.make_single_choices(step));
            self.give_inputs(step);
        }
        dead_end
    }

    fn fill_choice(&mut self, slot: ChoiceSlot, step: Step, filled: &mut Vec<(ChoiceSlot, Option<f64>)>) {
        let room = self.room(slot, step);
        let is_made = !is_list_choice(self.program, slot.choice) && self.chooser_of(slot, step).is_some();
        if is_made || filled.contains(&(slot, room)) {
            return;
        }
        let is_new = |draft: &mut Self| step == 1 || !draft.has_slot(slot, step - 1);
        match room {
            Some(room) if room > 0.0 => self.spend(slot, step),
            None if !self.evaluator().has_budget(slot) && (self.program[slot.choice].each_level || is_new(self)) => {
                self.take_a_few(slot, step);
            }
            _ => {}
        }
        filled.push((slot, self.room(slot, step)));
    }

    /// Makes the single choices of level 1 and sets the numbers.
    fn start(&mut self, extent: Extent) -> Option<DeadEnd> {
        let (given, mut best) = (self.snapshot(), None::<((bool, usize), _, _)>);
        let is_drawn = self.open_single(1, &[]).is_some();
        for _ in 0..if is_drawn && !self.space.is_playtest { MOST_STARTS } else { 1 } {
            self.restore(&given);
            self.give_inputs(1);
            self.find_budgets();
            let dead_end = self.make_single_choices(1);
            self.refresh_taste();
            self.give_inputs(1);
            self.find_budgets();
            if is_drawn || !self.has_set_numbers() {
                let inputs = self.free_inputs();
                self.tune(&inputs);
                self.spend_on_numbers();
                let inputs = self.free_inputs();
                self.arrange_numbers(inputs);
            }
            if extent == Extent::Whole {
                self.fill_lists_that_are_warned_of();
            }
            let warnings = if extent == Extent::Whole { self.judge().chores + self.judge().doubts } else { 0 };
            let flaws = (dead_end.is_some(), warnings);
            if best.as_ref().is_none_or(|(least, ..)| flaws < *least) {
                best = Some((flaws, self.snapshot(), dead_end));
            }
            if flaws == (false, 0) {
                break;
            }
        }
        let (_, snapshot, dead_end) = best?;
        self.restore(&snapshot);
        self.refresh_taste();
        if extent == Extent::Whole {
            self.draw_blank_scores();
        }
        dead_end
    }

    fn has_set_numbers(&self) -> bool {
        self.state.budgeted.iter().any(|number| self.state.lines.iter().any(|line| line.target == number.input.target))
    }
}
