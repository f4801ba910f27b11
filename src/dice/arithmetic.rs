//! Builds rolls from rolls, folding constants and merging like terms.

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{Dice, End, Keep, Part, Term, negated};
use crate::number::{MathError, Number};

impl Dice {
    /// The sum of two independent rolls.
    pub(crate) fn add(&self, other: &Self) -> Result<Self, MathError> {
        let constant = self.0.constant.checked_add(other.0.constant).ok_or(MathError::Overflow)?;
        Self::merged_sum(self.0.terms.iter().chain(&other.0.terms), constant)
    }

    /// The sum of these, in which equal dice stand together.
    pub(super) fn merged_sum<'a>(all: impl Iterator<Item = &'a Term>, constant: i64) -> Result<Self, MathError> {
        let mut terms: Vec<Term> = Vec::with_capacity(all.size_hint().0);
        let mut places = FxHashMap::default();
        for term in all {
            if let Part::Pool(pool) = &term.part
                && pool.keep == Keep::All
                && let place = *places.entry((term.negative, &pool.die)).or_insert(terms.len())
                && let Some(Term { part: Part::Pool(alike), .. }) = terms.get_mut(place)
            {
                alike.count += pool.count;
            } else {
                terms.push(term.clone());
            }
        }
        Self::sum(terms, constant)
    }

    /// The difference of two independent rolls.
    pub(crate) fn subtract(&self, other: &Self) -> Result<Self, MathError> {
        self.add(&other.negate()?)
    }

    /// The roll with its sign turned.
    pub(crate) fn negate(&self) -> Result<Self, MathError> {
        let terms = self.0.terms.iter().map(|term| Term { negative: !term.negative, part: term.part.clone() });
        Self::sum(terms.collect(), negated(self.0.constant)?)
    }

    /// The product of two independent rolls.
    pub(crate) fn multiply(&self, other: &Self) -> Result<Self, MathError> {
        match (self.as_constant(), other.as_constant()) {
            (_, Some(factor)) => self.times(factor),
            (Some(factor), _) => other.times(factor),
            _ => Self::of(Part::Product(self.clone(), other.clone())),
        }
    }

    /// The roll divided, and rounded down.
    pub(crate) fn floor_divide(&self, divisor: i64) -> Result<Self, MathError> {
        match (divisor, self.as_constant(), self.lone_part()) {
            (0, ..) => Err(MathError::DivisionByZero),
            (1, ..) => Ok(self.clone()),
            (..0, ..) => self.negate()?.floor_divide(negated(divisor)?),
            (_, Some(constant), _) => Ok(Self::constant(constant.div_euclid(divisor))),
            (_, _, Some(Part::Quotient(dividend, first))) if let Some(both) = first.checked_mul(divisor) => {
                dividend.floor_divide(both)
            }
            _ => Self::of(Part::Quotient(self.clone(), divisor)),
        }
    }

    /// The roll times a fraction, rounded down once.
    pub(crate) fn scale(&self, factor: &Number) -> Result<Self, MathError> {
        if let Some(constant) = self.as_constant() {
            return Ok(Self::constant(factor.multiply(&constant.into())?.floor()?));
        }
        let factor = factor.big();
        let (numerator, denominator) =
            factor.numer().to_i64().zip(factor.denom().to_i64()).ok_or(MathError::Overflow)?;
        self.times(numerator)?.floor_divide(denominator)
    }

    /// The lower of two independent rolls.
    pub(crate) fn minimum(&self, other: &Self) -> Result<Self, MathError> {
        self.extreme(End::Lowest, other)
    }

    /// The higher of two independent rolls.
    pub(crate) fn maximum(&self, other: &Self) -> Result<Self, MathError> {
        self.extreme(End::Highest, other)
    }

    fn times(&self, factor: i64) -> Result<Self, MathError> {
        let product = |constant: i64| constant.checked_mul(factor).ok_or(MathError::Overflow);
        match (factor, self.as_constant(), self.lone_part()) {
            (_, Some(constant), _) => Ok(Self::constant(product(constant)?)),
            (0, ..) => Ok(Self::constant(0)),
            (1, ..) => Ok(self.clone()),
            (..0, ..) => self.times(negated(factor)?)?.negate(),
            (_, _, Some(Part::Product(roll, first))) if let Some(first) = first.as_constant() => {
                roll.times(product(first)?)
            }
            _ => Self::of(Part::Product(self.clone(), Self::constant(factor))),
        }
    }

    fn extreme(&self, end: End, other: &Self) -> Result<Self, MathError> {
        let mut rolls = Vec::new();
        for roll in [self, other] {
            match roll.lone_part() {
                Some(Part::Extreme(inner, operands)) if *inner == end => rolls.extend_from_slice(operands),
                _ => rolls.push(roll.clone()),
            }
        }
        // A constant that another operand always matches or beats changes nothing.
        let worst = |roll: &Self| if end == End::Highest { roll.min() } else { roll.max() };
        let certain = end.of(rolls.iter().map(worst));
        let mut matched = rolls.iter().any(|roll| roll.as_constant().is_none() && worst(roll) == certain);
        rolls.retain(|roll| {
            roll.as_constant().is_none_or(|constant| constant == certain && !std::mem::replace(&mut matched, true))
        });
        match &rolls[..] {
            [only] => Ok(only.clone()),
            _ => Self::of(Part::Extreme(end, rolls.into())),
        }
    }
}
