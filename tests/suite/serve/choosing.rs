//! "Choose the rest for me".

use serde_json::json;

use super::{HERO, Server};

#[test]
fn the_rest_is_chosen_as_one_step_that_can_be_undone() {
    let server = Server::start(&["hero.rules"]);
    assert!(server.change(None, json!({ "do": "next" })).contains("Choose the rest for me"));
    server.change(Some(1), json!({ "do": "set", "input": "ability::Str.base", "value": "13" }));
    let before = server.saved();
    assert_eq!(before, HERO.replace("12", "13"));

    let page = server.change(None, json!({ "do": "choose_the_rest", "seed": 1 }));
    assert!(page.contains("Complete") && !page.contains("Choose the rest for me"));
    let after = server.saved();
    assert!(after.contains("Str.base = 13 # rolled") && after.contains("Cleave") && after.contains("Dodge"), "{after}");
    server.project.run(&["check", "hero.rules", "--deny-warnings"]).fine();

    server.change(None, json!({ "do": "undo" }));
    assert_eq!(server.saved(), before);
}

#[test]
fn a_character_who_breaks_a_rule_is_left_as_it_is() {
    let server = Server::start(&["hero.rules"]);
    server.change(Some(1), json!({ "do": "take", "choice": "feats", "pick": { "entry": "feat::Cleave" } }));
    let before = server.saved();
    let (status, refusal) = server.try_change(None, json!({ "do": "choose_the_rest", "seed": 1 }));
    assert!(status >= 400 && refusal.contains("cannot take Cleave"), "{refusal}");
    assert_eq!(server.saved(), before);
}
