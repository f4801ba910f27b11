//! The character that is being served, kept in step with its file and its books on the disk.

mod following;
mod remembering;
mod seated;

use std::{io, path::Path, sync::Arc};

pub(crate) use seated::Role;

use super::{
    Host, Refused, Watching,
    keeping::{Keeping, Unsaved},
};
use crate::{
    Character, Error,
    api::LoadCache,
    builder::{Builder, Edit, StartOptions, Step, play::PlayLog},
    limit::Limit,
};

/// One character that is being built and played, and its file on the disk.
pub(crate) struct Session {
    pub(crate) builder: Builder,
    pub(super) host: Arc<dyn Host>,
    /// The files, which remember what the builder has read of them.
    pub(super) files: Box<dyn Watching>,
    /// What was last read from the disk or written there; nothing if the character was never saved.
    saved: Option<String>,
    /// Whether the disk no longer has what `saved` says.
    pub(super) is_outdated: bool,
    /// If the file on the disk no longer has the character: the names of those that it has.
    pub(super) others_in_the_file: Option<Vec<String>>,
    /// Rises whenever the page changes. It starts from the time, so that a page notices a new server.
    pub(crate) revision: u64,
    /// The level that a page starts at; nothing for *now*.
    pub(super) first_level: Option<u16>,
    pub(crate) log: PlayLog,
    keeping: Keeping,
    /// The unsaved changes as they were last kept.
    kept: Option<Unsaved>,
    /// What earlier servers have left unsaved, each with the time of its start, the latest last.
    pub(super) offered: Vec<(u64, Unsaved)>,
    /// Why play could not be saved, or the log or the unsaved changes could not be kept.
    pub(super) unwritten: Option<String>,
    /// In a party, who is asking. The party then does the saving.
    pub(super) role: Option<Role>,
}

impl Session {
    /// The session of a character of the target, which has none of the options' lines yet. The cache has its books.
    pub(crate) fn new(
        host: Arc<dyn Host>,
        character: &Character,
        options: &StartOptions,
        level: Option<u16>,
        cache: &LoadCache,
    ) -> Result<Self, Error> {
        let files = host.files();
        let (builder, saved) = Builder::start(&*files, character, options, cache.clone())?;
        let first_level = level.or(character.name().is_none().then_some(1));
        let books = if saved.is_some() { String::new() } else { options.target.display().to_string() };
        Ok(Self { first_level, ..Self::of(host, files, builder, saved, &books) })
    }

    /// The session of a character without a file: an example by its name and text, or else a blank one.
    #[cfg(feature = "app")]
    pub(crate) fn unsaved(
        host: Arc<dyn Host>,
        example: Option<(&str, String)>,
        options: &StartOptions,
        cache: &LoadCache,
    ) -> Result<Self, Error> {
        let (files, first_level) = (host.files(), example.is_none().then_some(1));
        let builder = Builder::start_unsaved(&*files, example, options, cache.clone())?;
        Ok(Self { first_level, ..Self::of(host, files, builder, None, &options.target.display().to_string()) })
    }

    /// The session of a builder that has read these files. One that was never saved is told apart by its `books`.
    fn of(host: Arc<dyn Host>, files: Box<dyn Watching>, builder: Builder, saved: Option<String>, books: &str) -> Self {
        let revision = host.now();
        let keeping = Keeping::new(host.clone(), builder.path(), builder.name(), books, revision);
        let (log, offered) = (keeping.log(), keeping.left_unsaved());
        let mut session = Self {
            builder,
            host,
            files,
            saved,
            is_outdated: false,
            others_in_the_file: None,
            revision,
            first_level: None,
            log,
            keeping,
            kept: None,
            offered,
            unwritten: None,
            role: None,
        };
        session.watch_own_file();
        session.drop_needless_offers();
        session
    }

    /// The name of the character's file, as messages show it.
    pub(super) fn file_name(&self) -> String {
        self.files.name(self.builder.path())
    }

    /// Whether the character is not as its file has it.
    pub(super) fn has_unsaved_changes(&self) -> bool {
        self.saved.as_ref().map_or(self.builder.can_undo(), |saved| saved != self.builder.text())
    }

