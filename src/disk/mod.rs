//! Rule files on the disk.

#[cfg(feature = "cli")]
pub(crate) mod atomic;
#[cfg(feature = "cli")]
pub(crate) mod watch;

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use crate::load::Files;

/// The files of this machine. Messages show a path below the working folder as relative to it.
#[derive(Clone, Debug)]
pub struct DiskFiles {
    working_folder: Option<PathBuf>,
}

impl DiskFiles {
    /// The files of this machine.
    pub fn new() -> Self {
        Self { working_folder: fs::canonicalize(".").ok() }
    }
}

impl Default for DiskFiles {
    fn default() -> Self {
        Self::new()
    }
}

impl Files for DiskFiles {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        // Asked before opening, because opening a named pipe waits for a writer.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::with_capacity(most.min(metadata.len() as usize));
        fs::File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn name(&self, path: &Path) -> String {
        let relative = self.working_folder.as_ref().and_then(|folder| path.strip_prefix(folder).ok());
        let shown = relative.filter(|path| !path.as_os_str().is_empty()).unwrap_or(path);
        without_verbatim_prefix(&shown.to_string_lossy())
    }
}

/// A canonical path of Windows as people and editors write it: `C:\a` for `\\?\C:\a`.
pub(crate) fn without_verbatim_prefix(path: &str) -> String {
    match path.strip_prefix(r"\\?\") {
        Some(rest) => rest.strip_prefix("UNC\\").map_or_else(|| rest.into(), |shared| format!(r"\\{shared}")),
        None => path.into(),
    }
}
