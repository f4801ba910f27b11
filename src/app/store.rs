//! The engine's copy of the user's files. The page keeps the real ones, and is told of each that the engine writes.

use std::{
    cell::Cell,
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

use super::{Engine, Failure};
use crate::{
    Files, MemoryFiles,
    web::live::{Host, Watching},
};

/// The folder of what is kept beside the rule files, such as the log of play.
pub(super) const RECORDS: &str = ".state";

/// The files. Its clones share them.
#[derive(Clone, Default)]
pub(super) struct Store(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    files: MemoryFiles,
    /// Rises whenever a file outside [`RECORDS`] changes.
    revision: u64,
    writes: Vec<Write>,
    now: u64,
    seed: u64,
}

/// A change that the engine has made to a file. Nothing stands for a file that is not there.
#[derive(Serialize)]
pub(super) struct Write {
    path: PathBuf,
    old: Option<String>,
    new: Option<String>,
}

impl Engine {
    /// Takes files in Base64 by their paths, and removes those that have no contents.
    pub(super) fn files(&mut self, Changed { files }: Changed) -> Result<(), Failure> {
        for (path, contents) in files {
            let bytes = contents.map(|contents| BASE64_STANDARD.decode(contents)).transpose();
            self.store.put(&path, bytes.map_err(|error| Failure::new(format!("{}: {error}", path.display())))?);
        }
        Ok(())
    }
}

#[derive(Deserialize)]
pub(super) struct Changed {
    files: BTreeMap<PathBuf, Option<String>>,
}

impl Store {
    /// Takes the time and the chance of the call that begins.
    pub fn begin_call(&self, now: u64, seed: u64) {
        let mut state = self.state();
        (state.now, state.seed) = (now, seed);
    }

    /// What has been written since this was last asked.
    pub fn take_writes(&self) -> Vec<Write> {
        std::mem::take(&mut self.state().writes)
    }

    /// A number that rises whenever a rule file or a spreadsheet changes.
    pub fn revision(&self) -> u64 {
        self.state().revision
    }

    fn put(&self, path: &Path, contents: Option<Vec<u8>>) {
        let mut state = self.state();
        state.files.put(path, contents);
        state.revision += u64::from(!path.starts_with(RECORDS));
    }

    fn write(&self, path: &Path, new: Option<String>) {
        let write = Write { path: path.into(), old: self.text(path), new: new.clone() };
        self.put(path, new.map(String::into_bytes));
        self.state().writes.push(write);
    }

    fn text(&self, path: &Path) -> Option<String> {
        String::from_utf8(self.read(path, usize::MAX).ok()?).ok()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Store {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.state().files.canonical(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.state().files.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.state().files.list(folder)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        self.state().files.read(path, most)
    }
}

impl Host for Store {
    fn files(&self) -> Box<dyn Watching> {
        Box::new(Watched { store: self.clone(), seen: self.revision().into() })
    }

    fn create(&self, path: &Path, text: &str) -> io::Result<()> {
        if self.canonical(path).is_ok() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        self.write(path, Some(text.into()));
        Ok(())
    }

    fn replace(&self, path: &Path, old: &str, new: &str) -> io::Result<()> {
        if self.text(path).as_deref() != Some(old) {
            return Err(io::Error::other("it has changed in the meantime"));
        }
        self.write(path, Some(new.into()));
        Ok(())
    }

    fn records(&self, folder: &str) -> Vec<String> {
        let paths = self.list(&Path::new(RECORDS).join(folder)).unwrap_or_default();
        paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
    }

    fn record(&self, folder: &str, name: &str) -> Option<Vec<u8>> {
        self.read(&Path::new(RECORDS).join(folder).join(name), usize::MAX).ok()
    }

    fn keep(&self, folder: &str, name: &str, contents: Option<&[u8]>) -> io::Result<()> {
        let text = contents.map(|contents| String::from_utf8_lossy(contents).into_owned());
        self.write(&Path::new(RECORDS).join(folder).join(name), text);
        Ok(())
    }

    fn now(&self) -> u64 {
        self.state().now
    }

    fn seed(&self) -> u64 {
        let mut state = self.state();
        state.seed = state.seed.wrapping_add(1);
        state.seed
    }

    fn saves_at_once(&self) -> bool {
        true
    }
}

/// The files as a live sheet watches them: all at once, since loading what has not changed costs little.
struct Watched {
    store: Store,
    seen: Cell<u64>,
}

impl Files for Watched {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.store.canonical(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.store.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.store.list(folder)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        self.store.read(path, most)
    }
}

impl Watching for Watched {
    fn has_changed(&self) -> bool {
        self.seen.get() != self.store.revision()
    }

    /// A sheet forgets the file that it has just written. No other can have changed during the same call.
    fn forget(&self, _: &Path) {
        self.seen.set(self.store.revision());
    }
}
