//! Questions about more than one state of a character: what it could choose, what a house rule changes, what dice give.

pub(crate) mod diff;
pub(crate) mod roll;
pub(crate) mod sweep;
