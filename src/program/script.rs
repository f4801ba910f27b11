//! Characters and tests, after checking.

use std::{ops::RangeInclusive, sync::Arc};

use smol_str::SmolStr;

use super::{About, BookId, CharacterId, Setting, Term};
use crate::{source::Span, syntax::Change};

/// A declared character.
#[derive(Clone, Debug)]
pub(crate) struct CharacterDecl {
    pub about: About,
    pub script: Arc<Script>,
}

/// The body of a character or a test, or the lines of `--set`.
#[derive(Debug, Default)]
pub(crate) struct Script {
    pub lines: Vec<ScriptLine>,
    /// The formulas of its `let` names, which are the first locals of every later formula.
    pub lets: Vec<Term>,
    /// The head and the levels of each `level` block.
    pub blocks: Vec<(Span, RangeInclusive<i64>)>,
    /// Whether one of its lines has an error that the checker reported.
    pub broken: bool,
    /// Whether it is not even known what such a line sets.
    pub has_lost_lines: bool,
}

/// A line that sets an input or a choice.
#[derive(Debug)]
pub(crate) struct ScriptLine {
    pub span: Span,
    pub when: When,
    pub change: Change,
    pub setting: Setting,
    /// How many `let` names it sees.
    pub lets: usize,
}

/// The block that a line stands in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum When {
    Outside,
    Levels(RangeInclusive<i64>),
    Now,
    /// A line of `--set`: *now*, or the last level if it sets an `each level` name.
    Latest,
}

/// A `test`.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub title: SmolStr,
    pub span: Span,
    pub book: BookId,
    pub character: Option<CharacterId>,
    pub script: Arc<Script>,
    pub expectations: Arc<[(Span, Expectation)]>,
    /// Whether the checker found an error in it.
    pub broken: bool,
}

/// An `expect` or a `do` line.
#[derive(Debug)]
pub(crate) enum Expectation {
    /// The condition, and how many `let` names it sees.
    Holds(Term, usize),
    Legal,
    Illegal(SmolStr),
    Warned(SmolStr),
    /// The action is done. Its formulas see so many `let` names.
    Done {
        call: super::ActionCall,
        throws: Option<Term>,
        lets: usize,
    },
    Said(SmolStr),
    Refused(SmolStr),
}
