//! One character's place in the party, and the way to its thread.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, mpsc},
    time::Instant,
};

use http::StatusCode;
use tokio::sync::{Semaphore, oneshot};

use super::{
    ServedParty,
    allowance::{Allowance, MOST_WAITING, too_much},
    card::Card,
    host::SeatHost,
    locked,
    sitting::Sitting,
};
use crate::{api::PartyMember, web::live::Refused};

/// Something to do on a seat's thread.
pub(super) type Job = Box<dyn FnOnce(&mut Sitting) + Send>;

/// What a job will have come to.
pub(super) type Pending<T> = oneshot::Receiver<Result<T, Refused>>;

/// A character of the party.
pub(super) struct Seat {
    /// Its file, from the party's folder, and its name. Its link belongs to these.
    pub key: String,
    /// What pages and the journal call it.
    pub id: String,
    /// The canonical path of its file.
    pub path: PathBuf,
    pub name: String,
    pub host: SeatHost,
    /// Held during each job. The characters of one file share it.
    pub turn: Arc<Mutex<()>>,
    /// How it is at present, once it has been opened.
    pub card: Mutex<Option<Arc<Card>>>,
    /// What is left to its link.
    pub allowance: Mutex<Allowance>,
    waiting: Arc<Semaphore>,
    /// Nothing once it has left the party.
    jobs: Mutex<Option<mpsc::Sender<Job>>>,
}

impl Seat {
    /// The key of a member of the party in this folder.
    pub fn key_of(folder: &Path, PartyMember { path, name }: &PartyMember) -> String {
        format!("{}#{name}", path.strip_prefix(folder).unwrap_or(path).display())
    }

    /// Starts a thread that opens a member, and then does its jobs in turn.
    pub fn start(party: &Arc<ServedParty>, member: &PartyMember, turn: Arc<Mutex<()>>) -> io::Result<Arc<Self>> {
        let (key, (jobs, queue)) = (Self::key_of(&party.folder, member), mpsc::channel());
        let seat = Arc::new(Self {
            id: format!("{:08x}", crc32fast::hash(key.as_bytes())),
            key,
            path: member.path.clone(),
            name: member.name.clone(),
            host: SeatHost::new(&party.folder),
            turn,
            card: Mutex::default(),
            allowance: Mutex::new(Allowance::new(Instant::now())),
            waiting: Arc::new(Semaphore::new(MOST_WAITING)),
            jobs: Mutex::new(Some(jobs)),
        });
        let sitting = Sitting::new(party.clone(), seat.clone());
        std::thread::Builder::new().stack_size(8 << 20).spawn(move || sitting.work_through(&queue))?;
        Ok(seat)
    }

    /// Ends its thread, after the jobs that are waiting.
    pub fn end(&self) {
        *locked(&self.jobs) = None;
    }

    /// How it is at present.
    pub fn card(&self) -> Option<Arc<Card>> {
        locked(&self.card).clone()
    }

    /// The character's label.
    pub fn title(&self) -> String {
        self.card().map_or_else(|| self.name.clone(), |card| card.title.clone())
    }

    /// Has a job done after those before it, with the files as they are by then.
    pub fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Sitting) -> Result<T, Refused> + Send + 'static,
    ) -> Pending<T> {
        let (answer, pending) = oneshot::channel();
        let job = Box::new(|sitting: &mut Sitting| drop(answer.send(job(sitting))));
        drop(locked(&self.jobs).as_ref().map(|jobs| jobs.send(job)));
        pending
    }

    /// The same for a player, within her link's allowance and with no file that the character has not needed before.
    pub fn ask_as_its_player<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Sitting) -> Result<T, Refused> + Send + 'static,
    ) -> Result<Pending<T>, Refused> {
        locked(&self.allowance).request(Instant::now())?;
        let place = self.waiting.clone().try_acquire_owned().map_err(|_| too_much())?;
        Ok(self.ask(move |sitting| {
            let (seat, start) = (sitting.seat.clone(), Instant::now());
            locked(&seat.allowance).demand_work_left(start)?;
            seat.host.fence(true);
            let result = job(sitting);
            locked(&seat.allowance).worked(start.elapsed());
            drop(place);
            result
        }))
    }
}

/// What a job has come to.
pub(super) async fn outcome<T>(pending: Pending<T>) -> Result<T, Refused> {
    pending.await.unwrap_or_else(|_| Err(crate::web::serve::own_fault()))
}

/// The refusal for a character that has no seat, or cannot be opened.
pub(super) fn absent() -> Refused {
    Refused::new(StatusCode::GONE, "This character is not in the party at present.")
}
