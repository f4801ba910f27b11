//! The words for the parts of a diff, which the terminal and the app both use.

use std::hash::Hash;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Change, OptionChange, RuleChange, ValueChange};
use crate::{value::Value, words::label_with_owner};

pub(crate) const INCOMPLETE: &str = "The work ran out, so more may differ.";
pub(crate) const NO_VALUE_CHANGES: &str = "No value changes, and nothing becomes legal or illegal.";

/// What a rule says, and what it said before if that is worth telling. `cut` shortens a formula.
pub(crate) fn rule_in_words(rule: &RuleChange, cut: impl Fn(&str) -> String) -> (String, Option<String>) {
    let RuleChange { change, what, name, kind, before, after, .. } = rule;
    let written = after.as_ref().or(before.as_ref()).map(|text| cut(text));
    let text = match (what.as_str(), written) {
        ("entry", _) if *change == Change::Changed => {
            format!("{} {name} is replaced", kind.as_ref().unwrap_or(what))
        }
        ("levels", Some(written)) => written,
        ("effect" | "grant" | "requirement" | "warning" | "action", Some(written)) => format!("{name}: {written}"),
        ("section", Some(written)) => format!("section {name}: show {written}"),
        ("table", Some(written)) => format!("table {name}: {written}"),
        (_, Some(_)) if *change == Change::Changed && after.is_none() => format!("{name} is no longer given"),
        (_, Some(written)) if written.starts_with("in ") => format!("{name} {written}"),
        ("value" | "field", Some(written)) => format!("{name} = {written}"),
        (_, Some(written)) => format!("{what} {name} = {written}"),
        (_, None) => format!("{} {name}", kind.as_ref().unwrap_or(what)),
    };
    (text, before.as_deref().filter(|_| *change == Change::Changed && what != "table").map(cut))
}

/// " cost 1 → 2" if that is what has changed, and else nothing.
pub(crate) fn option_cost(one: &OptionChange) -> String {
    let costs = one.cost_before.as_ref().zip(one.cost_after.as_ref()).filter(|_| one.change == Change::Changed);
    costs.map(|(before, after)| format!(" cost {before} → {after}")).unwrap_or_default()
}

/// A value's label, with that of its entry.
pub(crate) fn label(change: &ValueChange) -> String {
    owner(change).map_or_else(|| change.label.clone(), |owner| label_with_owner(&owner, &change.label))
}

/// A value's entry, with its table where other tables may have a row of that name.
pub(crate) fn owner(change: &ValueChange) -> Option<String> {
    let entry = change.entry.as_ref()?.to_words(false);
    Some(change.table.as_ref().map(|table| format!("{entry} ({table})")).unwrap_or(entry))
}

/// "14 → 15"; for long lists of entries, what is gained and lost.
pub(crate) fn arrow(change: &ValueChange) -> String {
    if let (Some(Value::List(before)), Some(Value::List(after))) = (&change.before, &change.after)
        && before.len().max(after.len()) > 2
        && before.iter().chain(after).all(|item| matches!(item, Value::Pick(_)))
    {
        let without = |own: &[Value], other: &[Value]| {
            let mut others = other.iter().map(ToString::to_string).counts();
            let is_matched = |item: &&Value| {
                others.get_mut(&item.to_string()).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
            };
            Some(own.iter().filter(is_matched).cloned().collect_vec()).filter(|rest| !rest.is_empty())
        };
        let parts = [("gains", without(after, before)), ("loses", without(before, after))];
        let parts = parts
            .into_iter()
            .filter_map(|(verb, items)| Some(format!("{verb} {}", Value::List(items?).to_words(false))));
        if let Some(words) = Some(parts.collect_vec().join("; ")).filter(|words| !words.is_empty()) {
            return words;
        }
    }
    let [before, after] = [&change.before_text, &change.after_text]
        .map(|text| text.as_deref().map(|text| if text.is_empty() { "—" } else { text }));
    match (before, after) {
        (Some(before), Some(after)) => format!("{before} → {after}"),
        (None, after) => format!("new: {}", after.unwrap_or_default()),
        (Some(before), None) => format!("gone; was {before}"),
    }
}

/// The items by their keys, in the order in which those first occur.
pub(crate) fn grouped<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> IndexMap<K, Vec<T>> {
    let mut groups = IndexMap::<K, Vec<T>>::new();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups
}
