//! What came of a roll or an action.

use maud::{Markup, html};

use crate::builder::play::{Report, ReportedChange, ReportedThrow};

/// How many changes are shown before the rest is folded away.
const MOST_CHANGES: usize = 4;

/// More throws than this would push the words out of sight that say what they came to.
const MOST_THROWS: usize = 3;

/// All of a report but its title.
pub(crate) fn report(report: &Report) -> Markup {
    let (first, rest) =
        report.changes.split_at(report.changes.iter().take(MOST_CHANGES).take_while(|it| !it.is_detail).count());
    let folds_throws = report.throws.len() > MOST_THROWS && !report.said.is_empty();
    html! {
        @if let Some(refusal) = &report.refusal { p.refusal { b { "Refused. " } (refusal) } }
        @if !folds_throws { @for one in &report.throws { (throw(one)) } }
        @for words in &report.said { p.said { (words) } }
        @if folds_throws {
            details { summary { "The dice of " (report.throws.len()) " throws" } @for one in &report.throws { (throw(one)) } }
        }
        @if !first.is_empty() { (changes(first)) }
        @if !rest.is_empty() { details { summary { (rest.len()) " more" } (changes(rest)) } }
        @for problem in &report.problems { p.bad { (problem) } }
    }
}

fn throw(ReportedThrow { dice, total, working, faces }: &ReportedThrow) -> Markup {
    html! {
        div.throw {
            b.total { (total) } " "
            div {
                @if !faces.is_empty() {
                    div.faces aria-hidden="true" {
                        @for die in faces {
                            span.die.dropped[!die.is_kept].counted[die.is_counted] data-sides=(die.sides) { (die.shown) }
                        }
                    }
                }
                p.working { (dice) ": " (working) }
            }
        }
    }
}

fn changes(all: &[ReportedChange]) -> Markup {
    html! {
        ul.changes {
            @for change in all {
                li { span { (change.label) } " " span { span.faint { (change.old) " → " } b { (change.new) } } }
            }
        }
    }
}
