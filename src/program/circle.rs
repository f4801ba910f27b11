//! Values that depend on each other, whether the checker finds them or a character does.

use itertools::Itertools;

use super::{DefinitionId, Program};
use crate::source::Span;

/// One value of a loop.
pub(crate) struct LoopStep {
    pub definition: DefinitionId,
    /// The value as a formula would name it, such as `Str.score`.
    pub name: String,
    /// Where it reads the next one.
    pub reads_at: Span,
}

/// A loop of values.
pub(crate) struct Circle {
    /// Where it is reported.
    pub span: Span,
    /// At least one, from the first declared value on.
    pub steps: Vec<LoopStep>,
    /// Where the first step reads the next.
    pub reading: SelfReading,
}

/// Where a value reads what leads back to itself.
#[derive(Clone, Copy)]
pub(crate) enum SelfReading {
    InEffect,
    InAmendment,
    /// In its formula, while a used book has a value of the same name.
    HidingOlder,
    InFormula,
}

impl Program {
    /// The loop of these steps, of which there is at least one.
    pub fn circle(&self, mut steps: Vec<LoopStep>) -> Circle {
        let declared = |step: &LoopStep| {
            let about = &self[step.definition].about;
            (about.book == Default::default(), about.book, about.span, step.name.clone())
        };
        let first = steps.iter().map(declared).position_min().unwrap_or_default();
        steps.rotate_left(first);
        let (first, about) = (&steps[0], &self[steps[0].definition].about);
        let span = if about.book == Default::default() { first.reads_at } else { about.span };
        Circle { span, reading: self.self_reading(first), steps }
    }

    fn self_reading(&self, step: &LoopStep) -> SelfReading {
        let definition = &self[step.definition];
        let name = &definition.about.name;
        let namesakes = self.names.values.get(name).iter().filter(|_| definition.owner == super::Owner::Sheet);
        let mut older =
            namesakes.filter(|(book, id)| *id != step.definition && self.sees(definition.about.book, *book));
        if definition.effects().iter().any(|effect| self[*effect].clause.span.contains(step.reads_at)) {
            SelfReading::InEffect
        } else if definition.amendments().iter().any(|(_, formula)| self[*formula].span.contains(step.reads_at)) {
            SelfReading::InAmendment
        } else if older.next().is_some() {
            SelfReading::HidingOlder
        } else {
            SelfReading::InFormula
        }
    }
}
