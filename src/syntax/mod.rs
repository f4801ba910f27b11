//! From text to a tree. Parsing never fails: it gives a tree and every syntax error.
//!
//! `lexer` makes tokens, `outline` cuts them into statements, `grammar` reads each statement, and `build` makes its
//! part of the tree. Where a statement cannot be read, `mistake` says why. Spans count the bytes as they were saved.

mod action;
mod build;
mod expression;
mod grammar;
mod lexer;
mod mistake;
mod outline;
mod reading;
mod tree;

#[cfg(test)]
pub(crate) mod tests;

pub(crate) use action::*;
use build::{Builder, MOST_ERRORS};
pub(crate) use expression::*;
pub(crate) use lexer::{Token, TokenKind, is_space, line_end};
pub(crate) use mistake::{arguments_without_parentheses, foreign_dice, misplaced_keyword};
pub(crate) use outline::{Context, ITEM_WORDS, KEYWORDS, Outline, RESERVED, StatementTokens};
pub(crate) use reading::*;
use smol_str::SmolStr;
pub(crate) use tree::*;

use crate::{diagnostic::Problem, order::Reorder, source::FileId};

/// Parses a whole file.
pub(crate) fn parse_file(file: FileId, text: &str) -> (File, Vec<Problem>) {
    let (mut items, problems, namings) =
        parse_statements(file, text, Context::Top, |builder, statement| builder.item(statement));
    if let Some(last) = problems.get(MOST_ERRORS) {
        let unread = Broken { names: Vec::new(), may_be_use: true };
        items.push(Item { doc: None, span: last.span, kind: ItemKind::Broken(unread) });
    }
    (File { items, namings }, problems)
}

/// Parses a character's body, without its braces.
pub(crate) fn parse_lines(file: FileId, text: &str) -> (Vec<Line>, Vec<Problem>) {
    let (lines, problems, _) =
        parse_statements(file, text, Context::Lines, |builder, statement| builder.line(statement));
    (lines, problems)
}

/// The books that a typed formula or a typed line names.
pub(crate) fn namings_in_typed(text: &str) -> Vec<Naming> {
    let (tokens, file) = (formula_tokens(text), FileId::default());
    let mut builder = Builder::new(file, text, &tokens);
    builder.formula_of(&tokens);
    let (.., of_lines) = parse_statements(file, text, Context::Lines, |builder, statement| builder.line(statement));
    [builder.namings.into_inner(), of_lines].concat()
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

/// A text as it is written in a rule file.
pub(crate) fn quoted(text: &str) -> String {
    let escaped =
        ["\\", "\"", "{", "}"].iter().fold(text.to_owned(), |text, sign| text.replace(sign, &format!("\\{sign}")));
    format!("\"{}\"", escaped.replace('\n', "\\n"))
}

/// Every token of a file, comments and line ends included, with its keywords marked.
pub(crate) fn tokens(text: &str) -> Vec<Token> {
    outline(text).tokens
}

/// The tokens of a file, and where its statements and blocks lie among them.
pub(crate) fn outline(text: &str) -> Outline {
    Outline::new(text, lexer::lex(text), Context::Top)
}

fn formula_tokens(text: &str) -> Vec<Token> {
    let mut tokens = lexer::lex(text);
    tokens.retain(|token| !token.kind.is_trivia());
    outline::mark_formula_keywords(text, &mut tokens);
    tokens
}

/// Trusts the braces as they stand, unless there are errors and the indentation explains them better.
fn parse_statements<T: Send>(
    file: FileId,
    text: &str,
    context: Context,
    build: fn(&mut Builder<'_>, &StatementTokens) -> T,
) -> (Vec<T>, Vec<Problem>, Vec<Naming>) {
    let parse = |tokens| build_all(file, text, &Outline::new(text, tokens, context), build);
    let tokens = lexer::lex(text);
    let as_written = parse(tokens.clone());
    if as_written.1.is_empty() {
        return as_written;
    }
    let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
    let is_balanced = count(TokenKind::OpenBrace) == count(TokenKind::CloseBrace);
    let most_errors = if is_balanced { (as_written.1.len() - 1) / 2 } else { as_written.1.len() };
    let mended = outline::mend_braces(text, &tokens).map(parse);
    let (statements, mut problems, namings) =
        mended.filter(|mended| mended.1.len() <= most_errors).unwrap_or(as_written);
    problems.reorder_by_key(|problem| problem.span);
    if let Some(next) = problems.get(MOST_ERRORS).map(|problem| problem.span) {
        problems.truncate(MOST_ERRORS);
        problems.push(mistake::too_many_errors(next, MOST_ERRORS));
    }
    (statements, problems, namings)
}

/// Builds the statements, those of a large file side by side. Those with errors are built again in their order.
fn build_all<T: Send>(
    file: FileId,
    text: &str,
    outline: &Outline,
    build: fn(&mut Builder<'_>, &StatementTokens) -> T,
) -> (Vec<T>, Vec<Problem>, Vec<Naming>) {
    let new_builder = || Builder::new(file, text, &outline.tokens);
    #[cfg(feature = "parallel")]
    if outline.statements.len() > 1_000 {
        use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

        use rayon::prelude::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};
        let failures = AtomicUsize::new(0);
        let build_one = |builder: &mut Builder<'_>, statement| {
            let statement = (failures.load(Relaxed) <= MOST_ERRORS).then(|| build(builder, statement));
            // The one builder that goes through all statements collects what they name.
            if builder.problems.is_empty() && builder.namings.take().is_empty() {
                return statement;
            }
            failures.fetch_add(usize::from(!builder.problems.is_empty()), Relaxed);
            builder.forget_errors();
            None
        };
        let built: Vec<_> = outline.statements.par_iter().with_min_len(250).map_init(new_builder, build_one).collect();
        let (mut builder, mut built) = (new_builder(), built.into_iter());
        let reuse = |builder: &mut Builder<'_>, statement: &StatementTokens| {
            let known = built.next().flatten().filter(|_| !builder.follows_an_error());
            known.unwrap_or_else(|| build(builder, statement))
        };
        return (builder.all(&outline.statements, reuse), builder.problems, builder.namings.into_inner());
    }
    let mut builder = new_builder();
    (builder.all(&outline.statements, build), builder.problems, builder.namings.into_inner())
}
