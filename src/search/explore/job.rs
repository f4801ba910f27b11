//! One job of a playtest: it builds characters, changes them at random, and notes what they show.

use std::{collections::BTreeSet, sync::Arc};

use itertools::Itertools;

use super::{
    Side,
    sightings::{Record, Sightings},
};
use crate::{
    diagnostic::Problem,
    eval::Step,
    legality::Finding,
    program::{Datum, EntryId, Owner, Type},
    search::{
        draft::{Draft, Line},
        filling::Extent,
        inputs::InputAt,
        random::Random,
        repair::Licence,
        space::is_list_choice,
    },
};

/// How much likelier an entry is that nobody has had yet.
const CURIOSITY: f64 = 50.0;

/// How many steps a number or a count of copies is raised by, one after the other.
const LONGEST_COUNT: usize = 12;

/// How many random changes follow each other before a character is put back.
const CHANGES_IN_A_ROW: usize = 12;

/// What a job spends its work on.
pub(super) enum Errand {
    /// Whole characters, level by level, whose numbers count for the ranges.
    Build,
    /// Characters that are changed in every way that is legal, in their inputs and in play too.
    Wander,
    /// A character for each of these entries.
    Seek(Vec<EntryId>),
}

/// What a job's own books have shown, what the twin's have, and its work.
pub(super) type Outcome<'s> = (Sightings<'s>, Option<Sightings<'s>>, u64);

/// A job in one set of books.
pub(super) struct Visit<'j, 's> {
    pub side: &'j Side<'s>,
    pub draft: Draft<'s>,
    pub seen: Sightings<'s>,
}

/// A job, with the same books on the other side of their house rules if there are any.
pub(super) struct Job<'j, 's> {
    number: usize,
    pub own: Visit<'j, 's>,
    twin: Option<Visit<'j, 's>>,
    /// The entries that it has tried on the present character.
    tried: BTreeSet<EntryId>,
}

impl<'j, 's> Job<'j, 's> {
    pub fn new(number: usize, seed: u64, own: &'j Side<'s>, twin: Option<&'j Side<'s>>) -> Self {
        let visit = |side: &'j Side<'s>| Visit {
            side,
            draft: side.given.branch(Random::new(seed, number)),
            seen: Sightings::default(),
        };
        Self { number, own: visit(own), twin: twin.map(visit), tried: BTreeSet::new() }
    }

