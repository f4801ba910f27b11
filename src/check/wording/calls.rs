//! The sentences for arguments that a function or an entry does not take.

use itertools::Itertools;
use smol_str::SmolStr;

use super::{Wording, type_error};
use crate::{
    check::{
        finding::{CallFinding, Callee},
        lower::{BUILT_IN_FUNCTIONS, THROW},
    },
    diagnostic::{Code, Problem},
    program::{Role, Type},
    source::Span,
    suggest::listing,
    words::counted,
};

pub(super) const RANDOM_TABLE_HELP: &str = "A random table has dice as its first header.";

impl Wording<'_> {
    pub(super) fn call(&self, span: Span, finding: &CallFinding) -> Problem {
        let program = self.program;
        let wrong_items = |name: &str, wanted: &str, found: &Type, example: &str| {
            let help = format!("Say what to take of each item, as in `{example}`.");
            type_error(span, format!("`{name}` needs a list of {wanted}"), help).note(self.this_is(found))
        };
        match finding {
            CallFinding::NotCallable => {
                let text = self.quote(span);
                let help = format!(
                    "Leave the parentheses out. To multiply, write `{text} * (…)`; for so many dice, `({text})d6`."
                );
                type_error(span, format!("`{text}` is a value, and takes no arguments"), help)
            }
            CallFinding::MissingArguments { function, missing } => {
                let about = &program[*function].about;
                let declared =
                    if let Role::Function(declared) = &program[*function].role { &declared[..] } else { &[] };
                let help =
                    format!("Write `{}({})`.", about.name, declared.iter().map(|(about, _)| &about.name).join(", "));
                type_error(span, format!("`{}` needs {} too", about.name, listing(missing, "and")), help)
                    .related(about.span, "declared here")
            }
            CallFinding::TooManyArguments { callee, names, given } => {
                let takes = match names.len() {
                    0 => "no arguments".into(),
                    count => counted(count as u64, "argument", "arguments"),
                };
                let message = format!("`{}` takes {takes}, not {given}", self.callee(*callee).0);
                type_error(span, message, self.arguments_taken(*callee, names)).note("one too many")
            }
            CallFinding::WrongArguments { built_in } => {
                let name = built_in.as_str();
                let usage = BUILT_IN_FUNCTIONS
                    .iter()
                    .chain([&THROW])
                    .find(|(known, _)| *known == name)
                    .map_or(name, |(_, usage)| usage);
                let lists = if usage.ends_with("(list)") {
                    format!(" A list stands in brackets: `{name}([a, b])`.")
                } else {
                    String::new()
                };
                type_error(span, format!("`{name}` does not take these arguments"), format!("Write `{usage}`.{lists}"))
            }
            CallFinding::CountsConditions => type_error(
                span,
                "This would count the false ones too",
                "Put the condition after `if`: `count(x for x in list if condition)`.",
            ),
            CallFinding::ItemsMaybeNone => Problem::error(Code::MaybeNone, span, "Some of these may be `none`")
                .help("Say what counts then, as in `x ?? 0`, or leave them out with `if x != none`."),
            CallFinding::NeedsConditions { built_in, found } => {
                wrong_items(built_in, "conditions", found, "any(x > 3 for x in list)")
            }
            CallFinding::NeedsNumbers { built_in, found } => {
                wrong_items(built_in, "numbers", found, &format!("{built_in}(x.weight for x in list)"))
            }
            CallFinding::HasOfNoEntry(found) => {
                type_error(span, "`has` asks about one entry", "Write its name without quotes, as in `has(Dodge)`.")
                    .note(self.this_is(found))
            }
            CallFinding::AllOfConditions => type_error(
                span,
                "`all` lists the entries of a kind",
                "To ask whether a condition holds for each, write `every(…)`.",
            ),
            CallFinding::BaseOfNoValue => {
                type_error(span, "`base` takes one value or field", "Write `base(defense)` or `base(Str.score)`.")
            }
            CallFinding::RollWithoutName => type_error(
                span,
                "`roll` names a roll, to use it more than once",
                "Write `roll(r + r for r in d6)`. Plain dice need no `roll`: just write `1d6 + 2`.",
            ),
            CallFinding::NotARandomTable(table) => {
                type_error(span, format!("`{}` is not a random table", program[*table].about.name), RANDOM_TABLE_HELP)
            }
        }
    }

    /// The name of what is given arguments, and the word for one of those that it takes.
    pub(super) fn callee(&self, callee: Callee) -> (&str, &'static str) {
        match callee {
            Callee::Function(function) => (&self.program[function].about.name, "parameter"),
            Callee::Action(action) => (&self.program[action].about.name, "parameter"),
            Callee::Entry(entry) => (&self.program[entry].about.name, "option"),
        }
    }

    pub(super) fn arguments_taken(&self, callee: Callee, names: &[SmolStr]) -> String {
        match names {
            [] => format!("It has no {}s.", self.callee(callee).1),
            _ => format!("It takes {}.", listing(names, "and")),
        }
    }
}
