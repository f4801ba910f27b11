//! Makes the choices that take exactly one pick.

use super::{
    draft::{Draft, Snapshot},
    repair::Licence,
    space::must_be_made,
};
use crate::{
    eval::{ChoiceSlot, Step},
    legality::Obstacle,
    order::Ordered,
    program::PickId,
};

/// How many picks are drawn of an entry that has options.
pub(super) const DRAWS_OF_AN_ENTRY: usize = 4;

/// For how many barred picks a way is sought, before a choice counts as having none.
const MOST_FORCED: usize = 30;

/// How often a way out is sought before a choice is called a dead end.
const TRIES_AT_A_DEAD_END: usize = 5;

/// How many owned choices may open each other in one step.
const MOST_OPENED: usize = 200;

/// A choice that has to be made at a step, and for which nothing is legal.
#[derive(Clone)]
pub(super) struct DeadEnd {
    pub slot: ChoiceSlot,
    pub step: Step,
    /// The character that meets it.
    pub before: Snapshot,
}

impl Draft<'_> {
    /// The first choice at a step that has to be made and is not.
    pub fn open_single(&mut self, step: Step, passed: &[ChoiceSlot]) -> Option<ChoiceSlot> {
        let program = self.program;
        let slots =
            self.slots(step).into_iter().filter(|slot| must_be_made(program, slot.choice) && !passed.contains(slot));
        slots.ordered_by_key(|slot| program[slot.choice].each_level).find(|slot| self.chooser_of(*slot, step).is_none())
    }

    /// Makes every such choice. Where nothing is legal it takes the least wrong pick, and gives the first of those.
    pub fn make_single_choices(&mut self, step: Step) -> Option<DeadEnd> {
        let (mut passed, mut dead_end) = (Vec::new(), None);
        while let Some(slot) = self.open_single(step, &passed).filter(|_| passed.len() < MOST_OPENED) {
            passed.push(slot);
            let before = self.snapshot();
            if !self.choose_single(slot, step, true) {
                dead_end.get_or_insert(DeadEnd { slot, step, before });
            }
            self.refresh_taste();
        }
        dead_end
    }

    /// Takes a pick that breaks no rule, and says whether there was one. If it `insists`, it also adds what a pick
    /// needs.
    pub fn choose_single(&mut self, slot: ChoiceSlot, step: Step, insists: bool) -> bool {
        let (before, snapshot) = (self.judge(), self.snapshot());
        let mut pool = self.pool_of(slot, step);
        let mut next = self.pick_to_stay_with(slot, step);
        let (mut barred, mut least_wrong) = (Vec::new(), None::<(f64, Snapshot)>);
        while let Some(pick) = next.take().or_else(|| self.draw_from(&mut pool, step)).filter(|_| self.limit.is_none())
        {
            let obstacles = self.try_pick(slot, step, pick).obstacles;
            let is_worth_trying =
                obstacles.is_empty() || (insists && step == 1 && self.may_be_met_by_numbers(slot, &obstacles));
            if !is_worth_trying {
                barred.push(pick);
                continue;
            }
            if self.take_single(slot, step, pick, insists, before.illegality) {
                return true;
            }
            let illegality = self.judge().illegality;
            if least_wrong.as_ref().is_none_or(|(least, _)| illegality < *least) {
                least_wrong = Some((illegality, self.snapshot()));
            }
            self.restore(&snapshot);
        }
        for &pick in barred.iter().take(if insists { MOST_FORCED } else { 0 }) {
            if self.take_single(slot, step, pick, true, before.illegality) {
                return true;
            }
            self.restore(&snapshot);
        }
        match (least_wrong, barred.first()) {
            (Some((_, least_wrong)), _) => self.restore(&least_wrong),
            (None, Some(pick)) => self.take(slot, step, *pick, 1),
            (None, None) => {}
        }
        false
    }

    /// Like [`Self::choose_single`], but tries several times, since one repair may fail by chance.
    pub fn find_way_out(&mut self, slot: ChoiceSlot, step: Step) -> bool {
        let before = self.snapshot();
        (0..TRIES_AT_A_DEAD_END).any(|_| {
            self.restore(&before);
            self.choose_single(slot, step, true)
        })
    }

    fn take_single(&mut self, slot: ChoiceSlot, step: Step, pick: PickId, insists: bool, illegality: f64) -> bool {
        self.take(slot, step, pick, 1);
        if step == 1 {
            self.follow_budgets();
        }
        if insists && self.judge().illegality > illegality {
            let mut licence = Licence::to_add(self, illegality);
            self.repair(&mut licence);
        }
        self.judge().illegality <= illegality
    }

    /// Whether these are requirements that other scores might meet. A pick that lasts may bring their budget with it.
    fn may_be_met_by_numbers(&self, slot: ChoiceSlot, obstacles: &[Obstacle]) -> bool {
        (!self.program[slot.choice].each_level || !self.state.budgeted.is_empty())
            && obstacles.iter().all(|obstacle| {
                let Obstacle::Unmet(failure) = obstacle else { return false };
                let reads = self.space.reads_of_requirement(failure.asked.requirement);
                self.space.lasting_numbers().any(|id| reads.is_about(id))
            })
    }

    /// What a choice of each level took at the level before, unless the character turns to something else.
    fn pick_to_stay_with(&mut self, slot: ChoiceSlot, step: Step) -> Option<PickId> {
        let stays = self.program[slot.choice].each_level && !self.random.percent(self.taste.fickleness);
        let history = self.evaluator().history;
        let copies = history.by_choice.get(&slot).filter(|_| stays)?.iter().map(|position| &history.chosen[*position]);
        Some(copies.min_by_key(|copy| (copy.from > step, copy.from.abs_diff(step)))?.pick)
    }

    /// What a choice offers at a step, each with its weight and its draws so far.
    pub fn pool_of(&mut self, slot: ChoiceSlot, step: Step) -> Vec<(PickId, f64, usize)> {
        self.offered_by(slot, step).into_iter().map(|pick| (pick, self.weight_of(pick), 0)).collect()
    }

    /// Draws from such a pool. An entry leaves the pool once it has had its chances.
    pub fn draw_from(&mut self, pool: &mut Vec<(PickId, f64, usize)>, step: Step) -> Option<PickId> {
        loop {
            let position = self.random.weighted(pool, |(_, weight, _)| *weight)?;
            pool[position].2 += 1;
            let (entry, _, draws) = pool[position];
            let pick = self.draw_pick(entry, step, self.taste.is_bold || draws == DRAWS_OF_AN_ENTRY);
            if pick == Some(entry) || draws == DRAWS_OF_AN_ENTRY {
                pool.swap_remove(position);
            }
            if pick.is_some() {
                return pick;
            }
        }
    }
}
