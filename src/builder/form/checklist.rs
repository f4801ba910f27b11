//! One list of all that is wrong with a character or still open, in the book's order.

use itertools::Itertools;

use super::{CharacterAtStep, ControlPlace, as_a_sentence, choices::amount};
use crate::{
    builder::{
        Builder,
        keys::{InputOrChoice, group_label, with_labels},
        options::names::open_choices,
        order,
    },
    diagnostic::Diagnostic,
    eval::Step,
    legality::{Finding, MissingLevels, Wording},
    number::Number,
    order::Ordered,
    program::{DefinitionId, EntryId, Owner, Role, Type},
};

/// All that is wrong or open: the errors, and then the rest step by step.
pub(crate) struct Checklist {
    pub tasks: Vec<Task>,
}

/// Something that is wrong or open.
pub(crate) struct Task {
    pub kind: TaskKind,
    /// What it is, in one line without code.
    pub words: String,
    /// The controls that can settle it, the likeliest first.
    pub places: Vec<ControlPlace>,
    /// Whether the player has said that it may stay as it is.
    pub is_left: bool,
}

/// What sort of thing a [`Task`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TaskKind {
    /// It makes the character illegal.
    Error,
    /// The sheet waits for it.
    Missing,
    /// A name or scores that were never set, a budget that is not used up, or a first list that is empty.
    Unused,
    /// A warning about how the character is built.
    Advice,
    /// A warning about a book, or about play. It is nothing to do.
    Note,
}

impl Task {
    /// Whether it keeps the character from being complete.
    pub fn is_to_do(&self) -> bool {
        self.kind != TaskKind::Note && !self.is_left
    }

    /// Whether a player may leave it as it is.
    pub fn can_be_left(&self) -> bool {
        matches!(self.kind, TaskKind::Unused | TaskKind::Advice)
    }

    /// What [`Builder::leave`] calls it. It changes with the task, so that a task which has changed is open again.
    pub fn id(&self) -> String {
        format!("{} {}", self.places.first().map_or(0, |place| place.step), self.words)
    }

    /// Whether the control with this key is the likeliest to settle it, at this step.
    pub fn is_at(&self, step: Step, key: &str) -> bool {
        self.places.first().is_some_and(|place| place.step == step && place.key == key)
    }

    fn new(kind: TaskKind, words: String, places: impl IntoIterator<Item = ControlPlace>) -> Self {
        Self { kind, words, places: places.into_iter().collect(), is_left: false }
    }
}

impl Checklist {
    /// What keeps the character from being complete.
    pub fn to_do(&self) -> impl Iterator<Item = &Task> + Clone {
        self.tasks.iter().filter(|task| task.is_to_do())
    }

    /// The task to turn to from a control: the one after its own, or the first if it has none or the last.
    pub fn next(&self, from: Option<(Step, &str)>) -> Option<&Task> {
        let is_here = |task: &&Task| from.is_some_and(|(step, key)| task.is_at(step, key));
        let leading = self.to_do().filter(|task| !task.places.is_empty()).collect_vec();
        let later = &leading[leading.iter().rposition(is_here).map_or(0, |own| own + 1)..];
        later.iter().chain(&leading).copied().find(|task| !is_here(task)).or(leading.first().copied())
    }
}

impl Builder {
    /// All that is wrong with the character or still open.
    pub fn checklist(&mut self) -> Checklist {
        let is_unnamed = self.is_unnamed();
        let character = &mut self.built.character;
        let (subject, rulebook) = (character.subject.clone(), character.rulebook().clone());
        let mut at_step = CharacterAtStep::new(character.evaluator(), &subject, 1);
        let mut tasks = at_step.tasks(rulebook.diagnostics(), &self.built.findings, is_unnamed);
        tasks.iter_mut().for_each(|task| task.is_left = task.can_be_left() && self.left_open.contains(&task.id()));
        Checklist { tasks }
    }

    /// Lets the task with this id stay as it is. That is no part of the character's file.
    pub fn leave(&mut self, task: &str) {
        if self.checklist().tasks.iter().any(|known| known.id() == task) {
            self.left_open.insert(task.into());
        }
    }
}

