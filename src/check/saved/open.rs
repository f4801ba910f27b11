//! Finds the table in a spreadsheet, and the columns that the block names.

use std::rc::Rc;

use itertools::Itertools;

use super::{SavedColumn, SavedTable, split_header};
use crate::{
    check::{Report, finding::SpreadsheetFinding},
    load::Loaded,
    program::CursorContext,
    source::FileId,
    spreadsheet::{self, ForeignFormat, MarkEvidence, Notation, Request, Spreadsheet, column_key, ordinal_digits},
    syntax::{self, ColumnReading, Name, SpreadsheetSource, Text, Token, TokenKind, is_name},
};

/// What a table is read for.
#[derive(Clone, Copy)]
pub(in crate::check) enum Purpose<'a> {
    /// Entries whose kind has these fields, of which each entry must give those that are `demanded`.
    Entries {
        fields: &'a [&'a str],
        demanded: &'a [&'a str],
    },
    Table(&'a Name),
    Grid(&'a Name),
    /// A table without a name, which defines a value for each column.
    Values,
}

impl SavedTable {
    /// The table that a `from` names, unless it cannot be read.
    pub fn open(
        source: &SpreadsheetSource,
        purpose: Purpose,
        loaded: &Loaded,
        report: &mut Report,
    ) -> Option<Rc<Self>> {
        let (SpreadsheetSource { path, block }, file) = (source, *loaded.spreadsheets.get(&source.path.span)?);
        let (text, page) = (&loaded.sources.file(file).text, loaded.pages.get(&file));
        let mut expected = match purpose {
            Purpose::Entries { fields, .. } => [fields, &["name"]].concat(),
            _ => Vec::new(),
        };
        for line in block.iter().flat_map(|block| &block.columns) {
            expected.extend(line.headers.iter().map(|header| header.text.as_str()));
        }
        let mark = block.as_ref().and_then(|block| block.decimal_mark.as_ref());
        let request = Request {
            expected: &expected,
            given_header: block.as_ref().map_or(&[], |block| &block.given_header),
            allows_bars: block.is_some(),
            skips_unnamed: block.is_some(),
            notation: mark.map(|mark| if mark.text == "," { Notation::Comma } else { Notation::Point }),
        };
        let mut read = match page {
            Some(page) => spreadsheet::read_page(file, page, &request),
            None => spreadsheet::read(file, text, &request),
        };
        let foreign = ForeignFormat::of(text.as_bytes()).filter(|_| page.is_none());
        if let Some(foreign) = foreign.filter(|_| block.is_some() || read.is_err()) {
            report.problems.push(foreign.problem(&path.text, path.span));
            return None;
        }
        let mut has_block_readings = block.is_some() || page.is_some();
        let mut has_unread_bars = !has_block_readings && spreadsheet::is_parted_by_bars(file, text, &request);
        if has_unread_bars {
            let by_bars = spreadsheet::read(file, text, &Request { allows_bars: true, ..request });
            if read.as_ref().map_or(true, |whole| is_useless(whole, by_bars.as_ref().ok(), purpose, loaded)) {
                (read, has_block_readings, has_unread_bars) = (by_bars, true, false);
            }
        }
        let cells =
            read.map_err(|problem| report.problems.push(problem)).ok().filter(|read| !read.header.is_empty())?;
        let is_named =
            |cell: &spreadsheet::RawCell| expected.iter().any(|name| column_key(name) == column_key(&cell.text));
        let seems_headless = request.given_header.is_empty()
            && !matches!(purpose, Purpose::Grid(_))
            && !has_unread_bars
            && has_header_like_rows(&cells)
            && !cells.header.iter().any(is_named);
        let (page, mark_evidence) = (page.map(|page| page.name.as_str().into()), MarkEvidence::of(&cells));
        let (path, block) = (path.clone(), block.clone());
        let table = Rc::new(Self {
            file,
            path,
            block,
            page,
            cells,
            has_block_readings,
            seems_headless,
            foreign,
            mark_evidence,
        });
        if has_unread_bars {
            report.add(SpreadsheetFinding::UnreadBars(table.clone()).at(table.header_span()));
        } else if seems_headless {
            report.add(SpreadsheetFinding::NoHeader(table.clone()).at(table.header_span()));
        }
        report.spreadsheets.push(table.clone());
        Some(table)
    }

    /// The position of the column that a text after `from` names.
    pub fn find_header(self: &Rc<Self>, header: &Text, report: &mut Report) -> Option<usize> {
        let (headers, key) = (&self.cells.header, column_key(&header.text));
        let matching =
            |is_match: &dyn Fn(&str) -> bool| headers.iter().positions(|cell| is_match(&cell.text)).collect_vec();
        let mut found = matching(&|text| text == header.text.trim());
        if found.is_empty() && !key.is_empty() {
            found = matching(&|text| column_key(text) == key || column_key(split_header(text).0) == key);
        }
        let finding = match found[..] {
            [position] => return Some(position),
            [] => SpreadsheetFinding::NoSuchHeader { table: self.clone(), header: header.text.clone() },
            [first, second, ..] => SpreadsheetFinding::HeaderTwice([first, second].map(|at| headers[at].span)),
        };
        let quoted = headers.iter().filter(|cell| !cell.text.is_empty()).map(|cell| syntax::quoted(&cell.text).into());
        let as_name = Name { text: header.text.clone(), span: header.span };
        if !report.note_cursor(&as_name, || CursorContext::Words(quoted.collect())) {
            report.add(finding.at(header.span));
        }
        None
    }

    /// The position of the one column that a line names after `from`.
    pub fn find_only_header(self: &Rc<Self>, line: &ColumnReading, report: &mut Report) -> Option<usize> {
        if let Some(second) = line.headers.get(1) {
            report.add(SpreadsheetFinding::SeveralHeaders { name: line.name.text.clone() }.at(second.span));
            return None;
        }
        self.find_header(line.headers.first()?, report)
    }

    /// The columns of a table or a grid with their positions, the keys first. There are none if a line of the block fits no column.
    pub fn table_columns(
        self: &Rc<Self>,
        purpose: Purpose,
        report: &mut Report,
    ) -> Option<Vec<(usize, Rc<SavedColumn>)>> {
        let renaming = self.lines().iter().filter(|line| !line.headers.is_empty());
        let renamed = renaming.map(|line| Some((self.find_only_header(line, report)?, line))).collect_vec();
        let renamed: Vec<_> = renamed.into_iter().collect::<Option<_>>()?;
        let of_grid = if let Purpose::Grid(name) = purpose { Some(self.column(&name.text)) } else { None };
        let mut columns = Vec::new();
        for position in 0..self.cells.header.len() {
            let (own_name, before) = (self.own_name(position), columns.len());
            if let Some(cells) = of_grid.clone().filter(|_| position > 0) {
                columns.push((position, cells));
                continue;
            }
            let lines =
                renamed.iter().filter(|(at, _)| *at == position).take(if of_grid.is_some() { 1 } else { usize::MAX });
            columns.extend(lines.map(|(_, line)| (position, self.column(&line.name.text))));
            let is_replaced = renamed.iter().any(|(_, line)| line.name.text == own_name)
                || of_grid.as_ref().is_some_and(|cells| cells.name == own_name);
            let is_skipped = position > 0 && (is_replaced || (own_name.is_empty() && self.block.is_some()));
            if columns.len() == before && !is_skipped {
                columns.push((position, self.column(if is_replaced { "" } else { &own_name })));
            }
        }
        let known = || {
            columns.iter().map(|(_, column)| column.name.clone()).filter(|name| is_name(name)).unique().collect_vec()
        };
        let unused = self.lines().iter().filter(|line| columns.iter().all(|(_, column)| column.name != line.name.text));
        let unused = unused.collect_vec();
        for ColumnReading { name, .. } in &unused {
            if !report.note_cursor(name, || CursorContext::Words(known().into_iter().map_into().collect())) {
                report.add(SpreadsheetFinding::NoSuchColumn { name: name.text.clone(), known: known() }.at(name.span));
            }
        }
        unused.is_empty().then_some(columns)
    }
}

/// Whether a file that is read without regard to its bars cannot give what the books ask of it.
fn is_useless(whole: &Spreadsheet, by_bars: Option<&Spreadsheet>, purpose: Purpose, loaded: &Loaded) -> bool {
    let is_followed_by = |name: &str, kinds: &[TokenKind]| {
        let files = loaded.books.iter().flat_map(|book| &book.files).map(|(file, _)| *file);
        files.into_iter().any(|file| mentions(loaded, file, name, kinds))
    };
    match purpose {
        Purpose::Entries { .. } if whole.rows.is_empty() => false,
        Purpose::Entries { demanded, .. } => {
            demanded.iter().any(|field| whole.header.iter().all(|cell| column_key(&cell.text) != column_key(field)))
        }
        _ if whole.header.len() > 1 => false,
        Purpose::Table(name) | Purpose::Grid(name) => is_followed_by(&name.text, &[TokenKind::OpenBracket]),
        Purpose::Values => by_bars.iter().flat_map(|table| table.header.iter().skip(1).take(64)).any(|cell| {
            let name = heck::ToSnakeCase::to_snake_case(split_header(&cell.text).0);
            is_followed_by(&name, &[]) && !is_followed_by(&name, &[TokenKind::Equal, TokenKind::Text])
        }),
    }
}

/// Whether a rule file has this name before one of these tokens, or with none of them before any.
fn mentions(loaded: &Loaded, file: FileId, name: &str, followers: &[TokenKind]) -> bool {
    let text = &loaded.sources.file(file).text;
    let is_mention = |(index, token): (usize, &Token), tokens: &[Token]| {
        token.kind == TokenKind::Name
            && token.text(text) == name
            && (followers.is_empty() || tokens.get(index + 1).is_some_and(|next| followers.contains(&next.kind)))
    };
    let tokens = if text.contains(name) { syntax::tokens(text) } else { Vec::new() };
    tokens.iter().enumerate().any(|numbered| is_mention(numbered, &tokens))
}

/// Whether some header is like the cells under it, and none is a word above numbers.
fn has_header_like_rows(table: &Spreadsheet) -> bool {
    let is_amount = |text: &str| text.trim_start_matches(['+', '-', '−', '$', '£', '€']).starts_with(char::is_numeric);
    let mut is_any_alike = false;
    for (position, header) in table.header.iter().map(|cell| cell.text.as_str()).enumerate() {
        let texts = table.rows.iter().take(50).map(|row| row[position].text.as_str());
        let texts = texts.filter(|text| !spreadsheet::is_blank(text)).collect_vec();
        let has_amounts = texts.iter().filter(|text| is_amount(text)).count() * 2 > texts.len();
        let is_title = !is_amount(header)
            || (position == 0 && header.contains(['d', 'D']) && ordinal_digits(header).is_none())
            || (ordinal_digits(header).is_some() && texts.iter().all(|text| ordinal_digits(text).is_none()));
        if has_amounts && is_title && (position == 0 || !spreadsheet::is_blank(header)) {
            return false;
        }
        is_any_alike |= (has_amounts && !is_title) || (position > 0 && texts.contains(&header));
    }
    is_any_alike
}
