//! Every input and choice at one step, those that matter there first.

use rustc_hash::FxHashSet;

use super::{
    Budget, CharacterAtStep, ChoiceControl, ControlPlace, Editor, OwnerControls, description,
    owners::{self, Unplaced},
};
use crate::{
    builder::{
        editing::copies_of,
        keys::{InputOrChoice, group_label},
        order::{self, FEW_ENTRIES, Rank, Stage},
    },
    eval::{ChoiceSlot, Frame, NOW},
    number::Number,
    order::Reorder,
    program::{Datum, DefinitionId, EntryId, Owner, Type},
};

/// An input of more entries than this is shown only for those that the character has to do with.
const MANY_ENTRIES: usize = 100;

/// Controls that stand together.
pub(crate) enum ControlGroup {
    Choice(Box<ChoiceControl>),
    /// One input of several entries.
    OfEntries(InputGroup),
    /// Inputs of the sheet, or of one pick.
    Inputs(Vec<InputControl>),
    /// What a pick has of its own, if no choice among these controls holds it.
    Owner(OwnerControls),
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
    /// The controls that a player is not likely to look for at this step; those that she is, with all that are
    /// `wanted`; and in a book without levels those that belong to play.
    pub(super) fn controls(&mut self, wanted: &FxHashSet<InputOrChoice>) -> [Vec<ControlGroup>; 3] {
        let (program, step) = (self.evaluator.program, self.step);
        let mut all = order::inputs_and_choices(program);
        all.retain(|(_, id)| !(program[*id].each_level && step == NOW));
        // What play counts for each entry, such as spent slots, is mostly set by actions.
        all.reorder_by_key(|(stage, id)| program[*id].in_play && *stage == Stage::InputOfAllEntries);
        // In a book that says what belongs to play, nothing else is looked for under *now*.
        let is_for_anything = step == 1 || (step == NOW && !all.iter().any(|(_, id)| program[*id].in_play));
        let mut parts: [(Vec<ControlGroup>, Unplaced); 3] = Default::default();
        for (stage, id) in all {
            let definition = &program[id];
            let is_apart = definition.in_play && program.levels.is_none();
            let part = |matters: bool| if is_apart && matters { 2 } else { usize::from(matters) };
            let targets = match definition.owner {
                Owner::Sheet => vec![InputOrChoice { definition: id, whose: None }],
                _ if owners::stands_under_its_pick(definition.each_pick, stage) => self.of_each_pick(id, wanted),
                _ => {
                    for (matters, entries) in self.entries_with(id, stage, is_for_anything, wanted) {
                        parts[part(matters)].0.push(ControlGroup::OfEntries(self.input_group(id, &entries)));
                    }
                    continue;
                }
            };
            for target in targets {
                let is_asked_for = self.changes(target) || wanted.contains(&target);
                if self.waits_for_play(id) && !is_asked_for {
                    continue;
                }
                let input = definition.choice().is_none().then(|| self.input(target, definition.about.label()));
                if !is_asked_for && input.as_ref().is_some_and(|input| input.editor.allows_one_number()) {
                    continue;
                }
                let (groups, unplaced) = &mut parts[part(is_asked_for || self.matters(target, is_for_anything))];
                let groups = target.whose.map_or(groups, |owner| self.groups_of(unplaced, target, owner));
                let Some(input) = input else {
                    groups.push(ControlGroup::Choice(self.choice(target).into()));
                    continue;
                };
                match groups.last_mut() {
                    Some(ControlGroup::Inputs(inputs)) => inputs.push(input),
                    _ => groups.push(ControlGroup::Inputs(vec![input])),
                }
            }
        }
        parts.map(|(mut groups, unplaced)| {
            owners::place(&mut groups, unplaced);
            groups
        })
    }

    /// The choices that ask for nothing and have never held a pick, each where it is usually made.
    pub(super) fn untouched_choices(&mut self) -> Vec<ControlPlace> {
        let (program, now) = (self.evaluator.program, self.evaluator.now());
        let mut all = self.evaluator.slots(now);
        all.retain(|slot| {
            let asks_for_nothing = program[slot.choice].in_play || !self.evaluator.has_budget(*slot);
            let today = self.evaluator.history.now;
            let balance = crate::legality::balance(&mut self.evaluator, today, *slot);
            asks_for_nothing
                && balance.is_none_or(|balance| balance.budget > 0.into())
                && !matches!(program[slot.choice].ty(), Type::Entry(..))
                && copies_of(&self.evaluator, (*slot).into()).next().is_none()
        });
        all.reorder_by_key(|slot| self.rank((*slot).into()));
        let place = |slot: ChoiceSlot| {
            let (target, today) = (slot.into(), self.evaluator.history.now);
            let step = if program[slot.choice].in_play { today } else { self.first_step_of(target) };
            self.place_to_give(target, step)
        };
        all.into_iter().map(place).collect()
    }

