//! Whether a character keeps to the rules, and what it has left open.

mod allowed;
mod budgets;
mod circles;
mod open;
mod requirements;

use itertools::Itertools;
pub(crate) use requirements::PickRequirement;
use rustc_hash::FxHashSet;

use crate::{
    diagnostic::{Code, Problem},
    eval::{Awaited, Chosen, Evaluator, Fault, Step, Style, at_step},
    program::{Datum, PickId},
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

/// Judges one character, and gathers what it finds.
pub(crate) struct Judge<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    subject: &'e Subject,
    pub problems: Vec<Problem>,
    /// What unknown values and requirements wait for.
    pub awaited: indexmap::IndexSet<Awaited>,
    /// The places that have been reported, each with what it was reported for, so that a line that stands for many
    /// levels, or a formula of many entries, is reported once.
    reported: FxHashSet<(Code, Span, Option<Span>)>,
}

/// Every error and warning of a character; `faults` are those of its sheet's values.
pub(crate) fn problems(evaluator: &mut Evaluator, subject: &Subject, faults: &[Fault]) -> Vec<Problem> {
    let history = evaluator.history;
    let mut judge = Judge::new(evaluator, subject);
    history.problems.iter().for_each(|problem| judge.report(problem.clone(), None));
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
    judge.problems
}

impl<'e, 'a> Judge<'e, 'a> {
    /// A judge that has found nothing yet.
    pub fn new(evaluator: &'e mut Evaluator<'a>, subject: &'e Subject) -> Self {
        let (problems, awaited, reported) = Default::default();
        Self { evaluator, subject, problems, awaited, reported }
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
                passed.extend(self.judge_requirements(step, copy, &Default::default()).map(|marks| (**copy, marks)));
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
            let message = format!("This grant waits for {}", self.evaluator.awaited_names(fault));
            self.report(Problem::warning(Code::OpenChoice, place, message).note("it grants nothing until then"), None);
        }
    }

    /// Reports an error, or remembers what an unknown waits for.
    pub fn note_fault(&mut self, fault: &Fault) {
        self.awaited.extend(fault.awaited());
        let is_chain = |problem: &Problem| {
            problem.code == Code::Limit
                && ["in a chain", "for one character"].iter().any(|words| problem.message.contains(words))
        };
        match fault.problem() {
            // Past these limits every further value fails too.
            Some(problem)
                if is_chain(problem) && self.problems.iter().any(|earlier| earlier.message == problem.message) => {}
            Some(problem) => self.report(problem.clone(), None),
            None => {}
        }
    }

    /// Adds a problem, unless its place has been reported for the same `cause`.
    fn report(&mut self, problem: Problem, cause: Option<Span>) {
        if self.reported.insert((problem.code, problem.span, cause)) {
            self.problems.push(problem);
        }
    }

    fn label(&mut self, pick: PickId) -> String {
        self.evaluator.brief(&Datum::Pick(pick), Style::Words)
    }

    /// " at level 3", " now", or nothing in a book without levels.
    fn when(&self, step: Step) -> String {
        if self.evaluator.program.levels.is_some() { format!(" {}", at_step(step)) } else { String::new() }
    }

    /// The start of an error about a chosen copy.
    fn cannot_take(&mut self, code: Code, copy: &Chosen) -> Problem {
        let message = format!("{} cannot take {}{}", self.subject.name, self.label(copy.pick), self.when(copy.step()));
        Problem::error(code, copy.span, message)
    }
}
