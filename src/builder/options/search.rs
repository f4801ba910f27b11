//! Finds the few legal picks of an entry that has too many to list.

use super::arguments::allowed_values;
use crate::{
    eval::Frame,
    legality::{CandidateTrials, Messages, Obstacle},
    limit::Limit,
    program::{Datum, EntryId, PickId, Program, Term, TermKind},
};

/// The most picks of one entry that are tried.
const MOST_SEARCHED: usize = 10_000;

/// The most legal picks that are named. With more, a player can hardly go wrong.
const MOST_NAMED: usize = 100;

/// The picks that tell whether an entry can be taken: all legal ones, or else the one with the fewest obstacles.
/// Nothing if many are legal, if they cannot all be tried, or if the entry alone already says why none is.
pub(super) fn telling_picks(trials: &mut CandidateTrials, entry: EntryId) -> Option<Vec<PickId>> {
    let (program, messages) = (trials.evaluator.program, std::mem::replace(&mut trials.messages, Messages::Skipped));
    let without_arguments = trials.try_pick(entry.into()).obstacles;
    let mut search = Search {
        entry,
        ignores_budgets: without_arguments.iter().any(Obstacle::is_budget),
        work_before: trials.evaluator.work_done(),
        tried: 0,
        legal: Vec::new(),
        nearest: None,
    };
    let is_complete = search.complete(trials, vec![None; program[entry].options.len()], 1).is_some();
    trials.messages = messages;
    let nearest = search.nearest.filter(|_| without_arguments.iter().all(Obstacle::is_budget));
    let picks = if search.legal.is_empty() { vec![nearest?.1] } else { search.legal };
    is_complete.then_some(picks)
}

/// Whether an obstacle to a pick that lacks arguments stays, whatever they will be.
fn is_final(program: &Program, obstacle: &Obstacle) -> bool {
    matches!(obstacle, Obstacle::Unmet(failure) if !reads_whole_pick(&program[failure.asked.requirement].condition))
}

/// Whether a condition may tell one pick from another without reading an option, as `it == Focus(Axes)` does.
fn reads_whole_pick(term: &Term) -> bool {
    let is_pick = |term: &Term| matches!(term.kind, TermKind::This | TermKind::Local(_));
    if matches!(&term.kind, TermKind::Field(owner, _) | TermKind::IsKind(owner, _) if is_pick(owner)) {
        return false;
    }
    let mut found = is_pick(term);
    term.for_each_part(|part, _| found |= reads_whole_pick(part));
    found
}

/// What has come of trying the picks of one entry.
struct Search {
    entry: EntryId,
    /// Whether a budget is in the way of every pick, and so tells none from another.
    ignores_budgets: bool,
    work_before: usize,
    tried: usize,
    legal: Vec<PickId>,
    /// The barred pick with the fewest obstacles besides budgets, and their number.
    nearest: Option<(usize, PickId)>,
}

impl Search {
    /// Tries every way to fill in the missing arguments, one of about `ways` such calls. Nothing if it gives up.
    fn complete(&mut self, trials: &mut CandidateTrials, arguments: Vec<Option<Datum>>, ways: usize) -> Option<()> {
        // One entry may take as much work as one value.
        Limit::ValueWork.check(trials.evaluator.work_done() - self.work_before).ok()?;
        let (entry, world) = (&trials.evaluator.program[self.entry], trials.evaluator.at_step(trials.step));
        let span = entry.about.span;
        let pick =
            trials.evaluator.ask(world, span, |this| this.make_pick(self.entry, arguments.clone(), span)).0.ok()?;
        let Some(missing) = trials.evaluator.arguments_of(pick).iter().position(Option::is_none) else {
            return self.try_pick(trials, pick);
        };
        // What an option allows may depend on the arguments before it.
        let frame = Frame { this: Some(pick), ..Frame::of_sheet(world) };
        let mut values = allowed_values(trials.evaluator, frame, entry.options[missing], MOST_SEARCHED)?;
        if trials.try_pick(pick).obstacles.iter().any(|obstacle| is_final(trials.evaluator.program, obstacle)) {
            // One of these picks can stand for them all.
            values.truncate(1);
        }
        let ways = Some(ways * values.len()).filter(|ways| *ways <= MOST_SEARCHED)?;
        values.into_iter().try_for_each(|value| {
            let mut arguments = arguments.clone();
            arguments[missing] = Some(value);
            crate::stack::deeper(|| self.complete(trials, arguments, ways))
        })
    }

    fn try_pick(&mut self, trials: &mut CandidateTrials, pick: PickId) -> Option<()> {
        let obstacles = trials.try_pick(pick).obstacles;
        let besides_budgets = obstacles.iter().filter(|obstacle| !obstacle.is_budget()).count();
        if obstacles.is_empty() || (besides_budgets == 0 && self.ignores_budgets) {
            self.legal.push(pick);
        } else if self.nearest.is_none_or(|(fewest, _)| besides_budgets < fewest) {
            self.nearest = Some((besides_budgets, pick));
        }
        self.tried += 1;
        (self.tried <= MOST_SEARCHED && self.legal.len() <= MOST_NAMED).then_some(())
    }
}
