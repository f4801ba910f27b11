//! The course of a search for one character: draw a few, try all of a small book, or climb on several lines at once.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{
    climbing::Climb,
    cores::{self, Progress},
    draft::Draft,
    exhaustive::Exhausted,
    filling::Extent,
    random::Random,
};
use crate::{eval::Step, order::Reorder};

/// How many lines of search there are, whatever the number of cores.
const CLIMBS: usize = 6;

/// How many rounds one unit of effort buys. After each, the worse lines start anew or from the best.
const ROUNDS: usize = 4;

/// The work of one line in one round.
const WORK_OF_A_ROUND: u64 = 75_000;

/// The work that one unit of effort allows for the last tries on the best of all lines.
const WORK_OF_THE_END: u64 = 250_000;

/// After so many changes without a new best, a line of search has ended: for each entry and input, and at most.
const PATIENCE: (usize, usize) = (25, 400);

/// The work that one unit of effort allows for trying all characters.
const WORK_OF_TRYING_ALL: u64 = 800_000;

/// How many characters are drawn before any is improved, and how much work that may take.
const DRAWS: (usize, u64) = (8, 100_000);

/// What is asked of a search, besides its aims.
#[derive(Clone, Copy)]
pub(super) struct Course<'p> {
    pub level: Step,
    pub seed: u64,
    pub effort: u32,
    pub progress: Progress<'p>,
}

/// The best that a search has found. It may be illegal.
pub(super) struct Found<'s> {
    pub draft: Draft<'s>,
    /// Whether every character was tried.
    pub is_certain: bool,
    /// How many characters were judged.
    pub judged: u64,
}

impl Course<'_> {
    /// The best character that starts as this draft.
    pub fn search<'s>(self, given: &Draft<'s>) -> Found<'s> {
        let (has_goal, mut judged) = (given.space.aims.goal.is_some(), 0);
        let mut nearest = None;
        if !has_goal {
            let draft = self.draw(given, &mut judged);
            if draft.state.judgement.as_ref().is_some_and(|found| found.is_acceptable()) || draft.limit.is_some() {
                return Found { draft, is_certain: false, judged };
            }
            nearest = Some(draft);
        }
        let mut all = given.branch(Random::new(self.seed, 0));
        let exhausted = all.try_all(self.level, WORK_OF_TRYING_ALL * u64::from(self.effort));
        judged += all.judged;
        let mut draft = match &exhausted {
            Some(Exhausted::Best(best)) => {
                all.restore(best);
                all
            }
            _ if all.limit.is_some() => all,
            // The nearest miss says what stands in the way.
            Some(Exhausted::NoCharacter) => Self { effort: 0, ..self }.climb(given, nearest, &mut judged),
            None => self.climb(given, nearest, &mut judged),
        };
        draft.judged = 0;
        if draft.judge_with_sheet().is_acceptable() {
            draft.draw_taste(0);
            if has_goal || exhausted.is_some() {
                draft.simplify();
            }
            draft.top_up();
        }
        Found { is_certain: exhausted.is_some(), judged: judged + draft.judged, draft }
    }

    /// The first acceptable one of a few random characters, or else the nearest.
    fn draw<'s>(self, given: &Draft<'s>, judged: &mut u64) -> Draft<'s> {
        let (mut best, mut work) = (None::<Draft>, 0);
        for attempt in 0..DRAWS.0 {
            let mut draft = given.branch(Random::new(self.seed, attempt));
            draft.draw_taste(if attempt == 0 { 100 } else { 60 });
            draft.fill_up_to(self.level, Extent::Whole);
            let judgement = draft.judge_with_sheet();
            (*judged, work) = (*judged + draft.judged, work + draft.work);
            let is_last = judgement.is_acceptable() || work > DRAWS.1 || draft.limit.is_some();
            if draft.limit.is_some()
                || best.as_mut().is_none_or(|best| judgement.compare(&best.judge_with_sheet()).is_gt())
            {
                best = Some(draft);
            }
            if is_last {
                break;
            }
        }
        best.unwrap_or_else(|| given.clone())
    }

    /// Climbs on several lines, the first of them from `nearest` if there is one.
    fn climb<'s>(self, given: &Draft<'s>, nearest: Option<Draft<'s>>, judged: &mut u64) -> Draft<'s> {
        let patience = (PATIENCE.0 * (1 + given.space.offered.len() + given.space.inputs.len())).min(PATIENCE.1);
        let rounds = (ROUNDS * self.effort as usize).max(1);
        let mut climbs: Vec<_> = [nearest.map(Climb::new)].into_iter().chain((1..CLIMBS).map(|_| None)).collect();
        let (done, mut best) = (AtomicU64::new(0), None::<Climb>);
        for round in 0..rounds {
            let run = |(number, climb): (usize, Option<Climb<'s>>)| {
                let random = Random::new(self.seed, DRAWS.0 + round * CLIMBS + number);
                let mut climb = match climb {
                    Some(mut climb) => {
                        (climb.draft.random, climb.draft.work, climb.draft.judged) = (random, 0, 0);
                        climb
                    }
                    None => self.start(given.branch(random)),
                };
                climb.run(WORK_OF_A_ROUND + climb.draft.work, patience);
                (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, (rounds * CLIMBS) as u64);
                climb
            };
            let mut ended = cores::each(climbs.into_iter().enumerate().collect(), run);
            *judged += ended.iter().map(|climb| climb.draft.judged).sum::<u64>();
            if let Some(position) = ended.iter().position(|climb| climb.draft.limit.is_some()) {
                return ended.swap_remove(position).draft;
            }
            ended.reorder_by(|one, other| other.best_judgement.compare(&one.best_judgement));
            if best.as_ref().is_none_or(|best| ended[0].best_judgement.compare(&best.best_judgement).is_gt()) {
                best = Some(ended[0].clone());
            }
            if ended[0].is_done() {
                break;
            }
            let is_late = 2 * (round + 1) >= rounds;
            let next = |(rank, climb): (usize, Climb<'s>)| match rank {
                _ if rank < CLIMBS / 2 && climb.idle < patience => Some(climb),
                _ if rank == CLIMBS - 1 || (is_late && rank % 2 == 1) => {
                    best.clone().map(|best| Climb::new(best.draft))
                }
                _ => None,
            };
            climbs = ended.into_iter().enumerate().map(next).collect();
        }
        let Some(mut best) = best else { return given.clone() };
        if !best.is_done() {
            (best.draft.work, best.draft.judged) = (0, 0);
            best.try_the_obvious(WORK_OF_THE_END * u64::from(self.effort));
            *judged += best.draft.judged;
        }
        best.draft
    }

    /// A new line of search, from a character that has only what it must.
    fn start<'s>(self, mut draft: Draft<'s>) -> Climb<'s> {
        draft.draw_taste(70);
        draft.taste.fickleness = 0;
        draft.fill_up_to(self.level, Extent::Needed);
        Climb::new(draft)
    }
}
