//! How a value came about, with only what a player needs: no functions, no `let`, and no way that was not taken.

use std::rc::Rc;

use crate::{
    eval::{Outcome, Step, WorldId},
    program::{BookId, Datum, DefinitionId, Infix, PickId},
    source::Span,
};

/// A derivation that others may be made of. The value of a `let` or a parameter is shared by all its uses.
pub(super) type Shared = Rc<Derivation>;

/// A derivation with more parts than this, or with parts deeper inside each other, is not shown step by step.
const MOST_PARTS: usize = 100_000;
pub(super) const MOST_NESTED: usize = 200;

/// The words for a value that is not shown step by step.
pub(super) const TOO_LONG: &str = "worked out in too many steps to list";

/// A value, and how it came about.
#[derive(Clone)]
pub(super) struct Derivation {
    pub value: Outcome,
    pub form: Form,
    pub span: Span,
    pub house_rule: Option<BookId>,
    /// What the formula calls it, in words: its `let`, its parameter or its function.
    pub name: Option<String>,
    /// Why this way was taken.
    pub conditions: Vec<Condition>,
    /// What it won against.
    pub rivals: Vec<Rival>,
    /// For a field: the computed value that says whose field it is.
    pub owner: Option<Shared>,
    /// The read of another sheet that it stands for, if its form only describes that.
    pub elsewhere: Option<Rc<super::elsewhere::ReadElsewhere>>,
    size: usize,
    depth: usize,
    /// Whether it is made of constants alone.
    pub is_fixed: bool,
}

/// The ways in which a value comes about.
#[derive(Clone)]
pub(super) enum Form {
    Constant,
    /// A constant minimum or maximum that was reached.
    Bound(Extreme),
    /// A value that has a label, and words for how its world differs from the reader's: " at level 3".
    Named(ValueKey, String),
    /// Whether a pick is taken, or with a pick as its value, that taken pick.
    Has(WorldId, PickId),
    /// Words that say where it comes from, and the values that they speak of.
    Described(String, Vec<Shared>),
    Sum(Vec<Item>),
    List(Vec<Item>),
    /// A text that is made of these values and of plain words.
    Text(Vec<Shared>),
    /// Arithmetic that is said in one line.
    Phrase(Phrase),
    Comparison(Infix, Shared, Shared),
    Not(Shared),
    /// The conditions that settled an `and`, an `or`, an `any` or an `every`.
    Junction(Infix, Vec<Shared>),
    /// A value, and words that follow "is" or "is not".
    Claim(Shared, String),
}

/// A value of the sheet or a field of a pick, in a world.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ValueKey {
    pub world: WorldId,
    pub definition: DefinitionId,
    pub pick: Option<PickId>,
    /// Whether it is the value before its bonuses.
    pub base: bool,
}

/// A term of a sum, or an item of a list.
#[derive(Clone)]
pub(super) struct Item {
    pub derivation: Shared,
    pub name: Option<ItemName>,
    pub is_subtracted: bool,
}

/// What an item stands for.
#[derive(Clone, PartialEq)]
pub(super) enum ItemName {
    Level(Step),
    Pick(PickId),
    Words(String),
}

/// Words with values between them.
#[derive(Clone, Default)]
pub(super) struct Phrase {
    pub pieces: Vec<Piece>,
    /// Whether it finds a place in a list, which tells a player less than the name of the function that does so.
    pub is_mechanical: bool,
}

/// A part of a [`Phrase`].
#[derive(Clone)]
pub(super) enum Piece {
    Words(&'static str),
    Text(String),
    Operand(Shared),
    /// An operand that needs no parentheses.
    Whole(Shared),
}

/// Why a way was taken.
#[derive(Clone)]
pub(super) enum Condition {
    /// A test, whichever way it came out. A routine one goes without saying.
    Test { test: Shared, is_routine: bool },
    /// Words to follow the label: "at level 1".
    Remark(String),
}

/// Which end a `max`, a `min` or a limit keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extreme {
    Highest,
    Lowest,
}

/// A value that lost a `max` or a `min`.
#[derive(Clone)]
pub(super) struct Rival {
    pub loser: Shared,
    pub winner: Shared,
    pub keeps: Extreme,
    /// Whether the winner is a limit, and no equal of the loser.
    pub met_a_limit: bool,
    /// Why it does not count, where it was left out of a sum and lost to no single value.
    pub left_out: Option<Rc<str>>,
}

/// What the terms of one formula share.
#[derive(Clone)]
pub(super) struct Scope {
    pub locals: Vec<Shared>,
    /// The step that the reader has in mind. A value of another step says so.
    pub step: Step,
    pub house_rule: Option<BookId>,
}

impl Scope {
    /// A scope without locals.
    pub fn new(step: Step, house_rule: Option<BookId>) -> Self {
        Self { locals: Vec::new(), step, house_rule }
    }

    /// Adds locals of which only the values are known.
    pub fn bind_constants(&mut self, values: &[Datum], span: Span) {
        self.locals.extend(values.iter().map(|value| Derivation::new(Ok(value.clone()), Form::Constant, span, None)));
    }
}

