//! Exact fractions.

use std::{cmp::Ordering, fmt, sync::Arc};

use num_bigint::BigInt;
use num_rational::{BigRational, Rational64};
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, Pow, Signed, ToPrimitive};

use crate::limit::Limit;

/// An exact fraction in lowest terms. It is shown as `3` or `7/2`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number(Parts);

/// A fraction is `Small` whenever it fits, so that equal numbers have equal parts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Parts {
    Small(i32, i32),
    Big(Arc<BigRational>),
}

/// Why a calculation has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum MathError {
    DivisionByZero,
    /// A whole number needs more than 64 bits.
    Overflow,
    Limit(Limit),
    /// Anything else, as a sentence without its full stop.
    Impossible(&'static str),
}

impl From<Limit> for MathError {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl Number {
    /// The whole number that this is, if it is one and fits.
    pub fn to_integer(&self) -> Option<i64> {
        match &self.0 {
            Parts::Small(numerator, denominator) => (*denominator == 1).then_some((*numerator).into()),
            Parts::Big(big) => big.is_integer().then(|| big.numer().to_i64())?,
        }
    }

    /// The nearest floating-point number, for drawing.
    pub fn to_f64(&self) -> f64 {
        self.big().to_f64().unwrap_or(f64::NAN)
    }

    /// The number in decimals, rounded to at most `places` of them, without trailing zeros.
    pub fn to_decimal(&self, places: u8) -> String {
        let places = usize::from(places);
        let scaled = (self.big() * BigInt::from(10).pow(places)).round().to_integer();
        let digits = format!("{:0>width$}", scaled.abs().to_string(), width = places + 1);
        let (whole, part) = digits.split_at(digits.len() - places);
        let sign = if scaled.is_negative() { "-" } else { "" };
        format!("{sign}{whole}.{part}").trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    /// The number as a percentage with at most two decimals, such as `79.75%`. One between 0 and 1 never reads as
    /// either of them, but as `<0.01%` or `>99.99%`.
    pub fn to_percent(&self) -> String {
        let is_between = Self::from(0) < *self && *self < Self::from(1);
        match Self::reduced(self.big() * BigInt::from(100)).to_decimal(2).as_str() {
            "0" if is_between => "<0.01%".into(),
            "100" if is_between => ">99.99%".into(),
            rounded => format!("{rounded}%"),
        }
    }

    /// The fraction with these parts, unless they are too large.
    pub(crate) fn from_big(big: BigRational) -> Result<Self, MathError> {
        Limit::FractionBits.check(big.numer().bits().max(big.denom().bits()))?;
        Ok(Self::reduced(big))
    }

    fn reduced(big: BigRational) -> Self {
        match (big.numer().to_i32(), big.denom().to_i32()) {
            (Some(numerator), Some(denominator)) => Self(Parts::Small(numerator, denominator)),
            _ => Self(Parts::Big(Arc::new(big))),
        }
    }

    /// The same fraction with big parts.
    pub(crate) fn big(&self) -> BigRational {
        match &self.0 {
            Parts::Small(numerator, denominator) => BigRational::new_raw((*numerator).into(), (*denominator).into()),
            Parts::Big(big) => (**big).clone(),
        }
    }

    fn small(&self) -> Option<Rational64> {
        match self.0 {
            Parts::Small(numerator, denominator) => Some(Rational64::new_raw(numerator.into(), denominator.into())),
            Parts::Big(_) => None,
        }
    }

    /// The steps of work that one operation on this number counts as.
    pub(crate) fn weight(&self) -> usize {
        match &self.0 {
            Parts::Small(..) => 0,
            Parts::Big(big) => {
                let words = (big.numer().bits() + big.denom().bits()) as usize / 64 + 1;
                words * 32 + words * words / 2
            }
        }
    }

    fn combine(
        &self,
        other: &Self,
        small: fn(&Rational64, &Rational64) -> Option<Rational64>,
        big: fn(BigRational, BigRational) -> BigRational,
    ) -> Result<Self, MathError> {
        let quick = self.small().zip(other.small()).and_then(|(left, right)| {
            let result = small(&left, &right)?;
            Some(Parts::Small(result.numer().to_i32()?, result.denom().to_i32()?))
        });
        quick.map_or_else(|| Self::from_big(big(self.big(), other.big())), |parts| Ok(Self(parts)))
    }

    /// The sum.
    pub(crate) fn add(&self, other: &Self) -> Result<Self, MathError> {
        self.combine(other, Rational64::checked_add, |left, right| left + right)
    }

    /// The difference.
    pub(crate) fn subtract(&self, other: &Self) -> Result<Self, MathError> {
        self.combine(other, Rational64::checked_sub, |left, right| left - right)
    }

    /// The product.
    pub(crate) fn multiply(&self, other: &Self) -> Result<Self, MathError> {
        self.combine(other, Rational64::checked_mul, |left, right| left * right)
    }

    /// The exact quotient.
    pub(crate) fn divide(&self, other: &Self) -> Result<Self, MathError> {
        if other.is_zero() {
            return Err(MathError::DivisionByZero);
        }
        self.combine(other, Rational64::checked_div, |left, right| left / right)
    }

    /// The power. Its size is checked before it is computed.
    pub(crate) fn power(&self, exponent: i64) -> Result<Self, MathError> {
        if exponent < 0 && self.is_zero() {
            return Err(MathError::DivisionByZero);
        }
        let base = self.big();
        let least_bits = base.numer().bits().max(base.denom().bits()) - 1;
        Limit::FractionBits.check(least_bits.saturating_mul(exponent.unsigned_abs()))?;
        Self::from_big(Pow::pow(base, exponent))
    }

    /// The number with its sign turned.
    pub(crate) fn negate(&self) -> Self {
        Self::reduced(-self.big())
    }

    /// Whether this is 0.
    pub(crate) fn is_zero(&self) -> bool {
        matches!(self.0, Parts::Small(0, _))
    }

    /// Whether this is below 0.
    pub(crate) fn is_negative(&self) -> bool {
        *self < Self::from(0)
    }

    /// Rounds down, also below zero.
    pub(crate) fn floor(&self) -> Result<i64, MathError> {
        self.rounded(Rational64::floor, BigRational::floor)
    }

    /// Rounds up.
    pub(crate) fn ceil(&self) -> Result<i64, MathError> {
        self.rounded(Rational64::ceil, BigRational::ceil)
    }

    /// Rounds to the nearest whole number, halves away from zero.
    pub(crate) fn round(&self) -> Result<i64, MathError> {
        self.rounded(Rational64::round, BigRational::round)
    }

    fn rounded(
        &self,
        small: fn(&Rational64) -> Rational64,
        big: fn(&BigRational) -> BigRational,
    ) -> Result<i64, MathError> {
        match self.small() {
            Some(number) => Ok(small(&number).to_integer()),
            None => big(&self.big()).to_integer().to_i64().ok_or(MathError::Overflow),
        }
    }
}

impl From<i64> for Number {
    fn from(whole: i64) -> Self {
        match i32::try_from(whole) {
            Ok(small) => Self(Parts::Small(small, 1)),
            Err(_) => Self::reduced(BigInt::from(whole).into()),
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (&Parts::Small(a, b), &Parts::Small(c, d)) => {
                (i64::from(a) * i64::from(d)).cmp(&(i64::from(c) * i64::from(b)))
            }
            _ => {
                let (left, right) = (self.big(), other.big());
                (left.numer() * right.denom()).cmp(&(right.numer() * left.denom()))
            }
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.big().fmt(out)
    }
}

/// A whole number is an integer, and any other a string such as `"7/2"`.
impl serde::Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_integer() {
            Some(whole) => serializer.serialize_i64(whole),
            None => serializer.collect_str(self),
        }
    }
}
