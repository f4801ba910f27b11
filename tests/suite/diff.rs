//! What house rules change, and how two characters differ.

use rules::{Cause, Change, Diff, Loader, MemoryFiles};
use serde_json::json;

use crate::support::Project;

const GAME: &str = r#"book game "The game"
levels 1..5
input might: Int in 3..18 = 12
input hidden: Bool = false
fn half(n: Int): Int = n // 2
table xp {
  | level | total |
  | 1     | 0     |
  | 2..   | 100   |
}
edge = half(might) - 5
guard = 10 + edge
ambush = given(guard, hidden = true)
speed = 30
next_xp = xp[level + 1].total
hp = sum(per_level(4 + edge))
kind feat
feat Dodge { guard += 1 }
feat Sprint { speed += 10 }
feat Cleave { require edge >= 2 }
feat Scout { grant Sprint }
choice feats: [feat] { budget = 2 }
kind spell { rank: Int; cost = rank^2 }
spell Spark { rank = 1 }
spell Fire { rank = 2 }
spell Nova { rank = 3 }
spell_count = count(all(spell))
section Combat { show guard, edge signed, speed * 2 "Run" }
character Ann { level 1..2 {}; feats = [Dodge, Scout] }
character Bob { might = 14; feats = [Dodge, Cleave] }
"#;

fn diff_of(character: &str, house: &str) -> Diff {
    let files = MemoryFiles::new().with("game.rules", GAME).with("house.rules", house);
    let [before, after] = [Loader::new(&files), Loader::new(&files).with("house.rules")].map(|loader| {
        let rulebook = loader.load("game.rules").unwrap();
        assert_eq!(rulebook.diagnostics(), []);
        rulebook.character(character).unwrap()
    });
    before.diff(&after)
}

fn lines(causes: &[Cause]) -> Vec<usize> {
    assert!(causes.iter().all(|cause| cause.place.file() == "house.rules"), "{causes:?}");
    causes.iter().map(|cause| cause.place.line()).collect()
}

/// The values of Ann's that change, sorted, each with the lines of its causes.
fn values(house: &str) -> Vec<String> {
    let described = diff_of("Ann", house).values.into_iter().map(|value| {
        let whose = value.entry.map(|entry| format!("{entry}.")).unwrap_or_default();
        let [before, after] = [value.before_text, value.after_text].map(Option::unwrap_or_default);
        format!("{whose}{} {before} > {after} {:?}", value.name, lines(&value.causes))
    });
    let mut described: Vec<_> = described.collect();
    described.sort();
    described
}

fn rules(house: &str) -> Vec<String> {
    let changes = diff_of("Ann", house).rules.into_iter();
    changes.map(|one| format!("{} {:?} {} {}", lines(&[one.cause])[0], one.change, one.what, one.name)).collect()
}

#[test]
fn a_value_that_changes_indirectly_names_the_line() {
    assert_eq!(
        values("amend next_xp = previous\namend fn half(n: Int): Int = previous(n) + 1"),
        ["ambush 12 > 13 [2]", "edge +1 > +2 [2]", "guard 12 > 13 [2]", "hp 10 > 12 [2]"]
    );
}

#[test]
fn each_value_has_its_own_causes_only() {
    let house = "amend speed = 20\namend guard = previous + 2\nrule Cover { guard += 5 when hidden }";
    assert_eq!(
        values(house),
        ["ambush 12 > 19 [2, 3]", "guard 12 > 14 [2]", "speed * 2 80 > 60 [1]", "speed 40 > 30 [1]"]
    );
}

#[test]
fn fields_and_rows_change_and_the_rest_is_left_out() {
    assert_eq!(values("amend kind spell { cost = 2 * rank }"), ["Nova.cost 9 > 6 [1]", "Spark.cost 1 > 2 [1]"]);
    assert_eq!(values("amend table xp {\n| level | total |\n| 3 | 250 |\n}"), ["next_xp 100 > 250 [3]"]);
    assert_eq!(values("\nspell Frost { rank = 1 }"), ["spell_count 3 > 4 [2]"]);
}

#[test]
fn what_is_taken_away_is_a_cause_too() {
    let lost_guard = ["ambush 12 > 11 [2]", "guard 12 > 11 [2]"];
    assert_eq!(values("amend feat Dodge {\nremove effect guard }"), lost_guard);
    assert_eq!(values("\nreplace feat Dodge {}"), lost_guard);
    assert_eq!(values("\nremove spell Nova"), ["spell_count 3 > 2 [2]"]);
    assert!(values("\nremove feat Scout").contains(&"speed 40 > 30 [2]".into()));
}

