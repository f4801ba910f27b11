//! The rolls and actions of play, which are no part of the character's file.

use serde::{Deserialize, Serialize};

use super::Report;

/// How many entries a log keeps.
const MOST_ENTRIES: usize = 500;

/// The latest reports, the oldest first.
#[derive(Default, Deserialize, Serialize)]
pub(crate) struct PlayLog {
    entries: Vec<LogEntry>,
}

/// A report in a log.
#[derive(Deserialize, Serialize)]
pub(crate) struct LogEntry {
    /// The milliseconds since 1970 at which it happened. No two entries have the same.
    pub time: u64,
    #[serde(flatten)]
    pub report: Report,
}

impl PlayLog {
    /// Adds a report, and gives the time by which it is known.
    pub fn add(&mut self, report: Report, time: u64) -> u64 {
        let time = self.entries.last().map_or(time, |last| time.max(last.time.saturating_add(1)));
        self.entries.drain(..(self.entries.len() + 1).saturating_sub(MOST_ENTRIES));
        self.entries.push(LogEntry { time, report });
        time
    }

    /// Its entries, the oldest first.
    pub fn entries(&self) -> &[LogEntry] {
        &self.entries
    }

    /// The entry of this time.
    pub fn entry(&self, time: u64) -> Option<&LogEntry> {
        self.entries.iter().rfind(|entry| entry.time == time)
    }
}
