//! What a list choice gains and gives up at *now*, item by item as the character's lines have it.

use itertools::Itertools;

use super::state::EarlierLine;
use crate::{
    eval::{Evaluator, Frame, Outcome},
    program::{Change, Datum, PickId, Term, TermKind, Type},
    source::Span,
};

/// The net `+=` and `-=` of a list choice.
#[derive(Clone, Default)]
pub(super) struct ListState {
    pub added: Items,
    pub given_up: Items,
}

/// The items of all lines with one sign.
#[derive(Clone, Default)]
pub(super) struct Items {
    pub all: Vec<Item>,
    /// The last of those lines.
    pub last_line: Option<Span>,
}

/// So many copies of a pick, in its canonical form.
#[derive(Clone)]
pub(super) struct Item {
    pub pick: PickId,
    pub copies: usize,
    pub origin: Origin,
}

/// Where an [`Item`] comes from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Action,
    /// An item of a line, `Rope` or `Arrow * 20`, with its pick and the copies that it says.
    Written {
        item: Span,
        pick: Span,
        copies: usize,
    },
    /// A formula, which stays as it is.
    Formula,
}

impl ListState {
    /// What these lines say.
    pub fn of(evaluator: &mut Evaluator, lines: &[EarlierLine]) -> Outcome<Self> {
        let (mut state, frame) = (Self::default(), Frame::of_sheet(evaluator.now()));
        for EarlierLine { line, lets } in lines {
            let items = if line.change == Change::Remove { &mut state.given_up } else { &mut state.added };
            items.last_line = Some(line.span);
            let value = &line.setting.value;
            for item in if let TermKind::List(items) = &value.kind { items } else { std::slice::from_ref(value) } {
                let picks = evaluator.ask(frame.world, item.span, |this| {
                    let value = this.run(item, frame, lets)?;
                    this.canonical_datum(&value)
                });
                let picks = picks.0?;
                let origin = written_pick(item, &picks).map_or(Origin::Formula, |pick| Origin::Written {
                    item: item.span,
                    pick,
                    copies: picks.items().len(),
                });
                let counted = picks.items().iter().filter_map(Datum::pick).dedup_with_count();
                items.all.extend(counted.map(|(copies, pick)| Item { pick, copies, origin }));
            }
        }
        Ok(state)
    }

    /// Takes more copies of a pick.
    pub fn add(&mut self, pick: PickId, copies: usize) {
        self.added.put(pick, self.given_up.take(pick, copies));
    }

    /// Gives up copies of a pick that the choice has.
    pub fn give_up(&mut self, pick: PickId, copies: usize) {
        self.given_up.put(pick, self.added.take(pick, copies));
    }
}

impl Items {
    /// Takes out up to so many copies, the latest first, and says how many are lacking.
    fn take(&mut self, pick: PickId, mut copies: usize) -> usize {
        for item in self.all.iter_mut().rev().filter(|item| item.can_count(pick)) {
            let taken = item.copies.min(copies);
            (item.copies, copies) = (item.copies - taken, copies - taken);
        }
        self.all.retain(|item| item.copies > 0 || !matches!(item.origin, Origin::Action));
        copies
    }

    /// Puts copies with those that are there, or else at the end.
    fn put(&mut self, pick: PickId, copies: usize) {
        match self.all.iter_mut().rfind(|item| item.can_count(pick) && item.copies > 0) {
            Some(item) => item.copies += copies,
            None => self.all.extend((copies > 0).then_some(Item { pick, copies, origin: Origin::Action })),
        }
    }

    /// Every copy, as a list.
    pub fn picks(&self) -> Datum {
        let copies = self.all.iter().flat_map(|item| std::iter::repeat_n(Datum::Pick(item.pick), item.copies));
        // The limit on picks is far below that on a list.
        Datum::list(copies.collect()).unwrap_or_else(|_| Datum::empty_list())
    }

    /// The items as a line writes them: all, or only those that actions have added.
    pub fn written(&self, evaluator: &mut Evaluator, ty: &Type, only_new: bool) -> Vec<String> {
        let items =
            self.all.iter().filter(|item| item.copies > 0 && (!only_new || matches!(item.origin, Origin::Action)));
        items.map(|item| item.written(&evaluator.written_as(&Datum::Pick(item.pick), ty))).collect()
    }
}

impl Item {
    fn can_count(&self, pick: PickId) -> bool {
        self.pick == pick && !matches!(self.origin, Origin::Formula)
    }

    /// The item, given how its pick is written.
    pub fn written(&self, pick: &str) -> String {
        if self.copies == 1 { pick.to_owned() } else { format!("{pick} * {}", self.copies) }
    }
}

/// Where the pick stands in an item that is plainly one pick, or so many of one.
fn written_pick(item: &Term, value: &Datum) -> Option<Span> {
    let (pick, is_one) = match &item.kind {
        TermKind::Repeat(pick, times) => (&**pick, matches!(times.kind, TermKind::Constant(_))),
        _ => (item, value.pick().is_some()),
    };
    (is_one && matches!(pick.kind, TermKind::Constant(_) | TermKind::Pick(..) | TermKind::Local(_)))
        .then_some(pick.span)
}
