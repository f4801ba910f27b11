//! Works a character's lines out into a [`History`].

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{ChoiceSlot, Chosen, Evaluator, Fault, Frame, History, LineMistake, NOW, Outcome, Step, history::Set};
use crate::{
    diagnostic::Problem,
    limit::Limit,
    program::{
        Change, Datum, DefinitionId, Domain, Infix, Owner, PickId, Script, ScriptLine, Term, TermKind, Type, When,
        arithmetic,
    },
    source::Span,
};

/// One body of lines. Where a later one sets something with `=`, that replaces what earlier ones set at that step.
#[derive(Clone, Debug)]
pub(crate) struct ScriptLayer {
    pub script: Arc<Script>,
    /// Whether its lines for *now* stay when the character is taken back to an earlier level.
    pub always_applies: bool,
}

/// One line at one step.
struct Event<'s> {
    step: Step,
    layer: usize,
    line: &'s ScriptLine,
    whose: Option<PickId>,
    values: Values,
}

/// A line's value; for a choice, that of each of its items.
type Values = Arc<Vec<(Span, Outcome)>>;

/// An input's value after `+=` or `-=`, or else the mistake, unless that is reported already.
type Changed = Result<Datum, Option<LineMistake>>;

/// An input or a choice, with its entry or its pick.
type Target = (DefinitionId, Option<PickId>);

/// How many copies of each pick are chosen, in an owned choice or else in those of the sheet.
type Copies = FxHashMap<(Option<ChoiceSlot>, PickId), i64>;

impl Event<'_> {
    fn slot(&self) -> ChoiceSlot {
        ChoiceSlot { choice: self.line.setting.input, owner: self.whose }
    }
}

