//! What needs the player's attention on every screen: the state of the files, and changes that are offered back.

use maud::{Markup, html};
use serde_json::json;

use crate::web::live::{Role, session::Session};

/// How many errors of broken files are drawn.
const MOST_ERRORS: usize = 5;

/// How many other characters of a file are offered.
const MOST_OTHERS: usize = 20;

/// Every alert that there is.
pub(super) fn alerts(session: &Session) -> Markup {
    let errors = session.builder.file_errors();
    // An excerpt may be of any file, and any character.
    if session.role == Some(Role::Player) {
        let words = "A file has an error. The sheet stays as it was until the game master has mended that.";
        return html! { div #alerts role="alert" { @if !errors.is_empty() { div #broken { p { (words) } } } } };
    }
    let stem = session.builder.path().file_stem().unwrap_or_default().to_string_lossy();
    html! {
        div #alerts role="alert" {
            @if let Some(words) = &session.unwritten { div #unwritten { p { (words) } } }
            @if let Some((start, _)) = session.offered.last() {
                div #offered {
                    p {
                        b { "Some changes were never saved." }
                        " They are from the sheet that was opened " time data-time=(start) {} "."
                    }
                    p.buttons {
                        button #restore.primary data-change=(json!({ "do": "restore" })) { "Bring them back" }
                        button #discard data-change=(json!({ "do": "discard" })) { "Discard them" }
                    }
                }
            }
            @if let Some(others) = &session.others_in_the_file {
                @let name = session.builder.name();
                div #gone {
                    p { b { (name) " is no longer in " (session.file_name()) "." } " Nothing is lost: the sheet is still here." }
                    p.buttons {
                        button #put-back data-change=(json!({ "do": "put_back" })) { "Put " (name) " back" }
                        button #save-copy data-save-as={ (stem) "_copy" } { "Save under a new name…" }
                        @for other in others.iter().take(MOST_OTHERS) {
                            button data-change=(json!({ "do": "open", "character": other })) { "Open " (other) }
                        }
                    }
                }
            } @else if session.is_outdated {
                div #outdated {
                    p {
                        b { (session.file_name()) " has changed on disk." }
                            " It will not be overwritten, and your changes are still here."
                    }
                    p.buttons {
                        button #save-copy data-save-as={ (stem) "_copy" } { "Save mine under a new name…" }
                        button #revert data-change=(json!({ "do": "revert" })) { "Load the file from disk" }
                    }
                }
            }
            @if let Some(first) = errors.first() {
                div #broken tabindex="0" {
                    p {
                        b { (first.place.file()) " has an error." }
                            " The sheet stays as it was until the file is mended."
                    }
                    @if session.builder.can_undo() && first.place.file() == session.file_name() {
                        p { "Undo goes back to the last state that fits the books." }
                    }
                    @for error in errors.iter().take(MOST_ERRORS) { pre { (error.draw(false)) } }
                    @if errors.len() > MOST_ERRORS {
                        p { "… and " (errors.len() - MOST_ERRORS) " more." }
                    }
                }
            }
        }
    }
}
