//! A sheet as plain data.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Action, Position};
use crate::{diagnostic::Diagnostic, dice::Dice, value::Value};

/// A character's sheet.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sheet {
    /// The character's name; nothing for a blank one.
    pub character: Option<String>,
    /// The character's label.
    pub title: String,
    /// The title of the game, and then those of its house rules.
    pub books: Vec<String>,
    /// The character's level, in a book that has levels.
    pub level: Option<u16>,
    /// Every value of the sheet by its name; nothing where it is unknown or has an error.
    pub values: IndexMap<String, Option<Value>>,
    /// The book's sections that have something to show; if it has no section, one that shows every value.
    pub sections: Vec<Section>,
    /// The errors and warnings of the books and of the character.
    pub diagnostics: Vec<Diagnostic>,
}

/// A section of a sheet.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// Its name.
    pub name: String,
    /// Its title.
    pub label: String,
    /// What it shows. A table without rows is left out.
    pub parts: Vec<Part>,
    /// The actions that its `do` items outside tables are buttons for. A section may have only these.
    pub actions: Vec<Action>,
    /// Whether it starts a new page on paper.
    #[serde(skip)]
    pub(crate) is_apart: bool,
}

impl Section {
    /// Its parts without the tables that have only buttons.
    #[cfg_attr(not(any(feature = "cli", feature = "web")), allow(dead_code))]
    pub(crate) fn printed_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| !matches!(part, Part::Table { columns, .. } if columns.is_empty()))
    }
}

/// What a section shows.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Part {
    /// Single values.
    #[non_exhaustive]
    Values {
        /// The values.
        values: Vec<Cell>,
    },
    /// A row for each distinct item of a list.
    #[non_exhaustive]
    Table {
        /// What the rows are, such as "Spell".
        label: String,
        /// The labels of the columns.
        columns: Vec<String>,
        /// The rows.
        rows: Vec<Row>,
    },
}

/// A row of a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The item.
    pub item: Value,
    /// The item in words.
    pub label: String,
    /// How often the list has it.
    pub count: usize,
    /// One cell for each column.
    pub cells: Vec<Cell>,
    /// The actions that the table's `do` items are buttons for.
    pub actions: Vec<Action>,
}

/// One value on a sheet.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cell {
    /// What it is.
    pub label: String,
    /// Its formula, as the section has it.
    pub formula: String,
    /// Its value, unless it is unknown or has an error.
    pub value: Option<Value>,
    /// The value in words, such as `+3` or `35 of 47`; `?` if it is unknown, and `error` if it has one.
    pub text: String,
    /// What an unknown value waits for.
    pub waits_for: Vec<String>,
    /// The maximum that the value is shown out of, if there is one and it is known.
    pub of: Option<Value>,
    /// The dice that a player throws for it, if the section names them and they are known.
    pub rolls: Option<Dice>,
    #[serde(skip)]
    pub(crate) position: Position,
    /// The maximum as a cell, which can be explained.
    #[serde(skip)]
    pub(crate) maximum: Option<Box<Cell>>,
}

impl Sheet {
    /// The sections that have more than buttons, as a printed sheet has them.
    #[cfg_attr(not(any(feature = "cli", feature = "web")), allow(dead_code))]
    pub(crate) fn printed_sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| section.printed_parts().next().is_some())
    }

    /// The actions that its sections and their rows have buttons for.
    pub(crate) fn buttons(&self) -> impl Iterator<Item = &Action> {
        self.sections.iter().flat_map(|section| {
            let rows =
                section.parts.iter().flat_map(|part| if let Part::Table { rows, .. } = part { &rows[..] } else { &[] });
            section.actions.iter().chain(rows.flat_map(|row| &row.actions))
        })
    }

    /// Whether neither the books nor the character have an error.
    pub fn is_legal(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
