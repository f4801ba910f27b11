//! `rules do`, and actions in the other commands.

use serde_json::json;

use super::{GAME, file};
use crate::support::Project;

const ADA: &str = "\n  spells = [Fire] # her first\n  now { gear += [Plate] }\n";

fn project() -> Project {
    Project::new().file("game.rules", format!("levels 1..20{GAME}")).file("ada.rules", file(ADA))
}

fn saved(project: &Project) -> String {
    std::fs::read_to_string(project.path().join("ada.rules")).unwrap()
}

#[test]
fn actions_are_done_in_order_and_saved() {
    let project = project();
    let document = project
        .run(&["do", "ada.rules", "hurt(12)", "Fire.cast()", "heal()", "--throws", "8", "--format", "json"])
        .json();
    assert_eq!(
        json!([document["saved"], document["seed"], document["outcomes"][1]["said"]]),
        json!([true, null, ["Fire deals 8"]])
    );
    assert_eq!(saved(&project), file(&ADA.replace("[Plate]", "[Plate]; damage = 7; mp = 6")));
    assert_eq!(project.run(&["eval", "ada.rules", "[hp, mp]"]).fine(), "[13, 6]\n");
}

#[test]
fn after_a_refusal_or_a_mistake_the_file_is_untouched() {
    let project = project();
    for (rest, words) in [
        (&["fumble()"][..], "`mp` cannot be -1"),
        (&["hurt(-3)"], "0 or more"),
        (&["rest"], "Write `rest()`"),
        (&["rst()"], "Did you mean `rest`?"),
        (&["hurt(1"], "("),
        (&["hurt(1)", "--throws", "4"], "more results than throws"),
        (&["Fire.cast()", "Fire.cast()", "--throws", "4"], "No result is given"),
        (&["Fire.cast()", "--throws", "-2"], "cannot come to -2"),
    ] {
        let output = project.run(&[&["do", "ada.rules", "hurt(5)"], rest].concat());
        assert!(output.status == 1 && output.stderr.contains(words) && !output.stdout.contains('→'), "{output:?}");
        assert_eq!(saved(&project), file(ADA));
    }
    let broken = project.file("game.rules", format!("levels 1..20{GAME}x = y"));
    assert_eq!((broken.run(&["do", "ada.rules", "hurt(5)"]).status, saved(&broken)), (1, file(ADA)));
}

#[test]
fn an_action_can_be_tried_out() {
    let project = project();
    for flags in [&["--dry-run"][..], &["--set", "damage = 0"], &["--at-level", "1"]] {
        let printed = project.run(&[&["do", "ada.rules", "hurt(5)"], flags].concat()).fine();
        assert!(printed.contains("20 of 20 → 15 of 20") && printed.contains("Nothing was saved"), "{printed}");
        assert_eq!(saved(&project), file(ADA));
    }
    let throw = |seed: &str| {
        project.run(&["do", "ada.rules", "Fire.cast()", "Fire.cast()", "--dry-run", "--seed", seed]).fine()
    };
    assert!(throw("1") == throw("1") && ["2", "3", "4"].iter().any(|seed| throw(seed) != throw("1")));
}

#[test]
fn an_error_that_follows_is_shown_and_saved() {
    let project = project();
    let output = project.run(&["do", "ada.rules", "drain()"]);
    assert!(
        output.status == 0 && output.stderr.contains("too heavy") && saved(&project).contains("might = 9"),
        "{output:?}"
    );
}

#[test]
fn only_the_named_character_changes() {
    let project = project().file("ada.rules", file(ADA) + "character Bo { now { damage = 1 } }\n");
    assert_eq!(project.run(&["do", "ada.rules", "hurt(5)"]).status, 2);
    project.run(&["do", "ada.rules", "hurt(5)", "--character", "Bo"]).fine();
    assert_eq!(saved(&project), file(ADA) + "character Bo { now { damage = 6 } }\n");
}

