//! The editor's end of the pipes to a running `rules lsp`.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

pub struct Client {
    pub server: Child,
    output: BufReader<ChildStdout>,
    last_id: i64,
    /// What the server has sent of its own accord, oldest first.
    pub heard: Vec<Value>,
}

impl Client {
    pub fn start(mut command: Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(server.stdout.take().unwrap()), server, last_id: 0, heard: Vec::new() }
    }

    /// Writes these bodies, each with its header, all at once.
    pub fn send(&mut self, bodies: &[impl ToString]) {
        let frame = |body: String| format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let frames: String = bodies.iter().map(ToString::to_string).map(frame).collect();
        self.server.stdin.as_mut().unwrap().write_all(frames.as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&[json!({ "jsonrpc": "2.0", "method": method, "params": params })]);
    }

    /// The whole response to a request.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send(&[json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params })]);
        let response = self.response();
        assert_eq!(response["id"], self.last_id);
        response
    }

    /// The next message that is a response.
    pub fn response(&mut self) -> Value {
        loop {
            match self.receive() {
                message if message.get("method").is_some() => self.heard.push(message),
                response => return response,
            }
        }
    }

    /// Waits for the diagnostics of this version of a file.
    #[allow(dead_code, reason = "the benchmarks use it")]
    pub fn diagnostics(&mut self, uri: &str, version: u32) -> Value {
        loop {
            let params = &self.receive()["params"];
            if params["uri"] == uri && params["version"] == version {
                return params["diagnostics"].clone();
            }
        }
    }

    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the server has ended");
        }
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let _ = self.server.wait();
    }
}
