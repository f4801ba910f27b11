//! The order in which a book asks for things. The form, the list of what is open and a saved file all follow it.

use crate::{
    order::Reorder,
    program::{DefinitionId, EntryId, KindId, Owner, Part, Program, Role, Term, TermKind, Type},
};

/// An input of so few entries is shown for all of them, taken or not.
pub(super) const FEW_ENTRIES: usize = 12;

/// The parts of building a character, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// The input `level` of a book without levels.
    Level,
    /// A choice of exactly one pick that lasts, such as a race.
    SingleChoice,
    /// An input of entries that every character has, such as ability scores.
    InputOfAllEntries,
    /// A choice of exactly one pick at each level, such as a class.
    LevelChoice,
    /// An input of the sheet that is given at each level.
    LevelInput,
    /// What belongs to a pick that no choice of the sheet takes, as a granted feature's choice does.
    OfOtherOwners,
    /// Another choice that has a budget.
    Budget,
    /// Another choice that has none.
    List,
    /// An input of entries that are chosen or granted.
    InputOfTakenEntries,
    /// Another input of the sheet.
    Input,
}

impl Stage {
    /// The stage of an input or a choice, by what it is itself.
    pub fn of(program: &Program, id: DefinitionId) -> Self {
        let definition = &program[id];
        match (definition.choice(), definition.ty(), definition.owner) {
            (Some(_), Type::Entry(..), _) if definition.each_level => Self::LevelChoice,
            (Some(_), Type::Entry(..), _) => Self::SingleChoice,
            (Some(_), _, owner) if program.has_budget(id, owner) => Self::Budget,
            (Some(_), ..) => Self::List,
            (None, _, Owner::Sheet) if definition.each_level => Self::LevelInput,
            (None, _, Owner::Sheet) if definition.about.name == "level" => Self::Level,
            (None, _, Owner::Sheet) => Self::Input,
            (None, _, Owner::Kind(kind)) if is_had_by_all(program, kind) => Self::InputOfAllEntries,
            (None, ..) => Self::InputOfTakenEntries,
        }
    }
}

/// Where an input or a choice stands among all others. What a pick owns follows the choice that may take the pick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    stage: Stage,
    /// Its place among the values that the sheet shows, where that counts before the declared order.
    on_the_sheet: usize,
    /// It, or the choice of the sheet that it follows.
    leader: DefinitionId,
    /// The entry whose pick has it of its own.
    owner: Option<EntryId>,
    definition: DefinitionId,
    entry: Option<EntryId>,
}

impl Rank {
    /// The rank of an input or a choice, of this entry if it is no one's of the sheet.
    pub fn of(program: &Program, id: DefinitionId, entry: Option<EntryId>) -> Self {
        let (own, owner) = (Stage::of(program, id), entry.filter(|_| program[id].each_pick));
        let is_owned = owner.is_some() && own != Stage::InputOfAllEntries;
        let taker = owner.filter(|_| is_owned).and_then(|owner| taker_of(program, owner));
        let stage = match taker {
            Some(taker) => Stage::of(program, taker),
            None if is_owned => Stage::OfOtherOwners,
            // One that opens with another pick, as a subrace does, stands with the single choices.
            None if own == Stage::Budget && program[id].ty().is_optional() && !program[id].each_level => {
                Stage::SingleChoice
            }
            None => own,
        };
        let (leader, follows_the_sheet) = (taker.unwrap_or(id), matches!(stage, Stage::SingleChoice | Stage::Input));
        let on_the_sheet = follows_the_sheet.then(|| place_on_the_sheet(program, leader)).flatten();
        Self { stage, on_the_sheet: on_the_sheet.unwrap_or(usize::MAX), leader, owner, definition: id, entry }
    }

    /// Its rank if it is open. An input that a book waits for comes before the budgets, which it may bear on.
    pub fn as_a_task(self) -> Self {
        if self.stage > Stage::List { Self { stage: Stage::LevelInput, ..self } } else { self }
    }
}

/// The first choice of the sheet that may take an entry.
pub(super) fn taker_of(program: &Program, entry: EntryId) -> Option<DefinitionId> {
    program
        .choices()
        .find(|id| program[*id].ty().kind().is_some_and(|kind| program.descends(program[entry].kind, kind)))
}

/// Every input and choice with its stage: the sheet's and the entries' in order, and those that picks own as declared.
pub(crate) fn inputs_and_choices(program: &Program) -> Vec<(Stage, DefinitionId)> {
    let is_given = |id: &DefinitionId| matches!(program[*id].role, Role::Input | Role::Choice(_));
    let of_entries = program.ids().filter(|id: &DefinitionId| program[*id].owner != Owner::Sheet);
    let all = program.sheet_values().chain(of_entries).filter(is_given);
    let mut all: Vec<_> = all.map(|id| (Stage::of(program, id), id)).collect();
    let is_owned = |stage, id: DefinitionId| program[id].each_pick && stage != Stage::InputOfAllEntries;
    all.reorder_by_key(|&(stage, id)| ((!is_owned(stage, id)).then(|| Rank::of(program, id, None)), id));
    all
}

/// The scores that every character is expected to give, each with its entries: of each kind with a few entries that
/// all characters have, the first input, if that is a number which lasts.
pub(crate) fn scores(program: &Program) -> Vec<(DefinitionId, &[EntryId])> {
    let mut kinds = Vec::new();
    let score = |(stage, id): (Stage, DefinitionId)| {
        let (definition, Owner::Kind(kind)) = (&program[id], program[id].owner) else { return None };
        if stage != Stage::InputOfAllEntries || kinds.contains(&kind) {
            return None;
        }
        kinds.push(kind);
        let entries = program[kind].entries.as_slice();
        let is_score = matches!(definition.ty(), Type::Int | Type::Number)
            && !definition.each_level
            && !definition.in_play
            && (1..=FEW_ENTRIES).contains(&entries.len());
        is_score.then_some((id, entries))
    };
    inputs_and_choices(program).into_iter().filter_map(score).collect()
}

fn place_on_the_sheet(program: &Program, id: DefinitionId) -> Option<usize> {
    let mut shown = program.sections.iter().flat_map(|section| &section.parts).flat_map(|part| match part {
        Part::Values(values) => values.as_slice(),
        Part::Table(list, _) => std::slice::from_ref(&**list),
    });
    shown.position(|shown| shown.definition == Some(id))
}

/// Whether every character has all entries of a kind, as it has all abilities: the sheet lists them all, or nothing
/// takes one.
fn is_had_by_all(program: &Program, kind: KindId) -> bool {
    let mut tables = program.sections.iter().flat_map(|section| &section.parts);
    let is_listed = tables.any(|part| matches!(part, Part::Table(list, _) if reads_all(&list.term, kind)));
    is_listed || !(program[kind].grantable || choices_of(program, kind).next().is_some())
}

/// The choices that may take an entry of a kind.
pub(super) fn choices_of(program: &Program, kind: KindId) -> impl Iterator<Item = DefinitionId> {
    let is_related = move |other: KindId| program.descends(kind, other) || program.descends(other, kind);
    let owned = program.ids().filter(|id: &DefinitionId| program[*id].each_pick && program[*id].choice().is_some());
    program.choices().chain(owned).filter(move |choice| program[*choice].ty().kind().is_some_and(is_related))
}

fn reads_all(term: &Term, kind: KindId) -> bool {
    let mut found = matches!(term.kind, TermKind::All(listed) if listed == kind);
    term.for_each_part(|part, _| found |= reads_all(part, kind));
    found
}
