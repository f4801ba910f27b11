//! The character that is being served, kept in step with its text and with the books on the disk.

use std::{
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::{
    Refused,
    document::{Document, Version},
};
use crate::{
    Character, Diagnostic, Error, Files, Loader, Sheet,
    disk::watch::WatchedFiles,
    eval::{NOW, Step},
    legality::Finding,
    load::BookFiles,
    sheet::{self, wording::in_one_line},
    source::Origin,
};

/// One character, its file and its books.
pub(crate) struct Session {
    pub(super) document: Document,
    pub(super) books: Books,
    /// The last state in which no file had an error; at the start, whatever could be computed.
    pub(super) loaded: Loaded,
    /// The errors that the files have at present.
    pub(super) broken: Vec<Diagnostic>,
    /// Rises whenever the page changes. It starts from the time, so that a page notices a new server.
    pub(super) revision: u64,
    /// The level that a page starts at; nothing for *now*.
    pub(super) first_level: Option<u16>,
    watched: WatchedFiles,
}

/// What is loaded together with the character's file.
pub(super) struct Books {
    /// The target, unless it is the character's file.
    pub target: Option<PathBuf>,
    pub house_rules: Vec<PathBuf>,
}

/// A character with its sheet.
pub(super) struct Loaded {
    pub character: Character,
    pub sheet: Sheet,
    pub findings: Vec<Finding>,
    /// The same at the level that was last shown.
    earlier: Option<Box<(Step, Character, Sheet)>>,
}

impl Session {
    /// A session that starts with this document.
    pub(super) fn new(document: Document, books: Books, first_level: Option<u16>) -> Result<Self, Error> {
        let watched = WatchedFiles::default();
        let character = books.load(&watched, &document.path, &document.current)?;
        let revision = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64);
        let broken = errors_of(&character);
        Ok(Self { document, books, loaded: Loaded::new(character), broken, revision, first_level, watched })
    }

    /// Loads everything again if a file has changed.
    pub(super) fn follow_the_disk(&mut self) {
        if self.watched.has_changed() {
            self.reload();
        }
    }

    /// Loads the document as it is. With an error in any file, the last good sheet stays.
    pub(super) fn reload(&mut self) {
        (self.watched, self.revision) = (WatchedFiles::default(), self.revision + 1);
        drop(self.watched.read(&self.document.path, 0));
        self.document.follow_the_disk();
        match self.books.load(&self.watched, &self.document.path, &self.document.current) {
            Ok(character) => {
                self.broken = errors_of(&character);
                if self.broken.is_empty() {
                    self.document.current.name = character.name().unwrap_or_default().into();
                    self.loaded.replace(character);
                }
            }
            Err(error) => self.broken = error.diagnostics,
        }
    }

    /// The character that a version would be, unless it has an error that is found without computing it.
    pub(super) fn try_out(&self, version: &Version) -> Result<Character, Refused> {
        let refused = |errors: &[Diagnostic]| Refused::invalid(errors.first().map(in_one_line).unwrap_or_default());
        let character = self.books.load(&self.watched, &self.document.path, version);
        let character = character.map_err(|error| refused(&error.diagnostics))?;
        let errors = errors_of(&character);
        if errors.is_empty() { Ok(character) } else { Err(refused(&errors)) }
    }

    /// Makes a version the current one. A character that breaks a rule is taken; one that cannot be loaded is not.
    pub(super) fn change_to(&mut self, version: Version) -> Result<(), Refused> {
        let character = self.try_out(&version)?;
        self.loaded.replace(character);
        self.document.change_to(version);
        self.revision += 1;
        Ok(())
    }

    /// Refuses to edit while the page does not show the files as they are.
    pub(super) fn require_sound_files(&self) -> Result<(), Refused> {
        let Some(error) = self.broken.first() else { return Ok(()) };
        Err(Refused::conflict(format!("Nothing can be changed until {} is mended.", error.place.file())))
    }

    /// Saves the character's file, or a new one of this name beside it.
    pub(super) fn save(&mut self, name: Option<&str>) -> Result<(), Refused> {
        let Some(name) = name else { return self.document.save().map(|()| self.reload()) };
        let (files, origin) = (self.overlay(), Origin::Disk(self.document.path.clone()));
        let is_book = self.document.path.ends_with(crate::load::BOOK_FILE);
        if is_book || BookFiles(&files).unit(&origin).is_ok_and(|first| first != origin) {
            let message = format!("{} is a part of its book, which a copy would break.", self.document.name());
            return Err(Refused::conflict(message));
        }
        self.document.save_as(name)?;
        // The new file says which books it uses.
        self.books.target = None;
        self.reload();
        Ok(())
    }

    fn overlay(&self) -> Overlay<'_> {
        Overlay { disk: &self.watched, path: &self.document.path, text: &self.document.current.text }
    }
}

