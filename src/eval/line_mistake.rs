//! What can be wrong with a character's lines, before any rule is asked.

use super::{Fault, Step};
use crate::{
    diagnostic::{Code, Problem},
    program::{Datum, DefinitionId},
    source::Span,
};

/// A line or a block of a character that cannot be carried out.
#[derive(Clone, Debug)]
pub(crate) enum LineMistake {
    /// A block names levels below 1, or none at all.
    NoSuchLevels { head: Span },
    /// A block names a level after the last, which the book declares at `declared`.
    PastLastLevel { head: Span, level: i64, last: i64, declared: Span },
    /// A `let` name has no value.
    LetWaits { unknown: Fault, place: Span },
    /// A line in `now` sets what is given at each level.
    EachLevelInNow { definition: DefinitionId, line: Span },
    /// Two lines of one step set the same input or single choice.
    SetTwice { definition: DefinitionId, step: Step, first: Span, second: Span },
    /// `+=` or `-=` changes an input that has no fixed value yet.
    NothingToChange { definition: DefinitionId, step: Step, line: Span },
    /// `-=` names an item that the input or the choice does not have.
    NothingToGiveUp { definition: DefinitionId, item: Datum, step: Step, place: Span },
    /// Computing the line met this error.
    NotComputed(Box<Problem>),
}

impl LineMistake {
    /// The mistake that a fault is, if it is an error that is still to be reported.
    pub(super) fn of_fault(fault: &Fault) -> Option<Self> {
        fault.problem().cloned().map(Box::new).map(Self::NotComputed)
    }

    /// The code of its diagnostic.
    pub fn code(&self) -> Code {
        match self {
            Self::NotComputed(problem) => problem.code,
            Self::SetTwice { .. } => Code::Duplicate,
            _ => Code::NotAllowed,
        }
    }

    /// Where it is reported.
    pub fn place(&self) -> Span {
        match self {
            Self::NotComputed(problem) => problem.span,
            Self::NoSuchLevels { head } | Self::PastLastLevel { head, .. } => *head,
            Self::LetWaits { place, .. } | Self::NothingToGiveUp { place, .. } => *place,
            Self::EachLevelInNow { line, .. } | Self::NothingToChange { line, .. } => *line,
            Self::SetTwice { second, .. } => *second,
        }
    }

    /// The step that it counts for, if it belongs to one.
    pub fn step(&self) -> Option<Step> {
        match self {
            Self::SetTwice { step, .. } | Self::NothingToChange { step, .. } | Self::NothingToGiveUp { step, .. } => {
                Some((*step).max(1))
            }
            _ => None,
        }
    }
}
