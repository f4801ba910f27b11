//! The picks of other characters. Each remembers its sheet, where its fields are read.

use itertools::Itertools;

use super::{Evaluator, Fault, Outcome};
use crate::{
    program::{Datum, EntryId, KindId, PickId, SheetId, UNKNOWN_ENTRY},
    source::Span,
};

impl Evaluator<'_> {
    /// The sheet that a pick belongs to, and its number there.
    pub(super) fn home_of(&self, pick: PickId) -> (SheetId, PickId) {
        self.home_from(self.sheet, pick)
    }

    /// The label of the other character whose pick this is, if it is one.
    pub fn whose_pick(&self, value: &Datum) -> Option<String> {
        value.pick().filter(|pick| pick.is_foreign()).map(|pick| self.character_label(self.home_of(pick).0))
    }

    /// [`Self::home_of`] for a pick as another sheet numbers it.
    fn home_from(&self, sheet: SheetId, pick: PickId) -> (SheetId, PickId) {
        let foreign =
            pick.position_among_foreign().and_then(|position| self.picks_of(sheet).foreign.get_index(position));
        foreign.map_or((sheet, pick), |(home, _)| *home)
    }

    /// The entry and the arguments of a sheet's own pick.
    fn parts_on(&self, sheet: SheetId, pick: PickId) -> (EntryId, &[Option<Datum>]) {
        self.picks_of(sheet).parts_of(pick, self.program_of(sheet).entries.len())
    }

    /// The entry of a sheet's own pick, if this sheet loads its book too.
    fn entry_here(&self, sheet: SheetId, pick: PickId) -> Option<EntryId> {
        let entry = self.program.same_entry(self.program_of(sheet), self.parts_on(sheet, pick).0);
        entry.filter(|entry| self.program.is_loaded(*entry))
    }

    /// This sheet's number for a pick as another sheet numbers it.
    fn bring_pick(&mut self, from: SheetId, pick: PickId) -> PickId {
        let (home, pick) = self.home_from(from, pick);
        if home == self.sheet {
            return pick;
        }
        PickId::foreign(self.graph.picks.foreign.get_index_of(&(home, pick)).unwrap_or_else(|| {
            let entry = self.entry_here(home, pick).unwrap_or(UNKNOWN_ENTRY);
            self.graph.picks.foreign.insert_full((home, pick), entry).0
        }))
    }

    /// A value with each of its picks replaced.
    fn with_picks(
        &mut self,
        value: &Datum,
        span: Span,
        new: &mut dyn FnMut(&mut Self, PickId) -> Outcome<PickId>,
    ) -> Outcome {
        match value {
            Datum::Pick(pick) => new(self, *pick).map(Datum::Pick),
            Datum::List(list) => {
                let items = list.items.iter().map(|item| self.with_picks(item, span, new)).try_collect()?;
                self.list(items, span)
            }
            // A table that a text rolls on is one of the other program's.
            plain => Ok(plain.clone().without_rolls()),
        }
    }

    /// A value of another sheet. Its picks stay whose they are.
    pub(super) fn bring(&mut self, from: SheetId, value: &Datum, span: Span) -> Outcome {
        self.with_picks(value, span, &mut |this, pick| Ok(this.bring_pick(from, pick)))
    }

    /// A value that another sheet hands to this one. That sheet's own picks become this one's, where it has their books.
    pub(super) fn adopt(&mut self, from: SheetId, value: &Datum, span: Span) -> Outcome {
        self.with_picks(value, span, &mut |this, pick| {
            let own = if pick.is_foreign() { None } else { this.same_pick(from, pick, span)? };
            Ok(own.unwrap_or_else(|| this.bring_pick(from, pick)))
        })
    }

    /// A value in which other characters' picks are this sheet's own, where it has their books.
    pub(super) fn as_own(&mut self, value: &Datum, span: Span) -> Outcome {
        if self.graph.picks.foreign.is_empty() || !has_foreign_pick(value) {
            return Ok(value.clone());
        }
        self.with_picks(value, span, &mut |this, pick| {
            let (home, there) = this.home_of(pick);
            Ok(this.same_pick(home, there, span)?.unwrap_or(pick))
        })
    }

    /// This sheet's pick of the same entry and arguments as a sheet's own. Options that it does not know are left out.
    fn same_pick(&mut self, sheet: SheetId, pick: PickId, span: Span) -> Outcome<Option<PickId>> {
        if sheet == self.sheet {
            return Ok(Some(pick));
        }
        let (here, there) = (self.program, self.program_of(sheet));
        let (Some(entry), (original, given)) = (self.entry_here(sheet, pick), self.parts_on(sheet, pick)) else {
            return Ok(None);
        };
        let (given, options) = (given.to_vec(), &here[entry].options);
        let mut arguments = vec![None; if given.is_empty() { 0 } else { options.len() }];
        for (option, argument) in there[original].options.iter().zip(given) {
            let same = here.same_definition(there, *option);
            if let Some((position, argument)) = options.iter().position(|own| Some(*own) == same).zip(argument) {
                arguments[position] = Some(crate::stack::deeper(|| self.adopt(sheet, &argument, span))?);
            }
        }
        self.make_pick(entry, arguments, span).map(Some)
    }

    /// Asks about a pick on its own sheet, together with the same there as another pick. Without one, it does not hold.
    fn holds_at_home(
        &mut self,
        [pick, other]: [PickId; 2],
        span: Span,
        test: impl FnOnce(&mut Self, PickId, PickId) -> Outcome<bool>,
    ) -> Outcome<bool> {
        let ((home, pick), (from, other)) = (self.home_of(pick), self.home_of(other));
        self.spend(16, span)?;
        let holds = self.on_sheet(home, |this| {
            this.same_pick(from, other, Span::default())?.map_or(Ok(false), |other| test(this, pick, other))
        });
        holds.map_err(|fault| self.fault_from(home, fault, span))
    }

    /// Whether two picks are equal, whoever has them.
    pub(super) fn are_equal_across(&mut self, left: PickId, right: PickId, span: Span) -> Outcome<bool> {
        let are_equal = |this: &mut Self, one, other| Ok(this.canonical(one)? == this.canonical(other)?);
        // Each sheet may have options that the other lacks.
        Ok(self.entry_of(left) == self.entry_of(right)
            && self.holds_at_home([left, right], span, are_equal)?
            && self.holds_at_home([right, left], span, are_equal)?)
    }

    /// [`Self::covers`], whoever has the picks.
    pub(super) fn covers_across(&mut self, general: PickId, pick: PickId) -> Outcome<bool> {
        let ((home, there), span) = (self.home_of(general), Span::default());
        match self.parts_on(home, there).1 {
            [] => self.holds_at_home([general, pick], span, |this, one, other| {
                Ok(this.entry_of(one) == this.entry_of(other))
            }),
            _ => self.are_equal_across(general, pick, span),
        }
    }

    /// The canonical form of another character's pick, which stays theirs.
    #[cold]
    pub(super) fn canonical_at_home(&mut self, pick: PickId) -> Outcome<PickId> {
        let (home, pick) = self.home_of(pick);
        let canonical = self.on_sheet(home, |this| this.canonical(pick));
        canonical.map(|pick| self.bring_pick(home, pick)).map_err(|fault| self.fault_from(home, fault, Span::default()))
    }

    /// Whether a pick is of a kind, or of a child of it.
    pub(super) fn is_of_kind(&self, pick: PickId, kind: KindId) -> bool {
        if !pick.is_foreign() {
            return self.program.descends(self.program[self.entry_of(pick)].kind, kind);
        }
        let (home, pick) = self.home_of(pick);
        let (there, entry) = (self.program_of(home), self.parts_on(home, pick).0);
        there.same_kind(self.program, kind).is_some_and(|kind| there.descends(there[entry].kind, kind))
    }

    /// Where a pick stands in the declared order. The entries that only other sheets have come last, in their order.
    pub(super) fn rank_of(&self, pick: PickId) -> (EntryId, Option<EntryId>) {
        let entry = self.entry_of(pick);
        let elsewhere = (entry == UNKNOWN_ENTRY).then(|| {
            let (home, pick) = self.home_of(pick);
            let original = self.parts_on(home, pick).0;
            self.program.same_entry(self.program_of(home), original).unwrap_or(EntryId(UNKNOWN_ENTRY.0 + original.0))
        });
        (entry, elsewhere)
    }

    /// Refuses a value that is, or lists, another character's pick.
    pub fn demand_own(&self, value: &Datum, span: Span) -> Outcome<()> {
        match !self.graph.picks.foreign.is_empty() && has_foreign_pick(value) {
            true => Err(Fault::rising(crate::check::foreign_pick_problem(span))),
            false => Ok(()),
        }
    }
}

fn has_foreign_pick(value: &Datum) -> bool {
    match value {
        Datum::List(list) => list.items.iter().any(has_foreign_pick),
        _ => value.pick().is_some_and(PickId::is_foreign),
    }
}
