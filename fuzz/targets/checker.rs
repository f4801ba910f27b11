//! Any book can be checked and tested, and its characters get sheets whose values can be explained.

#![no_main]

mod support;

use rules::{Depth, Loader, MemoryFiles};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if support::names_bundled_book(text) {
        return;
    }
    // What follows `---` is a house rule.
    let (book, house) = text.split_once("\n---\n").unwrap_or((text, ""));
    let files = MemoryFiles::new().with("game.rules", book).with("house.rules", house);
    let rulebook = Loader::new(&files).with("house.rules").load("game.rules").unwrap();
    support::draw(rulebook.diagnostics());
    rulebook.test();
    let named = rulebook.characters().first().and_then(|name| rulebook.character(name).ok());
    let mut character = named.unwrap_or_else(|| rulebook.blank_character());
    let sheet = character.sheet();
    support::draw(&sheet.diagnostics[rulebook.diagnostics().len()..]);
    for name in sheet.values.keys().rev().take(1) {
        if let (Ok(value), Ok(explanation)) = (character.get(name), character.explain(name, Depth::default())) {
            assert_eq!(Some(value), explanation.value, "the explanation of {name} has another value");
        }
    }
});
