//! Playing a character, for any front end: what to keep in sight, actions and rolls, and what came of them.
//!
//! Nothing here knows a game, a clock or a source of chance. The front end gives the seed and the time.

mod acting;
mod arguments;
mod glance;
mod log;
mod report;
mod rolling;
#[cfg(test)]
mod tests;

pub(crate) use acting::{Attempt, DiceSource};
pub(crate) use arguments::{ArgumentEditor, Arguments};
pub(crate) use glance::{Active, Ending, Glance, PlacedCell};
pub(crate) use log::{LogEntry, PlayLog};
pub(crate) use report::{Report, ReportedChange, ReportedThrow};
pub(crate) use rolling::{OwnThrow, TargetOdds, dice_of};
