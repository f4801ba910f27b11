//! Whether a character keeps to the rules, and what it has left open.
//!
//! Judging yields facts, and makes no sentence. The rest of the crate needs four things: [`findings`] for a whole
//! character, [`CandidateTrials`] for one more pick, [`balance`] for a budget, and [`Wording`] for the sentences.

mod allowed;
mod budgets;
mod candidates;
mod circles;
mod finding;
mod open;
mod requirements;
mod wording;

pub(crate) use budgets::balance;
pub(crate) use candidates::{CandidateTrials, Obstacle};
pub(crate) use finding::{Balance, FailedRequirement, Finding, MissingLevels, Occasion, Restriction};
use itertools::Itertools;
pub(crate) use requirements::PickRequirement;
use rustc_hash::FxHashSet;
pub(crate) use wording::Wording;
pub use wording::{Comparison, Refusal};

use crate::{
    diagnostic::Code,
    eval::{Awaited, Chosen, Evaluator, Fault, Step},
    limit::Limit,
    source::Span,
};

/// The character that messages speak of.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    /// Its label, or "The character".
    pub name: String,
    /// Where its name stands, unless it is blank.
    pub span: Option<Span>,
}

/// Whether the `else` texts of failed requirements are computed, so that their own errors and unknowns are found too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Messages {
    /// The findings will be worded.
    Checked,
    /// Only the verdict matters.
    Skipped,
}

/// Judges one character, and gathers what it finds.
struct Judge<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    subject: &'e Subject,
    messages: Messages,
    findings: Vec<Finding>,
    /// What unknown values and requirements wait for.
    awaited: indexmap::IndexSet<Awaited>,
    /// The places that have been reported, each with what it was reported for, so that a line that stands for many
    /// levels, or a formula of many entries, is reported once.
    reported: FxHashSet<(Code, Span, Option<Span>)>,
}

/// Every error and warning of a character; `faults` are those of its sheet's values.
pub(crate) fn findings(
    evaluator: &mut Evaluator,
    subject: &Subject,
    faults: &[Fault],
    messages: Messages,
) -> Vec<Finding> {
    let history = evaluator.history;
    let mut judge = Judge::new(evaluator, subject, messages);
    history.mistakes.iter().for_each(|mistake| judge.report(Finding::Line(mistake.clone()), None));
    let by_step =
        history.chosen.iter().filter(|copy| copy.is_held_at(copy.step())).into_group_map_by(|copy| copy.step());
    for step in history.steps() {
        judge.judge_step(step, by_step.get(&step).map_or(&[], Vec::as_slice));
    }
    judge.judge_inputs();
    judge.judge_rules();
    judge.judge_budgets();
    faults.iter().for_each(|fault| judge.note_fault(fault));
    judge.note_what_is_open();
    judge.findings
}

impl<'e, 'a> Judge<'e, 'a> {
    /// A judge that has found nothing yet.
    fn new(evaluator: &'e mut Evaluator<'a>, subject: &'e Subject, messages: Messages) -> Self {
        let (findings, awaited, reported) = Default::default();
        Self { evaluator, subject, messages, findings, awaited, reported }
    }

    fn judge_step(&mut self, step: Step, copies: &[&Chosen]) {
        let world = self.evaluator.at_step(step);
        let span = self.subject.span.unwrap_or_default();
        match self.evaluator.ask(world, span, |evaluator| evaluator.granted(world, span)).0 {
            Ok(grants) => grants
                .iter()
                .flat_map(|grants| &grants.faults)
                .for_each(|(place, fault)| self.note_grant(step, *place, fault)),
            Err(fault) => self.note_fault(&fault),
        }
        let mut passed = Vec::new();
        for copy in copies.iter().unique_by(|copy| (copy.choice, copy.canonical)) {
            if self.judge_choosing(world, copy) {
                passed.extend(self.judge_requirements(step, copy).map(|marks| (**copy, marks)));
            }
        }
        copies.iter().for_each(|copy| self.judge_copies(world, copy));
        self.judge_circles(step, passed);
        self.judge_giving_up(step);
        self.judge_each_level(step);
    }

    fn note_grant(&mut self, step: Step, place: Span, fault: &Fault) {
        self.note_fault(fault);
        if step == self.evaluator.history.now && !fault.awaited().is_empty() {
            self.report(Finding::GrantWaits { unknown: fault.clone(), place }, None);
        }
    }

    /// Reports an error, or remembers what an unknown waits for.
    fn note_fault(&mut self, fault: &Fault) {
        self.awaited.extend(fault.awaited());
        let Some(problem) = fault.problem() else { return };
        // Past these limits every further value fails too.
        let is_repeated = matches!(problem.limit, Some(Limit::Chain | Limit::CharacterWork))
            && self
                .findings
                .iter()
                .any(|found| matches!(found, Finding::NotComputed(earlier) if earlier.limit == problem.limit));
        if !is_repeated {
            self.report(Finding::NotComputed(problem.clone()), None);
        }
    }

    /// Adds a finding, unless its place has been reported for the same `cause`.
    fn report(&mut self, finding: Finding, cause: Option<Span>) {
        if self.reported.insert((finding.code(), finding.place(), cause)) {
            self.findings.push(finding);
        }
    }
}
