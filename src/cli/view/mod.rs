//! Results as text. Users' words pass through [`crate::text::printable`] here, and are escaped for each format.

pub(super) mod actions;
pub(super) mod chart;
pub(super) mod csv;
pub(super) mod diff;
pub(super) mod dot;
pub(super) mod explanation;
pub(super) mod explore;
pub(super) mod markdown;
pub(super) mod odds;
pub(super) mod options;
pub(super) mod prose;
pub(super) mod rolled;
pub(super) mod sheet;
pub(super) mod style;
pub(super) mod sweep;
pub(super) mod sweep_chart;
pub(super) mod table;
