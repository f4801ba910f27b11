//! The editor's folders, and the search in them.

use super::*;

#[test]
fn references_and_renames_follow_the_folders_that_come_and_go() {
    let (mut editor, elsewhere) = (Editor::new(), Project::new());
    let text = format!("use \"{}/game.rules\"\nx = defense", editor.project.path().display());
    let elsewhere = elsewhere.file("Our Table/More.RULES", text);
    let folder = json!([{ "uri": format!("file://{}/Our%20Table", elsewhere.path().display()), "name": "Ours" }]);
    let file = format!("{}/More.RULES", folder[0]["uri"].as_str().unwrap());
    editor.open("game.rules", &GAME.replace("defense = 10", "$0defense = 10"));
    for (added, removed, is_reached) in
        [(&json!([]), &json!([]), false), (&folder, &json!([]), true), (&json!([]), &folder, false)]
    {
        let event = json!({ "event": { "added": added, "removed": removed } });
        editor.client.notify("workspace/didChangeWorkspaceFolders", event);
        let uses = editor.ask("references", json!({ "context": { "includeDeclaration": false } }));
        assert_eq!(each(list(&uses), "uri").contains(&file), is_reached, "{uses}");
        assert_eq!(editor.ask("rename", json!({ "newName": "guard" }))["changes"][&file].is_array(), is_reached);
    }
}

#[test]
fn the_search_finds_the_names_of_the_bundled_books_that_are_used() {
    let mut editor = Editor::on(Project::new().file("house.rules", "use std.d20\nmy_good_save = 1\ngood_saves = 2"));
    let found = editor.result("workspace/symbol", json!({ "query": "good_save" }));
    assert_eq!(each(list(&found), "name")[..3], ["good_save", "good_saves", "my_good_save"]);
    let place = editor.place(&found[0]["location"]);
    let (path, line) =
        (place.split(':').next().unwrap(), found[0]["location"]["range"]["start"]["line"].as_u64().unwrap());
    assert!(editor.saved(path).lines().nth(line as usize).unwrap().starts_with("fn good_save"), "{place}");
    assert_eq!(editor.result("workspace/symbol", json!({ "query": "std.d20" }))[0]["name"], "std.d20");
    assert_eq!(editor.result("workspace/symbol", json!({ "query": "BlackMage" })), json!([]));
}
