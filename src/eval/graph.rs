//! Nodes that are computed when first read, and checked again, read by read, after the character has changed.

mod reads;

use std::sync::Arc;

use indexmap::IndexSet;
pub(crate) use reads::Footprint;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{
    Evaluator, Fault, Holding, Outcome, Step, WorldId, formulas::Environment, grants::Grants, picks::Picks,
    world::Worlds,
};
use crate::{
    diagnostic::{Code, Problem},
    limit::{Limit, Work},
    program::{Datum, DefinitionId, EntryId, KindId, LoopStep, PickId},
    source::Span,
};

/// The steps of work that a node counts as, for the memory it takes.
const NODE_WORK: usize = 60;

/// How many nodes may wait for each other. A chain of values reaches its own limit long before.
const MOST_ACTIVE: usize = 4 * Limit::Chain.maximum();

/// All that has been computed for one character.
#[derive(Clone, Default)]
pub(crate) struct Graph {
    ids: FxHashMap<Key, u32>,
    /// The world that the sheet shows, and the nodes of its values by their definitions. Most reads are of these, and
    /// a table is quicker than a hash.
    sheet: (Option<WorldId>, Vec<Option<u32>>),
    nodes: Vec<Node>,
    /// The nodes being computed or checked, outermost first.
    active: Vec<Active>,
    /// What the active nodes have read so far.
    reads: Vec<Read>,
    /// The nodes that questions from outside have read, while someone wants to know.
    watched: Option<Vec<u32>>,
    revision: u32,
    pub(super) worlds: Worlds,
    pub(super) picks: Picks,
    pub(super) environments: IndexSet<Environment, FxBuildHasher>,
}

/// What a node is: a question in a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key(pub WorldId, pub Question);

/// What can be asked in a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Question {
    Value(DefinitionId, Option<PickId>),
    Base(DefinitionId, Option<PickId>),
    /// A table's cell or the argument of a `per_level`, by the number of its environment.
    Formula(u32),
    Held(EntryId),
    HeldOfKind(KindId),
    /// What the picks of this world's round grant.
    Round,
    /// What is granted once the rounds have settled.
    Granted,
}

/// The answer to a [`Question`].
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Answer {
    Value(Datum),
    Held(Option<Arc<Vec<Holding>>>),
    Grants(Arc<Grants>),
}

/// A node, and where it was read.
type Read = (u32, Span);

#[derive(Clone)]
struct Node {
    key: Key,
    answer: Outcome<Answer>,
    reads: SmallVec<[Read; 3]>,
    facts: Facts,
    /// The revisions in which it was last found right and last changed; 0 until it is computed.
    verified: u32,
    changed: u32,
    is_active: bool,
}

/// What is known of a computation besides its answer.
#[derive(Clone, Copy, Default, PartialEq)]
struct Facts {
    /// The marks of the entries, chosen in its own step, that it depends on.
    marks: u64,
    /// The longest chain of values that it reads.
    height: u16,
    /// Whether it looked at the character itself, so that each change may change it.
    volatile: bool,
}

#[derive(Clone)]
struct Active {
    /// Nothing for a question from outside the graph.
    node: Option<u32>,
    step: Step,
    facts: Facts,
    /// Where it reads the node that is active after it.
    reading_at: Span,
    latest_read: Option<u32>,
}

impl Graph {
    /// Says that the character has changed.
    pub fn invalidate(&mut self) {
        self.revision += 1;
    }

    /// The node of a question, which is added if it is new.
    #[inline]
    fn node_of(&mut self, key: Key) -> u32 {
        let nodes = &mut self.nodes;
        let add = || {
            let (reads, facts, verified, changed, is_active) = Default::default();
            nodes.push(Node { key, answer: Err(Fault::Broken), reads, facts, verified, changed, is_active });
            nodes.len() as u32 - 1
        };
        match key {
            Key(world, Question::Value(id, None)) if Some(world) == self.sheet.0 => {
                *self.sheet.1[id.0 as usize].get_or_insert_with(add)
            }
            _ => *self.ids.entry(key).or_insert_with(add),
        }
    }

