//! Slips with dice, owned choices and actions, each of which is told what to write instead.

use crate::support::{Project, rulebook};

const GAME: &str = r#"
levels 1..10
input might: Int in 0..5 = 1
input damage: Int now in 0.. = 0
hp "Hit points" = 20 - damage
kind subclass = Pyro
kind class { max_copies = none; choice path: subclass? { budget = if copies >= 3 then 1 else 0 } }
class Mage
choice class: class each level
kind spell { action cast() { damage += 1 } }
spell Frost
choice spells: [spell]
kind place { action visit() { damage = 1 } }
place Inn
kind item { max_copies = none }
item Potion
item Wand {
  option tag: Text
  name = "{tag} wand"
  input charges: Int each pick in 0..3 = 3
  action zap() { charges -= 1 }
  action buy() { gear += this }
}
item Bag { option tag: Text; choice contents: [item] now }
choice gear: [item] now
action hurt(amount: Int in 0..) { damage += amount }
section Things { show might + 1 "Reach"; show taken(Wand): charges of 3 }
"#;

const ADA: &str = "use \"game.rules\"\ncharacter Ada { level 1..3 { class = Mage }; now { gear = [Wand(\"oak\")] } }\n";

fn project() -> Project {
    Project::new().file("game.rules", GAME).file("ada.rules", ADA)
}

fn saved(project: &Project) -> String {
    std::fs::read_to_string(project.path().join("ada.rules")).unwrap()
}

#[test]
fn a_command_says_what_to_type() {
    for (arguments, help) in [
        (&["do", "ada.rules", "hurt 5"][..], "`hurt(5)`"),
        (&["do", "ada.rules", "hurt(2d6)"], "`throw(2d6)`"),
        (&["explain", "ada.rules", "Hit points"], "`hp`"),
        (&["eval", "ada.rules", "reach"], "`might + 1`"),
        (&["eval", "ada.rules", "[2 Potion]"], "`Potion * 2`"),
        (&["eval", "ada.rules", "[2 * Potion]"], "`Potion * 2`"),
        (&["sweep", "ada.rules", "hp", "--over", "might=1-5"], "`might = 1..5`"),
        (&["odds", "successes(7d10, 8+)"], "`8..`"),
        (&["odds", "reroll(2d6, 1-2)"], "`1..2`"),
        (&["odds", "successes(7d10!, 8..)"], "`again = [10]`"),
        (&["odds", "glitch_chance(8d6)"], "`std.dice 'glitch_chance(8d6)'`"),
        (&["odds", "std.dice", "glitch_chance(8)"], "`8d6`"),
        (&["odds", "std.dice", "roll_and_keep(6, 3)"], "`6d6`"),
        (&["odds", "100d100!kh50"], "fewer dice"),
        (&["odds", "(100d100!kh50).mean"], "fewer dice"),
        (&["odds", "5000d1000"], "fewer dice"),
        (&["odds", "chance(5000d1000 > 9000)"], "fewer dice"),
    ] {
        let document = project().run(&[arguments, &["--format", "json"]].concat()).json();
        assert!(
            document["diagnostics"][0]["help"].as_str().is_some_and(|it| it.contains(help)),
            "{arguments:?}: {document}"
        );
    }
}

#[test]
fn a_file_is_told_what_to_write() {
    for (line, help, is_error) in [
        ("item Rod { input uses: Int in 0..3 each pick = 3 }", "Int each pick in", true),
        ("item Rod { option tag: Text; name = \"{name} of {tag}\" }", "`previous`", false),
        ("amend kind item { name = \"old {this.name}\" }", "`previous`", false),
        ("item Rod { name := \"old {name}\" }", "`previous`", false),
        ("character Bo { subclass = Pyro }", "`Mage.path", true),
        ("character Bo { path = Pyro }", "`Mage.path", true),
        ("character Bo { contents = [Potion] }", "`Bag(…).contents", true),
        ("character Bo { gear += 2 Potion }", "`Potion * 2`", true),
        ("character Bo { gear = [2 * Wand(\"a\")] }", "`Wand(\"a\") * 2`", true),
        ("input age: Int in 18+ = 20", "`18..`", true),
        ("test \"t\" { do hurt 5 }", "`hurt(5)`", true),
    ] {
        let book = rulebook(&format!("{GAME}{line}"));
        let fits =
            |it: &rules::Diagnostic| it.is_error() == is_error && it.help.as_ref().is_some_and(|it| it.contains(help));
        assert!(
            book.diagnostics().iter().any(fits),
            "{line}: {:?}",
            book.diagnostics().iter().map(ToString::to_string).collect::<Vec<_>>()
        );
    }
}

