//! Writes new files, and never over one that exists.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::{
    Error, ErrorKind,
    diagnostic::{Code, Problem},
    source::Sources,
};

/// Writes these files with their folders. If one of them exists, none is written.
pub(super) fn write_all(files: &[(PathBuf, Vec<u8>)]) -> Result<(), Error> {
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(exists(path));
    }
    files.iter().try_for_each(|(path, contents)| {
        write(path, contents).map_err(|error| {
            let message = format!("`{}` cannot be written: {error}", path.display());
            refusal(&path.to_string_lossy(), message, "Try another place.")
        })
    })
}

fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::create_new(path)?.write_all(contents)
}

/// The error for a path that is taken.
pub(super) fn exists(path: &Path) -> Error {
    let message = format!("`{}` exists already", path.display());
    refusal(&path.to_string_lossy(), message, "Nothing was written. Choose another name, or move that one away.")
}

/// The error for a name under which nothing is written.
pub(super) fn refusal(name: &str, message: String, help: &str) -> Error {
    let (sources, span) = Sources::of_typed(name, "");
    Error::new(ErrorKind::Invalid, [Problem::error(Code::File, span, message).help(help).locate(&sources)])
}