impl CharacterAtStep<'_> {
    /// A finding in one line, with labels for the names of inputs and choices.
    pub(super) fn in_words(&mut self, finding: &Finding) -> String {
        let (statement, reason) = Wording::new(&mut self.evaluator, self.subject).statement_and_reason(finding);
        with_labels(self.evaluator.program, &[statement].into_iter().chain(reason).join(": "))
    }

    fn tasks(&mut self, of_books: &[Diagnostic], findings: &[Finding], is_unnamed: bool) -> Vec<Task> {
        let program = self.evaluator.program;
        let of_books = of_books.iter().map(|diagnostic| {
            let note = diagnostic.labels.first().map(|label| &label.message).filter(|note| !note.is_empty());
            let words = with_labels(program, &[&diagnostic.message].into_iter().chain(note).join(": "));
            Task::new(if diagnostic.is_error() { TaskKind::Error } else { TaskKind::Note }, words, None)
        });
        let has_level = program.levels.is_some() || !program.names.values.get("level").is_empty();
        let name = if has_level { "Name and level" } else { "Name" };
        let name = is_unnamed.then(|| Task::new(TaskKind::Unused, name.into(), [ControlPlace::of_the_name()]));
        let mut tasks = of_books.chain(name).collect_vec();
        tasks.extend(findings.iter().flat_map(|finding| self.tasks_of(finding)));
        tasks.extend(self.unspent_before_a_gap());
        tasks.extend(self.unset_scores(&tasks));
        tasks.extend(self.first_pick());
        let rank = |task: &Task| {
            let place =
                task.places.first().map(|place| (place.step, place.target.map(|target| self.rank(target).as_a_task())));
            (task.kind != TaskKind::Error, task.kind == TaskKind::Note, place)
        };
        tasks.into_iter().unique_by(Task::id).ordered_by_key(rank).collect()
    }

    fn tasks_of(&mut self, finding: &Finding) -> Vec<Task> {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        match *finding {
            Finding::Unspent { choice, owner, .. } | Finding::UnspentEarlier { choice, owner, .. } => {
                self.unspent(InputOrChoice { definition: choice, whose: owner })
            }
            Finding::NotGiven { definition, whose, ref levels, .. }
                if !matches!(program[definition].role, Role::Option) && !matches!(levels, MissingLevels::LevelZero) =>
            {
                let target = InputOrChoice::of(&mut self.evaluator, definition, whose);
                let step = levels.first().unwrap_or_else(|| self.first_step_of(target));
                let place = self.place_to_give(target, step);
                let levels = if history.level > 1 { levels.in_words() } else { String::new() };
                vec![Task::new(TaskKind::Missing, format!("{}{levels}", place.label), [place])]
            }
            // What it waits for is a task of its own, unless it belongs to play.
            Finding::GrantWaits { .. } => Vec::new(),
            _ => {
                let places = self.places_of(finding);
                let target = places.first().and_then(|place| place.target);
                let kind = match target {
                    _ if finding.is_error() => TaskKind::Error,
                    Some(target) if program[target.definition].in_play => TaskKind::Note,
                    Some(_) if finding.is_open() => TaskKind::Missing,
                    Some(_) => TaskKind::Advice,
                    None => TaskKind::Note,
                };
                vec![Task::new(kind, as_a_sentence(&self.in_words(finding)), places)]
            }
        }
    }

    /// What is left of a budget, each part at the step that brought it. What a later step has spent is not left.
    fn unspent(&mut self, choice: InputOrChoice) -> Vec<Task> {
        let (history, zero) = (self.evaluator.history, Number::from(0));
        let is_fresh = self.evaluator.program[choice.definition].each_level;
        let steps = history.steps().filter(|step| !is_fresh || *step <= history.level);
        let mut parts = steps.filter_map(|step| Some((step, self.budget(choice, step)?.left))).collect_vec();
        if !is_fresh {
            for later in (1..parts.len()).rev() {
                parts[later - 1].1 = parts[later - 1].1.clone().min(parts[later].1.clone()).max(zero.clone());
                parts[later].1 = parts[later].1.subtract(&parts[later - 1].1).unwrap_or(zero.clone());
            }
        }
        let task = |(step, left): (Step, Number)| {
            let place = self.place_to_give(choice, step);
            let is_list = self.evaluator.program[choice.definition].ty().item().is_some();
            let words = if is_list { format!("{}: {} left", place.label, amount(&left)) } else { place.label.clone() };
            Task::new(TaskKind::Unused, words, [place])
        };
        parts.into_iter().filter(|(_, left)| *left > zero).map(task).collect()
    }

    /// What is left of the budgets that are known only up to some level, as when a later one has no class yet.
    fn unspent_before_a_gap(&mut self) -> Vec<Task> {
        let (program, last) = (self.evaluator.program, self.evaluator.history.level);
        let mut slots = open_choices(&mut self.evaluator);
        slots.retain(|slot| !program[slot.choice].in_play && self.evaluator.has_budget(*slot));
        let choices = slots.into_iter().map(InputOrChoice::from).filter(|choice| self.budget(*choice, last).is_none());
        choices.collect_vec().into_iter().flat_map(|choice| self.unspent(choice)).collect()
    }

    /// In a book without a budget to lead a player, a task to start its first list, while nothing is chosen at all.
    fn first_pick(&mut self) -> Option<Task> {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let asks_for_something =
            |id: DefinitionId| program.has_budget(id, Owner::Sheet) || matches!(program[id].ty(), Type::Entry(..));
        if !history.chosen.is_empty() || program.choices().any(asks_for_something) {
            return None;
        }
        let is_built = |place: &ControlPlace| place.target.is_some_and(|target| !program[target.definition].in_play);
        let place = self.untouched_choices().into_iter().find(is_built)?;
        Some(Task::new(TaskKind::Unused, format!("{}: none yet", place.label), [place]))
    }

    /// A task for each group of scores of which none is set, unless another task leads there.
    fn unset_scores(&mut self, others: &[Task]) -> Vec<Task> {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let mut scores = order::scores(program);
        scores.retain(|(id, entries)| {
            !entries.iter().any(|entry| history.inputs.contains_key(&(*id, Some((*entry).into()))))
        });
        let task = |(definition, entries): (DefinitionId, &[EntryId])| {
            let first = *entries.first()?;
            let label = group_label(program, definition)?;
            let target = InputOrChoice::of(&mut self.evaluator, definition, Some(first.into()));
            let place = self.place(target, 1);
            let is_told = others.iter().any(|task| task.kind != TaskKind::Error && task.is_at(1, &place.key));
            (!is_told)
                .then(|| Task::new(TaskKind::Unused, format!("{label}: not set"), [ControlPlace { label, ..place }]))
        };
        scores.into_iter().filter_map(task).collect()
    }
}
