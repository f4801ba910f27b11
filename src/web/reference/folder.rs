//! Writes a reference into a folder that may hold other people's files.
//!
//! Each file ends with a seal: a checksum of its name and its text. Only a file whose seal is whole is ever replaced
//! or deleted, so one that was edited, or copied under another name, is safe.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use super::File;
use crate::disk::atomic::Draft;

/// Why a reference was not written.
pub(crate) enum Refusal {
    /// This file is in the way, and is not known to be a reference's. Nothing was written.
    Foreign(PathBuf),
    Unwritable(PathBuf, io::Error),
}

/// Writes the files, and deletes the pages of an earlier reference that this one does not have.
pub(crate) fn write(folder: &Path, files: &[File]) -> Result<(), Refusal> {
    let at = |path: &Path| {
        let path = path.to_owned();
        move |error| Refusal::Unwritable(path, error)
    };
    if folder.exists() && !folder.is_dir() {
        return Err(at(folder)(ErrorKind::NotADirectory.into()));
    }
    fs::create_dir_all(folder).map_err(at(folder))?;
    // Every file is written in full before any is put in place, so that a full disk leaves the old reference whole.
    let mut drafts = Vec::new();
    for file in files {
        let (path, text) = (folder.join(&file.name), file.text.clone() + &seal(&file.name, &file.text));
        let draft = match sealed_text(folder, &file.name) {
            Some(old) => Draft::replacing(&path, old.as_bytes(), text.as_bytes()),
            None if path.symlink_metadata().is_ok() => return Err(Refusal::Foreign(path)),
            None => Draft::new(&path, text.as_bytes()),
        };
        drafts.push((draft.map_err(at(&path))?, path));
    }
    for (draft, path) in drafts {
        draft.finish().map_err(at(&path))?;
    }
    for found in fs::read_dir(folder).map_err(at(folder))?.flatten() {
        let name = found.file_name().to_string_lossy().into_owned();
        if name.ends_with(".html") && files.iter().all(|file| file.name != name) && sealed_text(folder, &name).is_some()
        {
            fs::remove_file(found.path()).map_err(at(&found.path()))?;
        }
    }
    Ok(())
}

/// The last line of a file.
fn seal(name: &str, text: &str) -> String {
    let (open, close) = if name.ends_with(".html") { ("<!--", "-->") } else { ("/*", "*/") };
    let checksum = crc32fast::hash([name, text].concat().as_bytes());
    format!("\n{open} Written by `rules doc`, {checksum:08x} {close}\n")
}

/// The text of a plain file, if it is just as a reference was written.
fn sealed_text(folder: &Path, name: &str) -> Option<String> {
    let path = folder.join(name);
    let is_whole = |text: &String| {
        let halves = text.len().checked_sub(seal(name, "").len()).and_then(|end| text.split_at_checked(end));
        halves.is_some_and(|(text, last_line)| last_line == seal(name, text))
    };
    path.symlink_metadata().ok().filter(|found| found.is_file())?;
    fs::read_to_string(path).ok().filter(is_whole)
}
