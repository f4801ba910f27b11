//! Every input and choice at one step, those that matter there first.

use rustc_hash::FxHashSet;

use super::{BuildProblem, CharacterAtStep, ChoiceControl, Editor, description};
use crate::{
    builder::{editing::copies_of, keys::InputOrChoice},
    eval::{Frame, NOW},
    number::Number,
    program::{Datum, DefinitionId, EntryId, KindId, Owner, Part, PickId, Program, Role, Term, TermKind, Type},
    words::label_with_owner,
};

/// An input of so few entries is shown for all of them, taken or not.
const FEW_ENTRIES: usize = 12;

/// An input of more entries than this is shown only for those that the character has to do with.
const MANY_ENTRIES: usize = 100;

/// Controls of a step, in the order in which they are shown.
#[derive(Default)]
pub(crate) struct Controls {
    /// The inputs of entries that every character has, such as ability scores.
    pub of_all_entries: Vec<InputGroup>,
    /// The choices of exactly one pick that lasts, such as a race.
    pub single_choices: Vec<ChoiceControl>,
    /// The choices of exactly one pick at each level, such as a class.
    pub level_choices: Vec<ChoiceControl>,
    /// The sheet's inputs that are given at each level.
    pub each_level: Vec<InputControl>,
    /// The other choices that have a budget.
    pub budgets: Vec<ChoiceControl>,
    /// The other choices that have none.
    pub list_choices: Vec<ChoiceControl>,
    /// The inputs of entries that are chosen or granted.
    pub of_taken_entries: Vec<InputGroup>,
    /// The sheet's other inputs.
    pub inputs: Vec<InputControl>,
}

/// One input of a kind or an entry, for each entry that it is shown for.
pub(crate) struct InputGroup {
    /// A number that no other input has.
    pub number: u32,
    /// What they are together, if the input is a kind's.
    pub title: Option<String>,
    pub description: Option<String>,
    pub inputs: Vec<InputControl>,
}

/// An input, showing what the character gives or else its default.
pub(crate) struct InputControl {
    /// What an edit calls it.
    pub key: String,
    /// Its label in its group.
    pub label: String,
    /// Its label where it stands alone.
    pub full_label: String,
    pub description: Option<String>,
    /// Whether it holds a number or a roll, which takes little room.
    pub is_figure: bool,
    /// Whether a line of this step sets it.
    pub is_set: bool,
    pub editor: Editor,
}

