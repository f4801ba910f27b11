//! `rules doc`

use std::{
    collections::{BTreeMap, HashSet},
    fs,
};

use crate::{
    html_sheet::{attributes, words},
    support::Project,
};

const GAME: &str = r#"book game "A game"
levels 1..
kind spell { tier: Int; cost = tier^2 }
entries spell {
  | name | tier |
  | Fire | 1    |
  | Fira | 3    |
  | Scan | 1    |
}
kind class { max_copies = 3; attack: Int; will = 2 + copies // 2; known: [spell]; pool = level * copies }
## Casts spells.
class Mage {
  known = [Fira]
  require has(Fire)
  grant Scan when copies >= 2
  for s in known { s.cost -= 1 }
  defense += copies
  table {
    | copies | attack |
    | 0..1   | +0     |
    | 2..    | +1     |
  }
}
choice class: class each level
choice spells: [spell] { budget = level + 1 }
defense = twice(5) + xp[level].total
fn twice(n: Int): Int = 2 * n
table xp {
  | level | total |
  | 1..5  | 0     |
  | 6..   | 100   |
}
"#;

const HOUSE: &str = r#"book thursday "Thursday"
use "game.rules"
amend kind spell { cost = 2 * tier }
amend defense = previous + 1
remove spell Scan
spell Meteor { tier = 9 }
amend class Mage { remove require }
amend table xp {
  | level | total |
  | 3     | 50    |
}
"#;

fn project() -> Project {
    Project::new().file("game.rules", GAME).file("house.rules", HOUSE)
}

fn files(project: &Project) -> BTreeMap<String, String> {
    let found = fs::read_dir(project.path().join("out")).unwrap().map(Result::unwrap);
    found.map(|file| (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap())).collect()
}

pub fn reference(project: &Project, target: &str) -> BTreeMap<String, String> {
    project.run(&["doc", target, "-o", "out"]).fine();
    files(project)
}

#[track_caller]
pub fn assert_says(page: &str, expected: &[&str]) {
    let text = words(page);
    expected.iter().for_each(|expected| assert!(text.contains(expected), "no `{expected}` in: {text}"));
}

#[test]
fn a_class_has_a_table_by_level_of_all_that_follows_from_its_copies() {
    let pages = reference(&project(), "game.rules");
    assert_says(
        &pages["kind-class.html"],
        &[
            "Level Attack Will Pool Gains 1 +0 2 1 2 +1 3 4 Scan 3 +1 3 9 ",
            "Casts spells.",
            "for each s in known",
            "level * copies",
        ],
    );
}

#[test]
fn a_kind_has_a_table_of_its_entries_before_any_effect() {
    let pages = reference(&project(), "game.rules");
    assert_says(&pages["kind-spell.html"], &["Name Tier Cost Fire 1 1 Fira 3 9 Scan 1 1"]);
}

#[test]
fn a_number_that_only_bonuses_change_is_given_as_it_is_before_them() {
    let game = "surcharge = 0\nmight = 0\nkind curse { might += 1 }\ncurse Hex { surcharge += 1 }
kind spell { tier: Int; cost = 3 * tier + surcharge; force = tier + might }
spell Fire { tier = 1 }\nspell Fira { tier = 2 }";
    let pages = reference(&Project::new().file("game.rules", game), "game.rules");
    let table = "Name Tier Cost Fire 1 3 Fira 2 6 Numbers are before the bonuses";
    assert_says(&pages["kind-spell.html"], &[table, "Cost 6 What all"]);
}

#[test]
fn links_lead_both_ways() {
    let pages = reference(&project(), "game.rules");
    assert!(pages["kind-class.html"].contains("<a href=\"kind-spell.html#Fira\">Fira</a>"));
    assert_says(&pages["kind-spell.html"], &["In “Known” of Mage", "Required by Mage", "Granted by Mage"]);
    assert_says(&pages["values.html"], &["Changed by Mage : adds your level in it to Defense defense += copies"]);
    assert_says(&pages["functions.html"], &["twice(n: Int): Int", "Used by Defense"]);
    assert_says(&pages["choices.html"], &["any number of Spell Budget Level + 1 level + 1"]);
}

#[test]
fn house_rules_are_marked() {
    let pages = reference(&project(), "house.rules");
    let mark = "House rule: Thursday";
    assert_says(&pages["index.html"], &["Adds Meteor Changes Mage , Cost (Spell) , Defense , Xp Removes Scan"]);
    assert_says(&pages["values.html"], &[&format!("previous + 1 {mark} before that: ( Twice for 5)")]);
    assert_says(&pages["tables.html"], &[&format!("1–2 0 3 50 {mark} 4–5 0 6+ 100")]);
    assert_says(&pages["kind-class.html"], &[&format!("removed {mark}")]);
    assert_says(
        &pages["kind-spell.html"],
        &[&format!("Meteor {mark} 9 18"), &format!("Cost 6 {mark}"), &format!("nobody may take it. {mark}")],
    );
}

#[test]
fn names_that_differ_only_in_case_have_pages_of_their_own() {
    let game = "kind gear = Rope\nkind Gear = rope\nkind index = A\nkind 魔法 = B\nkind 武器 = C\n";
    let pages = reference(&Project::new().file("game.rules", game), "game.rules");
    let kinds: HashSet<_> =
        pages.keys().filter(|name| name.starts_with("kind-")).map(|name| name.to_lowercase()).collect();
    assert_eq!(kinds.len(), 5);
}

#[test]
fn a_file_that_it_did_not_write_is_not_overwritten() {
    let project = project().file("out/index.html", "mine");
    let output = project.run(&["doc", "game.rules", "-o", "out"]);
    assert_eq!(output.status, 1);
    assert!(output.stderr.contains("index.html` is in the way"), "{}", output.stderr);
    assert_eq!(files(&project), [("index.html".into(), "mine".into())].into());
}

#[test]
fn a_page_that_was_edited_is_not_overwritten() {
    let project = project();
    let edited = reference(&project, "game.rules")["values.html"].replace("Defense", "Armor");
    let project = project.file("out/values.html", &edited);
    assert_eq!(project.run(&["doc", "house.rules", "-o", "out"]).status, 1);
    assert_eq!(files(&project)["values.html"], edited);
}

#[test]
fn a_second_run_deletes_its_own_old_pages_and_nothing_else() {
    let project = project();
    let copy = reference(&project, "game.rules").remove("kind-spell.html").unwrap();
    let project = project.file("out/kind-mine.html", copy).file("out/notes.txt", "mine").file("game.rules", "x = 1");
    let names: Vec<_> = reference(&project, "game.rules").into_keys().collect();
    let kept =
        ["index.html", "kind-mine.html", "notes.txt", "reference.css", "reference.js", "search.js", "values.html"];
    assert_eq!(names, kept);
}

#[test]
fn nothing_is_written_for_rules_with_errors_or_over_a_file() {
    let project = project().file("broken.rules", "x = y");
    assert_eq!(project.run(&["doc", "broken.rules", "-o", "out"]).status, 1);
    assert!(!project.path().join("out").exists());
    let output = project.run(&["doc", "game.rules", "-o", "house.rules"]);
    assert!(output.status == 1 && output.stderr.contains("`house.rules` cannot be written"), "{output:?}");
}

#[test]
fn every_link_in_the_reference_of_each_bundled_book_leads_somewhere() {
    for book in rules::bundled_books() {
        let pages = reference(&Project::new(), &book.book.name);
        let mut targets: HashSet<_> = pages.keys().cloned().chain(["data:,".into()]).collect();
        for (name, page) in &pages {
            for id in attributes(page, " id=\"") {
                assert!(targets.insert(format!("{name}#{id}")), "{name} has the id {id} twice");
            }
        }
        for (name, page) in pages.iter().filter(|(name, _)| name.ends_with(".html")) {
            for link in attributes(page, " href=\"") {
                let link = if link.starts_with('#') { format!("{name}{link}") } else { link.into() };
                assert!(targets.contains(&link), "{name} of {} links to {link}", book.book.name);
            }
        }
    }
}
