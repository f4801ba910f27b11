//! A throw of dice on one line.

use crate::{Dice, Rolled, text::printable, words::one_line};

/// The most characters of a `roll(…)` that are spelt out.
const LONGEST_FORMULA: usize = 60;

/// Whether only a long formula, which the user may never have seen, can spell a roll out.
pub fn is_unwieldy(roll: &Dice) -> bool {
    roll.notation().is_none() && roll.to_string().chars().count() > LONGEST_FORMULA
}

/// What was rolled, its dice and its total. An unwieldy roll goes by what was `typed` for it, or else by its range.
pub fn line(rolled: &Rolled, typed: Option<&str>) -> String {
    let roll = match typed {
        _ if !is_unwieldy(&rolled.roll) => rolled.roll.to_string(),
        Some(typed) => one_line(typed),
        None => format!("a roll from {} to {}", rolled.roll.min(), rolled.roll.max()),
    };
    let working = if rolled.dice.is_empty() { String::new() } else { format!("{} = ", rolled.working) };
    printable(&format!("{roll}: {working}{}", rolled.total)).into_owned()
}
