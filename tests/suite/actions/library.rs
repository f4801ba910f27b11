//! Actions as plain data, and their outcomes.

use rules::{Part, Throws, Value};
use serde_json::json;

use super::{done, file, load};

const ADA: &str = " spells = [Fire, Haste]; now { gear += [Potion, Rope, Plate] } ";

#[test]
fn the_actions_of_the_sheet_and_of_each_taken_pick_are_listed() {
    let actions = load(true, &file(ADA)).actions().unwrap();
    let named: Vec<_> = actions.iter().map(|action| (&*action.name, &*action.label)).collect();
    assert_eq!(named[0], ("hurt", "Take damage"));
    assert_eq!(named[14..], [("Potion.drink", "Drink"), ("Fire.cast", "Cast"), ("Haste.cast", "Hasten")]);
    assert_eq!(actions[16].description.as_deref(), Some("Spends its cost."));
    let parameter = |name: &str| json!(actions.iter().find(|action| action.name == name).unwrap().parameters[0]);
    assert_eq!(
        parameter("hurt"),
        json!({"name": "amount", "label": "Damage", "type": "Int", "required": true, "default": null, "min": 0, "max": null, "candidates": null})
    );
    assert_eq!([&parameter("heal")["default"], &parameter("heal")["max"]], [5, 120]);
    assert_eq!(parameter("start")["candidates"], json!(["Blur"]));
    assert_eq!(parameter("stand")["candidates"], json!(["Calm", "Wild"]));
}

#[test]
fn a_listed_action_can_be_done_with_any_text() {
    let mut ada = load(true, &file(ADA));
    let write = ada.actions().unwrap().into_iter().find(|action| action.name == "write").unwrap();
    let words = Value::Text("\") {hp} “quoted” \\".into());
    done(&mut ada, &write.call(&[Some(words.clone())]));
    assert_eq!(ada.get("note").unwrap(), words);
}

#[test]
fn sections_and_rows_have_their_buttons() {
    let mut ada = load(true, &file(ADA));
    let sheet = ada.sheet();
    let labels =
        |actions: &[rules::Action]| actions.iter().map(|it| format!("{} {}", it.name, it.label)).collect::<Vec<_>>();
    assert_eq!(labels(&sheet.sections[0].actions), ["hurt Take damage", "rest Sleep"]);
    let rows = sheet.sections[1]
        .parts
        .iter()
        .flat_map(|part| if let Part::Table { rows, .. } = part { &rows[..] } else { &[] });
    let rows: Vec<_> = rows.map(|row| labels(&row.actions).concat()).collect();
    assert_eq!(rows, ["Fire.cast Cast", "Haste.cast Hasten", "Potion.drink Drink", "", ""]);
    assert_eq!(sheet.sections.len(), 2);
    done(&mut ada, "hurt(1)");
    assert_eq!(labels(&ada.sheet().sections[2].actions), ["heal Heal"]);
}

#[test]
fn an_outcome_tells_what_was_said_thrown_and_changed() {
    let mut ada = load(true, &file(ADA));
    let hurt = done(&mut ada, "hurt(20)");
    let changes: Vec<_> =
        hurt.changes.iter().map(|it| (&*it.formula, it.is_set, &*it.old_text, &*it.new_text)).collect();
    assert_eq!(changes, [("damage", true, "0", "20"), ("hp", false, "20 of 20", "0 of 20")]);
    assert_eq!(hurt.said, ["You are down"]);
    let cast = done(&mut ada, "Fire.cast()");
    assert_eq!((&*cast.label, cast.throws[0].total), ("Fire: Cast", 2 * cast.throws[0].dice[0].total()));
    assert_eq!(cast.said, [format!("Fire deals {}", cast.throws[0].total)]);
    assert_eq!(done(&mut ada, "Fire.cast()").throws, cast.throws);
    let drained = done(&mut ada, "drain()").diagnostics;
    assert!(drained.len() == 1 && drained[0].to_string().contains("too heavy"), "{drained:?}");
    assert_eq!(done(&mut ada, "drain()").diagnostics, []);
}

#[test]
fn a_player_can_be_asked_throw_by_throw() {
    let mut ada = load(true, &file(ADA));
    let mut throws = Throws::given([]);
    assert!(ada.do_action("Fire.cast()", &mut throws).is_err());
    assert_eq!(throws.missing().map(|dice| (dice.min(), dice.max())), Some((2, 12)));
    for impossible in [7, 14] {
        let mut throws = Throws::given([impossible]);
        assert!(ada.do_action("Fire.cast()", &mut throws).unwrap_err().to_string().contains("cannot come to"));
        assert_eq!(throws.missing(), None);
    }
    assert_eq!(ada.get("mp").unwrap(), Value::Int(10));
    let mut throws = Throws::given([8, 3]);
    assert_eq!(ada.do_action("Fire.cast()", &mut throws).unwrap().said, ["Fire deals 8"]);
    assert_eq!(throws.unused(), [3]);
}

#[test]
fn lines_that_are_set_between_actions_count() {
    let mut ada = load(true, &file(ADA));
    done(&mut ada, "get(Rope)");
    ada.set("gear += [Rope]; damage = 5").unwrap();
    done(&mut ada, "drop([Rope, Plate])");
    done(&mut ada, "hurt(1)");
    assert_eq!(ada.get("[Rope.copies, Plate.copies, damage]").unwrap().to_string(), "[2, 0, 6]");
}

#[test]
fn work_that_grows_without_a_loop_is_refused() {
    let doubling: String = (0..40).map(|n| format!("action a{n}() {{ do a{0}(); do a{0}() }}\n", n + 1)).collect();
    let book = format!(
        "input n: Int = 0\nkind k {{ max_copies = none }}\nk E\nchoice c: [k]\n{doubling}action a40() {{}}\n\
         action hoard() {{ n = 1; c += E; for i in 1..40 {{ c += c }} }}\n\
         action chatter() {{ n = 1; for i in 1..1000 {{ say join([\"words\" for j in 1..1000], \"\") }} }}"
    );
    let mut ada = crate::support::character(&book);
    for (call, limit) in [("a0()", "100,000 lines"), ("hoard()", "100,000 picks"), ("chatter()", "1 MB")] {
        let refusal = ada.do_action(call, &mut Throws::seeded(1)).unwrap().refusal.unwrap();
        assert!(refusal.contains(limit), "{refusal}");
    }
    assert_eq!(ada.get("[n, count(c)]").unwrap().to_string(), "[0, 0]");
}

#[test]
fn a_test_fails_for_wrong_throws_and_for_a_refusal_that_it_does_not_expect() {
    for (lines, message) in [
        ("do Fire.cast()", "throws more often"),
        ("do Fire.cast() throws [4, 4]", "more results than throws"),
        ("do Fire.cast() throws [5]; expect refused \"5\"", "cannot be done"),
        ("do fumble(); expect mp == 10; expect refused \"mp\"", "This is refused"),
        ("do fumble(); expect refused \"gold\"", "does not say"),
        ("do fumble(); expect refused \"mp\"; expect said \"Oops\"", "did not say"),
        ("do hurt(20); do hurt(0); do heal(); expect said \"down\"", "did not say"),
        ("do heal(); expect refused \"mp\"", "was not refused"),
    ] {
        let failures =
            crate::support::rulebook(&format!("{}\ntest \"t\" {{ {lines} }}", super::GAME)).test().remove(0).failures;
        assert!(failures.len() == 1 && failures[0].diagnostics[0].message.contains(message), "{lines}: {failures:?}");
    }
}
