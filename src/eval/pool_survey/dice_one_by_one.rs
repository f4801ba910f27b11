//! Lists that are made with `for`, above all those of a formula of one die: `count(f for f in p if f >= 5)`.

use itertools::Itertools;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{
    Dependence, Local, Survey,
    places::{Places, fits},
    unless_it_stops,
};
use crate::{
    dice::{Feature, UNCAPPED},
    eval::{Frame, Outcome},
    number::Number,
    program::{Datum, Generator, Term, TermKind},
    source::Span,
};

/// If the dice give more different items than this, the whole pool takes no more work than a count of each.
const MOST_COUNTS: usize = 12;

/// What is asked of a list. A `cap` is the highest answer that has to be told from those above it.
#[derive(Clone, Copy)]
pub(super) enum ListUse {
    Sum {
        cap: i64,
    },
    Count {
        cap: i64,
    },
    /// Whether any of its conditions is `decisive`.
    Conditions {
        decisive: bool,
    },
    Items,
}

impl Survey<'_, '_> {
    /// Notes what a list's clauses and its item need. Items that are certain to be in a sum go to its `places`.
    pub(super) fn clauses(
        &mut self,
        item: &Term,
        generators: &[Generator],
        used: ListUse,
        frame: Frame,
        mut places: Option<&mut Places>,
    ) -> Outcome<()> {
        let rest = |survey: &mut Self, places: Option<&mut Places>| {
            crate::stack::deeper(|| survey.clauses(item, &generators[1..], used, frame, places))
        };
        let mut visit = || match generators.first() {
            None => match places.as_deref_mut() {
                Some(places) => self.add_places(item, 1, places, frame),
                None => self.visit(item, frame),
            },
            Some(Generator::If(condition)) => match self.fixed_or_visited(condition, frame)? {
                Some(Datum::Bool(false)) => Ok(()),
                holds => rest(self, holds.and(places.as_deref_mut())),
            },
            Some(Generator::For(list)) if self.is_the_pool(list, frame) => {
                self.dice_one_by_one(item, &generators[1..], used, frame, list.span)
            }
            Some(Generator::For(list)) => match self.fixed_or_visited(list, frame)? {
                None => self.with_local((Local::Varying, Datum::None), |survey| rest(survey, None)),
                Some(list) => list.items().iter().try_for_each(|one| {
                    self.with_local((Local::Fixed, one.clone()), |survey| rest(survey, places.as_deref_mut()))
                }),
            },
        };
        unless_it_stops(visit())
    }

    /// Notes what `item for f in p`, and the clauses after that, need.
    fn dice_one_by_one(
        &mut self,
        item: &Term,
        rest: &[Generator],
        used: ListUse,
        frame: Frame,
        pool: Span,
    ) -> Outcome<()> {
        let is_sorted_anew = matches!(item.kind, TermKind::Keyed(..));
        for term in rest.iter().map(|(Generator::For(term) | Generator::If(term))| term).chain([item]) {
            if is_sorted_anew || self.dependence(term, frame)? != Dependence::Nothing {
                return self.need_everything(pool);
            }
        }
        let (mut by_face, mut stops) = (Vec::new(), Vec::new());
        for face in self.dice.faces() {
            let mut items = Vec::new();
            let outcome = self.with_local((Local::Fixed, Datum::Int(*face)), |survey| {
                survey.evaluator.generate(rest, frame, None, &mut |this| this.push_item(item, frame, &mut items))
            });
            self.evaluator.spend(2, pool)?;
            stops.push(outcome.is_err().into());
            unless_it_stops(outcome)?;
            by_face.push(items);
        }
        self.need_total(stops, 1, pool)?;
        if let Some((worths, cap)) = worths(&by_face, used)
            && self.need_total(worths, cap, pool)?
        {
            return Ok(());
        }
        // The list follows from how many dice lie on each run of faces that give the same items.
        let givers = by_face.iter().enumerate().filter(|(_, items)| !items.is_empty());
        let runs = givers.chunk_by(|(_, items)| *items);
        let runs = runs.into_iter().map(|(_, run)| run.map(|(face, _)| face).collect_vec()).collect_vec();
        if runs.len() > MOST_COUNTS {
            return self.need_everything(pool);
        }
        for run in runs {
            self.need_total(
                (0..by_face.len()).map(|face| run.binary_search(&face).is_ok().into()).collect(),
                UNCAPPED,
                pool,
            )?;
        }
        Ok(())
    }

    /// Notes a total over all dice, unless it could overflow. Says whether it has.
    pub(super) fn need_total(&mut self, worths: Vec<i64>, cap: i64, span: Span) -> Outcome<bool> {
        self.evaluator.spend(worths.len() / 2, span)?;
        let fits = fits(&worths, self.dice.count());
        if fits {
            self.need(Feature::Total(worths), cap);
        }
        Ok(fits)
    }
}

/// What each face is worth in one total that answers all that is asked of the list, and the cap of that total.
fn worths(by_face: &[Vec<Datum>], used: ListUse) -> Option<(Vec<i64>, i64)> {
    match used {
        ListUse::Items => None,
        ListUse::Count { cap } => Some((by_face.iter().map(|items| items.len() as i64).collect(), cap)),
        ListUse::Conditions { decisive } => {
            let are_certain = by_face.iter().flatten().all(|item| matches!(item, Datum::Bool(_)));
            let worths = by_face.iter().map(|items| items.contains(&Datum::Bool(decisive)).into());
            are_certain.then(|| (worths.collect(), 1))
        }
        ListUse::Sum { cap } => {
            let sum =
                |items: &Vec<Datum>| items.iter().try_fold(Number::from(0), |sum, item| sum.add(&item.number()?).ok());
            let sums: Vec<Number> = by_face.iter().map(sum).collect::<Option<_>>()?;
            if let Some(whole) = sums.iter().map(Number::to_integer).collect() {
                return Some((whole, cap));
            }
            // Fractions are counted in the largest unit that makes all of them whole.
            let with_denominator = |unit: i64, sum: &Number| {
                let denominator = sum.big().denom().to_i64()?;
                unit.checked_mul(denominator / unit.gcd(&denominator))
            };
            let units = Number::from(sums.iter().try_fold(1, with_denominator)?);
            Some((sums.iter().map(|sum| sum.multiply(&units).ok()?.to_integer()).collect::<Option<_>>()?, UNCAPPED))
        }
    }
}
