//! What can be chosen next.

use rules::{Candidate, Character, ChoiceOptions, Code, ErrorKind, Loader, MemoryFiles, Value, bundled_books};
use serde_json::json;

use crate::support::{Project, character};

const GAME: &str = r#"levels 1..3
input might: Int = 12
kind group = Axes | Bows | Claws
kind class { max_copies = 2 }
class Fighter
class Knight { require before(Fighter.copies) >= 2 else "a Knight was a Fighter first" }
kind feat { price: Int = 1 }
feat Dodge
## Two foes with one blow.
feat Cleave { require might >= 13 and level > 0 }
feat Giant { might += 5; require 14 <= might }
feat Training { option group: group }
feat Focus {
  option group: group in [Axes, Bows]
  option loud: Bool = false
  require has(Training(group)) else "train with {group} first"
}
feat Legend { price = 3 }
feat Pacifist { require not has(Brawler) }
feat Brawler
feat Secret
feat Banned
remove feat Banned
choice class: class each level
choice feats: [feat] in [f for f in all(feat) if f != Secret] { budget = 2 + 2 * level; cost = it.price }
kind item { gold: Int }
item Rope { gold = 1 }
item Ship { gold = 900 }
choice gear: [item]
rule Purse { require sum(i.gold for i in gear) <= 100 }
character Ann { level 1 { class = Fighter; feats = [Dodge, Training(Bows), Pacifist] } }
"#;

fn options(character: &mut Character, choice: &str) -> ChoiceOptions {
    character.options(Some(choice)).unwrap().remove(0)
}

fn find<'a>(candidates: &'a [Candidate], name: &str) -> &'a Candidate {
    candidates.iter().find(|candidate| candidate.name == name).unwrap_or_else(|| panic!("no {name}"))
}

fn available(candidates: &[Candidate]) -> Vec<&str> {
    candidates.iter().filter(|candidate| candidate.available).map(|candidate| candidate.name.as_str()).collect()
}

#[test]
fn each_refusal_has_its_reason() {
    let feats = options(&mut character(GAME), "feats");
    assert_eq!([feats.budget, feats.spent, feats.left], [4, 3, 1].map(|number| Some(Value::Int(number))));
    assert_eq!(available(&feats.candidates), ["Training", "Focus"]);
    assert!(feats.candidates.iter().all(|candidate| candidate.name != "Banned"));
    let codes = |name| find(&feats.candidates, name).reasons.iter().map(|reason| reason.code).collect::<Vec<_>>();
    assert_eq!(codes("Dodge"), [Code::TooManyCopies]);
    assert_eq!(codes("Legend"), [Code::OverBudget]);
    assert_eq!(codes("Secret"), [Code::NotAllowed]);
    assert_eq!(find(&feats.candidates, "Legend").cost, Some(Value::Int(3)));
    assert_eq!(find(&feats.candidates, "Brawler").reasons[0].breaks.as_deref(), Some("Pacifist"));
}

#[test]
fn a_requirement_gives_both_numbers_and_nothing_qualifies_for_itself() {
    let feats = options(&mut character(GAME), "feats");
    for (name, needs, line) in [("Cleave", 13, 10), ("Giant", 14, 11)] {
        let reason = serde_json::to_value(&find(&feats.candidates, name).reasons[0]).unwrap();
        assert_eq!(reason["comparisons"], json!([{"formula": "might", "has": 12, "operator": ">=", "needs": needs}]));
        assert_eq!((&reason["file"], &reason["line"]), (&json!("game.rules"), &json!(line)));
    }
}

#[test]
fn an_option_without_a_default_is_tried_with_each_argument() {
    let feats = options(&mut character(GAME), "feats");
    assert_eq!(available(&find(&feats.candidates, "Training").picks), ["Training(Axes)", "Training(Claws)"]);
    let focus = find(&feats.candidates, "Focus");
    assert_eq!(available(&focus.picks), ["Focus(Bows)"]);
    assert_eq!(find(&focus.picks, "Focus(Axes)").reasons[0].message, "train with Axes first");
    assert_eq!(
        serde_json::to_value(&focus.options).unwrap(),
        json!([
            {"name": "group", "label": "Group", "type": "group", "required": true, "default": null,
             "allowed": ["Axes", "Bows"]},
            {"name": "loud", "label": "Loud", "type": "Bool", "required": false, "default": false,
             "allowed": [false, true]},
        ])
    );
}

#[test]
fn a_class_is_chosen_for_the_next_level_until_none_is_left() {
    let mut ann = character(GAME);
    assert_eq!(options(&mut ann.rulebook().blank_character(), "class").level, Some(1));
    for (level, only) in [(2, "Fighter"), (3, "Knight")] {
        let class = options(&mut ann, "class");
        assert_eq!((class.level, available(&class.candidates)), (Some(level), vec![only]));
        ann.set(&find(&class.candidates, only).line).unwrap();
    }
    let class = options(&mut ann, "class");
    assert!(class.finished && class.candidates.is_empty());
}

