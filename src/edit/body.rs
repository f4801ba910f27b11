//! A character's body, parsed, and the lines in it.

use std::ops::{Range, RangeInclusive};

use super::{CharacterText, Moment};
use crate::{
    source::Span,
    syntax::{self, Change, Expr, ItemKind, Line, LineKind, Token, TokenKind},
};

/// One character of a file.
pub(super) struct Body<'a> {
    /// The whole file.
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// Its name and its label.
    pub head: Span,
    pub span: Span,
    pub statements: Vec<Line>,
}

/// A line that sets something, with the block that it stands in.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub statement: &'a Line,
    pub block: Option<&'a Line>,
    pub target: &'a Expr,
    pub written_target: &'a str,
    pub change: Change,
    pub value: &'a Expr,
}

impl<'a> Body<'a> {
    /// The character's body, unless the file lacks it or has a syntax error.
    pub fn of(CharacterText { text, name: wanted }: CharacterText<'a>) -> Option<Self> {
        let (file, problems) = syntax::parse_file(Default::default(), text);
        if problems.iter().any(|problem| problem.is_error()) {
            return None;
        }
        file.items.into_iter().find_map(|item| match item.kind {
            ItemKind::Character { name, label, body } if name.text == wanted => {
                let head = label.map_or(name.span, |label| name.span.to(label.span));
                Some(Self { text, tokens: syntax::tokens(text), head, span: item.span, statements: body })
            }
            _ => None,
        })
    }

    /// Every line that sets something, in the order of the text.
    pub fn lines(&self) -> impl Iterator<Item = Found<'_>> {
        let all = self.statements.iter().flat_map(|outer| {
            std::iter::once((outer, None)).chain(inside(outer).iter().map(move |inner| (inner, Some(outer))))
        });
        all.filter_map(|(statement, block)| match &statement.kind {
            LineKind::Set { target, change, value } => Some(Found {
                statement,
                block,
                target,
                written_target: &self.text[target.span.range()],
                change: *change,
                value,
            }),
            _ => None,
        })
    }

    /// The tokens that lie within these bytes.
    pub fn tokens_in(&self, range: Range<usize>) -> &[Token] {
        let first = self.tokens.partition_point(|token| token.range().start < range.start);
        let end = self.tokens.partition_point(|token| token.range().end <= range.end);
        &self.tokens[first..end.max(first)]
    }

    /// The comments that lie within these bytes.
    pub fn comments_in(&self, range: Range<usize>) -> impl Iterator<Item = &'a str> {
        let is_comment = |token: &&Token| matches!(token.kind, TokenKind::Comment | TokenKind::Doc);
        self.tokens_in(range).iter().filter(is_comment).map(|token| token.text(self.text))
    }

    /// What lies between the braces of a block or of the character; nothing if it has none.
    pub fn between_braces(&self, span: Span) -> Option<Range<usize>> {
        let open = self.tokens_in(span.range()).iter().find(|token| token.kind == TokenKind::OpenBrace)?;
        Some(open.range().end..span.range().end - 1)
    }

    /// The line of text that holds a byte, without its line end.
    pub fn line_around(&self, at: usize) -> Range<usize> {
        let start = self.text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        start..self.text[at..].find(['\n', '\r']).map_or(self.text.len(), |length| at + length)
    }

    /// The space that starts the line that holds a byte.
    pub fn indent_at(&self, at: usize) -> &'a str {
        let line = &self.text[self.line_around(at)];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// Whether two bytes lie on one line of text.
    pub fn is_one_line(&self, range: Range<usize>) -> bool {
        !self.text[range].contains(['\n', '\r'])
    }

    /// A line break as this file has them, and an indent.
    pub fn line_break(&self, indent: &str) -> String {
        format!("{}{indent}", syntax::line_end(self.text))
    }
}

impl Found<'_> {
    /// Whether the line counts at this moment.
    pub fn is_at(&self, moment: Moment) -> bool {
        match self.block {
            None => moment.level() == Some(1),
            Some(block) => match (levels_of(block), moment.level()) {
                (Some(levels), Some(level)) => levels.contains(&level),
                (levels, level) => levels.is_none() && level.is_none(),
            },
        }
    }

    /// Whether the line stands for several levels.
    pub fn is_shared(&self) -> bool {
        self.block.and_then(levels_of).is_some_and(|levels| levels.start() < levels.end())
    }
}

/// The statements of a block; none for another statement.
pub(super) fn inside(statement: &Line) -> &[Line] {
    match &statement.kind {
        LineKind::Level { body, .. } | LineKind::Now(body) => body,
        _ => &[],
    }
}

/// The levels that a `level` block names.
pub(super) fn levels_of(statement: &Line) -> Option<RangeInclusive<i64>> {
    if let LineKind::Level { first, last, .. } = statement.kind { Some(first..=last) } else { None }
}

/// Whether a statement is a `level` or a `now` block.
pub(super) fn is_block(statement: &Line) -> bool {
    matches!(statement.kind, LineKind::Level { .. } | LineKind::Now(_))
}
