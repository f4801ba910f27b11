//! Runs the formulas of definitions: layer by layer of amendments, as functions, as cells, and at other levels.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    Awaited, Evaluator, Fault, NOW, Outcome, Provenance, Situation, Style, WorldId,
    changes::HistoryPart,
    fault::Waiting,
    graph::{Key, Question},
};
use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    program::{Closure, Datum, DefinitionId, FormulaId, Layer, PickId, Program, Role, Setting, Term, Type},
    source::Span,
};

/// Where a formula runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Frame {
    pub world: WorldId,
    pub this: Option<PickId>,
    /// Where its locals start.
    pub base: usize,
    /// What `previous` means there.
    pub amends: Option<Amends>,
}

/// The formula that a frame runs, for `previous` to find the one under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Amends {
    Layer(DefinitionId, Layer),
    /// A cell, by the number of its environment.
    Cell(u32),
}

/// A formula that is a node of the graph without being a value, with all that it can see.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Environment {
    /// A column, the keys that were looked up, and the case that holds them.
    Cell(DefinitionId, Vec<Datum>, usize),
    Closure(SameClosure, Option<PickId>, Option<Amends>, Vec<Datum>),
}

/// A closure that equals only itself.
#[derive(Clone)]
pub(super) struct SameClosure(Arc<Closure>);

/// The results of costly calls, by their frames and arguments.
pub(super) type Calls = Option<Box<FxHashMap<(Frame, Vec<Datum>), Outcome>>>;

/// A call that takes fewer steps than this is quicker made again than remembered.
const WORTH_REMEMBERING: usize = 64;

impl Frame {
    /// The frame of a formula that belongs to no entry and amends nothing.
    pub fn of_sheet(world: WorldId) -> Self {
        Self { world, this: None, base: 0, amends: None }
    }

    /// The frame of one layer of a definition's formulas.
    pub fn of_layer(world: WorldId, this: Option<PickId>, definition: DefinitionId, layer: Layer) -> Self {
        Self { world, this, base: 0, amends: Some(Amends::Layer(definition, layer)) }
    }
}

