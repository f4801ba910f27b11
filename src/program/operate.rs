//! Arithmetic on values, which both the checker's constants and the evaluator use.

use std::cmp::Ordering;

use num_integer::Integer;

use super::{Datum, Domain, Term, TermKind};
use crate::{dice::Dice, number::MathError, syntax::Infix};

/// What a value of an unexpected type gives. A checked program never meets it.
pub(crate) const MISTYPED: MathError =
    MathError::Impossible("A value has an unexpected type, which is a fault in rules itself");

/// Applies an arithmetic operator.
#[inline]
pub(crate) fn arithmetic(operator: Infix, domain: Domain, left: &Datum, right: &Datum) -> Result<Datum, MathError> {
    match (domain, left, right) {
        (Domain::Int, Datum::Int(left), Datum::Int(right)) => whole_arithmetic(operator, *left, *right).map(Datum::Int),
        (Domain::Number, ..) => fraction(operator, left, right),
        (Domain::Dice, ..) => roll(operator, left, right).map(Datum::from),
        (Domain::List, ..) => {
            crate::limit::Limit::ListItems.check(left.items().len() + right.items().len())?;
            Ok(Datum::list([left.items(), right.items()].concat())?)
        }
        _ => Err(MISTYPED),
    }
}

/// The steps of work that an operation on this value counts as, beyond the first.
#[inline]
pub(crate) fn weight(datum: &Datum) -> usize {
    match datum {
        Datum::None | Datum::Bool(_) | Datum::Int(_) | Datum::Pick(_) | Datum::Character(_) => 0,
        Datum::Number(number) => 2 + number.weight(),
        Datum::Text(text) => text.len() / 16 + text.roll_count(),
        Datum::Dice(dice) => dice.size(),
        Datum::List(_) => datum.size(),
    }
}

/// The order of two numbers or two texts.
#[inline]
pub(crate) fn order(left: &Datum, right: &Datum) -> Option<Ordering> {
    match (left, right) {
        (Datum::Int(left), Datum::Int(right)) => Some(left.cmp(right)),
        (Datum::Text(left), Datum::Text(right)) => Some(left.as_str().cmp(right.as_str())),
        _ => Some(left.number()?.cmp(&right.number()?)),
    }
}

/// Applies an arithmetic operator to whole numbers.
#[inline]
pub(crate) fn whole_arithmetic(operator: Infix, left: i64, right: i64) -> Result<i64, MathError> {
    let result = match operator {
        Infix::Add => left.checked_add(right),
        Infix::Subtract => left.checked_sub(right),
        Infix::Multiply => left.checked_mul(right),
        Infix::FloorDivide if right == 0 => return Err(MathError::DivisionByZero),
        Infix::FloorDivide => left.checked_div(right).map(|_| Integer::div_floor(&left, &right)),
        Infix::Power if right < 0 => {
            return Err(MathError::Impossible(
                "A negative exponent needs a base that may be a fraction, as in `2.0 ^ -1`",
            ));
        }
        // Only 0, 1 and -1 have powers past 32 bits that fit, and those repeat with the exponent's parity.
        Infix::Power => left.checked_pow(u32::try_from(right).unwrap_or(64 + u32::from(right % 2 == 1))),
        _ => return Err(MISTYPED),
    };
    result.ok_or(MathError::Overflow)
}

fn fraction(operator: Infix, left: &Datum, right: &Datum) -> Result<Datum, MathError> {
    let (base, other) = left.number().zip(right.number()).ok_or(MISTYPED)?;
    let result = match (operator, right) {
        (Infix::Add, _) => base.add(&other),
        (Infix::Subtract, _) => base.subtract(&other),
        (Infix::Multiply, _) => base.multiply(&other),
        (Infix::Divide, _) => base.divide(&other),
        (Infix::FloorDivide, _) => return base.divide(&other)?.floor().map(Datum::Int),
        (Infix::Power, Datum::Int(exponent)) => base.power(*exponent),
        _ => Err(MISTYPED),
    };
    result.map(Datum::from)
}

fn roll(operator: Infix, left: &Datum, right: &Datum) -> Result<Dice, MathError> {
    let (dice, other) = left.dice().zip(right.dice()).ok_or(MISTYPED)?;
    match (operator, right) {
        (Infix::Add, _) => dice.add(&other),
        (Infix::Subtract, _) => dice.subtract(&other),
        (Infix::Multiply, _) => dice.multiply(&other),
        (Infix::FloorDivide, Datum::Int(divisor)) => dice.floor_divide(*divisor),
        _ => Err(MISTYPED),
    }
}

impl Term {
    /// Its value, if it is arithmetic on constants that has one.
    pub fn folded(&self) -> Option<Datum> {
        match &self.kind {
            TermKind::Constant(datum) => Some(datum.clone()),
            TermKind::Negate(domain, operand) => {
                arithmetic(Infix::Subtract, *domain, &Datum::Int(0), &operand.folded()?).ok()
            }
            TermKind::Chain(first, steps) if steps.len() < 64 => {
                steps.iter().try_fold(first.folded()?, |left, step| {
                    arithmetic(step.operator, step.domain, &left, &step.operand.folded()?).ok()
                })
            }
            _ => None,
        }
    }

    /// Whether it is a constant or a list of them.
    pub fn is_plain_constant(&self) -> bool {
        match &self.kind {
            TermKind::List(items) => items.iter().all(Self::is_plain_constant),
            TermKind::Broken => true,
            _ => self.folded().is_some(),
        }
    }
}