    /// Notes that the active node, if there is one, has read this node at `span`.
    #[inline]
    fn note_read(&mut self, id: u32, span: Span) {
        let Some(reader) = self.active.last_mut() else { return };
        let Node { facts, key, .. } = &self.nodes[id as usize];
        reader.facts.height = reader.facts.height.max(facts.height);
        if facts.marks != 0 && self.worlds.summary(key.0).0 == reader.step {
            reader.facts.marks |= facts.marks;
        }
        if reader.latest_read != Some(id) {
            reader.latest_read = Some(id);
            self.reads.push((id, span));
        }
    }

    /// The value of the sheet with this definition, if it is computed and up to date.
    #[inline]
    pub(super) fn ready_value(&mut self, world: WorldId, definition: DefinitionId, span: Span) -> Option<Datum> {
        let id = (*self.sheet.1.get(definition.0 as usize)?).filter(|_| Some(world) == self.sheet.0)?;
        let node = &self.nodes[id as usize];
        let (Ok(Answer::Value(value)), true) = (&node.answer, node.verified > self.revision) else { return None };
        let value = if let Datum::Int(whole) = value { Datum::Int(*whole) } else { value.clone() };
        self.note_read(id, span);
        Some(value)
    }
}

impl Evaluator<'_> {
    /// What the sheet shows.
    #[inline]
    pub fn now(&mut self) -> WorldId {
        self.graph.sheet.0.unwrap_or_else(|| {
            let world = self.at_step(if self.program.levels.is_some() { super::NOW } else { 1 });
            self.graph.sheet = (Some(world), vec![None; self.program.definitions.len()]);
            world
        })
    }

    /// A value of the sheet, asked for from outside the graph.
    #[inline]
    pub fn sheet_value(&mut self, id: DefinitionId, span: Span) -> Outcome {
        let key = Key(self.now(), Question::Value(id, None));
        let node = self.graph.node_of(key);
        if self.graph.nodes[node as usize].verified <= self.graph.revision {
            self.refresh(node, span)?;
        }
        self.graph.ready_value(key.0, id, span).map_or_else(|| self.read_datum(key, span), Ok)
    }
    /// Runs a question from outside the graph, with the work allowed to one value. Also gives the marks it met.
    pub fn ask<T>(
        &mut self,
        world: WorldId,
        span: Span,
        question: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> (Outcome<T>, u64) {
        let (step, reads) = (self.step_of(world), self.graph.reads.len());
        self.graph.active.push(Active {
            node: None,
            step,
            facts: Facts::default(),
            reading_at: span,
            latest_read: None,
        });
        let outcome = self.with_own_work(span, question);
        if let Some(watched) = &mut self.graph.watched {
            watched.extend(self.graph.reads[reads..].iter().map(|(id, _)| id));
        }
        self.graph.reads.truncate(reads);
        (outcome, self.graph.active.pop().map_or(0, |active| active.facts.marks))
    }

    fn with_own_work<T>(&mut self, span: Span, compute: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if let Err(limit) = Limit::CharacterWork.check(self.total_work) {
            self.consult_character();
            return Err(Fault::math(limit, span));
        }
        let (work, calls, locals) =
            (std::mem::replace(&mut self.work, Work::new()), self.calls.take(), self.locals.len());
        let outcome = compute(self);
        self.total_work += std::mem::replace(&mut self.work, work).spent();
        self.calls = calls;
        self.locals.truncate(locals);
        outcome
    }

    /// Counts steps of work for the value being computed.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize, span: Span) -> Outcome<()> {
        self.work.spend(steps).map_err(|limit| Fault::math(limit, span))
    }

    /// Notes that the node being computed looks at the character's history.
    pub(super) fn consult_character(&mut self) {
        if let Some(active) = self.graph.active.last_mut() {
            active.facts.volatile = true;
        }
    }

    /// Notes that the node being computed depends on entries that are chosen in its step.
    pub(super) fn depend_on_marks(&mut self, marks: u64) {
        if let Some(active) = self.graph.active.last_mut() {
            active.facts.marks |= marks;
        }
    }

    /// The answer to a question that is a value.
    #[inline]
    pub(super) fn read_datum(&mut self, key: Key, span: Span) -> Outcome {
        match self.read(key, span)? {
            Answer::Value(datum) => Ok(datum),
            _ => Err(Fault::Broken),
        }
    }

    /// The answer to a question. Where a world differs from another only in what the answer does not depend on, it is
    /// that other world's answer.
    #[inline]
    pub(super) fn read(&mut self, key: Key, span: Span) -> Outcome<Answer> {
        if let (_, Some((base, marks))) = self.graph.worlds.summary(key.0) {
            let (answer, depends_on) = self.read_node(Key(base, key.1), span);
            if depends_on & marks == 0 && !matches!(answer, Err(Fault::Error(_))) {
                return answer;
            }
        }
        self.read_node(key, span).0
    }

    fn read_node(&mut self, key: Key, span: Span) -> (Outcome<Answer>, u64) {
        let id = self.graph.node_of(key);
        if self.graph.nodes[id as usize].verified <= self.graph.revision
            && let Err(fault) = self.refresh(id, span)
        {
            self.consult_character();
            return (Err(fault), u64::MAX);
        }
        self.graph.note_read(id, span);
        let node = &self.graph.nodes[id as usize];
        (node.answer.clone(), node.facts.marks)
    }

    /// Brings a node up to date for a reader at `span`, unless it is waiting for that very reader.
    fn refresh(&mut self, id: u32, span: Span) -> Outcome<()> {
        let graph = &mut *self.graph;
        if let Some(reader) = graph.active.last_mut() {
            reader.reading_at = span;
        }
        if graph.nodes[id as usize].is_active {
            return Err(self.loop_through(id));
        }
        if graph.active.len() > MOST_ACTIVE {
            return Err(Fault::math(Limit::Chain, span));
        }
        let node = &mut graph.nodes[id as usize];
        node.is_active = true;
        let step = graph.worlds.summary(node.key.0).0;
        graph.active.push(Active {
            node: Some(id),
            step,
            facts: Facts::default(),
            reading_at: span,
            latest_read: None,
        });
        crate::stack::deeper(|| {
            if !self.still_holds(id) {
                self.recompute(id, span);
            }
        });
        let graph = &mut *self.graph;
        graph.active.pop();
        let node = &mut graph.nodes[id as usize];
        (node.is_active, node.verified) = (false, graph.revision + 1);
        Ok(())
    }

    /// Whether all that a node read, taken in order, is as it was.
    fn still_holds(&mut self, id: u32) -> bool {
        let node = &self.graph.nodes[id as usize];
        let (verified, count) = (node.verified, node.reads.len());
        verified != 0
            && !node.facts.volatile
            && (0..count).all(|position| {
                let (read, span) = self.graph.nodes[id as usize].reads[position];
                let Node { verified: fresh, is_active, .. } = self.graph.nodes[read as usize];
                let is_current = fresh > self.graph.revision || (!is_active && self.refresh(read, span).is_ok());
                is_current && self.graph.nodes[read as usize].changed <= verified
            })
    }

    fn recompute(&mut self, id: u32, span: Span) {
        let (key, first_read) = (self.graph.nodes[id as usize].key, self.graph.reads.len());
        self.total_work += NODE_WORK;
        let (recorder, place) = (self.recorder.take(), self.place_of(key).unwrap_or(span));
        let mut answer = self.with_own_work(place, |this| this.answer(key, place));
        self.recorder = recorder;
        let mut facts = self.graph.active.last().map(|active| active.facts).unwrap_or_default();
        if let Question::Value(..) = key.1 {
            facts.height = facts.height.saturating_add(1);
            if let (Err(limit), Ok(_)) = (Limit::Chain.check(facts.height), &answer) {
                answer = Err(Fault::math(limit, place));
            }
        }
        if let Err(Fault::Rising(problem)) = &answer
            && let Some(name) = self.name_of(key)
        {
            let note = if problem.note.is_empty() { format!("so `{name}` has no value") } else { problem.note.clone() };
            answer = Err(Fault::Error(Arc::new(Problem { note, ..(**problem).clone() })));
        }
        let graph = &mut *self.graph;
        let node = &mut graph.nodes[id as usize];
        if node.reads[..] != graph.reads[first_read..] {
            node.reads = SmallVec::from_slice(&graph.reads[first_read..]);
        }
        graph.reads.truncate(first_read);
        if node.verified == 0
            || node.answer != answer
            || (node.facts.marks, node.facts.height) != (facts.marks, facts.height)
        {
            (node.answer, node.changed) = (answer, graph.revision + 1);
        }
        node.facts = facts;
    }

    fn answer(&mut self, Key(world, question): Key, span: Span) -> Outcome<Answer> {
        match question {
            Question::Value(id, pick) => self.compute_value(world, id, pick, false).map(Answer::Value),
            Question::Base(id, pick) => self.compute_value(world, id, pick, true).map(Answer::Value),
            Question::Formula(environment) => self.compute_formula(world, environment).map(Answer::Value),
            Question::Held(entry) => self.compute_held(world, entry, span).map(Answer::held),
            Question::HeldOfKind(kind) => self.compute_held_of_kind(world, kind, span).map(Answer::held),
            Question::Round => self.compute_round(world, span).map(|grants| Answer::Grants(Arc::new(grants))),
            Question::Granted => self.compute_granted(world, span).map(Answer::Grants),
        }
    }

    /// Where the subject of a question is declared.
    #[inline]
    fn place_of(&self, Key(_, question): Key) -> Option<Span> {
        match question {
            Question::Value(id, _) | Question::Base(id, _) => Some(self.program[id].about.span),
            Question::Held(entry) => Some(self.program[entry].about.span),
            Question::HeldOfKind(kind) => Some(self.program[kind].about.span),
            Question::Formula(environment) => Some(self.graph.environments[environment as usize].span(self.program)),
            Question::Round | Question::Granted => self.program.grants.first().map(|grant| grant.clause.span),
        }
    }

    /// The definition that a question is about.
    fn subject_of(&self, Key(_, question): Key) -> Option<(DefinitionId, Option<PickId>)> {
        match question {
            Question::Value(id, pick) | Question::Base(id, pick) => Some((id, pick)),
            Question::Formula(environment) => {
                self.graph.environments[environment as usize].column().map(|id| (id, None))
            }
            _ => None,
        }
    }

    fn name_of(&self, key: Key) -> Option<String> {
        let (id, pick) = self.subject_of(key)?;
        let name = &self.program[id].about.name;
        Some(pick.map_or_else(
            || name.to_string(),
            |pick| format!("{}.{name}", self.program[self.entry_of(pick)].about.name),
        ))
    }

    /// The error for reading a node that is being computed.
    #[cold]
    fn loop_through(&mut self, id: u32) -> Fault {
        let active = &self.graph.active;
        let circle = &active[active.iter().rposition(|active| active.node == Some(id)).unwrap_or_default()..];
        let step = |active: &Active| {
            let key = self.graph.nodes[active.node? as usize].key;
            Some(LoopStep {
                definition: self.subject_of(key)?.0,
                name: self.name_of(key)?,
                reads_at: active.reading_at,
            })
        };
        let steps: Vec<_> = circle.iter().filter_map(step).collect();
        if steps.is_empty() {
            let span = circle.iter().map(|active| active.reading_at).max().unwrap_or_default();
            return Fault::Error(Arc::new(Problem::error(Code::Loop, span, "This depends on itself")));
        }
        if steps.iter().all(|step| self.program.looping.contains(&step.definition)) {
            return Fault::Broken;
        }
        Fault::Error(Arc::new(self.program.loop_problem(steps)))
    }
}

impl Answer {
    fn held(holdings: Vec<Holding>) -> Self {
        Self::Held((!holdings.is_empty()).then(|| Arc::new(holdings)))
    }
}
