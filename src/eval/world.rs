//! The circumstances in which a value is computed.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{ChoiceSlot, Evaluator, NOW, PickSet, Step, Supposition, sheets::ViewpointId};
use crate::program::{Datum, DefinitionId, EntryId, PickId};

/// A world, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WorldId(u32);

/// What a value is computed for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum World {
    /// The character.
    Character(Situation),
    /// Nobody, as a character's own lines and the defaults of options are. The sheet cannot be read.
    NoCharacter,
    /// A book's reader: values are as the book prints them, without a character.
    Printed(Supposition),
}

/// A step of the character's history, and whatever is supposed to be different there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Situation {
    pub step: Step,
    /// The inputs that `given` sets, by input and entry or pick.
    pub givens: Vec<((DefinitionId, Option<PickId>), Datum)>,
    pub given_depth: usize,
    /// While grants are being found: the round whose picks are taken.
    pub round: Option<usize>,
    pub trial: Trial,
}

/// What is supposed so that a requirement can be asked. Picks are in their canonical form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Trial {
    /// The pick whose effects and grants are as they were before a step, and that step.
    pub held_back: Option<(PickId, Step)>,
    pub chosen: ChosenCopies,
}

/// Which copies are chosen in a [`Trial`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum ChosenCopies {
    /// Those that the character's lines choose.
    #[default]
    AsWritten,
    /// One more, with the choice that takes it.
    With(ChoiceSlot, PickId),
    /// None of this step's copies of the `absent` picks, except those of `kept`.
    Without { absent: PickSet, kept: Option<PickId> },
    /// Also those that this step gives up.
    KeepingGivenUp,
    /// None of those that the step `at` gives up, at earlier levels either, and no copy of the `absent` picks.
    ForgettingGivenUp { at: Step, absent: PickSet },
}

/// All worlds met so far.
#[derive(Clone, Default)]
pub(super) struct Worlds {
    all: IndexSet<(ViewpointId, World), FxBuildHasher>,
    /// That of the worlds which are asked for now.
    pub viewpoint: ViewpointId,
    summaries: Vec<Summary>,
    /// The world that was last asked for by its step alone.
    pub latest: Option<(Step, WorldId)>,
}

/// What nearly every read needs to know of a world, worked out once.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    /// Its step; 0 without a character.
    pub step: Step,
    /// The last step of the history that it can see.
    pub last_step_seen: Step,
    /// The simplest world that has the same copies chosen.
    pub same_chosen: WorldId,
    /// In a round of grants after the first: the round before.
    pub previous_round: Option<WorldId>,
    pub lender: Lender,
    pub viewpoint: ViewpointId,
}

/// The world whose answers a trial's world takes, where the trial cannot change them.
#[derive(Clone, Copy)]
pub(super) enum Lender {
    None,
    /// The trial only takes away from that world, and only of the entries with these marks.
    WithMore(WorldId, u64),
    /// The trial adds this pick to that world, with this choice.
    WithLess(WorldId, ChoiceSlot, PickId),
}

impl Worlds {
    #[inline]
    pub fn summary(&self, world: WorldId) -> &Summary {
        &self.summaries[world.0 as usize]
    }
}

impl Trial {
    /// The trial of one more copy.
    pub fn adding(choice: ChoiceSlot, pick: PickId) -> Self {
        Self::of(ChosenCopies::With(choice, pick))
    }

    /// The trial in which these copies are chosen, and none is held back.
    pub fn of(chosen: ChosenCopies) -> Self {
        Self { held_back: None, chosen }
    }
}

/// The bit by which a value remembers that it depends on an entry chosen in its own step. Entries may share one.
pub(crate) fn mark(entry: EntryId) -> u64 {
    1 << (entry.0 % 64)
}

