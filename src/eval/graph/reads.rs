//! What questions have read, for those who ask many of them about picks on trial.

use rustc_hash::FxHashSet;

use super::{Key, Question};
use crate::{
    eval::{Evaluator, Step},
    program::{DefinitionId, EntryId, KindId, Program, Role},
};

/// How many answers are kept while picks are tried one after the other.
const MOST_KEPT: usize = 100_000;

/// All that some questions asked about what is taken in one step.
#[derive(Default)]
pub(crate) struct Footprint {
    entries: FxHashSet<EntryId>,
    kinds: FxHashSet<KindId>,
    choices: FxHashSet<DefinitionId>,
    has_grants: bool,
}

impl Footprint {
    /// Whether the answers may be others if this choice takes this entry, or lets it go.
    pub fn is_touched_by(&self, program: &Program, choice: DefinitionId, entry: EntryId) -> bool {
        self.choices.contains(&choice)
            || self.entries.contains(&entry)
            || program.lineage(program[entry].kind).any(|kind| self.kinds.contains(&kind))
            || (self.has_grants && !program[entry].grants.is_empty())
    }
}

impl Evaluator<'_> {
    /// Starts to note what questions read.
    pub fn watch_reads(&mut self) {
        self.graph.watched = Some(Vec::new());
    }

    /// What the questions since [`Self::watch_reads`] depend on in a step.
    pub fn footprint(&mut self, step: Step) -> Footprint {
        let mut waiting = self.graph.watched.take().unwrap_or_default();
        let (mut seen, mut footprint) = (FxHashSet::default(), Footprint::default());
        while let Some(id) = waiting.pop() {
            let node = &self.graph.nodes[id as usize];
            let Key(world, question) = node.key;
            if self.step_of(world) != step || !seen.insert(id) {
                continue;
            }
            match question {
                Question::Held(entry) => drop(footprint.entries.insert(entry)),
                Question::HeldOfKind(kind) => drop(footprint.kinds.insert(kind)),
                Question::Round | Question::Granted => footprint.has_grants = true,
                Question::Value(id, _) | Question::Base(id, _) => match self.program[id].role {
                    Role::Choice(_) => drop(footprint.choices.insert(id)),
                    Role::Spent(choice) => drop(footprint.choices.insert(choice)),
                    _ => {}
                },
                Question::Formula(_) => {}
            }
            waiting.extend(node.reads.iter().map(|(read, _)| *read));
        }
        footprint
    }

    /// Drops all answers if there are many more than `useful`. No question may be running.
    pub fn forget_trials(&mut self, useful: usize) {
        if self.graph.nodes.len() > useful + MOST_KEPT {
            self.graph.nodes.clear();
            self.graph.ids.clear();
            self.graph.sheet.1.fill(None);
        }
    }

    /// How many answers are kept.
    pub fn answers_kept(&self) -> usize {
        self.graph.nodes.len()
    }
}
