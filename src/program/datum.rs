//! Values as the evaluator holds them.

use std::sync::Arc;

use super::{EntryId, Text};
use crate::{dice::Dice, limit::Limit, number::Number};

/// A value. A whole `Number` and constant `Dice` are held as `Int`, so nothing ever needs converting.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Datum {
    None,
    Bool(bool),
    Int(i64),
    Number(Number),
    Text(Arc<Text>),
    Dice(Dice),
    Pick(PickId),
    List(Arc<List>),
    Character(SheetId),
}

/// An entry, bare or with its arguments. A bare entry has its [`EntryId`]'s number; each evaluator numbers the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PickId(pub u32);

/// A character as an evaluator numbers it: 0 is the one who is being computed, and the rest are the [`super::Others`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct SheetId(pub u32);

/// The items of a list.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct List {
    pub items: Vec<Datum>,
    /// The number of items, those of inner lists counted one by one.
    size: usize,
    /// See [`Datum::bytes`].
    bytes: usize,
}

impl Datum {
    /// A list, unless it has too many items.
    pub fn list(items: Vec<Self>) -> Result<Self, Limit> {
        let size = items.iter().map(Self::size).sum();
        Limit::ListItems.check(size)?;
        let bytes = items.iter().map(Self::bytes).fold(0, usize::saturating_add);
        // The items may share one long text, but whoever shows the list has to copy each.
        Limit::ValueWork.check(bytes / 32)?;
        Ok(Self::List(Arc::new(List { items, size, bytes })))
    }

    /// The list without items.
    pub fn empty_list() -> Self {
        Self::List(Arc::new(List { items: Vec::new(), size: 0, bytes: 0 }))
    }

    /// A text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Arc::new(text.into().into()))
    }

    /// The value without what a text remembers of `roll_on`, as keys and picks are compared.
    pub fn without_rolls(self) -> Self {
        match self {
            Self::Text(text) if text.roll_count() > 0 => Self::text(text.as_str()),
            other => other,
        }
    }

    /// How many single values this is made of; at least 1.
    pub fn size(&self) -> usize {
        if let Self::List(list) = self { list.size.max(1) } else { 1 }
    }

    /// About how much memory a copy of this takes that shares nothing with it.
    pub fn bytes(&self) -> usize {
        64 + match self {
            Self::None | Self::Bool(_) | Self::Int(_) => 0,
            Self::Number(number) => 8 * number.weight(),
            Self::Text(text) => text.len() + 24 * text.roll_count(),
            Self::Dice(dice) => 8 * dice.size(),
            Self::Pick(_) | Self::Character(_) => 64,
            Self::List(list) => list.bytes,
        }
    }

    /// Those bytes, if this is a list or a text that nothing else holds.
    pub fn own_bytes(&self) -> usize {
        match self {
            Self::List(list) if Arc::strong_count(list) == 1 => list.bytes,
            Self::Text(text) if Arc::strong_count(text) == 1 => text.len(),
            _ => 0,
        }
    }

    /// What a `for` runs over: a list's items, nothing for `none`, and else the value alone.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(list) => &list.items,
            Self::None => &[],
            single => std::slice::from_ref(single),
        }
    }

    /// The value as a fraction, if it is a number.
    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Int(whole) => Some((*whole).into()),
            Self::Number(number) => Some(number.clone()),
            _ => None,
        }
    }

    /// The value as a roll, if it serves as one.
    pub fn dice(&self) -> Option<Dice> {
        match self {
            Self::Int(whole) => Some(Dice::constant(*whole)),
            Self::Dice(dice) => Some(dice.clone()),
            _ => None,
        }
    }

    /// The pick, if this is one.
    pub fn pick(&self) -> Option<PickId> {
        if let Self::Pick(pick) = self { Some(*pick) } else { None }
    }
}

impl From<Number> for Datum {
    fn from(number: Number) -> Self {
        number.to_integer().map_or(Self::Number(number), Self::Int)
    }
}

impl From<Dice> for Datum {
    fn from(dice: Dice) -> Self {
        dice.as_constant().map_or(Self::Dice(dice), Self::Int)
    }
}

impl From<EntryId> for PickId {
    fn from(entry: EntryId) -> Self {
        Self(entry.0)
    }
}

impl From<EntryId> for Datum {
    fn from(entry: EntryId) -> Self {
        Self::Pick(entry.into())
    }
}

impl PickId {
    /// The number of the first pick that is another character's.
    const FIRST_FOREIGN: u32 = 1 << 31;

    /// The pick at this position among those of other characters.
    pub fn foreign(position: usize) -> Self {
        Self(Self::FIRST_FOREIGN + position as u32)
    }

    /// Whether it is another character's.
    #[inline]
    pub fn is_foreign(self) -> bool {
        self.0 >= Self::FIRST_FOREIGN
    }

    /// Its position among the picks of other characters, if it is one.
    pub fn position_among_foreign(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_FOREIGN).map(|position| position as usize)
    }
}
