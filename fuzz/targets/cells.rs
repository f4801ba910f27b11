//! Any bytes can be read as a CSV file: as entries with a field of each type, as tables and as a grid.

#![no_main]

mod support;

use rules::{Loader, MemoryFiles};

const BOOKS: [&str; 4] = [
    r#"kind size = Small | Large
    kind item { price: Int?; weight: Number?; damage: Dice?; magic: Bool?; note: Text?; size: size?; fits: [size] }
    entries item from "rows.csv"
    items = all(item)
    section Items { show items: price, weight, damage, magic, note, size, fits }"#,
    "table rows from \"rows.csv\"\nfound = rows[1].price",
    "level = 1\ntable from \"rows.csv\"",
    "grid rows from \"rows.csv\"\nfound = rows[1, 1]",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for book in BOOKS {
        let files = MemoryFiles::new().with("game.rules", book).with("rows.csv", bytes);
        let rulebook = Loader::new(&files).load("game.rules").unwrap();
        support::draw(&rulebook.blank_character().sheet().diagnostics);
    }
});
