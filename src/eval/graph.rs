//! The nodes of the graph: questions, their answers, and what each has read.

mod passed;
mod reloading;
mod trials;

use std::sync::Arc;

use indexmap::IndexSet;
pub(crate) use passed::Check;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
pub(crate) use trials::Footprint;

use super::{
    Fault, History, Outcome, Step, WorldId,
    changes::{Changes, HistoryPart},
    formulas::Environment,
    grants::Grants,
    held::Held,
    picks::Picks,
    world::Worlds,
};
use crate::{
    program::{Datum, DefinitionId, Group, PickId, Program},
    source::Span,
};

/// All that has been computed for one character.
#[derive(Clone, Default)]
pub(crate) struct Graph {
    ids: FxHashMap<Key, u32>,
    /// The world that the sheet shows, and the nodes of its values by their definitions. Most reads are of these, and
    /// a table is quicker than a hash.
    pub(super) sheet: (Option<WorldId>, Vec<Option<u32>>),
    pub(super) nodes: Vec<Node>,
    /// The nodes being computed or checked, outermost first.
    pub(super) active: Vec<Active>,
    /// What the active nodes have read so far.
    pub(super) reads: Vec<Read>,
    /// What questions from outside have depended on, while someone wants to know.
    pub(super) watched: Option<passed::Dependencies>,
    passed: passed::PassedChecks,
    pub(super) footprints: trials::Footprints,
    pub(super) revision: u32,
    pub(super) changes: Changes,
    /// Whether some answer holds only until the next change, as the error of a loop or of a limit does.
    pub(super) has_passing_answers: bool,
    /// The steps of work of all questions so far.
    pub(super) work_ever_done: usize,
    pub(super) worlds: Worlds,
    /// The picks of the sheet that the evaluator is on.
    pub(super) picks: Picks,
    pub(super) sheets: super::sheets::Sheets,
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
    /// What is taken of a group of entries.
    Held(Group),
    /// What of that is chosen, or is a rule.
    Ungranted(Group),
    /// What the choices of one pick take.
    Owned(PickId),
    /// What the picks of this world's round grant and own.
    Round,
    /// What is granted once the rounds have settled.
    Granted,
}

/// The answer to a [`Question`].
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Answer {
    Value(Datum),
    Held(Held),
    Grants(Arc<Grants>),
}

/// A node, and where it was read.
pub(super) type Read = (u32, Span);

/// A question, with its answer and what that was computed from.
#[derive(Clone)]
pub(super) struct Node {
    pub(super) key: Key,
    pub(super) answer: Outcome<Answer>,
    pub(super) reads: SmallVec<[Read; 3]>,
    pub(super) facts: Facts,
    /// The revisions in which it was last found right and last changed; 0 until it is computed.
    pub(super) verified: u32,
    pub(super) changed: u32,
    pub(super) is_active: bool,
}

/// What is known of a computation besides its answer.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Facts {
    /// The marks of the entries, chosen in its own step, that it depends on.
    pub(super) marks: u64,
    /// The longest chain of values that it reads.
    pub(super) height: u16,
    /// The part of the history that it looked at itself.
    pub(super) consulted: Option<HistoryPart>,
}

/// A computation under way.
#[derive(Clone)]
pub(super) struct Active {
    /// Nothing for a question from outside the graph.
    pub(super) node: Option<u32>,
    pub(super) step: Step,
    pub(super) facts: Facts,
    /// Where it reads the node that is active after it.
    pub(super) reading_at: Span,
    pub(super) latest_read: Option<u32>,
}

impl Graph {
    /// Says that anything about the character may have changed, from a step on.
    pub fn invalidate_from(&mut self, step: Step) {
        let revision = self.next_revision();
        self.changes.note_everything(step, revision);
    }

    /// Says that the character's history has changed from the first to the second.
    pub fn change_history(&mut self, program: &Program, histories: [&History; 2]) {
        let revision = self.next_revision();
        self.changes.note_differences(program, histories, revision);
    }

    /// Starts a revision, and gives the number under which nodes know it.
    fn next_revision(&mut self) -> u32 {
        self.revision += 1;
        if std::mem::take(&mut self.has_passing_answers) {
            self.changes.note_everything(0, self.revision + 1);
        }
        self.revision + 1
    }

    /// The node of a question, which is added if it is new.
    #[inline(always)]
    pub(super) fn node_of(&mut self, key: Key) -> u32 {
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

    /// The node of a question, if it has been asked.
    fn known_node(&self, key: Key) -> Option<u32> {
        match key {
            Key(world, Question::Value(id, None)) if Some(world) == self.sheet.0 => self.sheet.1[id.0 as usize],
            _ => self.ids.get(&key).copied(),
        }
    }

    /// Notes that the active node, if there is one, has read this node at `span`.
    #[inline]
    pub(super) fn note_read(&mut self, id: u32, span: Span) {
        let Some(reader) = self.active.last_mut() else { return };
        let Node { facts, key, .. } = &self.nodes[id as usize];
        reader.facts.height = reader.facts.height.max(facts.height);
        if facts.marks != 0 && self.worlds.summary(key.0).step == reader.step {
            reader.facts.marks |= facts.marks;
        }
        if reader.latest_read != Some(id) {
            reader.latest_read = Some(id);
            self.reads.push((id, span));
        }
    }

    /// Whether this is the world that the sheet shows.
    #[inline]
    pub(super) fn is_the_sheet(&self, world: WorldId) -> bool {
        Some(world) == self.sheet.0
    }
}
