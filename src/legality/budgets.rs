//! What choices have spent, against what they may.

use super::{Balance, Finding, Judge, Slots};
use crate::{
    eval::{Check, ChoiceSlot, Evaluator, Fault, NOW, Step, WorldId},
    number::Number,
    source::Span,
};

/// What a choice has spent at a step and what it may, if it has a budget and both are known.
pub(crate) fn balance(evaluator: &mut Evaluator, step: Step, slot: ChoiceSlot) -> Option<Balance> {
    let world = evaluator.at_step(step);
    balance_in(evaluator, world, slot).ok().flatten()
}

/// A choice's balance, if it has a budget and its owner is taken; or else the faults of its two sides.
fn balance_in(
    evaluator: &mut Evaluator,
    world: WorldId,
    slot: ChoiceSlot,
) -> Result<Option<Balance>, [Option<Fault>; 2]> {
    let definition = &evaluator.program[slot.choice];
    let is_judged = evaluator.has_budget(slot) && evaluator.is_awake(world, slot.owner);
    let (Some(parts), span) = (definition.choice().filter(|_| is_judged), definition.about.span) else {
        return Ok(None);
    };
    match [parts.spent, parts.budget]
        .map(|part| evaluator.ask(world, span, |this| this.value(world, part, slot.owner, span)).0)
    {
        [Ok(spent), Ok(budget)] => {
            Ok(spent.number().zip(budget.number()).map(|(spent, budget)| Balance { spent, budget }))
        }
        sides => Err(sides.map(Result::err)),
    }
}

impl Judge<'_, '_> {
    /// Reports a budget when it is first overspent, and warns of one that is not used up in the end or, where
    /// each level has its own, at an earlier level.
    pub(super) fn judge_budgets(&mut self, slots: &Slots) {
        for &slot in slots {
            self.unless_passed(Check::Budget(slot), |judge| {
                judge.judge_budget(slot);
                // What is left to spend is not told while a line has an error.
                (!judge.evaluator.history.broken).then_some(0)
            });
        }
    }

    fn judge_budget(&mut self, slot: ChoiceSlot) {
        let (program, history, ChoiceSlot { choice, owner }) = (self.evaluator.program, self.evaluator.history, slot);
        let (mut was_over, mut unspent, declared) = (false, Vec::new(), program[choice].about.span);
        let (each_level, in_play) = (program[choice].each_level, program[choice].in_play);
        let is_judged = |step: &Step| if in_play { *step == history.now } else { *step != NOW || !each_level };
        for step in history.steps().filter(is_judged) {
            let world = self.evaluator.at_step(step);
            let Some(balance) = self.balance(world, slot) else {
                if each_level && owner.is_some() {
                    self.judge_sleeping_level(slot, step);
                }
                continue;
            };
            let is_repeated = std::mem::replace(&mut was_over, balance.is_overspent()) && !each_level;
            if balance.is_overspent() && !is_repeated {
                let copies = self.evaluator.ask(world, declared, |this| this.chosen_in(world, slot, declared)).0;
                let last_chosen = copies.ok().and_then(|copies| Some(copies.last()?.span));
                let place = last_chosen.or(self.subject.span).unwrap_or(declared);
                self.report(Finding::OverBudget { choice, owner, step, balance, place }, None);
            } else if each_level && step < history.level && balance.spent < balance.budget {
                unspent.push((step, balance));
            }
        }
        if let Some((first, _)) = unspent.first().filter(|_| !history.broken) {
            let place = history.heads.get(first).copied().or(self.subject.span).unwrap_or(declared);
            self.objections += 1;
            self.findings.push(Finding::UnspentEarlier { choice, owner, levels: unspent, place });
        }
        let (world, is_told) = (self.evaluator.now(), !history.broken && !in_play);
        if let Some(balance) = self.balance(world, slot).filter(|last| last.spent < last.budget && is_told) {
            let place = self.subject.span.unwrap_or(declared);
            let cause = owner.map_or(declared, |owner| Span { start: choice.0, end: owner.0, ..Span::default() });
            self.report(Finding::Unspent { choice, owner, balance, place }, Some(cause));
        }
    }

    /// Judges what an `each level` choice took at a level without its owner, by the budget of the step that wakes it.
    fn judge_sleeping_level(&mut self, slot: ChoiceSlot, level: Step) -> Option<()> {
        let history = self.evaluator.history;
        let copies = history.by_choice.get(&slot)?.iter().map(|position| &history.chosen[*position]);
        let copies = copies.filter(|copy| copy.from == level);
        let (last, now) = (copies.clone().next_back()?, self.evaluator.now());
        let step = self.evaluator.ask(now, last.span, |this| this.first_step_taken(last, history.now)).0.ok()?;
        let (world, mut spent) = (self.evaluator.at_step(step), Number::from(0));
        let budget = self.balance(world, slot)?.budget;
        for copy in copies.filter(|copy| copy.is_held_at(step)) {
            let cost = self.evaluator.ask(world, copy.span, |this| this.cost_of(world, copy)).0;
            spent = spent.add(&cost.ok()?.number()?).ok()?;
        }
        let (balance, ChoiceSlot { choice, owner }) = (Balance { spent, budget }, slot);
        balance
            .is_overspent()
            .then(|| self.report(Finding::OverBudget { choice, owner, step, balance, place: last.span }, None))
    }

    /// What a choice has spent and what it may, if it has a budget and both are known.
    pub(super) fn balance(&mut self, world: WorldId, slot: ChoiceSlot) -> Option<Balance> {
        balance_in(self.evaluator, world, slot).unwrap_or_else(|faults| {
            faults.iter().flatten().for_each(|fault| self.note_fault(fault));
            None
        })
    }
}
