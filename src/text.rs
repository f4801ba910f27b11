//! Makes text from a stranger's file comparable, and safe and short enough to show.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The text with each accent joined to its letter, so that `é` is the same however a keyboard or a PDF gave it.
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

/// The text with a visible stand-in for each character that could steer a terminal or hide from the reader.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(needs_stand_in) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\0'..='\x1f' => shown.extend(char::from_u32(u32::from('␀') + u32::from(character))),
            '\x7f' => shown.push('␡'),
            _ if needs_stand_in(character) => shown += &format!("<U+{:04X}>", u32::from(character)),
            _ => shown.push(character),
        }
    }
    shown.into()
}

/// The text cut to at most so many characters, of which the last is then `…`.
pub(crate) fn shorten(text: &str, characters: usize) -> Cow<'_, str> {
    if text.chars().nth(characters).is_none() {
        return text.into();
    }
    text.chars().take(characters.saturating_sub(1)).chain(['…']).collect()
}

/// Control characters, line and paragraph separators, changes of writing direction, and spaces without width.
fn needs_stand_in(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200b}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_visible() {
        assert_eq!(printable("a\x1b[2J\r\n\t\x7f"), "a␛[2J␍␊␉␡");
        assert_eq!(printable("\u{9b}\u{202e}\u{2066}\u{2028}"), "<U+009B><U+202E><U+2066><U+2028>");
        assert!(matches!(printable("Épée 黒魔道士 سيف"), Cow::Borrowed(_)));
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!(shorten("épée", 4), "épée");
        assert_eq!(shorten("épées", 4), "épé…");
        assert_eq!(shorten("", 0), "");
    }
}
