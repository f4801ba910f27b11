//! Several people at once, requests that are sent again, a server that is killed, and whose change an undo takes back.

use std::{
    fs,
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread,
};

use serde_json::{Value, json};

use super::{GAME, Table, eventually, hurt, project, set, words};

fn named(request: impl std::fmt::Display) -> String {
    format!("\r\nIdempotency-Key: {request}")
}

fn journal_of(table: &Table) -> std::path::PathBuf {
    fs::read_dir(table.project.state().join("rules")).unwrap().next().unwrap().unwrap().path().join("journal.jsonl")
}

/// A party in which nobody goes down.
fn tireless() -> Table {
    Table::shared(project().file("game.rules", GAME.replace("require hp > 0 else \"It is down\"; ", "")))
}

#[test]
fn two_people_who_hurt_one_character_both_count_and_each_request_once() {
    let table = tireless();
    let paths = [(table.links["Bob"].clone(), 1), (table.sheet_of("Bob"), 100)];
    thread::scope(|scope| {
        for (path, amount) in paths.iter().chain(&paths) {
            scope.spawn(|| (0..15).for_each(|turn| drop(table.play(path, &named(turn), hurt(*amount)).unwrap())));
        }
    });
    assert_eq!(table.value("bob", "damage"), "1515");
}

#[test]
fn a_request_that_is_sent_again_gets_its_first_answer_also_from_the_next_server() {
    let mut table = Table::shared(project());
    let (ada, sheet) = (table.links["Ada"].clone(), table.play(&table.links["Ada"], "", Value::Null).unwrap());
    let roll = json!({ "do": "roll", "cell": super::between(&sheet, "&quot;cell&quot;:&quot;", "&") });
    let changes = [hurt(5), roll, json!({ "do": "undo" }), hurt(3)];
    let trays = |table: &Table| {
        let answers = changes.iter().enumerate().map(|(turn, it)| table.play(&ada, &named(turn), it.clone()).unwrap());
        answers.map(|html| words(super::between(&html, "id=\"tray-title\">", "</section>"))).collect::<Vec<_>>()
    };
    let first = trays(&table);
    assert_eq!(trays(&table), first);
    table.restart();
    table.restart();
    assert_eq!(trays(&table), first);
    assert_eq!((table.value("ada", "damage"), table.log(&ada).matches("Take damage").count()), ("3".into(), 3));
}

#[test]
fn the_links_and_the_journal_of_the_first_release_still_hold() {
    let mut table = Table::shared(project());
    table.kill();
    let kept: Value = serde_json::from_str(include_str!("../../frozen/kept/party.json")).unwrap();
    for (name, text) in kept.as_object().unwrap() {
        fs::write(journal_of(&table).with_file_name(name), text.as_str().unwrap()).unwrap();
    }
    table.restart();
    assert_eq!(table.links["Bob"], "/e24a34fb5d1a56816b8cd6236aefc87d/");
    table.play(&table.links["Bob"], &named("first"), hurt(5)).unwrap();
    assert_eq!(table.value("bob", "damage"), "0");
    let log = table.log(&table.links["Bob"]);
    assert!(log.contains("Take damage (5)") && log.contains("A hit for 41, with 25 left."), "{log}");
}

/// Puts the files as they are when a server is killed between the journal's line and the renaming of the draft.
#[test]
fn a_change_whose_draft_was_never_put_in_place_has_not_happened() {
    let mut table = Table::shared(project());
    let (link, before) = (table.links["Bob"].clone(), table.file("party/bob.rules"));
    table.play(&link, &named("a"), hurt(5)).unwrap();
    table.kill();
    let journal = fs::read_to_string(journal_of(&table)).unwrap();
    let line: Value = serde_json::from_str(journal.lines().last().unwrap()).unwrap();
    let [file, draft] =
        ["bob.rules", line["draft"].as_str().unwrap()].map(|it| table.project.path().join("party").join(it));
    fs::rename(&file, &draft).unwrap();
    fs::write(&file, before.replace("30", "31")).unwrap();
    fs::write(journal_of(&table), journal + "\n{\"done\":[\"").unwrap();

    table.restart();
    table.restart();
    assert!(table.log(&link).is_empty() && !draft.exists());
    table.play(&link, &named("a"), hurt(5)).unwrap();
    assert_eq!(table.value("bob", "hp"), "26");
}

