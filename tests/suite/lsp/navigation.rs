//! Definitions, references, symbols and semantic tokens.

use super::*;

fn definition(editor: &mut Editor, text: &str) -> String {
    let location = editor.house(text).ask("definition", json!({}));
    editor.place(&location)
}

#[test]
fn a_name_leads_to_its_declaration() {
    let mut editor = Editor::new();
    assert_eq!(definition(&mut editor, "amend defense$0 = 1"), "game.rules:27:1");
    assert_eq!(definition(&mut editor, "x = $0FireBall"), "game.rules:17:5");
    assert_eq!(definition(&mut editor, "x = double(am$0ount = 2)"), "game.rules:28:11");
    assert_eq!(definition(&mut editor, "x = let a = 1 then let a = 2 then a$0"), "house.rules:2:24");
    assert_eq!(definition(&mut editor, "use \"ga$0me.rules\""), "game.rules:1:1");
}

#[test]
fn a_bundled_book_opens_as_a_read_only_file_that_the_server_knows() {
    let mut editor = Editor::new();
    let location = editor.open("house.rules", "use gamma\nx = def$0ense").ask("definition", json!({}));
    let (uri, line) = (location["uri"].as_str().unwrap(), location["range"]["start"]["line"].as_u64().unwrap());
    let path = uri.strip_prefix(&editor.uri("")).unwrap();
    let text = editor.saved(path);
    assert!(path.starts_with(".cache/rules/books-") && text.lines().nth(line as usize).unwrap().starts_with("defense"));
    assert!(editor.project.path().join(path).metadata().unwrap().permissions().readonly());

    editor.open_uri(uri, &text).at["position"] = location["range"]["start"].clone();
    assert!(editor.diagnostics(path).is_empty());
    let uses = editor.ask("references", json!({ "context": { "includeDeclaration": false } }));
    assert!(list(&uses).iter().any(|location| editor.place(location) == "house.rules:2:5"), "{uses}");
}

#[test]
fn references_reach_closed_files_that_use_the_book() {
    let project = Project::new()
        .file("game.rules", GAME)
        .file("party/my hero.rules", "use \"../game.rules\"\nx = defense")
        .file("other.rules", "defense = 1");
    let mut editor = Editor::on(project);
    editor.open("game.rules", &GAME.replace("defense = 10", "def$0ense = 10"));
    let uses = editor.ask("references", json!({ "context": { "includeDeclaration": true } }));
    let places: Vec<_> = list(&uses).iter().map(|location| editor.place(location)).collect();
    assert_eq!(places, ["game.rules:21:17", "game.rules:27:1", "party/my%20hero.rules:2:5"]);
    assert_eq!(
        editor.ask("documentHighlight", json!({})),
        json!([{ "range": range(20, 16, 23) }, { "range": range(26, 0, 7) }])
    );
}

#[test]
fn symbols_outline_a_file_and_are_found_by_their_letters() {
    let mut editor = Editor::new();
    let outline =
        editor.house("amend kind spell { mp_cost = 1 }\n= =\ntest \"works\" {}").ask("documentSymbol", json!({}));
    assert_eq!(each(list(&outline), "name"), ["spell", "works"]);
    assert_eq!([&outline[0]["detail"], &outline[0]["children"][0]["name"]], ["amend kind", "mp_cost"]);
    let found = editor.result("workspace/symbol", json!({ "query": "fball" }));
    assert_eq!((list(&found).len(), editor.place(&found[0]["location"])), (1, "game.rules:17:5".into()));
}

#[test]
fn semantic_tokens_say_what_each_name_is() {
    let tokens = Editor::new().house("spell Ice {\n  level = double(defense) }").ask("semanticTokens/full", json!({}));
    let (kind, entry, value, field, function) = (0, 1, 2, 3, 5);
    let expected =
        [[1, 0, 5, kind, 0], [0, 6, 3, entry, 1], [1, 2, 5, field, 0], [0, 8, 6, function, 0], [0, 7, 7, value, 0]];
    assert_eq!(tokens["data"], json!(expected.concat()));
}
