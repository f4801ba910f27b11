//! What forms, files and people call inputs, choices and entries.

use itertools::Itertools;

use super::values;
use crate::{
    eval::{ChoiceSlot, Evaluator, Style},
    program::{Datum, DefinitionId, EntryId, KindId, Owner, PickId, Program, Role, Type},
    words::label_with_owner,
};

/// An input or a choice of the sheet, of one entry, or of one pick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InputOrChoice {
    pub definition: DefinitionId,
    /// The pick in its canonical form if each has its own, and else the bare entry.
    pub whose: Option<PickId>,
}

impl From<ChoiceSlot> for InputOrChoice {
    fn from(ChoiceSlot { choice, owner }: ChoiceSlot) -> Self {
        Self { definition: choice, whose: owner }
    }
}

impl InputOrChoice {
    /// An input or a choice of this pick, or of the sheet.
    pub fn of(evaluator: &mut Evaluator, definition: DefinitionId, pick: Option<PickId>) -> Self {
        let keeper = |pick: PickId| match evaluator.program[definition].each_pick {
            true => values::canonical(evaluator, pick),
            false => evaluator.entry_of(pick).into(),
        };
        Self { definition, whose: pick.map(keeper) }
    }

    /// The input or the choice that a form calls `name`, `kind::Entry.name` or `kind::Entry(arguments).name`. The
    /// arguments are never read as code: they have to be those of a pick that the character has or names.
    pub fn named(evaluator: &mut Evaluator, key: &str) -> Option<Self> {
        let (definition, entry) = declared_as(evaluator.program, key)?;
        let Some(entry) = entry.filter(|_| key.contains('(')) else {
            return Some(Self::of(evaluator, definition, entry.map(PickId::from)));
        };
        let (history, span) = (evaluator.history, evaluator.program[entry].about.span);
        let mut picks = history.lines_for_picks.iter().map(|(_, pick, _)| *pick).collect_vec();
        for step in history.steps() {
            let world = evaluator.at_step(step);
            let (held, _) = evaluator.ask(world, span, |evaluator| evaluator.held(world, Owner::Entry(entry), span));
            picks.extend(held.iter().flat_map(|held| held.iter()).map(|holding| holding.canonical));
        }
        picks.into_iter().unique().find_map(|pick| {
            let target = Self::of(evaluator, definition, Some(pick));
            (evaluator.entry_of(pick) == entry && target.key(evaluator) == key).then_some(target)
        })
    }

    /// It, if it is a choice.
    pub fn slot(self) -> ChoiceSlot {
        ChoiceSlot { choice: self.definition, owner: self.whose }
    }

    /// What a form calls it.
    pub fn key(self, evaluator: &mut Evaluator) -> String {
        self.after_its_owner(evaluator, entry_key)
    }

    /// What a new line of the character calls it.
    pub fn code(self, evaluator: &mut Evaluator) -> String {
        self.after_its_owner(evaluator, |program, entry| entry_code(program, entry, None))
    }

    /// What the character's lines call it, which may have their own way to write a pick.
    pub fn as_written(self, evaluator: &mut Evaluator) -> String {
        let (program, history) = (evaluator.program, evaluator.history);
        let own =
            history.lines_for_picks.iter().find(|(id, pick, _)| (*id, Some(*pick)) == (self.definition, self.whose));
        let mut lines = program.characters.iter().flat_map(|character| &character.script.lines);
        match own.and_then(|(.., span)| lines.find(|line| line.span == *span)?.setting.entry.as_ref()) {
            Some(owner) => format!("{}.{}", evaluator.sources.text(owner.span), program[self.definition].about.name),
            None => self.code(evaluator),
        }
    }

    /// What a person calls it.
    pub fn label(self, evaluator: &mut Evaluator) -> String {
        let definition = &evaluator.program[self.definition];
        let owner = self.whose.map(|pick| match definition.each_pick {
            true => evaluator.brief(&Datum::Pick(pick), Style::Words),
            false => evaluator.program[evaluator.entry_of(pick)].about.label(),
        });
        owner.map_or_else(|| definition.about.label(), |owner| label_with_owner(&owner, &definition.about.label()))
    }

