//! Tries every character of a small book, so that the best is known to be the best.
//!
//! It passes over a line of search only when an error is certain to stay: nothing that is still to be decided can
//! reach the rule that it breaks.

use std::sync::Arc;

use itertools::Itertools;

use super::{
    draft::{Chooser, Draft, Snapshot},
    inputs::InputAt,
    judging::Judgement,
    lists::MOST_COPIES,
    reads::Reads,
    space::{SearchSpace, entries_of, is_list_choice, must_be_made},
    values::Blank,
};
use crate::{
    eval::{ChoiceSlot, Step},
    legality::{Finding, Restriction},
    order::Ordered,
    program::{Datum, EntryId, PickId, Role, Type},
};

/// A book with more picks than this to decide on, over all levels, is not small.
const MOST_DECISIONS: usize = 100;

/// Whether a choice takes a pick at a step, and how often.
#[derive(Clone, Copy)]
struct Decision {
    slot: ChoiceSlot,
    pick: PickId,
    entry: EntryId,
}

/// The search through all characters. Each of its steps gives nothing if it has to give up.
struct Enumeration<'d, 's> {
    draft: &'d mut Draft<'s>,
    level: Step,
    work: u64,
    best: Option<(Arc<Judgement>, Snapshot)>,
}

/// What trying every character has found.
pub(super) enum Exhausted {
    Best(Snapshot),
    NoCharacter,
}

impl Draft<'_> {
    /// The best of all characters of a level, unless there are too many for so much work.
    pub fn try_all(&mut self, level: Step, work: u64) -> Option<Exhausted> {
        let (space, program) = (self.space, self.program);
        if space.offered.len() * usize::from(level) > MOST_DECISIONS {
            return None;
        }
        // Where a pick brings a budget, or a taken entry an input, the inputs cannot be settled first.
        let singles = space.offered.iter().filter(|entry| space.is_single(**entry));
        let mut of_singles = singles.flat_map(|entry| &program[*entry].requirements);
        let is_open = |id: &crate::program::DefinitionId| {
            let input = &program[*id];
            let is_blank = input.formula.is_none() && input.ty().item().is_none();
            let is_varied = space.aims.varied.iter().any(|(varied, _)| varied == id);
            let is_simple =
                !input.each_level && !space.inputs.contains(&(crate::builder::order::Stage::InputOfTakenEntries, *id));
            matches!(input.role, Role::Input) && !is_simple && (is_varied || (is_blank && !input.in_play))
        };
        if of_singles.any(|id| space.lasting_numbers().any(|number| space.reads_of_requirement(*id).has(number)))
            && self.may_have_budget_from_pick()
            || program.ids().any(|id| is_open(&id))
        {
            return None;
        }
        self.set_level(level);
        self.give_inputs(1);
        self.find_budgets();
        let inputs = self.free_inputs();
        let mut enumeration = Enumeration { draft: self, level, work, best: None };
        enumeration.inputs(&inputs)?;
        Some(enumeration.best.map_or(Exhausted::NoCharacter, |(_, best)| Exhausted::Best(best)))
    }

    /// Whether some single pick puts other numbers under a budget than those that are there without it.
    fn may_have_budget_from_pick(&mut self) -> bool {
        let given = self.snapshot();
        self.give_inputs(1);
        self.find_budgets();
        let plain = self.snapshot();
        let slots = self.slots(1).into_iter().filter(|slot| must_be_made(self.program, slot.choice)).collect_vec();
        let differs = slots.into_iter().any(|slot| {
            entries_of(self.program, slot.choice).iter().any(|entry| {
                self.restore(&plain);
                self.take(slot, 1, (*entry).into(), 1);
                self.find_budgets();
                self.state.budgeted != plain.budgeted
            })
        });
        self.restore(&given);
        differs
    }

    /// Every value of an option or an input, if they can be listed.
    fn every_value(&mut self, blank: Blank) -> Option<Vec<Datum>> {
        let ty = self.program[blank.definition].ty();
        // What is allowed must not depend on picks that are still to be decided.
        let is_settled = is_beyond_picks(self.space, self.space.reads_of_definition(blank.definition));
        let values = self.listed_values(blank).filter(|_| is_settled && !matches!(ty.required(), Type::List(_)))?;
        let has_options = |value: &Datum| {
            value
                .pick()
                .and_then(|pick| self.program.entries.get(pick.0 as usize))
                .is_some_and(|entry| !entry.options.is_empty())
        };
        (!values.iter().any(has_options))
            .then(|| values.into_iter().chain(ty.is_optional().then_some(Datum::None)).collect())
    }

    /// Every pick of an entry that starts with these arguments.
    pub fn every_pick(&mut self, entry: EntryId, arguments: Vec<Option<Datum>>, step: Step) -> Option<Vec<PickId>> {
        let (options, mut padded) = (&self.program[entry].options, arguments.clone());
        padded.resize(options.len(), None);
        let so_far = self.make_pick(entry, padded)?;
        let Some(&definition) = options.get(arguments.len()) else { return Some(vec![so_far]) };
        let mut picks = Vec::new();
        for value in self.every_value(Blank { definition, this: Some(so_far), step })? {
            picks.extend(self.every_pick(entry, [arguments.clone(), vec![Some(value)]].concat(), step)?);
            (picks.len() <= MOST_DECISIONS).then_some(())?;
        }
        Some(picks)
    }
}

