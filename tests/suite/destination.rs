//! `-o FILE`.

use std::fs;

use crate::support::Project;

const GAME: &str = "kind feat = Dodge\nchoice feats: [feat]\ninput n \"Größe\" = 3\nhit = d6 + n\n";

fn project() -> Project {
    Project::new().file("game.rules", GAME).file("house.rules", "amend input n = 4\n")
}

fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.path().join(name)).unwrap()
}

#[test]
fn the_file_holds_what_would_be_printed_and_its_ending_chooses_the_format() {
    let project = project();
    for (line, formats) in [
        (
            "sheet game.rules",
            &[
                "text",
                "json",
                "md",
                #[cfg(feature = "web")]
                "html",
            ][..],
        ),
        ("explain game.rules hit", &["text", "dot"]),
        ("options game.rules", &["text", "json"]),
        ("diff game.rules --with house.rules", &["text", "json"]),
        ("odds 2d6", &["text", "csv", "svg"]),
        ("roll 2d6 --seed 1", &["text"]),
        ("sweep game.rules n --over n=1..3", &["text", "csv", "svg"]),
    ] {
        let words: Vec<_> = line.split(' ').collect();
        for format in formats {
            let name = format!("my result.{}", format.to_uppercase());
            let mut command = project.command(&[&words[..], &["-o", &name]].concat());
            let said = command.env("CLICOLOR_FORCE", "1").output().unwrap().stdout;
            assert_eq!(String::from_utf8(said).unwrap(), format!("Wrote {name}.\n"), "{line}");
            let printed = project.run(&[&words[..], &["--format", format]].concat()).fine();
            assert_eq!(read(&project, &name), printed, "{line} as {format}");
        }
    }
}

#[test]
fn a_format_that_is_given_wins_and_a_dash_is_standard_output() {
    let project = project();
    let csv = project.run(&["odds", "d4", "--format", "csv"]).fine();
    project.run(&["odds", "d4", "--format", "csv", "--output", "odds.svg"]).fine();
    assert_eq!(read(&project, "odds.svg"), csv);
    assert_eq!(project.run(&["odds", "d4", "--format", "csv", "-o", "-"]).fine(), csv);
    assert!(project.run(&["odds", "--help"]).fine().starts_with("Show the exact odds"));
}

#[test]
fn without_a_result_the_file_stays_and_the_error_is_seen() {
    let project = project().file("old.json", "{}");
    let output = project.run(&["sheet", "missing.rules", "-o", "old.json"]);
    assert_eq!((output.status, output.stdout.as_str(), read(&project, "old.json").as_str()), (1, "", "{}"));
    assert!(output.stderr.contains("missing.rules"), "{output:?}");
}

#[test]
fn a_rule_file_a_folder_and_a_missing_folder_are_refused() {
    let project = project().file("pages/kept.txt", "");
    for (name, why) in
        [("game.rules", "is a rule file"), ("pages", "not a regular file"), ("no/sheet.md", "cannot be written")]
    {
        let output = project.run(&["sheet", "game.rules", "-o", name]);
        assert!(output.status == 1 && output.stdout.is_empty() && output.stderr.contains(why), "{output:?}");
    }
    assert_eq!(read(&project, "game.rules"), GAME);
}
