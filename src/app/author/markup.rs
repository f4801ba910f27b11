//! What the panes' markup has in common.

use maud::{Markup, html};

use super::places::Location;
use crate::{Diagnostic, Place, web::prose};

/// How many items of a list are shown before the rest is unfolded, and how many at all.
const MOST_OPEN: usize = 12;
const MOST_LISTED: usize = 500;

/// A button that shows a place in the editor.
pub(super) fn place_button(place: &Place) -> Markup {
    html! {
        @if let Some(Location { file, from, to, line }) = Location::of(place) {
            @let name = file.rsplit('/').next().unwrap_or_default();
            button.place type="button" title=(place) data-file=(file) data-from=(from) data-to=(to) { (name) ":" (line) }
        }
    }
}

/// A mistake with its note, its help and its place.
pub(super) fn mistake(diagnostic: &Diagnostic) -> Markup {
    html! {
        p {
            (prose(&diagnostic.message))
            @if let Some(note) = diagnostic.labels.first().filter(|label| !label.message.is_empty()) { ": " (prose(&note.message)) }
            " " (place_button(&diagnostic.place))
        }
        @if let Some(help) = &diagnostic.help { p.faint { (prose(help)) } }
    }
}

/// A list of which only the first items are unfolded.
pub(super) fn list<T>(items: &[T], line: impl Fn(&T) -> Markup) -> Markup {
    let (first, rest) = items.split_at(if items.len() > MOST_OPEN + 2 { MOST_OPEN } else { items.len() });
    html! {
        ul.lines { @for item in first { li { (line(item)) } } }
        @if !rest.is_empty() {
            details {
                summary { (rest.len()) " more" }
                ul.lines { @for item in rest.iter().take(MOST_LISTED) { li { (line(item)) } } }
                @if rest.len() > MOST_LISTED { p.faint { "The last " (rest.len() - MOST_LISTED) " are left out." } }
            }
        }
    }
}
