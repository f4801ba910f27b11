//! Asks the judge about one more copy, without building the character anew.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Balance, FailedRequirement, Finding, Judge, Messages, PickRequirement, Subject};
use crate::{
    eval::{Awaited, ChoiceSlot, Chosen, Evaluator, Footprint, NOW, Step, Trial, WorldId},
    number::Number,
    order::Ordered,
    program::{EntryId, PickId, Type},
};

/// Tries picks for one choice at one step.
pub(crate) struct CandidateTrials<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    pub subject: &'e Subject,
    pub choice: ChoiceSlot,
    pub step: Step,
    pub messages: Messages,
    /// What has to hold with a new pick, numbered in order, by the entries that may break it. Many share these, so a
    /// trial need not look at each.
    bystanders: FxHashMap<Footprint, Vec<(usize, OtherRule)>>,
    /// How many answers the evaluator had before the first trial.
    useful_answers: usize,
}

/// What came of one trial.
#[derive(Default)]
pub(crate) struct Verdict {
    /// What the copy costs, if its choice has a budget and the cost is known.
    pub cost: Option<Number>,
    pub obstacles: Vec<Obstacle>,
    /// What the character has to give before all requirements can be asked.
    pub awaited: Vec<Awaited>,
}

/// Something that speaks against one more copy.
pub(crate) enum Obstacle {
    /// A ban, an `in`, `max_copies`, or an error in computing.
    Found(Finding),
    /// A requirement of the copy itself.
    Unmet(FailedRequirement),
    /// The budget of its own choice, as it would stand.
    Overspends(ChoiceSlot, Balance),
    /// A requirement of a `rule` or of another pick, which holds without the copy.
    BreaksRequirement(FailedRequirement),
    /// The budget of another choice, as it would stand.
    BreaksBudget(ChoiceSlot, Balance),
}

impl Obstacle {
    /// Whether it is a budget, of any choice.
    pub fn is_budget(&self) -> bool {
        matches!(self, Self::Overspends(..) | Self::BreaksBudget(..))
    }
}

/// Something of the character's that a new pick could break.
#[derive(Clone, Copy)]
enum OtherRule {
    /// A requirement of another copy that is chosen in the same step, or *now*.
    Neighbour(PickRequirement, Chosen),
    /// A requirement of a `rule`, or one for each level, with the step at which it is asked.
    Standing(PickRequirement, Step),
    /// The budget of another choice.
    Budget(ChoiceSlot),
}

impl<'e, 'a> CandidateTrials<'e, 'a> {
    /// Finds out what a new pick must not break.
    pub fn new(
        evaluator: &'e mut Evaluator<'a>,
        subject: &'e Subject,
        choice: ChoiceSlot,
        step: Step,
        messages: Messages,
    ) -> Self {
        let (program, history) = (evaluator.program, evaluator.history);
        let (world, now) = (evaluator.at_step(step), evaluator.now());
        let stays = |copy: &&Chosen| {
            copy.is_held_at(step) && !evaluator.gives_way(copy, choice, step) && evaluator.is_awake(world, copy.owner)
        };
        let staying = history.chosen.iter().filter(stays).collect_vec();
        let comes_later =
            |copy: &&Chosen| copy.step() > step && copy.is_held_at(NOW) && evaluator.is_awake(now, copy.owner);
        let later = history.chosen.iter().filter(comes_later).collect_vec();
        let mut all =
            evaluator.slots(world).into_iter().filter(|other| *other != choice).map(OtherRule::Budget).collect_vec();
        let judge = Judge::new(evaluator, subject, messages);
        let neighbours = staying.iter().copied().filter(|copy| copy.step() == step).chain(later);
        for copy in neighbours.unique_by(|copy| (copy.slot(), copy.canonical, copy.step())) {
            let requirements = judge.requirements_of(copy.pick, Some(copy.slot()), false);
            all.extend(requirements.into_iter().map(|asked| OtherRule::Neighbour(asked, *copy)));
        }
        let rules = program[program.built_in.rule].entries.iter().map(|rule| (PickId::from(*rule), None));
        let of_rules = rules.clone().flat_map(|(rule, _)| judge.requirements_of(rule, None, false));
        all.extend(of_rules.map(|asked| OtherRule::Standing(asked, history.now)));
        let taken = rules.chain(staying.iter().map(|copy| (copy.pick, Some(copy.slot())))).unique();
        let each_level =
            taken.filter(|_| step != NOW).flat_map(|(pick, choice)| judge.requirements_of(pick, choice, true));
        all.extend(each_level.map(|asked| OtherRule::Standing(asked, step)));

        let mut trials =
            Self { evaluator, subject, choice, step, messages, bystanders: FxHashMap::default(), useful_answers: 0 };
        for (number, bystander) in all.into_iter().enumerate() {
            trials.evaluator.watch_reads();
            let holds = trials.ask_bystander(bystander, &Trial::default()).is_none();
            let footprint = trials.evaluator.watched_footprint(choice);
            if holds {
                trials.bystanders.entry(footprint).or_default().push((number, bystander));
            } else if trials.is_settled_by_this_choice(bystander) {
                trials.bystanders.entry(Footprint::EVERY_ENTRY).or_default().push((number, bystander));
            }
        }
        trials.useful_answers = trials.evaluator.answers_kept();
        trials
    }

    /// Trials that ask only about the new pick itself, and not about what it would break.
    pub fn alone(evaluator: &'e mut Evaluator<'a>, subject: &'e Subject, choice: ChoiceSlot, step: Step) -> Self {
        let (messages, bystanders, useful_answers) =
            (Messages::Skipped, FxHashMap::default(), evaluator.answers_kept());
        Self { evaluator, subject, choice, step, messages, bystanders, useful_answers }
    }

