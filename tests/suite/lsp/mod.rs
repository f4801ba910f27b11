//! `rules lsp`, driven over standard input and output. In a text, `$0` marks the cursor.

mod actions;
mod capabilities;
mod client;
mod completion;
mod diagnostics;
mod missing_fields;
mod navigation;
mod numbers;
mod other_characters;
mod protocol;
mod rename;
mod signatures;
mod spreadsheets;
mod workspace;

use std::fs;

use client::Client;
use serde_json::{Value, json};

use crate::support::Project;

/// A small game, saved as `game.rules`.
const GAME: &str = r#"book game
levels 1..20
kind ability {
  input base: Int = 10
  mod = base // 2 - 5
}
ability Str
ability Dex
kind spell {
  level: Int
  ## A spell costs its level, squared.
  mp_cost = level^2
}
entries spell {
  | name      | level |
  | Fire      | 1     |
  | Fire Ball | 4     |
}
bonus Morale
kind talent
talent Nimble { defense += 2 as Morale }
talent Focus { option on: ability }
choice talents: [talent]
choice spells: [spell]
input hidden: Bool = false
## How hard you are to hit.
defense = 10 + Dex.mod
fn double(amount: Int) = amount * 2
table xp {
  | level | total |
  | 1..   | 1000  |
}
character Vivi {
  Dex.base = 14
  talents = [Nimble]
}
"#;

/// An editor on a folder, with the server running.
struct Editor {
    client: Client,
    project: Project,
    /// The file that was opened last, and the cursor in it.
    at: Value,
}

impl Editor {
    /// An editor on a folder that has the small game.
    fn new() -> Self {
        Self::on(Project::new().file("game.rules", GAME))
    }

    fn on(project: Project) -> Self {
        let capabilities = json!({
            "textDocument": {
                "hover": { "contentFormat": ["markdown"] },
                "publishDiagnostics": { "relatedInformation": true, "versionSupport": true },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
                "codeAction": { "codeActionLiteralSupport": {}, "isPreferredSupport": true },
                "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
                "semanticTokens": {
                    "tokenTypes": ["namespace", "type", "parameter", "variable", "property", "enumMember", "function"],
                    "tokenModifiers": ["declaration"],
                },
            },
            "workspace": { "inlayHint": { "refreshSupport": true } },
        });
        Self::with(project, capabilities)
    }

    fn with(project: Project, capabilities: Value) -> Self {
        let mut command = project.command(&["lsp"]);
        command.env("XDG_CACHE_HOME", project.path().join(".cache"));
        let mut editor = Self { client: Client::start(command), project, at: Value::Null };
        editor.result("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor.client.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, path: &str) -> String {
        format!("file://{}/{path}", self.project.path().display())
    }

    /// Opens a file with this unsaved text.
    fn open(&mut self, path: &str, text: &str) -> &mut Self {
        self.open_uri(&self.uri(path), text)
    }

    fn open_uri(&mut self, uri: &str, text: &str) -> &mut Self {
        let before = text.split("$0").next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        self.at = json!({ "textDocument": { "uri": uri }, "position": position });
        let document = json!({ "uri": uri, "languageId": "rules", "version": 1, "text": text.replace("$0", "") });
        self.client.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self
    }

    /// Opens a house rule on the small game.
    fn house(&mut self, text: &str) -> &mut Self {
        self.open("house.rules", &format!("use \"game.rules\"\n{text}"))
    }

    fn edit(&mut self, path: &str, range: Value, text: &str) {
        let (document, change) =
            (json!({ "uri": self.uri(path), "version": 2 }), json!({ "range": range, "text": text }));
        self.client.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    #[track_caller]
    fn result(&mut self, method: &str, params: Value) -> Value {
        let response = self.client.request(method, params);
        response.get("result").unwrap_or_else(|| panic!("{method}: {response}")).clone()
    }

    /// The parameters for the cursor, and more.
    fn params(&self, mut more: Value) -> Value {
        more.as_object_mut().unwrap().extend(self.at.as_object().unwrap().clone());
        more
    }

    /// The result of a request about the cursor or its file.
    #[track_caller]
    fn ask(&mut self, method: &str, more: Value) -> Value {
        self.result(&format!("textDocument/{method}"), self.params(more))
    }

    /// The diagnostics that the editor shows for a file, once the server has caught up.
    fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        self.client.request("$/caughtUp", json!({}));
        let (uri, heard) = (self.uri(path), self.client.heard.iter().rev());
        let last = heard.map(|message| &message["params"]).find(|params| params["uri"] == uri);
        last.map(|params| list(&params["diagnostics"]).to_vec()).unwrap_or_default()
    }

    /// A location as `file:line:column`, both from 1.
    fn place(&self, location: &Value) -> String {
        let (uri, start) = (location["uri"].as_str().unwrap(), &location["range"]["start"]);
        let [line, column] = ["line", "character"].map(|part| start[part].as_u64().unwrap() + 1);
        format!("{}:{line}:{column}", uri.strip_prefix(&self.uri("")).unwrap())
    }

    fn saved(&self, path: &str) -> String {
        fs::read_to_string(self.project.path().join(path)).unwrap()
    }
}

#[track_caller]
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// One text field of each item.
#[track_caller]
fn each(items: &[Value], field: &str) -> Vec<String> {
    items.iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

/// A range within one line, all from 0.
fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

fn whole_file() -> Value {
    json!({ "range": { "start": { "line": 0, "character": 0 }, "end": { "line": 9999, "character": 0 } } })
}

/// An ASCII text after these edits.
fn edited(text: &str, edits: &Value) -> String {
    let offset = |position: &Value| {
        let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        lines.map(str::len).sum::<usize>() + position["character"].as_u64().unwrap() as usize
    };
    let mut edits = list(edits).to_vec();
    edits.sort_by_key(|edit| offset(&edit["range"]["start"]));
    edits.iter().rev().fold(text.to_owned(), |mut text, edit| {
        let bytes = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        text.replace_range(bytes, edit["newText"].as_str().unwrap());
        text
    })
}
