//! Builds a character, for any front end: what is open, what could be taken, what is wrong, and the edits.
//!
//! A [`Builder`] holds the text of the character's file. Each [`Edit`] is the smallest change of that text, after
//! which the character is loaded again, so what is shown and what is saved cannot disagree. All answers are plain data
//! in a player's terms, and files are read only through [`Files`].

pub(crate) mod additions;
mod built;
pub(crate) mod cell_ids;
mod deeds;
mod editing;
mod edits;
pub(crate) mod form;
pub(crate) mod keys;
mod layout;
pub(crate) mod options;
pub(crate) mod order;
mod owners;
mod party;
pub(crate) mod play;
mod source;
mod start;
pub(crate) mod starter;
#[cfg(test)]
mod tests;
mod use_lines;
mod values;
mod versions;
mod whereabouts;

use std::path::PathBuf;

use built::BuiltCharacter;
pub(crate) use deeds::Deed;
pub(crate) use editing::{constant_default, highest_level};
pub(crate) use edits::{Edit, EditError};
pub(crate) use party::PartyOptions;
use rustc_hash::FxHashSet;
use source::CharacterSource;
pub(crate) use start::StartOptions;
pub(crate) use values::FormValue;
use versions::{Version, Versions};
pub(crate) use whereabouts::Whereabouts;

pub(crate) use crate::eval::{NOW, Step};
use crate::{
    api::{Character, Error},
    diagnostic::Diagnostic,
    explain::{Depth, Explanation},
    load::Files,
    sheet::{Cell, Sheet, wording::in_one_line},
};

/// An undo or a redo.
type Travel = fn(&mut Versions) -> Option<Deed>;

/// One character that is being built, with its file's text and the changes that can be undone.
pub(crate) struct Builder {
    source: CharacterSource,
    versions: Versions,
    /// The last state in which no file had an error; at the start, whatever could be computed.
    built: BuiltCharacter,
    /// The text of the file in that state.
    shown_text: String,
    /// The errors that the files have at present.
    file_errors: Vec<Diagnostic>,
    /// The ids of the tasks that the player leaves as they are.
    left_open: FxHashSet<String>,
    /// Whether explanations lead into other sheets even where those are private.
    explains_others: bool,
}

impl Builder {
    fn new(files: &dyn Files, source: CharacterSource, versions: Versions) -> Result<Self, Error> {
        let character = source.load(files, versions.current())?;
        let (file_errors, built) = (errors_of_files(&character), BuiltCharacter::new(character));
        let shown_text = versions.current().text.clone();
        Ok(Self {
            source,
            versions,
            file_errors,
            built,
            shown_text,
            left_open: FxHashSet::default(),
            explains_others: false,
        })
    }

    /// Where the character's file is. For one that was never saved, where it is supposed to be.
    pub fn path(&self) -> &std::path::Path {
        &self.source.path
    }

    /// The text of the character's file.
    pub fn text(&self) -> &str {
        &self.versions.current().text
    }

    /// That text, unless an error keeps the sheet from showing it.
    pub fn shown_text(&self) -> Result<&str, EditError> {
        if self.shown_text != self.text() {
            self.demand_sound_files()?;
        }
        Ok(self.text())
    }

    /// The character's name in that text.
    pub fn name(&self) -> &str {
        &self.versions.current().name
    }

    /// Whether it is a blank character that still has the name it was started with.
    pub fn is_unnamed(&self) -> bool {
        let label = &self.built.character.subject.name;
        !self.source.is_stored
            && label.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim() == start::UNNAMED
    }

    /// The character's level, in a book that has levels.
    pub fn level(&self) -> Option<u16> {
        self.built.character.level()
    }

    /// The step of a level, or of the nearest one that the character has; without a level, *now*.
    pub fn step_of(&self, level: Option<u16>) -> Step {
        self.level().map_or(1, |highest| level.map_or(NOW, |level| level.clamp(1, highest)))
    }

    /// The errors in the files. While there is one, all else is as it last was, and nothing can be edited.
    pub fn file_errors(&self) -> &[Diagnostic] {
        &self.file_errors
    }

    /// The sheet as it is *now*.
    pub fn sheet(&self) -> &Sheet {
        &self.built.sheet
    }

    /// The sheet as it was at a step. Its problems are those of the whole character.
    pub fn sheet_at(&mut self, step: Step) -> &Sheet {
        self.built.at(step).1
    }

    /// Why a cell of [`Self::sheet_at`] has its value.
    pub fn explain(&mut self, step: Step, cell: &Cell, depth: Depth) -> Option<Explanation> {
        let character = self.built.at(step).0;
        if !(self.explains_others && character.are_others_private()) {
            return character.explain_cell(cell, depth);
        }
        // What this computes is not left for a player's questions.
        let mut open = character.clone();
        open.keep_others_private(false);
        open.explain_cell(cell, depth)
    }

    /// Loads the character again, after one of the files has changed.
    pub fn reload(&mut self, files: &dyn Files) {
        match self.source.load(files, self.versions.current()) {
            Ok(character) => {
                self.file_errors = errors_of_files(&character);
                if self.file_errors.is_empty() {
                    self.versions.set_name(character.name().unwrap_or_default());
                    self.built.replace(character);
                    self.shown_text = self.text().into();
                }
            }
            Err(error) => self.file_errors = error.diagnostics,
        }
    }

