//! Enters every declaration and amendment of the books into a program, and leaves their formulas for later.

mod actions;
mod books;
mod characters;
mod choices;
mod entries;
mod fields;
mod kinds;
mod saved_entries;
mod tables;
mod values;

use std::sync::OnceLock;

pub(super) use books::needs_levels;
pub(super) use characters::declare_characters_and_tests;

use smol_str::SmolStr;

use super::{
    Pending, Report,
    pending::{PendingFormula, Source},
    resolve::Resolver,
};
use crate::{
    check::finding::{HowToAmend, Sought},
    check::pending::PendingSection,
    load::Loaded,
    program::{About, BookId, Definition, DefinitionId, Formula, FormulaId, Owner, Program, Role, Section, Symbol},
    syntax::{Broken, Item, ItemKind, Mode, Name, SectionDecl, Text},
};

/// Declares all names but those of characters. Kinds and entries come first, since a `replace` decides which body an older entry has.
pub(super) fn declare<'a>(
    loaded: &'a Loaded,
    import: &mut super::Import,
    report: Report,
) -> (Program, Pending<'a>, Report) {
    let program = Program { sources: loaded.sources.clone(), ..Program::default() };
    let (pending, bodies, book) = Default::default();
    let mut declarer = Declarer { loaded, program, pending, report, bodies, book };
    declarer.declare_books();
    import.add_books(&mut declarer.program);
    declarer.declare_characters_for_rules();
    declarer.for_each_book(|declarer, items| {
        declarer.declare_kinds(items);
        declarer.declare_entries(items);
    });
    declarer.declare_built_in_fields();
    declarer.for_each_book(|declarer, items| {
        declarer.declare_kind_bodies();
        items.iter().for_each(|item| declarer.declare_item(item));
        declarer.declare_entry_bodies();
        items.iter().for_each(|item| declarer.amend_item(item));
    });
    declarer.finish_entries();
    declarer.demand_levels();
    (declarer.program, declarer.pending, declarer.report)
}

/// Builds a program, book by book.
struct Declarer<'a> {
    loaded: &'a Loaded,
    program: Program,
    pending: Pending<'a>,
    report: Report,
    /// The bodies of kinds and entries, which wait until all kinds and entries are known.
    bodies: entries::Bodies<'a>,
    /// The book being declared.
    book: BookId,
}

