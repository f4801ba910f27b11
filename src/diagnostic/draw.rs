//! Draws a diagnostic with its source lines.
//!
//! ariadne is given only the few characters that are shown, so that the size of a file costs nothing. It therefore
//! cannot know a line's number, and its margin is replaced by the true one.

mod excerpt;
#[cfg(test)]
mod tests;

use std::fmt;

use ariadne::{Color, Config, Fmt, LabelAttach, Report, ReportKind, Source};
use excerpt::Excerpt;
use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

use super::{Diagnostic, Label, Severity};
use crate::text::{printable, shorten};

/// The width for which help is wrapped.
const COLUMNS: usize = 80;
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
        let excerpts = Excerpt::of_labels(&labels[..labels.len().min(LABELS)]);
        let last_line = excerpts.iter().flat_map(|excerpt| &excerpt.line_numbers).max();
        let digits = last_line.map_or(0, |line| line.to_string().len()).max(2);
        let mut page = Page { lines: Vec::new(), digits, colour, accent };

        let heading = page.paint(&format!("{severity}[{}]", self.code), accent);
        page.lines.push(format!("{heading}: {}", one_line(&self.message)));
        for (index, excerpt) in excerpts.iter().enumerate() {
            page.place(if index == 0 { "╭─[" } else { "├─[" }, excerpt);
            page.source(excerpt);
        }
        if labels.len() > LABELS {
            page.row("", "┆", &format!("and {} more", labels.len() - LABELS));
        }
        if let Some(help) = &self.help {
            page.help(help);
        }
        page.lines.iter().map(|line| line.trim_end()).join("\n")
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.draw(false))
    }
}

/// A drawing in the making.
struct Page {
    lines: Vec<String>,
    /// The width of the line numbers.
    digits: usize,
    colour: bool,
    /// The colour of the mistake itself.
    accent: Color,
}

impl Page {
    const MARGIN: Color = Color::Fixed(246);

    fn paint(&self, text: &str, colour: Color) -> String {
        text.fg(self.colour.then_some(colour)).to_string()
    }

    fn row(&mut self, number: &str, frame: &str, text: &str) {
        let margin = self.paint(&format!("{number:>0$} {frame}", self.digits), Self::MARGIN);
        self.lines.push(format!("{margin} {text}"));
    }

    fn place(&mut self, frame: &str, excerpt: &Excerpt<'_>) {
        let place = excerpt.place;
        let position = if place.source.text.is_empty() {
            String::new()
        } else {
            format!(":{}:{}", excerpt.line_numbers[0], place.column())
        };
        self.row("", frame, &format!("{}{position} {}", one_line(place.file()), self.paint("]", Self::MARGIN)));
    }

    fn source(&mut self, excerpt: &Excerpt<'_>) {
        if excerpt.place.source.text.is_empty() {
            for mark in excerpt.marks.iter().filter(|mark| !mark.message.is_empty()) {
                self.row("", "│", &one_line(mark.message));
            }
            return;
        }
        let mut rows = self.rows_by_ariadne(excerpt);
        if excerpt.marks.iter().all(|mark| mark.message.is_empty()) {
            // No words follow, so no arrow leads to them.
            rows.truncate(rows.iter().rposition(|(line, ..)| line.is_some()).map_or(0, |last| last + 2));
            match excerpt.line_numbers.len() {
                1 => rows.iter_mut().skip(1).for_each(|(.., text)| *text = text.replace('┬', "─")),
                _ => drop(rows.pop()),
            }
        }
        for (line, frame, text) in rows {
            self.row(&line.map(|line| line.to_string()).unwrap_or_default(), frame, &text);
        }
    }

    /// The source lines and their arrows, each row with its true line number and its piece of the frame.
    fn rows_by_ariadne(&self, excerpt: &Excerpt<'_>) -> Vec<(Option<usize>, &'static str, String)> {
        // An arrow cannot start under an accent, which has no width of its own.
        let has_accents = excerpt.text.chars().any(|character| character.width() == Some(0));
        let attach = if has_accents { LabelAttach::Start } else { LabelAttach::Middle };
        let config = Config::new().with_color(self.colour).with_label_attach(attach);
        // Underlines are drawn with the first arrow, so the first label has a message, if only an empty one.
        let marks = excerpt.marks.iter().sorted_by_key(|mark| mark.message.is_empty());
        let labels = (0..).zip(marks).map(|(order, mark)| {
            let colour = if mark.is_first { self.accent } else { Color::Cyan };
            let label = ariadne::Label::new(mark.characters.clone()).with_order(order).with_color(colour);
            if order == 0 || !mark.message.is_empty() { label.with_message(one_line(mark.message)) } else { label }
        });
        let report = Report::build(ReportKind::Error, 0..0).with_config(config).with_labels(labels).finish();
        let mut drawing = Vec::new();
        report.write(Source::from(&excerpt.text), &mut drawing).expect("writing to memory cannot fail");

        let mut numbers = excerpt.line_numbers.iter().copied();
        let row = |row: &str| {
            let (margin, rest) = row.split_once(['│', '┆'])?;
            let text = rest.split_once(' ').map_or("", |(_, text)| text).to_owned();
            let is_source = margin.trim_end().ends_with(|last: char| last.is_ascii_digit());
            let frame = if row[margin.len()..].starts_with('┆') { "┆" } else { "│" };
            Some((if is_source { numbers.next() } else { None }, frame, text))
        };
        String::from_utf8_lossy(&drawing).lines().filter_map(row).skip_while(|(line, ..)| line.is_none()).collect()
    }

    fn help(&mut self, help: &str) {
        let indent = " ".repeat(self.digits + " ╰─ help: ".chars().count());
        let help = shorten(help, HELP_CHARACTERS);
        let mut lines = help.lines().flat_map(|line| {
            let line = printable(line);
            let own_indent = &line[..(line.len() - line.trim_start_matches(' ').len()).min(COLUMNS / 2)];
            let options = textwrap::Options::new(COLUMNS - indent.len())
                .subsequent_indent(own_indent)
                .word_separator(textwrap::WordSeparator::AsciiSpace)
                .word_splitter(textwrap::WordSplitter::NoHyphenation)
                .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
                .break_words(false);
            textwrap::wrap(&line, options).into_iter().map(String::from).collect_vec()
        });
        self.row("", "│", "");
        self.row("", "╰─", &format!("{} {}", self.paint("help:", Color::Green), lines.next().unwrap_or_default()));
        self.lines.extend(lines.map(|line| format!("{indent}{line}")));
    }
}

fn one_line(text: &str) -> String {
    printable(&shorten(text, MESSAGE_CHARACTERS)).into_owned()
}
