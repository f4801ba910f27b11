//! What is offered at the cursor, in lines that are half typed.

use super::*;

fn offers(editor: &mut Editor, text: &str) -> Vec<String> {
    each(list(&editor.house(text).ask("completion", json!({}))["items"]), "label")
}

#[test]
fn only_what_fits_is_offered() {
    let mut editor = Editor::new();
    let cases: &[(&str, &[&str])] = &[
        ("character A { spells = [$0", &["Fire", "FireBall"]),
        ("character A {\n  level 2 { spells = [Fire, F$0] }\n}", &["Fire", "FireBall"]),
        ("character A {\n  Dex.$0\n}", &["base"]),
        ("character A {\n  talents = [Focus($0\n}", &["Dex", "Str", "on ="]),
        ("x = max(1, Dex.$0", &["base", "mod", "copies", "entry", "max_copies", "name"]),
        ("x = \"{d6.m$0}\"", &["count", "dice", "flat", "max", "mean", "min", "sides"]),
        ("x = xp[1].$0", &["total"]),
        ("x = spell::$0", &["Fire", "FireBall"]),
        ("amend spell $0", &["Fire", "FireBall"]),
        ("remove talent $0", &["Focus", "Nimble"]),
        ("talent Brave { defense += 1 as $0 }", &["Morale"]),
        ("test \"a\" for $0", &["Vivi"]),
        ("amend choice spells {\n  $0\n}", &["budget", "cost", "require"]),
        ("x = 1 # def$0", &[]),
        ("x = \"def$0\"", &[]),
        ("spell $0", &[]),
    ];
    let found: Vec<_> = cases.iter().map(|(text, _)| (*text, offers(&mut editor, text).join(" "))).collect();
    assert_eq!(found, cases.iter().map(|(text, expected)| (*text, expected.join(" "))).collect::<Vec<_>>());
}

#[test]
fn the_likeliest_comes_first() {
    let mut editor = Editor::new();
    let cases = [
        ("spell Ice {\n  $0\n}", "level max_copies mp_cost name"),
        ("entries spell {\n  | name | $0\n}", "level mp_cost"),
        ("character A {\n  $0\n}", "hidden spells talents"),
        ("character A { hidden = $0 }", "false true"),
        ("amend defense = $0", "previous"),
        ("x = sum($0 for school in all(spell))", "school"),
        ("fn f(bonus: Int) = if $0", "bonus"),
        ("kind rune { of: spell }\nentries rune {\n  | name | of | max_copies |\n  | A | $0\n}", "Fire FireBall"),
        ("input x: $0", "Bool Dice Int Number Text ability"),
        ("$0", "action amend book"),
    ];
    let found = cases.map(|(text, first)| {
        (text, offers(&mut editor, text).into_iter().take(first.split(' ').count()).collect::<Vec<_>>().join(" "))
    });
    assert_eq!(found, cases.map(|(text, first)| (text, first.to_owned())));
}

#[test]
fn an_offer_has_its_type_and_description_and_replaces_the_word() {
    let result = Editor::new().house("broken = (\n\nx = 1 + def$0").ask("completion", json!({}));
    let defense = list(&result["items"]).iter().find(|item| item["label"] == "defense").unwrap();
    assert_eq!([&defense["detail"], &defense["documentation"]], ["defense: Int", "How hard you are to hit."]);
    assert_eq!(defense["textEdit"], json!({ "range": range(3, 8, 11), "newText": "defense" }));
}

#[test]
fn books_and_files_follow_use() {
    let mut editor = Editor::new();
    let books = offers(&mut editor, "use gamma.re$0");
    assert!(
        ["gamma", "gamma.regulated_hp", "std.d20"].iter().all(|book| books.contains(&book.to_string())),
        "{books:?}"
    );
    assert_eq!(offers(&mut editor, "use \"$0"), ["game.rules"]);
}

#[test]
fn a_typed_sign_opens_the_list_only_where_a_name_must_follow() {
    let mut editor = Editor::new();
    for (text, opens) in [("x = Dex.$0", true), ("x = spell::$0", true), ("x = 1..$0", false), ("x = \"a\"$0", false)] {
        let result = editor.house(text).ask("completion", json!({ "context": { "triggerKind": 2 } }));
        assert_eq!(!list(&result["items"]).is_empty(), opens, "{text}");
    }
}

#[test]
fn nothing_is_offered_inside_a_number_or_dice() {
    let mut editor = Editor::new();
    for typed in ["d6", "d20kh", "4d", "12", "0.", "25%", "d6!", "(level)d", "(level)d8"] {
        assert_eq!(offers(&mut editor, &format!("fn four_d6() = 4d6\nx = {typed}$0")), [""; 0], "{typed}");
    }
    assert!(offers(&mut editor, "d20_check = 1\nx = d20_$0").contains(&"d20_check".into()));
    assert_eq!(offers(&mut editor, "x = d$020"), [""; 0]);
    // The list for `d` must not be narrowed to `four_d6` when a 6 follows.
    for (typed, asks_again) in [("", true), ("d", true), ("d6", true), ("de", false)] {
        let result = editor.house(&format!("x = {typed}$0")).ask("completion", json!({}));
        assert_eq!(result["isIncomplete"], asks_again, "{typed}");
    }
}

#[test]
fn what_has_the_wanted_type_comes_first() {
    let mut editor = Editor::new();
    let book = "weapon_die = d8\ntitle = \"Sir\"\nfn step(n: Int): Dice = dice(n, 6)\nfn word(): Text = title
kind class { hit_die: Dice = d6; magic_die: Dice = d4; motto: Text = \"\" }";
    for (line, first) in [
        ("class Monk { hit_die = $0 }", "magic_die step weapon_die"),
        ("class Monk { motto = $0 }", "name title word join signed"),
        ("x = step($0)", "defense double level"),
        ("fn f(a: Text, b: Dice): Dice = $0", "b"),
        ("x: Bool = $0", "false true hidden any every has"),
    ] {
        let offered = offers(&mut editor, &format!("{book}\n{line}")).join(" ");
        assert!(offered.starts_with(first), "{line}: {offered}");
    }
}
