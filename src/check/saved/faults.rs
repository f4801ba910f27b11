//! Makes one message of a fault that many cells of a column share, and places messages in workbooks.

use std::mem::{Discriminant, discriminant};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;

use super::{SavedCell, SavedTable};
use crate::{
    check::{
        Report,
        finding::{
            CellDoubt, CellFault, ColumnFinding, DeclarationFinding, FindingKind, LackPlace, SpreadsheetFinding,
        },
        wording::{Wording, in_workbook, with_more_cells},
    },
    diagnostic::{Code, Problem, Severity},
    load::Loaded,
    source::Span,
    spreadsheet::{Unreadable, is_accidental_date, is_spreadsheet_error},
};

/// The faults of cells so far, by the path of their table, their column and their sort.
pub(in crate::check) type ColumnFaults = IndexMap<(Span, SmolStr, FaultSort), ColumnFinding, FxBuildHasher>;

/// What the faults that one message reports have in common.
#[derive(PartialEq, Eq, Hash)]
pub(in crate::check) enum FaultSort {
    DecimalMark,
    Unreadable(Discriminant<Unreadable>),
    Doubt(Discriminant<CellDoubt>),
    Other(Discriminant<CellFault>),
}

impl Report {
    /// Notes a fault of a cell. `text` is the cell's, or that of the item which has the fault.
    pub(in crate::check) fn cell_fault(&mut self, cell: &SavedCell, text: &str, fault: CellFault) {
        let sort = match &fault {
            CellFault::Unreadable(Unreadable::TwoReadings { .. } | Unreadable::DecimalComma { .. }) => {
                FaultSort::DecimalMark
            }
            CellFault::Unreadable(Unreadable::MoreThanNumber { .. }) => {
                FaultSort::Unreadable(discriminant(&Unreadable::NotNumber))
            }
            CellFault::Unreadable(why) => FaultSort::Unreadable(discriminant(why)),
            CellFault::Doubt(doubt) => FaultSort::Doubt(discriminant(doubt)),
            other => FaultSort::Other(discriminant(other)),
        };
        // One block mends these in all columns.
        let is_of_file = matches!(fault, CellFault::Doubt(CellDoubt::UnclearMark))
            || (matches!(fault, CellFault::Empty(_)) && cell.column.is_inferred());
        let key =
            (cell.column.table.path.span, if is_of_file { SmolStr::default() } else { cell.column.name.clone() }, sort);
        let finding = self.column_faults.entry(key).or_insert_with(|| ColumnFinding { fault, cells: Vec::new() });
        finding.cells.push((cell.clone(), text.into()));
    }

    /// Notes a doubt about a cell that has a value.
    pub(in crate::check) fn cell_doubt(&mut self, cell: &SavedCell, doubt: CellDoubt) {
        self.cell_fault(cell, &cell.raw().text, CellFault::Doubt(doubt));
    }

    /// Notes a doubt if a cell that is read as a text is like `#REF!` or `4-Mar`.
    pub(in crate::check) fn doubt_spoilt_text(&mut self, cell: &SavedCell) {
        if is_spreadsheet_error(&cell.raw().text) {
            self.cell_doubt(cell, CellDoubt::SpreadsheetError);
        } else if is_accidental_date(&cell.raw().text) {
            self.cell_doubt(cell, CellDoubt::Date);
        }
    }
}

/// Where entries lack a field because their spreadsheet has no such header, the block can say which column it is.
pub(in crate::check) fn blame_headers(report: &mut Report) {
    let mut blamed = Vec::new();
    for finding in &mut report.findings {
        if let FindingKind::Declaration(DeclarationFinding::MissingFields { place: LackPlace::Header, fields, .. }) =
            &finding.kind
            && let Some(table) = report.spreadsheets.iter().find(|table| table.header_span() == finding.span)
        {
            blamed.push(table.path.span);
            *finding =
                SpreadsheetFinding::MissingColumns { table: table.clone(), fields: fields.clone() }.at(finding.span);
        }
    }
    // That error also says so if the header seems to be missing.
    report.findings.retain(|finding| {
        !matches!(&finding.kind, FindingKind::Spreadsheet(SpreadsheetFinding::NoHeader(table)) if blamed.contains(&table.path.span))
    });
}

/// Adds the faults of cells to the other problems, and makes all that lie in spreadsheets fit to be shown.
pub(in crate::check) fn add_problems(
    problems: &mut Vec<Problem>,
    report: &mut Report,
    wording: &Wording,
    loaded: &Loaded,
) {
    for table in &report.spreadsheets {
        count_repeats(problems, table);
    }
    for problem in problems.iter_mut() {
        if let Some(page) = loaded.pages.get(&problem.span.file) {
            in_workbook(problem, page);
        }
    }
    problems.extend(report.column_faults.drain(..).map(|(_, finding)| wording.column(&finding)));
    for table in &report.spreadsheets {
        name_foreign_file(problems, table);
    }
    for problem in problems.iter_mut() {
        // The text of a page is not what its file holds, so it cannot be edited, nor shown in an editor.
        problem.fix.take_if(|(span, ..)| loaded.pages.contains_key(&span.file));
        problem.other_fixes.retain(|(span, _)| !loaded.pages.contains_key(&span.file));
        if loaded.pages.contains_key(&problem.span.file) {
            let paths = loaded.spreadsheets.iter().filter(|(_, file)| **file == problem.span.file);
            problem.related.extend(paths.map(|(path, _)| *path).min().map(|path| (path, "it is read here".into())));
        }
    }
}

/// Keeps the first of the problems that keys or names of one column share.
fn count_repeats(problems: &mut Vec<Problem>, table: &SavedTable) {
    let rows = &table.cells.rows;
    let group = |problem: &Problem| {
        let may_repeat = [Code::Duplicate, Code::Hides, Code::TableOverlap, Code::TableGap, Code::NotAllowed];
        if problem.span.file != table.file || !may_repeat.contains(&problem.code) {
            return None;
        }
        let row = &rows[rows.partition_point(|row| row[0].span.start <= problem.span.start).checked_sub(1)?];
        Some((row.binary_search_by_key(&problem.span, |cell| cell.span).ok()?, problem.code))
    };
    let mut groups = FxHashMap::<_, (Span, usize)>::default();
    for (key, span) in problems.iter().filter_map(|problem| Some((group(problem)?, problem.span))) {
        let (first, count) = groups.entry(key).or_insert((span, 0));
        (*first, *count) = (span.min(*first), *count + 1);
    }
    problems.retain_mut(|problem| {
        let Some(key) = group(problem) else { return true };
        let kept = groups.get(&key).copied().filter(|(first, _)| *first == problem.span);
        kept.inspect(|(_, count)| with_more_cells(problem, count - 1, "column"))
            .and_then(|_| groups.remove(&key))
            .is_some()
    });
}

/// Says that a file is no table, in the place of all that is wrong with it as one.
fn name_foreign_file(problems: &mut Vec<Problem>, table: &SavedTable) {
    let Some(foreign) = table.foreign else { return };
    let severity =
        problems.extract_if(.., |problem| problem.span.file == table.file).map(|problem| problem.severity).min();
    let problem = foreign.problem(&table.path.text, table.path.span);
    problems.push(Problem { severity: severity.unwrap_or(Severity::Warning), ..problem });
}