impl CharacterAtStep<'_> {
    /// The controls that a player is not likely to look for at this step, and then those that she is.
    pub(super) fn controls(&mut self, problems: &[BuildProblem]) -> [Controls; 2] {
        let (program, step) = (self.evaluator.program, self.step);
        let with_problems: FxHashSet<_> =
            problems.iter().filter(|problem| problem.step == Some(step)).filter_map(|problem| problem.about).collect();
        let has_problem = |target| with_problems.contains(&target);
        let mut both = [Controls::default(), Controls::default()];
        let is_here = |id: &DefinitionId| !(program[*id].each_level && step == NOW);
        for id in in_order_of_the_sheet(program).into_iter().filter(is_here) {
            let (definition, target) = (&program[id], InputOrChoice { definition: id, entry: None });
            if self.waits_for_play(id) && !self.changes(target) && !has_problem(target) {
                continue;
            }
            if definition.choice().is_some() {
                let controls = &mut both[usize::from(self.choice_matters(id) || has_problem(target))];
                let group = match definition.ty() {
                    Type::Entry(..) if definition.each_level => &mut controls.level_choices,
                    Type::Entry(..) => &mut controls.single_choices,
                    _ if self.has_budget(id) => &mut controls.budgets,
                    _ => &mut controls.list_choices,
                };
                group.push(self.choice(id));
            } else {
                let matters =
                    definition.each_level || step == 1 || step == NOW || self.sets(target) || has_problem(target);
                let controls = &mut both[usize::from(matters)];
                let input = self.input(target, target.label(program));
                if definition.each_level { &mut controls.each_level } else { &mut controls.inputs }.push(input);
            }
        }
        let of_entries =
            |id: &DefinitionId| matches!(program[*id].role, Role::Input) && program[*id].owner != Owner::Sheet;
        for id in program.ids().filter(of_entries).filter(is_here) {
            for (matters, entries) in self.entries_with(id, has_problem) {
                let controls = &mut both[usize::from(matters)];
                let is_basic = matches!(program[id].owner, Owner::Kind(kind) if is_had_by_all(program, kind));
                if is_basic { &mut controls.of_all_entries } else { &mut controls.of_taken_entries }
                    .push(self.input_group(id, &entries));
            }
        }
        both
    }

    /// Whether a player is likely to look for a choice at this step.
    fn choice_matters(&mut self, id: DefinitionId) -> bool {
        let (definition, step) = (&self.evaluator.program[id], self.step);
        if definition.each_level || definition.in_play || self.changes(InputOrChoice { definition: id, entry: None }) {
            return true;
        }
        match (definition.ty(), self.has_budget(id)) {
            (Type::Entry(..), _) => step == 1,
            (_, false) => step == 1 || step == NOW,
            (_, true) => step != NOW && self.budget(id, step).is_none_or(|budget| budget.left != Number::from(0)),
        }
    }

    /// Whether an input or a choice belongs to play, while this step is a level.
    fn waits_for_play(&self, id: DefinitionId) -> bool {
        self.evaluator.program[id].in_play && self.step != self.evaluator.history.now
    }

    /// Whether a line of this step sets an input, or takes or gives up a pick of a choice.
    fn changes(&self, target: InputOrChoice) -> bool {
        let (mut copies, step) = (copies_of(&self.evaluator, target.definition), self.step);
        self.sets(target) || copies.any(|copy| copy.step() == step || copy.until.is_some_and(|end| end.0 == step))
    }

    /// Whether a line of this step sets an input.
    fn sets(&self, target: InputOrChoice) -> bool {
        let sets = self.evaluator.history.inputs.get(&(target.definition, target.entry));
        sets.is_some_and(|sets| sets.iter().any(|set| set.step.max(1) == self.step))
    }

    /// The entries for which an input is shown, by whether it matters at this step.
    fn entries_with(
        &mut self,
        id: DefinitionId,
        has_problem: impl Fn(InputOrChoice) -> bool,
    ) -> Vec<(bool, Vec<EntryId>)> {
        let (program, step, world) = (self.evaluator.program, self.step, self.world);
        let (definition, before) = (&program[id], self.evaluator.history.step_before(step));
        let all = match &definition.owner {
            Owner::Kind(kind) => program[*kind].entries.as_slice(),
            Owner::Entry(entry) if program[*entry].removed.is_none() => std::slice::from_ref(entry),
            _ => &[],
        };

        let is_had_by_all_entries = matches!(definition.owner, Owner::Kind(kind) if is_had_by_all(program, kind));
        let before = before.map(|before| self.evaluator.at_step(before));
        let mut groups = [Vec::new(), Vec::new()];
        for &entry in all {
            let (target, span) = (InputOrChoice { definition: id, entry: Some(entry) }, definition.about.span);
            if self.waits_for_play(id) && !self.sets(target) && !has_problem(target) {
                continue;
            }
            let mut is_taken_in = |world| {
                self.evaluator
                    .ask(world, span, |evaluator| evaluator.copies(world, entry.into(), span))
                    .0
                    .is_ok_and(|copies| copies > 0)
            };
            let (is_taken, was_taken) = (is_taken_in(world), before.is_some_and(is_taken_in));

            let matters = match is_had_by_all_entries {
                true => all.len() <= FEW_ENTRIES && (step == 1 || definition.each_level || definition.in_play),
                false => is_taken && (definition.each_level || !was_taken || step == NOW),
            };
            let matters = matters || self.sets(target) || has_problem(target);
            if matters
                || is_taken
                || all.len() <= MANY_ENTRIES
                || self.evaluator.history.inputs.contains_key(&(id, Some(entry)))
            {
                groups[usize::from(matters)].push(entry);
            }
        }
        [false, true].into_iter().zip(groups).filter(|(_, entries)| !entries.is_empty()).collect()
    }

    fn input_group(&mut self, id: DefinitionId, entries: &[EntryId]) -> InputGroup {
        let (program, about) = (self.evaluator.program, &self.evaluator.program[id].about);
        let kind = if let Owner::Kind(kind) = program[id].owner { Some(&program[kind].about) } else { None };
        let input = |entry: &EntryId| {
            let target = InputOrChoice { definition: id, entry: Some(*entry) };
            self.input(target, if kind.is_some() { program[*entry].about.label() } else { target.label(program) })
        };
        InputGroup {
            number: id.0,
            title: kind.map(|kind| label_with_owner(&kind.label(), &about.label())),
            description: kind.and_then(|_| description(about)),
            inputs: entries.iter().map(input).collect(),
        }
    }

    fn input(&mut self, target: InputOrChoice, label: String) -> InputControl {
        let (program, world) = (self.evaluator.program, self.world);
        let (definition, this) = (&program[target.definition], target.entry.map(PickId::from));
        let set = self.evaluator.history.input(target.definition, target.entry, self.step, definition.each_level);
        let value = match (set, program.formula_for(target.definition, self.evaluator.holder_of(this))) {
            (Some(set), _) => set.value.clone().ok(),
            (None, Some((layer, formula))) => {
                let (default, _) = self.evaluator.ask(world, definition.about.span, |evaluator| {
                    let this = this.map(|entry| evaluator.concrete(entry)).transpose()?;
                    evaluator.run_formula(formula, Frame::of_layer(world, this, target.definition, layer), &[])
                });
                default.ok()
            }
            (None, None) => definition.ty().is_optional().then_some(Datum::None),
        };
        InputControl {
            key: target.key(program),
            label,
            full_label: target.label(program),
            description: description(&definition.about).filter(|_| !matches!(definition.owner, Owner::Kind(_))),
            is_figure: matches!(definition.ty().required(), Type::Int | Type::Number | Type::Dice),
            is_set: self.sets(target),
            editor: self.editor(target.definition, this, value.as_ref()),
        }
    }
}

