use std::collections::BTreeMap;

use proptest::{prelude::*, test_runner::RngSeed};

use super::{CharacterText, Moment, quoted};
use crate::{Loader, MemoryFiles, Value, eval::NOW};

fn hero(text: &str) -> CharacterText<'_> {
    CharacterText { text, name: "Hero" }
}

/// Edits a character with this body, and gives its new body.
#[track_caller]
fn edited(body: &str, edit: impl FnOnce(CharacterText) -> Option<String>) -> String {
    let text = edit(hero(&format!("character Hero {{\n{body}}}\n"))).unwrap();
    text.strip_prefix("character Hero {\n").and_then(|text| text.strip_suffix("}\n")).unwrap().to_owned()
}

#[track_caller]
fn without(body: &str, moment: Moment, item: &str, copies: usize) -> String {
    edited(body, |hero| hero.remove_copies(moment, hero.text.find(item).map(|at| at..at + item.len())?, copies, 1))
}

#[test]
fn a_value_changes_in_its_place() {
    let body = "  Str.base  =  8; Dex.base = 9  # rolled\n";
    let set = |target, value| edited(body, |hero| hero.set(Moment::Start, target, value));
    assert_eq!(set("Str.base", Some("14")), "  Str.base  =  14; Dex.base = 9  # rolled\n");
    assert_eq!(set("ability::Dex.base", Some("3")), "  Str.base  =  8; Dex.base = 3  # rolled\n");
    assert_eq!(set("Str.base", None), "  Dex.base = 9  # rolled\n");
    assert_eq!(set("Dex.base", None), "  Str.base  =  8  # rolled\n");
    assert_eq!(set("race", Some("Elf")), format!("{body}  race = Elf\n"));
}

#[test]
fn a_new_line_joins_its_block_or_starts_one_in_order() {
    let body = "  level 1 { a = 1 }\n  level 3 {\n    a = 3 # late\n  }\n";
    let set = |moment| edited(body, |hero| hero.set(moment, "b", Some("2")));
    assert_eq!(set(Moment::Level(1)), body.replace("a = 1", "a = 1; b = 2"));
    assert_eq!(set(Moment::Level(2)), body.replace("  level 3", "  level 2 { b = 2 }\n  level 3"));
    assert_eq!(set(Moment::Level(3)), body.replace("late\n", "late\n    b = 2\n"));
    assert_eq!(set(Moment::Now), format!("{body}\n  now {{ b = 2 }}\n"));
    assert_eq!(set(Moment::Start), format!("  b = 2\n{body}"));
}

#[test]
fn setting_takes_the_place_of_adding() {
    let set = |body| edited(body, |hero| hero.set(Moment::Now, "gil", Some("7")));
    assert_eq!(set("  now { gil += 5 }\n"), "  now { gil = 7 }\n");
    assert_eq!(set("  now { gil = 1; gil += 5 }\n"), "  now { gil = 7 }\n");
}

#[test]
fn one_level_of_a_range_changes_alone() {
    let set = |body| edited(body, |hero| hero.set(Moment::Level(3), "class", Some("Monk")));
    assert_eq!(
        set("  level 1..5 { class = Mage } # study\n"),
        "  level 1..2 { class = Mage }\n  level 3 { class = Monk }\n  level 4..5 { class = Mage } # study\n"
    );
    assert_eq!(
        set("  level 2..3 { class = Mage; roll = 4 }\n"),
        "  level 2..3 { roll = 4 }\n  level 2 { class = Mage }\n  level 3 { class = Monk }\n"
    );
}

