//! The types of the language, and which serves as which.

use std::sync::Arc;

use super::{Books, EntryId, KindId, Program};
use crate::words::with_article;

/// The type of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Int,
    Number,
    Bool,
    Text,
    Dice,
    /// An entry of a kind and, where the checker knows it, which one.
    Entry(KindId, Option<EntryId>),
    /// A character who is known to load these books.
    Character(Books),
    List(Arc<Type>),
    Optional(Arc<Type>),
    /// What `[]` is a list of, and `none` an optional of.
    Nothing,
    /// A condition on dice inside `chance(…)`. Its value is its probability.
    Event,
    /// The type of something whose error is already reported. It serves as anything.
    Invalid,
}

impl Type {
    /// A list of this.
    pub fn list(self) -> Self {
        if self == Self::Invalid { self } else { Self::List(Arc::new(self)) }
    }

    /// This or `none`.
    pub fn optional(self) -> Self {
        if matches!(self, Self::Optional(_) | Self::Invalid) { self } else { Self::Optional(Arc::new(self)) }
    }

    /// This without `none`.
    pub fn required(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    /// Whether this may be `none`.
    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Optional(_))
    }

    /// The type of a list's items.
    pub fn item(&self) -> Option<&Self> {
        if let Self::List(item) = self { Some(item) } else { None }
    }

    /// What is left without lists and optionals.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::List(inner) | Self::Optional(inner) => inner.innermost(),
            _ => self,
        }
    }

    /// How many lists lie inside each other.
    pub fn depth(&self) -> usize {
        match self {
            Self::List(inner) => 1 + inner.depth(),
            Self::Optional(inner) => inner.depth(),
            _ => 0,
        }
    }

    /// The kind of the entries within.
    pub fn kind(&self) -> Option<KindId> {
        if let Self::Entry(kind, _) = self.innermost() { Some(*kind) } else { None }
    }

    /// The type as a declaration has it: of any entry of the kind.
    pub fn widened(&self) -> Self {
        match self {
            Self::Entry(kind, _) => Self::Entry(*kind, None),
            Self::List(item) => item.widened().list(),
            Self::Optional(inner) => inner.widened().optional(),
            other => other.clone(),
        }
    }
}

impl Program {
    /// Whether a value of type `found` serves where `needed` is.
    pub fn serves(&self, found: &Type, needed: &Type) -> bool {
        match (found, needed) {
            (Type::Invalid | Type::Nothing, _) | (_, Type::Invalid) | (Type::Int, Type::Number | Type::Dice) => true,
            (Type::Bool, Type::Event) => true,
            (Type::Entry(kind, _), Type::Entry(parent, _)) => self.descends(*kind, *parent),
            (Type::Character(found), Type::Character(needed)) => needed.iter().all(|book| found.contains(book)),
            (Type::List(found), Type::List(needed)) => self.serves(found, needed),
            (_, Type::Optional(needed)) => self.serves(found.required(), needed),
            _ => found == needed,
        }
    }

    /// The nearest type that both serve as.
    pub fn common_type(&self, left: &Type, right: &Type) -> Option<Type> {
        match (left, right) {
            _ if left == right => Some(left.clone()),
            (Type::Invalid, _) | (_, Type::Invalid) => Some(Type::Invalid),
            (Type::Nothing, other) | (other, Type::Nothing) => Some(other.clone()),
            (Type::Optional(_), _) | (_, Type::Optional(_)) => {
                Some(self.common_type(left.required(), right.required())?.optional())
            }
            (Type::List(left), Type::List(right)) => Some(self.common_type(left, right)?.list()),
            (Type::Entry(left, _), Type::Entry(right, _)) => {
                self.lineage(*left).find(|kind| self.descends(*right, *kind)).map(|kind| Type::Entry(kind, None))
            }
            (Type::Character(left), Type::Character(right)) => Some(Type::Character(
                left.iter().copied().filter(|book| right.contains(book)).collect::<Vec<_>>().into(),
            )),
            _ if self.serves(left, right) => Some(right.clone()),
            _ => self.serves(right, left).then(|| left.clone()),
        }
    }

    /// The type as it is written.
    pub fn type_name(&self, ty: &Type) -> String {
        match ty {
            Type::Int => "Int".into(),
            Type::Number => "Number".into(),
            Type::Bool | Type::Event => "Bool".into(),
            Type::Text => "Text".into(),
            Type::Dice => "Dice".into(),
            Type::Entry(kind, _) => self[*kind].about.name.to_string(),
            Type::Character(books) => match self.names_of_books(books) {
                names if names.is_empty() => "character".into(),
                names => format!("character({})", names.join(", ")),
            },
            Type::List(item) => format!("[{}]", self.type_name(item)),
            Type::Optional(inner) => format!("{}?", self.type_name(inner)),
            Type::Nothing | Type::Invalid => "…".into(),
        }
    }

    /// The type in the reader's words, such as "a whole number (Int)".
    pub fn type_in_words(&self, ty: &Type) -> String {
        match ty {
            Type::Int => "a whole number (Int)".into(),
            Type::Number => "a number that may be a fraction (Number)".into(),
            Type::Bool => "true or false (Bool)".into(),
            Type::Event => "a condition on dice".into(),
            Type::Text => "a text".into(),
            Type::Dice => "a roll of dice".into(),
            Type::Entry(..) => with_article(&format!("`{}`", self.type_name(ty))),
            Type::Character(books) => match self.names_of_books(books) {
                names if names.is_empty() => "a character".into(),
                names => format!("a character of {}", crate::suggest::listing(names, "and")),
            },
            Type::List(item) if **item == Type::Nothing => "an empty list".into(),
            Type::List(item) => format!("a list of `{}`", self.type_name(item)),
            Type::Optional(inner) if **inner == Type::Nothing => "`none`".into(),
            Type::Optional(inner) => format!("{} or `none`", self.type_in_words(inner)),
            Type::Nothing | Type::Invalid => "nothing".into(),
        }
    }
}
