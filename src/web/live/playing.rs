//! What a page can ask for in play. It is logged, and saved as it happens.

use serde::Deserialize;

use super::{
    Refused,
    page::{Tray, View},
    session::Session,
};
use crate::builder::{
    Edit,
    play::{Arguments, Attempt, DiceSource},
};

/// A roll, an action, or a change of the log.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum PlayChange {
    /// Does an action. With the player's own dice, `shown` is what they have come to so far.
    Act {
        action: String,
        #[serde(default)]
        arguments: Arguments,
        #[serde(default)]
        shown: Vec<i64>,
    },
    /// Rolls a cell, or takes what the player's own dice have come to.
    Roll {
        cell: String,
        shown: Option<i64>,
    },
    ClearLog,
}

impl PlayChange {
    /// Makes the change, and puts what came of it, or what it still needs, into the view's tray.
    pub fn make(&self, session: &mut Session, view: &mut View) -> Result<(), Refused> {
        let (seed, was_saved) = (session.host.seed(), session.is_saved());
        let report = match self {
            Self::Act { action, arguments, shown } => {
                let dice = if view.own_dice { DiceSource::Own(shown) } else { DiceSource::Seed(seed) };
                match session.builder.act(&*session.files, action, arguments, dice)? {
                    Attempt::Over(report) => report,
                    Attempt::Waiting(asked) => {
                        let (action, arguments, shown) = (action.clone(), arguments.clone(), shown.clone());
                        view.tray = Some(Tray::Throw { action, arguments, shown, asked });
                        return Ok(());
                    }
                }
            }
            Self::Roll { cell, shown: None } if view.own_dice => {
                view.tray = Some(Tray::OwnRoll { cell: cell.clone() });
                return Ok(());
            }
            Self::Roll { cell, shown } => session.builder.roll(cell, *shown, seed)?,
            Self::ClearLog => {
                session.clear_log();
                return Ok(());
            }
        };
        session.save_play_if(was_saved);
        view.tray = Some(Tray::Report { time: session.add_to_log(report) });
        view.drawer = None;
        Ok(())
    }
}

/// Makes an edit as a part of play.
pub(super) fn edit(edit: &Edit, session: &mut Session, view: &mut View) -> Result<(), Refused> {
    let was_saved = session.is_saved();
    let report = session.builder.apply_in_play(&*session.files, edit)?;
    session.save_play_if(was_saved);
    view.tray = Some(Tray::Report { time: session.add_to_log(report) });
    Ok(())
}
