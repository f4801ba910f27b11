//! The controls that can settle a finding, each at its step.

use itertools::Itertools;

use super::{
    CharacterAtStep,
    causes::{Cause, causes},
};
use crate::{
    builder::{
        FormValue,
        editing::copies_of,
        keys::{InputOrChoice, group_label},
        values,
    },
    eval::{Chosen, Evaluator, NOW, Step},
    legality::{FailedRequirement, Finding, Occasion},
    order::Ordered,
    program::{Datum, Owner, PickId, Role, ScriptLine, Term, Type, When},
    source::Span,
};

/// How many controls one problem leads to.
const MOST_PLACES: usize = 3;

/// A control at a step.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ControlPlace {
    pub step: Step,
    /// The key of its input or choice; empty for the character's name.
    pub key: String,
    pub label: String,
    pub control: Control,
    pub(in crate::builder) target: Option<InputOrChoice>,
}

/// What a player is shown of an input or a choice.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Control {
    /// The character's name.
    Name,
    Input,
    /// The picks that a choice holds.
    Choice,
    /// The list of what a choice could take.
    Candidates,
    /// The options of this pick of a choice.
    Options(FormValue),
}

impl ControlPlace {
    /// The character's name.
    pub fn of_the_name() -> Self {
        Self { step: 1, key: String::new(), label: "Name".into(), control: Control::Name, target: None }
    }
}

impl<'a> CharacterAtStep<'a> {
    /// An input, or the picks of a choice, at a step.
    pub(in crate::builder) fn place(&mut self, target: InputOrChoice, step: Step) -> ControlPlace {
        let program = self.evaluator.program;
        let control = if program[target.definition].choice().is_some() { Control::Choice } else { Control::Input };
        ControlPlace {
            step,
            key: target.key(&mut self.evaluator),
            label: target.label(&mut self.evaluator),
            control,
            target: Some(target),
        }
    }

    /// Where an input is given, or a choice made, that is still open.
    pub(super) fn place_to_give(&mut self, target: InputOrChoice, step: Step) -> ControlPlace {
        match self.place(target, step) {
            place @ ControlPlace { control: Control::Choice, .. } => {
                ControlPlace { control: Control::Candidates, ..place }
            }
            place => place,
        }
    }

    /// The controls that can settle a finding, the likeliest first.
    pub(super) fn places_of(&mut self, finding: &Finding) -> Vec<ControlPlace> {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let step = finding.step().unwrap_or(history.now).max(1);
        let mut places = match finding {
            Finding::OverBudget { choice, owner, .. } => {
                vec![self.last_changed(InputOrChoice { definition: *choice, whose: *owner }, step)]
            }
            Finding::PickNotAllowed { copy, .. }
            | Finding::TooManyCopies { copy, .. }
            | Finding::HoldsItself { copy, .. }
            | Finding::AlreadyGranted { copy, .. } => vec![self.place_of_copy(copy)],
            Finding::Unmet { failure, occasion: Occasion::Taking(copy) | Occasion::Circle { copy, .. }, .. } => {
                let mut named = self.causes_of_failure(failure);
                named.retain(|cause| cause.depth <= 2 && !cause.is_through_effect && self.is_named_in_full(cause));
                [vec![self.place_of_copy(copy)], self.places_of_causes(named, step, false)].concat()
            }
            Finding::Unmet { occasion: Occasion::GivingUp { choice, .. }, .. } => {
                vec![self.place((*choice).into(), step)]
            }
            Finding::Unmet { failure, .. } => {
                let (causes, since) = (self.causes_of_failure(failure), self.failing_since(failure, step));
                let mut places = self.places_of_causes(causes, since, true);
                let in_lists = places.iter_mut().filter(|place| place.control == Control::Choice);
                in_lists.for_each(|place| place.control = Control::Candidates);
                places
            }
            Finding::ValueNotAllowed { definition, whose: Some(pick), .. }
            | Finding::NotGiven { definition, whose: Some(pick), .. }
                if matches!(program[*definition].role, Role::Option) =>
            {
                Vec::from_iter(self.place_of_options(*pick))
            }
            Finding::ValueNotAllowed { definition, whose, .. } => {
                let target = InputOrChoice::of(&mut self.evaluator, *definition, *whose);
                vec![self.last_changed(target, step)]
            }
            Finding::Advice { line, pick, .. } => {
                let this = Owner::Entry(self.evaluator.entry_of(*pick));
                let advice = program.advice.iter().find(|advice| advice.clause.span == *line);
                let causes =
                    advice.map(|advice| causes(program, advice.when.as_ref().unwrap_or(&advice.message), this, None));
                // Beside the likeliest, only what the warning itself names is worth a look.
                let mut causes = causes.unwrap_or_default();
                let likeliest = self.places_of_causes(causes.clone(), step, false).into_iter().take(1).collect();
                causes.retain(|cause| cause.depth == 0);
                [likeliest, self.places_of_causes(causes, step, false)].concat()
            }
            Finding::NotComputed(problem) => {
                let around = program.formulas.iter().filter(|formula| formula.span.contains(problem.span));
                let body = around.filter_map(|formula| formula.body.get()).next();
                let causes = body.map(|body| causes(program, &body.term, Owner::Sheet, None));
                self.places_of_causes(causes.unwrap_or_default(), step, true)
            }
            _ => Vec::new(),
        };
        if places.is_empty() {
            places.extend(self.place_of_line(finding));
        }
        places.into_iter().unique_by(|place| place.key.clone()).take(MOST_PLACES).collect()
    }

