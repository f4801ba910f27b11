//! The bundled books check clean and pass their own tests.

use crate::support::Project;

#[track_caller]
fn holds(book: &str) {
    let project = Project::new();
    project.run(&["check", book, "--deny-warnings"]).fine();
    let summary = project.run(&["test", book]).fine();
    assert!(summary.ends_with(" passed, 0 failed\n") && !summary.starts_with("0 "), "{summary}");
}

#[test]
fn gamma() {
    holds("gamma");
}

#[test]
fn ffrpg() {
    holds("ffrpg");
}

#[test]
fn mcs() {
    holds("mcs");
}

#[test]
fn besm() {
    holds("besm");
}

#[test]
fn ffd20() {
    holds("ffd20");
}

#[test]
fn srd5() {
    holds("srd5");
}

#[test]
fn standard_library() {
    holds(concat!(env!("CARGO_MANIFEST_DIR"), "/stdlib"));
}
