//! What outlasts the server beside the character's file: the log of play, and changes that were not saved.
//!
//! Each character has a folder among the user's own state. Each server writes its unsaved changes to a file of its own
//! there, so none overwrites another's.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{builder::play::PlayLog, disk::atomic};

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
    /// Nothing if the user has no home.
    folder: Option<PathBuf>,
    /// When this server started, in milliseconds since 1970.
    start: u64,
}

impl Keeping {
    /// The folder of a character with this file and this name. One that was never saved is told apart by its `books`.
    pub fn new(path: &Path, name: &str, books: &str, start: u64) -> Self {
        let number = crc32fast::hash(format!("{}\n{books}", path.display()).as_bytes());
        let base = etcetera::choose_base_strategy().ok().map(|user| user.state_dir().unwrap_or(user.data_dir()));
        let name: String = name.chars().filter(|letter| letter.is_alphanumeric()).take(40).collect();
        Self { folder: base.map(|base| base.join("rules").join(format!("{name}-{number:08x}"))), start }
    }

    /// The same server's folder for the character under another file or name.
    pub fn moved(&self, path: &Path, name: &str) -> Self {
        Self::new(path, name, "", self.start)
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
        let files = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let start_of =
            |file: fs::DirEntry| file.file_name().to_str()?.strip_prefix(UNSAVED)?.strip_suffix(".json")?.parse().ok();
        let mut starts: Vec<u64> = files.filter_map(start_of).collect();
        starts.sort_unstable();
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
        let Some(path) = self.path(&file_of(start)).ok().filter(|path| path.exists()) else { return Ok(()) };
        fs::remove_file(path)
    }

    fn path(&self, name: &str) -> io::Result<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(name)).ok_or_else(|| io::Error::other("there is no home folder"))
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path(name).ok()?).ok()?).ok()
    }

    fn write(&self, name: &str, contents: &impl Serialize) -> io::Result<()> {
        let path = self.path(name)?;
        self.folder.iter().try_for_each(fs::create_dir_all)?;
        atomic::keep(&path, &serde_json::to_vec(contents)?)
    }
}

fn file_of(start: u64) -> String {
    format!("{UNSAVED}{start}.json")
}
