//! Values as a form holds them, and as a character's file writes them.
//!
//! A form's value is read by the type that is needed and then written anew, so nothing that a player types becomes code.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{
    EditError,
    keys::{entry_code, entry_key, entry_named},
};
use crate::{
    api::Character,
    edit::quoted,
    eval::{Evaluator, Style},
    program::{Datum, DefinitionId, PickId, Type},
    syntax::{Token, TokenKind, tokens},
    text::shorten,
    value::Value,
};

/// What a control holds.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged)]
pub(crate) enum FormValue {
    Empty,
    Truth(bool),
    /// A text, a number or a roll, as it was typed.
    Typed(String),
    List(Vec<FormValue>),
    /// An entry by its key, `kind::Name`, with the arguments that are given.
    Pick {
        entry: String,
        #[serde(default)]
        options: IndexMap<String, FormValue>,
    },
    /// Something that no control holds, and that every type refuses.
    #[serde(skip_serializing)]
    Other(IgnoredAny),
}

/// The pick that a form means, for a choice of this type.
pub(super) fn read_pick(character: &mut Character, sent: &FormValue, ty: &Type) -> Result<PickId, EditError> {
    let pick = read(character, sent, ty.innermost())?.and_then(|pick| pick.pick());
    pick.ok_or_else(|| EditError::invalid("Say what to choose."))
}

/// The value that a form means, or nothing if its control is empty.
pub(super) fn read(character: &mut Character, sent: &FormValue, ty: &Type) -> Result<Option<Datum>, EditError> {
    let rulebook = character.rulebook().clone();
    let program = rulebook.program();
    let wrong = || {
        let shown = match sent {
            FormValue::Typed(text) | FormValue::Pick { entry: text, .. } => format!("“{text}”"),
            _ => "That".into(),
        };
        let needed = match ty.required() {
            Type::Int => "a whole number".into(),
            Type::Number => "a number, such as 3, 0.5 or 1/3".into(),
            Type::Dice => "a roll, such as 2d6 + 1".into(),
            other => program.type_in_words(other),
        };
        EditError::invalid(format!("{} is not {needed}.", shorten(&shown, 60)))
    };
    Ok(Some(match (sent, ty.required()) {
        (FormValue::Empty, _) => return Ok(ty.is_optional().then_some(Datum::None)),
        (FormValue::Typed(text), Type::Text) => Datum::text(text),
        (FormValue::Typed(text), Type::Character(books)) => {
            let mut evaluator = character.evaluator();
            let mut known = evaluator.characters_using(books).into_iter();
            known.find(|other| evaluator.show(other, Style::Code) == *text).ok_or_else(wrong)?
        }
        (FormValue::Truth(truth), Type::Bool) => Datum::Bool(*truth),
        (FormValue::Typed(text), Type::Bool) => Datum::Bool(text.parse().map_err(|_| wrong())?),
        (FormValue::Typed(text), Type::Int) => Datum::Int(text.trim().parse().map_err(|_| wrong())?),
        (FormValue::Typed(text), Type::Number | Type::Dice) => {
            match (typed_amount(character, text).ok_or_else(wrong)?, ty.required()) {
                (Value::Int(whole), _) => Datum::Int(whole),
                (Value::Number(number), Type::Number) => number.into(),
                (Value::Dice(dice), Type::Dice) => dice.into(),
                _ => return Err(wrong()),
            }
        }
        (FormValue::List(items), Type::List(item)) => {
            let items = items.iter().map(|sent| read(character, sent, item)).flatten_ok().try_collect()?;
            Datum::list(items).map_err(|_| wrong())?
        }
        (FormValue::Pick { entry, options }, Type::Entry(kind, _)) => {
            let entry = entry_named(program, entry, Some(*kind)).ok_or_else(wrong)?;
            let argument = |option: &DefinitionId| {
                let sent = options.get(program[*option].about.name.as_str());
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

/// The value of a short formula that was typed for a number or a roll. Where other characters are private, it can name
/// nothing, and so read nothing.
pub(super) fn typed_amount(character: &Character, text: &str) -> Option<Value> {
    let is_word = |token: &Token| matches!(token.kind, TokenKind::Name | TokenKind::Keyword | TokenKind::TextStart);
    let is_allowed = text.len() <= 200 && !(character.are_others_private() && tokens(text).iter().any(is_word));
    is_allowed.then(|| character.rulebook().blank_character().get(text).ok())?
}

/// A value as a form holds it.
pub(super) fn form_value(evaluator: &mut Evaluator, value: &Datum) -> FormValue {
    match value {
        Datum::None => FormValue::Empty,
        Datum::Bool(truth) => FormValue::Truth(*truth),
        Datum::List(list) => FormValue::List(list.items.iter().map(|item| form_value(evaluator, item)).collect()),
        Datum::Pick(pick) => {
            let program = evaluator.program;
            let options = (given_arguments(evaluator, *pick).into_iter())
                .map(|given| (program[given.option].about.name.to_string(), form_value(evaluator, &given.value)))
                .collect();
            FormValue::Pick { entry: entry_key(program, evaluator.entry_of(*pick)), options }
        }
        Datum::Character(_) => FormValue::Typed(evaluator.show(value, Style::Code)),
        plain => FormValue::Typed(evaluator.show(plain, Style::Words)),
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
            entry_code(evaluator.program, evaluator.entry_of(*pick), Some(ty.required()))
                + &arguments_code(evaluator, *pick)
        }
        plain => evaluator.show(plain, Style::Code),
    }
}

/// The arguments of a pick in their parentheses, or nothing if it has only defaults.
pub(super) fn arguments_code(evaluator: &mut Evaluator, pick: PickId) -> String {
    let program = evaluator.program;
    let mut arguments = given_arguments(evaluator, pick).into_iter().map(|given| {
        let option = &program[given.option];
        let written = code(evaluator, &given.value, option.ty());
        if given.needs_name { format!("{} = {written}", option.about.name) } else { written }
    });
    match arguments.join(", ") {
        nothing if nothing.is_empty() => nothing,
        arguments => format!("({arguments})"),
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
            // A first text speaks for itself, as in `Lore("Magic")`.
            let is_plain = !has_default || (position == 0 && matches!(value, Datum::Text(_)));
            let needs_name = !is_plain || position != given.len() || given.iter().any(|earlier| earlier.needs_name);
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
