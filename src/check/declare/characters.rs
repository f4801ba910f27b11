//! Characters and tests. Nothing in a book depends on them, so they are declared on top of checked books.

use super::{
    Declarer,
    books::{about_book, broken_items},
};
use crate::{
    check::{Pending, Report, finding::HowToAmend, pending::PendingTest},
    load::Loaded,
    program::{BookId, CharacterDecl, Id, Program, Symbol},
    syntax::{Item, ItemKind},
};

/// Gives a program that shares what `books` declare, and has the files, the characters and the tests of `loaded`.
pub(in crate::check) fn declare_characters_and_tests<'a>(
    loaded: &'a Loaded,
    books: &Program,
    report: Report,
) -> (Program, Pending<'a>, Report) {
    let (mut program, (pending, bodies, book)) = (books.clone(), Default::default());
    program.sources = loaded.sources.clone();
    let mut declarer = Declarer { loaded, program, pending, report, bodies, book };
    for (position, unit) in
        loaded.books.iter().enumerate().filter(|(position, _)| loaded.has_only_characters(*position))
    {
        // The books may have been checked with another such file in this place.
        let book = &mut declarer.program.books[position];
        (book.about, book.origin) = (about_book(unit, BookId::at(position)), unit.origin.clone());
        broken_items(unit).for_each(|broken| declarer.excuse(broken));
        if broken_items(unit).any(|broken| broken.may_be_use) {
            let top = declarer.program.top();
            [BookId::at(position), top].into_iter().for_each(|book| declarer.program[book].incomplete = true);
        }
    }
    declarer.for_each_book(|declarer, items| items.iter().for_each(|item| declarer.declare_script(item)));
    (declarer.program, declarer.pending, declarer.report)
}

impl<'a> Declarer<'a> {
    /// Declares the names of the characters that a formula of a book may name. They are dropped once it is checked.
    pub(super) fn declare_characters_for_rules(&mut self) {
        let loaded = self.loaded;
        for (position, _) in loaded.seen_by_rules().into_iter().enumerate().filter(|(_, is_seen)| *is_seen) {
            self.book = BookId::at(position);
            for name in loaded.books[position].characters() {
                let about = self.about(name, None, &None);
                let id = self.program.add(CharacterDecl { about, script: Default::default() });
                self.program.character_names.declare(&name.text, self.book, id);
            }
        }
    }

    fn declare_script(&mut self, item: &'a Item) {
        match &item.kind {
            ItemKind::Character { name, label, body } => {
                let earlier = self.program.character_names.get(&name.text).iter().map(|(_, id)| Symbol::Character(*id));
                if self.is_free(name, earlier.collect(), HowToAmend::Character) {
                    let about = self.about(name, label.as_ref(), &item.doc);
                    let id = self.program.add(CharacterDecl { about, script: Default::default() });
                    self.program.character_names.declare(&name.text, self.book, id);
                    self.pending.characters.push(body);
                }
            }
            ItemKind::Test { title, character, body } => {
                let (book, character) = (self.book, character.as_ref());
                self.pending.tests.push(PendingTest { title, book, character, body });
            }
            _ => {}
        }
    }
}
