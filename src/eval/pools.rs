//! `for p in pool(…)`. The rest of the formula is computed once for each result that it can tell from the others, with
//! one fall of that result as `p`.

use std::{rc::Rc, sync::Arc};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Evaluator, Fault, Frame, Outcome, dice_functions::handful, pool_survey::Needs};
use crate::{
    diagnostic::Problem,
    dice::{Features, Handful, PoolDice, PoolResults},
    limit::Limit,
    program::{Builtin, Datum, Generator, Term, TermKind},
    source::Span,
    text::shorten,
    words::one_line,
};

/// How many results of a pool are recorded for an explanation.
const MOST_RECORDED: usize = 16;

/// The most characters of a formula that the roll which it makes is shown with.
const LONGEST_WRITTEN: usize = 400;

/// The results of a pool, and one fall of each as a list.
type ResultsWithFalls = (Arc<PoolResults>, Rc<[Datum]>);

/// What one `chance` or `roll` has worked out about its pools. An inner one is met for each result of an outer one.
#[derive(Default)]
pub(super) struct KnownPools {
    dice: FxHashMap<Handful, Rc<PoolDice>>,
    results: FxHashMap<(Handful, Features), ResultsWithFalls>,
}

/// What follows a `for` of `chance` or `roll`: the other clauses, and the formula before them all.
#[derive(Clone, Copy)]
pub(super) struct Rest<'t> {
    pub generators: &'t [Generator],
    pub body: &'t Term,
}

impl Term {
    /// The dice in it, if this is `pool(…)`.
    pub(crate) fn pooled_dice(&self) -> Option<&Term> {
        if let TermKind::Builtin(Builtin::Pool, dice) = &self.kind { dice.first() } else { None }
    }
}

impl Evaluator<'_> {
    /// The results of a pool, and what `each` gives with each of them as the next local.
    pub(super) fn for_each_result<T>(
        &mut self,
        pool: &Term,
        rest: Rest,
        frame: Frame,
        known: &mut KnownPools,
        mut each: impl FnMut(&mut Self, &mut KnownPools) -> Outcome<T>,
    ) -> Outcome<(Arc<PoolResults>, Vec<T>)> {
        let (span, position) = (pool.span, self.locals.len());
        let handful = handful(&self.term(pool, frame)?, span)?;
        let recorder = self.recorder.take();
        let mut whole = None;
        let found = self.results_of(handful, rest, frame, known, &mut whole, span);
        self.recorder = recorder;
        let with_advice = |fault| with_a_cheaper_way(fault, span, whole);
        let (results, examples) = found.map_err(with_advice)?;
        let recorded_every = examples.len().div_ceil(MOST_RECORDED);
        let turn = |(number, example): (usize, &Datum)| {
            self.spend(4, span)?;
            let paused = self.recorder.take_if(|_| !number.is_multiple_of(recorded_every));
            if self.recorder.is_some() {
                self.term(&Term::new(span, TermKind::Constant(example.clone())), frame)?;
            }
            self.locals.push(example.clone());
            let result = crate::stack::deeper(|| each(self, known));
            self.locals.truncate(position);
            self.recorder = self.recorder.take().or(paused);
            result
        };
        let turns = examples.iter().enumerate().map(turn).collect::<Outcome<_>>().map_err(with_advice)?;
        Ok((results, turns))
    }

    /// The results that the rest can tell apart, with a fall of each. `whole` is set to a place that needs them all.
    fn results_of(
        &mut self,
        handful: Handful,
        rest: Rest,
        frame: Frame,
        known: &mut KnownPools,
        whole: &mut Option<Span>,
        span: Span,
    ) -> Outcome<ResultsWithFalls> {
        let math = |error| Fault::math(error, span);
        if !known.dice.contains_key(&handful) {
            known.dice.insert(handful.clone(), PoolDice::new(&handful, &mut self.work).map_err(math)?.into());
        }
        let dice = known.dice[&handful].clone();
        let features = match self.survey(&dice, rest, frame, span)? {
            Needs::Features(features) => features,
            Needs::Everything(place) => {
                *whole = Some(place);
                let least_work = dice.fewest_sorted_results().saturating_mul(16 + 2 * dice.count());
                Limit::ValueWork.check(least_work).map_err(|limit| math(limit.into()))?;
                self.spend(4 * dice.count(), span)?;
                Features::every_place(dice.count())
            }
        };
        let key = (handful, features);
        if !known.results.contains_key(&key) {
            let (results, examples) = dice.results(key.1.clone(), &mut self.work).map_err(math)?;
            let list = |shown: Vec<i64>| self.list(shown.into_iter().map(Datum::Int).collect(), span);
            known.results.insert(key.clone(), (results.into(), examples.into_iter().map(list).try_collect()?));
        }
        Ok(known.results[&key].clone())
    }

    /// How a `roll(…)` with a pool in it is shown: as it is written, with the dice of a first pool put in.
    pub(super) fn written_roll(
        &mut self,
        generators: &[Generator],
        frame: Frame,
        span: Span,
    ) -> Outcome<Option<Arc<str>>> {
        let mut pools = generators.iter().map(|(Generator::For(term) | Generator::If(term))| term.pooled_dice());
        let text = match pools.next().flatten() {
            Some(dice) => {
                let recorder = self.recorder.take();
                let value = self.term(dice, frame);
                self.recorder = recorder;
                let value = self.brief(&value?, super::Style::Code);
                let (before, after) = (Span { end: dice.span.start, ..span }, Span { start: dice.span.end, ..span });
                [self.sources.text(before), &value, self.sources.text(after)].concat()
            }
            None if pools.any(|dice| dice.is_some()) => self.sources.text(span).into(),
            None => return Ok(None),
        };
        self.spend(text.len() / 16, span)?;
        Ok(Some(shorten(&one_line(&text), LONGEST_WRITTEN).into()))
    }
}

/// Says how else to ask, if the fault is that a pool is too large. `whole` is where it is read as a whole list.
fn with_a_cheaper_way(fault: Fault, pool: Span, whole: Option<Span>) -> Fault {
    let Fault::Rising(problem) = &fault else { return fault };
    let (Some(limit @ (Limit::ValueWork | Limit::Outcomes)), None) = (problem.limit, &problem.help) else {
        return fault;
    };
    let problem = Problem::past_limit(limit, pool).note("this pool has too many different results");
    Fault::rising(match whole {
        Some(place) => problem.related(place, "every one of them matters here").help(
            "Far fewer matter if the pool is read only through `count(f for f in p if …)`, `sum(… for f in p)`, \
             fixed places such as `p[1]`, `largest_set(p)` and `longest_run(p)`.",
        ),
        None => problem.help(
            "Ask about fewer dice, or fewer things at once. One count is cheaper as `successes(50d10, 8..)`, the sum of \
             the highest dice as `50d10kh5`, and the sum of all as `50d10`.",
        ),
    })
}
