//! The integration tests, in one target so that they are linked once.

mod support;

mod bundled;
mod docs;
mod options;
mod properties;
