//! Actions in an editor.

use super::*;

const PLAY: &str = r#"input wounds: Int now = 0
kind rune {
  input charges: Int = 1
  ## Spends a charge.
  action spark(power: Int = 1) "Let it spark" { charges -= power }
}
rune Ember { action spark(power: Int) { do previous(power = power + 1) } }
action rest() { wounds = 0; do Ember.spark() }
section Play { show do rest; show all(rune): do spark }
test "t" { do rest(); do Ember.spark(power = 0) }
"#;

fn offers(editor: &mut Editor, line: &str) -> String {
    each(list(&editor.open("play.rules", &format!("{PLAY}{line}")).ask("completion", json!({}))["items"]), "label")
        .join(" ")
}

#[test]
fn a_use_leads_to_the_action_and_shows_it() {
    let mut editor = Editor::new();
    editor.open("play.rules", &PLAY.replace("do Ember.spark()", "do Ember.sp$0ark()"));
    let location = editor.ask("definition", json!({}));
    assert_eq!(editor.place(&location), "play.rules:5:10");
    let hover = editor.ask("hover", json!({})).to_string();
    assert!(
        ["action rune.spark(power: Int)", "Let it spark", "Spends a charge."].iter().all(|it| hover.contains(it)),
        "{hover}"
    );
    let outline = editor.ask("documentSymbol", json!({}));
    assert_eq!(
        [&outline[1]["children"][1]["name"], &outline[3]["name"], &outline[3]["detail"]],
        ["spark", "rest", "action"]
    );
}

#[test]
fn an_action_and_a_parameter_are_renamed_in_all_versions() {
    let mut editor = Editor::on(Project::new().file("play.rules", PLAY));
    for (name, start) in [("rest", "action rest"), ("spark", "action spark"), ("power", "-= power")] {
        editor.open("play.rules", &PLAY.replacen(start, &start.replace(name, &format!("$0{name}")), 1));
        let response = editor.client.request("textDocument/rename", editor.params(json!({ "newName": "fresh" })));
        let edits = &response["result"]["changes"][editor.uri("play.rules")];
        assert!(edits.is_array(), "{name}: {response}");
        assert_eq!(edited(PLAY, edits), PLAY.replace(name, "fresh").replace("it fresh", "it spark"));
    }
}

#[test]
fn what_fits_in_an_action_is_offered() {
    let mut editor = Editor::new();
    for (line, first) in [
        ("action a() { do $0 }", "a rest Ember"),
        ("action a() { do Ember.$0 }", "spark"),
        ("amend action rest() { do $0 }", "previous rest"),
        ("amend action $0", "rest"),
        ("action a() {\n  $0\n}", "wounds do for let require say Ember"),
        ("amend kind rune { action a() {\n  $0\n} }", "charges wounds"),
        ("action a(hurt: Int) { wounds += $0 }", "hurt"),
        ("action a() { wounds += 1 $0 }", "when"),
        ("section S { show do $0 }", "rest"),
        ("test \"a\" { do $0 }", "rest Ember"),
        ("test \"a\" { do rest() $0 }", "throws"),
    ] {
        let offered = offers(&mut editor, line);
        assert!(offered.starts_with(first), "{line}: {offered}");
    }
    assert!(
        offers(&mut editor, "action a() { wounds = $0 }").contains("throw")
            && !offers(&mut editor, "x = $0").contains("throw")
    );
}

#[test]
fn no_line_after_a_failed_do_is_marked_as_holding() {
    let text = "action a(ok: Bool) { require ok }\ntest \"t\" {\n  do a(true)\n  do a(false)\n  expect true\n}$0";
    let hints = Editor::new().open("play.rules", text).ask("inlayHint", whole_file());
    assert_eq!(each(list(&hints), "label"), ["✓", "✗"]);
}
