//! Which characters the party has, kept in step with its folder.

use std::{io, path::Path, sync::Arc, thread, time::Duration};

use itertools::Itertools;

use super::{ServedParty, host::SeatHost, locked, seat::Seat};
use crate::{
    Diagnostic,
    api::Party,
    order::Reorder,
    web::live::{Host, Watching},
};

/// The most characters that are served.
pub(super) const MOST_SEATS: usize = 200;

/// How long to wait between two looks at the folder.
const PAUSE: Duration = Duration::from_millis(400);

/// The seats, and what keeps others from having one.
#[derive(Clone, Default)]
pub(super) struct Seating {
    /// By folder and file, with copies in the order of their numbers.
    pub seats: Vec<Arc<Seat>>,
    /// The syntax errors of files in which no character was found.
    pub unread: Vec<Diagnostic>,
    /// How many characters there are past the limit.
    pub left_out: usize,
    /// Why a character or a link could not be added.
    pub failure: Option<String>,
}

impl ServedParty {
    /// Every seat, in the order of the screen.
    pub(super) fn seats(&self) -> Vec<Arc<Seat>> {
        locked(&self.seating).seats.clone()
    }

    /// The first seat of which something holds.
    pub(super) fn seat_where(&self, is_it: impl Fn(&Seat) -> bool) -> Option<Arc<Seat>> {
        locked(&self.seating).seats.iter().find(|seat| is_it(seat)).cloned()
    }

    /// Seats the folder's characters, and starts a thread that does so again whenever it changes.
    pub(super) fn follow_the_folder(self: &Arc<Self>) -> io::Result<()> {
        let (party, mut files) = (self.clone(), self.read_the_folder());
        let seats = self.seats();
        seats.iter().filter_map(|seat| seat.path.parent()).unique().for_each(|folder| self.journal.sweep(folder));
        if let Some(failure) = locked(&self.seating).failure.clone() {
            return Err(io::Error::other(failure));
        }
        let follow = move || {
            loop {
                thread::sleep(PAUSE);
                let is_closed = |seat: &Seat| seat.card().is_some_and(|card| card.glance.is_none());
                if files.has_changed() || party.seat_where(is_closed).is_some() {
                    files = party.read_the_folder();
                }
            }
        };
        thread::Builder::new().stack_size(8 << 20).spawn(follow).map(drop)
    }

    /// Seats those who have come, and lets go of those who have left. Gives the files, which watch what was read.
    pub(super) fn read_the_folder(self: &Arc<Self>) -> Box<dyn Watching> {
        let (_turn, files) = (locked(&self.rereading), SeatHost::new(&self.folder).files());
        let (members, unread) =
            Party::in_folder(&*files, &self.folder).map(|party| (party.members, party.unread)).unwrap_or_default();
        let keys = members.iter().map(|member| Seat::key_of(&self.folder, member)).collect_vec();
        // A slip in an editor may hide a character from the list, while its sheet goes on as it last was.
        let stays = |seat: &Arc<Seat>| {
            let has_errors = || seat.card().is_some_and(|card| card.glance.is_some() && !card.errors.is_empty());
            keys.contains(&seat.key) || (seat.path.exists() && has_errors())
        };
        let (seats, left): (Vec<_>, Vec<_>) = self.seats().into_iter().partition(stays);
        let mut new = Seating { seats, unread, ..Seating::default() };
        if self.shared_at.is_some() {
            let provided = locked(&self.links).provide(keys.iter());
            new.failure = provided.err().map(|error| format!("The links cannot be kept: {error}"));
        }
        for (member, key) in members.iter().zip(&keys) {
            if new.seats.iter().any(|seat| seat.key == *key) {
                continue;
            }
            let turn = new.seats.iter().find(|seat| seat.path == member.path).map(|seat| seat.turn.clone());
            match (new.seats.len() < MOST_SEATS).then(|| Seat::start(self, member, turn.unwrap_or_default())) {
                Some(Ok(seat)) => new.seats.push(seat),
                Some(Err(error)) => new.failure = Some(format!("{} cannot be opened: {error}", member.name)),
                None => new.left_out += 1,
            }
        }
        new.seats.reorder_by_key(|seat| (order_of(&seat.path), keys.iter().position(|key| *key == seat.key)));
        let old = std::mem::replace(&mut *locked(&self.seating), new.clone());
        left.iter().for_each(|seat| seat.end());
        let summary = |it: Seating| {
            (it.seats.iter().map(|seat| seat.key.clone()).collect_vec(), it.unread, it.left_out, it.failure)
        };
        if summary(old) != summary(new) {
            self.announce();
        }
        files
    }

    /// Has each character that reads this seat's file read it again.
    pub(super) fn tell_the_readers_of(&self, changed: &Seat) {
        for seat in self.seats().iter().filter(|seat| seat.key != changed.key && seat.host.has_read(&changed.path)) {
            seat.host.outdate();
            drop(seat.ask(|_| Ok(())));
        }
    }
}

/// Where a file stands on the screen: `wolf`, `wolf_2`, `wolf_10`.
fn order_of(path: &Path) -> impl Ord + use<> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let base = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let number: u64 = stem[base.len()..].parse().unwrap_or(0);
    (path.parent().map(Path::to_owned), base.trim_end_matches('_').to_owned(), number)
}
