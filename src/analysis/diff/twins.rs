//! Finds the same thing in the other books. Things are the same if their names are.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Side;
use crate::{
    eval::{ChoiceSlot, ChosenCopies, Evaluator, Situation, Trial, World, WorldId},
    order::Reorder,
    program::{Datum, DefinitionId, EntryId, Id, KindId, Owner, PickId, Program, Role},
    source::Span,
};

/// For each side, the twins of its things on the other.
pub(super) struct Twins {
    kinds: [Vec<Option<KindId>>; 2],
    entries: [Vec<Option<EntryId>>; 2],
    definitions: [Vec<Option<DefinitionId>>; 2],
}

impl Twins {
    pub fn new(programs: [&Program; 2]) -> Self {
        Self {
            kinds: pair(programs, |program, id: KindId| &program[id].about.name),
            entries: pair(programs, |program, id: EntryId| owner_key(program, Owner::Entry(id))),
            definitions: pair(programs, |program, id: DefinitionId| {
                let definition = &program[id];
                let table = definition.table().map(|table| &program[table].about.name);
                let is_function = matches!(definition.role, Role::Function(_));
                (owner_key(program, definition.owner), table, is_function, &definition.about.name)
            }),
        }
    }

    pub fn kind(&self, side: Side, id: KindId) -> Option<KindId> {
        self.kinds[side][id.position()]
    }

    pub fn entry(&self, side: Side, id: EntryId) -> Option<EntryId> {
        self.entries[side][id.position()]
    }

    pub fn definition(&self, side: Side, id: DefinitionId) -> Option<DefinitionId> {
        self.definitions[side][id.position()]
    }

    pub fn owner(&self, side: Side, owner: Owner) -> Option<Owner> {
        match owner {
            Owner::Kind(kind) => self.kind(side, kind).map(Owner::Kind),
            Owner::Entry(entry) => self.entry(side, entry).map(Owner::Entry),
            Owner::Sheet | Owner::EveryKind => Some(owner),
        }
    }

    /// A pick of one side as the other side's evaluator knows it.
    pub fn pick(&self, evaluators: &mut [Evaluator; 2], side: Side, pick: PickId) -> Option<PickId> {
        let (own, other) = (evaluators[side].entry_of(pick), 1 - side);
        let entry = Some(own).filter(|_| !pick.is_foreign()).and_then(|own| self.entry(side, own))?;
        if evaluators[side].is_bare(pick) {
            return Some(entry.into());
        }
        let options = &evaluators[other].program[entry].options;
        let mut arguments = vec![None; options.len()];
        let given = evaluators[side].program[own].options.iter().zip(evaluators[side].arguments_of(pick).to_vec());
        for (option, argument) in given {
            let position = options.iter().position(|twin| Some(*twin) == self.definition(side, *option));
            if let Some((position, argument)) = position.zip(argument) {
                arguments[position] = Some(self.datum(evaluators, side, &argument)?);
            }
        }
        let (world, span) = (evaluators[other].now(), Span::default());
        evaluators[other].ask(world, span, |evaluator| evaluator.make_pick(entry, arguments, span)).0.ok()
    }

    fn pick_or_sheet(
        &self,
        evaluators: &mut [Evaluator; 2],
        side: Side,
        whose: Option<PickId>,
    ) -> Option<Option<PickId>> {
        whose.map_or(Some(None), |pick| self.pick(evaluators, side, pick).map(Some))
    }

    fn datum(&self, evaluators: &mut [Evaluator; 2], side: Side, datum: &Datum) -> Option<Datum> {
        match datum {
            Datum::Pick(pick) => self.pick(evaluators, side, *pick).map(Datum::Pick),
            Datum::List(list) => {
                let items = list.items.iter().map(|item| self.datum(evaluators, side, item));
                Datum::list(items.collect::<Option<_>>()?).ok()
            }
            Datum::Character(_) => None,
            other => Some(other.clone()),
        }
    }

    /// The same circumstances on the other side.
    pub fn world(&self, evaluators: &mut [Evaluator; 2], side: Side, world: WorldId) -> Option<WorldId> {
        let own = match evaluators[side].world(world).clone() {
            World::Character(situation) => situation,
            without_character => return Some(evaluators[1 - side].intern_world(without_character)),
        };
        let mut givens = Vec::new();
        for ((input, whose), value) in &own.givens {
            let whose = self.pick_or_sheet(evaluators, side, *whose)?;
            givens.push(((self.definition(side, *input)?, whose), self.datum(evaluators, side, value)?));
        }
        givens.reorder_by_key(|(target, _)| *target);
        let chosen = match own.trial.chosen {
            ChosenCopies::With(ChoiceSlot { choice, owner }, pick) => {
                let (choice, owner) = (self.definition(side, choice)?, self.pick_or_sheet(evaluators, side, owner)?);
                ChosenCopies::With(ChoiceSlot { choice, owner }, self.pick(evaluators, side, pick)?)
            }
            _ => ChosenCopies::AsWritten,
        };
        let step = if own.step == evaluators[side].history.now { evaluators[1 - side].history.now } else { own.step };
        let held_back = own.trial.held_back.and_then(|(pick, _)| Some((self.pick(evaluators, side, pick)?, step)));
        Some(evaluators[1 - side].in_situation(Situation { step, givens, trial: Trial { held_back, chosen }, ..own }))
    }
}

/// The names of an owner's kind and entry.
pub(super) fn owner_key(program: &Program, owner: Owner) -> (&str, &str) {
    match owner {
        Owner::Sheet => ("", ""),
        Owner::EveryKind => ("*", ""),
        Owner::Kind(kind) => (&program[kind].about.name, ""),
        Owner::Entry(entry) => (&program[program[entry].kind].about.name, &program[entry].about.name),
    }
}

fn pair<'p, I: Id, K: Hash + Eq>(programs: [&'p Program; 2], key: impl Fn(&'p Program, I) -> K) -> [Vec<Option<I>>; 2] {
    let keys = programs.map(|program| program.ids().map(|id| key(program, id)).collect_vec());
    match_up(keys).map(|twins| twins.into_iter().map(|twin| twin.map(I::at)).collect())
}

/// For each key of each side, the position of its equal on the other. Keys that repeat are matched in their order.
pub(super) fn match_up<K: Hash + Eq>([first, second]: [Vec<K>; 2]) -> [Vec<Option<usize>>; 2] {
    let mut twins = [vec![None; first.len()], vec![None; second.len()]];
    let mut waiting = FxHashMap::<K, smallvec::SmallVec<[usize; 1]>>::default();
    first.into_iter().enumerate().rev().for_each(|(position, key)| waiting.entry(key).or_default().push(position));
    for (position, key) in second.iter().enumerate() {
        if let Some(twin) = waiting.get_mut(key).and_then(|positions| positions.pop()) {
            (twins[0][twin], twins[1][position]) = (Some(position), Some(twin));
        }
    }
    twins
}
