//! How far a condition is from holding, and which picks would bring it nearer.

use super::space::may_take;
use crate::{
    builder::keys::InputOrChoice,
    eval::{ChoiceSlot, Evaluator, Frame, Step, Trial, WorldId},
    legality::{self, PickRequirement},
    program::{Builtin, Datum, DefinitionId, Generator, Infix, KindId, PickId, Role, Term, TermKind},
};

/// How many values deep a condition is followed.
const DEEPEST: usize = 10;

/// How deep a pick that is asked for also counts by how near a choice is to taking it: as far as a prerequisite.
const DEEPEST_WAY_IN: usize = 2;

/// The gap of a condition that fails, however narrowly.
const NARROWEST: f64 = 0.01;

/// How many turns of a `for` are looked at.
const MOST_TURNS: usize = 40;

/// How many terms are looked at for hints.
const MOST_LOOKED_AT: usize = 400;

/// What a character can change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lever {
    Pick(PickId),
    Input(InputOrChoice),
}

/// A pick or an input of which a condition wants more, or less.
#[derive(Clone, Copy)]
pub(super) struct Hint {
    pub lever: Lever,
    /// The step by which it has to change.
    pub step: Step,
    pub wants_more: bool,
    /// By how much the condition misses.
    pub gap: f64,
}

/// Measures conditions. A gap above 0 is one that fails.
pub(super) struct Gauge<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    /// Whether a condition that holds is measured too, as a gap below 0, and several count as the widest of them.
    measures_slack: bool,
    /// What would narrow the gaps that were measured.
    pub hints: Vec<Hint>,
    /// How many terms it has looked at for hints.
    looked_at: usize,
}

/// Where a formula stands.
#[derive(Clone, Copy)]
struct Scope<'l> {
    frame: Frame,
    locals: &'l [Datum],
    depth: usize,
}

impl<'e, 'a> Gauge<'e, 'a> {
    /// A gauge for which all that fails adds up.
    pub fn new(evaluator: &'e mut Evaluator<'a>) -> Self {
        Self { evaluator, measures_slack: false, hints: Vec::new(), looked_at: 0 }
    }

    /// One that looks for no hints beyond the picks that a condition asks for.
    pub fn without_hints(evaluator: &'e mut Evaluator<'a>) -> Self {
        Self { looked_at: MOST_LOOKED_AT, ..Self::new(evaluator) }
    }

    /// A gauge that also says how much room is left.
    pub fn with_slack(evaluator: &'e mut Evaluator<'a>) -> Self {
        Self { measures_slack: true, ..Self::without_hints(evaluator) }
    }

    /// The gap of a condition on the sheet, unless it has no value.
    pub fn of_condition(&mut self, condition: &Term, world: WorldId) -> Option<f64> {
        self.gap(condition, Scope { frame: Frame::of_sheet(world), locals: &[], depth: 0 }, true)
    }

    /// The gap of a requirement in all its turns, unless it has no value.
    pub fn of_requirement(&mut self, asked: PickRequirement, world: WorldId) -> Option<f64> {
        self.requirement(asked, world, 0)
    }

    /// The gap of having a pick: 0 if it is taken, and else the wider the more its requirements miss.
    pub fn of_having(&mut self, pick: PickId, world: WorldId) -> f64 {
        let span = self.evaluator.program[self.evaluator.entry_of(pick)].about.span;
        match self.evaluator.ask(world, span, |evaluator| evaluator.copies(world, pick, span)).0 {
            Ok(1..) => 0.0,
            _ => self.lacking(pick, world, 0) + self.of_way_in(pick, world, true),
        }
    }

    fn requirement(&mut self, asked: PickRequirement, world: WorldId, depth: usize) -> Option<f64> {
        let requirement = &self.evaluator.program[asked.requirement];
        let (frame, locals) = asked.setting(requirement, world);
        let scope = Scope { frame, locals: &locals, depth };
        let gaps = self.gaps_of_turns(&requirement.condition, &requirement.clause.generators, scope, true)?;
        Some(self.of_all(gaps))
    }

    fn run(&mut self, term: &Term, scope: Scope) -> Option<Datum> {
        self.evaluator.ask(scope.frame.world, term.span, |this| this.run(term, scope.frame, scope.locals)).0.ok()
    }

