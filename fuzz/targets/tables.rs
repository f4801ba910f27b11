//! The books that read a spreadsheet.

use rules::{Loader, MemoryFiles};

/// What stands before `from`, and the formula that reads the table.
const BOOKS: [(&str, &str); 4] = [
    (
        "kind size = Small | Large
        kind item { price: Int; weight: Number?; damage: Dice?; magic: Bool?; note: Text?; fits: [size]; range: [Int] }
        entries item",
        "[\"{i} {i.price} {i.weight} {i.damage} {i.magic} {i.note} {count(i.fits)} {sum(i.range)}\" for i in all(item)]",
    ),
    ("table rows", "rows[1].price"),
    ("level = 1\ntable", "price"),
    ("grid rows", "rows[1, 1]"),
];

/// Loads a spreadsheet with one of the books, and computes what that reads of it.
pub fn read(book: u8, path: &str, block: &str, bytes: Vec<u8>) {
    let (head, formula) = BOOKS[usize::from(book) % BOOKS.len()];
    let text = format!("found = {formula}\n{head} from \"{path}\" {block}");
    let files = MemoryFiles::new().with("game.rules", text).with(path, bytes);
    let rulebook = Loader::new(&files).load("game.rules").unwrap();
    crate::support::draw(rulebook.diagnostics());
    let _ = rulebook.blank_character().get("found");
}
