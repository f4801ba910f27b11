//! The part of a roll that a player throws by hand, and what the roll comes to with it.

use itertools::Itertools;

use super::{Dice, End, Part, Term};

impl Dice {
    /// The dice without the arithmetic around them: `1d8` of `(1d8 + 10) * 2`, and `2d6 + 1d4` of `2d6 + 1d4 + 3`.
    pub(crate) fn bare(&self) -> Self {
        self.wrapped().map_or_else(|| self.without_flat().unwrap_or_else(|_| self.clone()), |(_, inner)| inner.bare())
    }

    /// Whether the roll is its bare dice and a number that is added.
    pub(crate) fn is_plain_sum(&self) -> bool {
        self.wrapped().is_none()
    }

    /// The result when the bare dice have come to one of their outcomes.
    pub(crate) fn result_with(&self, shown: i64) -> i64 {
        let Some((term, inner)) = self.wrapped() else { return shown + self.flat() };
        let inner = inner.result_with(shown);
        let part = match &term.part {
            Part::Product(_, factor) => inner * factor.flat(),
            Part::Quotient(_, divisor) => inner.div_euclid(*divisor),
            Part::Extreme(end, all) => {
                let pick = if *end == End::Lowest { i64::min } else { i64::max };
                all.iter().filter_map(Self::as_constant).fold(inner, pick)
            }
            _ => inner,
        };
        self.flat() + if term.negative { -part } else { part }
    }

    /// The only term, if it does arithmetic with fixed numbers on one roll, and that roll.
    fn wrapped(&self) -> Option<(&Term, &Self)> {
        let [term] = &self.0.terms[..] else { return None };
        let inner = match &term.part {
            Part::Product(inner, factor) if factor.as_constant().is_some() => inner,
            Part::Quotient(inner, _) => inner,
            Part::Extreme(_, all) => all.iter().filter(|it| it.as_constant().is_none()).exactly_one().ok()?,
            _ => return None,
        };
        Some((term, inner))
    }
}
