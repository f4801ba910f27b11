//! Turns what was seen into the result: the smallest characters as text, reasons in words, and ranges with their picks.

use itertools::Itertools;

use super::{
    Side,
    data::{Changes, Exploration, Extreme, LevelRange, NeverTaken, NumberRange, Obstacle, Trouble},
    sightings::Record,
};
use crate::{
    api::Error,
    builder::keys::entry_key,
    diagnostic::{Code, Diagnostic, Problem},
    eval::{Step, Style, at_step},
    legality::Finding,
    load::Files,
    order::Ordered,
    program::{Datum, EntryId},
    search::{cores, draft::Draft, obstacles::reasons_at, singles::DeadEnd, space::entries_of},
};

/// For how many picks a dead end says why they are barred.
const MOST_BARRED: usize = 3;

impl<'s> Side<'s> {
    /// The result for these books. `plain` are the same without their house rules.
    pub(super) fn report(&self, plain: Option<&Self>, files: &dyn Files) -> Result<Exploration, Error> {
        let (mut errors, mut dead_ends) = (self.errors(files)?, self.dead_ends(files)?);
        let mut changes = None;
        if let Some(plain) = plain {
            let before =
                plain.errors(files)?.into_iter().chain(plain.dead_ends(files)?).map(|old| old.diagnostic).collect_vec();
            for trouble in errors.iter_mut().chain(&mut dead_ends) {
                trouble.is_new = !before.iter().any(|old| is_same(old, &trouble.diagnostic));
            }
            let is_gone = |old: &Diagnostic| !errors.iter().chain(&dead_ends).any(|new| is_same(old, &new.diagnostic));
            let mended = before.into_iter().filter(is_gone).collect();
            changes =
                Some(Changes { newly_taken: self.taken_only(plain), no_longer_taken: plain.taken_only(self), mended });
        }
        // A report that is cut short still has the entries of the house rules.
        let program = self.given.program;
        let own_first = |entry: &EntryId| !program[program[*entry].about.book].is_house_rule;
        let untaken = self.never_taken().into_iter().ordered_by_key(own_first);
        let obstacles = untaken.map(|entry| self.obstacles_to(entry)).collect_vec();
        Ok(Exploration {
            books: self.builder.character().rulebook().titles(),
            characters: self.seen.characters,
            level: self.top_level,
            errors,
            dead_ends,
            offered: self.offered.len(),
            never_taken: obstacles.iter().map(|entry| entry.name.clone()).collect(),
            obstacles,
            ranges: self.ranges(plain),
            changes,
        })
    }

    /// The offered entries that no legal character has had.
    pub(super) fn never_taken(&self) -> Vec<EntryId> {
        self.offered.iter().copied().filter(|entry| !self.seen.taken.contains_key(entry)).collect()
    }

    /// The names of the offered entries that were taken here, and not in the other books.
    fn taken_only(&self, other: &Self) -> Vec<String> {
        let (program, theirs) = (self.given.program, other.given.program);
        let there: Vec<_> = other.seen.taken.keys().map(|entry| entry_key(theirs, *entry)).ordered().collect();
        let taken = self.offered.iter().filter(|entry| self.seen.taken.contains_key(entry));
        let only_here = taken.filter(|entry| there.binary_search(&entry_key(program, **entry)).is_err());
        only_here.map(|entry| program[*entry].about.name.to_string()).collect()
    }

    fn obstacles_to(&self, entry: EntryId) -> NeverTaken {
        let (program, about) = (self.given.program, &self.given.program[entry].about);
        let reasons = self.seen.misses.get(&entry).into_iter().flat_map(|miss| &miss.reasons).unique();
        NeverTaken {
            name: about.name.to_string(),
            label: about.label(),
            kind: program[program[entry].kind].about.name.to_string(),
            reasons: reasons
                .map(|(span, message)| Obstacle { message: message.clone(), place: program.sources.place(*span) })
                .collect(),
        }
    }

    fn errors(&self, files: &dyn Files) -> Result<Vec<Trouble>, Error> {
        let shrunk = cores::each(self.seen.errors.values().collect(), |(problem, draft)| {
            let (mut draft, is_it) = (draft.clone(), |other: &Problem| other.span == problem.span);
            draft.taste.sought = None;
            draft.lines_mut();
            draft.shrink(&|draft| {
                let judgement = draft.judge_with_sheet();
                let meets_it = |finding: &Finding| matches!(finding, Finding::NotComputed(met) | Finding::AdviceNotComputed(met) if is_it(met));
                judgement.illegality == 0.0 && judgement.missing == 0 && judgement.findings.iter().any(meets_it)
            });
            (problem, draft)
        });
        let trouble = |(problem, mut draft): (&Problem, Draft)| {
            let mut written = draft.written(self.builder, files)?;
            // The message may quote a value, which is then that of the smallest character.
            let first = problem.locate(&self.given.program.sources);
            let diagnostic =
                written.character.diagnostics().into_iter().find(|met| is_same(met, &first)).unwrap_or(first);
            Ok(Trouble { diagnostic, character: written.text().into(), is_new: false })
        };
        shrunk.into_iter().map(trouble).collect()
    }