#[test]
fn an_open_single_choice_is_mended_by_the_line_that_it_offers() {
    let check =
        |project: Project| project.run(&["check", "ada.rules", "--format", "json"]).json()["diagnostics"].take();
    let open = &check(project())[0];
    assert_eq!(open["message"], "Ada has not chosen `Mage.path`");
    let line = open["help"].as_str().unwrap().split('`').nth(1).unwrap().replace('…', "Pyro");
    assert_eq!(check(project().file("ada.rules", ADA.replace("now", &format!("{line}; now")))), serde_json::json!([]));
}

#[test]
fn the_action_of_a_pick_that_is_not_taken_is_refused_or_warned_of() {
    let project = project();
    for call in ["Wand(\"Oak\").zap()", "Wand.zap()"] {
        let output = project.run(&["do", "ada.rules", call]);
        assert!(output.status == 1 && output.stdout.contains("but has `Wand(\"oak\")`"), "{output:?}");
        assert_eq!(saved(&project), ADA);
    }
    for (call, is_warned) in [("Frost.cast()", true), ("Inn.visit()", false), ("Wand(\"ash\").buy()", false)] {
        let output = project.run(&["do", "ada.rules", call, "--dry-run"]);
        assert!(output.status == 0 && output.stderr.contains("does not have") == is_warned, "{output:?}");
    }
}

#[test]
fn a_change_is_told_once() {
    let printed = project().run(&["do", "ada.rules", "Wand(\"oak\").zap()"]).fine();
    assert!(printed.matches('→').count() == 1 && printed.contains("3 of 3 → 2 of 3"), "{printed}");
}

#[test]
fn dice_may_be_thrown_in_the_arguments_of_a_typed_action_and_of_a_test_s() {
    let project =
        project().file("t.rules", "use \"game.rules\"\ntest \"t\" { do hurt(throw(2d6)) throws [7]; expect hp == 13 }");
    project.run(&["do", "ada.rules", "hurt(throw(2d6) + 1)", "--throws", "7"]).fine();
    assert!(saved(&project).contains("damage = 8"));
    project.run(&["test", "t.rules"]).fine();
    assert_eq!(project.run(&["eval", "ada.rules", "throw(2d6)"]).status, 1);
}

#[test]
fn a_helper_s_roll_is_shown_as_it_was_typed() {
    for call in ["with_bonus_tens(1)", "roll_and_keep(6d10, 3)", "highest_with_critical(3d6)", "opposed_wins(3d6, 2d6)"]
    {
        assert!(project().run(&["roll", "std.dice", call]).fine().starts_with(&format!("{call}: ")), "{call}");
        assert!(project().run(&["odds", "std.dice", call]).fine().starts_with(&format!("{call}\n")), "{call}");
    }
}

#[test]
fn a_pick_that_the_sheet_has_a_button_for_is_no_slip() {
    let project = project().file("gift.rules", "use \"game.rules\"\nsection Gifts { show [Frost]: do cast }");
    let warnings = |more: &[&str]| {
        let arguments = [&["do", "ada.rules", "Frost.cast()", "--dry-run", "--format", "json"], more].concat();
        project.run(&arguments).json().to_string().matches("not-taken").count()
    };
    assert!(warnings(&[]) > 0 && warnings(&["--with", "gift.rules"]) == 0);
}
