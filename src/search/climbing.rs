//! Improves a draft by many small changes, each followed by a repair.

use itertools::Itertools;

use super::{
    draft::{Draft, Snapshot},
    gaps::Gauge,
    inputs::InputAt,
    judging::{Judgement, goal_in},
    repair::Licence,
    space::{is_list_choice, must_be_made},
};
use crate::{
    eval::{Step, Trial},
    program::{EntryId, PickId},
};

/// How many entries are tried at once for what they would add to the goal.
const SCANNED: usize = 60;

/// After so many changes without a new best, the climb goes back to the best.
const LONGEST_WALK: usize = 80;

/// A pick that would raise the goal.
#[derive(Clone)]
struct Prospect {
    pick: PickId,
    gain: f64,
    /// How often it has been tried in vain.
    failures: u32,
}

/// One line of search: a draft, the best that it has been, and what it has learned.
#[derive(Clone)]
pub(super) struct Climb<'s> {
    pub draft: Draft<'s>,
    pub best: Snapshot,
    pub best_judgement: std::sync::Arc<Judgement>,
    /// How many changes it has tried since its best.
    pub idle: usize,
    /// The entries that may be taken, each with how likely it is to matter.
    entries: Vec<(EntryId, f64)>,
    prospects: Vec<Prospect>,
}

impl<'s> Climb<'s> {
    pub fn new(mut draft: Draft<'s>) -> Self {
        let (space, best_judgement) = (draft.space, draft.judge_with_sheet());
        let reads = space.reads_of_aims();
        let weight = |entry| {
            let of_choice =
                space.takers(entry).any(|choice| reads.is_about(choice) || must_be_made(space.program, choice));
            0.02 + reads.nearness(entry) + if of_choice { 0.3 } else { 0.0 }
        };
        let entries = space.offered().into_iter().map(|entry| (entry, weight(entry))).collect();
        Self { best: draft.snapshot(), best_judgement, draft, idle: 0, entries, prospects: Vec::new() }
    }

    /// Whether nothing can be better.
    pub fn is_done(&self) -> bool {
        self.draft.space.aims.goal.is_none() && self.best_judgement.is_acceptable()
    }

    /// Climbs until the draft has done so much work, or has tried so many changes since its best. It ends at its best.
    pub fn run(&mut self, work: u64, patience: usize) {
        let mut tried = 0usize;
        while self.draft.has_work_left(work) && self.idle < patience && !self.is_done() {
            if tried.is_multiple_of(40) {
                self.scan(if tried == 0 { 8 * SCANNED } else { SCANNED });
            }
            (tried, self.idle) = (tried + 1, self.idle + 1);
            self.step();
            if self.idle % LONGEST_WALK == LONGEST_WALK - 1 {
                self.draft.restore(&self.best);
            }
        }
        self.draft.restore(&self.best);
    }

    fn step(&mut self) {
        let (before, snapshot) = (self.draft.judge(), self.draft.snapshot());
        let mut prospect = None;
        self.change(&before, &mut prospect);
        self.draft.follow_budgets();
        let after = self.draft.judge();
        let order = after.compare(&before);
        let is_sound = after.illegality <= before.illegality && after.missing <= before.missing;
        let has_grown = self.draft.state.lines.len() > snapshot.lines.len();
        let stays = match order {
            std::cmp::Ordering::Greater => true,
            std::cmp::Ordering::Equal => !has_grown || self.draft.random.percent(30),
            std::cmp::Ordering::Less => is_sound && self.idle > 20 && self.draft.random.percent(4),
        };
        if let Some(known) = self.prospects.iter_mut().find(|known| Some(known.pick) == prospect) {
            known.failures = if order.is_gt() { 0 } else { known.failures + 1 };
        }
        if after.compare(&self.best_judgement).is_gt() {
            // An error may hide in a value that no rule reads.
            let whole = self.draft.judge_with_sheet();
            if whole.compare(&self.best_judgement).is_le() {
                return self.draft.restore(&snapshot);
            }
            (self.best, self.best_judgement, self.idle) = (self.draft.snapshot(), whole, 0);
        } else if !stays {
            self.draft.restore(&snapshot);
        }
    }

    /// Makes one change, and repairs what it breaks.
    fn change(&mut self, before: &Judgement, prospect: &mut Option<PickId>) {
        let (level, inputs) = (self.draft.state.level, self.draft.free_inputs());
        let mut licence = Licence::to_change(Vec::new());
        let share_of_inputs = if self.entries.is_empty() { 100 } else { 30 };
        if before.shortfall > 0.0 && self.draft.random.percent(60) && self.follow_conditions(&mut licence) {
        } else if !inputs.is_empty() && self.draft.random.percent(share_of_inputs) {
            let (legality, lines) = (before.illegality, self.draft.state.lines.clone());
            self.draft.nudge(&inputs);
            if self.draft.judge().value > before.value {
                // What has raised the goal stays, and the other inputs pay for it.
                let is_new = |input: &InputAt| {
                    self.draft.state.lines.iter().any(|line| line.target == input.target && !lines.contains(line))
                };
                let others = inputs.iter().copied().filter(|input| !is_new(input)).collect_vec();
                self.draft.tune(&others);
            }
            // Most such changes overspend, and the next is cheaper than a repair.
            if self.draft.judge().illegality > legality && self.draft.random.percent(85) {
                return;
            }
        } else {
            match self.draft.random.below(20) {
                0..2 => self.drop_something(),
                2 => self.move_something(),
                kind => {
                    let Some(pick) = self.draw_entry(kind < 12, prospect) else { return };
                    let copies = if self.draft.random.percent(60) { 1 } else { 1 << self.draft.random.between(1, 5) };
                    let mut placed = self.draft.place(pick, copies, level);
                    // Two picks may pay only together.
                    if let Some(partner) = self.partner_of(pick).filter(|_| kind.is_multiple_of(3)) {
                        placed.extend(self.draft.place(partner, 1, level));
                    }
                    licence = Licence::to_change(placed);
                }
            }
        }
        self.draft.repair(&mut licence);
    }

