//! What the judge finds, as facts. [`super::Wording`] makes the sentences.

use super::PickRequirement;
use crate::{
    diagnostic::{Code, Problem},
    eval::{ChoiceSlot, Chosen, Fault, LineMistake, Step, WorldId},
    number::Number,
    program::{Datum, DefinitionId, FormulaId, GrantId, PickId},
    source::Span,
};

/// Something that is wrong with a character, or still open. Its picks and worlds are those of the character's graph.
#[derive(Clone, Debug)]
pub(crate) enum Finding {
    /// A line of the character cannot be carried out.
    Line(LineMistake),
    /// Computing a value met this error.
    NotComputed(Problem),
    /// A choice takes a copy that is banned, or outside its `in`.
    PickNotAllowed { copy: Chosen, restriction: Restriction },
    /// An input or an option has an item that is banned, or outside its `in`.
    ValueNotAllowed {
        definition: DefinitionId,
        whose: Option<PickId>,
        item: Datum,
        step: Step,
        restriction: Restriction,
        place: Span,
    },
    /// This is the first copy beyond its pick's `max_copies`.
    TooManyCopies { copy: Chosen, most: i64 },
    /// A requirement fails.
    Unmet { failure: FailedRequirement, occasion: Occasion, place: Span },
    /// A choice has spent more than it may at this step.
    OverBudget { choice: DefinitionId, owner: Option<PickId>, step: Step, balance: Balance, place: Span },
    /// A choice has spent less than it may in the end.
    Unspent { choice: DefinitionId, owner: Option<PickId>, balance: Balance, place: Span },
    /// A choice with a fresh budget at each level has spent less than it may at these levels before the last.
    UnspentEarlier { choice: DefinitionId, owner: Option<PickId>, levels: Vec<(Step, Balance)>, place: Span },
    /// A copy is paid for, and adds nothing to what this grant gives already.
    AlreadyGranted { copy: Chosen, grant: GrantId, giver: PickId },
    /// These picks qualify only through each other, once a step has given up what the first of them needed.
    CircleAfterGivingUp { step: Step, given_up: Vec<PickId>, circle: Vec<PickId>, place: Span },
    /// An input, an exactly-one choice or an option has no value, and something waits for it.
    NotGiven { definition: DefinitionId, whose: Option<PickId>, levels: MissingLevels, place: Span },
    /// An owned copy is its own owner, or holds it through these picks.
    HoldsItself { copy: Chosen, through: Vec<PickId> },
    /// A line is for a pick that is taken at no step. `other` is a pick of the same entry that is taken.
    NotTaken { owner: PickId, other: Option<PickId>, place: Span },
    /// A grant's condition is unknown.
    GrantWaits { unknown: Fault, place: Span },
    /// The `warn` at `line` says this.
    Advice { text: String, pick: PickId, line: Span, place: Span },
    /// Computing a `warn` met this error.
    AdviceNotComputed(Problem),
}

/// What rules an item out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Restriction {
    /// The `remove` line at this place.
    Ban(Span),
    /// The formula after `in`, as it is in this world for this pick.
    Allowed { formula: FormulaId, world: WorldId, whose: Option<PickId> },
}

/// A requirement that fails in a world.
#[derive(Clone, Debug)]
pub(crate) struct FailedRequirement {
    pub asked: PickRequirement,
    pub world: WorldId,
    /// The locals of the first turns in which it fails. There is at least one.
    pub turns: Vec<Vec<Datum>>,
}

/// Why a requirement was asked.
#[derive(Clone, Debug)]
pub(crate) enum Occasion {
    /// This copy is chosen.
    Taking(Chosen),
    /// This copy is chosen, and qualifies only through these others, which in turn need it.
    Circle { copy: Chosen, others: Vec<PickId> },
    /// It is a `rule`'s, and is asked of the finished character.
    Finished,
    /// It is asked at each level, and this is the first at which it fails.
    EachLevel(Step),
    /// It was met only through these picks, which this step gives up. The first of them is of `choice`.
    GivingUp { step: Step, choice: ChoiceSlot, given_up: Vec<PickId> },
}

/// What a choice has spent, and what it may.
#[derive(Clone, Debug)]
pub(crate) struct Balance {
    pub spent: Number,
    pub budget: Number,
}

