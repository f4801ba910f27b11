//! The sentences for declarations that cannot stand as they are.

use super::{Wording, loops::circle_problem, not_allowed, type_error};
use crate::{
    check::finding::{DeclarationFinding, HowToAmend, LackPlace},
    diagnostic::{Code, Problem},
    program::{DefinitionId, EntryId, Role},
    source::Span,
    syntax,
};

impl Wording<'_> {
    pub(super) fn declaration(&self, span: Span, finding: &DeclarationFinding) -> Problem {
        let program = self.program;
        let twice = |message: String, first: &Span| {
            Problem::error(Code::Duplicate, span, message).note("the second time").related(*first, "the first time")
        };
        match finding {
            DeclarationFinding::DeclaredTwice { name, first } => twice(format!("`{name}` is declared twice"), first)
                .help("Keep one of the two, or give this one another name."),
            DeclarationFinding::SecondFormula { name, first, effect } => {
                let effect = effect.as_ref().map_or_else(|| "+= 1".into(), |effect| self.effect(effect));
                twice(format!("`{name}` is declared twice"), first).help(format!(
                    "Lines are not run from top to bottom: a value has one formula. Keep one of the two, or change the \
                     value with an effect, as in `rule MyRule {{ {name} {effect} }}`."
                ))
            }
            DeclarationFinding::GivenTwice { definition, first } => {
                twice(format!("`{}` is given twice", program[*definition].about.name), first)
                    .help("Keep one of the two.")
            }
            DeclarationFinding::Hides { name, older, book, amend } => {
                let message = format!("`{name}` hides the `{name}` of {}", program[*book].about.label());
                Problem::warning(Code::Hides, span, message)
                    .note("this is a new, separate declaration")
                    .related(*older, "that book goes on using its own")
                    .help(self.advice_to_amend(name, *amend))
            }
            DeclarationFinding::HidesBuiltIn { name } => {
                let help = match name.as_str() {
                    "max_copies" => "To set the built-in field, leave out the type: `max_copies = 3`.",
                    _ => "Choose another name, unless you never need the built-in one.",
                };
                Problem::warning(Code::Hides, span, format!("`{name}` hides the built-in `{name}`")).help(help)
            }
            DeclarationFinding::PreviousWithoutAmend { name, statement } => {
                let help = format!("To change the book's rule, start the line with `amend`: `amend {name} = …`.");
                not_allowed(span, "`previous` stands only in an amendment", help)
                    .note(format!("this would declare a new `{name}`"))
                    .likely_fix(Span { end: statement.start, ..*statement }, "amend ")
            }
            DeclarationFinding::BookLineNotFirst => not_allowed(
                span,
                "A `book` line must be the first of its file",
                "Move it to the top, or remove it: a file has at most one.",
            ),
            DeclarationFinding::LevelsTwice { first } => {
                Problem::error(Code::Duplicate, span, "`levels` is declared twice")
                    .related(*first, "declared here")
                    .help("Keep one of the two.")
            }
            DeclarationFinding::LevelsOfOtherBook { first } => {
                Problem::warning(Code::Hides, span, "Another book declares `levels` already")
                    .related(*first, "declared here")
                    .help("To change them, write `amend levels`.")
            }
            DeclarationFinding::LevelsNotFromOne => {
                not_allowed(span, "Levels start at 1", "Write `levels 1..20`, or `levels 1..` for no last level.")
            }
            DeclarationFinding::TooManyLevels(limit) => {
                Problem::error(Code::Limit, span, format!("This is past the limit of {limit}"))
            }
            DeclarationFinding::KindNamedAsKeyword { name } => not_allowed(
                span,
                format!("A kind cannot be called `{name}`"),
                format!("`{name}` starts a statement, so no entry could be declared. Choose another name."),
            ),
            DeclarationFinding::KindIsOwnParent(kind) => {
                Problem::error(Code::Loop, span, format!("The kind `{}` is its own parent", program[*kind].about.name))
                    .help("A kind cannot be a child of itself, or of one of its own child kinds.")
            }
            DeclarationFinding::KindsTooDeep(limit) => {
                let message = format!("These kinds are children of each other past the limit of {limit}");
                Problem::error(Code::Limit, span, message)
            }
            DeclarationFinding::OptionOfSheet => not_allowed(
                span,
                "An `option` belongs in a kind or an entry",
                "What a character gives for the whole sheet is an `input`.",
            ),
            DeclarationFinding::NowAndEachLevel => not_allowed(
                span,
                "This cannot be both `now` and `each level`",
                "`now` is for what changes in play, and `each level` for what is given anew at every level. Leave out one.",
            ),
            DeclarationFinding::NowOnInherited(id) => not_allowed(
                span,
                format!("`{}` belongs to play for all that have it, or for none", self.program[*id].about.name),
                "Write `now` where it is declared, or in an `amend` of that kind.",
            ),
            DeclarationFinding::EachPickOfSheet => not_allowed(
                span,
                "`each pick` belongs to an input in a kind or an entry",
                "Leave it out, or move this input into the kind whose picks each have one.",
            ),
            DeclarationFinding::EachPickAndEachLevel => {
                not_allowed(span, "This cannot be both `each pick` and `each level`", "Leave out one of the two.")
            }
            DeclarationFinding::EachPickOnInherited(id) => not_allowed(
                span,
                format!("`{}` is given for each pick in all entries that have it, or in none", program[*id].about.name),
                "Write `each pick` where the input is declared, or in an `amend` of that kind.",
            ),
            DeclarationFinding::EachLevelOnComputed => not_allowed(
                span,
                "Only inputs and choices are given at `each level`",
                "For a value at each level, use `per_level(…)` where you read it.",
            ),
            DeclarationFinding::AllowedOnComputed => not_allowed(
                span,
                "Only inputs, options and choices have an `in`",
                "To limit a computed value, use `clamp(…)`, or a `require` in a `rule`.",
            ),
            DeclarationFinding::ChoiceOfNoKind => {
                let help = "Write `feat` for exactly one, `feat?` for at most one, or `[feat]` for any number. \
                            A number or a text that the character gives is an `input`.";
                type_error(span, "A choice takes entries of a kind", help)
            }
            DeclarationFinding::NoFormula { name } => {
                Problem::error(Code::MissingField, span, format!("`{name}` has no formula"))
                    .help(format!("Write `{name} = …`, or `input {name}: …` if the character gives it."))
            }
            DeclarationFinding::NoTypeOrValue { name, role } => {
                let word = match role {
                    syntax::Role::Input => "input ",
                    syntax::Role::Option => "option ",
                    syntax::Role::Formula | syntax::Role::Let => "",
                };
                Problem::error(Code::NeedsType, span, format!("`{name}` needs a type or a value"))
                    .help(format!("Write `{word}{name}: Int`, say, or `{word}{name} = 0`."))
            }
            DeclarationFinding::GivenNoValue { name } => {
                Problem::error(Code::MissingField, span, format!("`{name}` is given no value"))
                    .help(format!("Write `{name} = …`."))
            }
            DeclarationFinding::CannotBeGiven(id) => {
                let name = &program[*id].about.name;
                let help = match program[*id].role {
                    Role::Copies => {
                        "It counts how often the pick is taken. To limit that, set `max_copies`.".to_owned()
                    }
                    Role::Entry => "It is always the bare entry.".to_owned(),
                    Role::Level => {
                        "It is the character's level. To change the last one, write `amend levels 1..30`.".to_owned()
                    }
                    _ => format!("It is a choice. Write `amend choice {name} {{ … }}`."),
                };
                not_allowed(span, format!("`{name}` cannot be given a formula"), help)
            }
            DeclarationFinding::MissingFields { place, entries, fields } => {
                self.missing_fields(span, *place, entries, fields)
            }
            DeclarationFinding::TypeUnknown { definition, is_list } => {
                let name = &program[*definition].about.name;
                let (what, example) = if *is_list { ("a list of", "[Int]") } else { ("when it is not `none`", "Int?") };
                Problem::error(Code::NeedsType, span, format!("Nothing says what `{name}` is {what}"))
                    .help(format!("Write its type, as in `{name}: {example}`."))
            }
            DeclarationFinding::TypeDependsOnItself(id) => {
                let name = &program[*id].about.name;
                let head = if matches!(program[*id].role, Role::Function(_)) {
                    format!("fn {name}(…)")
                } else {
                    name.to_string()
                };
                Problem::error(Code::NeedsType, span, format!("The type of `{name}` depends on itself"))
                    .help(format!("Write its type, as in `{head}: Int = …`."))
            }
            DeclarationFinding::ChainTooLong { first, limit } => Problem::error(
                Code::Limit,
                span,
                format!("`{}` is past the limit of {limit}", program[*first].about.name),
            ),
            DeclarationFinding::Loop(circle) => circle_problem(program, circle),
        }
    }

    /// The help for a declaration that hides a used book's.
    pub(super) fn advice_to_amend(&self, name: &str, how: HowToAmend) -> String {
        let amendment = match how {
            HowToAmend::Value => format!("write `amend {name} = …`"),
            HowToAmend::Input => format!("write `amend input {name}`"),
            HowToAmend::Choice => format!("write `amend choice {name}`"),
            HowToAmend::Field => format!("amend it without a type: `{name} = …`"),
            HowToAmend::Function => format!("write `amend fn {name}`"),
            HowToAmend::Kind => format!("write `amend kind {name}`"),
            HowToAmend::Entry(kind) => {
                format!("write `amend {0} {name}` or `replace {0} {name}`", self.program[kind].about.name)
            }
            HowToAmend::Table => format!("write `amend table {name}`"),
            HowToAmend::Grid => format!("write `amend grid {name}`"),
            HowToAmend::Section => format!("write `amend section {name}`"),
            HowToAmend::Action => format!("write `amend action {name}`"),
            HowToAmend::Character => "use `--set` or a `test … for` it".into(),
        };
        format!("To change the book's rule, {amendment}. If this is something new, choose another name.")
    }

    fn missing_fields(&self, span: Span, place: LackPlace, entries: &[EntryId], fields: &[DefinitionId]) -> Problem {
        let program = self.program;
        let (entry, field) = (&program[entries[0]], &program[fields[0]]);
        let (name, ty, kind) = (&field.about.name, program.type_name(field.ty()), &program[entry.kind].about.name);
        let names = self.definition_names(fields, "and");
        let optional = format!("give `{name}` a default in the kind, or the type `{ty}?`");
        let (message, help) = match place {
            LackPlace::Entry => {
                (format!("`{}` does not give {names}", entry.about.name), format!("Add `{name} = …` to it."))
            }
            LackPlace::Cell => (
                format!("The `{name}` of `{}` is empty", entry.about.name),
                format!("Fill it in. If it may be empty, {optional}."),
            ),
            LackPlace::Header => (format!("This table has no column for {names}"), format!("Add one, or {optional}.")),
            LackPlace::NewField => {
                let lacking = self.entry_names(entries, "and");
                let problem = Problem::error(
                    Code::MissingField,
                    span,
                    format!("The new field `{name}` is not given by {lacking}"),
                );
                return problem.help(format!("Give it a default, as in `{name}: {ty} = …`, or the type `{ty}?`."));
            }
        };
        let problem = Problem::error(Code::MissingField, span, message).help(help);
        problem.related(field.about.span, format!("every {kind} needs this"))
    }
}
