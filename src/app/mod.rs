//! The engine of the app in a browser: it holds a copy of the user's files, and answers calls that are written in JSON.

mod actions;
mod author;
mod commands;
mod contents;
mod exports;
mod sheets;
mod store;

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value as Json, json};

use self::store::Store;
use crate::{Diagnostic, Error, Loader, api::LoadCache, web::live::Session};

/// All that lasts from one call to the next.
#[derive(Default)]
struct Engine {
    store: Store,
    cache: LoadCache,
    /// The live sheets that are open, by the numbers that the page has given them.
    sheets: BTreeMap<u32, Session>,
    author: author::Author,
}

/// A call, with the two things that the engine cannot know by itself.
#[derive(Deserialize)]
struct Request {
    call: String,
    arguments: Json,
    /// The milliseconds since 1970.
    now: u64,
    /// A random number.
    seed: u64,
}

/// Why a call has no result.
#[derive(Serialize)]
struct Failure {
    message: String,
    diagnostics: Vec<Diagnostic>,
}

impl Engine {
    /// Every call. `app/src/engine/calls.ts` has their types.
    fn dispatch(&mut self, call: &str, arguments: Json) -> Result<Json, Failure> {
        match call {
            "files" => self.run(Self::files, arguments),
            "live" => self.run(Self::live, arguments),
            "close" => self.run(Self::close, arguments),
            "contents" => self.run(Self::contents, arguments),
            "purposes" => self.run(Self::purposes, arguments),
            "needs" => self.run(Self::needs, arguments),
            "books" => self.run(Self::books, arguments),
            "check" => self.run(Self::check, arguments),
            "test" => self.run(Self::test, arguments),
            "sheet" => self.run(Self::sheet, arguments),
            "eval" => self.run(Self::eval, arguments),
            "explain" => self.run(Self::explain, arguments),
            "options" => self.run(Self::options, arguments),
            "odds" => self.run(Self::odds, arguments),
            "roll" => self.run(Self::roll, arguments),
            "diff" => self.run(Self::diff, arguments),
            "actions" => self.run(Self::actions, arguments),
            "do" => self.run(Self::act, arguments),
            _ if let Some(call) = call.strip_prefix("author.") => self.dispatch_for_author(call, arguments),
            _ => Err(Failure::new(format!("There is no call `{call}`."))),
        }
    }

    /// The answer to a request: its `result` or its `failure`, and the files that it has written.
    fn answer(&mut self, request: &[u8]) -> Vec<u8> {
        let outcome = serde_json::from_slice(request).map_err(Failure::from).and_then(|request: Request| {
            self.store.begin_call(request.now, request.seed);
            self.dispatch(&request.call, request.arguments)
        });
        let mut answer = json!({ "writes": self.store.take_writes() });
        match outcome {
            Ok(result) => answer["result"] = result,
            Err(failure) => answer["failure"] = json!(failure),
        }
        answer.to_string().into_bytes()
    }

    fn run<A: DeserializeOwned, R: Serialize>(
        &mut self,
        call: impl FnOnce(&mut Self, A) -> Result<R, Failure>,
        arguments: Json,
    ) -> Result<Json, Failure> {
        Ok(serde_json::to_value(call(self, serde_json::from_value(arguments)?)?)?)
    }

    /// A loader of the user's files, which checks an unchanged book only once.
    fn loader(&self) -> Loader<'_> {
        Loader::new(&self.store).reusing(&self.cache)
    }

    /// The files, as the host of a live sheet.
    fn host(&self) -> Arc<Store> {
        Arc::new(self.store.clone())
    }
}

impl Failure {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), diagnostics: Vec::new() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), diagnostics: error.diagnostics }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::new(format!("The call cannot be read: {error}."))
    }
}
