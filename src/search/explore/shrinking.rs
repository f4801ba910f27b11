//! Makes a character as small as it can while it still shows something.

use crate::{
    eval::{NOW, Step},
    program::Datum,
    search::{
        draft::{Draft, Line},
        space::{is_list_choice, must_be_made},
    },
};

/// The most work that one character takes.
const MOST_WORK: u64 = 150_000;

impl Draft<'_> {
    /// Lowers its level and takes lines out, for as long as it `shows` what it should.
    pub(super) fn shrink(&mut self, shows: &dyn Fn(&mut Self) -> bool) {
        // The numbers stay as they are, whatever becomes of their budgets.
        (self.work, self.state.budgets) = (0, None);
        self.state.budgeted.clear();
        let attempt = |draft: &mut Self, change: &dyn Fn(&mut Self)| {
            let snapshot = draft.snapshot();
            let is_kept = draft.has_work_left(MOST_WORK) && {
                change(draft);
                shows(draft)
            };
            if !is_kept {
                draft.restore(&snapshot);
            }
            is_kept
        };
        for _ in 0..3 {
            let before = self.snapshot();
            // Runs of lines go first, since most of a character has no part in it.
            let mut run = self.state.lines.len().max(1);
            while run > 0 {
                let mut end = self.state.lines.len();
                while end > 0 {
                    let start = end.saturating_sub(run);
                    attempt(self, &|draft| draft.drop_needless(start..end, run == 1));
                    end = start;
                }
                run /= 2;
            }
            for position in 0..self.state.lines.len() {
                let copies = self.state.lines[position].copies;
                (1..copies).any(|fewer| attempt(self, &|draft| draft.lines_mut()[position].copies = fewer));
            }
            let is_level = |line: &Line| self.space.is_level(line.target.definition);
            if let Some(Line { target, value: Datum::Int(level), .. }) =
                self.state.lines.iter().find(|line| is_level(line)).cloned()
            {
                (1..level).any(|lower| attempt(self, &|draft| draft.set(target, 1, Datum::Int(lower))));
            }
            (1..self.state.level).any(|level| {
                attempt(self, &|draft| draft.set_level(level)) || attempt(self, &|draft| draft.squeeze_into(level))
            });
            if (&before.lines, before.level) == (&self.state.lines, self.state.level) {
                break;
            }
        }
        self.picks_of_each_level().iter().any(|kept| attempt(self, &|draft| draft.take_throughout(kept)));
    }

    /// Takes out the lines at these positions. Those that a character needs go only one by one.
    fn drop_needless(&mut self, positions: std::ops::Range<usize>, is_alone: bool) {
        let (program, mut position) = (self.program, 0..);
        self.lines_mut().retain(|line| {
            let is_needed =
                must_be_made(program, line.target.definition) && program[line.target.definition].choice().is_some();
            !position.next().is_some_and(|at| positions.contains(&at)) || (is_needed && !is_alone)
        });
    }

    /// Goes to a lower level and keeps the later picks: those of lists at that level, and those of each level moved
    /// down.
    fn squeeze_into(&mut self, level: Step) {
        let (program, dropped) = (self.program, self.state.level - level);
        self.lines_mut().retain_mut(|line| {
            let id = line.target.definition;
            if program[id].each_level && !is_list_choice(program, id) {
                line.step = line.step.saturating_sub(dropped);
            } else if line.step != NOW {
                line.step = line.step.min(level);
            }
            line.step > 0
        });
        self.set_level(level);
    }
}
