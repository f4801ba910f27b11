//! What a player can do, and the edit of the character's text that each deed is.

use std::num::NonZeroU16;

use serde::Deserialize;
use serde_json::Value as Json;

use super::{
    Refused,
    document::Version,
    editing::{Editing, by_formula},
    page::View,
    session::Session,
};
use crate::eval::Step;

/// A change to the character or to its file. One to the character is made at the level that the view shows.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Change {
    /// Gives an input its value.
    Set {
        input: String,
        value: Json,
    },
    /// Takes out what this step sets an input to.
    Reset {
        input: String,
    },
    /// Takes one more copy of a pick or several, or takes it in place of all this step's copies of another.
    Take {
        choice: String,
        pick: Json,
        copies: Option<NonZeroU16>,
        replaces: Option<Json>,
    },
    /// Takes out a copy that this step chose, or gives up one of an earlier step.
    Drop {
        choice: String,
        pick: Json,
    },
    /// Makes this step choose so many copies of a pick.
    Count {
        choice: String,
        pick: Json,
        copies: u16,
    },
    AddLevel,
    RemoveLevel,
    Rename {
        name: String,
    },
    Undo,
    Redo,
    /// Writes the character's file, or a new one of this name.
    Save {
        name: Option<String>,
    },
    /// Drops the unsaved changes for what is on the disk.
    Revert,
}

impl Change {
    /// Makes the change, and moves the view to where it shows.
    pub fn make(&self, session: &mut Session, view: &mut View) -> Result<(), Refused> {
        match self {
            Self::Save { name } => return session.save(name.as_deref()),
            Self::Undo => session.document.undo(),
            Self::Redo => session.document.redo(),
            Self::Revert => session.document.revert()?,
            _ => {
                let version = self.edited(session, session.loaded.step_of(view.level))?;
                session.change_to(version)?;
                if matches!(self, Self::AddLevel | Self::RemoveLevel) {
                    *view = View::at(session.loaded.character.level());
                }
                return Ok(());
            }
        }
        session.reload();
        Ok(())
    }

    /// The character's file after this change at this step.
    pub fn edited(&self, session: &mut Session, step: Step) -> Result<Version, Refused> {
        session.require_sound_files()?;
        let current = &session.document.current;
        let mut editing = Editing { character: &mut session.loaded.character, text: current.character(), step };
        let text = match self {
            Self::Set { input, value } => editing.set(input, Some(value))?,
            Self::Reset { input } => editing.set(input, None)?,
            Self::Take { choice, pick, copies, replaces } => {
                editing.take(choice, pick, copies.map_or(1, NonZeroU16::get), replaces.as_ref())?
            }
            Self::Drop { choice, pick } => editing.drop(choice, pick)?,
            Self::Count { choice, pick, copies } => {
                let (mut text, mut is_done) = editing.count(choice, pick, *copies)?;
                // The copies may stand in several places, and each edit moves the others.
                while !is_done {
                    let version = Version { text: text.ok_or_else(by_formula)?, name: current.name.clone() };
                    let mut editing =
                        Editing { character: &mut session.try_out(&version)?, text: version.character(), step };
                    (text, is_done) = editing.count(choice, pick, *copies)?;
                }
                text
            }
            Self::AddLevel => editing.add_level()?,
            Self::RemoveLevel => match editing.character.level() {
                Some(level @ 2..) => editing.text.remove_level(level),
                _ => return Err(Refused::invalid("There is no level to remove.")),
            },
            Self::Rename { name } => return editing.rename(name.trim(), session.document.saved.is_none()),
            Self::Undo | Self::Redo | Self::Save { .. } | Self::Revert => Some(current.text.clone()),
        };
        Ok(Version { text: text.ok_or_else(by_formula)?, name: current.name.clone() })
    }
}
