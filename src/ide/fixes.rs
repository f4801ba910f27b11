//! The edits that mend a mistake.

use std::ops::Range;

use super::{Edit, Workspace, diagnostics::outside_workbooks, missing_fields};
use crate::{
    Code, Diagnostic, Fix, Place,
    source::Origin,
    text::{printable, shorten},
    words::one_line,
};

/// One way to mend a mistake.
pub(crate) struct QuickFix {
    /// What it does, as a line of a menu.
    pub title: String,
    pub diagnostic: Diagnostic,
    pub edits: Vec<Edit>,
    /// Whether it can only be what the author meant.
    pub is_certain: bool,
}

impl Workspace {
    /// The fixes of the mistakes that touch these bytes.
    pub fn quick_fixes(&self, file: &Origin, bytes: Range<usize>) -> Vec<QuickFix> {
        let is_here = |place: &Place| {
            place.source.origin == *file && place.range.start <= bytes.end && bytes.start <= place.range.end
        };
        let diagnostics = self.diagnostics(&self.unit_of(file)).into_iter().filter_map(outside_workbooks);
        // The fix for a spreadsheet's cell is an edit of the rule file, and is offered there too.
        let here =
            diagnostics.filter(|it| is_here(&it.place) || it.fix.as_ref().is_some_and(|fix| is_here(&fix.place)));
        let mut fixes = Vec::new();
        for diagnostic in here {
            let fix = |title, edits, is_certain| QuickFix { title, diagnostic: diagnostic.clone(), edits, is_certain };
            for own in diagnostic.fix.iter().chain(&diagnostic.other_fixes) {
                let edit = Edit { place: own.place.clone(), text: own.replacement.clone() };
                fixes.push(fix(title(own), vec![edit], own.certain));
            }
            if diagnostic.code == Code::MissingField
                && diagnostic.place.source.origin == *file
                && let Some(document) = self.document(file)
                && let Some((title, edits)) = missing_fields::fill_in(&document, diagnostic.place.range.clone())
            {
                fixes.push(fix(title, edits, false));
            }
        }
        fixes
    }
}

fn title(fix: &Fix) -> String {
    let [old, new] =
        [fix.place.text(), &fix.replacement].map(|text| printable(&shorten(&one_line(text), 40)).into_owned());
    match (old.is_empty(), new.is_empty()) {
        (true, true) => "Mend the spacing".to_owned(),
        (true, false) => format!("Add `{new}`"),
        (false, true) => format!("Remove `{old}`"),
        _ if old == new => format!("Move `{new}` to the line before"),
        (false, false) => format!("Change to `{new}`"),
    }
}
