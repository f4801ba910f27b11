//! Makes a draft legal again after a change: it adds what a new pick needs, and takes out what is in its way.

use itertools::Itertools;

use super::{
    draft::Draft,
    gaps::{Gauge, Hint, Lever},
    inputs::InputAt,
    placing::Placed,
    reads::Reads,
    space::{is_list_choice, must_be_made},
};
use crate::{
    builder::keys::InputOrChoice,
    eval::{ChoiceSlot, Chosen, Step},
    legality::{FailedRequirement, Finding, MissingLevels, Occasion},
    order::{Ordered, Reorder},
    program::{Datum, DefinitionId, PickId, Role},
};

/// How many times a repair adds something. Taking out always comes to an end, and is not counted.
const MOST_ADDITIONS: usize = 10;

/// How many steps a repair has in all.
const MOST_STEPS: usize = 40;

/// What a repair may do.
pub(super) struct Licence {
    /// The picks that have to stay. Those that it adds for them join them.
    kept: Vec<Placed>,
    /// Whether it may put another pick in the place of one that stays.
    may_replace: bool,
    /// It is done once the draft is no more illegal than this.
    tolerated: f64,
    additions: usize,
}

impl Licence {
    /// To change anything but these picks.
    pub fn to_change(kept: Vec<Placed>) -> Self {
        Self { kept, may_replace: true, tolerated: 0.0, additions: 0 }
    }

    /// Only to take out what is refused or overspent, but not these picks.
    pub fn to_make_room(kept: Vec<Placed>) -> Self {
        Self { additions: MOST_ADDITIONS, ..Self::to_change(kept) }
    }

    /// To add picks and to change free inputs, until the draft is no more illegal than `tolerated`.
    pub fn to_add(draft: &Draft, tolerated: f64) -> Self {
        let kept = draft.state.lines.iter().filter_map(|line| Some((line.target.slot(), line.value.pick()?))).collect();
        Self { kept, may_replace: false, tolerated, additions: 0 }
    }
}

