//! Asks the judge about one more copy, without building the character anew.

use itertools::Itertools;

use super::{Comparison, Refusal, choices, comparisons, number_value};
use crate::{
    diagnostic::{Code, Problem},
    eval::{Chosen, Evaluator, Footprint, NOW, Step, Style, Trial, WorldId},
    legality::{Judge, PickRequirement, Subject},
    number::Number,
    program::{Datum, DefinitionId, Owner, PickId},
    words::one_line,
};

/// Tries picks for one choice at one step.
pub(super) struct Trials<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    subject: &'e Subject,
    pub choice: DefinitionId,
    pub step: Step,

    /// What holds without a new pick, and has to hold with it too.
    bystanders: Vec<(OtherRule, Footprint)>,
    /// How many answers the evaluator had before the first trial.
    useful_answers: usize,
}

/// What came of one trial.
#[derive(Default)]
pub(super) struct Verdict {
    pub cost: Option<Number>,
    pub reasons: Vec<Refusal>,
    pub waits_for: Vec<String>,
}

/// Something of the character's that a new pick could break.
#[derive(Clone, Copy)]
enum OtherRule {
    /// A requirement of another copy that is chosen in the same step, or *now*.
    Neighbour(PickRequirement, Chosen),
    /// A requirement of a `rule`, or one for each level, with the step at which it is asked.
    Standing(PickRequirement, Step),
    /// The budget of another choice.
    Budget(DefinitionId),
}

impl<'e, 'a> Trials<'e, 'a> {
    /// Finds out what a new pick must not break.
    pub fn new(evaluator: &'e mut Evaluator<'a>, subject: &'e Subject, choice: DefinitionId, step: Step) -> Self {
        let (program, history) = (evaluator.program, evaluator.history);
        let gives_way = |copy: &&Chosen| {
            let is_single = program[choice].ty().item().is_none();
            copy.choice == choice && is_single && (!program[choice].each_level || copy.from == step)
        };
        let staying = history.chosen.iter().filter(|copy| copy.is_held_at(step) && !gives_way(copy)).collect_vec();
        let judge = Judge::new(evaluator, subject);
        let mut all = choices(program).filter(|other| *other != choice).map(OtherRule::Budget).collect_vec();
        let later = history.chosen.iter().filter(|copy| copy.step() > step && copy.is_held_at(NOW));
        let neighbours = staying.iter().copied().filter(|copy| copy.step() == step).chain(later);
        for copy in neighbours.unique_by(|copy| (copy.choice, copy.canonical, copy.step())) {
            let requirements = judge.requirements_of(copy.pick, Some(copy.choice), false);
            all.extend(requirements.into_iter().map(|asked| OtherRule::Neighbour(asked, *copy)));
        }
        let rules = program[program.built_in.rule].entries.iter().map(|rule| (PickId::from(*rule), None));
        let of_rules = rules.clone().flat_map(|(rule, _)| judge.requirements_of(rule, None, false));
        all.extend(of_rules.map(|asked| OtherRule::Standing(asked, history.now)));
        let taken = rules.chain(staying.iter().map(|copy| (copy.pick, Some(copy.choice)))).unique();
        let each_level =
            taken.filter(|_| step != NOW).flat_map(|(pick, choice)| judge.requirements_of(pick, choice, true));
        all.extend(each_level.map(|asked| OtherRule::Standing(asked, step)));

        let mut trials = Self { evaluator, subject, choice, step, bystanders: Vec::new(), useful_answers: 0 };
        for bystander in all {
            trials.evaluator.watch_reads();
            let holds = trials.ask_bystander(bystander, &Trial::default()).is_none();
            let footprint = trials.evaluator.watched_footprint(choice);
            trials.bystanders.extend(holds.then_some((bystander, footprint)));
        }
        trials.useful_answers = trials.evaluator.answers_kept();
        trials
    }

    /// What one more copy of a pick costs, and all that speaks against it.
    pub fn try_pick(&mut self, pick: PickId) -> Verdict {
        self.evaluator.forget_trials(self.useful_answers);
        let (program, step, choice) = (self.evaluator.program, self.step, self.choice);
        let (real, span) = (self.evaluator.at_step(step), program[self.evaluator.entry_of(pick)].about.span);
        let mut judge = Judge::new(self.evaluator, self.subject);
        let copy = match judge.evaluator.ask(real, span, |evaluator| evaluator.added_copy(step, choice, pick)).0 {
            Ok(copy) => copy,
            Err(fault) => {
                judge.note_fault(&fault);
                return Verdict { reasons: limits(&mut judge), ..Verdict::default() };
            }
        };
        let trial = Trial { added: Some((choice, copy.pick)), ..Trial::default() };
        let world = judge.evaluator.on_trial(step, trial.clone());
        judge.judge_choosing(world, &copy);
        judge.judge_copies(world, &copy);
        // A copy that `now` chooses comes after this one, and may then be one too many.
        let history = judge.evaluator.history;
        let same_entry = history.by_entry.get(&copy.entry).into_iter().flatten().map(|at| &history.chosen[*at]);
        for later in same_entry.filter(|later| later.from > step && later.canonical == copy.canonical) {
            judge.judge_copies(world, &Chosen { nth: later.nth + 1, ..*later });
        }
        let mut reasons = limits(&mut judge);
        for each_level in [false, true].into_iter().filter(|each_level| !each_level || step != NOW) {
            for asked in judge.requirements_of(copy.pick, Some(choice), each_level) {
                let world = if each_level { world } else { judge.world_for(step, &copy, &trial) };
                reasons.extend(unmet(&mut judge, asked, world));
            }
        }
        let has_budget = program[choice].choice().and_then(|parts| program.formula_for(parts.budget, Owner::Sheet));
        let cost = has_budget.and_then(|_| judge.evaluator.ask(world, span, |this| this.cost_of(world, &copy)).0.ok());
        let cost = cost.and_then(|cost| cost.number());
        let is_free = cost.as_ref().is_some_and(|cost| *cost <= Number::from(0));
        let was_over = is_free && overspending(&mut judge, real, choice, None).is_some();
        reasons.extend(overspending(&mut judge, world, choice, cost.as_ref()).filter(|_| !was_over));
        reasons.extend(limits(&mut judge));
        let waits_for = judge.awaited.iter().map(|awaited| judge.evaluator.awaited_name(*awaited)).collect();
        if reasons.iter().all(|reason| reason.code == Code::OverBudget) {
            reasons.extend(self.broken_by(&copy, &trial));
        }
        Verdict { cost, reasons, waits_for }
    }

