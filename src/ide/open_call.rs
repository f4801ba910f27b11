//! The call whose arguments are being typed, as far as the tokens tell.

use std::ops::Range;

use itertools::Itertools;

use crate::syntax::{self, StatementTokens, Token, TokenKind};

/// A call whose parenthesis is open at the cursor.
pub(super) struct OpenCall {
    /// The name that is called. For `previous`, that of the function or the action in which it stands.
    pub callee: Range<usize>,
    /// Whether `do` or a dot stands before that name, so that it is no built-in function's.
    pub is_qualified: bool,
    /// The bytes of its arguments, up to the end of the token at the cursor.
    pub arguments: Range<usize>,
    /// How many arguments stand before the one at the cursor.
    pub position: usize,
    /// The name before the `=` of the argument at the cursor.
    pub named: Option<Range<usize>>,
    /// The names before the `=` of its arguments so far.
    pub all_named: Vec<Range<usize>>,
}

/// An open bracket: the position of its token, its commas so far, and the position of the last of all these.
struct Bracket {
    open: usize,
    commas: usize,
    last_sign: usize,
}

impl OpenCall {
    /// The innermost call at this byte. The head of a declaration is none.
    pub fn at(text: &str, offset: usize) -> Option<Self> {
        let syntax::Outline { tokens, statements } = syntax::outline(text);
        let last = tokens.iter().rposition(|token| !token.kind.is_trivia() && token.range().start < offset)?;
        let around = statements_around(&statements, last);
        let code =
            tokens[around.last()?.head.start..=last].iter().filter(|token| !token.kind.is_trivia()).collect_vec();
        let is_call = |bracket: &Bracket| {
            let (open, Some(name)) = (code[bracket.open], bracket.open.checked_sub(1).map(|name| code[name])) else {
                return false;
            };
            open.kind == TokenKind::OpenParenthesis
                && name.range().end == open.range().start
                && (name.kind == TokenKind::Name || name.text(text) == "previous")
        };
        let bracket = open_brackets(&code).into_iter().rfind(is_call)?;
        let name = code[bracket.open - 1];
        let word_before = bracket.open.checked_sub(2).map_or("", |before| code[before].text(text));
        let declared = |statement: &&StatementTokens| {
            let head = tokens[statement.head.clone()].iter().take(3).tuple_windows();
            head.filter(|(word, _)| matches!(word.text(text), "fn" | "action")).map(|(_, name)| name.range()).next()
        };
        let callee = match (word_before, name.text(text)) {
            ("fn" | "action", _) => return None,
            (_, "previous") => around.iter().rev().find_map(declared)?,
            _ => name.range(),
        };
        Some(Self {
            callee,
            is_qualified: matches!(word_before, "do" | "." | "?." | "::"),
            arguments: code[bracket.open].range().end..tokens[last].range().end,
            position: bracket.commas,
            all_named: (bracket.open + 2..code.len())
                .filter(|sign| code[*sign].text(text) == "=")
                .filter(|sign| open_brackets(&code[bracket.open..*sign]).len() == 1)
                .map(|sign| code[sign - 1].range())
                .collect(),
            named: match code[bracket.last_sign + 1..] {
                [name, sign, ..] if sign.text(text) == "=" => Some(name.range()),
                _ => None,
            },
        })
    }
}

/// The statements that hold a token, the outermost first.
fn statements_around(mut statements: &[StatementTokens], token: usize) -> Vec<&StatementTokens> {
    let mut around = Vec::new();
    while let Some(statement) = statements.iter().find(|statement| statement.tokens().contains(&token)) {
        around.push(statement);
        statements = statement.block.as_ref().map_or(&[], |block| &block.statements);
    }
    around
}

fn open_brackets(code: &[&Token]) -> Vec<Bracket> {
    let mut open = Vec::new();
    for (position, token) in code.iter().enumerate() {
        match (token.kind, open.last_mut()) {
            (TokenKind::OpenParenthesis | TokenKind::OpenBracket, _) => {
                open.push(Bracket { open: position, commas: 0, last_sign: position })
            }
            (TokenKind::CloseParenthesis | TokenKind::CloseBracket, _) => drop(open.pop()),
            (TokenKind::Comma, Some(bracket)) => (bracket.commas, bracket.last_sign) = (bracket.commas + 1, position),
            (TokenKind::CloseBrace, _) => open.clear(),
            _ => {}
        }
    }
    open
}
