//! Mistakes that are made in a first game, and the help that they get.

use rules::{Loader, MemoryFiles};

const ARMOR: &str = "kind size = Small | Big
kind armor { weight: Int; heavy: Bool; note: Text; fits: [size]; made_for: size }
choice armor: armor?
";

/// The help of the one diagnostic that a book has.
#[track_caller]
fn only_help(files: &MemoryFiles) -> String {
    let diagnostics = Loader::new(files).load("game.rules").unwrap().diagnostics().to_vec();
    let [only] = &diagnostics[..] else { panic!("{diagnostics:?}") };
    only.help.clone().unwrap()
}

fn game(text: &str) -> MemoryFiles {
    MemoryFiles::new().with("game.rules", text)
}

#[test]
fn an_optional_as_a_condition_is_one_mistake() {
    let help = only_help(&game(&format!("{ARMOR}x = if armor then armor.weight + armor.weight else 0")));
    assert!(help.contains("`armor != none`"), "{help}");
}

#[test]
fn the_stand_in_that_is_offered_for_none_has_the_right_type() {
    for field in ["weight", "heavy", "note", "fits", "made_for"] {
        let help = only_help(&game(&format!("{ARMOR}x = armor.{field}")));
        crate::support::character(&format!("{ARMOR}x = {}", help.split('`').nth(1).unwrap()));
    }
}

#[test]
fn a_character_that_sets_an_entry_is_told_only_of_its_inputs() {
    let text = "kind ability { input base: Int = 10; score = base }\nability Dex\ncharacter Ada { Dex = 14 }";
    assert_eq!(only_help(&game(text)), "It is an entry. Name one of its inputs: `Dex.base`.");
}

#[test]
fn the_help_for_a_dash_in_a_spreadsheet_works_there() {
    let with_header =
        |header: &str| game("table slots from \"slots.csv\"").with("slots.csv", format!("level,{header}\n1,—\n2,3\n"));
    let help = only_help(&with_header("second"));
    let mended = with_header(&format!("second{}", help.split('`').nth(1).unwrap()));
    assert_eq!(Loader::new(&mended).load("game.rules").unwrap().diagnostics(), []);
}

#[test]
fn a_grid_from_a_spreadsheet_is_told_where_its_type_stands_and_that_its_keys_are_numbers() {
    let grid = |csv: &str| game("grid slots from \"slots.csv\"").with("slots.csv", csv);
    assert!(only_help(&grid("Level,1,2\n1,2,-\n2,3,1")).contains("follow the grid's name"));
    assert!(only_help(&grid("Level,1,2\n1st,2,0")).contains("`1`"));
}

#[test]
fn the_level_of_a_class_is_its_copies() {
    assert!(only_help(&game("kind class\nclass Cleric\nx = Cleric.level")).contains("`copies`"));
}
