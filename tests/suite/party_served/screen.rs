//! The game master's screen.

use serde_json::{Value, json};

use super::{GAME, Table, character, eventually, hurt, project, words};

#[test]
fn every_character_has_a_card_and_a_sheet() {
    let table = Table::unshared(project());
    assert_eq!(table.screen, "/");
    assert_eq!(table.card("Ada"), "Ada ⋯ Hit points 20 of 20 10 Defense 15 Courage");
    assert_eq!(table.card("Wolf"), "Wolf ⋯ Hit points 8 of 8 10 Defense 2 Courage");
    let (status, page) = table.get(&table.sheet_of("Wolf"));
    assert!(status == 200 && page.contains("<title>Wolf</title>") && page.contains("href=\"../../\""), "{page}");
    assert!(!table.contents().contains("Links"));
    assert_eq!(table.get("/sheets/00000000/").0, 410);
    assert_eq!(table.get("/deed").0, 405);
    assert_eq!(table.get("/party/ada.rules").0, 404);
}

#[test]
fn one_action_is_done_for_several_and_undone_for_all() {
    let table = Table::unshared(project());
    let [ada, bob, wolf] = ["Ada", "Bob", "Wolf"].map(|title| table.id(title));
    table.deed("1", json!({ "do": "change", "each": { &wolf: hurt(8) } })).unwrap();
    let fireball = json!({ "do": "change", "each": { &ada: hurt(12), &bob: hurt(6), &wolf: hurt(12) } });
    assert_eq!(
        table.deed("2", fireball).unwrap(),
        "Take damage Ada Hit points 20 → 8 of 20 Bob Hit points 30 → 24 of 30 Wolf Refused. It is down Undo Close"
    );
    assert_eq!(["ada", "bob", "foes/wolf"].map(|file| table.value(file, "hp")), ["8", "24", "0"]);
    assert!(table.file("party/ada.rules").contains("# since school"));

    table.play(&table.sheet_of("Bob"), "", hurt(1)).unwrap();
    let undone = table.deed("3", json!({ "do": "undo", "request": "2", "of": [ada, bob] })).unwrap();
    assert!(undone.contains("Bob Something else has happened since, so that was not undone."), "{undone}");
    assert_eq!(["ada", "bob"].map(|file| table.value(file, "hp")), ["20", "23"]);
}

#[test]
fn a_condition_shows_on_its_card_and_on_that_of_one_who_reads_it() {
    let table = Table::unshared(project());
    let bob = table.id("Bob");
    let (_, form) = table.post("/form", "", &json!({ "form": "state", "choice": "conditions", "of": [bob] }));
    assert_eq!(words(&form), "Conditions Close For Bob. Hidden Prone");
    let take = json!({ "do": "take", "choice": "conditions", "pick": { "entry": "condition::Hidden" } });
    table.deed("1", json!({ "do": "change", "each": { &bob: take } })).unwrap();
    assert!(table.card("Bob").ends_with("13 Defense 7 Courage Hidden ×"), "{}", table.card("Bob"));
    eventually(|| table.card("Ada").contains("18 Courage"));
}

#[test]
fn copies_get_the_next_numbers_and_can_be_taken_out_again() {
    let table = Table::unshared(project());
    let copy =
        |request, title, count| table.deed(request, json!({ "do": "copy", "of": table.id(title), "count": count }));
    copy("1", "Wolf", 2).unwrap();
    copy("1", "Wolf", 2).unwrap();
    table.play(&table.sheet_of("Wolf 2"), "", hurt(3)).unwrap();
    copy("2", "Wolf 2", 1).unwrap();
    let files = ["wolf", "wolf_2", "wolf_3", "wolf_4"];
    assert_eq!(files.map(|file| table.value(&format!("foes/{file}"), "hp")), ["8", "5", "8", "5"]);
    assert_eq!(table.card("Wolf 5"), "");
    assert_eq!(copy("3", "Wolf", 21).unwrap_err(), "The number of copies is from 1 to 20.");

    let (text, remove) =
        (table.file("party/foes/wolf_2.rules"), |title| json!({ "do": "remove", "character": table.id(title) }));
    table.deed("4", remove("Wolf 2")).unwrap();
    assert_eq!((table.card("Wolf 2"), table.file("party/foes/.removed/wolf_2.rules")), (String::new(), text));
    assert_eq!(table.deed("5", remove("Bob")).unwrap_err(), "Ada reads the file of Bob, which has to stay.");
    table.write("party/ada.rules", &character("Ada {}"));
    eventually(|| table.card("Ada").ends_with(" 5 Courage"));
    table.deed("6", remove("Bob")).unwrap();
    assert_eq!(table.project.run(&["check", "party"]).status, 0);
}

