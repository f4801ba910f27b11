//! Where a statement ends, and where it runs on into the next line.

use super::{ELSE_IF, ITEM_WORDS, indent};
use crate::syntax::lexer::{Token, TokenKind};

/// Where the statement at `start` ends, or its block starts. `partners` has the token that closes each bracket, or 0.
pub(super) fn end_of_head(text: &str, tokens: &[Token], partners: &[u32], start: usize) -> usize {
    let is_show = tokens[start].text(text) == "show";
    let mut head = Head { text, tokens, start, end: start, awaits_sign: is_show, ..Head::default() };
    let mut index = start;
    while let Some(token) = tokens.get(index) {
        let is_inside = index < head.brackets_end;
        match token.kind {
            TokenKind::OpenBrace => break,
            TokenKind::Semicolon if !is_inside => break,
            kind if kind.is_trivia() => {
                let next = (index..tokens.len()).find(|&next| !tokens[next].kind.is_trivia());
                let Some(next) = next.filter(|&next| head.runs_on(next)) else { break };
                index = next;
                continue;
            }
            TokenKind::OpenParenthesis | TokenKind::OpenBracket => {
                head.has_lost_bracket |= partners[index] == 0;
                head.brackets_end = head.brackets_end.max(partners[index] as usize);
            }
            TokenKind::Colon => head.in_type = index == start + 1 || !is_show,
            TokenKind::In if !is_inside => (head.in_type, head.awaits_sign) = (false, !head.has_sign),
            TokenKind::If => head.has_if = true,
            TokenKind::Equal if index > start + 2 && tokens[index - 2].kind == TokenKind::Let => {}
            kind if kind.is_assignment() && !is_inside => {
                (head.in_type, head.awaits_sign, head.has_sign) = (false, false, true);
            }
            _ => {}
        }
        index += 1;
        head.end = index;
    }
    head.end
}

/// What is known of a statement so far.
#[derive(Default)]
struct Head<'a> {
    text: &'a str,
    tokens: &'a [Token],
    start: usize,
    end: usize,
    /// The token that closes the outermost open bracket.
    brackets_end: usize,
    has_lost_bracket: bool,
    has_if: bool,
    /// Whether it has had its `=` or the sign of its effect.
    has_sign: bool,
    /// Whether it is in a formula that `=`, `:` or a block may still follow.
    awaits_sign: bool,
    in_type: bool,
    indent: Option<usize>,
}

impl Head<'_> {
    /// Whether the line that starts with this token belongs to the statement. Indents only matter after a mistake.
    fn runs_on(&mut self, next: usize) -> bool {
        let is_row = |index: usize| matches!(self.tokens[index].kind, TokenKind::RowBar | TokenKind::Divider);
        let (last, following) = (self.tokens[self.end - 1].kind, self.tokens[next]);
        if is_row(self.start) || is_row(next) || following.kind == TokenKind::OpenBrace {
            return false;
        }
        if next <= self.brackets_end || continues_line(following.kind) || following.kind.closes_bracket() {
            return true;
        }
        if asks_for_more(last) && !(self.in_type && last == TokenKind::QuestionQuestion) {
            return !self.looks_like_statement(next)
                || last != TokenKind::Comma && (self.awaits_sign || self.is_indented(next));
        }
        (self.has_lost_bracket || self.has_if && ELSE_IF.contains(&following.text(self.text))) && self.is_indented(next)
    }

    fn is_indented(&mut self, next: usize) -> bool {
        let own = *self.indent.get_or_insert_with(|| {
            let line_start = self.tokens[..self.start].iter().rposition(|token| token.kind == TokenKind::LineEnd);
            indent(self.text, self.tokens[line_start.map_or(0, |line_end| line_end + 1)])
        });
        indent(self.text, self.tokens[next]) > own
    }

    /// Whether the line that starts here could only be a statement of its own.
    fn looks_like_statement(&self, start: usize) -> bool {
        let mut rest = &self.tokens[start..];
        while let [Token { kind: TokenKind::Name, .. }, Token { kind: TokenKind::Dot, .. }, after @ ..] = rest {
            rest = after;
        }
        let kind = |index: usize| rest.get(index).map_or(TokenKind::LineEnd, |token| token.kind);
        let in_section = self.tokens[self.start].text(self.text) == "show";
        kind(0) == TokenKind::Name
            && match kind(1) {
                TokenKind::Name if in_section && rest[0].text(self.text) != "show" => {
                    !ITEM_WORDS.contains(&rest[1].text(self.text)) && rest[0].text(self.text) != "do"
                }
                TokenKind::Name => !matches!(rest[1].text(self.text), "to" | "at" | "signed" | "from"),
                TokenKind::Text | TokenKind::TextStart
                    if !in_section && ["warn", "say"].contains(&rest[0].text(self.text)) =>
                {
                    true
                }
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
pub(super) fn continues_line(kind: TokenKind) -> bool {
    use TokenKind::{And, Else, Minus, Or, Plus, Then, When};
    matches!(kind, Then | Else | When | And | Or | Plus | Minus)
}

/// Whether a statement runs on after a line that ends in this.
pub(super) fn asks_for_more(kind: TokenKind) -> bool {
    use TokenKind::{Bar, Comma, DotDot, Else, Then};
    kind.is_infix() && kind != DotDot || kind.is_assignment() || matches!(kind, Comma | Then | Else | Bar)
}
