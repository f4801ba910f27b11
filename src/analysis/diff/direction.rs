//! Whether a value goes up or down. Which of the two is good for a character, only the game can say.

use std::cmp::Ordering;

use super::{Diff, ValueChange};
use crate::{limit::Work, number::Number, value::Value};

impl Diff {
    /// The values on the sheet that go up, for [`Ordering::Greater`], or down.
    pub(crate) fn shown_values_that_go(&self, direction: Ordering) -> impl Iterator<Item = &ValueChange> {
        self.values.iter().filter(move |change| {
            let sizes = || Some(size(change.after.as_ref()?)?.cmp(&size(change.before.as_ref()?)?));
            change.section.is_some() && sizes() == Some(direction)
        })
    }
}

/// A number itself, the mean of a roll, the length of a list, and 1 for yes.
fn size(value: &Value) -> Option<Number> {
    match value {
        Value::Dice(dice) => dice.mean(&mut Work::new()).ok(),
        Value::List(items) => Some((items.len() as i64).into()),
        Value::Bool(holds) => Some(i64::from(*holds).into()),
        _ => value.number(),
    }
}
