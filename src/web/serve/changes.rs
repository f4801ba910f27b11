//! What a page can ask to have changed.

use serde::Deserialize;
use serde_json::Value as Json;

use super::{Refused, page::View, session::Session};
use crate::builder::{Builder, Edit};

/// A change to the character or to its file. One to the character is made at the level that the view shows.
pub(super) enum Change {
    Character(Edit),
    File(FileChange),
}

/// A change to the file as a whole.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum FileChange {
    Undo,
    Redo,
    /// Writes the character's file, or a new one of this name.
    Save {
        name: Option<String>,
    },
    /// Drops the unsaved changes for what is on the disk.
    Revert,
}

impl<'de> Deserialize<'de> for Change {
    /// An untagged enum would not say what is wrong with a request.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let sent = Json::deserialize(deserializer)?;
        let change = FileChange::deserialize(&sent).map(Self::File);
        change.or_else(|_| Edit::deserialize(&sent).map(Self::Character)).map_err(serde::de::Error::custom)
    }
}

impl Change {
    /// Makes the change, and moves the view to where it shows.
    pub fn make(&self, session: &mut Session, view: &mut View) -> Result<(), Refused> {
        match self {
            Self::Character(edit) => {
                session.apply(edit, session.builder.step_of(view.level))?;
                if matches!(edit, Edit::AddLevel | Edit::RemoveLevel) {
                    *view = View::at(session.builder.level());
                }
            }
            Self::File(FileChange::Undo) => session.reload_by(Builder::undo),
            Self::File(FileChange::Redo) => session.reload_by(Builder::redo),
            Self::File(FileChange::Save { name: None }) => session.save()?,
            Self::File(FileChange::Save { name: Some(name) }) => session.save_as(name)?,
            Self::File(FileChange::Revert) => session.revert()?,
        }
        Ok(())
    }
}
