//! The log that the table shares, and how much of it each person sees.

use serde::{Deserialize, Serialize};

use crate::{builder::play::Report, web::live::Role};

/// Who has sent a request, and for which character.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Sender {
    /// The id of the character's seat.
    pub seat: String,
    pub role: Role,
    /// What the browser calls itself.
    pub device: String,
    /// What tells the request from all others, and stays the same when it is sent again.
    pub request: Option<String>,
}

/// A roll, an action or an edit.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Entry {
    /// The milliseconds since 1970. No two entries have the same.
    pub time: u64,
    pub sender: Sender,
    /// The character's label at that time.
    pub character: String,
    /// Whether its dice were thrown for all to see.
    pub is_open: bool,
    /// Whether it changed the character.
    pub is_a_change: bool,
    /// Whether it was done among the choices, and not in play.
    pub is_building: bool,
    pub report: Report,
}

impl Sender {
    /// The name under which the sender's changes can be undone. The game master is one person on all her devices.
    pub fn author(&self) -> String {
        match self.role {
            Role::GameMaster => GAME_MASTER.into(),
            Role::Player => format!("player {}", self.device),
        }
    }
}

/// The author of the game master's changes.
pub(super) const GAME_MASTER: &str = "game master";

impl Entry {
    /// Whether someone who looks at a character's sheet learns anything of it.
    pub fn is_seen_by(&self, viewer: &Sender) -> bool {
        self.is_wholly_seen_by(viewer) || (self.is_open && !self.report.throws.is_empty())
    }

    fn is_wholly_seen_by(&self, viewer: &Sender) -> bool {
        viewer.role == Role::GameMaster || (self.sender.seat == viewer.seat && (self.is_open || self.is_a_change))
    }

    /// What such a person sees of it. Of another character's, a player sees only the title and the dice.
    pub fn as_seen_by(&self, viewer: &Sender) -> Option<Report> {
        let Report { title, throws, .. } = &self.report;
        let is_own = self.sender.seat == viewer.seat;
        let title = match (is_own, self.sender.role == viewer.role) {
            (true, true) => title.clone(),
            (true, false) if viewer.role == Role::Player => format!("Game master: {title}"),
            _ => format!("{}: {title}", self.character),
        };
        self.is_seen_by(viewer).then(|| match self.is_wholly_seen_by(viewer) {
            true => Report { title, cell: self.report.cell.clone().filter(|_| is_own), ..self.report.clone() },
            false => Report { title, throws: throws.clone(), ..Report::default() },
        })
    }
}
