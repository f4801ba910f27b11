//! Finds out what a formula needs to know of a pool, before any die of it is placed.
//!
//! It walks the formula and the functions that it calls, and computes the parts that are the same for every fall. A
//! reading of the pool in no form that it knows needs the whole pool, which is never wrong. A part that has an error
//! is left alone, since the formula itself stops there.

mod dice_one_by_one;
mod places;

use dice_one_by_one::ListUse;

use super::{Evaluator, Frame, Outcome, dice_functions::whole_number, formulas::Amends, pools::Rest};
use crate::{
    dice::{Feature, Features, PoolDice, UNCAPPED},
    program::{Builtin, Datum, DefinitionId, Generator, Infix, Layer, Owner, Step, Term, TermKind},
    source::Span,
};

/// What a formula needs to know of a pool.
pub(super) enum Needs {
    Features(Features),
    /// What each die shows, because of the reading at this place.
    Everything(Span),
}

/// What is known of a local.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Local {
    /// It is the same for every fall, and the evaluator has its value.
    Fixed,
    /// It is the pool. The evaluator has a list of its length.
    ThePool,
    /// It is a later pool, of which only the length is known.
    OtherPool,
    Varying,
}

/// What a term's value depends on, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Dependence {
    Nothing,
    OtherRolls,
    ThePool,
}

struct Survey<'s, 'a> {
    evaluator: &'s mut Evaluator<'a>,
    dice: &'s PoolDice,
    needs: Needs,
    /// One for each of the evaluator's locals.
    locals: Vec<Local>,
}

impl Evaluator<'_> {
    /// What the rest of a `chance` or `roll` needs to know of the pool that is its next local.
    pub(super) fn survey(&mut self, dice: &PoolDice, rest: Rest, frame: Frame, span: Span) -> Outcome<Needs> {
        let (locals, stand_in) = (vec![Local::Fixed; self.locals.len()], self.list_of_length(dice.count(), span)?);
        let mut survey = Survey { evaluator: self, dice, needs: Needs::Features(Features::default()), locals };
        survey.with_local((Local::ThePool, stand_in), |survey| survey.rolls(rest.body, rest.generators, frame))?;
        Ok(survey.needs)
    }

    fn list_of_length(&mut self, length: usize, span: Span) -> Outcome {
        self.list(vec![Datum::Int(0); length], span)
    }
}

impl Survey<'_, '_> {
    /// Notes what a term needs.
    fn visit(&mut self, term: &Term, frame: Frame) -> Outcome<()> {
        self.visit_up_to(term, UNCAPPED, frame)
    }

    /// Notes what a term needs, of whose value only those up to `cap` have to be told apart.
    fn visit_up_to(&mut self, term: &Term, cap: i64, frame: Frame) -> Outcome<()> {
        if matches!(self.needs, Needs::Everything(_)) || self.dependence(term, frame)? != Dependence::ThePool {
            return Ok(());
        }
        unless_it_stops(crate::stack::deeper(|| self.visit_reading(term, cap, frame)))
    }

    fn visit_reading(&mut self, term: &Term, cap: i64, frame: Frame) -> Outcome<()> {
        match &term.kind {
            TermKind::Builtin(function, arguments) if let [list] = &arguments[..] => {
                self.function_of_list(*function, list, cap, frame)
            }
            TermKind::Index(list, _) if self.is_the_pool(list, frame) => self.sum_of_places(term, frame),
            TermKind::Chain(first, steps) => self.chain(term, first, steps, frame),
            TermKind::Comprehension(item, generators) => self.clauses(item, generators, ListUse::Items, frame, None),
            TermKind::Chance(body, generators) | TermKind::Roll(body, generators) => {
                self.rolls(body, generators, frame)
            }
            TermKind::Call(function, arguments) => self.call(*function, arguments, frame),
            TermKind::Let(value, body) => {
                let local = self.local_for(value, frame)?;
                self.with_local(local, |survey| survey.visit_up_to(body, cap, frame))
            }
            TermKind::If(branches, otherwise) => {
                for (condition, value) in branches {
                    match self.fixed_or_visited(condition, frame)? {
                        Some(Datum::Bool(true)) => return self.visit(value, frame),
                        Some(Datum::Bool(false)) => {}
                        _ => self.visit(value, frame)?,
                    }
                }
                self.visit(otherwise, frame)
            }
            // Inside the last three the sheet is another, so nothing there can be computed from here.
            TermKind::Local(_) | TermKind::Given(..) | TermKind::Before(_) | TermKind::PerLevel(_) => {
                self.need_everything(term.span)
            }
            _ => self.visit_parts(term, frame),
        }
    }

