//! The choices and inputs that each taken pick has of its own, under the choice that holds the pick.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{CharacterAtStep, ControlGroup};
use crate::{
    builder::{keys::InputOrChoice, order::Stage},
    eval::{Step, Style},
    order::Ordered,
    program::{Datum, DefinitionId, PickId},
};

/// How many owners stand inside each other at most. One that lies deeper starts anew.
const DEEPEST: usize = 5;

/// The controls of one pick.
pub(crate) struct OwnerControls {
    /// The key of one of them, which no other owner has.
    pub key: String,
    pub label: String,
    pub groups: Vec<ControlGroup>,
}

/// The owners that have no place among the controls yet.
pub(super) type Unplaced = IndexMap<PickId, OwnerControls>;

impl CharacterAtStep<'_> {
    /// An input or a choice for each pick that has it and is taken at this step, or for which it is `wanted`.
    pub(super) fn of_each_pick(&mut self, id: DefinitionId, wanted: &FxHashSet<InputOrChoice>) -> Vec<InputOrChoice> {
        let (definition, world) = (&self.evaluator.program[id], self.world);
        let span = definition.about.span;
        let (held, _) = self.evaluator.ask(world, span, |evaluator| evaluator.held(world, definition.owner, span));
        let taken = held.iter().flat_map(|held| held.iter()).map(|holding| Some(holding.canonical));
        let wanted = wanted.iter().filter(|target| target.definition == id).map(|target| target.whose).ordered();
        taken.chain(wanted).unique().map(|whose| InputOrChoice { definition: id, whose }).collect()
    }

    /// The first step at which the owner of an input or a choice is taken. For the sheet's, that is the first of all.
    pub(super) fn first_step_of(&mut self, target: InputOrChoice) -> Step {
        let owner = target.whose.filter(|_| self.evaluator.program[target.definition].each_pick);
        let mut steps = self.evaluator.history.steps();
        let first = steps.find(|step| {
            let world = self.evaluator.at_step(*step);
            self.evaluator.is_awake(world, owner)
        });
        first.unwrap_or(1)
    }

    /// Where the controls of an owner are gathered.
    pub(super) fn groups_of<'u>(
        &mut self,
        owners: &'u mut Unplaced,
        target: InputOrChoice,
        owner: PickId,
    ) -> &'u mut Vec<ControlGroup> {
        let new = || OwnerControls {
            key: target.key(&mut self.evaluator),
            label: self.evaluator.brief(&Datum::Pick(owner), Style::Words),
            groups: Vec::new(),
        };
        &mut owners.entry(owner).or_insert_with(new).groups
    }
}

/// Whether an input or a choice at this stage is shown under its pick.
pub(super) fn stands_under_its_pick(is_of_each_pick: bool, stage: Stage) -> bool {
    is_of_each_pick && stage != Stage::InputOfAllEntries
}

/// Puts each owner under the first choice that holds it. Those that none holds, as one that is granted, follow the
/// last choice.
pub(super) fn place(groups: &mut Vec<ControlGroup>, mut owners: Unplaced) {
    nest(groups, &mut owners, 0);
    let (after, mut alone) = (groups.iter().rposition(|group| matches!(group, ControlGroup::Choice(_))), Vec::new());
    loop {
        let inside: FxHashSet<_> = owners.values().flat_map(|owner| &owner.groups).flat_map(picks_in).collect();
        let outermost = owners.keys().position(|pick| !inside.contains(pick)).unwrap_or(0);
        let Some((_, mut owner)) = owners.shift_remove_index(outermost) else { break };
        nest(&mut owner.groups, &mut owners, 1);
        alone.push(ControlGroup::Owner(owner));
    }
    let at = after.map_or(0, |after| after + 1);
    groups.splice(at..at, alone);
}

fn nest(groups: &mut [ControlGroup], owners: &mut Unplaced, depth: usize) {
    for group in groups.iter_mut().filter(|_| depth < DEEPEST) {
        let mut owned = picks_in(group).iter().filter_map(|pick| owners.shift_remove(pick)).collect_vec();
        owned.iter_mut().for_each(|owner| nest(&mut owner.groups, owners, depth + 1));
        if let ControlGroup::Choice(choice) = group {
            choice.owners = owned;
        }
    }
}

fn picks_in(group: &ControlGroup) -> Vec<PickId> {
    let ControlGroup::Choice(choice) = group else { return Vec::new() };
    choice.held.iter().filter(|held| held.own + held.earlier > 0).map(|held| held.canonical).collect()
}
