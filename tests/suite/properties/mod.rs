//! What holds for every book. The cases are seeded; `PROPTEST_CASES` asks for more.

mod generate;
mod optimum;
mod owned;
mod pools;
mod reasons;

use std::cell::Cell;

use generate::{Tape, tapes};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed, TestCaseResult, TestRunner},
};
use rules::{Character, Code, Depth, Loader, MemoryFiles, Rulebook, Value};

use crate::support::rulebook;

fn runner(cases: u32) -> TestRunner {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() })
}

/// Runs `test` on each random book that the checker accepts; a fair share must be.
fn for_sound_books(cases: u32, test: impl Fn(&Rulebook, &mut Tape) -> TestCaseResult) {
    let (sound, all) = (Cell::new(0), Cell::new(0));
    let outcome = runner(cases).run(&tapes(), |mut tape| {
        let rulebook = rulebook(&tape.book());
        all.set(all.get() + 1);
        if rulebook.diagnostics().iter().any(|diagnostic| diagnostic.is_error()) {
            return Ok(());
        }
        sound.set(sound.get() + 1);
        test(&rulebook, &mut tape)
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    assert!(sound.get() * 4 > all.get() && sound < all, "{sound:?} of {all:?} books passed the checker");
}

fn change(character: &mut Character, change: &str) {
    match change.parse() {
        Ok(level) => character.go_to_level(level).unwrap(),
        Err(_) => character.set(change).unwrap(),
    }
}

/// All that can be seen of a character.
fn everything(character: &mut Character, depth: usize) -> serde_json::Value {
    let sheet = character.sheet();
    let explain = |name: &String| character.explain(name, Depth::Levels(depth)).unwrap();
    let explanations: Vec<_> = sheet.values.keys().map(explain).collect();
    serde_json::json!([sheet, explanations])
}

#[test]
fn a_checked_book_meets_no_type_error() {
    for_sound_books(400, |rulebook, _| {
        let sheet = rulebook.default_character().unwrap().sheet();
        let mistyped = sheet.diagnostics.iter().find(|diagnostic| diagnostic.message.contains("unexpected type"));
        prop_assert!(mistyped.is_none(), "{}", mistyped.unwrap());
        let is_accounted_for = !sheet.diagnostics.is_empty() || sheet.values.values().all(Option::is_some);
        prop_assert!(is_accounted_for, "a value is missing without a diagnostic");
        let is_type = |name: &str, is: fn(&Value) -> bool| sheet.values[name].as_ref().is_none_or(is);
        prop_assert!(is_type("v6", |value| matches!(value, Value::Int(_))));
        prop_assert!(is_type("a", |value| matches!(value, Value::Number(_))));
        prop_assert!(is_type("b", |value| matches!(value, Value::Bool(_))));
        prop_assert!(is_type("c", |value| matches!(value, Value::Dice(_))));
        prop_assert!(is_type("e", |value| matches!(value, Value::Pick(_))));
        prop_assert!(is_type("f", |value| matches!(value, Value::Int(_) | Value::None)));
        Ok(())
    });
}

#[test]
fn an_incremental_result_equals_a_cold_one() {
    for_sound_books(120, |rulebook, tape| {
        let (changes, mut warm) = (tape.changes(), rulebook.default_character().unwrap());
        everything(&mut warm, 2);
        for (made, latest) in changes.iter().enumerate() {
            change(&mut warm, latest);
            let mut cold = rulebook.default_character().unwrap();
            changes[..=made].iter().for_each(|each| change(&mut cold, each));
            prop_assert_eq!(everything(&mut warm, 2), everything(&mut cold, 2), "after {}", latest);
        }
        Ok(())
    });
}

#[test]
fn judging_again_finds_what_a_new_sheet_finds() {
    for_sound_books(250, |rulebook, tape| {
        let (changes, mut warm) = ([tape.changes(), tape.changes()].concat(), rulebook.default_character().unwrap());
        warm.diagnostics();
        for (made, latest) in changes.iter().enumerate() {
            change(&mut warm, latest);
            let mut cold = rulebook.default_character().unwrap();
            changes[..=made].iter().for_each(|each| change(&mut cold, each));
            let own = cold.sheet().diagnostics.split_off(rulebook.diagnostics().len());
            prop_assert_eq!(warm.diagnostics(), own, "after {}", latest);
        }
        Ok(())
    });
}

/// Plain whole-number formulas take a short cut, and one inside a `let` does not.
#[test]
fn the_short_cut_for_whole_numbers_agrees_with_the_interpreter() {
    let leaves = ["0", "1", "7", "9223372036854775807", "a", "b", "below", "open", "maybe_big"];
    let formula = prop::sample::select(leaves.to_vec()).prop_map(String::from).prop_recursive(4, 24, 4, |part| {
        let operator = prop::sample::select(vec!["+", "-", "*", "//", "^"]);
        let comparison = prop::sample::select(vec!["<", "<=", ">", ">=", "==", "!="]);
        prop_oneof![
            4 => (operator, [part.clone(), part.clone()]).prop_map(|(sign, [a, b])| format!("({a} {sign} {b})")),
            1 => [part.clone(), part.clone(), part.clone()].prop_map(|[a, b, c]| format!("max({a}, min({b}, {c}))")),
            2 => (comparison, [part.clone(), part.clone(), part.clone(), part])
                .prop_map(|(sign, [a, b, c, d])| format!("(if {a} {sign} {b} then {c} else {d})")),
        ]
    });
    let with_values = Cell::new(0);
    let outcome = runner(300).run(&(formula, -3..4, -3..4), |(formula, a, b)| {
        let mut character = rulebook(&format!(
            "input a: Int = 2\ninput b: Int = 3\ninput open: Int\nbelow = a - 5\nmaybe_big = b * 4611686018427387904\n\
             quick = {formula}\nslow = let unused = 0 then {formula}"
        ))
        .blank_character();
        for line in ["a = 2".to_owned(), format!("a = {a}"), format!("b = {b}"), "open = 4".into()] {
            character.set(&line).unwrap();
            let [quick, slow] = ["quick", "slow"]
                .map(|name| character.get(name).map_err(|error| (error.kind, error.diagnostics[0].code)));
            with_values.set(with_values.get() + usize::from(quick.is_ok()));
            prop_assert_eq!(quick, slow, "after {}", line);
        }
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    assert!(with_values.get() > 300, "only {with_values:?} formulas had a value");
}

#[test]
fn a_value_does_not_depend_on_what_was_asked_before() {
    for_sound_books(150, |rulebook, _| {
        for (name, value) in rulebook.default_character().unwrap().sheet().values {
            prop_assert_eq!(rulebook.default_character().unwrap().get(&name).ok(), value, "{}", name);
        }
        Ok(())
    });
}

#[test]
fn an_explanation_has_the_value_of_the_sheet_and_adds_up() {
    for_sound_books(200, |rulebook, _| {
        let mut character = rulebook.default_character().unwrap();
        for (name, value) in character.sheet().values {
            let explanation = character.explain(&name, Depth::All).unwrap();
            prop_assert_eq!(&explanation.value, &value, "{}", name);
            let mut applied = explanation.effects.iter().filter(|effect| effect.applied);
            let sum = applied.try_fold(explanation.base.clone(), |sum, effect| {
                match (sum?, effect.operation.as_str(), effect.amount.as_ref()?) {
                    (Value::Int(sum), "+=", Value::Int(amount)) => Some(Some(Value::Int(sum + amount))),
                    (Value::Int(sum), "-=", Value::Int(amount)) => Some(Some(Value::Int(sum - amount))),
                    _ => None,
                }
            });
            if let Some(sum) = sum.flatten().filter(|_| value.is_some()) {
                prop_assert_eq!(Some(sum), value, "the effects on {}", name);
            }
        }
        Ok(())
    });
}

#[test]
fn a_printed_value_reads_back_as_itself() {
    for_sound_books(150, |rulebook, _| {
        let mut character = rulebook.default_character().unwrap();
        for name in ["a", "c", "e", "f", "g"] {
            let Ok(value) = character.get(name) else { continue };
            let same = character.get(&format!("{name} == (if true then {value} else {name})"));
            prop_assert_eq!(same.map_err(|error| error.to_string()), Ok(Value::Bool(true)), "{} is {}", name, value);
        }
        Ok(())
    });
}

#[test]
fn no_damage_to_a_book_panics() {
    let damage = prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), 0..3), 1..6);
    let outcome = runner(400).run(&(tapes(), damage), |(mut tape, damage)| {
        let book = tape.book();
        let mut words: Vec<_> = book.split_inclusive(|letter: char| !letter.is_alphanumeric()).collect();
        for (here, there, how) in damage {
            let (here, there) = (here.index(words.len()), there.index(words.len()));
            match how {
                0 => _ = words.remove(here),
                1 => words[here] = words[there],
                _ => words.insert(here, words[there]),
            }
        }
        let rulebook = rulebook(&words.concat());
        for diagnostic in rulebook.check() {
            prop_assert!(diagnostic.to_string().contains(diagnostic.code.name()));
            prop_assert!(
                diagnostic.code != Code::Arithmetic || !diagnostic.message.contains("unexpected type"),
                "{}",
                diagnostic
            );
        }
        let mut character = rulebook.default_character().unwrap_or_else(|_| rulebook.blank_character());
        for name in character.sheet().values.keys() {
            _ = character.explain(name, Depth::default());
        }
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn the_bundled_examples_are_explained_and_changed_alike() {
    for book in rules::bundled_books().iter().filter(|book| !book.examples.is_empty()) {
        let (files, example) = (MemoryFiles::new(), &book.examples[book.examples.len() / 2].name);
        let rulebook = Loader::new(&files).example(example).load(&book.book.name).unwrap();
        let mut warm = rulebook.character(example).unwrap();
        for (name, value) in warm.sheet().values {
            assert_eq!(warm.explain(&name, Depth::Levels(1)).unwrap().value, value, "{name} of {example}");
        }
        if warm.go_to_level(1).is_ok() {
            let mut cold = rulebook.character(example).unwrap();
            cold.go_to_level(1).unwrap();
            assert_eq!(everything(&mut warm, 1), everything(&mut cold, 1), "{example}");
        }
    }
}
