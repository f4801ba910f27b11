//! Fixed places of a pool, and sums of them such as `p[1] + p[2]`.

use itertools::Itertools;

use super::Survey;
use crate::{
    dice::{Feature, UNCAPPED},
    eval::{Frame, Outcome},
    program::{Datum, Domain, Infix, Step, Term, TermKind},
};

/// Places counted from 0, each with how often it is added.
pub(super) type Places = Vec<(usize, i64)>;

/// Whether these steps only add and subtract numbers or dice.
pub(super) fn is_a_sum(steps: &[Step]) -> bool {
    steps.iter().all(|step| matches!(step.operator, Infix::Add | Infix::Subtract) && step.domain != Domain::List)
}

impl Survey<'_, '_> {
    /// Notes what a sum needs. The places among its terms are needed only as their sum.
    pub(super) fn sum_of_places(&mut self, sum: &Term, frame: Frame) -> Outcome<()> {
        let mut places = Places::new();
        self.add_places(sum, 1, &mut places, frame)?;
        self.need_places(places);
        Ok(())
    }

    /// Adds the places among the terms of a sum, and notes what its other terms need.
    pub(super) fn add_places(&mut self, term: &Term, sign: i64, places: &mut Places, frame: Frame) -> Outcome<()> {
        match &term.kind {
            TermKind::Index(list, position) if self.is_the_pool(list, frame) => {
                let Some(Datum::Int(position)) = self.fixed(position, frame)? else {
                    return self.need_everything(term.span);
                };
                places
                    .extend((1..=self.dice.count() as i64).contains(&position).then(|| (position as usize - 1, sign)));
                Ok(())
            }
            TermKind::Chain(first, steps) if is_a_sum(steps) => crate::stack::deeper(|| {
                self.add_places(first, sign, places, frame)?;
                steps.iter().try_for_each(|step| {
                    self.add_places(
                        &step.operand,
                        if step.operator == Infix::Add { sign } else { -sign },
                        places,
                        frame,
                    )
                })
            }),
            _ => self.visit(term, frame),
        }
    }

    /// Notes a sum of places, or each of them if the sum could overflow.
    pub(super) fn need_places(&mut self, places: Places) {
        let ends = [self.dice.faces().first(), self.dice.faces().last()].map(|end| end.copied().unwrap_or(0));
        if fits(&ends, places.len()) {
            let joined = |one: (usize, i64), next: (usize, i64)| {
                if one.0 == next.0 { Ok((one.0, one.1 + next.1)) } else { Err((one, next)) }
            };
            self.need(Feature::Places(places.into_iter().sorted_unstable().coalesce(joined).collect()), UNCAPPED);
        } else {
            places.into_iter().for_each(|(place, _)| self.need(Feature::Places(vec![(place, 1)]), UNCAPPED));
        }
    }
}

/// Whether so many of these numbers can be added and subtracted without an overflow.
pub(super) fn fits(numbers: &[i64], terms: usize) -> bool {
    let largest = numbers.iter().map(|number| number.unsigned_abs()).max().unwrap_or(0);
    i64::try_from(u128::from(largest) * terms as u128).is_ok()
}
