//! Values as the library gives them out.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::{
    dice::Dice,
    eval::{Evaluator, Style, signed},
    number::Number,
    program::{Datum, Type},
};

/// The value of a formula. It is shown as `rules eval` prints it, and serialized as `rules eval --format json` does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// `none`
    None,
    /// `true` or `false`
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A value of the type `Number`, whole or not.
    Number(Number),
    /// A text.
    Text(String),
    /// A roll not yet made.
    Dice(Dice),
    /// An entry, with its arguments.
    Pick(Pick),
    /// A list.
    List(Vec<Value>),
}

/// An entry with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Pick {
    /// As a formula writes it: `WeaponFocus(Axes)`.
    pub name: String,
    /// As a sheet shows it: `Weapon Focus (Axes)`.
    pub label: String,
}

impl Value {
    /// A number as a value; a whole one is an `Int`.
    pub(crate) fn of_number(number: Number) -> Self {
        number.to_integer().map_or(Self::Number(number), Self::Int)
    }

    /// The value as a sheet shows it: labels for entries, a decimal or a percentage beside a fraction, `yes` and `no`.
    /// With `sign`, numbers have one.
    pub fn to_words(&self, sign: bool) -> String {
        let with_sign = |number: String| if sign { signed(number) } else { number };
        match self {
            Self::None => "—".into(),
            Self::Bool(truth) => if *truth { "yes" } else { "no" }.into(),
            Self::Int(whole) => with_sign(whole.to_string()),
            Self::Dice(dice) => with_sign(dice.to_string()),
            Self::Text(text) => text.clone(),
            Self::Pick(pick) => pick.label.clone(),
            Self::Number(number) if number.big().is_integer() => with_sign(number.to_string()),
            Self::Number(number) => {
                let is_share = !number.is_negative() && *number < Number::from(1) && !sign;
                let rounded = if is_share { number.to_percent() } else { with_sign(number.to_decimal(2)) };
                let exact = with_sign(number.to_string());
                if exact.len() > 13 { format!("about {rounded}") } else { format!("{exact} ({rounded})") }
            }
            Self::List(items) => match items.first() {
                None => "—".into(),
                Some(Self::Pick(_)) => {
                    let mut counts = indexmap::IndexMap::<_, usize>::new();
                    items.iter().for_each(|item| *counts.entry(item.to_words(sign)).or_default() += 1);
                    counts
                        .into_iter()
                        .map(|(label, count)| if count > 1 { format!("{label} ×{count}") } else { label })
                        .join(", ")
                }
                Some(Self::List(_)) => items.iter().map(|item| item.to_words(sign)).join("; "),
                Some(Self::Int(_)) if sign => items.iter().map(|item| item.to_words(sign)).join("/"),
                Some(_) => items.iter().map(|item| item.to_words(sign)).join(", "),
            },
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => out.write_str("none"),
            Self::Bool(truth) => truth.fmt(out),
            Self::Int(whole) => whole.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Text(text) => text.fmt(out),
            Self::Dice(dice) => dice.fmt(out),
            Self::Pick(pick) => pick.name.fmt(out),
            Self::List(items) => write!(out, "[{}]", items.iter().format(", ")),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => serializer.serialize_none(),
            Self::Bool(truth) => truth.serialize(serializer),
            Self::Int(whole) => whole.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Text(_) | Self::Dice(_) | Self::Pick(_) => serializer.collect_str(self),
        }
    }
}

impl Evaluator<'_> {
    /// A datum of this type as a value that can stand on its own.
    pub(crate) fn export(&mut self, datum: &Datum, ty: &Type) -> Value {
        match (datum, ty.required()) {
            (Datum::None, _) => Value::None,
            (Datum::Bool(truth), _) => Value::Bool(*truth),
            (Datum::Int(whole), Type::Number) => Value::Number((*whole).into()),
            (Datum::Int(whole), Type::Dice) => Value::Dice(Dice::constant(*whole)),
            (Datum::Int(whole), _) => Value::Int(*whole),
            (Datum::Number(number), _) => Value::Number(number.clone()),
            (Datum::Text(text), _) => Value::Text(text.to_string()),
            (Datum::Dice(dice), _) => Value::Dice(dice.clone()),
            (Datum::Pick(_), _) => {
                Value::Pick(Pick { name: self.show(datum, Style::Code), label: self.show(datum, Style::Words) })
            }
            (Datum::List(list), ty) => {
                Value::List(list.items.iter().map(|item| self.export(item, ty.item().unwrap_or(ty))).collect())
            }
        }
    }
}
