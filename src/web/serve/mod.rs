//! The live sheet.
//!
//! A session holds the text of the character's file. Each change is the smallest edit of that text, after which the
//! books are loaded again and the page is drawn from the result. Saving writes the same text, so the page and the file
//! cannot disagree.

mod changes;
mod document;
mod editing;
mod http;
mod opening;
mod page;
pub(crate) mod routes;
mod session;
mod values;

pub(crate) use http::serve;
use hyper::StatusCode;
pub(crate) use opening::Opening;

/// Why a request is not carried out, in words for the player. Nothing has changed.
#[derive(Debug)]
struct Refused {
    status: StatusCode,
    message: String,
}

impl Refused {
    fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    /// The request makes no sense for this character.
    fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    /// The files are not as the request needs them.
    fn conflict(message: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }
}
