//! The time from a keystroke to new diagnostics, and the server's memory after 1,000 of them, with all of Gamma loaded.
//!
//! `cargo bench --bench editing` types a house rule into a file of Gamma itself, through the real `rules lsp`. It fails
//! if it misses a goal. A number after `--` is the number of keystrokes.

#[allow(dead_code)]
#[path = "../tests/suite/lsp/client.rs"]
mod client;

use std::{
    path::Path,
    process::{Command, ExitCode},
    time::{Duration, Instant},
};

use client::Client;
use serde_json::{Value, json};

const TIME_GOAL: Duration = Duration::from_millis(50);
const MEGABYTES_GOAL: u64 = 200;

/// What is typed, letter by letter; `@` becomes a number that makes the names new each time.
const TYPED: &str = "guard@ = defense + max(1, Dex.mod) * 2\nrule Watch@ { defense += level // 4 when level > 2 }\n";

fn main() -> ExitCode {
    let keystrokes = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1000);
    let gamma = Path::new(env!("CARGO_MANIFEST_DIR")).join("rulebooks/gamma");
    let uri = format!("file://{}", gamma.join("unsaved.rules").display());
    let mut command = Command::new(env!("CARGO_BIN_EXE_rules"));
    command.arg("lsp");
    let mut client = Client::start(command);
    let capabilities = json!({ "textDocument": { "publishDiagnostics": { "versionSupport": true } } });
    client.request("initialize", json!({ "capabilities": capabilities }));
    let document = json!({ "uri": uri, "languageId": "rules", "version": 0, "text": "" });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    assert_eq!(client.diagnostics(&uri, 0), json!([]));
    let pick = json!({ "command": "rules.useCharacter", "arguments": [uri, "Vivi"] });
    assert_eq!(client.request("workspace/executeCommand", pick)["error"], Value::Null);

    let letters = (0..).flat_map(|round| TYPED.replace('@', &round.to_string()).into_bytes()).map(char::from);
    let (mut times, mut with_errors, mut line, mut column) = (Vec::new(), 0, 0, 0);
    for (version, letter) in (1..=keystrokes).zip(letters) {
        let cursor = json!({ "line": line, "character": column });
        let change = json!({ "range": { "start": cursor, "end": cursor }, "text": letter });
        let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [change] });
        let start = Instant::now();
        client.notify("textDocument/didChange", params);
        let found = client.diagnostics(&uri, version);
        times.push(start.elapsed());
        with_errors += usize::from(found != json!([]));
        assert!(letter != '\n' || found == json!([]), "a finished line has errors: {found}");
        (line, column) = if letter == '\n' { (line + 1, 0) } else { (line, column + 1) };

        // An editor asks for these after each change too, so they count towards the memory.
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": cursor });
        let params = json!({ "textDocument": { "uri": uri }, "range": range });
        for method in ["textDocument/inlayHint", "textDocument/semanticTokens/full"] {
            assert_eq!(client.request(method, params.clone())["error"], Value::Null);
        }
    }

    times.sort();
    let [median, nearly_all, slowest] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!("{keystrokes} keystrokes in Gamma, {with_errors} of which leave an error");
    println!(
        "to new diagnostics: median {median:.1?}, 99% within {nearly_all:.1?}, slowest {slowest:.1?} (goal: {TIME_GOAL:?})"
    );
    let memory = peak_megabytes(client.server.id());
    match memory {
        Some(megabytes) => println!("peak memory: {megabytes} MB (goal: {MEGABYTES_GOAL} MB)"),
        None => println!("peak memory: measured only on Linux"),
    }
    let is_missed = nearly_all >= TIME_GOAL || memory.is_some_and(|megabytes| megabytes >= MEGABYTES_GOAL);
    ExitCode::from(u8::from(is_missed))
}

fn peak_megabytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some((kibibytes.parse::<u64>().ok()? * 1024).div_ceil(1_000_000))
}
