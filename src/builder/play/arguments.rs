//! The arguments of an action, as a form asks for them and sends them.
//!
//! Each is read by its type and written anew, so nothing that a player types becomes code.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::{
    api::Character,
    builder::{EditError, FormValue, values::typed_amount},
    sheet::ActionParameter,
    text::shorten,
    value::Value,
};

/// A range of at most so many numbers is offered to choose from.
const MOST_IN_A_RANGE: i64 = 10;

/// What a form holds for each parameter, by its name.
pub(crate) type Arguments = IndexMap<String, FormValue>;

/// How an argument is asked for.
pub(crate) enum ArgumentEditor {
    /// One of these values, or for a list any of them. A form sends each as a formula writes it.
    Among { values: Vec<Value>, is_list: bool },
    /// A whole number, with the least and the most that are allowed.
    WholeNumber { low: Option<i64>, high: Option<i64> },
    /// A text, a fraction or a roll; for a list, several with commas between them.
    Typed,
}

impl ArgumentEditor {
    /// The editor that suits a parameter.
    pub fn of(parameter: &ActionParameter) -> Self {
        let (item, is_list, is_optional) = shape(parameter);
        let [low, high] = [&parameter.min, &parameter.max].map(|end| end.as_ref()?.number()?.to_integer());
        let is_short = |(low, high): &(i64, i64)| item == "Int" && high.saturating_sub(*low) < MOST_IN_A_RANGE;
        let range = || low.zip(high).filter(is_short).map(|(low, high)| (low..=high).map(Value::Int).collect());
        match parameter.candidates.clone().or_else(range) {
            Some(values) => {
                let none = (is_optional && !is_list).then_some(Value::None);
                Self::Among { values: none.into_iter().chain(values).collect(), is_list }
            }
            None if item == "Int" && !is_list => Self::WholeNumber { low, high },
            None => Self::Typed,
        }
    }
}

/// The type of a parameter's items, whether it is a list, and whether it is optional.
fn shape(ActionParameter { type_name, .. }: &ActionParameter) -> (&str, bool, bool) {
    (type_name.trim_matches(['[', ']', '?']), type_name.starts_with('['), type_name.ends_with('?'))
}

/// The argument that a form means, or nothing for the parameter's default.
pub(super) fn read(
    character: &Character,
    parameter: &ActionParameter,
    sent: Option<&FormValue>,
) -> Result<Option<Value>, EditError> {
    let (_, is_list, is_optional) = shape(parameter);
    let list =
        |items: Vec<&str>| items.into_iter().map(|it| item(character, parameter, it)).try_collect().map(Value::List);
    Ok(Some(match sent.unwrap_or(&FormValue::Empty) {
        FormValue::Empty if !parameter.required => return Ok(None),
        FormValue::Empty if is_optional => Value::None,
        FormValue::Empty if is_list => Value::List(Vec::new()),
        FormValue::Typed(text) if is_list => list(text.split(',').map(str::trim).collect())?,
        FormValue::Typed(text) => item(character, parameter, text)?,
        FormValue::List(items) if is_list => {
            list(items.iter().map(|it| if let FormValue::Typed(text) = it { text.as_str() } else { "" }).collect())?
        }
        _ => return Err(EditError::invalid(format!("{} is needed.", parameter.label))),
    }))
}

fn item(character: &Character, parameter: &ActionParameter, text: &str) -> Result<Value, EditError> {
    let computed = || typed_amount(character, text);
    let (value, needed) = match (ArgumentEditor::of(parameter), shape(parameter).0) {
        (ArgumentEditor::Among { values, .. }, _) => {
            (values.into_iter().find(|value| value.to_string() == text), "one of those that are offered")
        }
        (_, "Text") => (Some(Value::Text(text.into())), "a text"),
        (_, "Int") => (text.trim().parse().ok().map(Value::Int), "a whole number"),
        (_, "Dice") => {
            (computed().filter(|it| matches!(it, Value::Int(_) | Value::Dice(_))), "a roll, such as 2d6 + 1")
        }
        _ => (computed().filter(|value| value.number().is_some()), "a number, such as 3, 0.5 or 1/3"),
    };
    value.ok_or_else(|| EditError::invalid(format!("{}: “{}” is not {needed}.", parameter.label, shorten(text, 60))))
}