    fn follow_conditions(&mut self, licence: &mut Licence) -> bool {
        let (space, sought, now) = (self.draft.space, self.draft.taste.sought, self.draft.now());
        let mut evaluator = self.draft.evaluator();
        let world = evaluator.now();
        let mut gauge = Gauge::new(&mut evaluator);
        space.aims.conditions.iter().for_each(|condition| _ = gauge.of_condition(condition, world));
        sought.into_iter().for_each(|entry| _ = gauge.of_having(entry.into(), world));
        let mut hints = gauge.hints;
        if self.draft.random.percent(40) {
            hints.truncate(1);
        } else if hints.len() > 1 {
            hints.remove(0);
        }
        self.draft.follow(&hints, now, licence)
    }

    fn draw_entry(&mut self, is_promising: bool, prospect: &mut Option<PickId>) -> Option<PickId> {
        let weight = |known: &Prospect| known.gain.sqrt() / f64::from(1 + known.failures);
        if let Some(position) = self.draft.random.weighted(&self.prospects, weight).filter(|_| is_promising) {
            *prospect = Some(self.prospects[position].pick);
            return *prospect;
        }
        Some(self.entries[self.draft.random.weighted(&self.entries, |(_, weight)| *weight)?].0.into())
    }

    /// An entry that names this one or is named by it, or else any that may matter.
    fn partner_of(&mut self, pick: PickId) -> Option<PickId> {
        let (space, entry) = (self.draft.space, self.draft.evaluator().entry_of(pick));
        let named = space.mentions(entry).iter().chain(space.mentioned_by(entry));
        let named = named.copied().filter(|other| space.is_offered(*other)).collect_vec();
        let named = self.draft.random.one_of(&named).filter(|_| self.draft.random.percent(60));
        named.map(PickId::from).or_else(|| self.draw_entry(false, &mut None))
    }

    fn drop_something(&mut self) {
        for _ in 0..1 + self.draft.random.below(2) {
            let program = self.draft.program;
            let chosen =
                self.draft.state.lines.iter().positions(|line| program[line.target.definition].choice().is_some());
            let chosen = chosen.collect_vec();
            if let Some(position) = self.draft.random.one_of(&chosen) {
                let copies = 1 + self.draft.random.below(self.draft.state.lines[position].copies);
                self.draft.drop_copies(position, copies);
            }
        }
    }

    fn move_something(&mut self) {
        let (program, level) = (self.draft.program, self.draft.state.level);
        let lines = self.draft.state.lines.iter().positions(|line| {
            let id = line.target.definition;
            is_list_choice(program, id) && !program[id].in_play
        });
        let lines = lines.collect_vec();
        if let Some(position) = self.draft.random.one_of(&lines) {
            let step = self.draft.random.between(1, level.into()) as Step;
            self.draft.move_line(position, step);
        }
    }

    /// Tries some entries on the draft as it is, legal or not, and remembers those that would raise the goal.
    fn scan(&mut self, count: usize) {
        let (space, program, level) = (self.draft.space, self.draft.program, self.draft.state.level);
        if space.aims.goal.is_none() {
            return;
        }
        let slots = self.draft.slots(level);
        for _ in 0..count.min(2 * self.entries.len()) {
            let Some(entry) = self.draw_entry(false, &mut None) else { return };
            let takes_it = |slot: &&crate::eval::ChoiceSlot| space.takers(EntryId(entry.0)).contains(&slot.choice);
            let Some(&slot) = slots.iter().find(takes_it) else { continue };
            let is_bold = self.draft.random.percent(50);
            let Some(pick) = self.draft.draw_pick(entry, level, is_bold) else { continue };
            let step = if program[slot.choice].each_level { level } else { self.draft.now() };
            self.draft.work += 8;
            let mut evaluator = self.draft.evaluator();
            let [without, with] = [Trial::default(), Trial::adding(slot, pick)].map(|trial| {
                let world = evaluator.on_trial(step, trial);
                goal_in(&mut evaluator, space, world).map(|value| value.to_f64())
            });
            let gain = with.map_or(0.0, |with| without.map_or(1.0, |without| with - without));
            if gain > 0.0 && !self.prospects.iter().any(|known| known.pick == pick) {
                self.prospects.push(Prospect { pick, gain, failures: 0 });
            }
        }
    }
}
