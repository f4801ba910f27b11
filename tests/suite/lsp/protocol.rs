//! The life of the server, and what the specification says about bad messages and positions.

use std::io::Write;

use super::*;

fn uninitialized() -> Client {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_rules"));
    command.args(["lsp", "--stdio"]);
    Client::start(command)
}

fn error_code(response: Value) -> i64 {
    response["error"]["code"].as_i64().unwrap_or_else(|| panic!("{response} is no error"))
}

#[test]
fn requests_are_refused_before_initialize_and_after_shutdown() {
    let mut client = uninitialized();
    let document = json!({ "uri": "untitled:1", "languageId": "rules", "version": 1, "text": "x = y" });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    assert_eq!(error_code(client.request("shutdown", Value::Null)), -32002);
    assert_eq!(error_code(client.request("initialize", json!([]))), -32602);
    let greeting = client.request("initialize", json!({ "capabilities": {} }));
    assert_eq!(greeting["result"]["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(error_code(client.request("initialize", json!({ "capabilities": {} }))), -32600);
    assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(error_code(client.request("workspace/symbol", json!({ "query": "" }))), -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(0));
    assert_eq!(client.heard, [] as [Value; 0], "the early notification is dropped");
}

#[test]
fn leaving_without_a_shutdown_is_a_failure() {
    let mut client = uninitialized();
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
    assert_eq!(uninitialized().server.wait().unwrap().code(), Some(1), "the input ends");
}

#[test]
fn bad_messages_get_their_errors_and_the_server_goes_on() {
    let mut editor = Editor::new();
    editor.house("x = def$0ense");
    let client = &mut editor.client;
    assert_eq!(error_code(client.request("textDocument/dance", json!({}))), -32601);
    assert_eq!(error_code(client.request("$/dance", json!({}))), -32601);
    assert_eq!(error_code(client.request("textDocument/hover", json!({ "position": "here" }))), -32602);
    assert_eq!(error_code(client.request("workspace/executeCommand", json!({ "command": "dance" }))), -32602);
    let bodies = [
        ("{\"id\": 1,", Value::Null, -32700),
        ("", Value::Null, -32700),
        ("[]", Value::Null, -32600),
        (r#"{"jsonrpc": "2.0", "id": "a", "method": 3}"#, json!("a"), -32600),
        (r#"{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}"#, Value::Null, -32600),
    ];
    for (body, id, code) in bodies {
        client.send(&[body]);
        let response = client.response();
        assert_eq!((response.get("id").cloned(), error_code(response)), (Some(id), code), "{body}");
    }
    client.server.stdin.as_mut().unwrap().write_all(b"Content-Length: many\r\n\r\n{}").unwrap();
    assert_eq!(error_code(client.response()), -32700);
    client.notify("textDocument/didChange", json!({ "textDocument": 3 }));
    client.notify("textDocument/dance", json!({}));
    client.notify("$/cancelRequest", json!({ "id": 12345 }));
    assert_eq!(editor.ask("hover", json!({}))["range"], range(1, 4, 11));
}

#[test]
fn a_cancelled_request_is_answered_once() {
    let mut editor = Editor::new();
    editor.open("house.rules", "use gamma\nx = $0");
    let request = |id| json!({ "jsonrpc": "2.0", "id": id, "method": "textDocument/completion", "params": editor.at });
    let cancel = json!({ "jsonrpc": "2.0", "method": "$/cancelRequest", "params": { "id": "second" } });
    let messages = [request("first"), request("second"), cancel];
    editor.client.send(&messages);
    assert!(editor.client.response()["result"]["items"].is_array());
    let second = editor.client.response();
    assert_eq!((second["id"].clone(), error_code(second)), (json!("second"), -32800));
    assert_eq!(editor.result("shutdown", Value::Null), Value::Null);
}

#[test]
fn positions_follow_the_negotiated_encoding() {
    // Before `nope` stand 10 ASCII characters, `é` and an emoji.
    for (offered, column) in [(json!(null), 13), (json!(["utf-8", "utf-16"]), 16), (json!(["utf-7", "utf-32"]), 12)] {
        let mut editor = Editor::with(Project::new(), json!({ "general": { "positionEncodings": offered } }));
        editor.open("a.rules", "a = 1\r\nb = 2\ré \"🎲\" = 1 + nope");
        assert_eq!(editor.diagnostics("a.rules")[0]["range"], range(2, column, column + 4), "{offered}");
        editor.edit("a.rules", range(2, column, 999), "b");
        assert_eq!(editor.diagnostics("a.rules"), [] as [Value; 0]);
    }
}

#[test]
fn every_request_is_answered_wherever_a_file_breaks_off() {
    let mut editor = Editor::on(Project::new());
    let text = format!("{GAME}test \"é\" for Vivi {{ expect \"{{[x.mod for x in all(ability)]}}\" == \"\" }}");
    for (end, _) in text.char_indices().step_by(7) {
        editor.open("a.rules", &format!("{}$0", &text[..end]));
        for method in [
            "hover",
            "signatureHelp",
            "completion",
            "definition",
            "documentHighlight",
            "documentSymbol",
            "semanticTokens/full",
        ] {
            editor.ask(method, json!({}));
        }
        editor.ask("inlayHint", whole_file());
    }
}
