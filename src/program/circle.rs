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
        let is_function = matches!(self[first.definition].role, super::Role::Function(_));
        let help = match steps.len() {
            1 if is_function => "A function may not call itself. Use `sum` or `product` of a list with `for`.".into(),
            1 => self.advice_on_reading_itself(first),
            _ if is_function => format!("{circle}\nFunctions may not call each other in a circle."),
            _ => format!(
                "{circle}\nOne of these has to be worked out without the next. `base(…)` reads a value before its bonuses."
            ),
        };
        let span = if about.book == Default::default() { first.reads_at } else { about.span };
        let problem = Problem::error(Code::Loop, span, format!("`{}` depends on itself", first.name));
        let pairs = steps.iter().zip(steps.iter().cycle().skip(1)).take(MOST_SHOWN).zip(1..);
        pairs.fold(problem.help(help), |problem, ((step, next), number)| {
            let verb = if matches!(self[next.definition].role, super::Role::Function(_)) { "calls" } else { "reads" };
            let note = match steps.len() {
                1 => format!("`{}` {verb} itself here", step.name),
                _ => format!("{number}. `{}` {verb} `{}`", step.name, next.name),
            };
            problem.related(step.reads_at, note)
        })
    }

    /// What to write in place of a value's own name, which depends on where that stands.
    fn advice_on_reading_itself(&self, step: &LoopStep) -> String {
        let definition = &self[step.definition];
        let name = &definition.about.name;
        let namesakes = self.names.values.get(name).iter().filter(|_| definition.owner == super::Owner::Sheet);
        let mut older =
            namesakes.filter(|(book, id)| *id != step.definition && self.sees(definition.about.book, *book));
        if definition.effects().iter().any(|effect| self[*effect].clause.span.contains(step.reads_at)) {
            let written = crate::text::shorten(self.sources.text(step.reads_at), 40);
            format!(
                "An effect cannot read the value that it changes. `base({written})` is that value before any bonus."
            )
        } else if definition.amendments().iter().any(|(_, formula)| self[*formula].span.contains(step.reads_at)) {
            format!("In an amendment, the formula so far is `previous`. Write that in place of `{name}`.")
        } else if older.next().is_some() {
            format!(
                "To build on the book's formula, amend it and read `previous`, as in `amend {name} = previous + 1`."
            )
        } else {
            format!(
                "A formula says what a value is, so it cannot read that value. To add to it, write an effect, as in \
                 `rule MyRule {{ {} += 1 }}`. For what it was a level earlier, write `before({name})`.",
                step.name
            )
        }
    }
}
