//! The live sheets of the app: the routes of `rules serve`, without a server.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Engine, Failure};
use crate::{
    Error, ErrorKind,
    builder::StartOptions,
    load::bundled_example,
    target::Target,
    web::live::{Session, routes::Route},
};

/// A request of a sheet's page. It says what the sheet shows, so an engine that has started again can answer it too.
#[derive(Deserialize)]
pub(super) struct LiveRequest {
    sheet: u32,
    of: SheetTarget,
    route: String,
    /// What is posted.
    body: Option<Json>,
}

#[derive(Deserialize)]
struct SheetTarget {
    #[serde(flatten)]
    of: Target,
    /// The name of a new character of the target, who is shown in the place of any that it has.
    new: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Closing {
    sheet: u32,
}

impl Engine {
    /// Answers a route, and says in which file the character is kept.
    pub(super) fn live(&mut self, LiveRequest { sheet, of, route, body }: LiveRequest) -> Result<Json, Failure> {
        let mut session = self.sheets.remove(&sheet).map_or_else(|| self.open(&of), Ok)?;
        let route = Route::of(if body.is_some() { "POST" } else { "GET" }, &format!("/{route}"));
        let body = body.map(|body| body.to_string()).unwrap_or_default();
        let (status, body) = match route.and_then(|route| route.answer(&mut session, body.as_bytes())) {
            Ok(reply) => (200, reply.body),
            Err(refused) => (refused.status.as_u16(), refused.message),
        };
        let kept = session.whereabouts().map(|(file, name)| json!({ "target": file, "character": name }));
        self.sheets.insert(sheet, session);
        Ok(json!({ "status": status, "body": body, "kept": kept }))
    }

    /// Frees a sheet.
    pub(super) fn close(&mut self, Closing { sheet }: Closing) -> Result<(), Failure> {
        self.sheets.remove(&sheet);
        Ok(())
    }

    fn open(&self, SheetTarget { of, new }: &SheetTarget) -> Result<Session, Failure> {
        let start = StartOptions { target: &of.target, house_rules: &of.options.with, lines: &of.options.set };
        let Some(name) = new else {
            // An example that is opened like any other character has its book checked twice, with and without its file.
            let is_plain = start.house_rules.is_empty() && start.lines.is_empty() && of.options.at_level.is_none();
            if is_plain
                && let Some(name) = &of.options.character
                && let Some(text) = bundled_example(&self.store, &of.target, name)
            {
                return Ok(Session::unsaved(self.host(), Some((name, text)), &start, &self.cache)?);
            }
            let character = of.character_to_edit(self.loader())?;
            return Ok(Session::new(self.host(), &character, &start, of.options.at_level, &self.cache)?);
        };
        let mut session = Session::unsaved(self.host(), None, &start, &self.cache)?;
        if let errors @ [_, ..] = session.builder.file_errors() {
            return Err(Error::new(ErrorKind::Invalid, errors.iter().cloned()).into());
        }
        let naming = json!({ "change": { "do": "rename", "name": name } }).to_string();
        Route::Sheet.answer(&mut session, naming.as_bytes()).map_err(|refused| Failure::new(refused.message))?;
        Ok(session)
    }
}
