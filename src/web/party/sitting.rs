//! What happens on a seat's thread: its session follows the disk, and answers requests.

mod changing;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    time::Duration,
};

use super::{
    ServedParty,
    card::Card,
    locked,
    log::{Entry, Sender},
    seat::{Job, Seat, absent},
};
use crate::{
    builder::play::PlayLog,
    web::live::{
        Refused, Session,
        page::{Drawer, Tray},
        routes::{self, Reply, Route, SheetRequest},
    },
};

/// How long to wait between two looks at the character's files.
const PAUSE: Duration = Duration::from_millis(250);

/// A seat with its session.
pub(super) struct Sitting {
    pub party: Arc<ServedParty>,
    pub seat: Arc<Seat>,
    /// Nothing while the character cannot be opened.
    session: Option<Session>,
    /// The request that made the last change.
    pub last_change: Option<String>,
    /// The session's revision when the game master was told that the next undo or redo is of a player's change.
    warned_at: Option<(u64, bool)>,
}

impl Sitting {
    /// A seat whose character is not open yet.
    pub fn new(party: Arc<ServedParty>, seat: Arc<Seat>) -> Self {
        Self { party, seat, session: None, last_change: None, warned_at: None }
    }

    /// Does the seat's jobs until it leaves the party.
    pub fn work_through(mut self, jobs: &mpsc::Receiver<Job>) {
        let (turn, mut job) = (self.seat.turn.clone(), None::<Job>);
        loop {
            let work = AssertUnwindSafe(|| {
                let _turn = locked(&turn);
                self.follow_the_disk();
                job.into_iter().for_each(|job| job(&mut self));
                self.publish();
            });
            if catch_unwind(work).is_err() {
                self.session = None;
            }
            job = match jobs.recv_timeout(PAUSE) {
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
        }
    }

    /// The session, for someone's request.
    pub fn session_for(&mut self, sender: &Sender) -> Result<&mut Session, Refused> {
        let session = self.session.as_mut().ok_or_else(absent)?;
        session.turn_to(sender.role, &sender.author());
        Ok(session)
    }

    /// Answers a request to the character's live sheet.
    pub fn answer(&mut self, sender: &Sender, route: Route, body: &[u8]) -> Result<Reply, Refused> {
        if !matches!(route, Route::Sheet) {
            let is_played =
                |entry: &Entry| matches!(route, Route::Page) && entry.sender.seat == sender.seat && !entry.is_building;
            return self.with_log(sender, is_played, |session| route.reply(session, body));
        }
        let SheetRequest { view, change } = routes::parsed(body)?;
        let mut view = view.unwrap_or_default();
        let made = change.map(|change| self.make(sender, &change, &mut view)).transpose()?;
        let is_log = view.drawer == Some(Drawer::Log);
        let in_the_tray = if let Some(Tray::Report { time }) = view.tray { Some(time) } else { None };
        let is_shown = |entry: &Entry| is_log || Some(entry.time) == in_the_tray;
        self.with_log(sender, is_shown, |session| routes::drawn(session, view, made))
    }

    /// Draws with these entries of the shared log, as far as the sender sees them.
    fn with_log(
        &mut self,
        sender: &Sender,
        is_wanted: impl Fn(&Entry) -> bool,
        draw: impl FnOnce(&mut Session) -> Result<Reply, Refused>,
    ) -> Result<Reply, Refused> {
        let wanted: Vec<_> =
            self.party.journal.with_log(|log| log.iter().filter(|it| is_wanted(it)).cloned().collect());
        let session = self.session_for(sender)?;
        for (report, time) in wanted.iter().filter_map(|entry| Some((entry.as_seen_by(sender)?, entry.time))) {
            session.log.add(report, time);
        }
        let reply = draw(session);
        session.log = PlayLog::default();
        reply
    }

    /// Takes up what other programs have written. A session that has turned to another character is never used.
    fn follow_the_disk(&mut self) {
        let Seat { host, path, name, .. } = &*self.seat;
        host.fence(false);
        if let Some(session) = &mut self.session {
            let text = session.builder.text().to_owned();
            session.follow_the_disk();
            // That has loaded the old text too. Once more, and the host knows what only the new one needs.
            if session.builder.text() != text {
                host.outdate();
                session.follow_the_disk();
            }
        }
        self.session.take_if(|session| !session.is_in_step_with(path, name));
        if self.session.is_none() {
            let opened = Session::of_a_party(Arc::new(host.clone()), path, name, &self.party.options);
            let errors = opened.as_ref().err().cloned().unwrap_or_default();
            (self.session, self.last_change) = (opened.ok().filter(|it| it.is_in_step_with(path, name)), None);
            let is_known = self.seat.card().is_some_and(|card| card.glance.is_none() && card.errors == errors);
            if self.session.is_none() && !is_known {
                self.show(Card::closed(name, errors));
            }
        }
        self.publish();
    }

    /// Shows the pages how the character is, if that has changed.
    fn publish(&mut self) {
        let shown = self.seat.card().map(|card| card.revision);
        if let Some(session) = self.session.as_mut().filter(|session| Some(session.revision) != shown) {
            let card = Card::of(&mut session.builder, session.revision);
            self.show(card);
        }
    }

    fn show(&self, card: Card) {
        *locked(&self.seat.card) = Some(card.into());
        self.party.announce();
    }
}
