//! What declaring leaves to be checked once every name is known.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    amendments::Amendment,
    rows::{CellRef, Grid},
};
use crate::{
    program::{ActionId, BookId, DefinitionId, EntryId, FormulaId, Owner, SectionId, TableId},
    source::Span,
    syntax::{ActionDecl, Expr, FunctionDecl, Line, Member, Name, SectionDecl, Text},
};

/// The parts of the books that hold formulas.
#[derive(Default)]
pub(super) struct Pending<'a> {
    pub formulas: Vec<Option<PendingFormula<'a>>>,
    pub tables: Vec<PendingTable<'a>>,
    pub clauses: Vec<PendingClause<'a>>,
    pub sections: Vec<PendingSection<'a>>,
    pub actions: Vec<PendingAction<'a>>,
    /// The body of each character.
    pub characters: Vec<&'a [Line]>,
    pub tests: Vec<PendingTest<'a>>,
    pub amendments_made: Vec<Amendment>,
    /// The header of the table whose row declares an entry.
    pub headers: FxHashMap<EntryId, Span>,
    /// The cells that leave a field of an entry empty.
    pub empty_cells: FxHashMap<(EntryId, DefinitionId), CellRef<'a>>,
    /// The fields that a statement with an error may have meant to give; `None` stands for all.
    pub excused: FxHashSet<(Owner, Option<DefinitionId>)>,
}

/// A formula and where it stands.
pub(super) struct PendingFormula<'a> {
    pub definition: DefinitionId,
    /// Whose fields its bare names may mean.
    pub holder: Owner,
    pub amends: bool,
    pub source: Source<'a>,
}

/// How a formula is written.
pub(super) enum Source<'a> {
    Expression(&'a Expr),
    Function(&'a FunctionDecl),
    /// What follows `in`.
    Allowed(&'a Expr),
    Cell(CellRef<'a>),
    /// A column of an unnamed table, by its position.
    Column(Rc<Grid<'a>>, usize),
}

/// The rows of a named table or a grid, or of an amendment of one.
pub(super) struct PendingTable<'a> {
    pub table: TableId,
    pub book: BookId,
    pub amends: bool,
    pub grid: Rc<Grid<'a>>,
    /// Each cell's column of the table, its row and column in `grid`, and its formula.
    pub cells: Vec<(DefinitionId, usize, usize, FormulaId)>,
}

/// An effect, a grant, a requirement, a `for` block or a `remove`.
pub(super) struct PendingClause<'a> {
    pub member: &'a Member,
    pub book: BookId,
    pub amends: bool,
    pub owner: Owner,
    /// The choice that it stands in.
    pub choice: Option<DefinitionId>,
}

/// A `section`, or an amendment of one.
pub(super) struct PendingSection<'a> {
    pub section: SectionId,
    pub book: BookId,
    pub amends: bool,
    pub written: &'a SectionDecl,
}

/// An `action` statement, and which version of which action it is.
pub(super) struct PendingAction<'a> {
    pub action: ActionId,
    pub version: usize,
    pub written: &'a ActionDecl,
}

/// A `test`.
pub(super) struct PendingTest<'a> {
    pub title: &'a Text,
    pub book: BookId,
    pub character: Option<&'a Name>,
    pub body: &'a [Line],
}
