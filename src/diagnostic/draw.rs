//! Draws a diagnostic with its source lines.
//!
//! ariadne numbers lines and columns by counting in the text that it is given. It gets each shown line after as many
//! empty ones as stand before it in the file. A diagnostic with a place that it cannot number so is listed without a
//! frame: one in no text, far down a huge file, or far along a long line.

mod excerpt;
#[cfg(test)]
mod tests;

use std::fmt;

use ariadne::{Cache, Color, Config, Fmt, LabelAttach, Report, ReportKind, Source};
use excerpt::{Excerpt, Mark};
use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

use super::{Diagnostic, Label, Severity};
use crate::text::{printable, shorten};

/// The width for which help is wrapped, so that it fits 80 columns beside the frame.
const HELP_COLUMNS: usize = 66;
/// The most labels that are drawn.
const LABELS: usize = 24;
/// The most characters that are shown of a message or a file's name.
const MESSAGE_CHARACTERS: usize = 400;
/// The most characters that are shown of the help.
const HELP_CHARACTERS: usize = 3_000;

impl Diagnostic {
    /// The diagnostic with its source lines, for a terminal, without a line break at its end. With `colour` it holds
    /// ANSI colour codes; no control character of a file or a message is ever passed on.
    pub fn draw(&self, colour: bool) -> String {
        let (severity, accent) = match self.severity {
            Severity::Error => ("error", Color::Red),
            Severity::Warning => ("warning", Color::Yellow),
        };
        let unlabelled = [Label { place: self.place.clone(), message: String::new() }];
        let labels = if self.labels.is_empty() { &unlabelled[..] } else { &self.labels };
        let drawing = Drawing {
            kind: format!("{severity}[{}]", self.code),
            accent,
            message: one_line(&self.message),
            excerpts: Excerpt::of_labels(&labels[..labels.len().min(LABELS)]),
            help: self.help.as_deref().map(wrapped),
            note: (labels.len() > LABELS).then(|| format!("Only {LABELS} of {} places are shown.", labels.len())),
        };
        let text =
            if drawing.excerpts.iter().all(Excerpt::can_be_framed) { drawing.framed() } else { drawing.listed() };
        let text = if colour { text } else { anstream::adapter::strip_str(&text).to_string() };
        text.lines().map(str::trim_end).join("\n")
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.draw(false))
    }
}

/// The printable parts of a diagnostic.
struct Drawing<'a> {
    /// Such as `error[syntax]`.
    kind: String,
    /// The colour of the mistake itself.
    accent: Color,
    message: String,
    excerpts: Vec<Excerpt<'a>>,
    help: Option<String>,
    note: Option<String>,
}

impl Drawing<'_> {
    fn colour_of(&self, mark: &Mark<'_>) -> Color {
        if mark.is_first { self.accent } else { Color::Cyan }
    }

    fn framed(&self) -> String {
        let span = |index: usize, mark: &Mark<'_>| {
            let lines_before = self.excerpts[index].first_line - 1;
            (index, lines_before + mark.characters.start..lines_before + mark.characters.end)
        };
        let marks = self.excerpts.iter().enumerate();
        let marks = marks.flat_map(|(index, excerpt)| excerpt.marks.iter().map(move |mark| (index, mark)));
        let labels = (0..).zip(marks).map(|(order, (index, mark))| {
            // ariadne underlines only what has a message.
            let message = if mark.message.is_empty() { "here".into() } else { one_line(mark.message) };
            ariadne::Label::new(span(index, mark))
                .with_order(order)
                .with_color(self.colour_of(mark))
                .with_message(message)
        });
        // An arrow cannot start under an accent, which has no width of its own.
        let has_accents =
            self.excerpts.iter().flat_map(|excerpt| excerpt.shown.chars()).any(|it| it.width() == Some(0));
        let attach = if has_accents { LabelAttach::Start } else { LabelAttach::Middle };
        let mut report =
            Report::build(ReportKind::Custom(&self.kind, self.accent), span(0, &self.excerpts[0].marks[0]))
                .with_config(Config::new().with_label_attach(attach))
                .with_message(&self.message)
                .with_labels(labels);
        report.with_helps(&self.help);
        report.with_notes(&self.note);
        let source = |excerpt: &Excerpt<'_>| (one_line(excerpt.place.file()), Source::from(excerpt.at_its_line()));
        let mut text = Vec::new();
        let sources = NamedSources(self.excerpts.iter().map(source).collect());
        report.finish().write(sources, &mut text).expect("writing to memory cannot fail");
        String::from_utf8_lossy(&text).into_owned()
    }

    fn listed(&self) -> String {
        let mut lines = vec![format!("{} {}", format!("{}:", self.kind).fg(self.accent), self.message)];
        for excerpt in &self.excerpts {
            let has_text = !excerpt.place.source.text.is_empty();
            let position =
                if has_text { format!(":{}:{}", excerpt.first_line, excerpt.place.column()) } else { "".into() };
            lines.push(format!("  at {}{position}", one_line(excerpt.place.file())));
            lines.extend(has_text.then(|| format!("     {}", excerpt.shown)));
            for mark in excerpt.marks.iter().filter(|mark| has_text || !mark.message.is_empty()) {
                let underline = if has_text { excerpt.underline(mark) + " " } else { String::new() };
                lines.push(format!("     {}{}", underline.fg(self.colour_of(mark)), one_line(mark.message)));
            }
        }
        lines.extend(self.help.iter().map(|help| format!("  Help: {}", help.replace('\n', "\n        "))));
        lines.extend(self.note.iter().map(|note| format!("  Note: {note}")));
        lines.join("\n")
    }
}

/// The file's name and the text of each excerpt, by its number.
struct NamedSources(Vec<(String, Source)>);

impl Cache<usize> for NamedSources {
    type Storage = String;

    fn fetch(&mut self, index: &usize) -> Result<&Source, impl fmt::Debug> {
        self.0.get(*index).map(|(_, source)| source).ok_or(())
    }

    fn display<'a>(&self, index: &'a usize) -> Option<impl fmt::Display + 'a> {
        self.0.get(*index).map(|(name, _)| name.clone())
    }
}

fn wrapped(help: &str) -> String {
    let wrap = |line: &str| {
        let line = printable(line);
        // An indented line is there to be copied, and a copy of two lines would have the frame between them.
        let options = textwrap::Options::new(if line.starts_with("  ") { HELP_CHARACTERS } else { HELP_COLUMNS })
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
            .break_words(false);
        textwrap::fill(&line, options)
    };
    shorten(help, HELP_CHARACTERS).lines().map(wrap).join("\n")
}

fn one_line(text: &str) -> String {
    printable(&shorten(text, MESSAGE_CHARACTERS)).into_owned()
}
