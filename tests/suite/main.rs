//! The integration tests, in one target so that they are linked once.

mod support;

mod bundled;
mod docs;
mod first_mistakes;
#[cfg(feature = "web")]
mod html_sheet;
#[cfg(feature = "lsp")]
mod lsp;
mod odds;
mod options;
mod properties;
#[cfg(feature = "web")]
mod reference;
mod roll;
#[cfg(feature = "web")]
mod serve;
