//! What the checker notes for editors.
#![cfg_attr(not(feature = "ide"), allow(dead_code))]

use smol_str::SmolStr;

use super::{DefinitionId, KindId, Owner, Program, Symbol, Type};
use crate::source::Span;

/// The name that stands in for what is about to be typed. The checker notes a [`CursorContext`] wherever it looks this up.
pub(crate) const CURSOR: &str = "TheCursorStandsHere";

/// The notes on a part of a program.
#[derive(Debug, Default)]
pub(crate) struct EditingNotes {
    /// Each use of a declared name.
    pub references: Vec<(Span, Symbol)>,
    pub locals: Vec<LocalUse>,
    pub cursor_contexts: Vec<CursorContext>,
    /// The fields that are lacking, by the place of their error.
    pub missing_fields: Vec<(Span, Vec<DefinitionId>)>,
}

/// A parameter, or a name of `let` or `for`, where it is bound or read.
#[derive(Debug)]
pub(crate) struct LocalUse {
    pub span: Span,
    pub bound_at: Span,
    pub ty: Type,
}

/// What could stand in the place of [`CURSOR`].
#[derive(Debug)]
pub(crate) enum CursorContext {
    /// Any name of a formula.
    Formula {
        holder: Owner,
        locals: Vec<(SmolStr, Type)>,
        expected: Option<Type>,
        reads_sheet: bool,
        amends: bool,
    },
    Fields(Owner),
    Entries(KindId),
    /// An action of one of these.
    Actions(Vec<Owner>),
    Symbols(Vec<Symbol>),
    /// What another character has, whether or not this book sees it.
    OfCharacter(Vec<Symbol>),
    /// Names that may have no declaration, such as `Int` and the fields of dice.
    Words(Vec<SmolStr>),
}

impl Program {
    /// Each use of a declared name, if the notes were asked for.
    pub fn references(&self) -> impl Iterator<Item = (Span, Symbol)> {
        self.editing.iter().flat_map(|notes| &notes.references).copied()
    }

    /// Where each local is bound, if the notes were asked for.
    #[cfg(feature = "pages")]
    pub fn bindings(&self) -> impl Iterator<Item = Span> {
        let locals = self.editing.iter().flat_map(|notes| &notes.locals);
        locals.filter(|local| local.span == local.bound_at).map(|local| local.span)
    }

    /// What could stand in the place of the cursor, each time that the checker met it.
    pub fn cursor_contexts(&self) -> Vec<&CursorContext> {
        self.editing.iter().flat_map(|notes| &notes.cursor_contexts).collect()
    }
}
