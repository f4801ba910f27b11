//! How good a draft is: how far from legal, how far from what is asked, and its goal's value.

use std::{cmp::Ordering, sync::Arc};

use super::{draft::Draft, gaps::Gauge, space::SearchSpace};
use crate::{
    eval::{ChoiceSlot, Evaluator, Fault, Frame, Step},
    legality::{self, CandidateTrials, Finding, Messages, MissingLevels, Verdict},
    number::Number,
    program::{Datum, EntryId, PickId, Role, Term, Type},
    sheet,
};

/// A question that takes more steps than this counts by its steps. Below it, machines may count a little differently.
const MANY_STEPS: usize = 1_000_000;

/// What the judge has found of a draft, and the measures of that.
pub(super) struct Judgement {
    pub findings: Vec<Finding>,
    /// 0 if it is legal. Each error adds 1, and up to 1 more for how far it misses.
    pub illegality: f64,
    /// How many choices and inputs it waits for.
    pub missing: usize,
    /// 0 if all holds that is asked for.
    pub shortfall: f64,
    /// The goal, negated if it is to be low.
    pub value: Option<Number>,
    /// How many warnings say that a pick is a poor one.
    pub doubts: usize,
    /// How many say that an input is still to be filled in.
    pub chores: usize,
    /// Whether every value of the sheet was computed too.
    pub has_sheet: bool,
}

impl Judgement {
    /// Whether it is legal and complete, and all holds that is asked for.
    pub fn is_acceptable(&self) -> bool {
        self.illegality == 0.0 && self.missing == 0 && self.shortfall == 0.0
    }

    /// The better is the greater.
    pub fn compare(&self, other: &Self) -> Ordering {
        (other.illegality.total_cmp(&self.illegality))
            .then(other.missing.cmp(&self.missing))
            .then(other.shortfall.total_cmp(&self.shortfall))
            .then_with(|| self.value.cmp(&other.value))
    }

    /// Whether a change has broken no rule.
    pub fn is_as_legal_as(&self, before: &Self) -> bool {
        self.illegality <= before.illegality
    }

    /// Whether a change has made nothing worse than it was.
    pub fn keeps_up_with(&self, before: &Self) -> bool {
        self.is_as_legal_as(before)
            && self.shortfall <= before.shortfall
            && self.value >= before.value
            && self.doubts <= before.doubts
    }
}

/// A gap as a fraction below 1.
fn squashed(gap: f64) -> f64 {
    let gap = gap.clamp(0.0, 1e9);
    gap / (gap + 10.0)
}

