//! `warn`

use rules::{Character, Code};

use crate::support::{Project, character};

const GAME: &str = r#"input might = 10
input luck: Int?
kind item { option tag: Text = ""; weight = 1; warn "{this} is too heavy" when weight > might }
item Anvil { weight = 20 }
item Rope
item Cursed { grant Anvil("ghost") }
choice gear: [item]
rule Care {
  warn "a luck of {luck + 0} is low" when luck != none and luck < 3
  for n in 1..2 { warn "might is below {n}" when might < n }
  warn "never" when 1 // (might - 7) > 5
}
character Ada { gear = [Rope] }
"#;

fn advice(character: &mut Character) -> Vec<String> {
    let (sheet, own) = (character.sheet(), character.diagnostics());
    assert!(sheet.is_legal() && sheet.diagnostics == own && own.iter().all(|found| found.code == Code::Advice));
    let mut messages: Vec<_> = own.into_iter().map(|found| found.message).collect();
    messages.sort();
    messages
}

#[test]
fn it_is_asked_of_what_is_taken_and_follows_each_change() {
    let mut ada = character(GAME);
    assert_eq!(advice(&mut ada), [""; 0]);
    ada.set("gear += [Anvil(\"old\"), Cursed]; luck = 2").unwrap();
    assert_eq!(advice(&mut ada), ["Anvil (ghost) is too heavy", "Anvil (old) is too heavy", "a luck of 2 is low"]);
    ada.set("might = 20; luck = 3").unwrap();
    assert_eq!(advice(&mut ada), [""; 0]);
}

#[test]
fn each_turn_of_a_block_is_told() {
    let mut ada = character(GAME);
    ada.set("might = 0").unwrap();
    assert_eq!(advice(&mut ada), ["Rope is too heavy", "might is below 1", "might is below 2"]);
}

#[test]
fn it_bars_no_pick_and_its_own_error_is_a_warning() {
    let mut ada = character(GAME);
    assert!(ada.options(Some("gear")).unwrap()[0].candidates[0].available);
    ada.set("might = 7").unwrap();
    assert!(matches!(&advice(&mut ada)[..], [only] if only.contains("cannot be worked out")));
}

#[test]
fn a_sheet_lists_it_and_a_diff_names_a_new_one() {
    let house = "use \"game.rules\"\namend item Rope { warn \"it frays\" }";
    let project = Project::new().file("game.rules", GAME).file("house.rules", house);
    let sheet = project.run(&["sheet", "game.rules", "--with", "house.rules"]).fine();
    assert!(sheet.ends_with("Advice\n  - it frays\n"), "{sheet}");
    let diff = project.run(&["diff", "game.rules", "--with", "house.rules"]).stdout;
    assert!(diff.contains("warn \"it frays\""), "{diff}");
}

#[test]
fn a_test_can_expect_it() {
    let tests = "test \"low\" for Ada { luck = 1; expect warned \"LUCK of 1\" }\n\
                 test \"fine\" for Ada { luck = 5; expect warned \"luck\" }\n";
    let project = Project::new().file("game.rules", format!("{GAME}{tests}"));
    let results = project.run(&["test", "game.rules", "--format", "json"]).json();
    assert_eq!([&results["passed"], &results["failed"]], [1, 1]);
    assert!(project.run(&["test", "game.rules"]).stdout.contains("FAILED fine"));
}
