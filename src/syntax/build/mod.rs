//! Builds the tree from what the grammar matched, and keeps what it can of a broken statement.

mod action;
mod broken;
mod formula;
mod item;
mod line;
mod literal;
mod member;
mod naming;
mod operator;
mod reading;
mod table;

use smol_str::SmolStr;

use super::{
    Statement,
    grammar::{self, Failure, Node, Rule},
    lexer::{Token, TokenKind, is_space},
    mistake::{self, Mistake},
    outline::{Block, StatementTokens, indent},
};
use crate::{
    diagnostic::Problem,
    limit::Limit,
    source::{FileId, Span},
};

/// Turns statements into their part of the tree, and collects their errors.
pub(super) struct Builder<'a> {
    file: FileId,
    text: &'a str,
    tokens: &'a [Token],
    /// The number of blocks around the statement that is being built.
    depth: usize,
    /// The indent of the statement before, if that was broken: lines further right are taken to be the rest of it.
    failed_indent: Option<usize>,
    pub problems: Vec<Problem>,
    pub namings: std::cell::RefCell<Vec<super::Naming>>,
}

/// A text with more errors than this is not read to its end.
pub(super) const MOST_ERRORS: usize = 500;

/// A part of a formula, or the error that makes the whole formula invalid.
type Built<T> = Result<T, Box<Problem>>;

impl<'a> Builder<'a> {
    /// A builder for the statements that lie among these tokens.
    pub fn new(file: FileId, text: &'a str, tokens: &'a [Token]) -> Self {
        let (problems, namings) = Default::default();
        Self { file, text, tokens, depth: 0, failed_indent: None, problems, namings }
    }

    /// Whether the last statement had an error, so that the next may only be the rest of it.
    #[cfg(feature = "parallel")]
    pub fn follows_an_error(&self) -> bool {
        self.failed_indent.is_some()
    }

    /// Goes on as if no statement had had an error.
    #[cfg(feature = "parallel")]
    pub fn forget_errors(&mut self) {
        self.failed_indent = None;
        self.problems.clear();
    }

