//! Secrets, revoking, the shared log, and the limits of a link.

use std::{collections::BTreeSet, net::TcpStream};

use serde_json::{Value, json};

use super::{GAME, Table, between, character, eventually, hurt, project, set};
use crate::support::SLOW;

fn secret(path: &str) -> &str {
    path.trim_matches('/')
}

fn news(table: &Table, path: &str, after: &Value) -> Value {
    let (status, body) = table.get(&format!("{path}news?after={}", after.as_str().unwrap_or("")));
    assert_eq!(status, 200, "{body}");
    serde_json::from_str(&body).unwrap()
}

#[test]
fn each_link_has_its_own_secret_which_outlasts_the_server_and_is_in_no_rule_file() {
    let mut table = Table::shared(project());
    let (screen, links) = (table.screen.clone(), table.links.clone());
    let secrets: BTreeSet<_> = links.values().chain([&screen]).map(|path| secret(path)).collect();
    assert!(secrets.len() == 4 && secrets.iter().all(|it| it.len() == 32 && u128::from_str_radix(it, 16).is_ok()));
    table.play(&links["Ada"], "", hurt(2)).unwrap();
    let host = table.host.clone();
    table.arguments.retain(|argument| !["--port", "0"].contains(&argument.as_str()));
    table.restart();
    assert_eq!((&table.host, &table.screen, &table.links), (&host, &screen, &links));
    assert!(table.get(&links["Bob"]).1.contains("<title>Bob</title>"));
    let in_the_folder = std::fs::read_dir(table.project.path().join("party")).unwrap().count();
    assert!(in_the_folder == 3 && !table.file("party/ada.rules").contains(secret(&links["Ada"])));
    assert_ne!(Table::shared(project()).screen, screen);
}

#[test]
fn without_a_good_secret_every_answer_is_the_same() {
    let table = Table::shared(project());
    let (good, id) = (secret(&table.links["Ada"]), table.id("Ada"));
    let starts =
        ["".into(), "/".into(), format!("/{}", &good[1..]), format!("/{good}0"), format!("/{}", "0".repeat(32))];
    let mut answers = BTreeSet::new();
    for start in starts {
        for rest in ["/", "/party", "/assets/live.js", "/revision", "/news", "/sheet", &format!("/sheets/{id}/")] {
            answers.insert(table.get(&format!("{start}{rest}")));
            answers.insert(table.post(&format!("{start}{rest}"), "", &json!({ "change": hurt(1) })));
        }
    }
    assert_eq!(Vec::from_iter(answers), [(404, "This link opens nothing. Ask the game master for yours.".into())]);
}

#[test]
fn a_good_secret_does_not_excuse_another_host_or_origin() {
    let table = Table::shared(project());
    let (link, port) = (&table.links["Ada"], table.host.split_once(':').unwrap().1);
    assert_eq!(table.ask(&format!("GET {link} HTTP/1.1\r\nHost: table.example:{port}"), "").0, 403);
    assert_eq!(table.play(link, "\r\nOrigin: http://table.example", hurt(1)).unwrap_err().0, 403);
    table.play(link, &format!("\r\nOrigin: http://{}", table.host), hurt(2)).unwrap();
    assert_eq!(table.value("ada", "damage"), "2");
}

/// Linux has all of 127.0.0.0/8 on loopback, so one of those can stand for the network's address.
#[cfg(target_os = "linux")]
#[test]
fn the_shared_address_is_listened_on_only_with_the_flag() {
    let mut table = Table::start(project(), &["--share", "--address", "127.0.0.2"]);
    let (own, shared) = (table.host.clone(), table.host.replace("127.0.0.1", "127.0.0.2"));
    let links = table.post(&format!("{}form", table.screen), "", &json!({ "form": "links", "of": table.id("Ada") })).1;
    assert_eq!(between(&links, "<a href=\"", "\""), format!("http://{shared}{}", table.links["Ada"]));
    table.host = shared;
    table.play(&table.links["Ada"], &format!("\r\nOrigin: http://{}", table.host), hurt(1)).unwrap();

    table.host = own;
    table.arguments.truncate(4);
    let link = table.links["Ada"].clone();
    table.restart();
    assert_eq!(table.get(&link).0, 404);
    let shared = table.host.replace("127.0.0.1", "127.0.0.2");
    assert_eq!(table.ask(&format!("GET / HTTP/1.1\r\nHost: {shared}"), "").0, 403);
}

#[test]
fn a_revoked_link_is_dead_at_once_and_for_good() {
    let mut table = Table::shared(project());
    let (old, bob) = (table.links["Ada"].clone(), table.links["Bob"].clone());
    let mark = news(&table, &old, &Value::Null)["mark"].as_str().unwrap().to_owned();
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| table.get(&format!("{old}news?after={mark}")));
        table.deed("1", json!({ "do": "renew", "secret": secret(&old) })).unwrap();
        assert_eq!(waiting.join().unwrap().0, 404);
    });
    table.restart();
    assert_eq!(table.play(&old, "", hurt(1)).unwrap_err().0, 404);
    assert_eq!(table.links["Bob"], bob);
    table.deed("1", json!({ "do": "renew", "secret": secret(&old) })).unwrap();
    table.play(&table.links["Ada"], "", hurt(1)).unwrap();

    let own = json!({ "do": "renew", "secret": secret(&table.screen) });
    let moved: Value = serde_json::from_str(&table.post(&format!("{}deed", table.screen), "", &own).1).unwrap();
    assert_eq!([table.get(&table.screen).0, table.get(moved["moved_to"].as_str().unwrap()).0], [404, 200]);
}

