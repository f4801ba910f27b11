//! Improves a draft by many small changes, each followed by a repair.

use std::{cmp::Ordering, sync::Arc};

use itertools::Itertools;

use super::{
    draft::{Draft, Line, Snapshot},
    gaps::Gauge,
    inputs::InputAt,
    judging::Judgement,
    prospects::Prospects,
    repair::Licence,
    space::{is_list_choice, is_one_of_each_level},
};
use crate::{
    eval::Step,
    program::{DefinitionId, PickId, Program},
};

/// How many entries are tried for what they would add: now and then, when a climb to a goal sets out, and at its end.
const SCANNED: (usize, usize, usize) = (40, 240, 1_000);

/// After so many changes, it tries more entries.
const CHANGES_BETWEEN_SCANS: usize = 40;

/// After so many changes without a new best, the climb goes back to the best.
const LONGEST_WALK: usize = 80;

/// The most work of one push.
const WORK_OF_A_PUSH: u64 = 20_000;

/// One line of search: a draft, the best that it has been, and what it has learned.
#[derive(Clone)]
pub(super) struct Climb<'s> {
    pub draft: Draft<'s>,
    pub best: Snapshot,
    pub best_judgement: Arc<Judgement>,
    /// How many changes it has tried since its best.
    pub idle: usize,
    prospects: Prospects,
    /// The work that the draft has to have done before the next push, so that pushes take half of all at most.
    next_push: u64,
}

/// One step of a climb.
#[derive(Clone, Copy)]
enum Change {
    Any,
    /// Only a push.
    Push,
    /// So many copies of this pick.
    Take(PickId, usize),
}

impl<'s> Climb<'s> {
    pub fn new(mut draft: Draft<'s>) -> Self {
        let (best_judgement, prospects) = (draft.judge_with_sheet(), Prospects::new(&draft));
        Self { best: draft.snapshot(), best_judgement, draft, idle: 0, prospects, next_push: 0 }
    }

    /// Whether nothing can be better.
    pub fn is_done(&self) -> bool {
        self.draft.space.aims.goal.is_none() && self.best_judgement.is_acceptable()
    }

    /// Climbs until the draft has done so much work, or has tried so many changes since its best. It ends at its best.
    pub fn run(&mut self, work: u64, patience: usize) {
        // Conditions mostly say themselves what they lack, so for them a scan can wait.
        let first_scan = if self.draft.space.aims.goal.is_some() { 0 } else { CHANGES_BETWEEN_SCANS / 4 };
        let mut tried = 0;
        self.next_push = 0;
        while self.draft.has_work_left(work) && self.idle < patience && !self.is_done() {
            if tried % CHANGES_BETWEEN_SCANS == first_scan {
                self.prospects.scan(&mut self.draft, if tried == 0 { SCANNED.1 } else { SCANNED.0 });
                self.step(Change::Push);
            }
            (tried, self.idle) = (tried + 1, self.idle + 1);
            self.step(Change::Any);
            if self.idle % LONGEST_WALK == LONGEST_WALK - 1 {
                self.draft.restore(&self.best);
            }
        }
        self.draft.restore(&self.best);
    }

    /// Leaves nothing obvious to chance: tries on the best each pick that would help, and each other race or class,
    /// until none is better or the draft has done so much work.
    pub fn try_the_obvious(&mut self, work: u64) {
        let (space, level) = (self.draft.space, usize::from(self.draft.state.level));
        let singles = space.offered.iter().filter(|entry| space.is_single(**entry)).map(|&entry| {
            let is_of_each_level = space.takers(entry).any(|choice| is_one_of_each_level(space.program, choice));
            Change::Take(entry.into(), if is_of_each_level { level } else { 1 })
        });
        let mut tried = None;
        while self.draft.has_work_left(work) && !tried.is_some_and(|tried| Arc::ptr_eq(&tried, &self.best_judgement)) {
            tried = Some(self.best_judgement.clone());
            self.prospects.scan(&mut self.draft, SCANNED.2);
            let helpful = self.prospects.take_known().into_iter().map(|pick| Change::Take(pick, 1)).collect_vec();
            // Where a pick is put, and what gives way, is still chance. So each has a second try.
            for change in [Change::Push].into_iter().chain(helpful.clone()).chain(singles.clone()).chain(helpful) {
                if self.draft.has_work_left(work) {
                    self.next_push = 0;
                    self.step(change);
                    self.draft.restore(&self.best);
                }
            }
        }
    }

