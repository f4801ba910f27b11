//! How long `rules serve` takes over a change to Gamma's level 20 example, and how much memory it needs.
//!
//! `cargo bench --bench serving`. A time runs from sending the request to having the whole new page.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

/// How often each change is made and taken back. A debug build only shows that it works.
const ROUNDS: usize = 50;

/// The server, which ends with this.
struct Server(Child, String, #[expect(dead_code, reason = "it holds what the server keeps")] tempfile::TempDir);

fn main() {
    let server = Server::start();
    let set = |input, value: Value| json!({ "do": "set", "input": input, "value": value });
    let pick = |deed, choice, entry| json!({ "do": deed, "choice": choice, "pick": { "entry": entry } });
    let picks = |choice, entry| [pick("take", choice, entry), pick("drop", choice, entry)];
    let score = [set("Wis.base", "17".into()), set("Wis.base", "18".into())];
    let cases = [
        ("a condition, now", json!({}), [set("flat_footed", true.into()), set("flat_footed", false.into())]),
        ("an ability score at level 1", json!({ "level": 1 }), score),
        ("a spell in effect, its list open", json!({ "choice": "effects" }), picks("effects", "Blinka")),
        ("a piece of gear, its list open", json!({ "choice": "gear" }), picks("gear", "Katana")),
        ("a rank at level 19, its list open", json!({ "level": 19, "choice": "ranks" }), picks("ranks", "Swim")),
        (
            "a feat at level 20, its list open",
            json!({ "level": 20, "choice": "feats" }),
            picks("feats", "BrutalStrike"),
        ),
        ("a level less, and more", json!({ "level": 20 }), [json!({ "do": "remove_level" }), json!({ "do": "undo" })]),
    ];
    println!("{:<36} {:>9} {:>9}", "change", "median", "slowest");
    for (name, view, changes) in cases {
        let mut times: Vec<_> =
            changes.iter().cycle().take(2 * ROUNDS).map(|change| server.time(&view, change)).collect();
        times.sort();
        let [median, slowest] = [times[ROUNDS], times[2 * ROUNDS - 1]].map(|time| time.as_secs_f64() * 1000.0);
        println!("{name:<36} {median:>6.1} ms {slowest:>6.1} ms");
    }
    match server.most_kilobytes() {
        Some(kilobytes) => println!("the server's memory at its highest: {:.1} MB", kilobytes * 1024.0 / 1e6),
        None => println!("the server's memory is measured on Linux only"),
    }
}

impl Server {
    fn start() -> Self {
        let arguments = ["serve", "gamma", "--character", "Yuna", "--port", "0"];
        let mut command = Command::new(env!("CARGO_BIN_EXE_rules"));
        let state = tempfile::tempdir().unwrap();
        command.args(arguments).env("XDG_STATE_HOME", state.path());
        let mut server = Self(command.stdout(Stdio::piped()).spawn().unwrap(), String::new(), state);
        let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        server.1 = line.split("http://").nth(1).unwrap().trim_end_matches('/').into();
        server
    }

    fn time(&self, view: &Value, change: &Value) -> Duration {
        let (body, host) = (json!({ "view": view, "change": change }).to_string(), &self.1);
        let head = format!("Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        let (start, mut answer) = (Instant::now(), String::new());
        let mut stream = TcpStream::connect(host).unwrap();
        stream
            .write_all(format!("POST /sheet HTTP/1.1\r\n{head}\r\nConnection: close\r\n\r\n{body}").as_bytes())
            .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        let time = start.elapsed();
        assert!(answer.starts_with("HTTP/1.1 200"), "{change}: {answer}");
        time
    }

    fn most_kilobytes(&self) -> Option<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().trim_end_matches(" kB").parse().ok())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}
