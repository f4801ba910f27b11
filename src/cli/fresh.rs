//! Writes new files, and never over one that exists.

use std::{
    fs,
    path::{Path, PathBuf},
};

use itertools::Itertools;

use super::refusal::{refusal, unwritable};
use crate::{Error, disk::atomic::Draft};

/// Writes these files with their folders. If one of them exists or finds no room, none is written.
pub(super) fn write_all(files: &[(PathBuf, Vec<u8>)]) -> Result<(), Error> {
    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(exists(path));
    }
    let failure = |path: &Path, error| unwritable(&path.to_string_lossy(), &error, "Try another place.");
    let draft = |(path, contents): &(PathBuf, Vec<u8>)| {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder.and_then(|()| Draft::new(path, contents)).map_err(|error| failure(path, error))
    };
    let drafts: Vec<_> = files.iter().map(draft).try_collect()?;
    drafts
        .into_iter()
        .zip(files)
        .try_for_each(|(draft, (path, _))| draft.finish().map_err(|error| failure(path, error)))
}

/// The error for a path that is taken.
pub(super) fn exists(path: &Path) -> Error {
    let message = format!("`{}` exists already", path.display());
    refusal(&path.to_string_lossy(), message, "Nothing was written. Choose another name, or move that one away.")
}
