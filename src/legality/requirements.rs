//! `require`, wherever it stands.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{FailedRequirement, Finding, Judge, Messages, Occasion};
use crate::{
    diagnostic::Code,
    eval::{
        Check, ChoiceSlot, Chosen, ChosenCopies, Evaluator, Frame, NOW, Outcome, Provenance, Step, Trace, Trial,
        WorldId,
    },
    program::{Datum, PickId, Requirement, RequirementId},
    source::Span,
};

/// A requirement with the pick that it is asked of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PickRequirement {
    pub requirement: RequirementId,
    pub pick: PickId,
    /// The owner of the choice that takes it.
    pub owner: Option<PickId>,
}

impl PickRequirement {
    /// The frame and the parameters of its formulas: the pick is `this` in an entry, and `it` in a choice.
    pub fn setting(self, requirement: &Requirement, world: WorldId) -> (Frame, Vec<Datum>) {
        match requirement.choice {
            Some(_) => (Frame { this: self.owner, ..Frame::of_sheet(world) }, vec![Datum::Pick(self.pick)]),
            None => (Frame { this: Some(self.pick), ..Frame::of_sheet(world) }, Vec::new()),
        }
    }

    /// The locals of the first turns in which it fails, if it does; and the marks of what that depends on.
    fn failure(self, evaluator: &mut Evaluator, world: WorldId) -> (Outcome<Vec<Vec<Datum>>>, u64) {
        const MOST_TURNS_TOLD: usize = 8;
        let requirement = &evaluator.program[self.requirement];
        let (frame, parameters) = self.setting(requirement, world);
        evaluator.ask(world, requirement.clause.span, |evaluator| {
            let mut failing = Vec::new();
            let outcome = evaluator.for_each_turn(
                &requirement.clause.generators,
                frame,
                &parameters,
                &mut |evaluator, locals| {
                    if failing.len() < MOST_TURNS_TOLD
                        && evaluator.run(&requirement.condition, frame, locals)? == Datum::Bool(false)
                    {
                        failing.push(locals.to_vec());
                    }
                    Ok(())
                },
            );
            if failing.is_empty() { outcome.map(|()| failing) } else { Ok(failing) }
        })
    }

    /// Whether it is known to fail.
    pub(super) fn fails(self, evaluator: &mut Evaluator, world: WorldId) -> bool {
        self.failure(evaluator, world).0.is_ok_and(|failing| !failing.is_empty())
    }
}

impl Judge<'_, '_> {
    /// What is asked of a pick that a choice takes, once or at each level.
    pub(super) fn requirements_of(
        &self,
        pick: PickId,
        slot: Option<ChoiceSlot>,
        each_level: bool,
    ) -> SmallVec<[PickRequirement; 4]> {
        let (program, owner) = (self.evaluator.program, slot.and_then(|slot| slot.owner));
        let of_choice =
            slot.and_then(|slot| program[slot.choice].choice()).into_iter().flat_map(|choice| &choice.requirements);
        let of_choice =
            of_choice.filter(|id| program.reaches(program[**id].clause.owner, self.evaluator.holder_of(owner)));
        let all = program[self.evaluator.entry_of(pick)].requirements.iter().chain(of_choice);
        all.filter(|id| program[**id].each_level == each_level)
            .map(|&requirement| PickRequirement { requirement, pick, owner })
            .collect()
    }

    /// The world in which a copy's requirements are asked, so that it does not qualify for itself.
    pub(super) fn world_for(&mut self, step: Step, copy: &Chosen, chosen: ChosenCopies) -> WorldId {
        let entry = &self.evaluator.program[copy.entry];
        let acts = !entry.effects.is_empty() || entry.brings_picks();
        self.evaluator.on_trial(step, Trial { held_back: acts.then_some((copy.canonical, copy.step())), chosen })
    }

    /// Reports each requirement that a new copy fails. If it has some and fails none, gives the marks they depend on.
    pub(super) fn judge_requirements(&mut self, step: Step, copy: &Chosen) -> Option<u64> {
        let requirements = self.requirements_of(copy.pick, Some(copy.slot()), false);
        requirements.first()?;
        let world = self.world_for(step, copy, ChosenCopies::AsWritten);
        self.unless_passed(Check::Requirements(world, copy.slot(), copy.pick), |judge| {
            let mut marks = Some(0);
            for asked in requirements {
                match judge.ask_requirement(asked, world) {
                    Ok(more) => marks = marks.zip(more).map(|(marks, more)| marks | more),
                    Err(failure) => {
                        marks = None;
                        judge.report_unmet(failure, Occasion::Taking(*copy), copy.span);
                    }
                }
            }
            marks
        })
    }

