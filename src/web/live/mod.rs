//! The live sheet: a [`Builder`](crate::builder::Builder) with its file, its pages and its routes, on any [`Host`].

pub(crate) mod changes;
mod choosing;
mod host;
mod keeping;
pub(crate) mod page;
pub(crate) mod playing;
pub(crate) mod routes;
mod session;

pub(crate) use host::{Host, Watching};
use http::StatusCode;
#[cfg(feature = "app")]
pub(crate) use keeping::folder_of_records;
pub(crate) use session::{Role, Session};

use crate::builder::EditError;

/// Why a request is not carried out, in words for the player. Nothing has changed.
#[derive(Debug)]
pub(crate) struct Refused {
    pub status: StatusCode,
    pub message: String,
    /// For a method that an address does not take, those that it does.
    pub allow: Option<&'static str>,
}

impl Refused {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), allow: None }
    }

    /// The request makes no sense for this character.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    /// The files are not as the request needs them.
    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }
}

impl From<EditError> for Refused {
    fn from(error: EditError) -> Self {
        match error {
            EditError::Invalid(message) => Self::invalid(message),
            EditError::BrokenFiles(message) => Self::conflict(message),
        }
    }
}
