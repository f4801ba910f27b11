//! What outlasts the server beside the character's file: the log of play, and changes that were not saved.
//!
//! Each character has a folder among the user's own state. Each server writes its unsaved changes to a file of its own
//! there, so none overwrites another's.

use std::{io, path::Path, sync::Arc};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::Host;
use crate::{builder::play::PlayLog, order::Reorder};

const LOG: &str = "log.json";
const UNSAVED: &str = "unsaved-";

/// A character's file with changes that were not saved.
#[derive(Deserialize, PartialEq, Serialize)]
pub(super) struct Unsaved {
    pub text: String,
    /// The character's name in that text.
    pub name: String,
    /// The text on the disk that the changes were made to; nothing if the character was never saved.
    pub saved: Option<String>,
}

/// The folder of one character.
pub(super) struct Keeping {
    host: Arc<dyn Host>,
    folder: String,
    /// When this server started, in milliseconds since 1970.
    start: u64,
}

impl Keeping {
    /// The folder of a character with this file and this name. One that was never saved is told apart by its `books`.
    pub fn new(host: Arc<dyn Host>, path: &Path, name: &str, books: &str, start: u64) -> Self {
        Self { host, folder: folder_of_records(path, name, books), start }
    }

    /// The same server's folder for the character under another file or name.
    pub fn moved(&self, path: &Path, name: &str) -> Self {
        Self::new(self.host.clone(), path, name, "", self.start)
    }

    /// Whether the two are one folder.
    pub fn is(&self, other: &Self) -> bool {
        self.folder == other.folder
    }

    /// The log that was last kept.
    pub fn log(&self) -> PlayLog {
        self.read(LOG).unwrap_or_default()
    }

    /// Keeps a log in the place of the last.
    pub fn keep_log(&self, log: &PlayLog) -> io::Result<()> {
        self.write(LOG, log)
    }

    /// What other servers have left unsaved, each with the time at which that one started, the latest last.
    pub fn left_unsaved(&self) -> Vec<(u64, Unsaved)> {
        let start_of = |name: &String| name.strip_prefix(UNSAVED)?.strip_suffix(".json")?.parse().ok();
        let mut starts: Vec<u64> = self.host.records(&self.folder).iter().filter_map(start_of).collect();
        starts.reorder();
        starts.into_iter().filter_map(|start| Some((start, self.read(&file_of(start))?))).collect()
    }

    /// Keeps this server's unsaved changes, or that it has none.
    pub fn keep_unsaved(&self, unsaved: Option<&Unsaved>) -> io::Result<()> {
        match unsaved {
            Some(unsaved) => self.write(&file_of(self.start), unsaved),
            None => self.forget_unsaved(self.start),
        }
    }

    /// Deletes what the server that started at this time has left unsaved.
    pub fn forget_unsaved(&self, start: u64) -> io::Result<()> {
        self.host.keep(&self.folder, &file_of(start), None)
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&self.host.record(&self.folder, name)?).ok()
    }

    fn write(&self, name: &str, contents: &impl Serialize) -> io::Result<()> {
        self.host.keep(&self.folder, name, Some(&serde_json::to_vec(contents)?))
    }
}

/// The name of the folder that [`Keeping::new`] gives.
pub(crate) fn folder_of_records(path: &Path, name: &str, books: &str) -> String {
    let number = crc32fast::hash(format!("{}\n{books}", path.display()).as_bytes());
    let name: String = name.chars().filter(|letter| letter.is_alphanumeric()).take(40).collect();
    format!("{name}-{number:08x}")
}

fn file_of(start: u64) -> String {
    format!("{UNSAVED}{start}.json")
}