impl Evaluator<'_> {
    /// What a world is.
    pub fn world(&self, id: WorldId) -> &World {
        &self.graph.worlds.all[id.0 as usize].1
    }

    /// The situation of a world's character. Without a character it is step 0, with nothing supposed.
    #[inline]
    pub fn situation(&self, id: WorldId) -> &Situation {
        static OF_NOBODY: Situation = Situation {
            step: 0,
            givens: Vec::new(),
            given_depth: 0,
            round: None,
            trial: Trial { held_back: None, chosen: ChosenCopies::AsWritten },
        };
        if let World::Character(situation) = self.world(id) { situation } else { &OF_NOBODY }
    }

    /// The number of the world in which the character is in this situation.
    pub fn in_situation(&mut self, situation: Situation) -> WorldId {
        self.intern_world(World::Character(situation))
    }

    /// The number of a world.
    pub fn intern_world(&mut self, world: World) -> WorldId {
        let (viewpoint, world) = (self.graph.worlds.viewpoint, (self.graph.worlds.viewpoint, world));
        if let Some(known) = self.graph.worlds.all.get_index_of(&world) {
            return WorldId(known as u32);
        }
        let (step, last_step_seen, same_chosen, previous_round, lender) = match &world.1 {
            World::Character(situation) => {
                let Situation { step, round, ref trial, .. } = *situation;
                let simplest = Situation { step, trial: Trial::of(trial.chosen.clone()), ..Situation::default() };
                let earlier_round = round.and_then(|round| round.checked_sub(1));
                (
                    step,
                    if matches!(trial.chosen, ChosenCopies::ForgettingGivenUp { .. }) { NOW } else { step },
                    (simplest != *situation).then(|| self.in_situation(simplest)),
                    earlier_round.map(|round| self.in_situation(Situation { round: Some(round), ..situation.clone() })),
                    self.lender_for(situation),
                )
            }
            World::NoCharacter | World::Printed(_) => (0, 0, None, None, Lender::None),
        };
        let worlds = &mut self.graph.worlds;
        let id = WorldId(worlds.all.insert_full(world).0 as u32);
        let same_chosen = same_chosen.unwrap_or(id);
        // Any step of another sheet may read this character's *now*.
        let last_step_seen = if viewpoint.is_plain() { last_step_seen } else { NOW };
        worlds.summaries.push(Summary { step, last_step_seen, same_chosen, previous_round, lender, viewpoint });
        id
    }

    fn lender_for(&mut self, situation: &Situation) -> Lender {
        let Trial { held_back, chosen } = &situation.trial;
        let absent = match chosen {
            ChosenCopies::With(choice, pick) => {
                let held_back = held_back.filter(|(held_back, _)| self.entry_of(*held_back) != self.entry_of(*pick));
                let trial = Trial { held_back, ..Trial::default() };
                return Lender::WithLess(self.in_situation(Situation { trial, ..situation.clone() }), *choice, *pick);
            }
            _ if held_back.is_some_and(|(_, since)| since != situation.step) => return Lender::None,
            ChosenCopies::AsWritten if held_back.is_some() => None,
            ChosenCopies::Without { absent, .. } => Some(absent),
            _ => return Lender::None,
        };
        let taken_away = held_back.iter().map(|(pick, _)| *pick).chain(absent.into_iter().flat_map(PickSet::iter));
        let marks = taken_away.fold(0, |marks, pick| marks | self.mark_of(pick));
        Lender::WithMore(self.in_situation(Situation { trial: Trial::default(), ..situation.clone() }), marks)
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
                let world = self.in_situation(Situation { step, ..Situation::default() });
                self.graph.worlds.latest = Some((step, world));
                world
            }
        }
    }

    /// A step with a difference in what is chosen.
    pub fn on_trial(&mut self, step: Step, trial: Trial) -> WorldId {
        if trial == Trial::default() {
            return self.at_step(step);
        }
        self.in_situation(Situation { step, trial, ..Situation::default() })
    }

    /// An earlier level, as a world remembers it.
    pub(super) fn earlier(&mut self, world: WorldId, level: Step) -> WorldId {
        if let Some(supposition) = self.supposition(world) {
            return self.supposed_earlier(supposition, level);
        }
        match &self.situation(world).trial.chosen {
            chosen @ ChosenCopies::ForgettingGivenUp { .. } => self.on_trial(level, Trial::of(chosen.clone())),
            _ => self.at_step(level),
        }
    }

    /// The world without a character.
    pub(super) fn without_character(&mut self) -> WorldId {
        self.intern_world(World::NoCharacter)
    }

    /// Whether a world has a character.
    #[inline]
    pub(super) fn has_character(&self, world: WorldId) -> bool {
        self.step_of(world) != 0 || matches!(self.world(world), World::Character(_))
    }

    /// The step of a world.
    #[inline]
    pub fn step_of(&self, world: WorldId) -> Step {
        self.graph.worlds.summary(world).step
    }

    /// Whether `given` sets inputs in this world.
    pub fn has_givens(&self, world: WorldId) -> bool {
        !self.situation(world).givens.is_empty()
    }
}