/// The sheet's inputs and choices: first those that its sections show, in that order, and then the rest.
fn in_order_of_the_sheet(program: &Program) -> Vec<DefinitionId> {
    let parts = program.sections.iter().flat_map(|section| &section.parts);
    let shown = parts.flat_map(|part| match part {
        Part::Values(values) => values.as_slice(),
        Part::Table(list, _) => std::slice::from_ref(&**list),
    });
    let shown: Vec<_> = shown.filter_map(|shown| shown.definition).collect();
    let is_given = |id: &DefinitionId| matches!(program[*id].role, Role::Input | Role::Choice(_));
    let mut all: Vec<_> = program.sheet_values().filter(is_given).collect();
    all.sort_by_cached_key(|id| shown.iter().position(|shown| shown == id).unwrap_or(usize::MAX));
    all
}

/// Whether every character has all entries of a kind, as it has all abilities: the sheet lists them all, or nothing
/// takes one.
fn is_had_by_all(program: &Program, kind: KindId) -> bool {
    let is_related = |other: KindId| program.descends(kind, other) || program.descends(other, kind);
    let mut tables = program.sections.iter().flat_map(|section| &section.parts);
    let is_listed = tables.any(|part| matches!(part, Part::Table(list, _) if reads_all(&list.term, kind)));
    let mut choices = program.definitions.iter().filter(|definition| definition.choice().is_some());
    is_listed || !(program[kind].grantable || choices.any(|choice| choice.ty().kind().is_some_and(is_related)))
}

fn reads_all(term: &Term, kind: KindId) -> bool {
    let mut found = matches!(term.kind, TermKind::All(listed) if listed == kind);
    term.for_each_part(|part, _| found |= reads_all(part, kind));
    found
}
