//! Where rule files come from.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Component, Path, PathBuf},
};

use itertools::Itertools;

/// A source of files: the disk, memory, or an editor's unsaved buffers.
pub trait Files {
    /// The one path by which this file or folder is known, however it was reached.
    ///
    /// # Errors
    /// There is nothing at the path.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;

    /// Whether this canonical path is a folder.
    fn is_folder(&self, path: &Path) -> bool;

    /// The paths of what lies directly in a folder, in any order.
    ///
    /// # Errors
    /// The folder cannot be read.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// The bytes of a file. It is enough to give the first `most` of them.
    ///
    /// # Errors
    /// The path is no regular file, or cannot be read.
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>>;

    /// The name under which messages show a canonical path.
    fn name(&self, path: &Path) -> String {
        path.display().to_string()
    }
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    /// No files; the bundled books are there all the same.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file.
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.0.insert(tidy(path.as_ref()), contents.into());
        self
    }

    /// Adds or replaces a file, or removes it for no contents.
    #[cfg(feature = "app")]
    pub(crate) fn put(&mut self, path: &Path, contents: Option<Vec<u8>>) {
        match contents {
            Some(contents) => self.0.insert(tidy(path), contents),
            None => self.0.remove(&tidy(path)),
        };
    }
}

impl Files for MemoryFiles {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        let path = tidy(path);
        let exists = self.0.keys().any(|file| file.starts_with(&path));
        exists.then_some(path).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn is_folder(&self, path: &Path) -> bool {
        !self.0.contains_key(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let names = self.0.keys().filter_map(|file| file.strip_prefix(folder).ok()?.iter().next());
        Ok(names.collect::<BTreeSet<_>>().into_iter().map(|name| folder.join(name)).collect())
    }

    fn read(&self, path: &Path, _most: usize) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// The path without `.` and `..`.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            other => tidied.push(other),
        }
    }
    tidied
}

/// The shortest path from a folder to a file or another folder, as a rule file writes it.
pub(crate) fn way_between(folder: &Path, goal: &Path) -> String {
    let shared = folder.iter().zip(goal).take_while(|(one, other)| one == other).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    let way = up.chain(goal.iter().skip(shared).map(|name| name.to_string_lossy())).join("/");
    if way.is_empty() { ".".into() } else { way }
}
