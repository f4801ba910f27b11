//! Play is saved as it happens, and the log and unsaved changes outlast the server.

use std::fs;

use serde_json::{Value, json};

use super::{GAME, HERO, Server, set};

const PLAY: &str = "input wounds: Int now in 0.. = 0
action wound(amount: Int in 0..) { wounds += amount }
section Health { show 20 - wounds \"Life\" of 20, do wound }
";

fn start() -> Server {
    Server::start_by(|project| {
        fs::write(project.path().join("game.rules"), format!("{GAME}{PLAY}")).unwrap();
        project.command(&["serve", "hero.rules", "--port", "0"])
    })
}

/// The play screen with its log open, after a change.
#[track_caller]
fn play(server: &Server, change: Value) -> String {
    let draw = |request: Value| {
        let (status, body) = server.post("", &request.to_string());
        assert_eq!(status, 200, "{body}");
        serde_json::from_str::<Value>(&body).unwrap()["html"].as_str().unwrap().to_owned()
    };
    draw(json!({ "view": { "playing": true }, "change": change }));
    draw(json!({ "view": { "playing": true, "drawer": "log" } }))
}

fn wound(amount: &str) -> Value {
    json!({ "do": "act", "action": "wound", "arguments": { "amount": amount } })
}

#[test]
fn play_and_its_undoing_are_saved_at_once_and_the_log_stays_out_of_the_file() {
    let mut server = start();
    play(&server, wound("5"));
    play(&server, wound("2"));
    assert!(server.file("hero.rules").contains("now { wounds = 7 }"));
    play(&server, json!({ "do": "undo" }));
    assert!(server.file("hero.rules").contains("now { wounds = 5 }"));
    server.change(None, json!({ "do": "undo" }));
    assert_eq!(server.file("hero.rules"), HERO);
    server.restart(&["hero.rules"]);
    let page = play(&server, Value::Null);
    assert!(page.contains("Wound (5)") && page.contains("Undid “Wound (2)”") && !page.contains("never saved"));
    play(&server, json!({ "do": "clear_log" }));
    server.restart(&["hero.rules"]);
    assert!(!play(&server, Value::Null).contains("Wound (5)"));
}

#[test]
fn play_does_not_save_building_that_was_left_unsaved() {
    let server = start();
    server.change(Some(1), set("Str.base", "15"));
    assert!(play(&server, wound("5")).contains("Not saved"));
    assert_eq!(server.file("hero.rules"), HERO);
    let saved = server.saved();
    assert!(saved.contains("Str.base = 15") && saved.contains("wounds = 5"));
}

#[test]
fn unsaved_changes_are_offered_back_until_they_are_taken_or_discarded() {
    let mut server = start();
    for score in ["15", "16"] {
        server.change(Some(1), set("Str.base", score));
        server.restart(&["hero.rules"]);
    }
    let page = server.change(None, json!({ "do": "discard" }));
    assert!(page.contains("never saved") && page.contains(">16</button>"));
    let page = server.change(None, json!({ "do": "restore" }));
    assert!(!page.contains("never saved") && page.contains(">19</button>"));
    assert_eq!(server.saved(), HERO.replace("12", "15"));
    server.restart(&["hero.rules"]);
    assert!(!server.change(None, Value::Null).contains("never saved"));
}

#[test]
fn changes_that_are_brought_back_do_not_overwrite_a_newer_file() {
    let mut server = start();
    server.change(Some(1), set("Str.base", "15"));
    server.restart(&["game.rules"]);
    server.write("hero.rules", &HERO.replace("12", "3"));
    server.restart(&["hero.rules"]);
    let page = server.change(None, json!({ "do": "restore" }));
    assert!(page.contains(">19</button>") && page.contains("has changed on disk"));
    assert_eq!(server.try_change(None, json!({ "do": "save" })).0, 409);
}

#[test]
fn a_character_that_never_had_a_file_is_offered_back_too() {
    let mut server = Server::start(&["game.rules"]);
    server.change(Some(1), json!({ "do": "rename", "name": "Ann" }));
    server.restart(&["game.rules"]);
    assert!(server.change(None, json!({ "do": "restore" })).contains("<h1>Ann</h1>"));
    server.change(None, json!({ "do": "save", "name": "ann" }));
    server.restart(&["game.rules"]);
    assert!(!server.change(None, Value::Null).contains("never saved"));
}

#[test]
fn play_that_cannot_be_saved_says_so_and_is_kept() {
    let server = start();
    let path = server.project.path().join("hero.rules");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let page = play(&server, wound("5"));
    assert!(page.contains("hero.rules cannot be written: it is read-only") && page.contains("<b>15</b>"));
}

#[test]
fn what_an_earlier_release_has_kept_is_read() {
    let mut server = start();
    let hero = server.project.path().join("hero.rules").canonicalize().unwrap();
    let number = crc32fast::hash(format!("{}\n", hero.display()).as_bytes());
    let folder = server.project.state().join(format!("rules/Hero-{number:08x}"));
    fs::create_dir_all(&folder).unwrap();
    for kept in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/kept")).unwrap().map(Result::unwrap) {
        fs::copy(kept.path(), folder.join(kept.file_name())).unwrap();
    }
    server.restart(&["hero.rules"]);
    assert!(play(&server, json!({ "do": "restore" })).contains("Fire deals 9."));
    assert_eq!(server.saved(), HERO.replace("12", "17"));
}
