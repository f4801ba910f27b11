//! Follows what other programs do to the character's file and to its books.

use std::io;

use super::Session;
use crate::{
    Files,
    builder::{Builder, Whereabouts},
    web::live::Refused,
};

impl Session {
    /// Makes a change of the builder that loads all files again, and watches those from then on.
    pub(in crate::web::live) fn reload_by<T>(&mut self, change: impl FnOnce(&mut Builder, &dyn Files) -> T) -> T {
        (self.files, self.revision) = (self.host.files(), self.revision + 1);
        self.watch_own_file();
        let made = change(&mut self.builder, &*self.files);
        self.watch_own_file();
        self.follow_own_file();
        made
    }

    /// Loads everything again if a file has changed.
    pub(crate) fn follow_the_disk(&mut self) {
        if self.files.has_changed() {
            self.reload_by(Builder::reload);
        }
    }

    /// The builder has its own text for the character's file, and so never reads that.
    pub(super) fn watch_own_file(&self) {
        drop(self.files.read(self.builder.path(), 0));
    }

    /// Takes up what another program has written, unless that would lose the character or the player's changes.
    pub(super) fn follow_own_file(&mut self) {
        let Some(saved) = &self.saved else { return };
        let on_disk = self.on_disk();
        (self.is_outdated, self.others_in_the_file) = (on_disk.as_ref().ok() != Some(saved), None);
        let (true, Ok(text)) = (self.is_outdated, or_empty(on_disk)) else { return };
        match self.builder.whereabouts(&*self.files, saved, &text) {
            Whereabouts::Here(name) if !self.has_unsaved_changes() || text == self.builder.text() => {
                (self.saved, self.is_outdated) = (Some(text.clone()), false);
                // An earlier state lacks what the other program wrote, and saving it would drop that unnoticed.
                self.builder.restart_from(&*self.files, text, name);
            }
            Whereabouts::Here(_) => {}
            Whereabouts::Elsewhere(path) => {
                self.builder.follow_to(path);
                self.reload_by(Builder::reload);
            }
            Whereabouts::Gone(others) => self.others_in_the_file = Some(others),
        }
    }

    /// Drops the player's changes for what is on the disk, in a way that can be undone.
    pub(in crate::web::live) fn revert(&mut self) -> Result<(), Refused> {
        let text = self.on_disk().map_err(|error| self.unread(&error))?;
        let whereabouts = self.builder.whereabouts(&*self.files, self.saved.as_deref().unwrap_or_default(), &text);
        let Whereabouts::Here(name) = whereabouts else {
            return Err(Refused::conflict(format!("{} no longer has {}.", self.file_name(), self.builder.name())));
        };
        self.saved = Some(text.clone());
        self.reload_by(|builder, files| builder.replace_text(files, text, name, "loading the file"));
        Ok(())
    }

    /// Turns to another character of a file that no longer has this one.
    pub(in crate::web::live) fn open_other(&mut self, name: &str) -> Result<(), Refused> {
        if !self.others_in_the_file.iter().flatten().any(|other| other == name) {
            return Err(Refused::conflict(format!("{} has changed again.", self.file_name())));
        }
        let text = self.on_disk().map_err(|error| self.unread(&error))?;
        self.saved = Some(text.clone());
        self.reload_by(|builder, files| builder.restart_from(files, text, name.into()));
        self.turn_to_another_character();
        Ok(())
    }

    /// Writes the character into a file that no longer has it, beside whatever else is there.
    pub(in crate::web::live) fn put_back(&mut self) -> Result<(), Refused> {
        if self.others_in_the_file.is_none() {
            return Err(Refused::conflict(format!("{} has changed again.", self.file_name())));
        }
        self.builder.shown_text()?;
        let (path, old) = (self.builder.path(), self.on_disk().ok());
        let (text, name) = (self.builder.added_to(old.as_deref().unwrap_or_default()), self.builder.name().to_owned());
        let written = old.map_or_else(|| self.host.create(path, &text), |old| self.host.replace(path, &old, &text));
        written.map_err(|error| self.unwritten_at(path, &error))?;
        self.saved = Some(text.clone());
        self.reload_by(|builder, files| builder.restart_from(files, text, name));
        Ok(())
    }

    fn unread(&self, error: &io::Error) -> Refused {
        Refused::conflict(format!("{} cannot be read: {error}.", self.file_name()))
    }
}

/// A file that is not there holds nothing.
fn or_empty(text: io::Result<String>) -> io::Result<String> {
    text.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(String::new()) } else { Err(error) })
}
