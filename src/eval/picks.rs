//! Entries with their arguments.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Evaluator, Fault, Frame, Outcome};
use crate::{
    limit::Limit,
    program::{Datum, EntryId, PickId, SheetId, UNKNOWN_ENTRY},
    source::Span,
};

/// The picks of entries that have options. They are numbered after the entries.
#[derive(Clone, Default)]
pub(super) struct Picks {
    /// Each with one argument for each option; a missing one is unknown.
    all: IndexSet<(EntryId, Vec<Option<Datum>>), FxBuildHasher>,
    details: Vec<Details>,
    /// The pick that each bare entry equals.
    defaults: FxHashMap<EntryId, PickId>,
    /// The entries whose defaults are being computed. A default that needs its own entry's finds them unknown.
    defaulting: Vec<EntryId>,
    /// The picks of other sheets, by their numbers there, each with its entry here.
    pub foreign: IndexMap<(SheetId, PickId), EntryId, FxBuildHasher>,
}

impl Picks {
    /// The entry of a pick that is no bare entry of a program with so many entries.
    fn entry_after(&self, pick: PickId, entries: usize) -> EntryId {
        match pick.position_among_foreign() {
            Some(position) => self.foreign.get_index(position).map_or(UNKNOWN_ENTRY, |(_, entry)| *entry),
            None => self.all.get_index(pick.0 as usize - entries).map_or(UNKNOWN_ENTRY, |(entry, _)| *entry),
        }
    }

    /// The entry and the arguments of a pick of the sheet that has these picks, and so many entries.
    pub fn parts_of(&self, pick: PickId, entries: usize) -> (EntryId, &[Option<Datum>]) {
        match (pick.0 as usize).checked_sub(entries).and_then(|position| self.all.get_index(position)) {
            Some((entry, arguments)) => (*entry, arguments),
            None => (EntryId(pick.0), &[]),
        }
    }
}

#[derive(Clone, Copy)]
struct Details {
    /// The same pick with no bare entry among its arguments.
    canonical: PickId,
    size: usize,
    depth: usize,
}