    /// Asks one requirement. If it holds or is unknown, gives the marks that it depends on; if it may fail only
    /// because a line of the character has an error, nothing.
    pub(super) fn ask_requirement(
        &mut self,
        asked: PickRequirement,
        world: WorldId,
    ) -> Result<Option<u64>, FailedRequirement> {
        let (failure, marks) = asked.failure(self.evaluator, world);
        let mut turns = failure.map_err(|fault| self.note_fault(&fault)).unwrap_or_default();
        if turns.is_empty() {
            return Ok(Some(marks));
        }
        let (requirement, history) = (&self.evaluator.program[asked.requirement], self.evaluator.history);
        let (frame, condition) = (asked.setting(requirement, world).0, &requirement.condition);
        if history.has_lost_lines || !history.failed_choices.is_empty() {
            turns.retain(|locals| {
                let (_, traces) =
                    self.evaluator.traced(world, condition.span, |this| this.run(condition, frame, locals));
                !traces.iter().any(|trace| self.is_in_doubt(trace))
            });
        }
        if let Some(message) = requirement.message.as_ref().filter(|_| self.messages == Messages::Checked) {
            for locals in &turns {
                if let Err(fault) = self.evaluator.ask(world, message.span, |this| this.run(message, frame, locals)).0 {
                    self.note_fault(&fault);
                }
            }
        }
        if turns.is_empty() { Ok(None) } else { Err(FailedRequirement { asked, world, turns }) }
    }

    /// Reports a failed requirement, once for each place.
    pub(super) fn report_unmet(&mut self, failure: FailedRequirement, occasion: Occasion, place: Span) {
        let condition = self.evaluator.program[failure.asked.requirement].condition.span;
        self.report(Finding::Unmet { failure, occasion, place }, Some(condition));
    }

    /// Whether a value may be what it is only because one of the character's lines has an error.
    fn is_in_doubt(&self, trace: &Trace) -> bool {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let asked = match &trace.provenance {
            Some(Provenance::Has { pick, .. }) => Some(*pick),
            Some(Provenance::Value { definition, pick, .. })
                if matches!(program[*definition].role, crate::program::Role::Copies) =>
            {
                *pick
            }
            _ => None,
        };
        let could_be_chosen = |pick| {
            let kinds = history.failed_choices.keys().filter_map(|slot| program[slot.choice].ty().kind());
            kinds.into_iter().any(|kind| program.descends(program[self.evaluator.entry_of(pick)].kind, kind))
        };
        history.has_lost_lines
            || asked.is_some_and(could_be_chosen)
            || trace.parts.iter().any(|part| self.is_in_doubt(part))
    }

    /// Asks the requirements of every `rule` of the finished character.
    pub(super) fn judge_rules(&mut self) {
        let (world, program) = (self.evaluator.now(), self.evaluator.program);
        for &rule in &program[program.built_in.rule].entries {
            for asked in self.requirements_of(rule.into(), None, false) {
                if let Err(failure) = self.ask_requirement(asked, world) {
                    self.report_unmet(
                        failure,
                        Occasion::Finished,
                        self.subject.span.unwrap_or(program[rule].about.span),
                    );
                }
            }
        }
    }

    /// The copies that have a `require each level`.
    pub(super) fn asked_at_each_level<'h>(&self, copies: &'h [Chosen]) -> Vec<&'h Chosen> {
        let is_asked = |copy: &&Chosen| !self.requirements_of(copy.pick, Some(copy.slot()), true).is_empty();
        if self.evaluator.program.has_each_level_requirements {
            copies.iter().filter(is_asked).collect()
        } else {
            Vec::new()
        }
    }

    /// Asks each `require each level` of the rules, and of those of these copies that are taken at a level.
    pub(super) fn judge_each_level(&mut self, step: Step, asked_copies: &[&Chosen]) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        if step == NOW || !program.has_each_level_requirements {
            return;
        }
        let world = self.evaluator.at_step(step);
        let rules = program[program.built_in.rule].entries.iter().map(|rule| (PickId::from(*rule), None));
        let chosen = asked_copies.iter().copied().filter(|copy| copy.is_held_at(step));
        let chosen = chosen.unique_by(|copy| (copy.slot(), copy.canonical));
        let chosen = chosen.filter(|copy| self.evaluator.is_awake(world, copy.owner)).collect_vec();
        for (pick, copy) in rules.chain(chosen.into_iter().map(|copy| (copy.pick, Some(copy)))) {
            for asked in self.requirements_of(pick, copy.map(|copy| copy.slot()), true) {
                let cause = (
                    Code::Requirement,
                    copy.map(|copy| copy.span).unwrap_or_default(),
                    Some(program[asked.requirement].clause.span),
                );
                if self.reported.contains(&cause) {
                    continue;
                }
                let met = self.unless_passed(Check::EachLevel(step, asked.requirement, pick, asked.owner), |judge| {
                    judge.ask_requirement(asked, world).unwrap_or_else(|failure| {
                        let place =
                            copy.map(|copy| copy.span).or(history.heads.get(&step).copied()).or(judge.subject.span);
                        let place = place.unwrap_or(program[judge.evaluator.entry_of(pick)].about.span);
                        judge.report_unmet(failure, Occasion::EachLevel(step), place);
                        None
                    })
                });
                if met.is_none() {
                    self.reported.insert(cause);
                }
            }
        }
    }
}
