//! What is left to choose on one side, and not on the other.

use super::{AFTER, BEFORE, Change, ErrorChange, Side, blame::Blame, twins::match_up};
use crate::{
    diagnostic::Problem,
    eval::{NOW, Step},
    legality::Finding,
    number::Number,
    program::{DefinitionId, PickId},
};

/// A choice or an input that is still open, with its warning.
pub(super) struct OpenThing {
    definition: DefinitionId,
    whose: Option<PickId>,
    /// The earlier levels whose own budgets are unspent.
    levels: Vec<Step>,
    /// What is left of each budget that it is about.
    amounts: Vec<(Step, Option<Number>)>,
    warning: Problem,
}

impl OpenThing {
    /// What a finding says is open, if it says so.
    pub fn of(finding: &Finding, warning: &Problem) -> Option<Self> {
        let (definition, whose, amounts) = match finding {
            Finding::Unspent { choice, owner, balance, .. } => (*choice, *owner, vec![(NOW, balance.left())]),
            Finding::UnspentEarlier { choice, owner, levels, .. } => {
                (*choice, *owner, levels.iter().map(|(level, balance)| (*level, balance.left())).collect())
            }
            Finding::NotGiven { definition, whose, .. } => (*definition, *whose, Vec::new()),
            _ => return None,
        };
        let levels = amounts.iter().map(|(step, _)| *step).filter(|step| *step != NOW).collect();
        Some(Self { definition, whose, levels, amounts, warning: warning.clone() })
    }
}

/// What is open on one side only, or is open differently.
pub(super) fn compare(blame: &mut Blame, open: &[Vec<OpenThing>; 2]) -> Vec<ErrorChange> {
    let twins = match_up([BEFORE, AFTER].map(|side| {
        let evaluator = &blame.evaluators[side];
        let name = |open: &OpenThing| {
            let whose = open.whose.map(|pick| &evaluator.program[evaluator.entry_of(pick)].about.name);
            (whose, &evaluator.program[open.definition].about.name, open.levels.is_empty())
        };
        open[side].iter().map(name).collect()
    }));
    let mut changes = Vec::new();
    for (after, twin) in open[AFTER].iter().zip(&twins[AFTER]) {
        match twin.map(|twin| &open[BEFORE][twin]) {
            None => changes.push(change(blame, AFTER, Change::Added, after)),
            Some(before) if before.amounts != after.amounts => {
                changes.push(change(blame, AFTER, Change::Changed, after))
            }
            Some(_) => {}
        }
    }
    let settled = open[BEFORE].iter().zip(&twins[BEFORE]).filter(|(_, twin)| twin.is_none());
    changes.extend(settled.map(|(before, _)| change(blame, BEFORE, Change::Removed, before)));
    changes
}

fn change(blame: &mut Blame, side: Side, change: Change, open: &OpenThing) -> ErrorChange {
    let (program, now) = (blame.evaluators[side].program, blame.evaluators[side].history.now);
    let causes = blame.search(|blame, found| {
        blame.statement(side, program[open.definition].about.span, found);
        for &step in open.levels.iter().chain(open.levels.is_empty().then_some(&now)) {
            let world = blame.evaluators[side].at_step(step);
            let parts = program[open.definition].choice().into_iter().flat_map(|choice| [choice.budget, choice.spent]);
            parts.for_each(|part| blame.value(side, world, part, open.whose, found));
        }
    });
    ErrorChange { change, error: open.warning.locate(blame.evaluators[side].sources), causes }
}
