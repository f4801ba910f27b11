//! Rolls not yet made, and their exact distributions.

/// Which dice of a pool count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Keep {
    All,
    Highest(i64),
    Lowest(i64),
    DropHighest(i64),
    DropLowest(i64),
}
