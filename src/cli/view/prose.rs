//! Users' text in wrapped lines, some with a file and line at their right.

use textwrap::{Options, WordSeparator, WordSplitter, core::display_width};

use super::style;
use crate::{Place, text::printable};

/// Plain text, wrapped: its first line after `first`, and the others after `indent` spaces.
pub fn wrapped(first: &str, text: &str, indent: usize, width: usize, paint: fn(&str) -> String) -> Vec<String> {
    let (text, rest) = (printable(&text.replace('\n', " ")).into_owned(), " ".repeat(indent));
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
    let options = options.word_separator(WordSeparator::AsciiSpace).initial_indent(first).subsequent_indent(&rest);
    let lines = textwrap::wrap(&text, options).into_iter().enumerate();
    let painted = |(number, line): (usize, std::borrow::Cow<str>)| {
        let start = if number == 0 { first } else { &rest };
        format!("{start}{}", paint(line.get(start.len()..).unwrap_or_default())).trim_end().to_owned()
    };
    lines.map(painted).collect()
}

/// Text as it is, for [`wrapped`].
pub fn plain(text: &str) -> String {
    text.to_owned()
}

/// The lines with a place at the right of the last, or under it if there is no room.
pub fn with_place(lines: Vec<String>, place: &Place, width: usize) -> Vec<String> {
    with_note(lines, &place.to_string(), width)
}

/// The lines with a note at the right of the last, or under it if there is no room.
pub fn with_note(mut lines: Vec<String>, note: &str, width: usize) -> Vec<String> {
    let note = printable(note);
    let room = width.saturating_sub(display_width(&note));
    if note.is_empty() {
        return lines;
    }
    let start = lines.pop_if(|last| display_width(last) + 2 <= room).unwrap_or_default();
    lines.push(format!("{start}{}{}", " ".repeat(room - display_width(&start)), style::faint(&note)));
    lines
}

/// As many of the names as fit in `room` columns, and how many more there are.
pub fn as_many_as_fit(names: &[String], room: usize) -> String {
    let all = names.join(", ");
    if display_width(&all) <= room || names.len() < 2 {
        return all;
    }
    let mut used = format!(" and {} more", names.len()).len();
    let fits = |name: &&String| {
        used += display_width(name) + 2;
        used <= room + 2
    };
    let count = names.iter().take_while(fits).count().max(1);
    format!("{} and {} more", names[..count].join(", "), names.len() - count)
}
