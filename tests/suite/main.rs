//! The integration tests, in one target so that they are linked once.

mod support;

mod bundled;
mod docs;
mod odds;
#[cfg(feature = "lsp")]
mod lsp;
mod options;
mod properties;
mod roll;
#[cfg(feature = "web")]
mod serve;
