//! `rules odds`

use serde_json::json;

use crate::support::Project;

const GAME: &str = r#"
input bonus: Int = 2
damage = d4 + bonus
table gem "<Gems> & more" {
  | 2d6  | stone            |
  | 2-6  | "=ruby"          |
  | 7    | "a {roll_on(gem)}" |
  | 8-12 | "<script>"       |
}"#;

fn run(arguments: &[&str]) -> crate::support::Output {
    Project::new().file("game.rules", GAME).run(&[&["odds"], arguments].concat())
}

#[test]
fn json_has_every_outcome_as_a_fraction() {
    let odds = run(&["2d6", "--format", "json"]).json();
    let chances = ["1/36", "1/18", "1/12", "1/9", "5/36", "1/6", "5/36", "1/9", "1/12", "1/18", "1/36"];
    let outcomes: Vec<_> =
        (2..).zip(chances).map(|(value, chance)| json!({"value": value, "chance": chance})).collect();
    assert_eq!((&odds["mean"], &odds["outcomes"]), (&json!(7), &json!(outcomes)));
    assert_eq!(odds["at_least"][5], json!({"value": 7, "chance": "7/12"}));
}

#[test]
fn options_may_stand_between_the_target_and_the_formula() {
    let csv = run(&["game.rules", "--set", "bonus = -2", "damage", "--format", "csv"]).fine();
    let rows = "-1,1/4,1,0.25,1\n0,1/4,3/4,0.25,0.75\n1,1/4,1/2,0.25,0.5\n2,1/4,1/4,0.25,0.25\n";
    assert_eq!(csv, format!("value,chance,at_least,chance_decimal,at_least_decimal\n{rows}"));
    assert_eq!(run(&["-d4", "--format", "json"]).json()["mean"], "-5/2");
    assert_eq!(run(&[]).status, 2);
}

#[test]
fn a_probability_is_a_fraction_and_a_percentage() {
    assert_eq!(run(&["chance(d20 >= 16)"]).fine(), "1/4 (25%)\n");
    assert_eq!(run(&["chance(6d6 >= 36)"]).fine(), "1/46656 (<0.01%)\n");
    assert_eq!(run(&["chance(d20 >= 16)", "--format", "json"]).json()["chance"], "1/4");
}

#[test]
fn only_the_chart_is_binned() {
    let chart = run(&["10 * d100"]).fine();
    assert_eq!(chart.matches(" 1/20 ").count(), 20, "{chart}");
    assert!(chart.contains(" 10 to 50 ") && chart.contains(" 960 to 1000 "), "{chart}");
    assert_eq!(run(&["10 * d100", "--format", "csv"]).fine().lines().count(), 101);
}

#[test]
fn a_table_has_a_chance_for_each_row_and_its_text_stays_text() {
    let csv = run(&["game.rules", "gem", "--format", "csv"]).fine();
    let rows: Vec<_> = csv.lines().skip(1).map(|row| row.rsplit_once(',').unwrap().0).collect();
    assert_eq!(rows, ["2,6,'=ruby,5/12", "7,7,a [roll on <Gems> & more],1/6", "8,12,<script>,5/12"]);
    let svg = run(&["game.rules", "gem", "--format", "svg"]).fine();
    assert!(svg.contains("&lt;Gems&gt; &amp; more") && !svg.contains("<script"), "{svg}");
}

#[test]
fn what_has_no_odds_is_refused() {
    for (formula, code, words) in [
        ("10001d6", "limit", "10,000 dice"),
        ("10000d1000000", "limit", "1 million outcomes"),
        ("3/2", "type-mismatch", "the number 3/2"),
        ("\"d6\"", "type-mismatch", "a text"),
    ] {
        let output = run(&[formula, "--format", "json"]);
        let error = &output.json()["diagnostics"][0];
        assert_eq!((output.status, &error["code"]), (1, &json!(code)));
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
    }
}
