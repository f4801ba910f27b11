//! The text of the character's file, its earlier states, and how it is saved.

use std::{
    collections::VecDeque,
    io,
    path::{Path, PathBuf},
};

use super::Refused;
use crate::{DiskFiles, Files, disk::atomic, edit::CharacterText, limit::Limit};

/// How many changes can be undone, and how many bytes their texts may take together.
const MOST_UNDONE: (usize, usize) = (1000, 16 << 20);

/// A character's file as the page has it.
pub(super) struct Document {
    /// Where the file is. For one that was never saved, where it is supposed to be.
    pub path: PathBuf,
    pub current: Version,
    /// What was last read from the disk or written there; nothing if it was never saved.
    pub saved: Option<String>,
    /// Whether the disk no longer has what `saved` says.
    pub is_outdated: bool,
    earlier: VecDeque<Version>,
    later: Vec<Version>,
}

/// The file at one time.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Version {
    pub text: String,
    /// The character's name in that text.
    pub name: String,
}

impl Version {
    /// The character, to edit.
    pub fn character(&self) -> CharacterText<'_> {
        CharacterText { text: &self.text, name: &self.name }
    }
}

impl Document {
    /// A file that is on the disk as it is given here, or else one that is not there at all.
    pub fn new(path: PathBuf, current: Version, is_saved: bool) -> Self {
        let saved = is_saved.then(|| current.text.clone());
        Self { path, current, saved, is_outdated: false, earlier: VecDeque::new(), later: Vec::new() }
    }

    /// The file's name, as messages show it.
    pub fn name(&self) -> String {
        DiskFiles::new().name(&self.path)
    }

    /// Whether the player's work would be lost if the server ended now.
    pub fn has_unsaved_changes(&self) -> bool {
        self.saved.as_ref().map_or(self.can_undo(), |saved| *saved != self.current.text)
    }

    /// Whether there is a change to take back.
    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// Whether there is an undone change to make again.
    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    /// Makes a change that can be undone.
    pub fn change_to(&mut self, version: Version) {
        if version == self.current {
            return;
        }
        self.later.clear();
        self.earlier.push_back(std::mem::replace(&mut self.current, version));
        let bytes = |all: &VecDeque<Version>| all.iter().skip(1).map(|version| version.text.len()).sum::<usize>();
        while self.earlier.len() > MOST_UNDONE.0 || bytes(&self.earlier) > MOST_UNDONE.1 {
            self.earlier.pop_front();
        }
    }

    /// Takes the last change back, if there is one.
    pub fn undo(&mut self) {
        if let Some(version) = self.earlier.pop_back() {
            self.later.push(std::mem::replace(&mut self.current, version));
        }
    }

    /// Makes the last undone change again, if there is one.
    pub fn redo(&mut self) {
        if let Some(version) = self.later.pop() {
            self.earlier.push_back(std::mem::replace(&mut self.current, version));
        }
    }

    /// Takes up what another program has written, unless that would lose the player's changes.
    pub fn follow_the_disk(&mut self) {
        let Some(saved) = &self.saved else { return };
        let on_disk = self.on_disk();
        self.is_outdated = on_disk.as_ref().ok() != Some(saved);
        let has_changes = self.has_unsaved_changes();
        if let Some(text) = on_disk.ok().filter(|text| self.is_outdated && (!has_changes || *text == self.current.text))
        {
            // An earlier state lacks what the other program wrote, and saving it would drop that unnoticed.
            *self = Self::new(self.path.clone(), Version { text, name: self.current.name.clone() }, true);
        }
    }

    /// Drops the player's changes for what is on the disk, in a way that can be undone.
    pub fn revert(&mut self) -> Result<(), Refused> {
        let text =
            self.on_disk().map_err(|error| Refused::conflict(format!("{} cannot be read: {error}.", self.name())))?;
        self.change_to(Version { text: text.clone(), name: self.current.name.clone() });
        (self.saved, self.is_outdated) = (Some(text), false);
        Ok(())
    }

    /// Writes the file, unless another program has changed it.
    pub fn save(&mut self) -> Result<(), Refused> {
        let Some(saved) = &self.saved else { return Err(Refused::invalid("Give the new file a name.")) };
        if self.on_disk().ok().as_ref() != Some(saved) {
            return Err(Refused::conflict(format!("{} has changed on disk, so nothing was overwritten.", self.name())));
        }
        if self.has_unsaved_changes() {
            atomic::replace(&self.path, saved, &self.current.text).map_err(|error| unwritten(&self.path, &error))?;
            self.saved = Some(self.current.text.clone());
        }
        Ok(())
    }

    /// Writes a new file in the same folder, which from then on is the character's.
    pub fn save_as(&mut self, name: &str) -> Result<(), Refused> {
        let stem = name.trim().strip_suffix(".rules").unwrap_or(name.trim());
        let is_plain = |letter: char| letter.is_alphanumeric() || " _-".contains(letter);
        if stem.is_empty() || stem.len() > 200 || !stem.chars().all(is_plain) {
            return Err(Refused::invalid(
                "A file's name here has only letters, digits, spaces, - and _, and no folder.",
            ));
        }
        if stem.eq_ignore_ascii_case("book") {
            return Err(Refused::invalid("book.rules would turn the whole folder into a book. Choose another name."));
        }
        let path = self.path.with_file_name(format!("{stem}.rules"));
        atomic::create(&path, &self.current.text).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => {
                Refused::conflict(format!("There is a {stem}.rules already. Choose another name."))
            }
            _ => unwritten(&path, &error),
        })?;
        (self.path, self.saved, self.is_outdated) = (path, Some(self.current.text.clone()), false);
        Ok(())
    }

    fn on_disk(&self) -> io::Result<String> {
        let bytes = DiskFiles::new().read(&self.path, Limit::FileBytes.maximum() + 1)?;
        String::from_utf8(bytes).map_err(|_| io::Error::other("it is not saved as UTF-8"))
    }
}

fn unwritten(path: &Path, error: &io::Error) -> Refused {
    let name = DiskFiles::new().name(path);
    Refused::conflict(format!("{name} cannot be written: {error}. Your changes are still here."))
}