/// The levels at which a value is missing.
#[derive(Clone, Debug)]
pub(crate) enum MissingLevels {
    /// It is not given at each level.
    NotByLevel,
    /// Only level 0, for which nothing can be given.
    LevelZero,
    /// These, in rising order. There is at least one.
    Levels(Vec<Step>),
}

impl Balance {
    /// What may still be spent; negative if the budget is overspent.
    pub fn left(&self) -> Option<Number> {
        self.budget.subtract(&self.spent).ok()
    }

    /// Whether more is spent than may be.
    pub fn is_overspent(&self) -> bool {
        self.spent > self.budget
    }
}

impl MissingLevels {
    /// The first level at which the value can be given.
    pub fn first(&self) -> Option<Step> {
        if let Self::Levels(levels) = self { levels.first().copied() } else { None }
    }
}

impl Finding {
    /// The code of its diagnostic.
    pub fn code(&self) -> Code {
        match self {
            Self::Line(mistake) => mistake.code(),
            Self::NotComputed(problem) => problem.code,
            Self::PickNotAllowed { .. } | Self::ValueNotAllowed { .. } => Code::NotAllowed,
            Self::TooManyCopies { .. } | Self::AlreadyGranted { .. } => Code::TooManyCopies,
            Self::Unmet { .. } | Self::CircleAfterGivingUp { .. } => Code::Requirement,
            Self::OverBudget { .. } => Code::OverBudget,
            Self::HoldsItself { .. } => Code::Loop,
            Self::NotTaken { .. } => Code::NotTaken,
            Self::Advice { .. } | Self::AdviceNotComputed(_) => Code::Advice,
            Self::Unspent { .. } | Self::UnspentEarlier { .. } | Self::NotGiven { .. } | Self::GrantWaits { .. } => {
                Code::OpenChoice
            }
        }
    }

    /// Whether it makes the character illegal. Otherwise it is a doubt, advice, or something that is still open.
    pub fn is_error(&self) -> bool {
        !self.is_open()
            && self.code() != Code::Advice
            && !matches!(self, Self::AlreadyGranted { .. } | Self::CircleAfterGivingUp { .. } | Self::NotTaken { .. })
    }

    /// Whether it is something that the character has still to give.
    pub fn is_open(&self) -> bool {
        self.code() == Code::OpenChoice
    }

    /// Where it is reported.
    pub fn place(&self) -> Span {
        match self {
            Self::Line(mistake) => mistake.place(),
            Self::NotComputed(problem) | Self::AdviceNotComputed(problem) => problem.span,
            Self::PickNotAllowed { copy, .. }
            | Self::TooManyCopies { copy, .. }
            | Self::HoldsItself { copy, .. }
            | Self::AlreadyGranted { copy, .. } => copy.span,
            Self::ValueNotAllowed { place, .. }
            | Self::Unmet { place, .. }
            | Self::OverBudget { place, .. }
            | Self::Unspent { place, .. }
            | Self::UnspentEarlier { place, .. }
            | Self::CircleAfterGivingUp { place, .. }
            | Self::NotGiven { place, .. }
            | Self::NotTaken { place, .. }
            | Self::Advice { place, .. }
            | Self::GrantWaits { place, .. } => *place,
        }
    }

    /// The copy that cannot be taken, if that is what it says.
    pub fn refused_copy(&self) -> Option<&Chosen> {
        match self {
            Self::PickNotAllowed { copy, .. }
            | Self::HoldsItself { copy, .. }
            | Self::Unmet { occasion: Occasion::Taking(copy) | Occasion::Circle { copy, .. }, .. } => Some(copy),
            _ => None,
        }
    }

    /// The step at which it arises, if it belongs to one.
    pub fn step(&self) -> Option<Step> {
        match self {
            Self::Line(mistake) => mistake.step(),
            Self::TooManyCopies { copy, .. } | Self::AlreadyGranted { copy, .. } => Some(copy.step()),
            Self::UnspentEarlier { levels, .. } => levels.first().map(|(level, _)| *level),
            Self::ValueNotAllowed { step, .. }
            | Self::OverBudget { step, .. }
            | Self::CircleAfterGivingUp { step, .. }
            | Self::Unmet { occasion: Occasion::EachLevel(step) | Occasion::GivingUp { step, .. }, .. } => Some(*step),
            Self::NotGiven { levels, .. } => levels.first(),
            _ => self.refused_copy().map(Chosen::step),
        }
    }
}