#[test]
fn others_see_a_players_dice_and_nothing_else_of_the_log() {
    let mut table = Table::shared(project());
    let strike = json!({ "do": "act", "action": "strike" });
    table.play(&table.links["Bob"], "", hurt(7)).unwrap();
    table.play(&table.links["Bob"], "", strike.clone()).unwrap();
    table.play(&table.sheet_of("Wolf"), "", strike.clone()).unwrap();
    table.play(&table.sheet_of("Ada"), "", strike.clone()).unwrap();
    table.play(&table.sheet_of("Ada"), "", hurt(3)).unwrap();
    table.deed("1", json!({ "do": "roll_openly", "is_on": true })).unwrap();
    table.play(&table.sheet_of("Wolf"), "", strike).unwrap();
    table.restart();
    let log = table.log(&table.links["Ada"]);
    let titles = ["Wolf: Strike 41", "Game master: Take damage (3) Hit points 20 → 17 of 20", "Bob: Strike 41"];
    assert!(titles.map(|title| log.find(title).unwrap_or_else(|| panic!("{title}: {log}"))).is_sorted());
    assert!(log.matches("Strike").count() == 2 && !log.contains("left") && !log.contains("(7)"), "{log}");
    assert!(table.log(&table.links["Bob"]).contains("A hit for 41, with 23 left."));
    assert_eq!(table.log(&table.sheet_of("Ada")).matches("left.").count(), 4);

    // The tray shows an entry by its time, and no more of it than the log does.
    let contents = table.contents();
    for time in contents.split("id=\"logged-").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        let view = json!({ "playing": true, "tray": { "report": { "time": time.parse::<u64>().unwrap() } } });
        assert!(!table.sheet(&table.links["Ada"], "", view, Value::Null).unwrap().contains("left."));
    }
}

#[test]
fn a_phone_that_slept_is_told_what_it_has_missed() {
    let mut table = Table::shared(project());
    let (ada, bob) = (table.links["Ada"].clone(), table.links["Bob"].clone());
    let asleep = news(&table, &ada, &Value::Null);
    assert_eq!(asleep["told"], json!([]));
    table.play(&bob, "", json!({ "do": "act", "action": "strike" })).unwrap();
    table.play(&table.sheet_of("Ada"), "", hurt(4)).unwrap();
    table.restart();
    let awake = news(&table, &ada, &asleep["mark"]);
    assert_eq!(awake["told"], json!(["Bob: Strike: 41", "Game master: Take damage (4)"]));

    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| news(&table, &ada, &awake["mark"]));
        table.play(&table.sheet_of("Wolf"), "", hurt(1)).unwrap();
        table.play(&bob, "", json!({ "do": "act", "action": "strike" })).unwrap();
        assert_eq!(waiting.join().unwrap()["told"], json!(["Bob: Strike: 41"]));
    });
}

#[test]
fn a_link_is_held_to_its_limits_of_size_and_rate_and_the_others_go_on() {
    let table =
        Table::shared(project().file("party/cat.rules", character(&format!("Cat {{}}\n# {}", "x".repeat(60_000)))));
    let (ada, long) = (&table.links["Ada"], |length| set("motto", &"a".repeat(length)));
    let too_long = table.head_of_post(&format!("{ada}sheet"), "", &"a".repeat(17_000));
    assert_eq!(table.ask(&too_long, ""), (413, "The request is past the limit of 16 kB.".into()));
    let refusal = table.play(&table.links["Cat"], "", long(6000)).unwrap_err().1;
    assert_eq!(refusal, "That would take the character's file past the limit of 64 kB.");
    assert!(!table.play(&table.links["Cat"], "", hurt(1)).unwrap().contains("aaa"));
    assert_eq!(["motto", "damage"].map(|input| table.value("cat", input)), ["", "1"]);
    table.play(&table.sheet_of("Cat"), "", long(17_000)).unwrap();

    assert!((0..5000).any(|_| table.get(ada).0 == 429));
    assert_eq!(table.get(&table.links["Bob"]).0, 200);
    table.deed("1", json!({ "do": "change", "each": { table.id("Ada"): hurt(1) } })).unwrap();
    eventually(|| table.get(ada).0 == 200);
}

#[test]
fn a_player_cannot_leave_her_sheet_past_the_limit_of_work() {
    let slow = format!("input effort: Int = 0\nsection Slow {{ show if effort > 0 then {SLOW} + {SLOW} else 0 }}\n");
    let table = Table::shared(project().file("game.rules", format!("{GAME}{slow}")));
    let refusal = table.play(&table.links["Wolf"], "", set("effort", "1")).unwrap_err().1;
    assert_eq!(refusal, "With that, the sheet would be past the limits of what can be computed.");
    assert_eq!(table.value("foes/wolf", "effort"), "0");
}

#[test]
fn one_machine_has_only_so_many_connections() {
    let table = Table::shared(project());
    let request = format!("GET {} HTTP/1.1\r\nHost: {}", table.screen, table.host);
    let open: Vec<_> = (0..128).map(|_| TcpStream::connect(&table.host).unwrap()).collect();
    assert_eq!(table.whole_answer(&request, ""), None);
    drop(open);
    eventually(|| table.whole_answer(&request, "").is_some());
}

#[test]
fn a_link_without_its_last_slash_leads_on() {
    let table = Table::shared(project());
    for path in [&table.screen, &table.links["Ada"]] {
        let (status, page) = table.get(path.trim_end_matches('/'));
        assert!(status == 200 && page.contains(&format!("url={path}\"")), "{page}");
    }
    assert_eq!(table.get("/0123456789abcdef0123456789abcdef").0, 404);
}
