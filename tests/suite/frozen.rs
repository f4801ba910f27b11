//! Files that were valid once stay valid, with the same values. See `tests/frozen/README.md`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{language::files_under, support::Project};

#[test]
fn frozen_files_give_their_values() {
    let units = files_under(&folder()).into_iter().filter(|file| file.extension().is_some_and(|end| end == "rules"));
    let texts = units.map(|file| fs::read_to_string(file).unwrap());
    let count: usize = texts
        .map(|text| text.lines().filter(|line| line.starts_with("test \"") || line.starts_with("test “")).count())
        .sum();
    let output = Project::new().run(&["test", folder().to_str().unwrap()]).fine();
    assert_eq!(output.lines().last().unwrap(), format!("{count} passed, 0 failed"));
}

#[test]
fn frozen_files_are_unchanged() {
    let changes = changes(&folder());
    assert!(changes.is_empty(), "Frozen files are never changed or deleted:\n{}", changes.join("\n"));
}

#[test]
fn a_changed_a_deleted_and_an_unlisted_file_are_noticed() {
    // The published FNV-1a checksum of "a".
    let listed = || Project::new().file("CHECKSUMS", "af63dc4c8601ec8c  a.rules\n");
    assert_eq!(changes(listed().file("a.rules", "a").path()).len(), 0);
    assert_eq!(changes(listed().file("a.rules", "a\n").path()).len(), 2);
    assert_eq!(changes(listed().path()).len(), 1);
    assert_eq!(changes(listed().file("a.rules", "a").file("b.rules", "").path()).len(), 1);
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen")
}

/// How a folder differs from its list of checksums.
fn changes(folder: &Path) -> Vec<String> {
    let line = |file: &PathBuf| {
        let name = file.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
        format!("{:016x}  {name}", checksum(&fs::read(file).unwrap()))
    };
    let is_frozen = |file: &&PathBuf| {
        file.extension().is_some_and(|end| ["rules", "csv", "xlsx", "ods", "json"].iter().any(|frozen| end == *frozen))
    };
    let present: Vec<_> = files_under(folder).iter().filter(is_frozen).map(line).collect();
    let listed: Vec<_> = fs::read_to_string(folder.join("CHECKSUMS")).unwrap().lines().map(str::to_owned).collect();
    let gone = listed.iter().filter(|line| !present.contains(line)).map(|line| format!("changed or deleted: {line}"));
    let new = present.iter().filter(|line| !listed.contains(line)).map(|line| format!("not in CHECKSUMS: {line}"));
    gone.chain(new).collect()
}

/// 64-bit FNV-1a.
fn checksum(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |sum, byte| (sum ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}
