//! Keeps the editor's diagnostics up to date.

use std::collections::BTreeMap;

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message, PublishDiagnosticsParams, Uri,
};
use itertools::Itertools;
use lsp_server::Notification;
use serde_json::Value;

use super::{Server, documents::Locator, server::Change, transport};
use crate::{ide::outside_workbooks, source::Origin};

impl Server {
    /// Checks the unit of each open file, if anything has changed, and sends what is different.
    pub fn publish(&mut self) {
        let Some(change) = self.changed.take() else { return };
        let is_spreadsheet =
            |file: &&Origin| file.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
        let rule_files = self.open.keys().filter(|file| !is_spreadsheet(file));
        let units = rule_files.map(|file| self.workspace.unit_of(file)).unique().collect_vec();
        // The file that is being typed in does not wait for the units that use it.
        if let Change::Text(file) = &change
            && let Some(own) = Some(self.workspace.unit_of(file)).filter(|own| units.len() > 1 && units.contains(own))
        {
            let diagnostics = self.diagnostics_of(&[own]).remove(file).unwrap_or_default();
            self.show(file, diagnostics);
        }
        let mut found = self.diagnostics_of(&units);
        for file in self.open.keys().chain(self.published.keys()).chain(found.keys()).unique().cloned().collect_vec() {
            self.show(&file, found.remove(&file).unwrap_or_default());
        }
        // An editor asks again by itself only about the file that was typed in.
        if self.open.len() > 1 || change == Change::Anything {
            self.refresh_hints();
            if self.editor.refreshes_tokens {
                self.ask("workspace/semanticTokens/refresh", Value::Null);
            }
        }
    }

    /// Has the editor ask for its inlay hints again.
    pub fn refresh_hints(&mut self) {
        if self.editor.refreshes_hints {
            self.ask("workspace/inlayHint/refresh", Value::Null);
        }
    }

    fn diagnostics_of(&self, units: &[Origin]) -> BTreeMap<Origin, Vec<Diagnostic>> {
        let (mut by_file, mut locator) = (BTreeMap::<_, Vec<_>>::new(), self.locator());
        let all = units.iter().flat_map(|unit| self.workspace.diagnostics(unit));
        for diagnostic in
            all.unique_by(|found| (found.place.source.origin.clone(), found.place.range.clone(), found.message.clone()))
        {
            let Some(diagnostic) = outside_workbooks(diagnostic) else { continue };
            let file = diagnostic.place.source.origin.clone();
            by_file.entry(file).or_default().extend(self.convert(&diagnostic, &mut locator));
        }
        by_file
    }

    /// Sends the diagnostics of one file, unless the editor has them.
    fn show(&mut self, file: &Origin, diagnostics: Vec<Diagnostic>) {
        let Some(uri) = self.uri(file) else { return };
        let open = self.open.get_mut(file);
        let version = open.as_ref().map(|open| open.version).filter(|_| self.editor.knows_versions);
        let is_new_version = open.is_some_and(|open| !std::mem::replace(&mut open.is_published, true));
        let send = |uri: &Uri, version, diagnostics: &[Diagnostic]| {
            let params = PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics: diagnostics.to_vec() };
            transport::send(Notification::new("textDocument/publishDiagnostics".into(), params));
        };
        // A closed file may have been open under another spelling of its address.
        let shown = match self.published.remove(file) {
            Some((earlier, _)) if earlier != uri => {
                send(&earlier, None, &[]);
                Vec::new()
            }
            earlier => earlier.map(|(_, shown)| shown).unwrap_or_default(),
        };
        if is_new_version || shown != diagnostics {
            send(&uri, version, &diagnostics);
        }
        if !diagnostics.is_empty() {
            self.published.insert(file.clone(), (uri, diagnostics));
        }
    }

    /// A diagnostic in the protocol's form. Its advice follows its message.
    pub fn convert(&self, diagnostic: &crate::Diagnostic, locator: &mut Locator) -> Option<Diagnostic> {
        let (own, others): (Vec<_>, Vec<_>) =
            diagnostic.labels.iter().partition(|label| label.place == diagnostic.place);
        let related = others.into_iter().filter(|_| self.editor.shows_related_places).filter_map(|label| {
            let message = if label.message.is_empty() { &diagnostic.message } else { &label.message };
            Some(DiagnosticRelatedInformation { location: locator.locate(&label.place)?, message: message.clone() })
        });
        let related = related.collect_vec();
        let note = own.first().filter(|label| !label.message.is_empty()).map(|label| format!(" ({})", label.message));
        let help = diagnostic.help.as_ref().map(|help| format!("\n{help}"));
        Some(Diagnostic {
            range: locator.locate(&diagnostic.place)?.range,
            severity: Some(if diagnostic.is_error() { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
            code: Some(Code::String(diagnostic.code.name().into())),
            source: Some("rules".into()),
            message: Message::String([Some(diagnostic.message.clone()), note, help].into_iter().flatten().collect()),
            related_information: Some(related).filter(|related| !related.is_empty()),
            ..Diagnostic::default()
        })
    }
}