impl Evaluator<'_> {
    #[inline]
    fn position_of(&self, pick: PickId) -> Option<usize> {
        (pick.0 as usize).checked_sub(self.program.entries.len())
    }

    #[inline]
    fn details_of(&self, pick: PickId) -> Option<&Details> {
        self.graph.picks.details.get(self.position_of(pick)?)
    }

    /// The entry of a pick.
    #[inline]
    pub fn entry_of(&self, pick: PickId) -> EntryId {
        let entries = self.program.entries.len();
        if (pick.0 as usize) < entries { EntryId(pick.0) } else { self.graph.picks.entry_after(pick, entries) }
    }

    /// Whether a pick is a bare entry, which stands for all of its picks.
    pub fn is_bare(&self, pick: PickId) -> bool {
        self.position_of(pick).is_none()
    }

    /// The arguments of a pick that is not bare, in the order of its entry's options.
    pub fn arguments_of(&self, pick: PickId) -> &[Option<Datum>] {
        self.graph.picks.parts_of(pick, self.program.entries.len()).1
    }

    /// The pick itself, or for a bare entry its pick with default arguments.
    #[inline]
    pub fn concrete(&mut self, pick: PickId) -> Outcome<PickId> {
        match self.program.entries.get(pick.0 as usize) {
            Some(entry) if !entry.options.is_empty() => self.default_pick(EntryId(pick.0)),
            _ => Ok(pick),
        }
    }

    fn default_pick(&mut self, entry: EntryId) -> Outcome<PickId> {
        if let Some(known) = self.graph.picks.defaults.get(&entry) {
            return Ok(*known);
        }
        let declared = &self.program[entry];
        let pick = self.make_pick(entry, vec![None; declared.options.len()], declared.about.span)?;
        if !self.graph.picks.defaulting.contains(&entry) {
            self.graph.picks.defaults.insert(entry, pick);
        }
        Ok(pick)
    }

    /// The one form that all equal picks share.
    #[inline]
    pub fn canonical(&mut self, pick: PickId) -> Outcome<PickId> {
        if pick.is_foreign() {
            return self.canonical_at_home(pick);
        }
        let pick = self.concrete(pick)?;
        Ok(self.details_of(pick).map_or(pick, |details| details.canonical))
    }

    /// The value with every pick in its canonical form.
    pub fn canonical_datum(&mut self, datum: &Datum) -> Outcome {
        match datum {
            Datum::Pick(pick) => self.canonical(*pick).map(Datum::Pick),
            Datum::List(list) => {
                let items = list.items.iter().map(|item| self.canonical_datum(item)).try_collect()?;
                Datum::list(items).map_err(|_| Fault::Broken)
            }
            other => Ok(other.clone().without_rolls()),
        }
    }

    /// Whether `pick` is `general` or, if that is a bare entry, any of its picks.
    #[inline]
    pub fn covers(&mut self, general: PickId, pick: PickId) -> Outcome<bool> {
        if self.entry_of(general) != self.entry_of(pick) {
            return Ok(false);
        }
        if general.is_foreign() || pick.is_foreign() {
            return self.covers_across(general, pick);
        }
        Ok(self.is_bare(general) || self.canonical(general)? == self.canonical(pick)?)
    }

    /// The pick with these arguments, and with defaults for the rest.
    pub fn make_pick(&mut self, entry: EntryId, mut arguments: Vec<Option<Datum>>, span: Span) -> Outcome<PickId> {
        if arguments.is_empty() {
            return Ok(entry.into());
        }
        if arguments.contains(&None) && !self.graph.picks.defaulting.contains(&entry) {
            self.graph.picks.defaulting.push(entry);
            let recorder = self.recorder.take();
            let filled = crate::stack::deeper(|| self.fill_defaults(entry, &mut arguments, span));
            self.recorder = recorder;
            self.graph.picks.defaulting.pop();
            filled?;
        }
        self.intern_pick(entry, arguments, span)
    }

    fn fill_defaults(&mut self, entry: EntryId, arguments: &mut [Option<Datum>], span: Span) -> Outcome<()> {
        let world = self.without_character();
        for (position, option) in self.program[entry].options.iter().enumerate() {
            if arguments[position].is_none() {
                let this = Some(self.intern_pick(entry, arguments.to_vec(), span)?);
                arguments[position] =
                    match self.formula_value(Frame { this, ..Frame::of_sheet(world) }, *option, &[], span) {
                        Err(Fault::Unknown(_)) => None,
                        default => Some(default?),
                    };
            }
        }
        Ok(())
    }

    fn intern_pick(&mut self, entry: EntryId, arguments: Vec<Option<Datum>>, span: Span) -> Outcome<PickId> {
        let (size, depth) = arguments.iter().flatten().fold((1, 1), |(size, depth), argument| {
            let (more, below) = self.extent(argument);
            (size + more, depth.max(below + 1))
        });
        (Limit::ListItems.check(size).and(Limit::Nesting.check(depth))).map_err(|limit| Fault::math(limit, span))?;
        self.spend(8 + arguments.iter().flatten().map(Datum::size).sum::<usize>(), span)?;
        let key = (entry, arguments);
        let number = |position: usize| PickId((self.program.entries.len() + position) as u32);
        if let Some(known) = self.graph.picks.all.get_index_of(&key) {
            return Ok(number(known));
        }
        let mut canonical_of = |argument| self.as_own(argument, span).and_then(|own| self.canonical_datum(&own));
        let canonical = key.1.iter().map(|argument| argument.as_ref().map(&mut canonical_of).transpose());
        let canonical: Vec<_> = canonical.try_collect()?;
        let other = (canonical != key.1).then(|| self.intern_pick(entry, canonical, span)).transpose()?;
        let picks = &mut self.graph.picks;
        let (position, is_new) = picks.all.insert_full(key);
        let pick = PickId((self.program.entries.len() + position) as u32);
        if is_new {
            picks.details.push(Details { canonical: other.unwrap_or(pick), size, depth });
        }
        Ok(pick)
    }

    /// How many values this holds when written out, and how deep its picks lie in each other.
    fn extent(&self, datum: &Datum) -> (usize, usize) {
        match datum {
            Datum::Pick(pick) if let Some(details) = self.details_of(*pick) => (details.size, details.depth),
            Datum::List(list) => list
                .items
                .iter()
                .map(|item| self.extent(item))
                .fold((0, 0), |all, one| (all.0 + one.0, all.1.max(one.1))),
            _ => (1, 0),
        }
    }
}