    /// Works until about so much is done.
    pub fn run(mut self, errand: &Errand, work: u64) -> Outcome<'s> {
        match errand {
            Errand::Seek(entries) => entries.iter().for_each(|entry| self.seek(*entry, work)),
            _ => {
                while self.own.draft.has_work_left(work) {
                    self.begin(None);
                    if matches!(errand, Errand::Build) { self.build(work) } else { self.wander(work) }
                }
            }
        }
        let (number, work) = (self.number, self.own.draft.work + self.twin.as_ref().map_or(0, |twin| twin.draft.work));
        (self.own.finish(number), self.twin.map(|twin| twin.finish(number)), work)
    }

    /// Starts a new character, who leans to what is rare so far.
    pub fn begin(&mut self, sought: Option<EntryId>) {
        let Visit { side, draft, seen } = &mut self.own;
        draft.restore(&side.given.state);
        draft.lines_mut();
        draft.work += 20 + draft.program.entries.len() as u64 / 16;
        draft.taste.sought = sought;
        draft.draw_taste(100);
        draft.taste.is_bold = draft.random.percent(50);
        draft.taste.longings.resize(draft.program.entries.len(), 1.0);
        for (entry, longing) in draft.program.ids().zip(&mut draft.taste.longings).filter(|_| sought.is_none()) {
            let runs = [&side.seen, &*seen].iter().filter_map(|seen| seen.taken.get(&entry)).sum::<u32>();
            *longing *= CURIOSITY / f64::from(1 + runs.min(20)).powi(2);
        }
    }

    /// The level of a character that is built at one go. In books whose level is an input, it sets that.
    pub fn go_for_level(&mut self, level: Step) -> Step {
        self.own.draft.go_for_level(self.own.side.top_level.map(|_| level)).unwrap_or(1)
    }

    pub fn any_level(&mut self) -> Step {
        let top = self.own.side.top_level.unwrap_or(1);
        if self.own.draft.random.percent(20) { top } else { self.own.draft.random.between(1, top.into()) as Step }
    }

    fn build(&mut self, work: u64) {
        let (top, is_stepwise) = (self.own.side.top_level.unwrap_or(1), self.own.draft.program.levels.is_some());
        let level = if is_stepwise && (self.number == 0 || top <= 20 || self.own.draft.random.percent(25)) {
            top
        } else {
            self.any_level()
        };
        let last = self.go_for_level(level);
        for step in 1..=last {
            // The first character goes to the last level, whatever that takes.
            if !(self.number == 0 || self.own.draft.has_work_left(5 * work)) || !self.grow(step, Extent::Whole) {
                break;
            }
            self.observe(Some(if is_stepwise { step } else { level }));
        }
        self.count_run();
    }

    /// Fills in a level, and says whether the character can go on.
    pub fn grow(&mut self, step: Step, extent: Extent) -> bool {
        let Visit { draft, seen, .. } = &mut self.own;
        let mut rescues = 0..3;
        while let Some(dead_end) = draft.fill_level(step, extent) {
            // The player may also set other inputs than the search does.
            draft.restore(&dead_end.before);
            let varied = std::mem::replace(&mut draft.taste.varies_all, true);
            let (was_legal, has_way) = (draft.judge().illegality == 0.0, draft.find_way_out(dead_end.slot, step));
            draft.taste.varies_all = varied;
            if !has_way && was_legal && draft.limit.is_none() {
                seen.note_dead_end(dead_end, || draft.without_answers());
            }
            if !has_way || rescues.next().is_none() {
                return false;
            }
        }
        if draft.judge_with_sheet().illegality > 0.0 || draft.judge().missing > 0 {
            let snapshot = draft.snapshot();
            let varied = std::mem::replace(&mut draft.taste.varies_all, true);
            draft.repair(&mut Licence::to_change(Vec::new()));
            draft.taste.varies_all = varied;
            if draft.judge().illegality > 0.0 {
                draft.restore(&snapshot);
            }
        }
        // A rule for the finished character may still be met at a later level.
        let judgement = draft.judge();
        draft.limit.is_none()
            && !judgement.findings.iter().any(|found| draft.objects_to(found) && found.step().is_some())
    }

    fn wander(&mut self, work: u64) {
        // Most picks can be had early, where a character is judged the quickest.
        let is_low = self.own.draft.program.levels.is_some() && self.own.draft.random.percent(70);
        let level = if is_low { self.own.draft.random.between(1, 6) as Step } else { self.any_level() };
        let level = level.min(self.own.side.top_level.unwrap_or(1));
        let (last, is_whole) = (self.go_for_level(level), level <= 10 && self.own.draft.random.percent(25));
        if !(1..=last).all(|step| self.grow(step, if is_whole { Extent::Whole } else { Extent::Needed })) {
            return;
        }
        self.own.draft.taste.varies_all = true;
        let start = self.own.draft.snapshot();
        self.tried.clear();
        for _ in 0..if level > 10 { 2 } else { 6 } {
            self.own.draft.restore(&start);
            for _ in 0..CHANGES_IN_A_ROW {
                if self.own.draft.has_work_left(work + work / 4) {
                    self.change();
                }
            }
        }
        self.count_run();
    }

    /// Takes one more pick or sets an input, and keeps that if it is legal.
    fn change(&mut self) {
        let Visit { side, draft, seen } = &mut self.own;
        let (snapshot, mut placed) = (draft.snapshot(), Vec::new());
        let is_new = |entry: &EntryId| !side.seen.taken.contains_key(entry) && !seen.taken.contains_key(entry);
        let drawn = draft.random.weighted(side.offered, |entry| match is_new(entry) && !self.tried.contains(entry) {
            true => CURIOSITY,
            false => 1.0,
        });
        match drawn.filter(|_| draft.random.percent(60)) {
            Some(position) => {
                let copies = if draft.random.percent(60) { 1 } else { 1 << draft.random.between(1, 5) };
                self.tried.insert(side.offered[position]);
                placed = draft.place(side.offered[position].into(), copies, draft.now());
            }
            None => draft.set_any_input(),
        }
        if draft.state.lines == snapshot.lines {
            return draft.work += 5;
        }
        let changed = draft.state.lines.iter().rfind(|line| !snapshot.lines.contains(line)).cloned();
        if !placed.is_empty() {
            draft.repair(&mut Licence::to_change(placed));
        }
        if draft.judge().illegality > 0.0 || !self.observe(None) {
            self.own.draft.restore(&snapshot);
        } else if let Some(line) = changed.filter(|_| self.own.draft.random.percent(35)) {
            self.count_through(line);
        }
    }

    /// Raises a line's number or its copies one by one, since an error may need one exact value.
    fn count_through(&mut self, line: Line) {
        let (program, snapshot) = (self.own.draft.program, self.own.draft.snapshot());
        for _ in 0..LONGEST_COUNT {
            let draft = &mut self.own.draft;
            let has_moved = match line.value {
                Datum::Int(_) => draft.shift(InputAt { target: line.target, step: line.step }, 1),
                Datum::Pick(pick)
                    if is_list_choice(program, line.target.definition) && draft.is_repeatable(pick, line.step) =>
                {
                    draft.take(line.target.slot(), line.step, pick, 1);
                    true
                }
                _ => false,
            };
            if !has_moved || draft.judge().illegality > 0.0 || !self.observe(None) {
                break;
            }
        }
        self.own.draft.restore(&snapshot);
    }

    /// Notes what the draft shows if it is legal and complete, and says whether it is. With a level, its numbers count
    /// for the ranges.
    pub fn observe(&mut self, level: Option<Step>) -> bool {
        let Some(is_news) = self.own.observe(self.number, level) else { return false };
        if let Some(twin) = self.twin.as_mut().filter(|_| is_news || level.is_some()) {
            twin.draft.copy_from(&mut self.own.draft);
            twin.observe(self.number, level);
        }
        self.keep_as_makeshift();
        true
    }

    /// Counts the picks of the present character as taken once more.
    fn count_run(&mut self) {
        let entries = self.own.draft.evaluator().history.chosen.iter().map(|copy| copy.entry).unique().collect_vec();
        entries.iter().for_each(|entry| self.own.seen.taken.get_mut(entry).into_iter().for_each(|runs| *runs += 1));
    }
}

