//! Counts the work of one value and of one question, and makes sure that running out of it is never overlooked.

use super::{Evaluator, Fault, Outcome};
use crate::{
    diagnostic::Problem,
    limit::{Limit, Work},
    program::Datum,
    source::Span,
};

/// A result that is made of many values. It can be had only together with the limit of work that cut it short, if one
/// did.
#[must_use]
pub(crate) struct Limited<T> {
    result: T,
    limit: Option<Box<Problem>>,
}

impl<T> Limited<T> {
    /// The result, if nothing is missing from it.
    pub fn whole(self) -> Result<T, Box<Problem>> {
        self.limit.map_or(Ok(self.result), Err)
    }
}

impl Fault {
    /// Its error, if that is of work that ran out.
    pub fn out_of_work(&self) -> Option<&Problem> {
        self.problem().filter(|problem| problem.is_out_of_work())
    }
}

impl Evaluator<'_> {
    /// A result of this evaluator's questions, with the first limit of work that any of them met.
    pub fn limited<T>(&self, result: T) -> Limited<T> {
        Limited { result, limit: self.limit_met.clone() }
    }

    /// The first limit of work that any question of this evaluator met.
    pub fn limit_met(&self) -> Option<&Problem> {
        self.limit_met.as_deref()
    }

    /// Remembers a question's error if it is of work that ran out, whatever the asker makes of it.
    pub(super) fn note_limit<T>(&mut self, outcome: &Outcome<T>) {
        if let (Err(fault), None) = (outcome, &self.limit_met) {
            self.limit_met = fault.out_of_work().cloned().map(Box::new);
        }
    }

    /// The steps of work that this evaluator has done, which count against the limit for one character.
    pub fn work_done(&self) -> usize {
        self.total_work
    }

    /// Whether this question has used up the work that is allowed for a character.
    pub fn has_run_out_of_work(&self) -> bool {
        Limit::CharacterWork.check(self.total_work).is_err()
    }

    /// Starts a new question, with the whole allowance of work.
    pub fn renew_work(&mut self) {
        self.total_work = 0;
    }

    /// Computes something with the allowance of one value, unless that of the character is used up.
    pub(super) fn with_own_work<T>(&mut self, span: Span, compute: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if let Err(limit) = Limit::CharacterWork.check(self.total_work) {
            self.hold_until_next_change();
            return Err(Fault::math(limit, span));
        }
        let (work, calls, locals) =
            (std::mem::replace(&mut self.work, Work::new()), self.calls.take(), self.locals.len());
        let outcome = compute(self);
        let spent = std::mem::replace(&mut self.work, work).spent();
        self.total_work += spent;
        self.graph.work_ever_done = self.graph.work_ever_done.saturating_add(spent);
        self.calls = calls;
        self.locals.truncate(locals);
        outcome
    }

    /// Counts the copies that a sheet makes of a value as work of the character.
    pub fn count_copies(&mut self, value: &Datum, span: Span) -> Outcome<()> {
        self.total_work += value.bytes() / 2;
        Limit::CharacterWork.check(self.total_work).map_err(|limit| Fault::math(limit, span))?;
        // A label may be of any length, and a list may hold its entry a million times.
        for item in value.items().iter().filter(|_| matches!(value, Datum::List(_))) {
            match item {
                Datum::List(_) => self.count_copies(item, span)?,
                Datum::Pick(pick) => {
                    let about = &self.program[self.entry_of(*pick)].about;
                    self.total_work += about.name.len() + about.label.as_ref().map_or(0, |label| label.len());
                }
                _ => {}
            }
        }
        Limit::CharacterWork.check(self.total_work).map_err(|limit| Fault::math(limit, span))
    }

    /// Counts steps of work for the value being computed.
    #[inline]
    pub fn spend(&mut self, steps: usize, span: Span) -> Outcome<()> {
        self.work.spend(steps).map_err(|limit| Fault::math(limit, span))
    }
}
