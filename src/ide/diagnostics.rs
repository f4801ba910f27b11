//! The errors and warnings of a unit, each where its author can see it.

use super::Workspace;
use crate::{Diagnostic, Place, source::Origin};

impl Workspace {
    /// What `rules check` reports for the unit that starts with this file.
    ///
    /// What a house rule causes inside a bundled book is shown at the house rule, since that is what can be mended.
    pub fn diagnostics(&self, unit: &Origin) -> Vec<Diagnostic> {
        let Some(analysis) = self.analysis(unit.clone(), None) else { return Vec::new() };
        let is_editable = |place: &Place| matches!(place.source.origin, Origin::Disk(_));
        let start =
            analysis.file(unit).map(|id| Place { source: analysis.program().sources.file(id).clone(), range: 0..0 });
        let within_reach = |diagnostic: &Diagnostic| {
            let places = diagnostic.labels.iter().map(|label| &label.place).chain(&start);
            let place = places.into_iter().find(|place| is_editable(place)).unwrap_or(&diagnostic.place).clone();
            let fix = diagnostic.fix.clone().filter(|fix| is_editable(&fix.place));
            Diagnostic { place, fix, ..diagnostic.clone() }
        };
        analysis.diagnostics().iter().map(within_reach).collect()
    }
}

/// The diagnostic at a place that an editor can show. One in a workbook moves to where the workbook is named.
pub(crate) fn outside_workbooks(mut diagnostic: Diagnostic) -> Option<Diagnostic> {
    let is_in_workbook = |place: &Place| crate::load::is_workbook(place.file());
    diagnostic.labels.retain(|label| !is_in_workbook(&label.place));
    if is_in_workbook(&diagnostic.place) {
        diagnostic.place = diagnostic.labels.pop()?.place;
    }
    Some(diagnostic)
}
