//! Cuts a CSV file into rows of cells that know their places.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::RawCell;
use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    source::{FileId, Span},
};

/// A row with something in it.
pub(super) struct Row {
    /// From 1, with the empty rows counted.
    pub number: usize,
    /// Up to the last that is filled.
    pub cells: Vec<RawCell>,
    /// How many cells it has, with the empty ones at its end.
    pub width: usize,
    /// The empty span at its end.
    pub end: Span,
}

impl Row {
    /// The cells that have text.
    pub fn filled(&self) -> impl Iterator<Item = &RawCell> {
        self.cells.iter().filter(|cell| !cell.text.is_empty())
    }

    /// Whether it is the line that opens or closes a block of Markdown, pasted along with the table.
    fn is_fence(&self) -> bool {
        matches!(&self.cells[..], [only] if only.text.starts_with("```"))
    }

    /// Whether it is the `|---|` line under the header of a table in Markdown.
    pub fn is_divider(&self) -> bool {
        self.filled().all(|cell| cell.text.contains("--") && cell.text.chars().all(|sign| matches!(sign, '-' | ':')))
    }

    /// The cells, and empty ones up to this many.
    pub fn padded(mut self, width: usize) -> Vec<RawCell> {
        let empty =
            |column| RawCell { text: String::new(), span: self.end, row: self.number, column, is_number: false };
        self.cells.truncate(width);
        self.cells.extend((self.cells.len() + 1..=width).map(empty));
        self.cells.shrink_to_fit();
        self.cells
    }
}

/// The rows of a file that are not empty. It ends after the first problem.
pub(super) struct Rows<'a> {
    file: FileId,
    text: &'a str,
    separator: u8,
    reader: Reader,
    offset: usize,
    /// The number of the row that was read last.
    row: usize,
}

impl<'a> Rows<'a> {
    /// The rows from this byte on.
    pub fn new(file: FileId, text: &'a str, offset: usize, separator: u8) -> Self {
        Self { file, text, separator, reader: ReaderBuilder::new().delimiter(separator).build(), offset, row: 0 }
    }

    fn read_row(&mut self) -> Result<Row, Problem> {
        let mut cells = Vec::new();
        loop {
            let (bytes, is_last) = self.read_field();
            let end = Span::new(self.file, bytes.end..bytes.end);
            Limit::ListItems.check(cells.len() + 1).map_err(|limit| past_limit(limit, end))?;
            cells.push(self.cell(bytes, cells.len() + 1)?);
            if is_last {
                let width = cells.len();
                while cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
                cells.shrink_to_fit();
                return Ok(Row { number: self.row, cells, width, end });
            }
        }
    }

    /// The bytes of the next cell with its quotes, and whether it ends its row.
    fn read_field(&mut self) -> (Range<usize>, bool) {
        // People who type a space after each comma still mean the quote after it to open the cell.
        let unspaced = self.text[self.offset..].trim_start_matches([' ', '\u{a0}']);
        if unspaced.starts_with('"') {
            self.offset = self.text.len() - unspaced.len();
        }
        let (start, mut unused) = (self.offset, [0; 256]);
        loop {
            let (result, read, _) = self.reader.read_field(&self.text.as_bytes()[self.offset..], &mut unused);
            self.offset += read;
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end } if read > 0 => return (start..self.offset - 1, record_end),
                ReadFieldResult::Field { .. } | ReadFieldResult::End => return (start..self.offset, true),
            }
        }
    }

    fn cell(&self, bytes: Range<usize>, column: usize) -> Result<RawCell, Problem> {
        let mut bytes = self.trimmed(bytes);
        let written = &self.text[bytes.clone()];
        let inside = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let text = if inside.is_some_and(|inside| inside.split("\"\"").all(|piece| !piece.contains('"'))) {
            bytes = self.trimmed(bytes.start + 1..bytes.end - 1);
            self.text[bytes.clone()].replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n")
        } else if written.starts_with('"')
            && (written.matches('"').count() % 2 == 1 || written.contains(['\n', '\r', self.separator.into()]))
        {
            let message = format!("The quote that opens the cell in row {}, column {column} is never closed", self.row);
            return Err(Problem::error(Code::Cell, Span::new(self.file, bytes.start..bytes.start + 1), message)
                .note("the cell starts here")
                .help("End the cell with a `\"` too, or remove this one. A quote inside the cell is written `\"\"`."));
        } else {
            written.to_owned()
        };
        Ok(RawCell { text: tidied(text), span: Span::new(self.file, bytes), row: self.row, column, is_number: false })
    }

    fn trimmed(&self, bytes: Range<usize>) -> Range<usize> {
        let rest = self.text[bytes.clone()].trim_start_matches(is_padding);
        let start = bytes.end - rest.len();
        start..start + rest.trim_end_matches(is_padding).len()
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (before, rest) = self.text.split_at(self.offset);
            if rest.is_empty() {
                return None;
            }
            // The reader would skip empty lines unseen, and they count as rows.
            if rest.starts_with(['\n', '\r']) {
                self.row += usize::from(!(before.ends_with('\r') && rest.starts_with('\n')));
                self.offset += 1;
                continue;
            }
            self.row += 1;
            match self.read_row() {
                Ok(row) if row.cells.is_empty() || row.is_fence() => {}
                Ok(row) => return Some(Ok(row)),
                Err(problem) => {
                    self.offset = self.text.len();
                    return Some(Err(problem));
                }
            }
        }
    }
}

/// Whether a character at the start or the end of a cell is no part of its text.
pub(super) fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

/// The text of a cell with plain spaces, and each accent joined to its letter.
pub(super) fn tidied(text: String) -> String {
    if text.is_ascii() { text } else { crate::text::composed(&text.replace('\u{a0}', " ")).into_owned() }
}

/// The error of a table that is too large.
pub(super) fn past_limit(limit: Limit, span: Span) -> Problem {
    Problem::error(Code::Limit, span, format!("This table passes the limit of {limit}"))
        .help("Remove the rows and columns that the book does not need, or split the file.")
}
