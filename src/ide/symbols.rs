//! The outline of a file, and what each of its names is.

use std::ops::Range;

use super::{Category, Workspace, describe::category};
use crate::{
    source::{FileId, Origin, Span},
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

impl Workspace {
    /// The declarations and amendments of a file.
    pub fn outline(&self, file: &Origin) -> Vec<Heading> {
        outline(&parse_file(FileId::default(), &self.text(file).unwrap_or_default()).0.items)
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

pub(super) fn outline(items: &[Item]) -> Vec<Heading> {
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
