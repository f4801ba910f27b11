//! Makes one diagnostic of several that have one cause.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::{
    diagnostic::{Code, Problem},
    load::bundled_book_declaring,
    program::{BookId, CharacterDecl, Program},
    source::{Sources, Span},
    syntax::{self, Line, TokenKind},
};

/// Where a declaration hides an older one and is wrong as a new one, an amendment was meant. The error says so, in
/// place of the warning.
pub(super) fn merge_hiding(problems: &mut Vec<Problem>) {
    let warnings = problems.iter().filter(|problem| problem.code == Code::Hides && !problem.related.is_empty());
    let mut hiding: FxHashMap<_, _> = warnings.map(|warning| (warning.span, (warning.clone(), false))).collect();
    for error in problems.iter_mut().filter(|problem| matches!(problem.code, Code::Loop | Code::MissingField)) {
        let Some((warning, is_merged)) = hiding.get_mut(&error.span) else { continue };
        error.note = "this is a new declaration, and hides the older one".into();
        error.related.push((warning.related[0].0, "the older one".into()));
        if error.code == Code::MissingField {
            error.help.clone_from(&warning.help);
        }
        *is_merged = true;
    }
    problems
        .retain(|problem| problem.code != Code::Hides || hiding.get(&problem.span).is_none_or(|(_, merged)| !merged));
}

/// The error for a character that sets things although no book has declared anything, and so lacks a `use`.
pub(super) fn character_without_book(program: &Program, character: &CharacterDecl, body: &[Line]) -> Option<Problem> {
    let (about, built_in) = (&character.about, BookId::default());
    let lines = body.first()?.span.to(body.last()?.span);
    let is_alone = program.books.len() == 3
        && !program[about.book].incomplete
        && program.suspect_names.is_empty()
        && program.definitions.iter().all(|definition| definition.about.book == built_in)
        && program.entries.iter().all(|entry| entry.about.book == built_in);
    let sets_something = body.iter().any(|line| !matches!(line.kind, syntax::LineKind::Let { .. }));
    (is_alone && sets_something).then(|| {
        let book = likeliest_book(program, lines).map_or("\"my_game.rules\"", String::as_str);
        Problem::error(Code::UnknownName, about.span, format!("Nothing says which game `{}` is for", about.name))
            .related(body[0].span, "no book is loaded that has these names")
            .help(format!(
                "Name the book at the top of the file, as in `use {book}`. `rules books` lists the bundled ones."
            ))
    })
}

/// The bundled book that declares the most of the names in a span.
fn likeliest_book(program: &Program, span: Span) -> Option<&'static String> {
    let text = program.sources.text(span);
    let names = syntax::tokens(text).into_iter().filter(|token| token.kind == TokenKind::Name);
    let books = names.map(|token| token.text(text)).unique().flat_map(bundled_book_declaring);
    let counts = books.filter(|book| !book.contains('.')).counts().into_iter();
    counts.max_by_key(|&(book, count)| (count, book)).map(|(book, _)| book)
}

/// Where every cell of a column is an unknown word, as the problems from `first` on say, it is a column of texts.
pub(super) fn merge_bare_words(problems: &mut Vec<Problem>, first: usize, cells: &[Span], sources: &Sources) {
    let is_bare_word = |(problem, cell): (&Problem, &Span)| problem.code == Code::UnknownName && problem.span == *cell;
    let own = &problems[first..];
    if cells.len() > 1 && own.len() == cells.len() && own.iter().zip(cells).all(is_bare_word) {
        let word = sources.text(cells[0]);
        problems.truncate(first + 1);
        problems[first].note = "nor is any other word of this column a name".into();
        problems[first].fix = None;
        problems[first].help = Some(format!("A text stands in quotes, also in a table: `\"{word}\"`."));
    }
}