impl Draft<'_> {
    /// Judges the draft, and computes only what the rules and the aims read.
    pub fn judge(&mut self) -> Arc<Judgement> {
        self.state.judgement.clone().unwrap_or_else(|| self.judge_anew(false))
    }

    /// Judges it with every value of its sheet.
    pub fn judge_with_sheet(&mut self) -> Arc<Judgement> {
        self.state.judgement.clone().filter(|known| known.has_sheet).unwrap_or_else(|| self.judge_anew(true))
    }

    /// How well it meets the aims, legal or not, as one number in which the conditions outweigh the goal.
    pub fn merit(&mut self) -> Option<f64> {
        let (space, sought, mut evaluator) = (self.space, self.taste.sought, self.evaluator());
        let (shortfall, value) = measure_aims(&mut evaluator, space, sought);
        let steps = evaluator.work_done();
        self.count_steps(steps, None);
        self.work += 10;
        Some(if space.aims.goal.is_some() { value?.to_f64() } else { 0.0 } - 1e3 * shortfall)
    }

    /// Makes a change, which says whether it did anything, and takes it back unless the judgements after and before it
    /// pass a test. Says whether it stays.
    pub fn attempt(
        &mut self,
        change: impl FnOnce(&mut Self) -> bool,
        test: impl FnOnce(&Judgement, &Judgement) -> bool,
    ) -> bool {
        let (before, snapshot) = (self.judge(), self.snapshot());
        let stays = change(self) && test(&self.judge(), &before);
        if !stays {
            self.restore(&snapshot);
        }
        stays
    }

    /// Whether a finding makes the draft illegal. In a playtest, an error of the books does not.
    pub fn objects_to(&self, finding: &Finding) -> bool {
        finding.is_error() && !(self.space.is_playtest && matches!(finding, Finding::NotComputed(_)))
    }

    fn judge_anew(&mut self, has_sheet: bool) -> Arc<Judgement> {
        let (space, program, subject) = (self.space, self.program, self.character().subject.clone());
        let (sought, has_limit) = (self.taste.sought, self.limit.is_some());
        let mut evaluator = self.evaluator();
        let faults = if has_sheet && !has_limit { sheet::faults(&mut evaluator) } else { Vec::new() };
        let findings = if has_limit {
            Vec::new()
        } else {
            legality::findings(&mut evaluator, &subject, &faults, Messages::Checked)
        };
        let gap_of = |evaluator: &mut Evaluator, finding: &Finding| match finding {
            Finding::Unmet { failure, .. } => {
                Gauge::without_hints(evaluator).of_requirement(failure.asked, failure.world)
            }
            Finding::OverBudget { balance, .. } => Some(balance.spent.to_f64() - balance.budget.to_f64()),
            _ => None,
        };
        let gaps: Vec<_> = findings.iter().map(|finding| gap_of(&mut evaluator, finding).unwrap_or(1.0)).collect();
        let (shortfall, value) = if has_limit { (0.0, None) } else { measure_aims(&mut evaluator, space, sought) };
        let (limit, steps) = (evaluator.limit_met().cloned(), evaluator.work_done());
        let size = evaluator.history.chosen.len() / 4 + 3 * usize::from(evaluator.history.level);
        self.count_steps(steps, limit);
        self.work +=
            (10 + self.state.lines.len() + size + if has_sheet { program.sheet_values.len() } else { 0 }) as u64;
        self.judged += 1;

        let errors = findings.iter().zip(gaps).filter(|(finding, _)| self.objects_to(finding));
        let illegality =
            errors.fold(f64::from(u8::from(self.limit.is_some())), |sum, (_, gap)| sum + 1.0 + squashed(gap));
        let (mut missing, mut doubts, mut chores) = (0, 0, 0);
        for finding in &findings {
            match finding {
                Finding::NotGiven { levels: MissingLevels::LevelZero, .. } => {}
                Finding::NotGiven { definition, .. } => {
                    missing += usize::from(!matches!(program[*definition].ty(), Type::Character(_)));
                }
                Finding::AlreadyGranted { .. } => doubts += 1,
                Finding::Advice { line, .. } => {
                    let Some(reads) = space.reads_of_advice(*line) else { continue };
                    let read = || program.ids().filter(|id| reads.is_about(*id)).map(|id| &program[id]);
                    if read().any(|input| matches!(input.role, Role::Input) && !input.in_play) {
                        chores += 1;
                    } else if !read().any(|definition| definition.in_play) {
                        doubts += 1;
                    }
                }
                _ => {}
            }
        }
        let judgement =
            Arc::new(Judgement { findings, illegality, missing, shortfall, value, doubts, chores, has_sheet });
        self.state.judgement = Some(judgement.clone());
        judgement
    }

    /// What one more copy of a pick costs, and what speaks against it by itself.
    pub fn try_pick(&mut self, slot: ChoiceSlot, step: Step, pick: PickId) -> Verdict {
        let (subject, is_playtest) = (self.character().subject.clone(), self.space.is_playtest);
        if self.limit.is_some() {
            return Verdict::default();
        }
        let mut evaluator = self.evaluator();
        let mut verdict = CandidateTrials::alone(&mut evaluator, &subject, slot, step).try_pick(pick);
        let (limit, steps) = (evaluator.limit_met().cloned(), evaluator.work_done());
        self.count_steps(steps, limit);
        self.work += 4;
        verdict.obstacles.retain(|obstacle| {
            !(is_playtest && matches!(obstacle, legality::Obstacle::Found(Finding::NotComputed(_))))
        });
        verdict
    }

    /// Counts the work of a costly question, and remembers a limit that it ran past.
    fn count_steps(&mut self, steps: usize, limit: Option<crate::diagnostic::Problem>) {
        self.work += (steps / MANY_STEPS * MANY_STEPS / 100) as u64;
        self.limit = self.limit.take().or(limit);
    }

    /// Whether the draft may go on, with so much work allowed.
    pub fn has_work_left(&self, allowed: u64) -> bool {
        self.work < allowed && self.limit.is_none()
    }
}

/// How far a character is from what is asked for, and its goal, negated if it is to be low.
fn measure_aims(evaluator: &mut Evaluator, space: &SearchSpace, sought: Option<EntryId>) -> (f64, Option<Number>) {
    let (aims, now) = (&space.aims, evaluator.now());
    let mut gauge = Gauge::without_hints(evaluator);
    let shortfall = aims.conditions.iter().map(|term| gauge.of_condition(term, now).unwrap_or(1e3)).sum::<f64>()
        + sought.map_or(0.0, |entry| gauge.of_having(entry.into(), now));
    let value = aims.goal.as_ref().and_then(|goal| value_now(evaluator, goal).ok()?.number());
    (shortfall, value.map(|value| if aims.prefers_less { value.negate() } else { value }))
}

/// The value of a formula on the sheet.
pub(super) fn value_now(evaluator: &mut Evaluator, term: &Term) -> Result<Datum, Fault> {
    let now = evaluator.now();
    evaluator.ask(now, term.span, |evaluator| evaluator.run(term, Frame::of_sheet(now), &[])).0
}
