//! Looks for a character who has one entry.

use super::{
    job::{Job, Visit},
    sightings::{Host, Miss},
};
use crate::{
    eval::Step,
    program::EntryId,
    search::{
        climbing::Climb, draft::Draft, filling::Extent, gaps::Gauge, obstacles::reasons_against,
        space::is_one_of_each_level,
    },
};

/// The most changes without progress in the first search for an entry. Each later search gets more.
const PATIENCE: usize = 25;

/// The work that each of those changes may take, for each ten levels.
const WORK_OF_A_CHANGE: usize = 300;

/// The level by which most picks can be had.
const EARLY: Step = 12;

/// For how many levels a character goes on with a pick of each level.
const MOST_LEVELS_OF_ONE_PICK: Step = 30;

impl<'s> Job<'_, 's> {
    /// Looks for a character who has an entry. One that a single choice takes becomes a host for other searches.
    pub fn seek(&mut self, entry: EntryId, work: u64) {
        let Visit { side, draft, seen } = &self.own;
        let is_single = side.singles.contains(&entry);
        if (seen.taken.contains_key(&entry) && !is_single) || !draft.has_work_left(work) {
            return;
        }
        let (side, searches) = (*side, side.seen.searches_for(entry));
        self.begin(Some(entry));
        // One who came by the pick late has few levels left for it, and so serves only once a new search has failed.
        let own_host =
            side.seen.hosts.get(&entry).filter(|host| searches == usize::from(host.draft.state.level > EARLY));
        let nearest = side.seen.misses.get(&entry).filter(|_| searches.is_multiple_of(2));
        if let Some(host) = own_host {
            self.take_up(&host.draft);
            self.own.draft.end_with(entry);
            self.own.draft.drop_idle_picks();
        } else if let Some(miss) = nearest {
            self.take_up(&miss.nearest);
        } else if is_single || searches % 4 == 3 || !self.start_from_host(entry) {
            let top = side.top_level.unwrap_or(1);
            let level = match searches.div_ceil(2) % 4 {
                0 if is_single && side.seen.taken.contains_key(&entry) && self.own.draft.random.percent(80) => {
                    top.min(8)
                }
                0 | 1 => top.min(EARLY + 8 * searches as Step % 32),
                2 => top,
                _ => self.any_level(),
            };
            let (last, draft) = (self.go_for_level(level), &mut self.own.draft);
            (draft.taste.varies_all, draft.taste.fickleness) = (true, 0);
            draft.fill_up_to(last, Extent::Needed);
        }
        let draft = &mut self.own.draft;
        let patience = PATIENCE * (1 + searches.min(5)) * if is_single { 3 } else { 1 };
        let allowed = draft.work + (patience * WORK_OF_A_CHANGE * (1 + usize::from(draft.state.level) / 10)) as u64;
        let mut climb = Climb::new(std::mem::replace(draft, side.given.clone()));
        climb.run(allowed, patience);
        *draft = climb.draft;
        if !climb.best_judgement.is_acceptable() {
            let pick = draft.draw_pick(entry.into(), draft.state.level, false).unwrap_or(entry.into());
            let reasons =
                if draft.limit.is_none() { reasons_against(draft.character(), pick, true) } else { Vec::new() };
            let shortfall = climb.best_judgement.shortfall + 100.0 * climb.best_judgement.illegality;
            return self
                .own
                .seen
                .note_miss(entry, Miss { nearest: draft.without_answers(), shortfall, reasons, searches: 1 });
        }
        if self.observe(None) && is_single {
            self.go_on_with(entry);
            self.keep_as_host(entry);
        }
    }

    /// Takes up the host that is nearest to having an entry, or one of the nearest. Says whether there is any.
    fn start_from_host(&mut self, entry: EntryId) -> bool {
        let (side, draft) = (self.own.side, &mut self.own.draft);
        let hosts = side.seen.hosts.values().filter_map(|host| {
            let cost = f64::from(host.draft.state.level) / 1e3;
            Some((host.gaps.get(&entry)? * (1.0 + draft.random.fraction() / 4.0) + cost, host))
        });
        let Some((_, host)) = hosts.min_by(|one, other| one.0.total_cmp(&other.0)) else { return false };
        self.take_up(&host.draft);
        true
    }

    /// Goes on with a character who was kept.
    fn take_up(&mut self, kept: &Draft<'s>) {
        let draft = &mut self.own.draft;
        let (work, taste) = (draft.work + 20 * u64::from(kept.state.level), draft.taste.clone());
        *draft = kept.branch(draft.random.clone());
        (draft.work, draft.taste, draft.taste.varies_all) = (work, taste, true);
        draft.lines_mut();
    }

    /// Adds levels for as long as a choice of each level can stay with an entry.
    fn go_on_with(&mut self, entry: EntryId) {
        let (space, program) = (self.own.draft.space, self.own.draft.program);
        let slot = space.takers(entry).find(|choice| is_one_of_each_level(program, *choice));
        let Some(top) = self.own.side.top_level.filter(|_| slot.is_some() && program.levels.is_some()) else { return };
        let Some(last) = self.own.draft.end_with(entry) else { return };
        for step in last + 1..=top.min(last + MOST_LEVELS_OF_ONE_PICK) {
            let snapshot = self.own.draft.snapshot();
            let has_grown = self.grow(step, Extent::Needed) && self.observe(None);
            let chosen = &self.own.draft.evaluator().history.chosen;
            if !has_grown || !chosen.iter().any(|copy| copy.entry == entry && copy.from == step) {
                return self.own.draft.restore(&snapshot);
            }
        }
    }

    /// Keeps the present character for each pick of each level that has no host yet.
    pub fn keep_as_makeshift(&mut self) {
        let Visit { side, draft, seen } = &mut self.own;
        for line in draft.picks_of_each_level() {
            let Some(entry) = line.value.pick().map(|pick| draft.evaluator().entry_of(pick)) else { continue };
            let level = draft.state.level;
            if side.singles.contains(&entry)
                && side.seen.wants_makeshift(entry, level)
                && seen.wants_makeshift(entry, level)
            {
                seen.hosts.insert(
                    entry,
                    Host { draft: draft.without_answers(), gaps: Default::default(), is_makeshift: true },
                );
            }
        }
    }

    fn keep_as_host(&mut self, entry: EntryId) {
        let Visit { side, draft, seen } = &mut self.own;
        let (unseen, mut evaluator) = (side.never_taken(), draft.evaluator());
        let now = evaluator.now();
        let gap = |entry: &EntryId| (*entry, Gauge::without_hints(&mut evaluator).of_having((*entry).into(), now));
        let gaps = unseen.iter().map(gap).collect();
        draft.work += 4 * unseen.len() as u64;
        seen.hosts.insert(entry, Host { draft: draft.without_answers(), gaps, is_makeshift: false });
    }
}

impl Draft<'_> {
    /// Gives up the levels after the last copy of an entry, if it is acceptable without them. Gives the level then.
    fn end_with(&mut self, entry: EntryId) -> Option<Step> {
        let level = self.state.level;
        let copies = self.evaluator().history.chosen.iter().filter(|copy| copy.entry == entry);
        let last = copies.map(|copy| copy.step()).max().unwrap_or(level).min(level);
        let end = |draft: &mut Self| {
            draft.set_level(last);
            true
        };
        self.attempt(end, |after, _| after.is_acceptable()).then_some(last)
    }
}
