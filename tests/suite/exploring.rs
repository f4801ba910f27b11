//! `rules explore`

use serde_json::{Value, json};

use crate::support::Project;

const GAME: &str = r#"book game "A <game>"
levels 1..4
input might: Int in 3..18 = 10
kind race { hp += vigor; vigor: Int }
race Elf { vigor = 0 }
race Dwarf { vigor = 3 }
kind class { max_copies = none; die: Int; hp += die * copies }
class Knight { die = 10 }
class Mage { die = 4 }
kind feat
feat Dodge { defense += 1 }
feat Weave { require has(Dodge); defense += 3 }
feat Crush { require might >= 17 }
kind item
item Shield { defense += 2 }
choice race: race
choice class: class each level
choice feats: [feat] { budget = (level + 1) // 2 }
choice gear: [item] now
hp "Hit points" = 0
defense = 10
"#;

fn explore(more: &str, arguments: &[&str]) -> (Project, i32, Value) {
    let project = Project::new().file("game.rules", format!("{GAME}{more}")).file("house.rules", HOUSE);
    let output = project.run(&[&["explore", "game.rules", "--format", "json"], arguments].concat());
    (project, output.status, output.json())
}

const HOUSE: &str = "use \"game.rules\"\nfeat Tough { hp += 12 // (4 - level) }\nremove feat Crush";

fn range<'a>(found: &'a Value, formula: &str) -> &'a Value {
    found["ranges"].as_array().unwrap().iter().find(|range| range["formula"] == formula).unwrap()
}

#[test]
fn a_sound_book_has_only_ranges() {
    let (_, status, found) = explore("", &[]);
    assert_eq!((status, &found["diagnostics"], &found["never_taken"]), (0, &json!([]), &json!([])));
    let hp = range(&found, "hp");
    assert_eq!(hp["levels"][0], json!({ "level": 1, "low": 4, "high": 13 }));
    assert_eq!(hp["highest"], json!({ "value": 43, "level": 4, "picks": ["Knight ×4", "Dwarf"] }));
    // Gear belongs to play, and so is in no range.
    assert_eq!(range(&found, "defense")["highest"], json!({ "value": 14, "level": 3, "picks": ["Weave", "Dodge"] }));
}

#[test]
fn each_error_comes_with_the_smallest_character_that_meets_it() {
    let faults = "table slots {\n| copies | count |\n| 0..2 | 1 |\n}\nspells = slots[Mage.copies].count\n\
                  share = if has(Shield) and race == Elf then 1 / (might - 3) else 0";
    let (project, status, found) = explore(faults, &[]);
    assert_eq!((status, found["diagnostics"].as_array().unwrap().len()), (1, 2), "{found:#}");
    let [row, zero] = [0, 1].map(|position| found["errors"][position]["character"].as_str().unwrap());
    assert!(row.contains("level 1..3 { class = Mage }") && !row.contains("feats") && !row.contains("might"), "{row}");
    assert!(zero.contains("race = Elf") && zero.contains("might = 3") && zero.contains("gear = [Shield]"), "{zero}");
    assert!(!zero.contains("level 2") && !zero.contains("..") && !zero.contains("feats"), "{zero}");
    let checked = project.file("zero.rules", zero).run(&["check", "zero.rules", "--format", "json"]).json();
    assert!(checked["diagnostics"].as_array().unwrap().contains(&found["diagnostics"][1]), "{checked:#}");
}

#[test]
fn a_dead_end_is_a_warning_unless_an_input_leads_out() {
    let ghost =
        "race Ghost { vigor = 0 }\namend choice class { require race != Ghost or level < 3 else \"ghosts fade\" }";
    let (_, status, found) = explore(ghost, &[]);
    assert_eq!((status, found["dead_ends"].as_array().unwrap().len()), (0, 1), "{found:#}");
    let (dead_end, character) = (&found["diagnostics"][0], found["dead_ends"][0]["character"].as_str().unwrap());
    assert_eq!(dead_end["message"], "`class` has to be chosen at level 3, and nothing is legal");
    assert!(dead_end.to_string().contains("ghosts fade") && character.contains("race = Ghost"), "{found:#}");
    assert_eq!(explore("amend choice class { require might >= 15 }", &[]).2["dead_ends"], json!([]));
}

#[test]
fn an_entry_that_nobody_takes_is_named_with_its_requirement() {
    let (project, status, found) = explore("feat Titan { require might >= 19 else \"a titan needs 19\" }", &[]);
    assert_eq!((status, &found["never_taken"]), (0, &json!(["Titan"])));
    assert_eq!(found["obstacles"][0]["reasons"][0]["message"], "a titan needs 19");
    let text = project.run(&["explore", "game.rules"]).fine();
    assert!(
        text.contains("Not found in ") && text.contains("a titan needs 19") && !text.contains("impossible"),
        "{text}"
    );
}

#[test]
fn an_entry_is_found_behind_requirements_that_are_asked_only_of_its_first_copy() {
    let skills = (0..12).map(|number| format!("skill Craft{number}\n")).collect::<String>();
    let more = format!(
        "kind skill {{ max_copies = none }}\n{skills}choice ranks: [skill] {{ budget = 12 * level }}\n\
         class Jack {{ die = 6; for s in all(skill) if copies == 1 {{ require before(s.copies) >= 3 }} }}\n\
         feat Knack {{ require has(Jack) }}"
    );
    assert_eq!(explore(&more, &[]).2["never_taken"], json!([]));
}

#[test]
fn a_book_without_a_legal_character_is_not_called_sound() {
    let (_, status, found) = explore("rule Never { require level > 4 }", &["--level", "1"]);
    assert_eq!((status, &found["diagnostics"][0]["message"]), (1, &json!("No legal character was found")));
}

#[test]
fn house_rules_move_only_the_ranges_that_they_touch() {
    let (project, status, found) = explore("", &["--with", "house.rules"]);
    assert_eq!((status, &found["errors"][0]["is_new"]), (1, &json!(true)));
    assert_eq!(found["changes"], json!({ "newly_taken": ["Tough"], "no_longer_taken": ["Crush"], "mended": [] }));
    let (hp, defense) = (range(&found, "hp"), range(&found, "defense"));
    assert_eq!([&hp["by_the_book"][0]["high"], &hp["levels"][0]["high"]], [13, 17]);
    assert_eq!(defense["levels"], defense["by_the_book"]);

    project.run(&["explore", "game.rules", "--with", "house.rules", "-o", "playtest.html"]);
    let page = std::fs::read_to_string(project.path().join("playtest.html")).unwrap();
    assert_eq!(page.matches("<polygon class=\"without\"").count(), 1);
    assert!(page.contains("A &lt;game&gt;") && page.contains("Division by zero"), "{page}");
}

#[test]
fn the_report_is_the_same_on_any_number_of_cores() {
    let project = Project::new().file("game.rules", GAME);
    let report = |cores| project.command(&["explore", "game.rules"]).env("RAYON_NUM_THREADS", cores).output().unwrap();
    assert_eq!(report("1"), report("3"));
}

#[test]
fn the_entries_of_a_house_rule_are_the_first_that_are_missed() {
    let game = "kind feat\nfeat Old { require might > 5 }\nfeat Plain\nmight = 1\nchoice feats: [feat] { budget = 1 }";
    let house = "use \"game.rules\"\nfeat Titan { require might > 9 }";
    let project = Project::new().file("game.rules", game).file("house.rules", house);
    let found = project.run(&["explore", "game.rules", "--with", "house.rules", "--format", "json"]).json();
    assert_eq!(found["never_taken"], json!(["Titan", "Old"]));
}
