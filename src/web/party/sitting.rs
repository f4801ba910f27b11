//! What happens on a seat's thread: its session follows the disk, and carries out each request once.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    time::Duration,
};

use http::StatusCode;

use super::{
    ServedParty,
    allowance::MOST_FILE,
    card::Card,
    locked,
    log::{Entry, GAME_MASTER, Sender},
    seat::{Job, Seat, absent},
};
use crate::{
    Code,
    builder::play::PlayLog,
    disk::atomic::Draft,
    web::live::{
        Host, Refused, Role, Session,
        changes::{Afterwards, Change, FileChange},
        page::{Drawer, Tray, View},
        playing::PlayChange,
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
            let is_played = |entry: &Entry| matches!(route, Route::Page) && entry.sender.seat == sender.seat;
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

    /// Makes a change and saves it, unless this request has been carried out before.
    pub fn make(&mut self, sender: &Sender, change: &Change, view: &mut View) -> Result<Afterwards, Refused> {
        demand_allowed(change)?;
        if self.party.journal.has_done(sender) {
            let time = self.entry_of(sender).map(|entry| entry.time);
            view.tray = time.map(|time| Tray::Report { time });
            return Ok(Afterwards::default());
        }
        self.session_for(sender)?;
        if let Change::File(step @ (FileChange::Undo | FileChange::Redo)) = change {
            self.demand_own_change(sender, matches!(step, FileChange::Redo))?;
        }
        let (party, seat) = (self.party.clone(), self.seat.clone());
        let session = self.session.as_mut().ok_or_else(absent)?;
        let was_past_a_limit = is_past_a_limit(session);
        let made = change.make(session, view);
        let report = std::mem::take(&mut session.log).entries().last().map(|entry| entry.report.clone());
        let kept = made.and_then(|afterwards| {
            let texts = session.text_to_save();
            if sender.role == Role::Player {
                demand_modest(texts, !was_past_a_limit && is_past_a_limit(session))?;
            }
            if texts.is_none() && report.is_none() {
                return Ok((afterwards, None));
            }
            let entry = report.map(|report| Entry {
                time: seat.host.now(),
                sender: sender.clone(),
                character: session.builder.sheet().title.clone(),
                is_open: sender.role == Role::Player || locked(&party.links).rolls_openly(),
                is_a_change: texts.is_some(),
                report,
            });
            let draft = texts.map(|(old, new)| Draft::replacing(&seat.path, old.as_bytes(), new.as_bytes()));
            let time = draft.transpose().and_then(|draft| party.journal.commit(sender, entry, draft));
            Ok((
                afterwards,
                time.map_err(|error| {
                    Refused::conflict(format!("That cannot be saved, so nothing has changed: {error}."))
                })?,
            ))
        });
        match (&kept, session.text_to_save().is_some()) {
            (Ok(_), true) => {
                session.note_as_saved();
                self.last_change.clone_from(&sender.request);
                party.tell_the_readers_of(&seat);
            }
            (Err(_), true) => {
                self.session = None;
                self.follow_the_disk();
            }
            (_, false) => {}
        }
        self.publish();
        let (afterwards, time) = kept?;
        if let Some(time) = time {
            view.tray = Some(Tray::Report { time });
        }
        Ok(afterwards)
    }

    /// The entry of the log that a request has made.
    pub fn entry_of(&self, sender: &Sender) -> Option<Arc<Entry>> {
        let is_its = |Sender { seat, role, request, .. }: &Sender| {
            request.is_some() && (seat, role, request) == (&sender.seat, &sender.role, &sender.request)
        };
        self.party.journal.with_log(|log| log.iter().rfind(|entry| is_its(&entry.sender)).cloned())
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

    /// Refuses to undo or redo another's change. The game master may, once she has been told that it is one.
    fn demand_own_change(&mut self, sender: &Sender, is_redo: bool) -> Result<(), Refused> {
        let session = self.session.as_mut().ok_or_else(absent)?;
        let nearest = session.builder.nearest_deeds()[usize::from(is_redo)];
        let Some(deed) = nearest.filter(|deed| deed.author != sender.author()).cloned() else { return Ok(()) };
        let (words, verb, moment) = (&deed.words, if is_redo { "Redo" } else { "Undo" }, (session.revision, is_redo));
        Err(Refused::conflict(match sender.role {
            Role::GameMaster if self.warned_at.replace(moment) == Some(moment) => {
                session.builder.sign_as(&deed.author);
                return Ok(());
            }
            Role::GameMaster => format!("That change is the player's: {words}. Choose {verb} again if you mean it."),
            Role::Player if deed.author == GAME_MASTER => {
                format!("That change is the game master's: {words}. Only she can {} it.", verb.to_lowercase())
            }
            Role::Player => format!("That change was made on another device: {words}. {verb} it there."),
        }))
    }

    /// Takes up what other programs have written. A session that has turned to another character is never used.
    fn follow_the_disk(&mut self) {
        let Seat { host, path, name, .. } = &*self.seat;
        host.fence(false);
        self.session.iter_mut().for_each(Session::follow_the_disk);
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

/// Refuses what would reach another file or character, or empty the log of all.
fn demand_allowed(change: &Change) -> Result<(), Refused> {
    match change {
        Change::Character(_)
        | Change::Guide(_)
        | Change::Play(PlayChange::Act { .. } | PlayChange::Roll { .. })
        | Change::File(FileChange::Undo | FileChange::Redo | FileChange::Save { name: None }) => Ok(()),
        _ => Err(Refused::new(StatusCode::FORBIDDEN, "That cannot be done to one of a party.")),
    }
}

/// Refuses a player's change that would make the character slow for everyone who reads it.
fn demand_modest(texts: Option<(&str, &str)>, runs_past_a_limit: bool) -> Result<(), Refused> {
    if texts.is_some_and(|(old, new)| new.len() > old.len().max(MOST_FILE)) {
        let message = format!("That would take the character's file past the limit of {} kB.", MOST_FILE / 1024);
        return Err(Refused::invalid(message));
    }
    if runs_past_a_limit {
        return Err(Refused::invalid("With that, the sheet would be past the limits of what can be computed."));
    }
    Ok(())
}

fn is_past_a_limit(session: &Session) -> bool {
    session.builder.sheet().diagnostics.iter().any(|diagnostic| diagnostic.code == Code::Limit)
}
