//! Quick fixes, and picking whose numbers are shown.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Command, ExecuteCommandParams, TextDocumentIdentifier, Uri,
    WorkspaceEdit,
};
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::{Answer, Refusal, Server, server::parse};
use crate::{ide::QuickFix, source::Origin};

/// The command that has the editor make a fix. Its arguments are a title and the edit.
pub(super) const APPLY_FIX: &str = "rules.applyFix";
/// The command that picks a character. Its arguments are a file's address, and a name or `null`.
pub(super) const USE_CHARACTER: &str = "rules.useCharacter";

impl Server {
    pub fn code_actions(&self, params: CodeActionParams) -> Answer {
        let (file, lines) = self.read(&params.text_document.uri)?;
        // Every kind of action is a part of the empty kind.
        let only = params.context.only.as_ref().filter(|only| !only.contains(&CodeActionKind::Empty));
        let is_wanted = |kind| only.is_none_or(|only| only.contains(kind));
        let mut actions = Vec::new();
        if is_wanted(&CodeActionKind::QuickFix) {
            let fixes = self.workspace.quick_fixes(&file, lines.bytes(params.range));
            actions.extend(fixes.into_iter().filter_map(|fix| self.quick_fix(fix)));
        }
        if is_wanted(&CodeActionKind::Source) {
            actions.extend(self.picks(&file, &params.text_document.uri).map(|command| {
                let action = json!({ "title": command.title, "kind": CodeActionKind::Source, "command": command });
                if self.editor.takes_action_literals { action } else { json!(command) }
            }));
        }
        Ok(actions.into())
    }

    /// A fix as an action with its edit, or else as a command that sends the edit back, if the editor takes either.
    fn quick_fix(&self, fix: QuickFix) -> Option<Value> {
        let edit = self.workspace_edit(fix.edits)?;
        if !self.editor.takes_action_literals {
            let command = json!({ "title": fix.title, "command": APPLY_FIX, "arguments": [fix.title, edit] });
            return self.editor.applies_edits.then_some(command);
        }
        Some(json!(CodeAction {
            title: fix.title,
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![self.convert(&fix.diagnostic, &mut self.locator())?]),
            is_preferred: self.editor.knows_preferred_actions.then_some(fix.is_certain),
            edit: Some(edit),
            ..CodeAction::default()
        }))
    }

    /// A command for each other character, and one that drops the pick.
    fn picks(&self, file: &Origin, uri: &Uri) -> impl Iterator<Item = Command> {
        let current = self.workspace.current_character(file);
        let others = self.workspace.characters(file).into_iter().map(Some).filter(move |name| *name != current);
        others.chain(self.workspace.has_pick(file).then_some(None)).map(move |name| Command {
            title: name
                .as_ref()
                .map_or("Drop the picked character".into(), |name| format!("Show the numbers of {name}")),
            command: USE_CHARACTER.into(),
            arguments: Some(vec![json!(uri), json!(name)]),
            tooltip: None,
        })
    }

    pub fn execute(&mut self, params: ExecuteCommandParams) -> Answer {
        if params.command == APPLY_FIX && self.editor.applies_edits {
            let (label, edit): (String, WorkspaceEdit) = parse(json!(params.arguments))?;
            self.ask("workspace/applyEdit", json!({ "label": label, "edit": edit }));
            return Ok(Value::Null);
        }
        if params.command != USE_CHARACTER {
            return Err(Refusal(ErrorCode::InvalidParams, format!("There is no command `{}`.", params.command)));
        }
        let (uri, name): (Uri, Option<String>) = parse(json!(params.arguments))?;
        let file = self.file(&uri);
        self.workspace.pick_character(&file, name.as_deref()).map_err(|why| Refusal(ErrorCode::InvalidParams, why))?;
        self.refresh_hints();
        Ok(Value::Null)
    }

    pub fn characters(&self, document: TextDocumentIdentifier) -> Value {
        let file = self.file(&document.uri);
        json!({ "characters": self.workspace.characters(&file), "current": self.workspace.current_character(&file) })
    }
}
