//! Messages on standard input and output.
//!
//! `lsp_server`'s own reader ends at the first message that it cannot read, where the protocol asks for an error.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use super::Refusal;

/// What the editor sent.
pub(super) enum Incoming {
    Message(Message),
    /// Something that is no message, with its id or `null`.
    Malformed(Value, Refusal),
}

/// The next message; nothing at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> Option<Incoming> {
    let malformed = |id, code, message| Some(Incoming::Malformed(id, Refusal(code, message)));
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|read| *read > 0)?;
        let line = String::from_utf8_lossy(&line).to_lowercase();
        // After a message of unknown length, its body stands before the next header.
        match line.rsplit_once("content-length:") {
            Some((_, number)) => length = number.trim().parse::<u64>().ok(),
            None if line.trim().is_empty() => break,
            None => {}
        }
    }
    let Some(length) = length else {
        return malformed(Value::Null, ErrorCode::ParseError, "The header has no valid Content-Length.".into());
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|read| *read as u64 == length)?;
    let json: Value = match serde_json::from_slice(&body) {
        Ok(json) => json,
        Err(error) => return malformed(Value::Null, ErrorCode::ParseError, format!("This is not JSON: {error}.")),
    };
    let (id, is_call) = (json.get("id").cloned(), json.get("method").is_some());
    let is_object = json.is_object();
    match serde_json::from_value(json) {
        Ok(message @ Message::Request(_)) if is_object => Some(Incoming::Message(message)),
        Ok(message @ Message::Notification(_)) if is_object && id.is_none() => Some(Incoming::Message(message)),
        Ok(message @ Message::Response(_)) if is_object && !is_call => Some(Incoming::Message(message)),
        _ => {
            let id = id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default();
            malformed(id, ErrorCode::InvalidRequest, "This is no request, response or notification.".into())
        }
    }
}

/// Sends a message.
pub(super) fn send(message: impl Into<Message>) {
    stop_on_failure(message.into().write(&mut io::stdout().lock()));
}

/// Answers what is no request. Its id may be `null`, which a [`Message`] cannot hold.
pub(super) fn refuse(id: Value, Refusal(code, message): Refusal) {
    let body = json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } }).to_string();
    let mut output = io::stdout().lock();
    stop_on_failure(write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush()));
}

/// Ends the server if an answer is lost. If the editor is gone, the input ends too, and with it the server.
fn stop_on_failure(written: io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        drop(writeln!(io::stderr(), "error: an answer cannot be written: {error}"));
        std::process::exit(1);
    }
}
