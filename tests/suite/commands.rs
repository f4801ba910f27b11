//! The statuses, value formats and JSON of `check`, `sheet`, `explain`, `eval`, `test` and `books`.

use serde_json::{Value, json};

use crate::support::{Output, Project};

const GAME: &str = r#"book game "A small game"
levels 1..3
bonus Luck
kind stat { input score: Int in 3..18 = 10; mod = score // 2 - 5 }
stat Dex "Dexterity"
kind feat { max_copies = 2; price = 3/2 }
feat Charm { defense += 1 as Luck }
feat Amulet { defense += 2 as Luck }
feat Guard { defense += 4 when guarding }
feat Focus { option on: stat; require on.score >= 13 }
choice feats: [feat]
input guarding: Bool = false
input hp_roll: Int each level = 4
input age: Int
## How hard you are to hit.
defense = 10 + Dex.mod
hit_points = sum(per_level(hp_roll))
load = 7 / 2
damage = 2d6 + 3 + 4
section Combat { show defense, Dex.mod signed, hit_points, load, damage, age }
section Feats { show feats: price }
test "of the book" { expect defense == 10 }
"#;

const ANN: &str = r#"use "game.rules"
character Ann {
  Dex.score = 14
  level 1 { feats = [Charm, Amulet] }
  level 2 { feats = [Guard, Focus(Dex)]; hp_roll = 6 }
  now { age = 30 }
}
test "defense" for Ann { expect defense == 14 }
"#;

fn run(line: &str) -> Output {
    let project = Project::new()
        .file("game.rules", GAME)
        .file("ann.rules", ANN)
        .file("house.rules", "book house\nuse \"game.rules\"\namend defense = previous + 1\n")
        .file("double.rules", "use \"house.rules\"\namend defense = previous * 2\n")
        .file("two.rules", "use \"game.rules\"\ncharacter Al {}\ncharacter Bo { age = 1 }\n")
        .file("failing.rules", "use \"game.rules\"\ntest \"wrong\" { expect defense == 3 }\n")
        .file("typo.rules", "größe = 1\nmaß = 1 + grösse\n");
    project.run(&shlex::split(line).unwrap().iter().map(String::as_str).collect::<Vec<_>>())
}

/// The values of an object under these keys.
fn pick(object: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| object.get(key).unwrap_or_else(|| panic!("no {key} in {object}")).clone()).collect()
}

#[test]
fn statuses() {
    for (line, status) in [
        ("check ann.rules", 0),
        ("check two.rules", 0),
        ("check two.rules --deny-warnings", 1),
        ("check", 1),
        ("check absent.rules", 1),
        ("check --explain loop", 0),
        ("sheet ann.rules", 0),
        ("sheet ann.rules --set 'Dex.score = 99'", 1),
        ("sheet", 2),
        ("sheet ann.rules --format pdf", 2),
        ("sheet two.rules", 2),
        ("eval ann.rules defense --set 'Dex.score = 99'", 0),
        ("eval ann.rules '1 / 0'", 1),
        ("eval game.rules age", 1),
        ("eval ann.rules level --at-level 3", 1),
        ("eval ann.rules level --set 'agee = 1'", 1),
        ("eval ann.rules level --with absent", 1),
        ("explain ann.rules defence", 1),
        ("test ann.rules", 0),
        ("test failing.rules", 1),
        ("books absent", 1),
    ] {
        assert_eq!(run(line).status, status, "{line}");
    }
}

#[test]
fn values_as_text_and_as_json() {
    for (formula, text, value) in [
        ("-3", "-3", json!(-3)),
        ("guarding", "false", json!(false)),
        ("6 / 2", "3", json!(3)),
        ("14 / 4", "7/2", json!("7/2")),
        ("damage", "2d6 + 7", json!("2d6 + 7")),
        ("Dex.name", "Dexterity", json!("Dexterity")),
        ("feats[4]", "Focus(Dex)", json!("Focus(Dex)")),
        ("[1, none]", "[1, none]", json!([1, null])),
        ("first(1..0)", "none", json!(null)),
    ] {
        assert_eq!(run(&format!("eval ann.rules '{formula}'")).fine(), format!("{text}\n"));
        let document = run(&format!("eval ann.rules '{formula}' --format json")).json();
        assert_eq!(pick(&document, "value diagnostics"), json!([value, []]));
    }
}

