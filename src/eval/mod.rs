//! The evaluation graph: lazy, memoised and incremental. It knows the program, and nothing of syntax.

mod actions;
mod built_in;
mod chance;
mod changes;
mod choices;
mod compare;
mod crossing;
mod dice_functions;
mod fault;
mod foreign_picks;
mod formulas;
mod grants;
mod graph;
mod held;
mod history;
mod interpret;
mod ledger;
mod line_mistake;
mod nesting;
mod ordering;
mod owned;
mod pick_set;
mod picks;
mod pool_survey;
mod pools;
mod printed;
mod refresh;
mod sheets;
mod show;
mod stacking;
mod throws;
mod timeline;
mod trace;
mod whole;
mod work;
mod world;

pub(crate) use fault::{Awaited, Fault, Outcome};
pub(crate) use formulas::Frame;
pub(crate) use grants::Grants;
pub(crate) use graph::{Check, Footprint, Graph};
pub(crate) use held::Holding;
pub(crate) use history::{ChoiceSlot, Chosen, History, NOW, Step};
pub(crate) use ledger::{Ledger, LedgerLine, Start, Status};
pub(crate) use line_mistake::LineMistake;
pub(crate) use pick_set::PickSet;
pub(crate) use printed::Supposition;
pub(crate) use sheets::Company;
pub(crate) use show::{Style, signed};
pub use throws::Throws;
pub(crate) use timeline::{ScriptLayer, at_step};
pub(crate) use trace::{Elsewhere, Provenance, Trace};
#[cfg(feature = "pages")]
pub(crate) use work::Limited;
pub(crate) use world::{ChosenCopies, Situation, Trial, World, WorldId};

use crate::{
    diagnostic::Problem,
    limit::Work,
    program::{Datum, Program, SheetId},
    source::Sources,
};

/// Computes one character's values. It is made for one question; what it learns stays in the [`Graph`].
pub(crate) struct Evaluator<'a> {
    pub program: &'a Program,
    /// The program's files, and then the formulas that were typed.
    pub sources: &'a Sources,
    pub history: &'a History,
    /// Whose program, sources and history those are. It is another character while one is being read.
    sheet: SheetId,
    /// Those of the character who is being computed.
    own: (&'a Program, &'a Sources, &'a History),
    graph: &'a mut Graph,
    /// The locals of all formulas that are running.
    locals: Vec<Datum>,
    /// The work of the value being computed.
    work: Work,
    /// The work of all values computed for this question.
    total_work: usize,
    /// The first error of work that ran out.
    limit_met: Option<Box<Problem>>,
    /// The results of the calls that the value being computed has made.
    calls: formulas::Calls,
    recorder: Option<trace::Recorder>,
    /// Where `throw` gets its results, while a formula of an action runs.
    throws: Option<Box<Throws>>,
}

impl<'a> Evaluator<'a> {
    /// An evaluator for the character with this history.
    pub fn new(program: &'a Program, sources: &'a Sources, history: &'a History, graph: &'a mut Graph) -> Self {
        let (locals, total_work, limit_met, calls, recorder, throws) = Default::default();
        Self {
            program,
            sources,
            history,
            sheet: SheetId::default(),
            own: (program, sources, history),
            graph,
            locals,
            work: Work::new(),
            total_work,
            limit_met,
            calls,
            recorder,
            throws,
        }
    }
}
