//! The sentences for picks that own choices.

use itertools::Itertools;

use super::Wording;
use crate::{
    diagnostic::{Code, Problem},
    eval::{Chosen, Style},
    program::{Datum, PickId},
    source::Span,
};

impl Wording<'_, '_> {
    pub(super) fn holds_itself(&mut self, copy: &Chosen, through: &[PickId]) -> Problem {
        let owner = self.label(copy.owner.unwrap_or(copy.pick));
        let inside = [copy.pick].into_iter().chain(through.iter().copied()).map(|pick| self.label(pick)).collect_vec();
        let note = match through.is_empty() && copy.owner != Some(copy.canonical) {
            true => format!("{} holds {owner} already", inside[0]),
            false => format!("{owner} holds {}", inside.join(", which holds ")),
        };
        let problem = Problem::error(Code::Loop, copy.span, format!("{owner} cannot hold itself")).note(note);
        problem.help(match self.evaluator.program[copy.entry].options.is_empty() {
            true => "Take one of them out.",
            false => "Picks with the same options are one and the same. To have two, give them different options.",
        })
    }

    pub(super) fn not_taken(&mut self, owner: PickId, other: Option<PickId>, place: Span) -> Problem {
        let [written, meant] =
            [owner, other.unwrap_or(owner)].map(|pick| self.evaluator.brief(&Datum::Pick(pick), Style::Code));
        let message = format!("{} never takes `{written}`", self.subject.name);
        Problem::warning(Code::NotTaken, place, message).note("so this line has no effect").help(match other {
            Some(_) => format!("Did you mean `{meant}`? The options must be those that it is taken with."),
            None => format!("Take `{written}`, or remove the line."),
        })
    }
}
