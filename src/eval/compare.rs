//! Equality and order.

use std::cmp::Ordering;

use super::{Evaluator, Fault, Outcome};
use crate::{
    program::{Datum, Domain, Infix, MISTYPED, order, weight},
    source::Span,
};

/// What a comparing operator asks of the order of its operands.
pub(super) fn test_of(operator: Infix) -> fn(Ordering) -> bool {
    match operator {
        Infix::Less => Ordering::is_lt,
        Infix::AtMost => Ordering::is_le,
        Infix::Greater => Ordering::is_gt,
        Infix::AtLeast => Ordering::is_ge,
        Infix::NotEqual => Ordering::is_ne,
        _ => Ordering::is_eq,
    }
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn compare(&mut self, operator: Infix, left: &Datum, right: &Datum, span: Span) -> Outcome<bool> {
        match operator {
            Infix::Equal => self.equal(left, right, span),
            Infix::NotEqual => self.equal(left, right, span).map(|equal| !equal),
            Infix::Is => self.is_among(left, std::slice::from_ref(right), span),
            Infix::In => self.is_among(left, right.items(), span),
            _ => self.order(left, right, span).map(test_of(operator)),
        }
    }

    /// Whether a value is one of these, where a bare entry stands for all of its picks.
    fn is_among(&mut self, value: &Datum, items: &[Datum], span: Span) -> Outcome<bool> {
        self.spend(items.len() / 2, span)?;
        for item in items {
            let found = match (item, value) {
                (Datum::Pick(general), Datum::Pick(pick)) => self.covers(*general, *pick)?,
                _ => self.equal(item, value, span)?,
            };
            if found {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether two values are equal: dice by their odds, and a bare entry as its pick with default arguments.
    pub fn equal(&mut self, left: &Datum, right: &Datum, span: Span) -> Outcome<bool> {
        match (left, right) {
            (Datum::Pick(left), Datum::Pick(right)) if left.is_foreign() || right.is_foreign() => {
                self.are_equal_across(*left, *right, span)
            }
            (Datum::Pick(left), Datum::Pick(right)) => Ok(left == right
                || (self.entry_of(*left) == self.entry_of(*right)
                    && self.canonical(*left)? == self.canonical(*right)?)),
            (Datum::List(left), Datum::List(right)) if left.items.len() == right.items.len() => {
                self.spend(left.items.len(), span)?;
                for (left, right) in left.items.iter().zip(&right.items) {
                    if !self.equal(left, right, span)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            (Datum::Dice(_), _) | (_, Datum::Dice(_)) if let Some((left, right)) = left.dice().zip(right.dice()) => {
                left.same_odds(&right, &mut self.work).map_err(|error| Fault::math(error, span))
            }
            (Datum::List(_), _) => Ok(false),
            (Datum::Text(own), Datum::Text(other)) => {
                self.spend(weight(left), span).map(|()| own.as_str() == other.as_str())
            }
            _ => self.spend(weight(left), span).map(|()| left == right),
        }
    }

    /// The order of two numbers, texts or entries.
    #[inline]
    pub(super) fn order(&mut self, left: &Datum, right: &Datum, span: Span) -> Outcome<Ordering> {
        match (left, right) {
            (Datum::Int(left), Datum::Int(right)) => Ok(left.cmp(right)),
            (Datum::Pick(left), Datum::Pick(right)) => Ok(self.rank_of(*left).cmp(&self.rank_of(*right))),
            _ => self
                .spend((weight(left) + weight(right)) / 4, span)
                .and_then(|()| order(left, right).ok_or_else(|| Fault::math(MISTYPED, span))),
        }
    }

    /// The greater or the lesser of two values; of dice, that of each roll.
    #[inline]
    pub(super) fn extreme(
        &mut self,
        domain: Domain,
        wins: Ordering,
        left: &Datum,
        right: &Datum,
        span: Span,
    ) -> Outcome {
        if domain != Domain::Dice {
            return Ok(if self.order(right, left, span)? == wins { right } else { left }.clone());
        }
        self.spend(weight(left) + weight(right), span)?;
        let (left, right) = left.dice().zip(right.dice()).ok_or_else(|| Fault::math(MISTYPED, span))?;
        let dice = if wins == Ordering::Greater { left.maximum(&right) } else { left.minimum(&right) };
        dice.map(Datum::from).map_err(|error| Fault::math(error, span))
    }
}