    /// Makes an edit at a step. A character that breaks a rule is taken; one that cannot be loaded is not. A file
    /// that is in the builder's own layout stays so, and any other changes only where it is edited.
    pub fn apply(&mut self, files: &dyn Files, edit: &Edit, step: Step) -> Result<(), EditError> {
        let deed = self.deed(edit, step);
        self.apply_as(files, edit, step, deed)
    }

    fn apply_as(&mut self, files: &dyn Files, edit: &Edit, step: Step, deed: Deed) -> Result<(), EditError> {
        let version = self.edited(files, edit, step)?;
        let (version, character) = self.following_owners(files, edit, version.clone()).or_else(|refusal| {
            let mut others = self.source.versions_using_a_house_rule(files, &version).into_iter();
            others.find_map(|version| self.following_owners(files, edit, version).ok()).ok_or(refusal)
        })?;
        self.adopt(files, version, character, deed).map(drop)
    }

    /// Makes a version and its character the current ones, and gives the sheet as it was.
    fn adopt(
        &mut self,
        files: &dyn Files,
        mut version: Version,
        mut character: Character,
        deed: Deed,
    ) -> Result<Sheet, EditError> {
        let current = self.versions.current();
        if layout::tidied(&mut character, current).as_ref() == Some(current)
            && let Some(tidy) = layout::tidied(&mut character, &version).filter(|tidy| *tidy != version)
        {
            (character, version) = (self.try_out(files, &tidy)?, tidy);
        }
        self.shown_text.clone_from(&version.text);
        self.versions.change_to(version, deed);
        Ok(self.built.replace(character))
    }

    /// Whether there is a change to take back.
    pub fn can_undo(&self) -> bool {
        self.versions.can_undo()
    }

    /// Whether there is an undone change to make again.
    pub fn can_redo(&self) -> bool {
        self.versions.can_redo()
    }

    /// Takes the last change back, if there is one, and says what it was.
    pub fn undo(&mut self, files: &dyn Files) -> Result<Option<Deed>, EditError> {
        self.travel(files, Versions::undo, Versions::redo)
    }

    /// Makes the last undone change again, if there is one, and says what it is.
    pub fn redo(&mut self, files: &dyn Files) -> Result<Option<Deed>, EditError> {
        self.travel(files, Versions::redo, Versions::undo)
    }

    /// Goes to the nearest version in one direction that the books accept as they are now, or else stays. So the text
    /// never changes behind a sheet that cannot follow it.
    fn travel(&mut self, files: &dyn Files, forth: Travel, back: Travel) -> Result<Option<Deed>, EditError> {
        let (own_file, mut passed, mut refusal) = (files.name(self.path()), 0, Ok(None));
        while let Some(deed) = forth(&mut self.versions) {
            passed += 1;
            self.reload(files);
            let Err(error) = self.demand_sound_files() else { return Ok(Some(deed)) };
            refusal = Err(error);
            if self.file_errors.iter().any(|error| error.place.file() != own_file) {
                break;
            }
        }
        (0..passed).for_each(|_| drop(back(&mut self.versions)));
        self.reload(files);
        match refusal {
            Err(_) if self.file_errors.is_empty() => {
                Err(EditError::invalid("That no longer fits the books, which have changed."))
            }
            refusal => refusal,
        }
    }

    /// Puts a text with the character of this name in the place of the file's, in a way that can be undone.
    pub fn replace_text(&mut self, files: &dyn Files, text: String, name: String, deed: &str) {
        self.versions.change_to(Version { text, name }, Deed::of_the_whole(deed));
        self.reload(files);
    }

    /// Whether the file has been saved at some time, so that others may know the character by its name.
    pub fn has_own_file(&self) -> bool {
        self.source.is_stored
    }

    /// Whether the file is one of a book's own, so that a copy beside it would declare everything twice.
    pub fn is_part_of_its_book(&self, files: &dyn Files) -> bool {
        self.source.is_part_of_its_book(files, self.text())
    }

    /// Says that the text has been saved as a new file, which from then on is the character's and names its books.
    pub fn move_to(&mut self, files: &dyn Files, path: PathBuf) {
        (self.source.path, self.source.target, self.source.is_stored) = (path, None, true);
        self.reload(files);
    }

    /// Refuses while a file has an error.
    pub fn demand_sound_files(&self) -> Result<(), EditError> {
        let refusal = |error: &Diagnostic| format!("Nothing can be changed until {} is mended.", error.place.file());
        self.file_errors.first().map_or(Ok(()), |error| Err(EditError::BrokenFiles(refusal(error))))
    }

    /// The character that a version would be, unless it has an error that is found without computing it.
    fn try_out(&self, files: &dyn Files, version: &Version) -> Result<Character, EditError> {
        let refused = |errors: &[Diagnostic]| EditError::invalid(errors.first().map(in_one_line).unwrap_or_default());
        let character = self.source.load(files, version).map_err(|error| refused(&error.diagnostics))?;
        let errors = errors_of_files(&character);
        if errors.is_empty() { Ok(character) } else { Err(refused(&errors)) }
    }
}

fn errors_of_files(character: &Character) -> Vec<Diagnostic> {
    character.rulebook().diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).cloned().collect()
}
