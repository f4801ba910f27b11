//! The sentences for bans and for `in`.

use itertools::Itertools;

use super::Wording;
use crate::{
    diagnostic::{Code, Problem},
    eval::{Awaited, Chosen, Frame, Style},
    legality::Restriction,
    program::{Datum, DefinitionId, FormulaId, PickId, Term, TermKind},
    source::Span,
    suggest::enumeration,
};

impl Wording<'_, '_> {
    pub(super) fn pick_not_allowed(&mut self, copy: &Chosen, restriction: Restriction) -> Problem {
        let choice = format!("`{}`", self.evaluator.slot_name(copy.slot()));
        let problem = self.cannot_take(Code::NotAllowed, copy);
        self.with_restriction(problem, &choice, &Datum::Pick(copy.pick), restriction)
    }

    pub(super) fn value_not_allowed(
        &mut self,
        id: DefinitionId,
        whose: Option<PickId>,
        item: &Datum,
        restriction: Restriction,
        place: Span,
    ) -> Problem {
        let name = self.evaluator.awaited_name(Awaited::Value(id, whose, None));
        let message = format!("`{name}` cannot be {}", self.evaluator.brief(item, Style::Words));
        self.with_restriction(Problem::error(Code::NotAllowed, place, message), "it", item, restriction)
    }

    /// Adds what rules an item out, and where that stands. `taker` is what the item was given to.
    fn with_restriction(&mut self, problem: Problem, taker: &str, item: &Datum, restriction: Restriction) -> Problem {
        match restriction {
            Restriction::Ban(ban) => problem.note("it is banned").related(ban, "removed here"),
            Restriction::Allowed { formula, world, whose } => {
                let allowed = self.allowed(formula, Frame { this: whose, ..Frame::of_sheet(world) }, item);
                let note = format!("{taker} takes {}", allowed.as_deref().unwrap_or("only what its `in` allows"));
                problem.note(note).related(self.evaluator.program[formula].span, "what is allowed")
            }
        }
    }

    /// What an `in` allows, as "3 to 18".
    fn allowed(&mut self, formula: FormulaId, frame: Frame, item: &Datum) -> Option<String> {
        let (formula, item) = (&self.evaluator.program[formula], std::slice::from_ref(item));
        let mut items_of = |term: &Term| {
            let value = self.evaluator.ask(frame.world, formula.span, |this| this.run(term, frame, item)).0.ok()?;
            Some(value.items().iter().take(1000).map(|item| self.evaluator.brief(item, Style::Words)).collect_vec())
        };
        Some(match &formula.body.get()?.term.kind {
            TermKind::Within(_, low, high, _) => {
                match [low, high].map(|end| end.as_deref().and_then(&mut items_of).map(|end| end.concat())) {
                    [Some(low), Some(high)] => format!("{low} to {high}"),
                    [Some(low), None] => format!("{low} or more"),
                    [None, high] => format!("{} or less", high?),
                }
            }
            TermKind::Chain(_, steps) => match items_of(&steps.first()?.operand)? {
                items if items.is_empty() => "nothing at present".into(),
                items => format!("only {}", enumeration(items, "or")),
            },
            _ => return None,
        })
    }
}
