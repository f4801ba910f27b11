//! Any bytes can be read as a CSV file, by any block: as entries with a field of each type, as tables and as a grid.
//!
//! The first byte picks the book. What follows it up to `~` stands after the path, and the rest is the file.

#![no_main]

mod support;
mod tables;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((book, rest)) = bytes.split_first() else { return };
    let (block, rows) =
        rest.iter().position(|byte| *byte == b'~').map_or((&[][..], rest), |at| (&rest[..at], &rest[at + 1..]));
    let Ok(block) = str::from_utf8(block) else { return };
    if !support::names_bundled_book(block) {
        tables::read(*book, "rows.csv", block, rows.to_vec());
    }
});
