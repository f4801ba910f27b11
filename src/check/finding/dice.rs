//! Mistakes and doubts about dice.

use crate::{dice::NoHandful, source::Span};

/// Dice that cannot be used as they are, or that probably mean something else than was meant.
pub(in crate::check) enum DiceFinding {
    /// `pool` stands anywhere but after the `in` of `chance` or `roll`.
    MisplacedPool,
    /// An unknown name is dice as another tool writes them, such as `dF`.
    Foreign,
    NoPool(NoHandful),
    /// A number stands where faces are needed.
    LoneFace,
    /// `count(d6 == 1 for i in 1..8)` inside `chance`, which is the length of the list.
    CountsConditionsOnDice,
    /// `x == 1` after the `if` of a list inside `chance`, where `x` names dice that nothing rolls.
    ComparesOddsInChance,
    /// `8d4kh4!`
    ExplodesAfterKeeping,
    /// The sum of `dice` is compared, where those that show `faces`, a range, were probably to be counted.
    MeantSuccesses {
        dice: Span,
        faces: (Option<i64>, Option<i64>),
        /// The face on which the dice explode, if they do.
        again: Option<i64>,
        is_accepted: bool,
    },
    /// `successes` is given dice that explode on this face, which it counts once each.
    CountsExplodedDice(i64),
}
