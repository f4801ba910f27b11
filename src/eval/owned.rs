//! Choices that belong to a pick. Their lines count only while that pick, their owner, is taken.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{
    ChoiceSlot, Chosen, Evaluator, Holding, Outcome, Step, WorldId,
    changes::HistoryPart,
    graph::{Key, Question},
    held::Held,
};
use crate::{
    program::{DefinitionId, Group, PickId},
    source::Span,
};

impl Evaluator<'_> {
    /// A choice of the sheet, or of this pick.
    pub fn slot(&mut self, choice: DefinitionId, owner: Option<PickId>) -> Outcome<ChoiceSlot> {
        Ok(ChoiceSlot { choice, owner: owner.map(|owner| self.canonical(owner)).transpose()? })
    }

    /// Whom the lines for an input or a choice of this pick are kept for: the pick itself, or else its whole entry.
    pub fn keeper_of(&mut self, id: DefinitionId, pick: PickId) -> Outcome<PickId> {
        if self.program[id].each_pick { self.canonical(pick) } else { Ok(self.entry_of(pick).into()) }
    }

    /// The choices of the sheet, and then those of each pick that is taken in a world.
    pub fn slots(&mut self, world: WorldId) -> Vec<ChoiceSlot> {
        let (program, span) = (self.program, Span::default());
        let owners = program
            .has_owned_choices
            .then(|| self.ask(world, span, |this| this.held_in(world, Group::Granters, span)).0);
        let owners = owners.and_then(Result::ok).unwrap_or_default();
        let of_owner = |owner: &Holding| {
            let canonical = Some(owner.canonical);
            program[owner.entry].choices.iter().map(move |&choice| ChoiceSlot { choice, owner: canonical })
        };
        program.choices().map(ChoiceSlot::from).chain(owners.iter().flat_map(of_owner)).collect()
    }

    /// Whether the lines of a choice with this owner count in a world. Those of the sheet always do.
    pub fn is_awake(&mut self, world: WorldId, owner: Option<PickId>) -> bool {
        owner.is_none_or(|owner| {
            let span = self.program[self.entry_of(owner)].about.span;
            self.ask(world, span, |this| this.holding_of(world, owner, span)).0.is_ok_and(|holding| holding.is_some())
        })
    }

    /// Whether a choice has a budget.
    pub fn has_budget(&self, slot: ChoiceSlot) -> bool {
        self.program.has_budget(slot.choice, self.holder_of(slot.owner))
    }

    fn holding_of(&mut self, world: WorldId, canonical: PickId, span: Span) -> Outcome<Option<Holding>> {
        let held = self.held_in(world, Group::Entry(self.entry_of(canonical)), span)?;
        Ok(held.iter().find(|holding| holding.canonical == canonical).copied())
    }

    /// The world in which a choice's lines are read, unless they sleep.
    pub(super) fn world_of_lines(&mut self, world: WorldId, slot: ChoiceSlot, span: Span) -> Outcome<Option<WorldId>> {
        let Some(owner) = slot.owner else { return Ok(Some(world)) };
        let Some(holding) = self.holding_of(world, owner, span)? else { return Ok(None) };
        self.acting_world(world, &holding, span)
    }

    /// The first step at which a chosen copy is taken, or else `last`.
    pub fn first_step_taken(&mut self, copy: &Chosen, last: Step) -> Outcome<Step> {
        let Some(owner) = copy.owner.filter(|_| copy.surely_taken > copy.step()) else { return Ok(copy.step()) };
        for step in self.history.steps().filter(|step| (copy.step()..last).contains(step)) {
            let world = self.at_step(step);
            if self.holding_of(world, owner, copy.span)?.is_some() {
                return Ok(step);
            }
        }
        Ok(last)
    }

    /// What the choices of a pick take, whether or not that pick is taken itself.
    pub(super) fn owned_by(&mut self, world: WorldId, owner: PickId, span: Span) -> Outcome<Held> {
        self.read_held(Key(self.graph.worlds.summary(world).same_chosen, Question::Owned(owner)), span)
    }

    pub(super) fn compute_owned(&mut self, world: WorldId, owner: PickId, span: Span) -> Outcome<Held> {
        self.consult(HistoryPart::OwnedBy(owner));
        let (program, history) = (self.program, self.history);
        let positions = history.by_owner.get(&owner).map_or(&[][..], Vec::as_slice);
        let mut holdings = IndexMap::<_, _, FxBuildHasher>::default();
        let count = |&Chosen { entry, pick, canonical, .. }: &Chosen| {
            if program[entry].removed.is_none() {
                holdings.entry(canonical).or_insert(Holding { entry, pick, canonical, copies: 0 }).copies += 1;
            }
        };
        self.for_each_chosen(world, positions, |slot, _| slot.owner == Some(owner), span, count)?;
        Ok(holdings.into_values().collect::<Vec<_>>().into())
    }
}