#[test]
fn what_is_said_cannot_drive_the_terminal() {
    let project = Project::new().file("game.rules", "action a() \"\u{1b}[2J\" { say \"\u{1b}[31m\" }");
    for arguments in [&["do", "game.rules"][..], &["do", "game.rules", "a()"]] {
        let output = project.command(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(
            printed.contains("[2J") && !printed.contains("\u{1b}[2J") && !printed.contains("\u{1b}[31m"),
            "{printed:?}"
        );
    }
}

#[test]
fn a_diff_reports_an_amended_action() {
    let house = "amend action start(what: effect) {\n  do previous() # as ever\n  mp -= 1\n}\naction nap() {}\namend section Health { show do nap }";
    let changes = project()
        .file("house.rules", house)
        .run(&["diff", "ada.rules", "--with", "house.rules", "--format", "json"])
        .json();
    let changes = changes["rules"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["change"], it["what"], it["name"], it["before"], it["after"]]));
    assert_eq!(
        changes.collect::<Vec<_>>(),
        [
            json!([
                "changed",
                "action",
                "start",
                "action start(what: effect in [Blur]) { effects += what }",
                "amend action start(what: effect) { do previous(); mp -= 1 }"
            ]),
            json!(["added", "action", "nap", null, "action nap() {}"]),
            json!(["added", "section", "Health", null, "do nap"]),
        ]
    );
}

#[test]
#[cfg(feature = "web")]
fn the_reference_shows_each_action() {
    let project =
        project().file("house.rules", "use \"game.rules\"\namend action rest() { do previous(); say \"<Zzz>\" }");
    project.run(&["doc", "house.rules", "-o", "pages"]).fine();
    let page = |name: &str| std::fs::read_to_string(project.path().join("pages").join(name)).unwrap();
    for (name, words) in [
        ("actions.html", "Take damage"),
        ("actions.html", "&lt;Zzz&gt;"),
        ("actions.html", "before that"),
        ("kind-spell.html", "Spends its cost."),
        ("kind-spell.html", "Hasten"),
        ("choices.html", "actions.html#hurt"),
        ("index.html", "actions.html#rest"),
        ("search.js", "kind-item.html#Potion-drink"),
    ] {
        assert!(page(name).contains(words), "{name} lacks {words}");
    }
}

#[test]
fn an_action_is_formatted() {
    let written = "action hurt (amount:Int in 0..=1,by:[ k ]?)\"Ouch\"{\nlet x=throw (d6)\nfor i in by{do i.a ( )when x>1}\nsay(\"a\")\n}\ntest \"t\"{do hurt( 1 )throws[ 7 ];expect said\"a\"}";
    let formatted = "action hurt(amount: Int in 0.. = 1, by: [k]?) \"Ouch\" {\n  let x = throw(d6)\n  for i in by { do i.a() when x > 1 }\n  say (\"a\")\n}\ntest \"t\" { do hurt(1) throws [7]; expect said \"a\" }\n";
    assert_eq!(rules::format("game.rules", written).unwrap(), formatted);
}

#[test]
fn the_list_sets_steps_and_refused_actions_aside() {
    let game = r#"input mp: Int now = 1
action pay(cost: Int) { mp -= cost }
action fly() { require mp > 5; mp = 0 }
kind spell { action cast() { do pay(1); known -= [this] } }
spell Arc; spell Bolt; spell Cure; spell Daze
choice known: [spell]
section Magic { show known: do cast }
character Ada { known = all(spell) }"#;
    let project = Project::new().file("ada.rules", game);
    let listed = project.run(&["do", "ada.rules"]).fine();
    let lines: Vec<_> = listed.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    assert!(lines[0].starts_with("Arc.cast()"), "{listed}");
    assert_eq!(
        lines[1..],
        ["Likewise Bolt.cast, Cure.cast, Daze.cast", "Not possible now: fly", "Steps of other actions: pay"]
    );
    assert!(project.run(&["do", "ada.rules", "Bolt.cast()"]).fine().contains("Known: -1 Bolt\n"));
}
