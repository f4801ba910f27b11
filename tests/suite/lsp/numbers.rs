//! Hovers and inlay hints, and whose numbers they show.

use super::*;

fn hover(editor: &mut Editor) -> String {
    editor.ask("hover", json!({}))["contents"]["value"].as_str().unwrap().to_owned()
}

fn hints(editor: &mut Editor) -> Vec<String> {
    each(list(&editor.ask("inlayHint", whole_file())), "label")
}

fn pick(editor: &mut Editor, name: Value) -> Value {
    let arguments = json!([editor.at["textDocument"]["uri"], name]);
    editor
        .client
        .request("workspace/executeCommand", json!({ "command": "rules.useCharacter", "arguments": arguments }))
}

#[track_caller]
fn assert_holds(text: String, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} are not all in\n{text}");
}

#[test]
fn a_hover_has_the_type_the_description_and_the_explained_value() {
    let mut editor = Editor::new();
    editor.open("game.rules", &GAME.replace("defense = 10", "def$0ense = 10"));
    let parts =
        ["defense: Int", "How hard you are to hit.", "For Vivi", "Defense = 14", "10 + 2", "Nimble", "game.rules:21"];
    assert_holds(hover(&mut editor), &parts);
}

#[test]
fn a_hover_knows_whose_field_it_is() {
    let mut editor = Editor::new();
    assert_holds(hover(editor.house("x = 1 +\n)\ny = FireBall.mp_$0cost")), &["spell.mp_cost: Int", "squared", "= 16"]);
    assert_holds(hover(editor.house("spell Ice { level = 3; let a = mp_$0cost }")), &["= 9"]);
    assert_holds(hover(editor.house("x = [s.mp_$0cost for s in spells]")), &["Fire 1, FireBall 16"]);
    assert_holds(hover(editor.house("x = [s$0.mp_cost for s in spells]")), &["s: spell"]);
    assert_holds(hover(editor.house("x = Fire$0Ball")), &["spell FireBall", "level = 4\nmp_cost = 16"]);
    assert_holds(hover(editor.house("x = dou$0ble(2)")), &["fn double(amount: Int): Int"]);
    assert_holds(hover(editor.house("x = cla$0mp(1, 2, 3)")), &["clamp(x, low, high)"]);
    assert_holds(hover(editor.house("test \"a\" for Vivi { Dex.base = 20; expect def$0ense > 1 }")), &["Defense = 17"]);
}

#[test]
fn an_authors_words_stay_text() {
    let text = hover(Editor::new().house("## ![a](b) <img>\nx$0 = \"```\""));
    assert_holds(text, &[r"!\[a\](b) \<img\>", "````text\n"]);
}

#[test]
fn hints_follow_the_picked_character() {
    let mut editor = Editor::new();
    editor.house("amend defense = previous + 1\nplain = 3\nhalf_typed = 1 +\n)");
    assert_eq!(hints(&mut editor), ["= 11"]);
    assert_eq!(editor.ask("inlayHint", whole_file())[0]["position"], range(1, 28, 28)["start"]);

    let actions = editor.ask("codeAction", json!({ "range": range(0, 0, 0), "context": { "diagnostics": [] } }));
    assert_eq!(each(list(&actions), "title"), ["Show the numbers of Vivi"]);
    editor.result("workspace/executeCommand", actions[0]["command"].clone());
    assert_eq!(editor.client.heard.last().unwrap()["method"], "workspace/inlayHint/refresh");
    assert_eq!(hints(&mut editor), ["= 13, with effects 15"]);

    assert_eq!(pick(&mut editor, json!("Nobody"))["error"]["code"], -32602);
    pick(&mut editor, Value::Null);
    assert_eq!(hints(&mut editor), ["= 11"]);
}

#[test]
fn kinds_entries_effects_budgets_and_tests_have_hints() {
    let mut editor = Editor::new();
    editor.house(
        "amend kind spell { mp_cost = 2 * level }
         talent Wise { let half = defense / 4; defense += Str.base // 5 }
         amend choice talents { budget = level + 1 }
         input age: Int
         older = age + 1
         test \"a\" for Vivi { expect defense == 14; expect Dex.mod == 3; expect legal }",
    );
    assert_eq!(hints(&mut editor), ["Fire 2, FireBall 8", "= 5/2", "= 2", "= 2", "= ?", "✓", "✗ left side: 2", "✓"]);
}

#[test]
fn a_formula_that_does_not_count_claims_no_value() {
    let mut editor = Editor::new();
    assert_eq!(hints(editor.house("pace = 2 * 3\namend pace = previous + 1\nrun = 4 * pase")), ["amended to 7", "= 7"]);
}

#[test]
fn the_examples_of_a_book_can_be_picked() {
    let project = Project::new()
        .file("mine/book.rules", "book mine\ninput age: Int = 1")
        .file("mine/examples/elder.rules", "use mine\ncharacter Elder { age = 80 }");
    let mut editor = Editor::on(project);
    editor.open("house.rules", "use \"mine\"\nmonths = age * 12\ncharacter Child { age = 5 }");
    let file = editor.at["textDocument"].clone();
    assert_eq!(
        editor.result("rules/characters", file.clone()),
        json!({ "characters": ["Child", "Elder"], "current": "Child" })
    );
    assert_eq!(hints(&mut editor), ["= 60"]);
    pick(&mut editor, json!("Elder"));
    assert_eq!(editor.result("rules/characters", file)["current"], "Elder");
    assert_eq!(hints(&mut editor), ["= 960"]);
}

#[test]
fn a_function_on_dice_is_offered_and_says_what_it_does() {
    let mut editor = Editor::new();
    assert_holds(hover(editor.house("x = succ$0esses(7d10, 8..)")), &["again = faces", "How many of the dice"]);
    assert_holds(hover(editor.house("x = chance($0p[1] > 3 for p in pool(2d6))")), &["p: [Int]"]);
    let offers = editor.house("x = chance(true for p in $0").ask("completion", json!({}));
    assert_holds(offers["items"].to_string(), &["pool(dice)", "highest first"]);
}