impl<'s> Visit<'_, 's> {
    /// Gives nothing unless the draft is legal and complete, and else whether it has shown a new entry or error.
    fn observe(&mut self, job: usize, level: Option<Step>) -> Option<bool> {
        let Self { side, draft, seen } = self;
        let judgement = Some(draft.judge_with_sheet()).filter(|found| found.illegality == 0.0 && found.missing == 0)?;
        let mut is_news = false;
        seen.characters += 1;
        for finding in &judgement.findings {
            let problem: Problem = match finding {
                Finding::NotComputed(problem) => problem.clone(),
                Finding::AdviceNotComputed(_) => draft.character().worded(std::slice::from_ref(finding)).pop()?,
                _ => continue,
            };
            if seen.wants(&problem, draft) && side.seen.wants(&problem, draft) {
                is_news = true;
                seen.errors.insert((problem.span, problem.code), (problem, draft.without_answers()));
            }
        }
        for entry in draft.taken_entries(&side.kinds) {
            is_news |= !side.seen.taken.contains_key(&entry) && !seen.taken.contains_key(&entry);
            seen.taken.entry(entry).or_default();
        }
        if let Some(level) = level {
            let character = Arc::new(draft.snapshot());
            for (position, number) in side.numbers.iter().enumerate() {
                if let Some(value) = number.value(draft) {
                    seen.note_value(position, &Record { value, level, job, character: character.clone() });
                }
            }
        }
        Some(is_news)
    }

    fn finish(mut self, job: usize) -> Sightings<'s> {
        self.seen.limit = self.draft.limit.clone();
        if !self.seen.extremes.is_empty() {
            self.seen.drafts.insert(job, self.draft.without_answers());
        }
        self.seen
    }
}

impl Draft<'_> {
    /// The entries of these kinds that the character has now, and all that it has ever chosen and held.
    fn taken_entries(&mut self, kinds: &[crate::program::KindId]) -> Vec<EntryId> {
        let mut evaluator = self.evaluator();
        let (now, mut entries) = (evaluator.now(), Vec::new());
        for kind in kinds {
            let span = evaluator.program[*kind].about.span;
            let (held, _) = evaluator.ask(now, span, |evaluator| evaluator.held(now, Owner::Kind(*kind), span));
            entries.extend(held.iter().flat_map(|held| held.iter()).map(|holding| holding.entry));
        }
        self.work += entries.len() as u64 / 4;
        entries
    }

    /// Sets any input that the character has, often to an end of its range. Those of single entries are few among many.
    fn set_any_input(&mut self) {
        let (space, level) = (self.space, self.state.level);
        let found = (0..10).find_map(|_| {
            let (_, id) = self.random.one_of(&space.inputs).filter(|(_, id)| !space.is_level(*id))?;
            let step = self.random.between(1, level.into()) as Step;
            let inputs = self.inputs_of(id, if self.program[id].each_level { step } else { self.now() });
            self.random.one_of(&inputs)
        });
        let Some(input) = found else { return };
        let (ty, usual) = (self.program[input.target.definition].ty(), self.value_of(input));
        let end = self.ends_of(input.blank())[self.random.below(2)];
        let value = match end.filter(|_| matches!(ty.required(), Type::Int | Type::Number) && self.random.percent(50)) {
            Some(end) => Some(Datum::Int(end)),
            None => self.draw_value(input.blank(), ty, usual.as_ref()),
        };
        value.into_iter().for_each(|value| self.set(input.target, input.step, value));
    }
}
