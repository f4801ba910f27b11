//! Errors as one types, quick fixes and formatting.

use super::*;

fn codes(editor: &mut Editor, path: &str) -> Vec<String> {
    each(&editor.diagnostics(path), "code")
}

#[test]
fn an_unsaved_change_breaks_and_mends_another_file_of_the_book() {
    let project =
        Project::new().file("book.rules", "book mine\nspeed = 30").file("more/run.rules", "\u{feff}run = speed * 4");
    let mut editor = Editor::on(project);
    editor.open("book.rules", "book mine\npace = 30");
    assert_eq!(editor.diagnostics("more/run.rules")[0]["range"], range(0, 6, 11));
    editor.edit("book.rules", range(1, 0, 4), "speed");
    assert!(codes(&mut editor, "more/run.rules").is_empty());
}

#[test]
fn closing_a_file_clears_what_it_caused() {
    let mut editor = Editor::on(Project::new().file("book.rules", "book mine").file("run.rules", "run = speed"));
    editor.open("never_saved.rules", "walk = pace");
    assert_eq!([codes(&mut editor, "run.rules"), codes(&mut editor, "never_saved.rules")], [["unknown-name"]; 2]);
    editor.client.notify("textDocument/didClose", editor.at.clone());
    assert!(codes(&mut editor, "run.rules").is_empty() && codes(&mut editor, "never_saved.rules").is_empty());
}

#[test]
fn a_house_rule_follows_the_book_that_it_uses() {
    let mut editor = Editor::new();
    editor.house("amend defense = previous + 1");
    assert!(codes(&mut editor, "house.rules").is_empty());
    fs::write(editor.project.path().join("game.rules"), "book game").unwrap();
    editor.client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(codes(&mut editor, "house.rules"), ["unknown-name"]);
    editor.open("game.rules", "book game\n");
    editor.diagnostics("game.rules");
    editor.edit("game.rules", range(1, 0, 0), "defense = 1");
    assert!(codes(&mut editor, "house.rules").is_empty());
}

#[test]
fn an_illegal_character_is_an_error() {
    let mut editor = Editor::new();
    let found = editor.house("character Twice { talents = [Nimble, Nimble] }").diagnostics("house.rules");
    assert_eq!((found.len(), &found[0]["severity"], &found[0]["range"]["start"]["line"]), (1, &json!(1), &json!(1)));
}

#[test]
fn a_loop_through_a_bundled_book_is_shown_at_the_house_rule() {
    let mut editor = Editor::new();
    editor.open("house.rules", "use gamma\namend kind ability { mod = defense }\namend defense = Dex.mod");
    assert!(codes(&mut editor, "house.rules").contains(&"loop".into()));
}

#[test]
fn a_quick_fix_mends_a_typo() {
    let (mut editor, text) = (Editor::new(), "armor = 4\ndefense = 10 + armour");
    let params = json!({ "range": range(1, 17, 17), "context": { "diagnostics": [], "only": ["quickfix"] } });
    let actions = editor.open("a.rules", text).ask("codeAction", params);
    assert_eq!(each(list(&actions), "title"), ["Change to `armor`"]);
    assert_eq!(edited(text, &actions[0]["edit"]["changes"][editor.uri("a.rules")]), "armor = 4\ndefense = 10 + armor");
}

#[test]
fn quick_fixes_offer_both_readings() {
    let cases = [
        ("x = 20 % -3", 0, ["x = 20% -3", "x = mod(20, -3)"]),
        ("x = 9\n  // days", 1, ["x = 9\n  # days", "x = 9 //\n   days"]),
    ];
    for (text, line, readings) in cases {
        let mut editor = Editor::new();
        let params = json!({ "range": range(line, 2, 8), "context": { "diagnostics": [], "only": ["quickfix"] } });
        let actions = editor.open("a.rules", text).ask("codeAction", params);
        let after = |action: &Value| edited(text, &action["edit"]["changes"][editor.uri("a.rules")]);
        assert_eq!(list(&actions).iter().map(after).collect::<Vec<_>>(), readings);
        assert!(list(&actions).iter().all(|action| action["isPreferred"] == false));
    }
}

#[test]
fn formatting_leaves_a_broken_file_alone() {
    let (mut editor, options) = (Editor::new(), json!({ "options": { "tabSize": 4, "insertSpaces": true } }));
    let edits = editor.open_uri("untitled:Untitled-1", "a=1+2\nb  =a").ask("formatting", options.clone());
    assert_eq!(edited("a=1+2\nb  =a", &edits), "a = 1 + 2\nb = a\n");
    assert_eq!(editor.open("a.rules", "a=1+").ask("formatting", options), Value::Null);
}
