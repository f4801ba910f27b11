//! What a page can ask to have changed.

use serde::Deserialize;
use serde_json::Value as Json;

use super::{
    Refused, choosing,
    page::{Tray, View},
    playing::{self, PlayChange},
    session::Session,
};
use crate::builder::{Builder, Deed, Edit, EditError, form::ControlPlace, play::Report};

/// A change to the character or to its file. One to the character is made at the level that the view shows.
pub(crate) enum Change {
    Character(Edit),
    File(FileChange),
    Guide(GuideChange),
    Play(PlayChange),
}

/// A move through the list of what is left to do.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum GuideChange {
    /// Goes to the next task.
    Next,
    /// Leaves a task as it is, and goes to the next.
    Leave { task: String },
    /// Makes every open choice at random. The same seed makes the same.
    ChooseTheRest { seed: Option<u64> },
}

/// What a page is to do once it has drawn a change.
#[derive(Default)]
pub(crate) struct Afterwards {
    /// The id of the control that gets the focus.
    pub focus: Option<String>,
    /// What the player is told.
    pub notice: Option<String>,
}

/// A change to the file as a whole.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum FileChange {
    Undo,
    Redo,
    /// Writes the character's file, or a new one of this name.
    Save {
        name: Option<String>,
    },
    /// Drops the unsaved changes for what is on the disk.
    Revert,
    /// Takes up the changes that an earlier server has left unsaved.
    Restore,
    /// Deletes those.
    Discard,
    /// Writes the character into its file, which no longer has it.
    PutBack,
    /// Turns to another character of that file.
    Open {
        character: String,
    },
}

impl<'de> Deserialize<'de> for Change {
    /// An untagged enum would not say what is wrong with a request.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let sent = Json::deserialize(deserializer)?;
        let change = FileChange::deserialize(&sent)
            .map(Self::File)
            .or_else(|_| GuideChange::deserialize(&sent).map(Self::Guide))
            .or_else(|_| PlayChange::deserialize(&sent).map(Self::Play));
        change.or_else(|_| Edit::deserialize(&sent).map(Self::Character)).map_err(serde::de::Error::custom)
    }
}

impl Change {
    /// Makes the change, and moves the view to where it shows.
    pub fn make(&self, session: &mut Session, view: &mut View) -> Result<Afterwards, Refused> {
        match self {
            Self::Play(change) => change.make(session, view)?,
            Self::Character(edit) if view.playing => playing::edit(edit, session, view)?,
            Self::Character(edit) => {
                let before = session.builder.level();
                session.apply(edit, session.builder.step_of(view.level))?;
                if matches!(edit, Edit::AddLevel | Edit::RemoveLevel) {
                    *view = View::at(session.builder.level());
                }
                if let Some(level) = session.builder.level().filter(|level| Some(*level) < before) {
                    let notice = format!("All that was above level {level} is gone. Undo brings it back.");
                    return Ok(Afterwards { notice: Some(notice), focus: None });
                }
            }
            Self::File(FileChange::Undo) => return told("Undid", Builder::undo, session, view),
            Self::File(FileChange::Redo) => return told("Redid", Builder::redo, session, view),
            Self::File(FileChange::Save { name: None }) => session.save()?,
            Self::File(FileChange::Save { name: Some(name) }) => session.save_as(name)?,
            Self::File(FileChange::Revert) => session.revert()?,
            Self::File(FileChange::Restore) => session.restore()?,
            Self::File(FileChange::Discard) => session.discard()?,
            Self::File(FileChange::PutBack) => session.put_back()?,
            Self::File(FileChange::Open { character }) => session.open_other(character)?,
            Self::Guide(GuideChange::ChooseTheRest { seed }) => {
                let notice = Some(choosing::choose_the_rest(session, *seed)?);
                *view = View::at(view.level);
                return Ok(Afterwards { notice, focus: None });
            }
            Self::Guide(change) => {
                if let GuideChange::Leave { task } = change {
                    session.builder.leave(task);
                }
                let checklist = session.builder.checklist();
                let place = checklist.next(view.control()).and_then(|task| task.places.first());
                *view = View::at(view.level);
                return Ok(Afterwards { focus: place.map(|place| lead_to(place, view)), notice: None });
            }
        }
        Ok(Afterwards::default())
    }
}

/// An undo or a redo.
type Travel = fn(&mut Builder, &dyn crate::Files) -> Result<Option<Deed>, EditError>;

/// Undoes or redoes a change, says what it was, and shows its place. For a part of play, that is logged and saved.
fn told(verb: &str, step: Travel, session: &mut Session, view: &mut View) -> Result<Afterwards, Refused> {
    let (before, was_saved) = (session.builder.level(), session.is_saved());
    let Some(Deed { words, place, is_play, .. }) = session.reload_by(step)? else { return Ok(Afterwards::default()) };
    if is_play {
        session.save_play_if(was_saved);
    }
    if is_play || view.playing {
        view.tray = Some(Tray::Report { time: session.add_to_log(Report::titled(&format!("{verb} {words}"))) });
    }
    if view.playing {
        return Ok(Afterwards::default());
    }
    if session.builder.level() != before {
        *view = View::at(session.builder.level());
    }
    Ok(Afterwards { focus: place.map(|place| lead_to(&place, view)), notice: Some(format!("{verb} {words}.")) })
}

/// Moves the view to a control, and gives the id of what gets the focus there.
fn lead_to(place: &ControlPlace, view: &mut View) -> String {
    let focus;
    (*view, focus) = View::of(place);
    focus
}
