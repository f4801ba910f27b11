//! What a player's link can reach: its own character, and of the others the values that its sheet reads.

use serde_json::{Value, json};

use super::{GAME, Table, between, character, eventually, hurt, project, set, words};
use crate::support::Project;

/// What only Bob's file and the game master know. Ada's sheet reads his defense, and that comes to 6,810.
const SECRETS: [&str; 5] = ["7777", "6800", "Cursed", "Dragon", "9999"];

fn with_secrets() -> Project {
    let bob = "Bob {\n  toughness = 7777\n  conditions = [Cursed]\n}\ncharacter Dragon { toughness = 9999 }";
    (project().file("party/bob.rules", character(bob) + "condition Cursed { defense += toughness - 977 }\n"))
        .file("plot.rules", "use \"game.rules\"\ncharacter Lich { toughness = 9999 }\n")
}

#[track_caller]
fn assert_discreet(table: &Table, answer: &str) {
    let folder = table.project.path().file_name().unwrap().to_str().unwrap();
    // Ids and times are numbers too.
    let text = words(answer);
    assert!(SECRETS.iter().all(|secret| !text.contains(secret)) && !answer.contains(folder), "{answer}");
}

/// The explanation of every value on a sheet.
fn explanations(table: &Table, path: &str) -> String {
    let sheet = table.sheet(path, "", json!({}), Value::Null).unwrap();
    let cells = sheet.split("popovertarget=\"why-").skip(1).map(|rest| rest.split('"').next().unwrap());
    cells.map(|cell| table.post(&format!("{path}explain"), "", &json!({ "cell": cell, "unrolled": true })).1).collect()
}

#[test]
fn an_explanation_stops_at_the_value_that_is_read() {
    let more = "fn doubled() = 2 * toughness // 1000\nfelt = (friend?.Prone.weight ?? 0) + 1\n\
                is_tough = toughness > 100\n\
                section More { show friend?.doubled(), felt, if friend?.is_tough ?? false then 1 else 2 }\n\
                section Friends { show [f for f in friend]: defense, is_tough }\n";
    let game = GAME.replace("kind condition\n", "kind condition { weight: Int = toughness // 1000 }\n");
    let table = Table::shared(with_secrets().file("game.rules", game + more));
    let [of_the_game_master, of_the_player] =
        [&table.sheet_of("Ada"), &table.links["Ada"]].map(|it| explanations(&table, it));
    assert!(["7777", "Cursed"].iter().all(|secret| of_the_game_master.contains(secret)), "{of_the_game_master}");
    assert!(words(&of_the_player).contains("6810 Bob's Defense"), "{}", words(&of_the_player));
    assert_discreet(&table, &of_the_player);
    assert!(!of_the_player.contains("bob.rules:"));
}

#[test]
fn only_a_character_that_the_file_names_can_be_chosen() {
    let table = Table::shared(with_secrets());
    let (ada, before) = (&table.links["Ada"], table.file("party/ada.rules"));
    let form = table.sheet(ada, "", json!({ "playing": true, "tray": { "action": { "name": "watch" } } }), Value::Null);
    assert_eq!(words(between(&form.unwrap(), "</legend>", "</fieldset>")), "Bob");
    assert_discreet(&table, &table.sheet(ada, "", json!({}), Value::Null).unwrap());
    for other in ["Dragon from \"bob.rules\"", "Dragon", "Wolf from \"foes/wolf.rules\"", "Lich from \"../plot.rules\""]
    {
        let watch = json!({ "do": "act", "action": "watch", "arguments": { "whom": other } });
        for change in [set("rival", other), watch] {
            assert_eq!(table.play(ada, "", change).unwrap_err().0, 422, "{other}");
        }
    }
    assert_eq!(table.file("party/ada.rules"), before);
    table.play(ada, "", set("rival", "Bob from \"bob.rules\"")).unwrap();
    assert_eq!(table.value("ada", "rival?.name"), "Bob");
}

