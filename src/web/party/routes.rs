//! What a party's server answers to, and to whom.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use http::StatusCode;
use itertools::Itertools;
use serde_json::json;

use super::{
    ServedParty, allowance,
    deeds::Deed,
    links::Holder,
    locked,
    log::Sender,
    page::{self, Form},
    seat::{Seat, absent, outcome},
};
use crate::web::{
    live::{
        Refused, Role,
        routes::{self, HTML, Reply, Route, SCRIPT, demand_method, parsed},
    },
    serve::{MOST_BODY, Request},
};

/// The routes of the game master's screen. A path that ends in `/` after a name stands for all that is under it.
const OF_THE_SCREEN: [(&str, &str); 6] =
    [("GET", "/"), ("GET", ASSETS_AT), ("GET", SHEETS_AT), ("GET", "/party"), ("POST", "/form"), ("POST", "/deed")];
const ASSETS_AT: &str = "/assets/";
const SHEETS_AT: &str = "/sheets/";

/// The route that a character's sheet has beside those of any live sheet.
const NEWS: &str = "/news";

/// The assets beside those of the live sheet, or in their place.
const ASSETS: [(&str, &str, &str); 5] = [
    ("forms.js", SCRIPT, include_str!("assets/forms.js")),
    ("party.css", "text/css; charset=utf-8", include_str!("assets/party.css")),
    ("party.js", SCRIPT, include_str!("assets/party.js")),
    ("seat.js", SCRIPT, include_str!("assets/seat.js")),
    ("transport.js", SCRIPT, include_str!("assets/transport.js")),
];

/// How long a question for news waits for some.
const PATIENCE: Duration = Duration::from_secs(10);

/// The most entries of the log that a sheet is told of at once.
const MOST_TOLD: usize = 3;

/// The longest name of a device or a request.
const LONGEST_NAME: usize = 64;

/// A request, with the secret that it came with.
struct Visit {
    party: Arc<ServedParty>,
    /// Nothing if the party is not shared.
    secret: Option<String>,
    request: Request,
}

impl ServedParty {
    /// Answers a request. Without a good secret, a shared party gives one answer to all.
    pub(crate) async fn answer(self: Arc<Self>, request: Request) -> Result<Reply, Refused> {
        let whole = request.path().to_owned();
        let (secret, path) = if self.shared_at.is_some() { first_step(&whole) } else { ("", whole.as_str()) };
        let visit = Visit { secret: self.shared_at.map(|_| secret.into()), party: self, request };
        match visit.party.holder_of(visit.secret.as_deref())? {
            Holder::Player(key) => {
                let seat = visit.party.seat_where(|seat| seat.key == key).ok_or_else(absent)?;
                locked(&seat.allowance).glance(Instant::now())?;
                visit.sheet(&seat, Role::Player, path).await
            }
            Holder::GameMaster if let Some(rest) = path.strip_prefix(SHEETS_AT.trim_end_matches('/')) => {
                let (id, path) = first_step(rest);
                let seat = visit.party.seat_where(|seat| seat.id == id).ok_or_else(absent)?;
                visit.sheet(&seat, Role::GameMaster, path).await
            }
            Holder::GameMaster => visit.screen(path).await,
        }
    }

    fn holder_of(&self, secret: Option<&str>) -> Result<Holder, Refused> {
        let holder = secret.map_or(Some(Holder::GameMaster), |secret| locked(&self.links).holder_of(secret));
        holder.ok_or_else(|| {
            Refused::new(StatusCode::NOT_FOUND, "This link opens nothing. Ask the game master for yours.")
        })
    }
}

impl Visit {
    async fn screen(self, path: &str) -> Result<Reply, Refused> {
        if path.is_empty() {
            return Ok(self.with_its_slash());
        }
        if path.starts_with(ASSETS_AT) {
            return asset(self.request.method(), path);
        }
        let own = OF_THE_SCREEN.iter().find(|(_, own)| *own == path);
        let nothing = || Refused::new(StatusCode::NOT_FOUND, "There is nothing at this address.");
        demand_method(own.ok_or_else(nothing)?.0, self.request.method())?;
        let (party, sender) = (self.party.clone(), self.sender(String::new(), Role::GameMaster)?);
        Ok(match path {
            "/" => Reply { media_type: HTML, body: page::shell(&party).into_string() },
            "/party" => {
                let mark = self.wait_for_another(|| party.news.borrow().to_string()).await?;
                as_json(&json!({ "mark": mark, "html": page::contents(&party).into_string() }))
            }
            "/form" => {
                let form: Form = parsed(&self.request.body(MOST_BODY).await?)?;
                Reply { media_type: HTML, body: form.draw(&party, sender).await?.into_string() }
            }
            _ => {
                let deed: Deed = parsed(&self.request.body(MOST_BODY).await?)?;
                as_json(&json!(deed.carry_out(&party, sender).await?))
            }
        })
    }

