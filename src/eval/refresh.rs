//! Computes a node when it is first read, and checks it again, read by read, after the character has changed.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{
    Evaluator, Fault, Outcome, WorldId,
    changes::HistoryPart,
    graph::{Active, Answer, Facts, Key, Node, Question, Read},
    world::{Lender, Summary},
};
use crate::{
    diagnostic::{Code, Problem},
    limit::Limit,
    program::{Datum, DefinitionId, Group, LoopStep, PickId},
    source::Span,
};

/// The steps of work that a node counts as, for the memory it takes.
const NODE_WORK: usize = 60;

/// How many nodes may wait for each other. A chain of values reaches its own limit long before.
const MOST_ACTIVE: usize = 4 * Limit::Chain.maximum();

impl Evaluator<'_> {
    /// What the sheet shows.
    #[inline]
    pub fn now(&mut self) -> WorldId {
        if !self.graph.worlds.viewpoint.is_plain() {
            return self.at_step(if self.program.levels.is_some() { super::NOW } else { 1 });
        }
        self.graph.sheet.0.unwrap_or_else(|| {
            let world = self.at_step(if self.program.levels.is_some() { super::NOW } else { 1 });
            self.graph.sheet = (Some(world), vec![None; self.program.definitions.len()]);
            world
        })
    }

    /// A value of the sheet, if it is a whole number.
    #[inline(always)]
    pub fn read_whole(&mut self, world: WorldId, definition: DefinitionId, span: Span) -> Option<i64> {
        let id = self.graph.node_of(Key(world, Question::Value(definition, None)));
        let node = &self.graph.nodes[id as usize];
        if node.verified <= self.graph.revision && (node.is_active || self.refresh(id, span).is_err()) {
            return None;
        }
        let Ok(Answer::Value(Datum::Int(whole))) = self.graph.nodes[id as usize].answer else { return None };
        self.graph.note_read(id, span);
        Some(whole)
    }

    /// Runs a question from outside the graph, with the work allowed to one value. Also gives the marks it met.
    pub fn ask<T>(
        &mut self,
        world: WorldId,
        span: Span,
        question: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> (Outcome<T>, u64) {
        let (mut question, mut answer) = (Some(question), None);
        let (outcome, marks) = self.ask_for_nothing(world, span, &mut |this| {
            answer = question.take().map(|question| question(this)).transpose()?;
            Ok(())
        });
        (outcome.and_then(|()| answer.ok_or(Fault::Broken)), marks)
    }

    /// The part of [`Self::ask`] that is compiled once for all its callers.
    fn ask_for_nothing(
        &mut self,
        world: WorldId,
        span: Span,
        question: &mut dyn FnMut(&mut Self) -> Outcome<()>,
    ) -> (Outcome<()>, u64) {
        let (step, reads) = (self.step_of(world), self.graph.reads.len());
        self.graph.active.push(Active {
            node: None,
            step,
            facts: Facts::default(),
            reading_at: span,
            latest_read: None,
        });
        let outcome = self.with_own_work(span, question);
        self.note_limit(&outcome);
        let facts = self.graph.active.pop().map(|active| active.facts).unwrap_or_default();
        if let Some(watched) = &mut self.graph.watched {
            watched.reads.extend_from_slice(&self.graph.reads[reads..]);
            watched.consulted = facts.consulted.map(|part| part.with(watched.consulted)).or(watched.consulted);
            watched.marks |= facts.marks;
        }
        self.graph.reads.truncate(reads);
        (outcome, facts.marks)
    }

    /// Notes that the node being computed looks at a part of the character's history.
    pub(super) fn consult(&mut self, part: HistoryPart) {
        if let Some(active) = self.graph.active.last_mut() {
            active.facts.consulted = Some(part.with(active.facts.consulted));
        }
    }

    /// Notes that the node being computed fails for a reason that lies in how it was asked.
    pub(super) fn hold_until_next_change(&mut self) {
        self.graph.has_passing_answers = true;
        self.consult(HistoryPart::Any);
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
        match self.graph.worlds.summary(key.0).lender {
            Lender::None => {}
            Lender::WithMore(lender, marks) => {
                let (answer, depends_on) = self.read_node(Key(lender, key.1), span);
                if depends_on & marks == 0 && !matches!(answer, Err(Fault::Error(_))) {
                    return answer;
                }
            }
            Lender::WithLess(lender, choice, pick) => {
                if let Some(answer) = self.borrowed(Key(lender, key.1), choice, self.entry_of(pick), span) {
                    return answer;
                }
            }
        }
        self.read_node(key, span).0
    }

    fn read_node(&mut self, key: Key, span: Span) -> (Outcome<Answer>, u64) {
        let id = self.graph.node_of(key);
        if self.graph.nodes[id as usize].verified <= self.graph.revision
            && let Err(fault) = self.refresh(id, span)
        {
            self.hold_until_next_change();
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
        let node = &graph.nodes[id as usize];
        let (Summary { step, last_step_seen, viewpoint, .. }, since) =
            (*graph.worlds.summary(node.key.0), node.verified);
        let is_as_it_was = |(read, _): &Read| {
            let read = &graph.nodes[*read as usize];
            read.verified > graph.revision && read.changed <= since
        };
        // Most nodes are known to hold without bringing any other up to date.
        let holds = since != 0
            && (!graph.changes.reach(last_step_seen, since)
                || (node.reads.iter().all(is_as_it_was)
                    && !node.facts.consulted.is_some_and(|part| graph.changes.touch(part, since))));
        let node = &mut graph.nodes[id as usize];
        if holds {
            node.verified = graph.revision + 1;
            return Ok(());
        }
        node.is_active = true;
        graph.active.push(Active {
            node: Some(id),
            step,
            facts: Facts::default(),
            reading_at: span,
            latest_read: None,
        });
        crate::stack::deeper(|| {
            self.seen_from(viewpoint, |this| {
                if !this.still_holds(id) {
                    this.recompute(id, span);
                }
            })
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
            && !node.facts.consulted.is_some_and(|part| self.graph.changes.touch(part, verified))
            && (0..count).all(|position| self.is_unchanged(self.graph.nodes[id as usize].reads[position], verified))
    }

    /// Brings a node that was read up to date, and says whether it is as it was in the revision `since`.
    #[inline]
    pub(super) fn is_unchanged(&mut self, (id, span): Read, since: u32) -> bool {
        let Node { verified, is_active, .. } = self.graph.nodes[id as usize];
        let is_current = verified > self.graph.revision || (!is_active && self.refresh(id, span).is_ok());
        is_current && self.graph.nodes[id as usize].changed <= since
    }

    fn recompute(&mut self, id: u32, span: Span) {
        let (key, first_read) = (self.graph.nodes[id as usize].key, self.graph.reads.len());
        self.total_work += NODE_WORK;
        let whole = if let Key(world, Question::Value(definition, None)) = key {
            self.whole_value(world, definition)
        } else {
            None
        };
        let facts = self.facts_so_far(key);
        let changed = match (
            whole.filter(|_| Limit::Chain.check(facts.height).is_ok()),
            &mut self.graph.nodes[id as usize].answer,
        ) {
            (Some(whole), Ok(Answer::Value(Datum::Int(known)))) => std::mem::replace(known, whole) != whole,
            (Some(whole), other) => {
                *other = Ok(Answer::Value(Datum::Int(whole)));
                true
            }
            (None, _) => {
                let answer = self.answer_in_full(key, span);
                let known = &mut self.graph.nodes[id as usize].answer;
                std::mem::replace(known, answer) != *known
            }
        };
        let (facts, graph) = (self.facts_so_far(key), &mut *self.graph);
        let node = &mut graph.nodes[id as usize];
        if node.reads[..] != graph.reads[first_read..] {
            node.reads = SmallVec::from_slice(&graph.reads[first_read..]);
        }
        graph.reads.truncate(first_read);
        if changed || node.verified == 0 || (node.facts.marks, node.facts.height) != (facts.marks, facts.height) {
            node.changed = graph.revision + 1;
        }
        node.facts = facts;
    }

    /// What is known of the active node, whose question this is.
    #[inline]
    fn facts_so_far(&self, Key(_, question): Key) -> Facts {
        let facts = self.graph.active.last().map(|active| active.facts).unwrap_or_default();
        Facts { height: facts.height.saturating_add(matches!(question, Question::Value(..)).into()), ..facts }
    }

    #[inline(never)]
    fn answer_in_full(&mut self, key: Key, read_at: Span) -> Outcome<Answer> {
        let (recorder, place) = (self.recorder.take(), self.place_of(key).unwrap_or(read_at));
        let answer = self.with_own_work(place, |this| this.answer(key, place));
        self.recorder = recorder;
        if let Ok(Answer::Value(value)) = &answer {
            self.total_work += value.own_bytes() / 8;
        }
        let within_limit = Limit::Chain.check(self.facts_so_far(key).height);
        answer.and_then(|answer| within_limit.map(|()| answer).map_err(|limit| Fault::math(limit, place))).map_err(
            |fault| match &fault {
                Fault::Rising(problem) if let Some(name) = self.name_of(key) => {
                    let note = if problem.note.is_empty() {
                        format!("so `{name}` has no value")
                    } else {
                        problem.note.clone()
                    };
                    Fault::Error(Arc::new(Problem { note, ..(**problem).clone() }))
                }
                _ => fault,
            },
        )
    }

    fn answer(&mut self, Key(world, question): Key, span: Span) -> Outcome<Answer> {
        match question {
            Question::Value(id, pick) => self.compute_value(world, id, pick, false).map(Answer::Value),
            Question::Base(id, pick) => self.compute_value(world, id, pick, true).map(Answer::Value),
            Question::Formula(environment) => self.compute_formula(world, environment).map(Answer::Value),
            Question::Held(group) => self.compute_held(world, group, span).map(Answer::Held),
            Question::Ungranted(group) => self.compute_ungranted(world, group, span).map(Answer::Held),
            Question::Owned(owner) => self.compute_owned(world, owner, span).map(Answer::Held),
            Question::Round => self.compute_round(world, span).map(|grants| Answer::Grants(Arc::new(grants))),
            Question::Granted => self.compute_granted(world, span).map(Answer::Grants),
        }
    }

    /// Where the subject of a question is declared.
    #[inline]
    fn place_of(&self, Key(_, question): Key) -> Option<Span> {
        match question {
            Question::Value(id, _) | Question::Base(id, _) => Some(self.program[id].about.span),
            Question::Held(group) | Question::Ungranted(group) => match group {
                Group::Entry(entry) => Some(self.program[entry].about.span),
                Group::Kind(kind) => Some(self.program[kind].about.span),
                Group::Granters | Group::EffectSources(_) => None,
            },
            Question::Formula(environment) => Some(self.graph.environments[environment as usize].span(self.program)),
            Question::Owned(owner) => Some(self.program[self.entry_of(owner)].about.span),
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
        let circle = active[active.iter().rposition(|active| active.node == Some(id)).unwrap_or_default()..].to_vec();
        let read_at = circle.last().map(|active| active.reading_at).unwrap_or_default();
        let keys: Vec<_> =
            circle.iter().filter_map(|it| Some((self.graph.nodes[it.node? as usize].key, it.reading_at))).collect();
        let sheets: Vec<_> = keys.iter().map(|(key, _)| self.sheet_of(key.0)).collect();
        let crosses = sheets.iter().any(|sheet| *sheet != self.sheet);
        let step = |(&(key, reads_at), &sheet): (&(Key, Span), _)| {
            let whose = if crosses { format!("{}.", self.character_name(sheet)) } else { String::new() };
            self.on_sheet(sheet, |this| {
                Some(LoopStep { definition: this.subject_of(key)?.0, name: whose + &this.name_of(key)?, reads_at })
            })
        };
        let steps: Vec<_> = keys.iter().zip(&sheets).filter_map(step).collect();
        if sheets.iter().any(|sheet| !std::ptr::eq(self.program_of(*sheet), self.program)) {
            return super::crossing::loop_between_sheets(steps.into_iter().map(|step| step.name).collect(), read_at);
        }
        if steps.is_empty() {
            let span = circle.iter().map(|active| active.reading_at).max().unwrap_or_default();
            return Fault::Error(Arc::new(Problem::error(Code::Loop, span, "This depends on itself")));
        }
        if steps.iter().all(|step| self.program.looping.contains(&step.definition)) {
            return Fault::Broken;
        }
        Fault::Error(Arc::new(crate::check::loop_problem(self.program, steps)))
    }
}
