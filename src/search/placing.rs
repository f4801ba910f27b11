//! Finds a choice and a level for a pick, and puts it there whatever that breaks.

use itertools::Itertools;

use super::{
    draft::{Chooser, Draft},
    lists::MOST_COPIES,
    space::{entries_under, is_list_choice, must_be_made},
};
use crate::{
    eval::{ChoiceSlot, Step},
    legality::{Finding, Obstacle},
    program::{EntryId, PickId},
};

/// How many places are compared.
const PLACES_TRIED: usize = 6;

/// A pick in a choice.
pub(super) type Placed = (ChoiceSlot, PickId);

impl Draft<'_> {
    /// Adds copies of a pick or of a bare entry, by a step at the latest. If only an owned choice offers it, it adds an
    /// owner too. Gives what it has added.
    pub fn place(&mut self, pick: PickId, copies: usize, latest: Step) -> Vec<Placed> {
        let mut placed = Vec::new();
        self.place_within(pick, copies, latest, 2, &mut placed);
        placed
    }

    fn place_within(&mut self, pick: PickId, copies: usize, latest: Step, owners: usize, placed: &mut Vec<Placed>) {
        let mut found = self.best_place(pick, latest, copies > 1);
        if found.is_none_or(|(flaws, ..)| flaws >= NOT_OFFERED)
            && let Some(owners) = owners.checked_sub(1)
            && let Some(owner) = self.owner_for(pick)
        {
            self.place_within(owner.into(), usize::MAX, latest, owners, placed);
            found = self.best_place(pick, latest, copies > 1);
        }
        let Some((_, slot, step, pick)) = found else { return };
        placed.push((slot, pick));
        let (program, level) = (self.program, self.state.level.min(latest));
        if is_list_choice(program, slot.choice) {
            let most =
                self.most_copies(pick, step).map_or(MOST_COPIES, |most| most.clamp(1, MOST_COPIES as i64) as usize);
            return self.take(slot, step, pick, if copies == usize::MAX { 1 } else { copies.min(most) });
        }
        // A choice of each level takes it for as many levels as there are copies, or for all from some level on.
        let last = if self.random.percent(50) { level } else { step };
        let steps = match Step::try_from(copies).unwrap_or(level).min(level) {
            _ if !program[slot.choice].each_level => step..=step,
            1 if self.random.percent(40) => step.min(last)..=last,
            1 if self.random.percent(40) => 1..=last,
            count => last.saturating_sub(count) + 1..=last.max(count),
        };
        for step in steps {
            if self.chooser_of(slot, step) != Some(Chooser::Player) {
                self.take(slot, step, pick, 1);
            }
        }
        if must_be_made(program, slot.choice) {
            self.follow_budgets();
        }
    }

    /// The choice and the step, out of a few, where the least speaks against a pick.
    fn best_place(
        &mut self,
        pick: PickId,
        latest: Step,
        prefers_late: bool,
    ) -> Option<(usize, ChoiceSlot, Step, PickId)> {
        let (program, level, entry) = (self.program, self.state.level.min(latest), self.evaluator().entry_of(pick));
        let takers = self.space.takers(entry).collect_vec();
        let mut best = None::<(usize, ChoiceSlot, Step, PickId)>;
        let last = if takers.iter().any(|choice| program[*choice].in_play) { self.now().min(latest) } else { level };
        let world = self.evaluator().at_step(last);
        let mut slots = self.evaluator().slots(world);
        slots.retain(|slot| takers.contains(&slot.choice) && (!program[slot.choice].in_play || last == self.now()));
        self.random.shuffle(&mut slots);
        let tries = PLACES_TRIED.max(slots.len());
        for (number, slot) in slots.into_iter().cycle().take(tries).enumerate() {
            let choice = &program[slot.choice];
            let step = match self.random.between(1, level.into()) as Step {
                _ if choice.in_play => last,
                _ if must_be_made(program, slot.choice) && !choice.each_level => {
                    (1..level).find(|step| self.has_slot(slot, *step)).unwrap_or(level)
                }
                _ if number == 0 && self.random.percent(if prefers_late { 85 } else { 50 }) => level,
                _ if number == 1 && self.random.percent(30) => 1,
                any => any,
            };
            let is_fixed =
                !is_list_choice(program, slot.choice) && self.chooser_of(slot, step) == Some(Chooser::Player);
            if is_fixed || !self.has_slot(slot, step) {
                continue;
            }
            let Some(pick) = self.draw_pick(pick, step, number % 2 == 1) else { continue };
            let flaws = self.try_pick(slot, step, pick).obstacles.iter().map(weight_of).sum::<usize>();
            if best.is_none_or(|(least, ..)| flaws < least) {
                best = Some((flaws, slot, step, pick));
            }
            if flaws == 0 {
                break;
            }
        }
        best
    }

    /// An entry that owns a choice which may take a pick. One that names the pick, or that it names, is likelier.
    fn owner_for(&mut self, pick: PickId) -> Option<EntryId> {
        let (space, program, entry) = (self.space, self.program, self.evaluator().entry_of(pick));
        let owners = space.takers(entry).flat_map(|choice| entries_under(program, &program[choice].owner));
        let owners = owners.copied().collect_vec();
        let is_near =
            |owner: &EntryId| space.mentions(entry).contains(owner) || space.mentioned_by(entry).contains(owner);
        let owner = owners[self.random.weighted(&owners, |owner| if is_near(owner) { 30.0 } else { 1.0 })?];
        // An owner that cannot be chosen may be granted by something that names it.
        if space.is_offered(owner) && self.random.percent(70) {
            return Some(owner);
        }
        let givers = space.mentioned_by(owner).iter().copied().filter(|giver| space.is_offered(*giver)).collect_vec();
        self.random.one_of(&givers).or(Some(owner))
    }
}

/// The weight of an obstacle that other picks can hardly remove.
const NOT_OFFERED: usize = 20;

pub(super) fn weight_of(obstacle: &Obstacle) -> usize {
    match obstacle {
        Obstacle::Overspends(_, balance) if balance.budget.to_f64() > 0.0 => 1,
        Obstacle::Found(Finding::PickNotAllowed { .. }) => NOT_OFFERED,
        _ => 3,
    }
}
