//! The loaded books as a static reference that opens from disk.

mod action_lines;
mod actions;
mod addresses;
mod clauses;
mod code;
mod definitions;
mod entries;
#[cfg(feature = "web")]
mod folder;
mod grid;
mod kinds;
mod mentions;
mod overview;
mod printed;
mod progression;
mod progression_table;
mod rows;
mod search;
mod tables;
mod words;

use std::cell::RefCell;

#[cfg(feature = "web")]
pub(crate) use folder::{Refusal, write};
use itertools::Itertools;
use maud::{Markup, html};

use self::{
    addresses::{Addresses, Chapter},
    mentions::Mentions,
};
use crate::{
    Rulebook,
    eval::{Evaluator, Limited},
    order::Ordered,
    program::{About, BookId, KindId, Program, Symbol},
    source::Span,
};

/// The name of the first page.
pub(crate) const INDEX: &str = "index.html";

/// One file of a reference. No two names differ only in case.
pub(crate) struct File {
    pub name: String,
    pub text: String,
}

/// Every file of the reference of books that have no errors, and were loaded with their references.
pub(crate) fn files(rulebook: &Rulebook) -> Limited<Vec<File>> {
    let (program, mut blank) = (rulebook.program(), rulebook.blank_character());
    let game = || rulebook.titles().into_iter().next();
    let reference = Reference {
        program,
        title: game().unwrap_or_else(|| program[rulebook.0.root].about.label()),
        addresses: Addresses::new(program),
        mentions: Mentions::new(program),
        clauses: clauses::by_owner(program),
        actions: actions::by_owner(program),
        names: program.references().ordered_by_key(|(span, _)| *span).collect(),
        bindings: program.bindings().ordered().collect(),
        evaluator: RefCell::new(blank.evaluator()),
    };
    let navigation = reference.navigation();
    let page = |name: &str, heading: &str, content| reference.page(name, heading, &navigation, content);
    let mut files = vec![
        File {
            name: "reference.css".into(),
            text: [super::BASE_STYLE, include_str!("../assets/reference.css")].concat(),
        },
        File { name: "reference.js".into(), text: include_str!("../assets/reference.js").into() },
        File { name: "search.js".into(), text: reference.search_index() },
        page(INDEX, "Contents", reference.overview()),
    ];
    let addresses = &reference.addresses;
    files.extend(addresses.chapters().map(|chapter| page(chapter.file(), chapter.title(), reference.chapter(chapter))));
    files.extend(addresses.kinds().map(|(kind, name)| page(name, &program[kind].about.label(), reference.kind(kind))));
    reference.evaluator.borrow().limited(files)
}

/// What all pages of one reference share.
struct Reference<'a> {
    program: &'a Program,
    title: String,
    addresses: Addresses,
    mentions: Mentions,
    clauses: clauses::ClausesByOwner<'a>,
    actions: actions::ActionsByOwner,
    /// Each use of a name, by its place.
    names: Vec<(Span, Symbol)>,
    /// Each name of a local, where it is bound, in order.
    bindings: Vec<Span>,
    evaluator: RefCell<Evaluator<'a>>,
}

impl Reference<'_> {
    fn page(&self, name: &str, heading: &str, navigation: &Markup, content: Markup) -> File {
        let head = html! {
            link rel="stylesheet" href="reference.css";
            script defer src="search.js" {}
            script defer src="reference.js" {}
        };
        let body = html! {
            header.bar {
                a href=(INDEX) { (self.title) }
                form #search-form role="search" hidden {
                    input #search-box type="search" aria-label="Search the rules" placeholder="Search (press /)" autocomplete="off";
                    div #search-panel hidden { p #search-count role="status" {} ul #search-results {} }
                }
            }
            main {
                @if content.0.contains(r#"class="formula""#) {
                    label.switch { input #show-formulas type="checkbox"; " Show the formulas" }
                }
                (content)
            }
            nav aria-label="Pages" { (navigation) }
        };
        File {
            name: name.into(),
            text: super::document(&format!("{heading} · {}", self.title), head, body).into_string(),
        }
    }

    fn navigation(&self) -> Markup {
        html! {
            ul { @for chapter in self.addresses.chapters() { li { a href=(chapter.file()) { (chapter.title()) } } } }
            (self.kind_tree(None))
        }
    }

    /// The child kinds of a kind, or those without a parent, each with its own children.
    fn kind_tree(&self, parent: Option<KindId>) -> Markup {
        let children = self.addresses.children(parent);
        html! {
            @if !children.is_empty() {
                ul { @for &kind in children {
                    li { (self.link(Symbol::Kind(kind))) (crate::stack::deeper(|| self.kind_tree(Some(kind)))) }
                } }
            }
        }
    }

    fn chapter(&self, chapter: Chapter) -> Markup {
        let files = self.addresses.members(chapter).iter().chunk_by(|symbol| self.program.about(**symbol).span.file);
        html! {
            h1 { (chapter.title()) }
            @for (file, members) in &files {
                h2.file { (self.program.sources.file(file).name) }
                @for &symbol in members {
                    @match symbol {
                        Symbol::Table(table) => (self.table(table)),
                        Symbol::Action(action) => (self.action(action)),
                        Symbol::Definition(definition) => (self.definition(definition)),
                        _ => {}
                    }
                }
            }
        }
    }

    /// A declaration under its label, with its description, its place and all that names it.
    fn article(&self, symbol: Symbol, content: Markup) -> Markup {
        let about = self.program.about(symbol);
        html! {
            article id=[self.addresses.anchor(symbol)] {
                header {
                    h3 { (about.label()) }
                    @if about.name != about.label() { code { (about.name) } }
                    (self.mark(about.book))
                    small { (self.program.sources.place(about.span)) }
                }
                (description(about))
                (content)
                (self.mentions_of(symbol))
            }
        }
    }

    /// The mark of a book, if it is a house rule.
    fn mark(&self, book: BookId) -> Markup {
        let book = &self.program[book];
        html! { @if book.is_house_rule { " " (super::house_rule_mark(&book.about.label())) } }
    }

    /// The book in which a piece of a file stands.
    fn book_at(&self, span: Span) -> BookId {
        self.program.ids().find(|book: &BookId| self.program[*book].files.contains(&span.file)).unwrap_or_default()
    }
}

/// The `##` lines of a declaration, with what stands in backquotes as code.
fn description(about: &About) -> Markup {
    html! {
        @for paragraph in about.doc.iter().flat_map(|doc| doc.split("\n\n")) {
            p { (super::prose(paragraph)) }
        }
    }
}

/// One line of a list of facts; nothing if there is nothing to say.
fn fact(label: &str, content: Markup) -> Markup {
    html! { @if !content.0.is_empty() { dt { (label) } dd { (content) } } }
}

/// Pieces with commas between them.
fn with_commas(pieces: impl IntoIterator<Item = Markup>) -> Markup {
    html! { @for (position, piece) in pieces.into_iter().enumerate() { @if position > 0 { ", " } (piece) } }
}
