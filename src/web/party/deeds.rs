//! What the game master's screen can ask for.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    ServedParty,
    links::{Holder, Links},
    locked,
    log::Sender,
    page,
    seat::{Seat, absent, outcome},
    sitting::Sitting,
};
use crate::web::live::{
    Refused,
    changes::{Change, FileChange},
    page::View,
};

/// Something that the game master does. Characters go by the ids of their seats.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Deed {
    /// Makes a change of play to each of these characters, as its own play screen would.
    Change {
        each: IndexMap<String, Change>,
    },
    /// Takes back what a request has done to these characters, where nothing has followed.
    Undo {
        request: String,
        of: Vec<String>,
    },
    Copy {
        of: String,
        count: usize,
    },
    Remove {
        character: String,
    },
    /// Puts a new link in the place of the one with this secret.
    Renew {
        secret: String,
    },
    RollOpenly {
        is_on: bool,
    },
}

/// What the screen is to do after a deed.
#[derive(Default, Serialize)]
pub(super) struct Afterwards {
    /// What came of it, as markup.
    html: Option<String>,
    /// The new path of the screen, if its own link was renewed.
    moved_to: Option<String>,
}

/// What came of a deed for one character.
pub(super) struct Outcome {
    pub seat: Arc<Seat>,
    pub entry: Result<Option<Arc<super::log::Entry>>, Refused>,
}

impl Deed {
    /// Carries it out. A character who refuses, or is slow, does not hold up the others.
    pub async fn carry_out(self, party: &Arc<ServedParty>, sender: Sender) -> Result<Afterwards, Refused> {
        let seat_of = |id: &str| party.seat_where(|seat| seat.id == id).ok_or_else(absent);
        let sender_for = |seat: &Seat| Sender { seat: seat.id.clone(), ..sender.clone() };
        let (undone, changes) = match self {
            Self::Change { each } => (None, each.into_iter().collect_vec()),
            Self::Undo { request, of } => {
                (Some(request), of.into_iter().unique().map(|id| (id, Change::File(FileChange::Undo))).collect())
            }
            Self::Copy { of, count } => {
                let seat = seat_of(&of)?;
                let sender = sender_for(&seat);
                outcome(seat.ask(move |sitting| sitting.copy(&sender, count))).await?;
                for new in party.seats().iter().filter(|seat| seat.card().is_none()) {
                    drop(new.ask(|_| Ok(())).await);
                }
                return Ok(Afterwards::default());
            }
            Self::Remove { character } => {
                // It is gone already if the request is sent again.
                let Ok(seat) = seat_of(&character) else { return Ok(Afterwards::default()) };
                let sender = sender_for(&seat);
                return outcome(seat.ask(move |sitting| sitting.remove(&sender))).await.map(|()| Afterwards::default());
            }
            Self::Renew { secret } => {
                let is_own = locked(&party.links).holder_of(&secret) == Some(Holder::GameMaster);
                change_links(party, |links| links.renew(&secret))?;
                return Ok(Afterwards { moved_to: is_own.then(|| party.path_of_the_screen()), html: None });
            }
            Self::RollOpenly { is_on } => {
                return change_links(party, |links| links.roll_openly(is_on)).map(|()| Afterwards::default());
            }
        };
        let seats: Vec<_> = changes.iter().map(|(id, _)| seat_of(id)).try_collect()?;
        let asked = seats.into_iter().zip(changes).map(|(seat, (_, change))| {
            let (sender, undone) = (sender_for(&seat), undone.clone());
            (seat.ask(move |sitting| play(sitting, &sender, &change, undone)), seat)
        });
        let mut outcomes = Vec::new();
        for (pending, seat) in asked.collect_vec() {
            outcomes.push(Outcome { seat, entry: outcome(pending).await });
        }
        let undoable = sender.request.as_deref().filter(|_| undone.is_none());
        Ok(Afterwards { html: Some(page::outcomes(&outcomes, undoable).into_string()), moved_to: None })
    }
}

/// Makes a change of play, which may be the undoing of a request, and gives its entry of the log.
fn play(
    sitting: &mut Sitting,
    sender: &Sender,
    change: &Change,
    undone: Option<String>,
) -> Result<Option<Arc<super::log::Entry>>, Refused> {
    let is_the_last = undone == sitting.last_change && sitting.session_for(sender)?.builder.can_undo();
    if undone.is_some() && !is_the_last && !sitting.party.journal.has_done(sender) {
        return Err(Refused::conflict("Something else has happened since, so that was not undone."));
    }
    let mut view = View::default();
    view.playing = true;
    sitting.make(sender, change, &mut view).map(|_| sitting.entry_of(sender))
}

fn change_links(party: &ServedParty, change: impl FnOnce(&mut Links) -> std::io::Result<()>) -> Result<(), Refused> {
    let changed = change(&mut locked(&party.links));
    party.announce();
    changed.map_err(|error| Refused::conflict(format!("That cannot be kept, so nothing has changed: {error}.")))
}