impl<'a> Declarer<'a> {
    fn for_each_book(&mut self, mut declare: impl FnMut(&mut Self, &[&'a Item])) {
        for (book, loaded) in self.program.ids().zip(&self.loaded.books) {
            self.book = book;
            declare(self, &loaded.files.iter().flat_map(|(_, file)| &file.items).collect::<Vec<_>>());
        }
    }

    fn declare_item(&mut self, item: &'a Item) {
        match &item.kind {
            ItemKind::Levels { mode: Mode::Declare, first, last } => self.declare_levels(item, *first, *last),
            ItemKind::Value(Mode::Declare, value) => self.declare_value(item, value),
            ItemKind::Function(Mode::Declare, function) => self.declare_function(item, function),
            ItemKind::Table(Mode::Declare, table) => self.declare_table(item, table),
            ItemKind::Columns(rows) => self.declare_columns(Owner::Sheet, false, rows),
            ItemKind::Choice(Mode::Declare, choice) => self.declare_choice(Owner::Sheet, choice, &item.doc),
            ItemKind::Action(Mode::Declare, action) => self.declare_action(Owner::Sheet, false, item, action),
            ItemKind::Section(Mode::Declare, section) => self.declare_section(item, section),
            _ => {}
        }
    }

    fn amend_item(&mut self, item: &'a Item) {
        match &item.kind {
            ItemKind::Levels { mode: Mode::Amend, first, last } => self.amend_levels(item, *first, *last),
            ItemKind::Value(Mode::Amend, value) => self.amend_value(item, value),
            ItemKind::Function(Mode::Amend, function) => self.amend_function(function),
            ItemKind::Table(Mode::Amend, table) => self.amend_table(table),
            ItemKind::Choice(Mode::Amend, choice) => self.amend_choice(item, choice),
            ItemKind::Action(Mode::Amend, action) => self.amend_action(Owner::Sheet, item, action),
            ItemKind::Section(Mode::Amend, section) => {
                let Self { program, report, book, .. } = self;
                let mut resolver = Resolver { program, book: *book, report };
                if let Some(id) =
                    resolver.require(&program.names.sections, &section.name, Symbol::Section, Sought::AmendedSection)
                {
                    relabel(&mut self.program[id].about, section.label.as_ref(), &None);
                    self.program[id].is_apart |= section.is_apart;
                    self.pending.sections.push(PendingSection {
                        section: id,
                        book: self.book,
                        amends: true,
                        written: section,
                    });
                }
            }
            _ => {}
        }
    }

    fn declare_section(&mut self, item: &Item, section: &'a SectionDecl) {
        let name = &section.name;
        let earlier = self.program.names.sections.get(&name.text).iter().map(|(_, id)| Symbol::Section(*id));
        if self.is_free(name, earlier.collect(), HowToAmend::Section) {
            let about = self.about(name, section.label.as_ref(), &item.doc);
            let id = self.program.add(Section {
                about,
                is_apart: section.is_apart,
                when: None,
                parts: Vec::new(),
                layout: Vec::new(),
                buttons: Vec::new(),
            });
            self.program.names.sections.declare(&name.text, self.book, id);
            self.pending.sections.push(PendingSection {
                section: id,
                book: self.book,
                amends: false,
                written: section,
            });
        }
    }

    fn resolver(&mut self) -> Resolver<'_, '_> {
        Resolver { program: &self.program, book: self.book, report: &mut self.report }
    }

    fn is_free(&mut self, name: &Name, earlier: Vec<Symbol>, amend: HowToAmend) -> bool {
        self.resolver().is_free(name, earlier.into_iter(), amend)
    }

    fn about(&self, name: &Name, label: Option<&Text>, doc: &Option<SmolStr>) -> About {
        let label = label.map(|label| label.text.clone());
        About { name: name.text.clone(), label, doc: doc.clone(), span: name.span, book: self.book }
    }

    /// Adds a definition that has no name to be found by, no type and no formula yet.
    fn define(&mut self, about: About, owner: Owner, role: Role) -> DefinitionId {
        let (ty, formula, extras) = Default::default();
        let (private, each_level, each_pick, in_play) = Default::default();
        self.program.add(Definition {
            about,
            owner,
            role,
            private,
            each_level,
            each_pick,
            in_play,
            ty,
            formula,
            extras,
        })
    }

    /// Adds a formula, to be checked later.
    fn formula(&mut self, definition: DefinitionId, holder: Owner, amends: bool, source: Source<'a>) -> FormulaId {
        let span = match &source {
            Source::Expression(expression) | Source::Allowed(expression) => expression.span,
            Source::Function(function) => function.body.span,
            Source::Cell(cell) => cell.span(),
            Source::Column(grid, column) => grid.header[*column].span(),
        };
        self.pending.formulas.push(Some(PendingFormula { definition, holder, amends, source }));
        self.program.add(Formula { span, book: self.book, body: OnceLock::new() })
    }

    /// Keeps the names of a statement with a syntax error from being reported as unknown.
    fn excuse(&mut self, broken: &Broken) {
        self.program.suspect_names.extend(broken.names.iter().cloned());
    }
}

/// Takes over the label that an amendment gives, and its description where there was none.
fn relabel(about: &mut About, label: Option<&Text>, doc: &Option<SmolStr>) {
    about.label = label.map(|label| label.text.clone()).or(about.label.take());
    about.doc = about.doc.take().or_else(|| doc.clone());
}
