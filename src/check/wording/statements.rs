//! The sentences for effects, grants and the lines of characters and tests.

use super::{Wording, not_allowed};
use crate::{
    check::finding::StatementFinding,
    diagnostic::{Code, Problem},
    program::{DefinitionId, Role},
    source::Span,
};

impl Wording<'_> {
    pub(super) fn statement(&self, span: Span, finding: &StatementFinding) -> Problem {
        let (program, text) = (self.program, self.quote(span));
        match finding {
            StatementFinding::NothingToRemove { is_effect } => {
                let what = if *is_effect { "effect on this value" } else { "requirement" };
                Problem::warning(Code::NotAllowed, span, format!("There is no {what} to remove"))
                    .help("`remove` drops only what this very kind, entry or choice declares.")
            }
            StatementFinding::RemoveOutsideAmend => not_allowed(
                span,
                "`remove` stands directly inside an `amend`",
                "Here, just delete the line that you do not want.",
            ),
            StatementFinding::NotInChoice => not_allowed(
                span,
                "This cannot stand in a choice",
                "A choice has `budget`, `cost` and `require`. Effects stand in an entry, a kind or a `rule`.",
            ),
            StatementFinding::NotInForBlock => not_allowed(
                span,
                "A `for` block repeats effects and requirements only",
                "To change a value, write an effect such as `x += 1` or `x := 1`.",
            ),
            StatementFinding::BonusTypeOnOtherEffect => {
                not_allowed(span, "Only `+=`, `-=` and `*=` have a type of bonus", "Leave out `as …`.")
            }
            StatementFinding::Unchangeable(id) => {
                let help = match program[*id].role {
                    Role::Copies | Role::Choice(_) => "To take a pick for the character, write `grant`.",
                    Role::Level => "Declare a value of your own, such as `caster_level = level`, and change that.",
                    _ => "It says which pick this is. Declare a field that reads it, and change that.",
                };
                not_allowed(span, format!("No effect can change `{text}`"), help)
            }
            StatementFinding::NoTarget { of_effect, fields } => {
                let (verb, parts) = if *of_effect { ("changed", "fields") } else { ("set", "inputs") };
                let help = match fields.as_deref() {
                    Some([]) => format!("It is an entry. Name one of its {parts}."),
                    Some(fields) => {
                        format!("It is an entry. Name one of its {parts}: {}.", self.field_paths(&text, fields))
                    }
                    None => "Name a value, such as `defense`, or a field of an entry, such as `Str.score`.".to_owned(),
                };
                not_allowed(span, format!("`{text}` cannot be {verb}"), help)
            }
            StatementFinding::CharacterWithoutBook { name, first_line, book } => {
                let book = book.unwrap_or("\"my_game.rules\"");
                Problem::error(Code::UnknownName, span, format!("Nothing says which game `{name}` is for"))
                    .related(*first_line, "no book is loaded that has these names")
            .help(format!(
                "Name the book at the top of the file, as in `use {book}`. `rules books` lists the bundled ones."
            ))
            }
            StatementFinding::NestedBlock => {
                not_allowed(span, "Blocks cannot stand inside each other", "Close the other block with `}` first.")
            }
            StatementFinding::ExpectOutsideTest => {
                not_allowed(span, "`expect` stands only in a test", "Write `test \"a title\" for Name { expect … }`.")
            }
            StatementFinding::ExpectInLevel => not_allowed(
                span,
                "`expect` is about now, and stands outside any level",
                "For a level's value, read `per_level(x)[3]`.",
            ),
            StatementFinding::ChangesSingleValue => not_allowed(
                span,
                format!("`{text}` holds one value, so nothing is added to it or taken away"),
                "Set it with `=`.",
            ),
            StatementFinding::SetsSharedInput(input) => {
                let about = &program[*input].about;
                Problem::warning(Code::SharedInput, span, format!("This sets `{}` for all picks of the entry", about.name))
                    .note("the options make no difference here")
                    .related(about.span, "all picks share it")
                    .help("To give each pick its own, write `each pick` after the input's type. Or else leave out the options here.")
            }
            StatementFinding::SetsLevel => not_allowed(
                span,
                "`level` is not set like this",
                "A character's level is that of its highest block, such as `level 3 { … }`. A command takes \
                 `--at-level 3`.",
            ),
            StatementFinding::SetsOption(option) => {
                let help = format!("Give it where the entry is taken: `Entry({} = …)`.", program[*option].about.name);
                not_allowed(span, format!("`{text}` is an option"), help)
            }
            StatementFinding::SetsComputed { inputs } => not_allowed(
                span,
                format!("`{text}` is computed, so a character cannot set it"),
                self.inputs_instead(&text, inputs),
            ),
        }
    }

    /// Advice on what can be set in place of a computed value or field.
    fn inputs_instead(&self, written: &str, inputs: &[DefinitionId]) -> String {
        if inputs.is_empty() {
            return format!(
                "A character sets only inputs and choices. To add to this for every character of the file, write an \
                 effect outside the character: `rule Gift {{ {written} += 1 }}`."
            );
        }
        let whose = written.rsplit_once('.').map_or("", |(whose, _)| whose);
        format!("It can set {}.", self.field_paths(whose, inputs))
    }
}