#[test]
fn rules_and_what_is_chosen_now_count() {
    let mut ann = character(GAME);
    assert_eq!(available(&options(&mut ann, "gear").candidates), ["Rope"]);
    ann.set("feats += [Focus(Bows)]").unwrap();
    let feats = options(&mut ann, "feats");
    assert!(feats.now && available(&feats.candidates).is_empty());
}

#[test]
fn a_single_choice_may_keep_its_pick_and_a_requirement_may_wait() {
    let game = "input age: Int\nkind race\nrace Elf { require age > 99 }\nrace Orc\nchoice race: race\n\
                character Ann { race = Orc }";
    let race = options(&mut character(game), "race");
    assert_eq!(available(&race.candidates), ["Elf", "Orc"]);
    assert_eq!(race.candidates[0].waits_for, ["age"]);
    assert_eq!(race.candidates[0].line, "race = Elf");
}

#[test]
fn a_misspelt_choice_is_guessed() {
    let error = character(GAME).options(Some("feets")).unwrap_err();
    assert_eq!(error.kind, ErrorKind::NotFound);
    assert_eq!(error.diagnostics[0].help.as_deref(), Some("Did you mean `feats`?"));
}

#[test]
fn the_command_gives_an_overview_a_list_and_json() {
    let project = Project::new().file("game.rules", GAME);
    let overview = project.run(&["options", "game.rules"]).fine();
    assert!(overview.contains("class  for level 2\n  1 of 2: Fighter\nfeats  1 of 4 left\n  2 of 9: Training, Focus"));
    let list = project.run(&["options", "game.rules", "feats"]).fine();
    assert!(list.contains("might is 12, needs 13 or more") && list.contains("game.rules:10"), "{list}");
    assert!(list.contains("level 1 { feats += [Training(Axes)] }"), "{list}");
    let document = project.run(&["options", "game.rules", "gear", "--format", "json"]).json();
    assert_eq!(document["choices"][0]["candidates"][1]["reasons"][0]["breaks"], "Purse");
    assert_eq!(project.run(&["options", "game.rules", "feets"]).status, 1);
}

/// The picks that are named as legal, for an entry with these options under this requirement of its choice.
fn legal_picks(options_of_entry: &str, requirement: &str) -> (bool, Vec<String>) {
    let game =
        format!("kind k\nk Pair {{ {options_of_entry} }}\nchoice c: [k] {{ require it is Pair and {requirement} }}");
    let entry = options(&mut character(&game), "c").candidates.remove(0);
    (entry.available, available(&entry.picks).into_iter().map(Into::into).collect())
}

#[test]
fn the_few_legal_picks_among_many_are_named() {
    let (pairs, named) = ("option a: Int in 1..12; option b: Int in 1..10", |pick: &str| (true, vec![pick.to_owned()]));
    assert_eq!(legal_picks(pairs, "it.a == 1 and it.b == 1"), named("Pair(1, 1)"));
    assert_eq!(legal_picks(pairs, "it == Pair(12, 10)"), named("Pair(12, 10)"));
    assert_eq!(legal_picks("option a: Int in 1..500", "it.a * it.a == 90000"), named("Pair(300)"));
    assert_eq!(legal_picks("option a: Int in 1..4; option b: Int in 1..a", "it.b == 4"), named("Pair(4, 4)"));
    assert_eq!(legal_picks(pairs, "it.a + it.b > 22"), (false, vec![]));
    assert_eq!(legal_picks(pairs, "it.a + it.b > 2"), (true, vec![]));
}

#[test]
fn the_next_level_is_judged_by_its_own_rules() {
    let game = "levels 1..5\nkind class { max_copies = none }\nclass Knight\nclass Mage\nkind feat = Lore\n\
                choice class: class each level\nchoice feats: [feat]\ncharacter C { level 1 { class = Knight } }";
    let classes = |rule: &str| {
        let class = options(&mut character(&format!("{game}\nrule Study {{ require {rule} }}")), "class");
        available(&class.candidates).join(" ")
    };
    assert_eq!(classes("each level level < 2 or has(Mage)"), "Mage");
    assert_eq!(classes("level < 2 or has(Mage)"), "Mage");
    assert_eq!(classes("each level level < 2 or class == Mage"), "Mage");
    // No class meets this one. A feat of the same level will.
    assert_eq!(classes("each level level < 2 or has(Lore)"), "Knight Mage");
}

