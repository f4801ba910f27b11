//! This machine as the host of a live sheet.

use std::{
    fs,
    hash::{BuildHasher, RandomState},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use etcetera::BaseStrategy;

use crate::{
    disk::{atomic, watch::WatchedFiles},
    web::live::{Host, Watching},
};

/// The disk, with records under `rules` in the user's state folder, and the clock.
pub(crate) struct Machine;

impl Machine {
    /// The path of a folder of the user's own state.
    pub fn state_folder(folder: &str) -> io::Result<PathBuf> {
        let user = etcetera::choose_base_strategy().map_err(|_| io::Error::other("there is no home folder"))?;
        Ok(user.state_dir().unwrap_or(user.data_dir()).join("rules").join(folder))
    }
}

impl Host for Machine {
    fn files(&self) -> Box<dyn Watching> {
        Box::new(WatchedFiles::default())
    }

    fn create(&self, path: &Path, text: &str) -> io::Result<()> {
        atomic::create(path, text)
    }

    fn replace(&self, path: &Path, old: &str, new: &str) -> io::Result<()> {
        atomic::replace(path, old, new)
    }

    fn records(&self, folder: &str) -> Vec<String> {
        let files = Self::state_folder(folder).and_then(fs::read_dir).into_iter().flatten().flatten();
        files.filter_map(|file| file.file_name().into_string().ok()).collect()
    }

    fn record(&self, folder: &str, name: &str) -> Option<Vec<u8>> {
        fs::read(Self::state_folder(folder).ok()?.join(name)).ok()
    }

    fn keep(&self, folder: &str, name: &str, contents: Option<&[u8]>) -> io::Result<()> {
        let Some(contents) = contents else {
            let path = Self::state_folder(folder).ok().map(|folder| folder.join(name));
            return path.filter(|path| path.exists()).map_or(Ok(()), fs::remove_file);
        };
        let folder = Self::state_folder(folder)?;
        fs::create_dir_all(&folder)?;
        atomic::keep(&folder.join(name), contents)
    }

    fn now(&self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64)
    }

    fn seed(&self) -> u64 {
        RandomState::new().hash_one(self.now())
    }
}

impl Watching for WatchedFiles {
    fn has_changed(&self) -> bool {
        self.has_changed()
    }

    fn forget(&self, path: &Path) {
        self.forget(path);
    }
}
