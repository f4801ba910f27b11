//! What an entry does and demands while it is taken.

use std::sync::OnceLock;

use super::{BookId, DefinitionId, EntryId, Generator, KindId, Owner, Term};
use crate::{source::Span, syntax::Operation};

/// An effect on a value.
#[derive(Debug)]
pub(crate) struct Effect {
    pub clause: Clause,
    pub operation: Operation,
    pub definition: DefinitionId,
    /// For a field: the entry that has it, and the kind that this entry is known to be of.
    pub target: Option<(Term, KindId)>,
    pub amount: Term,
    pub bonus: Option<EntryId>,
    pub when: Option<Term>,
}

/// A `grant`.
#[derive(Debug)]
pub(crate) struct Grant {
    pub clause: Clause,
    /// Each is a pick, a list of picks, or `none`.
    pub picks: Vec<Term>,
    pub when: Option<Term>,
}

/// A `require`.
#[derive(Debug)]
pub(crate) struct Requirement {
    pub clause: Clause,
    /// The choice that it stands in. Its parameter is then `it`, and `this` is the choice's owner.
    pub choice: Option<DefinitionId>,
    pub each_level: bool,
    pub condition: Term,
    pub message: Option<Term>,
}

/// A `warn`.
#[derive(Debug)]
pub(crate) struct Advice {
    pub clause: Clause,
    pub message: Term,
    pub when: Option<Term>,
}

/// What effects, grants, requirements and advice share.
#[derive(Debug)]
pub(crate) struct Clause {
    pub owner: Owner,
    pub span: Span,
    pub book: BookId,
    /// The `for` blocks around it, outermost first.
    pub generators: Vec<Generator>,
    /// The `remove` that drops it.
    pub removed: OnceLock<Span>,
}
