//! Values as the library gives them out.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::{
    dice::{Dice, WORK_FOR_MEANS},
    eval::{Evaluator, Style, signed},
    limit::Work,
    number::Number,
    program::{Datum, Notation, Type},
};

/// A fraction of more characters than this is rounded where it is put in words.
const LONGEST_FRACTION: usize = 13;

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
    /// An entry, with its arguments, or another character.
    Pick(Pick),
    /// A list.
    List(Vec<Value>),
}

/// An entry with its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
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

    /// The value in words: labels for entries, a decimal beside a fraction, `yes` and `no`. With `sign`, numbers have
    /// one. A roll takes at most 40 characters: its notation, or else its mean and its range.
    pub fn to_words(&self, sign: bool) -> String {
        let with_sign = |number: String| if sign { signed(number) } else { number };
        self.words_with(sign, &|number| {
            if number.big().is_integer() {
                return with_sign(number.to_string());
            }
            let is_small = Number::from(-1) < *number && *number < Number::from(1);
            let rounded = with_sign(number.to_decimal(if is_small { 4 } else { 2 }));
            match with_sign(number.to_string()) {
                exact if exact.len() > LONGEST_FRACTION => format!("about {rounded}"),
                exact => format!("{exact} ({rounded})"),
            }
        })
    }

    /// The value as a section shows it.
    pub(crate) fn in_notation(&self, notation: Notation) -> String {
        let sign = notation == Notation::Signed;
        let with_sign = |number: String| if sign { signed(number) } else { number };
        self.words_with(sign, &|number| match (notation, with_sign(number.to_string())) {
            (Notation::Percent, _) => number.to_percent(),
            (Notation::Decimal, _) => decimal(number),
            (_, exact) if exact.len() <= LONGEST_FRACTION || number.big().is_integer() => exact,
            _ => format!("about {}", with_sign(decimal(number))),
        })
    }

    /// The number that it is, if it is one.
    pub(crate) fn number(&self) -> Option<Number> {
        match self {
            Self::Int(whole) => Some((*whole).into()),
            Self::Number(number) => Some(number.clone()),
            _ => None,
        }
    }

    fn words_with(&self, sign: bool, write_number: &dyn Fn(&Number) -> String) -> String {
        self.words_within(sign, write_number, &mut Work::of_at_most(WORK_FOR_MEANS))
    }

    fn words_within(&self, sign: bool, write_number: &dyn Fn(&Number) -> String, work: &mut Work) -> String {
        match self {
            Self::None => "—".into(),
            Self::Bool(truth) => if *truth { "yes" } else { "no" }.into(),
            Self::Int(_) | Self::Number(_) => self.number().as_ref().map(write_number).unwrap_or_default(),
            Self::Dice(dice) => dice.in_brief_within(sign, work),
            Self::Text(text) => text.clone(),
            Self::Pick(pick) => pick.label.clone(),
            Self::List(items) => {
                let mut words = items.iter().map(|item| item.words_within(sign, write_number, work));
                match items.first() {
                    None => "—".into(),
                    Some(Self::Pick(_)) => {
                        let mut counts = indexmap::IndexMap::<_, usize>::new();
                        words.for_each(|label| *counts.entry(label).or_default() += 1);
                        counts
                            .into_iter()
                            .map(|(label, count)| if count > 1 { format!("{label} ×{count}") } else { label })
                            .join(", ")
                    }
                    Some(Self::List(_)) => words.join("; "),
                    Some(Self::Int(_)) if sign => words.join("/"),
                    Some(_) => words.join(", "),
                }
            }
        }
    }
}

/// A number with two decimals, or with up to four if it is below 10 and that is exact, or two would leave nothing of it.
fn decimal(number: &Number) -> String {
    let scaled = number.multiply(&Number::from(10_000)).ok().and_then(|scaled| scaled.to_integer());
    let is_exact = scaled.is_some_and(|scaled| scaled.unsigned_abs() < 100_000);
    Some(number.to_decimal(2)).filter(|short| !is_exact && short != "0").unwrap_or_else(|| number.to_decimal(4))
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
            (Datum::Pick(_) | Datum::Character(_), _) => {
                Value::Pick(Pick { name: self.show(datum, Style::Code), label: self.show(datum, Style::Words) })
            }
            (Datum::List(list), ty) => {
                Value::List(list.items.iter().map(|item| self.export(item, ty.item().unwrap_or(ty))).collect())
            }
        }
    }
}
