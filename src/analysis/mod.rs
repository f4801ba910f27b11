//! Questions about more than one state of a character: what it could choose, and what a house rule changes.

pub(crate) mod options;
