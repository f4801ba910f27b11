//! Derives lists item by item, and finds what each item stands for.

use itertools::Itertools;

use super::{
    Reasoner,
    derivation::{Condition, Derivation, Form, Item, ItemName, Scope, Shared},
    terms::Parts,
    wording::name_in_words,
};
use crate::{
    eval::{Frame, Provenance, Trace},
    program::{Datum, Generator, Term, TermKind},
};

/// A list with more items than this is not derived item by item.
const MOST_ITEMS: usize = 10_000;

impl Reasoner<'_, '_> {
    /// The items of a list, or the one item of an optional that is there; nothing if there are too many.
    pub(super) fn items_of(&mut self, list: &Shared) -> Option<Vec<Item>> {
        let value = list.value.as_ref().ok().filter(|value| value.items().len() <= MOST_ITEMS)?;
        if !matches!(value, Datum::List(_)) {
            return Some(value.items().iter().map(|_| Item::unnamed(list.clone())).collect());
        }
        if let Some(items) = self.derived_items(list) {
            return Some(items);
        }
        let label =
            list.key().map(|key| self.label_of_value(key)).or_else(|| Some(list.elsewhere.as_ref()?.words.clone()));
        let item = |item: &Datum| {
            let form = match &label {
                Some(label) if !matches!(item, Datum::Pick(_) | Datum::Character(_)) => {
                    Form::Described(format!("one of {label}"), Vec::new())
                }
                _ => Form::Constant,
            };
            Item::unnamed(Derivation::new(Ok(item.clone()), form, list.span, list.house_rule))
        };
        Some(value.items().iter().map(item).collect())
    }

    /// The label of a list of numbers that have no names and no reasons of their own.
    pub(super) fn label_of_bare_numbers(&mut self, list: &Shared) -> Option<String> {
        let (Some(key), Ok(value @ Datum::List(_))) = (list.key(), &list.value) else { return None };
        let is_numbers = !value.items().is_empty() && value.items().iter().all(|item| item.number().is_some());
        (is_numbers && self.derived_items(list).is_none()).then(|| self.label_of_value(key))
    }

    /// The items of a list as its formula made them. The constants of a list with a label are better known by that.
    fn derived_items(&mut self, list: &Shared) -> Option<Vec<Item>> {
        match &list.form {
            Form::List(items) => Some(items.clone()),
            Form::Named(key, circumstance) if circumstance.is_empty() => {
                let start = self.formula_alone(*key, list)?;
                let items = crate::stack::deeper(|| self.derived_items(&start))?;
                let is_bare = |item: &Item| item.derivation.is_fixed && item.name.is_none();
                (!items.iter().all(is_bare)).then_some(items)
            }
            _ => None,
        }
    }

    /// Why a list is the one that it is.
    pub(super) fn conditions_of_list(&mut self, list: &Shared) -> Vec<Condition> {
        let start = list.key().and_then(|key| self.formula_alone(key, list));
        [list].into_iter().chain(&start).flat_map(|list| &list.conditions).cloned().collect()
    }

    /// An item taken out of its list. One of another level says so.
    pub(super) fn with_its_name(&mut self, item: Item) -> Shared {
        match item.name {
            Some(ItemName::Level(level)) => item.derivation.under(vec![Condition::Remark(format!("at level {level}"))]),
            Some(name) => super::terms::called(item.derivation, Some(self.name_of_item(&name))),
            None => item.derivation,
        }
    }

    /// A 1 for each item of a list, by the item's name.
    pub(super) fn counted_items(&mut self, list: &Shared) -> Option<Vec<Item>> {
        let items = self.items_of(list)?;
        let counted = |Item { derivation, name, .. }: Item| {
            let name = match (&derivation.value, name) {
                (Ok(Datum::Pick(pick)), _) => ItemName::Pick(*pick),
                (_, Some(name)) => name,
                _ => ItemName::Words(self.words_for(&derivation)),
            };
            let one = Derivation::new(Ok(Datum::Int(1)), Form::Constant, derivation.span, derivation.house_rule);
            Item { derivation: one.under(derivation.conditions.clone()), name: Some(name), is_subtracted: false }
        };
        Some(items.into_iter().map(counted).collect())
    }

    /// The items of a list after `sort` or `distinct`.
    pub(super) fn rearranged(&mut self, list: &Shared, trace: &Trace) -> Option<Vec<Item>> {
        in_the_order_of(self.items_of(list)?, trace)
    }

    /// The picks of a `taken`, each with how it was taken.
    pub(super) fn picks_taken(&mut self, trace: &Trace, scope: &Scope) -> Option<Vec<Item>> {
        let picks = Some(trace.outcome.as_ref().ok()?.items()).filter(|picks| picks.len() <= MOST_ITEMS)?;
        let world = self.evaluator.at_step(scope.step);
        let taken = |pick: &Datum| {
            let form = if pick.pick()?.is_foreign() { Form::Constant } else { Form::Has(world, pick.pick()?) };
            Some(Item::unnamed(Derivation::new(Ok(pick.clone()), form, trace.span, None)))
        };
        picks.iter().map(taken).collect()
    }

