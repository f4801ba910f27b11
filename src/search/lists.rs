//! Spends the budgets of choices, and takes a few picks where a choice has none.

use itertools::Itertools;

use super::{
    draft::Draft,
    gaps::{Gauge, Lever},
    space::{entries_of, is_list_choice},
};
use crate::{
    eval::{ChoiceSlot, Step},
    legality::{self, Obstacle},
    program::{DefinitionId, Owner, PickId},
};

/// The most copies that one line takes.
pub(super) const MOST_COPIES: usize = 200;

/// The most picks that one choice takes at one step, however large its budget is.
const MOST_PICKS: usize = 400;

/// How many picks may turn out to break a rule, in a row, before a choice is left as it is.
const MOST_REFUSED: usize = 40;

/// How often the entries that were passed over get another chance, since other picks may have qualified for them.
const PASSES: usize = 3;

/// A budget that buys more copies than this is spent several copies at a time.
const MANY_COPIES: f64 = 40.0;

/// One choice that is being filled at one step.
struct Filling {
    slot: ChoiceSlot,
    step: Step,
    /// Whether the whole character is judged after each pick.
    is_careful: bool,
    /// What later steps have spent of this step's budget.
    reserved: f64,
    /// How many more picks it may take.
    picks_left: usize,
    /// How many more of those may cost nothing.
    free_left: usize,
    refused: usize,
}

