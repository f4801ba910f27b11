//! Keeps the log and the unsaved changes for the next server, and offers back what an earlier one has left.

use std::io;

use super::Session;
use crate::{
    builder::play::{PlayLog, Report},
    web::live::{Refused, keeping::Unsaved},
};

impl Session {
    /// Adds a report to the log, and gives the time by which it is known.
    pub(in crate::web::live) fn add_to_log(&mut self, report: Report) -> u64 {
        // Another sheet of the same character may have added to it.
        let (kept, last) = (self.keeping.log(), |log: &PlayLog| log.entries().last().map(|entry| entry.time));
        if last(&kept) > last(&self.log) {
            self.log = kept;
        }
        let time = self.log.add(report, self.host.now());
        self.keep_log();
        time
    }

    /// Empties the log.
    pub(in crate::web::live) fn clear_log(&mut self) {
        self.log = PlayLog::default();
        self.keep_log();
    }

    /// Brings what is kept up to date. The log goes with a character that has got another file or name.
    pub(in crate::web::live) fn keep_unsaved_changes(&mut self) {
        let moved = self.is_saved().then(|| self.keeping.moved(self.builder.path(), self.builder.name()));
        let unsaved = (self.has_unsaved_changes() || self.others_in_the_file.is_some()).then(|| Unsaved {
            text: self.builder.text().into(),
            name: self.builder.name().into(),
            saved: self.saved.clone(),
        });
        if unsaved != self.kept {
            self.note(self.keeping.keep_unsaved(unsaved.as_ref()));
            self.kept = unsaved;
        }
        if let Some(moved) = moved.filter(|moved| !moved.is(&self.keeping)) {
            let left = std::mem::replace(&mut self.keeping, moved);
            self.offered = self.keeping.left_unsaved();
            if !self.log.entries().is_empty() {
                self.keep_log();
                self.note(left.keep_log(&PlayLog::default()));
            }
        }
    }

    /// Takes up the changes that are offered back, in a way that can be undone. If the file has changed since they were
    /// made, it is outdated and will not be overwritten.
    pub(in crate::web::live) fn restore(&mut self) -> Result<(), Refused> {
        let (start, Unsaved { text, name, saved }) = self.offered.pop().ok_or_else(nothing_offered)?;
        self.saved = saved;
        self.reload_by(|builder, files| builder.replace_text(files, text, name, "bringing back the unsaved changes"));
        self.keep_unsaved_changes();
        self.note(self.keeping.forget_unsaved(start));
        Ok(())
    }

    /// Deletes the changes that are offered back.
    pub(in crate::web::live) fn discard(&mut self) -> Result<(), Refused> {
        let (start, _) = self.offered.pop().ok_or_else(nothing_offered)?;
        self.note(self.keeping.forget_unsaved(start));
        self.revision += 1;
        Ok(())
    }

    /// Changes that the character has by now need not be offered.
    pub(super) fn drop_needless_offers(&mut self) {
        let had: Vec<_> = self.offered.extract_if(.., |(_, it)| it.text == self.builder.text()).collect();
        had.into_iter().for_each(|(start, _)| self.note(self.keeping.forget_unsaved(start)));
    }

    /// Leaves what is kept of the last character where it is, and takes up that of the present one.
    pub(super) fn turn_to_another_character(&mut self) {
        self.keeping = self.keeping.moved(self.builder.path(), self.builder.name());
        (self.log, self.offered, self.kept) = (self.keeping.log(), self.keeping.left_unsaved(), None);
    }

    fn keep_log(&mut self) {
        self.note(self.keeping.keep_log(&self.log));
        self.revision += 1;
    }

    fn note(&mut self, kept: io::Result<()>) {
        if let Err(error) = kept {
            let words = || format!("The log and unsaved changes will end with this server: {error}.");
            self.unwritten.get_or_insert_with(words);
        }
    }
}

fn nothing_offered() -> Refused {
    Refused::conflict("There are no earlier changes left to bring back.")
}
