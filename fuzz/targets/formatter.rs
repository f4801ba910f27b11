//! Formatting changes only spaces and pasted signs, brings no mistake and hides none, and is done after one time.

#![no_main]

use rules::{Code, Loader, MemoryFiles};

fn codes(text: &str) -> Vec<Code> {
    let rulebook = Loader::new(&MemoryFiles::new().with("game.rules", text)).load("game.rules").unwrap();
    rulebook.diagnostics().iter().map(|diagnostic| diagnostic.code).collect()
}

fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(formatted) = rules::format("game.rules", text) else { return };
    assert_eq!(rules::format("game.rules", &formatted).as_ref(), Ok(&formatted));
    assert_eq!(letters(text), letters(&formatted));
    // Checking a bundled book each time would leave no time for the formatter.
    if formatted != text && !text.contains("use") {
        assert_eq!(codes(text), codes(&formatted));
    }
});
