//! Values as the page sends them, and as a character's file writes them.
//!
//! The page sends what its controls hold: a string, a truth, a list, or `{"entry": "kind::Name", "options": {…}}`.
//! That is read by the type that is needed and then written anew, so nothing that a player types becomes code.

use itertools::Itertools;
use serde_json::{Map, Value as Json, json};

use super::Refused;
use crate::{
    Character, Value,
    edit::quoted,
    eval::{Evaluator, Style},
    program::{Datum, DefinitionId, EntryId, KindId, Owner, PickId, Program, Role, Type},
    text::shorten,
};

/// An input or a choice of the sheet, or an input of one entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub definition: DefinitionId,
    pub entry: Option<EntryId>,
}

impl Slot {
    /// The input or the choice that the page calls `name` or `kind::Entry.name`.
    pub fn named(program: &Program, name: &str) -> Result<Self, Refused> {
        let find = || {
            let (entry, all) = match name.split_once('.') {
                None => (None, program.names.values.get(name).into()),
                Some((entry, field)) => {
                    let entry = entry_named(program, entry, None)?;
                    (Some(entry), program.fields_named(Owner::Entry(entry), field))
                }
            };
            let definition = program.nearest(program.top(), &all).first()?.1;
            matches!(program[definition].role, Role::Input | Role::Choice(_)).then_some(Self { definition, entry })
        };
        find().ok_or_else(|| Refused::invalid(format!("There is no input or choice `{}`.", shorten(name, 60))))
    }

