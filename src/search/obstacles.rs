//! Says what keeps a character from a condition or from a pick.

use itertools::Itertools;

use super::{
    gaps::{Gauge, Lever},
    judging::value_now,
    space::{may_take, must_be_made},
};
use crate::{
    api::Character,
    diagnostic::{Code, Problem},
    eval::{ChoiceSlot, Evaluator, NOW, Step, Style},
    legality::{CandidateTrials, Messages, Obstacle, Refusal, Subject, Wording},
    program::{Datum, DefinitionId, Owner, PickId, Term, TermKind},
    source::Span,
    words::one_line,
};

/// The error of a condition that does not hold for the nearest character.
pub(super) fn unmet_condition(character: &mut Character, condition: &Term) -> Problem {
    let text = one_line(character.sources().text(condition.span));
    let mut problem =
        Problem::error(Code::Requirement, condition.span, format!("`{text}` does not hold")).note("this is asked for");
    let mut evaluator = character.evaluator();
    let now = evaluator.now();
    if let TermKind::Chain(left, _) = &condition.kind
        && let Ok(value @ (Datum::Int(_) | Datum::Number(_))) = value_now(&mut evaluator, left)
    {
        let (name, value) = (one_line(evaluator.sources.text(left.span)), evaluator.show(&value, Style::Code));
        return problem.note(format!("the nearest that `{name}` came is {value}"));
    }
    let mut gauge = Gauge::new(&mut evaluator);
    gauge.of_condition(condition, now);
    let wanted = gauge.hints.iter().filter(|hint| hint.wants_more);
    let wanted = wanted.filter_map(|hint| if let Lever::Pick(pick) = hint.lever { Some(pick) } else { None });
    let wanted = wanted.unique().take(2).collect_vec();
    for pick in wanted {
        let name = character.evaluator().brief(&Datum::Pick(pick), Style::Words);
        for (place, reason) in reasons_against(character, pick, false).into_iter().take(3) {
            problem = problem.related(place, if reason.contains(&name) { reason } else { format!("{name}: {reason}") });
        }
    }
    problem
}

/// What speaks against taking a pick in the choice and at the level where the least does, each with its place.
pub(super) fn reasons_against(character: &mut Character, pick: PickId, counts_play: bool) -> Vec<(Span, String)> {
    let (subject, mut evaluator) = (character.subject.clone(), character.evaluator());
    let (program, history, now) = (evaluator.program, evaluator.history, evaluator.now());
    let entry = &program[evaluator.entry_of(pick)];
    if let Some(ban) = entry.removed {
        return vec![(ban, "it is removed".into())];
    }
    let takes_it = |choice: DefinitionId| may_take(program, choice, entry.kind, counts_play);
    let mut least = None::<(ChoiceSlot, Vec<Obstacle>)>;
    let weight = |obstacles: &[Obstacle]| obstacles.iter().map(super::placing::weight_of).sum::<usize>();
    for slot in evaluator.slots(now).into_iter().filter(|slot| takes_it(slot.choice)) {
        let choice = &program[slot.choice];
        let step = match () {
            () if choice.in_play && program.levels.is_some() => NOW,
            () if choice.owner == Owner::Sheet && must_be_made(program, slot.choice) && !choice.each_level => 1,
            () => history.level,
        };
        let obstacles =
            CandidateTrials::new(&mut evaluator, &subject, slot, step, Messages::Checked).try_pick(pick).obstacles;
        if least.as_ref().is_none_or(|(_, least)| weight(&obstacles) < weight(least)) {
            least = Some((slot, obstacles));
        }
    }
    let Some((slot, mut obstacles)) = least else {
        let has_taker = program.ids().any(|id| takes_it(id) && program[id].choice().is_some());
        let reason =
            if has_taker { "no pick that owns a choice for it is taken" } else { "no choice offers it outside play" };
        return vec![(entry.about.span, reason.into())];
    };
    // What was built on the pick that would have to go says nothing about this one.
    let choice = &program[slot.choice];
    if choice.ty().item().is_none() && !obstacles.is_empty() {
        obstacles.retain(|obstacle| match obstacle {
            Obstacle::BreaksBudget(..) => false,
            Obstacle::BreaksRequirement(failed) => {
                program[evaluator.entry_of(failed.asked.pick)].kind == program.built_in.rule
            }
            _ => true,
        });
        if obstacles.is_empty() {
            let reason = format!("the nearest character has another pick for `{}`", evaluator.slot_name(slot));
            return vec![(choice.about.span, reason)];
        }
    }
    worded(&mut evaluator, &subject, obstacles)
}

/// What speaks against taking a pick in one choice at one step, each with its place.
pub(super) fn reasons_at(character: &mut Character, slot: ChoiceSlot, step: Step, pick: PickId) -> Vec<(Span, String)> {
    let (subject, mut evaluator) = (character.subject.clone(), character.evaluator());
    let obstacles =
        CandidateTrials::new(&mut evaluator, &subject, slot, step, Messages::Checked).try_pick(pick).obstacles;
    worded(&mut evaluator, &subject, obstacles)
}

/// Obstacles in words. A budget is told only if nothing else is in the way.
fn worded(evaluator: &mut Evaluator, subject: &Subject, mut obstacles: Vec<Obstacle>) -> Vec<(Span, String)> {
    let program = evaluator.program;
    if !obstacles.iter().all(Obstacle::is_budget) {
        obstacles.retain(|obstacle| !obstacle.is_budget());
    }
    if let Some(Obstacle::Overspends(slot, balance)) = obstacles.first() {
        let reason =
            format!("`{}` would have {} spent, of {}", evaluator.slot_name(*slot), balance.spent, balance.budget);
        return vec![(program[slot.choice].about.span, reason)];
    }
    let mut wording = Wording::new(evaluator, subject);
    obstacles.iter().map(|obstacle| in_words(program, wording.refusal(obstacle, None))).collect()
}

fn in_words(program: &crate::program::Program, refusal: Refusal) -> (Span, String) {
    let facts = refusal.facts.filter(|_| refusal.quotes_condition).map(|facts| format!(" ({facts})"));
    let breaks = refusal.breaks.map(|other| format!("it breaks {other}: "));
    let span = program.sources.span_of(&refusal.place).unwrap_or_default();
    (span, format!("{}{}{}", breaks.unwrap_or_default(), refusal.message, facts.unwrap_or_default()))
}
