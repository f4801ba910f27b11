//! Commands that find no room for what they write end with status 1, and leave every file as it was.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use crate::support::Project;

const GAME: &str = "kind feat = Dodge\nchoice feats: [feat]\ninput n=3\nhit = d6 + n\ntest \"t\" { expect n == 3 }\n";

fn project() -> Project {
    Project::new()
        .file("game.rules", GAME)
        .file("wrong.rules", "x = true && true\n")
        .file("house.rules", "amend n = 4\n")
}

fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(
            |path| if path.is_dir() { files_under(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() },
        )
        .collect()
}

#[track_caller]
fn assert_finds_no_room(project: &Project, blocks: usize, arguments: &str) {
    let before = files_under(project.path());
    let output = project.command_with_room(blocks, arguments).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), said.matches("cannot be written").count()), (Some(1), 1), "{arguments}: {said}");
    assert!(files_under(project.path()) == before, "{arguments} changed a file");
}

#[test]
fn a_file_that_finds_no_room_is_not_begun() {
    let project = project();
    for arguments in [
        "fmt game.rules",
        "check --fix wrong.rules",
        "new book sky",
        "new character Ann --use game.rules",
        "sheet game.rules -o sheet.md",
    ] {
        assert_finds_no_room(&project, 0, arguments);
    }
}

#[test]
fn an_export_is_whole_or_not_there() {
    let project = project();
    assert_finds_no_room(&project, 8, "books gamma --export copy");
    project.run(&["books", "gamma", "--export", "copy"]).fine();
}

#[cfg(feature = "web")]
#[test]
fn an_older_reference_stays_whole() {
    let project = project();
    project.run(&["doc", "game.rules", "-o", "pages"]).fine();
    let largest = files_under(&project.path().join("pages")).values().map(Vec::len).max().unwrap();
    assert_finds_no_room(&project, largest / 1024, "doc game.rules --with house.rules -o pages");
}

#[test]
fn a_result_that_finds_no_room_is_an_error() {
    let project = project().file("result", "");
    let commands = [
        "--help",
        "--version",
        "books",
        "check game.rules",
        "check game.rules --watch",
        "check --explain loop",
        "completions bash",
        "diff game.rules --with house.rules",
        "eval game.rules n --format json",
        "explain game.rules hit",
        "fmt - < game.rules",
        "odds 2d6",
        "options game.rules",
        "roll 2d6",
        #[cfg(feature = "web")]
        "serve game.rules --port 0",
        "sheet game.rules",
        "sweep game.rules hit --over n=1..3",
        "test game.rules",
    ];
    for arguments in commands {
        assert_finds_no_room(&project, 0, &format!("{arguments} > result"));
    }
}
