//! Cuts tokens into statements and blocks, so that one broken statement leaves the others whole.

mod braces;
mod keyword;

use std::ops::Range;

pub(super) use braces::mend_braces;
pub(super) use keyword::mark_keywords;
pub(crate) use keyword::{KEYWORDS, RESERVED};

use super::lexer::{Token, TokenKind, is_space};
use crate::limit::Limit;

/// The tokens of a text, and the statements that they make.
pub(crate) struct Outline {
    pub tokens: Vec<Token>,
    pub statements: Vec<Cut>,
}

/// Where one statement lies among the tokens.
pub(crate) struct Cut {
    /// The comments and line ends between it and the statement before.
    pub above: Range<usize>,
    /// Its tokens up to its block, with any comments and line ends among them.
    pub head: Range<usize>,
    pub block: Option<Box<Block>>,
}

impl Cut {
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
    pub statements: Vec<Cut>,
}

/// The kind of place that a statement stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Context {
    Top,
    /// A kind, an entry, a choice or a `for` block.
    Members,
    /// A table.
    Rows,
    /// A section.
    Shows,
    /// A character or a test.
    Lines,
}

impl Outline {
    /// Cuts the tokens of a text, and marks its keywords.
    pub(super) fn new(text: &str, mut tokens: Vec<Token>, context: Context) -> Self {
        let partners = pair_up(&mut tokens);
        let everything = 0..tokens.len();
        let statements = Cutter { text, tokens: &mut tokens, partners }.statements(everything, context, 0);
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

struct Cutter<'a> {
    text: &'a str,
    tokens: &'a mut [Token],
    partners: Vec<u32>,
}

impl Cutter<'_> {
    fn statements(&mut self, range: Range<usize>, context: Context, depth: usize) -> Vec<Cut> {
        let mut statements = Vec::new();
        let mut position = range.start;
        let is_content = |token: Token| !token.kind.is_trivia() && token.kind != TokenKind::Semicolon;
        while let Some(start) = (position..range.end).find(|&index| is_content(self.tokens[index])) {
            let (above, head) = (position..start, start..self.end_of_head(start..range.end));
            let open = self.next_content(head.end..range.end);
            let open = open.filter(|&open| self.tokens[open].kind == TokenKind::OpenBrace);
            let inner = mark_keywords(self.text, &mut self.tokens[head.clone()], context, open.is_some());
            position = head.end;
            let block = open.map(|open| {
                let close = Some(self.partners[open] as usize).filter(|&close| close > 0);
                let inside = open + 1..close.unwrap_or(range.end);
                position = close.map_or(range.end, |close| close + 1);
                let is_allowed = Limit::Nesting.check(depth + 1).is_ok();
                let statements = if is_allowed { self.statements(inside, inner, depth + 1) } else { Vec::new() };
                Box::new(Block { context: inner, open, close, statements })
            });
            statements.push(Cut { above, head, block });
        }
        statements
    }

    fn next_content(&self, mut range: Range<usize>) -> Option<usize> {
        range.find(|&index| !self.tokens[index].kind.is_trivia())
    }

    /// Where the statement that starts the range ends, or its block starts.
    fn end_of_head(&self, range: Range<usize>) -> usize {
        let (start, mut index, mut end) = (range.start, range.start, range.start);
        let is_row = matches!(self.tokens[start].kind, TokenKind::RowBar | TokenKind::Divider);
        let (mut inside_until, mut has_lost_bracket, mut in_type, mut own_indent) = (0, false, false, None);
        while index < range.end {
            match self.tokens[index].kind {
                TokenKind::OpenBrace => break,
                TokenKind::Semicolon if index >= inside_until => break,
                kind if kind.is_trivia() => {
                    let Some(next) = self.next_content(index..range.end).filter(|_| !is_row) else { break };
                    let (last, following) = (self.tokens[end - 1].kind, self.tokens[next].kind);
                    let mut is_indented = || {
                        let own = *own_indent.get_or_insert_with(|| indent(self.text, self.tokens[start]));
                        indent(self.text, self.tokens[next]) > own
                    };
                    let runs_on = following != TokenKind::OpenBrace
                        && following != TokenKind::RowBar
                        && (index < inside_until
                            || continues_line(following)
                            || has_lost_bracket && (following.closes_bracket() || is_indented())
                            || asks_for_more(last)
                                && !(in_type && last == TokenKind::QuestionQuestion)
                                && (last == TokenKind::In || !self.looks_like_statement(next) || is_indented()));
                    if !runs_on {
                        break;
                    }
                    index = next;
                    continue;
                }
                TokenKind::OpenParenthesis | TokenKind::OpenBracket => {
                    has_lost_bracket |= self.partners[index] == 0;
                    inside_until = inside_until.max(self.partners[index] as usize);
                }
                TokenKind::Colon => in_type = index == start + 1 || self.tokens[start].text(self.text) != "show",
                TokenKind::Equal | TokenKind::In => in_type = false,
                _ => {}
            }
            index += 1;
            end = index;
        }
        end
    }

    /// Whether the line that starts here could only be a statement of its own.
    fn looks_like_statement(&self, start: usize) -> bool {
        let mut rest = &self.tokens[start..];
        while let [Token { kind: TokenKind::Name, .. }, Token { kind: TokenKind::Dot, .. }, after @ ..] = rest {
            rest = after;
        }
        let kind = |index: usize| rest.get(index).map_or(TokenKind::LineEnd, |token| token.kind);
        kind(0) == TokenKind::Name
            && match kind(1) {
                TokenKind::Name => !matches!(rest[1].text(self.text), "to" | "at" | "signed"),
                TokenKind::Text => {
                    matches!(kind(2), TokenKind::Equal | TokenKind::Colon) || rest[0].text(self.text) == "test"
                }
                TokenKind::Integer | TokenKind::Colon => true,
                TokenKind::OpenBrace => matches!(rest[0].text(self.text), "table" | "now"),
                second => second.is_assignment(),
            }
    }
}

/// Whether a statement runs on before a line that starts with this.
fn continues_line(kind: TokenKind) -> bool {
    use TokenKind::{And, Else, Minus, Or, Plus, Then, When};
    matches!(kind, Then | Else | When | And | Or | Plus | Minus)
}

/// Whether a statement runs on after a line that ends in this.
fn asks_for_more(kind: TokenKind) -> bool {
    use TokenKind::{Bar, Comma, DotDot, Else, Then};
    kind.is_infix() && kind != DotDot || kind.is_assignment() || matches!(kind, Comma | Then | Else | Bar)
}

/// The width of the spaces right before a token; a tab counts as four.
fn indent(text: &str, token: Token) -> usize {
    let spaces = text[..token.range().start].chars().rev().take_while(|&character| is_space(character));
    spaces.filter(|&space| space != '\u{feff}').map(|space| if space == '\t' { 4 } else { 1 }).sum()
}