#[test]
fn declarations_are_listed_without_their_parts() {
    let house = "feat Tough { hp += 3; require edge > 0 }\nremove spell Nova\nreplace feat Dodge { guard += 2 }\n\
                 amend feat Cleave { remove require }\namend feat Sprint { guard += 1 }\namend spell Fire { rank = 1 }\n\
                 kind pet { legs: Int = 4 }\nluck = 3\namend choice feats { require edge > 0 }\namend levels 1..9";
    let expected = [
        "1 Added entry Tough",
        "2 Removed entry Nova",
        "3 Changed entry Dodge",
        "4 Removed requirement Cleave",
        "5 Added effect Sprint",
        "6 Changed field Fire.rank",
        "7 Added kind pet",
        "8 Added value luck",
        "9 Added requirement feats",
        "10 Changed levels ",
    ];
    assert_eq!(rules(house), expected);
}

#[test]
fn errors_come_with_their_causes() {
    for (house, message) in [
        ("\namend edge = previous - 1", "Bob cannot take Cleave at level 1"),
        ("\nremove feat Dodge", "Bob cannot take Dodge at level 1"),
        ("\namend choice feats { budget = 1 }", "Bob is over the budget for `feats` at level 1"),
        ("\namend input might in 3..13", "`might` cannot be 14"),
        ("\nrule Meek { require might < 14 }", "Bob breaks the rule Meek"),
        ("\namend speed = 1 // (might - 14)", "Division by zero"),
    ] {
        let diff = diff_of("Bob", house);
        let errors: Vec<_> =
            diff.errors.iter().map(|one| (one.change, &*one.error.message, lines(&one.causes))).collect();
        assert_eq!(errors, [(Change::Added, message, vec![2])]);
        assert!(diff.before.legal && !diff.after.legal);
    }
}

#[test]
fn what_can_be_chosen_changes_whatever_is_left_to_spend() {
    let options = |house| {
        let changes = diff_of("Ann", house).options.into_iter();
        changes.map(|one| format!("{:?} {} {:?}", one.change, one.name, lines(&one.causes))).collect::<Vec<_>>()
    };
    assert_eq!(options("amend speed = 1\namend edge = 2"), ["Added Cleave [2]"]);
    assert_eq!(options("\namend feat Cleave { remove require }"), ["Added Cleave [2]"]);
    assert_eq!(options("feat Tough\nremove feat Sprint"), ["Added Tough [1]", "Removed Sprint [2]"]);
    assert_eq!(options("\namend feat Sprint { require might > 15 }"), ["Removed Sprint [2]"]);
    assert_eq!(options("\namend choice feats { cost = if it == Sprint then 2 else 1 }"), ["Changed Sprint [2]"]);
}

#[test]
fn a_requirement_that_misses_a_banned_pick_names_the_ban() {
    let game = "kind spell\nspell Fire\nchoice spells: [spell]\nkind feat\nchoice feats: [feat]\n\
                feat Burst { require count(taken(spell)) > 0 }\ncharacter Ann { spells = [Fire] }";
    let files = MemoryFiles::new().with("game.rules", game).with("house.rules", "\nremove spell Fire");
    let [before, after] = [Loader::new(&files), Loader::new(&files).with("house.rules")]
        .map(|loader| loader.load("game.rules").unwrap().character("Ann").unwrap());
    let burst = before.diff(&after).options.remove(0);
    assert_eq!((burst.change, &*burst.name, lines(&burst.causes)), (Change::Removed, "Burst", vec![2]));
}

#[test]
fn the_command_compares_a_book_with_its_house_rules() {
    let project = Project::new()
        .file("game.rules", GAME)
        .file("house.rules", "amend guard = previous + 1\nremove feat Dodge")
        .file("idle.rules", "# Nothing yet.")
        .file("broken.rules", "amend gaurd = 1");
    let run = |more: &[&str]| project.run(&[&["diff", "game.rules", "--character", "Ann"], more].concat());
    let text = run(&["--with", "house.rules"]).fine();
    assert!(text.contains("- feat Dodge") && text.contains("✗ Ann cannot take Dodge at level 1"), "{text}");
    assert!(!text.contains("12 →"), "the bonus makes up for the ban: {text}");
    let document = run(&["--with", "house.rules", "--format", "json"]).json();
    assert_eq!(document["rules"][0]["before"], "10 + edge");
    assert_eq!(document["errors"][0]["causes"][0]["line"], 2);
    assert!(run(&["--with", "idle.rules"]).fine().ends_with("Nothing changes.\n"));
    assert_eq!([run(&["--with", "broken.rules"]).status, run(&[]).status], [1, 2]);
}

#[test]
fn two_characters_are_compared_by_name_or_by_file() {
    let hero = |might| format!("use \"game.rules\"\ncharacter Hero {{ might = {might} }}");
    let project = Project::new().file("game.rules", GAME).file("a.rules", hero(10)).file("b.rules", hero(14));
    let pair = |arguments: &[&str], name: &str| {
        let document = project.run(&[&["diff", "--format", "json"], arguments].concat()).json();
        let value = document["values"].as_array().unwrap().iter().find(|value| value["name"] == name).unwrap();
        json!([value["before"], value["after"], value["causes"], document["rules"]])
    };
    assert_eq!(pair(&["a.rules", "b.rules"], "guard"), json!([10, 12, [], []]));
    assert_eq!(pair(&["game.rules", "--character", "Ann", "--character", "Bob"], "hp"), json!([10, 6, [], []]));
    assert!(project.run(&["diff", "a.rules", "a.rules"]).fine().ends_with("Nothing changes.\n"));
}

