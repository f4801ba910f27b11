//! The library's face: load and check books, build a character, set, get and explain.

mod actions;
mod bundled;
mod character;
mod error;
mod loader;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
mod party;
mod rulebook;
mod testing;

pub(crate) use actions::StateEdit;
pub use actions::{ActionChange, ActionOutcome};
#[cfg(feature = "app")]
pub(crate) use bundled::declared;
pub use bundled::{BundledBook, BundledPart, bundled_books};
pub use character::Character;
pub use error::{Error, ErrorKind};
pub(crate) use loader::LoadCache;
pub use loader::Loader;
#[cfg(feature = "target")]
pub(crate) use party::Party;
#[cfg(feature = "web")]
pub(crate) use party::PartyMember;
pub use rulebook::Rulebook;
pub use testing::{TestFailure, TestResult};
