//! Renames, and the reasons for refusing one.

use super::*;

/// A house rule that uses the game's names in every kind of place.
const HOUSE: &str = r#"use "game.rules"
amend defense = previous + double(amount = xp[1].total)
amend fn double(n: Int) = previous(amount = n) + n
amend kind spell { mp_cost = 2 * level }
amend spell FireBall { mp_cost = spell::FireBall.level }
amend choice spells { require it.mp_cost < defense else "{it.mp_cost}" }
amend table xp {
  | level | total |
  | 2     | 5     |
}
entries spell {
  | name | level | mp_cost |
  | Ice  | 1     | 3       |
}
amend talent Nimble { remove effect defense; raise base(defense) to 3; grant Focus(on = Dex) }
remove spell Ice
section Magic { show defense signed; show spells: mp_cost }
test "t" for Vivi { spells = [FireBall]; expect given(defense, hidden = true) > count(all(spell)) }
"#;

fn rename(editor: &mut Editor, new_name: &str) -> Value {
    editor.client.request("textDocument/rename", editor.params(json!({ "newName": new_name })))
}

#[track_caller]
fn assert_refused(editor: &mut Editor, new_name: &str, reason: &str) {
    let response = rename(editor, new_name);
    assert_eq!(response["error"]["code"], -32803, "{response}");
    assert!(response["error"]["message"].as_str().unwrap().contains(reason), "{response}");
}

/// The text with another word in the place of each `old`.
fn replace_word(text: &str, old: &str, new: &str) -> String {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let replace = |piece: &str| {
        if piece.trim_end_matches(|last| !is_letter(last)) == old { piece.replace(old, new) } else { piece.into() }
    };
    text.split_inclusive(|letter| !is_letter(letter)).map(replace).collect()
}

#[test]
fn every_use_in_every_file_is_renamed() {
    let game = GAME.replace("A spell costs", "It costs");
    let mut editor = Editor::on(Project::new().file("game.rules", &game).file("house.rules", HOUSE));
    let names =
        ["defense", "double", "amount", "xp", "total", "spell", "mp_cost", "spells", "on", "hidden", "Vivi", "Dex"];
    for name in names {
        let marked = replace_word(&game, name, &format!("$0{name}"));
        let response = rename(editor.open("game.rules", &marked), "fresh");
        for (path, text) in [("game.rules", game.as_str()), ("house.rules", HOUSE)] {
            let edits = &response["result"]["changes"][editor.uri(path)];
            assert!(edits.is_array(), "{name}: {response}");
            assert_eq!(edited(text, edits), replace_word(text, name, "fresh"));
        }
    }
}

#[test]
fn a_row_gets_the_new_name_in_words() {
    let mut editor = Editor::new();
    assert_eq!(editor.house("x = Fire$0Ball").ask("prepareRename", json!({}))["placeholder"], "FireBall");
    let changes = &rename(&mut editor, "FireBolt")["result"]["changes"];
    assert_eq!(edited(GAME, &changes[editor.uri("game.rules")]), GAME.replace("Fire Ball", "Fire Bolt"));
    assert_eq!(changes[editor.uri("house.rules")], json!([{ "range": range(1, 4, 12), "newText": "FireBolt" }]));
}

#[test]
fn a_local_is_renamed_within_its_formula() {
    let (mut editor, text) = (Editor::new(), "a = [x for x in [1]]\nb = [x$0 + x for x in [2]]");
    let changes = &rename(editor.open("a.rules", text), "y")["result"]["changes"];
    assert_eq!(
        edited(&text.replace("$0", ""), &changes[editor.uri("a.rules")]),
        "a = [x for x in [1]]\nb = [y + y for y in [2]]"
    );
}

#[test]
fn an_unsafe_rename_is_refused_with_its_reason() {
    let project = Project::new().file("game.rules", GAME).file("runes.csv", "Name,Mana Cost,Of\nOld Rune,3,Fire");
    let mut editor = Editor::on(project);
    assert_refused(editor.house("x$0 = 1"), "d6", "cannot be a name");
    assert_refused(editor.house("x$0 = 1\ny = 2"), "y", "cannot become `y`");
    assert_refused(editor.house("x$0 = 1"), "defense", "cannot become `defense`");
    assert_refused(editor.house("y = 1\nx = let a$0 = 2 then a + y"), "y", "change its meaning");
    assert_refused(editor.house("x$0 = 1\ny = x + * 2"), "z", "Mend the error at house.rules:3");
    assert_refused(editor.house("x = Fire.cop$0ies"), "z", "built in");
    assert_refused(editor.house("x = lev$0el"), "z", "built in");
    assert_refused(editor.house("entries talent {\n| name |\n| Ride$0 & Pilot |\n}"), "Ride", "Ride & Pilot");
    let runes = "kind rune { mana_cost: Int; of: spell }\nentries rune from \"runes.csv\"";
    assert_refused(editor.house(&format!("{runes}\nx = Old$0Rune")), "New", "runes.csv:2");
    assert_refused(editor.house(&format!("{runes}\nx = OldRune.mana$0_cost")), "price", "runes.csv:1");
    assert_refused(editor.house(&format!("{runes}\nx = Fi$0re")), "Flame", "runes.csv:2");
    assert_refused(editor.open("a.rules", "use gamma\nx = def$0ense"), "z", "bundled book");
}
