//! What an editor asks about rule files, answered as plain data. It knows no protocol, and reads only through
//! [`crate::Files`].
//!
//! A [`Workspace`] holds the unsaved buffers. Each question is answered from an [`analysis::Analysis`] of the unit that
//! the file belongs to, which is made afresh after a change. Places are bytes.

mod analysis;
mod completion;
mod describe;
mod diagnostics;
mod hints;
mod hover;
mod names;
mod navigation;
mod numbers;
mod overlay;
mod rename;
mod symbols;
mod workspace;

pub(crate) use completion::Completion;
pub(crate) use describe::Category;
pub(crate) use hover::Hover;
pub(crate) use rename::Edit;
pub(crate) use symbols::Heading;
pub(crate) use workspace::Workspace;
