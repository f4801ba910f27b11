//! The character that is being served, kept in step with its file and its books on the disk.

use std::{io, path::Path, time::SystemTime};

use super::Refused;
use crate::{
    Character, DiskFiles, Error, Files,
    builder::{Builder, Edit, StartOptions, Step},
    disk::{atomic, watch::WatchedFiles},
    limit::Limit,
};

/// One character that is being built, and its file on the disk.
pub(crate) struct Session {
    pub(super) builder: Builder,
    /// The disk, which remembers what the builder has read of it.
    pub(super) files: WatchedFiles,
    /// What was last read from the disk or written there; nothing if the character was never saved.
    saved: Option<String>,
    /// Whether the disk no longer has what `saved` says.
    pub(super) is_outdated: bool,
    /// Rises whenever the page changes. It starts from the time, so that a page notices a new server.
    pub(super) revision: u64,
    /// The level that a page starts at; nothing for *now*.
    pub(super) first_level: Option<u16>,
}

impl Session {
    /// The session of a character of the target, which has none of the options' lines yet.
    pub(crate) fn new(character: &Character, options: &StartOptions, level: Option<u16>) -> Result<Self, Error> {
        let files = WatchedFiles::default();
        let (builder, saved) = Builder::start(&files, character, options)?;
        let revision = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
        let first_level = level.or(character.name().is_none().then_some(1));
        let session = Self { builder, files, saved, is_outdated: false, revision, first_level };
        session.watch_own_file();
        Ok(session)
    }

    /// The name of the character's file, as messages show it.
    pub(super) fn file_name(&self) -> String {
        DiskFiles::new().name(self.builder.path())
    }

    /// Whether the player's work would be lost if the server ended now.
    pub(super) fn has_unsaved_changes(&self) -> bool {
        self.saved.as_ref().map_or(self.builder.can_undo(), |saved| saved != self.builder.text())
    }

    /// Makes an edit of the character at a step.
    pub(super) fn apply(&mut self, edit: &Edit, step: Step) -> Result<(), Refused> {
        self.builder.apply(&self.files, edit, step)?;
        self.revision += 1;
        Ok(())
    }

    /// Makes a change of the builder that loads all files again, and watches those from then on.
    pub(super) fn reload_by(&mut self, change: impl FnOnce(&mut Builder, &dyn Files)) {
        (self.files, self.revision) = (WatchedFiles::default(), self.revision + 1);
        self.watch_own_file();
        change(&mut self.builder, &self.files);
        self.watch_own_file();
        self.follow_own_file();
    }

    /// Loads everything again if a file has changed.
    pub(super) fn follow_the_disk(&mut self) {
        if self.files.has_changed() {
            self.reload_by(Builder::reload);
        }
    }

    /// The builder has its own text for the character's file, and so never reads that.
    fn watch_own_file(&self) {
        drop(self.files.read(self.builder.path(), 0));
    }

    /// Takes up what another program has written, unless that would lose the player's changes.
    fn follow_own_file(&mut self) {
        let Some(saved) = &self.saved else { return };
        let on_disk = self.on_disk().ok();
        self.is_outdated = on_disk.as_ref() != Some(saved);
        let loses_nothing = |text: &String| !self.has_unsaved_changes() || text == self.builder.text();
        if let Some(text) = on_disk.filter(|text| self.is_outdated && loses_nothing(text)) {
            (self.saved, self.is_outdated) = (Some(text.clone()), false);
            // An earlier state lacks what the other program wrote, and saving it would drop that unnoticed.
            self.builder.restart_from(&self.files, text);
        }
    }

    /// Drops the player's changes for what is on the disk, in a way that can be undone.
    pub(super) fn revert(&mut self) -> Result<(), Refused> {
        let unread = |error| Refused::conflict(format!("{} cannot be read: {error}.", self.file_name()));
        let text = self.on_disk().map_err(unread)?;
        self.saved = Some(text.clone());
        self.reload_by(|builder, files| builder.replace_text(files, text));
        Ok(())
    }

    /// Writes the character's file, unless another program has changed it.
    pub(super) fn save(&mut self) -> Result<(), Refused> {
        let Some(saved) = &self.saved else { return Err(Refused::invalid("Give the new file a name.")) };
        if self.on_disk().ok().as_ref() != Some(saved) {
            let message = format!("{} has changed on disk, so nothing was overwritten.", self.file_name());
            return Err(Refused::conflict(message));
        }
        if self.has_unsaved_changes() {
            let (path, text) = (self.builder.path(), self.builder.text());
            atomic::replace(path, saved, text).map_err(|error| unwritten(path, &error))?;
            self.saved = Some(text.into());
        }
        self.reload_by(Builder::reload);
        Ok(())
    }

    /// Writes a new file in the same folder, which from then on is the character's.
    pub(super) fn save_as(&mut self, name: &str) -> Result<(), Refused> {
        if self.builder.is_part_of_its_book(&self.files) {
            let message = format!("{} is a part of its book, which a copy would break.", self.file_name());
            return Err(Refused::conflict(message));
        }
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
        let path = self.builder.path().with_file_name(format!("{stem}.rules"));
        atomic::create(&path, self.builder.text()).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => {
                Refused::conflict(format!("There is a {stem}.rules already. Choose another name."))
            }
            _ => unwritten(&path, &error),
        })?;
        self.saved = Some(self.builder.text().into());
        self.reload_by(|builder, files| builder.move_to(files, path));
        Ok(())
    }

    fn on_disk(&self) -> io::Result<String> {
        let bytes = DiskFiles::new().read(self.builder.path(), Limit::FileBytes.maximum() + 1)?;
        String::from_utf8(bytes).map_err(|_| io::Error::other("it is not saved as UTF-8"))
    }
}

fn unwritten(path: &Path, error: &io::Error) -> Refused {
    let name = DiskFiles::new().name(path);
    Refused::conflict(format!("{name} cannot be written: {error}. Your changes are still here."))
}
