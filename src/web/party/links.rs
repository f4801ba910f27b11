//! The secrets in the links of the game master and of each player.

use std::{collections::BTreeMap, io, sync::Arc};

use constant_time_eq::constant_time_eq;
use serde::{Deserialize, Serialize};

use super::state::StateFolder;

const FILE: &str = "links.json";

/// The links of a party. A change holds only once it is on the disk.
pub(super) struct Links {
    state: Arc<StateFolder>,
    kept: Kept,
}

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
struct Kept {
    port: Option<u16>,
    game_master: Option<String>,
    /// By the key of each character's seat.
    players: BTreeMap<String, String>,
    /// Whether the players see what the game master rolls.
    rolls_openly: bool,
}

/// Whose a secret is.
#[derive(Clone, PartialEq)]
pub(super) enum Holder {
    GameMaster,
    /// The player of the seat with this key.
    Player(String),
}

impl Links {
    /// The links that were kept, if any.
    pub fn open(state: Arc<StateFolder>) -> io::Result<Self> {
        let kept = state.read(FILE)?.map(|bytes| serde_json::from_slice(&bytes)).transpose();
        Ok(Self { kept: kept.map_err(|_| state.damaged(FILE))?.unwrap_or_default(), state })
    }

    /// The port to which the links last led.
    pub fn port(&self) -> Option<u16> {
        self.kept.port
    }

    /// Notes the port, and gives the game master a secret if she has none.
    pub fn share_at(&mut self, port: u16) -> io::Result<()> {
        let game_master = Some(self.kept.game_master.clone().map_or_else(new_secret, Ok)?);
        self.keep(Kept { port: Some(port), game_master, ..self.kept.clone() })
    }

    /// Gives a secret to each of these seats that has none.
    pub fn provide<'a>(&mut self, keys: impl Iterator<Item = &'a String>) -> io::Result<()> {
        let mut kept = self.kept.clone();
        for key in keys.filter(|key| !self.kept.players.contains_key(*key)) {
            kept.players.insert(key.clone(), new_secret()?);
        }
        self.keep(kept)
    }

    /// Puts a new secret in the place of this one, unless that has been done already.
    pub fn renew(&mut self, secret: &str) -> io::Result<()> {
        let mut kept = self.kept.clone();
        if let Some(old) = kept.game_master.iter_mut().chain(kept.players.values_mut()).find(|old| *old == secret) {
            *old = new_secret()?;
        }
        self.keep(kept)
    }

    /// Ends the link of a seat for good.
    pub fn forget(&mut self, key: &str) -> io::Result<()> {
        let mut kept = self.kept.clone();
        kept.players.remove(key);
        self.keep(kept)
    }

    /// Whose this secret is. How long the answer takes tells nothing of any secret.
    pub fn holder_of(&self, sent: &str) -> Option<Holder> {
        let of_players = self.kept.players.iter().map(|(key, secret)| (Some(key), secret));
        let all = self.kept.game_master.iter().map(|secret| (None, secret)).chain(of_players);
        let is_it = |secret: &String| constant_time_eq(secret.as_bytes(), sent.as_bytes());
        let found = all.fold(None, |found, (key, secret)| if is_it(secret) { Some(key) } else { found });
        found.map(|key| key.cloned().map_or(Holder::GameMaster, Holder::Player))
    }

    /// The game master's secret.
    pub fn of_the_game_master(&self) -> &str {
        self.kept.game_master.as_deref().unwrap_or_default()
    }

    /// The secret of the seat with this key.
    pub fn of_a_player(&self, key: &str) -> Option<&str> {
        self.kept.players.get(key).map(String::as_str)
    }

    /// Whether the players see what the game master rolls.
    pub fn rolls_openly(&self) -> bool {
        self.kept.rolls_openly
    }

    /// Says whether they do from now on.
    pub fn roll_openly(&mut self, rolls_openly: bool) -> io::Result<()> {
        self.keep(Kept { rolls_openly, ..self.kept.clone() })
    }

    fn keep(&mut self, kept: Kept) -> io::Result<()> {
        if kept != self.kept {
            self.state.replace(FILE, &serde_json::to_vec_pretty(&kept)?)?;
            self.kept = kept;
        }
        Ok(())
    }
}

/// 128 bits from the operating system, as 32 hexadecimal digits.
fn new_secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
