//! Pages for a browser. Their templates escape all that they are given, and their assets are part of the binary.

pub(crate) mod live;
#[cfg(feature = "web")]
pub(crate) mod party;
pub(crate) mod reference;
#[cfg(feature = "web")]
pub(crate) mod serve;
pub(crate) mod sheet;

use maud::{DOCTYPE, Markup, html};

use crate::words::pieces_of_prose;

/// The colours and the type of every page, for light, dark and paper.
pub(crate) const BASE_STYLE: &str = include_str!("assets/base.css");

/// A whole page. `head` holds its styles and scripts.
pub(crate) fn document(title: &str, head: Markup, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (title) }
                link rel="icon" href="data:,";
                (head)
            }
            body { (body) }
        }
    }
}

/// The mark on what a house rule wrote.
pub(crate) fn house_rule_mark(house_rule: &str) -> Markup {
    html! { span.house-rule { "House rule: " (house_rule) } }
}

/// A text, with what it has between backticks as code.
pub(crate) fn prose(text: &str) -> Markup {
    html! { @for (piece, is_code) in pieces_of_prose(text) { @if is_code { code { (piece) } } @else { (piece) } } }
}
