//! What an editor asks about rule files, answered as plain data. It knows no protocol, and reads only through
//! [`crate::Files`].
//!
//! A [`Workspace`] holds the unsaved buffers. Each question is answered from an [`analysis::Analysis`] of the unit that
//! the file belongs to, which is made afresh after a change. Places are bytes.

mod analysis;
mod built_ins;
mod completion;
mod describe;
mod diagnostics;
mod fixes;
mod hints;
mod hover;
mod missing_fields;
mod names;
mod navigation;
mod numbers;
mod open_call;
mod overlay;
mod rename;
mod search;
mod signatures;
mod symbols;
mod workspace;

pub(crate) use completion::{Completion, may_become_a_number};
pub(crate) use describe::Category;
pub(crate) use diagnostics::outside_workbooks;
pub(crate) use fixes::QuickFix;
pub(crate) use hover::Hover;
pub(crate) use rename::Edit;
pub(crate) use search::Found;
pub(crate) use signatures::Parameter;
pub(crate) use symbols::Heading;
#[cfg(feature = "app")]
pub(crate) use workspace::TriedCharacter;
pub(crate) use workspace::Workspace;
