//! Files that the page cannot read by itself, and the first lines that bring a spreadsheet into a book.

use heck::ToSnakeCase;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::{Engine, Failure, editing::OneFile};
use crate::{
    diagnostic::Problem,
    load::{BookFiles, is_workbook},
    source::{FileId, Origin, Span},
    spreadsheet::{self, Page, Request, Spreadsheet, column_key, is_blank},
    syntax::{KEYWORDS, Text, TokenKind, is_name, quoted, tokens},
};

impl Engine {
    /// The text of a bundled book's file, or that which stands for the first page of a workbook.
    pub(super) fn source(&mut self, OneFile { file }: OneFile) -> Result<String, Failure> {
        Ok(self.read_page(&file.0)?.1)
    }

    /// The size and the headers of a spreadsheet, and a kind with a field for each of its columns.
    pub(super) fn spreadsheet(&mut self, OneFile { file }: OneFile) -> Result<Json, Failure> {
        let ((page, text), request) = (self.read_page(&file.0)?, Request::default());
        let table = match &page {
            Some(page) => spreadsheet::read_page(FileId::default(), page, &request),
            None => spreadsheet::read(FileId::default(), &text, &request),
        };
        let table = table.map_err(in_words)?;
        let stem = file.0.path().file_stem().unwrap_or_default().to_string_lossy().to_snake_case();
        let kind = if is_name(&stem) && !KEYWORDS.contains(&stem.as_str()) { stem } else { "thing".into() };
        Ok(json!({
            "rows": table.rows.len(),
            "headers": table.header.iter().map(|cell| &cell.text).collect_vec(),
            "kind": kind,
            "fields": fields(&table),
            "quoted_name": quoted(&file.0.path().file_name().unwrap_or_default().to_string_lossy()),
        }))
    }

    fn read_page(&mut self, file: &Origin) -> Result<(Option<Page>, String), Failure> {
        let path = Text { text: file.path().to_string_lossy().into(), span: Span::default() };
        if !is_workbook(&path.text) {
            return Ok((None, self.text_of(file)?));
        }
        let bytes =
            BookFiles(&self.store).read(file).map_err(|error| Failure::new(format!("{}: {error}", path.text)))?;
        let (page, text) = spreadsheet::read_workbook(&bytes, &path, None).map_err(in_words)?;
        Ok((Some(page), text))
    }
}

fn in_words(problem: Problem) -> Failure {
    Failure::new(format!("{}. {}", problem.message, problem.help.unwrap_or_default()))
}

/// A declaration for each column but that of the names.
fn fields(table: &Spreadsheet) -> Vec<String> {
    let names = table.header.iter().position(|cell| column_key(&cell.text) == "name").unwrap_or_default();
    let columns = table.header.iter().map(|cell| cell.text.to_snake_case()).enumerate();
    let columns = columns.filter(|(column, name)| *column != names && is_name(name) && name != "label");
    let field = |(column, name): (usize, String)| {
        let cells = table.rows.iter().map(|row| row.get(column).map_or("", |cell| cell.text.trim()));
        let filled = cells.filter(|cell| !is_blank(cell)).collect_vec();
        format!("{name}: {}{}", type_of(&filled), if filled.len() < table.rows.len() { "?" } else { "" })
    };
    columns.unique_by(|(_, name)| name.clone()).map(field).collect()
}

/// The narrowest type that plainly holds all these cells.
fn type_of(cells: &[&str]) -> &'static str {
    use TokenKind::{Dice, Fraction, Integer, LineEnd, Minus, Plus};
    let are_made_of = |kinds: &[TokenKind]| {
        let fits = |cell: &&str| {
            let parts = tokens(cell).into_iter().map(|token| token.kind);
            let parts = parts.filter(|kind| ![Plus, Minus, LineEnd].contains(kind)).collect_vec();
            (parts.len() == 1 || parts.contains(&Dice)) && parts.iter().all(|kind| kinds.contains(kind))
        };
        cells.iter().all(fits)
    };
    let is_yes_or_no = |cell: &&str| ["yes", "no", "true", "false"].contains(&cell.to_lowercase().as_str());
    match cells {
        [] => "Text",
        _ if are_made_of(&[Integer]) => "Int",
        _ if are_made_of(&[Integer, Fraction]) => "Number",
        _ if are_made_of(&[Integer, Dice]) => "Dice",
        _ if cells.iter().all(is_yes_or_no) => "Bool",
        _ => "Text",
    }
}
