//! The Language Server Protocol over [`crate::ide`], on standard input and output.
//!
//! One thread reads messages, and another answers them in order. Changes that arrive together are checked once, and
//! diagnostics are sent before the next request is answered.

mod actions;
mod capabilities;
mod copies;
mod diagnostics;
mod documents;
mod folders;
mod markup;
mod positions;
mod requests;
mod server;
mod symbols;
mod transport;
mod uris;

use std::{
    collections::VecDeque,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
    thread,
};

use lsp_server::{ErrorCode, Message, Request, RequestId, Response};
use serde_json::Value;
use server::{Answer, Refusal, Server};
use transport::Incoming;

use crate::Explanation;

/// Draws an explanation as plain text.
type Draw = fn(&Explanation) -> String;

/// Serves one editor until it leaves, and says whether it asked for a shutdown first.
pub(crate) fn serve(draw: Draw) -> bool {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while transport::read(&mut input).is_some_and(|incoming| sender.send(incoming).is_ok()) {}
    });
    let (mut stage, mut waiting) = (Stage::New, VecDeque::new());
    loop {
        waiting.extend(receiver.try_iter());
        if waiting.is_empty() {
            stage.attend(Server::publish);
        }
        match waiting.pop_front().or_else(|| receiver.recv().ok()) {
            None => break,
            Some(Incoming::Malformed(id, refusal)) => transport::refuse(id, refusal),
            Some(Incoming::Message(Message::Notification(notice))) if notice.method == "exit" => break,
            Some(Incoming::Message(Message::Notification(notice))) => stage.attend(|server| server.notice(notice)),
            Some(Incoming::Message(Message::Response(_))) => {}
            Some(Incoming::Message(Message::Request(request))) => {
                stage.attend(Server::publish);
                waiting.extend(receiver.try_iter());
                let id = request.id.clone();
                let is_cancelled = waiting.iter().any(|incoming| cancels(incoming, &id));
                match stage.answer(request, is_cancelled, draw) {
                    Ok(result) => transport::send(Response::new_ok(id, result)),
                    Err(Refusal(code, message)) => transport::send(Response::new_err(id, code as i32, message)),
                }
            }
        }
    }
    matches!(stage, Stage::ShutDown)
}

/// How far the protocol's life has come.
enum Stage {
    New,
    Running(Box<Server>),
    ShutDown,
}

impl Stage {
    /// Does work that has no answer. Before `initialize` and after `shutdown` it is dropped.
    fn attend(&mut self, work: impl FnOnce(&mut Server)) {
        if let Self::Running(server) = self {
            // A panic is reported on standard error, and the next change is checked afresh.
            let _ = catch_unwind(AssertUnwindSafe(|| work(server)));
        }
    }

    fn answer(&mut self, request: Request, is_cancelled: bool, draw: Draw) -> Answer {
        let refuse = |code, message: &str| Err(Refusal(code, message.into()));
        match (&mut *self, request.method.as_str()) {
            (Self::New, "initialize") => {
                let (server, result) = Server::start(&request.params, draw)?;
                *self = Self::Running(Box::new(server));
                Ok(result)
            }
            (Self::New, _) => refuse(ErrorCode::ServerNotInitialized, "Send `initialize` first."),
            (Self::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "The server has been shut down."),
            (_, "initialize") => refuse(ErrorCode::InvalidRequest, "The server is initialized already."),
            (_, "shutdown") => {
                *self = Self::ShutDown;
                Ok(Value::Null)
            }
            _ if is_cancelled => refuse(ErrorCode::RequestCanceled, "The request was cancelled."),
            (Self::Running(server), _) => catch_unwind(AssertUnwindSafe(|| server.answer(request)))
                .unwrap_or_else(|_| refuse(ErrorCode::InternalError, "The server failed. Its log says where.")),
        }
    }
}

fn cancels(incoming: &Incoming, id: &RequestId) -> bool {
    let Incoming::Message(Message::Notification(notice)) = incoming else { return false };
    notice.method == "$/cancelRequest" && notice.params["id"] == serde_json::json!(id)
}
