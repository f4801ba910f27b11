//! Completes the character of a [`Builder`], and says what came of it.

use itertools::Itertools;

use super::{
    aims::{Aims, Goal},
    cores::Progress,
    draft::Draft,
    judging::value_now,
    random::Random,
    space::{SearchSpace, entries_of, is_number},
    strategy::{Course, Found},
};
use crate::{
    api::{Character, Error, ErrorKind},
    builder::{
        Builder,
        additions::{AddedLine, Completion},
        highest_level,
        keys::group_label,
        order,
    },
    diagnostic::{Code, Diagnostic, Problem},
    eval::Step,
    load::Files,
    number::Number,
    program::{Datum, Term},
    source::Sources,
    value::Value,
    words::counted,
};

/// What a character is to be like.
#[derive(Clone, Default)]
pub(crate) struct Wishes {
    /// Its level, unless it stays as it is.
    pub level: Option<u16>,
    pub seed: u64,
    /// How many times the usual work a search may take.
    pub effort: u32,
    /// The formulas that have to hold.
    pub conditions: Vec<String>,
    pub goal: Option<Goal>,
    /// The names of the inputs that may be set although no budget limits them.
    pub varied: Vec<String>,
}

/// A complete and legal character.
pub(crate) struct Built {
    pub completion: Completion,
    /// The goal's value. That of a roll is its mean.
    pub value: Option<Value>,
    /// Whether every character was tried, so that none has a better value.
    pub is_optimum: bool,
    /// How many characters were judged on the way.
    pub judged: u64,
    /// What it has left alone or had to make up.
    pub remarks: Vec<Remark>,
}

/// Something that the reader of a built character should know.
pub(crate) enum Remark {
    /// A level was asked for in books without levels.
    NoLevels,
    /// The scores with this name and label have no budget, and so stay as they are.
    ScoresLeft { name: String, label: String },
    /// The choices with these names belong to play, and are empty.
    PlayLeft(Vec<String>),
    /// An input has no default and no budget, and was given this value.
    NumberMadeUp { name: String, label: String, value: String },
}

/// Finds a character that keeps all that the builder's has.
///
/// # Errors
/// A wish makes no sense, the books run out of work, or no character was found. The diagnostics then say what stood in
/// the way of the nearest.
pub(crate) fn build(builder: &Builder, files: &dyn Files, wishes: &Wishes, progress: Progress) -> Result<Built, Error> {
    if !builder.file_errors().is_empty() {
        return Err(Error::new(ErrorKind::Invalid, builder.file_errors().to_vec()));
    }
    let (mut character, rulebook) = (builder.character().clone(), builder.character().rulebook().clone());
    let aims = Aims::new(&mut character, &wishes.conditions, wishes.goal.as_ref(), &wishes.varied)?;
    let space = SearchSpace::new(rulebook.program(), aims, false);
    let mut given = Draft::new(&space, character, Random::new(wishes.seed, 0));
    let level = given.go_for_level(wishes.level)?;
    given.free_blank_scores();
    let Found { mut draft, is_certain, judged } =
        Course { level, seed: wishes.seed, effort: wishes.effort, progress }.search(&given);
    if let Some(limit) = draft.limit.clone() {
        return Err(Error::new(ErrorKind::Invalid, [limit.locate(draft.character().sources())]));
    }
    // What counts is the text, as any other command will read it.
    let mut completion = draft.written(builder, files)?;
    let character = &mut completion.character;
    let aims = Aims::new(character, &wishes.conditions, wishes.goal.as_ref(), &[])?;
    let mut obstacles = character.diagnostics().into_iter().filter(Diagnostic::is_error).collect_vec();
    if draft.judge_with_sheet().missing > 0 {
        obstacles.extend(character.diagnostics().into_iter().filter(|open| open.code == Code::OpenChoice));
    }
    obstacles.extend(aims.conditions.iter().filter_map(|condition| unmet(character, condition)));
    let value = aims.goal.as_ref().and_then(|goal| match value_of(character, goal) {
        Ok(value) => value.number().map(Value::of_number),
        Err(error) => {
            obstacles.extend(error.diagnostics);
            None
        }
    });
    if !obstacles.is_empty() {
        return Err(nothing_found(wishes, is_certain, judged, obstacles));
    }
    Ok(Built { completion, value, is_optimum: is_certain, judged, remarks: draft.remarks(wishes) })
}

fn value_of(character: &mut Character, term: &Term) -> Result<Datum, Error> {
    value_now(&mut character.evaluator(), term).map_err(|fault| character.failure(&fault, term.span))
}

/// The error for a condition that does not hold, with what bars the pick that it asks for.
fn unmet(character: &mut Character, condition: &Term) -> Option<Diagnostic> {
    match value_of(character, condition) {
        Ok(Datum::Bool(true)) => None,
        Ok(_) => Some(super::obstacles::unmet_condition(character, condition).locate(character.sources())),
        Err(error) => error.diagnostics.into_iter().next(),
    }
}

fn nothing_found(wishes: &Wishes, is_certain: bool, judged: u64, obstacles: Vec<Diagnostic>) -> Error {
    let what =
        if wishes.conditions.is_empty() { "legal character" } else { "legal character that meets the conditions" };
    let (message, help) = match is_certain {
        true => (
            format!("There is no {what}"),
            "Every choice was tried. What stops the nearest character follows. `--vary NAME` lets it set an input.",
        ),
        false => (
            format!("No {what} was found in {}", counted(judged, "try", "tries")),
            "What stops the nearest one follows. `--effort 5` searches longer, and `--vary NAME` lets it set an input.",
        ),
    };
    let (sources, span) = Sources::of_typed("rules build", "");
    let first = Problem::error(Code::Requirement, span, message).help(help).locate(&sources);
    Error::new(ErrorKind::Invalid, [first].into_iter().chain(obstacles))
}