impl Evaluator<'_> {
    /// The history that these bodies tell, up to `at_level` if that is given.
    pub fn history_of(&mut self, layers: &[ScriptLayer], at_level: Option<Step>) -> History {
        // The graph learns which world the sheet shows before it has any node.
        self.now();
        let has_levels = self.program.levels.is_some();
        let mut history = History { level: 1, now: if has_levels { NOW } else { 1 }, ..History::default() };
        for layer in layers {
            self.count_levels(&layer.script, &mut history);
            history.broken |= layer.script.broken;
            history.has_lost_lines |= layer.script.has_lost_lines;
        }
        history.is_cut_short = at_level.is_some();
        history.level = at_level.filter(|_| has_levels).unwrap_or(history.level);
        let mut events = IndexMap::<Target, Vec<Event>, FxBuildHasher>::default();
        for (position, layer) in layers.iter().enumerate() {
            let locals = self.lets_of(&layer.script, &mut history.mistakes);
            for line in &layer.script.lines {
                let keeps_now = at_level.is_none() || layer.always_applies;
                let steps = self.steps_of(line, &mut history).filter(|steps| keeps_now || *steps.start() != NOW);
                let Some(steps) = steps.filter(|steps| !steps.is_empty()) else { continue };
                let Some((target, values)) = self.line_values(line, &locals, &mut history) else { continue };
                let (id, whose) = target;
                history
                    .lines_for_picks
                    .extend(whose.filter(|_| self.program[id].each_pick).map(|pick| (id, pick, line.span)));
                let at_steps = steps.map(|step| Event { step, layer: position, line, whose, values: values.clone() });
                events.entry(target).or_default().extend(at_steps);
            }
        }
        let mut of_choices = Vec::new();
        for (target, events) in events {
            let events = self.effective(target, events, &mut history.mistakes);
            match self.program[target.0].choice() {
                Some(_) => of_choices.extend(events),
                None => drop(history.inputs.insert(target, self.input_sets(target, &events, &mut history.mistakes))),
            }
        }
        of_choices.sort_by_key(|event| (event.step, event.line.change == Change::Remove, event.layer, event.line.span));
        let mut copies = Copies::default();
        for of_step in of_choices.chunk_by(|one, next| one.step == next.step) {
            let known = history.chosen.len();
            self.choose_all(of_step, &mut copies, &mut history);
            let may_close_circle =
                |copy: &Chosen| copy.owner.is_some() && history.by_owner.contains_key(&copy.canonical);
            if history.chosen[known..].iter().any(may_close_circle) {
                history.break_circles(of_step[0].step);
            }
        }
        history.index(self.program);
        history
    }

    fn count_levels(&self, script: &Script, history: &mut History) {
        let most = self.program.levels.as_ref().and_then(|levels| Some((levels.last?, levels.span)));
        for (head, levels) in &script.blocks {
            if *levels.start() < 1 || levels.is_empty() {
                history.mistakes.push(LineMistake::NoSuchLevels { head: *head });
            } else if let Err(limit) = Limit::Levels.check(*levels.end()) {
                history.mistakes.push(LineMistake::NotComputed(Problem::past_limit(limit, *head).into()));
            } else {
                if let Some((last, declared)) = most.filter(|(last, _)| levels.end() > last) {
                    history.mistakes.push(LineMistake::PastLastLevel {
                        head: *head,
                        level: *levels.end(),
                        last,
                        declared,
                    });
                }
                history.level = history.level.max(*levels.end() as Step);
                for level in levels.clone() {
                    history.heads.entry(level as Step).or_insert(*head);
                }
            }
        }
    }

    /// The values of a script's `let` names, as far as they have any.
    pub fn lets_of(&mut self, script: &Script, mistakes: &mut Vec<LineMistake>) -> Vec<Datum> {
        let mut locals = Vec::new();
        for term in &script.lets {
            match self.constant(term, &locals, mistakes) {
                Ok(value) => locals.push(value),
                Err(fault) => {
                    if !fault.awaited().is_empty() {
                        mistakes.push(LineMistake::LetWaits { unknown: fault, place: term.span });
                    }
                    break;
                }
            }
        }
        locals
    }

    /// Computes a part of a character's line. Its error is reported here, and is then a broken value.
    fn constant(&mut self, term: &Term, locals: &[Datum], mistakes: &mut Vec<LineMistake>) -> Outcome {
        if let TermKind::Constant(value) = &term.kind {
            return Ok(value.clone());
        }
        let world = self.without_character();
        self.ask(world, term.span, |this| this.run(term, Frame::of_sheet(world), locals)).0.map_err(|fault| {
            let cause = fault.problem().cloned().map(|problem| Fault::rising(problem).used_at(term.span));
            mistakes.extend(cause.as_ref().and_then(LineMistake::of_fault));
            if cause.is_some() { Fault::Broken } else { fault }
        })
    }

    fn steps_of(&self, line: &ScriptLine, history: &mut History) -> Option<std::ops::RangeInclusive<Step>> {
        let definition = &self.program[line.setting.input];
        let step = match &line.when {
            _ if history.now != NOW => 1,
            When::Outside => Step::from(definition.each_level),
            When::Levels(levels) => {
                let is_sound = *levels.start() >= 1 && Limit::Levels.check(*levels.end()).is_ok() && !levels.is_empty();
                return is_sound.then(|| *levels.start() as Step..=(*levels.end() as Step).min(history.level));
            }
            When::Latest if definition.each_level => history.level,
            When::Now if definition.each_level => {
                history.mistakes.push(LineMistake::EachLevelInNow { definition: line.setting.input, line: line.span });
                return None;
            }
            When::Now | When::Latest => NOW,
        };
        Some(step..=step)
    }

    fn line_values(&mut self, line: &ScriptLine, locals: &[Datum], history: &mut History) -> Option<(Target, Values)> {
        let Some(locals) = locals.get(..line.lets) else {
            (history.broken, history.has_lost_lines) = (true, true);
            return None;
        };
        let setting = &line.setting;
        let whose = match &setting.entry {
            Some(entry) => {
                let pick = self.constant(entry, locals, &mut history.mistakes).ok()?.pick()?;
                let keeper = self.keeper_of(setting.input, pick);
                Some(keeper.map_err(|fault| history.mistakes.extend(LineMistake::of_fault(&fault))).ok()?)
            }
            None => None,
        };
        let parts = match &setting.value.kind {
            TermKind::List(items) if self.program[setting.input].choice().is_some() => items.as_slice(),
            _ => std::slice::from_ref(&setting.value),
        };
        let values = parts.iter().map(|part| (part.span, self.constant(part, locals, &mut history.mistakes))).collect();
        Some(((setting.input, whose), Arc::new(values)))
    }

    /// The events that count, in order: without those that a later body replaces, or that set one value twice.
    fn effective<'s>(
        &self,
        (id, _): Target,
        mut events: Vec<Event<'s>>,
        mistakes: &mut Vec<LineMistake>,
    ) -> Vec<Event<'s>> {
        if events.len() == 1 {
            return events;
        }
        let sets = events.iter().filter(|event| event.line.change == Change::Set);
        let last_layers: FxHashMap<_, _> = sets.map(|event| (event.step.max(1), event.layer)).collect();
        events.retain(|event| last_layers.get(&event.step.max(1)).is_none_or(|last| event.layer >= *last));
        events.sort_by_key(|event| (event.step, event.line.change != Change::Set));
        let definition = &self.program[id];
        if definition.choice().is_none() || definition.ty().item().is_none() {
            events.dedup_by(|again, first| {
                let twice = again.step == first.step && again.line.change == Change::Set;
                if twice && mistakes.last().is_none_or(|last| last.place() != again.line.span) {
                    let (step, first, second) = (again.step, first.line.span, again.line.span);
                    mistakes.push(LineMistake::SetTwice { definition: id, step, first, second });
                }
                twice
            });
        }
        events
    }

    fn input_sets(&mut self, (id, _): Target, events: &[Event], mistakes: &mut Vec<LineMistake>) -> Vec<Set> {
        let mut sets = Vec::<Set>::new();
        for event in events {
            let (span, mut value) = event.values[0].clone();
            if event.line.change != Change::Set {
                let earlier = sets.last().filter(|set| !self.program[id].each_level || set.step == event.step);
                let earlier = match earlier {
                    Some(set) => set.value.clone().map_err(|fault| LineMistake::of_fault(&fault)),
                    None => self.default_to_change(id, event),
                };
                let amount = value.map_err(|fault| LineMistake::of_fault(&fault));
                value = earlier.and_then(|earlier| self.changed(id, &earlier, event, &amount?)).map_err(|mistake| {
                    mistakes.extend(mistake);
                    Fault::Broken
                });
            }
            sets.pop_if(|set| set.step == event.step);
            sets.push(Set { step: event.step, value, span });
        }
        sets
    }

    fn default_to_change(&mut self, id: DefinitionId, event: &Event) -> Changed {
        let (world, span) = (self.without_character(), event.line.span);
        let default = self.ask(world, span, |this| {
            let pick = event.whose.map(|whose| this.concrete(whose)).transpose()?;
            this.formula_value(Frame { this: pick, ..Frame::of_sheet(world) }, id, &[], span)
        });
        default.0.map_err(|_| Some(LineMistake::NothingToChange { definition: id, step: event.step, line: span }))
    }

    fn changed(&mut self, id: DefinitionId, earlier: &Datum, event: &Event, amount: &Datum) -> Changed {
        let (line, mistake) = (event.line, |fault: Fault| LineMistake::of_fault(&fault));
        let operator = if line.change == Change::Add { Infix::Add } else { Infix::Subtract };
        let domain = match self.program[id].ty() {
            Type::Int => Domain::Int,
            Type::Number => Domain::Number,
            _ if operator == Infix::Add => Domain::List,
            _ => {
                let mut items = earlier.items().to_vec();
                for item in amount.items() {
                    let sought = self.canonical_datum(item).map_err(mistake)?;
                    let position =
                        items.iter().rposition(|own| self.canonical_datum(own).is_ok_and(|own| own == sought));
                    let (item, step, place) = (item.clone(), event.step, line.span);
                    items.remove(position.ok_or(LineMistake::NothingToGiveUp { definition: id, item, step, place })?);
                }
                return Datum::list(items).map_err(|limit| mistake(Fault::math(limit, line.span)));
            }
        };
        arithmetic(operator, domain, earlier, amount).map_err(|error| mistake(Fault::math(error, line.span)))
    }

    fn choose_all(&mut self, events: &[Event], copies: &mut Copies, history: &mut History) {
        for event in events {
            let (choice, step) = (event.slot(), event.step);
            let definition = &self.program[choice.choice];
            if definition.ty().item().is_none() && !definition.each_level {
                let last =
                    history.by_choice.get(&choice).and_then(|all| all.last()).map(|last| &mut history.chosen[*last]);
                if let Some(replaced) = last.filter(|last| last.until.is_none()) {
                    replaced.until = Some((step, None));
                    *copies.entry((replaced.counted_in(), replaced.canonical)).or_default() -= 1;
                }
            }
            for (span, value) in event.values.iter() {
                let picks = value.clone().and_then(|value| self.picks_in(&value, *span, history.chosen.len()));
                match picks {
                    Ok(picks) => picks.into_iter().for_each(|pick| self.choose(event, pick, *span, copies, history)),
                    Err(fault) => {
                        let is_first = !history.failed_choices.contains_key(&choice);
                        history.mistakes.extend(LineMistake::of_fault(&fault).filter(|_| is_first));
                        let fault = if fault.problem().is_some() { Fault::Broken } else { fault };
                        history.failed_choices.entry(choice).or_insert((step, fault));
                    }
                }
            }
        }
    }

    /// The picks that a value chooses, each with its canonical form.
    fn picks_in(&mut self, value: &Datum, span: Span, so_far: usize) -> Outcome<Vec<(PickId, PickId)>> {
        Limit::Picks.check(so_far + value.items().len()).map_err(|limit| Fault::math(limit, span))?;
        let picks = value.items().iter().filter_map(Datum::pick);
        picks.map(|pick| Ok((self.concrete(pick)?, self.canonical(pick)?))).try_collect()
    }

    fn choose(
        &mut self,
        event: &Event,
        (pick, canonical): (PickId, PickId),
        span: Span,
        copies: &mut Copies,
        history: &mut History,
    ) {
        let (slot @ ChoiceSlot { choice, owner }, entry) = (event.slot(), self.entry_of(pick));
        let count = copies.entry((owner.map(|_| slot), canonical)).or_default();
        if event.line.change != Change::Remove {
            *count += 1;
            history.by_entry.entry(entry).or_default().push(history.chosen.len());
            history.by_choice.entry(slot).or_default().push(history.chosen.len());
            if let Some(owner) = owner {
                history.by_owner.entry(owner).or_default().push(history.chosen.len());
            }
            return history.chosen.push(Chosen {
                choice,
                owner,
                entry,
                pick,
                canonical,
                nth: *count,
                from: event.step,
                surely_taken: event.step.max(1),
                until: None,
                span,
            });
        }
        let mut latest_first = history.by_entry.get(&entry).into_iter().flatten().rev();
        let fits = |copy: &Chosen| copy.slot() == slot && copy.canonical == canonical && copy.until.is_none();
        match latest_first.find(|position| fits(&history.chosen[**position])) {
            Some(position) => {
                history.chosen[*position].until = Some((event.step, Some(span)));
                *count -= 1;
            }
            None if history.mistakes.last().is_some_and(|last| last.place() == span) => {}
            None => history.mistakes.push(LineMistake::NothingToGiveUp {
                definition: choice,
                item: Datum::Pick(pick),
                step: event.step,
                place: span,
            }),
        }
    }

    /// Whose formulas count for a pick, or for the sheet.
    pub fn holder_of(&self, pick: Option<PickId>) -> Owner {
        pick.map_or(Owner::Sheet, |pick| Owner::Entry(self.entry_of(pick)))
    }
}

/// "at level 3" or "now".
pub(crate) fn at_step(step: Step) -> String {
    if step == NOW { "now".into() } else { format!("at level {step}") }
}