#[test]
fn copies_are_counted_up_and_down() {
    let add = |body, pick| edited(body, |hero| hero.add_copies(Moment::Level(1), "ranks", pick, 1));
    assert_eq!(add("  ranks = [Climb]\n", "Climb"), "  ranks = [Climb * 2]\n");
    assert_eq!(add("  ranks = [Climb * 9]\n", "Climb"), "  ranks = [Climb * 10]\n");
    assert_eq!(add("  ranks = [Climb]\n", "Swim"), "  ranks = [Climb, Swim]\n");
    assert_eq!(add("", "Swim"), "  level 1 { ranks = [Swim] }\n");
    assert_eq!(without("  ranks = [A * 3, B]\n", Moment::Start, "A * 3", 3), "  ranks = [A * 2, B]\n");
    assert_eq!(without("  ranks = [A * 2, B]\n", Moment::Start, "A * 2", 2), "  ranks = [A, B]\n");
    assert_eq!(without("  ranks = [A, B]\n", Moment::Start, "A", 1), "  ranks = [B]\n");
    assert_eq!(without("  ranks = [A,\n    B]\n", Moment::Start, "B", 1), "  ranks = [A]\n");
    assert_eq!(without("  x = 1\n\n  now { gear = [A] }\n", Moment::Now, "A", 1), "  x = 1\n");
    assert_eq!(without("  level 4 { feats = [A] }\n", Moment::Level(4), "A", 1), "  level 4 {}\n");
}

#[test]
fn a_formula_for_several_copies_is_left_alone() {
    let text = "character Hero { let kit = [A, B]; gear = kit }";
    assert_eq!(hero(text).remove_copies(Moment::Start, 42..45, 2, 1), None);
    assert_eq!(hero(text).replace_pick(Moment::Start, 42..45, 2, "C"), None);
    assert_eq!(hero(text).replace_pick(Moment::Start, 42..45, 1, "C").unwrap(), text.replace("= kit", "= C"));
}

#[test]
fn comments_outlive_what_they_stood_in() {
    let body = "  level 2 {\n    # a hard year\n    feats = [A] # at last\n  }\n";
    assert_eq!(edited(body, |hero| hero.remove_level(2)), "  # a hard year\n  # at last\n");
    let list = "  gear = [\n    A, # sharp\n    B,\n  ]\n";
    assert_eq!(without(list, Moment::Start, "A", 1), "  gear = [\n    # sharp\n    B,\n  ]\n");
    assert_eq!(edited(list, |hero| hero.set(Moment::Start, "gear", Some("[C]"))), "  # sharp\n  gear = [C]\n");
}

#[test]
fn the_highest_level_goes_and_the_one_below_stays() {
    let body = "  level 1..3 { class = Mage }\n  level 3 { roll = 2 }\n";
    assert_eq!(edited(body, |hero| hero.remove_level(3)), "  level 1..2 { class = Mage }\n");
    assert_eq!(edited("  level 30 { a = 1 }\n", |hero| hero.remove_level(30)), "  level 29 {}\n");
    assert_eq!(edited(body, |hero| hero.add_level(4)), format!("{body}  level 4 {{}}\n"));
}

#[test]
fn line_ends_indents_and_other_characters_stay() {
    let text = "\u{feff}character Other { a = 1 }\r\ncharacter Hero {\r\n\ta = 1\r\n}";
    let expected = "\u{feff}character Other { a = 1 }\r\ncharacter Hero {\r\n\ta = 1\r\n\tb = 2\r\n}";
    assert_eq!(hero(text).set(Moment::Start, "b", Some("2")).unwrap(), expected);
    assert_eq!(hero("character Hero {}").set(Moment::Start, "b", Some("2")).unwrap(), "character Hero {\n  b = 2\n}");
    assert_eq!(hero("character Hero { a = }").set(Moment::Start, "b", Some("2")), None);
}

