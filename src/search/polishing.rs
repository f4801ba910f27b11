//! Makes the result of a climb look like a character that someone has built: no leftovers, and nothing put off.

use itertools::Itertools;

use super::{
    draft::Draft,
    filling::Extent,
    space::{is_list_choice, is_one_of_each_level, must_be_made},
};

impl Draft<'_> {
    /// Makes a change, and takes it back if the draft is then worse.
    fn unless_worse(&mut self, change: impl FnOnce(&mut Self)) -> bool {
        let (before, snapshot) = (self.judge(), self.snapshot());
        change(self);
        let after = self.judge();
        let is_idle = |finding: &_| matches!(finding, crate::legality::Finding::NotTaken { .. });
        let is_kept = after.compare(&before).is_ge() && !after.findings.iter().any(is_idle);
        if !is_kept {
            self.restore(&snapshot);
        }
        is_kept
    }

    /// Drops the picks that add nothing, stays with one pick at each level where it can, and takes each as early as it
    /// can.
    pub fn simplify(&mut self) {
        let program = self.program;
        for position in (0..self.state.lines.len()).rev() {
            let id = self.state.lines[position].target.definition;
            if program[id].choice().is_some() && !must_be_made(program, id) {
                self.unless_worse(|draft| draft.drop_copies(position, usize::MAX));
            }
        }
        let each_level = self.state.lines.iter().filter(|line| is_one_of_each_level(program, line.target.definition));
        for kept in each_level.unique_by(|line| (line.target, line.value.clone())).cloned().collect_vec() {
            if self.unless_worse(|draft| draft.take_throughout(&kept)) {
                break;
            }
        }
        let mut lines = self.state.lines.clone();
        lines.sort_by_key(|line| line.step);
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
                let has_room = self.slots(step).contains(&line.target.slot())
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
