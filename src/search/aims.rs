//! What is asked of a character besides being legal.

use itertools::Itertools;

use crate::{
    api::{Character, Error, ErrorKind},
    builder::keys::declared_as,
    diagnostic::{Code, Problem},
    program::{Builtin, DefinitionId, EntryId, Role, Term, TermKind, Type},
    source::Sources,
    suggest,
};

/// A formula to make as high or as low as can be.
#[derive(Clone)]
pub(crate) enum Goal {
    Highest(String),
    Lowest(String),
}

/// The checked formulas and names of a search.
#[derive(Default)]
pub(super) struct Aims {
    /// What has to hold.
    pub conditions: Vec<Term>,
    /// A number that is to be high.
    pub goal: Option<Term>,
    /// Whether it is to be low instead.
    pub prefers_less: bool,
    /// The inputs that may be set although no budget limits them, each of one entry or of all.
    pub varied: Vec<(DefinitionId, Option<EntryId>)>,
}

impl Aims {
    /// Checks what was typed. The character learns the texts, so that messages can show them.
    pub fn new(
        character: &mut Character,
        conditions: &[String],
        goal: Option<&Goal>,
        varied: &[String],
    ) -> Result<Self, Error> {
        let conditions = conditions.iter().map(|text| condition(character, text)).try_collect()?;
        let varied = varied.iter().map(|name| inputs_named(character, name)).flatten_ok().try_collect()?;
        let prefers_less = matches!(goal, Some(Goal::Lowest(_)));
        let flag = if prefers_less { "--minimize" } else { "--maximize" };
        let goal = goal.map(|goal| number(character, flag, goal.formula())).transpose()?;
        Ok(Self { conditions, goal, prefers_less, varied })
    }

    /// The entries that the conditions name.
    pub fn named_entries(&self) -> Vec<EntryId> {
        let mut named = Vec::new();
        self.conditions.iter().for_each(|condition| super::space::add_named_entries(condition, &mut named));
        named
    }

    /// The goal and the conditions.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.conditions.iter().chain(&self.goal)
    }
}

impl Goal {
    /// The formula, as it was typed.
    pub fn formula(&self) -> &str {
        let (Self::Highest(formula) | Self::Lowest(formula)) = self;
        formula
    }
}

fn condition(character: &mut Character, text: &str) -> Result<Term, Error> {
    match character.formula_like("--require", text, Some(&Type::Bool))? {
        (term, Type::Bool) => Ok(term),
        (term, ty @ Type::Entry(..)) => {
            let help = format!("To ask for a pick, write `has({})`.", text.trim());
            Err(wrong_type(character, &term, &ty, "true or false", help))
        }
        (term, ty) => Err(wrong_type(character, &term, &ty, "true or false", "Compare it, as in `hp >= 30`.".into())),
    }
}

/// A goal. A roll counts by its mean.
fn number(character: &mut Character, flag: &str, text: &str) -> Result<Term, Error> {
    match character.formula_like(flag, text, None)? {
        (term, Type::Dice) => Ok(Term::new(term.span, TermKind::Builtin(Builtin::DiceMean, vec![term]))),
        (term, ty) if matches!(ty.required(), Type::Int | Type::Number) => Ok(term),
        (term, ty) => {
            let help = match ty {
                Type::Bool => "What has to hold goes after `--require`.",
                _ => "Name a number or a roll, such as `defense` or `count(feats)`.",
            };
            Err(wrong_type(character, &term, &ty, "a number", help.into()))
        }
    }
}

fn wrong_type(character: &Character, term: &Term, ty: &Type, needed: &str, help: String) -> Error {
    let message = format!("This is {}, but {needed} is needed", character.rulebook().program().type_in_words(ty));
    Error::new(
        ErrorKind::Invalid,
        [Problem::error(Code::TypeMismatch, term.span, message).help(help).locate(character.sources())],
    )
}

/// The inputs that `might`, `Str.base` or `base` means.
fn inputs_named(character: &Character, name: &str) -> Result<Vec<(DefinitionId, Option<EntryId>)>, Error> {
    let program = character.rulebook().program();
    let is_input = |id: &DefinitionId| matches!(program[*id].role, Role::Input);
    let fields = || program.ids().filter(is_input).filter(|id| program[*id].about.name == name);
    let found = match declared_as(program, name).filter(|(id, _)| is_input(id)) {
        Some(input) => vec![input],
        None => fields().map(|id| (id, None)).collect(),
    };
    if !found.is_empty() {
        return Ok(found);
    }
    let known = program.ids().filter(is_input).map(|id| program[id].about.name.as_str());
    let help = match suggest::nearest(name, known) {
        Some(meant) => format!("Did you mean `{meant}`?"),
        None => "Name an input of the sheet, one entry's as in `Str.base`, or that of all entries as in `base`.".into(),
    };
    let (sources, span) = Sources::of_typed("--vary", name);
    let problem = Problem::error(Code::UnknownName, span, format!("There is no input `{name}`")).help(help);
    Err(Error::new(ErrorKind::NotFound, [problem.locate(&sources)]))
}
