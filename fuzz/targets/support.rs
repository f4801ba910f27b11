//! What the targets ask of every diagnostic.

use rules::Diagnostic;

/// Draws diagnostics, which must say something, and must not pass a control character on to a terminal.
pub fn draw(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics.iter().take(10) {
        let drawn = diagnostic.to_string();
        assert!(!diagnostic.message.is_empty());
        assert!(!drawn.contains(|letter: char| letter.is_control() && letter != '\n'), "{drawn:?}");
    }
}
