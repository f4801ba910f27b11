//! Whatever happens on the disk, Save writes what is shown, and there is a way to go on.

use std::fs;

use serde_json::{Value, json};

use super::{GAME, HERO, Server, set};

const ANN: &str = "\ncharacter Ann { Str.base = 5 }\n";

/// A server of Hero, who shares a file with Ann.
fn of_two(target: &str) -> Server {
    Server::start_by(|project| {
        fs::write(project.path().join("hero.rules"), format!("{HERO}{ANN}")).unwrap();
        project.command(&["serve", target, "--character", "Hero", "--port", "0"])
    })
}

#[test]
fn undo_and_redo_wait_while_a_house_rule_is_broken() {
    let server = Server::start(&["hero.rules", "--with", "house.rules"]);
    for score in ["13", "14"] {
        server.change(Some(1), set("Str.base", score));
    }
    server.change(None, json!({ "do": "undo" }));
    server.write("house.rules", "use \"game.rules\"\nfeat Parry { mihgt += 1 }\n");
    for deed in ["undo", "redo"] {
        let refused = (409, "Nothing can be changed until house.rules is mended.".into());
        assert_eq!(server.try_change(None, json!({ "do": deed })), refused);
    }
    assert!(server.change(None, Value::Null).contains(">17</button>"));
    assert_eq!(server.saved(), HERO.replace("12", "13"));
    server.write("house.rules", "use \"game.rules\"\n");
    server.change(None, json!({ "do": "redo" }));
    assert_eq!(server.saved(), HERO.replace("12", "14"));
}

#[test]
fn a_text_that_the_sheet_cannot_show_is_not_saved_as_a_copy() {
    let server = Server::start(&["hero.rules", "--with", "house.rules"]);
    server.write("house.rules", "mihgt += 1\n");
    server.write("hero.rules", &HERO.replace("12", "3"));
    assert!(server.change(None, Value::Null).contains(">16</button>"));
    assert_eq!(server.try_change(None, json!({ "do": "save", "name": "copy" })).0, 409);
    assert!(!server.project.path().join("copy.rules").exists());
}

#[test]
fn undo_leads_out_of_changes_that_a_book_no_longer_allows() {
    let server = Server::start(&["hero.rules"]);
    server.change(Some(1), set("Str.base", "15"));
    server.change(None, set("hurt", true));
    server.change(None, set("motto", "On"));
    server.write("game.rules", &GAME.replace("input hurt: Bool = false\n", ""));
    assert!(server.change(None, Value::Null).contains("hero.rules has an error"));
    assert!(!server.change(None, json!({ "do": "undo" })).contains("has an error"));
    assert_eq!(server.try_change(None, json!({ "do": "redo" })).0, 422);
    assert_eq!(server.saved(), HERO.replace("12", "15"));
}

#[test]
fn a_character_renamed_among_several_is_followed() {
    let server = of_two("hero.rules");
    let renamed = format!("{}{ANN}", HERO.replace("Hero", "Bob"));
    server.write("hero.rules", &renamed);
    server.change(Some(1), set("Str.base", "15"));
    assert_eq!(server.saved(), renamed.replace("12", "15"));
}

#[test]
fn a_rename_is_followed_through_an_error_and_past_unsaved_changes() {
    let server = of_two("hero.rules");
    let renamed = format!("{}{ANN}", HERO.replace("Hero", "Bob"));
    server.write("hero.rules", &renamed.replace("Bob {", "{"));
    assert!(server.change(None, Value::Null).contains("has an error"));
    server.write("hero.rules", &renamed);
    server.change(Some(1), set("Str.base", "15"));
    server.write("hero.rules", &renamed.replace("Bob", "Cid"));
    assert!(server.change(None, json!({ "do": "revert" })).contains("<h1>Cid</h1>"));
}

#[test]
fn a_removed_character_can_be_put_back_or_left_for_another() {
    let (server, alone) = (of_two("hero.rules"), format!("use \"game.rules\"\n{ANN}"));
    server.write("hero.rules", &alone);
    let page = server.change(Some(1), set("Str.base", "15"));
    assert!(page.contains("Hero is no longer in hero.rules") && page.contains("Open Ann"), "{page}");
    assert_eq!(server.try_change(None, json!({ "do": "save" })).0, 409);
    assert!(!server.change(None, json!({ "do": "put_back" })).contains("no longer"));
    let declaration = HERO.split_once('\n').unwrap().1.replace("12", "15");
    assert_eq!(server.file("hero.rules"), format!("{alone}{declaration}"));

    server.write("hero.rules", &alone);
    assert!(server.change(None, json!({ "do": "open", "character": "Ann" })).contains("<h1>Ann</h1>"));
    server.change(Some(1), set("Str.base", "7"));
    assert_eq!(server.saved(), alone.replace('5', "7"));
}

#[test]
fn a_deleted_file_can_be_written_again() {
    let server = Server::start(&["hero.rules"]);
    fs::remove_file(server.project.path().join("hero.rules")).unwrap();
    assert!(server.change(Some(1), set("Str.base", "15")).contains("Hero is no longer in hero.rules"));
    server.change(None, json!({ "do": "put_back" }));
    assert_eq!(server.file("hero.rules"), HERO.replace("12", "15"));
}

#[test]
fn a_character_is_followed_into_another_file_of_its_book() {
    let declaration = HERO.split_once('\n').unwrap().1;
    let server = Server::start_by(|project| {
        fs::create_dir(project.path().join("own")).unwrap();
        fs::write(project.path().join("own/book.rules"), GAME).unwrap();
        fs::write(project.path().join("own/a.rules"), declaration).unwrap();
        project.command(&["serve", "own", "--character", "Hero", "--port", "0"])
    });
    fs::rename(server.project.path().join("own/a.rules"), server.project.path().join("own/b.rules")).unwrap();
    server.change(Some(1), set("Str.base", "15"));
    server.change(None, json!({ "do": "save" }));
    assert_eq!(server.file("own/b.rules"), declaration.replace("12", "15"));
    fs::remove_file(server.project.path().join("own/b.rules")).unwrap();
    server.change(None, json!({ "do": "put_back" }));
    assert_eq!(server.file("own/b.rules"), declaration.replace("12", "15"));
}
