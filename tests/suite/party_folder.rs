//! `sheet` and `diff` on a folder of characters.

use itertools::Itertools;
use serde_json::json;

use crate::support::Project;

const GAME: &str = r#"book game "A game"
input might: Int = 1
kind feat
feat Brawler { require might >= 3 }
choice feats: [feat]
defense = 10 + might
punch = d6 + might
section Combat { show defense, punch }
"#;

/// Ada has 2 more defense and a smaller punch; Bob has 2 less and is too weak for his feat.
const HOUSE: &str = r#"book house "Thursday"
use "game.rules"
amend defense = previous + (if might >= 4 then 2 else -2)
amend punch = if might >= 4 then d4 + might else previous
amend feat Brawler { require might >= 4 }
"#;

fn project() -> Project {
    let member = |lines: &str| format!("use \"../game.rules\"\n{lines}\n");
    Project::new()
        .file("game.rules", GAME)
        .file("house.rules", HOUSE)
        .file("party/ada.rules", member("character Ada \"<Ada>\" { might = 4; feats = [Brawler] }"))
        .file("party/bob.rules", member("character Bob { might = 3; feats = [Brawler] }"))
        .file("party/guests/cy.rules", "input luck: Int = 7\ncharacter Cy\n")
        .file("party/notes.rules", "x = 1\n")
        .file("party/own_book/book.rules", "book own\ncharacter Sample\n")
}

#[test]
fn a_sheet_is_given_for_each_character_outside_books() {
    let document = project().run(&["sheet", "party", "--format", "json"]).json();
    let found = document["characters"].as_array().unwrap().iter();
    assert_eq!(
        found.map(|one| json!([one["character"], one["file"], one["values"]["defense"]])).collect_vec(),
        [
            json!(["Ada", "party/ada.rules", 14]),
            json!(["Bob", "party/bob.rules", 13]),
            json!(["Cy", "party/guests/cy.rules", null])
        ]
    );
    let titles = project().run(&["sheet", "party", "--format", "md"]).fine();
    assert_eq!(titles.lines().filter(|line| line.starts_with("# ")).collect_vec(), ["# &lt;Ada&gt;", "# Bob", "# Cy"]);
}

#[test]
fn one_page_holds_all_sheets_and_no_id_twice() {
    let page = project().run(&["sheet", "party", "--format", "html"]).fine();
    let after = |start| page.split(start).skip(1).map(|rest| rest.split('"').next().unwrap()).collect_vec();
    let ids = after(" id=\"");
    assert!(ids.iter().all_unique() && !page.contains("<Ada>"));
    assert!(after("popovertarget=\"").iter().chain(&after("href=\"#")).all(|target| ids.contains(target)));
    assert_eq!(page.matches("<h1>").count(), 3);
}

#[test]
fn a_diff_says_who_gains_who_loses_and_who_becomes_illegal() {
    let document = project().run(&["diff", "party", "--with", "house.rules", "--format", "json"]).json();
    let found = document["characters"].as_array().unwrap().iter();
    assert_eq!(
        found
            .map(|one| json!([one["higher"], one["lower"], one["after"]["legal"], one["after"]["books"]]))
            .collect_vec(),
        [
            json!([["defense"], ["punch"], true, ["A game", "Thursday"]]),
            json!([[], ["defense"], false, ["A game", "Thursday"]]),
            json!([[], [], true, []])
        ]
    );
    insta::assert_snapshot!(project().run(&["diff", "party", "--with", "house.rules"]).fine());
}

#[test]
fn a_broken_file_is_named_and_the_others_are_still_shown() {
    let project = project().file("party/dee.rules", "use \"../game.rules\"\ncharacter { might = 2 }\n");
    for command in [&["sheet", "party"][..], &["diff", "party", "--with", "house.rules"]] {
        let output = project.run(command);
        assert!(
            output.status == 1 && output.stdout.contains("Bob") && output.stderr.contains("dee.rules"),
            "{command:?}"
        );
    }
}

#[test]
fn every_command_takes_one_character_of_a_folder() {
    let project = project();
    assert_eq!(project.run(&["eval", "party", "defense", "--character", "Bob"]).fine(), "13\n");
    assert!(project.run(&["eval", "party", "defense"]).stderr.contains("--character Ada"));
    assert!(project.run(&["eval", "party", "defense", "--character", "Bobb"]).stderr.contains("Did you mean `Bob`?"));
    let twice = project.file("party/twin.rules", "character Bob").run(&["eval", "party", "1", "--character", "Bob"]);
    assert!(twice.status == 2 && twice.stderr.contains("party/twin.rules"), "{}", twice.stderr);
}