    /// How far a condition is from being `wanted`.
    fn gap(&mut self, term: &Term, scope: Scope, wanted: bool) -> Option<f64> {
        let is_met = self.run(term, scope)? == Datum::Bool(wanted);
        if is_met && !self.measures_slack {
            return Some(0.0);
        }
        let gap = crate::stack::deeper(|| self.gap_of_parts(term, scope, wanted));
        Some(if is_met { gap.unwrap_or(f64::MIN).min(0.0) } else { gap.unwrap_or(1.0).max(NARROWEST) })
    }

    fn gap_of_parts(&mut self, term: &Term, scope: Scope, wanted: bool) -> Option<f64> {
        match &term.kind {
            TermKind::Not(inner) => self.gap(inner, scope, !wanted),
            TermKind::Chain(first, steps) => match steps.as_slice() {
                [step, ..] if matches!(step.operator, Infix::And | Infix::Or) => {
                    let parts = [&**first].into_iter().chain(steps.iter().map(|step| &step.operand));
                    let gaps = parts.filter_map(|part| self.gap(part, scope, wanted)).collect();
                    self.combined(gaps, (step.operator == Infix::And) == wanted)
                }
                [step] => self.comparison([first, &step.operand], step.operator, scope, wanted),
                _ => None,
            },
            TermKind::Within(value, low, high, _) if wanted => {
                let ends = [(low, Infix::AtLeast), (high, Infix::AtMost)].into_iter();
                let gaps =
                    ends.filter_map(|(end, operator)| self.comparison([value, end.as_ref()?], operator, scope, true));
                gaps.reduce(f64::max)
            }
            TermKind::Builtin(Builtin::Has, parts) => {
                let pick = self.run(parts.first()?, scope)?.pick().filter(|pick| !pick.is_foreign())?;
                if wanted && !self.measures_slack {
                    let way_in = if scope.depth <= DEEPEST_WAY_IN {
                        self.of_way_in(pick, scope.frame.world, false)
                    } else {
                        0.0
                    };
                    return Some(self.lacking(pick, scope.frame.world, scope.depth) + way_in);
                }
                self.hint(Lever::Pick(pick), scope.frame.world, wanted, 1.0);
                None
            }
            TermKind::Builtin(quantifier @ (Builtin::Any | Builtin::Every), parts) => {
                let TermKind::Comprehension(item, generators) = &parts.first()?.kind else { return None };
                let gaps = self.gaps_of_turns(item, generators, scope, wanted)?;
                self.combined(gaps, (*quantifier == Builtin::Every) == wanted)
            }
            TermKind::If(branches, otherwise) => {
                let taken =
                    branches.iter().find(|(condition, _)| self.run(condition, scope) == Some(Datum::Bool(true)));
                self.gap(taken.map_or(otherwise, |(_, value)| value), scope, wanted)
            }
            TermKind::Let(value, body) => {
                let locals = [scope.locals, &[self.run(value, scope)?]].concat();
                self.gap(body, Scope { locals: &locals, ..scope }, wanted)
            }
            TermKind::Before(body) => {
                let earlier = self.earlier(scope)?;
                self.gap(body, earlier, wanted)
            }
            _ if let Some(input) = self.input_read_by(term, scope) => {
                self.hint(Lever::Input(input), scope.frame.world, wanted, 1.0);
                None
            }
            _ => self.inside(term, scope, |this, formula, scope| this.gap(formula, scope, wanted)),
        }
    }

    /// The gap of a pick that is not taken.
    fn lacking(&mut self, pick: PickId, world: WorldId, depth: usize) -> f64 {
        self.hints.insert(
            if depth == 0 { 0 } else { self.hints.len() },
            Hint { lever: Lever::Pick(pick), step: self.evaluator.step_of(world), wants_more: true, gap: 1.0 },
        );
        let entry = &self.evaluator.program[self.evaluator.entry_of(pick)];
        let pick = self.evaluator.ask(world, entry.about.span, |evaluator| evaluator.concrete(pick)).0.unwrap_or(pick);
        let world = if depth == 0 && !entry.requirements.is_empty() { self.with_copy_of(pick, world) } else { world };
        let asked = entry.requirements.iter().filter(|_| depth < DEEPEST / 2);
        let asked = asked.map(|&requirement| PickRequirement { requirement, pick, owner: None });
        1.0 + asked.filter_map(|asked| self.requirement(asked, world, depth + 2)).sum::<f64>()
    }

