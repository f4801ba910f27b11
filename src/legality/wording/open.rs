//! The sentences for what a character has still to give.

use super::Wording;
use crate::{
    diagnostic::{Code, Problem},
    eval::{Awaited, ChoiceSlot, Step},
    legality::{Balance, MissingLevels},
    program::{DefinitionId, PickId, Role},
    source::Span,
    suggest::enumeration,
};

impl Wording<'_, '_> {
    pub(super) fn unspent(&mut self, slot: ChoiceSlot, balance: &Balance, place: Span) -> Problem {
        let (name, left) = (self.evaluator.slot_name(slot), balance.left());
        let (left, budget) = (left.as_ref().unwrap_or(&balance.spent), &balance.budget);
        let message = match self.is_empty_single(slot, balance) {
            true => format!("{} has not chosen `{name}`", self.subject.name),
            false => format!("{} has {left} of {budget} left to spend on `{name}`", self.subject.name),
        };
        let (line, level) = (self.line_for(slot), self.evaluator.history.level);
        // The budget of a single choice says when it opens, which may be after the first level.
        let line = match self.evaluator.program[slot.choice].each_level || (self.is_single(slot) && level > 1) {
            true => format!("level {level} {{ {line} }}"),
            false => line,
        };
        Problem::warning(Code::OpenChoice, place, message)
            .help(format!("Write `{line}`. `rules options` lists what can be chosen."))
    }

    pub(super) fn unspent_earlier(&mut self, slot: ChoiceSlot, levels: &[(Step, Balance)], place: Span) -> Problem {
        let name = self.evaluator.slot_name(slot);
        let amount = match levels {
            [(_, balance)] if let Some(left) = balance.left() => format!("{left} of {}", balance.budget),
            _ => "something".into(),
        };
        let state = match levels.iter().all(|(_, balance)| self.is_empty_single(slot, balance)) {
            true => "not chosen".to_owned(),
            false => format!("{amount} left to spend on"),
        };
        let levels = MissingLevels::Levels(levels.iter().map(|(level, _)| *level).collect());
        let message = format!("{} has {state} `{name}`{}", self.subject.name, levels.in_words());
        let first = levels.first().unwrap_or(1);
        Problem::warning(Code::OpenChoice, place, message)
            .help(format!("Each level has a budget of its own. Write `level {first} {{ {} }}`.", self.line_for(slot)))
    }

    /// Whether a choice holds one pick, and no list.
    fn is_single(&self, slot: ChoiceSlot) -> bool {
        self.evaluator.program[slot.choice].ty().required().item().is_none()
    }

    fn is_empty_single(&self, slot: ChoiceSlot, balance: &Balance) -> bool {
        self.is_single(slot) && balance.spent == crate::number::Number::from(0)
    }

    /// The form of a line that makes a choice.
    fn line_for(&mut self, slot: ChoiceSlot) -> String {
        let value = if self.is_single(slot) { "…" } else { "[…]" };
        format!("{} = {value}", self.evaluator.slot_name(slot))
    }

    pub(super) fn not_given(
        &mut self,
        id: DefinitionId,
        whose: Option<PickId>,
        levels: &MissingLevels,
        place: Span,
    ) -> Problem {
        let program = self.evaluator.program;
        let (definition, name) = (&program[id], self.evaluator.awaited_name(Awaited::Value(id, whose, None)));
        let verb = if definition.choice().is_some() { "chosen" } else { "given" };
        let example = match (&definition.role, whose) {
            (Role::Option, Some(pick)) => {
                format!("{}({} = …)", program[self.evaluator.entry_of(pick)].about.name, definition.about.name)
            }
            _ => format!("{name} = …"),
        };
        let help = match (levels, levels.first()) {
            (MissingLevels::LevelZero, _) => {
                "Nothing is given for level 0. A formula that reads `before(…)` starts with `if level <= 1 then …`."
                    .to_owned()
            }
            (_, Some(level)) => format!("Write `level {level} {{ {example} }}`."),
            (_, None) => format!("Write `{example}`."),
        };
        let message = format!("{} has not {verb} `{name}`{}", self.subject.name, levels.in_words());
        Problem::warning(Code::OpenChoice, place, message).help(help)
    }
}

impl MissingLevels {
    /// " for levels 2 to 5", or nothing for what is not given at each level.
    pub fn in_words(&self) -> String {
        match self {
            Self::NotByLevel => String::new(),
            Self::LevelZero => " for level 0".into(),
            Self::Levels(levels) => match levels.as_slice() {
                [level] => format!(" for level {level}"),
                [first, _, .., last] if usize::from(last - first) + 1 == levels.len() => {
                    format!(" for levels {first} to {last}")
                }
                _ => format!(" for levels {}", enumeration(levels.iter().map(Step::to_string), "and")),
            },
        }
    }
}
