//! Applies the effects of a ledger, stage by stage and by the stacking rules of their types.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Evaluator, Fault, LedgerLine, Outcome, Status, Style, WorldId};
use crate::{
    diagnostic::{Code, Problem},
    number::Number,
    program::{Datum, DefinitionId, Domain, EntryId, Infix, MISTYPED, Operation, Type, arithmetic, weight},
    source::Span,
};

impl Evaluator<'_> {
    /// What the `:=` effects replace a formula with, if any applies.
    pub(super) fn replacement(&mut self, id: DefinitionId, lines: &mut [LedgerLine]) -> Outcome<Option<Datum>> {
        let mut applied = lines.iter().filter_map(|line| Some((line, line.amount.as_ref()?)));
        let Some((first, value)) = applied.next() else { return Ok(None) };
        for (line, other) in applied {
            let span = self.program[line.effect].clause.span;
            if !self.equal(value, other, span)? {
                let [first_source, source] = [first, line]
                    .map(|line| self.brief(&line.frame.this.map_or(Datum::None, Datum::Pick), Style::InText));
                let [value, other] = [value, other].map(|value| self.brief(value, Style::Code));
                let message = format!("{first_source} and {source} disagree on `{}`", self.program[id].about.name);
                let problem = Problem::error(Code::Conflict, span, message)
                    .note(format!("{source} makes it {other}"))
                    .related(self.program[first.effect].clause.span, format!("{first_source} makes it {value}"));
                return Err(Fault::rising(
                    problem.help("Give one a `when`, or use `raise base(…) to …` for the better of the two."),
                ));
            }
        }
        Ok(Some(value.clone()))
    }

    /// The value that the effects make of `value`. Each line learns whether it counted.
    pub(super) fn apply_stages(
        &mut self,
        world: WorldId,
        id: DefinitionId,
        mut value: Datum,
        lines: &mut [LedgerLine],
    ) -> Outcome {
        if lines.is_empty() {
            return Ok(value);
        }
        let program = self.program;
        let stage = |line: &LedgerLine| match program[line.effect].operation {
            Operation::Subtract => Operation::Add,
            other => other,
        };
        lines.sort_by_key(stage);
        let domain = match program[id].ty().required() {
            Type::Int => Domain::Int,
            Type::Number => Domain::Number,
            Type::Dice => Domain::Dice,
            Type::List(_) => Domain::List,
            _ => Domain::Other,
        };
        for operation in [Operation::RaiseBase, Operation::Add, Operation::Multiply, Operation::Raise, Operation::Cap] {
            let active = lines.iter().positions(|line| stage(line) == operation && line.amount.is_some()).collect_vec();
            let stays_none = matches!(operation, Operation::Add | Operation::Multiply)
                || (id == program.built_in.max_copies && operation != Operation::Cap);
            value = match operation {
                _ if active.is_empty() => continue,
                _ if value == Datum::None && stays_none => {
                    active.iter().for_each(|position| lines[*position].status = Status::NothingToChange);
                    continue;
                }
                Operation::Add => self.add_all(world, domain, value, lines, &active)?,
                Operation::Multiply => self.multiply_all(world, domain, &value, lines, &active)?,
                _ => self.bound_all(operation, domain, value, lines, &active)?,
            };
        }
        Ok(value)
    }

    fn add_all(
        &mut self,
        world: WorldId,
        domain: Domain,
        mut value: Datum,
        lines: &mut [LedgerLine],
        active: &[usize],
    ) -> Outcome {
        let program = self.program;
        for (bonus, positions) in self.by_type(lines, active).into_iter().filter(|(_, positions)| positions.len() > 1) {
            let ranked: Vec<_> =
                positions.iter().map(|position| Ok((*position, self.rank(&lines[*position])?))).try_collect()?;
            let (penalties, bonuses): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|(_, rank)| rank.is_negative());
            for (rivals, field, wins) in [
                (bonuses, program.built_in.bonuses, Ordering::Greater),
                (penalties, program.built_in.penalties, Ordering::Less),
            ] {
                if rivals.len() > 1 && self.stacking(world, bonus, field, &lines[rivals[0].0])? != "All" {
                    keep_one(lines, &rivals, wins);
                }
            }
        }
        for line in active.iter().map(|position| &lines[*position]).filter(|line| line.status == Status::Applied) {
            let (effect, amount) = (&program[line.effect], line.amount.as_ref().ok_or(Fault::Broken)?);
            let operator = if effect.operation == Operation::Add { Infix::Add } else { Infix::Subtract };
            self.spend(weight(&value) + weight(amount), effect.clause.span)?;
            value =
                arithmetic(operator, domain, &value, amount).map_err(|error| Fault::math(error, effect.clause.span))?;
        }
        Ok(value)
    }

    fn multiply_all(
        &mut self,
        world: WorldId,
        domain: Domain,
        value: &Datum,
        lines: &mut [LedgerLine],
        active: &[usize],
    ) -> Outcome {
        let program = self.program;
        let span = program[lines[active[0]].effect].clause.span;
        let math = |error| Fault::math(error, span);
        let untyped = active.iter().filter(|position| program[lines[**position].effect].bonus.is_none());
        let mut factors: Vec<_> = untyped.map(|position| self.rank(&lines[*position])).try_collect()?;
        for (bonus, positions) in self.by_type(lines, active) {
            let rivals: Vec<_> =
                positions.iter().map(|position| Ok((*position, self.rank(&lines[*position])?))).try_collect()?;
            let own = rivals.iter().map(|(_, factor)| factor.clone());
            match self.stacking(world, bonus, program.built_in.factors, &lines[positions[0]])? {
                "Best" => {
                    factors.extend(own.max());
                    keep_one(lines, &rivals, Ordering::Greater);
                }
                "Sum" => {
                    let one = Number::from(1);
                    let sum = own
                        .into_iter()
                        .try_fold(one.clone(), |sum, factor| sum.add(&factor.subtract(&one)?))
                        .map_err(math)?;
                    factors.push(sum.max(0.into()));
                }
                _ => factors.extend(own),
            }
        }
        self.spend(weight(value) + factors.iter().map(Number::weight).sum::<usize>(), span)?;
        let factor =
            factors.iter().try_fold(Number::from(1), |product, factor| product.multiply(factor)).map_err(math)?;
        let product = || value.number().ok_or(MISTYPED)?.multiply(&factor);
        match domain {
            Domain::Dice => value.dice().ok_or(MISTYPED).and_then(|dice| dice.scale(&factor)).map(Datum::from),
            Domain::Int => product().and_then(|product| product.floor()).map(Datum::Int),
            _ => product().map(Datum::from),
        }
        .map_err(math)
    }

    /// Applies `raise` or `cap` effects. Of several, only the tightest counts.
    fn bound_all(
        &mut self,
        operation: Operation,
        domain: Domain,
        start: Datum,
        lines: &mut [LedgerLine],
        active: &[usize],
    ) -> Outcome {
        let wins = if operation == Operation::Cap { Ordering::Less } else { Ordering::Greater };
        let (mut value, mut winner) = (start.clone(), None::<usize>);
        for &position in active {
            let (span, bound) = (
                self.program[lines[position].effect].clause.span,
                lines[position].amount.clone().ok_or(Fault::Broken)?,
            );
            let limits_each_roll = domain == Domain::Dice && operation != Operation::RaiseBase;
            let bounded = match value {
                Datum::None => bound,
                _ if limits_each_roll => self.extreme(domain, wins, &value, &bound, span)?,
                _ if self.order_by_mean(&bound, &value, span)? == wins => bound,
                _ => value.clone(),
            };
            if bounded == value {
                lines[position].status = winner.map_or_else(|| Status::Needless(start.clone()), Status::Outranked);
                continue;
            }
            if let Some(beaten) = winner.replace(position).filter(|_| !limits_each_roll) {
                lines
                    .iter_mut()
                    .filter(|line| line.status == Status::Outranked(beaten))
                    .for_each(|line| line.status = Status::Outranked(position));
                lines[beaten].status = Status::Outranked(position);
            }
            value = bounded;
        }
        Ok(value)
    }

    /// The positions of the lines that have a type of bonus, by that type.
    fn by_type(
        &self,
        lines: &[LedgerLine],
        active: &[usize],
    ) -> indexmap::IndexMap<EntryId, Vec<usize>, rustc_hash::FxBuildHasher> {
        let mut groups = indexmap::IndexMap::<_, Vec<_>, _>::default();
        for &position in active {
            if let Some(bonus) = self.program[lines[position].effect].bonus {
                groups.entry(bonus).or_default().push(position);
            }
        }
        groups
    }

    /// What a line is ranked by: its amount, with its sign, and for dice their mean.
    fn rank(&mut self, line: &LedgerLine) -> Outcome<Number> {
        let effect = &self.program[line.effect];
        let amount = self.mean_of(line.amount.as_ref().ok_or(Fault::Broken)?, effect.clause.span)?;
        Ok(if effect.operation == Operation::Subtract { amount.negate() } else { amount })
    }

    pub(super) fn mean_of(&mut self, datum: &Datum, span: Span) -> Outcome<Number> {
        match datum {
            Datum::Dice(dice) => dice.mean(&mut self.work),
            other => other.number().ok_or(MISTYPED),
        }
        .map_err(|error| Fault::of_odds(error, span))
    }

    fn order_by_mean(&mut self, left: &Datum, right: &Datum, span: Span) -> Outcome<Ordering> {
        match (left, right) {
            (Datum::Dice(_), _) | (_, Datum::Dice(_)) => Ok(self.mean_of(left, span)?.cmp(&self.mean_of(right, span)?)),
            _ => self.order(left, right, span),
        }
    }
}

impl<'a> Evaluator<'a> {
    /// The name of the stacking rule in one field of a type of bonus.
    fn stacking(&mut self, world: WorldId, bonus: EntryId, field: DefinitionId, line: &LedgerLine) -> Outcome<&'a str> {
        let rule = self.value(world, field, Some(bonus.into()), self.program[line.effect].clause.span)?;
        Ok(&self.program[self.entry_of(rule.pick().ok_or(Fault::Broken)?)].about.name)
    }
}

/// Lets only the rival that `wins` count; of equals, the first.
fn keep_one(lines: &mut [LedgerLine], rivals: &[(usize, Number)], wins: Ordering) {
    let Some((winner, _)) = rivals.iter().reduce(|best, next| if next.1.cmp(&best.1) == wins { next } else { best })
    else {
        return;
    };
    for (position, _) in rivals.iter().filter(|(position, _)| position != winner) {
        lines[*position].status = Status::Outranked(*winner);
    }
}
