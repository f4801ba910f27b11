//! A roll that was made, as plain data.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::Dice;

/// A roll that was made. It is shown as `4d6kh3: [6, 5, 3, (1)] = 14`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rolled {
    /// What was rolled.
    pub roll: Dice,
    /// The result.
    pub total: i64,
    /// The roll with the dice put in, such as `[6, 5, 3, (1)] + 2`.
    pub working: String,
    /// Every die, in the order in which it was thrown.
    pub dice: Vec<RolledDie>,
}

/// A die that was thrown. It is shown as `5`, as `(1)` if it was dropped, as `6!+2` if it exploded, and as
/// `9*` if it was counted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RolledDie {
    /// How many sides it has.
    pub sides: i64,
    /// What it showed: one face, and one more for each time that it exploded.
    pub faces: Vec<i64>,
    /// False if it was dropped, or rolled again.
    pub kept: bool,
    /// Whether `reroll` had it thrown once more. The die that stands in its place comes next.
    pub rerolled: bool,
    /// Whether it is one of the dice that were counted, as successes are.
    pub counted: bool,
}

impl RolledDie {
    /// The sum of its faces.
    pub fn total(&self) -> i64 {
        self.faces.iter().sum()
    }
}

impl fmt::Display for Rolled {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.dice.is_empty() {
            true => write!(out, "{}", self.total),
            false => write!(out, "{}: {} = {}", self.roll, self.working, self.total),
        }
    }
}

impl fmt::Display for RolledDie {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let faces = self.faces.iter().join("!+") + if self.counted { "*" } else { "" };
        if self.kept { out.write_str(&faces) } else { write!(out, "({faces})") }
    }
}
