//! What forms, files and people call inputs, choices and entries.

use itertools::Itertools;

use crate::program::{DefinitionId, EntryId, KindId, Owner, Program, Role, Type};

/// An input or a choice of the sheet, or an input of one entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct InputOrChoice {
    pub definition: DefinitionId,
    pub entry: Option<EntryId>,
}

impl InputOrChoice {
    /// The input or the choice that a form calls `name` or `kind::Entry.name`.
    pub fn named(program: &Program, name: &str) -> Option<Self> {
        let (entry, all) = match name.split_once('.') {
            None => (None, program.names.values.get(name).into()),
            Some((entry, field)) => {
                let entry = entry_named(program, entry, None)?;
                (Some(entry), program.fields_named(Owner::Entry(entry), field))
            }
        };
        let definition = program.nearest(program.top(), &all).first()?.1;
        matches!(program[definition].role, Role::Input | Role::Choice(_)).then_some(Self { definition, entry })
    }

    /// The input or the choice that a character's line sets with this code.
    pub fn written(program: &Program, code: &str) -> Option<Self> {
        Self::named(program, code)
    }

    /// What a form calls it.
    pub fn key(self, program: &Program) -> String {
        let owner = self.entry.map(|entry| format!("{}.", entry_key(program, entry)));
        format!("{}{}", owner.unwrap_or_default(), program[self.definition].about.name)
    }

    /// What a character's line calls it.
    pub fn code(self, program: &Program) -> String {
        let name = &program[self.definition].about.name;
        self.entry.map_or_else(|| name.to_string(), |entry| format!("{}.{name}", entry_code(program, entry, None)))
    }

    /// What a person calls it.
    pub fn label(self, program: &Program) -> String {
        let label = program[self.definition].about.label();
        self.entry.map_or(label.clone(), |entry| crate::words::label_with_owner(&program[entry].about.label(), &label))
    }
}

/// What a form calls an entry: `kind::Name`.
pub(super) fn entry_key(program: &Program, entry: EntryId) -> String {
    format!("{}::{}", program[program[entry].kind].about.name, program[entry].about.name)
}

/// The entry that a character means by `kind::Name`, or by a name that only one has where this kind is needed.
pub(super) fn entry_named(program: &Program, key: &str, needed: Option<KindId>) -> Option<EntryId> {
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
    let label = |code: &str| InputOrChoice::named(program, code).map(|named| named.label(program));
    let shown = |(piece, is_code): (&str, bool)| is_code.then(|| label(piece)).flatten().unwrap_or(piece.into());
    crate::words::pieces_of_prose(text).map(shown).collect()
}

/// What a person calls an input of a kind, for all its entries together.
pub(super) fn group_label(program: &Program, input: DefinitionId) -> Option<String> {
    let Owner::Kind(kind) = program[input].owner else { return None };
    Some(crate::words::label_with_owner(&program[kind].about.label(), &program[input].about.label()))
}
