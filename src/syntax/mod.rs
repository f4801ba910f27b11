//! From text to a tree. Parsing never fails: it gives a tree and every syntax error.
//!
//! `lexer` makes tokens, `outline` cuts them into statements, `grammar` reads each statement, and `build` makes its
//! part of the tree. Where a statement cannot be read, `mistake` says why. Spans count the bytes as they were saved.

mod build;
mod expression;
mod grammar;
mod lexer;
mod mistake;
mod outline;
mod tree;

#[cfg(test)]
mod tests;

use build::Builder;
pub(crate) use expression::*;
pub(crate) use lexer::{Token, TokenKind};
pub(crate) use outline::{Context, KEYWORDS, RESERVED};
use outline::{Cut, Outline};
use smol_str::SmolStr;
pub(crate) use tree::*;

use crate::{diagnostic::Problem, source::FileId};

/// Parses a whole file.
pub(crate) fn parse_file(file: FileId, text: &str) -> (File, Vec<Problem>) {
    let (items, problems) = parse_statements(file, text, Context::Top, |builder, cut| builder.item(cut));
    (File { items }, problems)
}

/// Parses a character's body, without its braces.
pub(crate) fn parse_lines(file: FileId, text: &str) -> (Vec<Line>, Vec<Problem>) {
    parse_statements(file, text, Context::Lines, |builder, cut| builder.line(cut))
}

/// Parses a formula that stands alone. After an error it is [`ExprKind::Invalid`].
pub(crate) fn parse_expression(file: FileId, text: &str) -> (Expr, Vec<Problem>) {
    let tokens = formula_tokens(text);
    let mut builder = Builder::new(file, text, &tokens);
    (builder.formula_of(&tokens), builder.problems)
}

/// Parses a table's key that stands alone, if it is one.
pub(crate) fn parse_key(file: FileId, text: &str) -> Option<Key> {
    let tokens = formula_tokens(text);
    let mut builder = Builder::new(file, text, &tokens);
    Some(builder.key(&tokens)).filter(|_| builder.problems.is_empty())
}

/// How a file starts, which says whether it is a unit of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum UnitHeader {
    /// `book NAME`; the name keeps its dots.
    Book(SmolStr),
    /// `use`, or a `book` whose name is missing.
    Use,
    None,
}

/// Looks at the first line of a file that has more than a comment.
pub(crate) fn unit_header(text: &str) -> UnitHeader {
    let mut tokens = lexer::lex_first_line(text);
    outline::mark_keywords(text, &mut tokens, Context::Top, false);
    let Some((first, rest)) = tokens.split_first().filter(|(first, _)| first.kind == TokenKind::Keyword) else {
        return UnitHeader::None;
    };
    let parts = rest.iter().zip([TokenKind::Name, TokenKind::Dot].into_iter().cycle());
    let name: SmolStr = parts.map_while(|(token, kind)| (token.kind == kind).then(|| token.text(text))).collect();
    match first.text(text) {
        "book" if !name.is_empty() => UnitHeader::Book(name),
        "book" | "use" => UnitHeader::Use,
        _ => UnitHeader::None,
    }
}

/// Whether the text can be written as a name.
pub(crate) fn is_name(text: &str) -> bool {
    lexer::lex(text) == [Token::new(TokenKind::Name, 0..text.len())]
}

/// Every token of a file, comments and line ends included, with its keywords marked.
pub(crate) fn tokens(text: &str) -> Vec<Token> {
    Outline::new(text, lexer::lex(text), Context::Top).tokens
}

fn formula_tokens(text: &str) -> Vec<Token> {
    let mut tokens = lexer::lex(text);
    tokens.retain(|token| !token.kind.is_trivia());
    tokens
}

/// Trusts the braces as they stand, unless there are errors and the indentation explains them better.
fn parse_statements<T: Send>(
    file: FileId,
    text: &str,
    context: Context,
    build: fn(&mut Builder<'_>, &Cut) -> T,
) -> (Vec<T>, Vec<Problem>) {
    let parse = |tokens| build_all(file, text, &Outline::new(text, tokens, context), build);
    let as_written = parse(lexer::lex(text));
    if as_written.1.is_empty() {
        return as_written;
    }
    let mended = outline::mend_braces(text, &lexer::lex(text)).map(parse);
    let (statements, mut problems) = mended.filter(|mended| mended.1.len() <= as_written.1.len()).unwrap_or(as_written);
    problems.sort_by_key(|problem| problem.span);
    (statements, problems)
}

/// Builds the statements, those of a large file side by side.
fn build_all<T: Send>(
    file: FileId,
    text: &str,
    outline: &Outline,
    build: fn(&mut Builder<'_>, &Cut) -> T,
) -> (Vec<T>, Vec<Problem>) {
    let build_some = |cuts: &[Cut]| {
        let mut builder = Builder::new(file, text, &outline.tokens);
        (cuts.iter().map(|cut| build(&mut builder, cut)).collect::<Vec<T>>(), builder.problems)
    };
    #[cfg(feature = "parallel")]
    if outline.statements.len() > 1_000 {
        use rayon::prelude::{ParallelIterator, ParallelSlice};
        let parts: Vec<_> = outline.statements.par_chunks(250).map(build_some).collect();
        let mut all = (Vec::with_capacity(outline.statements.len()), Vec::new());
        for (statements, problems) in parts {
            all.0.extend(statements);
            all.1.extend(problems);
        }
        return all;
    }
    build_some(&outline.statements)
}
