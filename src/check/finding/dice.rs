//! Mistakes and doubts about dice.

use crate::{dice::NoHandful, source::Span};

/// Dice that cannot be used as they are, or that probably mean something else than was meant.
pub(in crate::check) enum DiceFinding {
    /// `pool` stands anywhere but after the `in` of `chance` or `roll`.
    MisplacedPool,
    NoPool(NoHandful),
    /// A number stands where faces are needed.
    LoneFace,
    /// `8d4kh4!`
    ExplodesAfterKeeping,
    /// The sum of `dice` is compared, where those that show `faces`, a range, were probably to be counted.
    MeantSuccesses {
        dice: Span,
        faces: (Option<i64>, Option<i64>),
        is_accepted: bool,
    },
}
