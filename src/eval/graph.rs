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
    reading_at: Span,
}

impl Graph {
    /// Says that the character has changed.
    pub fn invalidate(&mut self) {
        self.revision += 1;
    }
}

impl Evaluator<'_> {
    /// Runs a question from outside the graph, with the work allowed to one value. Also gives the marks it met.
    pub fn ask<T>(
        &mut self,
        world: WorldId,
        span: Span,
        question: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> (Outcome<T>, u64) {
        let (step, reads) = (self.step_of(world), self.graph.reads.len());
        self.graph.active.push(Active { node: None, step, facts: Facts::default(), reading_at: span });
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
        let graph = &mut *self.graph;
        let id = *graph.ids.entry(key).or_insert_with(|| {
            let (reads, facts, verified, changed, is_active) = Default::default();
            graph.nodes.push(Node { key, answer: Err(Fault::Broken), reads, facts, verified, changed, is_active });
            graph.nodes.len() as u32 - 1
        });
        if graph.nodes[id as usize].verified <= graph.revision
            && let Err(fault) = self.refresh(id, span)
        {
            self.consult_character();
            return (Err(fault), u64::MAX);
        }
        let graph = &mut *self.graph;
        let node = &graph.nodes[id as usize];
        if let Some(reader) = graph.active.last_mut() {
            reader.facts.height = reader.facts.height.max(node.facts.height);
            if node.facts.marks != 0 && graph.worlds.summary(key.0).0 == reader.step {
                reader.facts.marks |= node.facts.marks;
            }
            if graph.reads.last() != Some(&(id, span)) || reader.reading_at != span {
                graph.reads.push((id, span));
            }
            reader.reading_at = span;
        }
        (node.answer.clone(), node.facts.marks)
    }

    /// Brings a node up to date for a reader at `span`, unless it is waiting for that very reader.
    fn refresh(&mut self, id: u32, span: Span) -> Outcome<()> {
        let graph = &mut *self.graph;
        let last_read = graph.active.last_mut().map(|reader| std::mem::replace(&mut reader.reading_at, span));
        if graph.nodes[id as usize].is_active {
            return Err(self.loop_through(id));
        }
        if graph.active.len() > MOST_ACTIVE {
            return Err(Fault::math(Limit::Chain, span));
        }
        let node = &mut graph.nodes[id as usize];
        node.is_active = true;
        let step = graph.worlds.summary(node.key.0).0;
        graph.active.push(Active { node: Some(id), step, facts: Facts::default(), reading_at: Span::default() });
        crate::stack::deeper(|| {
            if !self.still_holds(id) {
                self.recompute(id, span);
            }
        });
        let graph = &mut *self.graph;
        graph.active.pop();
        if let Some((reader, last_read)) = graph.active.last_mut().zip(last_read) {
            reader.reading_at = last_read;
        }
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
        if let Some(active) = self.graph.active.last_mut() {
            active.reading_at = Span::default();
        }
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
        if let (Err(Fault::Rising(problem)), Some(name)) =
            (&answer, answer.is_err().then(|| self.name_of(key)).flatten())
        {
            let note = if problem.note.is_empty() { format!("so `{name}` has no value") } else { problem.note.clone() };
            answer = Err(Fault::Error(Arc::new(Problem { note, ..(**problem).clone() })));
        }
        let graph = &mut *self.graph;
        let node = &mut graph.nodes[id as usize];
        node.reads.clear();
        node.reads.extend_from_slice(&graph.reads[first_read..]);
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