    /// Where an input or a choice stands in the book's order.
    pub(super) fn rank(&self, target: InputOrChoice) -> Rank {
        Rank::of(self.evaluator.program, target.definition, target.whose.map(|pick| self.evaluator.entry_of(pick)))
    }

    /// Whether a player is likely to look for an input or a choice at this step.
    fn matters(&mut self, target: InputOrChoice, is_for_anything: bool) -> bool {
        let (definition, step) = (&self.evaluator.program[target.definition], self.step);
        let is_first = self.first_step_of(target) == step;
        match definition.ty() {
            _ if definition.each_level => true,
            _ if definition.in_play => {
                let is_for_nothing = |budget: Budget| budget.total == Number::from(0) && budget.left == budget.total;
                definition.choice().is_none() || !self.budget(target, step).is_some_and(is_for_nothing)
            }
            Type::Entry(..) if definition.choice().is_some() => is_first,
            _ if self.evaluator.has_budget(target.slot()) => {
                (step != NOW || is_first)
                    && self.budget(target, step).is_some_and(|budget| budget.left != Number::from(0))
            }
            _ => is_first || is_for_anything,
        }
    }

    /// Whether an input or a choice belongs to play, while this step is a level.
    fn waits_for_play(&self, id: DefinitionId) -> bool {
        self.evaluator.program[id].in_play && self.step != self.evaluator.history.now
    }

    /// Whether a line of this step sets an input, or takes or gives up a pick of a choice.
    fn changes(&self, target: InputOrChoice) -> bool {
        let (mut copies, step) = (copies_of(&self.evaluator, target), self.step);
        self.sets(target) || copies.any(|copy| copy.step() == step || copy.until.is_some_and(|end| end.0 == step))
    }

    /// Whether a line of this step sets an input.
    fn sets(&self, target: InputOrChoice) -> bool {
        let sets = self.evaluator.history.inputs.get(&(target.definition, target.whose));
        sets.is_some_and(|sets| sets.iter().any(|set| set.step.max(1) == self.step))
    }

    /// The entries for which an input is shown, by whether it matters at this step.
    fn entries_with(
        &mut self,
        id: DefinitionId,
        stage: Stage,
        is_for_anything: bool,
        wanted: &FxHashSet<InputOrChoice>,
    ) -> Vec<(bool, Vec<EntryId>)> {
        let (program, step, world) = (self.evaluator.program, self.step, self.world);
        let (definition, before) = (&program[id], self.evaluator.history.step_before(step));
        let all = match &definition.owner {
            Owner::Kind(kind) => program[*kind].entries.as_slice(),
            Owner::Entry(entry) if program[*entry].removed.is_none() => std::slice::from_ref(entry),
            _ => &[],
        };

        let before = before.map(|before| self.evaluator.at_step(before));
        let mut groups = [Vec::new(), Vec::new()];
        for &entry in all {
            let (target, span) =
                (InputOrChoice::of(&mut self.evaluator, id, Some(entry.into())), definition.about.span);
            if self.waits_for_play(id) && !self.sets(target) && !wanted.contains(&target) {
                continue;
            }
            let mut is_taken_in = |world| {
                self.evaluator
                    .ask(world, span, |evaluator| evaluator.copies(world, entry.into(), span))
                    .0
                    .is_ok_and(|copies| copies > 0)
            };
            let (is_taken, was_taken) = (is_taken_in(world), before.is_some_and(is_taken_in));

            let matters = match stage == Stage::InputOfAllEntries {
                true => all.len() <= FEW_ENTRIES && (step == 1 || definition.each_level || definition.in_play),
                false => is_taken && (definition.each_level || definition.in_play || !was_taken || is_for_anything),
            };
            let matters = matters || self.sets(target) || wanted.contains(&target);
            if matters
                || is_taken
                || all.len() <= MANY_ENTRIES
                || self.evaluator.history.inputs.contains_key(&(id, target.whose))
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
            let target = InputOrChoice::of(&mut self.evaluator, id, Some((*entry).into()));
            let label = if kind.is_some() { program[*entry].about.label() } else { target.label(&mut self.evaluator) };
            self.input(target, label)
        };
        InputGroup {
            number: id.0,
            title: group_label(program, id),
            description: kind.and_then(|_| description(about)),
            inputs: entries.iter().map(input).collect(),
        }
    }

    fn input(&mut self, target: InputOrChoice, label: String) -> InputControl {
        let (program, world) = (self.evaluator.program, self.world);
        let (definition, this) = (&program[target.definition], target.whose);
        let set = self.evaluator.history.input(target.definition, target.whose, self.step, definition.each_level);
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
            key: target.key(&mut self.evaluator),
            label,
            full_label: target.label(&mut self.evaluator),
            description: description(&definition.about)
                .filter(|_| definition.each_pick || !matches!(definition.owner, Owner::Kind(_))),
            is_figure: matches!(definition.ty().required(), Type::Int | Type::Number | Type::Dice),
            is_set: self.sets(target),
            editor: self.editor(target.definition, this, value.as_ref()),
        }
    }
}