    fn step(&mut self, change: Change) {
        let (program, before, snapshot) = (self.draft.program, self.draft.judge(), self.draft.snapshot());
        let mut prospect = None;
        match change {
            Change::Any => self.change(&before, &mut prospect),
            Change::Push => {}
            Change::Take(pick, copies) => {
                let placed = self.draft.place(pick, copies, self.draft.state.level);
                self.draft.repair(&mut Licence::to_change(placed));
            }
        }
        self.draft.follow_budgets();
        let changed = self.draft.judge();
        let is_sound = changed.is_as_legal_as(&before) && changed.missing <= before.missing;
        // Another race or class shows its worth only with the numbers that suit it.
        let has_turned = !single_picks(program, &snapshot).eq(single_picks(program, &self.draft.state));
        if is_sound && (matches!(change, Change::Push) || has_turned || changed.compare(&before).is_gt()) {
            self.push();
        }
        let after = self.draft.judge();
        let order = after.compare(&before);
        let has_grown = self.draft.state.lines.len() > snapshot.lines.len();
        let stays = match order {
            Ordering::Greater => true,
            Ordering::Equal => !has_grown || has_turned || self.draft.random.percent(30),
            Ordering::Less => is_sound && self.idle > 20 && self.draft.random.percent(4),
        };
        prospect.into_iter().for_each(|pick| self.prospects.note(pick, order.is_gt()));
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

    fn push(&mut self) {
        let start = self.draft.work;
        if start >= self.next_push && (self.draft.space.aims.goal.is_some() || self.draft.judge().shortfall > 0.0) {
            self.draft.push(&self.prospects.counted, start + WORK_OF_A_PUSH);
            self.next_push = self.next_push.max(start.saturating_sub(WORK_OF_A_PUSH)) + 2 * (self.draft.work - start);
        }
    }

    /// Makes one change, and repairs what it breaks.
    fn change(&mut self, before: &Judgement, prospect: &mut Option<PickId>) {
        let (level, inputs) = (self.draft.state.level, self.draft.free_inputs());
        let mut licence = Licence::to_change(Vec::new());
        let share_of_inputs = if self.draft.space.offered.is_empty() { 100 } else { 30 };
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
                    *prospect = self.prospects.draw_known(&mut self.draft).filter(|_| kind < 12);
                    let Some(pick) = prospect.or_else(|| self.prospects.draw_entry(&mut self.draft)) else { return };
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

    /// An entry that names this one or is named by it, or else any that may matter.
    fn partner_of(&mut self, pick: PickId) -> Option<PickId> {
        let (space, entry) = (self.draft.space, self.draft.evaluator().entry_of(pick));
        let named = space.mentions(entry).iter().chain(space.mentioned_by(entry));
        let named = named.copied().filter(|other| space.is_offered(*other)).collect_vec();
        let named = self.draft.random.one_of(&named).filter(|_| self.draft.random.percent(60));
        named.map(PickId::from).or_else(|| self.prospects.draw_entry(&mut self.draft))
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
}

/// The lines of the choices that take one pick.
fn single_picks<'a>(program: &'a Program, state: &'a Snapshot) -> impl Iterator<Item = &'a Line> {
    let is_single = |id: DefinitionId| program[id].choice().is_some() && !is_list_choice(program, id);
    state.lines.iter().filter(move |line| is_single(line.target.definition))
}
