//! What one character's session can reach of the machine: it reads what the game master's files name, and writes nothing.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use rustc_hash::FxHashSet;

use super::locked;
use crate::{
    Files,
    web::{
        live::{Host, Watching},
        serve::Machine,
    },
};

/// The host of one seat. Its clones are the same host.
#[derive(Clone)]
pub(super) struct SeatHost(Arc<Reach>);

struct Reach {
    /// The party's folder.
    folder: PathBuf,
    /// Every file and folder that has been read without the fence.
    known: Mutex<FxHashSet<PathBuf>>,
    /// Those that have been read since they last had to be read again.
    needed: Mutex<FxHashSet<PathBuf>>,
    /// Whether only the known ones can be read.
    is_fenced: AtomicBool,
    /// Whether the files have to be read again, whatever their times say.
    is_stale: AtomicBool,
}

/// The files of the disk, as a seat sees them.
struct SeatFiles(Box<dyn Watching>, Arc<Reach>);

impl SeatHost {
    /// The host of a character in this party's folder.
    pub fn new(folder: &Path) -> Self {
        let (known, needed, is_fenced, is_stale) = Default::default();
        Self(Arc::new(Reach { folder: folder.into(), known, needed, is_fenced, is_stale }))
    }

    /// Says whether only the files that have been read so far can be read. That holds during a player's request.
    pub fn fence(&self, is_fenced: bool) {
        self.0.is_fenced.store(is_fenced, SeqCst);
    }

    /// Whether the character needs this file.
    pub fn has_read(&self, path: &Path) -> bool {
        locked(&self.0.needed).contains(path)
    }

    /// Says that a file has changed. Two changes within a moment leave it with the same time.
    pub fn outdate(&self) {
        self.0.is_stale.store(true, SeqCst);
    }
}

impl Host for SeatHost {
    fn files(&self) -> Box<dyn Watching> {
        Box::new(SeatFiles(Machine.files(), self.0.clone()))
    }

    fn create(&self, _: &Path, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::PermissionDenied.into())
    }

    fn replace(&self, _: &Path, _: &str, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::PermissionDenied.into())
    }

    fn records(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn record(&self, _: &str, _: &str) -> Option<Vec<u8>> {
        None
    }

    /// The party's journal has all that is kept.
    fn keep(&self, _: &str, _: &str, _: Option<&[u8]>) -> io::Result<()> {
        Ok(())
    }

    fn now(&self) -> u64 {
        Machine.now()
    }

    fn seed(&self) -> u64 {
        Machine.seed()
    }

    fn saves_at_once(&self) -> bool {
        true
    }
}

impl SeatFiles {
    fn admit(&self, path: &Path) -> io::Result<()> {
        let mut known = locked(&self.1.known);
        if self.1.is_fenced.load(SeqCst) && !known.contains(path) {
            // The game master may have named it this very moment.
            self.1.is_stale.store(true, SeqCst);
            return Err(io::ErrorKind::NotFound.into());
        }
        known.insert(path.into());
        locked(&self.1.needed).insert(path.into());
        Ok(())
    }
}

impl Files for SeatFiles {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.canonical(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.0.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.admit(folder).and_then(|()| self.0.list(folder))
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        self.admit(path).and_then(|()| self.0.read(path, most))
    }

    /// A name tells nothing of where the party's folder is.
    fn name(&self, path: &Path) -> String {
        let outside = Path::new(path.file_name().unwrap_or_default());
        path.strip_prefix(&self.1.folder).unwrap_or(outside).display().to_string()
    }
}

impl Watching for SeatFiles {
    fn has_changed(&self) -> bool {
        let has_changed = self.1.is_stale.swap(false, SeqCst) || self.0.has_changed();
        if has_changed {
            locked(&self.1.needed).clear();
        }
        has_changed
    }

    fn forget(&self, path: &Path) {
        self.0.forget(path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Loader;

    #[test]
    fn behind_the_fence_only_what_was_read_before_is_there() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().canonicalize().unwrap();
        let [ada, plot] = ["ada.rules", "plot.rules"].map(|name| folder.join(name));
        std::fs::write(&ada, "input might = 3").unwrap();
        std::fs::write(&plot, "twist = 7").unwrap();
        let host = SeatHost::new(&folder);
        let twist = || Loader::new(&*host.files()).load(&ada).unwrap().blank_character().get("twist").ok();
        assert_eq!(twist(), None);

        std::fs::write(&ada, "use \"plot.rules\"\ninput might = 3").unwrap();
        host.fence(true);
        assert_eq!(twist(), None);
        assert!(!host.has_read(&plot) && host.files().list(&folder).is_err());
        host.fence(false);
        assert_eq!(twist(), Some(crate::Value::Int(7)));
    }
}
