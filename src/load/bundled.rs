//! The books inside the binary: `stdlib/` under the name `std`, and each folder of `rulebooks/`.

use std::{
    io,
    path::{Path, PathBuf},
};

use include_dir::{Dir, DirEntry, include_dir};

use super::files::{Files, tidy};

static RULEBOOKS: Dir = include_dir!("$CARGO_MANIFEST_DIR/rulebooks");
static STDLIB: Dir = include_dir!("$CARGO_MANIFEST_DIR/stdlib");

/// The folder that the standard library appears as.
pub(crate) const STD: &str = "std";

/// The bundled files.
pub(crate) struct Bundled;

impl Bundled {
    /// The names of the rulebooks, and then those of the standard library, such as `std.d20`.
    pub fn names() -> Vec<String> {
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let library = STDLIB.files().map(|file| file.path()).filter(|path| super::is_rule_file(path));
        let books = RULEBOOKS.dirs().map(|folder| stem(folder.path()));
        books.chain(library.map(|path| format!("{STD}.{}", stem(path)))).collect()
    }

    fn root(path: &Path) -> (&'static Dir<'static>, &Path) {
        path.strip_prefix(STD).map_or((&RULEBOOKS, path), |rest| (&STDLIB, rest))
    }

    fn folder(path: &Path) -> Option<&'static Dir<'static>> {
        let (root, rest) = Self::root(path);
        if rest.as_os_str().is_empty() { Some(root) } else { Self::entry(path)?.as_dir() }
    }

    fn entry(path: &Path) -> Option<&'static DirEntry<'static>> {
        let name = path.file_name()?;
        // To compare the ends is far quicker than to take each path apart.
        let may_be_named = |path: &Path| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
        let named = |entry: &&DirEntry| may_be_named(entry.path()) && entry.path().file_name() == Some(name);
        Self::folder(path.parent()?)?.entries().iter().find(named)
    }
}

impl Files for Bundled {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        let path = tidy(path);
        let exists = Self::entry(&path).is_some() || path == Path::new(STD);
        exists.then_some(path).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn is_folder(&self, path: &Path) -> bool {
        Self::folder(path).is_some()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = Self::folder(folder).ok_or(io::ErrorKind::NotFound)?.entries();
        Ok(entries.iter().filter_map(|entry| Some(folder.join(entry.path().file_name()?))).collect())
    }

    fn read(&self, path: &Path, _most: usize) -> io::Result<Vec<u8>> {
        let file = Self::entry(path).and_then(DirEntry::as_file).ok_or(io::ErrorKind::NotFound)?;
        Ok(file.contents().to_vec())
    }
}
