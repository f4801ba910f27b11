//! What the editor and the server can do.

use gen_lsp_types::MarkupKind;
use serde_json::{Value, json};

use super::{
    actions::{APPLY_FIX, USE_CHARACTER},
    positions::Encoding,
    symbols::TOKEN_TYPES,
};

/// What the editor said that it can do.
pub(super) struct Editor {
    pub encoding: Encoding,
    /// The format of hovers that it likes best, if it knows of formats.
    pub hover_format: Option<MarkupKind>,
    pub knows_versions: bool,
    pub knows_parameter_offsets: bool,
    pub knows_preferred_actions: bool,
    pub applies_edits: bool,
    /// The types of semantic tokens that both sides know, by their numbers.
    pub token_types: Vec<&'static str>,
    pub marks_declarations: bool,
    pub shows_related_places: bool,
    pub nests_symbols: bool,
    pub takes_action_literals: bool,
    pub prepares_renames: bool,
    pub watches_files: bool,
    pub refreshes_hints: bool,
    pub refreshes_tokens: bool,
}

impl Editor {
    /// Reads the capabilities that matter here. What is missing or odd counts as not supported.
    pub fn new(capabilities: &Value) -> Self {
        let at = |path: &str| capabilities.pointer(path).unwrap_or(&Value::Null);
        let words = |path| at(path).as_array().into_iter().flatten().filter_map(Value::as_str);
        Self {
            encoding: words("/general/positionEncodings").find_map(Encoding::named).unwrap_or_default(),
            hover_format: words("/textDocument/hover/contentFormat").find_map(|format| match format {
                "markdown" => Some(MarkupKind::Markdown),
                "plaintext" => Some(MarkupKind::PlainText),
                _ => None,
            }),
            knows_versions: at("/textDocument/publishDiagnostics/versionSupport") == true,
            knows_parameter_offsets: at(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ) == true,
            knows_preferred_actions: at("/textDocument/codeAction/isPreferredSupport") == true,
            applies_edits: at("/workspace/applyEdit") == true,
            token_types: TOKEN_TYPES
                .into_iter()
                .filter(|own| words("/textDocument/semanticTokens/tokenTypes").any(|it| it == *own))
                .collect(),
            marks_declarations: words("/textDocument/semanticTokens/tokenModifiers").any(|it| it == "declaration"),
            shows_related_places: at("/textDocument/publishDiagnostics/relatedInformation") == true,
            nests_symbols: at("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") == true,
            takes_action_literals: at("/textDocument/codeAction/codeActionLiteralSupport").is_object(),
            prepares_renames: at("/textDocument/rename/prepareSupport") == true,
            watches_files: at("/workspace/didChangeWatchedFiles/dynamicRegistration") == true,
            refreshes_hints: at("/workspace/inlayHint/refreshSupport") == true,
            refreshes_tokens: at("/workspace/semanticTokens/refreshSupport") == true,
        }
    }

    /// The answer to `initialize`. The protocol allows some options only towards an editor that knows them.
    pub fn greeting(&self) -> Value {
        let if_known = |is_known, options| if is_known { options } else { json!(true) };
        let modifiers = Vec::from_iter(self.marks_declarations.then_some("declaration"));
        json!({
            "serverInfo": { "name": "rules", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": self.encoding.name(),
                "textDocumentSync": { "openClose": true, "change": gen_lsp_types::TextDocumentSyncKind::Incremental, "save": true },
                "completionProvider": { "triggerCharacters": [".", ":", "\"", "/"] },
                "hoverProvider": true,
                "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [")", "="] },
                "inlayHintProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": if_known(self.prepares_renames, json!({ "prepareProvider": true })),
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "semanticTokensProvider": {
                    "legend": { "tokenTypes": self.token_types, "tokenModifiers": modifiers },
                    "full": true,
                },
                "documentFormattingProvider": true,
                "codeActionProvider": if_known(self.takes_action_literals, json!({ "codeActionKinds": ["quickfix", "source"] })),
                "executeCommandProvider": { "commands": [USE_CHARACTER, APPLY_FIX] },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }
}
