//! The search for a declaration, in the user's files and in the bundled books that they use.

use std::{collections::BTreeSet, sync::Arc};

use itertools::Itertools;

use super::{Category, Workspace, describe::category, names::declarations, symbols::outline};
use crate::{
    Place,
    load::{Loading, is_workbook},
    order::Ordered,
    source::{FileId, Origin, SourceFile},
    syntax::{ItemKind, parse_file},
};

/// A declaration that was found.
pub(crate) struct Found {
    pub name: String,
    pub category: Category,
    /// The declaration that it stands in, or its bundled book.
    pub container: Option<String>,
    pub place: Place,
}

/// How many declarations a search gives.
const MOST_FOUND: usize = 500;

impl Workspace {
    /// The declarations whose names have the letters of `query` in that order. The closest names come first, and
    /// among equals the user's own.
    pub fn search(&self, query: &str) -> Vec<Found> {
        let query = query.to_lowercase();
        let open = self.files.buffers.keys().cloned().map(Origin::Disk).collect_vec();
        let mut units: BTreeSet<_> = open.iter().map(|file| self.unit_of(file)).collect();
        let mut all = Vec::new();
        for file in self.files_nearby(&open) {
            let text = self.text(&file).unwrap_or_default();
            let items = parse_file(FileId::default(), &text).0.items;
            let used = items.iter().filter_map(|item| match &item.kind {
                ItemKind::UseBook(name) => Loading::new(&self.files).named_book(&file, &name.text, name.span).ok(),
                _ => None,
            });
            units.extend(used.filter(|book| matches!(book, Origin::Bundled(_))));
            let source = Arc::new(SourceFile::new(self.book_files().name(&file), file, text));
            for heading in outline(&items) {
                let children = heading.children.iter().map(|child| (child, Some(heading.name.clone())));
                all.extend([(&heading, None)].into_iter().chain(children).map(|(it, container)| Found {
                    name: it.name.clone(),
                    category: it.category,
                    container,
                    place: Place { source: source.clone(), range: it.name_range.clone() },
                }));
            }
        }
        all.extend(units.into_iter().flat_map(|unit| self.bundled_declarations(unit)));
        let fitting = all.into_iter().filter_map(|found| Some((distance(&query, &found.name)?, found)));
        let closest_first = fitting.ordered_by_key(|(distance, _)| *distance).map(|(_, found)| found);
        let key = |it: &Found| (it.place.source.origin.clone(), it.place.range.start, it.name.clone());
        closest_first.unique_by(key).take(MOST_FOUND).collect()
    }

    /// What the bundled books of a unit declare, where an editor can show it.
    fn bundled_declarations(&self, unit: Origin) -> Vec<Found> {
        let Some(analysis) = self.analysis(unit, None) else { return Vec::new() };
        let program = analysis.program();
        let found = |symbol| {
            let about = program.about(symbol);
            let (book, place) = (&program[about.book], program.sources.place(about.span));
            let is_shown = matches!(place.source.origin, Origin::Bundled(_)) && !is_workbook(place.file());
            (is_shown && !place.range.is_empty()).then(|| Found {
                name: about.name.to_string(),
                category: category(program, symbol),
                container: Some(book.about.name.to_string()),
                place,
            })
        };
        let of_book = |about: &crate::program::About| {
            let place = program.sources.place(about.span);
            (matches!(place.source.origin, Origin::Bundled(_)) && !place.range.is_empty()).then(|| Found {
                name: about.name.to_string(),
                category: Category::Book,
                container: None,
                place,
            })
        };
        let books = program.books.iter().filter_map(|book| of_book(&book.about));
        books.chain(declarations(program).filter_map(found)).collect()
    }
}

/// How far a name is from a query in small letters, if it has those letters in that order.
fn distance(query: &str, name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    let mut letters = name.chars();
    let has_letters = query.chars().all(|wanted| letters.any(|letter| letter == wanted));
    [name == query, name.starts_with(query), name.contains(query), has_letters].iter().position(|holds| *holds)
}