impl Draft<'_> {
    /// What is left of a choice's budget at a step, if it has one and that is known.
    pub fn left(&mut self, slot: ChoiceSlot, step: Step) -> Option<f64> {
        Some(legality::balance(&mut self.evaluator(), step, slot)?.left()?.to_f64())
    }

    /// What a step may still spend, without what later steps need.
    pub fn room(&mut self, slot: ChoiceSlot, step: Step) -> Option<f64> {
        let last = if self.program[slot.choice].each_level { step } else { self.state.level };
        let steps =
            (step + 1..=last).chain((last != step || !self.program[slot.choice].each_level).then(|| self.now()));
        let own = self.left(slot, step)?;
        Some(steps.filter_map(|later| self.left(slot, later)).fold(own, f64::min))
    }

    /// Spends what a choice has left at a step.
    pub fn spend(&mut self, slot: ChoiceSlot, step: Step) {
        let Some((room, left)) = self.room(slot, step).zip(self.left(slot, step)) else { return };
        let picks_left = if is_list_choice(self.program, slot.choice) { MOST_PICKS } else { 1 };
        let (before, snapshot) = (self.judge(), self.snapshot());
        // Picks rarely break each other, so the whole character is first judged only at the end.
        for is_careful in [false, true] {
            let free_left = usize::from(picks_left == 1 || self.random.percent(25));
            self.fill(Filling { slot, step, is_careful, reserved: left - room, picks_left, free_left, refused: 0 });
            if self.judge().keeps_up_with(&before) {
                return;
            }
            self.restore(&snapshot);
        }
    }

    /// Takes a few picks in a choice without a budget, if it has none yet.
    pub fn take_a_few(&mut self, slot: ChoiceSlot, step: Step) {
        let picks_left = match is_list_choice(self.program, slot.choice) {
            true if self.program[slot.choice].each_level => 1,
            true if self.is_limited(slot.choice) || !self.has_budgeted_list() => 3 + self.random.below(4),
            // Where the other lists have limits, one without any is for what the game master hands out.
            true => return,
            false => 1,
        };
        if self.chooser_of(slot, step).is_none() {
            self.fill(Filling {
                slot,
                step,
                is_careful: true,
                reserved: 0.0,
                picks_left,
                free_left: picks_left,
                refused: 0,
            });
        }
    }

    /// Whether a requirement limits what a choice takes.
    fn is_limited(&self, choice: DefinitionId) -> bool {
        let (space, program) = (self.space, self.program);
        program[choice].choice().is_some_and(|parts| !parts.requirements.is_empty())
            || space.standing_requirements().any(|(_, requirement)| {
                let reads = space.reads_of_requirement(requirement);
                reads.is_about(choice) || entries_of(program, choice).iter().all(|entry| reads.is_about_entry(*entry))
            })
    }

    /// Whether most lists of the sheet have a budget.
    fn has_budgeted_list(&self) -> bool {
        let program = self.program;
        let lists = program.choices().filter(|id| is_list_choice(program, *id) && !program[*id].in_play);
        let (with, without): (Vec<_>, Vec<_>) =
            lists.partition(|id| program.has_budget(*id, Owner::Sheet) || self.is_limited(*id));
        with.len() > without.len()
    }

    fn fill(&mut self, mut filling: Filling) {
        let Filling { slot, step, .. } = filling;
        for _ in 0..PASSES {
            let mut pool = self.pool_of(slot, step);
            self.work += pool.len() as u64 / 16;
            // What a level newly offers, such as higher spells, is what a player would take there.
            if step > 1 && pool.len() < entries_of(self.program, slot.choice).len() {
                let earlier = self.offered_by(slot, step - 1);
                pool.iter_mut().filter(|(pick, ..)| !earlier.contains(pick)).for_each(|(_, weight, _)| *weight *= 8.0);
            }
            // A character builds on what it has: the picks so far are drawn again as often as all others together.
            let mut held = self.repeatable_picks(slot, step);
            let picks_before = filling.picks_left;
            while !(pool.is_empty() && held.is_empty()) {
                let room = self.left(slot, step).map(|left| left - filling.reserved);
                let is_done = filling.picks_left == 0 || filling.refused > MOST_REFUSED || self.limit.is_some();
                if is_done || room.is_some_and(|room| room <= 0.0) {
                    return;
                }
                let repeats = (held.len() * 30).min(if self.taste.is_bold { 50 } else { 90 });
                let again = (pool.is_empty() || self.random.percent(repeats)) && !held.is_empty();
                let pick = match again {
                    true => Some(held.swap_remove(self.random.below(held.len()))),
                    false => self.draw_from(&mut pool, step),
                };
                if let Some(pick) = pick
                    && self.add_if_legal(&mut filling, pick, room, pool.len())
                    && room.is_some()
                    && self.is_repeatable(pick, step)
                    && !held.contains(&pick)
                {
                    held.push(pick);
                }
            }
            if filling.picks_left == picks_before {
                return;
            }
        }
    }

    fn repeatable_picks(&mut self, slot: ChoiceSlot, step: Step) -> Vec<PickId> {
        let history = self.evaluator().history;
        let copies =
            history.by_choice.get(&slot).into_iter().flatten().map(|position| history.chosen[*position].canonical);
        copies.unique().collect_vec().into_iter().filter(|pick| self.is_repeatable(*pick, step)).collect()
    }

    /// Whether a pick may be taken more than once.
    pub fn is_repeatable(&mut self, pick: PickId, step: Step) -> bool {
        self.most_copies(pick, step).is_none_or(|most| most > 1)
    }

    /// A pick's `max_copies`, unless that is `none`.
    pub fn most_copies(&mut self, pick: PickId, step: Step) -> Option<i64> {
        let mut evaluator = self.evaluator();
        let world = evaluator.at_step(step);
        legality::most_copies(&mut evaluator, world, pick)
    }

    /// Adds one copy of a pick or several, and says whether it did. There are so many `others` to try instead.
    fn add_if_legal(&mut self, filling: &mut Filling, pick: PickId, room: Option<f64>, others: usize) -> bool {
        let Filling { slot, step, .. } = *filling;
        let verdict = self.try_pick(slot, step, pick);
        let cost = verdict.cost.map_or(0.0, |cost| cost.to_f64());
        let Some(least) = self.copies_needed(pick, step, &verdict.obstacles) else { return false };
        let affordable = room.filter(|_| cost > 0.0).map_or(f64::MAX, |room| room / cost + 1e-9);
        let is_dear =
            cost > 1.0 && self.random.fraction() * cost * cost > 1.0 && self.most_copies(pick, step).is_none();
        let is_drawback = cost < 0.0 && self.random.percent(80);
        if affordable < least as f64
            || (cost <= 0.0 && filling.free_left == 0)
            || ((is_drawback || (is_dear && others > 3)) && !self.taste.is_bold)
        {
            return false;
        }
        let more = match self.most_copies(pick, step) {
            None if cost > 0.0 && affordable > MANY_COPIES => self.random.below((affordable / 10.0).min(1e3) as usize),
            None if room.is_none() && !self.is_limited(slot.choice) => self.random.below(6),
            _ => 0,
        };
        let most = (least + more).min(affordable as usize).min(MOST_COPIES);
        for copies in [most, least].into_iter().dedup() {
            let before = (filling.is_careful || copies > 1).then(|| (self.judge(), self.snapshot()));
            self.take(slot, step, pick, copies);
            if let Some((_, snapshot)) = before.filter(|(before, _)| !self.judge().keeps_up_with(before)) {
                self.restore(&snapshot);
                continue;
            }
            (filling.picks_left, filling.refused) = (filling.picks_left - 1, 0);
            filling.free_left -= usize::from(cost <= 0.0);
            return true;
        }
        filling.refused += 1;
        false
    }

    /// How many copies of a pick may be legal together: one if nothing is against it, or else as many as its
    /// requirements count.
    fn copies_needed(&mut self, pick: PickId, step: Step, obstacles: &[Obstacle]) -> Option<usize> {
        if !obstacles.is_empty() && !self.is_repeatable(pick, step) {
            return None;
        }
        let mut evaluator = self.evaluator();
        let needed = obstacles.iter().map(|obstacle| {
            let Obstacle::Unmet(failure) = obstacle else { return None };
            let mut gauge = Gauge::new(&mut evaluator);
            gauge.of_requirement(failure.asked, failure.world)?;
            let own = gauge
                .hints
                .iter()
                .find(|hint| hint.lever == Lever::Pick(pick))
                .filter(|hint| hint.wants_more && hint.step == step)?;
            Some(1 + own.gap.min(1e6).ceil() as usize).filter(|copies| *copies <= MOST_COPIES)
        });
        { needed }.try_fold(1, |most, copies| Some(most.max(copies?)))
    }
}