#[cfg(unix)]
#[test]
fn nothing_is_lost_or_doubled_wherever_a_kill_falls() {
    let mut table = tireless();
    let clients = [(table.links["Ada"].clone(), 1), (table.sheet_of("Ada"), 1000), (table.links["Bob"].clone(), 1)];
    let answered = [0, 0, 0].map(AtomicUsize::new);
    for _ in 0..6 {
        let total = || answered.iter().map(|count| count.load(SeqCst)).sum::<usize>();
        let (goal, id) = (total() + 10, table.process.id().to_string());
        thread::scope(|scope| {
            for ((path, amount), answered) in clients.iter().zip(&answered) {
                scope.spawn(|| {
                    let body = json!({ "view": { "playing": true }, "change": hurt(*amount) }).to_string();
                    let head = || table.head_of_post(&format!("{}sheet", &*path), &named(answered.load(SeqCst)), &body);
                    while let Some(answer) = table.whole_answer(&head(), &body) {
                        answered.fetch_add(answer.starts_with("HTTP/1.1 200").into(), SeqCst);
                    }
                });
            }
            eventually(|| total() >= goal);
            assert!(std::process::Command::new("sh").args(["-c", "kill -9 $0", &id]).status().unwrap().success());
        });
        table.restart();
    }
    for ((path, amount), answered) in clients.iter().zip(&answered) {
        table.play(path, &named(answered.fetch_add(1, SeqCst)), hurt(*amount)).unwrap();
    }
    let [one, other, bob] = answered.map(AtomicUsize::into_inner);
    assert_eq!(
        ["ada", "bob"].map(|file| table.value(file, "damage")),
        [one + 1000 * other, bob].map(|it| it.to_string())
    );
    assert_eq!(fs::read_dir(table.project.path().join("party")).unwrap().count(), 3);
}

#[test]
fn a_long_journal_is_written_anew_and_forgets_no_request() {
    let speech = "action speak(words: Text) { damage += 1; for i in 1..60 { say \"{i}{words}\" } }\n";
    let mut table = Table::unshared(project().file("game.rules", format!("{GAME}{speech}")));
    let (bob, words) = (table.id("Bob"), "語".repeat(600));
    let speak =
        json!({ "do": "change", "each": { bob: { "do": "act", "action": "speak", "arguments": { "words": words } } } });
    let speak_often =
        |table: &Table| (0..45).for_each(|turn| drop(table.deed(&turn.to_string(), speak.clone()).unwrap()));
    speak_often(&table);
    // Each line has 108 kB, so the 39th passes 4 MB, and only the six after it still name their drafts.
    assert_eq!(fs::read_to_string(journal_of(&table)).unwrap().matches("\"draft\"").count(), 6);
    table.restart();
    speak_often(&table);
    assert_eq!(table.value("bob", "damage"), "45");
}

#[test]
fn a_change_that_cannot_be_written_is_refused_and_can_be_sent_again() {
    let table = Table::shared(project());
    let (link, path) = (&table.links["Bob"], table.project.path().join("party/bob.rules"));
    let (usual, mut read_only) =
        (fs::metadata(&path).unwrap().permissions(), fs::metadata(&path).unwrap().permissions());
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    let refusal = table.play(link, &named("a"), hurt(5)).unwrap_err().1;
    assert_eq!(refusal, "That cannot be saved, so nothing has changed: it is read-only.");
    assert!(table.card("Bob").contains("30 of 30") && table.log(link).is_empty());
    fs::set_permissions(&path, usual).unwrap();
    table.play(link, &named("a"), hurt(5)).unwrap();
    assert_eq!(table.value("bob", "hp"), "25");
}

#[test]
fn a_change_in_the_builder_is_saved_at_once_and_the_game_master_is_told() {
    let table = Table::shared(project());
    table.sheet(&table.links["Bob"], "", json!({}), set("toughness", "33")).unwrap();
    assert_eq!(table.value("bob", "hp"), "33");
    table.sheet(&table.links["Bob"], "", json!({}), json!({ "do": "undo" })).unwrap();
    assert_eq!(table.value("bob", "hp"), "30");
    assert_eq!(table.log(&table.sheet_of("Ada")), "Bob: Undid setting Toughness to 33 Bob: Setting Toughness to 33");
    assert_eq!(table.log(&table.links["Ada"]), "");
}

#[test]
fn undo_takes_back_only_ones_own_change() {
    let table = Table::shared(project());
    let (link, own, undo) = (&table.links["Bob"], table.sheet_of("Bob"), json!({ "do": "undo" }));
    let [phone, tablet] = ["phone", "tablet"].map(|device| format!("\r\nRules-Device: {device}"));
    let refusal = |path, device: &str| table.play(path, device, undo.clone()).unwrap_err().1;
    table.play(link, &phone, hurt(1)).unwrap();
    table.play(link, &tablet, hurt(2)).unwrap();
    table.play(&own, "", hurt(4)).unwrap();
    for _ in 0..2 {
        assert_eq!(refusal(link, &phone), "That change is the game master's: “Take damage (4)”. Only she can undo it.");
    }
    table.play(&own, "", undo.clone()).unwrap();
    assert_eq!(table.play(link, &phone, json!({ "do": "redo" })).unwrap_err().0, 409);
    assert_eq!(refusal(link, &phone), "That change was made on another device: “Take damage (2)”. Undo it there.");
    assert_eq!(refusal(&own, ""), "That change is the player's: “Take damage (2)”. Choose Undo again if you mean it.");
    assert_eq!(table.value("bob", "damage"), "3");
    table.play(&own, "", undo.clone()).unwrap();
    table.play(link, &phone, undo.clone()).unwrap();
    assert_eq!(table.value("bob", "damage"), "0");
}