    /// What held before, and does not with this copy.
    fn broken_by(&mut self, copy: &Chosen, trial: &Trial) -> Vec<Refusal> {
        let touched = self
            .bystanders
            .iter()
            .filter(|(_, footprint)| self.evaluator.is_touched(*footprint, self.choice, copy.entry));
        let touched = touched.map(|(bystander, _)| *bystander).collect_vec();
        touched.into_iter().filter_map(|bystander| self.ask_bystander(bystander, trial)).collect()
    }

    fn ask_bystander(&mut self, bystander: OtherRule, trial: &Trial) -> Option<Refusal> {
        let mut judge = Judge::new(self.evaluator, self.subject);
        let (asked, world) = match bystander {
            OtherRule::Neighbour(asked, copy) => (asked, judge.world_for(copy.step(), &copy, trial)),
            OtherRule::Standing(asked, step) => (asked, judge.evaluator.on_trial(step, trial.clone())),
            OtherRule::Budget(choice) => {
                let world = judge.evaluator.on_trial(self.step, trial.clone());
                let refusal = overspending(&mut judge, world, choice, None)?;
                return Some(Refusal { breaks: Some(judge.evaluator.program[choice].about.label()), ..refusal });
            }
        };
        let refusal = unmet(&mut judge, asked, world)?;
        Some(Refusal { breaks: Some(judge.evaluator.brief(&Datum::Pick(asked.pick), Style::Words)), ..refusal })
    }
}

/// The refusal by a requirement, if it fails.
fn unmet(judge: &mut Judge, asked: PickRequirement, world: WorldId) -> Option<Refusal> {
    let clause = judge.evaluator.program[asked.requirement].clause.span;
    judge.judge_requirement(asked, world, |_| Problem::error(Code::Requirement, clause, ""));
    let problem = judge.problems.pop_if(|problem| problem.code == Code::Requirement)?;
    let (condition, facts) = problem.related.first().cloned()?;
    Some(Refusal {
        condition: Some(one_line(judge.evaluator.sources.text(condition))),
        facts: Some(facts).filter(|facts| facts.contains(" is ")),
        comparisons: comparisons::failing(judge.evaluator, asked, world),
        ..refusal(judge, Code::Requirement, problem.note, condition)
    })
}

/// The refusal by a budget, if it is overspent; `cost` is that of the copy on trial.
fn overspending(judge: &mut Judge, world: WorldId, choice: DefinitionId, cost: Option<&Number>) -> Option<Refusal> {
    let program = judge.evaluator.program;
    let (spent, budget) = judge.balance(world, choice).filter(|(spent, budget)| spent > budget)?;
    let (_, formula) = program.formula_for(program[choice].choice()?.budget, Owner::Sheet)?;
    let message = match cost.and_then(|cost| Some((cost, budget.subtract(&spent.subtract(cost).ok()?).ok()?))) {
        Some((cost, left)) => format!("costs {cost}, with {left} of {budget} left"),
        None => format!("this makes {spent} spent, of {budget}"),
    };
    let comparison = Comparison {
        formula: format!("{}.spent", program[choice].about.name),
        has: number_value(spent),
        operator: "<=".into(),
        needs: number_value(budget),
    };
    Some(Refusal { comparisons: vec![comparison], ..refusal(judge, Code::OverBudget, message, program[formula].span) })
}

/// Takes what the judge has found besides requirements: `in`, `max_copies`, and errors in computing.
fn limits(judge: &mut Judge) -> Vec<Refusal> {
    let as_refusal = |problem: Problem| match problem.code {
        Code::NotAllowed | Code::TooManyCopies if !problem.note.is_empty() => {
            let place = problem.related.first().map_or(problem.span, |(span, _)| *span);
            let is_of_argument = problem.message.starts_with('`');
            let message = if is_of_argument { format!("{}: {}", problem.message, problem.note) } else { problem.note };
            (problem.code, message, place)
        }
        code => (code, problem.message, problem.span),
    };
    let found = std::mem::take(&mut judge.problems).into_iter().map(as_refusal);
    found.map(|(code, message, span)| refusal(judge, code, message, span)).collect()
}

fn refusal(judge: &Judge, code: Code, message: String, span: crate::source::Span) -> Refusal {
    let place = judge.evaluator.sources.place(span);
    Refusal { code, message, breaks: None, condition: None, facts: None, comparisons: Vec::new(), place }
}
