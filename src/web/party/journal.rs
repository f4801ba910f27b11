//! The record of which requests have been carried out, with the shared log. It agrees with the characters' files
//! whenever the process is killed.
//!
//! A change of a file has three steps: the new text is written as a draft beside the file, a line that names the request
//! and the draft is added to the journal, and the draft is renamed into place. That rename is the one moment at which the
//! change happens, since a line whose draft is still there does not count.

use std::{
    collections::VecDeque,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, RwLock},
};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    locked,
    log::{Entry, Sender},
    state::StateFolder,
};
use crate::{
    disk::atomic::{DRAFT_PREFIX, Draft},
    web::live::Role,
};

const FILE: &str = "journal.jsonl";

/// How many entries the log keeps.
const MOST_ENTRIES: usize = 500;

/// How many requests are remembered for each character's player, and again for the game master.
const MOST_REQUESTS: usize = 1000;

/// After so many bytes have been added, the file is written anew with only what is remembered.
const MOST_ADDED: usize = 4 << 20;

/// The journal of a party.
pub(super) struct Journal {
    state: Arc<StateFolder>,
    /// The party's folder.
    folder: PathBuf,
    /// Held for reading during the three steps, and for writing while the file is written anew.
    file: RwLock<File>,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    /// The requests that were carried out for each seat and role, the oldest first.
    requests: FxHashMap<(String, Role), IndexSet<String>>,
    log: VecDeque<Arc<Entry>>,
    /// The bytes that were added to the file since it was last written anew.
    added: usize,
}

/// One line of the file.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Line {
    #[serde(skip_serializing_if = "Option::is_none")]
    done: Option<(String, Role, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<Arc<Entry>>,
    /// The path of the draft, from the party's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    draft: Option<PathBuf>,
}

impl Journal {
    /// The journal of the party in this folder, as the last server has left it.
    pub fn open(state: Arc<StateFolder>, folder: &Path) -> io::Result<Self> {
        let (mut memory, bytes) = (Memory::default(), state.read(FILE)?.unwrap_or_default());
        // A line that broke off cannot be read, and its draft was never put in place.
        let lines = bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok());
        for line in lines.filter(|line| line.draft.as_ref().is_none_or(|draft| !folder.join(draft).exists())) {
            memory.take_in(line);
        }
        let file = RwLock::new(state.replace(FILE, &memory.as_lines()?)?);
        Ok(Self { state, folder: folder.into(), file, memory: Mutex::new(memory) })
    }

    /// Deletes the drafts that a killed server has left in a folder. It must be called before any change is made.
    pub fn sweep(&self, folder: &Path) {
        let is_draft = |file: &fs::DirEntry| file.file_name().to_string_lossy().starts_with(DRAFT_PREFIX);
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter(is_draft)
            .for_each(|it| drop(fs::remove_file(it.path())));
    }

    /// Whether this request has been carried out.
    pub fn has_done(&self, Sender { seat, role, request, .. }: &Sender) -> bool {
        let memory = locked(&self.memory);
        request.as_ref().zip(memory.requests.get(&(seat.clone(), *role))).is_some_and(|(id, done)| done.contains(id))
    }

    /// Notes a request as carried out, with its entry of the log and its change of a file: all of them, or none. Gives
    /// the entry's time.
    pub fn commit(&self, sender: &Sender, entry: Option<Entry>, mut draft: Option<Draft>) -> io::Result<Option<u64>> {
        let witness = draft.as_mut().map(Draft::as_a_witness);
        let line = Line {
            done: sender.request.clone().map(|request| (sender.seat.clone(), sender.role, request)),
            entry: entry.map(Arc::new),
            draft: witness.map(|path| path.strip_prefix(&self.folder).unwrap_or(path).into()),
        };
        let (bytes, file) = (line.written()?, self.file.read().unwrap_or_else(PoisonError::into_inner));
        let mut memory = locked(&self.memory);
        memory.added += bytes.len();
        (&*file).write_all(&bytes)?;
        drop(memory);
        if let Some(draft) = draft {
            file.sync_data()?;
            draft.finish()?;
        }
        let mut memory = locked(&self.memory);
        let (time, is_long) = (memory.take_in(line), memory.added > MOST_ADDED);
        drop((memory, file));
        if is_long {
            self.write_anew();
        }
        Ok(time)
    }

    /// Reads the log, the oldest entry first.
    pub fn with_log<T>(&self, read: impl FnOnce(&VecDeque<Arc<Entry>>) -> T) -> T {
        read(&locked(&self.memory).log)
    }

    /// If this fails, the long file is as good as a short one.
    fn write_anew(&self) {
        let mut file = self.file.write().unwrap_or_else(PoisonError::into_inner);
        let mut memory = locked(&self.memory);
        let lines = (std::mem::take(&mut memory.added) > MOST_ADDED).then(|| memory.as_lines());
        drop(memory);
        if let Some(Ok(short)) = lines.map(|lines| self.state.replace(FILE, &lines?)) {
            *file = short;
        }
    }
}

impl Line {
    /// It starts with its line break, so that it stands apart from one that broke off.
    fn written(&self) -> io::Result<Vec<u8>> {
        Ok([b"\n".to_vec(), serde_json::to_vec(self)?].concat())
    }
}

impl Memory {
    /// Remembers a line that counts, and gives the time of its entry.
    fn take_in(&mut self, Line { done, entry, .. }: Line) -> Option<u64> {
        if let Some((seat, role, request)) = done {
            let requests = self.requests.entry((seat, role)).or_default();
            requests.insert(request);
            requests.drain(..requests.len().saturating_sub(MOST_REQUESTS));
        }
        let mut entry = Arc::unwrap_or_clone(entry?);
        entry.time = self.log.back().map_or(entry.time, |last| entry.time.max(last.time.saturating_add(1)));
        self.log.drain(..(self.log.len() + 1).saturating_sub(MOST_ENTRIES));
        Some(self.log.push_back_mut(entry.into()).time)
    }

    fn as_lines(&self) -> io::Result<Vec<u8>> {
        let done = self.requests.iter().flat_map(|((seat, role), requests)| {
            requests
                .iter()
                .map(|request| Line { done: Some((seat.clone(), *role, request.clone())), ..Line::default() })
        });
        let entries = self.log.iter().map(|entry| Line { entry: Some(entry.clone()), ..Line::default() });
        Ok(done.chain(entries).map(|line| line.written()).collect::<io::Result<Vec<_>>>()?.concat())
    }
}
