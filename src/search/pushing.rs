//! Takes each number and each repeatable pick that helps the aims as far as the rules let it go.
//!
//! Books round, so one point more often changes nothing, and the next step may need a point from each of two budgets.
//! No single change shows the way across. So each *slope* is measured over many points, and a step that changes no value
//! is still taken if the slopes promise more than before.

use itertools::Itertools;

use super::{
    draft::Draft,
    inputs::InputAt,
    repair::Licence,
    space::{is_list_choice, is_number},
};
use crate::{
    eval::{ChoiceSlot, Step},
    legality::Obstacle,
    order::{Ordered, Reorder},
    program::{Datum, PickId},
};

/// Over how many points a slope is measured: the first of these that can be computed. A table may end early.
const SPANS: [usize; 3] = [12, 4, 1];

/// Something of which a character can have more or less.
#[derive(Clone, Copy, PartialEq)]
enum Amount {
    Copies(PickId),
    Number(InputAt),
}

/// What one point more of each amount adds on average, from the least to the most.
type Slopes = [(Amount, f64)];

impl Draft<'_> {
    /// Raises the free numbers and the copies of these picks, the most useful first, until it has done so much work.
    /// The less useful pay for them.
    pub fn push(&mut self, picks: &[PickId], work: u64) {
        let slopes = self.slopes(picks);
        let helpful = slopes.iter().filter(|(amount, slope)| match amount {
            Amount::Copies(_) => *slope > 0.0,
            Amount::Number(_) => *slope != 0.0,
        });
        for &(amount, slope) in helpful.ordered_by(|one, other| one.1.abs().total_cmp(&other.1.abs())).rev() {
            // The steps double while they succeed. `flat` counts the points that have not paid yet.
            let (mut by, mut flat) = (1, 0);
            while flat < SPANS[0] && self.has_work_left(work) {
                let before = self.judge();
                let has_moved = match amount {
                    Amount::Copies(pick) => self.add_copies(pick, by, &slopes),
                    Amount::Number(input) => self.move_number(input, by as i64 * slope.signum() as i64, &slopes),
                };
                (by, flat) = match has_moved {
                    true if self.judge().compare(&before).is_gt() => ((2 * by).min(32), 0),
                    true => ((2 * by).min(32), flat + by),
                    false if by > 1 => (1, flat),
                    false => break,
                };
            }
        }
    }

    /// The slopes of the free numbers, and of those picks that the draft has or could take.
    fn slopes(&mut self, picks: &[PickId]) -> Vec<(Amount, f64)> {
        let (program, level, merit, mut slopes) = (self.program, self.state.level, self.merit(), Vec::new());
        for &pick in picks {
            let is_held = self.points_of(Amount::Copies(pick)) > 0.0;
            let slot = self.lists_for(pick).into_iter().find(|slot| is_held || self.may_buy(*slot, level, pick));
            slopes.extend(slot.map(|slot| (Amount::Copies(pick), self.slope_of_copies(slot, pick, merit))));
        }
        for input in self.free_inputs().into_iter().filter(|input| is_number(program[input.target.definition].ty())) {
            slopes.push((Amount::Number(input), self.slope_of_number(input)));
        }
        self.random.shuffle(&mut slopes);
        slopes.reorder_by(|one, other| one.1.total_cmp(&other.1));
        slopes
    }

    /// What each further copy of a pick adds on average to the `merit` that the draft has.
    pub fn slope_of_copies(&mut self, slot: ChoiceSlot, pick: PickId, merit: Option<f64>) -> f64 {
        SPANS.into_iter().find_map(|span| Some(self.gain_of(slot, pick, span, merit)? / span as f64)).unwrap_or(0.0)
    }

    /// It is measured to both sides, since the number may be at an end of its range.
    fn slope_of_number(&mut self, input: InputAt) -> f64 {
        let snapshot = self.snapshot();
        let [high, low] = [1, -1].map(|sign| {
            SPANS.into_iter().chain([0]).find_map(|span| {
                self.shift(input, sign * span as i64);
                let end = self.merit().map(|merit| (self.points_of(Amount::Number(input)), merit));
                self.restore(&snapshot);
                end
            })
        });
        let apart = high.zip(low).filter(|(high, low)| high.0 > low.0);
        apart.map_or(0.0, |(high, low)| (high.1 - low.1) / (high.0 - low.0))
    }

    fn points_of(&mut self, amount: Amount) -> f64 {
        match amount {
            Amount::Copies(pick) => self
                .state
                .lines
                .iter()
                .filter(|line| line.value == Datum::Pick(pick))
                .map(|line| line.copies as f64)
                .sum(),
            Amount::Number(input) => {
                self.value_of(input).and_then(|value| value.number()).map_or(0.0, |at| at.to_f64())
            }
        }
    }

    /// Makes a change, and keeps it if the draft is then better, or as good and promises more.
    fn keep_if_it_pays(&mut self, slopes: &Slopes, change: impl FnOnce(&mut Self) -> bool) -> bool {
        let promise = |draft: &mut Self| slopes.iter().map(|(amount, slope)| slope * draft.points_of(*amount)).sum();
        let (before, promised, snapshot): (_, f64, _) = (self.judge(), promise(self), self.snapshot());
        let pays = change(self)
            && self.judge().compare(&before).then_with(|| promise(self).total_cmp(&(promised + 1e-6))).is_gt();
        if !pays {
            self.restore(&snapshot);
        }
        pays
    }

    /// Moves a number, or else gives it the value of another of its sort, as a fixed set of scores needs.
    fn move_number(&mut self, input: InputAt, by: i64, slopes: &Slopes) -> bool {
        let (tolerated, own) = (self.judge().illegality, self.points_of(Amount::Number(input)));
        let others = numbers_in(slopes).filter(|other| *other != input).collect_vec();
        let shift = |draft: &mut Self| {
            let has_moved = draft.shift(input, by);
            if !draft.pay_with(&others, by.abs(), tolerated) && draft.shares_a_budget_with_picks(input) {
                draft.repair(&mut Licence::to_make_room(Vec::new()));
            }
            has_moved
        };
        self.keep_if_it_pays(slopes, shift)
            || others.iter().filter(|other| by.abs() == 1 && other.target.definition == input.target.definition).any(
                |other| {
                    (self.points_of(Amount::Number(*other)) - own) * by as f64 > 0.0
                        && self.keep_if_it_pays(slopes, |draft| draft.swap(input, *other))
                },
            )
    }

    /// Adds copies of a pick where there is room for them, or else where other picks can give way.
    fn add_copies(&mut self, pick: PickId, copies: usize, slopes: &Slopes) -> bool {
        let (tolerated, level) = (self.judge().illegality, self.state.level);
        let numbers = numbers_in(slopes).filter(|input| self.shares_a_budget_with_picks(*input)).collect_vec();
        let (mut free, mut full) = (Vec::new(), Vec::new());
        for (step, slot) in (1..=level).cartesian_product(self.lists_for(pick)) {
            let has_room = self.left(slot, step).is_none_or(|left| left > 0.0);
            let mut own = self.state.lines.iter().filter(|line| (line.target.slot(), line.step) == (slot, step));
            let may_make_room =
                own.any(|line| line.value != Datum::Pick(pick)) || (step == level && !numbers.is_empty());
            if (has_room || may_make_room) && self.may_buy(slot, step, pick) {
                if has_room { &mut free } else { &mut full }.push((slot, step));
            }
        }
        self.random.shuffle(&mut full);
        // What is taken early may count for longer, and what is taken late breaks the least.
        let places = [free.first().copied(), free.last().copied(), self.random.one_of(&free)].into_iter().flatten();
        places.chain(full).unique().take(if copies > 1 { 2 } else { 5 }).any(|(slot, step)| {
            self.keep_if_it_pays(slopes, |draft| {
                draft.take(slot, step, pick, copies);
                if !draft.pay_with(&numbers, 1, tolerated) {
                    draft.repair(&mut Licence::to_make_room(vec![(slot, pick)]));
                }
                true
            })
        })
    }

    /// Lowers these numbers in turn, until the draft is no more illegal than `tolerated`. Says whether it then is.
    fn pay_with(&mut self, numbers: &[InputAt], by: i64, tolerated: f64) -> bool {
        for (&number, by) in numbers.iter().cartesian_product([by, 1]).dedup_by(|one, other| one == other) {
            while self.judge().illegality > tolerated
                && self.attempt(|draft| draft.shift(number, -by), |after, before| after.illegality < before.illegality)
            {
            }
        }
        self.judge().illegality <= tolerated
    }

    fn shares_a_budget_with_picks(&self, input: InputAt) -> bool {
        self.state.budgeted.iter().any(|number| number.input == input && !number.is_to_be_spent)
    }

    /// The list choices that the character has for a pick.
    fn lists_for(&mut self, pick: PickId) -> Vec<ChoiceSlot> {
        let (space, entry, mut slots) = (self.space, self.evaluator().entry_of(pick), self.slots(self.state.level));
        slots.retain(|slot| is_list_choice(space.program, slot.choice) && space.takers(entry).contains(&slot.choice));
        slots
    }

    /// Whether nothing but a budget speaks against one more copy of a pick.
    fn may_buy(&mut self, slot: ChoiceSlot, step: Step, pick: PickId) -> bool {
        self.has_slot(slot, step) && self.try_pick(slot, step, pick).obstacles.iter().all(Obstacle::is_budget)
    }
}

fn numbers_in(slopes: &Slopes) -> impl Iterator<Item = InputAt> {
    slopes.iter().filter_map(|(amount, _)| if let Amount::Number(input) = amount { Some(*input) } else { None })
}