    /// The world with one copy of a pick more. Its requirements are asked so, and some only of the first copy.
    fn with_copy_of(&mut self, pick: PickId, world: WorldId) -> WorldId {
        let (program, step) = (self.evaluator.program, self.evaluator.step_of(world));
        let kind = program[self.evaluator.entry_of(pick)].kind;
        let slot = self.evaluator.slots(world).into_iter().find(|slot| may_take(program, slot.choice, kind, true));
        slot.map_or(world, |slot| {
            let step = if program[slot.choice].each_level { self.evaluator.history.level_at(step) } else { step };
            self.evaluator.on_trial(step, Trial::adding(slot, pick))
        })
    }

    fn comparison(&mut self, [left, right]: [&Term; 2], operator: Infix, scope: Scope, wanted: bool) -> Option<f64> {
        let (one, other) = (self.run(left, scope)?, self.run(right, scope)?);
        let (is_equality, numbers) =
            (matches!(operator, Infix::Equal | Infix::NotEqual), numbers(&one).zip(numbers(&other)));
        let Some((ones, others)) = numbers.filter(|_| !matches!(operator, Infix::In | Infix::Is)) else {
            let picks =
                one.items().iter().chain(other.items()).filter_map(Datum::pick).filter(|pick| !pick.is_foreign());
            let wants_more = (operator != Infix::NotEqual) == wanted;
            picks.take(MOST_TURNS).for_each(|pick| self.hint(Lever::Pick(pick), scope.frame.world, wants_more, 1.0));
            [left, right].into_iter().for_each(|side| self.hint_at(side, scope, wants_more, 1.0));
            return None;
        };
        let excess = ones.iter().sum::<f64>() - others.iter().sum::<f64>();
        let (left_is_too_high, gap) = match operator {
            _ if is_equality && (operator == Infix::Equal) == wanted => {
                let apart = ones.iter().zip(&others).map(|(one, other)| (one - other).abs()).sum::<f64>();
                (excess > 0.0, apart + ones.len().abs_diff(others.len()) as f64)
            }
            _ if is_equality => (false, if one == other { 1.0 } else { f64::MIN }),
            _ => {
                let wants_less = matches!(operator, Infix::Less | Infix::AtMost) == wanted;
                let is_strict = matches!(operator, Infix::Less | Infix::Greater) == wanted;
                (wants_less, if wants_less { excess } else { -excess } + f64::from(u8::from(is_strict)))
            }
        };
        if gap > 0.0 && !self.measures_slack {
            self.hint_at(left, scope, !left_is_too_high, gap);
            self.hint_at(right, scope, left_is_too_high, gap);
        }
        Some(gap)
    }

    /// The gap of the choice that is nearest to taking a pick: its `in`, its requirements and its budget.
    fn of_way_in(&mut self, pick: PickId, world: WorldId, counts_play: bool) -> f64 {
        const WITHOUT_A_CHOICE: f64 = 30.0;
        let (program, kind) = (self.evaluator.program, self.evaluator.program[self.evaluator.entry_of(pick)].kind);
        let takes_it = |slot: &ChoiceSlot| may_take(program, slot.choice, kind, counts_play);
        let pick =
            self.evaluator.ask(world, Default::default(), |evaluator| evaluator.concrete(pick)).0.unwrap_or(pick);
        let slots = self.evaluator.slots(world).into_iter().filter(takes_it);
        let gap_of = |slot: ChoiceSlot| {
            let (holder, step) = (self.evaluator.holder_of(slot.owner), self.evaluator.step_of(world));
            let allowed = program.allowed_for(slot.choice, holder).and_then(|formula| program[formula].body.get());
            let frame = Frame { this: slot.owner, ..Frame::of_sheet(world) };
            let scope = Scope { frame, locals: &[Datum::Pick(pick)], depth: 0 };
            let is_outside =
                allowed.is_some_and(|body| !body.broken && self.run(&body.term, scope) == Some(Datum::Bool(false)));
            let has_no_budget =
                legality::balance(self.evaluator, step, slot).is_some_and(|balance| balance.budget <= 0.into());
            let asked = program[slot.choice].choice().into_iter().flat_map(|choice| &choice.requirements);
            let asked = asked.filter(|id| program.reaches(program[**id].clause.owner, holder));
            let asked = asked.map(|&requirement| PickRequirement { requirement, pick, owner: slot.owner });
            let gaps = asked
                .filter_map(|asked| self.requirement(asked, world, DEEPEST_WAY_IN + 1))
                .map(|gap| gap + 5.0 * gap.min(1.0));
            gaps.sum::<f64>() + if is_outside { 10.0 } else { 0.0 } + if has_no_budget { 2.0 } else { 0.0 }
        };
        slots.map(gap_of).fold(WITHOUT_A_CHOICE, f64::min)
    }

