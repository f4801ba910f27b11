//! What the live sheet answers to.

use http::StatusCode;
use serde::Deserialize;
use serde_json::json;

use super::{
    Refused,
    changes::{Afterwards, Change},
    page::{self, View},
    session::Session,
};
use crate::web;

/// Every route, with its method. A path that ends in `/` after a name stands for the files under it.
const ROUTES: [(&str, &str, Route); 5] = [
    ("GET", "/", Route::Page),
    ("GET", "/assets/", Route::Asset(0)),
    ("GET", "/revision", Route::Revision),
    ("POST", "/sheet", Route::Sheet),
    ("POST", "/explain", Route::Explain),
];

pub(crate) const SCRIPT: &str = "text/javascript; charset=utf-8";
pub(crate) const HTML: &str = "text/html; charset=utf-8";

/// The name, the media type and the parts of each asset.
const ASSETS: [(&str, &str, &[&str]); 10] = [
    ("live.css", "text/css; charset=utf-8", &[web::BASE_STYLE, web::sheet::STYLE, include_str!("assets/live.css")]),
    ("live.js", SCRIPT, &[include_str!("assets/live.js")]),
    ("play.css", "text/css; charset=utf-8", &[include_str!("assets/play.css")]),
    ("play.js", SCRIPT, &[include_str!("assets/play.js")]),
    ("editors.js", SCRIPT, &[include_str!("assets/editors.js")]),
    ("list.js", SCRIPT, &[include_str!("assets/list.js")]),
    ("morph.js", SCRIPT, &[include_str!("assets/morph.js")]),
    ("page.js", SCRIPT, &[include_str!("assets/page.js")]),
    ("session.js", SCRIPT, &[include_str!("assets/session.js")]),
    ("transport.js", SCRIPT, &[include_str!("assets/transport.js")]),
];

/// What a request asks for.
#[derive(Clone, Copy)]
pub(crate) enum Route {
    Page,
    /// One of [`ASSETS`], by its position.
    Asset(usize),
    /// A number that changes whenever the page would.
    Revision,
    /// Makes a change, if one is given, and draws the page's contents.
    Sheet,
    /// Explains a value of the sheet, and rolls it if it is dice.
    Explain,
}

/// The body of an answer.
pub(crate) struct Reply {
    pub media_type: &'static str,
    pub body: String,
}

/// What a page sends to [`Route::Sheet`].
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SheetRequest {
    pub view: Option<View>,
    pub change: Option<Change>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExplainRequest {
    level: Option<u16>,
    cell: String,
    /// The same seed rolls the same dice. Without one they are random.
    seed: Option<u64>,
    /// Whether dice are left unrolled.
    #[serde(default)]
    unrolled: bool,
}

impl Route {
    /// The route of a method and a path.
    pub fn of(method: &str, path: &str) -> Result<Self, Refused> {
        let found = ROUTES.iter().find_map(|&(method, start, route)| match (route, path.strip_prefix(start)?) {
            (Self::Asset(_), name) => Some((method, Self::Asset(ASSETS.iter().position(|asset| asset.0 == name)?))),
            (_, rest) => rest.is_empty().then_some((method, route)),
        });
        match found {
            Some((own, route)) => demand_method(own, method).map(|()| route),
            None => Err(Refused::new(StatusCode::NOT_FOUND, "There is nothing at this address. The sheet is at /.")),
        }
    }

    /// Carries a request out.
    pub fn answer(self, session: &mut Session, body: &[u8]) -> Result<Reply, Refused> {
        session.follow_the_disk();
        let reply = self.reply(session, body);
        session.keep_unsaved_changes();
        reply
    }

    /// Carries a request out, without a look at the disk before or after.
    pub fn reply(self, session: &mut Session, body: &[u8]) -> Result<Reply, Refused> {
        let (media_type, body) = match self {
            Self::Page => (HTML, page::shell(session).into_string()),
            Self::Asset(position) => return Ok(asset(position)),
            Self::Revision => ("application/json", session.revision.to_string()),
            Self::Sheet => {
                let SheetRequest { view, change } = parsed(body)?;
                let mut view = view.unwrap_or_else(|| View::at(session.first_level));
                let made = change.as_ref().map(|change| change.make(session, &mut view)).transpose()?;
                session.save_unasked();
                session.keep_unsaved_changes();
                return drawn(session, view, made);
            }
            Self::Explain => {
                let ExplainRequest { level, cell, seed, unrolled } = parsed(body)?;
                let seed = (!unrolled).then(|| seed.unwrap_or_else(|| session.host.seed()));
                (HTML, page::explanation(session, level, &cell, seed)?.into_string())
            }
        };
        Ok(Reply { media_type, body })
    }
}

/// Refuses a method other than a route's `own`.
pub(crate) fn demand_method(own: &'static str, method: &str) -> Result<(), Refused> {
    if own == method || (own, method) == ("GET", "HEAD") {
        return Ok(());
    }
    let refused = Refused::new(StatusCode::METHOD_NOT_ALLOWED, format!("This address takes only {own}."));
    Err(Refused { allow: Some(if own == "GET" { "GET, HEAD" } else { own }), ..refused })
}

/// The asset at this position.
pub(crate) fn asset(position: usize) -> Reply {
    Reply { media_type: ASSETS[position].1, body: ASSETS[position].2.concat() }
}

/// The answer that draws a page's contents, after a change if one was `made`.
pub(crate) fn drawn(session: &mut Session, mut view: View, made: Option<Afterwards>) -> Result<Reply, Refused> {
    let (is_changed, Afterwards { focus, notice }) = (made.is_some(), made.unwrap_or_default());
    let html = match page::contents(session, &mut view) {
        // A change that is made is not reported as refused.
        Err(_) if is_changed => {
            view = view.with_nothing_open();
            page::contents(session, &mut view)
        }
        drawn => drawn,
    };
    let html = html?.into_string();
    let (title, unsaved) = (&session.builder.sheet().title, session.has_unsaved_changes());
    let drawn = json!({
        "revision": session.revision, "view": view, "title": title, "unsaved": unsaved, "html": html,
        "focus": focus, "notice": notice
    });
    Ok(Reply { media_type: "application/json", body: drawn.to_string() })
}

/// The request in a body.
pub(crate) fn parsed<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T, Refused> {
    serde_json::from_slice(body)
        .map_err(|error| Refused::new(StatusCode::BAD_REQUEST, format!("The request cannot be read: {error}.")))
}

/// Each route, as its method and its path.
#[cfg(test)]
pub(crate) fn listed() -> impl Iterator<Item = String> {
    ROUTES.iter().map(|(method, path, _)| format!("{method} {path}"))
}
