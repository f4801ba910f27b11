//! The state of a running server, and which message goes where.

use std::{collections::BTreeMap, path::PathBuf, rc::Rc};

use gen_lsp_types::{Diagnostic, Uri};
use lsp_server::{ErrorCode, Notification, Request};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Draw, capabilities::Editor, copies::Copies, documents::OpenFile, transport, uris::path_of};
use crate::{DiskFiles, ide::Workspace, source::Origin};

/// Why a request has no result.
pub(super) struct Refusal(pub ErrorCode, pub String);

/// The result of a request.
pub(super) type Answer = Result<Value, Refusal>;

/// A server between `initialize` and `shutdown`.
pub(super) struct Server {
    pub editor: Editor,
    pub workspace: Workspace,
    pub draw: Draw,
    pub copies: Copies,
    /// The editor's folders: the canonical path of each, and the one that the editor knows.
    pub roots: Vec<(PathBuf, PathBuf)>,
    pub open: BTreeMap<Origin, OpenFile>,
    /// The diagnostics that the editor shows.
    pub published: BTreeMap<Origin, (Uri, Vec<Diagnostic>)>,
    /// What has changed since they were sent.
    pub changed: Option<Change>,
    requests_sent: i32,
}

/// What has changed.
#[derive(PartialEq)]
pub(super) enum Change {
    /// The text of one open file.
    Text(Origin),
    Anything,
}

impl Server {
    /// A server for these parameters of `initialize`, and its answer to them.
    pub fn start(params: &Value, draw: Draw) -> Result<(Self, Value), Refusal> {
        if !params["capabilities"].is_object() {
            return Err(Refusal(ErrorCode::InvalidParams, "`initialize` needs the editor's `capabilities`.".into()));
        }
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let folders = folders.chain([&params["rootUri"]]).filter_map(|uri| path_of(uri.as_str()?));
        let workspace = Workspace::new(Rc::new(DiskFiles::new()), Vec::new());
        let editor = Editor::new(&params["capabilities"]);
        let (greeting, (copies, roots, open, published, changed, requests_sent)) =
            (editor.greeting(), Default::default());
        let mut server = Self { editor, workspace, draw, copies, roots, open, published, changed, requests_sent };
        server.add_folders(folders);
        Ok((server, greeting))
    }

    /// Answers a request.
    pub fn answer(&mut self, Request { method, params, .. }: Request) -> Answer {
        match method.as_str() {
            "textDocument/completion" => self.completion(parse(params)?),
            "textDocument/hover" => self.hover(parse(params)?),
            "textDocument/signatureHelp" => self.signature_help(parse(params)?),
            "textDocument/inlayHint" => self.inlay_hints(parse(params)?),
            "textDocument/definition" => self.definition(parse(params)?),
            "textDocument/references" => self.references(parse(params)?),
            "textDocument/documentHighlight" => self.highlights(parse(params)?),
            "textDocument/prepareRename" => self.prepare_rename(parse(params)?),
            "textDocument/rename" => self.rename(parse(params)?),
            "textDocument/formatting" => self.formatting(parse(params)?),
            "textDocument/documentSymbol" => self.document_symbols(parse(params)?),
            "textDocument/semanticTokens/full" => self.semantic_tokens(parse(params)?),
            "textDocument/codeAction" => self.code_actions(parse(params)?),
            "workspace/symbol" => Ok(self.workspace_symbols(parse(params)?)),
            "workspace/executeCommand" => self.execute(parse(params)?),
            "rules/characters" => Ok(self.characters(parse(params)?)),
            _ => Err(Refusal(ErrorCode::MethodNotFound, format!("There is no method `{method}`."))),
        }
    }

    /// Takes a notification. An unknown one is dropped, and a malformed one is logged.
    pub fn notice(&mut self, Notification { method, params }: Notification) {
        let taken = match method.as_str() {
            "initialized" => return self.watch_files(),
            "textDocument/didOpen" => parse(params).map(|params| self.opened(params)),
            "textDocument/didChange" => parse(params).map(|params| self.edited(params)),
            "textDocument/didClose" => parse(params).map(|params| self.closed(params)),
            "workspace/didChangeWorkspaceFolders" => parse(params).map(|params| self.folders_changed(params)),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.changed = Some(Change::Anything);
                return self.workspace.forget();
            }
            _ => return,
        };
        if let Err(Refusal(_, why)) = taken {
            let log = json!({ "type": gen_lsp_types::MessageType::Error, "message": format!("{method}: {why}") });
            transport::send(Notification::new("window/logMessage".into(), log));
        }
    }

    /// Sends the editor a request whose answer does not matter.
    pub fn ask(&mut self, method: &str, params: Value) {
        self.requests_sent += 1;
        transport::send(Request::new(self.requests_sent.into(), method.into(), params));
    }

    fn watch_files(&mut self) {
        if self.editor.watches_files {
            let watchers = json!({ "watchers": [{ "globPattern": "**/*.[rR][uU][lL][eE][sS]" }, { "globPattern": "**/*.{csv,tsv,xlsx,xlsm,ods,CSV,TSV,XLSX,XLSM,ODS}" }] });
            let registration =
                json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": watchers });
            self.ask("client/registerCapability", json!({ "registrations": [registration] }));
        }
    }
}

/// The parameters of a message, as the type that its handler takes.
pub(super) fn parse<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params)
        .map_err(|error| Refusal(ErrorCode::InvalidParams, format!("Invalid parameters: {error}.")))
}
