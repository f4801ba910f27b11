//! A line whose own reasons are not yet worked out.

use super::{
    data::{Look, ReasonOperation},
    derivation::{Shared, is_amount},
};
use crate::{
    program::{BookId, Datum, Domain, Infix, arithmetic},
    source::Span,
};

/// A line of an explanation, and what stands under it.
#[derive(Clone)]
pub(super) struct Draft {
    /// What the line is about, and the words that follow that, with their comma or colon.
    pub subject: String,
    pub detail: String,
    pub value: Option<Datum>,
    pub operation: ReasonOperation,
    pub counted: bool,
    pub because: Option<String>,
    pub span: Option<Span>,
    pub house_rule: Option<BookId>,
    pub look: Look,
    pub below: Below,
    /// Whether its value has the opposite sign of what stands under it.
    pub is_negated: bool,
    /// Whether it only repeats a part of the line above, and so is dropped unless it has reasons of its own.
    pub is_optional: bool,
}

/// What stands under a line.
#[derive(Clone)]
pub(super) enum Below {
    Lines(Vec<Draft>),
    /// The reasons of this, which are worked out when they are needed.
    Reasons(Shared),
    /// The reasons of a value on another character's sheet.
    Elsewhere(std::rc::Rc<super::elsewhere::ReadElsewhere>),
}

impl Draft {
    /// A line that counts and has nothing under it.
    pub fn new(subject: impl Into<String>, value: Option<Datum>, operation: ReasonOperation) -> Self {
        Self {
            subject: subject.into(),
            detail: String::new(),
            value,
            operation,
            counted: true,
            because: None,
            span: None,
            house_rule: None,
            look: Look::default(),
            below: Below::Lines(Vec::new()),
            is_negated: false,
            is_optional: false,
        }
    }

    /// A line of words alone.
    pub fn remark(words: impl Into<String>) -> Self {
        let look = Look { is_remark: true, ..Look::default() };
        Self { detail: words.into(), look, ..Self::new("", None, ReasonOperation::From) }
    }

    /// A line that only states a condition.
    pub fn condition(clause: String) -> Self {
        Self { because: Some(clause.clone()), ..Self::remark(format!("because {clause}")) }
    }

    /// The line as a term of a sum.
    pub fn added(mut self, is_subtracted: bool) -> Self {
        (self.operation, self.look.is_signed) = (ReasonOperation::Add, true);
        if is_subtracted { self.negated() } else { self }
    }

    /// The line with the opposite sign.
    pub fn negated(mut self) -> Self {
        self.value = self.value.and_then(|value| combined(Infix::Subtract, &Datum::Int(0), &value));
        (self.is_negated, self.look.is_signed) = (!self.is_negated, true);
        self
    }

    /// Adds a clause to what follows "because".
    pub fn also_because(&mut self, clause: Option<String>) {
        self.because = match (clause, self.because.take()) {
            (Some(first), Some(second)) if !second.contains(&first) => Some(format!("{first} and {second}")),
            (first, second) => second.or(first),
        };
    }

    /// Whether its value is a number or a roll.
    pub fn is_amount(&self) -> bool {
        self.value.as_ref().is_some_and(is_amount)
    }
}

/// The sum or the difference of two numbers or rolls.
pub(super) fn combined(operator: Infix, left: &Datum, right: &Datum) -> Option<Datum> {
    let has_dice = matches!((left, right), (Datum::Dice(_), _) | (_, Datum::Dice(_)));
    arithmetic(operator, if has_dice { Domain::Dice } else { Domain::Number }, left, right).ok()
}
