//! A folder of characters that is served: the game master's screen, each character's live sheet, and the players' links.
//!
//! Each character has a [`Seat`] with a thread of its own, so none waits for another's work. What the pages watch is
//! published from there, and read without waiting for any seat.

mod allowance;
mod card;
mod copies;
mod deeds;
mod host;
mod journal;
mod links;
mod log;
mod page;
pub(crate) mod routes;
mod seat;
mod seating;
mod sitting;
mod state;

use std::{
    io,
    net::SocketAddrV4,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use journal::Journal;
use links::Links;
use seat::Seat;
use seating::Seating;
use state::StateFolder;
use tokio::sync::watch;

use super::{live::Host, serve::Machine};
use crate::builder::PartyOptions;

/// A party, with all that its server knows and keeps.
pub(crate) struct ServedParty {
    /// The canonical path of its folder.
    folder: PathBuf,
    options: PartyOptions,
    seating: Mutex<Seating>,
    /// Held while the folder is read again.
    rereading: Mutex<()>,
    journal: Journal,
    links: Mutex<Links>,
    /// Where the links lead, once they are shared.
    shared_at: Option<SocketAddrV4>,
    /// Rises whenever a page might change. It starts from the time, so that a page notices a new server.
    news: watch::Sender<u64>,
}

/// What was kept for a party's folder, before its characters are opened.
pub(crate) struct KeptParty {
    folder: PathBuf,
    journal: Journal,
    links: Links,
}

impl KeptParty {
    /// Takes up the log and the links of a folder. It fails with [`io::ErrorKind::WouldBlock`] if that is served already.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let folder = folder.canonicalize()?;
        let state = Arc::new(StateFolder::lock(&folder)?);
        Ok(Self { links: Links::open(state.clone())?, journal: Journal::open(state, &folder)?, folder })
    }

    /// The port at which the party was last shared.
    pub fn last_port(&self) -> Option<u16> {
        self.links.port()
    }

    /// Opens every character, and follows the folder from then on.
    pub fn seat(self, house_rules: &[PathBuf], shared_at: Option<SocketAddrV4>) -> io::Result<Arc<ServedParty>> {
        let Self { folder, journal, mut links } = self;
        shared_at.map(|address| links.share_at(address.port())).transpose()?;
        let options = PartyOptions {
            house_rules: house_rules.into(),
            is_private: shared_at.is_some(),
            cache: Default::default(),
        };
        let party = Arc::new(ServedParty {
            folder,
            options,
            seating: Mutex::default(),
            rereading: Mutex::default(),
            journal,
            links: Mutex::new(links),
            shared_at,
            news: watch::Sender::new(Machine.now()),
        });
        party.follow_the_folder()?;
        party.seats().iter().for_each(|seat| drop(seat.ask(|_| Ok(())).blocking_recv()));
        Ok(party)
    }
}

impl ServedParty {
    /// The path of the game master's screen.
    pub fn path_of_the_screen(&self) -> String {
        self.shared_at.map_or_else(|| "/".into(), |_| format!("/{}/", locked(&self.links).of_the_game_master()))
    }

    /// Each character's label, with its link if the party is shared.
    pub fn characters(&self) -> Vec<(String, Option<String>)> {
        self.seats().iter().map(|seat| (seat.title(), self.link_of(seat))).collect()
    }

    fn link_of(&self, seat: &Seat) -> Option<String> {
        Some(format!("http://{}/{}/", self.shared_at?, locked(&self.links).of_a_player(&seat.key)?))
    }

    /// Wakes every page that waits for a change.
    fn announce(&self) {
        self.news.send_modify(|number| *number += 1);
    }
}

/// What a lock guards. All that is shared here is whole, even if a thread has panicked.
fn locked<T>(lock: &Mutex<T>) -> MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}