#[test]
fn a_label_is_written_only_where_the_name_does_not_say_it() {
    let text = "character Hero \"Old\" {}";
    assert_eq!(hero(text).rename("BlackMage", "Black Mage").unwrap(), "character BlackMage {}");
    assert_eq!(hero(text).rename("Hero", "{1} \"x\"").unwrap(), r#"character Hero "\{1\} \"x\"" {}"#);
}

const GAME: &str = "book game\nlevels 1..9\nkind thing = A | B | C\namend kind thing { max_copies = none }
choice things: [thing]\ninput roll: Int each level = 0\ninput motto: Text = \"\"\n";

const LAYOUTS: [&str; 4] = [
    "character Hero { level 3 {} }",
    "character Hero { things = A; level 1..3 { things = [A * 2, B]; roll = 1 }; now { things = [C] } } # one\n",
    "character Hero { # one\r\n\tlevel 1..3 { # two\r\n\t\tthings = [A, # three\r\n\t\t\tB * 3,\r\n\t\t] }\r\n}",
    "character Hero {\n  level 2..3 { roll = 2 }\n  level 2 { things = [\n B\n , C # one\n ]; }\n  # two\n}\n",
];

fn load(text: &str) -> crate::Character {
    let files = MemoryFiles::new().with("game.rules", GAME).with("hero.rules", format!("use \"game.rules\"\n{text}"));
    let rulebook = Loader::new(&files).load("hero.rules").unwrap();
    assert_eq!(rulebook.diagnostics(), [], "{text}");
    rulebook.character("Hero").unwrap()
}

/// How many copies of each thing are chosen at each step, and the roll of each level.
fn facts(text: &str) -> (BTreeMap<(u16, String), usize>, Value) {
    let mut character = load(text);
    let (rolls, mut copies) = (character.get("per_level(roll)").unwrap(), BTreeMap::new());
    let evaluator = character.evaluator();
    for copy in &evaluator.history.chosen {
        *copies.entry((copy.step(), evaluator.program[copy.entry].about.name.to_string())).or_default() += 1;
    }
    (copies, rolls)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_edit_changes_what_it_says_and_keeps_every_comment(
        layout in 0..LAYOUTS.len(),
        edits in prop::collection::vec((0..4, 1..5u16, 0..3usize), 1..10),
    ) {
        let mut text = LAYOUTS[layout].to_owned();
        for (action, level, thing) in edits {
            let (step, moment) = if level == 4 { (NOW, Moment::Now) } else { (level, Moment::Level(level)) };
            let ((mut copies, mut rolls), name) = (facts(&text), ["A", "B", "C"][thing]);
            let key = (step, name.to_owned());
            if action == 0 {
                *copies.entry(key).or_default() += 1;
                text = hero(&text).add_copies(moment, "things", name, 1).unwrap();
            } else if let (1, Value::List(rolls), false) = (action, &mut rolls, step == NOW) {
                rolls[usize::from(level) - 1] = Value::Int(thing as i64);
                text = hero(&text).set(moment, "roll", (thing > 0).then(|| thing.to_string()).as_deref()).unwrap();
            } else if let Some(count) = copies.remove(&key) {
                copies.extend((count > 1).then_some((key, count - 1)));
                let mut character = load(&text);
                let evaluator = character.evaluator();
                let at_step = || evaluator.history.chosen.iter().filter(|copy| copy.step() == step);
                let span = at_step().find(|copy| evaluator.program[copy.entry].about.name == name).unwrap().span;
                let start = span.range().start - "use \"game.rules\"\n".len();
                let written = at_step().filter(|copy| copy.span == span).count();
                text = hero(&text).remove_copies(moment, start..start + span.range().len(), written, 1).unwrap();
            }
            prop_assert_eq!(facts(&text), (copies, rolls), "{}", text);
            for comment in ["# one", "# two", "# three"] {
                prop_assert_eq!(text.contains(comment), LAYOUTS[layout].contains(comment), "{}", text);
            }
        }
    }

    #[test]
    fn any_text_stays_that_text(motto in "([\"\\\\{}#\n“”−×;n ]|\\PC){0,12}") {
        let text = hero(LAYOUTS[0]).set(Moment::Now, "motto", Some(&quoted(&motto))).unwrap();
        prop_assert_eq!(load(&text).get("motto").unwrap(), Value::Text(motto));
    }
}
