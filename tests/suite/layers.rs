//! The modules of `src/` use each other in one direction only.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// Every module. Each may use only those before it.
const LAYERS: &str = "limit text words order stack memory source diagnostic suggest number dice syntax spreadsheet load program \
                      check eval value legality explain sheet api format edit builder search analysis target ide disk lsp web app cli surface";

/// The front ends, each with the earlier modules of which it may use only what the library exports.
const BOUNDARIES: [(&str, &[&str]); 6] = [
    ("web/live/", &["syntax", "program", "check", "eval", "legality", "edit"]),
    ("web/party/", &["syntax", "program", "check", "eval", "legality", "edit"]),
    ("web/serve/", &["syntax", "program", "check", "eval", "legality", "edit"]),
    ("app/", &["program", "check", "eval", "legality"]),
    ("cli/", &["program", "check", "eval", "legality"]),
    ("lsp/", &["program", "check", "eval", "legality"]),
];

/// The words and signs of some code, without its comment lines.
fn tokens(code: &str) -> Vec<&str> {
    let is_sign = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let pieces = lines.flat_map(|line| line.split_inclusive(is_sign));
    let split = pieces.flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(is_sign).len())));
    split.filter(|token| !token.trim().is_empty()).collect()
}

/// The first name of each path that follows `crate::`, also inside braces.
fn names_after_crate(code: &str) -> BTreeSet<&str> {
    let (tokens, mut names) = (tokens(code), BTreeSet::new());
    for start in (0..tokens.len()).filter(|start| tokens[*start..].starts_with(&["crate", ":", ":"])) {
        let mut depth = 0;
        for pair in tokens[start + 2..].windows(2) {
            match (pair[0], pair[1]) {
                (_, "{") => depth += 1,
                (_, "}") => depth -= 1,
                (_, name) if depth == 0 => _ = names.insert(name),
                ("{" | ",", name) if depth == 1 => _ = names.insert(name),
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
    }
    names
}

/// The module behind each name that the crate's root exports.
fn exports(root: &str) -> BTreeMap<&str, &str> {
    let lines = root.split("\npub use ").skip(1).map(|rest| tokens(rest.split(';').next().unwrap()));
    lines.flat_map(|line| line.clone().into_iter().map(move |name| (name, line[0]))).collect()
}

/// What the file at this path under `src/` uses and must not.
fn breaches(path: &str, code: &str) -> Vec<String> {
    let (exports, own) = (exports(include_str!("../../src/lib.rs")), path.split(['/', '.']).next().unwrap());
    let layer = |module: &str| LAYERS.split_whitespace().position(|layer| layer == module);
    let Some(own_layer) = layer(own) else { return vec![format!("{own} is in no layer")] };
    let breach = |name: &str| {
        let used = exports.get(name).copied().unwrap_or(name);
        let is_inner = BOUNDARIES.iter().any(|(folder, inner)| path.starts_with(folder) && inner.contains(&name));
        (is_inner || layer(used).is_none_or(|layer| layer > own_layer)).then(|| format!("{path} uses {used}"))
    };
    names_after_crate(code).into_iter().filter_map(breach).collect()
}

fn rust_files(folder: &Path, prefix: &str) -> Vec<(String, String)> {
    let of_entry = |entry: fs::DirEntry| {
        let path = format!("{prefix}{}", entry.file_name().to_str().unwrap());
        match entry.path().is_dir() {
            true => rust_files(&entry.path(), &format!("{path}/")),
            false if path.ends_with(".rs") => vec![(path, fs::read_to_string(entry.path()).unwrap())],
            false => Vec::new(),
        }
    };
    fs::read_dir(folder).unwrap().map(Result::unwrap).flat_map(of_entry).collect()
}

#[test]
fn each_module_uses_only_earlier_ones() {
    let mut files = rust_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "");
    // A unit test may use later modules to make what it tests.
    files.retain(|(path, _)| !path.split(['/', '.']).any(|part| ["lib", "main", "tests"].contains(&part)));
    assert!(files.iter().any(|(path, _)| path == "builder/mod.rs"));
    let found: Vec<_> = files.iter().flat_map(|(path, code)| breaches(path, code)).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_breach_is_found_however_it_is_written() {
    for (path, code, breach) in [
        ("eval/a.rs", "use crate::sheet::Sheet;", "eval/a.rs uses sheet"),
        ("eval/a.rs", "use crate::{\n  program::{cli, Term},\n  api::Error,\n};", "eval/a.rs uses api"),
        ("number.rs", "fn f() { crate::dice::roll() }", "number.rs uses dice"),
        ("load/a.rs", "use crate::{Diagnostic, Loader};", "load/a.rs uses api"),
        ("web/live/page/a.rs", "use crate::{builder::NOW, eval::Step};", "web/live/page/a.rs uses eval"),
        ("cli/a.rs", "use crate::*;", "cli/a.rs uses *"),
        ("newcomer/mod.rs", "", "newcomer is in no layer"),
    ] {
        assert_eq!(breaches(path, code), [breach]);
    }
    assert_eq!(breaches("eval/a.rs", "/// See [`crate::Loader`].\nuse crate::{eval::Step, program::Term};"), [""; 0]);
}
