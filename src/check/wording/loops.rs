//! The error for values that depend on each other, whether the checker finds them or a character does.

use itertools::Itertools;

use crate::{
    diagnostic::{Code, Problem},
    program::{Circle, LoopStep, Program, Role, SelfReading},
    text::shorten,
};

/// The most steps of a loop that are named.
const MOST_SHOWN: usize = 12;

/// The error for a loop of at least one step.
pub(crate) fn loop_problem(program: &Program, steps: Vec<LoopStep>) -> Problem {
    circle_problem(program, &program.circle(steps))
}

pub(super) fn circle_problem(program: &Program, Circle { span, steps, reading }: &Circle) -> Problem {
    let first = &steps[0];
    let shown = steps.iter().take(MOST_SHOWN).map(|step| step.name.as_str());
    let more = (steps.len() > MOST_SHOWN).then(|| format!("({} more)", steps.len() - MOST_SHOWN));
    let circle = shown.chain(more.as_deref()).chain([first.name.as_str()]).join(" → ");
    let is_function = |step: &LoopStep| matches!(program[step.definition].role, Role::Function(_));
    let help = match steps.len() {
        1 if is_function(first) => {
            "A function may not call itself. Use `sum` or `product` of a list with `for`.".into()
        }
        1 => advice_on_reading_itself(program, first, *reading),
        _ if is_function(first) => format!("{circle}\nFunctions may not call each other in a circle."),
        _ => format!(
            "{circle}\nOne of these has to be worked out without the next. `base(…)` reads a value before its bonuses."
        ),
    };
    let problem = Problem::error(Code::Loop, *span, format!("`{}` depends on itself", first.name));
    let pairs = steps.iter().zip(steps.iter().cycle().skip(1)).take(MOST_SHOWN).zip(1..);
    pairs.fold(problem.help(help), |problem, ((step, next), number)| {
        let verb = if is_function(next) { "calls" } else { "reads" };
        let note = match steps.len() {
            1 => format!("`{}` {verb} itself here", step.name),
            _ => format!("{number}. `{}` {verb} `{}`", step.name, next.name),
        };
        problem.related(step.reads_at, note)
    })
}

/// What to write in place of a value's own name.
fn advice_on_reading_itself(program: &Program, step: &LoopStep, reading: SelfReading) -> String {
    let name = &program[step.definition].about.name;
    match reading {
        SelfReading::InEffect => {
            let written = shorten(program.sources.text(step.reads_at), 40);
            format!(
                "An effect cannot read the value that it changes. `base({written})` is that value before any bonus."
            )
        }
        SelfReading::InAmendment => {
            format!("In an amendment, the formula so far is `previous`. Write that in place of `{name}`.")
        }
        SelfReading::HidingOlder => {
            format!(
                "To build on the book's formula, amend it and read `previous`, as in `amend {name} = previous + 1`."
            )
        }
        SelfReading::InFormula => format!(
            "A formula says what a value is, so it cannot read that value. To add to it, write an effect, as in \
             `rule MyRule {{ {} += 1 }}`. For what it was a level earlier, write `before({name})`.",
            step.name
        ),
    }
}
