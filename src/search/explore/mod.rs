//! A playtest: many characters across the levels, steered toward what has not been seen yet.

mod data;
mod job;
mod numbers;
mod report;
mod seeking;
mod shrinking;
mod sightings;
mod twin;

pub(crate) use data::{Exploration, Extreme, LevelRange, NeverTaken, NumberRange, Trouble};
use itertools::Itertools;
use job::{Errand, Job, Outcome};
use numbers::SheetNumber;
use sightings::Sightings;

use super::{
    aims::Aims,
    cores::{self, Progress},
    draft::Draft,
    random::Random,
    space::SearchSpace,
};
use crate::{
    api::{Error, ErrorKind},
    builder::{Builder, highest_level},
    eval::Step,
    load::Files,
    order::Ordered,
    program::{EntryId, KindId},
};

/// How many jobs run between two looks at what is still unseen, whatever the number of cores.
const JOBS_OF_A_ROUND: usize = 8;

/// How many rounds one unit of effort is spread over.
const ROUNDS: u64 = 10;

/// The work of one unit of effort for each entry and definition of the books, and the least and the most in all.
const WORK: (u64, u64, u64) = (6_000, 120_000, 5_500_000);

/// How much more work may go into seeking alone, while an unseen entry has had fewer searches than `ENOUGH_SEARCHES`.
const OVERTIME_PERCENT: u64 = 40;
const ENOUGH_SEARCHES: usize = 4;

/// The highest level that is tried where the books set none.
const USUAL_TOP_LEVEL: Step = 30;

/// For how many picks of single choices a character is kept.
const MOST_HOSTS: usize = 100;

/// How a playtest is to go.
#[derive(Clone, Default)]
pub(crate) struct Playtest {
    /// The highest level to try.
    pub level: Option<u16>,
    pub seed: u64,
    pub effort: u32,
    /// The inputs that vary in the ranges although no budget limits them.
    pub varied: Vec<String>,
}

/// One set of books, and what has been seen of them.
struct Side<'s> {
    builder: &'s Builder,
    given: Draft<'s>,
    top_level: Option<Step>,
    offered: &'s [EntryId],
    /// The first of those that a choice of exactly one pick takes.
    singles: Vec<EntryId>,
    /// The kinds of the offered entries.
    kinds: Vec<KindId>,
    numbers: Vec<SheetNumber<'s>>,
    seen: Sightings<'s>,
}

/// Tests the books of a builder that has a blank character. If they have house rules, `plain` is one without those.
///
/// # Errors
/// The books have an error, a name or the level makes no sense, or the books run out of work.
pub(crate) fn explore(
    builder: &Builder,
    plain: Option<&Builder>,
    files: &dyn Files,
    playtest: &Playtest,
    progress: Progress,
) -> Result<Exploration, Error> {
    let builders = [builder].into_iter().chain(plain).collect_vec();
    let mut spaces = Vec::new();
    for (position, builder) in builders.iter().enumerate() {
        if !builder.file_errors().is_empty() {
            return Err(Error::new(ErrorKind::Invalid, builder.file_errors().to_vec()));
        }
        // An input may be one that only the house rules have.
        let aims = |names: &[String]| Aims::new(&mut builder.character().clone(), &[], None, names);
        let varied = playtest.varied.iter().filter(|name| position == 0 || aims(&[(*name).clone()]).is_ok());
        spaces.push(SearchSpace::new(
            builder.character().rulebook().program(),
            aims(&varied.cloned().collect_vec())?,
            true,
        ));
    }
    let mut sides =
        builders.iter().zip(&spaces).map(|(builder, space)| Side::new(builder, space, playtest.level)).collect_vec();
    sides[0].given.clone().go_for_level(playtest.level)?;

    let size = (spaces[0].program.entries.len() + spaces[0].program.definitions.len()) as u64;
    let work = (WORK.0 * size).clamp(WORK.1, WORK.2);
    let (all_work, mut done, mut round) = (work * u64::from(playtest.effort), 0, 0);
    let most_work = all_work + all_work * OVERTIME_PERCENT / 100;
    // However costly one character is, a round that seeks the unseen entries has to follow the first.
    while done < all_work || round < 3 || (done < most_work && sides.iter().any(Side::has_more_to_seek)) {
        let stage = match done {
            _ if done >= all_work && round >= 3 => Stage::Overtime,
            _ if 5 * done >= 2 * all_work => Stage::Late,
            _ => Stage::Early,
        };
        let errands = errands(&sides, round, stage);
        let run = |(number, (own, errand)): (usize, (usize, Errand))| {
            let job = Job::new(round * JOBS_OF_A_ROUND + number, playtest.seed, &sides[own], sides.get(1 - own));
            (own, job.run(&errand, work / ROUNDS / JOBS_OF_A_ROUND as u64))
        };
        for (own, (seen, of_twin, work)) in cores::each(errands.into_iter().enumerate().collect(), run) {
            add_sightings(&mut sides, own, seen, of_twin);
            done += work.max(100);
        }
        if let Some((side, limit)) = sides.iter().find_map(|side| Some((side, side.seen.limit.as_ref()?))) {
            return Err(Error::new(ErrorKind::Invalid, [limit.locate(&side.given.program.sources)]));
        }
        round += 1;
        progress(done.min(most_work), most_work);
    }
    for (seen, of_twin, _) in sides[0].seek_the_unsought(sides.get(1), playtest.seed, round * JOBS_OF_A_ROUND) {
        add_sightings(&mut sides, 0, seen, of_twin);
    }
    sides[0].report(sides.get(1), files)
}