    fn visit_parts(&mut self, term: &Term, frame: Frame) -> Outcome<()> {
        let mut parts = Vec::new();
        term.for_each_part(|part, _| parts.push(part));
        parts.into_iter().try_for_each(|part| self.visit(part, frame))
    }

    fn function_of_list(&mut self, function: Builtin, list: &Term, cap: i64, frame: Frame) -> Outcome<()> {
        if self.is_the_pool(list, frame) {
            let last = self.dice.count().checked_sub(1);
            match function {
                Builtin::LargestSet => self.need(Feature::LargestSet, cap),
                Builtin::LongestRun => self.need(Feature::LongestRun, cap),
                Builtin::First | Builtin::Max(_) => self.need_places(last.map(|_| (0, 1)).into_iter().collect()),
                Builtin::Last | Builtin::Min(_) => self.need_places(last.map(|last| (last, 1)).into_iter().collect()),
                Builtin::Sum(_) if self.need_total(self.dice.faces().to_vec(), cap, list.span)? => {}
                _ => return self.need_everything(list.span),
            }
            return Ok(());
        }
        let TermKind::Comprehension(item, generators) = &list.kind else { return self.visit(list, frame) };
        // The parts of a sum of several lists cannot be capped one by one.
        let is_of_the_pool =
            matches!(generators.first(), Some(Generator::For(first)) if self.is_the_pool(first, frame));
        let cap = if is_of_the_pool { cap } else { UNCAPPED };
        match function {
            Builtin::Sum(_) => {
                let mut places = Vec::new();
                self.clauses(item, generators, ListUse::Sum { cap }, frame, Some(&mut places))?;
                self.need_places(places);
                Ok(())
            }
            Builtin::Count => self.clauses(item, generators, ListUse::Count { cap }, frame, None),
            Builtin::Any => self.clauses(item, generators, ListUse::Conditions { decisive: true }, frame, None),
            Builtin::Every => self.clauses(item, generators, ListUse::Conditions { decisive: false }, frame, None),
            _ => self.visit(list, frame),
        }
    }

    fn chain(&mut self, whole: &Term, first: &Term, steps: &[Step], frame: Frame) -> Outcome<()> {
        use Infix::{And, AtLeast, AtMost, Equal, Greater, In, Less, NotEqual, Or};
        match steps {
            [Step { operator: Equal | NotEqual | Less | AtMost | Greater | AtLeast, operand, .. }] => {
                for (side, other) in [(first, operand), (operand, first)] {
                    let bound = self.fixed(other, frame)?.as_ref().and_then(whole_number);
                    self.visit_up_to(side, bound.map_or(UNCAPPED, |bound| bound.saturating_add(1)), frame)?;
                }
                Ok(())
            }
            [Step { operator: In, operand, .. }]
                if self.is_the_pool(operand, frame)
                    && let Some(Datum::Int(sought)) = self.fixed(first, frame)? =>
            {
                let worths = self.dice.faces().iter().map(|face| (*face == sought).into());
                self.need_total(worths.collect(), 1, whole.span).map(drop)
            }
            [Step { operator: operator @ (And | Or), .. }, ..] => {
                for operand in [first].into_iter().chain(steps.iter().map(|step| &step.operand)) {
                    if self.fixed_or_visited(operand, frame)? == Some(Datum::Bool(*operator == Or)) {
                        break;
                    }
                }
                Ok(())
            }
            _ if places::is_a_sum(steps) => self.sum_of_places(whole, frame),
            _ => self.visit_parts(whole, frame),
        }
    }

    /// The clauses and the body of a `chance` or a `roll`.
    fn rolls(&mut self, body: &Term, generators: &[Generator], frame: Frame) -> Outcome<()> {
        let rest = |survey: &mut Self| crate::stack::deeper(|| survey.rolls(body, &generators[1..], frame));
        unless_it_stops(match generators.first() {
            None => self.visit(body, frame),
            Some(Generator::If(condition)) => self.visit(condition, frame).and_then(|()| rest(self)),
            Some(Generator::For(roll)) => {
                self.local_for_roll(roll, frame).and_then(|local| self.with_local(local, rest))
            }
        })
    }

    fn local_for_roll(&mut self, roll: &Term, frame: Frame) -> Outcome<(Local, Datum)> {
        if roll.pooled_dice().is_some()
            && let Some(dice) = self.fixed(roll, frame)?
        {
            let count = super::dice_functions::handful(&dice, roll.span)?.count();
            return Ok((Local::OtherPool, self.evaluator.list_of_length(count, roll.span)?));
        }
        self.visit(roll, frame).map(|()| (Local::Varying, Datum::None))
    }

