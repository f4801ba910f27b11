//! Makes a change of a seat's character: once for each request, and only as far as its sender may.

use std::sync::Arc;

use http::StatusCode;

use super::Sitting;
use crate::{
    Code,
    builder::play::Report,
    disk::atomic::Draft,
    web::{
        live::{
            Host, Refused, Role, Session,
            changes::{Afterwards, Change, FileChange},
            page::{Tray, View},
            playing::PlayChange,
        },
        party::{
            allowance::MOST_FILE,
            locked,
            log::{Entry, GAME_MASTER, Sender},
            seat::absent,
        },
    },
};

impl Sitting {
    /// Makes a change and saves it, unless this request has been carried out before. A refusal changes nothing.
    pub fn make(&mut self, sender: &Sender, change: &Change, view: &mut View) -> Result<Afterwards, Refused> {
        demand_allowed(change)?;
        if self.party.journal.has_done(sender) {
            view.tray = self.entry_of(sender).filter(|_| view.playing).map(|entry| Tray::Report { time: entry.time });
            return Ok(Afterwards::default());
        }
        let was_past_a_limit = is_past_a_limit(self.session_for(sender)?);
        if let Change::File(step @ (FileChange::Undo | FileChange::Redo)) = change {
            self.demand_own_change(sender, matches!(step, FileChange::Redo))?;
        }
        let session = self.session.as_mut().ok_or_else(absent)?;
        let made = change.make(session, view);
        let report = std::mem::take(&mut session.log).entries().last().map(|entry| entry.report.clone());
        let committed = made.and_then(|afterwards| {
            if sender.role == Role::Player {
                demand_modest(session.text_to_save(), !was_past_a_limit && is_past_a_limit(session))?;
            }
            Ok(afterwards)
        });
        let committed = committed.and_then(|afterwards| {
            let undoing = afterwards.notice.as_deref().filter(|_| matches!(change, Change::File(_)));
            if let Some(time) = self.commit(sender, report, undoing)?.filter(|_| view.playing) {
                view.tray = Some(Tray::Report { time });
            }
            Ok(afterwards)
        });
        if self.session.take_if(|session| session.text_to_save().is_some()).is_some() {
            self.follow_the_disk();
        }
        self.publish();
        committed
    }

    /// Writes what has changed to the file and the journal, and gives the time of its entry in the log. Only play has a
    /// report. Building is logged by the words of its `undoing`, or else by those of its edit.
    fn commit(
        &mut self,
        sender: &Sender,
        report: Option<Report>,
        undoing: Option<&str>,
    ) -> Result<Option<u64>, Refused> {
        let (party, seat, session) = (&self.party, &self.seat, self.session.as_mut().ok_or_else(absent)?);
        let (texts, is_building) = (session.text_to_save(), report.is_none());
        let words = undoing.or(session.builder.nearest_deeds()[0].map(|deed| deed.words.as_str())).unwrap_or_default();
        let Some(report) = report.or_else(|| texts.map(|_| Report::titled(words.trim_end_matches('.')))) else {
            return Ok(None);
        };
        let entry = Entry {
            time: seat.host.now(),
            sender: sender.clone(),
            character: session.builder.sheet().title.clone(),
            is_open: sender.role == Role::Player || locked(&party.links).rolls_openly(),
            is_a_change: texts.is_some(),
            is_building,
            report,
        };
        let draft = texts.map(|(old, new)| Draft::replacing(&seat.path, old.as_bytes(), new.as_bytes()));
        let unsaved = |error| Refused::conflict(format!("That cannot be saved, so nothing has changed: {error}."));
        let time =
            draft.transpose().and_then(|draft| party.journal.commit(sender, Some(entry), draft)).map_err(unsaved)?;
        if texts.is_some() {
            session.note_as_saved();
            self.last_change.clone_from(&sender.request);
            party.tell_the_readers_of(seat);
        }
        Ok(time)
    }

    /// The entry of the log that a request has made.
    pub fn entry_of(&self, sender: &Sender) -> Option<Arc<Entry>> {
        let is_its = |Sender { seat, role, request, .. }: &Sender| {
            request.is_some() && (seat, role, request) == (&sender.seat, &sender.role, &sender.request)
        };
        self.party.journal.with_log(|log| log.iter().rfind(|entry| is_its(&entry.sender)).cloned())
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
