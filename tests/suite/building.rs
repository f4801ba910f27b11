//! `rules build`

use std::{collections::BTreeSet, fs};

use serde_json::Value;

use crate::support::Project;

const GAME: &str = r#"book game
levels 1..6
kind ability { input base: Int in 3..18 = 8 }
ability Str
ability Dex
ability Wit
rule Points {
  let spent = sum(a.base for a in all(ability))
  require spent <= 33 else "the scores cost {spent}"
  warn "points are left" when spent < 33
}
kind race = Elf | Dwarf | Orc
kind spell
spell Spark
spell Frost
spell Storm { require level >= 3 }
kind class { max_copies = none }
class Knight
class Mage { choice spells: [spell] { budget = min(copies, 2) } }
kind group = Axes | Bows
kind feat
feat Dodge { defense += 1 }
feat Weave { require has(Dodge); defense += 3 }
feat Focus { option group: group }
feat Tough
feat Giant { require race == Orc and race == Elf else "only an elvish orc is a giant" }
kind skill { max_copies = none; require copies >= 5 }
skill Swim
skill Climb
kind item { defense += 9 }
item Shield
choice race: race
choice class: class each level
choice feats: [feat] { budget = (level + 1) // 2 }
choice skills: [skill] { budget = 12 + level }
choice gear: [item] now
input luck: Int in 0..5 = 1
input wounds: Int now = 0
defense = 10 + luck - wounds
damage = d6 + Str.base
"#;

fn project() -> Project {
    Project::new().file("game.rules", GAME)
}

/// Builds `out.rules`, which must be tidy and have no warning, and gives the JSON.
#[track_caller]
fn build(project: &Project, arguments: &[&str]) -> Value {
    drop(fs::remove_file(project.path().join("out.rules")));
    let output = project.run(&[&["build", "-o", "out.rules", "--format", "json"], arguments].concat());
    assert_eq!(output.status, 0, "{output:?}");
    project.run(&["check", "out.rules", "--deny-warnings"]).fine();
    project.run(&["fmt", "--check", "out.rules"]).fine();
    output.json()
}

#[track_caller]
fn eval(project: &Project, formula: &str) -> String {
    project.run(&["eval", "out.rules", formula]).fine().trim().into()
}

#[test]
fn characters_vary_spend_their_budgets_and_leave_the_rest_alone() {
    let (project, mut kinds) = (project(), BTreeSet::new());
    for seed in 1..=12 {
        build(&project, &["game.rules", "--level", "5", "--seed", &seed.to_string()]);
        let figures = "[level, feats.spent, skills.spent, Str.base + Dex.base + Wit.base, luck, count(gear)]";
        assert_eq!(eval(&project, figures), "[5, 3, 17, 33, 1, 0]");
        kinds.insert(eval(&project, "\"{race} {class}\""));
    }
    assert!(kinds.len() >= 4, "{kinds:?}");
}

#[test]
fn a_seed_gives_the_same_file_on_any_number_of_cores() {
    let project = project();
    let text = |seed, cores| {
        let arguments = ["build", "game.rules", "--level", "2", "--require", "damage.mean >= 21", "--seed", seed];
        project.command(&arguments).env("RAYON_NUM_THREADS", cores).output().unwrap().stdout
    };
    let first = text("1", "1");
    assert!(first.starts_with(b"use \"game.rules\""));
    assert_eq!(first, text("1", "5"));
    assert_ne!(first, text("2", "1"));
}

#[test]
fn a_character_keeps_its_lines_and_comments_and_its_later_picks() {
    let hero = "use \"game.rules\"\n\ncharacter Ann {\n  race = Orc # by birth\n  Str.base = 17\n  \
                level 3 { feats = [Tough, Dodge] }\n}\n";
    let project = project().file("ann.rules", hero);
    project.run(&["build", "ann.rules", "--level", "5", "--seed", "1", "-o", "ann.rules"]).fine();
    let text = fs::read_to_string(project.path().join("ann.rules")).unwrap();
    assert!(text.contains("race = Orc # by birth") && text.contains("feats = [Tough, Dodge]"), "{text}");
    project.run(&["check", "ann.rules", "--deny-warnings"]).fine();
    assert_eq!(project.run(&["eval", "ann.rules", "[level, Str.base, feats.spent]"]).fine(), "[5, 17, 3]\n");
    assert_eq!(project.run(&["build", "ann.rules"]).fine(), text);
    assert!(project.run(&["build", "ann.rules", "--level", "2"]).stderr.contains("has level 5 already"));
}

#[test]
fn conditions_and_given_lines_hold() {
    let project = project();
    let wishes = ["--require", "has(Storm)", "--require", "has(Weave) and not has(Swim)", "--set", "race = Dwarf"];
    build(&project, &[&["game.rules", "--level", "4", "--seed", "3"], &wishes[..]].concat());
    assert_eq!(eval(&project, "[has(Storm), has(Weave), has(Swim), race == Dwarf]"), "[true, true, false, true]");
    build(&project, &["game.rules", "--level", "3", "--seed", "3", "--set", "class = Knight"]);
    assert_eq!(eval(&project, "Knight.copies"), "3");
}

#[test]
fn what_stands_in_the_way_is_named() {
    let game = "kind feat\nfeat Giant { require might >= 13 else \"a giant is mighty\" }\nchoice feats: [feat]\ninput might = 10";
    let project = Project::new().file("game.rules", game);
    let output = project.run(&["build", "game.rules", "--require", "has(Giant)", "-o", "out.rules"]);
    assert!(output.status == 1 && output.stdout.is_empty() && !project.path().join("out.rules").exists());
    assert!(
        output.stderr.contains("There is no legal character") && output.stderr.contains("a giant is mighty"),
        "{output:?}"
    );
    build(&project, &["game.rules", "--require", "has(Giant)", "--vary", "might", "--seed", "1"]);
    assert_eq!(eval(&project, "has(Giant) and might >= 13"), "true");
}

#[test]
fn blank_scores_are_drawn_together_if_they_are_varied_or_warned_of() {
    let game = "kind ability { input base: Int in 1..9 = 5 }\nability Str\nability Dex\nability Wit\n\
                scores = sort([a.base for a in all(ability)])\n";
    let (array, blank) = (
        "rule Array { require scores == [5, 5, 5] or scores == [3, 6, 8] }\n",
        "rule Blank { warn \"set them\" when scores == [5, 5, 5] }\n",
    );
    let project = Project::new()
        .file("game.rules", [game, array].concat())
        .file("warned.rules", [game, array, blank].concat())
        .file("rolled.rules", [game, blank].concat());
    for (arguments, scores) in [
        (&["game.rules"][..], "[5, 5, 5]"),
        (&["game.rules", "--vary", "base"], "[3, 6, 8]"),
        (&["warned.rules"], "[3, 6, 8]"),
    ] {
        for seed in ["1", "2", "3"] {
            build(&project, &[arguments, &["--seed", seed]].concat());
            assert_eq!(eval(&project, "scores"), scores, "{arguments:?}, seed {seed}");
        }
    }
    let told = |arguments: &[&str]| project.run(&[&["build", "rolled.rules", "--seed", "1"], arguments].concat());
    let (drawn, for_a_goal) = (told(&[]), told(&["--maximize", "Str.base"]));
    assert!(drawn.stdout.contains(".base = ") && !drawn.stderr.contains("default"), "{drawn:?}");
    assert!(for_a_goal.status == 0 && !for_a_goal.stdout.contains(".base = "), "{for_a_goal:?}");
}

#[test]
fn a_goal_moves_only_the_numbers_that_a_budget_limits() {
    let game = "kind ability { input base: Int in 1..6 = 1 }\nability Str\nability Dex\ninput luck: Int in 0..3 = 1\n\
                input wounds: Int now in 0..9 = 5\nroll_of_might = (luck)d6 + 2 * Str.base + Dex.base - wounds\n";
    let capped = format!("{game}rule Caps {{ require every(a.base <= 5 for a in all(ability)) }}");
    let bought = format!("{game}rule Points {{ require Str.base + Dex.base <= 8 }}");
    let project = Project::new().file("capped.rules", capped).file("bought.rules", bought);
    let best = |arguments: &[&str]| build(&project, &[arguments, &["--seed", "1"]].concat())["value"].clone();
    assert_eq!(best(&["capped.rules", "--maximize", "roll_of_might"]), "3/2");
    assert_eq!(best(&["bought.rules", "--maximize", "roll_of_might"]), "25/2");
    assert_eq!(best(&["bought.rules", "--maximize", "roll_of_might", "--vary", "luck"]), "39/2");
    assert_eq!(best(&["capped.rules", "--maximize", "roll_of_might", "--vary", "Str.base"]), "19/2");
    assert_eq!(best(&["bought.rules", "--minimize", "roll_of_might", "--vary", "luck"]), -2);
}

#[test]
fn only_a_search_that_has_tried_all_claims_the_optimum() {
    let game = "kind feat\nfeat A { power += 1 }\nfeat B { power += 5 when has(C) }\nfeat C\npower = 0\n\
                choice feats: [feat] { budget = 2 }\n";
    let endless = "kind feat\nfeat A { max_copies = none; power += min(copies, 3) }\npower = 0\nchoice feats: [feat]";
    let project = Project::new().file("game.rules", game).file("endless.rules", endless);
    let told = |book| project.run(&["build", book, "--maximize", "power", "--seed", "1"]).stderr;
    assert!(told("game.rules").contains("power = 5: the highest of all legal characters"));
    assert!(told("endless.rules").contains("power = 3: the best found"));
}

/// A point of Wit is worth nothing until ten have come together, and the points come from two budgets.
#[test]
fn the_best_of_a_large_book_crosses_steps_that_rounding_makes_flat() {
    let idle: String = (0..10).map(|number| format!("feat Idle{number}\n")).collect();
    let game = format!(
        "levels 1..8\nkind ability {{ input base: Int in 1..15 = 1; score = base + Increase(this).copies }}\n\
         ability Str\nability Dex\nability Con\nability Wit\nability Wis\nability Cha\n\
         rule Points {{ require sum(a.base for a in all(ability)) <= 20 }}\n\
         kind feat\nfeat Increase {{ option ability: ability; max_copies = none }}\n{idle}\
         choice feats: [feat] each level {{ budget = if level in [4, 8] then 2 else 0 }}\n\
         kind race\nrace Orc {{ power += 1 }}\nrace Elf {{ Wit.score += 1 }}\nchoice race: race\n\
         power = 4 * (Wit.score // 10)\n"
    );
    let project = Project::new().file("game.rules", game);
    // An Elf has 15 + 4 + 1 = 20, which is worth 8. An Orc has 19, which is worth 4, and 1 more.
    let built = build(&project, &["game.rules", "--level", "8", "--maximize", "power", "--seed", "1"]);
    assert_eq!((&built["value"], &built["optimum"]), (&8.into(), &false.into()), "{built:#}");
    build(&project, &["game.rules", "--level", "8", "--require", "power >= 8", "--seed", "1"]);
    assert_eq!(eval(&project, "Wit.score"), "20");
}

#[test]
fn a_starter_is_filled_in_where_its_blanks_are() {
    let more = "kind patron = Sun | Moon\nchoice patron: patron? { budget = 1 }\n";
    let project = Project::new().file("game.rules", format!("{GAME}{more}"));
    assert!(project.run(&["new", "character", "Ann", "--use", "game.rules"]).fine().contains("rules build ann.rules"));
    let read = || fs::read_to_string(project.path().join("ann.rules")).unwrap();
    assert!(read().contains("feats = []") && read().contains("patron = none"), "{}", read());
    let output = project.run(&["build", "ann.rules", "--seed", "1", "-o", "ann.rules"]);
    assert!(output.status == 0 && output.stderr.contains("left empty: `gear`"), "{output:?}");
    assert_eq!([read().matches("feats = ").count(), read().matches("patron = ").count()], [1, 1], "{}", read());
    let figures = "[feats.spent, patron.spent, Str.base + Dex.base + Wit.base]";
    assert_eq!(project.run(&["eval", "ann.rules", figures]).fine(), "[1, 1, 33]\n");
    project.run(&["fmt", "--check", "ann.rules"]).fine();
}

#[test]
fn a_file_in_another_folder_finds_its_book_and_none_is_overwritten() {
    let project = project();
    let command = ["build", "game.rules", "--seed", "1", "-o", "foes/cave/old_troll.rules"];
    project.run(&command).fine();
    let text = fs::read_to_string(project.path().join(command[5])).unwrap();
    assert!(text.starts_with("use \"../../game.rules\"\n\ncharacter OldTroll {"), "{text}");
    assert!(project.run(&command).stderr.contains("exists already"));
}

#[test]
fn wishes_that_make_no_sense_are_errors() {
    let project = project();
    for (flag, value, message) in [
        ("--level", "7", "levels 1 to 6"),
        ("--level", "0", "levels 1 to 6"),
        ("--require", "Dodge", "has(Dodge)"),
        ("--maximize", "race", "a number is needed"),
        ("--maximize", "defence", "defense"),
        ("--vary", "lucck", "Did you mean `luck`?"),
        ("--set", "race = Hobbit", "Hobbit"),
    ] {
        let output = project.run(&["build", "game.rules", flag, value]);
        assert!(output.status == 1 && output.stdout.is_empty() && output.stderr.contains(message), "{output:?}");
    }
}

#[test]
fn every_bundled_game_gives_a_legal_character() {
    let project = Project::new();
    for book in rules::bundled_books().into_iter().filter(|book| !book.examples.is_empty()) {
        let file = format!("{}_foe.rules", book.book.name);
        project.run(&["build", &book.book.name, "--level", "2", "--seed", "1", "-o", &file]).fine();
        let sheet = project.run(&["sheet", &file]).fine();
        assert!(!sheet.contains("waits for"), "{sheet}");
    }
}

#[test]
fn two_picks_for_one_choice_are_not_blamed_on_what_follows_from_either() {
    let game = "kind class = Knight | Mage\nkind trick { require class == owner; owner: class }\n\
                trick Charge { owner = Knight }\ntrick Spark { owner = Mage }\n\
                choice class: class\nchoice trick: trick";
    let wishes = ["build", "game.rules", "--seed", "1", "--require", "has(Knight)", "--require", "has(Mage)"];
    let told = Project::new().file("game.rules", game).run(&wishes).stderr;
    assert!(told.contains("the nearest character has another pick for `class`") && !told.contains("breaks"), "{told}");
}
