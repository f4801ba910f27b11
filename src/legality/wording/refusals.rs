//! The reasons why a pick cannot be taken, as the library gives them out.

use serde::Serialize;

use super::{Wording, comparisons, makes_spent, may_be_taken_only};
use crate::{
    diagnostic::{Code, Problem},
    eval::ChoiceSlot,
    legality::{Balance, FailedRequirement, Finding, Obstacle},
    number::Number,
    program::{Term, TermKind},
    source::{Place, Span},
    value::Value,
    words::one_line,
};

/// One reason why a pick cannot be taken.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// The code of the error that taking it would give.
    pub code: Code,
    /// The reason in words; for a requirement, its own message if it has one.
    pub message: String,
    /// The label of the rule or of the other pick whose requirement it would break, unless the requirement is its own.
    pub breaks: Option<String>,
    /// A requirement's condition, as it is written.
    pub condition: Option<String>,
    /// The values that the condition read, as "Dex.score is 12".
    pub facts: Option<String>,
    /// The comparisons of numbers that fail.
    pub comparisons: Vec<Comparison>,
    /// Where the requirement or the limit stands.
    #[serde(flatten)]
    pub place: Place,
    /// The message with "it" for the pick where that is safe, so that picks with the same reason can share it.
    #[serde(skip)]
    pub(crate) message_of_any_pick: String,
    /// Whether the message is only a requirement's condition, and so lacks the character's numbers.
    #[serde(skip)]
    pub(crate) quotes_condition: bool,
    /// Whether the book's own message quotes each of the character's numbers that is compared.
    #[serde(skip)]
    pub(crate) gives_numbers: bool,
}

/// The character's number beside the needed one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The formula of the character's number, such as `Dex.score`.
    pub formula: String,
    /// The character's number.
    pub has: Value,
    /// How it has to compare: `>=`, `>`, `<=`, `<`, `==` or `!=`.
    pub operator: String,
    /// The number that it is compared with.
    pub needs: Value,
}

impl Wording<'_, '_> {
    /// An obstacle as a reason. `cost` is that of the copy that was tried.
    pub fn refusal(&mut self, obstacle: &Obstacle, cost: Option<&Number>) -> Refusal {
        match obstacle {
            Obstacle::Found(finding) => self.refusal_by_finding(finding),
            Obstacle::Unmet(failure) => self.refusal_by_requirement(failure),
            Obstacle::Overspends(choice, balance) => self.refusal_by_budget(*choice, balance, cost),
            Obstacle::BreaksRequirement(failure) => {
                let refusal = self.refusal_by_requirement(failure);
                let breaks = Some(self.label(failure.asked.pick));
                Refusal { breaks, message_of_any_pick: refusal.message.clone(), ..refusal }
            }
            Obstacle::BreaksBudget(choice, balance) => {
                let breaks = Some(self.evaluator.slot_label(*choice));
                Refusal { breaks, ..self.refusal_by_budget(*choice, balance, None) }
            }
        }
    }

    fn refusal_by_finding(&mut self, finding: &Finding) -> Refusal {
        let Problem { code, message, note, span, related, .. } = self.problem(finding);
        let limit = related.first().map_or(span, |(span, _)| *span);
        match finding {
            Finding::PickNotAllowed { .. } => self.plain_refusal(code, note, limit),
            Finding::ValueNotAllowed { .. } => self.plain_refusal(code, format!("{message}: {note}"), limit),
            Finding::TooManyCopies { most, .. } => {
                Refusal { message_of_any_pick: may_be_taken_only("it", *most), ..self.plain_refusal(code, note, limit) }
            }
            _ => self.plain_refusal(code, message, span),
        }
    }

    fn refusal_by_requirement(&mut self, failure: &FailedRequirement) -> Refusal {
        let requirement = &self.evaluator.program[failure.asked.requirement];
        let (condition, worded) = (requirement.condition.span, self.failure(failure));
        let comparisons = comparisons::failing(self.evaluator, failure);
        let is_quoted = |comparison: &Comparison| {
            let Some(Term { kind: TermKind::Text(parts), .. }) = &requirement.message else { return false };
            parts.iter().any(|part| one_line(self.evaluator.sources.text(part.span)) == comparison.formula)
        };
        Refusal {
            gives_numbers: !comparisons.is_empty() && comparisons.iter().all(is_quoted),
            condition: Some(one_line(self.evaluator.sources.text(condition))),
            facts: worded.readings,
            comparisons,
            message_of_any_pick: worded.reason_of_any_pick,
            quotes_condition: worded.quotes_condition,
            ..self.plain_refusal(Code::Requirement, worded.reason, condition)
        }
    }

    fn refusal_by_budget(&mut self, slot: ChoiceSlot, balance: &Balance, cost: Option<&Number>) -> Refusal {
        let (program, Balance { spent, budget }) = (self.evaluator.program, balance);
        let message = match cost.and_then(|cost| Some((cost, budget.subtract(&spent.subtract(cost).ok()?).ok()?))) {
            Some((cost, left)) => format!("costs {cost}, with {left} of {budget} left"),
            None => makes_spent(balance),
        };
        let comparison = Comparison {
            formula: format!("{}.spent", self.evaluator.slot_name(slot)),
            has: Value::of_number(spent.clone()),
            operator: "<=".into(),
            needs: Value::of_number(budget.clone()),
        };
        let place = self.place_of_budget(slot).unwrap_or(program[slot.choice].about.span);
        Refusal { comparisons: vec![comparison], ..self.plain_refusal(Code::OverBudget, message, place) }
    }

    fn plain_refusal(&self, code: Code, message: String, span: Span) -> Refusal {
        Refusal {
            code,
            message_of_any_pick: message.clone(),
            message,
            breaks: None,
            condition: None,
            facts: None,
            comparisons: Vec::new(),
            place: self.evaluator.sources.place(span),
            quotes_condition: false,
            gives_numbers: false,
        }
    }
}
