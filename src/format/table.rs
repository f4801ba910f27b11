//! Aligns the rows of a table by the width that their cells take on a screen.

use unicode_width::UnicodeWidthStr;

use super::{Printer, page::WIDEST_ALIGNED, spacing::Spacer};
use crate::syntax::{StatementTokens, Token, TokenKind, is_space};

/// One line of a table.
enum Row<'a> {
    Cells(Vec<String>),
    /// A `|---|` line, as it was written.
    Divider(&'a str),
}

impl<'a> Printer<'a> {
    /// Writes the rows of a table.
    pub(super) fn rows(&mut self, table: &StatementTokens, statements: &[StatementTokens], indent: usize) {
        let head = &self.tokens[table.head.clone()];
        let is =
            |keyword| head.iter().any(|token| token.kind == TokenKind::Keyword && token.text(self.text) == keyword);
        let (is_grid, mut is_header) = (is("grid"), true);
        let row = |statement: &StatementTokens| match &self.tokens[statement.head.clone()] {
            [divider] if divider.kind == TokenKind::Divider => Row::Divider(divider.text(self.text)),
            tokens => {
                let is_header = std::mem::take(&mut is_header);
                Row::Cells(self.cells(tokens, |column| if is_header { is_grid } else { column == 0 }))
            }
        };
        let rows: Vec<Row<'a>> = statements.iter().map(row).collect();
        let widths = widths(&rows);
        for (statement, row) in statements.iter().zip(&rows) {
            self.between(statement.head.start, indent);
            self.page.write(indent, true, &row.drawn(&widths));
            self.next = statement.head.end;
        }
    }

    fn cells(&self, row: &[Token], is_key: impl Fn(usize) -> bool) -> Vec<String> {
        let cells = row[1..].split_inclusive(|token| token.kind == TokenKind::RowBar).enumerate();
        let written = cells.map(|(column, cell)| match cell.split_last() {
            Some((bar, tokens)) if bar.kind == TokenKind::RowBar => self.cell(tokens, is_key(column)),
            _ => self.cell(cell, is_key(column)),
        });
        written.collect()
    }

    fn cell(&self, tokens: &[Token], is_key: bool) -> String {
        match tokens {
            [dash] if dash.kind == TokenKind::Minus => dash.text(self.text).into(),
            _ => Spacer::new(self.text, tokens, is_key).joined(),
        }
    }
}

/// The width of each column.
fn widths(rows: &[Row<'_>]) -> Vec<usize> {
    let mut widths = Vec::new();
    for row in rows {
        let Row::Cells(cells) = row else { continue };
        widths.resize(cells.len(), 1);
        for (widest, cell) in widths.iter_mut().zip(cells) {
            *widest = Some(cell.width()).filter(|&width| width <= WIDEST_ALIGNED).unwrap_or(0).max(*widest);
        }
    }
    widths
}

impl Row<'_> {
    fn drawn(&self, widths: &[usize]) -> String {
        let mut line = String::from("|");
        match self {
            Self::Cells(cells) => {
                for (cell, width) in cells.iter().zip(widths) {
                    line.extend([" ", cell, &" ".repeat(width.saturating_sub(cell.width())), " |"]);
                }
            }
            Self::Divider(written) => {
                let rules =
                    written.split('|').skip(1).map(|rule| rule.trim_matches(is_space)).chain(std::iter::repeat(""));
                let end = |has_colon| if has_colon { ":" } else { "-" };
                for (rule, &width) in rules.zip(widths) {
                    line.extend([end(rule.starts_with(':')), &"-".repeat(width), end(rule.ends_with(':')), "|"]);
                }
            }
        }
        line
    }
}
