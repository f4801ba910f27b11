//! Lets a world with one more copy borrow the answers that this copy cannot change.

use rustc_hash::FxHashMap;

use super::{Answer, Key, Question};
use crate::{
    eval::{Evaluator, Fault, Outcome, WorldId},
    program::{DefinitionId, EntryId, Role},
    source::Span,
};

/// How many answers are kept while picks are tried one after the other.
const MOST_KEPT: usize = 100_000;

/// The entries that may change an answer if one choice takes them in the answer's own step. Entries may share a bit.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Footprint(u128);

/// The footprints of nodes, for one choice in one revision.
#[derive(Clone, Default)]
pub(in crate::eval) struct Footprints {
    holds_for: (DefinitionId, u32),
    of_nodes: FxHashMap<u32, Footprint>,
    /// The nodes that questions from outside have read, while someone wants to know.
    pub watched: Option<Vec<u32>>,
}

impl Footprint {
    /// The footprint of what any entry may change.
    pub const EVERY_ENTRY: Self = Self(u128::MAX);
    const THOSE_THAT_GRANT: Self = Self(1 << 127);

    fn of(entries: impl IntoIterator<Item = EntryId>) -> Self {
        Self(entries.into_iter().fold(0, |bits, entry| bits | 1 << (entry.0 % 127)))
    }

    fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Evaluator<'_> {
    /// The answer that `base` has, if that is also the answer with the copy that the key's world adds.
    pub(in crate::eval) fn borrowed(&mut self, key: Key, base: WorldId, span: Span) -> Option<Outcome<Answer>> {
        let (choice, pick) = self.world(key.0).trial.added?;
        let entry = self.entry_of(pick);
        if self.is_touched(self.own_footprint(key.1, choice), choice, entry) {
            return None;
        }
        let answer = self.read(Key(base, key.1), span);
        // That world may itself have borrowed the answer.
        let lenders = [Some(base), self.graph.worlds.summary(base).1.map(|(lender, _)| lender)];
        let mut footprint = None;
        for world in lenders.into_iter().flatten() {
            let id = self.graph.known_node(Key(world, key.1));
            if let Some(id) = id.filter(|id| self.graph.nodes[*id as usize].verified > self.graph.revision) {
                footprint = Some(self.footprint_of(id, choice).with(footprint.unwrap_or_default()));
            }
        }
        (!self.is_touched(footprint?, choice, entry) && !matches!(answer, Err(Fault::Error(_)))).then_some(answer)
    }

    /// Whether the answers with this footprint may change if the choice takes this entry.
    pub fn is_touched(&self, footprint: Footprint, choice: DefinitionId, entry: EntryId) -> bool {
        let grants = if self.program[entry].grants.is_empty() { 0 } else { Footprint::THOSE_THAT_GRANT.0 };
        // A choice of one pick also lets another go.
        let takes_a_place = self.program[choice].ty().item().is_none();
        footprint.0 & if takes_a_place { u128::MAX } else { Footprint::of([entry]).0 | grants } != 0
    }

    /// The footprint of what a question looks up in the character's history itself.
    fn own_footprint(&self, question: Question, choice: DefinitionId) -> Footprint {
        let program = self.program;
        let Some(offered) = program[choice].ty().kind() else { return Footprint::EVERY_ENTRY };
        match question {
            Question::Held(entry) if program.descends(program[entry].kind, offered) => Footprint::of([entry]),
            Question::HeldOfKind(kind) if program.descends(offered, kind) => Footprint::EVERY_ENTRY,
            Question::HeldOfKind(kind) if program.descends(kind, offered) => {
                Footprint::of(program[kind].entries.iter().copied())
            }
            Question::Round => Footprint::THOSE_THAT_GRANT,
            Question::Value(id, _) | Question::Base(id, _)
                if id == choice || matches!(program[id].role, Role::Spent(spender) if spender == choice) =>
            {
                Footprint::EVERY_ENTRY
            }
            _ => Footprint::default(),
        }
    }

    /// The footprint of a node that is up to date, with all that it has read in its step.
    fn footprint_of(&mut self, id: u32, choice: DefinitionId) -> Footprint {
        let (holds_for, footprints) = ((choice, self.graph.revision), &mut self.graph.footprints);
        if std::mem::replace(&mut footprints.holds_for, holds_for) != holds_for {
            footprints.of_nodes.clear();
        }
        if let Some(known) = footprints.of_nodes.get(&id) {
            return *known;
        }
        footprints.of_nodes.insert(id, Footprint::EVERY_ENTRY);
        let node = &self.graph.nodes[id as usize];
        let (step, mut footprint) = (self.step_of(node.key.0), self.own_footprint(node.key.1, choice));
        if let Ok(Answer::Grants(grants)) = &node.answer {
            // A chosen copy leaves less room for granted ones.
            let granted_copies =
                grants.granted_copies.iter().map(|granted_copy| Question::Held(self.entry_of(granted_copy.pick)));
            footprint =
                granted_copies.fold(footprint, |all, granted_copy| all.with(self.own_footprint(granted_copy, choice)));
        }
        for position in 0..node.reads.len() {
            let read = self.graph.nodes[id as usize].reads[position].0;
            if self.step_of(self.graph.nodes[read as usize].key.0) == step {
                footprint = footprint.with(crate::stack::deeper(|| self.footprint_of(read, choice)));
            }
        }
        self.graph.footprints.of_nodes.insert(id, footprint);
        footprint
    }

    /// Starts to note what questions read.
    pub fn watch_reads(&mut self) {
        self.graph.footprints.watched = Some(Vec::new());
    }

    /// The footprint of the questions since [`Self::watch_reads`], for a choice.
    pub fn watched_footprint(&mut self, choice: DefinitionId) -> Footprint {
        let watched = self.graph.footprints.watched.take().unwrap_or_default();
        watched.into_iter().fold(Footprint::default(), |all, id| all.with(self.footprint_of(id, choice)))
    }

    /// Drops all answers if there are many more than `useful`. No question may be running.
    pub fn forget_trials(&mut self, useful: usize) {
        if self.graph.nodes.len() > useful + MOST_KEPT {
            self.forget_answers();
        }
    }

    /// Drops all answers. No question may be running.
    pub fn forget_answers(&mut self) {
        self.graph.nodes.clear();
        self.graph.ids.clear();
        self.graph.sheet.1.fill(None);
        self.graph.footprints.of_nodes.clear();
    }

    /// How many answers are kept.
    pub fn answers_kept(&self) -> usize {
        self.graph.nodes.len()
    }
}