    /// Goes into a function that is given the pool.
    fn call(&mut self, function: DefinitionId, arguments: &[Term], frame: Frame) -> Outcome<()> {
        if !arguments.iter().any(|argument| self.is_the_pool(argument, frame)) {
            return arguments.iter().try_for_each(|argument| self.visit(argument, frame));
        }
        let program = self.evaluator.program;
        let Some((layer, formula)) = program.formula_under(function, Owner::Sheet, Layer::MAX) else { return Ok(()) };
        let body = program[formula].body.get().filter(|body| !body.broken && !program.looping.contains(&function));
        let Some(body) = body else { return Ok(()) };
        let parameters =
            arguments.iter().map(|argument| self.local_for(argument, frame)).collect::<Outcome<Vec<_>>>()?;
        let base = self.locals.len();
        let frame = Frame { base, amends: Some(Amends::Layer(function, layer)), ..Frame::of_sheet(frame.world) };
        self.with_locals(parameters, |survey| survey.visit(&body.term, frame))
    }

    /// What is known of a name for this term.
    fn local_for(&mut self, term: &Term, frame: Frame) -> Outcome<(Local, Datum)> {
        if let TermKind::Local(position) = term.kind {
            return Ok((self.locals[frame.base + position], self.evaluator.locals[frame.base + position].clone()));
        }
        Ok(self.fixed_or_visited(term, frame)?.map_or((Local::Varying, Datum::None), |value| (Local::Fixed, value)))
    }

    fn with_local<T>(&mut self, local: (Local, Datum), then: impl FnOnce(&mut Self) -> T) -> T {
        self.with_locals([local], then)
    }

    fn with_locals<T>(
        &mut self,
        more: impl IntoIterator<Item = (Local, Datum)>,
        then: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let earlier = self.locals.len();
        for (local, value) in more {
            self.locals.push(local);
            self.evaluator.locals.push(value);
        }
        let result = then(self);
        self.locals.truncate(earlier);
        self.evaluator.locals.truncate(earlier);
        result
    }

    /// The value of a term, if it is the same for every fall.
    fn fixed(&mut self, term: &Term, frame: Frame) -> Outcome<Option<Datum>> {
        (self.dependence(term, frame)? == Dependence::Nothing).then(|| self.evaluator.term(term, frame)).transpose()
    }

    /// The same; and if it is not, notes what it needs.
    fn fixed_or_visited(&mut self, term: &Term, frame: Frame) -> Outcome<Option<Datum>> {
        self.visit(term, frame)?;
        self.fixed(term, frame)
    }

    fn dependence(&mut self, term: &Term, frame: Frame) -> Outcome<Dependence> {
        let (mut most, mut waiting) = (Dependence::Nothing, smallvec::SmallVec::<[_; 16]>::from_iter([term]));
        while let Some(term) = waiting.pop().filter(|_| most != Dependence::ThePool) {
            self.evaluator.spend(1, term.span)?;
            match (&term.kind, self.local(term, frame)) {
                (_, Some(Local::ThePool)) => most = Dependence::ThePool,
                (_, Some(Local::OtherPool | Local::Varying)) => most = Dependence::OtherRolls,
                (TermKind::Builtin(Builtin::Count, list), _)
                    if matches!(self.local(&list[0], frame), Some(Local::ThePool | Local::OtherPool)) => {}
                _ => term.for_each_part(|part, _| waiting.push(part)),
            }
        }
        Ok(most)
    }

    /// What is known of the term, if it is a local that is bound already.
    fn local(&self, term: &Term, frame: Frame) -> Option<Local> {
        if let TermKind::Local(position) = term.kind { self.locals.get(frame.base + position).copied() } else { None }
    }

    fn is_the_pool(&self, term: &Term, frame: Frame) -> bool {
        self.local(term, frame) == Some(Local::ThePool)
    }

    fn need(&mut self, feature: Feature, cap: i64) {
        if let Needs::Features(features) = &mut self.needs {
            features.add(feature, cap);
        }
    }

    fn need_everything(&mut self, place: Span) -> Outcome<()> {
        if matches!(self.needs, Needs::Features(_)) {
            self.needs = Needs::Everything(place);
        }
        Ok(())
    }
}

/// Passes over an error or an unknown, at which the formula will stop if it gets there; but not over work that ran out.
fn unless_it_stops(outcome: Outcome<()>) -> Outcome<()> {
    outcome.or_else(|fault| if fault.out_of_work().is_some() { Err(fault) } else { Ok(()) })
}
