//! Cuts out the little of a file that is shown for a label.

use std::{ops::Range, sync::Arc};

use unicode_width::UnicodeWidthChar;

use crate::{diagnostic::Label, source::Place, text::printable};

/// A line of at most so many characters is shown whole.
const WHOLE_LINE: usize = 160;
/// Of a longer line, so many characters are shown before the place, and so many from it on.
const WINDOW: (usize, usize) = (24, 48);
/// The last line that is drawn in a frame. Each line before a framed one takes a little time and memory.
const LAST_FRAMED_LINE: usize = 9_999;
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// One line of a file, or the first and the last line of a longer piece, made printable.
pub(super) struct Excerpt<'a> {
    /// The place of its first label.
    pub place: &'a Place,
    /// The number of the first line.
    pub first_line: usize,
    /// The first line.
    pub shown: String,
    /// The number and the text of the last line, if that is another.
    last: Option<(usize, String)>,
    pub marks: Vec<Mark<'a>>,
    /// The part of the first line that is shown.
    window: Window<'a>,
}

/// A label within an excerpt.
pub(super) struct Mark<'a> {
    /// Counted from the start of the first line; never empty.
    pub characters: Range<usize>,
    pub message: &'a str,
    /// Whether it is the mistake itself.
    pub is_first: bool,
}

impl<'a> Excerpt<'a> {
    /// The excerpts for these labels, in their order. Neighbours on one line share an excerpt.
    pub fn of_labels(labels: &'a [Label]) -> Vec<Self> {
        let mut excerpts: Vec<Self> = Vec::new();
        for (index, Label { place, message }) in labels.iter().enumerate() {
            let bytes = visible_bytes(place);
            let mark = |characters| Mark { characters, message, is_first: index == 0 };
            let (first_line, last_line) = (line_of(place, bytes.start), line_of(place, bytes.end));
            if let Some(last) = excerpts.last_mut()
                && Arc::ptr_eq(&last.place.source, &place.source)
                && last.first_line == first_line
                && last.last.is_none()
                && last.window.bytes.start <= bytes.start
                && bytes.end <= last.window.bytes.end
            {
                last.marks.push(mark(last.window.characters(bytes)));
                continue;
            }
            let window = Window::around(&place.source.text, bytes.start);
            let (shown, mut characters) = (window.shown(), window.characters(bytes.clone()));
            let last = (last_line > first_line).then(|| {
                let end = Window::around(&place.source.text, bytes.end);
                characters.end = shown.chars().count() + last_line - first_line + end.column(bytes.end).max(1);
                (last_line, end.shown())
            });
            excerpts.push(Self { place, first_line, shown, last, marks: vec![mark(characters)], window });
        }
        excerpts
    }

    /// Whether counting in [`Self::at_its_line`] is cheap, and gives the true line and column of the place.
    pub fn can_be_framed(&self) -> bool {
        let last_line = self.last.as_ref().map_or(self.first_line, |(line, _)| *line);
        !self.place.source.text.is_empty()
            && last_line <= LAST_FRAMED_LINE
            && self.marks[0].characters.start + 1 == self.place.column()
    }

    /// The shown lines, with an empty one for each other line before and between them.
    pub fn at_its_line(&self) -> String {
        let last = self.last.as_ref().map(|(line, shown)| "\n".repeat(line - self.first_line) + shown);
        "\n".repeat(self.first_line - 1) + &self.shown + &last.unwrap_or_default()
    }

    /// A line that underlines a mark when it stands below the first line.
    pub fn underline(&self, mark: &Mark<'_>) -> String {
        let width = |characters| self.shown.chars().take(characters).filter_map(|it| it.width()).sum::<usize>();
        let (start, end) = (width(mark.characters.start), width(mark.characters.end));
        " ".repeat(start) + &"─".repeat((end - start).max(1))
    }
}

fn line_of(place: &Place, offset: usize) -> usize {
    place.source.line_and_column(offset).0
}

/// The bytes of a place on whole characters, without a byte-order mark before them or line ends after them.
fn visible_bytes(place: &Place) -> Range<usize> {
    let text = &place.source.text;
    let mut start = text.floor_char_boundary(place.range.start).max(first_byte(text));
    if text[..start].ends_with('\r') && text[start..].starts_with('\n') {
        start -= 1;
    }
    let end = text.ceil_char_boundary(place.range.end.min(text.len())).max(start);
    start..start + text[start..end].trim_end_matches(LINE_ENDS).len()
}

fn first_byte(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{feff}').len()
}

/// A line, or a part of a long one.
struct Window<'a> {
    file: &'a str,
    bytes: Range<usize>,
}

impl<'a> Window<'a> {
    fn around(file: &'a str, offset: usize) -> Self {
        let in_line = |character: &char| !LINE_ENDS.contains(character);
        let before = || file[first_byte(file)..offset].chars().rev().take_while(in_line);
        let after = || file[offset..].chars().take_while(in_line);
        let is_long = before().chain(after()).nth(WHOLE_LINE).is_some();
        let (most_before, most_after) = if is_long { WINDOW } else { (WHOLE_LINE, WHOLE_LINE) };
        let start = offset - before().take(most_before).map(char::len_utf8).sum::<usize>();
        Self { file, bytes: start..offset + after().take(most_after).map(char::len_utf8).sum::<usize>() }
    }

    /// The window as it is shown. It ends in a space, so that the end of the line can be pointed at.
    fn shown(&self) -> String {
        let is_cut = self.file[self.bytes.end..].starts_with(|next| !LINE_ENDS.contains(&next));
        self.shown_up_to(self.bytes.end) + if is_cut { "… " } else { " " }
    }

    fn shown_up_to(&self, offset: usize) -> String {
        let before = &self.file[first_byte(self.file)..self.bytes.start];
        let is_cut = before.ends_with(|last| !LINE_ENDS.contains(&last));
        let text = self.file[self.bytes.start..offset.min(self.bytes.end)].replace('\t', " ");
        format!("{}{}", if is_cut { "…" } else { "" }, printable(&text))
    }

    /// How many characters are shown before a byte of the file.
    fn column(&self, offset: usize) -> usize {
        self.shown_up_to(offset).chars().count()
    }

    /// The shown characters for bytes of the file: at least one, and from one that has a width.
    fn characters(&self, bytes: Range<usize>) -> Range<usize> {
        let start = self.column(bytes.start);
        let start = start + self.shown().chars().skip(start).take_while(|shown| shown.width() == Some(0)).count();
        start..self.column(bytes.end).max(start + 1)
    }
}
