//! An explanation as markup.

use maud::{Markup, html};

use crate::{
    Explanation,
    explain::outline::{Line, Tone, figure, outline},
    text::shorten,
    web::house_rule_mark,
};

/// A value, its formula, and every effect on it, also those that do not count. The first two levels are open, and
/// deeper ones unfold.
pub(crate) fn explanation(explanation: &Explanation) -> Markup {
    let value = explanation.value.as_ref().map_or("?".into(), figure);
    html! {
        div.explanation {
            h2 { (explanation.label) " = " b { (shorten(&value, 400)) } }
            @if let Some(description) = &explanation.description { p { (description) } }
            (list(&outline(explanation), true))
        }
    }
}

fn list(lines: &[Line], is_open: bool) -> Markup {
    html! {
        ul {
            @for line in lines {
                @let tone = match line.tone {
                    Tone::Plain => None,
                    Tone::Gain => Some("gain"),
                    Tone::Loss => Some("loss"),
                    Tone::Idle => Some("idle"),
                };
                li class=[tone] {
                    @if line.below.is_empty() {
                        div { (words(line)) }
                    } @else {
                        details open[is_open && line.tone == Tone::Plain] {
                            summary { (words(line)) }
                            (list(&line.below, false))
                        }
                    }
                }
            }
        }
    }
}

fn words(line: &Line) -> Markup {
    let (subject, rest) = line.words.split_at(line.subject_length);
    html! {
        b { (line.figure) }
        span {
            @if !subject.is_empty() { strong { (subject) } }
            (rest)
            @if line.tone == Tone::Idle { " " em { "does not count" } }
            @if let Some(house_rule) = &line.house_rule { " " (house_rule_mark(house_rule)) }
        }
        @if !line.place.is_empty() { small { (line.place) } }
    }
}
