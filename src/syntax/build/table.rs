//! The rows and cells of tables.

use super::Builder;
use crate::{
    source::Span,
    syntax::{
        Cell, Content, Expr, ExprKind, Key, Piece, Row, Rows, SpreadsheetSource,
        grammar::{self, Parts, Rule},
        lexer::{Token, TokenKind, lex_part},
        mistake,
        outline::{Block, StatementTokens},
    },
    text::composed,
};

/// What all rows of a table share.
struct Shape {
    /// The rule of the table's statement.
    form: Rule,
    header: Span,
    /// The number of columns.
    length: usize,
}

impl Builder<'_> {
    /// The rows of a statement of this rule: `entries`, `table`, `columns` or `grid`.
    pub(super) fn rows(&mut self, form: Rule, parts: &mut Parts<'_>, block: Option<&Block>) -> Rows {
        if let Some(source) = parts.optional(Rule::source) {
            let path = self.plain_text(source.parts().required());
            let block = block.map(|block| self.reading_block(block));
            return Rows::From(Box::new(SpreadsheetSource { path, block }));
        }
        let Some(block) = block else { return Rows::Written(Vec::new()) };
        let rows = block.statements.iter().map(|statement| &self.tokens[statement.head.clone()]);
        let mut rows = rows.map(|row| (self.span_of(row), self.split_cells(row).len())).filter(|&(_, cells)| cells > 0);
        let (header, header_length) = rows.next().unwrap_or_default();
        // Where several rows agree with each other and not with the header, the header is the one mistake.
        let agreed = rows.clone().nth(1).filter(|&(_, length)| rows.all(|(_, other)| other == length));
        let shape = Shape { form, header, length: agreed.map_or(header_length, |(_, length)| length) };
        let errors_before = self.problems.len();
        let rows = self.body(Some(block), |builder, statement| builder.row(&shape, statement));
        if header_length == 0 && self.problems.len() == errors_before {
            self.problems.push(mistake::empty_table(self.span(self.tokens[block.open])));
        }
        Rows::Written(rows.into_iter().flatten().collect())
    }

    /// One row, with a cell for each column.
    fn row(&mut self, &Shape { form, header, length }: &Shape, statement: &StatementTokens) -> Option<Row> {
        let (tokens, span) = (&self.tokens[statement.head.clone()], self.span_of_statement(statement));
        if matches!(tokens, [Token { kind: TokenKind::Divider, .. }]) && statement.block.is_none() {
            return None;
        }
        let (written, is_header) = (self.split_cells(tokens), span.start == header.start);
        let problem = if tokens.first().is_none_or(|first| first.kind != TokenKind::RowBar) || statement.block.is_some()
        {
            Some(mistake::not_a_row(self.text, span))
        } else if let Some(open) = tokens.iter().find(|token| token.kind == TokenKind::OpenText) {
            Some(mistake::open_text(self.text, self.span(*open)))
        } else if written.is_empty() {
            Some(mistake::not_a_row(self.text, span))
        } else if is_header {
            (written.len() != length).then(|| mistake::header_length(span, written.len(), length))
        } else {
            (written.len() != length).then(|| mistake::row_length(span, written.len(), header, length))
        };
        let is_broken = problem.is_some();
        self.problems.extend(problem);
        if written.is_empty() {
            return None;
        }
        let cells = (0..length).map(|column| match written.get(column) {
            Some(&(span, tokens)) if !is_broken || column == 0 && form == Rule::entries => {
                Cell { span, content: self.content(form, is_header, column, tokens) }
            }
            _ => Cell { span, content: Content::Formula(Expr { span, kind: ExprKind::Invalid }) },
        });
        let kind = cells.collect();
        Some(Row { doc: self.doc(statement), span, kind })
    }

    /// The span and tokens of each cell. The bars at a row's ends may be missing.
    fn split_cells<'t>(&self, row: &'t [Token]) -> Vec<(Span, &'t [Token])> {
        let is_bar = |token: &Token| matches!(token.kind, TokenKind::RowBar | TokenKind::Bar);
        if !row.iter().any(is_bar) {
            return Vec::new();
        }
        let mut start = row[0].end;
        let cells = row[usize::from(is_bar(&row[0]))..].split_inclusive(is_bar).map(|cell| {
            let (bar, tokens) = match cell.split_last() {
                Some((bar, tokens)) if is_bar(bar) => (*bar, tokens),
                _ => (cell[cell.len() - 1], cell),
            };
            let gap = Span { file: self.file, start: std::mem::replace(&mut start, bar.end), end: bar.start };
            (if tokens.is_empty() { gap } else { self.span_of(tokens) }, tokens)
        });
        cells.collect()
    }

    fn content(&mut self, form: Rule, is_header: bool, column: usize, tokens: &[Token]) -> Content {
        match tokens {
            [] => Content::Empty,
            [only] if matches!(only.text(self.text), "-" | "−" | "–" | "—") => Content::Empty,
            [words @ Token { kind: TokenKind::Words, .. }] => self.words(*words, form == Rule::table),
            _ if column == 0 && form == Rule::entries => {
                Content::Words(composed(&self.text[self.span_of(tokens).range()]).into())
            }
            _ if is_header && column > 0 && form != Rule::grid => self.column(tokens),
            _ if (is_header && column > 0) || (!is_header && column == 0) => match self.key(tokens) {
                Key::Value(invalid @ Expr { kind: ExprKind::Invalid, .. }) => Content::Formula(invalid),
                key => Content::Key(key),
            },
            _ => Content::Formula(self.formula_of(tokens)),
        }
    }

    /// Free text, unless it is dice where they may stand. Quotes around it are left out.
    fn words(&self, words: Token, may_be_dice: bool) -> Content {
        let written = words.text(self.text);
        if may_be_dice || written.starts_with(['"', '“', '”']) {
            let tokens = lex_part(self.text, words.range());
            let mut trial = Builder::new(self.file, self.text, &tokens);
            let formula = trial.formula_of(&tokens);
            match &formula.kind {
                ExprKind::Invalid => {}
                ExprKind::Text(pieces) => {
                    if let [Piece::Plain(text)] = pieces.as_slice() {
                        return Content::Words(text.into());
                    }
                }
                _ if may_be_dice && tokens.iter().any(|token| token.kind == TokenKind::Dice) => {
                    return Content::Formula(formula);
                }
                _ => {}
            }
        }
        Content::Words(composed(written).into())
    }

    fn column(&mut self, tokens: &[Token]) -> Content {
        match grammar::read(Rule::header_cell, self.text, tokens, self.depth) {
            Ok(parse) => {
                let parts = &mut parse.root().parts();
                let (name, label) = (self.name(parts.required()), self.label(parts));
                Content::Column { name, label, annotation: self.annotation(parts) }
            }
            Err(failure) => {
                self.report(Rule::header_cell, tokens, &failure);
                Content::Formula(self.invalid(tokens))
            }
        }
    }

    /// A key, in which a `-` between two parts and a `+` at the end stand for `..`.
    pub fn key(&mut self, written: &[Token]) -> Key {
        let mut tokens = written.to_vec();
        let mut depth = 0;
        for index in 1..tokens.len() {
            let (before, kind) = (tokens[index - 1].kind, tokens[index].kind);
            depth += i32::from(before.opens_bracket() || before == TokenKind::TextStart);
            depth -= i32::from(before.closes_bracket() || before == TokenKind::TextEnd);
            let is_last = index + 1 == tokens.len();
            let is_range = if is_last { kind == TokenKind::Plus } else { kind == TokenKind::Minus };
            if depth == 0 && before.ends_operand() && is_range {
                tokens[index].kind = TokenKind::DotDot;
            }
        }
        let formula = self.formula_of(&tokens);
        match formula.kind {
            ExprKind::Range(first, last) => Key::Range(first.map(|first| *first), last.map(|last| *last)),
            _ => Key::Value(formula),
        }
    }
}
