//! Computes terms.

use super::{Evaluator, Fault, Frame, Outcome, Provenance, Style, fault::Waiting};
use crate::{
    diagnostic::{Code, Problem},
    dice::Dice,
    limit::Limit,
    program::{
        Datum, Domain, Generator, Infix, KeyRange, Layer, MISTYPED, Owner, Step, Term, TermKind, Text, arithmetic,
        weight,
    },
    source::Span,
};

impl Evaluator<'_> {
    /// The value of a term.
    #[inline]
    pub(super) fn term(&mut self, term: &Term, frame: Frame) -> Outcome {
        self.spend(1, term.span)?;
        match &term.kind {
            _ if self.recorder.is_some() => self.recorded(term, frame),
            TermKind::Constant(Datum::Int(whole)) => Ok(Datum::Int(*whole)),
            TermKind::Read(id) => self.value(frame.world, *id, None, term.span),
            _ => crate::stack::deeper(|| self.compute(term, frame)),
        }
    }

    /// Whether a condition holds.
    #[inline]
    pub(super) fn truth(&mut self, condition: &Term, frame: Frame) -> Outcome<bool> {
        match self.term(condition, frame)? {
            Datum::Bool(truth) => Ok(truth),
            _ => Err(Fault::math(MISTYPED, condition.span)),
        }
    }

    fn whole(&mut self, term: &Term, frame: Frame) -> Outcome<i64> {
        match self.term(term, frame)? {
            Datum::Int(whole) => Ok(whole),
            _ => Err(Fault::math(MISTYPED, term.span)),
        }
    }

    /// The values of several terms. If some are unknown, the result waits for all that they wait for.
    pub(super) fn terms(&mut self, terms: &[Term], frame: Frame) -> Outcome<Vec<Datum>> {
        let (mut values, mut waiting) = (Vec::with_capacity(terms.len()), Waiting::default());
        for term in terms {
            values.extend(waiting.known(self.term(term, frame))?);
        }
        waiting.finish().map(|()| values)
    }

    /// The forms that most formulas are made of. The rest stand apart, to keep this one's stack frame small.
    pub(super) fn compute(&mut self, term: &Term, frame: Frame) -> Outcome {
        let span = term.span;
        match &term.kind {
            TermKind::Constant(value) => Ok(value.clone()),
            TermKind::Local(position) => {
                self.locals.get(frame.base + position).cloned().ok_or_else(|| Fault::math(MISTYPED, span))
            }
            TermKind::This => frame.this.map(Datum::Pick).ok_or_else(|| Fault::math(MISTYPED, span)),
            TermKind::Read(id) => self.value(frame.world, *id, None, span),
            TermKind::Field(owner, id) => match self.term(owner, frame)? {
                Datum::Pick(pick) => self.value(frame.world, *id, Some(pick), span),
                _ => Ok(Datum::None),
            },
            TermKind::Chain(first, steps) => self.chain(first, steps, frame, span),
            TermKind::If(branches, otherwise) => {
                for (position, (condition, value)) in branches.iter().enumerate() {
                    match self.term(condition, frame)? {
                        Datum::Bool(true) => return self.term(value, frame),
                        Datum::Bool(false) => {}
                        chance => return self.branch_by_chance(&chance, &branches[position..], otherwise, frame),
                    }
                }
                self.term(otherwise, frame)
            }
            TermKind::Builtin(function, arguments) => self.built_in(*function, arguments, frame, span),
            _ => self.compute_rarer(term, frame),
        }
    }

    #[inline(never)]
    fn compute_rarer(&mut self, term: &Term, frame: Frame) -> Outcome {
        let span = term.span;
        let math = |error| Fault::math(error, span);
        match &term.kind {
            TermKind::Base(None, id) => self.base_value(frame.world, *id, None, span),
            TermKind::Base(Some(owner), id) => match self.term(owner, frame)? {
                Datum::Pick(pick) => self.base_value(frame.world, *id, Some(pick), span),
                _ => Ok(Datum::None),
            },
            TermKind::Previous(arguments) => {
                self.terms(arguments, frame).and_then(|arguments| self.previous(frame, arguments, span))
            }
            TermKind::Character(character) => {
                self.sheet_named(&character.name).map(Datum::Character).ok_or(Fault::Broken)
            }
            TermKind::OfCharacter(character, member) => match self.term(character, frame)? {
                Datum::Character(sheet) => self.of_character(sheet, member, frame, span),
                _ => Ok(Datum::None),
            },
            TermKind::KindDefault(formula) => self.run_formula(*formula, frame, &[]),
            TermKind::Call(id, arguments) => {
                let arguments = self.terms(arguments, frame)?;
                self.call(Frame::of_sheet(frame.world), *id, Layer::MAX, arguments, span)
            }
            TermKind::Lookup(column, keys) => {
                self.terms(keys, frame).and_then(|keys| self.look_up(frame.world, *column, keys, usize::MAX, span))
            }
            TermKind::Match(key, cases) => self.match_row(key, cases, frame, span),
            TermKind::Pick(entry, arguments) => {
                let arguments =
                    arguments.iter().map(|argument| argument.as_ref().map(|term| self.term(term, frame)).transpose());
                let arguments = arguments.collect::<Outcome<_>>()?;
                self.make_pick(*entry, arguments, span).map(Datum::Pick)
            }
            TermKind::All(kind) => {
                self.list(self.program[*kind].entries.iter().map(|entry| (*entry).into()).collect(), span)
            }
            TermKind::Taken(kind) => {
                let picks = self
                    .held(frame.world, Owner::Kind(*kind), span)?
                    .iter()
                    .map(|holding| Datum::Pick(holding.pick))
                    .collect();
                self.list(picks, span)
            }
            TermKind::IsKind(value, kind) => {
                let pick = self.term(value, frame)?.pick();
                Ok(Datum::Bool(pick.is_some_and(|pick| self.is_of_kind(pick, *kind))))
            }
            TermKind::RollOn(table) => {
                Ok(Datum::Text(Text::roll_on(*table, self.program[*table].about.label()).into()))
            }
            TermKind::Text(pieces) => {
                self.terms(pieces, frame).and_then(|pieces| self.joined(&pieces, &Text::default(), span))
            }
            TermKind::Dice(count, sides, keep, explodes) => {
                Dice::pool(self.whole(count, frame)?, *sides, *keep, *explodes).map(Datum::from).map_err(math)
            }
            TermKind::List(items) => {
                let (mut values, mut waiting) = (Vec::with_capacity(items.len()), Waiting::default());
                items.iter().try_for_each(|item| waiting.known(self.push_item(item, frame, &mut values)).map(drop))?;
                waiting.finish().and_then(|()| self.list(values, span))
            }
            TermKind::Repeat(..) | TermKind::Conditional(..) => self.comprehension(term, &[], frame, span),
            TermKind::Keyed(item, _) => self.term(item, frame),
            TermKind::Comprehension(item, generators) => self.comprehension(item, generators, frame, span),
            TermKind::Roll(item, generators) => self.roll(item, generators, frame, span),
            TermKind::Chance(condition, generators) => self.chance(condition, generators, frame, span),
            TermKind::Range(low, high) => {
                let (low, high) = (self.whole(low, frame)?, self.whole(high, frame)?);
                Limit::ListItems
                    .check((i128::from(high) - i128::from(low) + 1).max(0))
                    .map_err(|limit| math(limit.into()))?;
                self.spend((low..=high).size_hint().0, span)?;
                self.list((low..=high).map(Datum::Int).collect(), span)
            }
            TermKind::Within(value, low, high, whole) => {
                let value = self.term(value, frame)?;
                let mut end = |end: &Option<Box<Term>>| {
                    end.as_ref()
                        .map(|end| self.term(end, frame))
                        .transpose()
                        .map(|end| end.and_then(|end| end.number()))
                };
                let range = KeyRange::Between(end(low)?, end(high)?);
                match &value {
                    Datum::Dice(dice) => self.chance_where(dice, |outcome| range.holds(&Datum::Int(outcome)), span),
                    _ => Ok(Datum::Bool(range.holds(&value) && (!whole || matches!(value, Datum::Int(_))))),
                }
            }
            TermKind::Index(list, position) => {
                let (items, position) = (self.term(list, frame)?, self.whole(position, frame)?);
                let item =
                    usize::try_from(position).ok().and_then(|position| items.items().get(position.checked_sub(1)?));
                item.cloned().ok_or_else(|| {
                    let message = format!("This list has no item {position}: it has {}", items.items().len());
                    Fault::rising(
                        Problem::error(Code::NoRow, span, message)
                            .help("The first item is `[1]`. `first` and `last` are `none` for an empty list."),
                    )
                })
            }
            TermKind::Negate(domain, operand) => {
                arithmetic(Infix::Subtract, *domain, &Datum::Int(0), &self.term(operand, frame)?).map_err(math)
            }
            TermKind::Not(condition) => match self.term(condition, frame)? {
                Datum::Bool(truth) => Ok(Datum::Bool(!truth)),
                chance => arithmetic(Infix::Subtract, Domain::Number, &Datum::Int(1), &chance).map_err(math),
            },
            TermKind::Let(value, body) => {
                let (value, position) = (self.term(value, frame)?, self.locals.len());
                self.locals.push(value);
                let outcome = self.term(body, frame);
                self.locals.truncate(position);
                outcome
            }
            TermKind::PerLevel(closure) => self.per_level(closure, frame, span),
            TermKind::Before(body) => self.before(body, frame, span),
            TermKind::Given(body, settings) => self.given(body, settings, frame, span),
            TermKind::Broken => Err(Fault::Broken),
            _ => self.compute(term, frame),
        }
    }

    fn chain(&mut self, first: &Term, steps: &[Step], frame: Frame, span: Span) -> Outcome {
        let mut outcome = self.term(first, frame);
        for step in steps {
            let left = match (outcome, step.operator) {
                (Ok(left), _) => left,
                (Err(unknown @ Fault::Unknown(_)), operator)
                    if !matches!(operator, Infix::And | Infix::Or | Infix::Otherwise) =>
                {
                    let mut waiting = Waiting::default();
                    waiting.known::<()>(Err(unknown))?;
                    waiting.known(self.term(&step.operand, frame))?;
                    outcome = waiting.finish().map(|()| Datum::None);
                    continue;
                }
                (fault, _) => return fault,
            };
            outcome = match (step.operator, &left) {
                (Infix::And, Datum::Bool(false)) | (Infix::Or, Datum::Bool(true)) => return Ok(left),
                (Infix::And | Infix::Or, Datum::Bool(_)) | (Infix::Otherwise, Datum::None) => {
                    self.term(&step.operand, frame)
                }
                (Infix::Otherwise, _) => return Ok(left),
                (Infix::In, Datum::Pick(pick))
                    if let (TermKind::All(kind), None) = (&step.operand.kind, &self.recorder) =>
                {
                    Ok(Datum::Bool(self.program.is_listed(self.entry_of(*pick), *kind)))
                }
                _ => self.term(&step.operand, frame).and_then(|right| self.apply(step, &left, &right, span)),
            };
        }
        outcome
    }

    #[inline]
    fn apply(&mut self, step: &Step, left: &Datum, right: &Datum, span: Span) -> Outcome {
        match step.domain {
            Domain::Event => self.compare_by_chance(step.operator, left, right, span),
            Domain::Other if matches!(step.operator, Infix::And | Infix::Or) => {
                self.join_chances(step.operator, left, right, span)
            }
            Domain::Other => self.compare(step.operator, left, right, span).map(Datum::Bool),
            Domain::Int => arithmetic(step.operator, Domain::Int, left, right)
                .map_err(|error| Fault::math(error, span.to(step.operand.span))),
            domain => {
                self.spend(4 + weight(left) + weight(right), span)?;
                let result = arithmetic(step.operator, domain, left, right)
                    .map_err(|error| Fault::math(error, span.to(step.operand.span)))?;
                self.spend(if step.operator == Infix::Power { weight(&result) } else { 0 }, span).map(|()| result)
            }
        }
    }

    fn match_row(&mut self, key: &Term, cases: &[(KeyRange, Term)], frame: Frame, span: Span) -> Outcome {
        let value = self.term(key, frame).map(|value| self.as_key(value))?;
        self.spend(cases.len() / 8, span)?;
        let Some((_, cell)) = cases.iter().find(|(range, _)| range.holds(&value)) else {
            return Err(self.no_row(
                &format!("The table of `{}` has no row", self.sources.text(span)),
                &value,
                span,
                span,
            ));
        };
        let outcome = self.term(cell, frame);
        self.provenance(|| Provenance::Row { key: key.span, value, cell: cell.span });
        outcome
    }

    fn comprehension(&mut self, item: &Term, generators: &[Generator], frame: Frame, span: Span) -> Outcome {
        if let TermKind::Keyed(item, key) = &item.kind {
            return self.in_order_of_keys(item, key, generators, frame, span);
        }
        let mut values = Vec::new();
        self.generate(generators, frame, None, &mut |this| this.push_item(item, frame, &mut values))?;
        self.list(values, span)
    }

    /// Adds what one written item of a list stands for: no value, one or several.
    pub(super) fn push_item(&mut self, item: &Term, frame: Frame, values: &mut Vec<Datum>) -> Outcome<()> {
        let (value, times) = match &item.kind {
            TermKind::Conditional(item, condition) => {
                return if self.truth(condition, frame)? { self.push_item(item, frame, values) } else { Ok(()) };
            }
            TermKind::Repeat(entry, times) => (self.term(entry, frame)?, self.whole(times, frame)?),
            _ => (self.term(item, frame)?, 1),
        };
        let Ok(times) = usize::try_from(times) else {
            let message = format!("{} cannot be taken {times} times", self.brief(&value, Style::InText));
            return Err(Fault::rising(Problem::error(Code::Arithmetic, item.span, message)));
        };
        Limit::ListItems.check(values.len().saturating_add(times)).map_err(|limit| Fault::math(limit, item.span))?;
        self.spend(times, item.span)?;
        values.extend(std::iter::repeat_n(value, times));
        Ok(())
    }

    /// A list of these items.
    pub(super) fn list(&mut self, items: Vec<Datum>, span: Span) -> Outcome {
        self.spend(items.len(), span)?;
        Datum::list(items).map_err(|limit| Fault::math(limit, span))
    }
}
