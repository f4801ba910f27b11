//! Whether a value goes up or down. Which of the two is good for a character, only the game can say.

use std::cmp::Ordering;

use super::{Diff, ValueChange};
use crate::{limit::Work, number::Number, value::Value};

impl Diff {
    /// The values on the sheet that go up, for [`Ordering::Greater`], or down.
    pub(crate) fn shown_values_that_go(&self, direction: Ordering) -> impl Iterator<Item = &ValueChange> {
        self.values.iter().filter(move |change| change.section.is_some() && change.direction() == Some(direction))
    }
}

impl ValueChange {
    /// How the value after compares with the one before, if both have a size.
    pub(crate) fn direction(&self) -> Option<Ordering> {
        Some(size(self.after.as_ref()?)?.cmp(&size(self.before.as_ref()?)?))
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