impl Books {
    fn load(&self, disk: &WatchedFiles, path: &Path, version: &Version) -> Result<Character, Error> {
        let files = Overlay { disk, path, text: &version.text };
        let loader = self.house_rules.iter().fold(Loader::new(&files), Loader::with).example(&version.name);
        let rulebook = loader.load(self.target.as_deref().unwrap_or(path))?;
        let is_in_the_file = |character: &Character| {
            let file = character.subject.span.map(|span| &rulebook.program().sources.file(span.file).origin);
            file == Some(&Origin::Disk(path.into()))
        };
        // An editor may have given the file's one character another name.
        rulebook
            .character(&version.name)
            .or_else(|error| rulebook.default_character().ok().filter(is_in_the_file).ok_or(error))
    }
}

impl Loaded {
    fn new(mut character: Character) -> Self {
        let (sheet, findings) = character.sheet_and_findings();
        Self { sheet, findings, character, earlier: None }
    }

    /// Lets go of the old character before it computes the new one, so that memory never holds both.
    fn replace(&mut self, character: Character) {
        (self.character, self.earlier) = (character, None);
        (self.sheet, self.findings) = self.character.sheet_and_findings();
    }

    /// The step of a level, or of the nearest one that the character has; without a level, *now*.
    pub fn step_of(&self, level: Option<u16>) -> Step {
        self.character.level().map_or(1, |highest| level.map_or(NOW, |level| level.clamp(1, highest)))
    }

    /// The character as it was at a step, with its sheet.
    pub fn at(&mut self, step: Step) -> (&mut Character, &Sheet) {
        let history = self.character.evaluator().history;
        let changes_now = history.inputs.values().flatten().any(|set| set.step == NOW)
            || history.chosen.iter().any(|copy| copy.from == NOW || copy.until.is_some_and(|(until, _)| until == NOW));
        if step == history.now || (step == history.level && !changes_now) {
            return (&mut self.character, &self.sheet);
        }
        self.earlier.take_if(|earlier| earlier.0 != step);
        let (_, character, sheet) = &mut **self.earlier.get_or_insert_with(|| {
            let mut character = self.character.clone();
            drop(character.go_to_level(step));
            // The problems stay those of the whole character.
            let sheet::Contents { values, sections, .. } = sheet::contents(&mut character.evaluator());
            let sheet = Sheet { level: Some(step), values, sections, ..self.sheet.clone() };
            Box::new((step, character, sheet))
        });
        (character, sheet)
    }
}

fn errors_of(character: &Character) -> Vec<Diagnostic> {
    character.rulebook().diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).cloned().collect()
}

/// The disk, with this text at this path.
struct Overlay<'a> {
    disk: &'a WatchedFiles,
    path: &'a Path,
    text: &'a str,
}

impl Files for Overlay<'_> {
    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        if path == self.path { Ok(path.into()) } else { self.disk.canonical(path) }
    }

    fn is_folder(&self, path: &Path) -> bool {
        path != self.path && self.disk.is_folder(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.disk.list(folder)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        if path != self.path {
            return self.disk.read(path, most);
        }
        // The file on the disk is watched all the same.
        drop(self.disk.read(path, 0));
        Ok(self.text.into())
    }

    fn name(&self, path: &Path) -> String {
        self.disk.name(path)
    }
}
