//! An explanation in a player's words. It is made in three steps: a recorded formula becomes a
//! [`derivation::Derivation`], from which functions, `let` and the ways not taken are gone; a derivation becomes
//! [`draft::Draft`] lines; and those are unfolded, as deep as was asked for, into [`Reason`]s.

mod built_in;
mod calls;
mod chances;
mod conditions;
mod data;
mod derivation;
mod draft;
mod effects;
mod elsewhere;
mod extremes;
mod history;
mod items;
mod lines;
mod lists;
mod operators;
mod origins;
#[cfg(any(feature = "cli", feature = "pages"))]
pub(crate) mod outline;
mod part_sums;
mod phrases;
mod pools;
mod sharing;
mod side_lines;
mod sums;
mod switches;
mod terms;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod texts;
mod unfold;
mod values;
mod wording;

use std::rc::Rc;

pub use data::{Reason, ReasonOperation};
use derivation::{Scope, Shared, ValueKey};
use rustc_hash::{FxHashMap, FxHashSet};
#[cfg(feature = "pages")]
pub(crate) use wording::{lower_case, reads_as_an_adjective};

use super::Depth;
use crate::{
    eval::{Evaluator, Frame},
    limit::Limit,
    program::{Datum, DefinitionId, EntryId, PickId, Term},
    source::{FileId, Origin},
};

/// The reasons of a formula that runs in `frame` with these locals, and the limit that cut them short, if one did.
pub(super) fn reasons(
    evaluator: &mut Evaluator,
    term: &Term,
    frame: Frame,
    locals: &[Datum],
    depth: Depth,
) -> (Vec<Reason>, Option<Limit>) {
    let is_typed = evaluator.sources.file(term.span.file).origin == Origin::Typed;
    let mut scope = Scope::new(evaluator.step_of(frame.world), None);
    scope.bind_constants(locals, term.span);
    let mut reasoner = Reasoner {
        evaluator,
        shows_all: depth == Depth::All,
        typed_formula: is_typed.then_some(term.span.file),
        accounts: FxHashMap::default(),
        handed_on: FxHashMap::default(),
        single_facts: FxHashMap::default(),
        names_for_copies: FxHashMap::default(),
        introduced: FxHashSet::default(),
        unfolded: FxHashSet::default(),
        derived: 0,
        nesting: 0,
        lines: 0,
        limit: None,
    };
    let derivation = reasoner.run(term, frame, locals, &mut scope);
    let drafts = reasoner.lines_of_the_answer(&derivation);
    // An answer of one line only restates the question, so it does not use up a level.
    let levels = depth.levels().max(1) + usize::from(drafts.len() == 1 && depth.levels() > 1);
    let reasons = reasoner.unfold(drafts, levels, "");
    (reasons, reasoner.limit.or(evaluator.has_run_out_of_work().then_some(Limit::CharacterWork)))
}

/// Builds the reasons of one explanation.
struct Reasoner<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    /// Whether to show what is seldom of interest: effects that are far off, and conditions that nearly always hold.
    shows_all: bool,
    /// The formula that was asked about, if it was typed and so has no place worth naming.
    typed_formula: Option<FileId>,
    accounts: FxHashMap<ValueKey, Rc<values::Account>>,
    /// For each value that was looked into, the other value that it only hands on.
    handed_on: FxHashMap<ValueKey, Option<Shared>>,
    /// For each yes-or-no value that was looked into, the one fact that it stands for.
    single_facts: FxHashMap<ValueKey, Option<Shared>>,
    /// For each entry, its fields that only give `copies` another name.
    names_for_copies: FxHashMap<EntryId, Vec<DefinitionId>>,
    /// The picks that a line above names in full, so that their entry's label is enough from there on.
    introduced: FxHashSet<PickId>,
    /// The values whose reasons stand further up.
    unfolded: FxHashSet<ValueKey>,
    /// How many terms have been derived, and how many are being derived inside each other.
    derived: usize,
    nesting: usize,
    /// How many reasons have been made.
    lines: usize,
    /// The first limit that was met.
    limit: Option<Limit>,
}
