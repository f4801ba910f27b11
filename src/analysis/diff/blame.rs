//! Follows a difference down to the lines that cause it.
//!
//! A value's formulas and effects are run again on both sides, with the recorder. To blame are those of them that only
//! one side has, and whatever is to blame for the values they read that differ too.

use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{AFTER, BEFORE, Cause, Side, twins::Twins};
use crate::{
    eval::{Evaluator, Fault, Frame, Outcome, Provenance, Start, Status, Trace, WorldId},
    order::Ordered,
    program::{Datum, DefinitionId, FormulaId, Generator, KindId, Owner, PickId, Role, Term, TermKind, Type},
    source::Span,
    value::Value,
};

/// Causes, by their positions in [`Blame::causes`].
pub(super) type Found = IndexSet<usize, rustc_hash::FxBuildHasher>;

/// Two characters side by side.
pub(super) struct Blame<'p> {
    pub evaluators: [Evaluator<'p>; 2],
    pub twins: &'p Twins,
    marks: [FxHashMap<Span, usize>; 2],
    causes: IndexSet<Cause>,
    known: FxHashMap<(Side, Question), Rc<Found>>,
}

/// What has been followed once, and is not followed again.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Question {
    Value(WorldId, DefinitionId, Option<PickId>, bool),
    Call(FormulaId, Frame, Vec<Datum>),
    Holding(WorldId, PickId),
}

