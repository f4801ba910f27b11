//! The books themselves, and their `levels`.

use super::Declarer;
use crate::{
    check::{
        amendments::{AmendedThing, Amendment},
        finding::{AmendmentFinding, DeclarationFinding, Finding, FormulaFinding, LevelUse},
    },
    limit::Limit,
    load::{LoadedBook, STD, book_folder},
    program::{About, Book, BookId, Id, Levels, Owner, Role, Type},
    source::{Origin, Span},
    syntax::{Broken, Item, ItemKind, Name},
};

impl Declarer<'_> {
    /// Adds each loaded book, and last the one that sees them all.
    pub(super) fn declare_books(&mut self) {
        let count = self.loaded.books.len() + 1;
        for (position, loaded) in self.loaded.books.iter().enumerate() {
            let used = || loaded.uses.iter().map(|used| &self.program.books[*used]);
            let sees = |other| other == 0 || other == position || used().any(|book| book.sees[other]);
            let is_game = |book: &Book| !book.about.name.starts_with(&format!("{STD}."));
            let has_rules = !self.loaded.has_only_characters(position);
            let book = Book {
                about: about_book(loaded, BookId::at(position)),
                origin: loaded.origin.clone(),
                has_rules,
                files: loaded.files.iter().map(|(file, _)| *file).collect(),
                sees: (0..count).map(sees).collect(),
                is_house_rule: loaded.on_top || used().any(is_game),
                is_on_top: loaded.on_top,
                incomplete: loaded.incomplete
                    || (has_rules && broken_items(loaded).any(|broken| broken.may_be_use))
                    || used().any(|book| book.incomplete),
            };
            self.program.books.push(book);
            if has_rules {
                broken_items(loaded).for_each(|broken| self.excuse(broken));
                self.report_misplaced_book_lines(loaded);
            }
        }
        let incomplete = self.program.books.iter().any(|book| book.incomplete);
        let (about, files) = Default::default();
        let sees = vec![true; count];
        let top = Book {
            about,
            origin: Origin::Typed,
            has_rules: false,
            files,
            sees,
            is_house_rule: true,
            is_on_top: false,
            incomplete,
        };
        self.program.books.push(top);
    }

    fn report_misplaced_book_lines(&mut self, loaded: &LoadedBook) {
        for (number, (_, file)) in loaded.files.iter().enumerate() {
            for (position, item) in file.items.iter().enumerate() {
                if matches!(item.kind, ItemKind::Book { .. })
                    && (number, position) != (0, 0)
                    && !matches!(file.items[0].kind, ItemKind::Broken(_))
                {
                    self.report.add(DeclarationFinding::BookLineNotFirst.at(item.span));
                }
            }
        }
    }

    pub(super) fn declare_levels(&mut self, item: &Item, first: i64, last: Option<i64>) {
        if let Some(levels) = &self.program.levels {
            let finding = if levels.book == self.book {
                DeclarationFinding::LevelsTwice { first: levels.span }
            } else {
                DeclarationFinding::LevelsOfOtherBook { first: levels.span }
            };
            self.report.add(finding.at(item.span));
            return self.set_levels(item, first, last);
        }
        self.set_levels(item, first, last);
        let name = Name { text: "level".into(), span: Span { end: item.span.start + 5, ..item.span } };
        if let Some(level) = self.define_named(&name, None, &item.doc, Owner::Sheet, Role::Level) {
            self.program[level].ty = Type::Int.into();
        }
    }

    pub(super) fn amend_levels(&mut self, item: &Item, first: i64, last: Option<i64>) {
        if self.program.levels.is_some() {
            self.pending.amendments_made.push(Amendment::outright(AmendedThing::Levels, self.book, item.span));
            self.set_levels(item, first, last);
        } else if !self.program[self.book].incomplete {
            self.report.add(AmendmentFinding::NoLevels.at(item.span));
            self.declare_levels(item, first, last);
        }
    }

    fn set_levels(&mut self, item: &Item, first: i64, last: Option<i64>) {
        if first != 1 || last.is_some_and(|last| last < 1) {
            self.report.add(DeclarationFinding::LevelsNotFromOne.at(item.span));
        } else if let Err(limit) = Limit::Levels.check(last.unwrap_or(1)) {
            self.report.add(DeclarationFinding::TooManyLevels(limit).at(item.span));
        }
        self.program.levels = Some(Levels { last: last.filter(|last| *last >= 1), span: item.span, book: self.book });
    }

    /// Reports the first `each level` of books that have no levels.
    pub(super) fn demand_levels(&mut self) {
        let program = &self.program;
        let first = program.definitions.iter().find(|definition| definition.each_level);
        if let Some(finding) = first.and_then(|first| needs_levels(program, first.about.span, LevelUse::EachLevel)) {
            self.report.add(finding);
        }
    }
}

/// A book's name, title and description: those of its `book` line, or else the name of its file or folder.
pub(super) fn about_book(loaded: &LoadedBook, book: BookId) -> About {
    let first = loaded.files.first();
    if let Some(Item { kind: ItemKind::Book { name, label }, doc, .. }) = first.and_then(|(_, file)| file.items.first())
    {
        let label = label.as_ref().map(|label| label.text.clone());
        return About { name: name.text.clone(), label, doc: doc.clone(), span: name.span, book };
    }
    let place = book_folder(&loaded.origin).unwrap_or_else(|| loaded.origin.clone());
    let name = place.path().file_stem().unwrap_or_default().to_string_lossy().into();
    About { name, span: first.map(|(file, _)| Span::new(*file, 0..0)).unwrap_or_default(), book, ..About::default() }
}

/// The statements at the top level of a book that have a syntax error.
pub(super) fn broken_items(loaded: &LoadedBook) -> impl Iterator<Item = &Broken> {
    let items = loaded.files.iter().flat_map(|(_, file)| &file.items);
    items.filter_map(|item| if let ItemKind::Broken(broken) = &item.kind { Some(broken) } else { None })
}

/// The error for something that needs levels, unless the books have them or may have meant to.
pub(in crate::check) fn needs_levels(program: &crate::program::Program, span: Span, used: LevelUse) -> Option<Finding> {
    let excused = program[program.top()].incomplete || program.suspect_names.contains("level");
    (program.levels.is_none() && !excused).then(|| FormulaFinding::NeedsLevels(used).at(span))
}
