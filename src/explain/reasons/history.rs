//! Derives values that come from the character's history and not from a formula.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{Derivation, Form, Item, ItemName, Shared, ValueKey},
    values::Account,
};
use crate::{
    eval::{Chosen, Outcome, WorldId},
    explain::origins::{chosen_at, copies_in, copies_of, ways_chosen, why_nothing_is_chosen},
    program::{Datum, DefinitionId, PickId, Role},
    source::Span,
    suggest::enumeration,
};

impl Reasoner<'_, '_> {
    /// Where the level, a choice, what a choice has spent, an option or a number of copies starts.
    pub(super) fn start_in_history(&mut self, key: ValueKey, value: Outcome, account: &mut Account) -> Shared {
        let (program, history) = (self.evaluator.program, self.evaluator.history);
        let form = match (&program[key.definition].role, key.pick) {
            _ if value.is_err() => Form::Constant,
            (Role::Copies, Some(pick)) => {
                let ways = self.ways_taken(key.world, pick);
                account.span = ways.first().map_or(program[self.evaluator.entry_of(pick)].about.span, |way| way.2);
                let total = ways.iter().map(|(_, copies, _)| copies).sum();
                if ways.len() > 1 && value == Ok(Datum::Int(total)) {
                    let way = |(words, copies, span)| named(ItemName::Words(words), Datum::Int(copies), span);
                    Form::Sum(ways.into_iter().map(way).collect())
                } else {
                    account.origin = Some(self.how_taken(key.world, pick));
                    Form::Constant
                }
            }
            (Role::Spent(choice), _) => self.costs(key.world, *choice, key.pick),
            (Role::Choice(_), _) => {
                let copies = copies_in(self.evaluator, key.world, key.definition, key.pick);
                account.span = copies.first().map_or(account.span, |copy| copy.span);
                if let Ok(Datum::List(_)) = value
                    && !copies.is_empty()
                {
                    let item = |copy: &Chosen| {
                        let form = Form::Described(chosen_at(program, [copy.step()].into_iter()), Vec::new());
                        Item::unnamed(Derivation::new(Ok(Datum::Pick(copy.pick)), form, copy.span, None))
                    };
                    Form::List(copies.iter().map(item).collect())
                } else {
                    let steps = copies.iter().map(Chosen::step);
                    account.origin = Some(if copies.is_empty() {
                        why_nothing_is_chosen(self.evaluator, key.world, key.pick)
                    } else {
                        chosen_at(program, steps)
                    });
                    Form::Constant
                }
            }
            (Role::Level, _) => {
                let level = history.level_at(self.evaluator.step_of(key.world));
                account.span = history.heads.get(&level).copied().unwrap_or(account.span);
                account.origin = Some("as reached by the character".into());
                Form::Constant
            }
            _ => {
                account.origin = Some("as it was picked".into());
                Form::Constant
            }
        };
        Derivation::new(value, form, account.span, None)
    }

    /// How a pick came to be taken, or that it is not.
    pub(super) fn how_taken(&mut self, world: WorldId, pick: PickId) -> String {
        let (program, entry) = (self.evaluator.program, self.evaluator.entry_of(pick));
        match self.ways_taken(world, pick) {
            _ if program[entry].removed.is_some() => "banned".into(),
            ways if !ways.is_empty() => enumeration(ways.into_iter().map(|(words, ..)| words), "and"),
            _ if program.descends(program[entry].kind, program.built_in.rule) => "a rule for everyone".into(),
            _ => "not taken".into(),
        }
    }

    /// Each way in which a pick was taken, with how many copies that gave and where it stands.
    fn ways_taken(&mut self, world: WorldId, pick: PickId) -> Vec<(String, i64, Span)> {
        let (chosen, granted) = copies_of(self.evaluator, world, pick);
        let chosen = ways_chosen(self.evaluator, &chosen).into_iter();
        let mut ways: IndexMap<_, _> = chosen.map(|(words, copies, span)| (words, (copies, span))).collect();
        for (copies, (giver, span)) in granted.into_iter().dedup_with_count() {
            let words = format!("granted by {}", self.value_in_words(&Datum::Pick(giver)));
            ways.entry(words).or_insert((0, span)).0 += copies as i64;
        }
        ways.into_iter().map(|(words, (copies, span))| (words, copies, span)).collect()
    }

    /// What each copy of a choice has cost, with the copies of one pick together.
    fn costs(&mut self, world: WorldId, choice: DefinitionId, owner: Option<PickId>) -> Form {
        let mut by_pick = IndexMap::<_, Vec<_>>::new();
        for copy in copies_in(self.evaluator, world, choice, owner) {
            let (cost, _) = self.evaluator.ask(world, copy.span, |evaluator| evaluator.cost_of(world, &copy));
            let derivation = Derivation::new(cost, Form::Constant, copy.span, None);
            let item = Item { derivation, name: Some(ItemName::Pick(copy.pick)), is_subtracted: false };
            by_pick.entry(copy.canonical).or_default().push(item);
        }
        Form::Sum(by_pick.into_values().flatten().collect())
    }
}

fn named(name: ItemName, value: Datum, span: Span) -> Item {
    Item { derivation: Derivation::new(Ok(value), Form::Constant, span, None), name: Some(name), is_subtracted: false }
}
