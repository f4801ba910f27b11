//! The error for values that depend on each other, whether the checker finds them or a character does.

use itertools::Itertools;

use super::{DefinitionId, Program};
use crate::{
    diagnostic::{Code, Problem},
    source::Span,
};

/// One value of a loop.
pub(crate) struct LoopStep {
    pub definition: DefinitionId,
    /// The value as a formula would name it, such as `Str.score`.
    pub name: String,
    /// Where it reads the next one.
    pub reads_at: Span,
}

impl Program {
    /// The error for a loop of at least one step. It stands on the first declared value.
    pub fn loop_problem(&self, mut steps: Vec<LoopStep>) -> Problem {
        const MOST_SHOWN: usize = 12;
        let declared = |step: &LoopStep| {
            let about = &self[step.definition].about;
            (about.book == Default::default(), about.book, about.span, step.name.clone())
        };
        let first = steps.iter().map(declared).position_min().unwrap_or_default();
        steps.rotate_left(first);
        let (first, about) = (&steps[0], &self[steps[0].definition].about);
        let shown = steps.iter().take(MOST_SHOWN).map(|step| step.name.as_str());
        let more = (steps.len() > MOST_SHOWN).then(|| format!("({} more)", steps.len() - MOST_SHOWN));
        let circle = shown.chain(more.as_deref()).chain([first.name.as_str()]).join(" → ");
        let advice = match (&self[first.definition].role, steps.len()) {
            (super::Role::Function(_), _) => "A function may not call itself. Use `sum` or a list with `for`.",
            (_, 1) => {
                "A formula says what a value is, so it cannot read that value. An effect may read `base(…)`, \
                 an amendment `previous`, and any formula `before(…)` for the level before."
            }
            _ => "One of these has to be worked out without the next. `base(…)` reads a value before its bonuses.",
        };
        let span = if about.book == Default::default() { first.reads_at } else { about.span };
        let problem = Problem::error(Code::Loop, span, format!("`{}` depends on itself", first.name));
        let pairs = steps.iter().zip(steps.iter().cycle().skip(1)).take(MOST_SHOWN).zip(1..);
        pairs.fold(problem.help(format!("{circle}\n{advice}")), |problem, ((step, next), number)| {
            problem.related(step.reads_at, format!("{number}. `{}` reads `{}`", step.name, next.name))
        })
    }
}
