//! Lists that `by` puts in order.

use std::cmp::Ordering;

use super::{Evaluator, Frame, Outcome};
use crate::{
    program::{Datum, Generator, Term, order, weight},
    source::Span,
};

impl Evaluator<'_> {
    /// The items of all turns in rising order of their keys; those with equal keys stay as they were.
    pub(super) fn in_order_of_keys(
        &mut self,
        item: &Term,
        key: &Term,
        generators: &[Generator],
        frame: Frame,
        span: Span,
    ) -> Outcome {
        let (mut values, mut turns, mut cost) = (Vec::new(), Vec::new(), 0usize);
        self.generate(generators, frame, None, &mut |this| {
            let first = values.len();
            this.push_item(item, frame, &mut values)?;
            let key = this.term(key, frame)?;
            cost = cost.saturating_add(2 + key.size() + weight(&key) + key.bytes() / 16);
            turns.push((key, first..values.len()));
            Ok(())
        })?;
        self.spend(cost.saturating_mul(turns.len().max(1).ilog2() as usize) / 8, span)?;
        turns.sort_by(|(left, _), (right, _)| self.order_of_keys(left, right));
        self.list(turns.into_iter().flat_map(|(_, items)| values[items].iter().cloned()).collect(), span)
    }

    /// The order of two keys: entries as declared, `false` first, and lists item by item.
    pub(super) fn order_of_keys(&self, left: &Datum, right: &Datum) -> Ordering {
        match (left, right) {
            (Datum::Pick(left), Datum::Pick(right)) => self.rank_of(*left).cmp(&self.rank_of(*right)),
            (Datum::Bool(left), Datum::Bool(right)) => left.cmp(right),
            (Datum::List(left), Datum::List(right)) => {
                let mut places =
                    left.items.iter().zip(&right.items).map(|(left, right)| self.order_of_keys(left, right));
                places.find(|place| place.is_ne()).unwrap_or_else(|| left.items.len().cmp(&right.items.len()))
            }
            _ => order(left, right).unwrap_or(Ordering::Equal),
        }
    }
}
