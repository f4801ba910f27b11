//! Tests of the parser.

mod damage;
pub mod files;
mod formula;
mod limits;
mod mistakes;
mod outline;
mod statement;

use crate::{source::FileId, syntax::parse_file};

const FILE: FileId = FileId(0);

/// The statements of a file that has no errors, in short.
#[track_caller]
pub fn parsed(text: &str) -> String {
    let (file, problems) = parse_file(FILE, text);
    assert_eq!(problems, [], "in {text:?}");
    outline::file(&file)
}

/// The statements of a file in short, and the text under each of its errors.
fn recovered(text: &str) -> (String, Vec<&str>) {
    let (file, problems) = parse_file(FILE, text);
    (outline::file(&file), problems.iter().map(|problem| &text[problem.span.range()]).collect())
}
