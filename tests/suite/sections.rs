//! What sections show.

use rules::{Character, Code, Depth, Part};
use serde_json::json;

use crate::support::{Project, character};

const GAME: &str = r#"book game
input wounds = 12
input most: Int? = 47
input casts = true
input rank: Int
kind spell { tier: Int }
spell Web { tier = 2 }
spell Light { tier = 0 }
kind class { spells: [spell]; dc "DC": Int }
class Mage { spells = all(spell); dc = 14 }
class Bard { spells = [Light]; dc = 11 }
class Thug { dc = 0 }
hp = 47 - wounds
section Body { show hp of most, 3 "Aim" signed rolls d20 + 3 }
section Magic when casts {
  for c in all(class) if c.spells != [] {
    show c.dc
    show [s for s in c.spells by s.tier] "{c} spells": tier, c.dc + tier "Save"
  }
}
section Ranked { show rank when rank > 0 }
"#;

/// Each value, and each table's label and rows, on a line.
fn lines(character: &mut Character) -> Vec<String> {
    let mut lines = Vec::new();
    for section in character.sheet().sections {
        lines.push(format!("# {}", section.label));
        for part in section.parts {
            match part {
                Part::Values { values, .. } => {
                    lines.extend(values.iter().map(|cell| format!("{}: {}", cell.label, cell.text)))
                }
                Part::Table { label, rows, .. } => lines.extend(rows.iter().map(|row| {
                    let cells: Vec<_> = row.cells.iter().map(|cell| cell.text.as_str()).collect();
                    format!("{label}, {}: {}", row.label, cells.join(" "))
                })),
                _ => unreachable!(),
            }
        }
    }
    lines
}

#[test]
fn blocks_repeat_their_lines_in_order() {
    let expected = "# Body\nHp: 35 of 47\nAim: +3\n# Magic\nMage DC: 14\nMage spells, Light: 0 14\n\
                    Mage spells, Web: 2 16\nBard DC: 11\nBard spells, Light: 0 11";
    assert_eq!(lines(&mut character(GAME)).join("\n"), expected);
}

#[test]
fn what_does_not_apply_is_left_out() {
    let mut blank = character(GAME);
    assert!(matches!(&blank.diagnostics()[..], [open] if open.message.contains("`rank`")));
    blank.set("casts = false; most = none; rank = 2").unwrap();
    assert_eq!(lines(&mut blank), ["# Body", "Hp: 35", "Aim: +3", "# Ranked", "Rank: 2"]);
    assert_eq!(lines(&mut character("x = 1\nsection S when false { show x }")), [""; 0]);
}

#[test]
fn an_amendment_is_under_the_condition_of_its_section_and_guards_only_its_own_lines() {
    let mut blank =
        character("input a = true\ninput b = false\nsection S when a { show 1 }\namend section S when b { show 2 }");
    assert_eq!(lines(&mut blank), ["# S", "1: 1"]);
    blank.set("b = true").unwrap();
    assert_eq!(lines(&mut blank), ["# S", "1: 1", "2: 2"]);
    blank.set("a = false").unwrap();
    assert_eq!(lines(&mut blank), [""; 0]);
}

#[test]
fn numbers_are_written_as_the_section_says() {
    for (item, text) in [
        ("1/2", "1/2"),
        ("7/2 signed", "+7/2"),
        ("1/4 percent", "25%"),
        ("1 percent", "100%"),
        ("[1/3, 0] percent", "33.33%, 0%"),
        ("1/8 decimal", "0.125"),
        ("2/3 decimal", "0.67"),
        ("1/3000 decimal", "0.0003"),
        ("1/2 percent of 3/4", "50% of 75%"),
        ("2 signed of 5", "+2 of 5"),
        ("1234567/7654321", "about 0.16"),
    ] {
        let shown = lines(&mut character(&format!("section S {{ show {item} }}")));
        assert_eq!(shown[1].split_once(": ").unwrap().1, text, "{item}");
    }
}

#[test]
fn an_error_in_any_formula_of_a_section_is_the_characters() {
    for body in [
        "when 1 // n > 0 {}",
        "{ show 1 when 1 // n > 0 }",
        "{ show 1 of 1 // n }",
        "{ show 1 rolls d6 + 1 // n }",
        "{ show [1] \"{1 // n}\": it }",
        "{ for x in [1, n] { show 1 // x } }",
    ] {
        let mut blank = character(&format!("input n = 1\nsection S {body}"));
        assert_eq!(blank.diagnostics(), [], "{body}");
        blank.set("n = 0").unwrap();
        assert!(matches!(&blank.diagnostics()[..], [only] if only.code == Code::Arithmetic), "{body}");
        assert_eq!(blank.diagnostics(), blank.sheet().diagnostics, "{body}");
    }
}

#[test]
fn a_block_of_too_many_turns_is_refused() {
    let sheet = character("section S { for a in 1..1000 for b in 1..1000 { show a } }").sheet();
    assert!(sheet.sections.is_empty() && matches!(&sheet.diagnostics[..], [only] if only.code == Code::Limit));
}

#[test]
fn every_format_has_the_maximum_and_the_dice() {
    let project = Project::new().file("game.rules", GAME);
    let sheet = |format| project.run(&["sheet", "game.rules", "--format", format]);
    let cells = &sheet("json").json()["sections"][0]["parts"][0]["values"];
    assert_eq!([&cells[0]["value"], &cells[0]["of"], &cells[1]["rolls"]], [&json!(35), &json!(47), &json!("1d20 + 3")]);
    for text in ["text", "md"].map(|format| sheet(format).fine()) {
        assert!(text.contains("35 of 47") && text.contains("+3") && !text.contains("d20"), "{text}");
    }
    let rolls = "section Rolls { show 3 signed rolls 2d20kh1 + 3, 40 rolls d100, 2d6 rolls 2d6, first(1..0) rolls d4 }";
    let text = Project::new().file("rolls.rules", rolls).run(&["sheet", "rolls.rules"]).fine();
    assert!(text.contains("+3 (2d20kh1 + 3)") && text.contains("40 (1d100)"), "{text}");
    assert!(!text.contains("(2d6)") && !text.contains("1d4"), "{text}");
    if cfg!(feature = "web") {
        let page = sheet("html").fine();
        for piece in ["<meter value=\"35\" max=\"47\"", "mean 13.5", "<h2>Most = <b>47</b>", "<h2>Save = <b>16</b>"] {
            assert!(page.contains(piece), "{piece} in {page}");
        }
    }
}

#[test]
fn a_diff_compares_each_turn_of_a_block() {
    let project = Project::new().file("game.rules", GAME).file("house.rules", "amend class Bard { dc = 12 }");
    let diff = project.run(&["diff", "game.rules", "--with", "house.rules", "--format", "json"]).json();
    let saves: Vec<_> = diff["values"].as_array().unwrap().iter().filter(|value| value["label"] == "Save").collect();
    assert!(matches!(saves[..], [only] if only["before"] == 11 && only["after"] == 12), "{diff}");
}

#[test]
fn a_fraction_cannot_be_the_whole_key_of_a_cell() {
    let mut blank = character("table t {\n| n | dice |\n| 1.. | (it)d6 |\n}");
    assert_eq!(blank.explain("t[3].dice", Depth::All).unwrap().value.unwrap().to_string(), "3d6");
    assert_eq!(blank.get("t[5/2].dice").unwrap_err().diagnostics[0].code, Code::NeedsRounding);
}
