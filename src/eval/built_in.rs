//! The built-in functions.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Evaluator, Fault, Frame, Outcome, Provenance, Style, fault::Waiting};
use crate::{
    dice::{Dice, Keep},
    limit::Limit,
    number::{MathError, Number},
    program::{Builtin, Datum, Domain, Infix, MISTYPED, Owner, Term, Text, arithmetic, weight},
    source::Span,
};

impl Evaluator<'_> {
    pub(super) fn built_in(&mut self, function: Builtin, arguments: &[Term], frame: Frame, span: Span) -> Outcome {
        let (mut values, mut waiting) = (SmallVec::<[Datum; 4]>::new(), Waiting::default());
        for argument in arguments {
            match self.term(argument, frame) {
                Ok(value) => values.push(value),
                fault => _ = waiting.known(fault)?,
            }
        }
        waiting.finish()?;
        match (function, values.as_slice()) {
            (Builtin::Min(domain), [list]) => self.extreme_of(domain, Ordering::Less, list.items(), span),
            (Builtin::Max(domain), [list]) => self.extreme_of(domain, Ordering::Greater, list.items(), span),
            (Builtin::Min(domain), all) => self.extreme_of(domain, Ordering::Less, all, span),
            (Builtin::Max(domain), all) => self.extreme_of(domain, Ordering::Greater, all, span),
            (_, values) => self.apply_built_in(function, values, frame, span),
        }
    }

    #[inline(never)]
    fn apply_built_in(&mut self, function: Builtin, values: &[Datum], frame: Frame, span: Span) -> Outcome {
        let math = |error| Fault::math(error, span);
        match (function, values) {
            (Builtin::Has | Builtin::PicksOf, [Datum::Pick(pick)]) if pick.is_foreign() => {
                self.across_with(frame.world, *pick, span, |this, world, pick, span| {
                    this.apply_built_in(function, &[Datum::Pick(pick)], Frame::of_sheet(world), span)
                })
            }
            (Builtin::Has, [Datum::Pick(pick)]) => {
                self.provenance(|| Provenance::Has { world: frame.world, pick: *pick });
                Ok(Datum::Bool(self.copies(frame.world, *pick, span)? > 0))
            }
            (Builtin::Throw, [dice]) => self.throw(dice, span),
            (Builtin::Has, _) => Ok(Datum::Bool(false)),
            (Builtin::PicksOf, [Datum::Pick(pick)]) => {
                let held = self.held(frame.world, Owner::Entry(self.entry_of(*pick)), span)?;
                self.list(held.iter().map(|holding| Datum::Pick(holding.pick)).collect(), span)
            }
            (Builtin::Present, [value]) => {
                self.list(values.iter().filter(|_| *value != Datum::None).cloned().collect(), span)
            }
            (Builtin::Clamp(domain), [value, low, high]) => {
                let raised = self.extreme(domain, Ordering::Greater, value, low, span)?;
                self.extreme(domain, Ordering::Less, &raised, high, span)
            }
            (Builtin::Sum(domain), [list]) => self.fold(Infix::Add, domain, 0, list, span),
            (Builtin::Product(domain), [list]) => self.fold(Infix::Multiply, domain, 1, list, span),
            (Builtin::Count, [list]) => Ok(Datum::Int(list.items().len() as i64)),
            (Builtin::Any, [list]) => self.join_conditions(Infix::Or, list, span),
            (Builtin::Every, [list]) => self.join_conditions(Infix::And, list, span),
            (Builtin::First, [list]) => Ok(list.items().first().cloned().unwrap_or(Datum::None)),
            (Builtin::Last, [list]) => Ok(list.items().last().cloned().unwrap_or(Datum::None)),
            (Builtin::Sort, [list]) => self.sorted(list, span),
            (Builtin::Distinct, [list]) => self.distinct(list, span),
            (Builtin::IndexOf, [list, sought]) => {
                Ok(self.position(list.items(), sought, span)?.map_or(Datum::None, |at| Datum::Int(at as i64 + 1)))
            }
            (Builtin::Join, [list, Datum::Text(separator)]) => self.joined(list.items(), separator, span),
            (Builtin::Signed, [value]) => {
                self.spend(8 + weight(value), span)?;
                Ok(Datum::text(super::show::signed(self.show(value, Style::InText))))
            }
            (Builtin::MakeDice, [_, Datum::List(_)]) => self.dice_function(function, values, span),
            _ if function.is_for_pools() => self.dice_function(function, values, span),
            (Builtin::DiceMean, [value]) if *value != Datum::None => self.mean_of(value, span).map(Datum::from),
            _ => {
                self.spend(values.iter().map(weight).sum(), span)?;
                on_numbers(function, values).map_err(math)
            }
        }
    }

    #[inline]
    fn extreme_of(&mut self, domain: Domain, wins: Ordering, items: &[Datum], span: Span) -> Outcome {
        self.spend(items.len(), span)?;
        let Some((first, rest)) = items.split_first() else { return Ok(Datum::None) };
        rest.iter().try_fold(first.clone(), |best, item| self.extreme(domain, wins, &best, item, span))
    }

    fn fold(&mut self, operator: Infix, domain: Domain, start: i64, list: &Datum, span: Span) -> Outcome {
        list.items().iter().try_fold(Datum::Int(start), |total, item| {
            self.spend(1 + weight(&total) + weight(item), span)?;
            arithmetic(operator, domain, &total, item).map_err(|error| Fault::math(error, span))
        })
    }

    fn join_conditions(&mut self, operator: Infix, list: &Datum, span: Span) -> Outcome {
        self.spend(list.size(), span)?;
        list.items().iter().try_fold(Datum::Bool(operator == Infix::And), |all, item| match (&all, item) {
            (Datum::Bool(all), Datum::Bool(item)) => {
                Ok(Datum::Bool(if operator == Infix::And { *all && *item } else { *all || *item }))
            }
            _ => self.join_chances(operator, &all, item, span),
        })
    }

    fn sorted(&mut self, list: &Datum, span: Span) -> Outcome {
        let mut items = list.items().to_vec();
        let comparisons = items.len().max(1).ilog2() as usize;
        self.spend(items.iter().map(|item| 2 + weight(item)).sum::<usize>().saturating_mul(comparisons) / 8, span)?;
        items.sort_by(|left, right| self.order_of_keys(left, right));
        self.list(items, span)
    }

    /// The items of a list, each only the first time.
    pub fn distinct(&mut self, list: &Datum, span: Span) -> Outcome {
        self.spend(list.size() + list.items().iter().map(weight).sum::<usize>(), span)?;
        let (by_odds, mut seen, mut items) = (has_dice(list), FxHashSet::default(), Vec::new());
        for item in list.items() {
            if seen.insert(self.canonical_datum(item)?) && !(by_odds && self.position(&items, item, span)?.is_some()) {
                items.push(item.clone());
            }
        }
        self.list(items, span)
    }

    /// Where the first item stands that equals `sought`, counted from 0.
    pub(super) fn position(&mut self, items: &[Datum], sought: &Datum, span: Span) -> Outcome<Option<usize>> {
        self.spend(items.len() / 2, span)?;
        for (position, item) in items.iter().enumerate() {
            if self.equal(item, sought, span)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// The values as one text.
    pub(super) fn joined(&mut self, values: &[Datum], separator: &Text, span: Span) -> Outcome {
        let mut text = Text::default();
        for (position, value) in values.iter().enumerate() {
            self.spend(4 + weight(value) + separator.len() / 16 + separator.roll_count(), span)?;
            self.spend(work_of_showing_dice(value), span)?;
            if position > 0 {
                text.append(separator);
            }
            self.write(value, Style::InText, Limit::TextBytes.maximum() + 1, &mut text);
            Limit::TextBytes.check(text.len()).map_err(|limit| Fault::math(limit, span))?;
        }
        self.spend(text.len() / 16, span)?;
        Ok(Datum::Text(text.into()))
    }
}

/// Whether a value is a roll, or a list with one in it.
pub(super) fn has_dice(datum: &Datum) -> bool {
    matches!(datum, Datum::Dice(_)) || (matches!(datum, Datum::List(_)) && datum.items().iter().any(has_dice))
}

/// The work of the means that stand for the rolls in a value, where it is put into a text.
fn work_of_showing_dice(datum: &Datum) -> usize {
    match datum {
        Datum::Dice(dice) => dice.work_of_showing(),
        Datum::List(list) => list.items.iter().map(work_of_showing_dice).sum(),
        _ => 0,
    }
}

/// The functions that need nothing but their arguments.
fn on_numbers(function: Builtin, values: &[Datum]) -> Result<Datum, MathError> {
    let number = |position: usize| values.get(position).and_then(Datum::number).ok_or(MISTYPED);
    let of_dice = |field: fn(&Dice) -> i64| {
        Ok(values.first().and_then(Datum::dice).map_or(Datum::None, |dice| Datum::Int(field(&dice))))
    };
    match (function, values) {
        (Builtin::Floor, _) => number(0)?.floor().map(Datum::Int),
        (Builtin::Ceil, _) => number(0)?.ceil().map(Datum::Int),
        (Builtin::Round, _) => number(0)?.round().map(Datum::Int),
        (Builtin::Abs(domain), [value]) if number(0)?.is_negative() => {
            arithmetic(Infix::Subtract, domain, &Datum::Int(0), value)
        }
        (Builtin::Abs(_), [value]) => Ok(value.clone()),
        (Builtin::Mod, [_, Datum::Int(0)]) => Err(MathError::DivisionByZero),
        (Builtin::Mod, [Datum::Int(_), Datum::Int(-1)]) => Ok(Datum::Int(0)),
        (Builtin::Mod, [Datum::Int(value), Datum::Int(divisor)]) => {
            Ok(Datum::Int(num_integer::mod_floor(*value, *divisor)))
        }
        (Builtin::Mod, _) => {
            let (value, divisor) = (number(0)?, number(1)?);
            let times = Number::from_big(value.divide(&divisor)?.big().floor())?;
            value.subtract(&times.multiply(&divisor)?).map(Datum::from)
        }
        (Builtin::MakeDice, [Datum::Int(count), Datum::Int(sides)]) => {
            Dice::pool(*count, *sides, Keep::All, false).map(Datum::from)
        }
        (Builtin::DiceMin, _) => of_dice(Dice::min),
        (Builtin::DiceMax, _) => of_dice(Dice::max),
        (Builtin::DiceCount, _) => of_dice(Dice::count),
        (Builtin::DiceSides, _) => of_dice(Dice::sides),
        (Builtin::DiceFlat, _) => of_dice(Dice::flat),
        (Builtin::DiceAlone, [value]) => {
            value.dice().map_or(Ok(Datum::None), |dice| dice.without_flat().map(Datum::from))
        }
        (Builtin::DiceMean, _) => Ok(Datum::None),
        _ => Err(MISTYPED),
    }
}
