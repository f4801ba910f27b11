//! The lines of an action that set an input or a choice.

use indexmap::IndexMap;

use super::{Flow, Run, Scope, within};
use crate::{
    api::actions::{
        list_state::ListState,
        state::{Played, Target},
    },
    eval::{Evaluator, Fault, Outcome},
    limit::Limit,
    program::{Change, Datum, Domain, Infix, Setting, Type, arithmetic},
    source::Span,
};

/// The steps of work that each line and each chosen copy counts as when the character's history is worked out again.
const WORK_OF_A_LINE: usize = 50;

impl Run<'_> {
    pub(super) fn set(&mut self, change: Change, setting: &Setting, span: Span, scope: &Scope) -> Flow {
        let pick = match &setting.entry {
            Some(owner) => {
                let Some(pick) = self.value(owner, scope)?.pick() else { return Ok(()) };
                Some(pick)
            }
            None => None,
        };
        let (id, value) = (setting.input, self.value(&setting.value, scope)?);
        // A file can name neither another character's pick, nor a line for one.
        let owner = pick.map_or(Datum::None, Datum::Pick);
        self.ask(None, span, |this, _| this.demand_own(&owner, span).and(this.demand_own(&value, setting.value.span)))?;
        let (target, current) =
            self.ask(None, span, |this, _| Ok((Target::new(this, id, pick)?, this.before_effects(id, pick, span))))?;
        self.set.entry(target).or_insert_with(|| (span, current.clone().ok()));
        let definition = &self.program[id];
        let played = match (definition.choice(), change) {
            (Some(_), Change::Set) => self.choose(target, current.ok(), value, span)?,
            (Some(_), _) => self.change_choice(target, change, current, &value, span)?,
            (None, Change::Set) => Some(Played::Value(value)),
            (None, _) => {
                let changed = |this: &mut Evaluator, _| changed(this, &current?, change, &value, definition.ty(), span);
                Some(Played::Value(self.ask(None, span, changed)?))
            }
        };
        let Some(played) = played else { return Ok(()) };
        let character = &mut *self.character;
        character.play.settings.insert(target, (span, played));
        character.apply_play();
        let lines: usize = character.layers.iter().map(|layer| layer.script.lines.len()).sum();
        let size = lines + character.history.chosen.len() + usize::from(character.history.level);
        self.spend(WORK_OF_A_LINE * size, span)
    }

    /// What holds of a single choice that is set, unless that is what it has.
    fn choose(&mut self, target: Target, current: Option<Datum>, value: Datum, span: Span) -> Flow<Option<Played>> {
        let mut canonical = |value: &Datum| self.ask(None, span, |this, _| this.canonical_datum(value));
        let (old, new) = (current.as_ref().map(&mut canonical).transpose()?, canonical(&value)?);
        if old.as_ref() == Some(&new) {
            return Ok(None);
        }
        for (pick, more) in [(old.and_then(|old| old.pick()), -1), (new.pick(), 1)] {
            pick.into_iter().for_each(|pick| *self.added.entry((target, pick)).or_default() += more);
        }
        Ok(Some(Played::Value(value)))
    }

    fn change_choice(
        &mut self,
        target: Target,
        change: Change,
        current: Outcome,
        value: &Datum,
        span: Span,
    ) -> Flow<Option<Played>> {
        let (held, mut picks) =
            self.ask(None, span, |this, _| Ok((counted(this, &current?, span)?, counted(this, value, span)?)))?;
        if change == Change::Remove {
            picks
                .iter_mut()
                .for_each(|(pick, copies)| *copies = held.get(pick).copied().unwrap_or_default().min(*copies));
            picks.retain(|_, copies| *copies > 0);
        } else {
            within(Limit::Picks, self.character.history.chosen.len() + value.items().len(), span)?;
        }
        if picks.is_empty() {
            return Ok(None);
        }
        let mut state = match self.character.play.settings.get(&target) {
            Some((_, Played::List(state))) => state.clone(),
            _ => {
                let layers = self.character.layers_before_play().to_vec();
                let lines = self.character.lines_for_now(&layers, target);
                self.ask(None, span, |this, _| ListState::of(this, &lines))?
            }
        };
        self.spend(picks.len().saturating_mul(picks.len() + state.added.all.len() + state.given_up.all.len()), span)?;
        for (pick, copies) in picks.into_iter().filter_map(|(pick, copies)| Some((pick.pick()?, copies))) {
            let more = self.added.entry((target, pick)).or_default();
            if change == Change::Remove {
                state.give_up(pick, copies);
                *more -= copies as i64;
            } else {
                state.add(pick, copies);
                *more += copies as i64;
            }
        }
        Ok(Some(Played::List(state)))
    }
}

/// The different items of a list in their canonical form, each with how often it is there.
fn counted(evaluator: &mut Evaluator, list: &Datum, span: Span) -> Outcome<IndexMap<Datum, usize>> {
    evaluator.spend(list.size(), span)?;
    let mut counts = IndexMap::<_, usize>::new();
    for item in list.items() {
        *counts.entry(evaluator.canonical_datum(item)?).or_default() += 1;
    }
    Ok(counts)
}

/// An input's value after `+=` or `-=`. A list loses the last of each item that is taken away, if it has one.
fn changed(
    evaluator: &mut Evaluator,
    current: &Datum,
    change: Change,
    amount: &Datum,
    ty: &Type,
    span: Span,
) -> Outcome {
    let operator = if change == Change::Add { Infix::Add } else { Infix::Subtract };
    let domain = match ty {
        Type::Int => Domain::Int,
        Type::Number => Domain::Number,
        Type::Dice => Domain::Dice,
        _ => Domain::List,
    };
    evaluator.spend(crate::program::weight(current) + crate::program::weight(amount), span)?;
    if (domain, change) != (Domain::List, Change::Remove) {
        return arithmetic(operator, domain, current, amount).map_err(|error| Fault::math(error, span));
    }
    let (mut to_remove, mut kept) = (counted(evaluator, amount, span)?, Vec::new());
    for item in current.items().iter().rev() {
        match to_remove.get_mut(&evaluator.canonical_datum(item)?) {
            Some(left @ 1..) => *left -= 1,
            _ => kept.push(item.clone()),
        }
    }
    kept.reverse();
    if *current == Datum::None { Ok(Datum::None) } else { Datum::list(kept).map_err(|limit| Fault::math(limit, span)) }
}
