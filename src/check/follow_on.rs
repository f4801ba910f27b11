//! Makes one finding of several that have one cause.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::{DeclarationFinding, Finding, FindingKind, LikelyCause, NameFinding, StatementFinding};
use crate::{
    load::bundled_books_declaring,
    program::{BookId, CharacterDecl, Program},
    source::Span,
    syntax::{self, Line, TokenKind},
};

/// Where a declaration hides an older one and is wrong as a new one, an amendment was meant. The error says so, in
/// place of the warning.
pub(super) fn merge_hiding(findings: &mut Vec<Finding>) {
    use DeclarationFinding::{Hides, Loop, MissingFields, NoFormula};
    let hides = |finding: &Finding| match &finding.kind {
        FindingKind::Declaration(Hides { name, older, amend, .. }) => {
            Some((finding.span, (name.clone(), *older, *amend)))
        }
        _ => None,
    };
    let hiding: FxHashMap<_, _> = findings.iter().filter_map(hides).collect();
    let mut merged = FxHashSet::default();
    for error in findings.iter_mut() {
        if let FindingKind::Declaration(Loop(_) | MissingFields { .. } | NoFormula { .. }) = error.kind
            && let Some((name, older, amend)) = hiding.get(&error.span).cloned()
        {
            error.likely_cause = Some(LikelyCause::HidesOlder { name, older, amend });
            merged.insert(error.span);
        }
    }
    findings.retain(|finding| hides(finding).is_none() || !merged.contains(&finding.span));
}

/// The error for a character that sets things although no book has declared anything, and so lacks a `use`.
pub(super) fn character_without_book(program: &Program, character: &CharacterDecl, body: &[Line]) -> Option<Finding> {
    let (about, built_in) = (&character.about, BookId::default());
    let lines = body.first()?.span.to(body.last()?.span);
    let is_alone = program.books.len() == 3
        && !program[about.book].incomplete
        && program.suspect_names.is_empty()
        && program.actions.is_empty()
        && program.definitions.iter().all(|definition| definition.about.book == built_in)
        && program.entries.iter().all(|entry| entry.about.book == built_in);
    let sets_something = body.iter().any(|line| !matches!(line.kind, syntax::LineKind::Let { .. }));
    (is_alone && sets_something).then(|| {
        let book = likeliest_book(program, lines);
        StatementFinding::CharacterWithoutBook { name: about.name.clone(), first_line: body[0].span, book }
            .at(about.span)
    })
}

/// The bundled book that declares the most of the names in a span.
fn likeliest_book(program: &Program, span: Span) -> Option<&'static str> {
    let text = program.sources.text(span);
    let names = syntax::tokens(text).into_iter().filter(|token| token.kind == TokenKind::Name);
    let games = |name| bundled_books_declaring(name, |book| !book.contains('.'));
    let counts = names.map(|token| token.text(text)).unique().flat_map(games).counts().into_iter();
    counts.max_by_key(|&(book, count)| (count, book)).map(|(book, _)| book)
}

/// Where every cell of a column is an unknown word, as the findings from `first` on say, it is a column of texts.
pub(super) fn merge_bare_words(findings: &mut Vec<Finding>, first: usize, cells: &[Span]) {
    use NameFinding::{CannotStandAlone, ForeignWord, Hyphenated, ItOutsideChoice, ThisOutsideEntry, Unknown};
    let is_bare_word = |(finding, cell): (&Finding, &Span)| {
        let FindingKind::Name(name) = &finding.kind else { return false };
        finding.span == *cell
            && matches!(
                name,
                Unknown { .. }
                    | Hyphenated { .. }
                    | ForeignWord { .. }
                    | CannotStandAlone { .. }
                    | ThisOutsideEntry
                    | ItOutsideChoice
            )
    };
    let own = &findings[first..];
    if cells.len() > 1 && own.len() == cells.len() && own.iter().zip(cells).all(is_bare_word) {
        findings.truncate(first + 1);
        findings[first].likely_cause = Some(LikelyCause::ColumnOfWords);
    }
}
