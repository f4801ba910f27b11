//! What a player can do to a character, and the text that comes of it.

use std::num::NonZeroU16;

use serde::Deserialize;

use super::{
    Builder, FormValue, Version,
    editing::{Editing, by_formula},
};
use crate::{eval::Step, load::Files};

/// A change of the character at one step. Inputs and choices go by the keys that the form gives them.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Edit {
    /// Gives an input its value.
    Set { input: String, value: FormValue },
    /// Takes out what this step sets an input to.
    Reset { input: String },
    /// Takes one more copy of a pick or several, or takes it in place of all this step's copies of another. A
    /// choice of one pick at each level takes it at every level from this one `through` a later one.
    Take {
        choice: String,
        pick: FormValue,
        copies: Option<NonZeroU16>,
        replaces: Option<FormValue>,
        through: Option<u16>,
    },
    /// Takes out a copy that this step chose, or gives up one of an earlier step.
    Drop { choice: String, pick: FormValue },
    /// Makes this step choose so many copies of a pick.
    Count { choice: String, pick: FormValue, copies: u16 },
    /// Adds a level after the last.
    AddLevel,
    /// Takes the last level out.
    RemoveLevel,
    /// Adds levels or takes them out, until this is the last.
    SetLevel { level: u16 },
    /// Changes the character's label.
    Rename { name: String },
}

/// Why an edit is not made, in words for the player. Nothing has changed.
#[derive(Debug)]
pub(crate) enum EditError {
    /// It makes no sense for this character.
    Invalid(String),
    /// A file has an error, so the character that is shown is not the one in the files.
    BrokenFiles(String),
}

impl EditError {
    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }
}

impl Builder {
    /// The character's file after an edit at a step.
    pub(super) fn edited(&mut self, files: &dyn Files, edit: &Edit, step: Step) -> Result<Version, EditError> {
        self.demand_sound_files()?;
        let (current, last) = (self.versions.current(), self.level().unwrap_or(1));
        let mut editing = Editing { character: &mut self.built.character, text: current.character(), step };
        let text = match edit {
            Edit::Set { input, value } => editing.set(input, Some(value))?,
            Edit::Reset { input } => editing.set(input, None)?,
            Edit::Take { choice, pick, through: Some(last), .. } if *last > step => {
                editing.take_through(choice, pick, *last)?
            }
            Edit::Take { choice, pick, copies, replaces, .. } => {
                editing.take(choice, pick, copies.map_or(1, NonZeroU16::get), replaces.as_ref())?
            }
            Edit::Drop { choice, pick } => editing.drop(choice, pick)?,
            Edit::Count { choice, pick, copies } => {
                let (mut text, mut is_done) = editing.count(choice, pick, *copies)?;
                // The copies may stand in several places, and each edit moves the others.
                while !is_done {
                    let version = Version { text: text.ok_or_else(by_formula)?, name: current.name.clone() };
                    let mut editing =
                        Editing { character: &mut self.try_out(files, &version)?, text: version.character(), step };
                    (text, is_done) = editing.count(choice, pick, *copies)?;
                }
                text
            }
            Edit::AddLevel => editing.set_level(last.saturating_add(1))?,
            Edit::RemoveLevel => editing.set_level(last - 1)?,
            Edit::SetLevel { level } => editing.set_level(*level)?,
            Edit::Rename { name } => return editing.rename(name.trim(), !self.source.is_stored),
        };
        Ok(Version { text: text.ok_or_else(by_formula)?, name: current.name.clone() })
    }
}