impl Derivation {
    /// A derivation without conditions or rivals.
    pub fn new(value: Outcome, form: Form, span: Span, house_rule: Option<BookId>) -> Shared {
        let (name, conditions, rivals, owner, elsewhere, size, depth, is_fixed) = Default::default();
        Self { value, form, span, house_rule, name, conditions, rivals, owner, elsewhere, size, depth, is_fixed }
            .measured()
    }

    /// A copy with a change.
    pub fn changed(&self, change: impl FnOnce(&mut Self)) -> Shared {
        let mut copy = self.clone();
        change(&mut copy);
        copy.measured()
    }

    /// A copy for which these conditions hold too.
    pub fn under(self: &Shared, conditions: Vec<Condition>) -> Shared {
        if conditions.is_empty() {
            self.clone()
        } else {
            self.changed(|copy| drop(copy.conditions.splice(..0, conditions)))
        }
    }

    /// A copy that stands in the place of `outer`, and so has its conditions and rivals too.
    pub fn in_place_of(self: &Shared, outer: &Self) -> Shared {
        if outer.conditions.is_empty() && outer.rivals.is_empty() && outer.name.is_none() {
            return self.clone();
        }
        self.changed(|copy| {
            copy.conditions.splice(..0, outer.conditions.iter().cloned());
            copy.rivals.extend(outer.rivals.iter().cloned());
            copy.name = outer.name.clone().or(copy.name.take());
        })
    }

    /// A copy without conditions and rivals.
    pub fn bare(&self) -> Shared {
        self.changed(|copy| (copy.conditions, copy.rivals) = (Vec::new(), Vec::new()))
    }

    /// Whether its value is 0, `none`, an empty list or an empty text.
    pub fn is_nothing(&self) -> bool {
        self.value.as_ref().is_ok_and(is_nothing)
    }

    /// Its name, if that has several words, and so tells a player more than its arithmetic does.
    pub fn telling_name(&self) -> Option<&str> {
        self.name.as_deref().filter(|name| name.contains(' '))
    }

    /// Whether it is this whole number, written as such.
    pub fn is_constant(&self, whole: i64) -> bool {
        matches!(self.form, Form::Constant) && self.value == Ok(Datum::Int(whole))
    }

    /// Whether it is a condition that holds.
    pub fn holds(&self) -> bool {
        self.value == Ok(Datum::Bool(true))
    }

    /// The value that it is, if it has a label.
    pub fn key(&self) -> Option<ValueKey> {
        if let Form::Named(key, _) = self.form { Some(key) } else { None }
    }

    /// The derivations that its form is made of.
    pub fn parts(&self) -> Vec<&Shared> {
        match &self.form {
            Form::Constant | Form::Bound(_) | Form::Named(..) | Form::Has(..) => Vec::new(),
            Form::Described(_, parts) | Form::Text(parts) | Form::Junction(_, parts) => parts.iter().collect(),
            Form::Sum(items) | Form::List(items) => items.iter().map(|item| &item.derivation).collect(),
            Form::Phrase(phrase) => phrase.pieces.iter().filter_map(Piece::operand).collect(),
            Form::Comparison(_, left, right) => vec![left, right],
            Form::Not(part) | Form::Claim(part, _) => vec![part],
        }
    }

    /// Counts its parts. Too large a derivation keeps its value alone, which bounds every walk over one.
    fn measured(mut self) -> Shared {
        let tests = self.conditions.iter().filter_map(Condition::test);
        let rivals = self.rivals.iter().flat_map(|rival| [&rival.loser, &rival.winner]);
        let own = (1, 1, !matches!(self.form, Form::Named(..) | Form::Has(..) | Form::Described(..)));
        (self.size, self.depth, self.is_fixed) =
            self.parts().into_iter().chain(tests).chain(rivals).chain(&self.owner).fold(
                own,
                |(size, depth, is_fixed), part| {
                    (size + part.size, usize::max(depth, part.depth + 1), is_fixed && part.is_fixed)
                },
            );
        if self.size > MOST_PARTS || self.depth > MOST_NESTED {
            return Self::new(self.value, Form::Described(TOO_LONG.into(), Vec::new()), self.span, self.house_rule);
        }
        Rc::new(self)
    }
}

impl Item {
    /// An item that is added, and stands for nothing but itself.
    pub fn unnamed(derivation: Shared) -> Self {
        Self { derivation, name: None, is_subtracted: false }
    }
}

impl Piece {
    fn operand(&self) -> Option<&Shared> {
        if let Self::Operand(operand) | Self::Whole(operand) = self { Some(operand) } else { None }
    }
}

impl Condition {
    /// Its test, unless it is a remark.
    pub fn test(&self) -> Option<&Shared> {
        if let Self::Test { test, .. } = self { Some(test) } else { None }
    }
}

impl Form {
    /// The phrase of these pieces.
    pub fn phrase(pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self::Phrase(Phrase { pieces: pieces.into_iter().collect(), is_mechanical: false })
    }
}

/// Whether a value is 0, `none`, an empty list or an empty text.
pub(super) fn is_nothing(value: &Datum) -> bool {
    match value {
        Datum::Text(text) => text.is_empty(),
        _ => *value == Datum::Int(0) || value.items().is_empty(),
    }
}

/// Whether a value is a number or a roll.
pub(super) fn is_amount(value: &Datum) -> bool {
    matches!(value, Datum::Int(_) | Datum::Number(_) | Datum::Dice(_))
}
