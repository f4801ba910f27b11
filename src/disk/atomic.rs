//! Replaces a file's contents all at once, so that a crash or a full disk never leaves half of it.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

/// Replaces the contents of a file that exists. Its permissions stay, and so does a symbolic link to it.
///
/// A file that is read-only is refused, although its folder would allow replacing it.
pub(crate) fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    let folder = path.parent().filter(|_| metadata.is_file());
    let folder = folder.ok_or_else(|| io::Error::other("it is not a regular file"))?;
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // The name starts with a dot, so that no book takes the unfinished file in.
    let mut unfinished = tempfile::Builder::new().prefix(".rules-").tempfile_in(folder)?;
    unfinished.write_all(contents)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only the administrator may give a file away. For anybody else the new file is their own.
        drop(fchown(unfinished.as_file(), Some(metadata.uid()), Some(metadata.gid())));
    }
    unfinished.as_file().set_permissions(metadata.permissions())?;
    unfinished.as_file().sync_all()?;
    unfinished.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// Writes a whole file where there is none yet.
#[cfg(feature = "web")]
pub(crate) fn create(path: &Path, text: &str) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut unfinished = builder.prefix(".rules-").tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    unfinished.write_all(text.as_bytes())?;
    unfinished.as_file().sync_all()?;
    unfinished.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}
