//! The circumstances in which a value is computed.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Evaluator, Step};
use crate::program::{Datum, DefinitionId, EffectId, EntryId, Owner, PickId, Role};

/// A world, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WorldId(u32);

/// A step of the character's history, and whatever is supposed to be different there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct World {
    pub step: Step,
    /// Whether there is no character at all, as for a character's own lines.
    pub constant: bool,
    /// The inputs that `given` sets, by input and entry.
    pub givens: Vec<((DefinitionId, Option<EntryId>), Datum)>,
    pub given_depth: usize,
    /// While grants are being found: the round whose picks are taken.
    pub round: Option<usize>,
    pub trial: Trial,
    /// Whether values are as a book prints them: without a character, and before any effect.
    pub printed: bool,
    /// Where they are, the one entry whose copies are known.
    pub printed_copies: Option<(EntryId, i64)>,
    /// Where they are, whether a value of the sheet that only single entries change counts as it is without them.
    pub before_bonuses: bool,
}

/// A difference in what is chosen, for which a requirement is asked. Picks are in their canonical form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Trial {
    /// The pick whose effects and grants are as they were one step earlier.
    pub held_back: Option<PickId>,
    /// The step at which that pick's latest copy was chosen, if it is an earlier one.
    pub held_back_since: Option<Step>,
    /// The picks whose copies of this step are not chosen.
    pub absent: Vec<PickId>,
    /// Whether the copies that this step gives up are still there.
    pub keeps_given_up: bool,
    /// The step whose given-up copies were never there, at earlier levels either.
    pub forgets_given_up: Option<Step>,
    /// One more copy, and the choice that takes it.
    pub added: Option<(DefinitionId, PickId)>,
}

/// All worlds met so far.
#[derive(Clone, Default)]
pub(super) struct Worlds {
    all: IndexSet<World, FxBuildHasher>,
    /// For each world: its step and, if it differs from another only in some entries, that one and their marks.
    pub summaries: Vec<(Step, Option<(WorldId, u64)>)>,
    /// The world that was last asked for by its step alone.
    latest: Option<(Step, WorldId)>,
}

impl Worlds {
    pub fn summary(&self, world: WorldId) -> (Step, Option<(WorldId, u64)>) {
        self.summaries[world.0 as usize]
    }
}

/// The bit by which a value remembers that it depends on an entry chosen in its own step. Entries may share one.
pub(crate) fn mark(entry: EntryId) -> u64 {
    1 << (entry.0 % 64)
}

impl Evaluator<'_> {
    /// What a world is.
    pub fn world(&self, id: WorldId) -> &World {
        &self.graph.worlds.all[id.0 as usize]
    }

    /// The number of a world.
    pub fn intern_world(&mut self, world: World) -> WorldId {
        if let Some(known) = self.graph.worlds.all.get_index_of(&world) {
            return WorldId(known as u32);
        }
        let trial = &world.trial;
        let only_takes_away = *trial != Trial::default()
            && !trial.keeps_given_up
            && trial.added.is_none()
            && trial.held_back_since.is_none()
            && trial.forgets_given_up.is_none();
        let marks = trial.held_back.iter().chain(&trial.absent).fold(0, |marks, pick| marks | self.mark_of(*pick));
        let base =
            only_takes_away.then(|| (self.intern_world(World { trial: Trial::default(), ..world.clone() }), marks));
        let base = base.or_else(|| {
            let added = self.entry_of(trial.added?.1);
            let held_back = trial.held_back.filter(|pick| self.entry_of(*pick) != added);
            let trial = Trial { added: None, held_back, ..trial.clone() };
            Some((self.intern_world(World { trial, ..world.clone() }), marks))
        });
        let worlds = &mut self.graph.worlds;
        worlds.summaries.push((world.step, base));
        WorldId(worlds.all.insert_full(world).0 as u32)
    }

    /// The mark of a pick's entry.
    pub fn mark_of(&self, pick: PickId) -> u64 {
        mark(self.entry_of(pick))
    }

    /// A step as it really is.
    pub fn at_step(&mut self, step: Step) -> WorldId {
        match self.graph.worlds.latest {
            Some((latest, world)) if latest == step => world,
            _ => {
                let world = self.intern_world(World { step, ..World::default() });
                self.graph.worlds.latest = Some((step, world));
                world
            }
        }
    }

    /// A step with a difference in what is chosen.
    pub fn on_trial(&mut self, step: Step, trial: Trial) -> WorldId {
        self.intern_world(World { step, trial, ..World::default() })
    }

    /// An earlier level, as a world remembers it.
    pub(super) fn earlier(&mut self, world: WorldId, level: Step) -> WorldId {
        match self.world(world).trial.forgets_given_up {
            None => self.at_step(level),
            forgets_given_up => self.on_trial(level, Trial { forgets_given_up, ..Trial::default() }),
        }
    }

    /// The world without a character.
    pub(super) fn without_character(&mut self) -> WorldId {
        self.intern_world(World { constant: true, ..World::default() })
    }

    /// The world in which values are as a book prints them, perhaps for so many copies of one entry. What needs a
    /// character has no value there.
    #[cfg(feature = "web")]
    pub fn as_printed(&mut self, printed_copies: Option<(EntryId, i64)>, before_bonuses: bool) -> WorldId {
        self.intern_world(World { constant: true, printed: true, printed_copies, before_bonuses, ..World::default() })
    }

    /// Whether values are as a book prints them in this world.
    #[inline]
    pub(super) fn is_printed(&self, world: WorldId) -> bool {
        self.step_of(world) == 0 && self.world(world).printed
    }

    /// Whether a book can print a value of the sheet in this world.
    pub(super) fn can_print(&self, world: WorldId, id: DefinitionId) -> bool {
        let program = self.program;
        let may_be_left_out = |effect: &EffectId| match program[*effect].clause.owner {
            Owner::Entry(entry) => self.world(world).before_bonuses && program[entry].kind != program.built_in.rule,
            _ => false,
        };
        matches!(program[id].role, Role::Value) && program[id].effects().iter().all(may_be_left_out)
    }

    /// The step of a world.
    pub fn step_of(&self, world: WorldId) -> Step {
        self.graph.worlds.summary(world).0
    }

    /// Whether `given` sets inputs in this world.
    pub fn has_givens(&self, world: WorldId) -> bool {
        !self.world(world).givens.is_empty()
    }
}
