//! What the characters of a playtest have shown so far.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::Arc,
};

use crate::{
    diagnostic::{Code, Problem},
    eval::Step,
    number::Number,
    program::EntryId,
    search::{
        draft::{Draft, Snapshot},
        singles::DeadEnd,
    },
    source::Span,
};

/// The most errors, and the most dead ends, that are kept.
const MOST_TROUBLES: usize = 100;

/// How many dead ends of one choice are kept, since each may have another cause.
const DEAD_ENDS_OF_A_CHOICE: usize = 8;

/// What one job has seen in one set of books, or all jobs together.
#[derive(Default)]
pub(super) struct Sightings<'s> {
    pub characters: u64,
    /// In how many runs each entry was taken.
    pub taken: BTreeMap<EntryId, u32>,
    pub errors: BTreeMap<(Span, Code), (Problem, Draft<'s>)>,
    pub dead_ends: Vec<(DeadEnd, Draft<'s>)>,
    /// For each entry that was sought in vain, how near a character came and what stopped it.
    pub misses: BTreeMap<EntryId, Miss<'s>>,
    /// The lowest and the highest value, by a number's position and the level.
    pub ranges: BTreeMap<(usize, Step), [Number; 2]>,
    /// The lowest and the highest of all, by a number's position.
    pub extremes: BTreeMap<usize, [Record; 2]>,
    /// The drafts that number the picks of those records, by their jobs.
    pub drafts: BTreeMap<usize, Draft<'s>>,
    /// A character for each pick of a single choice, to start from.
    pub hosts: BTreeMap<EntryId, Host<'s>>,
    pub limit: Option<Problem>,
}

/// A character who has little besides one race or one class, as high as that goes.
pub(super) struct Host<'s> {
    pub draft: Draft<'s>,
    /// How far it is from having each entry that was unseen then.
    pub gaps: BTreeMap<EntryId, f64>,
    /// Whether it is any character who came by the pick, from whom a host has yet to be made.
    pub is_makeshift: bool,
}

/// A search for one entry that has failed.
pub(super) struct Miss<'s> {
    /// The character who came nearest.
    pub nearest: Draft<'s>,
    pub shortfall: f64,
    pub reasons: Vec<(Span, String)>,
    pub searches: usize,
}

/// A value, and the character who has it.
#[derive(Clone)]
pub(super) struct Record {
    pub value: Number,
    pub level: Step,
    pub job: usize,
    pub character: Arc<Snapshot>,
}

impl<'s> Sightings<'s> {
    /// Notes a value of the number at this position.
    pub fn note_value(&mut self, number: usize, record: &Record) {
        self.widen((number, record.level), [&record.value; 2]);
        self.note_record(number, record);
    }

    fn widen(&mut self, key: (usize, Step), [low, high]: [&Number; 2]) {
        let known = self.ranges.entry(key).or_insert_with(|| [low.clone(), high.clone()]);
        *known = [low.min(&known[0]).clone(), high.max(&known[1]).clone()];
    }

    fn note_record(&mut self, number: usize, record: &Record) {
        let [lowest, highest] = self.extremes.entry(number).or_insert_with(|| [record.clone(), record.clone()]);
        if (&record.value, record.level) < (&lowest.value, lowest.level) {
            *lowest = record.clone();
        }
        if (&record.value, highest.level) > (&highest.value, record.level) {
            *highest = record.clone();
        }
    }

    /// Whether a draft would be the first or the smallest that is known to meet an error.
    pub fn wants(&self, problem: &Problem, draft: &Draft) -> bool {
        let size = |draft: &Draft| (draft.state.level, draft.state.lines.len());
        match self.errors.get(&(problem.span, problem.code)) {
            Some((_, known)) => size(draft) < size(known),
            None => self.errors.len() < MOST_TROUBLES,
        }
    }

    /// Adds what another job has seen.
    pub fn add(&mut self, other: Self) {
        self.characters += other.characters;
        self.limit = self.limit.take().or(other.limit);
        other.taken.into_iter().for_each(|(entry, runs)| *self.taken.entry(entry).or_default() += runs);
        for (key, (problem, draft)) in other.errors {
            if self.wants(&problem, &draft) {
                self.errors.insert(key, (problem, draft));
            }
        }
        other.dead_ends.into_iter().for_each(|(dead_end, draft)| self.note_dead_end(dead_end, || draft));
        other.misses.into_iter().for_each(|(entry, miss)| self.note_miss(entry, miss));
        other.ranges.iter().for_each(|(key, [low, high])| self.widen(*key, [low, high]));
        for (number, records) in &other.extremes {
            records.iter().for_each(|record| self.note_record(*number, record));
        }
        for (entry, host) in other.hosts {
            if !host.is_makeshift || self.wants_makeshift(entry, host.draft.state.level) {
                self.hosts.insert(entry, host);
            }
        }
        self.drafts.extend(other.drafts);
        let extremes = &self.extremes;
        self.drafts.retain(|job, _| extremes.values().flatten().any(|record| record.job == *job));
    }

    pub fn note_dead_end(&mut self, dead_end: DeadEnd, draft: impl FnOnce() -> Draft<'s>) {
        let alike = self.dead_ends.iter().filter(|(known, _)| known.slot.choice == dead_end.slot.choice);
        let is_known = alike.clone().any(|(known, _)| known.before.lines == dead_end.before.lines);
        if !is_known && alike.count() < DEAD_ENDS_OF_A_CHOICE && self.dead_ends.len() < MOST_TROUBLES {
            self.dead_ends.push((dead_end, draft()));
        }
    }

    /// Whether a character of this level would be the first or the lowest that is known to have an entry without a host.
    pub fn wants_makeshift(&self, entry: EntryId, level: Step) -> bool {
        self.hosts.get(&entry).is_none_or(|host| host.is_makeshift && level < host.draft.state.level)
    }

    /// How often an entry was sought in vain.
    pub fn searches_for(&self, entry: EntryId) -> usize {
        self.misses.get(&entry).map_or(0, |miss| miss.searches)
    }

    pub fn note_miss(&mut self, entry: EntryId, miss: Miss<'s>) {
        match self.misses.entry(entry) {
            Entry::Vacant(first) => drop(first.insert(miss)),
            Entry::Occupied(mut known) => {
                let (known, searches) = (known.get_mut(), miss.searches);
                let searches = known.searches + searches;
                let rank = |miss: &Miss| (miss.reasons.is_empty(), miss.shortfall, miss.reasons.len());
                if rank(&miss) <= rank(known) {
                    *known = miss;
                }
                known.searches = searches;
            }
        }
    }
}