impl<'p> Blame<'p> {
    pub fn new(evaluators: [Evaluator<'p>; 2], twins: &'p Twins, marks: [FxHashMap<Span, Cause>; 2]) -> Self {
        let mut causes = IndexSet::new();
        let marks = marks.map(|all| all.into_iter().map(|(span, cause)| (span, causes.insert_full(cause).0)).collect());
        Self { evaluators, twins, marks, causes, known: FxHashMap::default() }
    }

    /// The causes that a search finds, one for each line, by file and line. Equal books have none.
    pub fn search(&mut self, search: impl FnOnce(&mut Self, &mut Found)) -> Vec<Cause> {
        let mut found = Found::default();
        if !self.causes.is_empty() {
            search(self, &mut found);
        }
        let causes = found.into_iter().map(|position| &self.causes[position]);
        let causes = causes.ordered_by_key(|cause| (cause.place.file(), cause.place.range.start));
        causes
            .dedup_by(|one, next| one.place.file() == next.place.file() && one.place.line() == next.place.line())
            .cloned()
            .collect()
    }

    /// Blames what stands at a span, if only this side has it.
    pub fn statement(&self, side: Side, span: Span, found: &mut Found) {
        found.extend(self.marks[side].get(&span));
    }

    /// Blames what makes a value differ, if it does.
    pub fn value(&mut self, side: Side, world: WorldId, id: DefinitionId, pick: Option<PickId>, found: &mut Found) {
        self.value_or_base(side, world, id, pick, false, found);
    }

    fn value_or_base(
        &mut self,
        side: Side,
        world: WorldId,
        id: DefinitionId,
        pick: Option<PickId>,
        base: bool,
        found: &mut Found,
    ) {
        let program = self.evaluators[side].program;
        match (&program[id].role, pick) {
            (_, Some(pick)) if pick.is_foreign() => return,
            (Role::Copies, Some(pick)) => return self.holding(side, world, pick, found),
            (Role::Option | Role::Entry, _) => return,
            _ => {}
        }
        self.once(side, Question::Value(world, id, pick, base), found, |blame, found| {
            let twin_pick =
                pick.map_or(Some(None), |pick| blame.twins.pick(&mut blame.evaluators, side, pick).map(Some));
            let twin_world = blame.twins.world(&mut blame.evaluators, side, world);
            let twin = twin_world.zip(blame.twins.definition(side, id)).zip(twin_pick);
            if let Some(((world, id), pick)) = twin.filter(|_| side == AFTER) {
                // Both sides are followed from there.
                return blame.value_or_base(BEFORE, world, id, pick, base, found);
            }
            let own = blame.read(side, world, id, pick, base);
            if let Some(((world, id), pick)) = twin {
                if blame.read(1 - side, world, id, pick, base) == own {
                    return;
                }
                blame.ledger(1 - side, world, id, pick, base, found);
            } else if twin_pick.is_some() && twin_world.is_some() {
                blame.statement(side, program[id].about.span, found);
            }
            blame.ledger(side, world, id, pick, base, found);
        });
    }

    fn read(
        &mut self,
        side: Side,
        world: WorldId,
        id: DefinitionId,
        pick: Option<PickId>,
        base: bool,
    ) -> Result<Value, bool> {
        let evaluator = &mut self.evaluators[side];
        let span = evaluator.program[id].about.span;
        let (outcome, _) = evaluator.ask(world, span, |evaluator| match base {
            true => evaluator.base_value(world, id, pick, span),
            false => evaluator.value(world, id, pick, span),
        });
        comparable(evaluator, &outcome, &Type::Nothing)
    }

    fn once(&mut self, side: Side, question: Question, found: &mut Found, follow: impl FnOnce(&mut Self, &mut Found)) {
        let key = (side, question);
        if !self.known.contains_key(&key) {
            // A loop finds nothing more the second time round.
            self.known.insert(key.clone(), Rc::default());
            let mut own = Found::default();
            crate::stack::deeper(|| follow(self, &mut own));
            self.known.insert(key.clone(), Rc::new(own));
        }
        found.extend(self.known[&key].iter());
    }

    /// Blames the formula and the effects of a value on one side, and what they read.
    fn ledger(
        &mut self,
        side: Side,
        world: WorldId,
        id: DefinitionId,
        pick: Option<PickId>,
        base: bool,
        found: &mut Found,
    ) {
        let evaluator = &mut self.evaluators[side];
        let (program, holder, mut ledger) = (evaluator.program, evaluator.holder_of(pick), None);
        let (_, traces) = evaluator.traced(world, program[id].about.span, |evaluator| {
            ledger = Some(evaluator.ledger(world, id, pick, base));
            Ok(Datum::None)
        });
        let Some(ledger) = ledger else { return };
        let source = match (&ledger.start, &program[id].role) {
            (Some((Start::Formula, _)), _) => Some(id),
            (_, Role::Spent(choice)) => program[*choice].choice().map(|choice| choice.cost),
            _ => None,
        };
        let start = ledger.start.as_ref().and_then(|(_, start)| start.as_ref().ok());
        if let Some((_, formula)) = source.and_then(|source| program.formula_for(source, holder)) {
            self.formula(side, formula, start, found);
        }
        for line in ledger.lines.iter().filter(|line| matches!(line.status, Status::Applied | Status::Failed(_))) {
            let effect = &program[line.effect];
            self.statement(side, effect.clause.span, found);
            self.catalogues(side, &effect.amount, line.amount.as_ref(), found);
            line.frame.this.into_iter().for_each(|source| self.holding(side, line.frame.world, source, found));
            let (bonus, ways) = (effect.bonus.map(PickId::from), &program.built_in);
            for way in [ways.bonuses, ways.penalties, ways.factors].into_iter().filter(|_| bonus.is_some()) {
                self.value(side, world, way, bonus, found);
            }
        }
        self.traces(side, world, &traces, found);
    }

    /// Blames a formula itself, and the entries that its `all(…)` lists.
    pub fn formula(&mut self, side: Side, formula: FormulaId, result: Option<&Datum>, found: &mut Found) {
        let formula = &self.evaluators[side].program[formula];
        self.statement(side, formula.span, found);
        formula.body.get().into_iter().for_each(|body| self.catalogues(side, &body.term, result, found));
    }

    /// Blames the entries in a term's `all(…)` that only this side has; if the result is a list, only those in it.
    fn catalogues(&mut self, side: Side, term: &Term, result: Option<&Datum>, found: &mut Found) {
        fn gather(term: &Term, kinds: &mut Vec<KindId>) {
            kinds.extend(if let TermKind::All(kind) = term.kind { Some(kind) } else { None });
            crate::stack::deeper(|| term.for_each_part(|part, _| gather(part, kinds)));
        }
        let (mut kinds, evaluator) = (Vec::new(), &self.evaluators[side]);
        gather(term, &mut kinds);
        let listed = match result.filter(|_| !kinds.is_empty()) {
            Some(Datum::List(list)) => list.items.iter().map(|item| Some(evaluator.entry_of(item.pick()?))).collect(),
            _ => None,
        };
        let all = || kinds.iter().flat_map(|kind| &evaluator.program[*kind].entries).copied().collect_vec();
        for entry in listed.unwrap_or_else(all) {
            self.statement(side, evaluator.program[entry].about.span, found);
        }
    }

    /// Blames what a term reads, in every turn of the generators around it.
    pub fn terms(
        &mut self,
        side: Side,
        generators: &[Generator],
        terms: &[&Term],
        frame: Frame,
        parameters: &[Datum],
        found: &mut Found,
    ) {
        let Some(first) = terms.first() else { return };
        let mut result = None;
        let (_, traces) = self.evaluators[side].traced(frame.world, first.span, |evaluator| {
            let turns = evaluator.for_each_turn(generators, frame, parameters, &mut |evaluator, locals| {
                terms.iter().for_each(|term| result = evaluator.run(term, frame, locals).ok());
                Ok(())
            });
            turns.map(|()| Datum::None)
        });
        terms.iter().for_each(|term| self.catalogues(side, term, result.as_ref(), found));
        self.traces(side, frame.world, &traces, found);
    }

    fn traces(&mut self, side: Side, reader: WorldId, traces: &[Trace], found: &mut Found) {
        for trace in traces {
            crate::stack::deeper(|| self.traces(side, reader, &trace.parts, found));
            match &trace.provenance {
                Some(Provenance::Value { world, definition, pick, base }) => {
                    self.value_or_base(side, *world, *definition, *pick, *base, found);
                }
                Some(Provenance::Formula { formula, frame, arguments, .. }) => {
                    self.call(side, *formula, *frame, arguments, found);
                }
                Some(Provenance::Levels { closure, frame, locals, worlds }) => {
                    for &world in worlds {
                        self.terms(side, &[], &[&closure.body], Frame { world, ..*frame }, locals, found);
                    }
                }
                Some(Provenance::Has { world, pick }) => self.holding(side, *world, *pick, found),
                Some(Provenance::Elsewhere(_)) => self.elsewhere(side, trace, reader, found),
                Some(Provenance::Row { .. }) => {}
                // Such as `taken(…)`.
                None => {
                    let list = trace.outcome.iter().filter(|list| matches!(list, Datum::List(_)));
                    for pick in list.flat_map(Datum::items).filter_map(Datum::pick) {
                        self.holding(side, reader, pick, found);
                    }
                }
            }
        }
    }

    /// Blames the formulas and effects behind a read of another character, as far as this side has their files.
    fn elsewhere(&mut self, side: Side, trace: &Trace, reader: WorldId, found: &mut Found) {
        let sources = self.evaluators[side].sources;
        for place in crate::explain::places_behind(&mut self.evaluators[side], trace, reader) {
            if let Some((file, _)) = sources.iter().find(|(_, file)| file.origin == place.source.origin) {
                self.statement(side, Span::new(file, place.range), found);
            }
        }
    }

    /// Blames a formula that runs with these arguments, and what it reads.
    pub fn call(&mut self, side: Side, formula: FormulaId, frame: Frame, arguments: &[Datum], found: &mut Found) {
        self.once(side, Question::Call(formula, frame, arguments.to_vec()), found, |blame, found| {
            let evaluator = &mut blame.evaluators[side];
            let span = evaluator.program[formula].span;
            let (result, traces) =
                evaluator.traced(frame.world, span, |this| this.run_formula(formula, frame, arguments));
            blame.formula(side, formula, result.as_ref().ok(), found);
            blame.traces(side, frame.world, &traces, found);
        });
    }

    /// Blames what gives the two sides different numbers of copies of a pick, if they have.
    fn holding(&mut self, side: Side, world: WorldId, pick: PickId, found: &mut Found) {
        if pick.is_foreign() {
            return;
        }
        self.once(side, Question::Holding(world, pick), found, |blame, found| {
            let twin = blame.twins.world(&mut blame.evaluators, side, world);
            let twin = twin.zip(blame.twins.pick(&mut blame.evaluators, side, pick));
            let mut copies = |side: Side, (world, pick)| {
                let span = Span::default();
                blame.evaluators[side].ask(world, span, |evaluator| evaluator.copies(world, pick, span)).0.unwrap_or(0)
            };
            if copies(side, (world, pick)) != twin.map_or(0, |twin| copies(1 - side, twin)) {
                blame.how_taken(side, world, pick, found);
                twin.into_iter().for_each(|(world, pick)| blame.how_taken(1 - side, world, pick, found));
            }
        });
    }

    fn how_taken(&mut self, side: Side, world: WorldId, pick: PickId, found: &mut Found) {
        let evaluator = &mut self.evaluators[side];
        let (program, entry) = (evaluator.program, evaluator.entry_of(pick));
        let span = program[entry].about.span;
        let (granted_copies, _) = evaluator.ask(world, span, |evaluator| {
            let grants = evaluator.granted(world, span)?;
            let granted_copies = grants.iter().flat_map(|grants| &grants.granted_copies);
            Ok(granted_copies
                .filter(|granted_copy| evaluator.covers(pick, granted_copy.pick) == Ok(true))
                .copied()
                .collect_vec())
        });
        let history = evaluator.history;
        let chosen = history.by_entry.get(&entry).into_iter().flatten().map(|position| &history.chosen[*position]);
        self.statement(side, span, found);
        for owner in chosen.filter_map(|copy| copy.owner).unique() {
            self.holding(side, world, owner, found);
        }
        for granted_copy in granted_copies
            .unwrap_or_default()
            .into_iter()
            .unique_by(|granted_copy| (granted_copy.grant, granted_copy.giver))
        {
            let (grant, frame) =
                (&program[granted_copy.grant], Frame { this: Some(granted_copy.giver), ..Frame::of_sheet(world) });
            self.statement(side, grant.clause.span, found);
            self.holding(side, world, granted_copy.giver, found);
            self.value(side, world, program.built_in.max_copies, Some(granted_copy.pick), found);
            let terms = grant.when.iter().chain(&grant.picks).collect_vec();
            self.terms(side, &grant.clause.generators, &terms, frame, &[], found);
        }
    }

    /// The entry that an owner is, or else the pick that is asked about.
    pub fn subject_of(owner: Owner, asked: Option<PickId>, evaluator: &Evaluator) -> Option<PickId> {
        let program = evaluator.program;
        let fits = |pick: &PickId| owner == Owner::Sheet || program.reaches(owner, evaluator.holder_of(Some(*pick)));
        asked.filter(fits).or(if let Owner::Entry(entry) = owner { Some(entry.into()) } else { None })
    }
}

/// An outcome in a form that equals the other side's: its value, or else whether it is merely unknown.
pub(super) fn comparable(evaluator: &mut Evaluator, outcome: &Outcome, ty: &Type) -> Result<Value, bool> {
    outcome.as_ref().map(|datum| evaluator.export(datum, ty)).map_err(|fault| matches!(fault, Fault::Unknown(_)))
}
