//! What holds of any evening of play.

use rules::{Character, Roller, Throws};
use serde_json::json;

use super::{file, load};

#[rustfmt::skip]
const CALLS: &[&str] = &[
    "hurt(3)", "hurt(-1)", "heal()", "heal(1)", "rest()", "Fire.cast()", "Haste.cast()", "Potion.drink()", "get(Potion)",
    "get([Rope, Potion * 2])", "get(Plate)", "get(Sword(1))", "get(Sword(9))", "get(Rope * 30)", "drop(Rope)",
    "drop([Sword(1), Plate])", "drop(gear)", "start(Blur)", "start(Haste)", "stand(Calm)", "stand(Wild)", "stand(none)",
    "drain()", "drain(-2)", "drain(30)", "write(\"# {hp}\")", "write(\"\")", "fumble()",
    "get([Sack, Wand(\"a\")])", "zap(\"a\", Calm)", "zap(\"a\", none)", "zap(\"b\", Wild)", "recharge()", "stow(Potion)",
    "stow(Wand(\"a\"))", "unpack()",
];

/// Whether the book has levels, and the character's body.
const STARTS: &[(bool, &str)] = &[
    (true, ""),
    (true, "\n  gear = [Rope * 2, Potion] # kit\n  stance = Calm\n  level 2 { damage = 2; gear += Plate }\n"),
    (
        true,
        "\n  gear = [Rope]\n  now {\n    # today\n    gear -= Rope; damage += 1\n    gear += [Potion, Rope, Potion] # loot\n  }\n  now { mp = 3 }\n",
    ),
    (
        false,
        "\n  let kit = [Rope, Potion]\n  gear = kit # kit\n  gear += [\n    Sword(1), # sharp\n    Potion * 2,\n  ]\n  might = 12\n",
    ),
    (
        true,
        " Wand(\"a\").aim = Calm; Sack.contents = [Rope]; now { gear = [Sack, Wand(tag = \"a\")]; Wand(tag = \"a\").charges = 2 } ",
    ),
    (false, " stance = Wild; now { damage = 4; gear += [Plate] }; gear += Rope "),
];

/// All that a sheet shows, and whether the character is legal.
fn shown(character: &mut Character) -> serde_json::Value {
    let sheet = character.sheet();
    json!([sheet.values, sheet.sections, sheet.is_legal()])
}

#[test]
fn an_action_is_whole_or_nothing_and_its_saved_file_gives_the_same_sheet() {
    let (mut refused, mut done) = (0, 0);
    for (seed, (has_levels, body)) in (0..24).zip(STARTS.iter().cycle()) {
        let (mut ada, mut roller, mut throws) =
            (load(*has_levels, &file(body)), Roller::new(seed), Throws::seeded(seed));
        let rules::Value::Dice(die) = ada.get(&format!("d{}", CALLS.len())).unwrap() else { panic!("no die") };
        for turn in 0..40 {
            let call = CALLS[roller.roll(&die).total as usize - 1];
            let before = (shown(&mut ada), ada.text_after_play().unwrap());
            let outcome = ada.do_action(call, &mut throws).unwrap();
            let (sheet, text) = (shown(&mut ada), ada.text_after_play().unwrap());
            if outcome.refusal.is_some() {
                assert_eq!((sheet, text), before, "{call}");
                assert!(outcome.said.is_empty() && outcome.changes.is_empty());
                refused += 1;
                continue;
            }
            let mut saved = load(*has_levels, &text);
            assert_eq!(shown(&mut saved), sheet, "seed {seed}: {call} made\n{text}\nof\n{}", before.1);
            assert!(
                body.lines().filter_map(|line| line.split_once('#')).all(|(_, comment)| text.contains(comment)),
                "{text}"
            );
            // Some evenings are saved after each action, and some only now and then.
            if turn % (1 + seed % 4) == 0 {
                ada = saved;
            }
            done += 1;
        }
    }
    assert!(refused > 100 && done > 400, "{refused} refused, {done} done");
}

#[test]
fn the_file_does_not_grow_with_play() {
    let evening = [
        "hurt(7)",
        "get([Potion, Rope])",
        "start(Blur)",
        "Fire.cast()",
        "stand(Wild)",
        "Potion.drink()",
        "drop(Rope)",
        "stand(Calm)",
        "rest()",
    ];
    for (has_levels, body) in STARTS {
        let (mut text, mut lengths) = (file(body), Vec::new());
        for _ in 0..6 {
            for call in evening {
                let mut ada = load(*has_levels, &text);
                ada.do_action(call, &mut Throws::seeded(3)).unwrap();
                text = ada.text_after_play().unwrap();
            }
            lengths.push(text.len());
        }
        assert!(lengths[1..].iter().all(|length| *length == lengths[1]), "{lengths:?}\n{text}");
    }
}
