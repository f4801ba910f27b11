//! Whether what an action has set may stand.

use itertools::Itertools;

use super::{
    run::{Added, Flow, Stop, Touched},
    state::Target,
};
use crate::{
    api::Character,
    diagnostic::{Code, Problem},
    eval::{Chosen, Evaluator},
    legality::{self, Finding, Messages},
    program::PickId,
    source::Span,
};

impl Character {
    /// Refuses an action that has set a value outside its `in`, or added a pick that is illegal or over budget.
    pub(super) fn let_stand(&mut self, set: &Touched, added: &Added) -> Flow {
        if !set.keys().any(|target| self.play.settings.contains_key(target)) {
            return Ok(());
        }
        self.demand_writable(set)?;
        let gained = added.iter().filter(|(_, more)| **more > 0).map(|(key, _)| *key).collect_vec();
        let findings = self.findings(Messages::Checked);
        let mut evaluator = self.evaluator();
        let objection = findings.into_iter().find(|finding| is_caused(&mut evaluator, finding, set, &gained));
        let choices = gained.iter().map(|(choice, _)| *choice).unique();
        let objection = objection
            .or_else(|| choices.into_iter().find_map(|choice| over_budget(&mut evaluator, choice, set[&choice].0)));
        let refusal = objection.and_then(|finding| self.worded(&[finding]).pop());
        refusal.map_or(Ok(()), |problem| Err(Stop::Refused(Box::new(Problem { help: None, ..problem }))))
    }

    /// Refuses a value that a character's line cannot say.
    fn demand_writable(&mut self, set: &Touched) -> Flow {
        let read = |this: &mut Self| {
            let mut evaluator = this.evaluator();
            set.iter()
                .map(|(target, (span, _))| evaluator.before_effects(target.definition, target.pick, *span).ok())
                .collect_vec()
        };
        let (meant, is_read, written) = (read(self), self.write_out_play(), read(self));
        let mut evaluator = self.evaluator();
        let mut all = itertools::izip!(set.values(), meant, written);
        let lost = all.find(|((span, _), meant, written)| match (meant, written) {
            (Some(meant), Some(written)) => !is_read || !evaluator.is_same(meant, written, *span),
            _ => !is_read || meant.is_some(),
        });
        let Some(((span, _), ..)) = lost else { return Ok(()) };
        let problem = Problem::error(
            Code::NotAllowed,
            *span,
            "This gives a value that cannot be written into a character's file",
        );
        Err(Stop::Refused(Box::new(
            problem.help("Set a number, a short text, plain dice or an entry, or a list of those."),
        )))
    }
}

/// Whether a finding is about a value that the action has set, or about a pick that it has added.
fn is_caused(evaluator: &mut Evaluator, finding: &Finding, set: &Touched, gained: &[(Target, PickId)]) -> bool {
    let now = evaluator.history.now;
    let is_gained =
        |copy: &Chosen| gained.iter().any(|(choice, pick)| choice.slot() == copy.slot() && *pick == copy.canonical);
    match finding {
        // Work that ran out leaves the verdict a guess.
        Finding::NotComputed(problem) => problem.is_out_of_work() && !gained.is_empty(),
        Finding::TooManyCopies { copy, .. } => gained
            .iter()
            .any(|(choice, pick)| *pick == copy.canonical && choice.pick.map(|_| choice.slot()) == copy.counted_in()),
        Finding::HoldsItself { copy, through } => {
            is_gained(copy) || gained.iter().any(|(choice, pick)| choice.pick.is_some() && through.contains(pick))
        }
        Finding::ValueNotAllowed { definition, whose, step, .. } if *step == now => {
            let pick = whose.and_then(|pick| evaluator.canonical(pick).ok());
            Target::new(evaluator, *definition, *whose).is_ok_and(|target| set.contains_key(&target))
                || matches!(evaluator.program[*definition].role, crate::program::Role::Option)
                    && gained.iter().any(|(_, it)| Some(*it) == pick)
        }
        _ => finding.refused_copy().is_some_and(|copy| copy.step() == now && is_gained(copy)),
    }
}

fn over_budget(evaluator: &mut Evaluator, choice: Target, place: Span) -> Option<Finding> {
    let step = evaluator.history.now;
    let balance = legality::balance(evaluator, step, choice.slot()).filter(legality::Balance::is_overspent)?;
    Some(Finding::OverBudget { choice: choice.definition, owner: choice.pick, step, balance, place })
}
