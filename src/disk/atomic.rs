//! Writes a file all at once, so that a crash or a full disk never leaves half of it.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, TempPath};

use crate::{DiskFiles, Files};

/// What the name of every draft starts with.
pub(crate) const DRAFT_PREFIX: &str = ".rules-draft-";

/// A file that is written in full beside its place. Unless it is put there, it is deleted.
pub(crate) struct Draft {
    written: TempPath,
    place: PathBuf,
    /// What the file at that place must still hold; without it, there must be no file.
    old: Option<Vec<u8>>,
}

impl Draft {
    /// The draft of a file that does not exist yet.
    pub fn new(path: &Path, contents: &[u8]) -> io::Result<Self> {
        let file = beside(path, contents, None)?;
        file.as_file().sync_all()?;
        Ok(Self { written: file.into_temp_path(), place: path.to_owned(), old: None })
    }

    /// The draft of new contents for a file that held `old` when it was read. Its permissions stay, and so does a
    /// symbolic link to it. A file that is read-only is refused, although its folder would allow replacing it.
    pub fn replacing(path: &Path, old: &[u8], contents: &[u8]) -> io::Result<Self> {
        let place = fs::canonicalize(path)?;
        let metadata = fs::metadata(&place)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let file = beside(&place, contents, Some(metadata.permissions()))?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only the administrator may give a file away. For anybody else the new file is their own.
            drop(fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid())));
        }
        file.as_file().set_permissions(metadata.permissions())?;
        file.as_file().sync_all()?;
        Ok(Self { written: file.into_temp_path(), place, old: Some(old.to_owned()) })
    }

    /// Puts the file in its place, unless another program has written there in the meantime.
    pub fn finish(self) -> io::Result<()> {
        let Some(old) = self.old else { return Ok(self.written.persist_noclobber(&self.place)?) };
        if DiskFiles::new().read(&self.place, old.len() + 1)? != old {
            return Err(io::Error::other("it was saved again after it was read"));
        }
        Ok(self.written.persist(&self.place)?)
    }

    /// Keeps the draft from being deleted, and gives its path. That is gone if and only if the draft was finished.
    #[cfg(feature = "web")]
    pub fn as_a_witness(&mut self) -> &Path {
        self.written.disable_cleanup(true);
        &self.written
    }
}

/// Replaces the contents of a file, if they still are `old`.
pub(crate) fn replace(path: &Path, old: &str, new: &str) -> io::Result<()> {
    Draft::replacing(path, old.as_bytes(), new.as_bytes())?.finish()
}

/// Writes a file where there is none yet.
#[cfg(feature = "web")]
pub(crate) fn create(path: &Path, text: &str) -> io::Result<()> {
    Draft::new(path, text.as_bytes())?.finish()
}

/// Writes a file of the program's own, in place of any that is there. It does not wait for the disk.
#[cfg(feature = "web")]
pub(crate) fn keep(path: &Path, contents: &[u8]) -> io::Result<()> {
    Ok(beside(path, contents, None)?.into_temp_path().persist(path)?)
}

/// Writes a read-only file of a cache, in place of any that is there. It does not wait for the disk.
#[cfg(feature = "lsp")]
pub(crate) fn cache(path: &Path, contents: &[u8]) -> io::Result<()> {
    let file = beside(path, contents, None)?;
    let mut permissions = file.as_file().metadata()?.permissions();
    permissions.set_readonly(true);
    file.as_file().set_permissions(permissions)?;
    Ok(file.into_temp_path().persist(path)?)
}

/// A temporary file in the folder of `path`. Without `permissions` it has those of any new file.
fn beside(path: &Path, contents: &[u8], permissions: Option<fs::Permissions>) -> io::Result<NamedTempFile> {
    let mut options = fs::File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    {
        use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
        options.mode(permissions.map_or(0o666, |permissions| permissions.mode()));
    }
    #[cfg(not(unix))]
    drop(permissions);
    // The name starts with a dot, so that no book takes the unfinished file in. The file is opened and written
    // directly, so that an error does not name it.
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, |path| options.open(path))?;
    file.as_file_mut().write_all(contents)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_another_program_saves_in_the_meantime_stays() {
        let folder = tempfile::tempdir().unwrap();
        let [known, fresh] = ["a.rules", "b.rules"].map(|name| folder.path().join(name));
        fs::write(&known, "x=1").unwrap();
        let drafts = [(Draft::replacing(&known, b"x=1", b"x = 1"), &known), (Draft::new(&fresh, b"y = 1"), &fresh)];
        for (draft, path) in drafts {
            fs::write(path, "x=12").unwrap();
            assert!(draft.unwrap().finish().is_err());
            assert_eq!(fs::read_to_string(path).unwrap(), "x=12");
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
