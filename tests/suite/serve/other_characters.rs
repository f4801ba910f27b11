//! A sheet that reads a character in another file.

use std::fs;

use serde_json::Value;

use super::{GAME, HERO, Server, set};

const ANN: &str = "use \"game.rules\"\ncharacter Ann { Str.base = 5 }\n";

#[test]
fn another_character_is_followed_and_can_be_picked_from_a_menu() {
    let hero = HERO.replace("  level", "  friend = Ann from \"ann.rules\"\n  level");
    let server = Server::start_by(|project| {
        let more =
            "input friend: character?\ninput rival: character?\nsection Help { show 100 + (friend?.might ?? 0) }\n";
        for (file, text) in
            [("game.rules", &format!("{GAME}{more}")), ("hero.rules", &hero), ("ann.rules", &ANN.into())]
        {
            fs::write(project.path().join(file), text).unwrap();
        }
        project.command(&["serve", "hero.rules", "--port", "0"])
    });
    assert!(server.change(None, Value::Null).contains(">105</button>"));
    server.write("ann.rules", &ANN.replace('5', "17"));
    assert!(server.change(None, Value::Null).contains(">117</button>"));
    assert_eq!(server.try_change(Some(1), set("rival", "Zed from \"zed.rules\"")).0, 422);
    assert!(server.change(Some(1), set("rival", "Ann from \"ann.rules\"")).contains(">Ann</option>"));
    assert!(server.saved().contains("rival = Ann from \"ann.rules\""));
}