    async fn sheet(self, seat: &Seat, role: Role, path: &str) -> Result<Reply, Refused> {
        let (method, sender) = (self.request.method(), self.sender(seat.id.clone(), role)?);
        let revision = || seat.card().map_or(0, |card| card.revision);
        if path.starts_with(ASSETS_AT) {
            return asset(method, path);
        }
        if path.is_empty() {
            return Ok(self.with_its_slash());
        }
        if path == NEWS {
            demand_method("GET", method)?;
            return self.news(&sender, revision).await;
        }
        let route = Route::of(method, path)?;
        if matches!(route, Route::Revision) {
            return Ok(as_json(&json!(revision())));
        }
        let Self { secret, request, .. } = self;
        let body = request.body(if role == Role::Player { allowance::MOST_BODY } else { MOST_BODY }).await?;
        let job = move |sitting: &mut super::sitting::Sitting| {
            // The link may have been revoked while the request was on its way.
            sitting.party.holder_of(secret.as_deref())?;
            sitting.answer(&sender, route, &body)
        };
        outcome(if role == Role::Player { seat.ask_as_its_player(job)? } else { seat.ask(job) }).await
    }

    /// Waits until the sheet or what it sees of the log has changed, and tells what others have done.
    async fn news(&self, viewer: &Sender, revision: impl Fn() -> u64) -> Result<Reply, Refused> {
        let journal = &self.party.journal;
        let last = || journal.with_log(|log| log.iter().rfind(|it| it.is_seen_by(viewer)).map_or(0, |it| it.time));
        let mark = self.wait_for_another(|| format!("{}-{}", revision(), last())).await?;
        let time_in = |mark: &str| mark.split_once('-')?.1.parse::<u64>().ok();
        let untold = self.known_mark().and_then(time_in).map_or(u64::MAX, |it| it.saturating_add(1))
            ..=time_in(&mark).unwrap_or(0);
        let told = journal.with_log(|log| {
            let is_own = |it: &Sender| (&it.seat, it.role, &it.device) == (&viewer.seat, viewer.role, &viewer.device);
            let new = log.iter().rev().filter(|entry| untold.contains(&entry.time) && !is_own(&entry.sender));
            new.filter_map(|entry| entry.as_seen_by(viewer)).take(MOST_TOLD).collect_vec()
        });
        let in_words = told.iter().rev().map(|report| match report.throws.iter().map(|throw| throw.total).join(", ") {
            none if none.is_empty() => report.title.clone(),
            totals => format!("{}: {totals}", report.title),
        });
        Ok(as_json(&json!({ "mark": mark, "told": in_words.collect_vec() })))
    }

    /// Leads on from an address that has lost its last slash, from which a page could not name its routes.
    fn with_its_slash(&self) -> Reply {
        let onward = maud::html! { meta http-equiv="refresh" content={ "0; url=" (self.request.path()) "/" }; };
        Reply { media_type: HTML, body: crate::web::document("rules", onward, maud::html! {}).into_string() }
    }

    /// The mark of what the page has.
    fn known_mark(&self) -> Option<&str> {
        self.request.query()?.strip_prefix("after=")
    }

    /// The present mark, as soon as it is not the one that the page has, or else after a while.
    async fn wait_for_another(&self, present: impl Fn() -> String) -> Result<String, Refused> {
        let (mut news, end) = (self.party.news.subscribe(), tokio::time::Instant::now() + PATIENCE);
        loop {
            self.party.holder_of(self.secret.as_deref())?;
            let mark = present();
            if self.known_mark() != Some(&mark) || tokio::time::timeout_at(end, news.changed()).await.is_err() {
                return Ok(mark);
            }
        }
    }

    fn sender(&self, seat: String, role: Role) -> Result<Sender, Refused> {
        let name = |header| match self.request.header(header) {
            Some(name) if name.len() > LONGEST_NAME => {
                let message = format!("The header {header} is past the limit of {LONGEST_NAME} characters.");
                Err(Refused::new(StatusCode::BAD_REQUEST, message))
            }
            name => Ok(name.map(str::to_owned)),
        };
        Ok(Sender { seat, role, device: name("rules-device")?.unwrap_or_default(), request: name("idempotency-key")? })
    }
}

/// The first name of a path, and the path under it.
fn first_step(path: &str) -> (&str, &str) {
    let path = path.strip_prefix('/').unwrap_or_default();
    path.split_at(path.find('/').unwrap_or(path.len()))
}

fn asset(method: &str, path: &str) -> Result<Reply, Refused> {
    match ASSETS.iter().find(|(name, ..)| path.strip_prefix(ASSETS_AT) == Some(name)) {
        Some(&(_, media_type, body)) => demand_method("GET", method).map(|()| Reply { media_type, body: body.into() }),
        None if let Route::Asset(position) = Route::of(method, path)? => Ok(routes::asset(position)),
        None => Err(absent()),
    }
}

fn as_json(answer: &serde_json::Value) -> Reply {
    Reply { media_type: "application/json", body: answer.to_string() }
}

/// Each route, as its method and its path.
#[cfg(test)]
pub(crate) fn listed() -> impl Iterator<Item = String> {
    OF_THE_SCREEN.into_iter().chain([("GET", NEWS)]).map(|(method, path)| format!("{method} {path}"))
}