fn add_sightings<'s>(sides: &mut [Side<'s>], own: usize, seen: Sightings<'s>, of_twin: Option<Sightings<'s>>) {
    sides[own].seen.add(seen);
    of_twin.into_iter().for_each(|seen| sides[1 - own].seen.add(seen));
}

/// How far a playtest has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Half of the jobs seek the picks of single choices, since the search for the others starts from their characters.
    Early,
    /// They also seek any other entry that is unseen.
    Late,
    /// All jobs seek.
    Overtime,
}

/// The errands of a round, each with the position of its side.
fn errands(sides: &[Side], round: usize, stage: Stage) -> Vec<(usize, Errand)> {
    let jobs_for_a_seeker = if stage == Stage::Overtime { 1 } else { 2 };
    let errand = |number: usize| {
        let seeker = number / jobs_for_a_seeker;
        let own = (seeker + round) % sides.len();
        let (side, seen) = (&sides[own], &sides[own].seen);
        let unhosted =
            side.singles.iter().copied().filter(|entry| seen.hosts.get(entry).is_none_or(|host| host.is_makeshift));
        let unseen = unhosted.chain(side.never_taken().into_iter().filter(|_| stage != Stage::Early)).unique();
        let unseen = unseen.ordered_by_key(|entry| seen.searches_for(*entry));
        let seekers = JOBS_OF_A_ROUND / jobs_for_a_seeker / sides.len();
        let sought = unseen.skip(seeker / sides.len()).step_by(seekers).collect_vec();
        let errand = match number % 2 {
            _ if stage == Stage::Overtime => Errand::Seek(sought),
            1 if round > 0 && !sought.is_empty() => Errand::Seek(sought),
            _ if (number + number / 4 + round).is_multiple_of(2) => Errand::Build,
            _ => Errand::Wander,
        };
        (own, errand)
    };
    (0..JOBS_OF_A_ROUND).map(errand).collect()
}

impl<'s> Side<'s> {
    fn new(builder: &'s Builder, space: &'s SearchSpace<'s>, level: Option<u16>) -> Self {
        let (program, offered) = (space.program, space.offered.as_slice());
        let mut given = Draft::new(space, builder.character().clone(), Random::new(0, 0));
        let last = match space.level_input() {
            Some(input) => Some(given.ends_of(input.blank())[1].or(Some(100)).map(|last| last.clamp(1, 100))),
            None => program.levels.as_ref().map(|levels| levels.last.and(highest_level(program))),
        };
        let top_level = last.map(|last| match (level, last) {
            (Some(level), None) => level,
            (Some(level), Some(last)) => level.min(highest_level(program).map_or(level, |_| last as Step)),
            (None, last) => last.map_or(USUAL_TOP_LEVEL, |last| last.min(100) as Step),
        });
        let kinds = offered.iter().filter_map(|entry| program.lineage(program[*entry].kind).last()).unique().collect();
        let singles = offered.iter().copied().filter(|entry| space.is_single(*entry)).take(MOST_HOSTS).collect();
        let numbers = numbers::sheet_numbers(program);
        Self { builder, given, top_level, offered, singles, kinds, numbers, seen: Sightings::default() }
    }

    fn has_more_to_seek(&self) -> bool {
        self.never_taken().into_iter().any(|entry| self.seen.searches_for(entry) < ENOUGH_SEARCHES)
    }

    /// Seeks each unseen entry for which there has been no work left, so that none is reported without a reason.
    fn seek_the_unsought(&self, twin: Option<&Self>, seed: u64, first_job: usize) -> Vec<Outcome<'s>> {
        const MOST_SOUGHT: usize = 400;
        let mut unsought = self.never_taken();
        unsought.retain(|entry| !self.seen.misses.contains_key(entry));
        let batches = unsought[..unsought.len().min(MOST_SOUGHT)].chunks(10).enumerate().collect();
        let seek = |(number, entries): (usize, &[EntryId])| {
            Job::new(first_job + number, seed, self, twin).run(&Errand::Seek(entries.to_vec()), u64::MAX / 2)
        };
        cores::each(batches, seek)
    }
}