    fn place_of_copy(&mut self, copy: &Chosen) -> ControlPlace {
        // A copy that slept until its owner was taken is judged later than its line stands.
        let written = copies_of(&self.evaluator, copy.slot().into()).filter(|other| other.span == copy.span);
        let step = written.map(Chosen::step).filter(|step| *step <= copy.step()).max();
        self.place(copy.slot().into(), step.unwrap_or(copy.step()))
    }

    /// Where the options of a pick are set: in the choice that took it, or in the input that names it.
    fn place_of_options(&mut self, pick: PickId) -> Option<ControlPlace> {
        let (history, canonical) = (self.evaluator.history, values::canonical(&mut self.evaluator, pick));
        if let Some(copy) = history.chosen.iter().find(|copy| copy.pick == pick || copy.canonical == canonical) {
            let control = Control::Options(values::form_value(&mut self.evaluator, &Datum::Pick(copy.pick)));
            return Some(ControlPlace { control, ..self.place_of_copy(copy) });
        }
        let entry = self.evaluator.entry_of(pick);
        let is_of_entry = |item: &Datum| item.pick().is_some_and(|pick| self.evaluator.entry_of(pick) == entry);
        let sets = history.inputs.iter().flat_map(|(target, sets)| sets.iter().map(move |set| (*target, set)));
        let naming =
            sets.filter(|(_, set)| set.value.as_ref().is_ok_and(|value| value.items().iter().any(is_of_entry)));
        let ((definition, whose), set) = naming.min_by_key(|(_, set)| set.span)?;
        Some(self.place(InputOrChoice { definition, whose }, set.step.max(1)))
    }

    /// The control of the character's line at which a finding is reported.
    fn place_of_line(&mut self, finding: &Finding) -> Option<ControlPlace> {
        let line = self.line_at(finding.place())?;
        let of_a_pick = self.evaluator.history.lines_for_picks.iter().find(|(.., span)| *span == line.span);
        let entry = line.setting.entry.as_ref().and_then(Term::constant_entry);
        let whose = of_a_pick.map(|(_, pick, _)| *pick).or(entry.map(PickId::from));
        let step = finding.step().unwrap_or(match &line.when {
            When::Levels(levels) => Step::try_from(*levels.start()).ok()?,
            When::Now => self.evaluator.history.now,
            When::Outside | When::Latest => 1,
        });
        Some(self.place(InputOrChoice { definition: line.setting.input, whose }, step))
    }

