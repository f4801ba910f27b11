//! From text to a tree. Parsing never fails: it gives a tree and every syntax error.

mod expression;
mod tree;

pub(crate) use expression::*;
pub(crate) use tree::*;
