//! The integration tests, in one target so that they are linked once.

mod support;

mod bundled;
mod docs;
#[cfg(feature = "lsp")]
mod lsp;
mod odds;
mod options;
mod properties;
mod roll;
#[cfg(feature = "web")]
mod serve;
