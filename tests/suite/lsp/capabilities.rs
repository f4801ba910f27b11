//! An editor gets only what it has declared.

use super::*;

const TYPO: &str = "armor = 4\ndefense = 10 + armour";

fn fixes(editor: &mut Editor) -> Value {
    editor
        .open("a.rules", TYPO)
        .ask("codeAction", json!({ "range": range(1, 17, 17), "context": { "diagnostics": [] } }))
}

#[test]
fn without_literals_a_fix_is_a_command_that_sends_its_edit() {
    let mut editor = Editor::with(Project::new(), json!({ "workspace": { "applyEdit": true } }));
    let command = fixes(&mut editor)[0].clone();
    assert_eq!(command.as_object().unwrap().keys().collect::<Vec<_>>(), ["title", "command", "arguments"]);
    editor.result("workspace/executeCommand", command);
    let asked = editor.client.heard.last().unwrap();
    assert_eq!(asked["method"], "workspace/applyEdit");
    assert_eq!(edited(TYPO, &asked["params"]["edit"]["changes"][editor.uri("a.rules")]), TYPO.replace("our", "or"));
}

#[test]
fn an_editor_that_declares_nothing_gets_the_oldest_forms() {
    let mut editor = Editor::with(Project::new(), json!({}));
    assert_eq!(fixes(&mut editor), json!([]));
    assert_eq!(editor.client.heard.len(), 1, "only the diagnostics: {:?}", editor.client.heard);
    assert!(editor.client.heard[0]["params"]["version"].is_null());
    editor.open("a.rules", "x = clamp($0)");
    assert_eq!(editor.ask("signatureHelp", json!({}))["signatures"][0]["parameters"][1], json!({ "label": "low" }));
    assert_eq!(editor.open("a.rules", "$0x = 1").ask("hover", json!({}))["contents"]["language"], "text");
    assert_eq!(editor.ask("semanticTokens/full", json!({}))["data"], json!([]));
}

#[test]
fn formats_token_types_and_marks_are_those_that_it_knows() {
    let document = json!({
        "hover": { "contentFormat": ["plaintext", "markdown"] },
        "codeAction": { "codeActionLiteralSupport": {} },
        "semanticTokens": { "tokenTypes": ["keyword", "variable"], "tokenModifiers": [] },
    });
    let mut editor = Editor::with(Project::new(), json!({ "textDocument": document }));
    let fix = fixes(&mut editor)[0].clone();
    assert!(fix["edit"].is_object() && fix.get("isPreferred").is_none(), "{fix}");
    assert_eq!(editor.open("a.rules", "kind k\n$0x = 1").ask("hover", json!({}))["contents"]["kind"], "plaintext");
    assert_eq!(editor.ask("semanticTokens/full", json!({}))["data"], json!([1, 0, 1, 0, 0]));
}
