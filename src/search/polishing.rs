//! Makes the result of a climb look like a character that someone has built: no leftovers, and nothing put off.

use super::{
    draft::{Draft, Line},
    filling::Extent,
    space::{is_list_choice, is_one_of_each_level, must_be_made},
};
use crate::{builder::keys::InputOrChoice, legality::Finding, order::Reorder};

impl Draft<'_> {
    /// Makes a change, and takes it back if the draft is then worse.
    fn unless_worse(&mut self, change: impl FnOnce(&mut Self)) -> bool {
        let is_idle = |finding: &_| matches!(finding, Finding::NotTaken { .. });
        let change = |draft: &mut Self| {
            change(draft);
            true
        };
        self.attempt(change, |after, before| after.compare(before).is_ge() && !after.findings.iter().any(is_idle))
    }

    /// Drops the picks and the copies that add nothing.
    pub fn drop_idle_picks(&mut self) {
        let program = self.program;
        for position in (0..self.state.lines.len()).rev() {
            let Line { target: InputOrChoice { definition: id, .. }, copies, .. } = self.state.lines[position];
            if program[id].choice().is_none()
                || must_be_made(program, id)
                || self.unless_worse(|draft| draft.drop_copies(position, copies))
            {
                continue;
            }
            for fewer in (0..=copies.ilog2()).rev().map(|power| 1 << power) {
                if fewer < self.state.lines[position].copies {
                    self.unless_worse(|draft| draft.drop_copies(position, fewer));
                }
            }
        }
    }

    /// Drops those, stays with one pick at each level where it can, and takes each as early as it can.
    pub fn simplify(&mut self) {
        let program = self.program;
        self.drop_idle_picks();
        self.picks_of_each_level().iter().any(|kept| self.unless_worse(|draft| draft.take_throughout(kept)));
        let mut lines = self.state.lines.clone();
        lines.reorder_by_key(|line| line.step);
        for line in lines.iter().filter(|line| is_one_of_each_level(program, line.target.definition)) {
            let earlier =
                self.state.lines.iter().find(|other| (other.target, other.step + 1) == (line.target, line.step));
            if let Some(pick) =
                earlier.filter(|earlier| earlier.value != line.value).and_then(|earlier| earlier.value.pick())
            {
                self.unless_worse(|draft| draft.take(line.target.slot(), line.step, pick, 1));
            }
        }
        for line in lines.iter().filter(|line| program[line.target.definition].choice().is_some()) {
            let id = line.target.definition;
            if must_be_made(program, id) || (program[id].each_level && !is_list_choice(program, id)) {
                continue;
            }
            for step in 1..line.step.min(self.state.level + 1) {
                let Some(position) = self.state.lines.iter().position(|other| other == line) else { break };
                let has_room = self.has_slot(line.target.slot(), step)
                    && self.left(line.target.slot(), step).is_none_or(|left| left > 0.0);
                if has_room && self.unless_worse(|draft| draft.move_line(position, step)) {
                    break;
                }
            }
        }
    }

    /// Spends what is left on picks that do the aims no harm.
    pub fn top_up(&mut self) {
        let (before, snapshot) = (self.judge_with_sheet(), self.snapshot());
        for _ in 0..3 {
            self.fill_up_to(self.state.level, Extent::Whole);
            if self.judge_with_sheet().compare(&before).is_ge() {
                return;
            }
            self.restore(&snapshot);
        }
    }
}