    fn line_at(&self, place: Span) -> Option<&'a ScriptLine> {
        let mut lines = self.evaluator.program.characters.iter().flat_map(|character| &character.script.lines);
        lines.find(|line| line.span.file == place.file && line.span.range().contains(&place.range().start))
    }

    fn causes_of_failure(&self, failure: &FailedRequirement) -> Vec<Cause> {
        let program = self.evaluator.program;
        let requirement = &program[failure.asked.requirement];
        let local = failure.turns.iter().flatten().find_map(Datum::pick).map(|pick| self.evaluator.entry_of(pick));
        let (frame, _) = failure.asked.setting(requirement, failure.world);
        causes(program, &requirement.condition, self.evaluator.holder_of(frame.this), local)
    }

    /// The first of the steps up to this one that all fail a requirement.
    fn failing_since(&mut self, failure: &FailedRequirement, step: Step) -> Step {
        let (requirement, history) = (&self.evaluator.program[failure.asked.requirement], self.evaluator.history);
        let fails_at = |step: &Step| {
            let (frame, _) = failure.asked.setting(requirement, self.evaluator.at_step(*step));
            let run = |this: &mut Evaluator| {
                this.run(&requirement.condition, frame, failure.turns.first().map_or(&[], Vec::as_slice))
            };
            self.evaluator.ask(frame.world, requirement.condition.span, run).0 == Ok(Datum::Bool(false))
        };
        let earlier = std::iter::successors(history.step_before(step), |step| history.step_before(*step));
        earlier.take_while(fails_at).last().unwrap_or(step)
    }

    fn is_named_in_full(&self, cause: &Cause) -> bool {
        cause.entry.is_some() || self.evaluator.program[cause.definition].owner == Owner::Sheet
    }

    /// The controls of some causes. What makes the character who they are, such as a race, comes late, and a
    /// list that the formula counts comes early. For what `is_too_much`, that comes first which has a line.
    fn places_of_causes(&mut self, causes: Vec<Cause>, step: Step, is_too_much: bool) -> Vec<ControlPlace> {
        let program = self.evaluator.program;
        let causes = causes.into_iter().unique().filter_map(|cause| Some((self.likeliest_target(cause, step)?, cause)));
        let likeliest = causes.collect_vec().into_iter().ordered_by_key(|(target, cause)| {
            let definition = &program[target.definition];
            let (is_choice, changed) = (definition.choice().is_some(), self.step_of_change(*target, step));
            let is_single = is_choice && matches!(definition.ty(), Type::Entry(..));
            let is_near_list = definition.ty().item().is_some() && cause.depth <= 1;
            let of_excess = is_too_much.then_some((changed.is_none(), cause.depth > 0, !is_choice));
            (cause.is_through_effect, is_single, of_excess, !is_near_list)
        });
        let mut likeliest = likeliest.unique_by(|(target, _)| *target).enumerate().collect_vec();
        // After the likeliest, what the character has never touched cannot be too much.
        likeliest
            .retain(|(turn, (target, _))| !is_too_much || *turn == 0 || self.step_of_change(*target, step).is_some());
        let place = |(_, (target, cause)): (usize, (InputOrChoice, Cause))| {
            let is_of_all = cause.entry.is_none() && !program[target.definition].each_pick;
            let (place, label) = (self.last_changed(target, step), group_label(program, target.definition));
            ControlPlace { label: label.filter(|_| is_of_all).unwrap_or(place.label), ..place }
        };
        likeliest.into_iter().take(MOST_PLACES).map(place).collect()
    }

    /// Whose input or choice a cause is likely to be: of a pick that has a line for it, or is taken, or else the first.
    fn likeliest_target(&mut self, Cause { definition, entry, .. }: Cause, step: Step) -> Option<InputOrChoice> {
        let (program, world) = (self.evaluator.program, self.evaluator.at_step(step));
        let (holder, span) = (entry.map_or(program[definition].owner, Owner::Entry), program[definition].about.span);
        let entries = match &holder {
            Owner::Sheet | Owner::EveryKind => return Some(InputOrChoice { definition, whose: None }),
            _ if program[definition].choice().is_some() => &[],
            Owner::Entry(entry) => std::slice::from_ref(entry),
            Owner::Kind(kind) => program[*kind].entries.as_slice(),
        };
        let (held, _) = self.evaluator.ask(world, span, |evaluator| evaluator.held(world, holder, span));
        let taken = held.iter().flat_map(|held| held.iter()).map(|holding| holding.canonical);
        let all = taken.chain(entries.iter().map(|entry| PickId::from(*entry)));
        let all = all.map(|pick| InputOrChoice::of(&mut self.evaluator, definition, Some(pick))).collect_vec();
        all.into_iter().min_by_key(|target| self.step_of_change(*target, step).is_none())
    }

    /// A control at the last step up to this one that changes it, or else at the step where it is usually given.
    fn last_changed(&mut self, target: InputOrChoice, step: Step) -> ControlPlace {
        let (definition, history) = (&self.evaluator.program[target.definition], self.evaluator.history);
        let usual = match () {
            () if definition.in_play => history.now,
            () if definition.each_level => history.level_at(step),
            () => self.first_step_of(target),
        };
        let changed = self.step_of_change(target, step).filter(|_| !definition.each_level || step == NOW);
        self.place(target, changed.unwrap_or(usual))
    }

    /// The last step up to this one that sets an input or takes a pick of a choice.
    fn step_of_change(&self, target: InputOrChoice, step: Step) -> Option<Step> {
        let set = self.evaluator.history.input(target.definition, target.whose, step, false).map(|set| set.step.max(1));
        let held = copies_of(&self.evaluator, target).filter(|copy| copy.is_held_at(step));
        set.or(held.map(Chosen::step).max())
    }
}