    fn dead_ends(&self, files: &dyn Files) -> Result<Vec<Trouble>, Error> {
        let shrunk = cores::each(self.seen.dead_ends.iter().collect(), |(dead_end, draft)| {
            let (mut draft, slot) = (draft.clone(), dead_end.slot);
            draft.taste.sought = None;
            draft.taste.varies_all = true;
            draft.restore(&dead_end.before);
            draft.shrink(&|draft| {
                let (snapshot, step) = (draft.snapshot(), dead_end.step.min(draft.state.level));
                let is_open = draft.judge().illegality == 0.0
                    && (1..step).all(|earlier| draft.open_single(earlier, &[]).is_none())
                    && draft.slots(step).contains(&slot)
                    && draft.chooser_of(slot, step).is_none();
                let is_dead = is_open && !draft.find_way_out(slot, step);
                draft.restore(&snapshot);
                is_dead
            });
            (draft.dead_end_in_words(dead_end), draft)
        });
        let mut troubles = Vec::<Trouble>::new();
        for (problem, mut draft) in shrunk.into_iter().ordered_by_key(|(_, draft)| draft.state.lines.len()) {
            let (diagnostic, character) =
                (problem.locate(&self.given.program.sources), draft.written(self.builder, files)?);
            if !troubles.iter().any(|known| known.diagnostic == diagnostic) {
                troubles.push(Trouble { diagnostic, character: character.text().into(), is_new: false });
            }
        }
        Ok(troubles)
    }

    fn ranges(&self, plain: Option<&Self>) -> Vec<NumberRange> {
        cores::each(self.seen.extremes.iter().collect(), |(position, [lowest, highest])| {
            let number = &self.numbers[*position];
            let extreme = |record: &Record| {
                let mut draft = self.seen.drafts[&record.job].clone();
                draft.restore(&record.character);
                let picks = if lowest.value == highest.value { Vec::new() } else { number.picks_behind(&mut draft) };
                Extreme { value: record.value.clone(), level: self.top_level.map(|_| record.level), picks }
            };
            let by_the_book = plain.and_then(|plain| {
                Some(plain.levels_of(plain.numbers.iter().position(|theirs| theirs.formula == number.formula)?))
            });
            NumberRange {
                formula: number.formula.clone(),
                label: number.label.clone(),
                levels: self.levels_of(*position),
                lowest: extreme(lowest),
                highest: extreme(highest),
                by_the_book,
            }
        })
    }

    fn levels_of(&self, number: usize) -> Vec<LevelRange> {
        let ranges = self.seen.ranges.range((number, 0)..=(number, Step::MAX));
        ranges
            .map(|((_, level), [low, high])| LevelRange {
                level: self.top_level.map(|_| *level),
                low: low.clone(),
                high: high.clone(),
            })
            .collect()
    }
}

/// Whether two loads of the books have the same sort of trouble at the same place.
fn is_same(one: &Diagnostic, other: &Diagnostic) -> bool {
    let key = |of: &Diagnostic| (of.code, of.place.file().to_owned(), of.place.line(), of.place.column());
    key(one) == key(other)
}

impl Draft<'_> {
    fn dead_end_in_words(&mut self, DeadEnd { slot, step, .. }: &DeadEnd) -> Problem {
        let (program, step) = (self.program, self.state.level.min(*step));
        let when = if program.levels.is_some() { format!(" {}", at_step(step)) } else { String::new() };
        let message = format!("`{}` has to be chosen{when}, and nothing is legal", self.evaluator().slot_name(*slot));
        let mut problem = Problem::warning(Code::OpenChoice, program[slot.choice].about.span, message);
        let offered = self.offered_by(*slot, step);
        if offered.is_empty() {
            problem = problem.note(if entries_of(program, slot.choice).is_empty() {
                "its kind has no entries"
            } else {
                "its `in` allows nothing"
            });
        }
        for entry in offered.into_iter().take(MOST_BARRED) {
            let pick = self.draw_pick(entry, step, false).unwrap_or(entry);
            let name = self.evaluator().brief(&Datum::Pick(pick), Style::Words);
            if let Some((place, reason)) = reasons_at(self.character(), *slot, step, pick).into_iter().next() {
                problem = problem.related(place, format!("{name}: {reason}"));
            }
        }
        problem.help("Offer a pick that such a character can take, or bar the picks that lead here.")
    }
}
