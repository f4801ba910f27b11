//! The outline of a file, the search for a declaration, and what each name of a file is.

use std::{ops::Range, sync::Arc};

use super::{Category, Workspace, describe::category};
use crate::{
    Place,
    source::{FileId, Origin, SourceFile, Span},
    syntax::{Content, Item, ItemKind, Member, MemberKind, Mode, Name, Rows, parse_file},
    words::entry_name,
};

/// A line of a file's outline.
pub(crate) struct Heading {
    pub name: String,
    /// The words before its name, such as `amend spell`.
    pub detail: String,
    pub category: Category,
    pub whole: Range<usize>,
    pub name_range: Range<usize>,
    pub children: Vec<Heading>,
}

/// How many declarations a search gives.
const MOST_FOUND: usize = 500;

impl Workspace {
    /// The declarations and amendments of a file.
    pub fn outline(&self, file: &Origin) -> Vec<Heading> {
        outline(&self.text(file).unwrap_or_default())
    }

    /// The declarations in the user's files whose names have the letters of `query`, in that order.
    pub fn search(&self, query: &str) -> Vec<(String, Category, Place)> {
        let query = query.to_lowercase();
        let open: Vec<_> = self.files.buffers.keys().cloned().map(Origin::Disk).collect();
        let in_file = |file: Origin| {
            let text = self.text(&file).unwrap_or_default();
            let source = Arc::new(SourceFile::new(self.book_files().name(&file), file, text));
            let with_children = |mut heading: Heading| {
                let children = std::mem::take(&mut heading.children);
                std::iter::once(heading).chain(children)
            };
            let headings = outline(&source.text).into_iter().flat_map(with_children);
            headings.map(move |found| {
                (found.name, found.category, Place { source: source.clone(), range: found.name_range })
            })
        };
        let fits = |name: &str| {
            let mut letters = name.chars().flat_map(char::to_lowercase);
            query.chars().all(|wanted| letters.any(|letter| letter == wanted))
        };
        self.files_nearby(&open)
            .into_iter()
            .flat_map(in_file)
            .filter(|(name, ..)| fits(name))
            .take(MOST_FOUND)
            .collect()
    }

    /// Each name of a file in order, with what it is and whether it is declared there.
    pub fn classified_names(&self, file: &Origin) -> Vec<(Range<usize>, Category, bool)> {
        let Some(document) = self.document(file) else { return Vec::new() };
        let classify = |name: &super::names::Occurrence| {
            let category = name.symbol().map_or(Category::Local, |symbol| category(document.program(), symbol));
            (name.span.range(), category, name.is_declaration())
        };
        document.occurrences().iter().map(classify).collect()
    }
}

fn outline(text: &str) -> Vec<Heading> {
    let items = parse_file(FileId::default(), text).0.items;
    items.iter().filter_map(heading).filter(|heading| !heading.name.trim().is_empty()).collect()
}

fn heading(item: &Item) -> Option<Heading> {
    let declare = &Mode::Declare;
    let (mode, word, name, category, children) = match &item.kind {
        ItemKind::Book { name, .. } => (declare, "book", name, Category::Book, Vec::new()),
        ItemKind::Value(mode, value) => (mode, "", &value.name, Category::Value, Vec::new()),
        ItemKind::Function(mode, function) => (mode, "fn", &function.name, Category::Function, Vec::new()),
        ItemKind::Kind(mode, kind) => {
            let entries = kind.entries.iter().map(|(name, _)| leaf(name, Category::Entry, name.span));
            (mode, "kind", &kind.name, Category::Kind, entries.chain(fields(&kind.body)).collect())
        }
        ItemKind::Entry(mode, entry) => (mode, &*entry.kind.text, &entry.name, Category::Entry, fields(&entry.body)),
        ItemKind::Entries { kind, rows } => (declare, "entries", kind, Category::Table, entries(rows)),
        ItemKind::Table(mode, table) => {
            (mode, if table.is_grid { "grid" } else { "table" }, &table.name, Category::Table, Vec::new())
        }
        ItemKind::Choice(mode, choice) => (mode, "choice", &choice.name, Category::Value, Vec::new()),
        ItemKind::Section(mode, section) => (mode, "section", &section.name, Category::Section, Vec::new()),
        ItemKind::Action(mode, action) => (mode, "action", &action.name, Category::Function, Vec::new()),
        ItemKind::Character { name, .. } => (declare, "character", name, Category::Character, Vec::new()),
        ItemKind::Test { title, .. } => {
            (declare, "test", &Name { text: title.text.clone(), span: title.span }, Category::Test, Vec::new())
        }
        _ => return None,
    };
    let verb = match mode {
        Mode::Declare => "",
        Mode::Amend => "amend",
        Mode::Replace => "replace",
    };
    Some(Heading { detail: format!("{verb} {word}").trim().to_owned(), children, ..leaf(name, category, item.span) })
}

fn leaf(name: &Name, category: Category, whole: Span) -> Heading {
    let (detail, children) = Default::default();
    Heading {
        name: name.text.to_string(),
        detail,
        category,
        whole: whole.range(),
        name_range: name.span.range(),
        children,
    }
}

fn fields(members: &[Member]) -> Vec<Heading> {
    let field = |member: &Member| match &member.kind {
        MemberKind::Value(value) => Some(leaf(&value.name, Category::Field, member.span)),
        MemberKind::Choice(_, choice) => Some(leaf(&choice.name, Category::Field, member.span)),
        MemberKind::Action(_, action) => {
            Some(Heading { detail: "action".into(), ..leaf(&action.name, Category::Function, member.span) })
        }
        _ => None,
    };
    members.iter().filter_map(field).collect()
}

fn entries(rows: &Rows) -> Vec<Heading> {
    let Rows::Written(rows) = rows else { return Vec::new() };
    let entries = rows.iter().skip(1).filter_map(|row| {
        let cell = row.kind.first()?;
        let Content::Words(words) = &cell.content else { return None };
        Some(leaf(&Name { text: entry_name(words), span: cell.span }, Category::Entry, row.span))
    });
    entries.filter(|entry| !entry.name.is_empty()).collect()
}
