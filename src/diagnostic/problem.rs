//! A diagnostic in the making: it has spans, and no files yet.

use super::{Code, Diagnostic, Fix, Label, Severity};
use crate::{
    limit::Limit,
    source::{Sources, Span},
};

/// Something wrong at a span. [`Problem::locate`] makes it a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Problem {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub span: Span,
    /// What is written under the span itself.
    pub note: String,
    /// Other places that belong to the story.
    pub related: Vec<(Span, String)>,
    pub help: Option<String>,
    /// What to write in place of a span, and whether that is certain.
    pub fix: Option<(Span, String, bool)>,
    /// The edits for what else may have been meant.
    pub other_fixes: Vec<(Span, String)>,
    /// The limit that it is past, if [`Problem::past_limit`] made it.
    pub limit: Option<Limit>,
}

impl Problem {
    /// An error.
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        let (note, related, other_fixes) = Default::default();
        Self {
            severity: Severity::Error,
            code,
            message,
            span,
            note,
            related,
            help: None,
            fix: None,
            other_fixes,
            limit: None,
        }
    }

    /// The error of what is past a limit.
    pub fn past_limit(limit: Limit, span: Span) -> Self {
        Self { limit: Some(limit), ..Self::error(Code::Limit, span, format!("This is past the limit of {limit}")) }
    }

    /// Whether it is the error of work that ran out.
    pub fn is_out_of_work(&self) -> bool {
        matches!(self.limit, Some(Limit::ValueWork | Limit::CharacterWork))
    }

    /// A warning.
    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    /// Adds the words under the span itself.
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Adds another place.
    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push((span, message.into()));
        self
    }

    /// Adds what to do about it.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds an edit that editors offer, and that `check --fix` leaves alone.
    pub fn likely_fix(self, span: Span, replacement: impl Into<String>) -> Self {
        Self { fix: Some((span, replacement.into(), false)), ..self }
    }

    /// Adds an edit that can only be what the author meant.
    pub fn certain_fix(self, span: Span, replacement: impl Into<String>) -> Self {
        Self { fix: Some((span, replacement.into(), true)), ..self }
    }

    /// Adds the edit for a second thing that may have been meant. Neither edit is then certain.
    pub fn other_fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.other_fixes.push((span, replacement.into()));
        self.doubtful_if(true)
    }

    /// Keeps `check --fix` from making the edit, if the text can be read in another way too.
    pub fn doubtful_if(self, has_other_reading: bool) -> Self {
        let fix = self.fix.map(|(span, replacement, certain)| (span, replacement, certain && !has_other_reading));
        Self { fix, ..self }
    }

    /// Whether this is an error and not a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Joins the spans with their files.
    pub fn locate(&self, sources: &Sources) -> Diagnostic {
        let label = |span, message: &String| Label { place: sources.place(span), message: message.clone() };
        let related = self.related.iter().map(|(span, message)| label(*span, message));
        let fix = |span, replacement: &String, certain| Fix {
            place: sources.place(span),
            replacement: replacement.clone(),
            certain,
        };
        Diagnostic {
            severity: self.severity,
            code: self.code,
            message: self.message.clone(),
            place: sources.place(self.span),
            help: self.help.clone(),
            labels: std::iter::once(label(self.span, &self.note)).chain(related).collect(),
            fix: self.fix.as_ref().map(|(span, replacement, certain)| fix(*span, replacement, *certain)),
            other_fixes: self.other_fixes.iter().map(|(span, replacement)| fix(*span, replacement, false)).collect(),
        }
    }
}
