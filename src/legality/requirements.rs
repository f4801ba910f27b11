//! `require`, wherever it stands.

use itertools::Itertools;

use super::Judge;
use crate::{
    diagnostic::{Code, Problem},
    eval::{Chosen, Evaluator, Frame, NOW, Outcome, Provenance, Step, Style, Trace, Trial, WorldId},
    program::{Datum, DefinitionId, Owner, PickId, Requirement, RequirementId},
    source::Span,
    text::shorten,
    words::one_line,
};

/// A requirement with the pick that it is asked of.
#[derive(Clone, Copy)]
pub(crate) struct PickRequirement {
    pub requirement: RequirementId,
    pub pick: PickId,
}

impl PickRequirement {
    /// The frame and the parameters of its formulas: the pick is `this` in an entry, and `it` in a choice.
    pub fn setting(self, requirement: &Requirement, world: WorldId) -> (Frame, Vec<Datum>) {
        match requirement.clause.owner {
            Owner::Sheet => (Frame::of_sheet(world), vec![Datum::Pick(self.pick)]),
            _ => (Frame { this: Some(self.pick), ..Frame::of_sheet(world) }, Vec::new()),
        }
    }

    /// The locals of the first turns in which it fails, if it does; and the marks of what that depends on.
    pub fn failure(self, evaluator: &mut Evaluator, world: WorldId) -> (Outcome<Vec<Vec<Datum>>>, u64) {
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
    pub fn fails(self, evaluator: &mut Evaluator, world: WorldId) -> bool {
        self.failure(evaluator, world).0.is_ok_and(|failing| !failing.is_empty())
    }
}

impl Judge<'_, '_> {
    /// What is asked of a pick that a choice takes, once or at each level.
    pub fn requirements_of(
        &self,
        pick: PickId,
        choice: Option<DefinitionId>,
        each_level: bool,
    ) -> Vec<PickRequirement> {
        let program = self.evaluator.program;
        let of_choice =
            choice.and_then(|choice| program[choice].choice()).into_iter().flat_map(|choice| &choice.requirements);
        let all = program[self.evaluator.entry_of(pick)].requirements.iter().chain(of_choice);
        all.filter(|id| program[**id].each_level == each_level)
            .map(|&requirement| PickRequirement { requirement, pick })
            .collect()
    }

    /// The world in which a copy's requirements are asked, so that it does not qualify for itself.
    pub fn world_for(&mut self, step: Step, copy: &Chosen, trial: &Trial) -> WorldId {
        let entry = &self.evaluator.program[copy.entry];
        let acts = !entry.effects.is_empty() || !entry.grants.is_empty();
        self.evaluator.on_trial(step, Trial { held_back: acts.then_some(copy.canonical), ..trial.clone() })
    }

    /// Reports each requirement that a new copy fails. If it has some and fails none, gives the marks they depend on.
    pub fn judge_requirements(&mut self, step: Step, copy: &Chosen, trial: &Trial) -> Option<u64> {
        let requirements = self.requirements_of(copy.pick, Some(copy.choice), false);
        requirements.first()?;
        let (world, mut marks) = (self.world_for(step, copy, trial), Some(0));
        for asked in requirements {
            let met = self.judge_requirement(asked, world, |judge| judge.cannot_take(Code::Requirement, copy));
            marks = marks.zip(met).map(|(marks, more)| marks | more);
        }
        marks
    }

    /// Asks one requirement, and reports it under `heading` if it fails. Else gives the marks that it depends on.
    pub fn judge_requirement(
        &mut self,
        asked: PickRequirement,
        world: WorldId,
        heading: impl FnOnce(&mut Self) -> Problem,
    ) -> Option<u64> {
        let (failure, marks) = asked.failure(self.evaluator, world);
        let failing = match failure {
            Ok(failing) if failing.is_empty() => return Some(marks),
            Ok(failing) => failing,
            Err(fault) => {
                self.note_fault(&fault);
                return Some(marks);
            }
        };
        let (notes, numbers): (Vec<_>, Vec<_>) =
            failing.iter().filter_map(|locals| self.word_failure(asked, world, locals)).unzip();
        notes.first()?;
        let [note, numbers] = [notes, numbers].map(|all| all.iter().unique().join("; "));
        let span = self.evaluator.program[asked.requirement].condition.span;
        let problem = heading(self).note(note).related(span, shorten(&numbers, 400));
        self.report(problem, Some(span));
        None
    }

    /// What a requirement says when it fails with these locals, and the values that it read.
    fn word_failure(&mut self, asked: PickRequirement, world: WorldId, locals: &[Datum]) -> Option<(String, String)> {
        let requirement = &self.evaluator.program[asked.requirement];
        let (frame, span) = (asked.setting(requirement, world).0, requirement.condition.span);
        let (_, traces) =
            self.evaluator.traced(world, span, |evaluator| evaluator.run(&requirement.condition, frame, locals));
        if traces.iter().any(|trace| self.is_in_doubt(trace)) {
            return None;
        }
        let condition = one_line(self.evaluator.sources.text(span));
        let numbers = self.numbers_in(&traces);
        let message = requirement.message.as_ref().and_then(|message| {
            let text = self.evaluator.ask(world, message.span, |evaluator| evaluator.run(message, frame, locals)).0;
            let text = text.map_err(|fault| self.note_fault(&fault)).ok()?;
            Some(self.evaluator.show(&text, Style::Words))
        });
        Some((shorten(&message.unwrap_or_else(|| format!("needs {condition}")), 400).into_owned(), numbers))
    }