#[test]
fn options_of_a_target() {
    for (line, value) in [
        ("game.rules defense", "10"),
        ("two.rules age --character Bo", "1"),
        ("ann.rules defense --with house.rules", "15"),
        ("ann.rules defense --with house.rules --with double.rules", "28"),
        ("ann.rules defense --set 'guarding = true' --set 'Dex.score = 10'", "16"),
        ("ann.rules age --set 'age = 31'", "31"),
        ("ann.rules 'per_level(Dex.score)' --set 'Dex.score = 3'", "[14, 14]"),
        ("ann.rules 'per_level(hp_roll)' --set 'hp_roll = 1'", "[4, 1]"),
        ("ann.rules 'count(feats)' --set 'feats = Charm'", "5"),
        ("ann.rules feats --at-level 1", "[Charm, Amulet]"),
        ("ann.rules '[hit_points, age]' --at-level 1 --set 'hp_roll = 1' --set 'age = 9'", "[1, 9]"),
        ("gamma level", "1"),
        ("gamma level --character Vivi", "8"),
    ] {
        assert_eq!(run(&format!("eval {line}")).fine().trim_end(), value, "{line}");
    }
}

#[test]
fn diagnostics_stand_beside_the_result_or_in_its_document() {
    let text = run("check typo.rules");
    assert!(text.stderr.contains("typo.rules:2:11") && !text.stdout.contains("grösse"), "{text:?}");
    assert!(!text.stderr.contains('\x1b'));
    let output = run("check typo.rules --format json");
    let diagnostic = &output.json()["diagnostics"][0];
    assert_eq!(
        pick(diagnostic, "severity code file line column"),
        json!(["error", "unknown-name", "typo.rules", 2, 11])
    );
    assert!(diagnostic["message"].is_string() && diagnostic["help"].is_string() && diagnostic["labels"].is_array());
    for line in ["check", "sheet absent.rules", "eval ann.rules '1 +'", "explain ann.rules nothing", "test typo.rules"]
    {
        let output = run(&format!("{line} --format json"));
        assert!(output.stderr.is_empty() && output.json()["diagnostics"][0]["code"].is_string(), "{output:?}");
    }
}

#[test]
fn a_sheet_as_json() {
    let sheet = run("sheet ann.rules --at-level 1 --format json").json();
    assert_eq!(sheet["character"], "Ann");
    let values = pick(&sheet["values"], "level feats guarding age defense load damage");
    assert_eq!(values, json!([1, ["Charm", "Amulet"], false, null, 14, "7/2", "2d6 + 7"]));
    assert_eq!([&sheet["sections"][0]["name"], &sheet["sections"][1]["name"]], ["Combat", "Feats"]);
    assert_eq!(pick(&sheet["diagnostics"][0], "severity code"), json!(["warning", "open-choice"]));
}

#[test]
fn a_book_without_sections_shows_every_value() {
    let sheet = Project::new().file("a.rules", "hit_die = d8\nmp \"Mana\" = 3").run(&["sheet", "a.rules"]).fine();
    assert!(sheet.split_whitespace().collect::<Vec<_>>().join(" ").ends_with("Hit die 1d8 Mana 3"), "{sheet}");
}

#[test]
fn an_explanation_as_json() {
    let root = run("explain ann.rules defense --format json").json();
    let own = pick(&root, "label value formula file line diagnostics");
    assert_eq!(own, json!(["Defense", 14, "10 + Dex.mod", "game.rules", 16, []]));
    assert_eq!(pick(&root["inputs"][0], "value formula line effects"), json!([2, "score // 2 - 5", 4, []]));
    let effects = root["effects"].as_array().unwrap().iter();
    assert_eq!(
        effects.map(|effect| pick(effect, "source operation amount type applied reason file line")).collect::<Value>(),
        json!([
            ["Charm", "+=", 1, "Luck", false, "Amulet's +2 is higher", "game.rules", 7],
            ["Amulet", "+=", 2, "Luck", true, null, "game.rules", 8],
            ["Guard", "+=", 4, null, false, "only when guarding", "game.rules", 9],
        ])
    );
}

#[test]
fn only_the_named_files_are_tested() {
    assert_eq!(run("test ann.rules").fine().lines().last(), Some("1 passed, 0 failed"));
    assert_eq!(run("test game.rules ann.rules failing.rules").stdout.lines().last(), Some("2 passed, 1 failed"));
}

#[test]
fn books_lists_what_is_bundled() {
    let [all, gamma] = ["books", "books gamma"].map(|line| run(line).fine());
    assert!(["besm", "ffd20", "ffrpg", "gamma", "mcs", "std.d20"].iter().all(|book| all.contains(book)), "{all}");
    assert!(gamma.contains("gamma.regulated_hp") && gamma.contains("Vivi"), "{gamma}");
}

#[test]
fn whole_outputs() {
    let lines = [
        "sheet ann.rules",
        "sheet ann.rules --format md",
        "explain ann.rules defense --with house.rules",
        "explain ann.rules defense --with house.rules --formulas",
        "explain ann.rules hit_points",
        "explain ann.rules hit_points --formulas",
        "explain ann.rules defense --format dot",
        "explain ann.rules defense --format dot --formulas",
        "test failing.rules",
    ];
    insta::assert_snapshot!(lines.map(|line| format!("$ rules {line}\n{}", run(line).stdout)).join("\n"));
}
