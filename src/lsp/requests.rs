//! The requests about one place or one file.

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionParams, CompletionTriggerKind,
    DocumentFormattingParams, Documentation, InlayHint, InlayHintParams, Label, ReferenceParams, RenameParams,
    TextDocumentPositionParams, TextEdit, Tooltip, WorkspaceEdit,
};
use itertools::Itertools;
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::{Answer, Refusal, Server, markup, positions::Lines};
use crate::ide::{Category, Completion, Edit, Parameter, may_become_a_number};

impl Server {
    pub fn completion(&self, params: CompletionParams) -> Answer {
        let after_sign =
            params.context.is_some_and(|context| context.trigger_kind == CompletionTriggerKind::TriggerCharacter);
        let at = params.text_document_position_params;
        let (file, lines) = self.read(&at.text_document.uri)?;
        let offset = lines.offset(at.position);
        let (replaced, completions) = self.workspace.completions(&file, offset, after_sign).unwrap_or_default();
        let is_incomplete = !after_sign && may_become_a_number(&lines.text[..offset]);
        let range = lines.range(replaced);
        let item = |(position, completion): (usize, Completion)| CompletionItem {
            label: completion.text.trim_end().to_owned(),
            kind: Some(completion_kind(completion.category)),
            detail: Some(completion.detail).filter(|detail| !detail.is_empty()),
            documentation: completion.description.map(Documentation::String),
            sort_text: Some(format!("{position:06}")),
            text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text: completion.text })),
            ..CompletionItem::default()
        };
        Ok(
            json!({ "isIncomplete": is_incomplete, "items": completions.into_iter().enumerate().map(item).collect_vec() }),
        )
    }

    pub fn hover(&self, at: TextDocumentPositionParams) -> Answer {
        let (file, lines) = self.read(&at.text_document.uri)?;
        Ok(json!(self.workspace.hover(&file, lines.offset(at.position)).map(|hover| {
            let contents = markup::hover(&hover, self.draw, self.editor.hover_format.clone());
            json!({ "contents": contents, "range": lines.range(hover.range) })
        })))
    }

    pub fn signature_help(&self, at: TextDocumentPositionParams) -> Answer {
        let (file, lines) = self.read(&at.text_document.uri)?;
        let Some(signature) = self.workspace.signature(&file, lines.offset(at.position)) else {
            return Ok(Value::Null);
        };
        let described = |label: Value, description: &Option<String>| match description {
            Some(description) => json!({ "label": label, "documentation": description }),
            None => json!({ "label": label }),
        };
        let label = Lines::new(signature.text.clone(), self.editor.encoding);
        let parameter = |Parameter { range, description }: &Parameter| match self.editor.knows_parameter_offsets {
            true => described(json!([range.start, range.end].map(|byte| label.position(byte).character)), description),
            false => described(json!(label.text[range.clone()]), description),
        };
        let mut shown = described(json!(signature.text), &signature.description);
        shown["parameters"] = signature.parameters.iter().map(parameter).collect();
        // Without a number, editors mark the first parameter.
        let active = signature.active.unwrap_or(signature.parameters.len());
        Ok(json!({ "signatures": [shown], "activeSignature": 0, "activeParameter": active }))
    }

    pub fn inlay_hints(&self, params: InlayHintParams) -> Answer {
        let (file, lines) = self.read(&params.text_document.uri)?;
        let hints = self.workspace.hints(&file, lines.bytes(params.range)).into_iter().map(|hint| InlayHint {
            position: lines.position(hint.offset),
            label: Label::String(hint.text),
            tooltip: Some(Tooltip::String(hint.tooltip)),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            data: None,
        });
        Ok(json!(hints.collect_vec()))
    }

    pub fn definition(&self, at: TextDocumentPositionParams) -> Answer {
        let (file, lines) = self.read(&at.text_document.uri)?;
        let place = self.workspace.definition(&file, lines.offset(at.position));
        Ok(json!(place.and_then(|place| self.locator().locate(&place))))
    }

    pub fn references(&self, params: ReferenceParams) -> Answer {
        let (at, mut locator) = (params.text_document_position_params, self.locator());
        let (file, lines) = self.read(&at.text_document.uri)?;
        let places = self.workspace.references(&file, lines.offset(at.position), params.context.include_declaration);
        Ok(json!(places.iter().filter_map(|place| locator.locate(place)).collect_vec()))
    }

    pub fn highlights(&self, at: TextDocumentPositionParams) -> Answer {
        let (file, lines) = self.read(&at.text_document.uri)?;
        let uses = self.workspace.highlights(&file, lines.offset(at.position));
        Ok(uses.into_iter().map(|bytes| json!({ "range": lines.range(bytes) })).collect())
    }

    pub fn prepare_rename(&self, at: TextDocumentPositionParams) -> Answer {
        let (file, lines) = self.read(&at.text_document.uri)?;
        let (bytes, name) = self.workspace.renamable(&file, lines.offset(at.position)).map_err(failure)?;
        Ok(json!({ "range": lines.range(bytes), "placeholder": name }))
    }

    pub fn rename(&self, params: RenameParams) -> Answer {
        let at = params.text_document_position_params;
        let (file, lines) = self.read(&at.text_document.uri)?;
        let edits = self.workspace.rename(&file, lines.offset(at.position), &params.new_name).map_err(failure)?;
        let edit = self.workspace_edit(edits).ok_or_else(|| failure("One of the files has no address.".into()))?;
        Ok(json!(edit))
    }

    /// One edit of the whole text; `null` for a text with syntax errors, which are shown already.
    pub fn formatting(&self, params: DocumentFormattingParams) -> Answer {
        let (_, lines) = self.read(&params.text_document.uri)?;
        Ok(match crate::format(&params.text_document.uri.0, &lines.text) {
            Ok(new_text) if new_text == lines.text => json!([]),
            Ok(new_text) => json!([TextEdit { range: lines.range(0..lines.text.len()), new_text }]),
            Err(_) => Value::Null,
        })
    }

    /// All of these edits, or nothing.
    pub fn workspace_edit(&self, edits: Vec<Edit>) -> Option<WorkspaceEdit> {
        let mut locator = self.locator();
        let located = edits.into_iter().map(|edit| {
            let location = locator.locate(&edit.place)?;
            Some((location.uri, TextEdit { range: location.range, new_text: edit.text }))
        });
        let changes = located.collect::<Option<Vec<_>>>()?.into_iter().into_group_map();
        Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() })
    }
}

fn failure(why: String) -> Refusal {
    Refusal(ErrorCode::RequestFailed, why)
}

fn completion_kind(category: Category) -> CompletionItemKind {
    match category {
        Category::Book | Category::Section => CompletionItemKind::Module,
        Category::File => CompletionItemKind::File,
        Category::Kind => CompletionItemKind::Class,
        Category::Entry | Category::Character => CompletionItemKind::Value,
        Category::Value | Category::Local => CompletionItemKind::Variable,
        Category::Field => CompletionItemKind::Field,
        Category::Function | Category::Test => CompletionItemKind::Function,
        Category::Table => CompletionItemKind::Enum,
        Category::Keyword => CompletionItemKind::Keyword,
    }
}