    /// The values that a condition read, as "Dex.score is 12".
    pub(super) fn numbers_in(&mut self, traces: &[Trace]) -> String {
        let sources = self.evaluator.sources;
        let is_telling = |trace: &&Trace| {
            trace.span.start < trace.span.end
                && !matches!((&trace.outcome, sources.text(trace.span)), (Err(_), _) | (_, "it"))
        };
        let telling = traces.iter().filter(is_telling).unique_by(|trace| sources.text(trace.span)).take(4);
        let facts = telling.filter_map(|trace| {
            let text = one_line(sources.text(trace.span));
            Some(format!(
                "{} is {}",
                shorten(&text, 48),
                shorten(&self.evaluator.brief(trace.outcome.as_ref().ok()?, Style::Code), 60)
            ))
        });
        Some(facts.collect_vec().join(", "))
            .filter(|facts| !facts.is_empty())
            .unwrap_or_else(|| "this does not hold".into())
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
            let kinds = history.failed_choices.keys().filter_map(|choice| program[*choice].ty().kind());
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
                self.judge_requirement(asked, world, |judge| judge.breaks(asked, None, judge.subject.span));
            }
        }
    }

    /// Asks each `require each level` of all that is taken at a level.
    pub(super) fn judge_each_level(&mut self, step: Step) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        if step == NOW || !program.requirements.iter().any(|requirement| requirement.each_level) {
            return;
        }
        let world = self.evaluator.at_step(step);
        let rules = program[program.built_in.rule].entries.iter().map(|rule| (PickId::from(*rule), None));
        let chosen =
            history.chosen.iter().filter(|copy| copy.is_held_at(step)).unique_by(|copy| (copy.choice, copy.canonical));
        for (pick, copy) in rules.chain(chosen.map(|copy| (copy.pick, Some(copy)))) {
            for asked in self.requirements_of(pick, copy.map(|copy| copy.choice), true) {
                let cause = (
                    Code::Requirement,
                    copy.map(|copy| copy.span).unwrap_or_default(),
                    Some(program[asked.requirement].clause.span),
                );
                let place = copy.map(|copy| copy.span).or(history.heads.get(&step).copied()).or(self.subject.span);
                if !self.reported.contains(&cause)
                    && self.judge_requirement(asked, world, |judge| judge.breaks(asked, Some(step), place)).is_none()
                {
                    self.reported.insert(cause);
                }
            }
        }
    }

    fn breaks(&mut self, asked: PickRequirement, step: Option<Step>, place: Option<Span>) -> Problem {
        let when = step.map(|step| self.when(step)).unwrap_or_default();
        let message = format!("{} breaks the rule {}{when}", self.subject.name, self.label(asked.pick));
        let rule = self.evaluator.program[self.evaluator.entry_of(asked.pick)].about.span;
        Problem::error(Code::Requirement, place.unwrap_or(rule), message)
    }

    /// Reports picks that met a requirement only through what this step gives up.
    pub(super) fn judge_giving_up(&mut self, step: Step) {
        let history = self.evaluator.history;
        let given_up =
            history.chosen.iter().filter_map(|copy| Some((copy, copy.until.filter(|(until, _)| *until == step)?.1?)));
        let Some((gone, place)) = given_up.clone().next() else { return };
        let several = given_up.map(|(copy, _)| self.label(copy.pick)).unique().collect_vec();
        let remaining = history.chosen.iter().filter(|copy| copy.is_held_at(step) && copy.step() < step);
        for copy in remaining.rev().unique_by(|copy| (copy.choice, copy.canonical)) {
            for asked in self.requirements_of(copy.pick, Some(copy.choice), false) {
                let trial = Trial { held_back_since: Some(copy.step()), ..Trial::default() };
                let without = self.world_for(step, copy, &Trial { forgets_given_up: Some(step), ..trial.clone() });
                let with = self.world_for(step, copy, &Trial { keeps_given_up: true, ..trial });
                if asked.fails(self.evaluator, without) && !asked.fails(self.evaluator, with) {
                    self.judge_requirement(asked, without, |judge| {
                        let (names, needing) =
                            (crate::suggest::enumeration(several.iter().cloned(), "and"), judge.label(copy.pick));
                        let message = format!(
                            "{} cannot give up {names}{}: {needing} depends on it",
                            judge.subject.name,
                            judge.when(step)
                        );
                        let choice = &judge.evaluator.program[gone.choice].about.name;
                        Problem::error(Code::Requirement, place, message)
                            .help(format!("Give up {needing} as well, or keep `{choice}` as it is."))
                    });
                }
            }
        }
    }
}