    /// Whether a page opens on the play screen: the character is finished, or has been played.
    pub(super) fn opens_in_play(&mut self) -> bool {
        self.first_level.is_none() && (!self.log.entries().is_empty() || self.builder.is_finished())
    }

    /// Makes an edit of the character at a step.
    pub(super) fn apply(&mut self, edit: &Edit, step: Step) -> Result<(), Refused> {
        self.builder.apply(&*self.files, edit, step)?;
        self.revision += 1;
        Ok(())
    }

    /// Whether the character's file on the disk has it as it is.
    pub(super) fn is_saved(&self) -> bool {
        self.saved.is_some() && !self.has_unsaved_changes() && !self.is_outdated
    }

    /// Saves a part of play if all before it `was_saved`. Otherwise that would also save what the player has not asked to.
    pub(super) fn save_play_if(&mut self, was_saved: bool) {
        if was_saved && self.has_unsaved_changes() && self.role.is_none() {
            self.unwritten = self.save().err().map(|refused| refused.message);
        }
    }

    /// Saves what has changed, if the host saves at once. A character without a file gets one under its own name.
    pub(super) fn save_unasked(&mut self) {
        if !self.host.saves_at_once() || !self.has_unsaved_changes() || self.is_outdated {
            return;
        }
        let saved = if self.saved.is_some() { self.save() } else { self.save_as(&self.free_file_name()) };
        self.unwritten = saved.err().map(|refused| refused.message);
    }

    /// The character's name as that of a file which is not there yet.
    fn free_file_name(&self) -> String {
        let letters = heck::ToSnakeCase::to_snake_case(self.builder.name());
        let stem: String =
            letters.chars().filter(|letter| letter.is_alphanumeric() || *letter == '_').take(40).collect();
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let path = |name: &String| self.builder.path().with_file_name(format!("{name}.rules"));
        names.find(|name| name != "book" && self.files.canonical(&path(name)).is_err()).unwrap_or_default()
    }

    /// The character's file, once it has one, and its name there.
    #[cfg(feature = "app")]
    pub(crate) fn whereabouts(&self) -> Option<(&Path, &str)> {
        self.saved.as_ref().map(|_| (self.builder.path(), self.builder.name()))
    }

    /// Writes the character's file, unless another program has changed it.
    pub(super) fn save(&mut self) -> Result<(), Refused> {
        let Some(saved) = &self.saved else { return Err(Refused::invalid("Give the new file a name.")) };
        if self.on_disk().ok().as_ref() != Some(saved) {
            let message = format!("{} has changed on disk, so nothing was overwritten.", self.file_name());
            return Err(Refused::conflict(message));
        }
        if self.has_unsaved_changes() {
            let (path, text) = (self.builder.path(), self.builder.shown_text()?);
            self.host.replace(path, saved, text).map_err(|error| self.unwritten_at(path, &error))?;
            self.saved = Some(text.into());
        }
        self.watch_the_saved_file();
        Ok(())
    }

    /// The books are as they were, so nothing has to be loaded again.
    fn watch_the_saved_file(&mut self) {
        self.files.forget(self.builder.path());
        self.watch_own_file();
        self.follow_own_file();
        (self.revision, self.unwritten) = (self.revision + 1, None);
    }

    /// Writes a new file in the same folder, which from then on is the character's.
    pub(super) fn save_as(&mut self, name: &str) -> Result<(), Refused> {
        if self.builder.is_part_of_its_book(&*self.files) {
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
        self.host.create(&path, self.builder.shown_text()?).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => {
                Refused::conflict(format!("There is a {stem}.rules already. Choose another name."))
            }
            _ => self.unwritten_at(&path, &error),
        })?;
        (self.saved, self.unwritten) = (Some(self.builder.text().into()), None);
        self.reload_by(|builder, files| builder.move_to(files, path));
        Ok(())
    }

    fn on_disk(&self) -> io::Result<String> {
        let bytes = self.host.files().read(self.builder.path(), Limit::FileBytes.maximum() + 1)?;
        String::from_utf8(bytes).map_err(|_| io::Error::other("it is not saved as UTF-8"))
    }

    fn unwritten_at(&self, path: &Path, error: &io::Error) -> Refused {
        let name = self.files.name(path);
        Refused::conflict(format!("{name} cannot be written: {error}. Your changes are still here."))
    }
}
