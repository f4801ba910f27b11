//! The sentences for values that are of another type than their place needs.

use super::{Wording, type_error};
use crate::{
    check::{
        finding::{Alternatives, Finding, Mismatch, TypeFinding},
        lower::numeric_domain,
    },
    diagnostic::{Code, Problem},
    program::Type,
    source::Span,
    syntax::{Infix, is_name},
    words::counted,
};

impl Wording<'_> {
    pub(super) fn wrong_type(&self, span: Span, finding: &TypeFinding) -> Problem {
        let (program, text) = (self.program, self.quote(span));
        let words = |ty: &Type| program.type_in_words(ty);
        let error = |message: &str| Problem::error(Code::TypeMismatch, span, message);
        let compares = |left, right| error(&format!("This compares {} with {}", words(left), words(right)));
        match finding {
            TypeFinding::Mismatch(mismatch) => self.mismatch(span, mismatch),
            TypeFinding::MaybeNone { field, ty } => self.maybe_none(span, field.as_deref(), ty),
            TypeFinding::NeedsRounding { is_constant: true, .. } if text.ends_with('%') => {
                needs_rounding(span).note("a percentage is a plain fraction: 50% is 1/2").help(
                    "Multiply by it and say how to round, as in `floor(speed * 50%)`. An effect that gives half as \
                     much again is `speed *= 150%`.",
                )
            }
            TypeFinding::NeedsRounding { divides, .. } => {
                let also = if *divides { " `//` divides and rounds down in one step." } else { "" };
                needs_rounding(span)
                    .note("say how to round this")
                    .help(format!("`floor({text})` rounds down, `ceil(…)` up, and `round(…)` to the nearest.{also}"))
                    .likely_fix(span, format!("floor({})", self.source(span)))
            }
            TypeFinding::EachNeedsRounding => {
                needs_rounding(span).help("Round each number with `floor(…)`, `ceil(…)` or `round(…)`.")
            }
            TypeFinding::Disagreement { among, earlier, found } => {
                let what = match among {
                    Alternatives::Items => "items of this list",
                    Alternatives::Branches => "branches of this `if`",
                    Alternatives::Fallbacks => "sides of this `??`",
                    Alternatives::Keys => "keys of this table",
                    Alternatives::Cells => "cells of this column",
                    Alternatives::Arguments(function) => &format!("arguments of `{function}`"),
                };
                let help = format!("What comes before it is {}. All must be of one type.", words(earlier));
                type_error(span, format!("The {what} are of different types"), help).note(self.this_is(found))
            }
            TypeFinding::KeyWithoutOrder(found) => {
                let help = match found.innermost() {
                    Type::Dice => "Dice have no order. Order by their `.mean`.",
                    _ => "`none` has no place in an order. Say what stands for it, as in `by s.level ?? 0`.",
                };
                type_error(span, "A list cannot be put in order by this", help).note(self.this_is(found))
            }
            TypeFinding::ShownIsNoNumber { word, found } => {
                let help = match found {
                    Type::Dice => "Dice have a `.mean` and a `.max`.".to_owned(),
                    Type::List(_) if *word == "of" => format!("For the number of its items, write `count({text})`."),
                    _ => format!("Leave out `{word}`, or show a number."),
                };
                type_error(span, format!("`{word}` is for numbers"), help).note(self.this_is(found))
            }
            TypeFinding::NotAList(found) => {
                let help = match found {
                    Type::Dice => {
                        "A roll is named only inside `roll(…)` or `chance(…)`: `roll(r + 1 for r in d20)`. \
                        There, `for p in pool(8d6)` makes `p` the list of what each die shows."
                    }
                    Type::Int => &format!("To count up to it, write `1..{text}`."),
                    _ => "A list stands in brackets: `[a, b]`.",
                };
                type_error(span, "This should be a list", help).note(self.this_is(found))
            }
            TypeFinding::OpenRange => error("This range needs both of its ends").help(
                "An end may be left open only after `in`, in a table's keys, and in the faces that dice are judged by.",
            ),
            TypeFinding::IfOnDice => error("An `if` on dice can only choose between conditions")
                .help("Name the roll: `chance((if r > 10 then a else b) > 3 for r in d20)`."),
            TypeFinding::WrongOperands { operator, sign, left, right, culprit } => {
                let sign = self.source(*sign);
                let help = self
                    .operand_advice(*operator, left, right, culprit)
                    .unwrap_or_else(|| format!("`{sign}` works on numbers."));
                type_error(span, format!("`{sign}` does not work on {} and {}", words(left), words(right)), help)
            }
            TypeFinding::ComparesDice => error("Dice cannot be compared: they are a roll not yet made").help(format!(
                "For the odds, write `chance({text})`. For a number, read their `.mean`, `.min` or `.max`."
            )),
            TypeFinding::ComparesUnordered { left, right } => {
                compares(left, right).help("Only numbers, texts and entries have an order.")
            }
            TypeFinding::ComparesListWithItem { left, right, list, item, equality } => {
                let [list, item] = [list, item].map(|side| self.quote(*side));
                compares(left, right).help(match equality {
                    true => format!("To ask whether it is in the list, write `{item} in {list}`."),
                    false => format!("For the number of its items, write `count({list})`."),
                })
            }
            TypeFinding::ComparesUnlike { left, right, culprit } => compares(left, right)
                .help(self.problem(culprit).help.unwrap_or_else(|| "Both sides must be of one type.".into())),
            TypeFinding::IsOnNoEntry(found) => error("`is` asks which entry or kind something is")
                .help(format!("To compare {}, write `==`.", words(found)))
                .likely_fix(span, "=="),
            TypeFinding::GrantsNoEntry(found) => error("Only entries can be granted").note(self.this_is(found)),
            TypeFinding::EffectOnNoNumber(found) => {
                error(&format!("This effect needs a number, and `{text}` is {}", words(found)))
                    .help(format!("To replace it, write `{text} := …`."))
            }
            TypeFinding::WholeRow(table) => error("A whole row of a table is no value")
                .help(format!("Say which column: `{}`.", self.lookup_example(*table))),
            TypeFinding::SeveralPositions => error("A list takes one position, as in `list[1]`"),
            TypeFinding::WrongKeyCount { table, keys } => {
                error(&format!("`{}` takes {}", program[*table].about.name, counted(*keys as u64, "key", "keys")))
                    .help(format!("Write `{}`.", self.lookup_example(*table)))
            }
        }
    }

    /// The note under a value of the wrong type.
    pub(super) fn this_is(&self, found: &Type) -> String {
        format!("this is {}", self.program.type_in_words(found))
    }

    fn mismatch(&self, span: Span, Mismatch { found, needed, is_constant, fields, choices }: &Mismatch) -> Problem {
        let (program, text) = (self.program, self.quote(span));
        let message = format!("This should be {}", program.type_in_words(needed.required()));
        let problem = Problem::error(Code::TypeMismatch, span, message).note(self.this_is(found));
        let help = match (found, needed.required()) {
            (Type::Dice, Type::Int | Type::Number) => {
                "Dice are a roll not yet made. Read their `.min`, `.max` or `.mean`, or give this place the type \
                 `Dice`."
                    .into()
            }
            (Type::Event, _) => {
                "Inside `chance(…)`, a comparison of dice can be joined by `and`, `or` and `not`. To use what was \
                 rolled, name the roll: `chance(… for r in d20)`."
                    .into()
            }
            (Type::Text, Type::Entry(..) | Type::Int | Type::Number | Type::Dice | Type::Bool)
                if text.starts_with('"') =>
            {
                let bare = text.trim_matches('"').replace(' ', "");
                let fits = is_name(&bare) == matches!(needed.required(), Type::Entry(..));
                let problem = problem.help("Only a text stands in quotes. Leave them out.");
                return if fits && !bare.is_empty() { problem.likely_fix(span, bare) } else { problem };
            }
            (Type::Entry(..), Type::Text) => format!("For its label write `{text}.name`. A text stands in quotes."),
            (Type::Entry(..), Type::Bool) => format!("To ask whether it is taken, write `has({text})`."),
            (Type::Entry(..), Type::Int | Type::Number | Type::Dice) if fields.is_empty() => {
                format!("For how many times it is taken, write `{text}.copies`.")
            }
            (Type::Entry(..), Type::Int | Type::Number | Type::Dice) => {
                format!("Read one of its fields, such as {}.", self.field_paths(&text, fields))
            }
            (Type::Int | Type::Number | Type::Dice | Type::Bool, Type::Text) => {
                format!("To show it as a text, write `\"{{{text}}}\"`.")
            }
            (Type::Entry(..), Type::Entry(..)) if !choices.is_empty() => {
                format!("`{text}` can be chosen in {}.", self.definition_names(choices, "or"))
            }
            (Type::Int | Type::Number, Type::Bool) if *is_constant => "Write `true` or `false`.".into(),
            (Type::Int | Type::Number, Type::Bool) => {
                format!("Compare it with something, as in `{text} >= 1`.")
            }
            (Type::Optional(_), Type::Bool) => format!("To ask whether there is one, write `{text} != none`."),
            (Type::Bool, Type::Int | Type::Number) => format!("Write `if {text} then 1 else 0`."),
            (Type::Optional(inner), _) if **inner == Type::Nothing => {
                format!("Only an optional type, such as `{}?`, may be `none`.", program.type_name(needed))
            }
            (_, Type::List(item)) if program.serves(found, item) => {
                return problem
                    .help(format!("A list stands in brackets: `[{text}]`."))
                    .likely_fix(span, format!("[{}]", self.source(span)));
            }
            (Type::List(item), Type::Int | Type::Number | Type::Dice) if program.serves(item, needed) => {
                format!("To add its items up, write `sum({text})`.")
            }
            (Type::List(item), _) if program.serves(item, needed) => {
                "There is room for only one here. Name one, without brackets, or take `first(…)` of the list.".into()
            }
            _ => return problem,
        };
        problem.help(help)
    }

    fn maybe_none(&self, span: Span, field: Option<&str>, ty: &Type) -> Problem {
        let text = self.quote(span);
        let instead = match ty.required() {
            Type::Bool => "false",
            Type::Text => "\"\"",
            Type::List(_) => "[]",
            Type::Entry(kind, _) => {
                self.program[*kind].entries.first().map_or("…", |entry| self.program[*entry].about.name.as_str())
            }
            _ => "0",
        };
        let field = field.map(|field| format!("?.{field}")).unwrap_or_default();
        let fallback = format!("({text}{field} ?? {instead})");
        Problem::error(Code::MaybeNone, span, format!("`{text}` may be `none`"))
            .note("there may be nothing here")
            .help(format!("Say what counts then, as in `{fallback}`, or ask first: `if {text} != none then … else …`."))
    }

    fn operand_advice(&self, operator: Infix, left: &Type, right: &Type, culprit: &Finding) -> Option<String> {
        let advice = match (left, right) {
            (Type::Text, _) | (_, Type::Text) => "To build a text, put values in braces inside it: `\"Sir {title}\"`.",
            (Type::Dice, Type::Int) if operator == Infix::Divide => {
                "Dice stay whole. Write `//` to divide and round down."
            }
            (Type::Dice, _) | (_, Type::Dice) if numeric_domain(left).and(numeric_domain(right)).is_some() => {
                "Dice take `+`, `-`, `*` and `//` with whole numbers: half again is `dice * 3 // 2`. For a number, read \
                 their `.mean`, `.min` or `.max`."
            }
            (Type::List(_), _) | (_, Type::List(_)) if operator == Infix::Add => {
                "`+` joins two lists of one type. Put a single item in brackets, or add a list up with `sum(…)`."
            }
            (Type::Entry(..), Type::Int) if operator == Infix::Multiply => {
                "`Entry * 3` stands only in a list. For a number, read one of the entry's fields."
            }
            _ => return self.problem(culprit).help,
        };
        Some(advice.into())
    }
}

fn needs_rounding(span: Span) -> Problem {
    Problem::error(Code::NeedsRounding, span, "This may be a fraction, but a whole number is needed")
}