    /// One item as it is written in a list, which `Entry * 3` makes several of, and `when` perhaps none.
    pub(super) fn written_items(&mut self, item: &Term, parts: &mut Parts, scope: &mut Scope) -> Option<Vec<Item>> {
        let entry = match &item.kind {
            TermKind::Repeat(entry, _) => entry,
            TermKind::Conditional(item, condition) => {
                let test = self.next(condition, parts, scope)?;
                let items = if test.holds() { self.written_items(item, parts, scope)? } else { Vec::new() };
                let passed = Condition::Test { test, is_routine: false };
                let under = |item: Item| Item { derivation: item.derivation.under(vec![passed.clone()]), ..item };
                return Some(items.into_iter().map(under).collect());
            }
            TermKind::Keyed(item, _) => {
                return self.written_items(item, parts, scope).filter(|_| parts.next().is_some());
            }
            _ => return Some(vec![Item::unnamed(self.next(item, parts, scope)?)]),
        };
        let entry = self.next(entry, parts, scope)?;
        let Ok(Datum::Int(times)) = parts.next()?.outcome else { return None };
        Some(vec![Item::unnamed(entry); usize::try_from(times).ok().filter(|times| *times <= MOST_ITEMS)?])
    }

    /// The items of a list that is made with `for`, each named after what its turn was for.
    pub(super) fn turns(
        &mut self,
        item: &Term,
        generators: &[Generator],
        parts: &mut Parts,
        scope: &mut Scope,
    ) -> Option<Vec<Item>> {
        let (list, rest) = match generators {
            [] => return self.written_items(item, parts, scope),
            [Generator::If(condition), rest @ ..] => {
                if parts.as_slice().first()?.outcome != Ok(Datum::Bool(true)) {
                    return parts.next().map(|_| Vec::new());
                }
                let passed = Condition::Test { test: self.next(condition, parts, scope)?, is_routine: true };
                let items = crate::stack::deeper(|| self.turns(item, rest, parts, scope))?;
                let under = |item: Item| Item { derivation: item.derivation.under(vec![passed.clone()]), ..item };
                return Some(items.into_iter().map(under).collect());
            }
            [Generator::For(list), rest @ ..] => (list, rest),
        };
        let (source, mut all) = (self.next(list, parts, scope)?, Vec::new());
        for turn in self.items_of(&source)? {
            let name = self.name_of_turn(list, &turn);
            scope
                .locals
                .push(turn.derivation.changed(|local| local.conditions.retain(|condition| !is_routine(condition))));
            let items = crate::stack::deeper(|| self.turns(item, rest, parts, scope));
            scope.locals.pop();
            all.extend(items?.into_iter().map(|item| Item { name: item.name.or_else(|| name.clone()), ..item }));
        }
        Some(all)
    }

    /// What one turn of a `for` stands for: its entry, its level, or its number after the name that the `for` gives.
    fn name_of_turn(&mut self, list: &Term, turn: &Item) -> Option<ItemName> {
        let value = turn.derivation.value.as_ref().ok()?;
        match (value, &turn.name) {
            (_, Some(ItemName::Level(_))) => turn.name.clone(),
            (Datum::Pick(pick), _) => Some(ItemName::Pick(*pick)),
            (Datum::Character(sheet), _) => Some(ItemName::Words(self.evaluator.character_label(*sheet))),
            (_, None) if matches!(list.kind, TermKind::Range(..)) => {
                let before = self.evaluator.sources.file(list.span.file).text.get(..list.span.range().start)?;
                let name = name_in_words(before.split_whitespace().nth_back(1)?)?;
                Some(ItemName::Words(format!("{name} {}", self.value_in_words(value))))
            }
            _ => turn.name.clone(),
        }
    }

    /// The items of a `per_level`.
    pub(super) fn levels(&mut self, trace: &Trace, scope: &mut Scope) -> Option<Vec<Item>> {
        let Provenance::Levels { closure, frame, locals, worlds } = trace.provenance.as_ref()? else { return None };
        let mut items = Vec::new();
        for &world in worlds {
            let step = self.evaluator.step_of(world);
            let derivation =
                self.run(&closure.body, Frame { world, ..*frame }, locals, &mut Scope { step, ..scope.clone() });
            if derivation.value.is_err() && trace.outcome.is_ok() {
                self.note_failed_rerun();
                return None;
            }
            items.push(Item { derivation, name: Some(ItemName::Level(step)), is_subtracted: false });
        }
        Some(items)
    }
}

/// The items as they stand in the recorded list.
pub(super) fn in_the_order_of(items: Vec<Item>, trace: &Trace) -> Option<Vec<Item>> {
    let mut by_value = items.into_iter().rev().into_group_map_by(|item| item.derivation.value.clone().ok());
    let values = trace.outcome.as_ref().ok()?.items().iter();
    values.map(|value| by_value.get_mut(&Some(value.clone()))?.pop()).collect()
}

fn is_routine(condition: &Condition) -> bool {
    matches!(condition, Condition::Test { is_routine: true, .. })
}
