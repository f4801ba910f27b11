//! Sections, after checking.

use smol_str::SmolStr;

use super::{About, ActionId, DefinitionId, Generator, Notation, Term, Type};
use crate::source::Span;

/// A `section`, with what its amendments add.
#[derive(Debug)]
pub(crate) struct Section {
    pub about: About,
    /// Whether it starts a new page on paper.
    pub is_apart: bool,
    /// The `when` of its declaration.
    pub when: Option<Generator>,
    /// Its `show` lines.
    pub parts: Vec<Part>,
    /// When and how often each of them is shown.
    pub layout: Vec<Placement>,
    /// Its `do` items, each with the position of its `show` line among the parts.
    pub buttons: Vec<(usize, Button)>,
}

/// A `do` item.
#[derive(Debug)]
pub(crate) struct Button {
    pub span: Span,
    /// The pick whose action it is, unless that is the sheet's.
    pub owner: Option<Term>,
    /// The actions that have its name. A pick has at most one of them.
    pub actions: Vec<ActionId>,
    pub label: Option<SmolStr>,
}

/// Where the `show` lines of a section stand.
#[derive(Debug)]
pub(crate) enum Placement {
    /// One of the section's parts, by its position.
    Part(usize),
    /// What a `for` block repeats, or what a `when` guards.
    Group(Vec<Generator>, Vec<Placement>),
}

/// A `show` line. The names of the `for` blocks around it are the first locals of its formulas.
#[derive(Debug)]
pub(crate) enum Part {
    Values(Vec<Shown>),
    /// A list, and columns that have the row's item as their last parameter and, if it is an entry, as `this`.
    Table(Box<Shown>, Vec<Shown>),
}

/// One value or column of a section, or the list of a table.
#[derive(Debug)]
pub(crate) struct Shown {
    pub label: String,
    /// The label that a table's line gives it.
    pub title: Option<Term>,
    pub term: Term,
    pub ty: Type,
    pub notation: Notation,
    /// What follows `of`.
    pub maximum: Option<Box<Shown>>,
    /// What follows `rolls`.
    pub rolls: Option<Term>,
    /// The definition that it merely reads.
    pub definition: Option<DefinitionId>,
    /// How many names the `for` blocks around it bind.
    pub bound_names: usize,
    /// The one of those whose field it reads, if that is to be named in its label.
    pub owner_in_label: Option<usize>,
}

impl Shown {
    /// The formulas of its cell: the value, the maximum and the dice.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        [&self.term].into_iter().chain(self.maximum.as_ref().map(|maximum| &maximum.term)).chain(&self.rolls)
    }
}

impl Section {
    /// The `do` items of one of its parts.
    pub fn buttons_of(&self, part: usize) -> impl Iterator<Item = &Button> {
        let first = self.buttons.partition_point(|(own, _)| *own < part);
        self.buttons[first..].iter().take_while(move |(own, _)| *own == part).map(|(_, button)| button)
    }

    /// Every formula that it has.
    pub fn terms(&self) -> Vec<&Term> {
        let (mut generators, mut placements) = (Vec::from_iter(&self.when), Vec::from_iter(&self.layout));
        while let Some(placement) = placements.pop() {
            if let Placement::Group(own, inside) = placement {
                generators.extend(own);
                placements.extend(inside);
            }
        }
        let shown = self.parts.iter().flat_map(|part| match part {
            Part::Values(values) => None.into_iter().chain(values),
            Part::Table(list, columns) => Some(&**list).into_iter().chain(columns),
        });
        let of_lines = shown.flat_map(|shown| shown.terms().chain(&shown.title));
        of_lines.chain(generators.into_iter().map(|(Generator::For(term) | Generator::If(term))| term)).collect()
    }
}
