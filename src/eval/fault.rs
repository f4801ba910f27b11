//! Why something has no value. Errors and unknowns are values of the graph like any other.

use std::sync::Arc;

use super::Step;
use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    number::MathError,
    program::{Datum, DefinitionId, PickId},
    source::Span,
};

/// A value, or why there is none.
pub(crate) type Outcome<T = Datum> = Result<T, Fault>;

/// Why there is no value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fault {
    /// It waits for the character to give these.
    Unknown(Arc<Vec<Awaited>>),
    /// An error on its way up to the value whose formula has it.
    Rising(Arc<Problem>),
    /// The error of a value.
    Error(Arc<Problem>),
    /// It depends on an error that the checker has reported.
    Broken,
}

/// Something that the character has not given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Awaited {
    /// An input, a choice or an option; with its entry or pick, and its level if it is given at each.
    Value(DefinitionId, Option<PickId>, Option<Step>),
    /// A pick that is not taken, so that its choices sleep. That is nothing left to give.
    Owner(PickId),
    /// What `before` would read at level 0.
    EarlierLevel,
    /// Something that another character has not given, by the evaluator's number for it.
    Elsewhere(u32),
}

impl Fault {
    /// The unknown that waits for one thing.
    pub fn awaiting(awaited: Awaited) -> Self {
        Self::Unknown(Arc::new(vec![awaited]))
    }

    /// An error in the formula being computed.
    pub fn rising(problem: Problem) -> Self {
        Self::Rising(Arc::new(problem))
    }

    /// The error of a calculation at `span`.
    #[cold]
    pub fn math(error: impl Into<MathError>, span: Span) -> Self {
        let arithmetic = |message: &str| Problem::error(Code::Arithmetic, span, message);
        Self::rising(match error.into() {
            MathError::DivisionByZero => arithmetic("Division by zero").help("Ask first: `if x == 0 then … else …`."),
            MathError::Overflow => arithmetic("Overflow: this is past the limit of 64 bits for a whole number"),
            MathError::Limit(limit) => Problem::past_limit(limit, span),
            MathError::Impossible(reason) => {
                let mut letters = reason.chars();
                arithmetic(&letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>())
            }
        })
    }

    /// The error of counting the odds of a roll at `span`, with a cheaper way to ask if they are too much work.
    #[cold]
    pub fn of_odds(error: impl Into<MathError>, span: Span) -> Self {
        match error.into() {
            MathError::Limit(limit @ (Limit::ValueWork | Limit::Outcomes)) => {
                Self::rising(Problem::past_limit(limit, span).help(
                    "Ask about fewer dice or fewer sides; `!` and keeping some dice cost the most. The `.mean` of a plain \
                     sum is instant, and `rules roll` with `--times 100` shows how any roll tends to fall.",
                ))
            }
            error => Self::math(error, span),
        }
    }

    /// The error, if this is one that is still to be reported.
    pub fn problem(&self) -> Option<&Problem> {
        if let Self::Rising(problem) | Self::Error(problem) = self { Some(problem) } else { None }
    }

    /// What it waits for.
    pub fn awaited(&self) -> &[Awaited] {
        if let Self::Unknown(awaited) = self { awaited } else { &[] }
    }

    /// The same error, which no reader takes for that of its own formula.
    pub(super) fn settled(self) -> Self {
        if let Self::Rising(problem) = self { Self::Error(problem) } else { self }
    }

    /// Moves a rising error from inside a function or a table to the place that uses it.
    pub(super) fn used_at(self, span: Span) -> Self {
        let Self::Rising(problem) = self else { return self };
        let mut problem = Arc::unwrap_or_clone(problem);
        if problem.related.is_empty() && !span.contains(problem.span) {
            problem.related.push((problem.span, "it happens here".into()));
        }
        Self::rising(Problem { span, ..problem })
    }
}

/// Gathers what several parts wait for, so that an unknown names all of it. An error ends the gathering.
#[derive(Default)]
pub(super) struct Waiting(Option<Fault>);

impl Waiting {
    /// The value of a part, or nothing if it is unknown.
    #[inline]
    pub fn known<T>(&mut self, outcome: Outcome<T>) -> Outcome<Option<T>> {
        const MOST_NAMED: usize = 32;
        match (outcome, &mut self.0) {
            (Ok(value), _) => return Ok(Some(value)),
            (Err(Fault::Unknown(more)), Some(Fault::Unknown(awaited))) => {
                for one in more.iter() {
                    if awaited.len() < MOST_NAMED && !awaited.contains(one) {
                        Arc::make_mut(awaited).push(*one);
                    }
                }
            }
            (Err(first @ Fault::Unknown(_)), _) => self.0 = Some(first),
            (Err(error), _) => return Err(error),
        }
        Ok(None)
    }

    /// Fails if any part was unknown.
    #[inline]
    pub fn finish(self) -> Outcome<()> {
        self.0.map_or(Ok(()), Err)
    }
}
