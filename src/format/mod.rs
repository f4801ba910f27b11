//! Lays out a rule file in the one style. Only spaces, indents and pasted signs change; the author's lines stay.

mod indent;
mod page;
mod spacing;
mod table;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use indent::Indenter;
use page::Page;
use spacing::Spacer;

use crate::{
    Diagnostic,
    source::{Origin, SourceFile, Sources},
    syntax::{self, Context, StatementTokens, Token, TokenKind},
};

/// Formats the text of a rule file. `name` is the file's name, as messages are to show it.
///
/// Blocks are indented by two spaces, operators get a space on each side, and tables and the comments at the ends of
/// lines are aligned. Line breaks, comments, single blank lines, the kind of line end and a byte-order mark are kept.
/// The result means what the text meant, and formatting it again changes nothing.
///
/// ```
/// let text = rules::format("monk.rules", "class Monk{speed=30+level*5}").unwrap();
/// assert_eq!(text, "class Monk { speed = 30 + level * 5 }\n");
/// ```
///
/// # Errors
///
/// A text with syntax errors is not formatted, and gives those errors.
pub fn format(name: &str, text: &str) -> Result<String, Vec<Diagnostic>> {
    let mut sources = Sources::default();
    let file = sources.add(Arc::new(SourceFile::new(name.into(), Origin::Typed, text.into())));
    let (_, problems) = syntax::parse_file(file, text);
    if !problems.is_empty() {
        return Err(problems.iter().map(|problem| problem.locate(&sources)).collect());
    }
    let outline = syntax::outline(text);
    let mut printer = Printer { text, tokens: &outline.tokens, next: 0, page: Page::default() };
    printer.statements(&outline.statements, 0);
    printer.between(outline.tokens.len(), 0);
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    Ok(printer.page.finish(mark, syntax::line_end(text)))
}

/// Writes the tokens of a file onto a page, in their order. Indents are counted in steps.
struct Printer<'a> {
    text: &'a str,
    tokens: &'a [Token],
    /// The first token that is not yet written.
    next: usize,
    page: Page<'a>,
}

impl Printer<'_> {
    fn statements(&mut self, statements: &[StatementTokens], indent: usize) {
        for statement in statements {
            self.between(statement.head.start, indent);
            self.head(statement, indent);
            self.block(statement, indent);
        }
    }

    fn head(&mut self, statement: &StatementTokens, indent: usize) {
        let head = &self.tokens[statement.head.clone()];
        let written: Vec<Token> = head.iter().copied().filter(|token| !token.kind.is_trivia()).collect();
        let mut spacer = Spacer::new(self.text, &written, false);
        let mut indenter = Indenter::new(indent);
        for index in statement.head.clone().filter(|&index| !self.tokens[index].kind.is_trivia()) {
            let starts_line = index > self.next;
            let line_indent = indenter.advance(self.tokens[index].kind, starts_line);
            let is_closer = self.tokens[index].kind.closes_bracket();
            self.between(index, line_indent + usize::from(is_closer));
            let (has_space, word) = spacer.advance();
            self.page.write(line_indent, has_space, &word);
            self.next = index + 1;
        }
    }

    fn block(&mut self, statement: &StatementTokens, indent: usize) {
        let Some((block, close)) = statement.block.as_deref().and_then(|block| Some((block, block.close?))) else {
            return;
        };
        if self.tokens[self.next..block.open].iter().any(|token| token.kind != TokenKind::LineEnd) {
            self.between(block.open, indent);
        }
        self.page.write(indent, true, "{");
        self.next = block.open + 1;
        match block.context {
            Context::Rows => self.rows(statement, &block.statements, indent + 1),
            _ => self.statements(&block.statements, indent + 1),
        }
        self.between(close, indent + 1);
        self.page.write(indent, close > block.open + 1, "}");
        self.next = close + 1;
    }

    /// Writes the line ends, comments and `;` before a token.
    fn between(&mut self, until: usize, indent: usize) {
        for token in &self.tokens[self.next..until] {
            match token.kind {
                TokenKind::LineEnd => self.page.end_line(),
                TokenKind::Semicolon => self.page.write(indent, false, ";"),
                _ => self.page.comment(indent, token.text(self.text).trim_end_matches(syntax::is_space)),
            }
        }
        self.next = until;
    }
}
