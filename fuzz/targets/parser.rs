//! Any text can be read as a file, as a formula and as a character's lines.

#![no_main]

mod support;

use std::sync::LazyLock;

use rules::{Loader, MemoryFiles, Rulebook};

static EMPTY: LazyLock<Rulebook> =
    LazyLock::new(|| Loader::new(&MemoryFiles::new().with("empty.rules", "")).load("empty.rules").unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    support::draw(&rules::format("game.rules", text).err().unwrap_or_default());
    let (mut character, line) = (EMPTY.blank_character(), text.lines().next().unwrap_or_default());
    for error in [character.get(line).err(), character.set(line).err()].into_iter().flatten() {
        support::draw(&error.diagnostics);
    }
});
