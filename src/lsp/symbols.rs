//! Outlines, the search for a declaration, and semantic tokens.

use gen_lsp_types::{
    DocumentSymbolParams, Location, Position, SemanticTokensParams, SymbolKind, WorkspaceSymbolParams,
};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Answer, Server, positions::Lines};
use crate::ide::{Category, Found, Heading};

/// The types of semantic tokens.
pub(super) const TOKEN_TYPES: [&str; 7] =
    ["type", "enumMember", "variable", "property", "parameter", "function", "namespace"];

impl Server {
    pub fn document_symbols(&self, params: DocumentSymbolParams) -> Answer {
        let uri = params.text_document.uri;
        let (file, lines) = self.read(&uri)?;
        let outline = self.workspace.outline(&file);
        if self.editor.nests_symbols {
            return Ok(nested(&outline, &lines));
        }
        let flat = |heading: &Heading| {
            information(&heading.name, heading.category, Location::new(uri.clone(), lines.range(heading.whole.clone())))
        };
        Ok(outline.iter().flat_map(|heading| [heading].into_iter().chain(&heading.children)).map(flat).collect())
    }

    pub fn workspace_symbols(&self, params: WorkspaceSymbolParams) -> Value {
        let (found, mut locator) = (self.workspace.search(&params.query), self.locator());
        let symbol = |found: &Found| {
            let mut symbol = information(&found.name, found.category, locator.locate(&found.place)?);
            found.container.iter().for_each(|container| symbol["containerName"] = json!(container));
            Some(symbol)
        };
        found.iter().filter_map(symbol).collect()
    }

    /// The names alone: the editor's grammar colours the rest.
    pub fn semantic_tokens(&self, params: SemanticTokensParams) -> Answer {
        let (file, lines) = self.read(&params.text_document.uri)?;
        let (mut data, mut last) = (Vec::new(), Position::default());
        for (bytes, category, is_declaration) in self.workspace.classified_names(&file) {
            let gen_lsp_types::Range { start, end } = lines.range(bytes);
            let known = self.editor.token_types.iter().position(|known| *known == token_type(category));
            if let Some(ty) = known.filter(|_| start.line == end.line && start < end) {
                let column = start.character - if start.line == last.line { last.character } else { 0 };
                let length = end.character - start.character;
                let modifiers = u32::from(is_declaration && self.editor.marks_declarations);
                data.extend([start.line - last.line, column, length, ty as u32, modifiers]);
                last = start;
            }
        }
        Ok(json!({ "data": data }))
    }
}

fn nested(headings: &[Heading], lines: &Lines) -> Value {
    let symbol = |heading: &Heading| {
        json!({
            "name": heading.name,
            "detail": heading.detail,
            "kind": symbol_kind(heading.category),
            "range": lines.range(heading.whole.clone()),
            "selectionRange": lines.range(heading.name_range.clone()),
            "children": nested(&heading.children, lines),
        })
    };
    headings.iter().map(symbol).collect_vec().into()
}

fn information(name: &str, category: Category, location: Location) -> Value {
    json!({ "name": name, "kind": symbol_kind(category), "location": location })
}

fn symbol_kind(category: Category) -> SymbolKind {
    match category {
        Category::Book | Category::File => SymbolKind::Module,
        Category::Section => SymbolKind::Namespace,
        Category::Kind => SymbolKind::Class,
        Category::Entry | Category::Character | Category::Keyword => SymbolKind::Constant,
        Category::Value | Category::Local => SymbolKind::Variable,
        Category::Field => SymbolKind::Field,
        Category::Function => SymbolKind::Function,
        Category::Test => SymbolKind::Method,
        Category::Table => SymbolKind::Array,
    }
}

fn token_type(category: Category) -> &'static str {
    match category {
        Category::Kind => "type",
        Category::Entry | Category::Character => "enumMember",
        Category::Field => "property",
        Category::Local => "parameter",
        Category::Function | Category::Table => "function",
        Category::Book | Category::File | Category::Section => "namespace",
        Category::Value | Category::Test | Category::Keyword => "variable",
    }
}