impl Enumeration<'_, '_> {
    fn inputs(&mut self, inputs: &[InputAt]) -> Option<()> {
        self.draft.has_work_left(self.work).then_some(())?;
        let Some((input, rest)) = inputs.split_first() else {
            return if self.breaks_a_rule_for_good() { Some(()) } else { self.step(1, &[]) };
        };
        for value in self.draft.every_value(input.blank())? {
            self.draft.set(input.target, input.step, value);
            crate::stack::deeper(|| self.inputs(rest))?;
        }
        Some(())
    }

    /// Whether the inputs break a rule that no pick can reach.
    fn breaks_a_rule_for_good(&mut self) -> bool {
        let (space, judgement) = (self.draft.space, self.draft.judge());
        judgement.findings.iter().any(|finding| {
            matches!(finding, Finding::Unmet { failure, .. } if is_beyond_picks(space, space.reads_of_requirement(failure.asked.requirement)))
        })
    }

    /// Decides the choices of a step that are not `done`. Those may open more, and so it comes back here.
    fn step(&mut self, step: Step, done: &[ChoiceSlot]) -> Option<()> {
        let program = self.draft.program;
        self.draft.work += 4;
        self.draft.has_work_left(self.work).then_some(())?;
        let slots = self.draft.slots(step).into_iter().filter(|slot| !done.contains(slot)).collect_vec();
        if slots.is_empty() {
            return self.finish(step);
        }
        let mut decisions = Vec::new();
        for &slot in slots.iter().ordered_by_key(|slot| is_list_choice(program, slot.choice)) {
            if is_list_choice(program, slot.choice) || self.draft.chooser_of(slot, step).is_none() {
                for &entry in entries_of(program, slot.choice) {
                    let picks = self.draft.every_pick(entry, Vec::new(), step)?;
                    decisions.extend(picks.into_iter().map(|pick| Decision { slot, pick, entry }));
                }
            }
        }
        (decisions.len() + done.len() <= MOST_DECISIONS).then_some(())?;
        self.decide(step, &decisions, &[done, &slots].concat())
    }

