//! Compares what the project has with a list of what it has promised to keep.

use std::{collections::BTreeSet, fs, path::Path};

/// What is wrong: each kept line that is gone, and each present one that is not kept yet.
fn differences(kept: &BTreeSet<String>, present: &BTreeSet<String>) -> Vec<String> {
    let gone = kept.difference(present).map(|line| format!("gone, though it was promised: {line}"));
    gone.chain(present.difference(kept).map(|line| format!("new, see tests/surface/README.md: {line}"))).collect()
}

/// Holds `present` against the list with this name, and shows that the loss of one of them would be noticed.
#[track_caller]
pub fn guard(list: &str, present: impl IntoIterator<Item = String>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/surface").join(list);
    let mut present: BTreeSet<_> = present.into_iter().collect();
    let mut kept: BTreeSet<_> = fs::read_to_string(&path).unwrap().lines().map(str::to_owned).collect();
    if std::env::var_os("KEEP_SURFACE").is_some() {
        kept.extend(present.iter().cloned());
        fs::write(&path, kept.iter().flat_map(|line| [line, "\n"]).collect::<String>()).unwrap();
    }
    let wrong = differences(&kept, &present);
    assert!(wrong.is_empty(), "{list}:\n{}", wrong.join("\n"));

    let lost = present.pop_last().expect("nothing was found to guard");
    assert_eq!(differences(&kept, &present), [format!("gone, though it was promised: {lost}")]);
}
