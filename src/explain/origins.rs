//! Values that come from the character's history and not from a formula.

use itertools::Itertools;

use super::{Explainer, Explanation};
use crate::{
    eval::{Chosen, Evaluator, NOW, Step, Style, WorldId},
    program::{Datum, DefinitionId, PickId, Program, Role, Type},
    source::Span,
    suggest::enumeration,
};

impl Explainer<'_, '_> {
    /// Says how a pick came to be taken.
    pub(super) fn add_how_taken(&mut self, node: &mut Explanation, world: WorldId, pick: PickId) {
        let (program, entry) = (self.evaluator.program, self.evaluator.entry_of(pick));
        let span = program[entry].about.span;
        let (copies, granted_copies) = copies_of(self.evaluator, world, pick);
        let givers =
            granted_copies.iter().map(|(giver, _)| self.evaluator.brief(&Datum::Pick(*giver), Style::Words)).unique();
        let granted = (!granted_copies.is_empty()).then(|| format!("granted by {}", enumeration(givers, "and")));
        let chosen =
            (!copies.is_empty()).then(|| chosen_at(self.evaluator.program, copies.iter().map(|copy| copy.step())));
        let how = match chosen.into_iter().chain(granted).join("; ") {
            _ if program[entry].removed.is_some() => "banned".to_owned(),
            how if !how.is_empty() => how,
            _ if program.descends(program[entry].kind, program.built_in.rule) => {
                "a rule that every character has".into()
            }
            _ => "not taken".into(),
        };
        node.remark(how);
        let place = copies.first().map(|copy| copy.span).or(granted_copies.first().map(|(_, grant)| *grant));
        self.locate(node, program[entry].removed.or(place).unwrap_or(span), None);
    }

    /// Says where a choice, what it has spent, or the level comes from.
    pub(super) fn add_history(&mut self, node: &mut Explanation, world: WorldId, id: DefinitionId, depth: usize) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let (choice, span) =
            (if let Role::Spent(choice) = program[id].role { choice } else { id }, program[id].about.span);
        if matches!(program[id].role, Role::Level) {
            let head = history.heads.get(&history.level_at(self.evaluator.step_of(world)));
            return self.locate(node, head.copied().unwrap_or(span), None);
        }
        let copies =
            self.evaluator.ask(world, span, |evaluator| evaluator.chosen_in(world, choice, span)).0.unwrap_or_default();
        if choice == id {
            node.remark(if copies.is_empty() {
                "nothing is chosen".to_owned()
            } else {
                chosen_at(self.evaluator.program, copies.iter().map(|copy| copy.step()))
            });
            return self.locate(node, copies.first().map_or(span, |copy| copy.span), None);
        }
        node.remark("the costs of what is chosen");
        node.has_more |= depth == 0 && !copies.is_empty();
        let mut by_pick = indexmap::IndexMap::<_, Vec<_>>::new();
        copies.iter().filter(|_| depth > 0).for_each(|copy| by_pick.entry(copy.canonical).or_default().push(copy));
        for copies in by_pick.into_values() {
            let mut costs = Vec::new();
            let (total, _) = self.evaluator.ask(world, span, |evaluator| {
                copies.iter().try_fold(Datum::Int(0), |total, copy| {
                    costs.push(evaluator.cost_of(world, copy)?);
                    crate::program::arithmetic(
                        crate::program::Infix::Add,
                        crate::program::Domain::Number,
                        &total,
                        &costs[costs.len() - 1],
                    )
                    .map_err(|error| crate::eval::Fault::math(error, span))
                })
            });
            let label = self.evaluator.brief(&Datum::Pick(copies[0].pick), Style::Words);
            let mut item = self.leaf(label, &total, &Type::Number);
            let runs = costs
                .iter()
                .dedup_with_count()
                .map(|(count, cost)| format!("{count} * {}", self.evaluator.brief(cost, Style::Code)));
            item.numbers = (costs.len() > 1).then(|| runs.collect_vec().join(" + "));
            self.locate(&mut item, copies[0].span, None);
            node.inputs.push(item);
        }
    }
}

/// The copies of a pick that are chosen, and for each that is granted the giver and the place of its `grant`.
pub(super) fn copies_of(evaluator: &mut Evaluator, world: WorldId, pick: PickId) -> (Vec<Chosen>, Vec<(PickId, Span)>) {
    let (program, history, step) = (evaluator.program, evaluator.history, evaluator.step_of(world));
    let span = program[evaluator.entry_of(pick)].about.span;
    let (found, _) = evaluator.ask(world, span, |evaluator| {
        let grants = evaluator.granted(world, span)?;
        let mut covers = |other| evaluator.covers(pick, other) == Ok(true);
        let chosen = history.chosen.iter().filter(|copy| copy.is_held_at(step) && covers(copy.pick)).copied().collect();
        let granted = grants.iter().flat_map(|grants| &grants.granted_copies).filter(|copy| covers(copy.pick));
        Ok((chosen, granted.map(|copy| (copy.giver, program[copy.grant].clause.span)).collect()))
    });
    found.unwrap_or_default()
}

/// "chosen at levels 1 to 4, 7 and now".
pub(super) fn chosen_at(program: &Program, steps: impl Iterator<Item = Step>) -> String {
    let (now, levels): (Vec<_>, Vec<_>) = steps.dedup().partition(|step| *step == NOW);
    let runs = levels
        .iter()
        .map(|level| (*level, *level))
        .coalesce(|run, next| if run.1 + 1 == next.0 { Ok((run.0, next.1)) } else { Err((run, next)) });
    let runs = runs.map(|(first, last)| if first == last { first.to_string() } else { format!("{first} to {last}") });
    let list = enumeration(runs.chain(now.iter().map(|_| "now".to_owned())), "and");
    match levels.len() {
        _ if program.levels.is_none() => "chosen".into(),
        0 => "chosen now".into(),
        1 => format!("chosen at level {list}"),
        _ => format!("chosen at levels {list}"),
    }
}
