//! Lets a world with one more copy borrow the answers that this copy cannot change.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Answer, Key, Question};
use crate::{
    eval::{ChoiceSlot, Evaluator, Fault, Outcome, world::Lender},
    program::{EntryId, Group, Role},
    source::Span,
};

/// How many answers are kept while picks are tried one after the other.
pub(super) const MOST_KEPT: usize = 100_000;

/// The groups whose entries may change an answer if one choice takes them in the answer's own step. Groups may share
/// a bit.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Footprint(u128);

/// The footprints of nodes, for one choice in one revision.
#[derive(Clone, Default)]
pub(in crate::eval) struct Footprints {
    holds_for: (ChoiceSlot, u32),
    of_nodes: FxHashMap<u32, Footprint>,
}

impl Footprint {
    /// The footprint of what any entry may change.
    pub const EVERY_ENTRY: Self = Self(u128::MAX);

    fn of(group: Group) -> Self {
        // Single entries are many, so they are kept off the bits of the wider groups.
        Self(match group {
            Group::Entry(entry) => 1 << (entry.0 % 64),
            _ => 1 << (64 + FxBuildHasher.hash_one(group) % 64),
        })
    }

    fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Evaluator<'_> {
    /// The answer to a question, if it stays the same when the choice takes one more copy of the entry.
    pub(in crate::eval) fn borrowed(
        &mut self,
        key: Key,
        choice: ChoiceSlot,
        entry: EntryId,
        span: Span,
    ) -> Option<Outcome<Answer>> {
        // Any owned copy shows in the rounds, though only one that brings picks changes what else they find.
        let lists_it = match key.1 {
            Question::Round | Question::Granted => choice.owner.is_some(),
            Question::Owned(owner) => choice.owner == Some(owner),
            _ => false,
        };
        if lists_it || self.is_touched(self.own_footprint(key.1, choice), choice, entry) {
            return None;
        }
        let answer = self.read(key, span);
        // That world may itself have borrowed the answer.
        let lender = match self.graph.worlds.summary(key.0).lender {
            Lender::WithMore(lender, _) | Lender::WithLess(lender, ..) => Some(lender),
            Lender::None => None,
        };
        let mut footprint = None;
        for world in std::iter::once(key.0).chain(lender) {
            let id = self.graph.known_node(Key(world, key.1));
            if let Some(id) = id.filter(|id| self.graph.nodes[*id as usize].verified > self.graph.revision) {
                footprint = Some(self.footprint_of(id, choice).with(footprint.unwrap_or_default()));
            }
        }
        (!self.is_touched(footprint?, choice, entry) && !matches!(answer, Err(Fault::Error(_)))).then_some(answer)
    }

    /// Whether the answers with this footprint may change if the choice takes this entry.
    pub fn is_touched(&self, footprint: Footprint, choice: ChoiceSlot, entry: EntryId) -> bool {
        // A choice of one pick also lets another go.
        let takes_a_place = self.program[choice.choice].ty().item().is_none();
        footprint.0 != 0
            && (takes_a_place || self.program.groups_of(entry).any(|group| footprint.0 & Footprint::of(group).0 != 0))
    }

    /// The footprint of what a question looks up in the character's history itself.
    fn own_footprint(&self, question: Question, slot: ChoiceSlot) -> Footprint {
        let (program, choice) = (self.program, slot.choice);
        let Some(offered) = program[choice].ty().kind() else { return Footprint::EVERY_ENTRY };
        match question {
            Question::Ungranted(group) | Question::Held(group) => {
                let is_offered = match group {
                    Group::Entry(entry) => program.descends(program[entry].kind, offered),
                    Group::Kind(kind) => program.descends(offered, kind) || program.descends(kind, offered),
                    Group::Granters | Group::EffectSources(_) => true,
                };
                if is_offered { Footprint::of(group) } else { Footprint::default() }
            }
            Question::Owned(owner) if slot.owner == Some(owner) => Footprint::of(Group::Granters),
            Question::Value(id, _) | Question::Base(id, _)
                if id == choice || matches!(program[id].role, Role::Spent(spender) if spender == choice) =>
            {
                Footprint::EVERY_ENTRY
            }
            _ => Footprint::default(),
        }
    }

    /// The footprint of a node that is up to date, with all that it has read in its step.
    fn footprint_of(&mut self, id: u32, choice: ChoiceSlot) -> Footprint {
        if self.is_seen_from_elsewhere(id) {
            return Footprint::EVERY_ENTRY;
        }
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
        for position in 0..node.reads.len() {
            let read = self.graph.nodes[id as usize].reads[position].0;
            if self.step_of(self.graph.nodes[read as usize].key.0) == step || self.is_seen_from_elsewhere(read) {
                footprint = footprint.with(crate::stack::deeper(|| self.footprint_of(read, choice)));
            }
        }
        self.graph.footprints.of_nodes.insert(id, footprint);
        footprint
    }

    /// Whether a node is another sheet's, or this one's as another reads it.
    fn is_seen_from_elsewhere(&self, id: u32) -> bool {
        let worlds = &self.graph.worlds;
        worlds.summary(self.graph.nodes[id as usize].key.0).viewpoint != worlds.viewpoint
    }

    /// The footprint of the questions since [`Self::watch_reads`], for a choice.
    pub fn watched_footprint(&mut self, choice: ChoiceSlot) -> Footprint {
        let watched = self.graph.watched.take().unwrap_or_default().reads;
        watched.into_iter().fold(Footprint::default(), |all, (id, _)| all.with(self.footprint_of(id, choice)))
    }

    /// Drops all answers if there are many more than `useful`. No question may be running.
    pub fn forget_trials(&mut self, useful: usize) {
        if self.graph.nodes.len() > useful + MOST_KEPT {
            self.forget_answers();
        }
    }

    /// Drops all answers. No question may be running.
    pub fn forget_answers(&mut self) {
        self.graph.work_ever_done = 0;
        self.graph.nodes.clear();
        self.graph.ids.clear();
        self.graph.passed.clear();
        self.graph.sheet.1.fill(None);
        self.graph.footprints.of_nodes.clear();
    }

    /// How many answers are kept.
    pub fn answers_kept(&self) -> usize {
        self.graph.nodes.len()
    }
}