    /// What the page calls it.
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

/// What the page calls an entry: `kind::Name`.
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
fn entry_code(program: &Program, entry: EntryId, needed: Option<&Type>) -> String {
    let name = &program[entry].about.name;
    let fits = |other: EntryId| needed.is_none_or(|needed| program.serves(&program.entry_type(other), needed));
    let has_rival = program.names.entries.get(name).iter().any(|(_, other)| *other != entry && fits(*other));
    if has_rival || !program.names.values.get(name).is_empty() { entry_key(program, entry) } else { name.to_string() }
}

/// The value that the page means, or nothing if its control is empty.
pub(super) fn read(character: &mut Character, sent: &Json, ty: &Type) -> Result<Option<Datum>, Refused> {
    let rulebook = character.rulebook().clone();
    let program = rulebook.program();
    let wrong = || {
        let shown = sent.as_str().map_or_else(|| sent.to_string(), |text| format!("“{text}”"));
        let needed = match ty.required() {
            Type::Int => "a whole number".into(),
            Type::Number => "a number, such as 3, 0.5 or 1/3".into(),
            Type::Dice => "a roll, such as 2d6 + 1".into(),
            other => program.type_in_words(other),
        };
        Refused::invalid(format!("{} is not {needed}.", shorten(&shown, 60)))
    };
    Ok(Some(match (sent, ty.required()) {
        (Json::Null, _) => return Ok(ty.is_optional().then_some(Datum::None)),
        (Json::String(text), Type::Text) => Datum::text(text),
        (Json::Bool(truth), Type::Bool) => Datum::Bool(*truth),
        (Json::String(text), Type::Bool) => Datum::Bool(text.parse().map_err(|_| wrong())?),
        (Json::String(text), Type::Int) => Datum::Int(text.trim().parse().map_err(|_| wrong())?),
        (Json::String(text), Type::Number | Type::Dice) if text.len() <= 200 => {
            match (rulebook.blank_character().get(text).map_err(|_| wrong())?, ty.required()) {
                (Value::Int(whole), _) => Datum::Int(whole),
                (Value::Number(number), Type::Number) => number.into(),
                (Value::Dice(dice), Type::Dice) => dice.into(),
                _ => return Err(wrong()),
            }
        }
        (Json::Array(items), Type::List(item)) => {
            let items = items.iter().map(|sent| read(character, sent, item)).flatten_ok().try_collect()?;
            Datum::list(items).map_err(|_| wrong())?
        }
        (Json::Object(pick), Type::Entry(kind, _)) => {
            let key = pick.get("entry").and_then(Json::as_str);
            let entry = key.and_then(|key| entry_named(program, key, Some(*kind))).ok_or_else(wrong)?;
            let argument = |option: &DefinitionId| {
                let sent = pick.get("options").and_then(|options| options.get(program[*option].about.name.as_str()));
                sent.map_or(Ok(None), |sent| read(character, sent, program[*option].ty()))
            };
            let arguments = program[entry].options.iter().map(argument).try_collect()?;
            let (mut evaluator, span) = (character.evaluator(), program[entry].about.span);
            let world = evaluator.now();
            let pick = evaluator.ask(world, span, |evaluator| evaluator.make_pick(entry, arguments, span)).0;
            Datum::Pick(pick.map_err(|_| wrong())?)
        }
        _ => return Err(wrong()),
    }))
}

/// A value as the page would send it.
pub(super) fn sendable(evaluator: &mut Evaluator, value: &Datum) -> Json {
    match value {
        Datum::None => Json::Null,
        Datum::Bool(truth) => Json::Bool(*truth),
        Datum::List(list) => list.items.iter().map(|item| sendable(evaluator, item)).collect(),
        Datum::Pick(pick) => {
            let program = evaluator.program;
            let options: Map<_, _> = (given_arguments(evaluator, *pick).into_iter())
                .map(|given| (program[given.option].about.name.to_string(), sendable(evaluator, &given.value)))
                .collect();
            json!({ "entry": entry_key(program, evaluator.entry_of(*pick)), "options": options })
        }
        plain => Json::String(evaluator.show(plain, Style::Words)),
    }
}

/// A value as a character's line writes it where this type is needed.
pub(super) fn code(evaluator: &mut Evaluator, value: &Datum, ty: &Type) -> String {
    match value {
        Datum::Text(text) => quoted(text),
        Datum::List(list) => {
            let item = ty.required().item().unwrap_or(ty);
            let runs = list.items.iter().dedup_by_with_count(|one, next| one == next && one.pick().is_some());
            let mut items = runs.map(|(times, value)| match code(evaluator, value, item) {
                written if times > 1 => format!("{written} * {times}"),
                written => written,
            });
            format!("[{}]", items.join(", "))
        }
        Datum::Pick(pick) => {
            let program = evaluator.program;
            let name = entry_code(program, evaluator.entry_of(*pick), Some(ty.required()));
            let mut arguments = given_arguments(evaluator, *pick).into_iter().map(|given| {
                let option = &program[given.option];
                let written = code(evaluator, &given.value, option.ty());
                if given.needs_name { format!("{} = {written}", option.about.name) } else { written }
            });
            match arguments.join(", ") {
                arguments if arguments.is_empty() => name,
                arguments => format!("{name}({arguments})"),
            }
        }
        plain => evaluator.show(plain, Style::Code),
    }
}

/// An argument that differs from its option's default.
pub(super) struct Argument {
    pub option: DefinitionId,
    value: Datum,
    needs_name: bool,
}

/// The arguments of a pick that have to be written.
pub(super) fn given_arguments(evaluator: &mut Evaluator, pick: PickId) -> Vec<Argument> {
    let (entry, own) = (evaluator.entry_of(pick), evaluator.arguments_of(pick).to_vec());
    let (world, span) = (evaluator.now(), evaluator.program[entry].about.span);
    let mut given = Vec::<Argument>::new();
    for (position, (value, &option)) in own.iter().zip(&evaluator.program[entry].options).enumerate() {
        let Some(value) = value else { continue };
        // A default may depend on the other arguments.
        let mut others = own.clone();
        others[position] = None;
        let (default, _) = evaluator.ask(world, span, |evaluator| {
            let without = evaluator.make_pick(entry, others, span)?;
            Ok((
                evaluator.canonical(without)? == evaluator.canonical(pick)?,
                evaluator.arguments_of(without)[position].is_some(),
            ))
        });
        let (is_default, has_default) = default.unwrap_or_default();
        if !is_default {
            let needs_name = has_default || position != given.len() || given.iter().any(|earlier| earlier.needs_name);
            given.push(Argument { option, value: value.clone(), needs_name });
        }
    }
    given
}

/// The one form that all equal picks share.
pub(super) fn canonical(evaluator: &mut Evaluator, pick: PickId) -> PickId {
    let (world, span) = (evaluator.now(), evaluator.program[evaluator.entry_of(pick)].about.span);
    evaluator.ask(world, span, |evaluator| evaluator.canonical(pick)).0.unwrap_or(pick)
}