    fn hint(&mut self, lever: Lever, world: WorldId, wants_more: bool, gap: f64) {
        self.hints.push(Hint { lever, step: self.evaluator.step_of(world), wants_more, gap });
    }

    /// Notes the inputs that a value reads and the picks whose fields it reads, as what would raise it.
    fn hint_at(&mut self, term: &Term, scope: Scope, wants_more: bool, gap: f64) {
        self.looked_at += 1;
        if self.looked_at > MOST_LOOKED_AT {
            return;
        }
        if let Some(input) = self.input_read_by(term, scope) {
            return self.hint(Lever::Input(input), scope.frame.world, wants_more, gap);
        }
        if let Some(kind) = kind_counted_by(term).filter(|_| wants_more) {
            let program = self.evaluator.program;
            let entries = program[kind].entries.iter();
            entries
                .take(MOST_TURNS)
                .for_each(|entry| self.hint(Lever::Pick((*entry).into()), scope.frame.world, true, 1.0));
        }
        let picks = match &term.kind {
            TermKind::Field(owner, _) => self.run(owner, scope),
            TermKind::Comprehension(_, generators) if let Some(Generator::For(list)) = generators.first() => {
                self.run(list, scope)
            }
            _ => None,
        };
        let picks = picks.iter().flat_map(Datum::items).filter_map(Datum::pick).filter(|pick| !pick.is_foreign());
        picks.take(MOST_TURNS).for_each(|pick| self.hint(Lever::Pick(pick), scope.frame.world, wants_more, gap));
        match &term.kind {
            TermKind::Field(..) | TermKind::Read(_) | TermKind::Call(..) => {
                self.inside(term, scope, |this, formula, scope| {
                    this.hint_at(formula, scope, wants_more, gap);
                    None
                });
            }
            TermKind::Comprehension(item, generators) => {
                for locals in self.turns(generators, scope).iter().flatten().take(MOST_TURNS / 4) {
                    self.hint_at(item, Scope { locals, ..scope }, wants_more, gap);
                }
            }
            TermKind::Chain(first, steps) => {
                self.hint_at(first, scope, wants_more, gap);
                for step in steps {
                    let lowers = matches!(step.operator, Infix::Subtract | Infix::Divide | Infix::FloorDivide);
                    self.hint_at(&step.operand, scope, wants_more != lowers, gap);
                }
            }
            TermKind::Before(body) if let Some(earlier) = self.earlier(scope) => {
                self.hint_at(body, earlier, wants_more, gap)
            }
            TermKind::Let(..) | TermKind::Roll(..) | TermKind::Chance(..) => {}
            _ => term.for_each_part(|part, is_computed| {
                if is_computed {
                    self.hint_at(part, scope, wants_more, gap);
                }
            }),
        }
    }

    /// The input that a term merely reads.
    fn input_read_by(&mut self, term: &Term, scope: Scope) -> Option<InputOrChoice> {
        let is_input = |id: &DefinitionId| matches!(self.evaluator.program[*id].role, Role::Input);
        let (id, pick) = match &term.kind {
            TermKind::Read(id) if is_input(id) => (*id, None),
            TermKind::Field(owner, id) if is_input(id) => {
                (*id, Some(self.run(owner, scope)?.pick().filter(|pick| !pick.is_foreign())?))
            }
            _ => return None,
        };
        Some(InputOrChoice::of(self.evaluator, id, pick))
    }