#[test]
fn an_authors_message_keeps_its_words() {
    let game = "kind race = Elf | Dwarf | Human\nchoice race: race\n\
                rule Sub { require race == Human else \"a {race} needs a subrace\" }\n\
                kind feat = Rage | Fury\nchoice feats: [feat] { require false else \"{it} is banned\" }\n\
                choice guards: [feat] { require false else \"the {it} stance is too much Rage\" }";
    let project = Project::new().file("game.rules", game);
    let list = |choice| project.run(&["options", "game.rules", choice]).fine();
    assert!(list("race").contains("a Elf needs a subrace") && list("race").contains("a Dwarf needs a subrace"));
    assert!(list("guards").contains("the Rage stance is too much Rage"));
    assert!(list("feats").contains("  Rage, Fury\n    ✗ it is banned"));
}

/// Really adds the lines of some candidates of each choice, as many offered as refused, and checks the character.
fn assert_agrees_with_checking(character: &mut Character, choices: &[ChoiceOptions], each: usize) -> usize {
    let mut tried = 0;
    for choice in choices {
        let picks =
            choice.candidates.iter().flat_map(|one| one.picks.iter().chain(one.picks.is_empty().then_some(one)));
        let (offered, refused): (Vec<_>, Vec<_>) = picks.partition(|pick| pick.available);
        for pick in [offered, refused].iter().flat_map(|all| all.iter().step_by(all.len().div_ceil(each).max(1))) {
            let mut changed = character.clone();
            changed.set(&pick.line).unwrap();
            let errors: Vec<_> = changed.diagnostics().into_iter().filter(|found| found.is_error()).collect();
            let said: Vec<_> = errors.iter().map(|error| &error.message).collect();
            assert_eq!(
                pick.available,
                errors.is_empty(),
                "{:?}, {}: {said:?} {:?}",
                character.name(),
                pick.line,
                pick.reasons
            );
            tried += 1;
        }
    }
    tried
}

#[test]
fn every_verdict_of_a_small_game_agrees_with_checking() {
    let mut ann = character(GAME);
    let choices = ann.options(None).unwrap();
    assert_eq!(assert_agrees_with_checking(&mut ann, &choices, 100), 16);
}

/// The examples of a book share its choices out. Set `OPTIONS_TRIED` to try that many picks of every choice on each.
#[test]
fn verdicts_on_the_bundled_examples_agree_with_checking() {
    let each = std::env::var("OPTIONS_TRIED").ok().map(|count| count.parse().unwrap());
    let (files, mut tried) = (MemoryFiles::new(), 0);
    for book in bundled_books() {
        for (position, example) in book.examples.iter().enumerate() {
            let rulebook = Loader::new(&files).example(&example.name).load(&book.book.name).unwrap();
            let mut character = rulebook.character(&example.name).unwrap();
            // One more level opens the budgets.
            let class = character.options(Some("class")).unwrap_or_default();
            if let Some(class) = class.iter().flat_map(|choice| &choice.candidates).find(|class| class.available) {
                character.set(&class.line).unwrap();
            }
            let share = if each.is_some() { 1 } else { book.examples.len() };
            let choices = character.options(None).unwrap().into_iter().skip(position % share).step_by(share);
            tried += assert_agrees_with_checking(&mut character, &Vec::from_iter(choices), each.unwrap_or(1));
        }
    }
    assert!(tried > 50, "only {tried}");
}

#[test]
fn an_earlier_level_that_is_still_open_is_named() {
    let hero = "levels 1..20\nkind feat = Tough\nchoice feats: [feat] each level { budget = if level == 4 then 1 else 0 }\n\
                character A { level 5 {} }";
    let text = Project::new().file("hero.rules", hero).run(&["options", "hero.rules"]).fine();
    assert!(text.contains("0 of 0 left · also open earlier: see `--at-level 4`"), "{text}");
}

#[test]
fn an_owned_choice_is_listed_after_its_owner_s_and_named_with_it() {
    let game = "kind spell = Light | Sleep
kind class { choice spellbook: [spell] { budget = 1 } }
class Wizard
class Bard
choice class: class
choice knacks: [spell]
character Hero { class = Wizard }";
    let project = Project::new().file("hero.rules", game);
    let listed = |name: &[&str]| project.run(&[&["options", "hero.rules", "--format", "json"], name].concat()).json();
    let names: Vec<_> = listed(&[])["choices"].as_array().unwrap().iter().map(|one| one["name"].clone()).collect();
    assert_eq!(names, ["class", "Wizard.spellbook", "knacks"]);
    assert_eq!(listed(&["Wizard.spellbook"])["choices"][0]["candidates"][1]["line"], "Wizard.spellbook += [Sleep]");
    let refused = |name| project.run(&["options", "hero.rules", name]).stderr;
    assert!(refused("Bard.spellbook").contains("does not have `Bard`"));
    assert!(refused("spellbook").contains("Did you mean `Wizard.spellbook`?"));
}
