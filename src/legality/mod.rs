//! Whether a character keeps to the rules, and what it has left open.
//!
//! Judging yields facts, and makes no sentence. The rest of the crate needs four things: [`findings`] for a whole
//! character, [`CandidateTrials`] for one more pick, [`balance`] for a budget, and [`Wording`] for the sentences.

mod advice;
mod allowed;
mod budgets;
mod candidates;
mod circles;
mod finding;
mod giving_up;
mod granted;
mod open;
mod owners;
mod requirements;
mod wording;

pub(crate) use allowed::most_copies;
pub(crate) use budgets::balance;
pub(crate) use candidates::{CandidateTrials, Obstacle, Verdict};
pub(crate) use finding::{Balance, FailedRequirement, Finding, MissingLevels, Occasion, Restriction};
use indexmap::IndexSet;
pub(crate) use requirements::PickRequirement;
use rustc_hash::{FxBuildHasher, FxHashSet};
pub(crate) use wording::Wording;
pub use wording::{Comparison, Refusal};

use crate::{
    diagnostic::Code,
    eval::{Awaited, Check, ChoiceSlot, Chosen, Evaluator, Fault, Step},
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

/// The choices of the sheet, and those of every pick that is taken at some step.
type Slots = IndexSet<ChoiceSlot, FxBuildHasher>;

/// Judges one character, and gathers what it finds.
struct Judge<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    subject: &'e Subject,
    messages: Messages,
    findings: Vec<Finding>,
    /// What unknown values and requirements wait for.
    awaited: IndexSet<Awaited>,
    /// How many faults and findings it has met, repeated ones included.
    objections: usize,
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
    let (mut later, asked_at_each_level) = (history.chosen.as_slice(), judge.asked_at_each_level(&history.chosen));
    let (mut sleeping, mut slots) = (owners::Sleeping::default(), Slots::default());
    for step in history.steps() {
        let copies;
        (copies, later) = later.split_at(later.partition_point(|copy| copy.step() <= step));
        let taken = judge.first_taken_at(step, copies, &mut sleeping);
        judge.judge_step(step, taken.iter());
        if step == history.now || judge.evaluator.program.has_owned_choices {
            let world = judge.evaluator.at_step(step);
            slots.extend(judge.evaluator.slots(world));
        }
        judge.judge_each_level(step, &asked_at_each_level);
    }
    judge.judge_inputs();
    judge.judge_rules();
    judge.judge_budgets(&slots);
    judge.judge_owners();
    faults.iter().for_each(|fault| judge.note_fault(fault));
    judge.note_what_is_open(&slots);
    judge.note_overlooked_limit();
    // Advice comes last, so that nothing it meets can change the verdict.
    judge.give_advice();
    judge.findings
}

impl<'e, 'a> Judge<'e, 'a> {
    /// A judge that has found nothing yet.
    fn new(evaluator: &'e mut Evaluator<'a>, subject: &'e Subject, messages: Messages) -> Self {
        let (findings, awaited, objections, reported) = Default::default();
        Self { evaluator, subject, messages, findings, awaited, objections, reported }
    }

    fn judge_step<'c>(&mut self, step: Step, copies: impl Iterator<Item = &'c Chosen> + Clone) {
        let world = self.evaluator.at_step(step);
        let span = self.subject.span.unwrap_or_default();
        let grants = self.evaluator.ask(world, span, |evaluator| evaluator.granted(world, span)).0;
        let grants = grants.map_err(|fault| self.note_fault(&fault)).ok().flatten();
        grants.iter().flat_map(|grants| &grants.faults).for_each(|(place, fault)| self.note_grant(step, *place, fault));
        let (mut seen, mut passed) = (FxHashSet::default(), Vec::new());
        for copy in copies.clone().filter(|copy| seen.insert((copy.slot(), copy.canonical))) {
            let allowed = Check::Allowed(step, copy.slot(), copy.pick);
            if self.unless_passed(allowed, |judge| judge.judge_choosing(world, copy).then_some(0)).is_some() {
                passed.extend(self.judge_requirements(step, copy).map(|marks| (*copy, marks)));
                grants.iter().for_each(|grants| self.judge_granted(world, copy, grants));
            }
        }
        copies.for_each(|copy| self.judge_copies(world, copy));
        self.judge_circles(step, passed);
        self.judge_giving_up(step);
    }

    /// Makes a check, unless it has passed before and nothing that it read has changed. It passes if it objects to
    /// nothing, and gives the marks that it depends on.
    fn unless_passed(&mut self, check: Check, judge: impl FnOnce(&mut Self) -> Option<u64>) -> Option<u64> {
        self.evaluator.has_passed(check).or_else(|| {
            let objections = self.objections;
            let marks = judge(self);
            self.evaluator.end_check(check, marks.is_some() && self.objections == objections);
            marks
        })
    }

    /// Reports work that ran out in a question whose error is not reported itself, since its verdict was then a guess.
    fn note_overlooked_limit(&mut self) {
        if let Some(limit) = self.evaluator.limit_met().cloned()
            && !self.findings.iter().any(|finding| finding.code() == Code::Limit)
        {
            self.report(Finding::NotComputed(limit), None);
        }
    }

    fn note_grant(&mut self, step: Step, place: Span, fault: &Fault) {
        self.note_fault(fault);
        if step == self.evaluator.history.now
            && fault.awaited().iter().any(|awaited| !matches!(awaited, Awaited::Owner(_)))
        {
            self.report(Finding::GrantWaits { unknown: fault.clone(), place }, None);
        }
    }

    /// Reports an error, or remembers what an unknown waits for.
    fn note_fault(&mut self, fault: &Fault) {
        self.objections += 1;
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
        self.objections += 1;
        if self.reported.insert((finding.code(), finding.place(), cause)) {
            self.findings.push(finding);
        }
    }
}