impl Draft<'_> {
    /// Mends one error after the other, the earliest first. It may fail, and leave the draft anywhere.
    pub fn repair(&mut self, licence: &mut Licence) {
        let had_sheet = self.state.judgement.as_ref().is_some_and(|judgement| judgement.has_sheet);
        for _ in 0..MOST_STEPS {
            if self.state.budgets.is_some() {
                self.follow_budgets();
            }
            let judgement = if had_sheet { self.judge_with_sheet() } else { self.judge() };
            if self.drop_idle_lines(&judgement.findings, licence) {
                continue;
            }
            let errors = judgement.findings.iter().filter(|finding| self.objects_to(finding));
            let error = errors.min_by_key(|finding| finding.step().unwrap_or(Step::MAX));
            let is_mended = match error.filter(|_| judgement.illegality > licence.tolerated) {
                Some(error) => self.mend(error, licence),
                None => licence.may_replace && judgement.findings.iter().any(|finding| self.settle(finding)),
            };
            if !is_mended || licence.additions > MOST_ADDITIONS || self.limit.is_some() {
                return;
            }
        }
    }

    /// Takes out all at once the lines that are refused and need not stay, and those of picks that are gone.
    fn drop_idle_lines(&mut self, findings: &[Finding], licence: &Licence) -> bool {
        let first_step = findings.iter().filter(|finding| self.objects_to(finding)).filter_map(Finding::step).min();
        let idle = findings.iter().filter_map(|finding| match finding {
            Finding::NotTaken { place, .. } => self.line_at(*place),
            Finding::ValueNotAllowed { place, .. } => self.removable(*place, licence),
            _ if finding.step() == first_step => self.removable(finding.refused_copy()?.span, licence),
            _ => None,
        });
        let idle = idle.ordered().dedup().collect_vec();
        idle.iter().rev().for_each(|position| drop(self.lines_mut().remove(*position)));
        !idle.is_empty()
    }

    fn removable(&self, span: crate::source::Span, licence: &Licence) -> Option<usize> {
        self.line_at(span).filter(|position| self.may_remove(*position, licence))
    }

    fn may_remove(&self, position: usize, licence: &Licence) -> bool {
        let line = &self.state.lines[position];
        !line.value.pick().is_some_and(|pick| licence.kept.contains(&(line.target.slot(), pick)))
    }

    /// The positions of the lines that may go and that pass a test.
    fn removable_lines(&self, licence: &Licence, test: impl Fn(&super::draft::Line) -> bool) -> Vec<usize> {
        let positions = self.state.lines.iter().positions(test);
        positions.filter(|position| self.may_remove(*position, licence)).collect()
    }

    /// Gives what a finding says is missing, and says whether it could.
    fn settle(&mut self, finding: &Finding) -> bool {
        let Finding::NotGiven { definition, whose, levels, .. } = finding else { return false };
        let (target, lines) = (InputOrChoice::of(&mut self.evaluator(), *definition, *whose), self.state.lines.len());
        let steps = match levels {
            MissingLevels::Levels(levels) => levels.clone(),
            MissingLevels::NotByLevel if target.whose.is_some() && self.program[*definition].choice().is_some() => {
                (1..=self.state.level).find(|step| self.has_slot(target.slot(), *step)).into_iter().collect()
            }
            MissingLevels::NotByLevel => vec![1],
            MissingLevels::LevelZero => Vec::new(),
        };
        for step in steps {
            match self.program[*definition].role {
                Role::Input => self.give(InputAt { target, step }),
                Role::Choice(_) if self.chooser_of(target.slot(), step).is_none() => {
                    self.choose_single(target.slot(), step, false);
                }
                _ => {}
            }
        }
        self.state.lines.len() != lines
    }

    /// Takes one step against an error, and says whether there was one to take.
    fn mend(&mut self, error: &Finding, licence: &mut Licence) -> bool {
        match error {
            Finding::OverBudget { choice, owner, step, balance, .. } => {
                let excess = balance.spent.to_f64() - balance.budget.to_f64();
                self.mend_budget(ChoiceSlot { choice: *choice, owner: *owner }, *step, excess, licence)
            }
            Finding::TooManyCopies { copy, .. } => {
                let same = self.state.lines.iter().positions(|line| line.value == Datum::Pick(copy.pick)).collect_vec();
                let own = self.line_at(copy.span).filter(|own| self.state.lines[*own].copies > 1);
                own.or(same.first().copied()).map(|position| self.drop_copies(position, 1)).is_some()
            }
            Finding::Unmet { failure, occasion, .. } => {
                let copy = error.refused_copy();
                let latest = match occasion {
                    Occasion::Finished => self.state.level,
                    _ => error.step().unwrap_or(1),
                };
                copy.is_some_and(|copy| self.random.percent(25) && self.postpone(copy))
                    || self.meet(failure, latest, licence)
            }
            Finding::PickNotAllowed { copy, .. } => {
                (self.random.percent(50) && self.postpone(copy))
                    || self.stir(self.space.reads_of_definition(copy.choice), copy.step(), licence)
            }
            _ => {
                let program = self.program;
                let lines = self.removable_lines(licence, |line| program[line.target.definition].choice().is_some());
                licence.additions += 1;
                self.random.one_of(&lines).map(|position| self.drop_copies(position, usize::MAX)).is_some()
            }
        }
    }

    fn mend_budget(&mut self, slot: ChoiceSlot, step: Step, excess: f64, licence: &mut Licence) -> bool {
        let each_level = self.program[slot.choice].each_level;
        let is_paid = |line: &super::draft::Line| {
            line.target.slot() == slot && line.step <= step && (line.step == step || !each_level)
        };
        let lines = self.removable_lines(licence, is_paid);
        let last = self.state.level;
        // What is paid for too early may wait, if the budget has room for it in the end.
        let may_wait = !each_level && step < last && self.left(slot, last).is_some_and(|left| left >= 0.0);
        if lines.is_empty() || may_wait || self.random.percent(5) {
            let own = self.state.lines.iter().positions(is_paid).collect_vec();
            licence.additions += 1;
            if let Some(position) =
                self.random.one_of(&own).filter(|_| step < last && (may_wait || self.random.percent(50)))
            {
                let later = self.random.between(i64::from(step) + 1, last.into()) as Step;
                self.move_line(position, later);
                return true;
            }
            if self.stir(self.space.reads_of_definition(slot.choice), step, licence) {
                return true;
            }
        }
        let many =
            own_or(&lines, || self.state.lines.iter().positions(|line| is_paid(line) && line.copies > 1).collect());
        let copies = self.random.between(1, excess.ceil() as i64).max((excess / 2.0) as i64) as usize;
        self.random.one_of(&many).map(|position| self.drop_copies(position, copies)).is_some()
    }

    /// Puts a line at another step.
    pub fn move_line(&mut self, position: usize, step: Step) {
        let line = self.lines_mut().remove(position);
        line.value.pick().into_iter().for_each(|pick| self.take(line.target.slot(), step, pick, line.copies));
    }

    /// Takes a copy at a later level instead, if there is one.
    fn postpone(&mut self, copy: &Chosen) -> bool {
        let (last, is_single) = (self.state.level, must_be_made(self.program, copy.choice));
        let Some(position) = self.line_at(copy.span).filter(|_| copy.step() < last) else { return false };
        if is_single && !self.program[copy.choice].each_level {
            return false;
        }
        let later = if self.random.percent(50) {
            last
        } else {
            self.random.between(i64::from(copy.step()) + 1, last.into()) as Step
        };
        if is_single && self.chooser_of(copy.slot(), later) == Some(super::draft::Chooser::Player) {
            return false;
        }
        self.move_line(position, later);
        true
    }

    /// Takes a step towards a requirement that fails, with picks of a level up to `latest`.
    fn meet(&mut self, failure: &FailedRequirement, latest: Step, licence: &mut Licence) -> bool {
        let (reads, before) = (self.space.reads_of_requirement(failure.asked.requirement), self.judge());
        let mut inputs = self.free_inputs();
        inputs.retain(|input| reads.has(input.target.definition));
        let is_about_inputs = inputs.iter().any(|input| reads.is_about(input.target.definition));
        inputs.retain(|input| !is_about_inputs || reads.is_about(input.target.definition));
        if !inputs.is_empty() && self.random.percent(if is_about_inputs { 60 } else { 10 }) {
            licence.additions += 2;
            self.tune(&inputs);
            if self.judge().illegality < before.illegality {
                return true;
            }
        }
        let mut evaluator = self.evaluator();
        let mut gauge = Gauge::new(&mut evaluator);
        gauge.of_requirement(failure.asked, failure.world);
        let hints = gauge.hints;
        (self.random.percent(90) && self.follow(&hints, latest, licence)) || self.stir(reads, latest, licence)
    }

    /// Does what one of these hints says, and says whether it could.
    pub fn follow(&mut self, hints: &[Hint], latest: Step, licence: &mut Licence) -> bool {
        let mut hints = hints.to_vec();
        self.random.shuffle(&mut hints);
        // An input that is free costs nothing, as a pick does.
        if self.taste.varies_all && self.random.percent(60) {
            hints.reorder_by_key(|hint| matches!(hint.lever, Lever::Pick(_)));
        }
        hints.into_iter().any(|hint| {
            let copies = if self.random.percent(70) { hint.gap.clamp(1.0, 1e3).ceil() as usize } else { 1 };
            let pick = match hint.lever {
                Lever::Pick(pick) => pick,
                Lever::Input(input) => {
                    let has_moved = self.pull(input, &hint);
                    licence.additions += usize::from(has_moved);
                    return has_moved;
                }
            };
            if hint.wants_more {
                return hint.step > 0 && self.add_for(pick, copies, latest.min(hint.step), licence);
            }
            let lines = self
                .lines_with(pick)
                .into_iter()
                .filter(|position| self.may_remove(*position, licence) || self.state.lines[*position].copies > copies);
            let lines = lines.collect_vec();
            self.random.one_of(&lines).map(|position| self.drop_copies(position, copies)).is_some()
        })
    }

    /// The positions of the lines that choose a pick, or any pick of a bare entry.
    fn lines_with(&mut self, general: PickId) -> Vec<usize> {
        let picks = self.state.lines.iter().map(|line| line.value.pick()).collect_vec();
        let evaluator = self.evaluator();
        let covers = |pick| pick == general || PickId::from(evaluator.entry_of(pick)) == general;
        picks.into_iter().positions(|pick| pick.is_some_and(covers)).collect()
    }

    /// Adds a pick for the sake of another, unless that takes the place of one that has to stay.
    fn add_for(&mut self, pick: PickId, copies: usize, latest: Step, licence: &mut Licence) -> bool {
        let (space, entry, snapshot) = (self.space, self.evaluator().entry_of(pick), self.snapshot());
        let pick = match space.is_offered(entry) && (self.random.percent(85) || !self.program[entry].grantable) {
            true => pick,
            false if !self.program[entry].grantable => return false,
            false => {
                let givers = space.mentioned_by(entry).iter().filter(|giver| !self.program[**giver].grants.is_empty());
                let Some(giver) = self.random.one_of(&givers.collect_vec()) else { return false };
                PickId::from(*giver)
            }
        };
        if self.lines_with(pick).iter().any(|position| self.state.lines[*position].step <= latest)
            && !self.is_repeatable(pick, latest.min(self.state.level))
        {
            return false;
        }
        let placed = self.place(pick, copies, latest);
        let stays = |(slot, pick): &Placed| {
            self.state.lines.iter().any(|line| line.target.slot() == *slot && line.value == Datum::Pick(*pick))
        };
        let replaces = placed.iter().any(|(slot, _)| must_be_made(self.program, slot.choice));
        if placed.is_empty() || !licence.kept.iter().all(stays) || (replaces && !licence.may_replace) {
            self.restore(&snapshot);
            return false;
        }
        licence.kept.extend(placed);
        licence.additions += 1;
        true
    }

    /// Adds or takes out something that these formulas depend on, at random.
    fn stir(&mut self, reads: &Reads, latest: Step, licence: &mut Licence) -> bool {
        let (space, program) = (self.space, self.program);
        let entries = self.state.lines.iter().map(|line| line.value.pick()).collect_vec();
        let entries = entries.into_iter().map(|pick| Some(self.evaluator().entry_of(pick?))).collect_vec();
        let is_read = |choice: DefinitionId, entry| reads.is_about(choice) || reads.nearness(entry) > 0.2;
        let lines = self.state.lines.iter().zip(entries).positions(|(line, entry)| {
            let id = line.target.definition;
            line.step <= latest && program[id].choice().is_some() && entry.is_some_and(|entry| is_read(id, entry))
        });
        let lines = lines.filter(|position| self.may_remove(*position, licence)).collect_vec();
        licence.additions += 1;
        if let Some(position) = self.random.one_of(&lines).filter(|_| self.random.percent(50)) {
            self.drop_copies(position, usize::MAX);
            return true;
        }
        let offered = space.offered.iter().map(|&entry| (entry, space.nearness(reads, entry)));
        let offered = offered.filter(|(entry, nearness)| {
            *nearness > 0.0 && (licence.may_replace || space.takers(*entry).any(|id| is_list_choice(program, id)))
        });
        let offered = offered.collect_vec();
        self.work += program.entries.len() as u64 / 32;
        (0..3).any(|_| {
            let drawn = self.random.weighted(&offered, |(_, nearness)| *nearness);
            drawn.is_some_and(|position| self.add_for(offered[position].0.into(), 1, latest, licence))
        })
    }
}

/// These positions, or else those others.
fn own_or(own: &[usize], others: impl FnOnce() -> Vec<usize>) -> Vec<usize> {
    if own.is_empty() { others() } else { own.to_vec() }
}
