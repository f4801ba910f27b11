//! The order in which a book asks for things. The form, the list of what is open and a saved file all follow it.

use crate::program::{DefinitionId, EntryId, KindId, Owner, Part, Program, Role, Term, TermKind, Type};

/// An input of so few entries is shown for all of them, taken or not.
pub(super) const FEW_ENTRIES: usize = 12;

/// The parts of building a character, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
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
    /// Another choice that has a budget.
    Budget,
    /// Another choice that has none.
    List,
    /// An input of entries that are chosen or granted.
    InputOfTakenEntries,
    /// Another input of the sheet.
    Input,
}

/// Where an input or a choice stands among all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub stage: Stage,
    /// Its place among the values that the sheet shows, where that counts before the declared order.
    on_the_sheet: usize,
    definition: DefinitionId,
}

impl Rank {
    /// The rank of an input or a choice.
    pub fn of(program: &Program, id: DefinitionId) -> Self {
        let definition = &program[id];
        let stage = match (definition.choice(), definition.ty(), definition.owner) {
            (Some(_), Type::Entry(..), _) if definition.each_level => Stage::LevelChoice,
            (Some(_), Type::Entry(..), _) => Stage::SingleChoice,
            (Some(_), ..) if has_budget(program, id) => Stage::Budget,
            (Some(_), ..) => Stage::List,
            (None, _, Owner::Sheet) if definition.each_level => Stage::LevelInput,
            (None, _, Owner::Sheet) if definition.about.name == "level" => Stage::Level,
            (None, _, Owner::Sheet) => Stage::Input,
            (None, _, Owner::Kind(kind)) if is_had_by_all(program, kind) => Stage::InputOfAllEntries,
            (None, ..) => Stage::InputOfTakenEntries,
        };
        let follows_the_sheet = matches!(stage, Stage::SingleChoice | Stage::Input);
        let on_the_sheet = follows_the_sheet.then(|| place_on_the_sheet(program, id)).flatten();
        Self { stage, on_the_sheet: on_the_sheet.unwrap_or(usize::MAX), definition: id }
    }

    /// Its rank if it is open. An input that a book waits for comes before the budgets, which it may bear on.
    pub fn as_a_task(self) -> Self {
        if self.stage > Stage::List { Self { stage: Stage::LevelInput, ..self } } else { self }
    }
}

/// The inputs of the sheet and of entries, and the sheet's choices, in order.
pub(super) fn inputs_and_choices(program: &Program) -> Vec<(Stage, DefinitionId)> {
    let is_input = |id: &DefinitionId| matches!(program[*id].role, Role::Input);
    let of_entries = program.ids().filter(|id| is_input(id) && program[*id].owner != Owner::Sheet);
    let all = program.sheet_values().filter(is_input).chain(program.choices()).chain(of_entries);
    let mut ranks: Vec<_> = all.map(|id| Rank::of(program, id)).collect();
    ranks.sort_unstable();
    ranks.into_iter().map(|rank| (rank.stage, rank.definition)).collect()
}

/// The scores that every character is expected to give, each with its entries: of each kind with a few entries that
/// all characters have, the first input, if that is a number which lasts.
pub(super) fn scores(program: &Program) -> Vec<(DefinitionId, &[EntryId])> {
    let mut kinds = Vec::new();
    let score = |(stage, id): (Stage, DefinitionId)| {
        let (definition, Owner::Kind(kind)) = (&program[id], program[id].owner) else { return None };
        let is_first = stage == Stage::InputOfAllEntries && !kinds.contains(&kind);
        kinds.push(kind);
        let entries = program[kind].entries.as_slice();
        let is_score = matches!(definition.ty(), Type::Int | Type::Number)
            && !definition.each_level
            && !definition.in_play
            && (1..=FEW_ENTRIES).contains(&entries.len());
        (is_first && is_score).then_some((id, entries))
    };
    inputs_and_choices(program).into_iter().filter_map(score).collect()
}

/// Whether a choice has a budget, known or not.
pub(super) fn has_budget(program: &Program, id: DefinitionId) -> bool {
    program[id].choice().is_some_and(|choice| program.formula_for(choice.budget, Owner::Sheet).is_some())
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
    program.choices().filter(move |choice| program[*choice].ty().kind().is_some_and(is_related))
}

fn reads_all(term: &Term, kind: KindId) -> bool {
    let mut found = matches!(term.kind, TermKind::All(listed) if listed == kind);
    term.for_each_part(|part, _| found |= reads_all(part, kind));
    found
}
