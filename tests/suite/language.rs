//! Runs the cases in `tests/language`, which are written in the language.
//!
//! A case is a file, or a folder with a `main.rules`. Its tests must pass, and `rules check` must give exactly the
//! diagnostics that its `#~ SEVERITY CODE WORD` comments name, each on its comment's line and with the word in it.
//! `open-choice` warnings count only in a case that names one.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::support::Project;

#[test]
fn every_case_holds() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language");
    let cases: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let faults: Vec<_> = cases.iter().flat_map(|case| faults(case)).collect();
    assert!(!cases.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_wrong_case_is_noticed() {
    let count = |text: &str| faults(&Project::new().file("case.rules", text).path().join("case.rules")).len();
    assert_eq!(count("x = y #~ error unknown-name y"), 0);
    assert_eq!(count("x = y #~ error unknown-name zebra"), 2);
    assert_eq!(count("x = 1 #~ error unknown-name"), 1);
    assert_eq!(count("test \"sums\" { expect 1 + 1 == 3 }"), 1);
    assert_eq!(count("x = 1"), 1);
}

/// Every file at or under a path, sorted.
pub fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.to_owned()] };
    let mut files: Vec<_> = entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect();
    files.sort();
    files
}

/// What is wrong with a case.
fn faults(case: &Path) -> Vec<String> {
    let main = if case.is_dir() { case.join("main.rules") } else { case.to_owned() };
    let run = |command| Project::new().run(&[command, main.to_str().unwrap(), "--format", "json"]).json();
    let mut found = run("check")["diagnostics"].as_array().unwrap().clone();
    let (mut faults, mut codes) = (Vec::new(), Vec::new());
    for file in files_under(case) {
        for (number, line) in (1..).zip(fs::read_to_string(&file).unwrap().lines()) {
            let Some((_, mark)) = line.split_once("#~ ") else { continue };
            let [severity, code, word] = [0, 1, 2].map(|at| mark.splitn(3, ' ').nth(at).unwrap_or_default());
            let fits = |one: &Value| {
                let said = format!("{} {} {}", one["message"], one["help"], one["labels"]).to_lowercase();
                file.ends_with(one["file"].as_str().unwrap())
                    && (one["line"] == number && one["severity"] == severity && one["code"] == code)
                    && said.contains(&word.to_lowercase())
            };
            match found.iter().position(fits) {
                Some(position) => drop(found.remove(position)),
                None => faults.push(format!("{}:{number}: no {mark}", file.display())),
            }
            codes.push(code.to_owned());
        }
    }
    found.retain(|one| one["code"] != "open-choice" || codes.iter().any(|code| code == "open-choice"));
    faults.extend(found.iter().map(|one| format!("{}:{}: unexpected {}", one["file"], one["line"], one["message"])));
    let tests = fs::read_to_string(&main).unwrap().lines().filter(|line| line.starts_with("test \"")).count();
    let tested = run("test");
    if tested["passed"] != tests || tested["failed"] != 0 {
        faults.push(Project::new().run(&["test", main.to_str().unwrap()]).stdout);
    }
    if tests == 0 && codes.is_empty() {
        faults.push(format!("{} expects nothing", case.display()));
    }
    faults
}
