//! The live sheet behind HTTP, with its files on this machine's disk.

mod http;
mod machine;

pub(crate) use http::serve;
pub(crate) use machine::Machine;
