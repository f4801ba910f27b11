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
fn a_grid_from_a_spreadsheet_is_told_how_its_cells_may_be_empty() {
    let grid =
        |block| game(&format!("grid slots from \"slots.csv\" {block}")).with("slots.csv", "Level,1,2\n1st,2,\n2nd,3,1");
    assert!(only_help(&grid("")).contains("{ slots: Int? }"));
    assert_eq!(Loader::new(&grid("{ slots: Int? }")).load("game.rules").unwrap().diagnostics(), []);
}

#[test]
fn the_level_of_a_class_is_its_copies() {
    assert!(only_help(&game("kind class\nclass Cleric\nx = Cleric.level")).contains("`copies`"));
}
