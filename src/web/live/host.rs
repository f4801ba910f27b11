//! All that the live sheet needs of the world: files, a place for what it keeps, the time and chance.

use std::{io, path::Path};

use crate::Files;

/// Where a live sheet runs.
pub(crate) trait Host: Send + Sync {
    /// The rule files, with nothing watched yet.
    fn files(&self) -> Box<dyn Watching>;

    /// Writes a new file whole, or fails with [`io::ErrorKind::AlreadyExists`].
    fn create(&self, path: &Path, text: &str) -> io::Result<()>;

    /// Replaces a file whole, unless it no longer holds `old`.
    fn replace(&self, path: &Path, old: &str, new: &str) -> io::Result<()>;

    /// The names of the records in a folder of the user's own state.
    fn records(&self, folder: &str) -> Vec<String>;

    /// The contents of a record, if there is one.
    fn record(&self, folder: &str, name: &str) -> Option<Vec<u8>>;

    /// Replaces a record whole, or deletes it for no contents.
    fn keep(&self, folder: &str, name: &str, contents: Option<&[u8]>) -> io::Result<()>;

    /// The milliseconds since 1970.
    fn now(&self) -> u64;

    /// A seed for dice that nobody can foresee.
    fn seed(&self) -> u64;

    /// Whether every change is saved as it is made, so that the player is never asked to save.
    fn saves_at_once(&self) -> bool {
        false
    }
}

/// Files that remember how each was when it was first used.
pub(crate) trait Watching: Files + Send {
    /// Whether a file or a folder is no longer as it was when it was used.
    fn has_changed(&self) -> bool;

    /// Stops watching a path until it is used again.
    fn forget(&self, path: &Path);
}
