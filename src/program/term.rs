//! Formulas after checking: every name is resolved, and every operator knows its operands' types.

use std::sync::Arc;

use super::{Datum, DefinitionId, EntryId, FormulaId, KindId, TableId};
use crate::{dice::Keep, number::Number, source::Span, syntax::Infix};

/// A checked formula or a part of one.
#[derive(Debug)]
pub(crate) struct Term {
    pub span: Span,
    pub kind: TermKind,
}

/// The forms of a [`Term`].
#[derive(Debug)]
pub(crate) enum TermKind {
    Constant(Datum),
    /// A parameter, or a name bound by `let` or `for`, by its position in the formula's frame.
    Local(usize),
    This,
    /// A value of the sheet.
    Read(DefinitionId),
    /// A field of an entry; `none` if the entry is.
    Field(Box<Term>, DefinitionId),
    /// A character, by its name.
    Character(Arc<super::NamedCharacter>),
    /// What follows the dot after a character; `none` if the character is.
    OfCharacter(Box<Term>, Box<super::Member>),
    /// `base(x)`, with the entry if `x` is a field.
    Base(Option<Box<Term>>, DefinitionId),
    /// The formula that this one amends, with these arguments.
    Previous(Vec<Term>),
    /// An empty cell: what the entry's kind gives for the field.
    KindDefault(FormulaId),
    Call(DefinitionId, Vec<Term>),
    /// A column of a table, or a grid, at these keys.
    Lookup(DefinitionId, Vec<Term>),
    /// A column of an unnamed table.
    Match(Box<Term>, Vec<(KeyRange, Term)>),
    /// An entry with one argument, or none, for each of its options.
    Pick(EntryId, Vec<Option<Term>>),
    Builtin(Builtin, Vec<Term>),
    All(KindId),
    Taken(KindId),
    IsKind(Box<Term>, KindId),
    /// `roll_on(table)`
    RollOn(TableId),
    Text(Vec<Term>),
    Dice(Box<Term>, i64, Keep, bool),
    List(Vec<Term>),
    /// `Entry * 3`, which stands only as an item of a list.
    Repeat(Box<Term>, Box<Term>),
    /// `item when condition`, which stands only as an item of a list.
    Conditional(Box<Term>, Box<Term>),
    /// An item and the key after its `by`, which stand only as the item of a comprehension.
    Keyed(Box<Term>, Box<Term>),
    Comprehension(Box<Term>, Vec<Generator>),
    /// `roll(item for r in dice)`
    Roll(Box<Term>, Vec<Generator>),
    /// `chance(item for r in dice)`, or `chance(item)` without generators.
    Chance(Box<Term>, Vec<Generator>),
    Range(Box<Term>, Box<Term>),
    /// `value in low..high`, and whether the value must be whole, as it must for the operator.
    Within(Box<Term>, Option<Box<Term>>, Option<Box<Term>>, bool),
    Index(Box<Term>, Box<Term>),
    Negate(Domain, Box<Term>),
    Not(Box<Term>),
    Chain(Box<Term>, Vec<Step>),
    If(Vec<(Term, Term)>, Box<Term>),
    Let(Box<Term>, Box<Term>),
    PerLevel(Arc<Closure>),
    Before(Box<Term>),
    Given(Box<Term>, Vec<Setting>),
    /// A formula whose error is already reported.
    Broken,
}

/// `for name in list`, which binds the next local, or `if condition`.
#[derive(Debug)]
pub(crate) enum Generator {
    For(Term),
    If(Term),
}

/// An operator with its right operand.
#[derive(Debug)]
pub(crate) struct Step {
    pub operator: Infix,
    pub domain: Domain,
    pub operand: Term,
}

/// What an operator works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    Int,
    Number,
    Dice,
    List,
    /// Dice inside `chance(…)`, or conditions on them: the result is a probability.
    Event,
    Other,
}

/// A formula that is computed at other levels, with the locals that it reads.
#[derive(Debug)]
pub(crate) struct Closure {
    pub body: Term,
    pub captured: Vec<usize>,
}

/// `input = value` or `Entry.input = value`.
#[derive(Debug)]
pub(crate) struct Setting {
    pub entry: Option<Term>,
    pub input: DefinitionId,
    pub value: Term,
}

/// The keys that a row or a column of a table holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum KeyRange {
    One(Datum),
    /// Numbers from the first to the second; either end may be open.
    Between(Option<Number>, Option<Number>),
}

impl KeyRange {
    /// Whether the key is among these.
    pub fn holds(&self, key: &Datum) -> bool {
        match self {
            Self::One(own) => own == key,
            Self::Between(low, high) => key.number().is_some_and(|key| {
                low.as_ref().is_none_or(|low| *low <= key) && high.as_ref().is_none_or(|high| key <= *high)
            }),
        }
    }

    /// The lowest and the highest key, if the keys are numbers; an open end is `None`.
    pub fn bounds(&self) -> Option<(Option<Number>, Option<Number>)> {
        match self {
            Self::One(key) => key.number().map(|key| (Some(key.clone()), Some(key))),
            Self::Between(low, high) => Some((low.clone(), high.clone())),
        }
    }

    /// Whether some key is among both.
    pub fn overlaps(&self, other: &Self) -> bool {
        let Some((own, theirs)) = self.bounds().zip(other.bounds()) else { return self == other };
        let reaches = |low: &Option<Number>, high: &Option<Number>| {
            low.as_ref().zip(high.as_ref()).is_none_or(|(low, high)| low <= high)
        };
        reaches(&own.0, &theirs.1) && reaches(&theirs.0, &own.1)
    }
}

/// The built-in functions whose arguments are ordinary values, and the fields of dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Floor,
    Ceil,
    Round,
    Abs(Domain),
    Mod,
    Min(Domain),
    Max(Domain),
    Clamp(Domain),
    Sum(Domain),
    Product(Domain),
    Count,
    Any,
    Every,
    First,
    Last,
    Sort,
    Distinct,
    IndexOf,
    Join,
    Signed,
    Has,
    /// An optional as a list of one item or none.
    Present,
    /// `taken(Entry)`
    PicksOf,
    /// `throw(dice)`, which stands only in an action.
    Throw,
    MakeDice,
    DiceMin,
    DiceMax,
    DiceMean,
    DiceCount,
    DiceSides,
    /// `x.dice`
    DiceAlone,
    DiceFlat,
    Reroll,
    Explode,
    Successes,
    /// `pool(dice)`, which stands only after the `in` of `chance` or `roll`. Its value is the dice.
    Pool,
    /// A range of faces. Its value is a list whose one item is the list of its two ends, each `none` if it is open.
    FaceRange,
    LargestSet,
    LongestRun,
}

impl Builtin {
    /// Whether it makes a roll out of dice and faces.
    pub fn makes_dice(self) -> bool {
        matches!(self, Self::MakeDice | Self::Reroll | Self::Explode | Self::Successes)
    }

    /// Whether it works on dice and faces, or finds sets or runs.
    pub fn is_for_pools(self) -> bool {
        use Builtin::{Explode, FaceRange, LargestSet, LongestRun, Pool, Reroll, Successes};
        matches!(self, Reroll | Explode | Successes | Pool | FaceRange | LargestSet | LongestRun)
    }
}

impl Term {
    /// A term.
    pub fn new(span: Span, kind: TermKind) -> Self {
        Self { span, kind }
    }

    /// The bare entry that this is, if it is a constant.
    pub fn constant_entry(&self) -> Option<EntryId> {
        if let TermKind::Constant(Datum::Pick(pick)) = self.kind { Some(EntryId(pick.0)) } else { None }
    }
}