    /// Whether a rule that fails at this level is met by some pick of a choice that every level has to make, such as
    /// its class. The rule then bars the other picks.
    fn is_settled_by_this_choice(&mut self, rule: OtherRule) -> bool {
        let (program, choice) = (self.evaluator.program, self.choice);
        let Type::Entry(kind, _) = program[choice.choice].ty() else { return false };
        let mut meets_it = |entry: &EntryId| {
            let (world, span) = (self.evaluator.at_step(self.step), program[*entry].about.span);
            let pick = self.evaluator.ask(world, span, |evaluator| evaluator.concrete((*entry).into())).0;
            pick.is_ok_and(|pick| self.ask_bystander(rule, &Trial::adding(choice, pick)).is_none())
        };
        program[choice.choice].each_level && program[*kind].entries.iter().any(&mut meets_it)
    }

    /// What one more copy of a pick costs, and all that speaks against it.
    pub fn try_pick(&mut self, pick: PickId) -> Verdict {
        self.evaluator.forget_trials(self.useful_answers);
        let (program, step, choice) = (self.evaluator.program, self.step, self.choice);
        let (real, span) = (self.evaluator.at_step(step), program[self.evaluator.entry_of(pick)].about.span);
        let mut judge = Judge::new(self.evaluator, self.subject, self.messages);
        let copy = match judge.evaluator.ask(real, span, |evaluator| evaluator.added_copy(step, choice, pick)).0 {
            Ok(copy) => copy,
            Err(fault) => {
                judge.note_fault(&fault);
                return Verdict { obstacles: found_by(&mut judge), ..Verdict::default() };
            }
        };
        if copy.owner.is_some_and(|owner| judge.evaluator.history.holds(copy.canonical, owner, step)) {
            let obstacles = vec![Obstacle::Found(Finding::HoldsItself { copy, through: Vec::new() })];
            return Verdict { obstacles, ..Verdict::default() };
        }
        let trial = Trial::adding(choice, copy.pick);
        let world = judge.evaluator.on_trial(step, trial.clone());
        judge.judge_choosing(world, &copy);
        judge.judge_copies(world, &copy);
        // A copy that `now` chooses comes after this one, and may then be one too many.
        let history = judge.evaluator.history;
        let same_entry = history.by_entry.get(&copy.entry).into_iter().flatten().map(|at| &history.chosen[*at]);
        for later in same_entry.filter(|later| {
            later.from > step && (later.canonical, later.counted_in()) == (copy.canonical, copy.counted_in())
        }) {
            judge.judge_copies(world, &Chosen { nth: later.nth + 1, ..*later });
        }
        let mut obstacles = found_by(&mut judge);
        for each_level in [false, true].into_iter().filter(|each_level| !each_level || step != NOW) {
            for asked in judge.requirements_of(copy.pick, Some(choice), each_level) {
                let world = if each_level { world } else { judge.world_for(step, &copy, trial.chosen.clone()) };
                obstacles.extend(judge.ask_requirement(asked, world).err().map(Obstacle::Unmet));
            }
        }
        let has_budget = judge.evaluator.has_budget(choice);
        let cost =
            has_budget.then(|| judge.evaluator.ask(world, span, |this| this.cost_of(world, &copy)).0.ok()).flatten();
        let cost = cost.and_then(|cost| cost.number());
        let is_free = cost.as_ref().is_some_and(|cost| *cost <= Number::from(0));
        let was_over = is_free && overspent(&mut judge, real, choice).is_some();
        let balance = overspent(&mut judge, world, choice).filter(|_| !was_over);
        obstacles.extend(balance.map(|balance| Obstacle::Overspends(choice, balance)));
        obstacles.extend(found_by(&mut judge));
        let awaited = judge.awaited.into_iter().collect();
        if obstacles.iter().all(Obstacle::is_budget) {
            obstacles.extend(self.broken_by(&copy, &trial));
        }
        Verdict { cost, obstacles, awaited }
    }

    /// What held before, and does not with this copy.
    fn broken_by(&mut self, copy: &Chosen, trial: &Trial) -> Vec<Obstacle> {
        let touched = self
            .bystanders
            .iter()
            .filter(|(footprint, _)| self.evaluator.is_touched(**footprint, self.choice, copy.entry));
        let touched = touched.flat_map(|(_, rules)| rules).copied().ordered_by_key(|(number, _)| *number);
        touched.filter_map(|(_, bystander)| self.ask_bystander(bystander, trial)).collect()
    }

    fn ask_bystander(&mut self, bystander: OtherRule, trial: &Trial) -> Option<Obstacle> {
        let mut judge = Judge::new(self.evaluator, self.subject, Messages::Skipped);
        let (asked, world) = match bystander {
            OtherRule::Neighbour(asked, copy) => (asked, judge.world_for(copy.step(), &copy, trial.chosen.clone())),
            OtherRule::Standing(asked, step) => (asked, judge.evaluator.on_trial(step, trial.clone())),
            OtherRule::Budget(choice) => {
                let world = judge.evaluator.on_trial(self.step, trial.clone());
                return overspent(&mut judge, world, choice).map(|balance| Obstacle::BreaksBudget(choice, balance));
            }
        };
        judge.ask_requirement(asked, world).err().map(Obstacle::BreaksRequirement)
    }
}

fn overspent(judge: &mut Judge, world: WorldId, choice: ChoiceSlot) -> Option<Balance> {
    judge.balance(world, choice).filter(Balance::is_overspent)
}

/// Takes what the judge has found besides requirements and budgets.
fn found_by(judge: &mut Judge) -> Vec<Obstacle> {
    judge.findings.drain(..).map(Obstacle::Found).collect()
}
