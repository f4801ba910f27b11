//! Reads one page of an `.xlsx` or `.ods` file.

mod page;
mod size;

use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};
pub(crate) use page::{Page, cell_address};

use super::column_key;
use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    suggest,
    syntax::Text,
    text::shorten,
};

/// What stands for a formula whose result the workbook does not hold.
const NOT_COMPUTED: &str = "#NOT COMPUTED!";

/// Why a workbook cannot be read.
#[derive(Debug)]
enum Failure {
    /// It is no archive, or the library gave this reason.
    Damaged(String),
    PastLimit(Limit),
    /// It has only these pages.
    NoSuchPage(Vec<String>),
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        Self::PastLimit(limit)
    }
}

fn damaged(error: impl std::fmt::Display) -> Failure {
    Failure::Damaged(error.to_string())
}

/// The page with this name, or else the first that is shown, and a text that shows its rows in messages.
pub(crate) fn read_workbook(bytes: &[u8], path: &Text, wanted: Option<&Text>) -> Result<(Page, String), Problem> {
    let name = wanted.map(|wanted| wanted.text.as_str());
    let read =
        || if size::check_unpacked(bytes)?.is_open_document { read_ods(bytes, name) } else { read_xlsx(bytes, name) };
    read().map_err(|failure| match (failure, wanted) {
        (Failure::Damaged(reason), _) => {
            Problem::error(Code::File, path.span, format!("\"{}\" cannot be read as a workbook", path.text))
                .note(shorten(&reason, 120))
                .help("Open it in a spreadsheet, and save it again as `.xlsx` or `.ods`, without a password.")
        }
        (Failure::PastLimit(limit), _) => {
            Problem::error(Code::Limit, path.span, format!("\"{}\" is past the limit of {limit}", path.text))
                .help("Copy the table that the book needs into a workbook of its own.")
        }
        (Failure::NoSuchPage(pages), Some(wanted)) if !pages.is_empty() => {
            let message = format!("\"{}\" has no page \"{}\"", path.text, wanted.text);
            let problem = Problem::error(Code::File, wanted.span, message);
            let quoted = pages.iter().map(|page| format!("\"{page}\""));
            match suggest::nearest(&wanted.text, pages.iter().map(String::as_str)) {
                Some(meant) => problem.help(format!("Did you mean \"{meant}\"?")),
                None => problem.help(format!("It has {}.", suggest::enumeration(quoted, "and"))),
            }
        }
        (Failure::NoSuchPage(_), _) => {
            Problem::error(Code::File, path.span, format!("\"{}\" has no page with cells", path.text))
                .help("Put the table on its first page.")
        }
    })
}

fn read_xlsx(bytes: &[u8], wanted: Option<&str>) -> Result<(Page, String), Failure> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let name = choose_page(workbook.sheets_metadata(), wanted)?;
    // The cells are taken one by one, as a whole range would take memory for all that lies between them.
    let mut cells = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
    let mut page = page::PageBuilder::default();
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let value = match Data::from(cell.value) {
            Data::Empty if cell.formula.is_some() => Data::String(NOT_COMPUTED.into()),
            value => value,
        };
        page.add(cell.pos.0 as usize, cell.pos.1 as usize, &value)?;
    }
    Ok(page.finish(name)?)
}

fn read_ods(bytes: &[u8], wanted: Option<&str>) -> Result<(Page, String), Failure> {
    let mut workbook = Ods::new(Cursor::new(bytes)).map_err(damaged)?;
    let name = choose_page(workbook.sheets_metadata(), wanted)?;
    let mut page = page::PageBuilder::default();
    let values = workbook.worksheet_range(&name).map_err(damaged)?;
    let (top, left) = values.start().unwrap_or_default();
    for (row, column, value) in values.used_cells() {
        page.add(top as usize + row, left as usize + column, value)?;
    }
    let formulas = workbook.worksheet_formula(&name).map_err(damaged)?;
    let (top, left) = formulas.start().unwrap_or_default();
    for (row, column, _) in formulas.used_cells() {
        let (row, column) = (top as usize + row, left as usize + column);
        if values.get_value((row as u32, column as u32)).is_none_or(|value| *value == Data::Empty) {
            page.add(row, column, &Data::String(NOT_COMPUTED.into()))?;
        }
    }
    Ok(page.finish(name)?)
}

/// The name of the page that is wanted, whatever its case and spacing, or of the first that is shown.
fn choose_page(sheets: &[calamine::Sheet], wanted: Option<&str>) -> Result<String, Failure> {
    let pages = || sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let found = match wanted {
        Some(wanted) => pages().find(|page| page.name == wanted).or_else(|| {
            let key = Some(column_key(wanted)).filter(|key| !key.is_empty())?;
            itertools::Itertools::exactly_one(pages().filter(|page| column_key(&page.name) == key)).ok()
        }),
        None => pages().find(|page| page.visible == SheetVisible::Visible),
    };
    let names = || pages().map(|page| page.name.clone()).collect();
    found.map(|page| page.name.clone()).ok_or_else(|| Failure::NoSuchPage(names()))
}
