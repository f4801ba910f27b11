//! What a house rule changes for a character, as markup.

use std::cmp::Ordering;

use itertools::Itertools;
use maud::{Markup, html};

use super::{
    Engine, Failure,
    house_rule::Trying,
    markup::{list, place_button},
};
use crate::{
    Cause, Change, Diff, ErrorChange, OptionChange, RuleChange, ValueChange,
    analysis::diff::wording::{INCOMPLETE, NO_VALUE_CHANGES, arrow, grouped, label, option_cost, rule_in_words},
    text::shorten,
    web::prose,
};

/// How many causes a line names.
const MOST_CAUSES: usize = 3;

impl Engine {
    /// The markup; nothing if the book is no house rule.
    pub(super) fn changes(&mut self, trying: Trying) -> Result<Option<String>, Failure> {
        let after = self.with_the_rule(&trying, &[])?;
        Ok(self.without_the_rule(&trying)?.map(|before| markup(&before.diff(&after)).into_string()))
    }
}

fn markup(diff: &Diff) -> Markup {
    let (shown, unshown): (Vec<_>, Vec<_>) = diff.values.iter().partition(|value| value.section.is_some());
    let (others, fields): (Vec<_>, Vec<_>) = unshown.into_iter().partition(|value| value.entry.is_none());
    let options = grouped(&diff.options, |one| (one.change, &one.choice, option_cost(one), &one.causes));
    let has_only_rules =
        diff.values.is_empty() && diff.options.is_empty() && diff.errors.is_empty() && diff.open.is_empty();
    html! {
        @if diff.incomplete.is_some() { p.bad role="alert" { (INCOMPLETE) } }
        @else if diff.is_empty() { p { "Nothing changes yet." } }
        @else if has_only_rules { p { (NO_VALUE_CHANGES) } }
        (part("Legality", &diff.errors, error))
        (part("Left to choose", &diff.open, error))
        @for (section, values) in grouped(shown, |value| value.section.as_deref().unwrap_or_default()) {
            (part(section, &values, |one| value(one)))
        }
        (part("Other values", &others, |one| value(one)))
        (part("Can be chosen", &options.into_values().collect_vec(), |picks| option(picks)))
        (part("Entries, taken or not", &fields, |one| value(one)))
        (part("Your rules", &diff.rules, rule))
    }
}

fn part<T>(heading: &str, items: &[T], line: impl Fn(&T) -> Markup) -> Markup {
    html! { @if !items.is_empty() { section { h3 { (heading) } (list(items, line)) } } }
}

fn value(change: &ValueChange) -> Markup {
    let sign = match change.direction() {
        Some(Ordering::Greater) => "▲",
        Some(Ordering::Less) => "▼",
        _ => "",
    };
    html! {
        span { (label(change)) }
        b { (shorten(&arrow(change), 400)) " " small aria-hidden="true" { (sign) } }
        (causes(&change.causes))
    }
}

fn error(ErrorChange { change, error, causes: lines }: &ErrorChange) -> Markup {
    html! {
        span.bad[*change != Change::Removed && error.is_error()] {
            @if *change == Change::Removed { "No longer: " }
            (prose(&error.message))
        }
        (causes(lines))
    }
}

/// The picks of one choice that change alike.
fn option(picks: &[&OptionChange]) -> Markup {
    let first = picks[0];
    let refused = picks.iter().filter(|pick| pick.change == Change::Removed).flat_map(|pick| &pick.reasons);
    html! {
        span {
            (mark(first.change)) (first.choice) (option_cost(first)) ": "
            b { (shorten(&picks.iter().map(|pick| &pick.label).join(", "), 600)) }
            @for reason in refused.map(|reason| &reason.message).unique().take(3) { br; small.faint { (prose(reason)) } }
        }
        (causes(&first.causes))
    }
}

fn rule(rule: &RuleChange) -> Markup {
    let (words, was) = rule_in_words(rule, |text| shorten(text, 400).into_owned());
    html! {
        span { (mark(rule.change)) code { (words) } @if let Some(was) = was { br; small.faint { "was " code { (was) } } } }
        (place_button(&rule.cause.place))
    }
}

fn mark(change: Change) -> Markup {
    match change {
        Change::Added => html! { small.mark.good { "new" } " " },
        Change::Changed => html! { small.mark { "changed" } " " },
        Change::Removed => html! { small.mark.bad { "gone" } " " },
    }
}

fn causes(causes: &[Cause]) -> Markup {
    let places = causes.iter().map(|cause| &cause.place).unique_by(|place| place.to_string());
    html! { @for place in places.take(MOST_CAUSES) { (place_button(place)) } }
}