impl Evaluator<'_> {
    /// Runs a term with these locals.
    #[inline]
    pub fn run(&mut self, term: &Term, frame: Frame, locals: &[Datum]) -> Outcome {
        let base = self.locals.len();
        self.locals.extend_from_slice(locals);
        let outcome = self.term(term, Frame { base, ..frame });
        self.locals.truncate(base);
        outcome
    }

    /// Runs a formula of the program with these arguments.
    #[inline]
    pub fn run_formula(&mut self, formula: FormulaId, frame: Frame, arguments: &[Datum]) -> Outcome {
        match self.program[formula].body.get() {
            Some(body) if !body.broken => self.run(&body.term, frame, arguments),
            _ => Err(Fault::Broken),
        }
    }

    /// What a definition's formula gives, before any effect.
    #[inline]
    pub(super) fn formula_value(&mut self, frame: Frame, id: DefinitionId, arguments: &[Datum], span: Span) -> Outcome {
        match self.program.formula_for(id, self.holder_of(frame.this)) {
            Some((layer, formula)) => {
                self.run_formula(formula, Frame { amends: Some(Amends::Layer(id, layer)), ..frame }, arguments)
            }
            None => self.without_formula(frame, id, span),
        }
    }

    /// What a definition is where it has no formula.
    fn without_formula(&mut self, frame: Frame, id: DefinitionId, span: Span) -> Outcome {
        let definition = &self.program[id];
        match (&definition.role, definition.ty()) {
            (Role::Name, _) if let Some(pick) = frame.this => {
                Ok(Datum::text(self.program[self.entry_of(pick)].about.label()))
            }
            (Role::Cost(_), _) => self.spend(1, span).map(|()| Datum::Int(1)),
            (_, Type::Optional(_)) => Ok(Datum::None),
            (_, Type::List(_)) => Ok(Datum::empty_list()),
            (Role::Input | Role::Option, ty) if *ty != Type::Invalid => {
                let whose = frame.this.map(|pick| self.keeper_of(id, pick)).transpose()?;
                let level = definition.each_level.then(|| self.history.level_at(self.step_of(frame.world)));
                Err(Fault::awaiting(Awaited::Value(id, whose, level)))
            }
            _ => Err(Fault::Broken),
        }
    }

    /// Runs the formula that counts under the layer `below`, as a function is called or `previous` is read.
    pub(super) fn call(
        &mut self,
        frame: Frame,
        id: DefinitionId,
        below: Layer,
        arguments: Vec<Datum>,
        span: Span,
    ) -> Outcome {
        let Some((layer, formula)) = self.program.formula_under(id, self.holder_of(frame.this), below) else {
            return self.without_formula(frame, id, span);
        };
        if !self.program.looping.is_empty()
            && matches!(self.program[id].role, Role::Function(_))
            && self.program.looping.contains(&id)
        {
            return Err(Fault::Broken);
        }
        let key = (Frame { base: 0, amends: Some(Amends::Layer(id, layer)), ..frame }, arguments);
        self.provenance(|| Provenance::Formula { definition: id, formula, frame: key.0, arguments: key.1.clone() });
        self.spend(4, span)?;
        if self.calls.is_some() {
            self.spend(key.1.iter().map(crate::program::weight).sum(), span)?;
        }
        let outcome = self.calls.as_ref().and_then(|calls| calls.get(&key).cloned()).unwrap_or_else(|| {
            let (recorder, before) = (self.recorder.take(), self.work.spent());
            let outcome = crate::stack::deeper(|| self.run_formula(formula, key.0, &key.1));
            self.recorder = recorder;
            if self.work.spent() - before > WORTH_REMEMBERING && self.work.spend(WORTH_REMEMBERING / 4).is_ok() {
                self.calls.get_or_insert_default().insert(key, outcome.clone());
            }
            outcome
        });
        outcome.map_err(|fault| fault.used_at(span))
    }

    pub(super) fn previous(&mut self, frame: Frame, arguments: Vec<Datum>, span: Span) -> Outcome {
        match frame.amends {
            Some(Amends::Layer(id, layer)) => self.call(frame, id, layer, arguments, span),
            Some(Amends::Cell(cell))
                if let Environment::Cell(column, keys, case) = self.graph.environments[cell as usize].clone() =>
            {
                self.look_up(frame.world, column, keys, case, span)
            }
            _ => Err(Fault::Broken),
        }
    }

    /// The cell of a column that holds these keys, among its first `cases`.
    pub fn look_up(
        &mut self,
        world: WorldId,
        column: DefinitionId,
        keys: Vec<Datum>,
        cases: usize,
        span: Span,
    ) -> Outcome {
        let program = self.program;
        let (Role::Column(table, all), false) = (&program[column].role, program.broken.contains(&column)) else {
            return Err(Fault::Broken);
        };
        let keys = keys.into_iter().map(|key| self.as_key(key)).collect_vec();
        self.spend(all.len() / 8, span)?;
        let holds = |case: &crate::program::Case| case.keys.iter().zip(&keys).all(|(range, key)| range.holds(key));
        let Some(case) = all[..cases.min(all.len())].iter().rposition(holds) else {
            let has_row = all.iter().any(|case| case.keys[0].holds(&keys[0]));
            let (side, key) = if has_row && keys.len() > 1 { ("column", &keys[1]) } else { ("row", &keys[0]) };
            let about = &program[*table].about;
            return Err(self.no_row(&format!("The table `{}` has no {side}", about.name), key, span, about.span));
        };
        let formula = all[case].formula;
        if let (None, Some(body)) = (&self.recorder, program[formula].body.get())
            && let (crate::program::TermKind::Constant(value), false) = (&body.term.kind, body.broken)
        {
            return Ok(value.clone());
        }
        if matches!(keys[0], Datum::Number(_)) && program[formula].body.get().is_some_and(|body| body.reads_whole_key) {
            return Err(self.key_is_a_fraction(&keys[0], span, program[formula].span));
        }
        let environment = self.graph.environments.insert_full(Environment::Cell(column, keys.clone(), case)).0 as u32;
        let frame = Frame { amends: Some(Amends::Cell(environment)), ..Frame::of_sheet(world) };
        self.provenance(|| Provenance::Formula { definition: column, formula, frame, arguments: keys });
        self.read_datum(Key(world, Question::Formula(environment)), span)
    }

    /// A value as tables hold it: an entry without its arguments.
    pub(super) fn as_key(&self, key: Datum) -> Datum {
        match key.pick().map(|pick| self.entry_of(pick)) {
            Some(entry) if self.program.is_loaded(entry) => entry.into(),
            _ => key.without_rolls(),
        }
    }

    #[cold]
    pub(super) fn no_row(&mut self, lack: &str, key: &Datum, span: Span, table: Span) -> Fault {
        let problem = Problem::error(Code::NoRow, span, format!("{lack} for {}", self.brief(key, Style::Code)));
        let problem = if table == span { problem } else { problem.related(table, "the table") };
        Fault::rising(problem.help("Add one, or let a range reach that far, as in `20..` for 20 and above."))
    }

    #[cold]
    fn key_is_a_fraction(&mut self, key: &Datum, span: Span, cell: Span) -> Fault {
        let message = format!("This looks up {}, in a cell whose `it` is a whole number", self.brief(key, Style::Code));
        let help = "Round the key with `floor`, `ceil` or `round`, or end the column's header with `: Number`.";
        Fault::rising(Problem::error(Code::NeedsRounding, span, message).related(cell, "the cell").help(help))
    }

    pub(super) fn compute_formula(&mut self, world: WorldId, environment: u32) -> Outcome {
        match self.graph.environments[environment as usize].clone() {
            Environment::Cell(column, keys, case) => {
                let Role::Column(_, cases) = &self.program[column].role else { return Err(Fault::Broken) };
                self.run_formula(
                    cases[case].formula,
                    Frame { amends: Some(Amends::Cell(environment)), ..Frame::of_sheet(world) },
                    &keys,
                )
            }
            Environment::Closure(closure, this, amends, locals) => {
                self.run(&closure.0.body, Frame { world, this, base: 0, amends }, &locals)
            }
        }
    }

    /// The level that a world is at. At *now* that is read as a value, since the character may change it.
    pub(super) fn level_in(&mut self, world: WorldId, span: Span) -> Outcome<super::Step> {
        if let Some(level) = self.supposition(world).and_then(|supposition| supposition.level) {
            return Ok(level);
        }
        self.demand_character(world, span)?;
        if self.step_of(world) == NOW {
            self.consult(HistoryPart::Level);
        }
        Ok(self.history.level_at(self.step_of(world)))
    }

    pub(super) fn per_level(&mut self, closure: &Arc<Closure>, frame: Frame, span: Span) -> Outcome {
        let (last, step) = (self.level_in(frame.world, span)?, self.step_of(frame.world));
        let visible = self.locals[frame.base..].iter().enumerate();
        let locals = visible
            .map(|(position, local)| if closure.captured.contains(&position) { local.clone() } else { Datum::None })
            .collect_vec();
        self.spend(usize::from(last) * 2 + locals.iter().map(Datum::size).sum::<usize>(), span)?;
        let environment = Environment::Closure(SameClosure(closure.clone()), frame.this, frame.amends, locals.clone());
        let environment = self.graph.environments.insert_full(environment).0 as u32;
        let worlds = (1..=last)
            .map(|level| if level == step { frame.world } else { self.earlier(frame.world, level) })
            .collect_vec();
        self.provenance(|| Provenance::Levels { closure: closure.clone(), frame, locals, worlds: worlds.clone() });
        let (mut items, mut waiting) = (Vec::with_capacity(worlds.len()), Waiting::default());
        for world in worlds {
            items.extend(waiting.known(self.read_datum(Key(world, Question::Formula(environment)), span))?);
        }
        waiting.finish()?;
        Datum::list(items).map_err(|limit| Fault::math(limit, span))
    }

    pub(super) fn before(&mut self, body: &Term, frame: Frame, span: Span) -> Outcome {
        let level =
            self.level_in(frame.world, span)?.checked_sub(1).ok_or_else(|| Fault::awaiting(Awaited::EarlierLevel))?;
        let world = self.earlier(frame.world, level);
        self.term(body, Frame { world, ..frame })
    }

    pub(super) fn given(&mut self, body: &Term, settings: &[Setting], frame: Frame, span: Span) -> Outcome {
        self.demand_character(frame.world, span)?;
        let mut givens = self.situation(frame.world).givens.clone();
        for setting in settings {
            let entry = setting.entry.as_ref().map(|entry| self.term(entry, frame)).transpose()?;
            entry.iter().try_for_each(|entry| self.demand_own(entry, span))?;
            let whose = entry.and_then(|entry| entry.pick()).map(|pick| self.keeper_of(setting.input, pick));
            let target = (setting.input, whose.transpose()?);
            let value = self.term(&setting.value, frame)?;
            self.spend(16 + value.size(), span)?;
            match givens.binary_search_by_key(&target, |(target, _)| *target) {
                Ok(position) => givens[position].1 = value,
                Err(position) => givens.insert(position, (target, value)),
            }
        }
        let old = self.situation(frame.world);
        if givens == old.givens {
            return self.term(body, frame);
        }
        let situation = Situation { givens, given_depth: old.given_depth + 1, round: None, ..old.clone() };
        Limit::Givens.check(situation.given_depth).map_err(|limit| Fault::math(limit, span))?;
        let world = self.in_situation(situation);
        self.term(body, Frame { world, ..frame })
    }

    /// Refuses to read the character where there is none.
    #[inline]
    pub(super) fn demand_character(&self, world: WorldId, span: Span) -> Outcome<()> {
        if self.has_character(world) {
            return Ok(());
        }
        let problem = Problem::error(Code::NotAllowed, span, "This reads the sheet, which cannot be done here");
        Err(Fault::rising(problem.help("A character's lines and an option's default may not depend on the character.")))
    }
}

impl Environment {
    /// Where its formula stands.
    pub fn span(&self, program: &Program) -> Span {
        match self {
            Self::Cell(column, ..) => program[*column].about.span,
            Self::Closure(closure, ..) => closure.0.body.span,
        }
    }

    /// The column, if it is a cell.
    pub fn column(&self) -> Option<DefinitionId> {
        if let Self::Cell(column, ..) = self { Some(*column) } else { None }
    }
}

impl PartialEq for SameClosure {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SameClosure {}

impl Hash for SameClosure {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}
