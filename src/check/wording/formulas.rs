//! The sentences for parts of formulas that may not stand where they do.

use super::{Wording, not_allowed};
use crate::{
    check::{
        finding::{ConstantPlace, FormulaFinding, LevelUse},
        lower::is_built_in_function,
    },
    diagnostic::{Code, Problem},
    program::Type,
    source::Span,
};

impl Wording<'_> {
    pub(super) fn formula(&self, span: Span, finding: &FormulaFinding) -> Problem {
        match finding {
            FormulaFinding::NameReadsItself => {
                Problem::warning(Code::Loop, span, "This `name` reads itself, so it has no value")
                    .note("sheets show the label instead")
                    .help("For the name so far, write `previous`, as in `name = \"{previous} of fire\"`.")
            }
            FormulaFinding::CountBeforeEntry { count, entry } => {
                Problem::error(Code::TypeMismatch, span, "The number of copies comes after the entry")
                    .help(format!("Write `{} * {}`.", self.quote(*entry), self.quote(*count)))
                    .likely_fix(span, format!("{} * {}", self.source(*entry), self.source(*count)))
            }
            FormulaFinding::OrderOfRolls => {
                not_allowed(span, "`by` puts a list in order, and this makes no list", "Leave out `by` and its key.")
            }
            FormulaFinding::ReadsSheet(place) => {
                let what = match place {
                    ConstantPlace::TableKey => "A table's key",
                    ConstantPlace::CharacterLine => "A character's line",
                    ConstantPlace::OptionDefault => "An option's default",
                };
                let help = "It may use entries, functions and arithmetic, but not the values of the sheet.";
                not_allowed(span, format!("{what} cannot read `{}`", self.quote(span)), help)
                    .note("this depends on the character")
            }
            FormulaFinding::NeedsLevels(used) => {
                let what = match used {
                    LevelUse::EachLevel => "`each level`",
                    LevelUse::LevelBlock => "A `level` block",
                    LevelUse::PerLevel => "`per_level`",
                    LevelUse::Before => "`before`",
                };
                not_allowed(
                    span,
                    format!("{what} needs a book with levels"),
                    "Add a line such as `levels 1..20` to the book.",
                )
            }
            FormulaFinding::NoPrevious => not_allowed(
                span,
                "There is no `previous` formula here",
                "It stands in an amendment of a value that exists: `amend defense = previous + 1`.",
            ),
            FormulaFinding::NoPreviousBudget => {
                not_allowed(span, "This choice had no budget before", "Write the whole budget, without `previous`.")
            }
            FormulaFinding::GivenNoInput(id) => {
                let help = "`given` sets inputs only: what is declared with `input`.";
                not_allowed(span, format!("`{}` is not an input", self.quote(span)), help)
                    .related(self.program[*id].about.span, "declared here")
            }
            FormulaFinding::ArgumentTwice { name } => {
                Problem::error(Code::Duplicate, span, format!("`{name}` is given twice"))
                    .help("Arguments without a name come first.")
            }
            FormulaFinding::NoFields { owner, ty, field } => {
                let (text, field) = (self.quote(*owner), field.as_str());
                let message = format!("`{text}` is {}, which has no field `{field}`", self.program.type_in_words(ty));
                let help = match ty.required() {
                    Type::List(_) if ["count", "length", "size", "len"].contains(&field) => {
                        format!("Write `count({text})`.")
                    }
                    Type::List(_) if is_built_in_function(field) => format!("Write `{field}({text})`."),
                    Type::List(_) => format!("To read it of each item, write `[x.{field} for x in {text}]`."),
                    _ => "Only entries and dice have fields.".to_owned(),
                };
                Problem::error(Code::UnknownField, span, message).help(help)
            }
            FormulaFinding::RollIsNeverNumber => {
                Problem::error(Code::TypeMismatch, span, "These dice never equal a number")
                    .note("this compares the odds of both sides, and rolls nothing")
                    .help(format!("For how likely it is, write `chance({})`.", self.quote(span)))
            }
            FormulaFinding::ListsTooDeep(limit) => {
                Problem::error(Code::Limit, span, format!("This list is past the limit of {limit}"))
            }
        }
    }
}
