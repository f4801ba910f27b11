//! What the checker notes for editors, besides the uses of declared names.
#![cfg_attr(not(feature = "lsp"), allow(dead_code))]

use smol_str::SmolStr;

use super::{KindId, Owner, Symbol, Type};
use crate::source::Span;

/// The name that stands in for what is about to be typed. The checker notes a [`CursorContext`] wherever it looks this up.
pub(crate) const CURSOR: &str = "TheCursorStandsHere";

/// The notes of one program.
#[derive(Debug, Default)]
pub(crate) struct EditingNotes {
    pub locals: Vec<LocalUse>,
    pub cursor_contexts: Vec<CursorContext>,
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
    Symbols(Vec<Symbol>),
    /// Names that may have no declaration, such as `Int` and the fields of dice.
    Words(Vec<SmolStr>),
}
