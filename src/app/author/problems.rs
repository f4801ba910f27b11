//! The mistakes of the book that is being written, with the ways to mend them.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{
    Engine, Failure,
    places::{FileName, Location, replacements},
};
use crate::{
    Diagnostic,
    ide::{QuickFix, outside_workbooks},
    order::Ordered,
};

/// How many mistakes are given in full.
const MOST_PROBLEMS: usize = 100;

#[derive(Deserialize)]
pub(super) struct Checking {
    /// A rule file of the unit.
    file: FileName,
    /// The file in the editor, whose mistakes come first.
    shown: FileName,
}

impl Engine {
    pub(super) fn problems(&mut self, Checking { file, shown }: Checking) -> Result<Json, Failure> {
        let workspace = &*self.workspace();
        let found = workspace.diagnostics(&workspace.unit_of(&file.0)).into_iter().filter_map(outside_workbooks);
        let found = found.ordered_by_key(|it| (!it.is_error(), it.place.source.origin != shown.0)).collect_vec();
        let problem = |diagnostic: &Diagnostic| {
            // The fix for a spreadsheet's cell is an edit of the rule file, and is found there.
            let place = diagnostic.fix.iter().map(|fix| &fix.place).chain([&diagnostic.place]);
            let fixes = place.flat_map(|place| workspace.quick_fixes(&place.source.origin, place.range.clone()));
            let fixes = fixes.filter(|fix| fix.diagnostic == *diagnostic).unique_by(|fix| fix.title.clone());
            let fix = |QuickFix { title, edits, .. }| Some(json!({ "title": title, "edits": replacements(edits)? }));
            let notes = diagnostic.labels.iter().filter(|label| !label.message.is_empty()).map(|label| {
                let elsewhere = Some(&label.place).filter(|place| **place != diagnostic.place);
                json!({ "words": label.message, "location": elsewhere.and_then(Location::of) })
            });
            json!({
                "severity": diagnostic.severity,
                "code": diagnostic.code,
                "message": diagnostic.message,
                "help": diagnostic.help,
                "location": Location::of(&diagnostic.place),
                "notes": notes.collect_vec(),
                "fixes": fixes.filter_map(fix).collect_vec(),
            })
        };
        let errors = found.iter().filter(|it| it.is_error()).count();
        let first = found.iter().take(MOST_PROBLEMS).map(problem).collect_vec();
        Ok(json!({ "errors": errors, "warnings": found.len() - errors, "first": first }))
    }
}