#[test]
fn characters_of_one_file_are_changed_together_and_copied_apart() {
    let both = character("Imp { friend = Ogre }\n\ncharacter Ogre { toughness = 50 }");
    let table = Table::unshared(project().file("party/monsters.rules", both));
    let [imp, ogre] = ["Imp", "Ogre"].map(|title| table.id(title));
    for turn in 0..5 {
        table.deed(&turn.to_string(), json!({ "do": "change", "each": { &imp: hurt(1), &ogre: hurt(2) } })).unwrap();
    }
    table.deed("copy", json!({ "do": "copy", "of": imp, "count": 1 })).unwrap();
    assert!(table.card("Imp").contains("15 of 20") && table.card("Ogre").contains("40 of 50"));
    assert_eq!(table.value("imp_2", "[hp, friend?.hp ?? 0]"), "[15, 40]");
    assert!(table.deed("out", json!({ "do": "remove", "character": ogre })).unwrap_err().contains("in an editor"));
}

#[test]
fn the_screen_follows_the_folder_and_the_books() {
    let table = Table::unshared(project());
    table.write("party/cat.rules", &character("Cat \"<Cat>\" { toughness = 3 }"));
    eventually(|| table.card("&lt;Cat&gt;").contains("3 of 3"));
    table.write("game.rules", &GAME.replace("defense = 10", "defense = 10 +"));
    eventually(|| table.card("Wolf").contains("game.rules has an error. Hit points 8 of 8"));
    let refused = table.deed("1", json!({ "do": "change", "each": { table.id("Wolf"): hurt(1) } })).unwrap();
    assert!(refused.contains("Nothing can be changed until game.rules is mended."), "{refused}");
    table.write("game.rules", &GAME.replace("defense = 10", "defense = 11"));
    eventually(|| table.card("Wolf").contains("11 Defense"));
    std::fs::remove_file(table.project.path().join("party/cat.rules")).unwrap();
    eventually(|| !table.contents().contains("Cat"));
}

#[test]
fn house_rules_reach_those_who_play_their_game() {
    let project = project().file("house.rules", "use \"game.rules\"\namend defense = previous + 4\n");
    let other = "input vigor: Int = 9\nsection All { show vigor, vigor + 1 \"More\" }\ncharacter Stranger {}\n";
    let table = Table::start(project.file("party/stranger.rules", other), &["--with", "house.rules"]);
    assert!(table.card("Wolf").contains("14 Defense"));
    assert!(!words(&table.play(&table.sheet_of("Stranger"), "", Value::Null).unwrap()).contains("Defense"));
}

#[test]
fn what_is_no_party_or_is_served_already_is_refused() {
    let table = Table::unshared(project());
    for (arguments, message) in [
        (&["party"][..], "error: party is served already"),
        (&["party", "--set", "damage = 1"], "are for one character"),
        (&["party", "--with", "lost.rules"], "lost.rules"),
        (&["party/ada.rules", "--share"], "`--share` is for a whole folder of characters"),
        (&["party", "--character", "Ada", "--share"], "`--share` is for a whole folder of characters"),
        (&["party", "--address", "127.0.0.1"], "--share"),
    ] {
        let output = table.project.run(&[&["serve", "--port", "0"], arguments].concat());
        assert!(output.status != 0 && output.stderr.contains(message), "{arguments:?}: {output:?}");
    }
}
