//! Cuts tokens into statements and blocks, so that one broken statement leaves the others whole.

mod braces;
mod head;
mod keyword;

use std::ops::Range;

pub(super) use braces::mend_braces;
pub(super) use keyword::{ELSE_IF, mark_formula_keywords, mark_keywords};
pub(crate) use keyword::{ITEM_WORDS, KEYWORDS, RESERVED};

use super::lexer::{Token, TokenKind, is_space};
use crate::limit::Limit;

/// The tokens of a text, and the statements that they make.
pub(crate) struct Outline {
    pub tokens: Vec<Token>,
    pub statements: Vec<StatementTokens>,
}

/// Where one statement lies among the tokens.
pub(crate) struct StatementTokens {
    /// The comments and line ends between it and the statement before.
    pub above: Range<usize>,
    /// Its tokens up to its block, with any comments and line ends among them.
    pub head: Range<usize>,
    pub block: Option<Box<Block>>,
}

impl StatementTokens {
    /// All its tokens, its block's included.
    pub fn tokens(&self) -> Range<usize> {
        let end = self.block.as_ref().map_or(self.head.end, |block| match (block.close, block.statements.last()) {
            (Some(close), _) => close + 1,
            (None, Some(last)) => last.tokens().end,
            (None, None) => block.open + 1,
        });
        self.head.start..end
    }
}

/// The statements between a pair of braces.
pub(crate) struct Block {
    pub context: Context,
    /// The token `{`, which has no width if it is missing.
    pub open: usize,
    /// The token `}`, which has no width if it is missing. There is none if the text ends first.
    pub close: Option<usize>,
    /// Empty if the block lies past the limit on nesting.
    pub statements: Vec<StatementTokens>,
}

/// The kind of place that a statement stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Context {
    Top,
    /// A kind, an entry, a choice or a `for` block.
    Members,
    /// A table.
    Rows,
    /// The block after `from "…"`.
    Reading,
    /// A column's words in that block.
    Words,
    /// A section.
    Shows,
    /// A character or a test.
    Lines,
    /// An action, or a `for` block in one.
    Action,
}

impl Outline {
    /// Cuts the tokens of a text, and marks its keywords.
    pub(super) fn new(text: &str, mut tokens: Vec<Token>, context: Context) -> Self {
        let partners = pair_up(&mut tokens);
        let everything = 0..tokens.len();
        let statements = StatementSplitter { text, tokens: &mut tokens, partners }.statements(everything, context, 0);
        Self { tokens, statements }
    }
}

/// For each opening brace or bracket, the number of the token that closes it, or 0. Marks the stray braces.
fn pair_up(tokens: &mut [Token]) -> Vec<u32> {
    let mut partners = vec![0; tokens.len()];
    let (mut braces, mut brackets) = (Vec::new(), Vec::new());
    for (index, token) in tokens.iter_mut().enumerate() {
        match token.kind {
            TokenKind::OpenParenthesis | TokenKind::OpenBracket => brackets.push(index),
            TokenKind::CloseParenthesis | TokenKind::CloseBracket => {
                if let Some(open) = brackets.pop() {
                    partners[open] = index as u32;
                }
            }
            TokenKind::OpenBrace => {
                brackets.clear();
                braces.push(index);
            }
            TokenKind::CloseBrace => {
                brackets.clear();
                match braces.pop() {
                    Some(open) => partners[open] = index as u32,
                    None => token.kind = TokenKind::StrayBrace,
                }
            }
            TokenKind::RowBar => brackets.clear(),
            _ => {}
        }
    }
    partners
}

struct StatementSplitter<'a> {
    text: &'a str,
    tokens: &'a mut [Token],
    partners: Vec<u32>,
}

impl StatementSplitter<'_> {
    fn statements(&mut self, range: Range<usize>, context: Context, depth: usize) -> Vec<StatementTokens> {
        let mut statements = Vec::new();
        let mut position = range.start;
        let is_content = |token: Token| !token.kind.is_trivia() && token.kind != TokenKind::Semicolon;
        while let Some(start) = (position..range.end).find(|&index| is_content(self.tokens[index])) {
            let (above, head) = (
                position..start,
                start..head::end_of_head(self.text, &self.tokens[..range.end], &self.partners, start),
            );
            let open = self.next_content(head.end..range.end);
            let open = open.filter(|&open| self.tokens[open].kind == TokenKind::OpenBrace);
            let first_inside =
                open.and_then(|open| (open + 1..range.end).find(|&index| is_content(self.tokens[index])));
            let has_rows = first_inside
                .is_some_and(|first| matches!(self.tokens[first].kind, TokenKind::RowBar | TokenKind::Divider));
            let inner = mark_keywords(self.text, &mut self.tokens[head.clone()], context, has_rows);
            position = head.end;
            let block = open.map(|open| {
                let close = Some(self.partners[open] as usize).filter(|&close| close > 0);
                let inside = open + 1..close.unwrap_or(range.end);
                position = close.map_or(range.end, |close| close + 1);
                let is_allowed = Limit::Nesting.check(depth + 1).is_ok();
                let statements = if is_allowed { self.statements(inside, inner, depth + 1) } else { Vec::new() };
                Box::new(Block { context: inner, open, close, statements })
            });
            statements.push(StatementTokens { above, head, block });
        }
        statements
    }

    fn next_content(&self, mut range: Range<usize>) -> Option<usize> {
        range.find(|&index| !self.tokens[index].kind.is_trivia())
    }
}

/// The width of the spaces right before a token; a tab counts as four.
pub(super) fn indent(text: &str, token: Token) -> usize {
    let spaces = text[..token.range().start].chars().rev().take_while(|&character| is_space(character));
    spaces.filter(|&space| space != '\u{feff}').map(|space| if space == '\t' { 4 } else { 1 }).sum()
}
