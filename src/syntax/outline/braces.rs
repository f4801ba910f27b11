//! Guesses from the indentation where a brace was lost. It is asked only about a text that has errors.

use std::ops::Range;

use super::{
    Context,
    head::{asks_for_more, continues_line},
    indent,
};
use crate::{
    order::Reorder,
    syntax::lexer::{Token, TokenKind},
};

/// The tokens with each missing brace put in, without width, and each stray one marked; nothing if all seem right.
pub(in crate::syntax) fn mend_braces(text: &str, tokens: &[Token]) -> Option<Vec<Token>> {
    let lines = lines(text, tokens);
    let mut mender = Mender { text, tokens: tokens.to_vec(), missing: Vec::new(), open: Vec::new(), heads: Vec::new() };
    for (number, line) in lines.iter().enumerate() {
        if let Some(previous) = number.checked_sub(1) {
            mender.close_blocks_before(line, &lines[previous]);
        }
        mender.read(line, lines.get(number + 1));
    }
    let Mender { tokens: mut mended, mut missing, .. } = mender;
    missing.reorder_by_key(|&(after, _)| after);
    let mut missing = missing.into_iter().peekable();
    for (index, token) in std::mem::take(&mut mended).into_iter().enumerate() {
        mended.push(token);
        while let Some((_, kind)) = missing.next_if(|&(after, _)| after == index) {
            mended.push(Token { kind, start: token.end, end: token.end });
        }
    }
    (mended != tokens).then_some(mended)
}

/// A line that has more than a comment.
#[derive(Clone)]
struct Line {
    tokens: Range<usize>,
    indent: usize,
}

fn lines(text: &str, tokens: &[Token]) -> Vec<Line> {
    let mut start = 0;
    let runs = tokens.split(|token| token.kind.is_trivia()).filter_map(|run| {
        let range = start..start + run.len();
        start = range.end + 1;
        Some(Line { tokens: range, indent: indent(text, *run.first()?) })
    });
    runs.collect()
}

struct OpenBlock {
    /// The token `{`.
    brace: usize,
    /// The indent of its statement.
    indent: usize,
    /// Whether its statements stand on the brace's line or further right than their head.
    is_set_off: bool,
}

struct Mender<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    /// Each missing brace, with the token that it follows.
    missing: Vec<(usize, TokenKind)>,
    open: Vec<OpenBlock>,
    /// The lines that later ones are indented under, the outermost first.
    heads: Vec<Line>,
}

impl Mender<'_> {
    fn close_blocks_before(&mut self, line: &Line, previous: &Line) {
        let first = self.tokens[line.tokens.start].kind;
        while let Some(block) = self.open.last() {
            let has_ended = match first {
                TokenKind::CloseBrace => line.indent < block.indent,
                TokenKind::OpenBrace | TokenKind::RowBar | TokenKind::Divider => false,
                _ if continues_line(first) || first.closes_bracket() => false,
                _ => line.indent <= block.indent && (block.is_set_off || self.looks_top_level(line)),
            };
            if !has_ended {
                break;
            }
            self.open.pop();
            self.missing.push((previous.tokens.end - 1, TokenKind::CloseBrace));
        }
    }

    fn looks_top_level(&self, line: &Line) -> bool {
        let [first, second, ..] = self.tokens[line.tokens.clone()] else { return false };
        let word = first.text(self.text);
        let is_inner = [Context::Members, Context::Lines, Context::Shows, Context::Action]
            .iter()
            .any(|it| it.keywords().contains(&word));
        let is_mostly_top_level = matches!(word, "choice" | "amend");
        first.kind == TokenKind::Name
            && (!is_inner || is_mostly_top_level)
            && (second.kind == TokenKind::Name || word == "test")
    }

    fn read(&mut self, line: &Line, next: Option<&Line>) {
        let mut head = None;
        let mut has_lines_under = false;
        while let Some(passed) = self.heads.pop_if(|earlier| earlier.indent >= line.indent) {
            has_lines_under |= passed.indent > line.indent;
            head = Some(passed).filter(|passed| passed.indent == line.indent && has_lines_under);
        }
        let own_indent = self.indent_of_statement(line);
        self.heads.push(line.clone());
        for index in line.tokens.clone() {
            match self.tokens[index].kind {
                TokenKind::OpenBrace => {
                    let is_set_off = index + 1 < line.tokens.end || next.is_some_and(|next| next.indent > own_indent);
                    self.open.push(OpenBlock { brace: index, indent: own_indent, is_set_off });
                }
                TokenKind::CloseBrace if self.closes_open_block(index, line, next) => drop(self.open.pop()),
                TokenKind::CloseBrace => match head.take().filter(|_| index == line.tokens.start) {
                    Some(head) => self.missing.push((head.tokens.end - 1, TokenKind::OpenBrace)),
                    None => self.mark_stray(index, line),
                },
                _ => {}
            }
        }
    }

    /// The indent of the statement that a line starts or continues.
    fn indent_of_statement(&self, line: &Line) -> usize {
        let is_inside = |head: &Line| self.open.last().is_none_or(|block| block.brace < head.tokens.start);
        let continued = self.heads.last().filter(|head| {
            let last = self.tokens[head.tokens.end - 1].kind;
            is_inside(head) && (asks_for_more(last) || last.opens_bracket())
        });
        continued.unwrap_or(line).indent
    }

    fn closes_open_block(&self, brace: usize, line: &Line, next: Option<&Line>) -> bool {
        let Some(block) = self.open.last() else { return false };
        let goes_on = next.is_some_and(|next| {
            let is_brace = self.tokens[next.tokens.start].kind == TokenKind::CloseBrace;
            next.indent > block.indent || is_brace && next.indent == block.indent
        });
        block.brace >= line.tokens.start || line.indent <= block.indent && brace == line.tokens.start || !goes_on
    }

    /// Makes one statement of a line whose `{` is missing, so that it gets one error.
    fn mark_stray(&mut self, brace: usize, line: &Line) {
        let before = self.tokens[line.tokens.start..brace].iter_mut().rev();
        for token in before.take_while(|token| !matches!(token.kind, TokenKind::StrayBrace | TokenKind::CloseBrace)) {
            if token.kind == TokenKind::Semicolon {
                token.kind = TokenKind::Comma;
            }
        }
        self.tokens[brace].kind = TokenKind::StrayBrace;
    }
}
