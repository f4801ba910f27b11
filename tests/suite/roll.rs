//! `rules roll`

use rules::{Roller, Value};

use crate::support::{Project, character};

const TABLES: &str = r#"
fn gems(n: Int) = join([roll_on(gem) for i in 1..n], "+")
hoard = "Gem: {gems(2)}"
table gem {
  | d2 | stone  |
  | 1  | "ruby" |
  | 2  | "opal" |
}
table meeting {
  | d2  | number | loot  |
  | 1-2 | 2d4    | hoard |
}
table endless {
  | d2  | next               |
  | 1-2 | roll_on(endless)   |
}
table holed {
  | d2 | stone |
  | 3  | "jet" |
}"#;

#[test]
fn a_seed_repeats_a_run_and_each_die_is_shown() {
    let project = Project::new();
    let run = |seed| project.run(&["roll", "4d6kh3 + 1", "--times", "50", "--seed", seed, "--format", "json"]).json();
    let document = run("7");
    assert!(document == run("7") && document["rolls"] != run("8")["rolls"]);
    assert_eq!(document["rolls"].as_array().unwrap().len(), 50);
    for roll in document["rolls"].as_array().unwrap() {
        let dice = roll["steps"][0]["dice"].as_array().unwrap();
        let faces: Vec<_> = dice.iter().map(|die| die["faces"][0].as_i64().unwrap()).collect();
        assert_eq!(roll["value"], faces.iter().sum::<i64>() - faces.iter().min().unwrap() + 1);
        assert_eq!((dice.len(), dice.iter().filter(|die| die["kept"] == false).count()), (4, 1));
    }
}

#[test]
fn a_table_leads_into_others_through_values_functions_and_texts() {
    let mut character = character(TABLES);
    assert_eq!(character.get("hoard").unwrap().to_string(), "Gem: Gem+Gem");
    let rolls = character.roll("meeting", 40, &mut Roller::new(1)).unwrap();
    for roll in &rolls {
        let steps: Vec<_> = roll.steps.iter().map(|step| (step.depth, step.table.as_deref())).collect();
        assert_eq!(steps, [(0, Some("meeting")), (1, None), (1, Some("gem")), (1, Some("gem"))]);
        let stone = |step: usize| ["ruby", "opal"][roll.steps[step].rolled.total as usize - 1];
        let loot = format!("Gem: {}+{}", stone(2), stone(3));
        assert_eq!(roll.value, Value::List(vec![Value::Int(roll.steps[1].rolled.total), Value::Text(loot)]));
    }
    assert!(rolls.iter().any(|roll| roll.text.ends_with("ruby+opal")), "each use is a roll of its own");
    assert_eq!(character.get("hoard").unwrap().to_string(), "Gem: Gem+Gem");
    assert_eq!(rolls, character.roll("roll_on(meeting)", 40, &mut Roller::new(1)).unwrap());
}

#[test]
fn what_cannot_be_rolled_is_refused_by_name() {
    for (formula, times, words) in [
        ("endless", 1, "1,000 tables"),
        ("d6", 100_001, "100,000 rolls"),
        ("10000d6", 101, "1 million dice"),
        ("holed", 1, "has no row"),
        ("true", 1, "no roll of dice"),
    ] {
        let error = character(TABLES).roll(formula, times, &mut Roller::new(1)).unwrap_err();
        assert!(error.diagnostics[0].message.contains(words), "{error}");
    }
}

#[test]
fn a_monster_s_treasure_reaches_the_third_chart() {
    let arguments = ["roll", "mcs", "treasure", "--character", "Ghoul", "--times", "500", "--seed", "1"];
    let rolls = Project::new().run(&arguments).fine();
    assert!(rolls.contains("\n  Potions, levels 16 to 30, 1d100") && rolls.contains("\n    Recovery items, 1d100"));
    assert!(rolls.contains("\nAn accessory worth 3200 gil\n"));
}
