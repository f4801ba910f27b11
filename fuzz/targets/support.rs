//! What the targets share.

use rules::Diagnostic;

/// Draws the first and the last diagnostic, which must say something, and must not pass a control character on to a
/// terminal. Drawing takes longer than finding, and the fuzzer moves each mistake to one of these places by itself.
pub fn draw(diagnostics: &[Diagnostic]) {
    assert!(diagnostics.iter().all(|diagnostic| !diagnostic.message.is_empty()));
    for diagnostic in diagnostics.iter().step_by(diagnostics.len().saturating_sub(1).max(1)) {
        let drawn = diagnostic.to_string();
        assert!(!drawn.contains(|letter: char| letter.is_control() && letter != '\n'), "{drawn:?}");
    }
}

/// Whether a text may load a bundled book, which takes as long as a thousand other cases.
#[allow(dead_code, reason = "not every target loads the text as a book")]
pub fn names_bundled_book(text: &str) -> bool {
    text.split("use").skip(1).any(|rest| rest.trim_start().starts_with(char::is_alphabetic) && rest.starts_with(' '))
}
