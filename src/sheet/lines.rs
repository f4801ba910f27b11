//! Which `show` lines a character's sheet has, and the values in them.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::{
    eval::{Evaluator, Fault, Frame, Outcome},
    program::{Datum, Generator, Placement, Section, Shown, Term},
};

/// The work that each turn of a `for` block counts as, so that a block repeats its lines at most 10,000 times.
const WORK_OF_A_TURN: usize = 1_000;

/// What the formulas of a `show` line see: the names of the `for` blocks around it, and in a table the row's item.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LineScope {
    pub locals: Vec<Datum>,
    is_row: bool,
}

impl LineScope {
    /// The scope of a table's row.
    pub fn with_row(&self, item: &Datum) -> Self {
        Self { locals: self.locals.iter().chain([item]).cloned().collect(), is_row: true }
    }

    /// The item, if this is a table's row.
    pub fn item(&self) -> Option<&Datum> {
        self.locals.last().filter(|_| self.is_row)
    }

    /// Where its formulas run.
    pub fn frame(&self, evaluator: &mut Evaluator) -> Frame {
        Frame { this: self.item().and_then(Datum::pick), ..Frame::of_sheet(evaluator.now()) }
    }

    /// The value of one of the line's formulas.
    pub fn run(&self, evaluator: &mut Evaluator, term: &Term) -> Outcome {
        let frame = self.frame(evaluator);
        evaluator.ask(frame.world, term.span, |evaluator| evaluator.run(term, frame, &self.locals)).0
    }

    /// The different items of a table's list, each with how often it is there.
    pub(super) fn rows_of(&self, evaluator: &mut Evaluator, list: &Shown) -> Outcome<Vec<(Datum, usize)>> {
        let frame = self.frame(evaluator);
        let count = |evaluator: &mut Evaluator| {
            let mut counted = IndexMap::<_, (Datum, usize), FxBuildHasher>::default();
            for item in evaluator.run(&list.term, frame, &self.locals)?.items() {
                counted.entry(evaluator.canonical_datum(item)?).or_insert((item.clone(), 0)).1 += 1;
            }
            Ok(counted.into_values().collect())
        };
        evaluator.ask(frame.world, list.term.span, count).0
    }

    /// The scope of each turn of a `for` block or a `when`. What has no value adds its fault, and no turn.
    fn turns(&self, evaluator: &mut Evaluator, generators: &[Generator], faults: &mut Vec<Fault>) -> Vec<Self> {
        let Some(Generator::For(first) | Generator::If(first)) = generators.first() else { return vec![self.clone()] };
        let (frame, mut turns) = (self.frame(evaluator), Vec::new());
        let (outcome, _) = evaluator.ask(frame.world, first.span, |evaluator| {
            evaluator.for_each_turn(generators, frame, &self.locals, &mut |evaluator, locals| {
                evaluator.spend(if locals.len() > self.locals.len() { WORK_OF_A_TURN } else { 0 }, first.span)?;
                turns.push(Self { locals: locals.to_vec(), is_row: false });
                Ok(())
            })
        });
        if outcome.as_ref().is_err_and(|fault| fault.awaited().is_empty()) {
            turns.clear();
        }
        faults.extend(outcome.err());
        turns
    }

    fn place(&self, evaluator: &mut Evaluator, placement: &Placement, lines: &mut Lines, faults: &mut Vec<Fault>) {
        match placement {
            Placement::Part(part) => lines.push((*part, self.clone())),
            Placement::Group(generators, inside) => {
                for turn in self.turns(evaluator, generators, faults) {
                    crate::stack::deeper(|| {
                        inside.iter().for_each(|inner| turn.place(evaluator, inner, lines, faults))
                    });
                }
            }
        }
    }
}

/// `show` lines, each by its position among its section's parts, and with its scope.
pub(crate) type Lines = Vec<(usize, LineScope)>;

/// The lines that some of a section's layout puts on the sheet. Those under a condition without a value are left out.
pub(crate) fn lines_of(
    evaluator: &mut Evaluator,
    section: &Section,
    layout: &[Placement],
    faults: &mut Vec<Fault>,
) -> Lines {
    let mut lines = Vec::new();
    for scope in LineScope::default().turns(evaluator, section.when.as_slice(), faults) {
        layout.iter().for_each(|placement| scope.place(evaluator, placement, &mut lines, faults));
    }
    lines
}