    fn after_its_owner(self, evaluator: &mut Evaluator, entry_name: impl Fn(&Program, EntryId) -> String) -> String {
        let (program, name) = (evaluator.program, &evaluator.program[self.definition].about.name);
        let Some(pick) = self.whose else { return name.to_string() };
        let arguments = program[self.definition].each_pick.then(|| values::arguments_code(evaluator, pick));
        format!("{}{}.{name}", entry_name(program, evaluator.entry_of(pick)), arguments.unwrap_or_default())
    }
}

/// The declaration of the input or the choice that a key or a line's target names, with its entry.
pub(crate) fn declared_as(program: &Program, name: &str) -> Option<(DefinitionId, Option<EntryId>)> {
    let (entry, all) = match name.rsplit_once('.') {
        None => (None, program.names.values.get(name).into()),
        Some((owner, field)) => {
            let entry = entry_named(program, owner.split('(').next()?, None)?;
            (Some(entry), program.fields_named(Owner::Entry(entry), field))
        }
    };
    let definition = program.nearest(program.top(), &all).first()?.1;
    matches!(program[definition].role, Role::Input | Role::Choice(_)).then_some((definition, entry))
}

/// What a form calls an entry: `kind::Name`.
pub(crate) fn entry_key(program: &Program, entry: EntryId) -> String {
    format!("{}::{}", program[program[entry].kind].about.name, program[entry].about.name)
}

/// The entry that a character means by `kind::Name`, or by a name that only one has where this kind is needed.
pub(crate) fn entry_named(program: &Program, key: &str, needed: Option<KindId>) -> Option<EntryId> {
    let (kind, name) = key.split_once("::").map_or((None, key), |(kind, name)| (Some(kind), name));
    let is_of_kind = |entry: EntryId| {
        kind.is_none_or(|kind| program[program[entry].kind].about.name == kind)
            && needed.is_none_or(|needed| program.descends(program[entry].kind, needed))
    };
    let all = program.names.entries.get(name).iter().filter(|(_, entry)| is_of_kind(*entry)).copied().collect_vec();
    program.nearest(program.top(), &all).iter().map(|(_, entry)| *entry).exactly_one().ok()
}

/// An entry's name, with its kind where the needed type does not settle which is meant.
pub(super) fn entry_code(program: &Program, entry: EntryId, needed: Option<&Type>) -> String {
    let name = &program[entry].about.name;
    let fits = |other: EntryId| needed.is_none_or(|needed| program.serves(&program.entry_type(other), needed));
    let has_rival = program.names.entries.get(name).iter().any(|(_, other)| *other != entry && fits(*other));
    if has_rival || !program.names.values.get(name).is_empty() { entry_key(program, entry) } else { name.to_string() }
}

/// A text without its marks of code. Code that names an input or a choice is shown as the label of that.
pub(super) fn with_labels(program: &Program, text: &str) -> String {
    let label = |code: &str| {
        let (definition, entry) = declared_as(program, code)?;
        let (label, owner) = (program[definition].about.label(), entry.map(|entry| program[entry].about.label()));
        Some(owner.map_or(label.clone(), |owner| label_with_owner(&owner, &label)))
    };
    let shown = |(piece, is_code): (&str, bool)| is_code.then(|| label(piece)).flatten().unwrap_or(piece.into());
    crate::words::pieces_of_prose(text).map(shown).collect()
}

/// What a person calls an input of a kind, for all its entries together.
pub(crate) fn group_label(program: &Program, input: DefinitionId) -> Option<String> {
    let Owner::Kind(kind) = program[input].owner else { return None };
    Some(label_with_owner(&program[kind].about.label(), &program[input].about.label()))
}
