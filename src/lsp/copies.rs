//! Bundled files are copied into the user's cache folder, so that any editor can open them.

use std::{
    cell::OnceCell,
    fs,
    hash::{Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;

use crate::{Files, disk::atomic, load::Bundled, source::Origin};

/// The read-only copies of the bundled files.
#[derive(Default)]
pub(super) struct Copies {
    folder: OnceCell<Option<PathBuf>>,
    are_written: OnceCell<bool>,
}

impl Copies {
    /// The bundled file that this path is a copy of.
    pub fn original(&self, path: &Path) -> Option<Origin> {
        let folder = self.folder()?;
        let canonical = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        Bundled.canonical(path.strip_prefix(canonical).ok()?).ok().map(Origin::Bundled)
    }

    /// The path of a bundled file's copy, unless there can be none.
    pub fn path(&self, bundled: &Path) -> Option<PathBuf> {
        let (folder, bundled) = (self.folder()?, Bundled.canonical(bundled).ok()?);
        let write_all = || {
            let written = bundled_files().iter().try_for_each(|(path, bytes)| write(&folder.join(path), bytes));
            written.inspect_err(|error| eprintln!("{} cannot be written: {error}", folder.display())).is_ok()
        };
        let path = folder.join(bundled);
        (*self.are_written.get_or_init(write_all) && (path.exists() || write_all())).then_some(path)
    }

    /// A folder that is named after the version and the contents of the books.
    fn folder(&self) -> Option<&Path> {
        let name = || {
            let mut hasher = rustc_hash::FxHasher::default();
            bundled_files().hash(&mut hasher);
            let books = format!("books-{}-{:016x}", env!("CARGO_PKG_VERSION"), hasher.finish());
            Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("rules").join(books))
        };
        self.folder.get_or_init(name).as_deref()
    }
}

fn bundled_files() -> Vec<(PathBuf, Vec<u8>)> {
    let (mut waiting, mut found) = (vec![PathBuf::new(), crate::load::STD.into()], Vec::new());
    while let Some(path) = waiting.pop() {
        match Bundled.read(&path, usize::MAX) {
            Ok(bytes) => found.push((path, bytes)),
            Err(_) => waiting.extend(Bundled.list(&path).unwrap_or_default()),
        }
    }
    found
}

/// Makes a read-only file with these bytes, unless it is there. It appears whole, since other servers may read it.
fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|saved| saved == bytes) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    atomic::cache(path, bytes)
}