    /// The same scope one level back.
    fn earlier<'l>(&mut self, scope: Scope<'l>) -> Option<Scope<'l>> {
        let level = self.evaluator.history.level_at(self.evaluator.step_of(scope.frame.world)).checked_sub(1)?;
        Some(Scope { frame: Frame { world: self.evaluator.at_step(level), ..scope.frame }, ..scope })
    }

    /// Measures the formula behind a value, a field or a call.
    fn inside(
        &mut self,
        term: &Term,
        scope: Scope,
        measure: impl FnOnce(&mut Self, &Term, Scope) -> Option<f64>,
    ) -> Option<f64> {
        let (id, this, locals): (DefinitionId, _, Vec<_>) = match &term.kind {
            _ if scope.depth >= DEEPEST => return None,
            TermKind::Read(id) => (*id, None, Vec::new()),
            TermKind::Field(owner, id) => {
                let pick = self.run(owner, scope)?.pick().filter(|pick| !pick.is_foreign())?;
                let pick = self.evaluator.ask(scope.frame.world, term.span, |this| this.concrete(pick)).0.ok()?;
                (*id, Some(pick), Vec::new())
            }
            TermKind::Call(id, arguments) => {
                (*id, None, arguments.iter().map(|argument| self.run(argument, scope)).collect::<Option<_>>()?)
            }
            _ => return None,
        };
        let program = self.evaluator.program;
        let (_, formula) = program.formula_for(id, self.evaluator.holder_of(this))?;
        let has_own_formula = matches!(program[id].role, Role::Value | Role::Function(_) | Role::Budget);
        let body =
            program[formula].body.get().filter(|body| has_own_formula && !body.broken && !body.reads_previous)?;
        let frame = Frame { this, ..Frame::of_sheet(scope.frame.world) };
        measure(self, &body.term, Scope { frame, locals: &locals, depth: scope.depth + 1 })
    }

    fn gaps_of_turns(&mut self, item: &Term, generators: &[Generator], scope: Scope, wanted: bool) -> Option<Vec<f64>> {
        let turns = self.turns(generators, scope)?;
        turns.iter().map(|locals| self.gap(item, Scope { locals, ..scope }, wanted)).collect()
    }

    /// The locals of the first turns of some `for` blocks.
    fn turns(&mut self, generators: &[Generator], scope: Scope) -> Option<Vec<Vec<Datum>>> {
        let mut turns = Vec::new();
        let (outcome, _) = self.evaluator.ask(scope.frame.world, Default::default(), |evaluator| {
            evaluator.for_each_turn(generators, scope.frame, scope.locals, &mut |_, locals| {
                turns.extend((turns.len() < MOST_TURNS).then(|| locals.to_vec()));
                Ok(())
            })
        });
        outcome.ok().map(|()| turns)
    }

    /// The gap of conditions of which all have to hold, or else one.
    fn combined(&self, gaps: Vec<f64>, needs_all: bool) -> Option<f64> {
        if needs_all { Some(self.of_all(gaps)) } else { gaps.into_iter().reduce(f64::min) }
    }

    fn of_all(&self, gaps: Vec<f64>) -> f64 {
        if self.measures_slack { gaps.into_iter().fold(f64::MIN, f64::max) } else { gaps.into_iter().sum() }
    }
}

/// The kind whose taken picks a term counts, all or some.
fn kind_counted_by(term: &Term) -> Option<KindId> {
    let TermKind::Builtin(Builtin::Count, parts) = &term.kind else { return None };
    let list = match &parts.first()?.kind {
        TermKind::Comprehension(_, generators) if let Some(Generator::For(list)) = generators.first() => &list.kind,
        list => list,
    };
    if let TermKind::Taken(kind) = list { Some(*kind) } else { None }
}

/// A number, or the items of a list of numbers.
fn numbers(value: &Datum) -> Option<Vec<f64>> {
    let all = value.items().iter().map(|item| Some(item.number()?.to_f64()));
    all.collect::<Option<_>>().filter(|_| *value != Datum::None)
}
