//! The sentences for actions, and for the lines that do them.

use itertools::Itertools;

use super::{Wording, not_allowed, type_error};
use crate::{
    check::finding::ActionFinding,
    diagnostic::{Code, Problem},
    program::{ActionId, BookId, DefinitionId, Owner, Role},
    source::Span,
    suggest::listing,
};

/// The most steps of a loop that are named.
const MOST_SHOWN: usize = 12;

impl Wording<'_> {
    pub(super) fn action(&self, span: Span, finding: &ActionFinding) -> Problem {
        let (program, text) = (self.program, self.quote(span));
        let name = |action: &ActionId| &program[*action].about.name;
        match finding {
            ActionFinding::Misplaced => not_allowed(
                span,
                "An action cannot stand here",
                "It stands at the top level, or directly in a kind or an entry.",
            ),
            ActionFinding::ChangesParameters(action) => type_error(
                span,
                format!("`{}` keeps its parameters", name(action)),
                format!(
                    "Write `action {}({})`. If this is something new, choose another name.",
                    name(action),
                    program.parameter_list(*action)
                ),
            )
            .related(program[*action].about.span, "declared here"),
            ActionFinding::Loop(circle) => self.circle_of_actions(span, circle),
            ActionFinding::AmendedTwice { action, first } => {
                Problem::error(Code::Duplicate, span, format!("This book changes `{}` twice", name(action)))
                    .note("this undoes the other")
                    .related(*first, "the other")
                    .help("Keep one of the two, or build on the other with `do previous()`.")
            }
            ActionFinding::Conflict { action, later, first, other } => {
                let [later, first] = [later, first].map(|book| program[*book].about.label());
                Problem::error(Code::Conflict, span, format!("Two house rules both change `{}`", name(action)))
                    .note(format!("{later} would undo the other"))
                    .related(*other, format!("{first} changes it here"))
                    .help(
                        "To settle it, build on the other with `do previous()`, or let one of the two `use` the \
                         other, so that its own rule wins.",
                    )
            }
            ActionFinding::Discards { action, owner, lost } => {
                let lost_name = program.action_path(*action, *owner);
                Problem::warning(Code::Discards, span, format!("This discards `{lost_name}`"))
                    .related(*lost, "no longer used")
                    .help("To build on what each entry does itself, write `do previous()`.")
            }
            ActionFinding::WithoutParentheses { needed } => {
                Problem::error(Code::Syntax, span, "An action has parentheses after its name")
                    .help(format!("Write `{text}({})`.", needed.join(", ")))
                    .certain_fix(Span { start: span.end, ..span }, "()")
                    .doubtful_if(!needed.is_empty())
            }
            ActionFinding::NoCall => not_allowed(
                span,
                format!("`{text}` is no action"),
                match self.source(span).ends_with(']') {
                    true => "In a test, the results of its dice come after `throws`: `do Fire.cast() throws [7]`.",
                    false => "Name one, as in `rest()`, `hurt(5)` or `Fire.cast()`.",
                },
            ),
            ActionFinding::OfNoPick { action } => type_error(
                span,
                format!("`{text}` is not one pick, so it has no action `{action}`"),
                format!("For each pick of a list, write `for x in list {{ do x.{action}() }}`."),
            ),
            ActionFinding::OfOptionalPick { action } => {
                Problem::error(Code::MaybeNone, span, format!("`{text}` may be `none`"))
                    .help(format!("Write `{text}?.{action}()`, which does nothing then."))
            }
            ActionFinding::MissingArguments { action, missing } => {
                let declared = program[*action].parameters.iter().map(|(about, _)| &about.name).join(", ");
                let message = format!("`{}` needs {}", name(action), listing(missing, "and"));
                type_error(span, message, format!("Give it in the parentheses: `{}({declared})`.", name(action)))
                    .related(program[*action].about.span, "declared here")
            }
            ActionFinding::NoPrevious => not_allowed(
                span,
                "There is no `previous` action here",
                "It stands in an amendment of an action that exists: `amend action rest() { do previous(); … }`.",
            ),
            ActionFinding::InFormula { name } => {
                Problem::error(Code::UnknownName, span, format!("`{name}` is an action, and a formula cannot do one"))
                    .help(format!("In an action or a test, give it a line of its own: `do {name}(…)`."))
            }
            ActionFinding::DiceNotThrown => {
                type_error(span, "These dice are not thrown yet", format!("To get a number, write `throw({text})`."))
                    .likely_fix(span, format!("throw({})", self.source(span)))
            }
            ActionFinding::ThrowOutsideAction => not_allowed(
                span,
                "`throw` stands only in an action",
                "A formula says what is rolled, as in `2d6 + 1`. For a number, read its `.mean`, `.min` or `.max`.",
            ),
            ActionFinding::ThrowNotOnce => not_allowed(
                span,
                "`throw` cannot stand here",
                "Throw the dice in a line of the action, and name the result: `let rolled = throw(d20)`.",
            ),
            ActionFinding::SetsLocal => not_allowed(
                span,
                format!("`{text}` names a value in this action, and cannot be changed"),
                format!("Name the new value with `let`. For an input with that name, write `sheet.{text}`."),
            ),
            ActionFinding::SetsComputed { definition, inputs } => self.sets_computed(span, *definition, inputs),
            ActionFinding::SetsEachLevel(definition) => not_allowed(
                span,
                format!("`{text}` is given at each level, so an action cannot set it"),
                "An action changes only what holds now. Declare another input for that, with `now` after its type.",
            )
            .related(program[*definition].about.span, "declared with `each level`"),
            ActionFinding::ReplacesListChoice => not_allowed(
                span,
                format!("`{text}` is a list choice, which an action changes only with `+=` and `-=`"),
                format!("To empty it, write `{text} -= {text}`."),
            ),
            ActionFinding::ChangesSingleValue { is_optional_number: true } => {
                not_allowed(span, format!("`{text}` may be `none`"), format!("Write `{text} = ({text} ?? 0) + …`."))
            }
            ActionFinding::ChangesSingleValue { .. } => not_allowed(
                span,
                format!("`{text}` holds one value, so nothing is added to it or taken away"),
                "Set it with `=`.",
            ),
            ActionFinding::ButtonWithArguments => not_allowed(
                span,
                "A button gives its action no arguments",
                "Write just the name, as in `do hurt`: the player is asked for the rest. For a fixed amount, declare \
                 an action of its own.",
            ),
            ActionFinding::DoOutsideTest => not_allowed(
                span,
                "`do` stands only in an action or a test",
                "A character's lines say how things are. `rules do` does an action, and writes down what came of it.",
            ),
            ActionFinding::DoInLevel => {
                not_allowed(span, "`do` is about now, and stands outside any level", "Move it after the closing `}`.")
            }
            ActionFinding::NothingDone => not_allowed(
                span,
                "This is about the last `do`, and there is none before it",
                "Do an action first, as in `do hurt(5)`.",
            ),
            ActionFinding::WithoutText => Problem::error(Code::Syntax, span, format!("`expect {text}` needs its text"))
                .help(format!("Write some of the words that the player reads: `expect {text} \"needs 4 MP\"`.")),
        }
    }

    fn sets_computed(&self, span: Span, definition: DefinitionId, inputs: &[DefinitionId]) -> Problem {
        let (what, help) = match (&self.program[definition].role, inputs) {
            (Role::Option, _) => {
                ("an option", "It says which pick this is. For what changes in play, declare an `input`.".into())
            }
            (Role::Level, _) => {
                ("that of the character's highest block", "An action changes only what holds now.".into())
            }
            (_, []) => (
                "computed",
                "An action sets only inputs and choices. Declare an input, and let the formula read it.".into(),
            ),
            _ => ("computed", format!("Set what it is computed from: {}.", self.definition_names(inputs, "or"))),
        };
        not_allowed(span, format!("`{}` is {what}, so an action cannot set it", self.quote(span)), help)
    }

    fn circle_of_actions(&self, span: Span, circle: &[(ActionId, Owner, Span)]) -> Problem {
        let names = circle.iter().map(|(action, owner, _)| self.program.action_path(*action, *owner)).collect_vec();
        let (action, owner, _) = circle[0];
        let help = match circle.len() {
            1 if self.program[action].versions.iter().skip(1).any(|version| version.span.contains(span)) => {
                "For what it did so far, write `do previous()`.".to_owned()
            }
            1 if owner != Owner::Sheet
                && !self.program.actions_named(Owner::Sheet, &self.program[action].about.name).is_empty() =>
            {
                format!("For the sheet's action of that name, write `do sheet.{}(…)`.", self.program[action].about.name)
            }
            1 => "An action may not do itself. To repeat lines, write `for i in 1..3 { … }`.".to_owned(),
            _ => {
                let shown = names.iter().take(MOST_SHOWN).chain(names.first()).join(" → ");
                format!("{shown}\nActions may not do each other in a circle.")
            }
        };
        let problem = Problem::error(Code::Loop, span, format!("`{}` does itself", names[0])).help(help);
        let later = circle.iter().zip(&names).zip(names.iter().cycle().skip(1)).skip(1).take(MOST_SHOWN);
        later.fold(problem, |problem, (((.., place), name), next)| {
            problem.related(*place, format!("`{name}` does `{next}`"))
        })
    }

    /// The help for an action that a holder lacks.
    pub(super) fn actions_there_are(&self, name: &str, holder: Owner, viewer: BookId) -> String {
        let program = self.program;
        let known =
            program.actions_of(holder, viewer).into_iter().map(|action| &program[action].about.name).collect_vec();
        let elsewhere = program.actions.iter().find(|it| it.about.name == name && program.sees(viewer, it.about.book));
        let narrower = |owner: &str| format!("`{owner}` has it. Ask first: `do x.{name}() when x is {owner}`.");
        match (elsewhere.map(|action| action.owner), holder) {
            (Some(Owner::Sheet), _) => format!("It is an action of the sheet. Write just `{name}(…)`."),
            (Some(Owner::Kind(kind)), Owner::Sheet) => {
                let entry = program[kind].entries.first().map_or("SomeEntry", |entry| &program[*entry].about.name);
                format!("It is an action of each `{}`. Say whose: `{entry}.{name}(…)`.", program[kind].about.name)
            }
            (Some(Owner::Entry(entry)), Owner::Sheet) => {
                format!("Say whose: `{}.{name}(…)`.", program[entry].about.name)
            }
            (Some(owner @ Owner::Kind(kind)), _) if program.reaches(holder, owner) => {
                narrower(&program[kind].about.name)
            }
            (Some(owner @ Owner::Entry(it)), _) if program.reaches(holder, owner) => narrower(&program[it].about.name),
            _ if !program.names.functions.get(name).is_empty() => {
                format!("`{name}` is a function, which changes nothing. To name its value, write `let x = {name}(…)`.")
            }
            _ if known.is_empty() => format!("To declare one, write `action {name}() {{ … }}`."),
            _ => crate::suggest::there_are(&known),
        }
    }

    /// The help for an amendment of an action that is not there.
    pub(super) fn instead_of_amending_action(&self, name: &str) -> String {
        match self.program.actions.iter().find(|action| action.about.name == name).map(|action| action.owner) {
            Some(Owner::Kind(kind)) => {
                let kind = &self.program[kind].about.name;
                format!("It is an action of each `{kind}`. Write `amend kind {kind} {{ action {name}(…) {{ … }} }}`.")
            }
            _ => "To declare a new action, leave out `amend`.".into(),
        }
    }
}
