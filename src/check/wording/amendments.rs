//! The sentences for amendments that cannot be made, or that disagree.

use itertools::Itertools;

use super::{Wording, not_allowed, type_error};
use crate::{
    check::{
        amendments::AmendedThing,
        finding::{AmendmentFinding, WrittenRole},
    },
    diagnostic::{Code, Problem},
    program::{Owner, Role},
    source::Span,
};

impl Wording<'_> {
    pub(super) fn amendment(&self, span: Span, finding: &AmendmentFinding) -> Problem {
        let program = self.program;
        match finding {
            AmendmentFinding::NoLevels => Problem::error(Code::UnknownName, span, "No book has `levels` to amend")
                .help("To give characters levels, leave out `amend`."),
            AmendmentFinding::ChangesParent => {
                not_allowed(span, "An amendment cannot change a kind's parent", "Leave out `is …`.")
            }
            AmendmentFinding::NotAChoice { name } => {
                not_allowed(span, format!("`{name}` is not a choice"), "Leave out the word `choice`.")
            }
            AmendmentFinding::NotChosenEachLevel { name } => {
                not_allowed(span, format!("`{name}` is not chosen at each level"), "Leave out `each level`.")
            }
            AmendmentFinding::WrongTableWord { name, is_grid } => {
                let word = if *is_grid { "grid" } else { "table" };
                not_allowed(span, format!("`{name}` is a {word}"), format!("Write `amend {word}`."))
            }
            AmendmentFinding::ChangesRole { definition, name, role } => {
                let role = match role {
                    WrittenRole::Input => "an input",
                    WrittenRole::Option => "an option",
                    WrittenRole::EachLevelInput => "an `each level` input",
                };
                let help = format!("It cannot become one. To give it another formula, write `{name} = …`.");
                not_allowed(span, format!("`{name}` is not {role}"), help)
                    .related(program[*definition].about.span, "declared here")
            }
            AmendmentFinding::ChangesParameters(function) => {
                let about = &program[*function].about;
                let declared =
                    if let Role::Function(declared) = &program[*function].role { &declared[..] } else { &[] };
                let list =
                    declared.iter().map(|(about, ty)| format!("{}: {}", about.name, program.type_name(ty))).join(", ");
                let message = format!("An amendment keeps the parameters of `{}`", about.name);
                type_error(span, message, format!("Write `amend fn {}({list}) = …`.", about.name))
                    .related(about.span, "declared here")
            }
            AmendmentFinding::ChangesType(id) => {
                let (about, ty) = (&program[*id].about, program[*id].ty());
                let message = format!("`{}` is {}, and keeps that type", about.name, program.type_in_words(ty));
                type_error(span, message, "Leave the type out here.").related(about.span, "declared here")
            }
            AmendmentFinding::Twice { thing, first } => {
                Problem::error(Code::Duplicate, span, format!("This book changes `{}` twice", self.amended_name(thing)))
                    .note("this undoes the other")
                    .related(*first, "the other")
                    .help("Keep one of the two.")
            }
            AmendmentFinding::Conflict { thing, later, first, other, has_formula } => {
                let name = self.amended_name(thing);
                let [later, first] = [later, first].map(|book| program[*book].about.label());
                let build_on = if *has_formula { "build on the other with `previous`, or " } else { "" };
                Problem::error(Code::Conflict, span, format!("Two house rules both change `{name}`"))
                    .note(format!("{later} would undo the other"))
                    .related(*other, format!("{first} changes it here"))
                    .help(format!(
                        "To settle it, {build_on}let one of the two `use` the other, so that its own rule wins, or \
                         write a third book that uses both and amends `{name}`."
                    ))
            }
            AmendmentFinding::Discards { field, entries, formula } => {
                let (field, entries) = (&program[*field].about.name, self.entry_names(entries, "and"));
                Problem::warning(Code::Discards, span, format!("This discards the own `{field}` of {entries}"))
                    .related(program[*formula].span, "no longer used")
                    .help("To build on each entry's own formula, read `previous`.")
            }
        }
    }

    fn amended_name(&self, thing: &AmendedThing) -> String {
        let program = self.program;
        match thing {
            AmendedThing::Formula(id, Owner::Entry(entry)) => {
                format!("{}.{}", program[*entry].about.name, program[*id].about.name)
            }
            AmendedThing::Cell(id, _) if let Some(table) = program[*id].table() => {
                program[table].about.name.to_string()
            }
            AmendedThing::Formula(id, _)
            | AmendedThing::Allowed(id, _)
            | AmendedThing::Type(id, _)
            | AmendedThing::Cell(id, _) => program[*id].about.name.to_string(),
            AmendedThing::Body(entry) => program[*entry].about.name.to_string(),
            AmendedThing::Levels => "levels".into(),
        }
    }
}
