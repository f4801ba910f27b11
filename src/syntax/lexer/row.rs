//! The rows of tables, whose first cell may be free text.

use super::{Lexer, Token, TokenKind, is_space};

/// What is known of the table that is being read.
#[derive(Default)]
pub(super) struct TableState {
    /// Whether the line so far is a row.
    pub in_row: bool,
    /// Whether the first cell of the next row is free text.
    next_starts_free: bool,
    /// Whether that of every later row is.
    all_start_free: bool,
    /// Whether any table has begun.
    has_begun: bool,
}

impl Lexer<'_> {
    /// Reads a `|`, and what follows it if it starts a row.
    pub(super) fn bar(&mut self) {
        if self.table.in_row {
            return self.push(TokenKind::RowBar);
        }
        let starts_statement = self.tokens.last().is_none_or(|token| separates(token.kind));
        let previous = self.tokens.iter().rposition(|token| !token.kind.is_trivia());
        let previous_kind = previous.map(|index| self.tokens[index].kind);
        if !starts_statement || previous_kind == Some(TokenKind::Equal) {
            return self.push(TokenKind::Bar);
        }
        let follows_row = matches!(previous_kind, Some(TokenKind::RowBar | TokenKind::Divider));
        if previous_kind == Some(TokenKind::OpenBrace) || !self.table.has_begun && !follows_row {
            self.begin_table(previous.unwrap_or_default());
        }
        if let Some(length) = divider_length(self.logos.remainder()) {
            self.logos.bump(length);
            return self.push(TokenKind::Divider);
        }
        self.push(TokenKind::RowBar);
        self.table.in_row = true;
        if std::mem::replace(&mut self.table.next_starts_free, self.table.all_start_free) {
            self.free_cell();
        }
    }

    /// Looks at the words before the table's brace to learn which cells are free text.
    fn begin_table(&mut self, brace: usize) {
        let before = self.tokens[..brace].iter().rev().skip_while(|token| token.kind.is_trivia());
        let mut head: Vec<&str> =
            before.take_while(|token| !separates(token.kind)).map(|token| token.text(self.logos.source())).collect();
        head.reverse();
        let (next_starts_free, all_start_free) = match head.strip_prefix(&["amend"]).unwrap_or(&head) {
            ["table"] => (false, false),
            ["table" | "grid", ..] => (true, false),
            _ => (true, true),
        };
        self.table = TableState { in_row: false, next_starts_free, all_start_free, has_begun: true };
    }

    fn free_cell(&mut self) {
        let rest = self.logos.remainder();
        let cell = &rest[..rest.find(['|', '\n', '\r']).unwrap_or(rest.len())];
        let end = self.logos.span().end + cell.trim_end_matches(is_space).len();
        let length = cell.trim_matches(is_space).len();
        if length > 0 {
            self.tokens.push(Token::new(TokenKind::Words, end - length..end));
        }
        self.logos.bump(cell.len());
    }
}

/// Whether a statement can start after this.
fn separates(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::LineEnd | TokenKind::Semicolon | TokenKind::OpenBrace)
}

/// The length of the rest of a `|---|` line, if that is what follows its first bar.
fn divider_length(rest: &str) -> Option<usize> {
    let is_dash = |character| matches!(character, '-' | '−' | '–' | '—');
    let after = rest.trim_start_matches(|next| is_dash(next) || is_space(next) || matches!(next, '|' | ':' | '+'));
    let line = rest[..rest.len() - after.len()].trim_end_matches(is_space);
    let is_whole = after.is_empty() || after.starts_with(['\n', '\r', '#', ';', '}']);
    let has_rule = |cell: &str| cell.contains(is_dash) && cell.trim_matches(is_space).chars().count() > 1;
    let is_drawn = line.split('|').any(has_rule) || line.contains(is_dash) && !line.contains(is_space);
    (is_whole && is_drawn).then_some(line.len())
}
