//! Unsaved buffers, laid over the saved files.

use std::{
    io,
    path::{Path, PathBuf},
    rc::Rc,
};

use rustc_hash::FxHashMap;

use crate::Files;

/// The files as the editor shows them.
#[derive(Clone)]
pub(super) struct Overlay {
    pub saved: Rc<dyn Files>,
    pub buffers: FxHashMap<PathBuf, Rc<str>>,
    /// The folders that the editor has open.
    pub roots: Vec<PathBuf>,
}

impl Overlay {
    /// The canonical path of a file that may never have been saved.
    pub fn settle(&self, path: &Path) -> PathBuf {
        let in_saved_folder = || Some(self.saved.canonical(path.parent()?).ok()?.join(path.file_name()?));
        self.saved.canonical(path).ok().or_else(in_saved_folder).unwrap_or_else(|| path.to_owned())
    }
}

impl Files for Overlay {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        let unsaved = || Some(self.settle(path)).filter(|path| self.buffers.contains_key(path));
        self.saved.canonical(path).or_else(|error| unsaved().ok_or(error))
    }

    fn is_folder(&self, path: &Path) -> bool {
        !self.buffers.contains_key(path) && self.saved.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = self.saved.list(folder)?;
        let unsaved = self.buffers.keys().filter(|path| path.parent() == Some(folder) && !paths.contains(path));
        paths.extend(unsaved.cloned().collect::<Vec<_>>());
        Ok(paths)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        if let Some(text) = self.buffers.get(path) {
            return Ok(text.as_bytes().to_vec());
        }
        // Editors hide a byte-order mark, and do not count it in positions.
        let mark = "\u{feff}".as_bytes();
        let bytes = self.saved.read(path, most + mark.len())?;
        Ok(bytes.strip_prefix(mark).map(<[u8]>::to_vec).unwrap_or(bytes))
    }

    fn name(&self, path: &Path) -> String {
        let within_root = self.roots.iter().find_map(|root| path.strip_prefix(root).ok());
        // A full path would crowd a hover.
        let with_its_folder = || path.strip_prefix(path.parent()?.parent()?).ok();
        within_root.or_else(with_its_folder).unwrap_or(path).display().to_string()
    }
}