    /// Reads a statement by a rule. Where only its formula is broken, the rest of it is still built.
    fn statement<T>(
        &mut self,
        statement: &StatementTokens,
        rule: Rule,
        build: impl FnOnce(&mut Self, Node<'_>, Option<&Block>) -> T,
        broken: impl FnOnce(super::Broken) -> T,
    ) -> Statement<T> {
        let block = statement.block.as_deref();
        let head = self.head(statement);
        let text = self.text;
        let indent = || indent(text, head[0]);
        let failed_indent = self.failed_indent.take();
        let is_row = matches!(head[0].kind, TokenKind::RowBar | TokenKind::Divider);
        if failed_indent.is_some_and(|failed| (indent() > failed || is_row) && self.starts_line(statement)) {
            self.failed_indent = failed_indent;
            return Statement {
                doc: None,
                span: self.span_of_statement(statement),
                kind: broken(self.continuation(statement)),
            };
        }
        let (mut failed_indent, is_cut_short) = (None, block.is_none() && self.is_followed_by_operator(statement));
        let kind = match grammar::read(rule, self.text, &head, self.depth) {
            // The next line reports its operator. Half a formula would only bring errors of its own.
            Ok(_) if is_cut_short && matches!(head[0].text(text), "require" | "expect") => {
                broken(self.continuation(statement))
            }
            Ok(_) if is_cut_short && let Some(shortened) = broken::without_formula(&head, head.len()) => {
                match grammar::read(rule, self.text, &shortened, self.depth) {
                    Ok(parse) => build(self, parse.root(), None),
                    Err(_) => broken(self.continuation(statement)),
                }
            }
            Ok(parse) => {
                self.check_separator(statement);
                build(self, parse.root(), block)
            }
            Err(failure) => {
                failed_indent = (block.is_none() && self.starts_line(statement)).then(indent);
                self.report(rule, &head, &failure);
                let shortened = broken::without_formula(&head, failure.at);
                match shortened.as_deref().and_then(|tokens| grammar::read(rule, self.text, tokens, self.depth).ok()) {
                    Some(parse) => build(self, parse.root(), None),
                    None => broken(self.broken(statement, &head, &failure)),
                }
            }
        };
        self.failed_indent = failed_indent;
        Statement { doc: self.doc(statement), span: self.span_of_statement(statement), kind }
    }

    /// Says why tokens could not be read by a rule.
    fn report(&mut self, rule: Rule, tokens: &[Token], failure: &Failure) {
        self.problems.push(Mistake { file: self.file, text: self.text, tokens, rule, failure }.describe());
    }

    /// Builds statements one after the other, until there are too many errors.
    pub fn all<T>(
        &mut self,
        statements: &[StatementTokens],
        mut build: impl FnMut(&mut Self, &StatementTokens) -> T,
    ) -> Vec<T> {
        let mut built = Vec::with_capacity(statements.len());
        built.extend(
            statements
                .iter()
                .map_while(|statement| (self.problems.len() <= MOST_ERRORS).then(|| build(self, statement))),
        );
        built
    }

    /// Whether the next line starts with an operator, and so is meant to go on with this statement.
    fn is_followed_by_operator(&self, statement: &StatementTokens) -> bool {
        let next = self.tokens[statement.head.end..].iter().find(|token| !token.kind.is_trivia());
        // `//` at the start of a line is far more often meant as a comment.
        next.is_some_and(|next| next.kind.is_infix() && next.kind != TokenKind::SlashSlash)
    }

    fn starts_line(&self, statement: &StatementTokens) -> bool {
        self.tokens[..statement.head.start].last().is_none_or(|before| before.kind == TokenKind::LineEnd)
    }

    /// A statement's tokens as the grammar reads them: no comments or line ends, and a block as its first brace.
    fn head(&self, statement: &StatementTokens) -> Vec<Token> {
        let mut head = Vec::with_capacity(statement.head.len() + 1);
        head.extend(self.tokens[statement.head.clone()].iter().filter(|token| !token.kind.is_trivia()));
        head.extend(statement.block.as_ref().map(|block| self.tokens[block.open]));
        head
    }

    /// Builds each statement of a block, if there is one, and reports its missing braces.
    fn body<T>(&mut self, block: Option<&Block>, build: impl FnMut(&mut Self, &StatementTokens) -> T) -> Vec<T> {
        let Some(block) = block else { return Vec::new() };
        let open = self.tokens[block.open];
        if Limit::Nesting.check(self.depth + 1).is_err() {
            self.problems.push(mistake::too_deep(self.span(open)));
            return Vec::new();
        }
        self.depth += 1;
        let statements = operator::with_stack(|| self.all(&block.statements, build));
        self.depth -= 1;
        let last_block = block.statements.last().and_then(|statement| statement.block.as_ref());
        if last_block.is_none_or(|inner| inner.close.is_some()) {
            self.problems.extend(mistake::missing_brace(self.file, self.text, self.tokens, block));
        }
        statements
    }

    /// The `}` that stands right before a statement on its line.
    fn unseparated_brace(&self, statement: &StatementTokens) -> Option<Token> {
        let before = self.tokens[..statement.head.start].last().filter(|_| statement.above.is_empty());
        before.copied().filter(|token| token.kind == TokenKind::CloseBrace)
    }

    fn check_separator(&mut self, statement: &StatementTokens) {
        if let Some(brace) = self.unseparated_brace(statement) {
            self.problems
                .push(mistake::missing_separator(self.span(brace), self.span(self.tokens[statement.head.start])));
        }
    }

    fn doc(&self, statement: &StatementTokens) -> Option<SmolStr> {
        let mut lines =
            self.tokens[statement.above.clone()].iter().filter(|token| token.kind == TokenKind::Doc).peekable();
        lines.peek()?;
        let words = lines.map(|token| &token.text(self.text)[2..]);
        let words = words.map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end_matches(is_space));
        Some(words.collect::<Vec<_>>().join("\n").into())
    }

    fn span(&self, token: Token) -> Span {
        Span { file: self.file, start: token.start, end: token.end }
    }

    /// From the first of some tokens to the last.
    fn span_of(&self, tokens: &[Token]) -> Span {
        let (first, last) = (tokens.first(), tokens.last());
        Span { file: self.file, start: first.map_or(0, |it| it.start), end: last.map_or(0, |it| it.end) }
    }

    fn span_of_statement(&self, statement: &StatementTokens) -> Span {
        self.span_of(&self.tokens[statement.tokens()])
    }
}