#[test]
fn what_is_typed_reads_nothing() {
    let table = Table::shared(with_secrets());
    // Bob shares his file with the dragon, so a formula could name that without a `from`.
    let (bob, shout) =
        (&table.links["Bob"], |arguments| json!({ "do": "act", "action": "shout", "arguments": arguments }));
    for formula in
        ["Dragon.toughness", "(Lich from \"../plot.rules\").toughness", "toughness", "count(\"{Dragon.hp}\")"]
    {
        for change in [set("share", formula), shout(json!({ "words": "Ho", "force": formula }))] {
            let (status, refusal) = table.play(bob, "", change).unwrap_err();
            assert!(status == 422 && refusal.contains(" is not a "), "{refusal}");
        }
    }
    for text in
        ["{Dragon.toughness}", "\\{Dragon.toughness}", "”{Dragon.toughness}“", "\"\n}\nuse \"../plot.rules\"\n#"]
    {
        for change in [set("motto", text), shout(json!({ "words": text })), json!({ "do": "rename", "name": text })] {
            let answer = table.play(bob, "", change).unwrap();
            assert!(!words(&answer).contains("9999"), "{answer}");
        }
    }
    table.play(bob, "", set("share", "1/3 + 1")).unwrap();
    let said = table.play(bob, "", shout(json!({ "words": "Ho", "force": "4d6kh3 + 1" }))).unwrap();
    assert!(said.contains("Ho 4d6kh3 + 1") && said.contains("4/3"), "{said}");
}

#[test]
fn errors_show_no_text_of_any_file() {
    let table = Table::shared(with_secrets());
    let (ada, bob) = (&table.links["Ada"], table.file("party/bob.rules"));
    let everything = || {
        let screens =
            [json!({}), json!({ "playing": true })].map(|view| table.sheet(ada, "", view, Value::Null).unwrap());
        screens.concat() + &explanations(&table, ada) + &table.get(ada).1
    };
    let lookup = "defense += secrets[toughness].value";
    table.write(
        "party/bob.rules",
        &(bob.replace("defense += toughness - 977", lookup) + "table secrets {\n| key | value |\n| 1 | 2 |\n}\n"),
    );
    eventually(|| everything().contains("sheet has an error"));
    assert_discreet(&table, &everything());
    let of_bob = table.sheet(&table.links["Bob"], "", json!({}), Value::Null).unwrap();
    assert!(words(&of_bob).contains("has no row for 7777"), "{}", words(&of_bob));

    table.write("party/bob.rules", &bob.replace("character Bob", "character Robert"));
    eventually(|| everything().contains("A file has an error."));
    assert!(table.contents().contains("There is no character `Bob`"));
    let refusal = table.play(ada, "", hurt(1)).unwrap_err().1;
    assert_discreet(&table, &(everything() + &refusal));
    assert!(!everything().contains("Robert"));
}

#[test]
fn a_link_does_not_follow_its_file_to_another_character() {
    let table = Table::shared(project());
    let (link, wolf) = (&table.links["Wolf"], table.file("party/foes/wolf.rules"));
    table.write("party/foes/wolf.rules", &wolf.replace("Wolf", "Dragon"));
    assert_eq!(
        table.play(link, "", Value::Null).unwrap_err(),
        (410, "This character is not in the party at present.".into())
    );
    eventually(|| table.card("Wolf").is_empty() && table.card("Dragon").contains("8 of 8"));
    table.write("party/foes/wolf.rules", &wolf);
    eventually(|| table.play(link, "", Value::Null).is_ok());
}

#[test]
fn a_link_has_none_of_the_game_masters_routes_and_no_way_to_other_files() {
    let table = Table::shared(project());
    let (ada, bob) = (&table.links["Ada"], table.id("Bob"));
    for path in ["party".into(), format!("sheets/{bob}/"), format!("../sheets/{bob}/"), "assets/../../bob.rules".into()]
    {
        assert_eq!(table.get(&format!("{ada}{path}")).0, 404, "{path}");
    }
    assert_eq!(table.post(&format!("{ada}deed"), "", &json!({ "do": "change", "each": { &bob: hurt(1) } })).0, 404);
    assert_eq!(table.post(&format!("{ada}form"), "", &json!({ "form": "links", "of": bob })).0, 404);
    let plain = ["revert", "restore", "discard", "put_back", "clear_log"].map(|verb| json!({ "do": verb }));
    for change in
        plain.into_iter().chain([json!({ "do": "save", "name": "x" }), json!({ "do": "open", "character": "Bob" })])
    {
        assert_eq!(table.play(ada, "", change.clone()).unwrap_err().0, 403, "{change}");
    }
    assert!(!table.project.path().join("party/x.rules").exists());
}