#[test]
fn a_change_to_every_spell_stays_short() {
    let project = Project::new().file("house.rules", "use gamma\namend kind spell { mp_cost = previous + 1 }");
    let text = project.run(&["diff", "gamma", "--with", "house.rules"]).fine();
    assert!(text.contains("MP of 170 spell entries") && text.contains("81 → 82"), "{text}");
    assert!(text.lines().count() < 30 && text.lines().all(|line| line.chars().count() <= 80), "{text}");
}

#[test]
fn clashing_house_rules_give_one_error_and_explain_marks_a_house_rule() {
    let project = Project::new()
        .file("game.rules", GAME)
        .file("a.rules", "use \"game.rules\"\namend speed = 20")
        .file("b.rules", "use \"game.rules\"\n\namend speed = 25");
    let both = ["--character", "Ann", "--with", "a.rules", "--with", "b.rules", "--format", "json"];
    let output = project.run(&[&["diff", "game.rules"], &both[..]].concat());
    let diagnostics = output.json()["diagnostics"].clone();
    assert_eq!((output.status, diagnostics.as_array().unwrap().len()), (1, 1));
    let labels = diagnostics[0]["labels"].as_array().unwrap().iter().map(|label| json!([label["file"], label["line"]]));
    assert_eq!(Vec::from_iter(labels), [json!(["b.rules", 3]), json!(["a.rules", 2])]);
    let explained = project.run(&["explain", "game.rules", "speed", "--character", "Ann", "--with", "a.rules"]).fine();
    assert!(explained.lines().any(|line| line.contains("a.rules:2") && line.contains("house rule")), "{explained}");
}

#[test]
fn a_house_rule_that_gives_a_new_choice_says_so() {
    let hero = "levels 1..20\nkind feat = Tough | Alert\n\
        choice feats: [feat] each level { budget = if level == 4 then 1 else 0 }\n\
        character A { level 4 { feats = [Tough] } }";
    let project = Project::new()
        .file("hero.rules", hero)
        .file("house.rules", "amend choice feats { budget = previous + (if level == 1 then 1 else 0) }");
    let text = project.run(&["diff", "hero.rules", "--with", "house.rules"]).fine();
    let line = text.lines().find(|line| line.contains("+ A has 1 of 1 left to spend on `feats` for level 1"));
    assert!(line.is_some_and(|line| line.ends_with("house.rules:1")) && !text.contains("No value changes"), "{text}");
}

#[test]
fn what_an_owned_choice_may_take_is_compared() {
    let game = "kind skill = Swim | Ride\nkind class { choice skills: [skill] { budget = 1 } }\nclass Scout\n\
                choice class: class\ncharacter Ada { class = Scout; Scout.skills = [Swim] }";
    let house = "use \"game.rules\"\namend class Scout {\n  amend choice skills { require it != Ride }\n}\n\
                 rule Eager { Scout.skills.budget += 1 }";
    let project = Project::new().file("game.rules", game).file("house.rules", house);
    let diff = project.run(&["diff", "game.rules", "--with", "house.rules", "--format", "json"]).json();
    let (barred, open) = (&diff["options"][0], &diff["open"][0]);
    assert_eq!([&barred["choice"], &barred["name"], &barred["change"]], ["Scout.skills", "Ride", "removed"]);
    assert_eq!([&barred["causes"][0]["line"], &open["causes"][0]["line"]], [3, 5]);
}

#[test]
fn a_row_is_told_with_its_table_where_a_block_makes_several() {
    let game = "kind foe { might: Int }\nfoe Rat { might = 1 }\nfoe Ogre { might = 5 }\nkind blow = Bite\nguard = 10\n\
                section Foes { for f in all(foe) { show all(blow) \"Each {f}\": guard - f.might \"Margin\" } }";
    let project = Project::new().file("game.rules", game).file("house.rules", "amend guard = 11");
    let diff = |format| project.run(&["diff", "game.rules", "--with", "house.rules", "--format", format]);
    let text = diff("text").fine().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("Bite (Each Rat) margin 9 → 10") && text.contains("Bite (Each Ogre) margin 5 → 6"), "{text}");
    assert_eq!(diff("json").json()["values"][0]["table"], "Each Rat");
}

#[test]
fn a_maximum_that_is_a_plain_number_has_no_row() {
    let game = "input wounds: Int = 1\nhp = 0\nsection Dying when hp == 0 { show wounds + 1 \"Failures\" of 3 }";
    let project = Project::new().file("game.rules", game).file("house.rules", "amend hp = 4");
    let diff = project.run(&["diff", "game.rules", "--with", "house.rules", "--format", "json"]).json();
    let labels: Vec<_> = diff["values"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!(labels, ["hp", "wounds + 1"]);
}
