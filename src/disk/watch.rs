//! Notices when anything that a loader looked at has changed.
//!
//! It asks the disk about exactly those paths, also the ones that were missing. That works alike for editors that save
//! by renaming, for books outside the working folder, and on network drives.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    thread,
    time::{Duration, SystemTime},
};

use rustc_hash::FxHashMap;

use crate::{DiskFiles, Files};

/// How long to wait between two looks at the disk.
const PAUSE: Duration = Duration::from_millis(100);

/// The files of this machine, remembering how each one was when it was first used. Make a new one for each loading.
#[derive(Debug, Default)]
pub(crate) struct WatchedFiles {
    disk: DiskFiles,
    seen: Mutex<FxHashMap<(PathBuf, Interest), Stamp>>,
}

/// What about a path mattered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Interest {
    Existence,
    Contents,
}

/// Enough about a path to tell that it changed.
#[derive(Debug, PartialEq, Eq)]
enum Stamp {
    Missing,
    LeadsTo(PathBuf),
    Contents { modified: Option<SystemTime>, length: u64, permissions: fs::Permissions },
}

impl WatchedFiles {
    /// Whether a file or a folder is no longer as it was when it was used.
    pub fn has_changed(&self) -> bool {
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.iter().any(|((path, interest), stamp)| Stamp::of(path, *interest) != *stamp)
    }

    /// Stops watching a path until it is used again.
    #[cfg(feature = "web")]
    pub fn forget(&self, path: &Path) {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner).retain(|(seen, _), _| seen != path);
    }

    /// Waits until something has changed, and a moment longer for the editor to finish saving.
    pub fn wait_for_change(&self) {
        while !self.has_changed() {
            thread::sleep(PAUSE);
        }
        thread::sleep(PAUSE / 2);
    }

    /// Called before the path is used, so that a change while it is being read counts as a change.
    fn remember(&self, path: &Path, interest: Interest) {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.entry((path.to_owned(), interest)).or_insert_with(|| Stamp::of(path, interest));
    }
}

impl Stamp {
    fn of(path: &Path, interest: Interest) -> Self {
        let stamp = match interest {
            Interest::Existence => fs::canonicalize(path).map(Self::LeadsTo),
            Interest::Contents => fs::metadata(path).map(|metadata| Self::Contents {
                modified: metadata.modified().ok(),
                length: metadata.len(),
                permissions: metadata.permissions(),
            }),
        };
        stamp.unwrap_or(Self::Missing)
    }
}

impl Files for WatchedFiles {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.remember(path, Interest::Existence);
        self.disk.canonical(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.disk.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.remember(folder, Interest::Contents);
        self.disk.list(folder)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        self.remember(path, Interest::Contents);
        self.disk.read(path, most)
    }

    fn name(&self, path: &Path) -> String {
        self.disk.name(path)
    }
}