/// The error of a `--level` that cannot be.
fn wrong_level(level: u16, message: String) -> Error {
    let (sources, span) = Sources::of_typed("--level", &level.to_string());
    Error::new(ErrorKind::Invalid, [Problem::error(Code::NotAllowed, span, message).locate(&sources)])
}

impl Draft<'_> {
    /// The last step of a character of this level. Where the level is an input, it is set.
    pub(super) fn go_for_level(&mut self, level: Option<u16>) -> Result<Step, Error> {
        let Some(level) = level else { return Ok(self.state.level) };
        match (highest_level(self.program), self.space.level_input()) {
            (Some(highest), _) if !(1..=highest).contains(&i64::from(level)) => {
                Err(wrong_level(level, format!("These books have the levels 1 to {highest}")))
            }
            (Some(_), _) if level < self.state.level => {
                let name = self.character().subject.name.clone();
                Err(wrong_level(
                    level,
                    format!("{name} has level {} already, and keeps what is chosen", self.state.level),
                ))
            }
            (Some(_), _) => Ok(level),
            (None, Some(input)) => {
                let [low, high] = self.ends_of(input.blank());
                if low.is_some_and(|low| i64::from(level) < low) || high.is_some_and(|high| i64::from(level) > high) {
                    return Err(wrong_level(level, format!("These books have no level {level}")));
                }
                self.set(input.target, 1, Datum::Int(level.into()));
                Ok(1)
            }
            (None, None) => Ok(1),
        }
    }

    /// The builder's file with the draft's lines.
    pub(super) fn written(&mut self, builder: &Builder, files: &dyn Files) -> Result<Completion, Error> {
        let (lines, level) = (self.state.lines.clone(), self.state.level);
        let mut evaluator = self.evaluator();
        let lines =
            lines.iter().map(|line| AddedLine::new(&mut evaluator, line.target, line.step, &line.value, line.copies));
        builder.with_added(files, &lines.collect_vec(), level)
    }

    fn remarks(&mut self, wishes: &Wishes) -> Vec<Remark> {
        let program = self.program;
        let has_levels = program.levels.is_some() || self.space.level_input().is_some();
        let mut remarks =
            Vec::from_iter((wishes.level.is_some_and(|level| level > 1) && !has_levels).then_some(Remark::NoLevels));
        for (id, _) in order::scores(program) {
            if !self.evaluator().history.inputs.keys().any(|(set, _)| *set == id) {
                let (name, label) = (program[id].about.name.to_string(), group_label(program, id).unwrap_or_default());
                remarks.push(Remark::ScoresLeft { name, label });
            }
        }
        let free = self.free_inputs();
        for line in self.state.lines.clone().into_iter().unique_by(|line| line.target.definition) {
            let id = line.target.definition;
            let is_asked = wishes.level.is_some() && self.space.is_level(id);
            let is_needed = is_number(program[id].ty()) && program[id].formula.is_none();
            if is_needed && !is_asked && !free.iter().any(|input| input.target == line.target) {
                let evaluator = &mut self.evaluator();
                let value = evaluator.show(&line.value, crate::eval::Style::Code);
                remarks.push(Remark::NumberMadeUp {
                    name: line.target.code(evaluator),
                    label: line.target.label(evaluator),
                    value,
                });
            }
        }
        remarks.extend(self.play_left());
        remarks
    }

    /// Tells of the empty choices of play that are missed the most: the one that offers the most, and those with a budget.
    fn play_left(&mut self) -> Option<Remark> {
        let (program, now, mut evaluator) = (self.program, self.now(), self.evaluator());
        let world = evaluator.now();
        let mut slots = evaluator.slots(world);
        slots.retain(|slot| program[slot.choice].in_play);
        let largest = *slots.iter().max_by_key(|slot| entries_of(program, slot.choice).len())?;
        slots.retain(|slot| self.left(*slot, now).is_some_and(|left| left > 0.0));
        let evaluator = &mut self.evaluator();
        let empty =
            [largest].into_iter().chain(slots).unique().filter(|slot| !evaluator.history.by_choice.contains_key(slot));
        let names = empty.collect_vec().into_iter().map(|slot| evaluator.slot_name(slot)).collect_vec();
        (!names.is_empty()).then_some(Remark::PlayLeft(names))
    }
}

/// The highest value of a formula among random characters, for as long as it may `go_on`, and how many those were. The
/// benchmark holds a search against this.
pub(crate) fn best_at_random(
    mut character: Character,
    level: u16,
    formula: &str,
    go_on: &(dyn Fn() -> bool + Sync),
) -> Result<(Option<Number>, usize), Error> {
    let rulebook = character.rulebook().clone();
    let goal = Aims::new(&mut character, &[], Some(&Goal::Highest(formula.into())), &[])?.goal;
    let space = SearchSpace::new(rulebook.program(), Aims::default(), false);
    let mut given = Draft::new(&space, character, Random::new(0, 0));
    let level = given.go_for_level(Some(level))?;
    let values = super::cores::each((0..64).collect(), |seed| {
        let value = |number| {
            let mut draft = given.branch(Random::new(seed, number));
            draft.draw_taste(0);
            draft.fill_up_to(level, super::filling::Extent::Whole);
            let goal = goal.as_ref().filter(|_| draft.judge_with_sheet().is_acceptable())?;
            value_of(draft.character(), goal).ok()?.number()
        };
        (0..).take_while(|_| go_on()).map(value).collect_vec()
    });
    Ok((values.iter().flatten().flatten().max().cloned(), values.iter().map(Vec::len).sum()))
}