    fn finish(&mut self, step: Step) -> Option<()> {
        let judgement = self.draft.judge();
        let is_lost = |finding: &Finding| finding.is_error() && finding.step().is_some_and(|own| own <= step);
        if judgement.findings.iter().any(is_lost) || self.draft.open_single(step, &[]).is_some() {
            return Some(());
        }
        if step < self.level {
            return self.step(step + 1, &[]);
        }
        let is_better = |best: &Option<(Arc<Judgement>, Snapshot)>, judgement: &Judgement| {
            judgement.is_acceptable() && best.as_ref().is_none_or(|(best, _)| judgement.compare(best).is_gt())
        };
        if is_better(&self.best, &judgement) {
            let whole = self.draft.judge_with_sheet();
            // An input that only the sheet waits for is none of those that are tried.
            (whole.missing == 0).then_some(())?;
            if is_better(&self.best, &whole) {
                self.best = Some((whole, self.draft.snapshot()));
            }
        }
        Some(())
    }

    /// Tries each of these decisions as the next pick that is taken, and then none.
    fn decide(&mut self, step: Step, decisions: &[Decision], done: &[ChoiceSlot]) -> Option<()> {
        let program = self.draft.program;
        for (position, &Decision { slot, pick, .. }) in decisions.iter().enumerate() {
            self.draft.has_work_left(self.work).then_some(())?;
            let (snapshot, is_list) = (self.draft.snapshot(), is_list_choice(program, slot.choice));
            self.draft.take(slot, step, pick, 1);
            self.draft.state.lines.iter().all(|line| line.copies < MOST_COPIES).then_some(())?;
            let later =
                decisions[position..].iter().filter(|later| is_list || later.slot != slot).copied().collect_vec();
            if !self.is_lost(step, &later) {
                crate::stack::deeper(|| self.decide(step, &later, done))?;
            }
            self.draft.restore(&snapshot);
            let is_last_of_slot = decisions.get(position + 1).is_none_or(|next| next.slot != slot);
            if is_last_of_slot
                && must_be_made(program, slot.choice)
                && self.draft.chooser_of(slot, step) != Some(Chooser::Player)
            {
                return Some(());
            }
        }
        self.step(step, done)
    }

    /// Whether the draft has an error that none of these decisions can mend, nor any choice that they open.
    fn is_lost(&mut self, step: Step, later: &[Decision]) -> bool {
        let (space, program, judgement) = (self.draft.space, self.draft.program, self.draft.judge());
        let owned = space.offered.iter().flat_map(|&entry| space.takers(entry).map(move |choice| (choice, entry)));
        let owned = owned.filter(|(choice, _)| program[*choice].each_pick);
        let open = later.iter().map(|later| (later.slot.choice, later.entry)).chain(owned).collect_vec();
        let is_beyond = |reads: &Reads| !open.iter().any(|(choice, entry)| reads.may_notice(*choice, *entry));
        judgement.findings.iter().filter(|finding| finding.step().is_some_and(|own| own <= step)).any(|finding| {
            match finding {
                Finding::TooManyCopies { .. } => is_beyond(space.reads_of_definition(program.built_in.max_copies)),
                Finding::PickNotAllowed { restriction: Restriction::Ban(_), .. } | Finding::HoldsItself { .. } => true,
                Finding::PickNotAllowed { copy, .. } => is_beyond(space.reads_of_definition(copy.choice)),
                Finding::Unmet { failure, .. } => is_beyond(space.reads_of_requirement(failure.asked.requirement)),
                Finding::OverBudget { choice, owner, .. } => {
                    let slot = ChoiceSlot { choice: *choice, owner: *owner };
                    let mut own = later.iter().filter(|later| later.slot == slot);
                    is_beyond(space.reads_of_definition(*choice))
                        && own.all(|later| {
                            self.draft.try_pick(slot, step, later.pick).cost.is_some_and(|cost| !cost.is_negative())
                        })
                }
                _ => false,
            }
        })
    }
}

/// Whether no pick that the search may take can matter to some formulas.
fn is_beyond_picks(space: &SearchSpace, reads: &Reads) -> bool {
    space.offered.iter().all(|&entry| space.takers(entry).all(|choice| !reads.may_notice(choice, entry)))
}
