//! Measures a workbook before the library takes memory for it. A few packed bytes can stand for a great many.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{Failure, damaged};
use crate::limit::Limit;

/// The part of an `.ods` file that has its cells.
const OPEN_DOCUMENT_CONTENT: &str = "content.xml";

/// A workbook that is within the limits.
pub(super) struct Measured {
    pub is_open_document: bool,
}

/// Refuses a workbook that unpacks to too many bytes, whatever sizes it states, or that repeats too many cells.
pub(super) fn check_unpacked(bytes: &[u8]) -> Result<Measured, Failure> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    Limit::WorkbookBytes.check(archive.decompressed_size().unwrap_or_default())?;
    let mut unpacked = 0;
    for index in 0..archive.len() {
        // Parts can share their packed bytes, so those count too.
        let part = archive.by_index(index).map_err(damaged)?;
        let packed = part.compressed_size();
        let room = Limit::WorkbookBytes.maximum() as u64 + 1 - unpacked;
        let own = io::copy(&mut part.take(room), &mut io::sink()).map_err(damaged)?;
        unpacked = unpacked.saturating_add(own.max(packed));
        Limit::WorkbookBytes.check(unpacked)?;
    }
    let Ok(content) = archive.by_name(OPEN_DOCUMENT_CONTENT) else { return Ok(Measured { is_open_document: false }) };
    check_repeats(BufReader::new(content)).map(|()| Measured { is_open_document: true })
}

/// The size of an `.ods` file once each repeated row, cell and space is written out.
#[derive(Default)]
struct Expansion {
    /// The cells of the pages that have ended.
    earlier_cells: usize,
    bytes: usize,
    /// The rows of this page so far, and how many of them the last row stands for.
    rows: usize,
    row_repeats: usize,
    /// The cells of this row so far.
    columns: usize,
    /// How far down and how far right this page is filled.
    height: usize,
    width: usize,
    /// The cells that are open, of which the outermost is written out so many times.
    open_cells: usize,
    copies: usize,
}

fn check_repeats(content: impl io::BufRead) -> Result<(), Failure> {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let mut size = Expansion::default();
    loop {
        let before = reader.buffer_position();
        let mut spaces = 0;
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) => match element.name().as_ref() {
                "table:table-cell" | "table:covered-table-cell" => size.open_cell(&element)?,
                "table:table-row" if size.open_cells == 0 => {
                    size.row_repeats = count(&element, "table:number-rows-repeated")?;
                    (size.rows, size.columns) = (size.rows.saturating_add(size.row_repeats), 0);
                }
                "text:s" => spaces = count(&element, "text:c")?,
                _ => {}
            },
            Event::End(element) => match element.name().as_ref() {
                "table:table-cell" | "table:covered-table-cell" => size.open_cells = size.open_cells.saturating_sub(1),
                "table:table" if size.open_cells == 0 => {
                    size = Expansion { earlier_cells: size.cells(), bytes: size.bytes, ..Expansion::default() };
                }
                _ => {}
            },
            Event::Eof => return Ok(()),
            _ => {}
        }
        let bytes = spaces.saturating_add((reader.buffer_position() - before) as usize);
        size.bytes = size.bytes.saturating_add(bytes.saturating_mul(if size.open_cells > 0 { size.copies } else { 1 }));
        Limit::WorkbookCells.check(size.cells())?;
        Limit::WorkbookBytes.check(size.bytes)?;
        buffer.clear();
    }
}

impl Expansion {
    fn open_cell(&mut self, cell: &BytesStart) -> Result<(), Failure> {
        self.open_cells += 1;
        if self.open_cells > 1 {
            return Ok(());
        }
        let repeats = count(cell, "table:number-columns-repeated")?;
        (self.columns, self.copies) = (self.columns.saturating_add(repeats), 1);
        // An empty cell has a style at most, and is not written out unless a filled one follows.
        if ["value", "formula"].iter().any(|word| cell.attributes_raw().contains(word)) {
            (self.height, self.width) = (self.rows, self.width.max(self.columns));
            self.copies = repeats.saturating_mul(self.row_repeats);
        }
        Ok(())
    }

    fn cells(&self) -> usize {
        self.earlier_cells.saturating_add(self.height.saturating_mul(self.width))
    }
}

/// The number in an attribute, and at least 1.
fn count(element: &BytesStart, name: &str) -> Result<usize, Failure> {
    let Some(attribute) = element.try_get_attribute(name).map_err(damaged)? else { return Ok(1) };
    Ok(attribute.value.parse::<usize>().map_err(damaged)?.max(1))
}
