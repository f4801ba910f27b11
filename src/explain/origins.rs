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
        let chosen = ways_chosen(self.evaluator, &copies).into_iter().map(|(words, ..)| words);
        let how = match chosen.chain(granted).join("; ") {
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
    pub(super) fn add_history(
        &mut self,
        node: &mut Explanation,
        world: WorldId,
        id: DefinitionId,
        pick: Option<PickId>,
        depth: usize,
    ) {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let (choice, span) =
            (if let Role::Spent(choice) = program[id].role { choice } else { id }, program[id].about.span);
        if matches!(program[id].role, Role::Level) {
            let head = history.heads.get(&history.level_at(self.evaluator.step_of(world)));
            return self.locate(node, head.copied().unwrap_or(span), None);
        }
        let copies = copies_in(self.evaluator, world, choice, pick);
        if choice == id {
            node.remark(if copies.is_empty() {
                why_nothing_is_chosen(self.evaluator, world, pick)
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
    let (mut chosen, granted): (Vec<Chosen>, _) = found.unwrap_or_default();
    chosen.retain(|copy| evaluator.is_awake(world, copy.owner));
    (chosen, granted)
}

/// The copies that make up a choice of the sheet, or of a pick.
pub(super) fn copies_in(
    evaluator: &mut Evaluator,
    world: WorldId,
    choice: DefinitionId,
    pick: Option<PickId>,
) -> Vec<Chosen> {
    let span = evaluator.program[choice].about.span;
    let find = |evaluator: &mut Evaluator| {
        evaluator.slot(choice, pick).and_then(|slot| evaluator.chosen_in(world, slot, span))
    };
    evaluator.ask(world, span, find).0.unwrap_or_default()
}

/// Why a choice of the sheet, or of a pick, is empty.
pub(super) fn why_nothing_is_chosen(evaluator: &mut Evaluator, world: WorldId, pick: Option<PickId>) -> String {
    match pick.and_then(|pick| evaluator.canonical(pick).ok()) {
        Some(owner) if !evaluator.is_awake(world, Some(owner)) => {
            format!("{} is not taken", evaluator.brief(&Datum::Pick(owner), Style::Words))
        }
        _ => "nothing is chosen".into(),
    }
}

/// "chosen at level 3 for Wizard spellbook" for each choice with an owner, and the like once for those of the sheet;
/// each with its number of copies and its first line.
pub(super) fn ways_chosen(evaluator: &mut Evaluator, copies: &[Chosen]) -> Vec<(String, i64, Span)> {
    let mut by_choice = indexmap::IndexMap::<_, Vec<_>>::new();
    copies.iter().for_each(|copy| by_choice.entry(copy.counted_in()).or_default().push(copy));
    let ways = by_choice.into_iter().map(|(slot, copies)| {
        let when = chosen_at(evaluator.program, copies.iter().map(|copy| copy.step()));
        let whose = slot.map(|slot| format!(" for {}", evaluator.slot_label(slot))).unwrap_or_default();
        (when + &whose, copies.len() as i64, copies[0].span)
    });
    ways.collect()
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
