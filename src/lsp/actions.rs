//! Quick fixes, and picking whose numbers are shown.

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Command, ExecuteCommandParams, TextDocumentIdentifier, Uri,
};
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::{Answer, Refusal, Server, server::parse};
use crate::{
    ide::Edit,
    source::Origin,
    text::{printable, shorten},
};

/// The command that picks a character. Its arguments are a file's address, and a name or `null`.
pub(super) const USE_CHARACTER: &str = "rules.useCharacter";

impl Server {
    pub fn code_actions(&self, params: CodeActionParams) -> Answer {
        let (file, lines) = self.read(&params.text_document.uri)?;
        let is_wanted = |kind| params.context.only.as_ref().is_none_or(|only| only.contains(kind));
        let mut actions = Vec::new();
        if is_wanted(&CodeActionKind::QuickFix) {
            actions.extend(self.quick_fixes(&file, lines.bytes(params.range)).iter().map(|action| json!(action)));
        }
        if is_wanted(&CodeActionKind::Source) {
            actions.extend(self.picks(&file, &params.text_document.uri).map(|command| {
                let action = json!({ "title": command.title, "kind": CodeActionKind::Source, "command": command });
                if self.editor.takes_action_literals { action } else { json!(command) }
            }));
        }
        Ok(actions.into())
    }

    fn quick_fixes(&self, file: &Origin, bytes: std::ops::Range<usize>) -> Vec<CodeAction> {
        let mut locator = self.locator();
        let diagnostics = self.workspace.diagnostics(&self.workspace.unit_of(file));
        let mut diagnostics: Vec<_> =
            diagnostics.into_iter().filter_map(super::diagnostics::outside_workbooks).collect();
        let is_here = |place: &crate::Place| {
            place.source.origin == *file && place.range.start <= bytes.end && bytes.start <= place.range.end
        };
        // The fix for a spreadsheet's cell is an edit of the rule file, and is offered there too.
        diagnostics.retain(|found| is_here(&found.place) || found.fix.as_ref().is_some_and(|fix| is_here(&fix.place)));
        let action = |(diagnostic, fix): (&crate::Diagnostic, &crate::Fix)| {
            let [old, new] = [fix.place.text(), &fix.replacement]
                .map(|text| printable(&shorten(&crate::words::one_line(text), 40)).into_owned());
            let title = match (old.is_empty(), new.is_empty()) {
                (true, true) => "Mend the spacing".to_owned(),
                (true, false) => format!("Add `{new}`"),
                (false, true) => format!("Remove `{old}`"),
                _ if old == new => format!("Move `{new}` to the line before"),
                (false, false) => format!("Change to `{new}`"),
            };
            Some(CodeAction {
                title,
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![self.convert(diagnostic, &mut locator)?]),
                is_preferred: Some(fix.certain),
                edit: Some(
                    self.workspace_edit(vec![Edit { place: fix.place.clone(), text: fix.replacement.clone() }])?,
                ),
                ..CodeAction::default()
            })
        };
        let fixes = diagnostics.iter().flat_map(|it| it.fix.iter().chain(&it.other_fixes).map(move |fix| (it, fix)));
        fixes.filter_map(action).collect()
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
