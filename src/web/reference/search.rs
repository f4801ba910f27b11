//! The index that the pages search. It is a script, since a page that is opened from disk may not fetch data.

use itertools::Itertools;
use serde_json::json;

use super::{Reference, definitions::role_in_words};
use crate::program::{Owner, Symbol};

impl Reference<'_> {
    /// A script that lists each declaration's label, sort, address, name and description.
    pub(super) fn search_index(&self) -> String {
        let program = self.program;
        let item = |symbol| {
            let sort = match symbol {
                Symbol::Entry(entry) => program[program[entry].kind].about.label(),
                Symbol::Definition(id) if let Owner::Kind(kind) = program[id].owner => {
                    format!("Field of {}", program[kind].about.label())
                }
                Symbol::Definition(id) => role_in_words(&program[id].role).into(),
                Symbol::Action(_) => "Action".into(),
                Symbol::Table(_) => "Table".into(),
                _ => "Kind".into(),
            };
            let about = program.about(symbol);
            json!([
                about.label(),
                sort,
                self.addresses.of(symbol),
                about.name.as_str(),
                about.doc.as_deref().unwrap_or_default()
            ])
        };
        format!("var searchIndex = [\n{}\n];\n", self.addresses.symbols().map(item).format(",\n"))
    }
}
