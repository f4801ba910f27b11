//! What came of a roll or an action.

use maud::{Markup, html};

use crate::builder::play::{Report, ReportedChange, ReportedThrow};

/// How many changes are shown before the rest is folded away.
const MOST_CHANGES: usize = 4;

/// All of a report but its title.
pub(crate) fn report(report: &Report) -> Markup {
    let (first, rest) =
        report.changes.split_at(report.changes.iter().take(MOST_CHANGES).take_while(|it| !it.is_detail).count());
    html! {
        @if let Some(refusal) = &report.refusal { p.refusal { b { "Refused. " } (refusal) } }
        @for one in &report.throws { (throw(one)) }
        @for words in &report.said { p.said { (words) } }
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
